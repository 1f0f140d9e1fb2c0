"""Figures with no more digits than the runs support."""

import math
from collections.abc import Callable
from dataclasses import astuple
from datetime import datetime
from functools import partial

from sim.study.statistics.estimates import wilson
from sim.values.clock import time_of_day
from sim.words import figure

Writer = Callable[[float], str]

_MOST_PLACES = 6


def place_of(low: float, high: float) -> int | None:
    """The decimal place of the first digit that is in doubt. None if the interval has no width."""
    half = (high - low) / 2
    # The slack keeps an interval of just 0.1 either side from gaining a place by a rounding error.
    return min(-math.floor(math.log10(half) + 1e-9), _MOST_PLACES) if 0 < half < math.inf else None


def number(value: float, place: int | None = None) -> str:
    """With no `place` it is taken as exact, and given to three digits."""
    if place is None:
        return figure(value) if abs(value) >= 0.001 or not value else f"{value:.{_MOST_PLACES}f}".rstrip("0")
    return f"{round(value, place) + 0.0:,.{max(place, 0)}f}"


def percent(share: float, place: int | None = 3) -> str:
    """`place` is of the share, so 2 gives whole numbers. A chance that is merely small or large is never 0 or 100%."""
    decimals = max((3 if place is None else place) - 2, 0)
    last = 10.0**-decimals
    if share in (0, 1):
        return f"{share:.0%}"
    written = f"{100 * share:.{decimals}f}"
    if share > 0 and not float(written):
        return f"<{last:.{decimals}f}%"
    return f">{100 - last:.{decimals}f}%" if share < 1 and float(written) == 100 else f"{written}%"


def whole_percent(share: float) -> str:
    return percent(share, 2)


def duration(seconds: float, place: int | None = None) -> str:
    """As in "1 h 12 min". Seconds are given for a short time, or where they are not in doubt."""
    shows_seconds = abs(seconds) < 600 if place in (None, -1) else (place or 0) >= 0
    seconds = seconds if place is None or not shows_seconds else round(seconds, place)
    step_s = 1 if shows_seconds else 600 if (place or 0) <= -3 else 60
    minutes, rest = divmod(step_s * round(abs(seconds) / step_s), 60)
    parts = zip((*divmod(minutes, 60), rest), ("h", "min", "s"), strict=True)
    text = " ".join(f"{count:,} {unit}" for count, unit in parts if count)
    return f"{'-' if seconds < 0 else ''}{text}" if text else "0 min"


def span(low: float, high: float, write: Writer) -> str:
    """Ends that read alike are given once."""
    return " to ".join(dict.fromkeys((write(low), write(high))))


def chances_within(low: float, high: float) -> Writer:
    return partial(percent, place=place_of(low, high))


def share_of(share: float, runs: int) -> str:
    """A share of so many battles, for which no interval is at hand."""
    _, low, high = astuple(wilson(share * runs, runs))
    return percent(share, place_of(low, high))


def clock(time_s: float, begins: datetime | None = None) -> str:
    """The time of day if the battle has a start, and otherwise the time since it began."""
    if begins:
        return time_of_day(begins, time_s)
    minutes, seconds = divmod(round(time_s), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
