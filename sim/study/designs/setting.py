"""A scenario with its own forces sent away, in which any two fleets can be set to fight."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from sim.families.batteries.game_numbers import life_of
from sim.scenario.cautions import giving as cautions
from sim.scenario.checks.whole import check_class_can_play
from sim.scenario.loading import amended, load_class, name_of
from sim.scenario.metrics import terms_of
from sim.scenario.reading.files import Table, catalogue
from sim.scenario.reading.inheritance import unknown_class
from sim.scenario.schema.classes import UnitClass
from sim.scenario.schema.scenario import Scenario
from sim.study.designs.air_groups import add_flights
from sim.study.designs.fleets import Matches
from sim.study.designs.formations import Formation, Start, entry_name
from sim.study.designs.options import LARGEST_SEED
from sim.study.designs.points import Chunk, Point
from sim.study.statistics.intervals import Numbers
from sim.study.statistics.measures import check_measure, measured
from sim.values.errors import BadKeyError, InputError, shown

# Ours: in judging what a side has left, some 80 aircraft of flights weigh as much as their carrier.
AIRCRAFT_LIFE = 0.1
# Shares of its usual spacing at which a fleet tries to keep off the shore.
_CLOSER_ORDERS = (1, 1 / 2, 1 / 4, 1 / 16)


@dataclass(frozen=True)
class Setting:
    """A match says how many of each of `classes` each side has. `point` makes its battle, and `scores` judges it."""

    scenario: Scenario
    classes: dict[str, UnitClass]
    starts: dict[str, Start]  # by side
    is_priced: bool = False  # whether the classes' points are settled, and so may decide a battle

    @classmethod
    def of(cls, scenario: Scenario, names: Sequence[str] = (), measure: str | None = None) -> Self:
        """Raises `InputError` unless these classes, by default all the scenario's, can fight here for `measure`."""
        if len(scenario.sides) != 2:
            raise InputError(f"{name_of(scenario)}: sides: bought fleets need two, and there are {len(scenario.sides)}")
        classes = _classes_named(scenario, names or [*_own_classes(scenario)])
        if measure is not None:
            check_measure(scenario, measure)
            if any(term.count(".") > 1 for term in terms_of(measure)):
                raise InputError(f"measure: {measure} is about a unit, and random fleets replace those; name a side's")
        setting = cls(scenario, classes, {side: Start.of(scenario, side) for side in scenario.sides})
        cautions.consider(scenario)  # or its own units would seem to do nothing
        every_class = setting.point(0, np.full((2, len(classes)), 2), np.random.default_rng(0))
        cautions.excuse_forces(scenario, every_class.applied_to(scenario))
        return setting

    @property
    def lives(self) -> Numbers:
        """Of one of each class."""
        return np.array([AIRCRAFT_LIFE if self.is_flown(name) else life_of(own) for name, own in self.classes.items()])

    def is_flown(self, class_name: str) -> bool:
        """Whether it goes in flights. Under table fire an aircraft is a single piece."""
        return self.classes[class_name].kind == "aircraft" and self.scenario.rules.fire == "ballistic"

    def is_armed(self, class_name: str) -> bool:
        built = self.classes[class_name]
        if self.is_flown(class_name):
            return built.type != "scout"
        return bool(built.batteries or (built.torpedoes and built.torpedoes.tubes))

    def point(self, number: int, match: Matches, random: np.random.Generator, prices: Sequence[float] = ()) -> Point:
        """One match, on its own dice. Classes take their places by lot, since the van meets the enemy first.

        `prices` replace the classes' points where those decide who is hit first.
        """
        orders = [random.permutation([*self.classes]).tolist() for _ in self.starts]
        point = self.point_in_order(number, match, int(random.integers(LARGEST_SEED)), orders)
        if prices and self.scenario.rules.attacks:
            priced = {name: {"points": own} for name, own in zip(self.classes, prices, strict=True)}
            return replace(point, set={**point.set, "classes": priced})
        return point

    def point_in_order(self, number: int, match: Matches, seed: int, orders: Sequence[Sequence[str]] = ()) -> Point:
        """`orders` has each side's classes from the van to the rear. By default they are as in `classes`."""
        fleets = {}
        values: dict[str, int] = {}
        for side, fleet, order in zip(self.starts, match.tolist(), orders or [[*self.classes]] * 2, strict=True):
            counts = dict(zip(self.classes, fleet, strict=True))
            fleets[side] = {name: counts[name] for name in order if counts[name]}
            values |= {f"{side}.{entry_name(name)}.count": count for name, count in counts.items()}
        return Point(number, values, set=self.changes(fleets), seed=seed)

    def changes(self, fleets: Mapping[str, Mapping[str, int]]) -> dict[str, Any]:
        """The `set` that gives each side so many of each class, one or more, in place of its own forces."""
        for closeness in _CLOSER_ORDERS if self.scenario.coast else ():
            with suppress(InputError):
                amended(self.scenario, (), None, changes := self._changes(fleets, closeness))
                return changes
        return self._changes(fleets, 1)

    def scores(self, chunk: Chunk, match: Matches) -> Numbers:
        """The first side's: 1 for a win and a half for a draw. An undecided battle goes by the share of life left."""
        first, second = (self._life_left(chunk, side, fleet) for side, fleet in zip(self.starts, match, strict=True))
        on_life = (1 + np.sign((first - second).round(9))) / 2
        wins = measured(chunk, next(iter(self.starts)))
        return np.asarray(wins + measured(chunk, "draw") / 2 + measured(chunk, "undecided") * on_life)

    def _life_left(self, chunk: Chunk, side: str, fleet: Matches) -> Numbers:
        classes, layout = self.scenario.classes, chunk.layout
        staying = [ship.unit for ship in self.scenario.rosters[side].values() if self._stays(side, ship.entry)]
        full = sum((fleet * self.lives).tolist()) + sum(
            life_of(classes[own.class_name]) * (1 - own.damage) for own in staying
        )
        left = np.zeros(len(chunk.runs))
        for units, weight in ((layout.units, 1), (layout.flights, AIRCRAFT_LIFE)):
            if lives := [f"{side}.{unit}.life" for own, unit in units if own == side]:
                left += weight * measured(chunk, "+".join(lives))
        return np.asarray(left / full)

    def _stays(self, side: str, entry: str) -> bool:
        """An airfield stays. So do the ships if only flights are bought, which need them as homes and as targets."""
        unit = self.scenario.sides[side].units[entry]
        if not unit.present or entry in self.scenario.flights[side]:
            return False
        return self.scenario.classes[unit.class_name].kind == "airfield" or all(map(self.is_flown, self.classes))

    def _changes(self, fleets: Mapping[str, Mapping[str, int]], closeness: float) -> dict[str, Any]:
        """No terms name the absent ships, and nothing is judged by points that are in question."""
        terms = {side: {"sinks": (), "escapes": (), "reaches": None} for side in self.scenario.victory.terms}
        at_time_limit = self.scenario.victory.at_time_limit if self.is_priced else "undecided"
        changes: dict[str, Any] = {"victory": {"at_time_limit": at_time_limit, "terms": terms}}
        formations = {side: self._formed(side, fleets[side], closeness) for side in self.starts}
        for (side, own), enemy in zip(formations.items(), reversed(formations.values()), strict=True):
            absent = {
                name: {"present": False} for name in self.scenario.sides[side].units if not self._stays(side, name)
            }
            changes[f"sides.{side}"] = {"units": absent | own.units, "squadrons": own.squadrons}
            if self.scenario.sides[side].contacts or any(map(self.is_flown, fleets[side])):
                changes[f"sides.{side}"]["contacts"] = [*self._reports_of(enemy)]
        return changes

    def _formed(self, side: str, fleet: Mapping[str, int], closeness: float) -> Formation:
        formation = Formation(self.scenario, side, self.classes, self.starts[side])
        if not self.scenario.rules.map:
            formation.off_the_map(fleet)
            return formation
        ships = {name: count for name, count in fleet.items() if self.classes[name].kind == "ship"}
        flown = {name: count for name, count in fleet.items() if self.is_flown(name)}
        formation.in_columns(ships, closeness)
        formation.in_ranks({name: count for name, count in fleet.items() if name not in ships | flown})
        if flown:
            afloat = dict(self._single_ships(formation))
            decks = [name for name, built in afloat.items() if built.has_deck]
            carriers = [name for name in decks if afloat[name].kind == "ship"]
            add_flights(formation, flown, carriers or decks, any(built.kind == "ship" for built in afloat.values()))
        return formation

    def _single_ships(self, formation: Formation) -> Iterator[tuple[str, UnitClass]]:
        """The name and class of each ship or airfield that the side has."""
        for name, ship in self.scenario.rosters[formation.side].items():
            if self._stays(formation.side, ship.entry):
                yield name, self.scenario.classes[ship.unit.class_name]
        for entry, keys in formation.units.items():
            if (built := self.classes[keys["class"]]).kind == "ship":
                yield from ((f"{entry}-{number + 1}", built) for number in range(keys["count"]))

    def _reports_of(self, enemy: Formation) -> Iterator[Table]:
        """Each enemy ship is shadowed from the start, so that the battle is about fighting and not about finding."""
        ships = (name for name, built in self._single_ships(enemy) if built.kind == "ship")
        return ({"unit": f"{enemy.side}.{name}"} for name in ships)


def _own_classes(scenario: Scenario) -> Iterator[str]:
    """Those that it has units of, and any other that it defines whole and that its rules can play."""
    for name, built in scenario.classes.items():
        with suppress(BadKeyError):
            check_class_can_play(name, built, scenario.rules)
            if built.kind != "airfield":
                yield name


def _classes_named(scenario: Scenario, names: Sequence[str]) -> dict[str, UnitClass]:
    if not isinstance(names, list | tuple):
        raise InputError(f"classes: must be a list of names, not {shown(names)}")
    known, classes = [*scenario.classes, *catalogue()["classes"]], {}
    for name in names:
        if name not in known:
            raise InputError(f"classes: {unknown_class(name, known)}")
        classes[name] = scenario.classes.get(name) or load_class(name)
        if classes[name].kind == "airfield":
            raise InputError(f"classes: {name!r} is an airfield, which belongs to the setting; leave it out")
    if not classes:
        raise InputError(f"{name_of(scenario)}: classes: it has none that a fleet could buy; name some with --class")
    return classes
