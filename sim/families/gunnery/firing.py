"""The fire phase under ballistic fire: each battery fires when it has loaded and seen its last salvo fall."""

import math

from sim.core.geometry import YARDS_PER_KNOT_SECOND, from_bow, sight_line, squared_range
from sim.core.jit import aside, rule, step
from sim.core.state import NOBODY, Status
from sim.families.batteries.mounts import guns_bearing
from sim.families.batteries.salvos import Shot, fire_battery, hazard_of
from sim.families.command.records import Unit
from sim.families.gunnery import accuracy
from sim.families.gunnery.pace import lost_to_turns_s, salvo_interval_s, slackening
from sim.families.gunnery.records import Battle, Ordnance, RangeRow
from sim.families.gunnery.view import View, view_of
from sim.families.sight.lookout import is_long_silent
from sim.families.sight.pairs import is_in_sight

STANDING_BY_S = 90.0


@step
def fire_guns(battle: Battle, firer: int) -> None:
    unit = battle.units[firer]
    if unit.aim.target == NOBODY or unit.orders.holds_fire or unit.arms.is_stalking or unit.arms.is_unmanned:
        return
    now_s = battle.progress.tick * battle.rules.tick_s
    for index in range(unit.arms.first_battery, unit.arms.end_battery):
        if battle.ordnance[index].next_salvo_s < now_s:
            target = _target_for(battle, unit, index)
            if target != NOBODY:
                _fire_battery(battle, firer, index, target, now_s)
            else:
                _stand_by(battle, unit, index, now_s)


@step
def take_stock_of_guns(battle: Battle, _: int) -> None:
    """The shock of hits wears off, and each ship counts her shells."""
    for index in range(len(battle.platforms)):
        platform = battle.platforms[index]
        platform.shock *= platform.shock_kept
        if platform.main_battery != NOBODY:
            _count_shells(battle, battle.units[index], platform.main_battery)


@rule
def _count_shells(battle: Battle, unit: Unit, main: int) -> None:
    """As her main shells run low she closes the range."""
    constants, fired, magazine = battle.constants, battle.batteries[main].rounds, battle.ordnance[main].magazine
    if fired >= (1 - constants.low_on_shells) * magazine and unit.status == Status.ACTIVE:
        arms, left = unit.arms, 1 - fired / max(magazine, 1)
        arms.range_share = max(left / constants.low_on_shells, constants.last_shells_range)
        arms.is_spent = fired >= magazine and not (arms.is_torpedo_craft and arms.torpedoes_left)


@rule
def _target_for(battle: Battle, unit: Unit, battery: int) -> int:
    """Its own or the ship's. Otherwise the nearest: if that is out of reach or, for light guns, much farther."""
    guns, target, nearest = battle.ordnance[battery], unit.aim.target, unit.lookout.nearest
    own = battle.batteries[battery].target if unit.aim.is_by_battery else NOBODY
    if own != NOBODY and battle.units[own].status == Status.ACTIVE and _can_lay_on(battle, unit, battery, own):
        return own
    to_target, to_nearest = squared_range(unit, battle.units[target]), squared_range(unit, battle.units[nearest])
    prefers_nearest = not guns.is_main and to_nearest < battle.constants.secondary_switch**2 * to_target
    if not prefers_nearest and _can_lay_on(battle, unit, battery, target):
        return target
    return nearest if _can_lay_on(battle, unit, battery, nearest) else NOBODY


@rule
def _can_lay_on(battle: Battle, unit: Unit, battery: int, target: int) -> bool:
    enemy = battle.units[target]
    if enemy.is_wreck and is_long_silent(battle, enemy):
        return False
    if squared_range(unit, enemy) > min(battle.batteries[battery].reach_yd, unit.conduct.open_fire_at_yd) ** 2:
        return False
    return is_in_sight(battle, unit, enemy, unit.lookout.radar_yd * battle.ordnance[battery].aims_by_radar)


@rule
def _stand_by(battle: Battle, unit: Unit, battery: int, now_s: float) -> None:
    """A battery far out of range is not asked again at every move."""
    closing_yd = 2 * battle.progress.fastest_ship_kn * YARDS_PER_KNOT_SECOND * STANDING_BY_S
    if squared_range(unit, battle.units[unit.lookout.nearest]) > (battle.batteries[battery].reach_yd + closing_yd) ** 2:
        battle.ordnance[battery].next_salvo_s = now_s + STANDING_BY_S


@aside
def _fire_battery(battle: Battle, firer: int, index: int, target: int, now_s: float) -> None:
    unit, enemy = battle.units[firer], battle.units[target]
    battery, guns = battle.batteries[index], battle.ordnance[index]
    range_yd, east, north = sight_line(unit, enemy.x_yd, enemy.y_yd)
    ahead, starboard = from_bow(unit, east, north)
    bearing = guns_bearing(battle, battery, ahead, starboard)
    if not bearing or enemy.status != Status.ACTIVE or battery.rounds >= guns.magazine:
        return
    row_index = guns.first_row + int(range_yd * guns.rows_per_yd)
    row = battle.range_rows[row_index]
    view = view_of(battle, firer, guns, target, range_yd, east, north)
    lull_s = _correct_range(battle, firer, guns, target, range_yd, view.obscurity, row.flight_s, now_s)
    interval_s = salvo_interval_s(battle, firer, guns, row, range_yd, guns.variance)
    interval_s *= view.lulls * slackening(battle.constants, battery, guns, range_yd)
    salvos = _salvos_due(guns, interval_s, now_s, battle.rules.move_s)
    guns.next_salvo_s += lull_s
    chance = min(unit.arms.accuracy * _hit_chance(battle, firer, guns, row, view, east, north), 1.0)
    shot = Shot(firer, target, ahead, starboard, row_index, chance, 1.0, hazard_of(chance))
    fire_battery(battle, shot, battery, salvos, min(salvos * bearing, guns.magazine - battery.rounds))


@rule
def _salvos_due(guns: Ordnance, interval_s: float, now_s: float, move_s: float) -> int:
    """How many salvos have fallen due in the move that has just been made."""
    first_s = max(guns.next_salvo_s, now_s - move_s)
    salvos = 1 if interval_s >= now_s - first_s else math.ceil((now_s - first_s) / interval_s)
    guns.next_salvo_s = first_s + salvos * interval_s
    return salvos


@rule
def _correct_range(
    battle: Battle,
    firer: int,
    guns: Ordnance,
    target: int,
    range_yd: float,
    obscurity: float,
    flight_s: float,
    now_s: float,
) -> float:
    """Returns the time that turns have cost her since the last salvo."""
    constants, lull_s = battle.constants, 0.0
    unit, platform, enemy = battle.units[firer], battle.platforms[firer], battle.units[target]
    settled_yd = obscurity * accuracy.settled_error_yd(battle.constants, platform, guns, enemy, range_yd)
    elapsed_s = now_s - guns.fired_at_s
    if guns.target != target or elapsed_s > constants.longest_pause_in_fire_s + battle.rules.move_s:
        guns.variance = (constants.opening_error * settled_yd) ** 2
    else:
        turns_rad = accuracy.turns_rad(constants, guns, unit, enemy)
        upset_yd = platform.control_error * accuracy.upset_yd(constants, guns, turns_rad, range_yd)
        accuracy.spot(battle, guns, settled_yd, upset_yd, flight_s, elapsed_s)
        lull_s = lost_to_turns_s(constants, turns_rad, elapsed_s)
    guns.target, guns.fired_at_s, guns.range_yd = target, now_s, range_yd
    guns.own_turned_rad, guns.target_turned_rad = unit.handling.turned_rad, enemy.handling.turned_rad
    return lull_s


@rule
def _hit_chance(
    battle: Battle, firer: int, guns: Ordnance, row: RangeRow, view: View, east: float, north: float
) -> float:
    constants = battle.constants
    unit, platform, enemy = battle.units[firer], battle.platforms[firer], battle.units[guns.target]
    width_yd, deck_yd, side_yd = accuracy.hitting_space(battle, enemy, battle.hulls[guns.target], row, east, north)
    swerve_yd = battle.platforms[guns.target].evasion * accuracy.swerve_yd(enemy, row.flight_s)
    in_line, in_range = accuracy.scatter(
        constants, platform.laying_rad * guns.laying * view.laying, row, guns.range_yd, guns.variance, swerve_yd
    )
    wildness = (
        battle.platforms[guns.target].elusiveness * platform.form * accuracy.strain(constants, unit, platform)
    ) ** 2
    return accuracy.share_within(width_yd, deck_yd + side_yd, wildness * in_line, wildness * in_range)
