"""Samples whose members count unequally."""

import numpy as np
from numpy.typing import NDArray

from sim.study.statistics.intervals import Numbers


def effective_count(weights: Numbers) -> float:
    """Kish's: how many independent draws of equal weight these are worth."""
    return float(weights.sum() ** 2 / (weights * weights).sum())


def evenly_drawn(weights: Numbers, count: int) -> NDArray[np.intp]:
    """So many places, each as often as its weight deserves, to within one."""
    totals = np.cumsum(weights)
    return np.asarray(np.searchsorted(totals, (np.arange(count) + 0.5) / count * totals[-1]), np.intp)
