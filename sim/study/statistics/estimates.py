"""Odds and means with their 95% intervals, gathered a chunk of runs at a time in flat memory."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.study.statistics.intervals import Z_95, Scatter, moved, powers_of
from sim.study.statistics.scales import Scale

# A metric with more distinct values than this is rounded for its percentiles, so that memory stays flat.
MOST_EXACT_VALUES = 10_000
SIGNIFICANT_DIGITS = 4
PERCENTILES = (0.05, 0.5, 0.95)
# The Poisson means that give at least one event, and at least two, 1 time in 20.
_RARE_MEANS = {1: 0.0513, 2: 0.3554}


@dataclass(frozen=True)
class Odds:
    """A chance, and its 95% interval."""

    p: float
    low: float
    high: float


@dataclass(frozen=True)
class Estimate:
    """A metric's mean, the 95% interval of that mean, and percentiles of single battles.

    An `unsure` interval rests on too few unlike battles to be trusted. It is None in findings that did not record it.
    """

    mean: float
    low: float
    high: float
    p05: float
    p50: float
    p95: float
    unsure: bool | None = None


Figures = tuple[float, float, float, float, float, float, bool]  # an estimate's, which are quicker to make


def wilson(successes: float, trials: int, errors: float = Z_95) -> Odds:
    """Wilson's score interval, which still has width when nothing, or everything, succeeds.

    After only one or two successes or failures it is widened, as Brown, Cai and DasGupta advise. Otherwise it would
    hold some small chances only 84% of the time.
    """
    p, stretch = successes / trials, errors**2 / trials
    middle = (p + stretch / 2) / (1 + stretch)
    half_width = math.sqrt(stretch * p * (1 - p) + stretch**2 / 4) / (1 + stretch)
    low = min(middle - half_width, p, _RARE_MEANS.get(round(successes), math.inf) / trials)
    high = max(middle + half_width, p, 1 - _RARE_MEANS.get(round(trials - successes), math.inf) / trials)
    return Odds(p, max(low, 0.0), min(high, 1.0))


_odds_of = lru_cache(maxsize=1024)(wilson)


class Summary(NamedTuple):
    """All that an `Estimate` needs to know of a sample."""

    scatter: Scatter
    percentiles: Sequence[float]

    def figures(self, scale: Scale) -> Figures:
        p05, p50, p95 = self.percentiles
        mean, runs = self.scatter.mean, self.scatter.runs
        if scale.is_chance:
            odds = _odds_of(round(mean * runs), runs)
            return odds.p, odds.low, odds.high, p05, p50, p95, False
        low, high, unsure = self.scatter.interval(scale)
        return mean, low, high, p05, p50, p95, unsure

    def estimate(self, scale: Scale) -> Estimate:
        return Estimate(*self.figures(scale))


def summaries_of(samples: NDArray[np.float64]) -> list[Summary]:
    """One for each row, as a `Distribution` of that row would give it."""
    ordered, runs = np.sort(samples), samples.shape[1]
    means = ordered[:, 0] + (ordered - ordered[:, :1]).mean(axis=1)
    moments = np.vstack([means, powers_of(ordered.T - means)]).T.tolist()
    percentiles = ordered[:, [math.ceil(share * runs - 1e-9) - 1 for share in PERCENTILES]].tolist()
    return [Summary(Scatter(runs, *own), shares) for own, shares in zip(moments, percentiles, strict=True)]


class Distribution:
    """How often a metric took each value."""

    def __init__(self) -> None:
        self.values: NDArray[np.float64] = np.zeros(0)
        self.counts: NDArray[np.float64] = np.zeros(0)
        self.runs = 0
        self.mean = 0.0
        self._powers = np.zeros(3)
        self._is_rounded = False

    def add(self, sample: NDArray[np.float64]) -> None:
        values, counts = np.unique(sample, return_counts=True)
        self._add_moments(values, counts, len(sample))
        values, weights = np.concatenate([self.values, values]), np.concatenate([self.counts, counts])
        self._is_rounded = self._is_rounded or (
            len(values) > MOST_EXACT_VALUES and len(np.unique(values)) > MOST_EXACT_VALUES
        )
        self.values, places = np.unique(_rounded(values) if self._is_rounded else values, return_inverse=True)
        self.counts = np.bincount(places, weights).astype(np.float64)

    def percentile(self, share: float) -> float:
        """The least value that at least this share of runs did not exceed."""
        return float(self.values[np.searchsorted(np.cumsum(self.counts), share * self.runs - 1e-9)])

    def summary(self) -> Summary:
        scatter = Scatter(self.runs, self.mean, *self._powers.tolist())
        return Summary(scatter, [*map(self.percentile, PERCENTILES)])

    def _add_moments(self, values: NDArray[np.float64], counts: NDArray[np.intp], runs: int) -> None:
        """Chan's update. Summing about the least value keeps the mean of a constant exact."""
        mean, total = float(values[0] + ((values - values[0]) * counts).sum() / runs), self.runs + runs
        pooled = self.mean + (mean - self.mean) * (runs / total)
        own = powers_of(values - mean, counts.astype(np.float64))
        self._powers = moved(self._powers, self.runs, self.mean - pooled) + moved(own, runs, mean - pooled)
        self.mean = pooled
        self.runs = total


def _rounded(values: NDArray[np.float64]) -> NDArray[np.float64]:
    decimals = SIGNIFICANT_DIGITS - 1 - np.floor(np.log10(np.maximum(np.abs(values), 1e-12)))
    up, down = 10.0 ** np.maximum(decimals, 0), 10.0 ** np.maximum(-decimals, 0)
    return np.asarray(np.round(values * up / down) * down / up)
