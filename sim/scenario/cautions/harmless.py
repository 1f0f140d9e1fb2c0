"""Sides whose fire can never hurt the enemy. Whatever is in doubt is taken to be possible."""

import math
from collections.abc import Iterator
from itertools import product

from sim.families.batteries.keys import Battery
from sim.families.sight.keys import ALMANAC, CLEAR_VISIBILITY_YD
from sim.families.table_fire.keys import Band
from sim.scenario.cautions.prospects import Member, Prospects
from sim.scenario.schema.classes import UnitClass
from sim.scenario.schema.roster import compass_vector
from sim.scenario.schema.ruleset import YARDS_IN_NAUTICAL_MILE
from sim.values.spreads import Spread, nominal

UNARMED = "it has no weapon"
MOST_PAIRS = 100_000  # of ships whose tracks are compared


def harmless_sides(battle: Prospects) -> Iterator[str]:
    """A side with no weapons is plainly meant as a target, so that is remarked on only if no side has any."""
    sides = battle.scenario.sides
    reasons = {side: why_unhurt(battle, side, [own for own in battle.members if own.side != side]) for side in sides}
    if all(reason == UNARMED for reason in reasons.values()):
        why = "; on a map, each class needs `batteries` with `bands`" * bool(battle.rules.attacks and battle.rules.map)
        yield f"no side has a weapon, so no shot is ever fired{why}"
    for side, reason in reasons.items():
        if reason and reason != UNARMED:
            yield f"{side} can never hurt {_enemies(battle, side)}: {reason}"


def sides_out_of_reach(battle: Prospects) -> Iterator[str]:
    """Only where every track is known, or every ship is too slow to close the gap."""
    scenario, ships = battle.scenario, battle.ships
    figures = (figure for own in ships for figure in (*(own.unit.position or ()), own.unit.heading))
    if (
        battle.flights
        or not battle.rules.map
        or battle.rules.momentum.law in ("steps", "dice")
        or "rout" in battle.rules.sequence
    ):
        return
    if any(isinstance(figure, Spread) for figure in figures):
        return
    has_contacts = any(side.contacts for side in scenario.sides.values())
    if not has_contacts and all(_stays_beyond(battle, side, is_sighting=True) for side in scenario.sides):
        yield "the sides never come in sight of each other, so no shot is ever fired; see their positions and headings"
        return
    for side in scenario.sides:
        is_armed = any(own.side == side and _is_armed(battle, own) for own in ships)
        if is_armed and _stays_beyond(battle, side, is_sighting=False):
            yield f"{side} can never hurt {_enemies(battle, side)}: no enemy is ever both in sight and in range"


def why_unhurt(battle: Prospects, side: str, targets: list[Member]) -> str | None:
    """Why the side's fire can hurt none of `targets`, or None if it may."""
    firers = [member for member in battle.members if member.side == side and _is_armed(battle, member)]
    if not firers:
        return UNARMED
    if {"fire", "melee"}.isdisjoint(battle.rules.sequence):
        return "`rules.sequence` has no 'fire' phase"
    if all(battle.is_late(target.earliest_minute) for target in targets):
        return "the battle ends before the enemy `arrives`"
    hit = {(built.armour_class, built.save, built.tags): built for built in (target.built for target in targets)}
    reasons: dict[str, None] = {}
    tried: set[str] = set()
    for firer in firers:
        if reason := _why_silent(battle, firer):
            reasons[reason] = None
        elif not firer.ship or (not battle.is_table and (firer.has_tubes or battle.flights)):
            return None
        elif firer.unit.class_name not in tried:
            tried.add(firer.unit.class_name)
            for battery, target in product(firer.built.batteries.values(), hit.values()):
                for reason in _why_harmless(battle, battery, target):
                    if reason is None:
                        return None
                    reasons[reason] = None
    return "; ".join(reasons)


def _enemies(battle: Prospects, side: str) -> str:
    return " or ".join(other for other in battle.scenario.sides if other != side)


def _is_armed(battle: Prospects, member: Member) -> bool:
    built = member.built
    if not member.ship:
        return bool(built.guns or built.loads.model_fields_set)
    has_flak = bool(battle.flights and built.anti_aircraft.model_fields_set)
    return bool(built.batteries) or (not battle.is_table and (member.has_tubes or has_flak))


def _why_silent(battle: Prospects, member: Member) -> str | None:
    if battle.is_late(member.earliest_minute):
        return "the battle ends before it `arrives`"
    told = [order for order in member.orders if order.fire is not None and not battle.is_order_late(order)]
    is_told_first = battle.rules.sequence[0] in ("orders", "initiative") and battle.rules.movement == "simultaneous"
    if member.ship and is_told_first and any(not order.at for order in told) and not any(order.fire for order in told):
        return "it is ordered to hold its fire (`fire = false`) from first to last"
    return None


def _why_harmless(battle: Prospects, battery: Battery, target: UnitClass) -> Iterator[str | None]:
    """For the battery, or for each of its bands."""
    if not battery.gun_count:
        yield "a battery has no `mounts`"
    elif battery.rounds_per_gun == 0:
        yield "it has no ammunition (`rounds_per_gun` is 0)"
    elif not battle.is_table or not battery.bands or battery.attack:
        yield None
    elif not battery.melee and "fire" not in battle.rules.sequence:
        yield "`rules.sequence` has no 'fire' phase"
    else:
        for band in battery.bands:
            yield _why_it_misses(battle, band, target, battery.melee) or _why_it_glances(battle, band, target)


def _why_it_misses(battle: Prospects, band: Band, target: UnitClass, is_melee: bool) -> str | None:
    combat, least, most = battle.rules.combat, 0, 0
    for modifier in combat.modifiers:
        if (modifier.applies_to == "melee") == is_melee and battle.can_be_met(modifier):
            is_sure = modifier.when == "always"
            if is_sure and not modifier.times:
                return "a modifier always multiplies its chance by 0"
            add = modifier.add * (battle.rules.morale.most_disorder if modifier.when.endswith("disordered") else 1)
            least, most = least + (add if is_sure else min(add, 0)), most + (add if is_sure else max(add, 0))
    if band.needs is None:
        return None if band.hit else "its chance to `hit` is 0"
    needs = band.needs + target.armour_class * (1 if combat.succeeds == "at-least" else -1)
    if combat.chance(needs - least) or combat.chance(needs - most):
        return None
    armour = f" against an `armour_class` of {target.armour_class}" if target.armour_class else ""
    return f"no roll of {combat.roll} can hit with `needs = {band.needs}`{armour}"


def _why_it_glances(battle: Prospects, band: Band, target: UnitClass) -> str | None:
    combat = battle.rules.combat
    if target.save is not None and combat.save.chance(target.save) > 1 - 1e-12:
        return f"a `save` of {target.save} on {combat.save.roll} never fails"
    tag = next((tag for tag in target.tags if tag in band.against), None)
    has_critical = combat.criticals and any(row.damage for row in combat.criticals.table)
    # Under morale even a hit that does no damage may start a rout.
    if (band.damage if tag is None else band.against[tag]) or has_critical or "morale" in battle.rules.sequence:
        return None
    return "its `damage` is 0" if tag is None else f"its damage `against` {tag!r} is 0"


def _stays_beyond(battle: Prospects, side: str, is_sighting: bool) -> bool:
    """Whether every enemy stays out of the side's sight or, unless `is_sighting`, out of its range."""
    own, enemies = ([ship for ship in battle.ships if (ship.side == side) == is_own] for is_own in (True, False))
    if len(own) * len(enemies) > MOST_PAIRS:
        return False
    tracks = [_track(battle, enemy, is_sighting) for enemy in enemies]
    for ship in own:
        start, run, leeway_yd = _track(battle, ship, is_sighting)
        limit_yd = min(_sight_yd(battle, ship), math.inf if is_sighting else _reach_yd(battle, ship))
        for his_start, his_run, his_leeway_yd in tracks:
            if _nearest_yd(his_start - start, his_run - run) - leeway_yd - his_leeway_yd <= limit_yd * (1 + 1e-6):
                return False
    return True


def _track(battle: Prospects, member: Member, is_unseen: bool) -> tuple[complex, complex, float]:
    """Her start, her whole run, and how far she may stray from it. With nobody in sight, any doctrine stands on."""
    assert member.ship
    unit, rules, start = member.unit, battle.rules, complex(*member.ship.position_yd)
    yards_per_knot = battle.last_minute / 60 * YARDS_IN_NAUTICAL_MILE
    speed_kn = rules.speed_kn(unit.speed, unit.pace)
    if battle.stands_on(member) and (is_unseen or unit.doctrine == "hold") and not (speed_kn and unit.arrives):
        return start, speed_kn * yards_per_knot * complex(*compass_vector(nominal(unit.heading))), 0.0
    return start, 0j, rules.speed_kn(member.built.max_speed, member.built.max_pace) * yards_per_knot


def _nearest_yd(gap: complex, run: complex) -> float:
    share = min(max(-(gap / run).real, 0.0), 1.0) if run else 0.0
    return abs(gap + share * run)


def _sight_yd(battle: Prospects, member: Member) -> float:
    weather, built = battle.scenario.weather, member.built
    may_show_farther = not battle.is_table and (battle.lights != {"day"} or weather.light_from is not None)
    if may_show_farther or isinstance(weather.visibility, Spread) or ALMANAC in battle.lights:
        return math.inf
    # A gunnery radar of no stated range sees no farther than the eye on a clear day.
    radar_yd = built.radar or CLEAR_VISIBILITY_YD["day"] * (built.fire_control == "radar")
    return max(weather.visibility_yd, radar_yd, *(change.visibility or 0 for change in weather.changes))


def _reach_yd(battle: Prospects, member: Member) -> float:
    if member.has_tubes and not battle.is_table:
        return math.inf
    batteries = member.built.batteries.values()
    by_gun = (own.gun.max_range for own in batteries if own.gun and not (battle.is_table and own.bands))
    return max((*by_gun, *(own.bands[-1].to for own in batteries if own.bands and battle.is_table)), default=0.0)
