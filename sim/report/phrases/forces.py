"""What the sides are made of, so that a report never calls a regiment a ship or counts losses that cannot happen."""

from collections.abc import Collection, Iterable, Iterator

from sim.scenario.schema.scenario import Scenario
from sim.scenario.wording.titles import UnitKey

_LOSSES = {"lost": {"ship", "troops"}, "aircraft_lost": {"aircraft", "flight"}}


def kinds_in(scenario: Scenario) -> dict[UnitKey, str]:
    """Each unit's kind of class, or "flight". An "aircraft" is a single piece in a table-top game."""
    kinds = {(side, name): "flight" for side, flights in scenario.flights.items() for name in flights}
    for side, roster in scenario.rosters.items():
        kinds |= {(side, name): scenario.classes[own.unit.class_name].kind for name, own in roster.items()}
    return kinds


def noun_for(scenario: Scenario, units: Iterable[UnitKey]) -> str:
    kinds = kinds_in(scenario)
    return "ship" if all(kinds[unit] == "ship" for unit in units) else "unit"


def loss_metrics(scenario: Scenario) -> Iterator[str]:
    """The counts of losses that each side has something to add to."""
    kinds = kinds_in(scenario)
    for side in scenario.sides:
        own = {kind for unit, kind in kinds.items() if unit[0] == side}
        yield from (f"{side}.{metric}" for metric, counted in _LOSSES.items() if own & counted)


def in_colour_order(sides: Collection[str]) -> list[str]:
    """The palette opens with blue and red, and a side that is named for either gets it."""
    named = [side for side in sides if side.casefold() in ("blue", "red")]
    order = [side for side in sides if side not in named]
    for side in sorted(named, key=str.casefold):
        order.insert(side.casefold() == "red", side)
    return order
