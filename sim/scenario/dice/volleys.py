"""A move's phases as they are played: a fire phase is a volley for each initiative, with a barrier after each."""

from typing import NamedTuple

from sim.scenario.dice.charts import Charts, Turn
from sim.scenario.schema.scenario import Scenario


class Played(NamedTuple):
    """`place` is that of the ruleset's own phase which this is, or is a part of."""

    phase: str
    place: int
    volley: int = 0
    title: str = ""


def phases_played(scenario: Scenario, charts: Charts | None = None) -> list[Played]:
    turns = (charts or Charts(scenario)).turns if scenario.rules.attacks else []
    played = []
    for place, phase in enumerate(scenario.rules.sequence):
        if phase not in ("fire", "melee") or len(turns) < 2:
            played.append(Played(phase, place))
            continue
        for volley, turn in enumerate(turns):
            played += [Played("damage", place)] * bool(volley) + [Played(phase, place, volley, _title(turn, turns))]
    return played


def _title(turn: Turn, turns: list[Turn]) -> str:
    strikes_first, initiative = turn
    has_rivals = sum(own == strikes_first for own, _ in turns) > 1
    return ", ".join(["first strike"] * strikes_first + [f"initiative {initiative:g}"] * has_rivals)
