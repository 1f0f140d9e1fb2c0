"""Who has closed with whom, once the flights have moved."""

from sim.core.dice import unit_dice
from sim.core.geometry import squared_range
from sim.core.jit import aside, rule, step
from sim.core.state import NOBODY, Status
from sim.families.air.fighters import is_fair_game
from sim.families.air.flying import fit, in_hand
from sim.families.air.records import Battle, Flight, Mission, Task
from sim.families.air.rosters import list_flights_detected


@step
def join_melees(battle: Battle, _: int) -> None:
    sky = battle.sky
    if sky.was_fight_on:
        for flight in battle.flights:
            posted = flight.posted
            posted.pursuers, posted.harriers, posted.harrier, posted.fighting = 0, 0.0, NOBODY, NOBODY
            posted.task = flight.sortie.task
    elif not sky.flights_detected:
        return
    sky.was_fight_on = False
    for row in range(battle.sky.flights_aloft):
        flight = battle.flights[battle.aloft[row]]
        if flight.status == Status.ACTIVE and flight.sortie.foe != NOBODY:
            sky.was_fight_on, foe = True, battle.flights[flight.sortie.foe]
            foe.posted.pursuers += fit(flight)
            if _has_closed(battle, flight, foe):
                _harry(battle, battle.aloft[row], flight.sortie.foe)
    if sky.was_fight_on:
        _bring_in_escorts(battle)
        list_flights_detected(battle)


@aside
def _bring_in_escorts(battle: Battle) -> None:
    """An escort that is with its charge meets the attackers as they come, and does not wait for the next move."""
    for row in range(battle.sky.flights_aloft):
        escort = battle.flights[battle.aloft[row]]
        if escort.briefing.mission != Mission.ESCORT or escort.status != Status.ACTIVE:
            continue
        charge, is_free = battle.flights[escort.briefing.escorts], escort.posted.fighting == NOBODY
        is_near = squared_range(escort, charge) <= battle.constants.escort_yd**2
        is_level = abs(escort.altitude_ft - charge.altitude_ft) <= 2 * battle.constants.dogfight_ft
        if is_free and is_near and is_level and escort.sortie.task != Task.HOMING and charge.posted.harrier != NOBODY:
            escort.sortie.foe = charge.posted.harrier
            _harry(battle, battle.aloft[row], escort.sortie.foe)


@rule
def _has_closed(battle: Battle, flight: Flight, foe: Flight) -> bool:
    constants = battle.constants
    is_level = abs(flight.altitude_ft - foe.altitude_ft) <= constants.dogfight_ft
    is_near = flight.sortie.overtakes or squared_range(flight, foe) <= constants.dogfight_yd**2
    return is_level and is_near and is_fair_game(battle, flight, foe)


@rule
def _harry(battle: Battle, index: int, foe: int) -> None:
    flight, posted = battle.flights[index], battle.flights[foe].posted
    flight.posted.is_detected, flight.posted.fighting = True, foe
    posted.harriers += in_hand(flight)
    if posted.harrier == NOBODY or _is_stronger(battle, flight, battle.flights[posted.harrier]):
        posted.harrier = index


@rule
def _is_stronger(battle: Battle, flight: Flight, rival: Flight) -> bool:
    if in_hand(flight) != in_hand(rival):
        return in_hand(flight) > in_hand(rival)
    return bool(unit_dice(flight, battle.progress) > unit_dice(rival, battle.progress))
