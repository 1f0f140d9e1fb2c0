"""What a plugin's rules may call. They take ships and not places, so that the plugin's own line checks each index.

Those that Python can call too are compiled as a plugin's rules are. The rest compile faster as the core's.
"""

import math

import numpy as np

from sim.core import damage as harm
from sim.core import dice as throws
from sim.core import geometry, tickets
from sim.core.dice import Purpose
from sim.core.jit import rule
from sim.core.state import NOBODY, Status, Ticket
from sim.families.sight import pairs
from sim.families.table_fire import rules as table_fire
from sim.plugin import compiling
from sim.plugin.compiling import fails_as
from sim.plugin.declaring import Battle, Ship
from sim.plugin.native import whole


@rule
def dice_of(battle: Battle, ship: Ship, stream: int) -> np.uint64:
    """Her dice in this tick and phase, from the stream of a `Dice` or a `Weapon`."""
    return throws.branch(throws.unit_dice(ship, battle.progress), stream)


@compiling.rule
def dice_for(dice: np.uint64, number: int) -> np.uint64:
    """Dice for one of several things that each need their own, such as each of her tickets."""
    return throws.dice_for(dice, number)


@compiling.rule
def roll(dice: np.uint64, number: int) -> float:
    """Uniform on [0, 1). The same dice and number always give the same roll."""
    return throws.roll(dice, Purpose.HIT, number)


@compiling.rule
def die(dice: np.uint64, number: int, faces: int) -> int:
    """The same roll, as a whole number from 1 to `faces`."""
    return 1 + int(faces * roll(dice, number))


@compiling.rule
def normal(dice: np.uint64, number: int) -> float:
    """A standard normal roll."""
    return throws.normal(dice, Purpose.AIM, number)


@rule
def is_in_action(ship: Ship) -> bool:
    """Not if she is lost, has escaped or has yet to come."""
    return ship.status == Status.ACTIVE


@rule
def nearest_enemy(battle: Battle, ship: Ship) -> int:
    """The place of the nearest that she saw when she last took her orders, or `NOBODY`. With no map, of the first."""
    if battle.provision_for_plugins.has_map:
        return ship.lookout.nearest
    for other in battle.units:
        if other.side != ship.side and is_in_action(other):
            return other.place
    return NOBODY


@rule
def sees(battle: Battle, ship: Ship, other: Ship) -> bool:
    return pairs.sees(whole(battle), ship, other) if battle.provision_for_plugins.has_map else is_in_action(other)


@rule
def may_fire_at(battle: Battle, ship: Ship, enemy: Ship) -> bool:
    """Whether she sees him, and no order keeps her from firing."""
    if battle.provision_for_plugins.has_map:
        return table_fire.may_fire_at(whole(battle), ship, enemy.place)
    return is_in_action(enemy) and not ship.orders.holds_fire


@rule
def distance_yd(ship: Ship, other: Ship) -> float:
    return math.sqrt(geometry.squared_range(ship, other))


@rule
def bearing_from_bow(ship: Ship, other: Ship) -> tuple[float, float]:
    """The parts of a unit vector that lie ahead and to starboard."""
    return geometry.bearing_from_bow(ship, other)


@fails_as("there is no room for this ticket; ask for more in `lay_out`, with `draft.make_room(tickets=...)`")
@rule
def drop_ticket(battle: Battle, weapon: int, ship: Ship, target: Ship, dice: np.uint64, hits: int) -> Ticket:
    """Queue one round of fire with so many hits. The `land` hook gets it back, unless it is void."""
    room = battle.provision_for_plugins
    if room.dropped == room.tickets:
        raise IndexError
    room.dropped += 1
    ticket = tickets.drop_ticket(whole(battle), weapon, tickets.Wave.GUNS, ship.side, ship.place, target.place, dice)
    ticket.range_yd, ticket.rounds, ticket.hits = distance_yd(ship, target), 1, hits
    ticket.row, ticket.chance, ticket.times = 0, 0.0, 1.0
    return ticket


@compiling.rule
def free_the_room(battle: Battle, _: int) -> None:
    battle.provision_for_plugins.dropped = 0


@fails_as("`strike` takes a ticket whose target is a ship, and damage that is 0 or more")
@rule
def strike(battle: Battle, ticket: Ticket, damage: float) -> None:
    """Take life from the ticket's target, and give its firer the credit."""
    if not (0 <= ticket.target < len(battle.units) and damage >= 0):
        raise ValueError
    harm.strike(whole(battle), ticket, float(damage), ticket.weapon)


@fails_as("`wound` takes damage that is 0 or more")
@rule
def wound(battle: Battle, ship: Ship, damage: float, cause: int) -> None:
    """Take life with no ticket, as fire and flood do. It is for the `suffer` hook."""
    if not damage >= 0:
        raise ValueError
    harm.wound(whole(battle), ship, float(damage), cause)
