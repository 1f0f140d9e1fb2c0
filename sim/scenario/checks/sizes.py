"""Refuses a scenario that is too large, before the work that its size would cost."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from sim.scenario.reading.files import Table
from sim.scenario.schema.scenario import Scenario
from sim.values import limits
from sim.values.errors import BadKeyError, KeyPath
from sim.values.memo import remembered


@dataclass
class _Bounds:
    """`limits.LENGTHS` as a tree, so that a table with no fault is walked only once."""

    most: int | None = None
    within: dict[str, "_Bounds"] = field(default_factory=dict)


def check_lengths(table: Table) -> None:
    """Each list and table by itself, and all together, with inherited ones counted again for each heir."""
    if _entries_in(table, _bounds()) <= limits.ENTRIES:
        return
    total = 0
    for pattern, most in limits.LENGTHS.items():
        for path, length in _lengths(table, pattern.split("."), ()):
            _check(length, most, "entries", path)
            total += length
        _check(total, limits.ENTRIES, "entries in all the scenario's lists and tables", (pattern.partition(".")[0],))


def check_totals(scenario: Scenario) -> None:
    """What grows with each ship's `count`."""
    units = batteries = mounts = tubes = orders = 0
    tag_sets = set()
    for side in scenario.sides.values():
        guides = {name: side.units.get(line.line[0]) for line in side.squadrons.values() for name in line.line[1:]}
        for name, unit in side.units.items():
            count, built, guide = unit.count or 1, scenario.classes[unit.class_name], guides.get(name)
            units += count
            batteries += count * len(built.batteries)
            mounts += count * sum(mount.count or 1 for battery in built.batteries.values() for mount in battery.mounts)
            tubes += count * (built.torpedoes.tubes or 0) if built.torpedoes else 0
            orders += count * (len(unit.orders) + len(guide.orders if guide else ()))
            tag_sets.add(built.tags)
            _check(mounts, limits.MOUNTS, "mounts", ("sides",))
    phases = sum(phase in ("fire", "melee") for phase in scenario.rules.sequence)
    _check(units, limits.UNITS, "units", ("sides",))
    _check(batteries, limits.BATTERIES, "batteries", ("sides",))
    _check(tubes, limits.ALL_TUBES, "torpedo tubes", ("sides",))
    _check(orders, limits.ORDERS, "orders, counted for each ship that follows them,", ("sides",))
    _check((mounts + units) * phases, limits.SHOTS_IN_MOVE, "units and mounts times fire phases", ("sides",))
    _check(len(tag_sets), limits.TAG_SETS, "different sets of `tags`", ("classes",))


def _check(size: int, most: int, things: str, path: KeyPath) -> None:
    if size > most:
        raise BadKeyError(path, f"{size:,} {things} is past the limit of {most:,}; take fewer")


@cache
def _bounds() -> _Bounds:
    root = _Bounds()
    for pattern, most in limits.LENGTHS.items():
        bounds = root
        for key in pattern.split("."):
            bounds = bounds.within.setdefault(key, _Bounds())
        bounds.most = most
    return root


@remembered
def _entries_in(node: Table | list[Any], bounds: _Bounds) -> float:
    """Infinite as soon as any limit is passed."""
    total: float = 0 if bounds.most is None else len(node) if len(node) <= bounds.most else math.inf
    for key, inner in bounds.within.items():
        for item in _items_at(node, key):
            if total > limits.ENTRIES:
                return math.inf
            if isinstance(item, dict | list):
                total += _entries_in(item, inner)
    return total


def _items_at(node: Table | list[Any], key: str) -> Iterable[Any]:
    if isinstance(node, dict):
        return node.values() if key == "*" else [node.get(key)]
    return node if key == "*" else ()


def _lengths(node: Any, pattern: list[str], path: KeyPath) -> Iterator[tuple[KeyPath, int]]:
    if not isinstance(node, dict | list):
        return
    if not pattern:
        yield path, len(node)
    elif pattern[0] == "*":
        for key, item in node.items() if isinstance(node, dict) else enumerate(node):
            yield from _lengths(item, pattern[1:], (*path, key))
    elif isinstance(node, dict) and pattern[0] in node:
        yield from _lengths(node[pattern[0]], pattern[1:], (*path, pattern[0]))
