"""How a sortie begins and ends."""

from sim.core.dice import Purpose, roll, unit_dice
from sim.core.geometry import YARDS_PER_KNOT_SECOND, squared_range, turned
from sim.core.jit import aside, rule
from sim.core.state import NOBODY, Status
from sim.core.tape import emit
from sim.families.air.events import LEAVES, TURNS_FOR_HOME
from sim.families.air.form import draw_luck
from sim.families.air.losses import ditch
from sim.families.air.records import Attack, Battle, Flight, Mission, Task
from sim.families.air.reports import worth
from sim.families.command.reports import is_current, reckoned, report_on
from sim.maths import hypot


@aside
def set_out(battle: Battle, flight: Flight) -> None:
    """Begin a sortie from where it is."""
    sortie, briefing, route = flight.sortie, flight.briefing, flight.route
    draw_luck(battle, flight)
    ammunition = 1.0 if flight.tally.sorties else briefing.first_ammunition
    flight.tally.sorties += 1
    flight.status, flight.max_speed_kn = Status.ACTIVE, flight.airframe.sound_speed_kn
    battle.progress.needs_muster = True
    sortie.task = flight.posted.task = Task.HOMING if briefing.mission == Mission.RETURN else Task.OUTBOUND
    sortie.set_out_with = flight.aircraft
    sortie.armed = int(flight.aircraft * ammunition + 0.5) * (briefing.load != Attack.NONE)
    sortie.bursts, sortie.cohesion = flight.airframe.full_bursts * ammunition, 1.0
    sortie.wake_tick, sortie.rattled = 0, 0.0
    sortie.quarry = sortie.foe = flight.posted.foe = flight.posted.fighting = route.sent_at = NOBODY
    sortie.sees_ships = flight.posted.is_detected = False
    route.from_x_yd, route.from_y_yd, route.hoped_for = flight.x_yd, flight.y_yd, 0.0
    if not (briefing.mission == Mission.STRIKE and aim_at_report(battle, flight, flight.x_yd, flight.y_yd, 0.0)):
        _head_for(flight, briefing.radius_yd * briefing.course_east, briefing.radius_yd * briefing.course_north)
    briefing.course_error_rad = 0.0
    if sortie.task == Task.HOMING:
        emit(battle, TURNS_FOR_HOME, flight.place)


@aside
def aim_at_report(battle: Battle, flight: Flight, x_yd: float, y_yd: float, beyond_yd: float) -> bool:
    """Head for where the best ship in reach should be when it gets there, unless that is within `beyond_yd`."""
    route = flight.route
    ship = best_reported(battle, flight, x_yd, y_yd)
    if ship == NOBODY:
        return False
    report, to_x_yd, to_y_yd = report_on(battle, flight.side, ship), x_yd, y_yd
    for _ in range(3):
        flying_s = hypot(to_x_yd - x_yd, to_y_yd - y_yd) / (flight.airframe.cruise_kn * YARDS_PER_KNOT_SECOND)
        to_x_yd, to_y_yd = reckoned(battle, report, flying_s)
    # Once under way it has no use for the report that brought it here.
    is_news = beyond_yd == 0 or report.seen_tick > route.briefed_tick
    if not is_news or hypot(to_x_yd - x_yd, to_y_yd - y_yd) < beyond_yd:
        return False
    route.sent_at, route.hoped_for, route.briefed_tick = ship, worth(battle, flight, ship), battle.progress.tick
    route.best_sent_at = max(route.best_sent_at, battle.defences[ship].value)
    _head_for(flight, to_x_yd - x_yd, to_y_yd - y_yd)
    return True


@aside
def best_reported(battle: Battle, flight: Flight, x_yd: float, y_yd: float) -> int:
    """Of the ships reported within its radius of a point, the one worth most, and then the nearest."""
    best, most = NOBODY, 0.0
    for ship in range(len(battle.units)):
        if is_current(battle, flight.side, ship):
            ship_x_yd, ship_y_yd = reckoned(battle, report_on(battle, flight.side, ship), 0.0)
            share_of_radius = hypot(ship_x_yd - x_yd, ship_y_yd - y_yd) / flight.briefing.radius_yd
            appeal = worth(battle, flight, ship) * (2 - share_of_radius) if share_of_radius <= 1 else 0.0
            if appeal > most:
                best, most = ship, appeal
    return best


@rule
def end_if_over(battle: Battle, flight: Flight) -> None:
    """Aircraft with no fuel ditch. A flight with no home leaves the battle instead, once it is clear."""
    sortie, clear_yd = flight.sortie, battle.constants.clear_of_target_yd
    is_leaving_her = sortie.quarry != NOBODY and sortie.task == Task.HOMING
    if is_leaving_her and squared_range(flight, battle.units[sortie.quarry]) > clear_yd**2:
        sortie.quarry = NOBODY
    if flight.briefing.home == NOBODY:
        is_clear = sortie.task == Task.HOMING and sortie.quarry == NOBODY and flight.posted.harrier == NOBODY
        if is_clear or sortie.fuel_s < 0:
            flight.status, battle.progress.needs_muster = Status.ESCAPED, True
            emit(battle, LEAVES, flight.place, flight.aircraft)
    elif sortie.fuel_s < 0:
        _run_dry(battle, flight)


@aside
def _run_dry(battle: Battle, flight: Flight) -> None:
    sortie = flight.sortie
    dice, ditched = unit_dice(flight, battle.progress), 0
    for aircraft in range(flight.aircraft):
        ditched += roll(dice, Purpose.SYSTEM, aircraft) * battle.constants.last_drops_of_fuel_s < battle.rules.move_s
    ditch(battle, flight, ditched)
    sortie.aborted = max(sortie.aborted - ditched, 0)
    sortie.armed = min(sortie.armed, flight.aircraft - sortie.aborted)
    battle.progress.needs_muster |= flight.aircraft == 0


@rule
def _head_for(flight: Flight, east_yd: float, north_yd: float) -> None:
    """It ends up off the mark by its drift, and by any error in its briefing."""
    east_yd, north_yd = turned(east_yd, north_yd, flight.briefing.course_error_rad)
    range_yd = hypot(east_yd, north_yd) * (flight.briefing.mission == Mission.STRIKE)
    flight.route.to_x_yd = flight.x_yd + east_yd - range_yd * flight.route.drift_east
    flight.route.to_y_yd = flight.y_yd + north_yd - range_yd * flight.route.drift_north
