"""Where the sun and the moon stand during a battle, and when they rise and set."""

import math
from collections.abc import Iterator
from datetime import UTC, datetime
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import ephem

from sim.values.fields import Place

REFRACTION_DEG = 34 / 60  # at the horizon, as the almanacs take it
SIGHT_EVERY_MINUTES = 2.0
MOST_SIGHTS = 5_000  # so a battle of weeks has them farther apart


class Passage(IntEnum):
    NONE = 0
    SUNRISE = 1
    SUNSET = 2
    MOONRISE = 3
    MOONSET = 4


class Body(NamedTuple):
    height_deg: float
    bearing_deg: float
    showing_deg: float  # how far its upper edge seems to be above the horizon
    lit_share: float


class Heavens(NamedTuple):
    minutes: float
    sun: Body
    moon: Body


@lru_cache(maxsize=2048)  # Battles that differ in their length share most of their sights.
def heavens_at(place: Place, begins: datetime, minutes: float) -> Heavens:
    observer = ephem.Observer()
    observer.lat, observer.lon, observer.pressure = math.radians(place.lat), math.radians(place.lon), 0
    observer.date = ephem.Date(begins.astimezone(UTC).replace(tzinfo=None)) + minutes * ephem.minute
    return Heavens(minutes, _seen(ephem.Sun(observer)), _seen(ephem.Moon(observer)))


@lru_cache(maxsize=16)
def heavens_through(place: Place, begins: datetime, duration_minutes: float) -> tuple[Heavens, ...]:
    every = max(SIGHT_EVERY_MINUTES, duration_minutes / MOST_SIGHTS)
    return tuple(heavens_at(place, begins, every * step) for step in range(math.ceil(duration_minutes / every) + 1))


def passages(place: Place, begins: datetime, duration_minutes: float) -> Iterator[tuple[float, Passage]]:
    """Each rising and setting, with its time in minutes."""
    for before, after in pairwise(heavens_through(place, begins, duration_minutes)):
        for was, now, rising, setting in (
            (before.sun.showing_deg, after.sun.showing_deg, Passage.SUNRISE, Passage.SUNSET),
            (before.moon.showing_deg, after.moon.showing_deg, Passage.MOONRISE, Passage.MOONSET),
        ):
            if (was > 0) != (now > 0):
                minutes = before.minutes + (after.minutes - before.minutes) * was / (was - now)
                yield minutes, rising if now > 0 else setting


def _seen(body: Any) -> Body:
    """Rounding hides the last bits, which depend on the processor."""
    height_deg = math.degrees(body.alt)
    showing_deg = height_deg + math.degrees(body.radius) + REFRACTION_DEG
    return Body(*(round(figure, 2) for figure in (height_deg, math.degrees(body.az), showing_deg, body.phase / 100)))
