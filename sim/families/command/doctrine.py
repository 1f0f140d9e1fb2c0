"""The orders phase: each unit picks her target, helm and speed from the state at the start of the move.

A unit writes only her own intentions here, and reads no one else's.
"""

from sim.core.damage import SLIVER
from sim.core.geometry import sight_line, squared_range
from sim.core.jit import aside, rule, step
from sim.core.state import NOBODY
from sim.core.tape import emit
from sim.families.command.events import TAKES_TARGET
from sim.families.command.orders import adopt, has_orders_due, leave_line, take_orders
from sim.families.command.records import Battle, Doctrine, Grounds, Pick, Unit
from sim.families.command.steering import engage, flee, steer, take_helm
from sim.families.command.targets import choose_target, is_named, thinks_again
from sim.families.sight.lookout import keep_track, known_enemy, nearest_enemy
from sim.families.sight.pairs import sees


@step
def decide(battle: Battle, index: int) -> None:
    unit = battle.units[index]
    if unit.is_wreck:
        leave_line(battle, unit)
        unit.aim.target = unit.lookout.nearest = NOBODY
        return
    if has_orders_due(battle, unit):
        take_orders(battle, unit)
    _look_round(battle, unit)
    conduct = unit.conduct
    if (unit.is_crippled | unit.arms.is_spent | battle.progress.watches_damage) and _must_withdraw(battle, unit):
        conduct.has_broken_off = True
        adopt(battle, unit, Doctrine.WITHDRAW, _why_she_withdraws(battle, unit))
    if conduct.doctrine != Doctrine.HOLD and not (unit.is_troops or (conduct.is_following and conduct.is_in_line)):
        _manoeuvre(battle, unit)
    take_helm(unit)


@rule
def _look_round(battle: Battle, unit: Unit) -> None:
    """A ship that spreads her fire keeps her target and her nearest enemy, until she thinks again or one is gone."""
    if unit.conduct.spreads_fire and not thinks_again(battle, unit) and _still_sees_both(battle, unit):
        return
    unit.lookout.nearest = NOBODY if battle.progress.tick < unit.lookout.wake_tick else nearest_enemy(battle, unit)
    target = NOBODY if unit.lookout.nearest == NOBODY else choose_target(battle, unit)
    if target not in (unit.aim.target, NOBODY) and (unit.arms.reach_yd or unit.arms.torpedoes_left):
        emit(battle, TAKES_TARGET, unit.place, target, _why_she_takes(battle, unit, target))
    unit.aim.target = target


@rule
def _why_she_takes(battle: Battle, unit: Unit, target: int) -> Pick:
    if is_named(battle, unit, target):
        return Pick.NAMED
    if unit.conduct.takes_best:
        return Pick.BEST if unit.aim.is_by_battery else Pick.NEAREST
    return Pick.SPREAD if unit.conduct.spreads_fire else Pick.NEAREST


@rule
def _still_sees_both(battle: Battle, unit: Unit) -> bool:
    if unit.lookout.nearest == NOBODY:
        return False
    target, nearest = battle.units[unit.aim.target], battle.units[unit.lookout.nearest]
    return sees(battle, unit, target) and sees(battle, unit, nearest)


@rule
def _must_withdraw(battle: Battle, unit: Unit) -> bool:
    """She breaks off only once, so that a later order stands. A cripple fights on against another."""
    side, is_in_contact = battle.sides[unit.side], unit.lookout.nearest != NOBODY
    drops_out = unit.is_crippled and unit.conduct.is_in_line
    if drops_out:
        leave_line(battle, unit)
    if unit.conduct.has_broken_off or not (drops_out or unit.conduct.doctrine == Doctrine.ENGAGE):
        return False
    if unit.is_crippled and not (is_in_contact and battle.units[unit.lookout.nearest].is_crippled):
        return True
    declines_battle = side.is_outmatched and not unit.conduct.accepts_odds and is_in_contact
    return declines_battle or unit.arms.is_spent or side.share_lost + SLIVER >= unit.orders.break_off


@rule
def _why_she_withdraws(battle: Battle, unit: Unit) -> Grounds:
    if unit.is_crippled or unit.arms.is_spent:
        return Grounds.CRIPPLED if unit.is_crippled else Grounds.SPENT
    has_lost_enough = battle.sides[unit.side].share_lost + SLIVER >= unit.orders.break_off
    return Grounds.LOSSES if has_lost_enough else Grounds.OUTMATCHED


@rule
def _manoeuvre(battle: Battle, unit: Unit) -> None:
    """Out of sight she goes by reports and smoke. With neither she hunts along her quarry's course, or stands on."""
    is_engaging, known = unit.conduct.doctrine == Doctrine.ENGAGE, known_enemy(battle, unit)
    if known != unit.reckoning.quarry or unit.reckoning.has_lost_touch:
        keep_track(battle, unit, known)
    if is_engaging and unit.reckoning.has_lost_touch and unit.conduct.pursues and _hunts_on(battle, unit, known):
        _, east, north = sight_line(unit, unit.reckoning.x_yd, unit.reckoning.y_yd)
        steer(unit, east, north, unit.max_speed_kn)
    elif is_engaging and unit.lookout.nearest != NOBODY:
        enemy, nearest = unit.aim.target, unit.lookout.nearest
        has_chosen = (
            enemy == nearest or unit.conduct.spreads_fire or unit.aim.is_by_battery or is_named(battle, unit, enemy)
        )
        engage(battle, unit, battle.units[enemy if has_chosen else nearest])
    elif unit.lookout.nearest != NOBODY:
        flee(battle, unit)
    elif known != NOBODY and (unit.conduct.pursues or not is_engaging):
        _, east, north = sight_line(unit, battle.units[known].x_yd, battle.units[known].y_yd)
        towards = 1.0 if is_engaging else -1.0
        steer(unit, towards * east, towards * north, unit.max_speed_kn)


@aside
def _hunts_on(battle: Battle, unit: Unit, known: int) -> bool:
    """For the quarry that she has lost: sooner than stay by a wreck, or leave a cripple for a far-off report."""
    if known == NOBODY or battle.units[known].is_wreck:
        return True
    to_quarry_yd = sight_line(unit, unit.reckoning.x_yd, unit.reckoning.y_yd)[0]
    is_nearer = unit.handling.turn_radius_yd**2 < to_quarry_yd**2 < squared_range(unit, battle.units[known])
    return unit.lookout.nearest == NOBODY and is_nearer and battle.units[unit.reckoning.quarry].is_crippled
