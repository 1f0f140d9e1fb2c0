"""Draws up so many ships, troops or single aircraft of each class, where a side of the scenario starts."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count, groupby
from typing import Any, NamedTuple, Self

from sim.maths import atan2, dist
from sim.scenario.reading.files import Table
from sim.scenario.schema.classes import UnitClass
from sim.scenario.schema.forces import Unit
from sim.scenario.schema.roster import compass_vector
from sim.scenario.schema.scenario import Scenario
from sim.values.spreads import nominal

Position = tuple[float, float]

# Ours. A longer line would come into action a few at a time.
LONGEST_LINE = 24
SPACINGS_BETWEEN_COLUMNS = 2
# Ours. With no two units to show their spacing, a full rank is half as wide as the gap between the sides.
SPACINGS_TO_THE_ENEMY = 2 * LONGEST_LINE


class Entry(NamedTuple):
    """One of a side's `units`."""

    name: str
    keys: Table


@dataclass(frozen=True)
class Start:
    """Where a side's first unit stands, and how it lies to the enemy's."""

    unit: Unit
    position_yd: Position
    enemy_yd: Position
    spacing_yd: float

    @classmethod
    def of(cls, scenario: Scenario, side: str) -> Self:
        """The scenario must have two sides."""
        (enemy,) = scenario.sides.keys() - {side}
        (unit, position_yd), *others = _placed(scenario, side)
        enemy_yd = _placed(scenario, enemy)[0][1]
        if scenario.classes[unit.class_name].kind == "ship":
            guide = next(ship for ship in scenario.rosters[side].values() if ship.unit is unit)
            return cls(
                unit, position_yd, enemy_yd, scenario.sides[side].squadrons.get(guide.squadron or "", unit).spacing
            )
        gaps = [gap for _, other_yd in others if (gap := dist(position_yd, other_yd))]
        spacing_yd = min(gaps, default=dist(position_yd, enemy_yd) / SPACINGS_TO_THE_ENEMY or unit.spacing)
        return cls(unit, position_yd, enemy_yd, spacing_yd)

    @property
    def heading_deg(self) -> float:
        return nominal(self.unit.heading)

    @property
    def enemy_bearing_deg(self) -> float:
        east, north = (there - here for there, here in zip(self.enemy_yd, self.position_yd, strict=True))
        return round(math.degrees(atan2(east, north)), 1) % 360

    def offset(self, facing_deg: float, right_yd: float, back_yd: float = 0) -> list[float]:
        (east, north), (x_yd, y_yd) = compass_vector(facing_deg), self.position_yd
        return [round(x_yd + right_yd * north - back_yd * east, 3), round(y_yd - right_yd * east - back_yd * north, 3)]


class Formation:
    """One side's `units` and `squadrons`, as a scenario's file would give them."""

    def __init__(self, scenario: Scenario, side: str, classes: Mapping[str, UnitClass], start: Start) -> None:
        self.scenario, self.side, self.classes, self.start = scenario, side, classes, start
        self.units: dict[str, Table] = {}
        self.squadrons: dict[str, Table] = {}

    def add(self, class_name: str, **keys: Any) -> Entry:
        entry = Entry(
            next(name for n in count(1) if (name := entry_name(class_name, n)) not in self.units),
            {"class": class_name, **keys},
        )
        self.units[entry.name] = entry.keys
        return entry

    def in_columns(self, ships: Mapping[str, int], closeness: float = 1) -> None:
        """A squadron in line ahead for each speed, so that none is held back. The slowest is in the middle.

        `closeness` is the share of the side's spacing that they keep.
        """
        start, spacing_yd = self.start, self.start.spacing_yd * closeness
        by_speed = groupby(sorted(_one_by_one(ships), key=self._top_speed_kn), self._top_speed_kn)
        lines = (line for _, alike in by_speed for line in _in_lines([*alike]))
        to_starboard = compass_vector(start.enemy_bearing_deg - start.heading_deg)[0]
        for number, line in enumerate(lines):
            # With the enemy abeam they form on the disengaged side, and not among his ships.
            column = -math.copysign(number, to_starboard) if abs(to_starboard) > 0.5 else _outwards(number)
            position = start.offset(start.heading_deg, column * SPACINGS_BETWEEN_COLUMNS * spacing_yd)
            entries = [self.add(name, count=len([*sisters])) for name, sisters in groupby(line)]
            entries[0].keys.update(position=position, heading=start.heading_deg, **self._way(line[0]))
            self.squadrons[f"priced-{number + 1}"] = {"line": [entry.name for entry in entries], "spacing": spacing_yd}

    def in_ranks(self, pieces: Mapping[str, int]) -> None:
        """Abreast and facing the enemy, each free to move alone. The unarmed stand last."""
        start, ground = self.start, self.scenario.rules.ground
        facing_deg, is_open = start.enemy_bearing_deg, ground.grid == "open"
        spacing_yd = start.spacing_yd if is_open else max(start.spacing_yd, ground.cell)
        ordered = sorted(_one_by_one(pieces), key=lambda name: not self.classes[name].batteries)
        for place, name in enumerate(ordered):
            rank, file = divmod(place, LONGEST_LINE)
            position = start.offset(facing_deg, _outwards(file) * spacing_yd, rank * spacing_yd)
            heading_deg = facing_deg if is_open else start.heading_deg
            self.add(name, position=position, heading=heading_deg, **self._way(name), **self._range_sought(name))

    def off_the_map(self, fleet: Mapping[str, int]) -> None:
        for name, number in fleet.items():
            self.add(name, count=number)

    def _top_speed_kn(self, class_name: str) -> float:
        built = self.classes[class_name]
        return self.scenario.rules.speed_kn(built.max_speed, built.max_pace)

    def _way(self, class_name: str) -> Table:
        """As fast as the side's first unit starts, if she can."""
        unit, top_kn = self.start.unit, self._top_speed_kn(class_name)
        if unit.pace is None:
            return {"speed": min(unit.speed, top_kn)}
        return {"pace": min(unit.pace, math.floor(round(top_kn / self.scenario.rules.step_kn, 9)))}

    def _range_sought(self, class_name: str) -> Table:
        """A side's range may suit only the classes that it has, so each class brings its own from the scenario."""
        batteries, rosters = self.classes[class_name].batteries.values(), self.scenario.rosters
        if batteries and all(battery.melee for battery in batteries):
            return {"preferred_range": 0}
        own_side_first = (ship.unit for side in (self.side, *rosters) for ship in rosters[side].values())
        range_yd = next((unit.preferred_range for unit in own_side_first if unit.class_name == class_name), None)
        return {} if range_yd is None else {"preferred_range": range_yd}


def entry_name(class_name: str, number: int = 1) -> str:
    """A scenario often names a ship for her class, so the class's name alone will not do."""
    return f"priced{number if number > 1 else ''}-{class_name}"


def _placed(scenario: Scenario, side: str) -> list[tuple[Unit, Position]]:
    """The side's ships or pieces. Failing those its flights in the air, and failing those its airfields."""
    present = [(ship.unit, ship.position_yd) for ship in scenario.rosters[side].values() if ship.unit.present]
    flying = [
        (flight, (nominal(flight.position[0]), nominal(flight.position[1])))
        for flight in scenario.flights[side].values()
        if flight.present and flight.position
    ]
    return [own for own in present if scenario.classes[own[0].class_name].kind != "airfield"] or flying or present


def _one_by_one(fleet: Mapping[str, int]) -> list[str]:
    return [name for name, number in fleet.items() for _ in range(number)]


def _in_lines(ships: list[str]) -> Iterator[list[str]]:
    lines = math.ceil(len(ships) / LONGEST_LINE)
    return (ships[len(ships) * line // lines : len(ships) * (line + 1) // lines] for line in range(lines))


def _outwards(place: int) -> int:
    """0, 1, -1, 2, -2 and so on."""
    return (place + 1) // 2 * (1 if place % 2 else -1)
