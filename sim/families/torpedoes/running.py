"""A torpedo in the water: its run, the ships that comb its track, and its burst."""

import math

from sim.core.dice import Dice, Purpose, mixed, roll, unit_dice
from sim.core.geometry import YARDS_PER_KNOT_SECOND, from_bow, squared_to, turned
from sim.core.jit import aside, rule, step
from sim.core.state import NOBODY, Status, Ticket
from sim.core.tape import emit
from sim.core.tickets import Wave, drop_ticket
from sim.families.batteries.events import TORPEDO
from sim.families.command.records import Unit
from sim.families.hulls import harm
from sim.families.hulls.records import Hull
from sim.families.land.shore import is_land_between, share_to_shore
from sim.families.sight.weather import by_light
from sim.families.torpedoes.events import COMBS, WAKE
from sim.families.torpedoes.records import Battle, Torpedo
from sim.maths import power

REFERENCE_WARHEAD_LB = 500.0


@step
def run_torpedoes(battle: Battle, _: int) -> None:
    if battle.progress.shots_under_way:
        for index in range(len(battle.torpedoes)):
            if battle.torpedoes[index].is_running:
                _run(battle, index)


@step
def reroll_warheads(battle: Battle, _: int) -> None:
    """A torpedo in the water keeps its course. Whether it is a dud, and what it does, has yet to happen."""
    for torpedo in battle.torpedoes:
        torpedo.dice = mixed(torpedo.dice ^ battle.progress.run_dice)


@rule
def _run(battle: Battle, index: int) -> None:
    """Run for a tick, after the ships have moved, as far as the shore. The first enemy hull in its way is struck."""
    torpedo = battle.torpedoes[index]
    tubes, side = battle.tubes[torpedo.unit], battle.units[torpedo.unit].side
    run_yd = min(tubes.speed_yd_s * battle.rules.tick_s, tubes.range_yd - torpedo.run_yd)
    struck, soonest = NOBODY, math.inf
    if len(battle.shore):
        soonest = share_to_shore(battle, torpedo.x_yd, torpedo.y_yd, run_yd * torpedo.east, run_yd * torpedo.north)
    for place in range(len(battle.hulls)):
        ship = battle.units[place]
        if ship.side != side and ship.status == Status.ACTIVE:
            when = _meeting(torpedo, run_yd, ship, battle.hulls[place], battle.rules.tick_s)
            if when < soonest:
                struck, soonest = place, when
    run_yd *= min(soonest, 1.0)
    torpedo.x_yd, torpedo.y_yd = torpedo.x_yd + run_yd * torpedo.east, torpedo.y_yd + run_yd * torpedo.north
    torpedo.run_yd += run_yd
    emit(battle, WAKE, torpedo.unit, index, torpedo.x_yd, torpedo.y_yd)
    if struck != NOBODY:
        ticket = drop_ticket(battle, TORPEDO, Wave.STRIKES, side, torpedo.unit, struck, torpedo.dice)
        ticket.range_yd, ticket.rounds, ticket.is_beyond_recall = torpedo.run_yd, 1, True
        ticket.hits = roll(torpedo.dice, Purpose.HIT, 0) >= battle.constants.torpedo_duds
    if soonest <= 1 or torpedo.run_yd >= tubes.range_yd - 1:
        torpedo.is_running = False
        battle.progress.shots_under_way -= 1


@rule
def _meeting(torpedo: Torpedo, run_yd: float, ship: Unit, hull: Hull, tick_s: float) -> float:
    """The share of this tick at which it crosses her waterline, taken as an ellipse, or infinity if it does not."""
    ship_run_yd = ship.speed_kn * YARDS_PER_KNOT_SECOND * tick_s
    east_yd, north_yd = torpedo.x_yd - ship.x_yd, torpedo.y_yd - ship.y_yd
    if squared_to(east_yd, north_yd) > (run_yd + abs(ship_run_yd) + hull.length_yd) ** 2:
        return math.inf
    # Under helm she has come along a chord, and has made only part of her turn when it arrives.
    swing_rad = ship.handling.swing_rad
    chord_east, chord_north = turned(ship.heading_east, ship.heading_north, -swing_rad / 2)
    east_yd, north_yd = east_yd + ship_run_yd * chord_east, north_yd + ship_run_yd * chord_north
    by_east, by_north = (
        run_yd * torpedo.east - ship_run_yd * chord_east,
        run_yd * torpedo.north - ship_run_yd * chord_north,
    )
    to_come = 1 - _nearest_at(east_yd, north_yd, by_east, by_north)
    bow_east, bow_north = turned(ship.heading_east, ship.heading_north, -swing_rad * to_come)
    # In her own frame, scaled so that she is a circle of radius 1.
    along, across = 2 / hull.length_yd, 2 / hull.beam_yd
    x, y = (east_yd * bow_east + north_yd * bow_north) * along, (east_yd * bow_north - north_yd * bow_east) * across
    dx, dy = (by_east * bow_east + by_north * bow_north) * along, (by_east * bow_north - by_north * bow_east) * across
    when = _nearest_at(x, y, dx, dy)
    return when if squared_to(x + when * dx, y + when * dy) <= 1 else math.inf


@rule
def _nearest_at(x: float, y: float, dx: float, dy: float) -> float:
    """The share of a step from (x, y) at which it is nearest to the origin."""
    return min(max(-(x * dx + y * dy) / max(dx * dx + dy * dy, 1e-12), 0.0), 1.0)


@aside
def comb(battle: Battle, unit: Unit) -> None:
    """She turns parallel to the nearest threatening track, towards or away, until it has passed."""
    constants, progress, threat = battle.constants, battle.progress, NOBODY
    nearest_yd = by_light(
        battle, constants.track_seen_by_day_yd, constants.track_seen_at_dusk_yd, constants.track_seen_at_night_yd
    )
    for index in range(len(battle.torpedoes)):
        torpedo = battle.torpedoes[index]
        if torpedo.is_running and battle.units[torpedo.unit].side != unit.side:
            east_yd, north_yd = unit.x_yd - torpedo.x_yd, unit.y_yd - torpedo.y_yd
            to_run_yd = east_yd * torpedo.east + north_yd * torpedo.north
            wide_yd = abs(east_yd * torpedo.north - north_yd * torpedo.east)
            is_threat = 0 < to_run_yd < nearest_yd and wide_yd < constants.threatening_track_yd
            if is_threat and not is_land_between(battle, unit.x_yd, unit.y_yd, torpedo.x_yd, torpedo.y_yd):
                threat, nearest_yd = index, to_run_yd
    alertness = by_light(
        battle, constants.sees_track_by_day, constants.sees_track_at_dusk, constants.sees_track_at_night
    )
    if threat != NOBODY and _is_seen(battle, unit, alertness):
        torpedo = battle.torpedoes[threat]
        way = math.copysign(1.0, from_bow(unit, torpedo.east, torpedo.north)[0])
        unit.emergency.east, unit.emergency.north = way * torpedo.east, way * torpedo.north
        passes_in_s = nearest_yd / battle.tubes[torpedo.unit].speed_yd_s
        unit.emergency.until_tick = progress.tick + max(
            int((passes_in_s + constants.combs_on_s) / battle.rules.tick_s + 0.5), 1
        )
        emit(battle, COMBS, unit.place)


@rule
def _is_seen(battle: Battle, unit: Unit, chance_in_half_minute: float) -> bool:
    missed = power(1 - chance_in_half_minute, battle.rules.move_s / 30) if chance_in_half_minute < 1 else 0.0
    return roll(unit_dice(unit, battle.progress), Purpose.LOOKOUT, 0) >= missed and not unit.is_wreck


@rule
def explode_under_water(battle: Battle, ticket: Ticket, dice: Dice, warhead_lb: float, share: float) -> None:
    constants, hull = battle.constants, battle.hulls[ticket.target]
    battle.units[ticket.target].shooting.torpedoes_taken += 1
    size = share * power(warhead_lb / REFERENCE_WARHEAD_LB, constants.warhead_weight_power) * hull.torpedo_weakness
    blow = constants.torpedo_damage * size * harm.luck_of_burst(dice, constants.torpedo_damage_spread)
    if roll(dice, Purpose.WHERE, 0) < constants.torpedo_hits_on_ends:
        blow = _strike_an_end(battle, ticket, dice, blow)
    else:
        harm.reach_vitals(battle, ticket, dice, blow, constants.torpedo_magazine_weight, constants.torpedo_flooding)
    if roll(dice, Purpose.SYSTEM, 0) < constants.torpedo_hits_on_steering:
        harm.jam_helm(battle, ticket, dice)
        if roll(dice, Purpose.SYSTEM, 4) < constants.rudder_wrecked:
            hull.engines *= constants.steering_by_engines
        else:
            harm.flood(battle, ticket, constants.shaft_flooding * blow)


@rule
def _strike_an_end(battle: Battle, ticket: Ticket, dice: Dice, blow: float) -> float:
    """Even a destroyer can lose her bow or her stern and live, though it slows her. Returns the damage."""
    constants = battle.constants
    blow = min(blow, constants.greatest_blow * battle.units[ticket.target].full_life)
    harm.wreck(battle, ticket, blow * (1 - constants.torpedo_flooding))
    harm.flood(battle, ticket, blow * constants.torpedo_flooding)
    harm.hit_machinery(battle, ticket, dice, blow, False)
    return blow
