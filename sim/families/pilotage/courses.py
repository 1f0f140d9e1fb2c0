"""Each move, the course that takes a ship where she means to go, and not across land.

Only this move's helm is changed. What she has been ordered to do stands, and she goes back to it when she can.
"""

import math

from sim.core.geometry import YARDS_PER_KNOT_SECOND, from_bow, rotated, sight_line
from sim.core.jit import aside, rule, step
from sim.core.state import NOBODY, Status
from sim.families.command.records import Doctrine, Unit
from sim.families.land.shore import (
    distance_to_shore,
    is_land_between,
    is_on_land,
    is_way_clear,
    sea_room_yd,
    share_to_shore,
)
from sim.families.pilotage.passage import go_round, has_way, lies_clear, note_goal, slow_within, wide_berth_yd
from sim.families.pilotage.records import Battle, Pilot
from sim.families.sight.lookout import known_enemy
from sim.maths import cos_and_sin

SAME_COURSE = 0.85  # a cosine
POINTS_TO_HALF_CIRCLE = 12  # the courses that she tries, to each side
POINT = cos_and_sin(math.pi / POINTS_TO_HALF_CIRCLE)
STEADINESS = 4  # points that she will give away sooner than swing across to the other side of the land


@step
def shape_courses(battle: Battle, _: int) -> None:
    """For those who go their own way. It comes before station-keeping, so that a line conforms to its guide."""
    for unit in battle.units:
        pilot = battle.pilots[unit.place]
        pilot.shaped_east = pilot.shaped_north = 0.0
        if is_under_way(battle, unit) and not keeps_station(battle, unit):
            has_goal, x_yd, y_yd = _goal_of(battle, unit)
            if has_goal:
                _make_for(battle, unit, pilot, x_yd, y_yd)
            elif is_fighting(unit):
                pilot.is_rounding = pilot.has_goal = False
                sheer_off(battle, unit)
            else:
                _keep_course(battle, unit, pilot)
            pilot.shaped_east, pilot.shaped_north = unit.helm.east, unit.helm.north


@aside
def sheer_off(battle: Battle, unit: Unit) -> None:
    """Take the nearest course to her own that is clear of land for as far as she looks."""
    helm, looks_yd = unit.helm, looks_ahead_yd(battle, unit)
    if is_course_clear(battle, unit, looks_yd):
        return
    berth_yd, sine = wide_berth_yd(battle, unit), -math.copysign(POINT[1], from_bow(unit, helm.east, helm.north)[1])
    near = far = (helm.east, helm.north)  # on the side to which she is heading already, and on the other
    for points in range(POINTS_TO_HALF_CIRCLE + STEADINESS):
        near = rotated(near[0], near[1], POINT[0], sine)
        far = rotated(far[0], far[1], POINT[0], -sine) if points >= STEADINESS else far
        for east, north in (near, far):
            if is_way_clear(battle, unit.x_yd, unit.y_yd, looks_yd * east, looks_yd * north, berth_yd):
                helm.east, helm.north = east, north
                return


@rule
def is_under_way(battle: Battle, unit: Unit) -> bool:
    is_her_turn = unit.turn == battle.progress.turn or not battle.rules.takes_turns
    is_afloat = unit.status == Status.ACTIVE and battle.pilots[unit.place].is_afloat
    return is_afloat and is_her_turn and (unit.speed_kn > 0 or unit.helm.speed_kn > 0)


@rule
def keeps_station(battle: Battle, unit: Unit) -> bool:
    conduct = unit.conduct
    if conduct.is_in_line and conduct.is_following:
        return True
    follows = conduct.is_in_line and battle.squadrons[conduct.squadron].follows != NOBODY
    return (follows or conduct.is_screening) and not conduct.has_broken_off


@rule
def is_fighting(unit: Unit) -> bool:
    return unit.conduct.doctrine == Doctrine.ENGAGE and unit.lookout.nearest != NOBODY and not unit.helm.is_ordered


@rule
def looks_ahead_yd(battle: Battle, unit: Unit) -> float:
    return run_and_turn_yd(battle, unit, battle.constants.looks_for_land_s)


@rule
def run_and_turn_yd(battle: Battle, unit: Unit, run_s: float) -> float:
    run_yd = max(unit.speed_kn, 0.0) * YARDS_PER_KNOT_SECOND * max(run_s, 2 * battle.rules.move_s)
    return run_yd + 2 * unit.handling.turn_radius_yd


@rule
def is_course_clear(battle: Battle, unit: Unit, run_yd: float) -> bool:
    if sea_room_yd(battle, unit.x_yd, unit.y_yd) > run_yd + battle.constants.offing_yd:
        return True
    east_yd, north_yd = run_yd * unit.helm.east, run_yd * unit.helm.north
    return is_way_clear(battle, unit.x_yd, unit.y_yd, east_yd, north_yd, wide_berth_yd(battle, unit))


@rule
def _is_on_route(unit: Unit) -> bool:
    return unit.helm.is_ordered and unit.orders.next_waypoint < unit.orders.end_waypoint


@rule
def _goal_of(battle: Battle, unit: Unit) -> tuple[bool, float, float]:
    """Her next waypoint, or an enemy whom she is closing: in sight, reported or reckoned."""
    if _is_on_route(unit):
        waypoint = battle.waypoints[unit.orders.next_waypoint]
        return True, waypoint.x_yd, waypoint.y_yd
    if unit.helm.is_ordered or unit.conduct.doctrine != Doctrine.ENGAGE:
        return False, 0.0, 0.0
    known, x_yd, y_yd = known_enemy(battle, unit), unit.reckoning.x_yd, unit.reckoning.y_yd
    if known != NOBODY:
        x_yd, y_yd = battle.units[known].x_yd, battle.units[known].y_yd
    _, east, north = sight_line(unit, x_yd, y_yd)
    is_closing = east * unit.helm.east + north * unit.helm.north > SAME_COURSE
    return is_closing and (known != NOBODY or unit.reckoning.has_lost_touch), x_yd, y_yd


@aside
def _make_for(battle: Battle, unit: Unit, pilot: Pilot, x_yd: float, y_yd: float) -> None:
    is_on_route = _is_on_route(unit)
    is_new = is_on_route and (x_yd != pilot.goal_x_yd or y_yd != pilot.goal_y_yd)
    if is_new or pilot.east or pilot.north:
        pilot.is_rounding, pilot.east, pilot.north, pilot.plans_at_tick = False, 0.0, 0.0, 0
    pilot.has_goal = is_on_route
    if is_on_route and not pilot.is_rounding and battle.progress.tick < pilot.plans_at_tick:
        pass  # It lay clear a moment ago, and she has been steering for it.
    elif lies_clear(battle, unit, x_yd, y_yd):
        pilot.is_rounding = False
        note_goal(battle, pilot, x_yd, y_yd)
        if not is_on_route:
            sheer_off(battle, unit)
    elif not go_round(battle, unit, pilot, x_yd, y_yd) and is_land_between(battle, unit.x_yd, unit.y_yd, x_yd, y_yd):
        sheer_off(battle, unit)
    if is_on_route:
        _close_the_shore(battle, unit, x_yd, y_yd)


@rule
def _close_the_shore(battle: Battle, unit: Unit, x_yd: float, y_yd: float) -> None:
    """She comes slowly to a waypoint that leaves her no room to turn, and near enough will do."""
    radius_yd, orders = unit.handling.turn_radius_yd, unit.orders
    if distance_to_shore(battle, x_yd, y_yd, radius_yd) < radius_yd:
        range_yd = sight_line(unit, x_yd, y_yd)[0]
        slow_within(battle, unit, range_yd)
        if range_yd < battle.constants.narrowest_channel_yd / 2:
            orders.next_waypoint += 1
            unit.helm.is_ordered = orders.next_waypoint < orders.end_waypoint


@rule
def _keep_course(battle: Battle, unit: Unit, pilot: Pilot) -> None:
    """She goes round land that lies across her course, until the course is clear as far as the water beyond it."""
    helm, constants = unit.helm, battle.constants
    is_fleeing = unit.conduct.doctrine == Doctrine.WITHDRAW and unit.lookout.nearest != NOBODY and not helm.is_ordered
    looks_s = constants.fleeing_looks_for_land_s if is_fleeing else constants.looks_for_land_s
    looks_yd = run_and_turn_yd(battle, unit, looks_s)
    beyond_yd = (pilot.goal_x_yd - unit.x_yd) * helm.east + (pilot.goal_y_yd - unit.y_yd) * helm.north
    pilot.has_goal = False
    pilot.is_rounding &= pilot.east * helm.east + pilot.north * helm.north > SAME_COURSE
    if is_course_clear(battle, unit, max(looks_yd, beyond_yd * pilot.is_rounding)):
        pilot.is_rounding = False
    else:
        _round_land_ahead(battle, unit, pilot, looks_yd)


@aside
def _round_land_ahead(battle: Battle, unit: Unit, pilot: Pilot, looks_yd: float) -> None:
    helm, x_yd, y_yd = unit.helm, pilot.goal_x_yd, pilot.goal_y_yd
    is_spent = pilot.is_rounding and sight_line(unit, x_yd, y_yd)[0] < looks_ahead_yd(battle, unit)
    is_spent |= not has_way(pilot) and battle.progress.tick >= pilot.plans_at_tick
    if is_spent or not pilot.is_rounding:
        x_yd, y_yd = _water_beyond(battle, unit, looks_yd)
        pilot.is_rounding, pilot.east, pilot.north = False, helm.east, helm.north
    if lies_clear(battle, unit, x_yd, y_yd):
        _, helm.east, helm.north = sight_line(unit, x_yd, y_yd)
    elif not go_round(battle, unit, pilot, x_yd, y_yd):
        sheer_off(battle, unit)


@rule
def _water_beyond(battle: Battle, unit: Unit, looks_yd: float) -> tuple[float, float]:
    """The first open water on her course, past the land that she has seen there. The sea has no end."""
    offing_yd, east, north = battle.constants.offing_yd, unit.helm.east, unit.helm.north
    run_yd = looks_yd * min(share_to_shore(battle, unit.x_yd, unit.y_yd, looks_yd * east, looks_yd * north), 1.0)
    run_yd = max(run_yd, looks_ahead_yd(battle, unit))
    while True:
        run_yd += max(offing_yd, run_yd / 8)
        x_yd, y_yd = unit.x_yd + run_yd * east, unit.y_yd + run_yd * north
        if distance_to_shore(battle, x_yd, y_yd, offing_yd) >= offing_yd and not is_on_land(battle, x_yd, y_yd):
            return x_yd, y_yd
