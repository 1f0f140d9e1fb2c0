"""Where a shell lands, and whether it gets through."""

import math

from sim.core.dice import Dice, Purpose, dice_for, roll
from sim.core.geometry import from_bow, sight_line
from sim.core.jit import rule, step
from sim.core.state import NOBODY, Ticket, Unit
from sim.families.gunnery.accuracy import hitting_space
from sim.families.gunnery.records import Battle, Ordnance, Platform
from sim.families.hulls import harm
from sim.families.hulls.records import Effect
from sim.maths import power

SHORTFALLS_KEPT = 1024


@step
def land_shells(battle: Battle, index: int) -> None:
    constants = battle.constants
    ticket = battle.tickets[index]
    if ticket.mount == NOBODY or not ticket.hits:
        return
    guns = battle.ordnance[battle.mounts[ticket.mount].battery]
    row, target = battle.range_rows[ticket.row], battle.units[ticket.target]
    _, east, north = sight_line(battle.units[ticket.unit], target.x_yd, target.y_yd)
    _, deck_yd, side_yd = hitting_space(battle, target, battle.hulls[ticket.target], row, east, north)
    square_on = max(abs(from_bow(target, east, north)[1]), constants.most_oblique_cosine)
    mean_blow, weight = blow_and_weight(battle, guns, target)
    for hit in range(ticket.hits):
        dice = dice_for(ticket.dice, hit)
        blow = mean_blow * harm.luck_of_burst(dice, constants.shell_damage_spread)
        is_on_deck = roll(dice, Purpose.WHERE, 1) * (deck_yd + side_yd) < deck_yd
        pierces_in = row.deck_in if is_on_deck else row.belt_in * square_on
        if roll(dice, Purpose.PLATE, 2) < guns.breaking_up:
            pierces_in = min(pierces_in, constants.thin_plate_in)
        battle.platforms[ticket.target].shock += min(blow * target.per_full_life, constants.greatest_blow)
        burst(battle, ticket, dice, blow, weight, pierces_in, is_on_deck)


@rule
def blow_and_weight(battle: Battle, guns: Ordnance, target: Unit) -> tuple[float, float]:
    """As `burst` takes them, for the mean shell. One that is light for his size does less than its due."""
    constants = battle.constants
    adequacy = min(constants.adequate_hits * guns.hit_value / target.full_life, 1.0)
    blow = constants.shell_damage * guns.hit_value * _share_of_due(battle, adequacy)
    return blow, min(guns.hit_value / constants.heavy_shell, 1.0) * math.sqrt(adequacy)


@rule
def _share_of_due(battle: Battle, adequacy: float) -> float:
    """A power is slow, and the same few shells meet the same few ships all day."""
    known = battle.shortfalls[int(adequacy * 2**32) % SHORTFALLS_KEPT]
    if known.adequacy != adequacy or not adequacy:
        known.adequacy, known.share = adequacy, power(adequacy, battle.constants.light_shell) if adequacy < 1 else 1.0
    return known.share


@rule
def burst(
    battle: Battle, ticket: Ticket, dice: Dice, blow: float, weight: float, pierces_in: float, is_from_above: bool
) -> None:
    """One hit. `blow` is the life that it would take in the vitals, and `weight` is 1 for a heavy shell."""
    constants = battle.constants
    target, hull = battle.units[ticket.target], battle.hulls[ticket.target]
    blow = min(blow, constants.greatest_blow * target.full_life)
    plate = (roll(dice, Purpose.PLATE, 0) + roll(dice, Purpose.PLATE, 1)) / 2
    pierces_in /= constants.weakest_plate + (constants.strongest_plate - constants.weakest_plate) * plate
    # Hits above water more and more wreck again what is wrecked already.
    topside = blow * max(target.life / target.full_life, constants.overkill)
    where = roll(dice, Purpose.WHERE, 0)
    if where < constants.hits_on_mounts and target.arms.end_mount > target.arms.first_mount:
        is_pierced = _hit_mount(battle, ticket, dice, weight, pierces_in, is_from_above)
        harm.wreck(battle, ticket, topside * (constants.damage_in_mount if is_pierced else constants.damage_on_armour))
    elif where < constants.hits_on_mounts + constants.hits_on_upperworks:
        harm.wreck(battle, ticket, topside * constants.topside_damage)
        if roll(dice, Purpose.FIRE, 0) < constants.starts_fire:
            harm.set_alight(hull, ticket, topside * constants.topside_damage * constants.fire_to_burst * hull.frailty)
        if roll(dice, Purpose.SYSTEM, 0) < constants.hits_on_fire_control * weight:
            _hit_fire_control(battle, battle.platforms[ticket.target], ticket)
        if roll(dice, Purpose.SYSTEM, 2) < constants.hits_on_uptakes * weight:
            harm.hit_machinery(battle, ticket, dice, blow, False)
    elif where < constants.hits_on_mounts + constants.hits_on_upperworks + constants.hits_on_ends:
        harm.wreck(battle, ticket, topside * constants.damage_in_ends * (1 - constants.end_hit_flooding))
        harm.flood(battle, ticket, blow * constants.damage_in_ends * constants.end_hit_flooding * hull.frailty)
        if roll(dice, Purpose.SYSTEM, 0) < constants.shell_hits_on_steering * weight:
            harm.jam_helm(battle, ticket, dice)
    elif pierces_in > (hull.deck_in if is_from_above else hull.belt_in):
        harm.note(ticket, Effect.DECK_PIERCED if is_from_above else Effect.BELT_PIERCED)
        harm.reach_vitals(battle, ticket, dice, blow, weight, 0.0 if is_from_above else constants.belt_hit_flooding)
    else:
        harm.note(ticket, Effect.KEPT_OUT)
        harm.wreck(battle, ticket, topside * constants.damage_on_armour)


@rule
def _hit_mount(battle: Battle, ticket: Ticket, dice: Dice, weight: float, pierces_in: float, on_roof: bool) -> bool:
    """Whether it is pierced. A mount is as likely to be hit as it is large, and may have been wrecked already."""
    constants = battle.constants
    target = battle.units[ticket.target]
    index, pick = target.arms.first_battery, roll(dice, Purpose.WHICH_MOUNT, 0)
    while index < target.arms.end_battery - 1 and battle.ordnance[index].exposure <= pick:
        index += 1
    battery, guns = battle.batteries[index], battle.ordnance[index]
    place = int(roll(dice, Purpose.WHICH_MOUNT, 1) * (battery.end_mount - battery.first_mount))
    mount = battle.mounts[battery.first_mount + place]
    is_pierced = pierces_in > guns.armour_in * (constants.turret_roof if on_roof else 1.0)
    harm.note(ticket, Effect.MOUNT_HIT if is_pierced else Effect.KEPT_OUT)
    if not mount.is_disabled and (is_pierced or roll(dice, Purpose.DISABLE, 0) < constants.jams_mount * weight):
        mount.is_disabled = True
        ticket.mounts_disabled += 1
        battle.hulls[ticket.target].mounts_left -= 1
    if is_pierced:
        harm.flash(battle, ticket, dice, weight * min(guns.hit_value / constants.heavy_shell, 1.0))
    return is_pierced


@rule
def _hit_fire_control(battle: Battle, platform: Platform, ticket: Ticket) -> None:
    constants = battle.constants
    harm.note(ticket, Effect.FIRE_CONTROL)
    worse = min(platform.control_error * constants.control_hit_error, constants.worst_control_error)
    platform.control_error = max(worse, platform.control_error)
