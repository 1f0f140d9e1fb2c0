"""What airmen and their ships see of each other, and what each side has been told."""

import math

from sim.core.dice import Purpose, roll, unit_dice
from sim.core.geometry import YARDS_PER_KNOT_SECOND, sight_line, squared_range
from sim.core.jit import aside, rule
from sim.core.state import NOBODY, Status
from sim.core.tape import emit
from sim.families.air.events import SIGHTS
from sim.families.air.fighters import is_fighters
from sim.families.air.records import Attack, Battle, Flight, Mission
from sim.families.command.records import Unit
from sim.families.command.reports import file_report, hear_contacts, report_on
from sim.families.command.targets import is_named
from sim.families.hulls.harm import is_sinking
from sim.maths import atan2, cos, hypot, power

NAMED_WORTH = 1e6
ROUNDING_YD = 1.0  # far more than two ways of working out one range can differ by


@rule
def worth(battle: Battle, flight: Flight, ship: int) -> float:
    constants = battle.constants
    if battle.defences[ship].is_airfield and flight.briefing.load == Attack.TORPEDO:
        return 0.0
    if is_sinking(battle, ship):
        return battle.defences[ship].value * constants.sinking_worth
    if is_named(battle, flight, ship):
        return NAMED_WORTH
    return battle.defences[ship].value * (constants.cripples_worth if battle.units[ship].is_crippled else 1.0)


@rule
def air_sight_yd(battle: Battle, flight: Flight) -> float:
    eye_yd = battle.constants.wakes_show * battle.weather.visibility_yd
    return min(max(eye_yd, flight.airframe.radar_yd), _horizon_yd(battle, flight))


@rule
def is_led_in(battle: Battle, flight: Flight) -> bool:
    """Whether a strike has come near a ship that it cannot miss: one that is shadowed or being attacked, or land."""
    ship = flight.route.sent_at
    if ship == NOBODY or squared_range(flight, battle.units[ship]) > battle.constants.led_in_yd**2:
        return False
    report = report_on(battle, flight.side, ship)
    is_marked = (
        report.is_fixed or report.shadowed_until_tick > battle.progress.tick or battle.defences[ship].raiders > 0
    )
    return is_marked and battle.units[ship].status == Status.ACTIVE and worth(battle, flight, ship) > 0


@aside
def hear_contacts_and_shadow(battle: Battle) -> None:
    """A contact that gives no position comes from someone who has her in sight, and who stays with her."""
    first = battle.plotting_room.next_contact
    hear_contacts(battle)
    for place in range(first, battle.plotting_room.next_contact):
        contact = battle.contacts[place]
        if not contact.has_position:
            report_on(battle, contact.side, contact.unit).shadowed_until_tick = battle.rules.last_tick


@aside
def hear_shadowers(battle: Battle) -> None:
    """From the air, and from ships that have an enemy in sight."""
    for place in range(len(battle.reports)):
        report, (side, ship) = battle.reports[place], divmod(place, len(battle.units))
        if report.shadowed_until_tick > battle.progress.tick:
            file_report(battle, side, ship, report.off_east_yd, report.off_north_yd, battle.constants.reporting_s)
    for unit in battle.units:
        if unit.status == Status.ACTIVE and unit.lookout.nearest != NOBODY:
            file_report(battle, unit.side, unit.lookout.nearest, 0.0, 0.0, 0.0)


@aside
def look_about(battle: Battle, flight: Flight) -> None:
    """It may sight ships, or be found by them. It then sleeps until either could next happen."""
    constants, sortie = battle.constants, flight.sortie
    dice, sight_yd = unit_dice(flight, battle.progress), air_sight_yd(battle, flight)
    clear, horizon_yd = 1 - battle.weather.cloud, _horizon_yd(battle, flight)
    showing = 1 - constants.cloud_hides_aircraft + constants.cloud_hides_aircraft * clear
    eye_yd = min(constants.aircraft_seen_from_ship_yd * showing, battle.weather.visibility_yd)
    nearest_yd, margin_yd, is_found = math.inf, math.inf, False
    for index in range(len(battle.units)):
        ship, warning_yd = battle.units[index], battle.defences[index].warning_yd
        if ship.side != flight.side and ship.status == Status.ACTIVE:
            found_yd = min(max(warning_yd, eye_yd), horizon_yd)
            range_yd, least_yd = _ranges_to(flight, ship, max(sight_yd, found_yd))
            is_found |= range_yd <= found_yd
            nearest_yd = min(nearest_yd, range_yd)
            margin_yd = min(margin_yd, least_yd - max(sight_yd, warning_yd, constants.aircraft_seen_from_ship_yd))
    by_eye = max(clear * (1 - nearest_yd / sight_yd), constants.least_sighting)
    is_shown = nearest_yd <= constants.shown_within * sight_yd and is_led_in(battle, flight)
    chance = 1.0 if is_shown or nearest_yd <= flight.airframe.radar_yd else by_eye
    saw_ships = sortie.sees_ships
    sortie.sees_ships = nearest_yd <= sight_yd and (saw_ships or roll(dice, Purpose.LOOKOUT, 0) < chance)
    if sortie.sees_ships and not saw_ships:
        emit(battle, SIGHTS, flight.place)
    flight.posted.is_detected = is_found or flight.posted.pursuers > 0 or sortie.foe != NOBODY
    if sortie.sees_ships:
        _report(battle, flight, sight_yd)
    closing_yd_s = (flight.airframe.sound_speed_kn + battle.progress.fastest_ship_kn) * YARDS_PER_KNOT_SECOND
    sleep_s = min(max(margin_yd / closing_yd_s, constants.look_every_s), constants.report_stale_s)
    sortie.wake_tick = battle.progress.tick + max(int(sleep_s / battle.rules.tick_s), 1)


@aside
def watch_the_sky(battle: Battle, flight: Flight) -> None:
    """Fighters find other flights by eye, the nearer the likelier."""
    constants, weather = battle.constants, battle.weather
    eye_yd = min(constants.aircraft_seen_from_fighter_yd * flight.airframe.skill, weather.visibility_yd)
    showing = 1 - constants.cloud_hides_aircraft * weather.cloud
    for row in range(battle.sky.flights_aloft):
        enemy = battle.flights[battle.aloft[row]]
        if enemy.side != flight.side and enemy.status == Status.ACTIVE and not enemy.posted.is_detected:
            chance = (1 - squared_range(flight, enemy) / eye_yd**2) * showing
            if chance > 0:
                missed = power(max(1 - chance, 1e-9), battle.rules.move_s / 30)
                dice = unit_dice(flight, battle.progress) ^ enemy.name_key
                enemy.posted.is_detected = roll(dice, Purpose.LOOKOUT, 0) >= missed


@rule
def watches_the_sky(flight: Flight) -> bool:
    """Escorts keep to their charge, and a patrol over ships is directed by them."""
    return is_fighters(flight) and flight.briefing.mission != Mission.ESCORT and flight.briefing.guards == NOBODY


@rule
def _horizon_yd(battle: Battle, flight: Flight) -> float:
    constants = battle.constants
    return constants.mast_horizon_yd + constants.horizon_by_root_feet_yd * math.sqrt(flight.altitude_ft)


@rule
def _ranges_to(flight: Flight, ship: Unit, within_yd: float) -> tuple[float, float]:
    """From its nearest aircraft, and the least that that could be. A search is a fan about where it set out.

    The first may be given as infinite if it is beyond `within_yd`, which saves the trigonometry.
    """
    route, spoke_rad, last_spoke = flight.route, flight.briefing.spoke_rad, flight.sortie.set_out_with - 1
    if spoke_rad == 0:
        range_yd = math.sqrt(squared_range(flight, ship))
        return range_yd, range_yd
    out_yd, east, north = sight_line(flight, route.from_x_yd, route.from_y_yd)
    east_yd, north_yd = ship.x_yd - route.from_x_yd, ship.y_yd - route.from_y_yd
    ship_out_yd, middle = hypot(east_yd, north_yd), last_spoke / 2
    least_yd = abs(out_yd - ship_out_yd)
    if least_yd > within_yd + ROUNDING_YD:
        return math.inf, least_yd
    off_rad = atan2(east * north_yd - north * east_yd, -east * east_yd - north * north_yd)
    spoke = min(max(round(off_rad / spoke_rad + middle), 0), last_spoke)
    cosine = cos(off_rad - (spoke - middle) * spoke_rad)
    squared = out_yd**2 + ship_out_yd**2 - 2 * out_yd * ship_out_yd * cosine
    return math.sqrt(max(squared, 0.0)), least_yd


@rule
def _report(battle: Battle, flight: Flight, sight_yd: float) -> None:
    """Every ship in sight is placed by the flight's own reckoning, which is the worse the farther it has come."""
    constants, route = battle.constants, flight.route
    flown_yd = sight_line(flight, route.from_x_yd, route.from_y_yd)[0]
    off_east_yd, off_north_yd = flown_yd * route.drift_east, flown_yd * route.drift_north
    within_yd = constants.reported_beyond_sight * sight_yd
    for index in range(len(battle.units)):
        ship = battle.units[index]
        is_enemy = ship.side != flight.side and ship.status == Status.ACTIVE
        if is_enemy and _ranges_to(flight, ship, within_yd)[0] <= within_yd:
            file_report(battle, flight.side, index, off_east_yd, off_north_yd, constants.reporting_s)
            if flight.briefing.mission == Mission.SEARCH:
                report, ticks = report_on(battle, flight.side, index), int(constants.shadowing_s / battle.rules.tick_s)
                report.shadowed_until_tick = max(report.shadowed_until_tick, battle.progress.tick + ticks)
