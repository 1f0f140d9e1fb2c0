"""When a commander thinks again."""

from sim.core.dice import Purpose, roll
from sim.core.geometry import squared_range
from sim.core.jit import aside, rule, step
from sim.core.state import NOBODY
from sim.families.appraisal.chases import weigh_attack, weigh_general_chase, weigh_shadowing
from sim.families.appraisal.choice import choose_targets
from sim.families.appraisal.company import keeps_company
from sim.families.appraisal.exchange import weigh_closing
from sim.families.appraisal.lines import is_end_on, is_first_in_line
from sim.families.appraisal.plans import choose_range, choose_side
from sim.families.appraisal.records import Battle, Unit
from sim.families.command.orders import has_orders_due, take_orders
from sim.families.command.records import Doctrine
from sim.families.command.targets import is_prey, named_target
from sim.families.sight.lookout import nearest_enemy
from sim.families.sight.pairs import sees


@step
def appraise(battle: Battle, index: int) -> None:
    """It comes after her orders, and before her other decisions, which act on it."""
    unit, tick = battle.units[index], battle.progress.tick
    if unit.is_wreck:
        return
    if has_orders_due(battle, unit):
        take_orders(battle, unit)
    has_lost_him = unit.aim.choice != NOBODY and not sees(battle, unit, battle.units[unit.aim.choice])
    awaited = unit.appraisal.awaited
    has_come = awaited != NOBODY and squared_range(unit, battle.units[awaited]) <= unit.arms.reach_yd**2
    if has_lost_him or has_come or (tick >= unit.appraisal.review_tick and tick >= unit.lookout.wake_tick):
        _review(battle, unit)


@aside
def _review(battle: Battle, unit: Unit) -> None:
    appraisal, conduct, nearest = unit.appraisal, unit.conduct, nearest_enemy(battle, unit)
    unit.aim.choice = appraisal.awaited = NOBODY
    if nearest == NOBODY:
        return
    if conduct.takes_best or appraisal.passes_over_immune:
        choose_targets(battle, unit, battle.units[nearest])
    if not appraisal.passes_over_immune:
        appraisal.review_tick = _tick_after(battle, unit, _appraisal_s(battle, unit, battle.units[nearest]), 0)
    is_free = conduct.doctrine == Doctrine.ENGAGE and not unit.helm.is_ordered
    if is_free and conduct.awaits_chance:
        weigh_attack(battle, unit)
    if is_free and conduct.pursues and battle.progress.tick and not _has_helm(battle, unit):
        weigh_general_chase(battle, unit, battle.units[nearest])
    if conduct.doctrine == Doctrine.ENGAGE and _has_helm(battle, unit) and not (unit.is_troops or unit.is_aircraft):
        _plan(battle, unit, battle.units[_opponent(battle, unit, nearest)], battle.units[nearest])


@rule
def _appraisal_s(battle: Battle, unit: Unit, nearest: Unit) -> float:
    """A line that points at the enemy has little time to haul off. Under ballistic fire a T is not crossed so soon."""
    conduct = unit.conduct
    is_free = conduct.doctrine == Doctrine.ENGAGE and conduct.chooses_range and not conduct.keeps_steady
    if is_free and conduct.is_in_line and _has_helm(battle, unit) and is_end_on(battle, unit, nearest):
        return battle.constants.end_on_appraisal_s
    return battle.constants.appraisal_s


@rule
def _opponent(battle: Battle, unit: Unit, nearest: int) -> int:
    """The enemy by whom she will steer."""
    named, target = named_target(battle, unit), unit.aim.target
    if named != NOBODY or unit.aim.choice != NOBODY:
        return named if named != NOBODY else unit.aim.choice
    keeps_target = unit.conduct.spreads_fire and target != NOBODY and sees(battle, unit, battle.units[target])
    return target if keeps_target else nearest


@rule
def _has_helm(battle: Battle, unit: Unit) -> bool:
    """At the first move nobody has followed anyone yet, and the first of a line is about to lead it."""
    follows = unit.conduct.is_following if battle.progress.tick else not is_first_in_line(battle, unit)
    return not (unit.helm.is_ordered or (follows and unit.conduct.is_in_line))


@rule
def _plan(battle: Battle, unit: Unit, enemy: Unit, nearest: Unit) -> None:
    appraisal, is_due = unit.appraisal, battle.progress.tick >= unit.appraisal.plan_tick
    is_first = appraisal.planned_against == NOBODY
    is_new_kind = is_first or battle.units[appraisal.planned_against].full_life != enemy.full_life
    has_range_to_choose = unit.conduct.chooses_range and unit.arms.reach_yd and not is_prey(battle, unit, enemy)
    if has_range_to_choose and (is_due or is_new_kind):
        choose_range(battle, unit, enemy, nearest)
    if unit.arms.reach_yd and not (unit.arms.is_torpedo_craft and unit.arms.torpedoes_left):
        if unit.conduct.chooses_range:
            weigh_shadowing(battle, unit, enemy)
        if not unit.conduct.shadows_at_yd:
            weigh_closing(battle, unit, enemy)
    if is_due:
        appraisal.plan_tick = _tick_after(battle, unit, battle.constants.plan_s, 1)
    if battle.progress.tick and unit.arms.reach_yd and not keeps_company(battle, unit, enemy):
        choose_side(battle, unit, enemy)
    appraisal.planned_against = enemy.place


@rule
def _tick_after(battle: Battle, unit: Unit, mean_s: float, which: int) -> int:
    """From half the mean to half as long again, so that two who mirror each other do not change their minds at once."""
    tick = battle.progress.tick
    wait_s = mean_s * (0.5 + roll(unit.dice_key, Purpose.APPRAISAL, 2 * tick + which))
    return tick + int(wait_s / battle.rules.tick_s + 0.5)
