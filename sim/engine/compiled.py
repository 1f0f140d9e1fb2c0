"""The compiled engine: one loop through the stages of each move. It holds no GIL, and so runs on threads."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from sim.core.barrier import commit, queue_hits
from sim.core.battle import Battle
from sim.core.jit import rule, step
from sim.core.native import BATTLE
from sim.core.sequence import Stage, end_move, reset, stages_of_a_move
from sim.core.state import Status
from sim.core.waiting import interruptibly
from sim.engine.layout import Layout
from sim.engine.log import Log
from sim.engine.results import Results, blank_results, write_result

Halt = NDArray[np.bool_]  # one flag, which another thread raises to stop the fighting
# Compiled code cannot hear Ctrl-C, so more work than this goes on a thread that can be told to halt.
BRIEF_UNIT_TICKS = 2_000_000


def new_halt() -> Halt:
    return np.zeros(1, np.bool_)


def fight_runs(layout: Layout, seed: int, runs: range, halt: Halt | None = None, log: Log | None = None) -> Results:
    """Once `halt` is raised the results are worthless."""
    battle, results = layout.new_battle(log.read if log else None), blank_results(layout.metrics, len(runs))
    flag, movers = new_halt() if halt is None else halt, len(layout.legend.movers)

    def fight() -> None:
        _fight_runs(battle, seed, runs.start, results, flag)
        if log:
            log.read(battle)

    # In a great fleet, the worst tick has every ship look at every other.
    if not log and len(runs) * layout.last_tick * movers * (1 + movers // 50) <= BRIEF_UNIT_TICKS:
        fight()
    else:
        until_halted(fight, flag)
    return results


def compile_the_loop() -> None:
    """Before there is a battle to call it with."""
    loop: Any = _fight_runs
    loop.compile((BATTLE, *map(numba.typeof, (0, 0, blank_results((), 2), new_halt()))))


def until_halted(fight: Callable[[], None], halt: Halt) -> None:
    """Fight on a thread of its own, and raise `halt` at Ctrl-C."""
    try:
        interruptibly(fight)
    except KeyboardInterrupt:
        halt[0] = True
        raise


@step
def _fight_runs(battle: Battle, seed: int, first_run: int, results: Results, halt: Halt) -> None:
    for offset in range(len(results)):
        reset(battle, seed, first_run + offset)
        if not advance(battle, battle.rules.last_tick, halt):
            return
        write_result(battle, results[offset])


@step
def advance(battle: Battle, until_tick: int, halt: Halt) -> bool:
    """Play one move, and more until that tick is reached. Returns whether the battle is over."""
    while True:
        for stage in stages_of_a_move(battle):
            if halt[0]:
                return False
            _play(battle, stage)
        if end_move(battle):
            return True
        if battle.progress.tick >= until_tick:
            return False


@rule
def _play(battle: Battle, stage: Stage) -> None:
    units, flights, turn = battle.units, battle.flights, battle.progress.turn
    if stage == Stage.ORDERS:
        for index in range(len(units)):
            if units[index].status == Status.ACTIVE and units[index].turn == turn:
                battle.decide(index)
        for index in range(len(flights)):
            if flights[index].status == Status.ACTIVE:
                battle.plan(index)
    elif stage == Stage.TICK:
        for index in range(len(units)):
            if units[index].status == Status.ACTIVE and units[index].turn == turn:
                battle.steam(index)
        for index in range(len(flights)):
            if flights[index].status == Status.ACTIVE:
                battle.fly(index)
    elif stage == Stage.FIRE:
        for index in range(len(units)):
            if units[index].status == Status.ACTIVE:
                battle.fire(index)
        for index in range(len(flights)):
            if flights[index].status == Status.ACTIVE:
                battle.attack(index)
    else:
        if battle.progress.queued:
            queue_hits(battle)
        commit(battle)
