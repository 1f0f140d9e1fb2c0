"""Where does it flip? The same scenario at each point of a design."""

import hashlib
import json
import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from sim.scenario.loading import ScenarioSource, load
from sim.scenario.metrics import measurable
from sim.scenario.schema.scenario import Scenario
from sim.study.designs.factors import point_of
from sim.study.designs.lacking import check_known_somewhere
from sim.study.designs.options import MOST_RUNS, chosen_seed, whole_number
from sim.study.designs.points import Chunk, Failure
from sim.study.designs.spacing import GRID, DesignSource, design_of
from sim.study.designs.study_files import reads_study_files
from sim.study.running.runner import Resources, Runner
from sim.study.statistics.estimates import Estimate, Odds
from sim.study.statistics.tally import Tally
from sim.study.tabled import Tabled
from sim.values.errors import InputError, unknown

DICE = ("common", "independent")
# Points times metrics. Each such summary stays in memory, at 56 bytes.
MOST_SUMMARIES = 50_000_000


@dataclass(frozen=True, slots=True, eq=False)
class SweepPoint:
    """What one point gave. One that could not be fought has an `error`, and no runs."""

    point: int
    values: dict[str, Any]
    runs: int = 0
    outcomes: dict[str, Odds] = field(default_factory=dict)
    digest: str = field(default="", repr=False)
    error: str | None = None
    # An array takes a tenth of the memory of the objects, and a sweep may hold a million of them.
    _names: Sequence[str] = field(default=(), repr=False)
    _estimates: NDArray[np.float64] = field(default_factory=lambda: np.zeros(0), repr=False)

    @property
    def metrics(self) -> dict[str, Estimate]:
        return dict(zip(self._names, map(_unpacked, self._estimates.tolist()), strict=True))

    def to_dict(self) -> dict[str, Any]:
        return {
            "point": self.point,
            "values": self.values,
            "runs": self.runs,
            "outcomes": {name: {**vars(odds)} for name, odds in self.outcomes.items()},
            "metrics": {name: vars(estimate) for name, estimate in self.metrics.items()},
            **({"error": self.error} if self.error else {}),
        }


@dataclass(frozen=True)
class Sweep(Tabled):
    """What `sweep` found. Intervals are 95%, and allow for sampling error only."""

    scenario: Scenario
    seed: int
    runs: int
    design: str
    dice: str
    measure: str
    points: list[SweepPoint] = field(repr=False)
    digest: str
    _asked: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)  # its arguments, as typed

    @property
    def failures(self) -> list[SweepPoint]:
        return [point for point in self.points if point.error]

    def to_dict(self) -> dict[str, Any]:
        """What `weathergage sweep --json` prints."""
        return {
            **{key: getattr(self, key) for key in ("runs", "seed", "design", "dice", "measure")},
            "points": [point.to_dict() for point in self.points],
            "failed": len(self.failures),
            "digest": self.digest,
        }

    def _json(self, indent: int | None = None) -> Iterator[str]:
        """A point a line. As dictionaries, all the points at once would take ten times the memory."""
        rest = replace(self, points=[]).to_dict() | {"failed": len(self.failures)}
        before, _, after = json.dumps(rest, indent=indent).partition('"points": []')
        yield f'{before}"points": ['
        for place, point in enumerate(self.points):
            yield f"{',' if place else ''}\n    {json.dumps(point.to_dict(), allow_nan=False, default=str)}"
        yield f"\n  ]{after}"


@reads_study_files
def sweep(
    scenario: ScenarioSource,
    factors: Mapping[str, Any] | Sequence[str] | None = None,
    runs: int = 1000,
    *,
    design: DesignSource = GRID,
    points: int | None = None,
    dice: str = "common",
    measure: str | None = None,
    seed: int | None = None,
    variant: str | Sequence[str] = (),
    rules: str | os.PathLike[str] | None = None,
    set: Mapping[str, Any] | None = None,
    **resources: Unpack[Resources],
) -> Sweep:
    """Fight `runs` battles at each point of a design.

    `factors` maps each path to a list of values or to "LOW..HIGH", or is a study file's table. `design` is `grid`;
    `latin-hypercube` or `sobol`, with so many `points`; a CSV or .xlsx file; or a list of rows. `measure` is the
    outcome or metric that the report follows. Other arguments are as for `run`.
    """
    scenario = load(scenario, variant=variant, rules=rules, set=set)
    runs, seed = whole_number("runs", runs, 1, MOST_RUNS), chosen_seed(seed)
    if dice not in DICE:
        raise InputError(f"dice: {unknown('choice', dice, DICE)}")
    measure = measure or next(iter(scenario.sides))
    plan = design_of(scenario, factors, design, points, seed)
    check_known_somewhere(scenario, measure, plan.factors)
    _check_room(scenario, plan.size)
    jobs = (
        (point_of(number, dict(zip(plan.factors, row, strict=True)), _own_seed(seed, number, dice)), range(runs))
        for number, row in enumerate(plan.rows)
    )
    varied = [{"name": factor.name, **factor.to_dict()} for factor in plan.factors]
    inputs = {"runs": runs, "factors": varied, "design": plan.record, "points": plan.size, "dice": dice}
    with Runner("sweep", scenario, inputs, seed, resources) as runner:
        found = [*_summed(runner.fight(jobs, plan.size * runs, past_failures=True), runs, measure)]
        found = sorted([*found, *_reported(runner.failures)], key=lambda point: point.point)
        digest = hashlib.sha256("\n".join(point.digest for point in found).encode()).hexdigest()
        kind = plan.record if isinstance(plan.record, str) else "own"
        result = Sweep(scenario, seed, runs, kind, dice, measure, found, digest, runner.asked)
        runner.finish(result)
    return result


def _unpacked(row: list[float]) -> Estimate:
    mean, low, high, p05, p50, p95, *unsure = row
    return Estimate(mean, low, high, p05, p50, p95, bool(unsure[0]) if unsure else None)


def _check_room(scenario: Scenario, points: int) -> None:
    metrics = len(measurable(scenario))
    if points * metrics > MOST_SUMMARIES:
        raise InputError(
            f"design: has {points:,} points, and each keeps its {metrics:,} metrics in memory, so the limit for this "
            f"scenario is {MOST_SUMMARIES // metrics:,}; take fewer, or split it into several sweeps"
        )


def _own_seed(seed: int, point: int, dice: str) -> int | None:
    if dice == "common":
        return None
    return int(np.random.SeedSequence(seed, spawn_key=[point]).generate_state(1, np.uint64)[0]) >> 1


def _summed(chunks: Iterator[Chunk], runs: int, measure: str) -> Iterator[SweepPoint]:
    names: dict[Sequence[str], Sequence[str]] = {}  # one copy for all the points that have the same metrics
    for _, own in groupby(chunks, lambda chunk: chunk.point.number):
        tally = None
        for chunk in own:
            tally = tally or Tally(chunk.layout, [measure], runs)
            tally.add(chunk.results)
        assert tally
        metrics = tally.figures()
        yield SweepPoint(
            chunk.point.number,
            chunk.point.values,
            tally.runs,
            tally.outcomes(),
            tally.digest(),
            _names=names.setdefault((*metrics,), (*metrics,)),
            _estimates=np.array([*metrics.values()]),
        )


def _reported(failures: list[Failure]) -> list[SweepPoint]:
    if failures:
        logging.getLogger("sim").warning(f"{len(failures):,} of the points failed. Each is listed, with its error.")
    return [SweepPoint(failure.point, failure.values, error=failure.error) for failure in failures]
