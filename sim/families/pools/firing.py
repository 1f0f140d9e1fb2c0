"""Who attacks whom in a volley, and the one roll that settles each attack."""

import math

from sim.core.dice import Purpose, roll, unit_dice
from sim.core.geometry import squared_range
from sim.core.jit import aside, rule, step
from sim.core.state import NOBODY, Fate, Status
from sim.core.tickets import Wave, drop_ticket
from sim.families.batteries.mounts import can_fire
from sim.families.batteries.salvos import spend_rounds
from sim.families.command.records import Unit
from sim.families.pools.casualties import rank_of
from sim.families.pools.events import ATTACK
from sim.families.pools.lookups import can_hit, case_in, plan_of
from sim.families.pools.records import IMMUNE, Battle
from sim.families.table_fire.rules import guns_and_band, lay_on, may_fire_at, target_of_battery
from sim.families.tabletop.combat import aim_afresh
from sim.families.tabletop.records import TablePhase


@step
def make_attacks(battle: Battle, firer: int) -> None:
    """Each battery's volley is settled as the phase opens, so that losses in one cannot move it to another."""
    unit, volley = battle.units[firer], battle.rounds[battle.progress.phase].volley
    for battery in range(unit.arms.first_battery, unit.arms.end_battery):
        arm = battle.arms[battery]
        if volley == 0:
            arm.volley = case_in(battle, arm.turns, firer, battery, NOBODY, 0)
        if arm.volley != volley or (
            battle.attacks[arm.attack].is_by_side and _is_made_by_another(battle, unit, battery)
        ):
            continue
        target = _target_of(battle, unit, battery)
        if target != NOBODY:
            dice = unit_dice(unit, battle.progress) ^ battle.batteries[battery].name_key
            ticket = drop_ticket(battle, ATTACK, Wave.GUNS, unit.side, firer, target, dice)
            ticket.row, ticket.outcome = battery, NOBODY
            ticket.range_yd = math.sqrt(squared_range(unit, battle.units[target])) if battle.game.has_map else 0.0


@step
def roll_attack(battle: Battle, index: int) -> None:
    """It is rolled in its turn in the queue, so hits that landed at once have already taken their dice away."""
    ticket = battle.tickets[index]
    if ticket.weapon != ATTACK or ticket.fate >= Fate.VOID_SHIP_SUNK:
        return
    unit, enemy, battery = battle.units[ticket.unit], battle.units[ticket.target], ticket.row
    guns, band = _guns_and_band(battle, unit, battery, enemy)
    if not guns:
        ticket.fate = Fate.VOID_MOUNT_DISABLED
        return
    chart = plan_of(battle, battery, band, enemy.place).throws
    ticket.outcome = _outcome_of(
        battle, case_in(battle, chart, unit.place, battery, enemy.place, guns), roll(ticket.dice, Purpose.HIT, 0)
    )
    battle.arms[battery].attacked_in = _this_fire_phase(battle)
    ticket.rounds, ticket.hits = guns, battle.attack_outcomes[ticket.outcome].hits
    _spend_a_round_each(battle, unit, battery, enemy)
    battle.batteries[battery].hits += ticket.hits
    unit.shooting.torpedo_hits += ticket.hits * battle.batteries[battery].is_torpedoes
    if len(battle.pieces):
        battle.pieces[unit.place].last_target = enemy.place


@rule
def _outcome_of(battle: Battle, throw: int, pick: float) -> int:
    first, last = battle.throws[throw].first_outcome, battle.throws[throw].end_outcome - 1
    while first < last:
        middle = (first + last) // 2
        if battle.attack_outcomes[middle].up_to <= pick:
            first = middle + 1
        else:
            last = middle
    return first


@aside
def _target_of(battle: Battle, unit: Unit, battery: int) -> int:
    """Her commander's choice if the attack can be made on it, and otherwise the first in the order of casualties."""
    is_melee = battle.table_phases[battle.progress.phase] == TablePhase.MELEE
    is_unfit = len(battle.pieces) and (
        battle.pieces[unit.place].is_spinning or battle.pieces[unit.place].nerve.is_routing
    )
    if is_unfit or unit.orders.holds_fire or battle.batteries[battery].is_melee != is_melee:
        return NOBODY
    chosen = _chosen_target(battle, unit, battery, is_melee)
    if chosen != NOBODY and _may_attack(battle, unit, battery, chosen):
        return chosen
    dice, best, least = unit_dice(unit, battle.progress) ^ battle.batteries[battery].name_key, NOBODY, math.inf
    for enemy in battle.units:
        if enemy.side != unit.side:
            rank = rank_of(battle, battle.attacks[battle.arms[battery].attack].first_standing, enemy, dice)
            if rank != IMMUNE and rank < least and _may_attack(battle, unit, battery, enemy.place):
                best, least = enemy.place, rank
    return best


@rule
def _chosen_target(battle: Battle, unit: Unit, battery: int, is_melee: bool) -> int:
    attack = battle.attacks[battle.arms[battery].attack]
    if attack.is_pooled:  # The enemy chooses who is hit, so the dice are rolled against his choice.
        return NOBODY
    if attack.has_own_targets or not battle.game.has_map:
        return unit.orders.named_target
    target = target_of_battery(battle, unit, battery, NOBODY) if unit.aim.is_by_battery else unit.aim.target
    is_stale = is_melee or (battle.turns.aims_afresh and not unit.aim.is_by_battery)
    return aim_afresh(battle, unit, is_melee) if is_stale or not may_fire_at(battle, unit, target) else target


@aside
def _may_attack(battle: Battle, unit: Unit, battery: int, target: int) -> bool:
    enemy = battle.units[target]
    is_open = may_fire_at(battle, unit, target) if battle.game.has_map else enemy.status == Status.ACTIVE
    if not (is_open and can_hit(battle, battery, enemy)):
        return False
    guns, band = _guns_and_band(battle, unit, battery, enemy)
    return (
        guns > 0
        and case_in(battle, plan_of(battle, battery, band, target).leave, unit.place, battery, target, guns) > 0
    )


@aside
def _is_made_by_another(battle: Battle, unit: Unit, battery: int) -> bool:
    """A whole side attacks once in a phase: in the first volley in which any can, and by the first that can."""
    side, volley = battle.sides[unit.side], battle.rounds[battle.progress.phase].volley
    for place in range(side.first_unit, side.end_unit):
        friend = battle.units[place]
        for other in range(friend.arms.first_battery, friend.arms.end_battery):
            arm = battle.arms[other]
            if arm.attack != battle.arms[battery].attack:
                continue
            if arm.attacked_in == _this_fire_phase(battle):
                return True
            if other < battery and friend.status == Status.ACTIVE:
                # In the first volley her own process is settling it, so it cannot be read from her.
                her_volley = arm.volley if volley else case_in(battle, arm.turns, place, other, NOBODY, 0)
                if her_volley == volley and _target_of(battle, friend, other) != NOBODY:
                    return True
    return False


@rule
def _this_fire_phase(battle: Battle) -> int:
    """A number that its volleys and the barriers between them share, and no other phase of the battle has."""
    return battle.progress.tick * len(battle.rounds) + battle.rounds[battle.progress.phase].own_phase


@rule
def _guns_and_band(battle: Battle, unit: Unit, battery: int, enemy: Unit) -> tuple[int, int]:
    squared, ahead, starboard = _laid_on(battle, unit, enemy)
    if battle.game.has_map and unit.is_aircraft and squared == 0:  # An enemy in its own cell is not ahead of it.
        return 0, 0
    guns, row = guns_and_band(battle, unit, battery, squared, ahead, starboard, battle.batteries[battery].is_melee)
    return guns, row - battle.first_bands[battery]


@rule
def _laid_on(battle: Battle, unit: Unit, enemy: Unit) -> tuple[float, float, float]:
    """With no map, the enemy is alongside, on her best bearing."""
    if battle.game.has_map:
        return lay_on(unit, enemy)
    return 0.0, unit.arms.broadside_ahead, unit.arms.broadside_starboard


@rule
def _spend_a_round_each(battle: Battle, unit: Unit, battery: int, enemy: Unit) -> None:
    own = battle.batteries[battery]
    _, ahead, starboard = _laid_on(battle, unit, enemy)
    for index in range(own.first_mount, own.end_mount):
        if can_fire(battle.mounts[index], ahead, starboard):
            spend_rounds(own, battle.mounts[index], battle.mounts[index].guns)
