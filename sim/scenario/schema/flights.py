"""A side's flights, each with what it leaves unsaid filled in and checked against its class and its home."""

from collections.abc import Container, Mapping
from typing import Any

from sim.families.air.keys import Sortie
from sim.scenario.schema.classes import UnitClass
from sim.scenario.schema.forces import Side, Unit
from sim.scenario.schema.roster import Ship, ships_named, with_conduct
from sim.values.errors import BadKeyError, unknown
from sim.values.memo import remembered

SHIPS_KEYS: tuple[str, ...] = (
    "damage",
    "deck_closed",
    "spacing",
    "disorder",
    "pace",
    "screens",
    "route",
    "open_fire_at",
)
SHIPS_KEYS += ("worn", "guns_out")
_FIGHTERS_MISSIONS = ("escort", "patrol", "sweep")


def flights_of(
    side_name: str, side: Side, classes: Mapping[str, UnitClass], aircraft: Container[str], ships: Mapping[str, Ship]
) -> dict[str, Unit]:
    """Raises `BadKeyError` with a path inside the side."""
    names = [name for name, unit in side.units.items() if unit.class_name in aircraft]
    decks = [name for name, ship in ships.items() if classes[ship.unit.class_name].has_deck]
    flights = {}
    for name, unit in side.units.items():
        try:
            _refuse_foreign_keys(unit, name in names)
            if name in names:
                flight = with_conduct(unit, side)
                filled = _tasking(flight, classes[unit.class_name]) | _ties(flight, side_name, ships, decks, names)
                flights[name] = flight.model_copy(update=filled | _start(flight, classes[unit.class_name]))
                if name in ships:
                    raise BadKeyError((), f"makes a second unit called {name!r}; rename one")
        except BadKeyError as error:
            raise BadKeyError(("units", name, *error.path), error.problem) from None
    for name, flight in flights.items():
        _check_cover(name, flight, flights)
    return {name: _absent_if_homeless(flight, ships) for name, flight in flights.items()}


@remembered
def _refuse_foreign_keys(unit: Unit, is_flight: bool) -> None:
    for key in sorted(unit.model_fields_set & set(SHIPS_KEYS if is_flight else Sortie.model_fields)):
        owner, other = ("ship", "an aircraft") if is_flight else ("flight", "not flown in flights")
        raise BadKeyError((key,), f"is for a {owner}, and {unit.class_name!r} is {other}; remove it")


def _tasking(flight: Unit, built: UnitClass) -> dict[str, Any]:
    loads = [load for load in ("torpedo", "bombs") if getattr(built.loads, load)]
    if flight.load and flight.load not in loads:
        carried = f"it carries {' or '.join(loads)}" if loads else "it has no `loads`"
        raise BadKeyError(("load",), f"{flight.class_name!r} cannot carry {flight.load!r}; {carried}")
    usual = "search" if built.type == "scout" else "strike" if flight.load or built.type != "fighter" else "patrol"
    mission = flight.mission or ("sweep" if usual == "patrol" and not (flight.home or flight.covers) else usual)
    if mission == "strike" and not loads:
        raise BadKeyError(("mission",), f"a strike needs a load, and {flight.class_name!r} has no `loads`")
    if mission in _FIGHTERS_MISSIONS and all(gun.flexible for gun in built.guns):
        raise BadKeyError(("mission",), f"{mission!r} needs fixed `guns`, and {flight.class_name!r} has none")
    return {"mission": mission, "load": (flight.load or loads[0]) if mission == "strike" else None}


def _ties(
    flight: Unit, side_name: str, ships: Mapping[str, Ship], decks: list[str], flights: list[str]
) -> dict[str, Any]:
    """A friend may be named with her side or without. A unit with a `count` stands for her first ship."""
    named = (name and name.removeprefix(f"{side_name}.") for name in (flight.home, flight.covers))
    home, covers = (name and next(iter(ships_named(ships, name)), name) for name in named)
    friends = [*ships, *flights]
    if home is not None and home not in decks:
        raise BadKeyError(("home",), unknown("carrier or airfield of this side:", flight.home, decks))
    if covers is not None and covers not in friends:
        raise BadKeyError(("covers",), unknown("unit of this side:", flight.covers, friends))
    return {"home": home, "covers": covers}


def _start(flight: Unit, built: UnitClass) -> dict[str, Any]:
    if flight.position is None and flight.home is None:
        raise BadKeyError(("position",), "is missing; give it to start in the air, or `home` to start on deck")
    for key in flight.model_fields_set & ({"deck", "launch"} if flight.position else {"speed", "fuel", "arrives"}):
        where = "on deck; remove it or `position`" if flight.position else "in the air; remove it, or give a `position`"
        raise BadKeyError((key,), f"is for a flight that starts {where}")
    stall_kn, cruise_kn = built.flying_speeds_kn
    if "speed" in flight.model_fields_set and flight.speed < stall_kn:
        stall = f"`classes.{flight.class_name}.stall_speed`, {stall_kn:.0f} kn"
        raise BadKeyError(("speed",), f"{flight.speed:g} kn is below {stall}; raise it")
    count = 1 if flight.count is None else flight.count
    return {"speed": flight.speed or cruise_kn, "count": count, "present": flight.present and count > 0}


def _check_cover(name: str, flight: Unit, flights: Mapping[str, Unit]) -> None:
    charge = flights.get(flight.covers or "")
    if flight.covers and flight.mission != ("escort" if charge else "patrol"):
        raise BadKeyError(("units", name, "covers"), "an `escort` covers a flight, and a `patrol` covers a ship")
    if charge and charge.mission == "escort":
        raise BadKeyError(
            ("units", name, "covers"), f"{flight.covers!r} is itself an escort; name the flight it covers"
        )


def _absent_if_homeless(flight: Unit, ships: Mapping[str, Ship]) -> Unit:
    """So a what-if brings in a carrier's whole air group with her one `present`."""
    is_homeless = flight.home is not None and not ships[flight.home].unit.present
    return flight.model_copy(update={"present": False}) if is_homeless else flight
