"""What a study varies: a key of the scenario, its variant or its ruleset, over listed values or a range."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, time
from typing import Any

from sim.scenario.reading.overlays import parse_path
from sim.scenario.schema.scenario import Scenario
from sim.study.designs.options import whole_number
from sim.study.designs.points import Point
from sim.study.designs.value_lists import path_and_entry
from sim.values.clock import is_clock_time
from sim.values.errors import InputError, shown, unknown
from sim.values.fields import Place

VARIANT, RULES = "variant", "rules"  # the two paths that are not keys
NO_VARIANT = "baseline"
MOST_POINTS = 1_000_000
_KEYS = ("path", "values", "low", "high", "steps")


@dataclass(frozen=True, eq=False)
class Factor:
    """Has `values`, or else `low` and `high`. Once `checked`, the ends are numbers in the key's documented unit."""

    name: str
    path: str
    values: tuple[Any, ...] = ()
    low: Any = None
    high: Any = None
    steps: int | None = None
    is_whole: bool = False
    numbers: Mapping[str, float] = field(default_factory=dict)  # for values such as "8 nm"

    def value_at(self, share: float) -> Any:
        """The value this far through the factor, from 0 to 1. Each choice or whole number gets an equal share."""
        if self.values:
            return self.values[min(int(share * len(self.values)), len(self.values) - 1)]
        if self.is_whole:
            return min(self.low + int(share * (self.high - self.low + 1)), self.high)
        return float(min(self.low + share * (self.high - self.low), self.high))

    def recorded(self, value: Any) -> Any:
        """A value as results show it: a number in the key's documented unit, or else text."""
        if isinstance(value, str):
            return self.numbers.get(value, value)
        if isinstance(value, date | time):
            return value.isoformat()
        return value if isinstance(value, int | float) else json.dumps(value, default=str, ensure_ascii=False)

    def checked(self, scenario: Scenario) -> "Factor":
        """Try its values, or both ends, on the scenario, and learn the key's unit. Raises `InputError`."""
        if self.values:
            taken = [(value, self.number_taken(scenario, value)) for value in self.telling_values()]
            return replace(self, numbers={text: n for text, n in taken if isinstance(text, str) and n is not None})
        low, high = (self.number_taken(scenario, end) for end in (self.low, self.high))
        if low is None or high is None:
            raise InputError(f"{self.name}: is not a number, so it has no range; list its values")
        if not low < high:
            raise InputError(f"{self.name}: the range {self.low}..{self.high} is empty; put the lower end first")
        return replace(self, low=low, high=high, is_whole=isinstance(low, int))

    def number_taken(self, scenario: Scenario, value: Any) -> float | None:
        """The number that the scenario holds once it is given `value`, if the key holds a number."""
        node: Any = point_of(0, {self: value}).applied_to(scenario)
        if self.path in (VARIANT, RULES):
            return None
        node = node.model_dump(warnings=False)
        for key in parse_path(self.path):
            if isinstance(node, list | tuple) and key.isdecimal():
                node = node[int(key)]
            elif isinstance(node, dict) and key in node:
                node = node[key]
            elif isinstance(node, tuple) and key in Place.model_fields:  # It is kept as yards.
                return float(getattr(Place.model_validate({"lat": 0, "lon": 0, key: value}), key))
            else:  # The schema keeps this key in another shape.
                node = value
                break
        if isinstance(node, list | tuple):  # A number of mounts is kept as a list of them.
            node = value
        return node if isinstance(node, int | float) and not isinstance(node, bool) and math.isfinite(node) else None

    def telling_values(self) -> list[Any]:
        """Of plain numbers, the two ends and one fraction stand for the rest, so a long list is quick to check."""
        numbers = [value for value in self.values if type(value) in (int, float)]
        others = {repr(value): value for value in self.values if type(value) not in (int, float)}
        fractions = [number for number in numbers if number % 1]
        return [*others.values(), *([min(numbers), max(numbers)] if numbers else []), *fractions[:1]]

    def to_dict(self) -> dict[str, Any]:
        """As a study file has it."""
        return {key: getattr(self, key) for key in _KEYS if getattr(self, key) not in (None, ())}


def point_of(number: int, values: Mapping[Factor, Any], seed: int | None = None) -> Point:
    by_path = [(factor.path, value) for factor, value in values.items()]
    return Point(
        number,
        {factor.name: factor.recorded(value) for factor, value in values.items()},
        variant=tuple(str(value) for path, value in by_path if path == VARIANT and value not in (NO_VARIANT, "")),
        rules=next((str(value) for path, value in by_path if path == RULES), None),
        set={path: value for path, value in by_path if path not in (VARIANT, RULES)},
        seed=seed,
    )


def factors_of(scenario: Scenario, entries: Mapping[str, Any] | Sequence[str] | str | None) -> list[Factor]:
    """Checked factors, from a study file's `factors` table or from `--vary` texts.

    An entry of the table may also be a list of values or the text LOW..HIGH, under its path.
    """
    factors = unchecked_factors(entries)
    if not factors:
        raise InputError("factors: there is nothing to vary; give --vary PATH=a,b,c, or `factors` in a study file")
    if any(factor.path == "start" for factor in factors):
        return [_checked_by_the_clock(factor, scenario) for factor in factors]
    return [factor.checked(scenario) for factor in factors]


def _checked_by_the_clock(factor: Factor, scenario: Scenario) -> Factor:
    """Where `start` varies, a clock time is no one number of minutes, so it is recorded as it was written."""
    if is_clock_time(factor.low) or is_clock_time(factor.high):
        raise InputError(f"{factor.name}: a range of clock times needs one `start`; list them, or vary `postponed`")
    checked = factor.checked(scenario)
    return replace(checked, numbers={}) if any(map(is_clock_time, factor.values)) else checked


def unchecked_factors(entries: Mapping[str, Any] | Sequence[str] | str | None) -> list[Factor]:
    if isinstance(entries, Mapping):
        factors = [factor_from(str(name), entry) for name, entry in entries.items()]
    elif isinstance(entries, str | list | tuple | None):
        factors = [parse_factor(str(text)) for text in ([entries] if isinstance(entries, str) else entries or ())]
    else:
        raise InputError(f"factors: must be a table, not {shown(entries)}")
    paths = [parse_path(factor.path) for factor in factors]
    for factor, path in zip(factors, paths, strict=True):
        if paths.count(path) > 1 and factor.path != VARIANT:
            raise InputError(f"{factor.path}: is varied twice; give all its values to one factor")
    return factors


def sole_factor(vary: Any) -> Factor:
    """The one key, with its range, that `balance` searches."""
    is_one_entry = isinstance(vary, Mapping) and "path" in vary
    factors = unchecked_factors({vary["path"]: vary} if is_one_entry else vary)
    if len(factors) != 1 or factors[0].values:
        raise InputError(f"vary: must be one key and its range, as PATH=LOW..HIGH, not {shown(vary)}")
    return factors[0]


def parse_factor(text: str) -> Factor:
    return factor_from(*path_and_entry(text))


def factor_from(name: str, entry: Any) -> Factor:
    """One entry of `factors`. Its path is its name, unless it gives another."""
    if isinstance(entry, str):
        return parse_factor(f"{name}={entry}")
    table = dict(entry) if isinstance(entry, Mapping) else {"values": entry}
    for key in (VARIANT, RULES):
        if key in table:
            table |= {"path": key, "values": table.pop(key)}
    for key in table.keys() - set(_KEYS):
        raise InputError(f"factors.{name}: {unknown('key', key, (*_KEYS, VARIANT, RULES))}")
    path = str(table.pop("path", name))
    if table.keys() == {"values"}:
        return Factor(name, path, _listed(name, table["values"]))
    if table.keys() - {"steps"} != {"low", "high"}:
        raise InputError(f"factors.{name}: give it either `values`, or `low` and `high`")
    steps = whole_number(f"factors.{name}.steps", table["steps"], 2, MOST_POINTS) if "steps" in table else None
    return Factor(name, path, low=table["low"], high=table["high"], steps=steps)


def path_of(name: str, entry: object) -> str:
    """What an entry of `factors` varies, whether or not it gives values."""
    table = entry if isinstance(entry, Mapping) else {}
    return next((key for key in (VARIANT, RULES) if key in table), str(table.get("path", name)))


def _listed(name: str, values: Any) -> tuple[Any, ...]:
    values = values.tolist() if hasattr(values, "tolist") else values
    if not isinstance(values, list | tuple | range) or not 0 < len(values) <= MOST_POINTS:
        raise InputError(f"factors.{name}.values: must be a list of 1 to {MOST_POINTS:,} values, not {shown(values)}")
    return tuple(value.tolist() if hasattr(value, "tolist") else value for value in values)
