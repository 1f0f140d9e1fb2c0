"""Searches for the nearest enemy in sight."""

import math

from sim.core.dice import Purpose, roll, unit_dice
from sim.core.geometry import YARDS_PER_KNOT_SECOND, squared_range, squared_to
from sim.core.jit import aside, rule
from sim.core.state import NOBODY, Progress, Status
from sim.families.batteries.mounts import bears_on
from sim.families.land.shore import land_hides
from sim.families.sight.pairs import sees, sight_yd
from sim.families.sight.records import Battle, Means, Unit
from sim.families.sight.spatial_index import squared_gap
from sim.families.sight.veils import share_left_by_rain

FAR_SQUARED = 1e300  # finite, so that an empty block's box lies beyond it


@rule
def nearest_enemy(battle: Battle, unit: Unit) -> int:
    """The nearest enemy in sight. A wreck counts only if there is no other."""
    nearest = _nearest_afloat(battle, unit)
    if nearest != NOBODY and is_plainly_a_wreck(battle, battle.units[nearest]):
        return _nearest_in_the_fight(battle, unit, nearest)
    return nearest


@rule
def is_plainly_a_wreck(battle: Battle, ship: Unit) -> bool:
    """In the dark, one that is ablaze is for a time one more target, and a well lit one."""
    return ship.is_wreck and (ship.lookout.shown_by != Means.FIRES or is_long_silent(battle, ship))


@rule
def is_long_silent(battle: Battle, wreck: Unit) -> bool:
    return (battle.progress.tick - wreck.fortune.wrecked_at_tick) * battle.rules.tick_s > battle.constants.pounding_s


@aside
def _nearest_in_the_fight(battle: Battle, unit: Unit, wreck: int) -> int:
    nearest, least = wreck, math.inf
    for enemy in battle.units:
        if enemy.side != unit.side and not enemy.is_wreck and sees(battle, unit, enemy):
            squared = squared_range(unit, enemy)
            if squared < least or (squared == least and wins_tie(unit, battle.progress, enemy, battle.units[nearest])):
                nearest, least = enemy.place, squared
    return nearest


@rule
def _nearest_afloat(battle: Battle, unit: Unit) -> int:
    """Two small sides get a scan with no branch to mispredict, unless it finds a tie."""
    if len(battle.blocks) > 2:
        return _nearest_by_index(battle, unit)
    units, enemies = battle.units, battle.sides[1 - unit.side]
    nearest, least, tied = NOBODY, math.inf, -1.0
    for index in range(enemies.first_unit, enemies.end_unit):
        squared = squared_range(unit, units[index]) if units[index].status == Status.ACTIVE else math.inf
        tied = squared if squared == least else tied
        nearest, least = index if squared < least else nearest, min(squared, least)
    if nearest != NOBODY and tied != least and least <= units[nearest].lookout.surely_seen_squared:
        return nearest
    return _nearest_if_in_doubt(battle, unit, nearest, least, tied == least)


@aside
def _nearest_if_in_doubt(battle: Battle, unit: Unit, nearest: int, least: float, is_tied: bool) -> int:
    if least > sight_yd(battle, unit) ** 2:
        _sleep(battle, unit, math.sqrt(least))
        return NOBODY
    return nearest if not is_tied and sees(battle, unit, battle.units[nearest]) else search(battle, unit, False)


@aside
def search(battle: Battle, unit: Unit, must_bear: bool) -> int:
    """The nearest enemy in sight or, with `must_bear`, the nearest that one of her mounts can fire on."""
    limit_yd = min(sight_yd(battle, unit), unit.arms.reach_yd if must_bear else math.inf)
    return _search_within(battle, unit, limit_yd * limit_yd, True, must_bear)


@aside
def _nearest_by_index(battle: Battle, unit: Unit) -> int:
    """The last that she found, in sight or not, bounds the search."""
    last = unit.lookout.last_found
    is_there = last != NOBODY and battle.units[last].status == Status.ACTIVE
    unit.lookout.last_found = _search_within(
        battle, unit, squared_range(unit, battle.units[last]) if is_there else FAR_SQUARED, False, False
    )
    least = (
        math.inf if unit.lookout.last_found == NOBODY else squared_range(unit, battle.units[unit.lookout.last_found])
    )
    if least <= sight_yd(battle, unit) ** 2:
        is_seen = sees(battle, unit, battle.units[unit.lookout.last_found])
        return unit.lookout.last_found if is_seen else search(battle, unit, False)
    _sleep(battle, unit, math.sqrt(least))
    return NOBODY


@rule
def _search_within(battle: Battle, unit: Unit, least: float, must_see: bool, must_bear: bool) -> int:
    """`least` is the square of the farthest range that will do."""
    nearest = NOBODY
    for block in battle.blocks:
        if block.side == unit.side or squared_gap(unit, block) > least:
            continue
        for place in range(block.first, block.end):
            enemy = battle.units[battle.indexed[place]]
            squared = squared_range(unit, enemy)
            if (
                squared > least
                or enemy.status != Status.ACTIVE
                or (must_bear and not _is_worth_a_salvo(battle, unit, enemy))
            ):
                continue
            if must_see and not sees(battle, unit, enemy):
                continue
            if squared < least or nearest == NOBODY or wins_tie(unit, battle.progress, enemy, battle.units[nearest]):
                nearest, least = battle.indexed[place], squared
    return nearest


@rule
def _is_worth_a_salvo(battle: Battle, unit: Unit, enemy: Unit) -> bool:
    return not is_plainly_a_wreck(battle, enemy) and bears_on(battle, unit, enemy)


@aside
def nearest_within(
    battle: Battle, place: int, side: int, x_yd: float, y_yd: float, limit_yd: float
) -> tuple[int, float]:
    """The nearest enemy ship that the ship or flight at `place` sees, if any is that near, and his range."""
    nearest, least = NOBODY, limit_yd * limit_yd
    for enemy in battle.units:
        squared = squared_to(enemy.x_yd - x_yd, enemy.y_yd - y_yd)
        if squared <= least and enemy.side != side and is_seen_from(battle, place, enemy):
            nearest, least = enemy.place, squared
    return nearest, math.sqrt(least)


@rule
def is_seen_from(battle: Battle, place: int, ship: Unit) -> bool:
    """Of a ship within her sight. Nothing on the sea hides him from a flight."""
    return sees(battle, battle.units[place], ship) if place < len(battle.units) else ship.status == Status.ACTIVE


@rule
def known_enemy(battle: Battle, unit: Unit) -> int:
    """The nearest that she sees, or else that a friend has reported, or else whose smoke she sees."""
    known = unit.lookout.nearest
    if known == NOBODY and battle.watches[unit.side].contact_tick == battle.progress.tick:
        known = _nearest_reported(battle, unit)
    return _nearest_behind_smoke(battle, unit) if known == NOBODY and battle.weather.is_patchy else known


@aside
def _nearest_behind_smoke(battle: Battle, unit: Unit) -> int:
    """A screen hides the ship that lays it, but its head shows where she is."""
    nearest, least = NOBODY, math.inf
    for enemy in battle.units:
        if enemy.lookout.trails_smoke and enemy.side != unit.side and enemy.status == Status.ACTIVE:
            squared = squared_range(unit, enemy)
            seen_yd = unit.lookout.alertness * battle.weather.visibility_yd * share_left_by_rain(battle, unit, enemy)
            if squared < min(least, seen_yd**2) and not land_hides(battle, unit, enemy):
                nearest, least = enemy.place, squared
    return nearest


@aside
def _nearest_reported(battle: Battle, unit: Unit) -> int:
    """The nearest enemy that a friend had in sight in the last move."""
    units, own_side = battle.units, battle.sides[unit.side]
    nearest, least = NOBODY, math.inf
    for index in range(own_side.first_unit, own_side.end_unit):
        friend = units[index]
        if friend.status == Status.ACTIVE and friend.lookout.reported not in (NOBODY, nearest):
            enemy = units[friend.lookout.reported]
            squared = squared_range(unit, enemy)
            is_nearer = squared < least or (squared == least and wins_tie(unit, battle.progress, enemy, units[nearest]))
            if is_nearer and enemy.status == Status.ACTIVE:
                nearest, least = friend.lookout.reported, squared
    return nearest


@rule
def keep_track(battle: Battle, unit: Unit, known: int) -> None:
    """Remember the largest enemy that she has met, and reckon where he is once he has gone from sight."""
    if unit.reckoning.quarry == NOBODY or battle.units[unit.reckoning.quarry].status != Status.ACTIVE:
        unit.reckoning.quarry, unit.reckoning.has_lost_touch = known, False
        return
    quarry = battle.units[unit.reckoning.quarry]
    if known != NOBODY and _is_better_quarry(battle.units[known], quarry):
        unit.reckoning.quarry, unit.reckoning.has_lost_touch = known, False
    elif unit.reckoning.has_lost_touch:
        unit.reckoning.x_yd += unit.reckoning.east_yd
        unit.reckoning.y_yd += unit.reckoning.north_yd
    elif not sees(battle, unit, quarry):
        run_yd = quarry.speed_kn * YARDS_PER_KNOT_SECOND * battle.rules.move_s
        unit.reckoning.has_lost_touch, unit.reckoning.x_yd, unit.reckoning.y_yd = True, quarry.x_yd, quarry.y_yd
        unit.reckoning.east_yd, unit.reckoning.north_yd = run_yd * quarry.heading_east, run_yd * quarry.heading_north


@rule
def _is_better_quarry(ship: Unit, quarry: Unit) -> bool:
    return quarry.is_wreck if ship.is_wreck != quarry.is_wreck else ship.full_life >= quarry.full_life


@aside
def _sleep(battle: Battle, unit: Unit, nearest_yd: float) -> None:
    """Until the nearest enemy could have come in sight, she need not look."""
    closing_yd = 2 * battle.progress.fastest_ship_kn * YARDS_PER_KNOT_SECOND * battle.rules.tick_s
    ticks = (nearest_yd - sight_yd(battle, unit)) / max(closing_yd, 1.0)
    unit.lookout.wake_tick = battle.progress.tick + int(min(ticks, 1e9))


@rule
def wins_tie(unit: Unit, progress: Progress, enemy: Unit, rival: Unit) -> bool:
    dice = unit_dice(unit, progress)
    return roll(dice ^ enemy.name_key, Purpose.TARGET_TIE, 0) < roll(dice ^ rival.name_key, Purpose.TARGET_TIE, 0)
