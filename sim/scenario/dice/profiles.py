"""What a formula can know of a unit, and of the state of the battle."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from sim.scenario.schema.classes import UnitClass
from sim.scenario.schema.forces import Unit
from sim.scenario.schema.scenario import Scenario
from sim.values.formulas import Exact, exact

OF_LIFE = ("life", "full_life", "damage_taken")


class Reading(IntEnum):
    """What a gauge reads as an attack is made."""

    LIFE = 0
    TARGET_LIFE = 1
    OWN_TOTAL = 2
    ENEMY_TOTAL = 3
    GUNS = 4
    ROUND = 5
    MODIFIER = 6


class Gauge(NamedTuple):
    """A whole number that changes in the battle. `of` is the figure that a total adds up."""

    reading: Reading
    least: int
    most: int
    of: str = ""


@dataclass(frozen=True, eq=False)
class Profile:
    """One entry of a side's `units`, whose `count` ships are alike. Life goes in whole points, rounded up."""

    scenario: Scenario
    side: str
    entry: str
    unit: Unit
    count: int

    @property
    def built(self) -> UnitClass:
        return self.scenario.classes[self.unit.class_name]

    @cached_property
    def lives(self) -> range:
        return range(1, math.ceil(self.built.life or 1) + 1)

    @property
    def first_life(self) -> int:
        return max(math.ceil(exact(self.built.life or 1) * (1 - exact(self.unit.damage))), 1)

    @cached_property
    def names(self) -> set[str]:
        """Her class, her kind, her tags and her own name, as a formula spells them."""
        return {*map(as_word, (self.unit.class_name, self.built.kind, self.entry, *self.built.tags))}

    def figures(self, name: str, own: Mapping[str, float] = {}) -> tuple[Exact, ...] | None:
        """A figure of hers at each of her `lives`, or None if she has none. `own` are a battery's values."""
        full, points = exact(self.built.life or 1), self.lives[-1]
        if name in OF_LIFE:
            each = (dict(zip(OF_LIFE, (min(life, full), full, points - life), strict=True)) for life in self.lives)
            return tuple(figures[name] for figures in each)
        sound = {**self._values, **own}
        if name not in sound:
            return None
        states = sorted((own for own in self.built.states if name in own.values), key=lambda own: -own.at_damage)
        reached = ((own.values[name] for own in states if points - life >= own.at_damage) for life in self.lives)
        return tuple(exact(next(values, sound[name])) for values in reached)

    @cached_property
    def _values(self) -> dict[str, float]:
        """The most particular wins."""
        scenario = self.scenario
        return scenario.rules.values | scenario.sides[self.side].values | self.built.values | self.unit.values


def as_word(name: str) -> str:
    return name.replace("-", "_")


def profiles_of(scenario: Scenario) -> Iterator[Profile]:
    """In order of side and name. The absent count, so that bringing one on leaves the volleys and their dice alone."""
    for side in sorted(scenario.sides):
        for entry, unit in sorted(scenario.sides[side].units.items()):
            if count := 1 if unit.count is None else unit.count:
                yield Profile(scenario, side, entry, unit, count)


def kinds_in(scenario: Scenario) -> set[str]:
    """Every name by which a formula or an order of casualties may pick out units."""
    names = [name for name, built in scenario.classes.items() for name in (name, built.kind, *built.tags)]
    return {*map(as_word, (*names, *(entry for side in scenario.sides.values() for entry in side.units)))}
