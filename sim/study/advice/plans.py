"""A plan as a few steps, and the keys that it sets in a scenario."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sim.scenario.reading.files import Table
from sim.scenario.reading.overlays import flattened
from sim.scenario.schema.scenario import Scenario
from sim.study.advice.choices import Choice, choices_for
from sim.study.advice.forces import Within, forces_of, voices_in


class Setting(NamedTuple):
    """Where a dial stands."""

    ladder: int
    rung: int


class Pick(NamedTuple):
    """One step of a plan: a choice, by its place in the repertoire, and a setting for each of its dials."""

    choice: int
    settings: tuple[Setting, ...] = ()


Plan = tuple[Pick, ...]  # in order, and no two of one choice. The present plan is ()


class Repertoire:
    """All that one side may be told. The whole force comes first, so that a word to a part of it prevails."""

    def __init__(self, scenario: Scenario, side: str) -> None:
        self.scenario, self.side = scenario, side
        self.choices: Sequence[Choice] = [
            choice for force in forces_of(scenario, side) for choice in choices_for(scenario, side, force)
        ]
        self._written = flattened(scenario._layers)["sides"][side]["units"]

    def keys_of(self, pick: Pick) -> Table:
        dials = zip(self.choices[pick.choice].dials, pick.settings, strict=True)
        return {key: value for dial, (ladder, rung) in dials for key, value in dial[ladder][rung].items()}

    def changes(self, plan: Plan) -> dict[str, Any]:
        """The plan as `set` takes it. A key that is None is unset."""
        changes: dict[str, Any] = {}
        for pick in plan:
            if (choice := self.choices[pick.choice]).kind == "conduct":
                for key, value in self.keys_of(pick).items():
                    voices = voices_in(self.scenario, self.side, choice.force, key)
                    changes |= {self._path(within, key): value for within in voices}
        return changes | {self._path(("units", entry), "orders"): own for entry, own in self._orders(plan)}

    def _orders(self, plan: Plan) -> Iterator[tuple[str, list[Table]]]:
        dropped: set[str] = set()
        added: dict[str, list[Table]] = {}
        for pick in plan:
            choice = self.choices[pick.choice]
            if choice.kind == "afresh":
                dropped.update(choice.force.entries)
            for leader in choice.force.leaders if choice.kind == "order" else ():
                added.setdefault(leader, []).append(self.keys_of(pick))
        for entry, unit in sorted(self._written.items()):
            if entry in added or (entry in dropped and unit.get("orders")):
                yield entry, [*(() if entry in dropped else unit.get("orders", ())), *added.get(entry, ())]

    def _path(self, within: Within, key: str) -> str:
        return ".".join(("sides", self.side, *within, key))


def without(plan: Plan, pick: Pick) -> Plan:
    return tuple(own for own in plan if own != pick)
