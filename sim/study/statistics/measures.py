"""What a study is about: an outcome, a metric, or a sum of metrics."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from sim.engine.layout import Layout
from sim.engine.results import Column, Results
from sim.scenario.metrics import measurable, outcome_names, terms_of
from sim.scenario.schema.scenario import Scenario
from sim.study.designs.points import Chunk
from sim.values.errors import InputError, unknown


def measured(chunk: Chunk, measure: str) -> NDArray[np.float64]:
    """One number a run. An outcome gives 0 or 1. A measure that this point lacks, or lacks a term of, gives NaN."""
    layout, results = chunk.layout, chunk.results
    if measure in layout.outcomes:
        return np.asarray(results[:, Column.OUTCOME] == layout.outcomes.index(measure), np.float64)
    columns = columns_of(layout, [measure]).get(measure)
    return np.full(len(results), np.nan) if columns is None else np.asarray(results[:, columns].sum(axis=1))


def score(chunk: Chunk, side: str) -> NDArray[np.float64]:
    """1 for a win, 0 for a loss and a half for anything else."""
    return measured(chunk, side) + (measured(chunk, "draw") + measured(chunk, "undecided")) / 2


def columns_of(layout: Layout, sums: Iterable[str] = ()) -> Mapping[str, list[int]]:
    """The columns of a result row that add up to each name.

    First come the row's metrics, then the totals of units with a `count`, then those of `sums` that lack no term.
    """
    return _columns_of(layout.metrics, (*layout.totals.items(),), (*sums,))


@lru_cache(maxsize=8)  # A study's points mostly have the same.
def _columns_of(
    metrics: tuple[str, ...], totals: tuple[tuple[str, tuple[str, ...]], ...], sums: tuple[str, ...]
) -> Mapping[str, list[int]]:
    columns = {name: [column] for column, name in enumerate(metrics, start=Column.FIRST_METRIC)}
    for name, terms in [*totals, *((name, terms_of(name)) for name in sums)]:
        if terms and all(term in columns for term in terms):
            columns[name] = [column for term in terms for column in columns[term]]
    return columns


def totals_in(layout: Layout, results: Results) -> dict[str, NDArray[np.float64]]:
    """One number a run for each total of a unit with a `count`."""
    totals = [*columns_of(layout).items()][len(layout.metrics) :]
    return {name: results[:, columns].sum(axis=1) for name, columns in totals}


def check_measure(scenario: Scenario, measure: str) -> None:
    outcomes, metrics = outcome_names(scenario), measurable(scenario, with_absent=True)
    if measure in outcomes:
        return
    terms = terms_of(str(measure))
    for term in terms:
        if term not in metrics:
            raise InputError(f"measure: {unknown('measure', term, metrics if terms[1:] else [*outcomes, *metrics])}")
