"""The headings of a track, which has too many rows to work each out in Python."""

from functools import lru_cache

from sim.core.geometry import compass_deg
from sim.core.jit import step
from sim.maths import atan2


@lru_cache(4096)
def track_heading_deg(east: float, north: float) -> float:
    """What `geometry.heading_deg` gives. Most units hold their course from one move to the next."""
    return compass_deg(_heading_rad(east, north))


@step
def _heading_rad(east: float, north: float) -> float:
    return atan2(east, north)
