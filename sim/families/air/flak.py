"""Anti-aircraft fire, in three layers, from the ship that is attacked and from her screen."""

import math

from sim.core.dice import Purpose, branch, lognormal, normal, unit_dice
from sim.core.geometry import YARDS_PER_KNOT_SECOND, sight_line, squared_range
from sim.core.jit import aside, rule
from sim.core.state import NOBODY, Status
from sim.families.air.events import FLAK
from sim.families.air.flying import release_ft
from sim.families.air.form import side_dice
from sim.families.air.losses import drop_air_ticket
from sim.families.air.records import Attack, Battle, Flight
from sim.families.command.records import Unit
from sim.families.sight.weather import by_light

REFERENCE_FLIGHT = 9


@aside
def run_the_gauntlet(battle: Battle, index: int, is_coming_in: bool) -> float:
    """Drop one ticket for all the flak on a flight's way in or out, in the name of the ship that fires most.

    Returns the weight of that flak, which is 1 for a cruiser of 1942 that has nine aircraft to shoot at.
    """
    constants = battle.constants
    flight, total, most, leader = battle.flights[index], 0.0, 0.0, NOBODY
    for place in range(len(battle.units)):
        ship = battle.units[place]
        is_silent = ship.orders.holds_fire or ship.arms.is_unmanned
        if ship.side != flight.side and ship.status == Status.ACTIVE and not is_silent:
            aspect = 1.0 if place == flight.sortie.quarry else constants.flak_from_the_screen
            weight = _layers(battle, flight, ship, is_coming_in) * ship.life / ship.full_life * aspect
            total += weight
            if weight > most:
                most, leader = weight, place
    if leader == NOBODY:
        return 0.0
    light = by_light(battle, 1.0, constants.flak_at_dusk, constants.flak_at_night)
    total *= light * (1 - constants.flak_lost_to_cloud * battle.weather.cloud)
    total *= 1.0 if is_coming_in else constants.flak_going_away
    # A larger raid gives the guns more to shoot at, and each aircraft less to fear.
    raid = max(_raid_size(battle, flight), 1)
    total *= math.sqrt(REFERENCE_FLIGHT / raid)
    gunners = side_dice(battle, battle.progress.day_dice, battle.units[leader].side, 0)
    form = lognormal(constants.air_defence_spread * normal(gunners, Purpose.FORM, 2))
    speed_kn = flight.payload.release_kn if flight.briefing.load == Attack.TORPEDO else flight.airframe.cruise_kn
    run_s = constants.flak_run_yd / (speed_kn * YARDS_PER_KNOT_SECOND)
    hits = constants.flak * form * total * flight.aircraft / REFERENCE_FLIGHT
    dice = branch(unit_dice(flight, battle.progress), Purpose.FIRE.value)
    drop_air_ticket(battle, FLAK, battle.units[leader], flight, dice, hits, run_s)
    return total * min(math.sqrt(raid / REFERENCE_FLIGHT), 1.0)


@rule
def _raid_size(battle: Battle, flight: Flight) -> int:
    """Its own aircraft, and those near it that are going at the same ship or coming away from her."""
    aircraft = 0
    for other in battle.flights:
        if other.status == Status.ACTIVE and other.sortie.quarry == flight.sortie.quarry:
            aircraft += other.aircraft * (squared_range(flight, other) < battle.constants.raiding_yd**2)
    return aircraft


@rule
def _layers(battle: Battle, flight: Flight, ship: Unit, is_coming_in: bool) -> float:
    """Her flak on a level line that ends, or begins, at the point of release."""
    constants, sortie = battle.constants, flight.sortie
    quarry, guns = battle.units[sortie.quarry], battle.defences[ship.place]
    range_yd, east, north = sight_line(quarry, ship.x_yd, ship.y_yd)
    beyond_yd = range_yd * (east * sortie.approach_east + north * sortie.approach_north)
    squared_off = max(range_yd**2 - beyond_yd**2, 0.0) + (release_ft(battle, flight) / 3) ** 2
    beyond_yd += constants.torpedo_drop_yd * (flight.briefing.load == Attack.TORPEDO)
    along_yd = -beyond_yd if is_coming_in else beyond_yd
    return (
        guns.heavy * _crossed(constants.heavy_flak_yd, along_yd, squared_off)
        + guns.medium * _crossed(constants.medium_flak_yd, along_yd, squared_off)
        + guns.light * _crossed(constants.light_flak_yd, along_yd, squared_off)
    )


@rule
def _crossed(reach_yd: float, along_yd: float, squared_off: float) -> float:
    """How much of a half-line lies within reach of a gun that is so far along it and off it, in units of that reach."""
    half_chord_yd = math.sqrt(max(reach_yd**2 - squared_off, 0.0))
    return min(max(along_yd + half_chord_yd, 0.0), 2 * half_chord_yd) / reach_yd
