"""From latitude and longitude to the flat chart on which a battle is fought.

The chart is azimuthal equidistant on WGS 84: range and bearing from its centre are true, and within 450 nautical miles
of the centre no other distance is out by 0.3%. Nothing happens to it at the 180th meridian or at a pole.
"""

import math
from collections.abc import Iterable
from functools import lru_cache

from geographiclib.geodesic import Geodesic

from sim.maths import cos_and_sin

METRES_IN_YARD = 0.9144


@lru_cache(maxsize=2**17)  # a study loads its coast again at every point
def to_chart(centre_lat: float, centre_lon: float, lat: float, lon: float) -> tuple[float, float]:
    """Yards east and north of the centre. Rounding hides the last bits, which depend on the processor."""
    line = Geodesic.WGS84.Inverse(centre_lat, centre_lon, lat, lon)
    north, east = cos_and_sin(math.radians(line["azi1"]))
    range_yd = line["s12"] / METRES_IN_YARD
    return round(range_yd * east, 1) + 0.0, round(range_yd * north, 1) + 0.0


def from_chart(centre_lat: float, centre_lon: float, east_yd: float, north_yd: float) -> tuple[float, float]:
    """The latitude and longitude of a spot on the chart."""
    bearing, range_yd = math.degrees(math.atan2(east_yd, north_yd)), math.hypot(east_yd, north_yd)
    line = Geodesic.WGS84.Direct(centre_lat, centre_lon, bearing, range_yd * METRES_IN_YARD)
    return line["lat2"], line["lon2"]


def all_to_chart(
    centre_lat: float, centre_lon: float, lon_lats: Iterable[Iterable[float]]
) -> list[tuple[float, float]]:
    """For points as GeoJSON has them: longitude first, and any third coordinate passed over."""
    return [to_chart(centre_lat, centre_lon, float(lat), float(lon)) for lon, lat, *_ in lon_lats]
