"""What a side plays for."""

from dataclasses import dataclass

import numpy as np

from sim.engine.layout import Layout
from sim.study.designs.points import Chunk
from sim.study.statistics.intervals import Numbers
from sim.study.statistics.measures import measured, score
from sim.study.statistics.scales import Scale, scales_of


@dataclass(frozen=True)
class Aim:
    """A side's score or else a `measure`, which it wants high unless `lower` is better."""

    side: str
    measure: str | None
    lower: bool

    @property
    def sign(self) -> int:
        return -1 if self.lower else 1

    def payoffs(self, chunk: Chunk) -> Numbers:
        return score(chunk, self.side) if self.measure is None else measured(chunk, self.measure)

    def scale(self, layout: Layout) -> Scale:
        return Scale(most=1.0) if self.measure is None else scales_of(layout, [self.measure])[self.measure]

    def lead_in_life(self, chunk: Chunk) -> Numbers:
        """The share of its life that the side has left, less the share that its enemies have."""
        layout, lead = chunk.layout, np.zeros(len(chunk.runs))
        lives = dict(zip(layout.units, layout.arrays["units"]["life"].tolist(), strict=True))
        for sign in (1, -1):
            if units := [unit for unit in lives if (unit[0] == self.side) == (sign > 0)]:
                left = measured(chunk, "+".join(f"{side}.{name}.life" for side, name in units))
                lead += sign * left / sum(map(lives.__getitem__, units))
        return lead
