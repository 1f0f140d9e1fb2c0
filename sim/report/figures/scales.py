"""Axes whose ticks fall on round values, read as the user would say them, and have room."""

import math
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from sim.report.figures import style
from sim.report.figures.lettering import TYPE_PT, width_pt
from sim.report.phrases import digits
from sim.report.phrases.digits import clock
from sim.report.phrases.wording import Wording

_ROUND_S = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1200, 1800, 3600, 7200, 10800, 21600, 43200, 86400)
_TICK_PT, _MOST_TICKS = 32, 7


class Scale(NamedTuple):
    """How a measure is plotted: as a chance, or divided by `size` to give `unit`s."""

    is_chance: bool = False
    unit: str = ""
    size: float = 1.0

    def rule(self, axis: Any, length_pt: float, whole: bool = False) -> None:
        as_numbers(axis, length_pt, whole)
        if self.is_chance:
            style.as_percent(axis)


class _Roomy(MaxNLocator):
    """Gives fewer ticks until their labels stand apart."""

    def __init__(self, length_pt: float, whole: bool) -> None:
        super().__init__(steps=[1, 2, 5, 10], integer=whole, min_n_ticks=1)
        self._length_pt = length_pt

    def tick_values(self, vmin: float, vmax: float) -> Any:
        axis: Any = self.axis
        for count in range(_ticks_for(self._length_pt), 0, -1):
            self.set_params(nbins=count)
            ticks = super().tick_values(vmin, vmax)
            label_pt = width_pt(*map(axis.get_major_formatter(), ticks)) if axis.axis_name == "x" else TYPE_PT
            if len(ticks) < 2 or (ticks[1] - ticks[0]) * self._length_pt >= (label_pt + TYPE_PT) * abs(vmax - vmin):
                break
        return ticks


def scale_of(wording: Wording, measure: str, greatest: float) -> Scale:
    return time_scale(wording, greatest) if wording.is_time(measure) else Scale(wording.is_chance(measure))


def time_scale(wording: Wording, longest_s: float) -> Scale:
    if not (rules := wording.scenario.rules).map:
        return Scale(unit="rounds", size=60 * rules.move)
    if longest_s > 5 * 3600:
        return Scale(unit="hours", size=3600)
    return Scale(unit="minutes", size=60) if longest_s >= 120 else Scale(unit="seconds")


def as_numbers(axis: Any, length_pt: float, whole: bool = False) -> None:
    """In full, with no power of ten left in a corner."""
    axis.set_major_locator(_Roomy(length_pt, whole))
    axis.set_major_formatter(lambda value, _: f"{round(value, 12) + 0.0:,.9g}")


def as_chances(axis: Any, length_pt: float) -> None:
    """The whole range, from never to always."""
    axis.axes.set(**{f"{axis.axis_name}lim": (-0.04, 1.04)})
    axis.set_ticks(np.linspace(0, 1, 5 if length_pt > 150 else 3))
    style.as_percent(axis)


def as_clock(axis: Any, length_pt: float, begins: datetime, first_s: float, last_s: float) -> None:
    """For data in minutes from the start."""
    every_s = round_interval_s((last_s - first_s) / _ticks_for(length_pt / 1.5))
    times_s = [time_s for time_s in round_times_s(begins, every_s, last_s) if time_s >= first_s] or [first_s]
    axis.set_ticks([time_s / 60 for time_s in times_s], [time_mark(time_s, begins) for time_s in times_s])


def round_interval_s(least_s: float, multiple_of_s: float = 1) -> float:
    """The least round time that is a whole number of `multiple_of_s`, or else just a whole number of them."""
    fitting = (every_s for every_s in _ROUND_S if every_s >= least_s and every_s % multiple_of_s == 0)
    return next(fitting, multiple_of_s * (least_s // multiple_of_s + 1))


def round_times_s(begins: datetime | None, every_s: float, until_s: float) -> NDArray[np.float64]:
    """Seconds from the start, at which the clock shows a multiple of `every_s`."""
    past_s = (begins.hour * 3600 + begins.minute * 60 + begins.second) % every_s if begins else 0
    times_s = np.arange(math.floor((until_s + past_s) / every_s + 1e-9) + 1) * float(every_s) - past_s
    return np.asarray(times_s[times_s >= 0])


def time_mark(time_s: float, begins: datetime | None) -> str:
    """The time of day, or else the time since the start, as in "1 h 20 min"."""
    return clock(time_s, begins).removesuffix(":00") if begins else digits.duration(float(time_s), 0)


def _ticks_for(length_pt: float) -> int:
    return max(3, min(_MOST_TICKS, int(length_pt / _TICK_PT)))
