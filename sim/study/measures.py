"""What a study is about: an outcome, a metric, or a sum of metrics."""

import numpy as np
from numpy.typing import NDArray

from sim.engine.results import Column
from sim.scenario.errors import InputError, unknown
from sim.scenario.metrics import metric_names, outcome_names, terms_of
from sim.scenario.schema import Scenario
from sim.study.points import Chunk


def measured(chunk: Chunk, measure: str) -> NDArray[np.float64]:
    """One number a run. An outcome gives 0 or 1. A unit that is not in this point's battle counts 0."""
    layout, results = chunk.layout, chunk.results
    if measure in layout.outcomes:
        return np.asarray(results[:, Column.OUTCOME] == layout.outcomes.index(measure), np.float64)
    columns = [Column.FIRST_METRIC + layout.metrics.index(term) for term in terms_of(measure) if term in layout.metrics]
    return np.asarray(results[:, columns].sum(axis=1))


def check_measure(scenario: Scenario, measure: str) -> None:
    outcomes, metrics = outcome_names(scenario), [*metric_names(scenario, with_absent=True)]
    if measure in outcomes:
        return
    terms = terms_of(str(measure))
    for term in terms:
        if term not in metrics:
            raise InputError(f"measure: {unknown('measure', term, metrics if terms[1:] else [*outcomes, *metrics])}")
