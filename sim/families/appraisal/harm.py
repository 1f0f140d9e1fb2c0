"""The life that one ship may expect to take from another in a move."""

from sim.core.jit import aside, rule
from sim.families.appraisal.records import Battle, Unit
from sim.families.batteries.mounts import guns_bearing
from sim.families.gunnery.expectation import expected_of_shells
from sim.families.pools.lookups import expected_of_attack
from sim.families.table_fire.rules import band_at
from sim.families.tabletop.combat import expected_of_dice


@rule
def harm_per_gun(battle: Battle, unit: Unit, index: int, enemy: Unit, range_yd: float) -> float:
    """Of the battery at `index`, which must reach. A mount that it disables counts as some of his life."""
    if len(battle.ordnance):
        return expected_of_shells(battle, unit.place, index, enemy.place, range_yd)
    if len(battle.arms):
        return expected_of_attack(battle, unit, index, enemy, range_yd)
    row = band_at(battle, index, range_yd * range_yd)
    chance, damage, upset = battle.bands[row].hit, battle.bands[row].damage, battle.bands[row].disable
    if len(battle.dice_bands):
        chance, damage = expected_of_dice(battle, row, enemy.place)
        upset += battle.dice_bands[row].disorder
    return chance * (damage + battle.constants.worth_of_upset * upset * enemy.full_life)


@rule
def harm_on_bearing(battle: Battle, unit: Unit, enemy: Unit, range_yd: float, ahead: float, starboard: float) -> float:
    """With all that she carries, since nobody else knows what she has been told to hold."""
    return _harm(battle, unit, enemy, range_yd, ahead, starboard, False)


@rule
def harm_by_broadside(battle: Battle, unit: Unit, enemy: Unit, range_yd: float) -> float:
    return harm_on_bearing(battle, unit, enemy, range_yd, unit.arms.broadside_ahead, unit.arms.broadside_starboard)


@rule
def harm_as_ordered(battle: Battle, unit: Unit, enemy: Unit, range_yd: float) -> float:
    """By her own reckoning of her broadside, which leaves out torpedoes that she is holding."""
    ahead, starboard = unit.arms.broadside_ahead, unit.arms.broadside_starboard
    return _harm(battle, unit, enemy, range_yd, ahead, starboard, unit.conduct.holds_torpedoes)


@aside
def _harm(
    battle: Battle, unit: Unit, enemy: Unit, range_yd: float, ahead: float, starboard: float, holds_torpedoes: bool
) -> float:
    harm = 0.0
    for index in range(unit.arms.first_battery, unit.arms.end_battery):
        battery = battle.batteries[index]
        if range_yd <= battery.reach_yd and not (battery.is_torpedoes and holds_torpedoes):
            guns = guns_ready(battle, index, ahead, starboard)
            harm += guns * harm_per_gun(battle, unit, index, enemy, range_yd) if guns else 0.0
    return harm


@rule
def guns_ready(battle: Battle, index: int, ahead: float, starboard: float) -> int:
    battery = battle.batteries[index]
    if len(battle.ordnance) > 0 and battery.rounds >= battle.ordnance[index].magazine:
        return 0
    return battery.guns_always_bearing or guns_bearing(battle, battery, ahead, starboard)
