"""The move phase: a flight changes speed within its law, turns, climbs or dives, and burns fuel."""

import math

from sim.core.geometry import YARDS_PER_KNOT_SECOND, from_bow, rotated, sight_line
from sim.core.jit import rule, step
from sim.core.state import Rules
from sim.families.air.records import Attack, Battle, Flight, Task
from sim.families.movement.events import plot


@step
def fly_one_tick(battle: Battle, index: int) -> None:
    constants, flight, tick_s = battle.constants, battle.flights[index], battle.rules.tick_s
    flight.fortune.ticks_stepped += 1
    turns_hard = _turn(flight) < constants.hard_turn_cosine
    flight.speed_kn = next_speed(battle, flight, _climb(battle, flight), turns_hard)
    run_yd = flight.speed_kn * YARDS_PER_KNOT_SECOND * tick_s
    flight.x_yd += run_yd * flight.heading_east
    flight.y_yd += run_yd * flight.heading_north
    burn = (flight.speed_kn / flight.airframe.cruise_kn) ** 2
    flight.sortie.fuel_s -= tick_s * min(max(burn, constants.least_fuel_burn), constants.most_fuel_burn)


@rule
def _turn(flight: Flight) -> float:
    """Turn towards its helm for a tick, and return the cosine of that turn."""
    helm, airframe = flight.helm, flight.airframe
    ahead, starboard = from_bow(flight, helm.east, helm.north)
    if ahead < airframe.turn_cosine:
        ahead, sine = airframe.turn_cosine, math.copysign(airframe.turn_sine, starboard)
        flight.heading_east, flight.heading_north = rotated(flight.heading_east, flight.heading_north, ahead, sine)
    else:
        flight.heading_east, flight.heading_north = helm.east, helm.north
    return ahead


@rule
def _climb(battle: Battle, flight: Flight) -> float:
    """Climb or dive for a tick, and return the slope."""
    constants, tick_s = battle.constants, battle.rules.tick_s
    is_diving = flight.sortie.task == Task.ATTACKING and flight.briefing.load == Attack.DIVE
    most_up_ft = flight.airframe.climb_ft_s * tick_s
    most_down_ft = (constants.dive_ft_s if is_diving else constants.descent_ft_s) * tick_s
    rise_ft = min(max(flight.height.helm_ft - flight.altitude_ft, -most_down_ft), most_up_ft)
    flight.altitude_ft += rise_ft
    flight.height.rise_ft_s = rise_ft / tick_s
    return rise_ft / (most_up_ft if rise_ft > 0 else most_down_ft)


@rule
def next_speed(battle: Battle, flight: Flight, slope: float, turns_hard: bool) -> float:
    """Its speed through the coming tick. `slope` runs from -1 in a full dive to 1 in a full climb."""
    constants, airframe, best_kn = battle.constants, flight.airframe, flight.max_speed_kn
    goal_kn = min(flight.helm.speed_kn - min(slope, 0.0) * constants.diving_gain * best_kn, best_kn)
    goal_kn = min(goal_kn, best_kn * (1 - (1 - constants.climbing_speed) * max(slope, 0.0)))
    goal_kn = max(goal_kn * (constants.hard_turn_speed if turns_hard else 1.0), airframe.stall_kn)
    return min(max(goal_kn, flight.speed_kn - airframe.loss_kn), flight.speed_kn + airframe.gain_kn)


@rule
def stride_yd(flight: Flight, rules: Rules) -> float:
    """How far it flies in a move, and so how near it must be to count as there."""
    return flight.speed_kn * YARDS_PER_KNOT_SECOND * rules.move_s


@rule
def fly_to(flight: Flight, x_yd: float, y_yd: float, speed_kn: float, altitude_ft: float) -> float:
    """Steer for a point, and return the range to it."""
    range_yd, flight.helm.east, flight.helm.north = sight_line(flight, x_yd, y_yd)
    flight.helm.speed_kn, flight.height.helm_ft = speed_kn, altitude_ft
    return range_yd


@rule
def release_ft(battle: Battle, flight: Flight) -> float:
    constants, load = battle.constants, flight.briefing.load
    if load == Attack.LEVEL:
        return flight.altitude_ft
    return min(constants.dive_release_ft if load == Attack.DIVE else constants.torpedo_release_ft, flight.altitude_ft)


@rule
def fit(flight: Flight) -> int:
    return flight.aircraft - flight.sortie.aborted


@rule
def in_hand(flight: Flight) -> float:
    """Its fit aircraft, less those that a fight has scattered."""
    return fit(flight) * flight.sortie.cohesion


@rule
def ticks_for(rules: Rules, seconds: float) -> int:
    return math.ceil(seconds / rules.tick_s)


@rule
def tick_after(battle: Battle, seconds: float) -> int:
    return battle.progress.tick + ticks_for(battle.rules, seconds)


@rule
def seconds_until(battle: Battle, tick: int) -> float:
    return (tick - battle.progress.tick) * battle.rules.tick_s


@rule
def flight_at(battle: Battle, place: int) -> Flight:
    return battle.flights[place - len(battle.units)]


@step
def plot_flights(battle: Battle, _: int) -> None:
    for flight in battle.flights:
        plot(battle, flight, flight.speed_kn, flight.altitude_ft)
