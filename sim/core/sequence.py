"""The course of a battle, for both engines: it is reset, and then goes through the stages of each move."""

from collections.abc import Iterator
from enum import IntEnum

import numpy as np

from sim.core.barrier import muster
from sim.core.battle import Battle
from sim.core.damage import LIFE
from sim.core.dice import Dice, branch, mixed
from sim.core.jit import aside, generator, rule, step
from sim.core.state import Fortune, Phase, Status
from sim.core.tape import emit


class Stage(IntEnum):
    """What the engine must now have every ship and flight do."""

    ORDERS = 0
    TICK = 1
    FIRE = 2
    BARRIER = 3


@step
def reset(battle: Battle, seed: int, run: int) -> None:
    """Put the battle back to its opening state, and hand everyone her dice for this run."""
    memory, opening = battle.memory, battle.opening_memory
    for word in range(len(opening)):
        memory[word] = opening[word]
    battle.progress.day_dice = branch(mixed(np.uint64(seed)), run)
    _hand_out(battle, battle.progress.day_dice)
    for unit in battle.units:
        emit(battle, LIFE, unit.place, unit.life)
    for flight in battle.flights:
        emit(battle, LIFE, flight.place, flight.aircraft)
    battle.start(0)
    muster(battle)
    _open_move(battle)
    battle.plot(0)


@rule
def reroll(battle: Battle, dice: Dice) -> None:
    """Between moves, give the battle new dice for all that has yet to happen."""
    _hand_out(battle, dice)
    for index in range(battle.progress.queued):
        battle.tickets[index].dice = mixed(battle.tickets[index].dice ^ dice)
    battle.reroll(0)
    battle.progress.moves_as_one = 1
    battle.time_move(0)


@generator
def stages_of_a_move(battle: Battle) -> Iterator[Stage]:
    """Yield each stage at which units act, and do all the business between them.

    A long move has orders once, and then only movement. Where units take turns, each turn has its own orders and goes
    through the same ticks. A compiled generator copies its variables at each yield, so the battle keeps the place.
    """
    battle.progress.phase = battle.progress.moves_done = 0
    while battle.progress.moves_done < battle.progress.moves_as_one:
        phase = battle.sequence[battle.progress.phase]
        if phase == Phase.ORDERS:
            if not (battle.progress.moves_done or battle.rules.takes_turns):
                battle.before_orders(0)
                yield Stage.ORDERS
            battle.after_orders(0)
        elif phase == Phase.MOVE:
            _open_move_phase(battle)
            while battle.progress.tick < battle.progress.end_tick:
                if battle.rules.takes_turns and _is_first_tick(battle):
                    battle.before_orders(0)
                    yield Stage.ORDERS
                    battle.after_orders(0)
                battle.progress.tick += 1
                yield Stage.TICK
                _close_tick(battle)
            battle.after_moving(0)
        elif battle.progress.moves_as_one == 1:
            if phase == Phase.FIRE:
                yield Stage.FIRE
                battle.progress.fire_phases += 1
            elif phase == Phase.DAMAGE:
                yield Stage.BARRIER
            else:
                battle.play_phase(0)
        _close_phase(battle)


@step
def end_move(battle: Battle) -> bool:
    """Judge the battle, and say whether it is over. If it is not, the next move is opened."""
    battle.plot(0)
    battle.before_judging(0)
    battle.judge(0)
    if battle.progress.ending:
        close(battle)
    else:
        _open_move(battle)
    return battle.progress.ending != 0


@rule
def _hand_out(battle: Battle, dice: Dice) -> None:
    battle.progress.run_dice = dice
    for unit in battle.units:
        unit.dice_key = mixed(dice ^ unit.name_key)
    for flight in battle.flights:
        flight.dice_key = mixed(dice ^ flight.name_key)


@step
def _open_move_phase(battle: Battle) -> None:
    progress = battle.progress
    progress.turn, progress.end_tick = 0, progress.tick + battle.rules.ticks_per_move_phase
    battle.before_moving(0)


@step
def _is_first_tick(battle: Battle) -> bool:
    return battle.progress.tick == battle.progress.end_tick - battle.rules.ticks_per_move_phase


@step
def _close_tick(battle: Battle) -> None:
    """Time truly passes only in the last turn. After any other, the clock goes back for the next."""
    progress = battle.progress
    if progress.turn == battle.rules.turns - 1:
        battle.after_tick(0)
    elif progress.tick == progress.end_tick:
        progress.turn, progress.tick = progress.turn + 1, progress.tick - battle.rules.ticks_per_move_phase


@step
def _close_phase(battle: Battle) -> None:
    progress = battle.progress
    progress.phase += 1
    if progress.phase == len(battle.sequence):
        progress.phase, progress.moves_done = 0, progress.moves_done + 1


@rule
def _open_move(battle: Battle) -> None:
    battle.open_move(0)
    if battle.progress.needs_muster:
        muster(battle)
    battle.time_move(0)


@aside
def close(battle: Battle) -> None:
    """Work out the figures that metrics read. The battle cannot be fought on afterwards."""
    battle.progress.duration_s = battle.progress.tick * battle.rules.tick_s
    battle.tally(0)
    for unit in battle.units:
        _close_account(battle, unit.fortune, unit.status, unit.side, unit.is_aircraft)
        unit.fortune.crippled = int(unit.is_crippled or unit.is_wreck or unit.status == Status.LOST)
    for flight in battle.flights:
        _close_account(battle, flight.fortune, flight.status, flight.side, True)


@rule
def _close_account(battle: Battle, fortune: Fortune, status: Status, side: int, is_aircraft: bool) -> None:
    tick = fortune.lost_at_tick if status == Status.LOST else battle.progress.tick
    fortune.afloat_s = tick * battle.rules.tick_s * (status != Status.IN_RESERVE)
    fortune.fighting_s = fortune.wrecked_at_tick * battle.rules.tick_s if fortune.wrecked_at_tick else fortune.afloat_s
    battle.progress.unit_ticks += fortune.ticks_stepped
    battle.sides[side].aircraft_lost += fortune.lost * is_aircraft
    battle.sides[side].ships_lost += fortune.lost * (not is_aircraft)
