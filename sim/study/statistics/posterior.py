"""What weighted points say of the unknowns, and whether their battles bear out the record."""

from dataclasses import dataclass

import numpy as np

from sim.study.statistics.estimates import PERCENTILES
from sim.study.statistics.intervals import Numbers, to_digits
from sim.study.statistics.likeness import Flags
from sim.study.statistics.weights import effective_count

# Ours: a belief has changed if some stretch of values gains or loses this much chance, and more than noise would give.
LEAST_SHIFT = 0.05
NOISE_OF_SHIFT = 1.63  # Kolmogorov's bound for 1 time in 100, for one draw
LEAST_LINK, NOISE_OF_LINK = 0.3, 3.0  # ours: a correlation worth telling of, and its standard errors
# Ours: the gap from a 90% interval to the range's end, over its width. A flat belief has 0.056, a half-normal 0.033.
AT_THE_END = 0.04
FALSE_ALARMS = 0.01  # shared among the figures of a record


@dataclass(frozen=True)
class Belief:
    """The mean and the percentiles of an unknown, in its key's documented unit."""

    mean: float
    p05: float
    p50: float
    p95: float


def belief_of(values: Numbers, weights: Numbers) -> Belief:
    return Belief(mean_of(values, weights), *percentiles_of(values, weights))


def mean_of(values: Numbers | Flags, weights: Numbers) -> float:
    return to_digits(float((values * weights).sum() / weights.sum()))


def percentiles_of(values: Numbers, weights: Numbers) -> list[float]:
    values, weights = values[weights > 0], weights[weights > 0]
    return [*np.quantile(values, PERCENTILES, weights=weights, method="inverted_cdf").tolist()]


def has_shifted(values: Numbers, before: Numbers, after: Numbers) -> bool:
    """Whether two weightings of the same values differ, by the greatest gap between their running totals."""
    places = np.unique(values, return_inverse=True)[1]
    gap = np.abs(np.bincount(places, after / after.sum() - before / before.sum()).cumsum()).max()
    return bool(gap > max(LEAST_SHIFT, NOISE_OF_SHIFT / np.sqrt(effective_count(after))))


def end_pressed(shares: Numbers, weights: Numbers) -> str | None:
    """The end of the prior, "low" or "high", against which the belief is heaped."""
    low, _, high = percentiles_of(shares, weights)
    gap, end = min((low, "low"), (1 - high, "high"))
    return end if gap < AT_THE_END * (high - low) else None


def link_of(first: Numbers, second: Numbers, weights: Numbers) -> float:
    """The correlation of two unknowns, or 0 if it is slight or within the noise."""
    (variance, shared), (_, other) = np.cov(first, second, aweights=weights, ddof=0)
    correlation = float(shared / np.sqrt(variance * other)) if variance * other else 0.0
    is_clear = abs(correlation) > max(LEAST_LINK, NOISE_OF_LINK / np.sqrt(effective_count(weights)))
    return round(correlation, 3) if is_clear else 0.0


def explained(misses: Numbers, is_likely: Flags, held: Flags) -> list[bool]:
    """For each figure, whether battles reach the record, from both sides, more than very seldom.

    It is asked of all the battles, of those at likely values, and of those among them that match the other held
    figures. The second finds figures that need unlike values, and the third those that cannot happen together.
    """
    least = FALSE_ALARMS / 2 / misses.shape[1]
    is_missed = (misses != 0) & held
    missed = is_missed.sum(axis=1)

    def is_reached(own: Numbers) -> bool:
        # Counting the record as one more battle keeps a small sample from ruling anything out.
        return bool(min((own <= 0).sum(), (own >= 0).sum()) + 1 >= least * (len(own) + 1))

    def is_explained(own: Numbers, is_own_missed: Flags) -> bool:
        is_ever_reached = own.min() <= 0 <= own.max() or is_reached(own)
        return is_ever_reached and is_reached(own[is_likely]) and is_reached(own[is_likely & (missed == is_own_missed)])

    return [*map(is_explained, misses.T, is_missed.T)]
