"""One battle on the SimPy engine, with the users' processes that look on."""

from collections.abc import Callable, Iterable, Sequence

import simpy

from sim.core.battle import Battle
from sim.core.sequence import reset
from sim.engine.environment import PAUSE, BattleEnvironment, Process, name_of
from sim.engine.layout import Layout
from sim.engine.log import Log
from sim.engine.results import Results, blank_results, write_result
from sim.engine.umpire import Umpire
from sim.scenario.schema.scenario import Scenario
from sim.values.errors import InputError, shown

UserProcess = Callable[[Umpire], Process]


class Action:
    def __init__(
        self,
        scenario: Scenario,
        layout: Layout,
        seed: int,
        run: int,
        processes: Sequence[UserProcess],
        log: Log | None,
        under_way: Battle | None = None,
    ) -> None:
        """Given a battle that is `under_way`, it goes on from the move that this has come to."""
        self.env, self.battle = BattleEnvironment(run, seed), under_way or layout.new_battle(log.read if log else None)
        self._stopped_by: str | None = None
        if not under_way:
            reset(self.battle, seed, run)
        self.umpire = Umpire(self.env, self.battle, layout, scenario, log)
        with self.env.naming_faults():
            for process in processes:
                self.env.user_process(process, self.umpire)

    @property
    def is_over(self) -> bool:
        return self.umpire._model.over.triggered

    def fight(self, until: float | simpy.Event | None = None) -> None:
        """To the end, or until all that happens at that time, or at the time of that event, has happened."""
        if self._stopped_by:
            raise InputError(f"this fight was stopped in the middle of a move by {self._stopped_by}; start it again")
        try:
            with self.env.naming_faults():
                if isinstance(until, simpy.Event):
                    self._step_through(until)
                    until = self.env.now
                self._step_through(self.env.event() if until is None else self.env.timeout_until(until, PAUSE))
        except BaseException as error:
            self._stopped_by = type(error).__name__  # It may have killed a ship's process, as Ctrl-C can.
            raise

    def _step_through(self, stop: simpy.Event) -> None:
        over = self.umpire._model.over
        while not (over.triggered or stop.processed):
            self.env.step()


def checked_processes(processes: Iterable[UserProcess] | None) -> tuple[UserProcess, ...]:
    """As a tuple, so that a generator of processes serves every run."""
    if callable(processes):
        raise InputError(f"processes: must be a list, even of one; write processes=[{name_of(processes)}]")
    if isinstance(processes, str) or not isinstance(processes, Iterable | None):
        raise InputError(f"processes: must be a list of generator functions, not {shown(processes)}")
    listed = tuple(processes or ())
    for process in listed:
        if not callable(process):
            raise InputError(f"processes: {name_of(process)} is not a function; list it without calling it")
    return listed


def fight_with_simpy(
    scenario: Scenario, layout: Layout, seed: int, runs: range, processes: Sequence[UserProcess]
) -> Results:
    results = blank_results(layout.metrics, len(runs))
    for row, run in zip(results, runs, strict=True):
        action = Action(scenario, layout, seed, run, processes, Log(layout) if processes else None)
        action.fight()
        write_result(action.battle, row)
    return results
