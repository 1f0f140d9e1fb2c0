"""Points drawn from a prior in rounds, each closer round the values that have looked likely so far."""

import numpy as np

from sim.study.statistics.intervals import Numbers

# Ours: each round's part of the points, and the margin round the likely ones, as a share of their spread.
ROUNDS = (0.4, 0.3, 0.3)
MARGIN = 0.15
_INSIDE = 1e-9  # A normal prior has no ends.


class Narrowing:
    """A point is a row of `shares`: for each unknown, the share of its prior that lies below its value.

    Each round fills a box evenly, and the first box is the whole prior. `weights` undo the crowding, so a box that was
    badly chosen costs precision, and biases nothing.
    """

    def __init__(self, unknowns: int, points: int, seed: int) -> None:
        from scipy.stats import qmc

        self.shares: Numbers = np.zeros((0, unknowns))
        self.sizes: list[int] = np.diff(np.round(np.cumsum([0, *ROUNDS]) * points).astype(int)).tolist()
        self._sequence = qmc.Halton(unknowns, rng=seed)
        self._boxes: list[tuple[int, Numbers, Numbers]] = []

    def add_round(self, size: int, likely: Numbers | None) -> range:
        """Draw so many points round the `likely` shares, or from the whole prior. Gives their numbers."""
        low, high = np.zeros(self.shares.shape[1]), np.ones(self.shares.shape[1])
        if likely is not None:
            margin = MARGIN * np.ptp(likely, axis=0)
            low, high = np.maximum(likely.min(axis=0) - margin, low), np.minimum(likely.max(axis=0) + margin, high)
        self._boxes.append((size, low, high))
        drawn = low + np.clip(self._sequence.random(size), _INSIDE, 1 - _INSIDE) * (high - low)
        self.shares = np.vstack([self.shares, drawn])
        return range(len(self.shares) - size, len(self.shares))

    @property
    def weights(self) -> Numbers:
        """How much of the prior each point stands for."""
        crowding = sum(
            size / (high - low).prod() * ((low <= self.shares) & (self.shares <= high)).all(axis=1)
            for size, low, high in self._boxes
        )
        return np.asarray(1 / crowding, np.float64)
