"""One row of numbers for each battle fought, gathered from the fields that the metrics name."""

from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from functools import cache

import numpy as np
from numpy.typing import NDArray

from sim.core.battle import Battle
from sim.core.jit import step
from sim.core.metrics import NONE, TOTAL
from sim.core.parts import Part, memory_offsets
from sim.core.records import DeclarationError, dtype_of, whereabouts
from sim.core.state import Term
from sim.families.draft import Draft
from sim.scenario.metrics import MetricColumn
from sim.values.memo import remembered

Results = NDArray[np.float64]


class Column(IntEnum):
    UNIT_TICKS = 0
    OUTCOME = 1
    ENDING = 2
    FIRST_METRIC = 3


def blank_results(metrics: Sequence[str], runs: int) -> Results:
    return np.zeros((runs, Column.FIRST_METRIC + len(metrics)))


@step
def write_result(battle: Battle, row: Results) -> None:
    """Fill a blank row, once the battle is over."""
    for term in battle.float_terms:
        row[term.column] += battle.memory_as_floats[term.word]
    for term in battle.whole_terms:
        row[term.column] += battle.memory[term.word]


def terms_of_columns(
    columns: Sequence[MetricColumn], draft: Draft, arrays: Mapping[str, np.ndarray], parts: Mapping[str, Part]
) -> dict[str, np.ndarray]:
    """Where in the battle's memory each column's figure is to be found."""
    sides = [tuple(side for side, _ in movers) for movers in (draft.ships, draft.flights)]
    return _terms(columns, (*memory_offsets(arrays, parts).items(),), parts, *sides)


@remembered
def _terms(
    columns: Sequence[MetricColumn],
    starts: tuple[tuple[str, int], ...],
    parts: Mapping[str, Part],
    *sides: tuple[str, ...],
) -> dict[str, np.ndarray]:
    """`sides` are those of each ship, and of each flight."""
    fields = [(column.value, f"progress.{column.name.lower()}", 0) for column in [*Column][: Column.FIRST_METRIC]]
    fields += [
        (number, field, row)
        for number, column in enumerate(columns, Column.FIRST_METRIC)
        for field, row in _fields_of(column, *sides)
    ]
    offsets = dict(starts)
    terms: dict[str, list[tuple[int, int]]] = {"float_terms": [], "whole_terms": []}
    for number, field, row in fields:
        part = field.partition(".")[0]
        offset, stride, kind = _find(field, parts[part])
        if part in offsets:
            terms[kind].append((number, (offsets[part] + row * stride + offset) // 8))
    return {name: np.array(rows, dtype_of(Term)) for name, rows in terms.items()}


def _fields_of(column: MetricColumn, of_ships: Sequence[str], of_flights: Sequence[str]) -> Iterator[tuple[str, int]]:
    """Each field that adds to the column, and the row of its part."""
    metric, field = column.metric, getattr(column.metric, column.level)
    if field == TOTAL:
        for summed, sides in ((metric.ship, of_ships), (metric.flight, of_flights)):
            if summed and summed != NONE:
                yield from ((summed, row) for row, side in enumerate(sides) if side == column.side)
    elif field != NONE:
        yield field, column.row


@cache
def _find(field: str, part: Part) -> tuple[int, int, str]:
    dtype, offset = whereabouts(part.dtype, field.split(".")[1:])
    if dtype not in (np.float64, np.int64) or part.keeping != "reset":
        raise DeclarationError(f"a metric must read a float or an int that changes, and `{field}` is neither")
    return offset, part.dtype.itemsize, "float_terms" if dtype.kind == "f" else "whole_terms"
