"""The first runs of a batch in full, for what its summary cannot show: how losses mount, and who hit whom."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import polars as pl
from numpy.typing import NDArray

from sim.engine.layout import lay_out
from sim.scenario.metrics import terms_of
from sim.scenario.wording.titles import UnitKey
from sim.study.branching.origins import Onward
from sim.study.designs.points import Chunk, Point
from sim.study.questions.branch import Branch
from sim.study.questions.compare import Comparison
from sim.study.questions.run import Batch
from sim.study.replays.fights import replay
from sim.study.replays.replay import Replay
from sim.study.running.chunks import Setup
from sim.study.store.parts import rows_of
from sim.study.store.picking import picked
from sim.study.store.results import Results
from sim.study.store.totals import with_totals
from sim.values.errors import InputError, unknown

MOST_RUNS_FOUGHT, MOST_VALUES_READ = 1000, 2_000_000
# A replay costs some hundreds of compiled battles, so long battles get fewer of them.
UNIT_TICKS_REPLAYED, FEWEST_REPLAYS, MOST_REPLAYS = 40_000, 3, 50


@dataclass(frozen=True)
class _Told:
    """What only a replay can tell. The replays themselves are too large to keep."""

    hits: Counter[tuple[UnitKey, UnitKey]]
    aircraft_lost_s: dict[str, list[float]]  # by side, the time of each loss from its flights


@dataclass(frozen=True)
class Sample:
    """`rows` are as a folder stores them. Runs are independent, so the first are as fair a sample as any."""

    batch: Batch
    rows: pl.DataFrame
    replay: Callable[[int], Replay]
    origin: Callable[[], Onward | None] = lambda: None  # of its battles, if they are branches

    @property
    def replays(self) -> int:
        affordable = UNIT_TICKS_REPLAYED * self.batch.runs // max(self.batch.unit_ticks, 1)
        return min(max(affordable, FEWEST_REPLAYS), MOST_REPLAYS, len(self.rows))

    @cached_property
    def hits(self) -> dict[tuple[UnitKey, UnitKey], float]:
        """Mean hits a battle, by firer and target, over the first `replays` runs."""
        hits = sum((told.hits for told in self._told), Counter[tuple[UnitKey, UnitKey]]())
        return {pair: count / self.replays for pair, count in hits.items()}

    def aircraft_lost_by(self, side: str, times_s: NDArray[np.float64]) -> NDArray[np.int64]:
        """The losses of a side's flights: a row for each moment, and a column for each of the first `replays` runs."""
        return np.array([np.searchsorted(told.aircraft_lost_s[side], times_s, "right") for told in self._told]).T

    @cached_property
    def _told(self) -> list[_Told]:
        return [_told_by(self.replay(run)) for run in self.rows["run"][: self.replays]]

    def typical(self) -> Replay:
        _, run = picked(self.rows.lazy(), "typical", None, {}, [*self.batch.metrics])
        return self.replay(run)

    def values(self, metric: str) -> NDArray[np.float64]:
        """One number a run, for a metric or a sum of them."""
        for term in terms_of(metric):
            if term not in self.batch.metrics:
                raise InputError(f"metric: {unknown('metric', term, self.batch.metrics)}")
        return self.rows.select(pl.sum_horizontal(terms_of(metric))).to_series().to_numpy()


Battles = Batch | Comparison | Results | Sample


def batch_in(battles: Battles) -> Batch:
    """A comparison stands for its baseline."""
    found = battles.result if isinstance(battles, Results) else battles
    found = found.baseline if isinstance(found, Comparison) else found.batch if isinstance(found, Sample) else found
    if not isinstance(found, Batch):
        raise InputError(f"result: must be what `run` or `compare` found, not a {type(found).__name__}")
    return found


def sample_of(battles: Battles) -> Sample:
    """A folder's rows are read. A batch keeps none, so its first runs are fought again, on the same dice."""
    if isinstance(battles, Sample):
        return battles
    batch = batch_in(battles)
    if batch._folder and not isinstance(battles, Results):
        battles = Results(batch._folder)
    if isinstance(battles, Results):
        return Sample(
            batch, _stored_rows(battles, batch), partial(battles.replay, point=0), partial(battles._origin, 0)
        )
    if isinstance(batch, Branch):
        runs, origin = range(min(batch.runs, MOST_RUNS_FOUGHT)), partial(batch._origin, 0)
        setup = Setup.of(batch.scenario, batch.seed, "compiled", origin=origin())
        return Sample(batch, rows_of([Chunk(Point(0), setup.layout, runs, setup.fight(runs))]), batch.replay, origin)
    scenario, processes, runs = batch.scenario, batch.processes, range(min(batch.runs, MOST_RUNS_FOUGHT))
    layout = lay_out(scenario, umpired=bool(processes))
    results = Setup(scenario, layout, batch.seed, "simpy" if processes else "compiled", processes).fight(runs)
    rows = rows_of([Chunk(Point(0), layout, runs, results)])
    return Sample(batch, rows, partial(replay, scenario, seed=batch.seed, processes=processes))


def _told_by(battle: Replay) -> _Told:
    flights = battle.scenario.flights
    told, strengths = _Told(Counter(), {side: [] for side in battle.scenario.sides}), dict[UnitKey, int]()
    for event in battle.events:
        if event["event"] == "ticket" and event["hits"]:
            told.hits[(event["side"], event["unit"]), (event["target_side"], event["target"])] += event["hits"]
    for row in (row for row in battle.lives if row["unit"] in flights[row["side"]]):
        flight, left = (row["side"], row["unit"]), round(row["life"])
        told.aircraft_lost_s[row["side"]] += [row["time_s"]] * (strengths.get(flight, left) - left)
        strengths[flight] = left
    return told


def _stored_rows(results: Results, batch: Batch) -> pl.DataFrame:
    """Part by part, so that a million runs cost no more than a few thousand."""
    wanted, frames = min(batch.runs, MOST_VALUES_READ // len(batch.metrics)), list[pl.DataFrame]()
    for stored in results._parts.rows_at(0):
        rows = with_totals(stored.lazy(), results.manifest["scenario"]["sides"]).collect()
        if not {*batch.metrics} <= {*rows.columns}:
            raise InputError(f"{results.folder}: its runs and its findings are of different studies; run it afresh")
        frames.append(rows.select("point", "run", "outcome", *batch.metrics))
        if sum(map(len, frames)) >= wanted:
            break
    if not frames:
        raise InputError(f"{results.folder}: holds no runs; run its study again to resume it")
    return pl.concat(frames).head(wanted)
