"""The air plot: before each move, all that concerns several flights or ships at once."""

import math

from sim.rules.air.decks import work_deck
from sim.rules.air.fighters import is_in_melee
from sim.rules.air.flying import fit, ticks_for
from sim.rules.air.reports import (
    hear_shadowers,
    hear_tips,
    is_current,
    look_about,
    reckoned,
    report_on,
    watch_the_sky,
    watches_the_sky,
)
from sim.rules.air.sorties import end_if_over, set_out
from sim.rules.air.state import Attack, Flight, Task
from sim.rules.battle import Battle
from sim.rules.command.steering import steer
from sim.rules.dice import Purpose, coin, mixed, unit_dice
from sim.rules.geometry import from_bow, rotated, sight_line, squared_range
from sim.rules.jit import aside, rule, step
from sim.rules.state import NOBODY, Doctrine, Status, Unit

# A ship's guns are taken up with a flight this near. She turns from torpedo bombers then, and under bombers nearer.
RAIDING_YD, UNDER_THE_BOMBS_YD = 12_000.0, 6_000.0
STEERING_BY_REPORTS_S = 600.0


@step
def prepare_flights(battle: Battle, _: int) -> None:
    for flight in battle.flights:
        flight.dice_key = mixed(battle.progress.run_dice ^ flight.name_key)


@step
def keep_plot(battle: Battle, _: int) -> None:
    progress = battle.progress
    progress.phase = len(battle.sequence)  # so that its dice are its own
    if progress.next_tip < len(battle.tips):
        hear_tips(battle)
    for flight in battle.flights:
        if flight.status == Status.AWAITED and flight.arrival_tick <= progress.tick:
            flight.course_east, flight.course_north = _course(flight)
            set_out(battle, flight)
        if flight.status == Status.ACTIVE and flight.wake_tick <= progress.tick:
            look_about(battle, flight)
    _post(battle)
    for deck in battle.decks:
        if deck.busy_until_tick <= progress.tick:
            work_deck(battle, deck)
    if progress.tick >= progress.fleets_steer_tick:
        hear_shadowers(battle)
        _steer_fleets(battle)


@step
def count_flights(battle: Battle, _: int) -> None:
    """Strike off the flights that are gone, with their ships or otherwise, and add the rest to their sides.

    Those that have left the battle do not save a side that has lost all its ships.
    """
    for flight in battle.flights:
        side = battle.sides[flight.side]
        if flight.status == Status.ABOARD and battle.units[flight.home].status == Status.LOST:
            battle.sides[battle.units[flight.home].last_hit_by].points += flight.points * flight.aircraft
            flight.lost_with_ship, flight.aircraft = flight.lost_with_ship + flight.aircraft, 0
        if flight.aircraft == 0 and flight.status != Status.LOST:
            flight.status, flight.lost_at_tick = Status.LOST, battle.progress.tick
        side.units_left += flight.status in (Status.ACTIVE, Status.AWAITED)
        side.units_escaped += flight.status == Status.ESCAPED and side.first_unit == side.end_unit
        flight.wake_tick = min(flight.wake_tick, battle.progress.tick + 2)


@rule
def _course(flight: Flight) -> tuple[float, float]:
    """A search with a sector keeps to it. Any other flight that starts in the air stands on."""
    return (
        (flight.course_east, flight.course_north) if flight.has_sector else (flight.heading_east, flight.heading_north)
    )


@rule
def _post(battle: Battle) -> None:
    """Tell each flight who is after it, and each ship who is on her."""
    is_raid_on = False
    for flight in battle.flights:
        flight.pursuers, flight.harriers, flight.harrier = 0, 0, NOBODY
    for index in range(len(battle.flights)):
        flight = battle.flights[index]
        if flight.status == Status.ACTIVE:
            flight.posted_task, flight.posted_foe = flight.task, flight.foe
            is_raid_on |= flight.task == Task.ATTACKING
            if flight.foe != NOBODY:
                _harry(battle, index, battle.flights[flight.foe])
            if watches_the_sky(flight):
                watch_the_sky(battle, flight)
    battle.progress.flights_detected = 0
    for flight in battle.flights:
        if flight.status == Status.ACTIVE:
            end_if_over(battle, flight)
            battle.progress.flights_detected += flight.is_detected
    if is_raid_on or battle.progress.was_raid_on:
        _meet_raids(battle)
    battle.progress.was_raid_on = is_raid_on


@aside
def _harry(battle: Battle, index: int, foe: Flight) -> None:
    flight = battle.flights[index]
    foe.pursuers += fit(flight)
    if is_in_melee(flight, foe, battle.rules):
        foe.harriers, flight.is_detected = foe.harriers + fit(flight), True
        if foe.harrier == NOBODY or _is_stronger(battle, flight, battle.flights[foe.harrier]):
            foe.harrier = index


@rule
def _is_stronger(battle: Battle, flight: Flight, rival: Flight) -> bool:
    if fit(flight) != fit(rival):
        return fit(flight) > fit(rival)
    return bool(unit_dice(flight, battle.progress) > unit_dice(rival, battle.progress))


@aside
def _meet_raids(battle: Battle) -> None:
    for index in range(len(battle.units)):
        ship, raiders, nearest, least = battle.units[index], 0, NOBODY, RAIDING_YD**2
        defence = battle.defences[index]
        defence.raiding_aircraft = 0
        for place in range(len(battle.flights)):
            flight = battle.flights[place]
            if flight.quarry == index and flight.status == Status.ACTIVE and flight.task == Task.ATTACKING:
                squared = squared_range(ship, flight)
                if squared < RAIDING_YD**2:
                    raiders, defence.raiding_aircraft = raiders + 1, defence.raiding_aircraft + flight.aircraft
                if squared < least:
                    nearest, least = place, squared
        defence.raiders = raiders
        if nearest != NOBODY and battle.hulls[index].jammed_until_tick <= battle.progress.tick:
            _evade(battle, ship, battle.flights[nearest])


@rule
def _evade(battle: Battle, ship: Unit, raider: Flight) -> None:
    """She puts her stern to torpedo bombers, and circles under bombs."""
    range_yd, east, north = sight_line(ship, raider.x_yd, raider.y_yd)
    if raider.load == Attack.TORPEDO:
        ship.emergency_east, ship.emergency_north = -east, -north
    elif range_yd < UNDER_THE_BOMBS_YD:
        side = coin(ship.dice_key, Purpose.HELM_TIE)
        ship.emergency_east, ship.emergency_north = rotated(ship.heading_east, ship.heading_north, 0.0, side)
    else:
        return
    ship.emergency_until_tick = battle.progress.tick + ticks_for(battle.rules, battle.rules.move_s)


@aside
def _steer_fleets(battle: Battle) -> None:
    """A ship with no enemy in sight keeps her preferred range from the nearest that is reported, or runs from him."""
    battle.progress.fleets_steer_tick = battle.progress.tick + ticks_for(battle.rules, STEERING_BY_REPORTS_S)
    for ship in battle.units:
        if ship.status != Status.ACTIVE or ship.doctrine == Doctrine.HOLD or ship.nearest != NOBODY:
            continue
        least_yd, east, north = math.inf, 0.0, 0.0
        for index in range(len(battle.units)):
            if is_current(battle, ship.side, index) and not battle.defences[index].is_airfield:
                x_yd, y_yd = reckoned(battle, report_on(battle, ship.side, index), 0.0)
                line = sight_line(ship, x_yd, y_yd)
                if line[0] < least_yd:
                    least_yd, east, north = line
        if least_yd < math.inf:
            closing = min(max(5 * (least_yd / max(ship.preferred_range_yd, 1.0) - 1), -1.0), 1.0)
            closing = -1.0 if ship.doctrine == Doctrine.WITHDRAW else closing
            sine = -math.copysign(math.sqrt(1 - closing * closing), from_bow(ship, east, north)[1])
            east, north = rotated(east, north, closing, sine)
            steer(ship, east, north, ship.ordered_speed_kn)
