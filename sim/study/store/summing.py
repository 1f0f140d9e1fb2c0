"""Sums up stored runs as they are, where their study cannot be asked again."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from sim.engine.layout import Layout, lay_out
from sim.scenario.metrics import totals_of
from sim.scenario.schema.scenario import Scenario
from sim.study.designs.points import Chunk
from sim.study.questions.run import Batch, summed_up
from sim.study.questions.sweep import Sweep, _summed
from sim.study.statistics.tally import Tally
from sim.study.store.parts import OWN_COLUMNS, engine_rows
from sim.study.store.results import Results


def batch_in_rows(folders: Sequence[Results]) -> Batch:
    """Of one folder, or of the slices of one, in order."""
    first = folders[0]
    layout = _as_stored(first.scenario, first.scan().collect_schema())
    tally = Tally(layout, first.scenario.history)
    for rows in (rows for own in folders for rows in own._parts.rows_at(0)):
        tally.add(engine_rows(rows, layout))
    return summed_up(tally, first.scenario, first.manifest["seed"], "compiled", 0.0)


def sweep_in_rows(slices: Sequence[Results]) -> Sweep:
    """`slices` are finished, whole and in order."""
    first: Sweep = slices[0].result
    failed = {point.point: point for own in slices for point in own.result.failures}
    fought = _summed((chunk for own in slices for chunk in _chunks(own)), first.runs, first.measure)
    points = sorted([*fought, *failed.values()], key=lambda point: point.point)
    digest = hashlib.sha256("\n".join(point.digest for point in points).encode()).hexdigest()
    return replace(first, points=points, digest=digest)


def _chunks(results: Results) -> Iterator[Chunk]:
    columns = results.scan().collect_schema()
    for found in (found for found in results.result.points if found.runs):
        point = results._point(found.point)
        layout = _as_stored(point.applied_to(results.scenario), filter(columns.__contains__, found.metrics))
        for stretch, rows in zip(
            results._parts.stretches[found.point], results._parts.rows_at(found.point), strict=True
        ):
            yield Chunk(point, layout, stretch.runs, engine_rows(rows, layout))


def _as_stored(scenario: Scenario, columns: Iterable[str]) -> Layout:
    """With the metrics that were stored, which need not be today's."""
    others = {*OWN_COLUMNS, *totals_of(scenario)}
    return replace(lay_out(scenario, is_fought=False), metrics=tuple(name for name in columns if name not in others))
