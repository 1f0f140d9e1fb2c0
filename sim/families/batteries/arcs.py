"""Firing arcs, in the form that the rules test them."""

import math

import numpy as np

from sim.families.batteries.game_numbers import hit_value
from sim.families.batteries.keys import Mount
from sim.families.draft import Draft
from sim.maths import cos
from sim.scenario.schema.classes import UnitClass
from sim.scenario.schema.roster import compass_vector

ALL_ROUND = -2.0  # below any cosine
# A target on the very edge of an arc is inside it, whichever way the arithmetic rounds.
_EDGE_ALLOWANCE = 1e-9
_BEARINGS_DEG = np.arange(0.5, 180)


def arc_fields(mount: Mount) -> dict[str, float]:
    starboard, ahead = compass_vector(mount.arc[0] + mount.width_deg / 2)
    edge = ALL_ROUND if mount.width_deg == 360 else cos(math.radians(mount.width_deg / 2)) - _EDGE_ALLOWANCE
    return {"arc_ahead": ahead, "arc_starboard": starboard, "arc_edge": edge}


def broadside_fields(draft: Draft, unit_class: UnitClass) -> dict[str, float]:
    """The bearings on which the greatest weight of guns bears. Of several such sectors, the one nearest the beam."""
    starboard, port = _weight_bearing(unit_class, _BEARINGS_DEG), _weight_bearing(unit_class, -_BEARINGS_DEG)
    weights, stronger_side = np.minimum(starboard, port), 0.0
    if weights.max() < max(starboard.max(), port.max()):
        weights, stronger_side = (starboard, 1.0) if starboard.max() >= port.max() else (port, -1.0)
    best = np.flatnonzero(weights == weights.max())
    sectors = np.split(best, np.flatnonzero(np.diff(best) > 1) + 1)
    sector = min(sectors, key=lambda degrees: np.abs(_BEARINGS_DEG[degrees] - 90).min())
    fore_deg, aft_deg = float(sector[0]), float(sector[-1] + 1)
    margin_deg = min(draft.constants.arc_margin_deg, (aft_deg - fore_deg) / 2)
    starboard_part, ahead = compass_vector((stronger_side or 1) * (fore_deg + aft_deg) / 2)
    return {
        "broadside_ahead": ahead,
        "broadside_starboard": starboard_part,
        "broadside_fore": cos(math.radians(fore_deg + margin_deg)) if fore_deg > 0 else 1.0,
        "broadside_aft": cos(math.radians(aft_deg - margin_deg)) if aft_deg < 180 else -1.0,
        "stronger_side": stronger_side,
        "has_blind_arcs": any(
            mount.width_deg < 360 for battery in unit_class.batteries.values() for mount in battery.mounts
        ),
    }


def _weight_bearing(unit_class: UnitClass, bearings_deg: np.ndarray) -> np.ndarray:
    weights = np.zeros(len(bearings_deg))
    for _, battery in sorted(unit_class.batteries.items()):
        guns = np.zeros(len(bearings_deg))
        for mount in battery.mounts:
            guns += mount.count * mount.guns * ((bearings_deg - mount.arc[0]) % 360 <= mount.width_deg)
        weights += guns * (
            (battery.bands[0].damage if battery.bands else hit_value(battery.gun.calibre) if battery.gun else 0) or 1
        )
    return weights
