"""One battle that is fought a step at a time, from Python."""

import math
import os
from collections.abc import Mapping, Sequence
from typing import Any

import simpy

from sim.engine.action import Action, UserProcess, checked_processes
from sim.engine.compiled import fight_runs
from sim.engine.layout import lay_out
from sim.engine.log import Log
from sim.engine.results import blank_results, write_result
from sim.engine.umpire import Umpire
from sim.scenario.cautions import giving as cautions
from sim.scenario.loading import ScenarioSource, load
from sim.scenario.plugins.source import PluginFiles
from sim.scenario.schema.scenario import Scenario
from sim.study.designs.options import MOST_RUNS, chosen_seed, whole_number
from sim.study.replays.replay import Replay, replay_from
from sim.values.errors import InputError
from sim.values.quantities import measure


class Fight:
    """A battle under way on the SimPy engine. Stopping it, or watching it, changes nothing."""

    def __init__(self, scenario: Scenario, run: int, seed: int, processes: Sequence[UserProcess]) -> None:
        self._scenario, self._run, self._seed, self._has_processes = scenario, run, seed, bool(processes)
        self._layout = lay_out(scenario, plotted=True, umpired=True)
        self._log = Log(self._layout)
        self._action = Action(scenario, self._layout, seed, run, processes, self._log)

    @property
    def umpire(self) -> Umpire:
        """Sees the battle as it now is, and gives orders for the next move."""
        return self._action.umpire

    @property
    def env(self) -> simpy.Environment:
        """The battle's environment. Its clock counts seconds."""
        return self._action.env

    @property
    def is_over(self) -> bool:
        return self._action.is_over

    def run(self, until: float | str | simpy.Event | None = None) -> None:
        """Fight on to that many seconds or that event, and through the barrier there, or to the end if sooner."""
        if isinstance(until, simpy.Event) and until.env is not self.env:
            raise InputError("until: is an event of another environment; take it from this fight's `umpire` or `env`")
        self._action.fight(until if until is None or isinstance(until, simpy.Event) else self._time_s(until))

    def finish(self) -> Replay:
        """Fight on to the end, and return the whole battle."""
        self._action.fight()
        results = blank_results(self._layout.metrics, 1)
        write_result(self._action.battle, results[0])
        with_absent = self._has_processes or bool(self.umpire._brought_on)
        return replay_from(self._scenario, self._run, self._seed, self._layout, results, self._log, with_absent)

    def _time_s(self, until: float | str) -> float:
        """A time that misses a tick's only by rounding is that tick's."""
        try:
            until_s = measure(until, "s")
        except ValueError as error:
            raise InputError(f"until: {error}") from None
        tick_s = float(self._action.battle.rules.tick_s)
        if math.isclose(until_s, ticks_s := round(until_s / tick_s) * tick_s):
            until_s = ticks_s
        if until_s < self.env.now and not math.isclose(until_s, self.env.now):
            raise InputError(f"until: the battle is at {self.env.now:g} s already, and cannot go back to {until_s:g}")
        return max(until_s, self.env.now)


def start(
    scenario: ScenarioSource,
    run: int = 0,
    *,
    seed: int | None = None,
    variant: str | Sequence[str] = (),
    rules: str | os.PathLike[str] | None = None,
    set: Mapping[str, Any] | None = None,
    processes: Sequence[UserProcess] = (),
    plugins: PluginFiles = (),
) -> Fight:
    """Set up run number `run` of the batch with this `seed`, to be fought in steps. Arguments are as for `run`."""
    with cautions.gathered(is_umpired=True):
        scenario = load(scenario, variant=variant, rules=rules, set=set, plugins=plugins)
    return Fight(scenario, whole_number("run", run, 0, MOST_RUNS - 1), chosen_seed(seed), checked_processes(processes))


def replay(
    scenario: ScenarioSource,
    run: int = 0,
    *,
    seed: int | None = None,
    variant: str | Sequence[str] = (),
    rules: str | os.PathLike[str] | None = None,
    set: Mapping[str, Any] | None = None,
    processes: Sequence[UserProcess] = (),
    plugins: PluginFiles = (),
) -> Replay:
    """Fight run number `run` of the batch with this `seed` again, and keep its log. Arguments are as for `run`."""
    if processes := checked_processes(processes):
        changes: dict[str, Any] = {"variant": variant, "rules": rules, "set": set, "plugins": plugins}
        return start(scenario, run, seed=seed, processes=processes, **changes).finish()
    scenario = load(scenario, variant=variant, rules=rules, set=set, plugins=plugins)
    run, seed = whole_number("run", run, 0, MOST_RUNS - 1), chosen_seed(seed)
    layout = lay_out(scenario, logged=True, plotted=True)
    log = Log(layout)
    return replay_from(scenario, run, seed, layout, fight_runs(layout, seed, range(run, run + 1), log=log), log, False)
