"""Gathers result rows, in run order, into odds, distributions and a digest."""

import hashlib
from collections.abc import Iterable

import numpy as np

from sim.engine.layout import Layout
from sim.engine.results import Column, Results
from sim.families.victory.records import Ending
from sim.study.statistics.estimates import Distribution, Estimate, Figures, Odds, Summary, summaries_of, wilson
from sim.study.statistics.measures import columns_of
from sim.study.statistics.scales import scales_of

VALUES_IN_BLOCK = 1_000_000


class Tally:
    """Rows are summed in blocks of a fixed size, so not even the last bit of a mean depends on how they arrived."""

    def __init__(self, layout: Layout, sums: Iterable[str] = (), most_runs: int = VALUES_IN_BLOCK) -> None:
        """Each of `sums` gets a distribution too, if the layout has all its terms. `most_runs` only saves memory."""
        self.layout = layout
        self.runs = 0
        self.unit_ticks = 0
        self._wins = np.zeros(len(layout.outcomes), np.int64)
        self._endings = np.zeros(len(Ending), np.int64)
        self._sums = [*sums]
        self._columns = columns_of(layout, self._sums)
        self._distributions = dict[str, Distribution]()
        self._digest = hashlib.sha256("\n".join([*layout.outcomes, *layout.metrics]).encode())
        rows = min(most_runs + 1, max(64, VALUES_IN_BLOCK // len(layout.metrics)))
        self._block = np.empty((rows, Column.FIRST_METRIC + len(layout.metrics)), order="F")
        self._rows_in_block = 0

    def add(self, results: Results) -> None:
        self.runs += len(results)
        self.unit_ticks += int(results[:, Column.UNIT_TICKS].sum())
        self._wins += np.bincount(results[:, Column.OUTCOME].astype(np.intp), minlength=len(self._wins))
        self._endings += np.bincount(results[:, Column.ENDING].astype(np.intp), minlength=len(Ending))
        self._digest.update(np.ascontiguousarray(results[:, Column.OUTCOME :]).data)
        while len(results):
            room = self._block[self._rows_in_block :][: len(results)]
            room[:], results = results[: len(room)], results[len(room) :]
            self._rows_in_block += len(room)
            if self._rows_in_block == len(self._block):
                self._sum_block()

    def digest(self) -> str:
        return self._digest.hexdigest()

    def outcomes(self) -> dict[str, Odds]:
        return {name: wilson(int(wins), self.runs) for name, wins in zip(self.layout.outcomes, self._wins, strict=True)}

    def end_reasons(self) -> dict[str, Odds]:
        counts = zip(Ending, self._endings.tolist(), strict=True)
        return {ending.name.lower(): wilson(count, self.runs) for ending, count in counts if count}

    def distributions(self) -> dict[str, Distribution]:
        self._sum_block()
        return self._distributions

    def metrics(self) -> dict[str, Estimate]:
        figures = self.figures()
        return {name: Estimate(*figures[name]) for name in columns_of(self.layout)}

    def figures(self) -> dict[str, Figures]:
        """Of each metric and each sum."""
        scales, summaries = scales_of(self.layout, self._sums), self._summaries()
        return {name: summaries[name].figures(scales[name]) for name in self._columns}

    def _summaries(self) -> dict[str, Summary]:
        if self._rows_in_block < self.runs:
            return {name: spread.summary() for name, spread in self.distributions().items()}
        # Every run is still in hand. Taking all the metrics at once is what makes a sweep's small points cheap.
        rows = self._block[: self.runs]
        sums = (rows[:, columns].sum(axis=1) for columns in [*self._columns.values()][len(self.layout.metrics) :])
        return dict(zip(self._columns, summaries_of(np.vstack([rows.T[Column.FIRST_METRIC :], *sums])), strict=True))

    def _sum_block(self) -> None:
        if self._rows_in_block:
            for name, columns in self._columns.items():
                self._distributions.setdefault(name, Distribution()).add(
                    self._block[: self._rows_in_block, columns].sum(axis=1)
                )
        self._rows_in_block = 0
