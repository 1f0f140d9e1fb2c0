"""Whom a flight of fighters goes for, and how it gets there."""

import math

from sim.core.dice import Purpose, roll, unit_dice
from sim.core.geometry import YARDS_PER_KNOT_SECOND, lead, sight_line, squared_range
from sim.core.jit import aside, rule
from sim.core.state import NOBODY, Rules, Status
from sim.families.air.flying import fit, fly_to, stride_yd
from sim.families.air.records import Battle, Flight, Mission, Task


@rule
def choose_foe(battle: Battle, flight: Flight) -> int:
    foe, harriers = flight.sortie.foe, flight.posted.harriers
    if not (battle.sky.flights_detected or harriers):
        return NOBODY
    dice = unit_dice(flight, battle.progress)
    is_due = roll(dice, Purpose.REVIEW, 0) * battle.constants.foe_review_s < battle.rules.move_s
    has_lost_foe = foe != NOBODY and not is_fair_game(battle, flight, battle.flights[foe])
    is_set_on = foe == NOBODY and harriers > 0
    if is_due or has_lost_foe or is_set_on or flight.briefing.mission == Mission.ESCORT:
        return _review(battle, flight)
    return foe


@rule
def pursue(flight: Flight, other: Flight, rules: Rules) -> float:
    """Steer to meet it and, when near, to be where it will be at the end of the move. Returns the way to there."""
    yards_per_knot = YARDS_PER_KNOT_SECOND * rules.move_s
    run_yd = other.speed_kn * yards_per_knot
    x_yd, y_yd = other.x_yd + run_yd * other.heading_east, other.y_yd + run_yd * other.heading_north
    altitude_ft = max(other.altitude_ft + other.height.rise_ft_s * rules.move_s, 0.0)
    range_yd = fly_to(flight, x_yd, y_yd, flight.max_speed_kn, altitude_ft)
    if range_yd < flight.max_speed_kn * yards_per_knot:
        flight.helm.speed_kn = range_yd / yards_per_knot
    else:
        _, east, north = sight_line(flight, other.x_yd, other.y_yd)
        flight.helm.east, flight.helm.north = lead(east, north, other, other.speed_kn / flight.max_speed_kn)
    return range_yd


@rule
def chase(battle: Battle, flight: Flight, foe: int) -> None:
    """A move is too coarse to fly a dogfight in. So fighters that overshoot, or could keep up, count as there."""
    other, sortie = battle.flights[foe], flight.sortie
    is_in_reach = pursue(flight, other, battle.rules) <= battle.constants.dogfight_yd + stride_yd(flight, battle.rules)
    keeps_up = flight.posted.fighting == foe and flight.max_speed_kn >= other.speed_kn
    is_under_orders = flight.helm.is_ordered or flight.helm.engines_are_ordered
    sortie.overtakes = (is_in_reach or keeps_up or flight.posted.harrier == foe) and not is_under_orders


@rule
def is_fighters(flight: Flight) -> bool:
    return Mission.ESCORT <= flight.briefing.mission <= Mission.SWEEP


@aside
def _review(battle: Battle, flight: Flight) -> int:
    """The foe that it can reach soonest, climbing included, favouring large ones that others have not in hand."""
    constants, speed_yd_s = battle.constants, flight.max_speed_kn * YARDS_PER_KNOT_SECOND
    best, least, is_patrol = NOBODY, math.inf, flight.briefing.mission == Mission.PATROL
    for row in range(battle.sky.flights_detected):
        index = battle.detected[row]
        enemy, is_its_foe = battle.flights[index], index == flight.sortie.foe
        if enemy.side != flight.side and is_fair_game(battle, flight, enemy):
            seconds = math.sqrt(squared_range(flight, enemy)) / speed_yd_s + constants.closing_in_s
            seconds += max(enemy.altitude_ft - flight.altitude_ft, 0.0) / flight.airframe.climb_ft_s
            others = max(enemy.posted.pursuers - fit(flight) * is_its_foe, 0)
            crowding = (1 + others / enemy.aircraft) / math.sqrt(enemy.aircraft)
            is_harmless = enemy.posted.task == Task.HOMING or (is_patrol and is_fighters(enemy))
            seconds *= crowding * (constants.farther_if_harmless if is_harmless else 1.0)
            seconds *= constants.nearer_if_its_foe if is_its_foe else 1.0
            # The roll breaks ties.
            seconds += roll(unit_dice(flight, battle.progress) ^ enemy.name_key, Purpose.TARGET_TIE, 0)
            if seconds < least:
                best, least = index, seconds
    return best


@rule
def is_fair_game(battle: Battle, flight: Flight, enemy: Flight) -> bool:
    constants, briefing = battle.constants, flight.briefing
    if enemy.status != Status.ACTIVE or not enemy.posted.is_detected:
        return False
    if enemy.briefing.mission == Mission.SEARCH and enemy.briefing.spoke_rad > 0:
        return False  # its aircraft are far apart, and none is where the flight is plotted
    if briefing.mission == Mission.ESCORT:
        is_threat = enemy.posted.foe != NOBODY and battle.flights[enemy.posted.foe].side == flight.side
        is_near = squared_range(battle.flights[briefing.escorts], enemy) <= constants.escort_yd**2
        return is_threat and (is_near or enemy.posted.fighting == briefing.escorts)
    is_leaving = enemy.posted.task == Task.HOMING
    if briefing.guards == NOBODY:
        return squared_range(flight, enemy) <= (constants.dogfight_yd if is_leaving else constants.sweep_yd) ** 2
    reach_yd = constants.patrol_follow_yd if is_leaving else constants.patrol_vector_yd
    return squared_range(battle.units[briefing.guards], enemy) <= reach_yd**2
