"""Where each name in a formula gets its figure, when one unit attacks another."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from sim.scenario.dice.profiles import OF_LIFE, Gauge, Profile, Reading, kinds_in
from sim.scenario.schema.scenario import Scenario
from sim.values import limits
from sim.values.errors import unknown
from sim.values.formulas import Exact

OF_THE_SHOT = ("guns", "modifier")
BUILT_IN = (*OF_LIFE, *OF_THE_SHOT, "round", "units", "target", "own", "enemy", "true", "false")


class Source(NamedTuple):
    """A figure for each step of its gauge, or just one if it has none."""

    gauge: Gauge | None
    figures: tuple[Exact, ...]


class Pairing(NamedTuple):
    """`values` are those of the battery and its band."""

    firer: Profile
    target: Profile
    guns: int
    values: Mapping[str, float]


class Sources:
    """Its methods raise `ValueError` for a name that has no figure."""

    def __init__(self, scenario: Scenario, profiles: Sequence[Profile]) -> None:
        self.scenario, self.profiles, self.kinds = scenario, profiles, kinds_in(scenario)
        self._total = cache(self._total_of)

    def of(self, name: str, pairing: Pairing) -> Source:
        match name.split("."):
            case ["target", figure]:
                return self._of_unit(figure, pairing.target, Reading.TARGET_LIFE, {})
            case ["own" | "enemy" as whose, figure]:
                return self._total(figure, pairing.firer.side, whose == "own")
            case ["guns"]:
                return _counting(Gauge(Reading.GUNS, 1, max(pairing.guns, 1)))
            case ["round"]:
                return _counting(Gauge(Reading.ROUND, 1, int(self.scenario.duration / self.scenario.rules.move) + 1))
            case ["modifier"]:
                rules = self.scenario.rules
                adds = [
                    own.add * (rules.morale.most_disorder if own.when.endswith("disordered") else 1)
                    for own in rules.combat.modifiers
                ]
                return _counting(
                    Gauge(Reading.MODIFIER, sum(min(add, 0) for add in adds), sum(max(add, 0) for add in adds))
                )
            case [figure]:
                return self._of_unit(figure, pairing.firer, Reading.LIFE, pairing.values)
        raise ValueError(
            f"cannot tell what {name!r} is; before a dot may come target, own, enemy or the name of a roll"
        )

    def weights(self, figure: str, profile: Profile) -> tuple[Exact, ...]:
        """What she adds to a side's total, at each of her lives."""
        is_counted = figure == "units" or figure in profile.names
        return profile.figures(figure) or (int(is_counted),) * len(profile.lives)

    def _of_unit(self, name: str, profile: Profile, reading: Reading, values: Mapping[str, float]) -> Source:
        figures = profile.figures(name, values)
        if figures is None and name in self.kinds and not self._is_value(name):
            figures = (int(name in profile.names),)
        if figures is None:
            mend = "add it to its `values`, or to `rules.values` for all"
            lacking = f"the class {profile.unit.class_name!r} has no {name!r}; {mend}"
            raise ValueError(lacking if self._is_value(name) else self._unknown(name))
        is_steady = len({*figures}) == 1
        return Source(None, figures[:1]) if is_steady else Source(Gauge(reading, 1, len(figures)), figures)

    def _total_of(self, figure: str, side: str, is_own: bool) -> Source:
        if figure not in ("units", *OF_LIFE, *self.kinds) and not self._is_value(figure):
            raise ValueError(self._unknown(figure))
        counted = [(own.count, self.weights(figure, own)) for own in self.profiles if (own.side == side) == is_own]
        if any(weight != int(weight) for _, weights in counted for weight in weights):
            raise ValueError(f"a total of {figure!r} needs whole numbers; multiply each unit's, and divide the total")
        least, most = (int(sum(count * end(*weights, 0) for count, weights in counted)) for end in (min, max))
        if most - least > limits.STATES:
            raise ValueError(
                f"a total of {figure!r} may be anything up to {most:,}, past the limit of {limits.STATES:,}"
            )
        least += figure in ("units", "life")  # Somebody makes the attack, and somebody takes it.
        return _counting(Gauge(Reading.OWN_TOTAL if is_own else Reading.ENEMY_TOTAL, least, most, figure))

    def _is_value(self, name: str) -> bool:
        return name in value_names(self.scenario)

    def _unknown(self, name: str) -> str:
        known = sorted({*value_names(self.scenario), *self.kinds, *OF_LIFE, *OF_THE_SHOT, "round"})
        return f"{unknown('name', name, known)}; a figure of your own goes in `values`"


def value_names(scenario: Scenario) -> set[str]:
    sides, classes = scenario.sides.values(), scenario.classes.values()
    batteries = [battery for built in classes for battery in built.batteries.values()]
    holders = [scenario.rules, *sides, *classes, *batteries, *(unit for side in sides for unit in side.units.values())]
    holders += [*(band for own in batteries for band in own.bands), *(own for built in classes for own in built.states)]
    return {name for holder in holders for name in holder.values}  # type: ignore[attr-defined]


def _counting(gauge: Gauge) -> Source:
    return Source(gauge if gauge.least < gauge.most else None, tuple(range(gauge.least, gauge.most + 1)))
