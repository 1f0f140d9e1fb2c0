"""Fights chunks on the workers of a Dask scheduler. They need Weathergage, but none of the user's files."""

import logging
import math
import pickle
import time
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any, cast

from sim.core.crew import Crew
from sim.engine.results import Results
from sim.study.running.chunks import CHUNKS_AHEAD_PER_WORKER, Pending, Setup
from sim.values.errors import InputError
from sim.version import RULES_VERSION

CONNECT_TIMEOUT_S = 10
RECOUNT_WORKERS_S, WAIT_S = 2.0, 0.5


class WorkersKilledError(ConnectionError):
    """The scheduler answers, but has given up on a chunk."""


class Cluster:
    """The scheduler gives a lost worker's chunks to another, and they come out the same there.

    Dask's client logs a traceback, or worse, if Ctrl-C comes at the wrong moment of a call or as a future is freed. So
    one thread, which that never reaches, makes every call and holds every future.
    """

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError("--cluster: needs Dask; install it with: pip install 'weathergage[cluster]'") from None
        self._address, self._dask, self._crew = address, distributed, Crew(1)
        self._client: Any = None
        self._futures: dict[str, Any] = {}  # by key
        self._threads, self._counted_at = 0, -math.inf
        self._has_said_it_waits = False
        try:
            self._crew.submit(self._connect)()
        except BaseException:
            self.close(patience_s=0)
            raise

    def room(self) -> int:
        """Workers may join or leave during a study."""
        if time.monotonic() - self._counted_at >= RECOUNT_WORKERS_S:
            self._threads, self._counted_at = sum(self._call(self._client.nthreads).values()), time.monotonic()
        return max(self._threads, 1) * CHUNKS_AHEAD_PER_WORKER

    def prepare(self, setup: Setup) -> None:
        self._scenario = pickle.dumps((setup.scenario, setup.origin))

    def submit(self, setup: Setup, runs: range) -> Pending:
        """`setup` is the last that was prepared."""
        key = self._call(self._send, RULES_VERSION, self._scenario, setup.seed, setup.engine, runs)
        return partial(self._results_of, key, runs)

    def close(self, patience_s: float = CONNECT_TIMEOUT_S) -> None:
        self._crew.submit(self._disconnect)
        self._crew.dismiss(patience_s)

    def _results_of(self, key: str, runs: range) -> Results:
        while (results := self._call(self._wait_a_little, key, runs)) is None:
            self.room()
            if not self._threads and not self._has_said_it_waits:
                logging.getLogger("sim").warning(
                    f"Waiting for a worker: the scheduler has none. Start one with: dask worker {self._address}"
                )
            self._has_said_it_waits = not self._threads
        return cast(Results, results)

    def _call(self, request: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return self._crew.submit(partial(request, *arguments))()
        except WorkersKilledError:
            raise
        except (self._dask.client.FutureCancelledError, self._dask.client.ClosedClientError, OSError) as error:
            raise ConnectionError(
                f"the cluster at {self._address} stopped answering ({type(error).__name__})"
            ) from None

    # The rest run on the crew's thread.

    def _connect(self) -> None:
        try:
            self._client = self._dask.Client(self._address, timeout=CONNECT_TIMEOUT_S, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"--cluster: no scheduler answers at {self._address} ({error}); start `dask scheduler`"
            ) from None

    def _send(self, *task: Any) -> str:
        future = self._client.submit(_fight, *task, pure=False)
        self._futures[future.key] = future
        return cast(str, future.key)

    def _wait_a_little(self, key: str, runs: range) -> Any:
        """None, if the results have not come yet."""
        future = self._futures[key]
        if not future.done():
            with suppress(TimeoutError):
                future.exception(timeout=WAIT_S)
        try:
            return self._futures.pop(key).result() if future.done() else None
        except self._dask.KilledWorker:
            raise WorkersKilledError(
                f"--cluster: each worker that took runs {runs[0]} to {runs[-1]} died, as when it runs out of memory; "
                "see the workers' logs, or leave out --cluster to try the same on this machine"
            ) from None

    def _disconnect(self) -> None:
        if client := self._client:
            client.close()
        self._client = None
        self._futures.clear()


def _fight(version: object, scenario: bytes, seed: int, engine: str, runs: range) -> Results:
    if version != RULES_VERSION:
        raise InputError(
            f"--cluster: a worker has rules version {RULES_VERSION}, not {version}; install the same release"
        )
    return _set_up(scenario)._replace(seed=seed, engine=engine).fight(runs)


@lru_cache(maxsize=16)
def _set_up(pickled: bytes) -> Setup:
    scenario, origin = pickle.loads(pickled)
    return Setup.of(scenario, 0, "compiled", origin=origin)
