"""Who is hit, where an order of casualties decides it."""

from sim.core.dice import Dice, Purpose, roll
from sim.core.jit import aside, rule
from sim.core.state import NOBODY, Status
from sim.families.batteries.mounts import trains_on
from sim.families.command.records import Unit
from sim.families.pools.lookups import standing_of
from sim.families.pools.records import IMMUNE, Battle
from sim.families.sight.pairs import sees
from sim.families.table_fire.rules import lay_on


@aside
def first_enemy(battle: Battle, unit: Unit, battery: int, dice: Dice) -> int:
    """The first in the attack's order of those that the battery can reach."""
    first_standing, best, least = battle.attacks[battle.arms[battery].attack].first_standing, NOBODY, 0.0
    for enemy in battle.units:
        if enemy.side != unit.side and is_in_reach(battle, unit, battery, enemy):
            rank = rank_of(battle, first_standing, enemy, dice)
            if rank != IMMUNE and (best == NOBODY or rank < least):
                best, least = enemy.place, rank
    return best


@aside
def first_friend(battle: Battle, side: int, dice: Dice) -> int:
    best, least = NOBODY, 0.0
    for place in range(battle.sides[side].first_unit, battle.sides[side].end_unit):
        rank = rank_of(battle, 0, battle.units[place], dice)
        if rank != IMMUNE and (best == NOBODY or rank < least):
            best, least = place, rank
    return best


@rule
def is_in_reach(battle: Battle, unit: Unit, battery: int, enemy: Unit) -> bool:
    if not battle.game.has_map:
        return enemy.status == Status.ACTIVE
    own, (squared, ahead, starboard) = battle.batteries[battery], lay_on(unit, enemy)
    is_in_arc = False
    for index in range(own.first_mount, own.end_mount):
        is_in_arc |= trains_on(battle.mounts[index], ahead, starboard)
    return is_in_arc and squared <= own.reach_yd**2 and sees(battle, unit, enemy)


@rule
def rank_of(battle: Battle, first_standing: int, unit: Unit, dice: Dice) -> float:
    """Her place in an order of casualties, where the least is hit first, or `IMMUNE`."""
    if unit.status != Status.ACTIVE or unit.life == 0:
        return IMMUNE
    standing = standing_of(battle, first_standing, unit)
    is_by_lot = standing.is_random and standing.rank != IMMUNE
    return standing.rank + (roll(dice ^ unit.name_key, Purpose.TARGET_TIE, 0) if is_by_lot else 0.0)
