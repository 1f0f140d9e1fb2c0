"""In each command phase couriers ride, commanders send more, and orders that have arrived are handed over."""

import math

from sim.core.dice import Purpose, branch, roll, unit_dice
from sim.core.geometry import squared_range, squared_to
from sim.core.jit import aside, rule, step
from sim.core.state import NOBODY, Status
from sim.core.tape import emit
from sim.families.command.orders import guide_of
from sim.families.couriers.events import ACTS_UNLED, MISSES_ORDERS, RECEIVES_ORDERS, SENDS_COURIER, SPEAKS_ORDERS
from sim.families.couriers.records import Battle, Dispatch, Errand
from sim.families.signals.records import NEVER
from sim.families.start.rules import drawn_after
from sim.families.tabletop.laws import ROUNDING
from sim.families.tabletop.records import TablePhase


@step
def hold_back_orders(battle: Battle, _: int) -> None:
    """An order's time becomes the time at which it is written. Its conditions and delay count from its arrival."""
    for dispatch in battle.dispatches:
        if dispatch.waiting_order != NOBODY:
            _hold_back(battle, dispatch)


@step
def redraw_unwritten_orders(battle: Battle, _: int) -> None:
    """With a new time, or a new arrival of its unit, an order may need a courier where it needed none."""
    tick = battle.progress.tick
    for dispatch in battle.dispatches:
        if dispatch.waiting_order != NOBODY:
            waiting, at = battle.waiting_orders[dispatch.waiting_order], battle.order_times[2 * dispatch.waiting_order]
            if dispatch.errand == Errand.UNSENT and dispatch.written_tick > tick:
                dispatch.errand = Errand.NONE
                waiting.not_before_tick = drawn_after(battle, at, tick, dispatch.written_tick)
            if dispatch.errand == Errand.NONE and tick < waiting.not_before_tick < NEVER:
                _hold_back(battle, dispatch)


@step
def needs_courier(battle: Battle, index: int, tick: int) -> bool:
    """A unit comes on with the orders written by then. A commander needs none sent, nor a side that never had one."""
    unit = battle.units[index]
    if tick <= unit.arrival_tick or unit.status == Status.IN_RESERVE or _is_commander(battle, index):
        return False
    for other in range(battle.sides[unit.side].first_unit, battle.sides[unit.side].end_unit):
        if _is_commander(battle, other) and battle.units[other].status != Status.IN_RESERVE:
            return True
    return False


@step
def carry_orders(battle: Battle, _: int) -> None:
    if battle.table_phases[battle.progress.phase] != TablePhase.COMMAND:
        return
    for piece in battle.pieces:
        piece.nerve.points_spent = 0
    for dispatch in battle.dispatches:
        if dispatch.errand == Errand.RIDING:
            _ride(battle, dispatch)
    written_tick = _next_unsent_tick(battle, -1)
    while written_tick <= battle.progress.tick:  # The oldest have the first call on a commander's points.
        for dispatch in battle.dispatches:
            if dispatch.errand == Errand.UNSENT and dispatch.written_tick == written_tick:
                _send(battle, dispatch)
        written_tick = _next_unsent_tick(battle, written_tick)
    for dispatch in battle.dispatches:
        if dispatch.errand == Errand.AT_HAND and _can_be_read(battle, dispatch):
            _hand_over(battle, dispatch)


@rule
def _hold_back(battle: Battle, dispatch: Dispatch) -> None:
    waiting, index = battle.waiting_orders[dispatch.waiting_order], _addressee(battle, dispatch)
    if needs_courier(battle, dispatch.unit if index == NOBODY else index, waiting.not_before_tick):
        dispatch.errand, dispatch.written_tick = Errand.UNSENT, waiting.not_before_tick
        waiting.not_before_tick = NEVER


@rule
def _is_commander(battle: Battle, index: int) -> bool:
    return battle.pieces[index].nerve.command_points >= max(battle.couriers.cost, 1)


@rule
def _addressee(battle: Battle, dispatch: Dispatch) -> int:
    """Nobody, once it is out of the battle."""
    if dispatch.squadron != NOBODY:
        return guide_of(battle, dispatch.squadron)
    return dispatch.unit if battle.units[dispatch.unit].status == Status.ACTIVE else NOBODY


@rule
def _are_for_the_same(one: Dispatch, other: Dispatch) -> bool:
    return one.squadron == other.squadron and (one.squadron != NOBODY or one.unit == other.unit)


@rule
def _next_unsent_tick(battle: Battle, after_tick: int) -> int:
    earliest = NEVER
    for dispatch in battle.dispatches:
        if dispatch.errand == Errand.UNSENT and dispatch.written_tick > after_tick:
            earliest = min(earliest, dispatch.written_tick)
    return earliest


@aside
def _ride(battle: Battle, dispatch: Dispatch) -> None:
    """Straight for where the unit now is."""
    index = _addressee(battle, dispatch)
    if index == NOBODY:
        emit(battle, MISSES_ORDERS, dispatch.unit)
        _move_enclosures(battle, dispatch, Errand.ENCLOSED, Errand.NONE)
        dispatch.errand = Errand.NONE
        return
    unit, couriers = battle.units[index], battle.couriers
    dice, steps = branch(unit_dice(unit, battle.progress), dispatch.written_tick), int(couriers.dice == 0)
    for die in range(couriers.dice):
        steps += 1 + int(6 * roll(dice, Purpose.DISTANCE, die))
    east_yd, north_yd = unit.x_yd - dispatch.x_yd, unit.y_yd - dispatch.y_yd
    ride_yd, range_yd = steps * couriers.step_yd, math.sqrt(squared_to(east_yd, north_yd))
    if range_yd <= ride_yd * (1 + ROUNDING):
        dispatch.errand = Errand.AT_HAND
    else:
        dispatch.x_yd += east_yd * ride_yd / range_yd
        dispatch.y_yd += north_yd * ride_yd / range_yd


@aside
def _send(battle: Battle, dispatch: Dispatch) -> None:
    """It stays unsent while no commander has the points or, for a time, while none is in action."""
    index = _addressee(battle, dispatch)
    if index == NOBODY:
        dispatch.errand = Errand.NONE
        return
    dispatch.sender = _nearest_commander(battle, index, battle.couriers.cost)
    has_waited = battle.progress.tick >= dispatch.written_tick + battle.couriers.leaderless_ticks
    if dispatch.sender != NOBODY:
        _set_out(battle, dispatch, index)
    elif has_waited and _nearest_commander(battle, index, 0) == NOBODY:
        dispatch.errand = Errand.AT_HAND
    if dispatch.errand != Errand.UNSENT:
        _move_enclosures(battle, dispatch, Errand.UNSENT, Errand.ENCLOSED)


@rule
def _set_out(battle: Battle, dispatch: Dispatch, index: int) -> None:
    commander = battle.units[dispatch.sender]
    battle.pieces[dispatch.sender].nerve.points_spent += battle.couriers.cost
    squared = squared_range(commander, battle.units[index])
    if squared <= battle.morale.command_yd**2:
        dispatch.errand = Errand.AT_HAND
        emit(battle, SPEAKS_ORDERS, dispatch.sender, index)
    else:
        dispatch.errand, dispatch.x_yd, dispatch.y_yd = Errand.RIDING, commander.x_yd, commander.y_yd
        emit(battle, SENDS_COURIER, dispatch.sender, index, math.sqrt(squared))


@aside
def _nearest_commander(battle: Battle, index: int, points: int) -> int:
    """Of those on its side who are in action, are not routing, and have so many points left."""
    unit, nearest, least = battle.units[index], NOBODY, math.inf
    for other in range(battle.sides[unit.side].first_unit, battle.sides[unit.side].end_unit):
        friend, nerve = battle.units[other], battle.pieces[other].nerve
        is_fit = _is_commander(battle, other) and friend.status == Status.ACTIVE and not nerve.is_routing
        if is_fit and nerve.command_points - nerve.points_spent >= points and squared_range(unit, friend) < least:
            nearest, least = other, squared_range(unit, friend)
    return nearest


@aside
def _can_be_read(battle: Battle, dispatch: Dispatch) -> bool:
    """Not by a unit in rout. Nor before the move after an earlier order, or that would countermand this one."""
    for other in battle.dispatches:
        is_out = Errand.NONE < other.errand < Errand.DELIVERED or other.delivered_tick == battle.progress.tick
        if is_out and other.written_tick < dispatch.written_tick and _are_for_the_same(dispatch, other):
            return False
    index = _addressee(battle, dispatch)
    return index != NOBODY and not battle.pieces[index].nerve.is_routing


@aside
def _hand_over(battle: Battle, dispatch: Dispatch) -> None:
    index, waited_ticks = _addressee(battle, dispatch), battle.progress.tick - dispatch.written_tick
    if dispatch.sender == NOBODY:
        emit(battle, ACTS_UNLED, index)
    elif waited_ticks:
        emit(battle, RECEIVES_ORDERS, index, waited_ticks * battle.rules.tick_s)
    dispatch.errand = Errand.ENCLOSED
    _move_enclosures(battle, dispatch, Errand.ENCLOSED, Errand.DELIVERED)


@aside
def _move_enclosures(battle: Battle, dispatch: Dispatch, old: Errand, new: Errand) -> None:
    """Move on all that was written for the same unit at the same time."""
    for other in battle.dispatches:
        if other.errand == old and other.written_tick == dispatch.written_tick and _are_for_the_same(dispatch, other):
            other.errand = new
            if new == Errand.DELIVERED:
                other.delivered_tick = battle.progress.tick
                if other.waiting_order != NOBODY:
                    battle.waiting_orders[other.waiting_order].not_before_tick = battle.progress.tick
