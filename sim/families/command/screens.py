"""Escorts, which keep station ahead of their charge until an enemy comes near it."""

import math

from sim.core.geometry import squared_range, turned
from sim.core.jit import aside, rule, step
from sim.core.state import NOBODY, Status
from sim.families.command.orders import guide_of
from sim.families.command.records import Battle, Doctrine, Screen, Unit
from sim.families.command.stations import edge_towards
from sim.families.command.steering import steer


@step
def keep_screens(battle: Battle, _: int) -> None:
    for screen in battle.screens:
        escort = battle.units[screen.escort]
        is_free = escort.conduct.is_screening and not (escort.conduct.is_following and escort.conduct.is_in_line)
        if not is_free or escort.status != Status.ACTIVE:
            continue
        charge = charge_to_screen(battle, screen)
        if charge != NOBODY and not leaves_screen(battle, escort, battle.units[charge]):
            _screen(battle, escort, battle.units[charge], screen.bearing_rad)


@rule
def charge_to_screen(battle: Battle, screen: Screen) -> int:
    escort, charge = battle.units[screen.escort], charge_of(battle, screen)
    is_adrift = charge == NOBODY and escort.conduct.doctrine == Doctrine.HOLD
    return _nearest_big_friend(battle, escort) if is_adrift else charge


@rule
def leaves_screen(battle: Battle, escort: Unit, charge: Unit) -> bool:
    constants, conduct, enemy = battle.constants, escort.conduct, escort.lookout.nearest
    is_threatened = enemy != NOBODY and squared_range(charge, battle.units[enemy]) < constants.screen_sortie_yd**2
    attacks = conduct.doctrine == Doctrine.ENGAGE and (is_threatened or conduct.presses_torpedoes)
    return conduct.has_broken_off or attacks


@rule
def charge_of(battle: Battle, screen: Screen) -> int:
    """A squadron's guide, or the first ship of a unit that is still in action."""
    if screen.squadron != NOBODY:
        return guide_of(battle, screen.squadron)
    index = screen.ship
    while index != NOBODY and battle.units[index].status != Status.ACTIVE:
        index = battle.units[index].aim.next_of_entry if screen.is_of_entry else NOBODY
    return index


@aside
def _nearest_big_friend(battle: Battle, escort: Unit) -> int:
    """For one whose charge is gone, and who would otherwise steam on alone for ever."""
    side, nearest, least = battle.sides[escort.side], NOBODY, math.inf
    for index in range(side.first_unit, side.end_unit):
        friend = battle.units[index]
        is_big = friend.full_life >= battle.constants.prey_size * escort.full_life
        is_fit = friend.status == Status.ACTIVE and not friend.is_crippled
        if is_big and is_fit and squared_range(escort, friend) < least:
            nearest, least = index, squared_range(escort, friend)
    return nearest


@rule
def _screen(battle: Battle, escort: Unit, charge: Unit, bearing_rad: float) -> None:
    constants = battle.constants
    east, north = turned(charge.heading_east, charge.heading_north, bearing_rad)
    x_yd, y_yd = charge.x_yd + constants.screen_yd * east, charge.y_yd + constants.screen_yd * north
    # Its heading, and not its helm, which another escort's step may be about to change.
    edge_towards(
        battle, escort, x_yd, y_yd, charge.heading_east, charge.heading_north, charge.speed_kn, escort.max_speed_kn
    )
    # For her to stand on with, if she is given only a course or only a speed.
    steer(escort, charge.heading_east, charge.heading_north, min(max(charge.speed_kn, 0.0), escort.max_speed_kn))
    if escort.helm.engines_are_ordered:
        escort.helm.speed_kn = escort.helm.ordered_speed_kn
