"""The air plot: before each move, all that concerns several flights or ships at once."""

import math

from sim.core.dice import Purpose, coin, mixed
from sim.core.geometry import from_bow, rotated, sight_line, squared_range
from sim.core.jit import aside, rule, step
from sim.core.state import NOBODY, Status
from sim.core.tape import emit
from sim.families.air.decks import work_deck
from sim.families.air.events import EVADES, FLIES_IN
from sim.families.air.flying import tick_after
from sim.families.air.records import Attack, Battle, Flight, Task
from sim.families.air.reports import (
    hear_contacts_and_shadow,
    hear_shadowers,
    look_about,
    watch_the_sky,
    watches_the_sky,
)
from sim.families.air.rosters import list_flights_detected
from sim.families.air.sorties import end_if_over, set_out
from sim.families.command.records import Doctrine, Unit
from sim.families.command.reports import is_current, reckoned, report_on
from sim.families.command.steering import steer


@step
def keep_plot(battle: Battle, _: int) -> None:
    progress = battle.progress
    progress.phase = len(battle.sequence)  # so that its dice are its own
    if battle.plotting_room.next_contact < len(battle.contacts):
        hear_contacts_and_shadow(battle)
    for row in range(battle.sky.flights_aloft):
        flight = battle.flights[battle.aloft[row]]
        if flight.status == Status.AWAITED and flight.arrival_tick <= progress.tick:
            flight.briefing.course_east, flight.briefing.course_north = _course(flight)
            emit(battle, FLIES_IN, flight.place, flight.aircraft, flight.briefing.mission)
            set_out(battle, flight)
        if flight.status == Status.ACTIVE and flight.sortie.wake_tick <= progress.tick:
            look_about(battle, flight)
    _post(battle)
    for deck in battle.decks:
        if deck.busy_until_tick <= progress.tick:
            work_deck(battle, deck)
    if progress.tick >= battle.plotting_room.steers_at_tick:
        hear_shadowers(battle)
        _steer_fleets(battle)


@rule
def _course(flight: Flight) -> tuple[float, float]:
    """A search with a sector keeps to it. Any other flight that starts in the air stands on."""
    if flight.briefing.has_sector:
        return flight.briefing.course_east, flight.briefing.course_north
    return flight.heading_east, flight.heading_north


@rule
def _post(battle: Battle) -> None:
    """Post what each flight is about, and tell each ship who is on her."""
    is_raid_on = False
    for row in range(battle.sky.flights_aloft):
        flight = battle.flights[battle.aloft[row]]
        if flight.status == Status.ACTIVE:
            flight.posted.task, flight.posted.foe = flight.sortie.task, flight.sortie.foe
            is_raid_on |= flight.sortie.task == Task.ATTACKING
            if watches_the_sky(flight):
                watch_the_sky(battle, flight)
    for row in range(battle.sky.flights_aloft):
        flight = battle.flights[battle.aloft[row]]
        if flight.status == Status.ACTIVE:
            end_if_over(battle, flight)
    list_flights_detected(battle)
    if is_raid_on or battle.sky.was_raid_on:
        _meet_raids(battle)
    battle.sky.was_raid_on = is_raid_on


@aside
def _meet_raids(battle: Battle) -> None:
    for defence in battle.defences:
        defence.raiders = 0
    for row in range(battle.sky.flights_aloft):
        flight = battle.flights[battle.aloft[row]]
        if flight.status == Status.ACTIVE and flight.sortie.task == Task.ATTACKING:
            _count_raider(battle, battle.aloft[row])
    for index in range(len(battle.units)):
        ship, defence = battle.units[index], battle.defences[index]
        if defence.raiders and ship.max_speed_kn > 0 and battle.hulls[index].jammed_until_tick <= battle.progress.tick:
            _evade(battle, ship, battle.flights[defence.nearest_raider])


@rule
def _count_raider(battle: Battle, index: int) -> None:
    flight = battle.flights[index]
    ship, defence = battle.units[flight.sortie.quarry], battle.defences[flight.sortie.quarry]
    squared = squared_range(ship, flight)
    if squared < battle.constants.raiding_yd**2:
        if not defence.raiders or squared < squared_range(ship, battle.flights[defence.nearest_raider]):
            defence.nearest_raider = index
        defence.raiders += 1


@rule
def _evade(battle: Battle, ship: Unit, raider: Flight) -> None:
    """She puts her stern to torpedo bombers, and circles under bombs."""
    emergency = ship.emergency
    range_yd, east, north = sight_line(ship, raider.x_yd, raider.y_yd)
    if raider.briefing.load == Attack.TORPEDO:
        emergency.east, emergency.north = -east, -north
    elif range_yd < battle.constants.under_the_bombs_yd:
        side = coin(mixed(battle.progress.day_dice ^ ship.name_key), Purpose.HELM_TIE)
        emergency.east, emergency.north = rotated(ship.heading_east, ship.heading_north, 0.0, side)
    else:
        return
    if emergency.until_tick < battle.progress.tick and ship.status == Status.ACTIVE:
        emit(battle, EVADES, ship.place)
    emergency.until_tick = tick_after(battle, battle.rules.move_s)


@aside
def _steer_fleets(battle: Battle) -> None:
    """A ship with no enemy in sight keeps her preferred range from the nearest that is reported, or runs from him."""
    constants = battle.constants
    battle.plotting_room.steers_at_tick = tick_after(battle, constants.steering_by_reports_s)
    for ship in battle.units:
        if ship.status != Status.ACTIVE or ship.conduct.doctrine == Doctrine.HOLD or ship.lookout.nearest != NOBODY:
            continue
        least_yd, east, north = math.inf, 0.0, 0.0
        for index in range(len(battle.units)):
            if is_current(battle, ship.side, index) and not battle.defences[index].is_airfield:
                x_yd, y_yd = reckoned(battle, report_on(battle, ship.side, index), 0.0)
                line = sight_line(ship, x_yd, y_yd)
                if line[0] < least_yd:
                    least_yd, east, north = line
        if least_yd < math.inf:
            too_far = least_yd / max(ship.conduct.preferred_range_yd, 1.0) - 1
            closing = min(max(constants.fleet_steering_gain * too_far, -1.0), 1.0)
            closing = -1.0 if ship.conduct.doctrine == Doctrine.WITHDRAW else closing
            sine = -math.copysign(math.sqrt(1 - closing * closing), from_bow(ship, east, north)[1])
            east, north = rotated(east, north, closing, sine)
            steer(ship, east, north, ship.helm.ordered_speed_kn)
