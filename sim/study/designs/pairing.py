"""Fights a baseline and its what-ifs on the same dice, and takes their differences battle by battle."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from sim.engine.layout import lay_out
from sim.scenario.metrics import NO_WINNER, metric_names
from sim.scenario.schema.scenario import Scenario
from sim.study.designs.points import Chunk, Point
from sim.study.running.chunks import MOST_VALUES_IN_CHUNK
from sim.study.running.runner import Runner
from sim.study.statistics.differences import Difference, Moments, difference
from sim.study.statistics.intervals import Numbers
from sim.study.statistics.measures import columns_of, measured
from sim.study.statistics.scales import scales_of


class Columns:
    """The outcomes and metrics that all the scenarios have, and then the study's measure.

    `newcomers` are the fates of the ships that only the last scenario has.
    """

    def __init__(self, measure: str, *scenarios: Scenario) -> None:
        scales = [scales_of(lay_out(scenario), [measure]) for scenario in scenarios]
        shared = [name for name in scales[0] if all(name in own for own in scales)]
        self.outcomes = [*(side for side in scenarios[0].sides if side in shared), *NO_WINNER]
        self.metrics = [name for name in shared if name not in self.outcomes]
        self.measure = measure
        self.names = [*self.outcomes, *self.metrics]
        *baseline, last = scales
        self.newcomers = [
            name for name in last if name not in shared and name.endswith(".lost") and last[name].is_chance
        ]
        # Of each figure or, given two scenarios, of the second's less the first's.
        self.scales = {name: last[name].less(baseline[0][name]) if baseline else last[name] for name in self.names}

    def rows(self, chunk: Chunk) -> Numbers:
        """A figure that the chunk's point lacks is NaN."""
        columns = columns_of(chunk.layout)
        return np.column_stack(
            [
                chunk.results[:, columns[name]].sum(axis=1) if name in columns else measured(chunk, name)
                for name in self.names
            ]
        )


class Pairs:
    """One what-if less the baseline, over the runs fought so far.

    If they are not independent, `stretches` has the factor on each figure's standard error.
    """

    def __init__(self, columns: Columns) -> None:
        self.columns = columns
        self.moments = Moments(len(columns.names))
        self._places = {name: place for place, name in enumerate(columns.names)}
        self.newcomers_lost = dict.fromkeys(columns.newcomers, 0.0)
        self.stretches = dict.fromkeys(columns.names, 1.0)

    def add(self, baseline: Chunk, what_if: Chunk) -> None:
        self.moments.add(self.columns.rows(what_if) - self.columns.rows(baseline))
        for name in self.newcomers_lost:
            self.newcomers_lost[name] += float(measured(what_if, name).sum())

    @property
    def differing(self) -> int:
        """How many of the figures have differed in any battle."""
        return int(np.count_nonzero(abs(self.moments.mean) + self.moments.noise))

    def stands_out(self, name: str, errors: float) -> bool:
        """Whether the mean difference is more than so many of its standard errors."""
        runs, mean, squares, *_ = self.moments.scatter(self._places[name])
        errors *= self.stretches[name]
        return mean * mean > errors * errors * squares / (runs - 1) / runs

    def difference(self, name: str, errors: float) -> Difference:
        scatter = self.moments.scatter(self._places[name])
        return difference(scatter, self.columns.scales[name], errors * self.stretches[name])


def abreast(runner: Runner, groups: Sequence[Sequence[Point]], runs: range, battles: int) -> Iterator[list[Chunk]]:
    """For each group in turn, the same runs of each of its points, in blocks that keep memory flat."""
    size = max(1, MOST_VALUES_IN_CHUNK // len([*metric_names(runner.scenario)]))
    blocks = range(0, len(runs), size)
    jobs = ((point, runs[start : start + size]) for group in groups for start in blocks for point in group)
    chunks = runner.fight(jobs, battles)
    for group in groups:
        for start in blocks:
            yield [_joined(chunks, runs[start : start + size]) for _ in group]
    next(chunks, None)  # Let the runner finish its call.


def _joined(chunks: Iterator[Chunk], runs: range) -> Chunk:
    parts = [next(chunks)]
    while parts[-1].runs.stop < runs.stop:
        parts.append(next(chunks))
    return replace(parts[0], runs=runs, results=np.concatenate([part.results for part in parts]))
