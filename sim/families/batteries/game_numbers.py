"""Life and bands for a class that is given only by its particulars.

Life and damage are counted in penetrating 14-inch hits, after the US Naval War College's rules of 1922 and its tables
of 1930, as transcribed in github.com/doolanshire/Combat-Models (commit 525d0ba).
"""

import math
from functools import cache
from itertools import pairwise

from sim.families.batteries.keys import Battery
from sim.families.constants import ConstantValues
from sim.families.draft import UNDATED_YEAR
from sim.families.table_fire.keys import Band
from sim.maths import exp, interpolated, log, power
from sim.scenario.schema.classes import UnitClass
from sim.scenario.schema.ruleset import Ruleset

# For each type, the coefficients a and s of its generations, each with its first year of completion.
# The years are ours, and so is every row marked so. The War College's b is 1 throughout.
_LIFE_COEFFICIENTS = {
    "battleship": ((0, 1.92, 3.16), (1906, 2.16, 3.16), (1920, 2.4, 3.16)),  # the last is ours
    "battlecruiser": ((0, 1.92, 2.65), (1920, 2.16, 2.65)),  # the last is ours
    "armoured-cruiser": ((0, 1.44, 2.45), (1900, 1.68, 2.45)),
    "heavy-cruiser": ((0, 1.68, 2.45),),  # ours
    "light-cruiser": ((0, 1.44, 2.45),),
    "destroyer": ((0, 1.2, 2.0),),
    "carrier": ((0, 1.44, 2.45),),  # ours
    "merchant": ((0, 0.8, 2.0),),  # ours
}
_AIRFIELD_LIFE = 10.0  # ours; only shells can take it

# Ours: the rows for 0 and 20 inches, which carry the table on at both ends.
_HIT_VALUE = {
    0: 0, 3: 0.04, 4: 0.06, 5: 0.08, 6: 0.15, 7.5: 0.22, 8: 0.26, 9.2: 0.34, 10: 0.42,
    12: 0.65, 13.5: 0.9, 14: 1, 15: 1.31, 16: 1.42, 20: 2.6,
}  # fmt: skip

# The share of a 6-inch gun's rounds that hit a large target at practice, by range in yards.
_PRACTICE_HITS = {4_000: 0.58, 8_000: 0.189, 12_000: 0.09, 16_000: 0.042}
_BAND_WIDTH_YD = 2_000
_MOST_BANDS = 40
_ANY_RANGE_YD = 1e9  # in a game with no map


def life_of(unit_class: UnitClass) -> float:
    """The stated life, or a * p * s * t^(1/3), where t is thousands of tons and p = t^(2/3) / (t^(2/3) + 3)."""
    if unit_class.life is not None:
        return unit_class.life
    if unit_class.kind == "airfield":
        return _AIRFIELD_LIFE
    assert unit_class.type and unit_class.displacement  # noqa: PT018  checked at load
    year = unit_class.year or UNDATED_YEAR
    _, a, s = max(row for row in _LIFE_COEFFICIENTS[unit_class.type] if row[0] <= year)
    size = power(unit_class.displacement / 1000, 1 / 3)
    return a * size * size / (size * size + 3) * s * size


def hit_value(calibre_in: float) -> float:
    return interpolated(calibre_in, _HIT_VALUE)


def bands_of(battery: Battery, constants: ConstantValues) -> tuple[Band, ...]:
    """The stated bands, or ones derived from the gun."""
    if battery.attack and not battery.bands:
        return (Band(to=battery.gun.max_range if battery.gun else _ANY_RANGE_YD, values={}),)
    if battery.bands or battery.gun is None:
        return battery.bands
    return _derived_bands(
        battery.gun.calibre, battery.gun.max_range, constants.derived_range_stretch, constants.derived_battle_share
    )


def reach_of(battery: Battery, rules: Ruleset) -> float:
    if battery.gun and rules.fire == "ballistic":
        return battery.gun.max_range
    stated_yd = battery.bands[-1].to if battery.bands else battery.gun.max_range if battery.gun else _ANY_RANGE_YD
    return edge_of(stated_yd, rules)


def edge_of(to_yd: float, rules: Ruleset) -> float:
    """A hex on the very edge of a band is inside it, whichever way the arithmetic rounds."""
    return to_yd * (1 + 1e-9 * (rules.ground.grid == "hexes"))


@cache
def _derived_bands(calibre_in: float, max_range_yd: float, by_calibre: float, battle_share: float) -> tuple[Band, ...]:
    """Each band takes the chance at its middle."""
    edges = [*range(0, math.ceil(max_range_yd), _BAND_WIDTH_YD)[:_MOST_BANDS], max_range_yd]
    stretch = power(calibre_in / 6, by_calibre)
    return tuple(
        Band(to=to, hit=_practice_hits((start + to) / 2 / stretch) * battle_share, damage=hit_value(calibre_in))
        for start, to in pairwise(edges)
    )


def _practice_hits(range_yd: float) -> float:
    """Its logarithm is straight between the ranges on record, and goes on at the last slope beyond them."""
    logs = {at_yd: log(share) for at_yd, share in _PRACTICE_HITS.items()}
    *_, before_yd, last_yd = logs
    last_slope = (logs[last_yd] - logs[before_yd]) / (last_yd - before_yd)
    return exp(interpolated(range_yd, logs) + last_slope * max(range_yd - last_yd, 0))
