"""The plans that a side may choose among: every combination of its options."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from sim.families.batteries.game_numbers import reach_of
from sim.scenario.reading.overlays import parse_path
from sim.scenario.schema.scenario import Scenario
from sim.study.designs.factors import Factor, factors_of, unchecked_factors
from sim.values.errors import InputError, shown, unknown

Plan = dict[Factor, Any]

MOST_PLANS = 100
SHARES_OF_REACH = (0.3, 0.6, 0.9)


def plans_of(scenario: Scenario, options: Mapping[str, Any] | Sequence[str]) -> dict[str, dict[str, Plan]]:
    """Each side's plans, by name. A side that is given no options takes the usual ones."""
    by_side: dict[str, dict[str, Any]] = {side: {} for side in scenario.sides}
    for option in unchecked_factors(dict(_dotted(options)) if isinstance(options, Mapping) else options):
        side, *key = parse_path(option.path)
        if side not in by_side:
            raise InputError(f"options: {option.path}: {unknown('side', side, by_side)}")
        if not (key and option.values):
            raise InputError(f"options: {option.path}: list a key's choices, as in {side}.doctrine=hold,engage")
        by_side[side][".".join(key)] = option.values
    return {side: _crossed(scenario, side, own or _usual_options(scenario, side)) for side, own in by_side.items()}


def own_say(scenario: Scenario, side: str, key: str) -> list[Any]:
    """The values with which squadrons, units and orders override a side's `key`."""
    units = scenario.sides[side].units.values()
    voices = [*scenario.sides[side].squadrons.values(), *units, *(order for unit in units for order in unit.orders)]
    return [getattr(voice, key) for voice in voices if key in voice.model_fields_set]


def _dotted(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, Mapping):
            yield from _dotted(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _usual_options(scenario: Scenario, side: str) -> dict[str, Sequence[Any]]:
    if not scenario.rules.map:
        return {"casualties": ("cheapest", "dearest", "weakest", "strongest")}
    options: dict[str, Sequence[Any]] = {"doctrine": ("engage", "hold", "withdraw")}
    classes = [scenario.classes[ship.unit.class_name] for ship in scenario.rosters[side].values() if ship.unit.present]
    if reaches := [reach_of(battery, scenario.rules) for built in classes for battery in built.batteries.values()]:
        reach_yd = min(max(reaches), scenario.weather.visibility_yd)
        options["preferred_range"] = [int(float(f"{share * reach_yd:.2g}")) for share in SHARES_OF_REACH]
    enemies = (ship for other, roster in scenario.rosters.items() if other != side for ship in roster.values())
    if sum(ship.unit.present for ship in enemies) > 1:
        options["targeting"] = ("nearest", "spread", "best")
    return options


def _crossed(scenario: Scenario, side: str, options: Mapping[str, Sequence[Any]]) -> dict[str, Plan]:
    if (count := math.prod(map(len, options.values()))) > MOST_PLANS:
        raise InputError(f"options: {shown(side)} has {count:,} plans, past the limit of {MOST_PLANS}; list fewer")
    entries = {f"{side}.{key}": {"path": f"sides.{side}.{key}", "values": values} for key, values in options.items()}
    factors = dict(zip(options, factors_of(scenario, entries), strict=True))
    plans: dict[str, Plan] = {}
    is_engaged_anyway = "engage" in own_say(scenario, side, "doctrine")
    for values in product(*options.values()):
        chosen = dict(zip(options, values, strict=True))
        # Only a ship that engages steers for a range, so for the rest one plan stands for all the ranges.
        is_range_idle = chosen.get("doctrine", "engage") != "engage" and not is_engaged_anyway
        words = (
            name_part(key, value) for key, value in chosen.items() if key != "preferred_range" or not is_range_idle
        )
        plans.setdefault(", ".join(words), {factors[key]: value for key, value in chosen.items()})
    return plans


def name_part(key: str, value: Any) -> str:
    if key == "preferred_range":
        return f"at {value}" if isinstance(value, str) else f"at {value:g} yd"
    return str(value) if key in ("doctrine", "targeting") else f"{key}={value}"
