"""A side's entries as single ships, each with her conduct filled in and her place on the chart."""

import math
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from sim.maths import cos_and_sin
from sim.scenario.schema.forces import Conduct, Order, Side, Squadron, Unit
from sim.values.errors import BadKeyError, unknown
from sim.values.memo import remembered
from sim.values.spreads import nominal

_PARADE_YD = 500.0
_FOLLOWED_KEYS = ("heading", "speed", "pace", "arrives", "route", "screens")


@dataclass(frozen=True)
class Ship:
    """`unit.position` is that of the head of her line, `anchor`, and she lies at `offset_yd` from it.

    `entry` is her name in the side's `units`, which she shares with her sisters if it has a `count`.
    """

    unit: Unit
    title: str
    anchor: str
    offset_yd: tuple[float, float] = (0.0, 0.0)
    squadron: str | None = None
    station: int = 0
    signals: tuple[Order, ...] = ()
    entry: str = ""

    @property
    def position_yd(self) -> tuple[float, float]:
        east, north = self.unit.position or (0.0, 0.0)
        return nominal(east) + self.offset_yd[0], nominal(north) + self.offset_yd[1]


@lru_cache(maxsize=1024)
def compass_vector(degrees: float) -> tuple[float, float]:
    """East and north parts of a heading. Rounding makes the cardinal points exact, so mirror images stay exact."""
    north, east = cos_and_sin(math.radians(degrees % 360))
    return round(east, 15) + 0.0, round(north, 15) + 0.0


@remembered
def roster_of(side: Side, aircraft: Container[str] = ()) -> dict[str, Ship]:
    """Every ship, present or not, in the order of the file. Raises `BadKeyError` with a path inside the side.

    Units of the classes in `aircraft` are left out.
    """
    side = side.model_copy(update={"units": {n: u for n, u in side.units.items() if u.class_name not in aircraft}})
    by_entry: dict[str, list[tuple[str, Ship]]] = {}
    for squadron_name, squadron in side.squadrons.items():
        for place, entry_name in enumerate(squadron.line):
            if entry_name not in side.units or entry_name in by_entry:
                problem = "is in a line already" if entry_name in by_entry else unknown("ship", entry_name, side.units)
                raise BadKeyError(("squadrons", squadron_name, "line", place), problem)
            by_entry[entry_name] = []
        for entry_name, name, ship in _in_squadron(side, squadron_name, squadron):
            by_entry[entry_name].append((name, ship))
    roster: dict[str, Ship] = {}
    for entry_name in side.units:
        for name, ship in by_entry[entry_name] if entry_name in by_entry else _alone(side, entry_name):
            if roster.setdefault(name, ship) is not ship:
                raise BadKeyError(("units", entry_name), f"makes a second unit called {name!r}; rename one")
    return roster


@remembered
def on_parade(side: Side, file: int) -> Side:
    """For a game with no map, where a position serves only to draw her: each side in a file of its own."""
    units, ahead = {}, 0
    for name, unit in sorted(side.units.items()):
        place = {
            "position": (4 * _PARADE_YD * file, -_PARADE_YD * ahead),
            "spacing": _PARADE_YD,
            "heading": 0.0,
            "speed": 0.0,
        }
        units[name], ahead = unit.model_copy(update=place), ahead + (unit.count or 1)
    return side.model_copy(update={"units": units})


def ships_named(roster: Mapping[str, Ship], name: str) -> list[str]:
    """The ships that a name stands for: one, or all those of an entry with a `count`. A ship's own name comes first."""
    return [name] if name in roster else [own for own, ship in roster.items() if ship.entry == name]


def _alone(side: Side, entry_name: str) -> Iterator[tuple[str, Ship]]:
    unit = _placed(with_conduct(side.units[entry_name], side), entry_name)
    for place, (name, title) in enumerate(_names(entry_name, unit)):
        yield name, Ship(unit, title, entry_name, _offset(unit, 180, place * unit.spacing), entry=entry_name)


def _in_squadron(side: Side, squadron_name: str, squadron: Squadron) -> Iterator[tuple[str, str, Ship]]:
    """A ship with no position of her own starts on station. The first entry's orders are signals to all."""
    head_name = squadron.line[0]
    head = _placed(side.units[head_name], head_name)
    bearing, station, present_ahead = 90 if squadron.formation == "line-abreast" else 180, 0, 0
    for entry_name in squadron.line:
        entry = side.units[entry_name]
        is_on_station = entry is head or entry.position is None
        followed = {key: getattr(head, key) for key in _FOLLOWED_KEYS if key not in entry.model_fields_set}
        followed |= {"position": entry.position or head.position, "orders": () if entry is head else entry.orders}
        followed |= {"screens": squadron.screens} if squadron.screens and not entry.screens else {}
        unit = with_conduct(entry, side, squadron).model_copy(update=followed)
        for place, (name, title) in enumerate(_names(entry_name, unit)):
            offset = _offset(head, bearing, (present_ahead if is_on_station else place) * squadron.spacing)
            anchor = head_name if is_on_station else entry_name
            yield entry_name, name, Ship(unit, title, anchor, offset, squadron_name, station, head.orders, entry_name)
            station, present_ahead = station + 1, present_ahead + unit.present


def with_conduct(unit: Unit, *superiors: Conduct) -> Unit:
    keys = (Conduct.model_fields.keys() | unit._added_conduct) - unit.model_fields_set
    return unit.model_copy(
        update={key: getattr(over, key) for over in superiors for key in keys & over.model_fields_set}
    )


def _placed(unit: Unit, entry_name: str) -> Unit:
    if unit.position is None:
        raise BadKeyError(("units", entry_name, "position"), "is missing; only a ship that follows a guide may omit it")
    return unit


def _names(entry_name: str, unit: Unit) -> list[tuple[str, str]]:
    """The name and the title of each ship that an entry stands for."""
    if unit.count is None:
        return [(entry_name, unit.title or entry_name)]
    numbers = range(1, unit.count + 1)
    return [(f"{entry_name}-{n}", f"{unit.title} {n}" if unit.title else f"{entry_name}-{n}") for n in numbers]


def _offset(head: Unit, bearing_from_bow: float, distance_yd: float) -> tuple[float, float]:
    east, north = compass_vector(nominal(head.heading) + bearing_from_bow)
    return distance_yd * east, distance_yd * north
