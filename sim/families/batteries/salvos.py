"""A battery fires: it spends rounds, finds which of them hit, and drops its mounts' tickets.

It rolls once for each hit, and not for each round. Each round has a hazard, -log(1 - chance), and the hit comes when
the hazards since the last one add up to more than an exponential roll. That gives each round exactly its own chance.
"""

import math
from typing import NamedTuple

import numpy as np

from sim.core.dice import Purpose, roll, unit_dice
from sim.core.geometry import squared_range
from sim.core.jit import aside, rule, step
from sim.core.state import NOBODY, Fate
from sim.core.tickets import Wave, drop_ticket
from sim.families.batteries.events import GUNS, TORPEDO
from sim.families.batteries.mounts import can_fire
from sim.families.batteries.records import Battery, Battle, Mount, Unit
from sim.maths import log

# Hazards are whole numbers of these parts, so that they add up the same by the mount as by the battery.
HAZARD_PARTS = 2.0**32
SURE_HAZARD = 64.0  # more than any roll


class Shot(NamedTuple):
    """What all the mounts of a battery have in common as they fire."""

    firer: int
    target: int
    ahead: float
    starboard: float
    row: int
    chance: float
    times: float
    hazard: float


@step
def roll_first_hits(battle: Battle, _: int) -> None:
    """The count starts again with new dice, so that what they give does not hang on the hits that went before."""
    for unit in battle.units:
        for index in range(unit.arms.first_battery, unit.arms.end_battery):
            battle.batteries[index].rolls = 0
            roll_next_hit(unit, battle.batteries[index])


@step
def hazard_of(chance: float) -> float:
    return float(np.rint(HAZARD_PARTS * (-log(1 - chance) if chance < 1 else SURE_HAZARD)))


@rule
def fire_battery(battle: Battle, shot: Shot, battery: Battery, salvos: int, rounds: int) -> None:
    """Fire at most `rounds` in all. Most salvos miss, and then the mounts need not be gone through."""
    if rounds * shot.hazard <= battery.hazard_to_hit and not (battery.mounts_run_out or battle.rules.queues_misses):
        battery.hazard_to_hit -= rounds * shot.hazard
        battery.rounds += rounds
    else:
        _fire_each_mount(battle, shot, battery, salvos, rounds)


@rule
def roll_next_hit(unit: Unit, battery: Battery) -> None:
    battery.hazard_to_hit = hazard_of(roll(unit.dice_key ^ battery.name_key, Purpose.HIT, battery.rolls))
    battery.rolls += 1


@rule
def spend_rounds(battery: Battery, mount: Mount, wanted: int) -> int:
    """Take rounds from the magazine, and return how many there were."""
    rounds = min(wanted, mount.rounds_left)
    mount.rounds_left -= rounds
    battery.rounds += rounds
    return rounds


@aside
def _fire_each_mount(battle: Battle, shot: Shot, battery: Battery, salvos: int, rounds_left: int) -> None:
    for index in range(battery.first_mount, battery.end_mount):
        mount = battle.mounts[index]
        if rounds_left and can_fire(mount, shot.ahead, shot.starboard):
            rounds = spend_rounds(battery, mount, min(salvos * mount.guns, rounds_left))
            rounds_left -= rounds
            hits = _hits_among(battle.units[shot.firer], battery, rounds, shot.hazard)
            if hits or battle.rules.queues_misses:
                _drop_gun_ticket(battle, shot, index, rounds, hits)


@rule
def _hits_among(unit: Unit, battery: Battery, rounds: int, hazard: float) -> int:
    hits = 0
    while rounds * hazard > battery.hazard_to_hit:
        rounds, hits = rounds - int(battery.hazard_to_hit / hazard) - 1, hits + 1
        roll_next_hit(unit, battery)
    battery.hazard_to_hit -= rounds * hazard
    return hits


@rule
def _drop_gun_ticket(battle: Battle, shot: Shot, mount: int, rounds: int, hits: int) -> None:
    dice = unit_dice(battle.units[shot.firer], battle.progress) ^ battle.mounts[mount].name_key
    is_torpedo = battle.batteries[battle.mounts[mount].battery].is_torpedoes
    weapon, wave = (TORPEDO, Wave.STRIKES) if is_torpedo else (GUNS, Wave.GUNS)
    ticket = drop_ticket(battle, weapon, wave, battle.units[shot.firer].side, shot.firer, shot.target, dice)
    ticket.mount, ticket.row, ticket.rounds, ticket.hits = mount, shot.row, rounds, hits
    ticket.chance, ticket.times = shot.chance, shot.times
    if len(battle.tape):  # Only the log reads it.
        ticket.range_yd = math.sqrt(squared_range(battle.units[shot.firer], battle.units[shot.target]))


@step
def score_mount(battle: Battle, index: int) -> None:
    """A void ticket gives its rounds back. Any other has its hits counted."""
    ticket = battle.tickets[index]
    if ticket.mount == NOBODY:
        return
    mount, target = battle.mounts[ticket.mount], battle.units[ticket.target]
    battery = battle.batteries[mount.battery]
    if mount.is_disabled and ticket.fate != Fate.VOID_SHIP_SUNK:
        ticket.fate = Fate.VOID_MOUNT_DISABLED
    if ticket.fate >= Fate.VOID_SHIP_SUNK:
        spend_rounds(battery, mount, -ticket.rounds)
        return
    battery.hits += ticket.hits
    if battery.is_torpedoes:
        battle.units[ticket.unit].shooting.torpedo_hits += ticket.hits
        target.shooting.torpedoes_taken += ticket.hits
    else:
        target.shooting.hits_taken += ticket.hits


@step
def tally_shooting(battle: Battle, _: int) -> None:
    for unit in battle.units:
        for index in range(unit.arms.first_battery, unit.arms.end_battery):
            if not battle.batteries[index].is_torpedoes:
                unit.shooting.rounds += battle.batteries[index].rounds
                unit.shooting.hits += battle.batteries[index].hits
