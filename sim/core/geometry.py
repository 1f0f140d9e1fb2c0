"""Ranges and bearings on a flat sea."""

import math

from sim.core.jit import rule
from sim.core.state import Mover
from sim.maths import atan2, cos_and_sin

YARDS_PER_KNOT_SECOND = 1852 / 0.9144 / 3600
NO_RANGE_SQUARED = 1e-300
# Nearer dead ahead or astern than this, a bearing is on neither side.
DEAD_IN_LINE = 1e-9
# The sine of the most that a pursuer aims off, so that she still closes a quarry who is too fast to meet.
WIDEST_LEAD = 0.9


@rule
def squared_range(unit: Mover, other: Mover) -> float:
    east_yd, north_yd = other.x_yd - unit.x_yd, other.y_yd - unit.y_yd
    return east_yd * east_yd + north_yd * north_yd


@rule
def squared_to(east_yd: float, north_yd: float) -> float:
    return east_yd * east_yd + north_yd * north_yd


@rule
def sight_line(unit: Mover, x_yd: float, y_yd: float) -> tuple[float, float, float]:
    """The range to a point, and its bearing as east and north parts. Her own position lies dead ahead."""
    east_yd, north_yd = x_yd - unit.x_yd, y_yd - unit.y_yd
    squared = east_yd * east_yd + north_yd * north_yd
    if squared < NO_RANGE_SQUARED:
        return 0.0, unit.heading_east, unit.heading_north
    # Dividing by the square need not wait for the root, and both are slow.
    range_yd, per_square = math.sqrt(squared), 1 / squared
    return range_yd, east_yd * per_square * range_yd, north_yd * per_square * range_yd


@rule
def from_bow(unit: Mover, east: float, north: float) -> tuple[float, float]:
    """A bearing as she sees it: the parts ahead and to starboard."""
    return east * unit.heading_east + north * unit.heading_north, east * unit.heading_north - north * unit.heading_east


@rule
def bearing_from_bow(unit: Mover, other: Mover) -> tuple[float, float]:
    _, east, north = sight_line(unit, other.x_yd, other.y_yd)
    return from_bow(unit, east, north)


@rule
def rotated(east: float, north: float, cosine: float, sine: float) -> tuple[float, float]:
    """A bearing turned clockwise by the angle with this cosine and sine."""
    return east * cosine + north * sine, north * cosine - east * sine


@rule
def turned(east: float, north: float, angle_rad: float) -> tuple[float, float]:
    cosine, sine = cos_and_sin(angle_rad)
    return rotated(east, north, cosine, sine)


@rule
def lead(east: float, north: float, quarry: Mover, speed_ratio: float) -> tuple[float, float]:
    """The course that meets a quarry on this bearing, whose speed is `speed_ratio` times the pursuer's."""
    return lead_by_velocity(east, north, quarry.heading_east, quarry.heading_north, speed_ratio)


@rule
def lead_by_velocity(east: float, north: float, his_east: float, his_north: float, scale: float) -> tuple[float, float]:
    """The same, where `scale` turns the parts of his velocity into shares of the pursuer's speed."""
    crossing = scale * (his_east * north - his_north * east)
    sine = min(max(crossing, -WIDEST_LEAD), WIDEST_LEAD)
    return rotated(east, north, math.sqrt(1 - sine * sine), sine)


def heading_deg(east: float, north: float) -> float:
    return compass_deg(atan2(east, north))


def compass_deg(angle_rad: float) -> float:
    return round(math.degrees(angle_rad), 9) % 360


def station(x_yd: float, y_yd: float, east: float, north: float, speed_kn: float) -> dict[str, float]:
    """Where a unit is and how she is moving, as the log gives it."""
    return {"x_yd": x_yd, "y_yd": y_yd, "heading_deg": heading_deg(east, north), "speed_kn": speed_kn}
