"""Orders, escorts and zones that name what the scenario lacks, or that go round in a ring."""

from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from sim.scenario.schema.forces import Conduct, Order
from sim.scenario.schema.scenario import Scenario
from sim.values.errors import BadKeyError, KeyPath, unknown
from sim.values.watching import remembered_by_reading

Tie = tuple[str, str, KeyPath]

_FOR_A_SQUADRON = ("turns", "formation", "follows")
_FOR_A_SHIP = (*_FOR_A_SQUADRON, "smoke", "torpedoes")


@remembered_by_reading
def check_orders(scenario: Scenario, side: str) -> None:
    written, within = scenario.sides[side], ("sides", side)
    for name, unit in written.units.items():
        for place, order in enumerate(unit.orders):
            check_order(order, scenario, side, name, (*within, "units", name, "orders", place))
    for place, contact in enumerate(written.contacts):
        check_enemy(scenario, side, contact.unit, (*within, "contacts", place, "unit"))
    conducts: dict[KeyPath, Conduct] = {(): written}
    conducts |= {("squadrons", key): squadron for key, squadron in written.squadrons.items()}
    conducts |= {("units", key): unit for key, unit in written.units.items()}
    for path, conduct in conducts.items():
        if conduct.target is not None:
            check_enemy(scenario, side, conduct.target, (*within, *path, "target"))
    refuse_rings(scenario, side)


def check_order(order: Order, scenario: Scenario, side: str, entry: str, within: KeyPath) -> None:
    """`entry` is the name, in her side's `units`, of the unit that it is for."""
    is_flight = entry in scenario.flights[side]
    if not is_flight:
        order.check_suits_a_ship(within)
    for key in (key for key in _FOR_A_SHIP if getattr(order, key) is not None):
        if is_flight:
            raise BadKeyError((*within, key), "is for a ship; remove it")
        if key in _FOR_A_SQUADRON and squadron_of(scenario, side, entry) is None:
            raise BadKeyError((*within, key), f"is for a squadron, and {entry!r} is in none; put her in a `line`")
    if order.target is not None:
        check_enemy(scenario, side, order.target, (*within, "target"))
    if order.follows is not None:
        _own_name(scenario, side, order.follows, (*within, "follows"), False)
    for key, given in order.when or ():
        if given is not None and key == "in_zone":
            check_zone(scenario, given, (*within, "when", key))
        elif given is not None and key in ("sights", "lost", "crippled") and given not in ships_of(scenario):
            raise BadKeyError((*within, "when", key), unknown("ship", given, ships_of(scenario)))


def check_zone(scenario: Scenario, name: str, path: KeyPath) -> None:
    if name not in scenario.zones:
        raise BadKeyError(path, unknown("zone", name, scenario.zones))


def check_enemy(scenario: Scenario, side: str, name: str, path: KeyPath) -> None:
    other, _, unit = name.partition(".")
    if other == side or other not in scenario.sides or not names_ships(scenario, other, unit):
        raise BadKeyError(path, unknown("enemy ship", name, ships_of(scenario, but=side)))


def names_ships(scenario: Scenario, side: str, name: str) -> bool:
    """A unit with a `count` answers to her own name, even if the count is 0."""
    return name in scenario.rosters[side] or (name in scenario.sides[side].units and name not in scenario.flights[side])


def own_ships(scenario: Scenario, side: str) -> list[str]:
    return [
        name for name in (*scenario.sides[side].units, *scenario.rosters[side]) if names_ships(scenario, side, name)
    ]


def ships_of(scenario: Scenario, but: str | None = None) -> list[str]:
    return [f"{side}.{name}" for side in scenario.sides if side != but for name in own_ships(scenario, side)]


def squadron_of(scenario: Scenario, side: str, entry: str) -> str | None:
    return next((name for name, squadron in scenario.sides[side].squadrons.items() if entry in squadron.line), None)


def _own_name(scenario: Scenario, side: str, given: str, path: KeyPath, may_be_ship: bool) -> str:
    """A friend may be named with her side or without."""
    names = [*scenario.sides[side].squadrons, *(own_ships(scenario, side) if may_be_ship else ())]
    if (name := given.removeprefix(f"{side}.")) not in names:
        raise BadKeyError(path, unknown(f"squadron{' or ship' * may_be_ship} of this side:", given, names))
    return name


def _ties(scenario: Scenario, side: str) -> Iterator[Tie]:
    """Each squadron or lone unit that keeps station on another, that other, and the key that says so."""
    written, roster = scenario.sides[side], scenario.rosters[side]

    def body(name: str) -> str:
        entry = roster[name].entry if name in roster else name
        return name if name in written.squadrons else squadron_of(scenario, side, entry) or entry

    said: list[tuple[str, KeyPath, str | None]] = [
        (name, ("squadrons", name, key), getattr(own, key))
        for name, own in written.squadrons.items()
        for key in ("follows", "screens")
    ]
    for name, unit in written.units.items():
        said.append((name, ("units", name, "screens"), unit.screens))
        said += [
            (name, ("units", name, "orders", place, "follows"), own.follows) for place, own in enumerate(unit.orders)
        ]
    for name, path, given in said:
        if given is not None:
            other = _own_name(scenario, side, given, ("sides", side, *path), path[-1] == "screens")
            yield body(name), body(other), ("sides", side, *path)


def refuse_rings(scenario: Scenario, side: str, added: Iterable[Tie] = ()) -> None:
    """Among the scenario's own ties and any that are added. The last that is in a ring is blamed."""
    ties = {(one, other): path for one, other, path in (*_ties(scenario, side), *added)}
    sorter = TopologicalSorter[str]()
    for one, other in ties:
        sorter.add(other, one)
    try:
        sorter.prepare()
    except CycleError as error:
        ring = error.args[1]
        path = [path for tie, path in ties.items() if tie in pairwise(ring)][-1]
        raise BadKeyError(path, f"goes round in a ring: {' on '.join(ring)}; one must lead") from None
