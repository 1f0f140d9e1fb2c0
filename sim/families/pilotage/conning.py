"""Each tick near the shore, the last word on the helm.

A ship is safe while she has room to circle under full helm, or to stop. She is given no helm that would leave her with
neither. One that has neither even so, as when she starts too near, is brought up by her anchors.
"""

import math

from sim.core.damage import wound
from sim.core.geometry import YARDS_PER_KNOT_SECOND, from_bow, rotated, turned
from sim.core.jit import aside, rule, step
from sim.core.state import Status
from sim.core.tape import emit
from sim.families.command.records import Unit
from sim.families.land.shore import distance_to_shore, is_way_clear, sea_room_yd, share_to_shore
from sim.families.movement.helm import make_way, side_to_turn
from sim.families.movement.momentum import next_speed
from sim.families.pilotage.courses import POINT, POINTS_TO_HALF_CIRCLE, sheer_off
from sim.families.pilotage.events import AGROUND, ANCHORS, GROUNDING
from sim.families.pilotage.records import Battle, Pilot
from sim.maths import cos

TOUCHING_YD = 1.0
# Any order against her way backs the engines until it is off, and one so slight gives her none the other way.
BACKING_KN = 1e-6


@step
def con_ship(battle: Battle, index: int) -> None:
    pilot = battle.pilots[index]
    if battle.progress.tick < pilot.wake_tick or _has_sea_room(battle, battle.units[index], pilot):
        battle.make_way(index)
    elif not pilot.is_aground:
        _steam_inshore(battle, battle.units[index], pilot)


@step
def wreck_the_grounded(battle: Battle, _: int) -> None:
    for unit in battle.units:
        if battle.pilots[unit.place].is_aground and unit.status == Status.ACTIVE:
            wound(battle, unit, unit.life, GROUNDING)


@step
def start_afloat(battle: Battle, _: int) -> None:
    """The far tail of a normal distribution is not checked at load. A ship that it puts ashore starts at its mean."""
    for unit in battle.units:
        pilot = battle.pilots[unit.place]
        x_yd, y_yd = pilot.start_x_yd, pilot.start_y_yd
        is_to_start = pilot.is_afloat and (not battle.progress.tick or unit.status == Status.AWAITED)
        if is_to_start and not is_way_clear(battle, x_yd, y_yd, unit.x_yd - x_yd, unit.y_yd - y_yd, TOUCHING_YD):
            unit.x_yd, unit.y_yd = x_yd, y_yd


@rule
def _has_sea_room(battle: Battle, unit: Unit, pilot: Pilot) -> bool:
    """Whether no helm could endanger her in this tick. If so, she also settles when she must next look."""
    run_yd = max(unit.handling.fastest_kn * YARDS_PER_KNOT_SECOND * battle.rules.tick_s, 1.0)
    needed_yd = 2 * (unit.handling.turn_radius_yd + run_yd) + battle.constants.narrowest_channel_yd
    spare_yd = sea_room_yd(battle, unit.x_yd, unit.y_yd) - needed_yd if pilot.is_afloat else math.inf
    if spare_yd <= 0:
        spare_yd = distance_to_shore(battle, unit.x_yd, unit.y_yd, 1.5 * needed_yd) - needed_yd
    if spare_yd > 0:
        pilot.wake_tick = battle.progress.tick + 1 + int(min(spare_yd / run_yd, 1e9))
    return spare_yd > 0


@aside
def _steam_inshore(battle: Battle, unit: Unit, pilot: Pilot) -> None:
    helm, emergency, x_yd, y_yd = unit.helm, unit.emergency, unit.x_yd, unit.y_yd
    meant, until_tick = (helm.east, helm.north, helm.speed_kn), emergency.until_tick
    can_steer = emergency.jammed_until_tick < battle.progress.tick
    if can_steer:
        if battle.progress.tick <= until_tick:  # She is dodging torpedoes or bombs.
            helm.east, helm.north, emergency.until_tick = emergency.east, emergency.north, -1
            sheer_off(battle, unit)
        _keep_safe(battle, unit, pilot)
    battle.make_way(unit.place)
    (helm.east, helm.north, helm.speed_kn), emergency.until_tick = meant, until_tick
    east_yd, north_yd = unit.x_yd - x_yd, unit.y_yd - y_yd
    if is_way_clear(battle, x_yd, y_yd, east_yd, north_yd, TOUCHING_YD):
        return
    share = 0.0
    if can_steer:
        emit(battle, ANCHORS, unit.place)
    else:
        emit(battle, AGROUND, unit.place, abs(unit.speed_kn))
        share, pilot.is_aground = min(share_to_shore(battle, x_yd, y_yd, east_yd, north_yd), 1.0), True
    unit.x_yd, unit.y_yd, unit.speed_kn = x_yd + share * east_yd, y_yd + share * north_yd, 0.0


@rule
def _keep_safe(battle: Battle, unit: Unit, pilot: Pilot) -> None:
    helm, least_yd = unit.helm, battle.constants.narrowest_channel_yd / 8
    berth_yd = max(0.9 * distance_to_shore(battle, unit.x_yd, unit.y_yd, least_yd), TOUCHING_YD)
    is_stopped = abs(unit.speed_kn) <= BACKING_KN
    if is_stopped and helm.speed_kn == 0:
        return
    if (helm.speed_kn if is_stopped else unit.speed_kn) < 0:
        _mind_her_stern(battle, unit, berth_yd)
        return
    ahead, starboard = from_bow(unit, helm.east, helm.north)
    side, must_slow = math.copysign(1.0, side_to_turn(battle, unit, ahead, starboard)), False
    if (ahead < 0 or is_stopped) and not _can_come_round(battle, unit, side, berth_yd):
        if ahead < 0 and _has_circle(battle, unit, -side, berth_yd):
            helm.east, helm.north = rotated(unit.heading_east, unit.heading_north, 0.0, -side)
        elif is_stopped:
            _swing(battle, unit, side)
            return
        else:
            must_slow = True
    if not must_slow and _is_safe(battle, unit, helm.east, helm.north, berth_yd):
        return
    if is_stopped:
        _swing(battle, unit, side)
    elif must_slow or pilot.has_goal or not _take_safe_helm(battle, unit, berth_yd):
        helm.speed_kn = -BACKING_KN
        _take_safe_helm(battle, unit, berth_yd)


@rule
def _mind_her_stern(battle: Battle, unit: Unit, berth_yd: float) -> None:
    """She goes astern only while she could stop short of the nearest land, whichever way her stern may swing."""
    speed_kn = unit.handling.gain_kn - unit.speed_kn
    needed_yd = berth_yd + _stopping_yd(battle, unit, speed_kn) + speed_kn * YARDS_PER_KNOT_SECOND * battle.rules.tick_s
    if distance_to_shore(battle, unit.x_yd, unit.y_yd, needed_yd) < needed_yd:
        unit.helm.speed_kn = BACKING_KN if unit.speed_kn < -BACKING_KN else 0.0


@rule
def _swing(battle: Battle, unit: Unit, side: float) -> None:
    """Turn short round towards her course, where she lies."""
    helm, turn_rad = unit.helm, min(math.radians(battle.constants.swings_deg_s * battle.rules.tick_s), math.pi)
    if from_bow(unit, helm.east, helm.north)[0] < cos(turn_rad):
        helm.east, helm.north = turned(unit.heading_east, unit.heading_north, side * turn_rad)
    unit.heading_east, unit.heading_north, helm.speed_kn = helm.east, helm.north, 0.0


@aside
def _take_safe_helm(battle: Battle, unit: Unit, berth_yd: float) -> bool:
    """The safe course that is nearest to her own, if there is one. Otherwise she takes that with the longest run."""
    helm, trial = unit.helm, battle.trials[0]
    reach_yd = _stopping_yd(battle, unit, unit.speed_kn) + battle.constants.offing_yd
    port = starboard = roomiest = (helm.east, helm.north)
    most = 0.0
    for _ in range(POINTS_TO_HALF_CIRCLE + 1):
        for east, north in (starboard, port):
            if _is_safe(battle, unit, east, north, berth_yd):
                helm.east, helm.north = east, north
                return True
            east_yd, north_yd = reach_yd * trial.heading_east, reach_yd * trial.heading_north
            room = share_to_shore(battle, trial.x_yd, trial.y_yd, east_yd, north_yd)
            if room > most and _was_run_clear(battle, unit, trial, TOUCHING_YD):
                roomiest, most = (east, north), room
        port = rotated(port[0], port[1], POINT[0], -POINT[1])
        starboard = rotated(starboard[0], starboard[1], POINT[0], POINT[1])
    if helm.speed_kn < 0:
        helm.east, helm.north = roomiest
    return False


@aside
def _is_safe(battle: Battle, unit: Unit, east: float, north: float, berth_yd: float) -> bool:
    """Whether she would be, after a tick of steering for this course. `trials` is left as she would then be."""
    battle.trials[0] = unit
    trial = battle.trials[0]
    trial.helm.east, trial.helm.north = east, north
    make_way(battle, trial, next_speed(trial, battle.momentum, True), next_speed(trial, battle.momentum, False))
    if not _was_run_clear(battle, unit, trial, berth_yd):
        return False
    if _has_circle(battle, trial, 1.0, berth_yd) or _has_circle(battle, trial, -1.0, berth_yd):
        return True
    run_yd = _stopping_yd(battle, trial, trial.speed_kn)
    east_yd, north_yd = run_yd * trial.heading_east, run_yd * trial.heading_north
    return is_way_clear(battle, trial.x_yd, trial.y_yd, east_yd, north_yd, berth_yd)


@rule
def _was_run_clear(battle: Battle, unit: Unit, trial: Unit, berth_yd: float) -> bool:
    return is_way_clear(battle, unit.x_yd, unit.y_yd, trial.x_yd - unit.x_yd, trial.y_yd - unit.y_yd, berth_yd)


@rule
def _stopping_yd(battle: Battle, unit: Unit, speed_kn: float) -> float:
    can_back = battle.momentum.astern_speed * unit.max_speed_kn > 0
    ticks = speed_kn / (unit.handling.backing_kn if can_back else unit.handling.loss_kn)
    return ticks * speed_kn / 2 * YARDS_PER_KNOT_SECOND * battle.rules.tick_s


@rule
def _has_circle(battle: Battle, unit: Unit, side: float, berth_yd: float) -> bool:
    """Whether her turning circle to that side, 1 for starboard, is all water."""
    radius_yd = unit.handling.turn_radius_yd
    x_yd, y_yd = unit.x_yd + side * radius_yd * unit.heading_north, unit.y_yd - side * radius_yd * unit.heading_east
    return distance_to_shore(battle, x_yd, y_yd, radius_yd + berth_yd) >= radius_yd + berth_yd


@aside
def _can_come_round(battle: Battle, unit: Unit, side: float, berth_yd: float) -> bool:
    """Whether as much of that circle is clear as would bring her to her course."""
    radius_yd = side * unit.handling.turn_radius_yd
    x_yd, y_yd, east, north = unit.x_yd, unit.y_yd, unit.heading_east, unit.heading_north
    for _ in range(2 * POINTS_TO_HALF_CIRCLE):
        if east * unit.helm.east + north * unit.helm.north >= POINT[0]:
            break
        next_east, next_north = rotated(east, north, POINT[0], side * POINT[1])
        east_yd, north_yd = radius_yd * (north - next_north), radius_yd * (next_east - east)
        if not is_way_clear(battle, x_yd, y_yd, east_yd, north_yd, berth_yd):
            return False
        x_yd, y_yd, east, north = x_yd + east_yd, y_yd + north_yd, next_east, next_north
    return True
