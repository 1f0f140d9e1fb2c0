"""Finds where a noisy curve meets its target, and every value that the dice cannot tell from that one.

A curve gives its miss at a value, in standard errors. The interval is where the miss is under 1.96. The true
crossing passes that test 95 times in 100 whatever the curve's shape, so no line or logistic is assumed.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from sim.study.statistics.intervals import Z_95, to_digits

# Between two values whose misses are this close, a straight line is as good as more battles.
STRAIGHT_ERRORS = 2.0
# A curve that is still steep across this share of the range has a step in it.
FINEST_SHARE = 2**-14
SCANNED_VALUES = 9
INTERPOLATED_DIGITS = 10

Pair = tuple[float, float]


@dataclass(frozen=True)
class Crossing:
    """Where the curve steps over its target, `neighbours` are the values either side, and `value` is the nearer."""

    value: float
    low: float
    high: float
    neighbours: Pair | None


class CrossingSearch:
    """`curve` gives None at a value where it has nothing to measure."""

    def __init__(self, curve: Callable[[float], float | None], low: float, high: float, is_whole: bool) -> None:
        self._curve, self._ends, self._is_whole = curve, (low, high), is_whole
        self._finest = 1 if is_whole else (high - low) * FINEST_SHARE
        self._misses: dict[float, float] = {}

    def crossing(self) -> Crossing | None:
        """None if every value tried misses the target, and on the same side."""
        if bracket := self._scan(2) or self._scan(SCANNED_VALUES):
            bracket = self._narrowed(bracket, 0)
            if self._is_straight(bracket):
                return self._with_interval(self._interpolated(bracket, 0), None)
            return self._with_interval(min(bracket, key=self._distance), bracket)
        near = self._within_noise()
        return self._with_interval(min(near, key=self._distance), None) if near else None

    def _scan(self, count: int) -> Pair | None:
        """Try evenly spaced values, and give the first two that have the target between them."""
        for value in np.linspace(*self._ends, count).tolist():
            self._try(value)
        pairs = pairwise(sorted(self._misses))
        return next((pair for pair in pairs if self._misses[pair[0]] * self._misses[pair[1]] < 0), None)

    def _with_interval(self, value: float, neighbours: Pair | None) -> Crossing:
        return Crossing(value, self._bound(value, -1), self._bound(value, 1), neighbours)

    def _bound(self, value: float, outward: int) -> float:
        """The end of the interval: past the furthest value that is within the noise, and short of the next."""
        tried = sorted(self._misses, reverse=outward < 0)
        furthest = max(outward * near for near in [value, *self._within_noise()])
        beyond = next((place for place, other in enumerate(tried) if outward * other > furthest), None)
        if beyond is None:
            return self._ends[outward > 0]
        inner, outer = tried[beyond - 1], tried[beyond]
        level = Z_95 if self._misses[outer] > 0 else -Z_95
        if self._misses[inner] / level > 1:  # a step back from the target, which says that nothing further out is it
            return value
        pair = self._narrowed((inner, outer), level)
        bound = self._interpolated(pair, level) if self._is_straight(pair) else pair[1]
        return outward * max(outward * bound, outward * value)

    def _narrowed(self, pair: Pair, level: float) -> Pair:
        """Bisect, keeping `level` between the two misses."""
        first, second = pair
        while abs(second - first) > self._finest and not self._is_straight((first, second)):
            middle = self._try((first + second) / 2)
            if middle is None:
                break
            if (self._misses[middle] > level) == (self._misses[first] > level):
                first = middle
            else:
                second = middle
        return first, second

    def _try(self, value: float) -> float | None:
        """The value as it was tried, or None if it told nothing."""
        value = round(value) if self._is_whole else value
        if value not in self._misses:
            if (miss := self._curve(value)) is None:
                return None
            self._misses[value] = miss
        return value

    def _is_straight(self, pair: Pair) -> bool:
        return not self._is_whole and abs(self._misses[pair[0]] - self._misses[pair[1]]) <= STRAIGHT_ERRORS

    def _interpolated(self, pair: Pair, level: float) -> float:
        first, second = (self._misses[value] for value in pair)
        between = to_digits(pair[0] + (pair[1] - pair[0]) * (level - first) / (second - first), INTERPOLATED_DIGITS)
        return min(max(between, min(pair)), max(pair))

    def _within_noise(self) -> list[float]:
        return [value for value in self._misses if self._distance(value) <= Z_95]

    def _distance(self, value: float) -> float:
        return abs(self._misses[value])
