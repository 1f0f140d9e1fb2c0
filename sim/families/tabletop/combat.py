"""Combat as designers write it: rolls with modifiers, armour, saves and critical hits."""

from sim.core.damage import SLIVER, strike, wound
from sim.core.dice import Dice, Purpose, dice_for, roll
from sim.core.geometry import bearing_from_bow, squared_range
from sim.core.jit import aside, rule, step
from sim.core.state import NOBODY, Fate, Ticket
from sim.core.tape import emit
from sim.families.batteries.mounts import bears_on, disable_a_mount
from sim.families.batteries.salvos import Shot, fire_battery, hazard_of
from sim.families.command.records import Unit
from sim.families.command.targets import named_target
from sim.families.sight.lookout import search
from sim.families.sight.records import Light
from sim.families.table_fire.rules import guns_and_band, lay_on, may_fire_at, target_of_battery
from sim.families.tabletop.disorder import set_disorder
from sim.families.tabletop.events import MELEE, SPINS
from sim.families.tabletop.records import Battle, Condition, Critical, Modifier, TablePhase


@step
def fire_with_dice(battle: Battle, firer: int) -> None:
    """Table fire with modifiers, which serves for close combat too. A unit that spins or routs cannot fire."""
    unit, piece = battle.units[firer], battle.pieces[firer]
    if piece.is_spinning or piece.nerve.is_routing:
        return
    is_melee = battle.table_phases[battle.progress.phase] == TablePhase.MELEE
    is_afresh = is_melee or battle.turns.aims_afresh
    own = aim_afresh(battle, unit, is_melee) if is_afresh else unit.aim.target
    fired_at = NOBODY
    for index in range(unit.arms.first_battery, unit.arms.end_battery):
        target = own
        if unit.aim.is_by_battery and not is_melee:
            target = target_of_battery(battle, unit, index, own if is_afresh else NOBODY)
        if may_fire_at(battle, unit, target) and _fire_battery(battle, unit, index, target, is_melee):
            fired_at = target if fired_at == NOBODY or target == unit.aim.target else fired_at
    piece.last_target = piece.last_target if fired_at == NOBODY else fired_at


@aside
def aim_afresh(battle: Battle, unit: Unit, is_melee: bool) -> int:
    """Its named target, or its share of the enemy, if it can fire on him. Otherwise the nearest that it can."""
    chosen = NOBODY if is_melee else named_target(battle, unit)
    if chosen == NOBODY and unit.conduct.spreads_fire and not is_melee:
        chosen = unit.aim.target
    if may_fire_at(battle, unit, chosen):
        enemy = battle.units[chosen]
        if squared_range(unit, enemy) <= unit.arms.reach_yd**2 and bears_on(battle, unit, enemy):
            return chosen
    return search(battle, unit, not is_melee)


@rule
def _fire_battery(battle: Battle, unit: Unit, index: int, target: int, is_melee: bool) -> bool:
    squared, ahead, starboard = lay_on(unit, battle.units[target])
    guns, row = guns_and_band(battle, unit, index, squared, ahead, starboard, is_melee)
    if not guns or (unit.is_aircraft and squared == 0):  # An enemy in its own cell is not ahead of it.
        return False
    chance, times = modified_chance(battle, unit.place, target, row, is_melee)
    shot = Shot(unit.place, target, ahead, starboard, row, chance, times, hazard_of(chance))
    fire_battery(battle, shot, battle.batteries[index], 1, guns)
    return True


@aside
def expected_of_dice(battle: Battle, row: int, target: int) -> tuple[float, float]:
    """The chance of a hit that is not saved, with no modifiers, and its damage."""
    hardiness = battle.pieces[target].hardiness
    chance = _odds(battle, row, target, 0) if battle.dice_bands[row].is_rolled else battle.bands[row].hit
    return chance * hardiness.unsaved, battle.band_damage[battle.dice_bands[row].first_damage + hardiness.armour]


@aside
def modified_chance(battle: Battle, firer: int, target: int, row: int, is_melee: bool) -> tuple[float, float]:
    """The chance of a hit, before any save, and the factor that modifiers put on it."""
    added, times = modifiers_met(battle, firer, target, is_melee)
    if not battle.dice_bands[row].is_rolled:
        return min(battle.bands[row].hit * times, 1.0), 1.0
    odds = _odds(battle, row, target, added)
    return min(odds * times, 1.0), min(times, 1 / odds)


@rule
def modifiers_met(battle: Battle, firer: int, target: int, is_melee: bool) -> tuple[int, float]:
    """What they add to the roll and, with her `accuracy`, the factor that they put on the chance."""
    added, times = 0, battle.units[firer].arms.accuracy
    for modifier in battle.modifiers:
        if modifier.is_for_melee == is_melee:
            count = _times_met(battle, modifier, firer, target)
            count = int(count == 0) if modifier.is_negated else count
            added, times = added + count * modifier.adds, times * modifier.times**count
    return added, times


@rule
def _odds(battle: Battle, row: int, target: int, added: int) -> float:
    combat = battle.combat
    harder = battle.pieces[target].hardiness.armour_class * (-1 if combat.wants_low else 1)
    needs = min(max(battle.dice_bands[row].needs + harder - added, combat.least - 1), combat.most + 1)
    return battle.odds[needs - combat.least + 1]


@step
def land_with_dice(battle: Battle, index: int) -> None:
    """A critical roll is the best of those that hit, so its chance among hits is its own over theirs.

    Where a band gives a chance and no dice were thrown to hit, they are thrown for each hit.
    """
    ticket, combat = battle.tickets[index], battle.combat
    if ticket.mount == NOBODY or not ticket.hits:
        return
    band, disable = battle.dice_bands[ticket.row], battle.bands[ticket.row].disable
    among_hits = combat.critical_roll * ticket.times / (ticket.chance if band.is_rolled else 1.0)
    critical = max(among_hits, combat.critical_share)
    firer, target, piece = battle.pieces[ticket.unit], battle.units[ticket.target], battle.pieces[ticket.target]
    damage = battle.band_damage[band.first_damage + piece.hardiness.armour] * ticket.strength
    for hit in range(ticket.hits):
        dice = dice_for(ticket.dice, hit)
        if roll(dice, Purpose.PLATE, 0) >= piece.hardiness.unsaved:
            ticket.saves += 1
            continue
        _harm(battle, ticket, dice, damage, int(roll(dice, Purpose.DISABLE, 0) < disable), band.disorder)
        if roll(dice, Purpose.SYSTEM, 0) < critical:
            _critical(battle, ticket, dice_for(dice, 0))
        if _is_melee(battle, ticket):
            firer.nerve.melee_balance += 1
            piece.nerve.melee_balance -= 1
    if target.life <= (combat.removed_at + SLIVER) * target.full_life:
        wound(battle, target, target.life, MELEE if _is_melee(battle, ticket) else ticket.weapon)
    battle.progress.needs_muster = True


@step
def take_stock(battle: Battle, _: int) -> None:
    """Status follows damage: wrecked mounts fall silent, and the hurt are slowed."""
    for mount in battle.mounts:
        mount.is_disabled = mount.is_wrecked
    for index in range(len(battle.units)):
        unit, piece = battle.units[index], battle.pieces[index]
        unit.standing_life = unit.life
        slowed_kn = piece.hardiness.sound_speed_kn * (1 - battle.combat.slowing * (1 - unit.life / unit.full_life))
        unit.max_speed_kn = min(slowed_kn, piece.hardiness.most_kn)


@rule
def _is_melee(battle: Battle, ticket: Ticket) -> bool:
    return battle.batteries[battle.mounts[ticket.mount].battery].is_melee


@rule
def _critical(battle: Battle, ticket: Ticket, dice: Dice) -> None:
    row, pick = 0, roll(dice, Purpose.WHERE, 0)
    while row < len(battle.criticals) - 1 and battle.criticals[row].up_to <= pick:
        row += 1
    critical: Critical = battle.criticals[row]
    piece = battle.pieces[ticket.target]
    ticket.criticals |= 1 << row
    piece.hardiness.most_kn = min(piece.hardiness.most_kn * critical.speed_kept, critical.most_kn)
    if critical.spins and not piece.is_spinning:
        piece.is_spinning = True
        emit(battle, SPINS, ticket.target)
    _harm(battle, ticket, dice, critical.damage, critical.mounts, critical.disorder)


@rule
def _harm(battle: Battle, ticket: Ticket, dice: Dice, damage: float, mounts: int, disorder: int) -> None:
    target, piece = battle.units[ticket.target], battle.pieces[ticket.target]
    strike(battle, ticket, damage, MELEE if _is_melee(battle, ticket) else ticket.weapon)
    is_deferred = battle.rules.defers_status and ticket.fate != Fate.LANDED_AT_ONCE
    for mount in range(mounts):
        pick = roll(dice, Purpose.WHICH_MOUNT, mount)
        ticket.mounts_disabled += disable_a_mount(battle, target, pick, is_deferred)
    piece.nerve.is_shaken = True
    set_disorder(battle, ticket.target, piece.nerve.disorder + disorder)


@rule
def _times_met(battle: Battle, modifier: Modifier, firer: int, target: int) -> int:
    """0 or 1, except that each point of disorder counts."""
    unit, enemy, piece, condition = battle.units[firer], battle.units[target], battle.pieces[firer], modifier.condition
    if condition == Condition.DISORDERED:
        return piece.nerve.disorder
    if condition == Condition.TARGET_DISORDERED:
        return battle.pieces[target].nerve.disorder
    if condition == Condition.RANGE_OVER:
        return int(squared_range(unit, enemy) > modifier.threshold**2)
    if condition == Condition.TARGET_END_ON:
        return int(abs(bearing_from_bow(enemy, unit)[0]) > battle.constants.end_on_cosine)
    if condition == Condition.FROM_BEHIND:
        return int(bearing_from_bow(enemy, unit)[0] < -battle.constants.from_behind_cosine)
    if condition in (Condition.TARGET_FASTER, Condition.FIRER_FASTER):
        return int(abs((enemy if condition == Condition.TARGET_FASTER else unit).speed_kn) > modifier.threshold)
    if condition in (Condition.FIRER_DAMAGED, Condition.TARGET_DAMAGED):
        hurt = enemy if condition == Condition.TARGET_DAMAGED else unit
        return int(1 - hurt.standing_life / hurt.full_life > modifier.threshold)
    return int(
        condition == Condition.ALWAYS
        or (condition == Condition.MOVED and unit.speed_kn != 0)
        or (condition == Condition.FIRST_SALVO and piece.last_target != target)
        or (condition == Condition.CHARGING and piece.is_charging and unit.speed_kn != 0)
        or (condition == Condition.GREEN and piece.nerve.grade < 0)
        or (condition == Condition.CRACK and piece.nerve.grade > 0)
        or (condition == Condition.NIGHT and battle.weather.sky.light == Light.NIGHT)
    )
