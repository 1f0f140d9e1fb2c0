"""A change as a user may spell it. TOML reads a dotted key that has no quotes as a table within a table."""

from collections.abc import Iterator, Mapping
from typing import Any

from sim.scenario.reading.overlays import parse_path
from sim.scenario.schema.forces import Order
from sim.scenario.schema.scenario import Scenario
from sim.values.errors import BadKeyError, dotted, shown


def one_by_one(scenario: Scenario, changes: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """Each key of a side, a squadron or a unit by its own path, since each takes effect in its own way."""
    for path, value in changes.items():
        keys = parse_path(path)
        if isinstance(value, Mapping) and value and _is_force(scenario, keys):
            yield from one_by_one(scenario, {dotted((*keys, key)): own for key, own in value.items()})
        else:
            yield path, value


def orders_in(scenario: Scenario, orders: Any) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """Each order, and the name that it is addressed to."""
    for name, given in orders.items():
        for table in given if isinstance(given, list | tuple) and given else [given]:
            if not isinstance(table, Mapping):
                raise BadKeyError(("orders", name), f"must be a table, such as {{ heading = 90 }}, not {shown(table)}")
            inner = [key for key in table if _is_addressee(scenario, name, key)]
            if len(inner) < len(table) or not inner:
                yield str(name), {key: own for key, own in table.items() if key not in inner}
            yield from orders_in(scenario, {f"{name}.{key}": table[key] for key in inner})


def _is_force(scenario: Scenario, keys: tuple[str, ...]) -> bool:
    """Or a table of them. One that the change itself brings in is set whole."""
    match keys:
        case ("sides",):
            return True
        case ("sides", side) | ("sides", side, "units" | "squadrons"):
            return side in scenario.sides
        case ("sides", side, "units" | "squadrons" as kind, name):
            return side in scenario.sides and name in getattr(scenario.sides[side], kind)
    return False


def _is_addressee(scenario: Scenario, side: str, key: str) -> bool:
    if side not in scenario.sides or key in Order.model_fields:
        return False
    own = scenario.sides[side]
    return any(key in names for names in (own.units, own.squadrons, scenario.rosters[side], scenario.flights[side]))
