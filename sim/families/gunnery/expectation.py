"""What a commander may expect of his guns, once they have the range."""

import math

from sim.core.jit import aside, rule
from sim.core.state import NOBODY
from sim.families.batteries.mounts import guns_bearing
from sim.families.gunnery import accuracy
from sim.families.gunnery.pace import salvo_interval_s
from sim.families.gunnery.records import Battle, Ordnance
from sim.families.gunnery.shell_hits import blow_and_weight


@aside
def expected_of_shells(battle: Battle, firer: int, index: int, target: int, range_yd: float) -> float:
    """The life that one gun takes in a move from a ship that is broadside on, on an ordinary day."""
    constants, guns, platform = battle.constants, battle.ordnance[index], battle.platforms[firer]
    enemy, hull = battle.units[target], battle.hulls[target]
    row = battle.range_rows[guns.first_row + int(range_yd * guns.rows_per_yd)]
    width_yd, deck_yd, side_yd = accuracy.hitting_space(
        battle, enemy, hull, row, enemy.heading_north, -enemy.heading_east
    )
    variance = accuracy.least_error_yd(platform, guns, range_yd) ** 2
    swerve_yd = battle.platforms[target].evasion * accuracy.swerve_yd(enemy, row.flight_s)
    in_line, in_range = accuracy.scatter(
        constants, platform.laying_rad * guns.laying, row, range_yd, variance, swerve_yd
    )
    wildness = battle.platforms[target].elusiveness ** 2
    chance = accuracy.share_within(width_yd, deck_yd + side_yd, wildness * in_line, wildness * in_range)
    pierces = deck_yd * _chance_to_pierce(battle, guns, row.deck_in, hull.deck_in)
    pierces = (pierces + side_yd * _chance_to_pierce(battle, guns, row.belt_in, hull.belt_in)) / (deck_yd + side_yd)
    outside = (
        constants.hits_on_upperworks * constants.topside_damage + constants.hits_on_ends * constants.damage_in_ends
    )
    on_armour = max(1 - constants.hits_on_upperworks - constants.hits_on_ends, 0.0)
    effect = outside + on_armour * (pierces + (1 - pierces) * constants.damage_on_armour)
    salvos = battle.rules.move_s / salvo_interval_s(battle, firer, guns, row, range_yd, variance)
    return salvos * chance * effect * blow_and_weight(battle, guns, enemy)[0]


@rule
def moves_of_shells_left(battle: Battle, firer: int, range_yd: float) -> float:
    """For her main battery's broadside. It is at least 1, since her other guns can go on."""
    main, arms = battle.platforms[firer].main_battery, battle.units[firer].arms
    if main == NOBODY:
        return math.inf
    battery, guns = battle.batteries[main], battle.ordnance[main]
    row = battle.range_rows[guns.first_row + int(min(range_yd, battery.reach_yd) * guns.rows_per_yd)]
    broadside = max(guns_bearing(battle, battery, arms.broadside_ahead, arms.broadside_starboard), 1)
    salvos = (guns.magazine - battery.rounds) / broadside
    variance = accuracy.least_error_yd(battle.platforms[firer], guns, range_yd) ** 2
    return max(salvos * salvo_interval_s(battle, firer, guns, row, range_yd, variance) / battle.rules.move_s, 1.0)


@rule
def _chance_to_pierce(battle: Battle, guns: Ordnance, pierces_in: float, armour_in: float) -> float:
    weakest_in, strongest_in = battle.constants.weakest_plate * armour_in, battle.constants.strongest_plate * armour_in
    chance = min(max((pierces_in - weakest_in) / max(strongest_in - weakest_in, 1e-9), 0.0), 1.0)
    return chance * (1 - guns.breaking_up * (armour_in > battle.constants.thin_plate_in))
