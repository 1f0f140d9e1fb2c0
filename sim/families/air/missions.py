"""The orders phase in the air. A flight writes only its own intentions, and reads only what others have posted."""

import math

from sim.core.dice import Purpose, coin, roll, unit_dice
from sim.core.geometry import YARDS_PER_KNOT_SECOND, rotated, squared_range
from sim.core.jit import aside, rule, step
from sim.core.state import NOBODY, Status
from sim.core.tape import emit
from sim.families.air.attacks import approach, choose_quarry
from sim.families.air.decks import nearest_deck
from sim.families.air.events import CASTS_ABOUT
from sim.families.air.fighters import chase, choose_foe, pursue
from sim.families.air.flying import fit, fly_to, stride_yd
from sim.families.air.orders import hold_to_orders, take_orders_in_the_air, turn_for_home
from sim.families.air.records import Battle, Flight, Mission, Task
from sim.families.air.reports import is_led_in
from sim.families.air.rosters import list_air_groups
from sim.families.air.sorties import aim_at_report
from sim.families.command.events import TAKES_TARGET
from sim.families.command.orders import has_orders_due
from sim.families.command.records import Pick


@step
def plan(battle: Battle, index: int) -> None:
    flight = battle.flights[index]
    if has_orders_due(battle, flight):
        take_orders_in_the_air(battle, flight)
    if flight.sortie.task != Task.HOMING and _is_done(battle, flight):
        turn_for_home(battle, flight)
    if flight.sortie.task == Task.HOMING:
        _fly_home(battle, flight)
    elif flight.briefing.mission == Mission.STRIKE:
        _strike(battle, flight)
    elif flight.briefing.mission == Mission.SEARCH:
        _fly_leg(battle, flight)
    else:
        _fight(battle, flight)
    hold_to_orders(flight)


@rule
def _is_done(battle: Battle, flight: Flight) -> bool:
    constants, sortie, briefing = battle.constants, flight.sortie, flight.briefing
    is_strike = briefing.mission == Mission.STRIKE
    is_beaten = fit(flight) <= (1 - flight.orders.break_off) * sortie.set_out_with + 1e-9
    is_spent = sortie.armed == 0 if is_strike else sortie.bursts <= 0 and briefing.mission != Mission.SEARCH
    if is_beaten or is_spent:
        return True
    if sortie.task == Task.ATTACKING:
        return False
    if briefing.home == NOBODY:
        has_lost_its_ship = briefing.guards != NOBODY and battle.units[briefing.guards].status == Status.LOST
        return has_lost_its_ship or sortie.fuel_s < constants.leaving_fuel * flight.airframe.endurance_s
    reserve_s = constants.strike_reserve_s if is_strike else constants.fuel_reserve_s
    reach_yd = max(sortie.fuel_s - reserve_s, 0.0) * flight.airframe.cruise_kn * YARDS_PER_KNOT_SECOND
    return squared_range(flight, battle.units[briefing.home]) >= reach_yd**2


@rule
def _fly_home(battle: Battle, flight: Flight) -> None:
    """With no home it flies back the way it came. Over her deck it circles, as slowly as saves the most fuel."""
    constants, briefing, cruise_kn = battle.constants, flight.briefing, flight.airframe.cruise_kn
    if briefing.home == NOBODY:
        fly_to(flight, flight.route.from_x_yd, flight.route.from_y_yd, cruise_kn, flight.altitude_ft)
        return
    nearest = nearest_deck(battle, flight)
    if nearest != briefing.home:
        briefing.home = nearest
        list_air_groups(battle, 0)
    home = battle.units[briefing.home]
    range_yd = fly_to(flight, home.x_yd, home.y_yd, cruise_kn, flight.altitude_ft)
    if range_yd < constants.joining_circuit_yd:
        flight.helm.speed_kn = constants.circuit_speed * cruise_kn
        flight.height.helm_ft = constants.circuit_ft


@rule
def _cruise_to(flight: Flight, x_yd: float, y_yd: float) -> float:
    return fly_to(flight, x_yd, y_yd, flight.airframe.cruise_kn, flight.briefing.cruise_ft)


@rule
def _fly_leg(battle: Battle, flight: Flight) -> None:
    if _cruise_to(flight, flight.route.to_x_yd, flight.route.to_y_yd) < stride_yd(flight, battle.rules):
        if flight.briefing.mission == Mission.STRIKE:
            _cast_about(battle, flight)
        else:
            turn_for_home(battle, flight)


@aside
def _cast_about(battle: Battle, flight: Flight) -> None:
    """It flies on for half a leg, and then turns at random. A fresher report comes first, if it gets through."""
    constants, dice = battle.constants, unit_dice(flight, battle.progress)
    east, north, leg_yd = flight.heading_east, flight.heading_north, constants.casting_leg_yd / 2
    hears_news = roll(dice, Purpose.LOOKOUT, 1) < constants.lost_strike_hears_news
    if hears_news and aim_at_report(battle, flight, flight.x_yd, flight.y_yd, leg_yd):
        return
    if flight.sortie.task == Task.CASTING_ABOUT:
        # By 120 degrees to either hand, so that its legs are the sides of triangles.
        east, north = rotated(east, north, -0.5, coin(dice, Purpose.HELM_TIE) * math.sqrt(0.75))
        leg_yd = constants.casting_leg_yd
    else:
        emit(battle, CASTS_ABOUT, flight.place)
    flight.sortie.task = Task.CASTING_ABOUT
    flight.route.to_x_yd, flight.route.to_y_yd = flight.x_yd + leg_yd * east, flight.y_yd + leg_yd * north


@rule
def _strike(battle: Battle, flight: Flight) -> None:
    sortie = flight.sortie
    is_baulked = sortie.task == Task.ATTACKING and battle.units[sortie.quarry].status != Status.ACTIVE
    if is_baulked:
        sortie.task, sortie.quarry = Task.CASTING_ABOUT, NOBODY
    if sortie.task != Task.ATTACKING and sortie.sees_ships:
        choose_quarry(battle, flight)
    if sortie.task == Task.ATTACKING:
        approach(battle, flight)
        return
    if is_baulked:
        emit(battle, CASTS_ABOUT, flight.place)
    if is_led_in(battle, flight):
        ship = battle.units[flight.route.sent_at]
        flight.route.to_x_yd, flight.route.to_y_yd = ship.x_yd, ship.y_yd
        _cruise_to(flight, ship.x_yd, ship.y_yd)
    else:
        _fly_leg(battle, flight)


@rule
def _fight(battle: Battle, flight: Flight) -> None:
    foe, briefing = choose_foe(battle, flight), flight.briefing
    if foe not in (flight.sortie.foe, NOBODY):
        emit(battle, TAKES_TARGET, flight.place, battle.flights[foe].place, Pick.NEAREST)
    flight.sortie.foe = foe
    if flight.sortie.cohesion < 1 and flight.posted.fighting == NOBODY and flight.posted.harrier == NOBODY:
        flight.sortie.cohesion = min(flight.sortie.cohesion + battle.rules.move_s / battle.constants.re_forming_s, 1.0)
    if foe != NOBODY:
        chase(battle, flight, foe)
    elif briefing.mission == Mission.SWEEP:
        _fly_leg(battle, flight)
    elif briefing.mission == Mission.ESCORT:
        _escort(battle, flight, battle.flights[briefing.escorts])
    elif briefing.guards == NOBODY:
        _cruise_to(flight, flight.route.from_x_yd, flight.route.from_y_yd)
    else:
        ship = battle.units[briefing.guards]
        _cruise_to(flight, ship.x_yd, ship.y_yd)


@rule
def _escort(battle: Battle, flight: Flight, charge: Flight) -> None:
    constants = battle.constants
    if charge.status == Status.ACTIVE and (charge.posted.task != Task.HOMING or charge.posted.harriers):
        pursue(flight, charge, battle.rules)
        most_kn = max(flight.airframe.cruise_kn, constants.escort_catching_up * charge.speed_kn)
        flight.helm.speed_kn = min(flight.helm.speed_kn, most_kn)
        flight.height.helm_ft += constants.escort_above_ft
    elif charge.status == Status.AWAITED or (charge.status == Status.ABOARD and not charge.tally.sorties):
        _cruise_to(flight, flight.route.from_x_yd, flight.route.from_y_yd)
    else:
        turn_for_home(battle, flight)
