"""Splits a point's runs into chunks, and fights them on this machine."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, Protocol

from sim.core.crew import Crew
from sim.engine.action import UserProcess, fight_with_simpy
from sim.engine.compiled import Halt, fight_runs, new_halt
from sim.engine.layout import Layout, check_finite, lay_out
from sim.engine.results import Results
from sim.scenario.schema.scenario import Scenario

# At most this many unit-ticks in a chunk: some hundredths of a second, so progress and Ctrl-C are prompt.
UNIT_TICKS_IN_CHUNK = {"compiled": 1_000_000, "simpy": 20_000}
MOST_VALUES_IN_CHUNK = 200_000
CHUNKS_AHEAD_PER_WORKER = 3

Pending = Callable[[], Results]  # waits for a chunk's results


class Origin(Protocol):
    """How a point's battles begin, where that is not at the start on each run's own dice. It must pickle."""

    def lay_out(self, scenario: Scenario) -> tuple[Layout, "Fighter"]: ...


class Fighter(Protocol):
    def __call__(self, seed: int, runs: range, engine: str, halt: Halt | None) -> Results: ...


class Setup(NamedTuple):
    """A point that is ready to be fought."""

    scenario: Scenario
    layout: Layout
    seed: int
    engine: str
    processes: Sequence[UserProcess] = ()
    origin: Origin | None = None
    fighter: Fighter | None = None

    @classmethod
    def of(
        cls,
        scenario: Scenario,
        seed: int,
        engine: str,
        processes: Sequence[UserProcess] = (),
        origin: Origin | None = None,
    ) -> "Setup":
        layout, fighter = origin.lay_out(scenario) if origin else (lay_out(scenario, umpired=bool(processes)), None)
        return cls(scenario, layout, seed, engine, processes, origin, fighter)

    def fight(self, runs: range, halt: Halt | None = None) -> Results:
        if self.fighter:
            results = self.fighter(self.seed, runs, self.engine, halt)
        elif self.engine == "simpy":
            results = fight_with_simpy(self.scenario, self.layout, self.seed, runs, self.processes)
        else:
            results = fight_runs(self.layout, self.seed, runs, halt)
        check_finite(self.scenario, self.layout, results)
        return results

    def chunks_of(self, runs: range) -> Iterator[range]:
        layout = self.layout
        longest_battle = (len(layout.units) + len(layout.flights)) * max(layout.last_tick, 1)
        size = min(UNIT_TICKS_IN_CHUNK[self.engine] // longest_battle, MOST_VALUES_IN_CHUNK // len(layout.metrics)) or 1
        return (runs[start : start + size] for start in range(0, len(runs), size))


class Threads:
    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._crew = Crew(workers)
        self._compiled: set[object] = set()
        self._halt = new_halt()

    def room(self) -> int:
        """How many chunks to keep in hand."""
        return 1 if self._workers == 1 else self._workers * CHUNKS_AHEAD_PER_WORKER

    def prepare(self, setup: Setup) -> None:
        """Compile before any worker starts, since a worker cannot be stopped while it compiles."""
        steps = {step for hung in setup.layout.steps.values() for step in hung} | {type(setup.origin)}
        if not steps <= self._compiled:
            setup.fight(range(0))
            self._compiled |= steps

    def submit(self, setup: Setup, runs: range) -> Pending:
        if self._workers == 1:
            return partial(setup.fight, runs)
        return self._crew.submit(partial(setup.fight, runs, self._halt))

    def close(self) -> None:
        self._halt[0] = True
        self._crew.drop_waiting_work()
        self._crew.dismiss()
