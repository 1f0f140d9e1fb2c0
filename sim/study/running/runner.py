"""Fights the battles of every study: on threads or a cluster, in flat memory, and never twice for one folder."""

import logging
import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypedDict

from sim.engine.action import UserProcess
from sim.engine.layout import Layout
from sim.scenario.cautions import giving as cautions
from sim.scenario.plugins.source import PluginFiles
from sim.scenario.schema.scenario import Scenario
from sim.study.designs.options import chosen_engine, chosen_workers
from sim.study.designs.points import Chunk, Failure, Point
from sim.study.designs.study_files import arguments_given, as_asked
from sim.study.running.chunks import Origin, Pending, Setup, Threads
from sim.study.running.cluster import Cluster
from sim.study.running.progress import Progress
from sim.study.running.shards import Shard, sliced
from sim.study.store.manifest import folder_at, kept_of, new_manifest
from sim.study.tabled import Tabled
from sim.values.errors import InputError, PluginError
from sim.values.memo import Memo

if TYPE_CHECKING:
    from sim.study.store.writer import Store

__all__ = ["Chunk", "Point", "Resources", "Runner", "check_folder"]

# The others choose their battles as they go, or can say nothing from a slice.
SHARDED_QUESTIONS = ("run", "sweep")
# These come back to their better points for more battles, so the last few setups are kept, if they are small.
RACING_QUESTIONS = ("advise", "builds")
SETUPS_KEPT, MOST_BYTES_IN_KEPT_SETUP = 64, 500_000


class Resources(TypedDict, total=False):
    """Where and how a study runs."""

    workers: int | None
    engine: str | None
    out: str | os.PathLike[str] | None
    cluster: str | None
    shard: str | None
    progress: Callable[[int, int], object] | bool | None  # called with battles done and expected; True shows them
    plugins: PluginFiles  # as for `load`


class _Piece(NamedTuple):
    point: Point
    layout: Layout
    runs: range
    results: Pending
    is_new: bool


class Runner:
    """A context manager. `inputs` are the question's own. Only `runs` and `precision` may differ on resuming."""

    def __init__(
        self,
        question: str,
        scenario: Scenario,
        inputs: Mapping[str, Any],
        seed: int,
        resources: Resources,
        processes: Sequence[UserProcess] = (),
    ) -> None:
        self.scenario, self.seed = scenario, seed
        self.engine = chosen_engine(resources.get("engine"), bool(processes))
        self.shard = None if (shard := resources.get("shard")) is None else Shard.parse(shard)
        self.battles_done = 0
        self.failures: list[Failure] = []
        self.origins: dict[int, Origin] = {}  # by the numbers of the points that have one
        self._question, self._inputs, self._resources, self._processes = question, inputs, resources, processes
        self._started, self._has_prepared = time.perf_counter(), False
        self._store: Store | None = None
        self._memo = Memo(bool(scenario._plugins))
        self._kept_setups: dict[int, Setup] = {}  # by the numbers of their points, the latest last
        if self.shard and question not in SHARDED_QUESTIONS:
            raise InputError(f"--shard: only run and sweep can be sliced; give {question} a --cluster instead")
        if self.shard and not resources.get("out"):
            raise InputError("--shard: needs --out, with a folder of its own for each slice")
        if processes and (resources.get("out") or resources.get("cluster")):
            raise InputError(
                "processes: cannot be kept in a folder or sent to a cluster; leave out `out` and `cluster`"
            )

    @property
    def asked(self) -> dict[str, Any]:
        return as_asked(arguments_given.get() or {}, self._inputs)

    def __enter__(self) -> Self:
        cautions.warn_so_far()
        cluster, out, progress = (
            self._resources.get("cluster"),
            self._resources.get("out"),
            self._resources.get("progress"),
        )
        with ExitStack() as stack:
            threads = chosen_workers(self._resources.get("workers"))
            # SimPy holds the GIL, so threads would gain it nothing.
            self._workers = Cluster(cluster) if cluster else Threads(1 if self.engine == "simpy" else threads)
            stack.callback(self._workers.close)
            if out is not None:
                self._store = self._open_store(out)
                stack.push(self._close_store)
            self._progress = stack.enter_context(Progress()) if progress is True else progress
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *error: Any) -> None:
        self._stack.__exit__(*error)
        if self._store and self._store.parts.paths and error[0] is KeyboardInterrupt:
            logging.getLogger("sim").warning("Stopped. The runs so far are kept, and the same command resumes.")

    @property
    def seconds(self) -> float:
        """Time spent so far, but for compiling."""
        return time.perf_counter() - self._started

    @property
    def points_held(self) -> Mapping[int, Mapping[str, Any]]:
        """By number, the values of each point that the folder has runs of."""
        return {number: point["values"] for number, point in self._store.parts.points.items()} if self._store else {}

    def fight(
        self, jobs: Iterable[tuple[Point, range]], battles: int, *, past_failures: bool = False
    ) -> Iterator[Chunk]:
        """Chunks in job and run order. What the folder holds is read back instead of fought.

        `battles` is how many the whole study expects, over all its calls. A point that cannot be fought is added to
        `failures`, and raises unless the study goes on `past_failures`.
        """
        if self.shard:
            share = self.shard.share_of(battles)
            jobs, battles = sliced(jobs, share), len(share)
        self._advance(0, battles)
        for piece in self._started_ahead(self._pieces(jobs, past_failures)):
            chunk = Chunk(piece.point, piece.layout, piece.runs, piece.results())
            if self._store and piece.is_new:
                self._store.add(chunk)
            self._advance(len(chunk.runs), battles)
            yield chunk

    def finish(self, findings: Tabled) -> None:
        """Keep the study's `--json` in its folder, for reports."""
        if self._store:
            # A comparison's baseline may have other rules and settings than the scenario that it amends.
            fought = getattr(findings, "scenario", self.scenario)
            notes = {} if fought is self.scenario else {"baseline": kept_of(fought)}
            self._store.finish(findings._json(), **notes)

    def _close_store(self, kind: type[BaseException] | None, *_: object) -> None:
        if self._store:
            self._store.close(is_refused=kind is not None and issubclass(kind, InputError))

    def _open_store(self, out: str | os.PathLike[str]) -> "Store":
        from sim.study.store.writer import Store

        if not os.fspath(out):
            raise InputError("--out: is empty; name a folder")
        study = {"shard": self.shard, "inputs": self._inputs, "arguments": arguments_given.get()}
        return Store(folder_at(out), new_manifest(self._question, self.scenario, self.seed, **study), self.scenario)

    def _started_ahead(self, pieces: Iterator[_Piece]) -> Iterator[_Piece]:
        """Only a few chunks are in hand at once, so memory does not grow with the study."""
        in_hand: deque[_Piece] = deque()
        for piece in pieces:
            in_hand.append(piece)
            while len(in_hand) >= self._workers.room():
                yield in_hand.popleft()
        while in_hand:
            yield in_hand.popleft()

    def _pieces(self, jobs: Iterable[tuple[Point, range]], past_failures: bool) -> Iterator[_Piece]:
        for point, runs in jobs:
            try:
                setup = self._kept_setups.pop(point.number, None) or self._set_up(point)
            except PluginError:
                raise
            except (ValueError, ArithmeticError, MemoryError) as error:
                self._record(Failure(point.number, point.values, str(error) or type(error).__name__))
                # One that was fought before and fails now would be struck from the findings.
                if past_failures and not (self._store and point.number in self._store.parts.points):
                    continue
                raise
            if self._question in RACING_QUESTIONS:
                self._keep(point, setup)
            yield from self._pieces_of(point, setup, runs)

    def _pieces_of(self, point: Point, setup: Setup, runs: range) -> Iterator[_Piece]:
        store, layout = self._store, setup.layout
        if store:
            store.admit(point, setup.scenario, layout)
        for piece, stretch in [*store.parts.split(point.number, runs)] if store else [(runs, None)]:
            if store and stretch:
                for held in setup._replace(engine="compiled").chunks_of(piece):
                    yield _Piece(point, layout, held, partial(store.parts.results, stretch, held, layout), False)
            else:
                if store:
                    store.begin()
                self._prepare(setup)
                for new in setup.chunks_of(piece):
                    yield _Piece(point, layout, new, self._workers.submit(setup, new), True)

    def _set_up(self, point: Point) -> Setup:
        seed, origin = self.seed if point.seed is None else point.seed, self.origins.get(point.number)
        with self._memo.in_use():
            return Setup.of(point.applied_to(self.scenario), seed, self.engine, self._processes, origin)

    def _keep(self, point: Point, setup: Setup) -> None:
        if sum(array.nbytes for array in setup.layout.arrays.values()) <= MOST_BYTES_IN_KEPT_SETUP:
            self._kept_setups[point.number] = setup
        if len(self._kept_setups) > SETUPS_KEPT:
            del self._kept_setups[next(iter(self._kept_setups))]

    def _prepare(self, setup: Setup) -> None:
        self._workers.prepare(setup)
        if not self._has_prepared:
            self._started, self._has_prepared = time.perf_counter(), True

    def _record(self, failure: Failure) -> None:
        self.failures.append(failure)
        if self._store:
            self._store.add_failure(vars(failure))

    def _advance(self, battles: int, expected: int) -> None:
        self.battles_done += battles
        if callable(self._progress):
            self._progress(self.battles_done, max(expected, self.battles_done))


def check_folder(out: str | os.PathLike[str], scenario: Scenario, runs: int, seed: int) -> None:
    """Raise what `run` would say against keeping this batch in `out`. Nothing is written."""
    store = Runner("run", scenario, {"runs": runs, "precision": None}, seed, {})._open_store(out)
    with closing(store):
        store.check_held()
