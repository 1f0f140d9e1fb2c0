"""Battles that take new dice as they go.

A lineage is a row of whole numbers that stands for one such battle: the number of the run that it starts as, and then
a key to the dice that it takes at each of a list of ticks.
"""

import numpy as np
from numpy.typing import NDArray

from sim.core.battle import Battle
from sim.core.dice import branch, mixed
from sim.core.jit import aside, step
from sim.core.records import Rows
from sim.core.sequence import close, reroll, reset
from sim.engine.compiled import Halt, advance
from sim.engine.results import Column, Results, write_result

Whole = NDArray[np.int64]


@step
def relive(battle: Battle, seed: int, lineage: Whole, ticks: Whole, until_tick: int, halt: Halt) -> None:
    """Fight a lineage's battle up to that tick, or to its end if that is sooner."""
    reset(battle, seed, lineage[0])
    for place in range(len(ticks)):
        _play_to(battle, ticks[place], halt)
        _take_dice(battle, seed, lineage[1 + place])
    _play_to(battle, until_tick, halt)


@step
def branch_off(battle: Battle, run: int) -> None:
    """Give a battle the dice of one of its branches."""
    if not battle.progress.ending:
        reroll(battle, branch(mixed(~battle.progress.day_dice), run))


@step
def fight_on(battle: Battle, state: Whole, runs: Whole, first_run: int, results: Results, halt: Halt) -> None:
    """Fight each of these branches from one state of the battle's memory. `first_run` has the first row."""
    for run in runs:
        _copy(state, battle.memory)
        branch_off(battle, run)
        _play_to(battle, battle.rules.last_tick + battle.rules.ticks_per_move, halt)
        write_result(battle, results[run - first_run])


@step
def look_in(
    battle: Battle, twin: Battle, seed: int, lineages: Whole, ticks: Whole, looks: Whole, seen: Results, halt: Halt
) -> None:
    """Fill a row of `seen` for each lineage, with each column as it stood at its own tick of `looks`.

    Those must be among `ticks`, or be the last of all. `twin` is scratch space, and so is the last row of `seen`.
    """
    scratch = seen[len(lineages)]
    for row in range(len(lineages)):
        reset(battle, seed, lineages[row, 0])
        for place in range(len(ticks) + 1):
            tick = ticks[place] if place < len(ticks) else looks[Column.UNIT_TICKS]
            _play_to(battle, tick, halt)
            _look(battle, twin, tick, looks, scratch, seen[row])
            if place < len(ticks):
                _take_dice(battle, seed, lineages[row, 1 + place])


@aside
def _play_to(battle: Battle, until_tick: int, halt: Halt) -> None:
    """Only whole moves are played, so it may stop short."""
    progress = battle.progress
    while not (progress.ending or halt[0]):
        if progress.tick + progress.moves_as_one * battle.rules.ticks_per_move > until_tick:
            return
        advance(battle, 0, halt)


@aside
def _take_dice(battle: Battle, seed: int, key: int) -> None:
    if not battle.progress.ending:
        reroll(battle, branch(mixed(~np.uint64(seed)), key))


@aside
def _look(battle: Battle, twin: Battle, tick: int, looks: Whole, scratch: Results, row: Results) -> None:
    is_wanted = False
    for column in range(len(looks)):
        is_wanted, scratch[column] = is_wanted or looks[column] == tick, 0.0
    if is_wanted:
        _copy(battle.memory, twin.memory)
        if not twin.progress.ending:
            twin.progress.outcome = len(twin.sides) + 1  # undecided
            close(twin)
        write_result(twin, scratch)
        for column in range(len(looks)):
            row[column] = scratch[column] if looks[column] == tick else row[column]


@aside
def _copy(memory: Whole | Rows[int], into: Rows[int]) -> None:
    for word in range(len(memory)):
        into[word] = memory[word]
