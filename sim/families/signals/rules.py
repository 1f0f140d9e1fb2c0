"""Giving the orders that have waited."""

import math

from sim.core.dice import mixed
from sim.core.jit import aside, rule, step
from sim.core.state import NOBODY, Status
from sim.core.tape import emit
from sim.families.air.orders import obey_in_the_air, take_orders_in_the_air
from sim.families.air.reports import air_sight_yd
from sim.families.command.order_keys import OBEYS, ORDERED
from sim.families.command.orders import guide_of, obey, signal, take_orders
from sim.families.sight.pairs import sight_yd
from sim.families.signals.conditions import Outlook, conditions_hold
from sim.families.signals.records import NEVER, Battle, WaitingOrder
from sim.families.start.rules import drawn, drawn_after


@step
def draw_order_times(battle: Battle, _: int) -> None:
    for index in range(len(battle.waiting_orders)):
        waiting = battle.waiting_orders[index]
        waiting.not_before_tick, waiting.delay_ticks = _ticks(battle, 2 * index), _ticks(battle, 2 * index + 1)


@step
def redraw_order_times(battle: Battle, _: int) -> None:
    """Each time or delay that has yet to run out, given that it has not."""
    tick = battle.progress.tick
    for index in range(len(battle.waiting_orders)):
        waiting, at, delay = (
            battle.waiting_orders[index],
            battle.order_times[2 * index],
            battle.order_times[2 * index + 1],
        )
        if tick < waiting.not_before_tick < NEVER:
            waiting.not_before_tick = drawn_after(battle, at, tick, waiting.not_before_tick)
        if waiting.due_tick == NEVER:
            waiting.delay_ticks = _ticks(battle, 2 * index + 1)
        elif waiting.due_tick > tick:
            called_tick = waiting.due_tick - waiting.delay_ticks
            waiting.delay_ticks = drawn_after(battle, delay, tick - called_tick, waiting.delay_ticks)
            waiting.due_tick = called_tick + waiting.delay_ticks


@step
def give_waiting_orders(battle: Battle, _: int) -> None:
    """All are judged before any is given, so that none depends on the order of the list."""
    tick = battle.progress.tick
    for waiting in battle.waiting_orders:
        if waiting.due_tick == NEVER and tick >= waiting.not_before_tick and _is_called_for(battle, waiting):
            waiting.due_tick = tick + waiting.delay_ticks
    for waiting in battle.waiting_orders:
        if waiting.due_tick <= tick and not waiting.is_given:
            _give(battle, waiting)


@rule
def _ticks(battle: Battle, index: int) -> int:
    draw = battle.order_times[index]
    minutes = drawn(draw, mixed(battle.progress.run_dice ^ draw.name_key))
    return max(math.ceil(minutes * 60 / battle.rules.tick_s - 1e-6), 0)


@rule
def _speaker(battle: Battle, waiting: WaitingOrder) -> int:
    """Nobody, while she is not in action."""
    if waiting.squadron != NOBODY:
        return guide_of(battle, waiting.squadron)
    flight = waiting.speaker - len(battle.units)
    status = battle.units[waiting.speaker].status if flight < 0 else battle.flights[flight].status
    return waiting.speaker if status == Status.ACTIVE else NOBODY


@rule
def _is_called_for(battle: Battle, waiting: WaitingOrder) -> bool:
    place = _speaker(battle, waiting)
    if place == NOBODY:
        return False
    if place < len(battle.units):
        ship = battle.units[place]
        own = Outlook(place, ship.side, ship.x_yd, ship.y_yd, sight_yd(battle, ship), ship.life / ship.full_life)
    else:
        flight = battle.flights[place - len(battle.units)]
        strength = flight.aircraft / waiting.full_strength
        own = Outlook(place, flight.side, flight.x_yd, flight.y_yd, air_sight_yd(battle, flight), strength)
    return conditions_hold(battle, waiting, own)


@aside
def _give(battle: Battle, waiting: WaitingOrder) -> None:
    """It comes after any order that is due by the clock alone."""
    place, order = _speaker(battle, waiting), battle.orders[waiting.order]
    if place == NOBODY:
        return
    waiting.is_given, flight = True, place - len(battle.units)
    if flight >= 0:
        take_orders_in_the_air(battle, battle.flights[flight])
    elif order.is_signal:
        squadron = battle.squadrons[waiting.squadron]
        for station in range(squadron.first_in_line, squadron.end_in_line):
            ship = battle.units[battle.lines[station]]
            if ship.status == Status.ACTIVE:
                take_orders(battle, ship)
                if ship.conduct.is_in_line and ship.place != place:
                    emit(battle, OBEYS, ship.place, waiting.order)
    else:
        take_orders(battle, battle.units[place])
    emit(battle, OBEYS, place, waiting.order)
    if order.is_logged:
        emit(battle, ORDERED, place, waiting.order)
    for index in range(order.first_instruction, order.end_instruction):
        instruction = battle.instructions[index]
        if flight >= 0:
            obey_in_the_air(battle, battle.flights[flight], instruction)
        elif order.is_signal:
            signal(battle, battle.units[place], instruction)
        else:
            obey(battle, battle.units[place], instruction, False)
