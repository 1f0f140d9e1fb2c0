"""How much less runs are worth when they fall into groups of kin, and are independent only between groups."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from sim.study.statistics.differences import Moments
from sim.study.statistics.estimates import Estimate, Odds, wilson
from sim.study.statistics.intervals import Z_95, Numbers, errors_for_one_look
from sim.study.statistics.scales import Scale
from sim.study.statistics.weights import effective_count


class Kinship:
    """The variance of each column's mean is taken from the groups' totals, as for a cluster sample (Kish, 1965)."""

    def __init__(self, groups: int, pasts: int, names: Sequence[str]) -> None:
        """The runs go on from so many unlike `pasts`."""
        self._pasts = pasts
        self._columns = {name: column for column, name in enumerate(names)}
        self._sums, self._sizes, self._moments = np.zeros((groups, len(names))), np.zeros(groups), Moments(len(names))

    def add(self, rows: Numbers, groups: NDArray[np.int64]) -> None:
        np.add.at(self._sums, groups, rows)
        np.add.at(self._sizes, groups, 1)
        self._moments.add(rows)

    @property
    def groups(self) -> float:
        """How many equal groups would be worth as much."""
        return effective_count(self._sizes)

    def worth(self, names: Sequence[str]) -> float:
        """The number of independent runs that would give these columns, taken together, as little doubt."""
        columns, runs = [self._columns[name] for name in names], self._moments.runs
        if self.groups < 2:
            return 1.0
        departures = self._sums[:, columns] - self._sizes[:, None] * self._moments.mean[columns]
        variance = (departures * departures).sum() / runs**2 * self.groups / (self.groups - 1)
        independent = self._moments.noise[columns].sum()
        if not independent:  # What never varied may have been settled by the past, which more runs do not try afresh.
            return float(min(runs, self._pasts))
        return float(runs * min(independent / variance, 1.0)) if variance else float(runs)

    def stretch(self, names: Sequence[str]) -> float:
        """The factor on an interval that took the runs to be independent."""
        return math.sqrt(self._moments.runs / self.worth(names)) * self._errors / Z_95

    def odds(self, p: float, names: Sequence[str]) -> Odds:
        runs = max(round(self.worth(names)), 1)
        return replace(wilson(p * runs, runs, self._errors), p=p)

    def estimate(self, name: str, own: Estimate, scale: Scale) -> Estimate:
        if scale.is_chance:
            odds = self.odds(own.mean, [name])
            return replace(own, low=odds.low, high=odds.high)
        low, high = (own.mean + self.stretch([name]) * (end - own.mean) for end in (own.low, own.high))
        return replace(own, low=max(low, scale.least), high=min(high, scale.most))

    @property
    def _errors(self) -> float:
        return errors_for_one_look(max(round(self.groups), 2))
