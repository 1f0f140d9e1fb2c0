"""The effects of an attack, on its target or on the casualties that a side takes."""

from sim.core.damage import SLIVER, strike, wound
from sim.core.dice import Purpose, dice_for, roll
from sim.core.jit import aside, rule, step
from sim.core.state import NOBODY, Fate, Status, Ticket
from sim.families.batteries.mounts import disable_a_mount
from sim.families.command.records import Unit
from sim.families.pools.casualties import first_enemy, first_friend, is_in_reach
from sim.families.pools.events import ATTACK, DRIVEN_OFF
from sim.families.pools.lookups import points_in
from sim.families.pools.records import Battle, Outcome
from sim.families.tabletop.disorder import set_disorder


@step
def renew_cover(battle: Battle, _: int) -> None:
    for unit in battle.units:
        roller = battle.rollers[unit.place]
        roller.cover = roller.absorbs * (unit.life / unit.full_life if battle.game.weakens else 1.0)


@step
def land_attack(battle: Battle, index: int) -> None:
    ticket = battle.tickets[index]
    if ticket.weapon != ATTACK:
        return
    outcome, is_pooled = (
        battle.attack_outcomes[ticket.outcome],
        battle.attacks[battle.arms[ticket.row].attack].is_pooled,
    )
    if is_pooled:
        _share_out(battle, ticket, _past_the_enemys_cover(battle, ticket, outcome.damage * ticket.strength))
    elif ticket.hits:
        _strike_target(battle, ticket, outcome)
    if outcome.own_damage:
        _take_own_losses(battle, ticket, outcome.own_damage, is_pooled)


@aside
def _strike_target(battle: Battle, ticket: Ticket, outcome: Outcome) -> None:
    target = battle.units[ticket.target]
    damage = _past_cover(battle, target, outcome.damage * ticket.strength)
    strike(battle, ticket, max(damage, target.life) if outcome.sinks else damage, ATTACK)
    if outcome.drives_off:
        wound(battle, target, target.life, DRIVEN_OFF)
    is_deferred = battle.rules.defers_status and ticket.fate != Fate.LANDED_AT_ONCE
    for mount in range(min(outcome.disables, target.arms.end_mount - target.arms.first_mount)):
        ticket.mounts_disabled += disable_a_mount(
            battle, target, roll(ticket.dice, Purpose.WHICH_MOUNT, mount), is_deferred
        )
    if outcome.disorder and len(battle.pieces):
        set_disorder(battle, target.place, battle.pieces[target.place].nerve.disorder + outcome.disorder)
    _count_hits(battle, ticket, target, ticket.hits)


@aside
def _share_out(battle: Battle, ticket: Ticket, damage: float) -> None:
    """Point by point. The ticket keeps the first casualty, and hits that find nobody left are wasted."""
    point, ticket.hits = 0, 0
    while damage > SLIVER:
        place = first_enemy(battle, battle.units[ticket.unit], ticket.row, dice_for(ticket.dice, point))
        if place == NOBODY:
            break
        casualty = battle.units[place]
        taken = min(damage, _next_point(casualty))
        if point == 0 or place == ticket.target:
            ticket.target, ticket.hits = place, ticket.hits + 1
            strike(battle, ticket, taken, ATTACK)
        else:
            _harm_another(battle, casualty, taken, ticket.unit)
        _count_hits(battle, ticket, casualty, 1)
        damage, point = damage - taken, point + 1


@aside
def _take_own_losses(battle: Battle, ticket: Ticket, damage: float, is_pooled: bool) -> None:
    point = 0
    while damage > SLIVER:
        place = first_friend(battle, ticket.side, dice_for(~ticket.dice, point)) if is_pooled else ticket.unit
        if place == NOBODY or battle.units[place].life == 0:
            break
        taken = min(damage, _next_point(battle.units[place])) if is_pooled else damage
        _harm_another(battle, battle.units[place], taken, ticket.target)
        battle.units[place].shooting.hits_taken += 1
        _shake(battle, battle.units[place])
        damage, point = damage - taken, point + 1


@rule
def _harm_another(battle: Battle, unit: Unit, damage: float, by: int) -> None:
    """One that is not the ticket's target, so the log's account of the barrier must be told."""
    unit.last_hit_by, unit.fortune.harmed_by = battle.units[by].side, by
    wound(battle, unit, damage, ATTACK)
    if len(battle.landed):
        battle.landed[unit.place].hits += 1
        battle.landed[unit.place].damage += damage


@rule
def _next_point(unit: Unit) -> float:
    """What takes her to the next whole life below."""
    return unit.life - (points_in(unit.life) - 1)


@rule
def _count_hits(battle: Battle, ticket: Ticket, target: Unit, hits: int) -> None:
    battery = battle.batteries[ticket.row]
    target.shooting.torpedoes_taken += hits * battery.is_torpedoes
    target.shooting.hits_taken += hits * (not battery.is_torpedoes)
    if battery.is_melee and len(battle.pieces):
        battle.pieces[ticket.unit].nerve.melee_balance += hits
        battle.pieces[target.place].nerve.melee_balance -= hits
    _shake(battle, target)


@rule
def _shake(battle: Battle, unit: Unit) -> None:
    """Where there are table-top rules, a hit bears on her morale and may remove her."""
    if len(battle.pieces):
        battle.pieces[unit.place].nerve.is_shaken = battle.progress.needs_muster = True
        if unit.life <= (battle.combat.removed_at + SLIVER) * unit.full_life:
            wound(battle, unit, unit.life, ATTACK)


@rule
def _past_the_enemys_cover(battle: Battle, ticket: Ticket, damage: float) -> float:
    firer = battle.units[ticket.unit]
    for enemy in battle.units:
        is_covering = (
            battle.rollers[enemy.place].cover > 0 and enemy.side != firer.side and enemy.status == Status.ACTIVE
        )
        if is_covering and is_in_reach(battle, firer, ticket.row, enemy):
            damage = _past_cover(battle, enemy, damage)
    return damage


@rule
def _past_cover(battle: Battle, unit: Unit, damage: float) -> float:
    roller = battle.rollers[unit.place]
    stopped = min(roller.cover, damage)
    roller.cover -= stopped
    return damage - stopped
