"""What the log, the figures and the player must agree on: the clock, and each side's colour."""

from collections.abc import Collection
from datetime import datetime

from sim.values.clock import time_of_day


def clock(time_s: float, begins: datetime | None = None) -> str:
    """The time of day if the battle has a start, and otherwise the time since it began."""
    if begins:
        return time_of_day(begins, time_s)
    minutes, seconds = divmod(round(time_s), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def in_colour_order(sides: Collection[str]) -> list[str]:
    """The palette opens with blue and red, and a side that is named for either gets it."""
    named = [side for side in sides if side.casefold() in ("blue", "red")]
    order = [side for side in sides if side not in named]
    for side in sorted(named, key=str.casefold):
        order.insert(side.casefold() == "red", side)
    return order
