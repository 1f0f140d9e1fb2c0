"""The keys of an order: the figures that each gives the rules, and how it reads in the log."""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from sim.core.events import Entry, Event, Legend, Note, Teller
from sim.core.geometry import heading_deg
from sim.core.names import Declared
from sim.families.command.records import Doctrine
from sim.families.draft import Draft
from sim.scenario.schema.forces import Order
from sim.scenario.schema.roster import compass_vector
from sim.scenario.schema.ruleset import Ruleset
from sim.values.memo import remembered


class Given(NamedTuple):
    details: Entry  # for the log
    value: float
    second: float = 0.0


class Written(NamedTuple):
    """An order as the scenario has it."""

    order: Order
    is_signal: bool
    details: Entry


Reader = Callable[[Any, Draft, str], Given | None]  # of the key's value, the draft and her side


class OrderKey(Declared):
    """`words` tell it if the log has `logged_as`. They are a format for that value, or a function of it."""

    def __init__(self, name: str, read: Reader, logged_as: str = "", words: str | Callable[[Any], str] = "") -> None:
        self.read, self.logged_as, self.words = read, logged_as, words


def instructions_in(order: Order, draft: Draft, side: str) -> Iterator[tuple[OrderKey, Given]]:
    for key, value in _stated_in(order, draft.scenario.rules):
        if given := key.read(value, draft, side):
            yield key, given


@remembered
def _stated_in(order: Order, rules: Ruleset) -> list[tuple[OrderKey, Any]]:
    """In the order in which the keys are declared. A pace is a speed."""
    values = dict(order)
    if order.pace is not None:
        values["speed"] = rules.speed_kn(None, order.pace)
    return [(key, values[key.name]) for key in OrderKey.all() if values[key.name] is not None]


def plain(name: str, logged_as: str, words: str | Callable[[Any], str], figure: Callable[[Any], float]) -> OrderKey:
    """A key that is logged as it is given, and gives the rules one figure."""
    return OrderKey(name, lambda value, *_: Given({logged_as: value}, figure(value)), logged_as, words)


def _heading(degrees: float, draft: Draft, side: str) -> Given:
    east, north = compass_vector(degrees)
    return Given({"heading_deg": heading_deg(east, north)}, east, north)


def _route(route: tuple[tuple[float, float], ...], draft: Draft, side: str) -> Given:
    waypoints = draft.parts["waypoints"]
    waypoints += [{"x_yd": x_yd, "y_yd": y_yd} for x_yd, y_yd in route]
    return Given({"route": [*map(list, route)]}, len(waypoints) - len(route), len(waypoints))


def _target(name: str, draft: Draft, side: str) -> Given | None:
    places = draft.named.get(name)
    return Given(draft.legend.whom(places[0]), places[0], len(places) > 1) if places else None


def _follows(name: str, draft: Draft, side: str) -> Given:
    name = name.removeprefix(f"{side}.")
    return Given({"follows": name}, draft.squadrons.index((side, name)))


def _tell_route(route: list[list[float]]) -> str:
    return "make for a set position" if len(route) == 1 else f"follow a route through {len(route)} positions"


def _tell_turn(degrees: float) -> str:
    return f"turn {abs(degrees):g}° to {'port' if degrees < 0 else 'starboard'}"


def _tell_turn_away(degrees: float) -> str:
    return f"turn {abs(degrees):g}° {'towards' if degrees < 0 else 'away from'} the enemy"


_TORPEDO_WORDS = {"hold": "hold torpedoes", "free": "torpedoes at discretion", "fire": "attack with torpedoes"}

# A doctrine hands back the helm and the engines, so it comes first. A change of it is an event of its own.
DOCTRINE = OrderKey("doctrine", lambda name, *_: Given({}, Doctrine[name.upper()]))
SPEED = plain("speed", "speed_kn", "speed {}", float)
TURNS = plain("turns", "turns", lambda turns: f"turn {turns.replace('-', ' ')}", lambda turns: turns == "together")
FORMATION = plain("formation", "formation", lambda form: f"form {form.replace('-', ' ')}", "line-abreast".__eq__)
HEADING = OrderKey("heading", _heading, "heading_deg", "heading {:03.0f}°")
TURN = plain("turn", "turn_deg", _tell_turn, math.radians)
TURN_AWAY = plain("turn_away", "turn_away_deg", _tell_turn_away, math.radians)
ROUTE = OrderKey("route", _route, "route", _tell_route)
FOLLOWS = OrderKey("follows", _follows, "follows", "take station astern of {}")
RANGE = plain("preferred_range", "preferred_range_yd", "range {}", float)
FIRE = plain("fire", "fire", lambda fires: "open fire" if fires else "check fire", float)
SMOKE = plain("smoke", "smoke", lambda makes: "make smoke" if makes else "cease making smoke", float)
TORPEDOES = plain("torpedoes", "torpedoes", _TORPEDO_WORDS.__getitem__, {"hold": -1, "free": 0, "fire": 1}.__getitem__)
TARGET = OrderKey("target", _target, "target", "fire on {}")


def order_in_words(entry: Entry, teller: Teller) -> str:
    """Such as "speed 17 kn, heading 180"."""
    wordings: dict[str, Callable[[Any], str]] = {
        "target": lambda _: teller.whom(entry),
        "follows": lambda name: teller.squadron(entry["side"], name),
        "speed_kn": teller.speed,
        "preferred_range_yd": teller.distance,
    }
    values = entry | {name: worded(entry[name]) for name, worded in wordings.items() if name in entry}
    keys = (key for key in OrderKey.all() if key.logged_as in entry)
    return ", ".join((key.words if callable(key.words) else key.words.format)(values[key.logged_as]) for key in keys)


def _tell_order(entry: Entry, teller: Teller) -> str:
    return teller.does(entry, f"is ordered: {order_in_words(entry, teller)}")


ORDERED = Event("order", _tell_order, order=int)
OBEYS = Note("orders", order=int)  # by each that is bound by it, and whether or not the log tells it


@ORDERED.described_by
def _describe_order(legend: Legend, order: float) -> Entry:
    return dict(legend.tables["orders"][int(order)].details)


@OBEYS.described_by
def _describe_as_written(legend: Legend, order: float) -> Entry:
    return dict(legend.tables["orders"][int(order)]._asdict())
