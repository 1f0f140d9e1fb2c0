"""Flight decks. One job holds a deck at a time: spotting and launching, or recovering."""

import math

from sim.core.dice import Dice, Purpose, roll, unit_dice
from sim.core.geometry import squared_range
from sim.core.jit import aside, rule
from sim.core.state import NOBODY, Status, Ticket
from sim.core.tape import emit
from sim.families.air.events import LANDS, TAKES_OFF
from sim.families.air.flying import seconds_until, tick_after, ticks_for
from sim.families.air.losses import ditch, lose_aboard
from sim.families.air.records import Attack, Battle, Deck, Flight, Mission, Task
from sim.families.air.reports import worth
from sim.families.air.sorties import best_reported, set_out
from sim.families.hulls import harm
from sim.families.sight.records import Light

REFERENCE_HANGAR = 36.0


@aside
def work_deck(battle: Battle, deck: Deck) -> None:
    """Take off what has been launched, and give the free deck its next job."""
    constants, ship = battle.constants, battle.units[deck.unit]
    deck.busy_until_tick = _after(battle, deck, constants.deck_thinking_s)
    is_open = _is_open(battle, deck)
    waiting, least_fuel_s = NOBODY, math.inf
    for row in range(deck.first_flight, deck.end_flight):
        flight = battle.flights[battle.air_groups[row]]
        if flight.on_deck.is_launching:
            flight.on_deck.is_launching = False
            if is_open and flight.status == Status.ABOARD:
                _take_off(battle, flight)
        elif flight.status == Status.ACTIVE and flight.sortie.task == Task.HOMING:
            is_overhead = squared_range(flight, ship) < constants.in_the_circuit_yd**2
            if is_overhead and flight.sortie.fuel_s < least_fuel_s:
                waiting, least_fuel_s = battle.air_groups[row], flight.sortie.fuel_s
    is_urgent = least_fuel_s < constants.low_on_fuel_s
    if not is_open or (not is_urgent and _launch_patrols(battle, deck, True)):
        return
    is_under_attack = battle.defences[deck.unit].raiders > 0
    strikes_first = not is_urgent and not (deck.recovers_first and waiting != NOBODY)
    if strikes_first and not is_under_attack and _launch_strike(battle, deck):
        return
    if waiting != NOBODY:
        _recover(battle, deck, battle.flights[waiting])
    else:
        _launch_patrols(battle, deck, False)


@rule
def nearest_deck(battle: Battle, flight: Flight) -> int:
    """Its home if that will be open before its fuel is gone, and otherwise the nearest such deck that suits it."""
    briefing, can_wait_s = flight.briefing, max(flight.sortie.fuel_s - battle.constants.low_on_fuel_s, 1.0)
    best, least = briefing.home, math.inf
    for deck in battle.decks:
        ship = battle.units[deck.unit]
        opens_in_s = seconds_until(battle, deck.closed_until_tick)
        suits = ship.side == flight.side and (battle.defences[deck.unit].is_airfield or not briefing.needs_airfield)
        if suits and ship.status == Status.ACTIVE and not ship.is_crippled and opens_in_s < can_wait_s:
            squared = 0.0 if deck.unit == briefing.home else squared_range(flight, ship)
            if squared < least:
                best, least = deck.unit, squared
    return best


@aside
def bomb_deck(battle: Battle, ticket: Ticket, dice: Dice, size: float) -> None:
    """A bomb of `size` thousand pounds closes her deck, wrecks aircraft, and sets their fuel and weapons burning."""
    for deck in battle.decks:
        if deck.unit != ticket.target:
            continue
        is_airfield, constants, fuel = battle.defences[deck.unit].is_airfield, battle.constants, 0.0
        share = constants.airfield_dispersal if is_airfield else 1.0
        closed_s = 60 * constants.deck_closure * share * min(size, 1.0) ** 2 * 2 * roll(dice, Purpose.DISABLE, 1)
        deck.closed_until_tick = max(deck.closed_until_tick, battle.progress.tick) + ticks_for(battle.rules, closed_s)
        for row in range(deck.first_flight, deck.end_flight):
            flight = battle.flights[battle.air_groups[row]]
            if flight.status == Status.ABOARD:
                fuel += flight.aircraft * (1.0 if _is_armed(battle, flight) else constants.unarmed_fuel)
                chance = constants.wrecked_aboard * share * min(size, 1.0)
                _wreck_aboard(battle, ticket, flight, dice ^ flight.name_key, chance)
        if fuel and not is_airfield:
            life = constants.hangar_fire * fuel / REFERENCE_HANGAR * math.sqrt(size) * 2 * roll(dice, Purpose.FIRE, 1)
            harm.set_alight(battle.hulls[deck.unit], ticket, life * battle.units[deck.unit].full_life)


@rule
def _wreck_aboard(battle: Battle, ticket: Ticket, flight: Flight, dice: Dice, chance: float) -> None:
    wrecked = 0
    for aircraft in range(flight.aircraft):
        wrecked += roll(dice, Purpose.WHERE, aircraft) < chance
    lose_aboard(battle, flight, wrecked, ticket.side, ticket.unit)


@rule
def _is_armed(battle: Battle, flight: Flight) -> bool:
    """Weapons come up from the magazines towards the end of rearming."""
    on_deck, constants = flight.on_deck, battle.constants
    ready_in_s = seconds_until(battle, on_deck.ready_tick)
    is_loading = on_deck.is_changing_load or ready_in_s < constants.rearming_s * constants.rearming_with_weapons
    return flight.briefing.load != Attack.NONE and (is_loading or on_deck.is_launching)


@rule
def _is_open(battle: Battle, deck: Deck) -> bool:
    ship = battle.units[deck.unit]
    return ship.status == Status.ACTIVE and not ship.is_crippled and deck.closed_until_tick <= battle.progress.tick


@rule
def _after(battle: Battle, deck: Deck, seconds: float) -> int:
    pace = battle.constants.airfield_pace if battle.defences[deck.unit].is_airfield else 1.0
    return tick_after(battle, seconds / pace)


@rule
def _is_ready(battle: Battle, flight: Flight) -> bool:
    """Only a flight that has been given a time goes by night."""
    if flight.status != Status.ABOARD:
        return False
    is_light = battle.weather.sky.light != Light.NIGHT or _is_timed(flight)
    is_time = max(flight.on_deck.ready_tick, flight.briefing.launch_tick) <= battle.progress.tick
    return is_time and is_light and _may_fly_again(flight)


@rule
def _is_timed(flight: Flight) -> bool:
    """Whether it has been given a time, and has yet to go."""
    return flight.briefing.has_launch_time and not flight.tally.sorties


@rule
def _may_fly_again(flight: Flight) -> bool:
    return flight.tally.sorties < flight.briefing.most_sorties


@aside
def _launch_patrols(battle: Battle, deck: Deck, is_scramble: bool) -> bool:
    """In a raid, and for a while after, every patrol goes. Otherwise one is kept up. Searches go when ready."""
    constants = battle.constants
    if is_scramble:
        if not _is_raided(battle, deck):
            return False
        deck.alert_until_tick = tick_after(battle, constants.deck_alert_s)
    wants_all = battle.progress.tick < deck.alert_until_tick
    has_patrol_up, aircraft = False, 0
    for row in range(deck.first_flight, deck.end_flight):
        flight = battle.flights[battle.air_groups[row]]
        if flight.status == Status.ACTIVE and flight.briefing.mission == Mission.PATROL:
            has_patrol_up |= flight.sortie.task != Task.HOMING
    for row in range(deck.first_flight, deck.end_flight):
        flight = battle.flights[battle.air_groups[row]]
        if _is_ready(battle, flight):
            is_patrol = flight.briefing.mission == Mission.PATROL
            is_routine = flight.briefing.mission in (Mission.SEARCH, Mission.SWEEP) or _is_late_escort(battle, flight)
            if (is_patrol and (wants_all or _is_timed(flight) or not has_patrol_up)) or (
                is_routine and not is_scramble
            ):
                flight.on_deck.is_launching = True
                aircraft += flight.aircraft
                has_patrol_up |= is_patrol
    if aircraft:
        deck.busy_until_tick = _after(battle, deck, constants.deck_ranging_s + constants.launching_each_s * aircraft)
    return aircraft > 0


@rule
def _is_raided(battle: Battle, deck: Deck) -> bool:
    ship, near_yd = battle.units[deck.unit], battle.constants.scramble_range_yd
    for row in range(battle.sky.flights_detected):
        flight = battle.flights[battle.detected[row]]
        is_raid = flight.status == Status.ACTIVE and flight.posted.is_detected and flight.sortie.armed > 0
        if is_raid and flight.side != ship.side and squared_range(flight, ship) < near_yd**2:
            return True
    return False


@rule
def _is_late_escort(battle: Battle, flight: Flight) -> bool:
    if flight.briefing.mission != Mission.ESCORT:
        return False
    charge = battle.flights[flight.briefing.escorts]
    return charge.status == Status.ACTIVE and charge.sortie.task == Task.OUTBOUND


@aside
def _launch_strike(battle: Battle, deck: Deck) -> bool:
    """Spot every strike that is due, with the escorts that it waits for, and launch them together."""
    constants = battle.constants
    aircraft = unspotted = 0
    for row in range(deck.first_flight, deck.end_flight):
        index = battle.air_groups[row]
        if battle.flights[index].briefing.mission == Mission.STRIKE and _is_due(battle, deck, index):
            for other in range(deck.first_flight, deck.end_flight):
                flight = battle.flights[battle.air_groups[other]]
                if other == row or (_waits_for(battle, index, flight) and _is_ready(battle, flight)):
                    flight.on_deck.is_launching = True
                    aircraft += flight.aircraft
                    unspotted += 0 if flight.on_deck.is_spotted else flight.aircraft
    if aircraft:
        spotting_s = constants.deck_spotting_s + constants.deck_spotting_each_s * unspotted if unspotted else 0.0
        deck.busy_until_tick = _after(battle, deck, spotting_s + constants.launching_each_s * aircraft)
    return aircraft > 0


@rule
def _waits_for(battle: Battle, strike: int, escort: Flight) -> bool:
    return battle.flights[strike].briefing.waits_for_escort and escort.briefing.escorts == strike


@rule
def _is_due(battle: Battle, deck: Deck, index: int) -> bool:
    constants, strike, ship = battle.constants, battle.flights[index], battle.units[deck.unit]
    briefing, on_deck = strike.briefing, strike.on_deck
    if not _is_ready(battle, strike) or (strike.tally.sorties and strike.aircraft < constants.least_strike):
        return False
    target = best_reported(battle, strike, ship.x_yd, ship.y_yd)
    if target == NOBODY:
        return _is_timed(strike)
    is_worth_it = worth(battle, strike, target) >= constants.worth_going_again * strike.route.best_sent_at
    if strike.tally.sorties and not is_worth_it:
        return False
    wants_torpedoes = strike.payload.warhead_lb and not battle.defences[target].is_airfield
    if briefing.rearms and wants_torpedoes and briefing.load != Attack.TORPEDO:
        briefing.load = Attack.TORPEDO
        on_deck.is_spotted, on_deck.is_changing_load = False, True
        on_deck.ready_tick = tick_after(battle, constants.changing_load_s)
        return False
    for row in range(deck.first_flight, deck.end_flight):
        escort = battle.flights[battle.air_groups[row]]
        is_coming = escort.status in (Status.ABOARD, Status.ACTIVE) and _may_fly_again(escort)
        if _waits_for(battle, index, escort) and is_coming and not _is_ready(battle, escort):
            return False
    return True


@rule
def _take_off(battle: Battle, flight: Flight) -> None:
    ship, airframe = battle.units[flight.briefing.home], flight.airframe
    flight.x_yd, flight.y_yd, flight.altitude_ft = ship.x_yd, ship.y_yd, 0.0
    flight.heading_east, flight.heading_north = ship.heading_east, ship.heading_north
    flight.speed_kn = min(battle.constants.take_off_speed * airframe.stall_kn, airframe.cruise_kn)
    flight.sortie.fuel_s = airframe.endurance_s
    flight.on_deck.is_spotted = flight.on_deck.is_changing_load = False
    emit(battle, TAKES_OFF, flight.place, flight.aircraft, flight.briefing.mission)
    set_out(battle, flight)


@rule
def _recover(battle: Battle, deck: Deck, flight: Flight) -> None:
    """The flight counts as aboard from now, and the deck is held until its last aircraft is down."""
    constants, briefing = battle.constants, flight.briefing
    dice, ditched = unit_dice(flight, battle.progress), 0
    for aircraft in range(flight.sortie.aborted):
        ditched += roll(dice, Purpose.DISABLE, aircraft) < constants.fails_to_land
    deck.busy_until_tick = _after(battle, deck, constants.landing_each_s * flight.aircraft)
    flight.sortie.aborted = 0
    ditch(battle, flight, ditched)
    if flight.aircraft:
        emit(battle, LANDS, flight.place, flight.aircraft)
    if battle.defences[deck.unit].is_airfield and not briefing.needs_airfield:
        briefing.most_sorties = 0  # A carrier's aircraft find no weapons or crews of their own ashore.
    if briefing.mission == Mission.RETURN:
        briefing.mission = briefing.usual_mission
    if briefing.mission == Mission.STRIKE and (briefing.rearms or briefing.load == Attack.NONE):
        briefing.load = Attack.TORPEDO if flight.payload.warhead_lb else flight.payload.bombing
    is_rearmed = briefing.mission in (Mission.STRIKE, Mission.SEARCH)
    turning_round_s = constants.rearming_s if is_rearmed else constants.refuelling_s
    flight.on_deck.ready_tick = deck.busy_until_tick + ticks_for(battle.rules, turning_round_s)
    flight.status, flight.orders.named_target = Status.ABOARD, NOBODY
    battle.progress.needs_muster = True
