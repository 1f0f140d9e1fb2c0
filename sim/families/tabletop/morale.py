"""The phases that fall to no one unit: initiative, status, routs, morale, command and rallying."""

import math

from sim.core.barrier import settle
from sim.core.damage import wound
from sim.core.dice import Purpose, roll, unit_dice
from sim.core.geometry import sight_line, squared_range
from sim.core.jit import rule, step
from sim.core.state import NOBODY, Status
from sim.core.tape import emit
from sim.families.command.records import Unit
from sim.families.sight.lookout import search
from sim.families.tabletop.disorder import set_disorder
from sim.families.tabletop.events import FALLS_BACK, RALLIES, ROUT, ROUTS
from sim.families.tabletop.records import Battle, Piece, TablePhase
from sim.families.tabletop.turns import draw_initiative


@step
def play_phase(battle: Battle, _: int) -> None:
    phase = battle.table_phases[battle.progress.phase]
    if phase == TablePhase.INITIATIVE:
        draw_initiative(battle, 0)
    elif phase == TablePhase.STATUS:
        settle(battle)
    elif phase == TablePhase.ROUT:
        _fall_back(battle)
    elif phase == TablePhase.MORALE:
        _test_morale(battle)
    else:
        for index in range(len(battle.units)):
            if battle.units[index].status == Status.ACTIVE:
                if phase == TablePhase.COMMAND:
                    _spend_points(battle, index)
                else:
                    _rally(battle, battle.units[index], battle.pieces[index])


@rule
def _fall_back(battle: Battle) -> None:
    """The beaten and the routed fall back from the nearest enemy. All choose their way before any moves."""
    for index in range(len(battle.units)):
        unit, nerve = battle.units[index], battle.pieces[index].nerve
        must_go = unit.status == Status.ACTIVE and (nerve.melee_balance < 0 or nerve.is_routing)
        nearest = search(battle, unit, False) if must_go else NOBODY
        nerve.melee_balance, nerve.is_falling_back = 0.0, nearest != NOBODY
        if nerve.is_falling_back:
            enemy = battle.units[nearest]
            _, unit.heading_east, unit.heading_north = sight_line(unit, enemy.x_yd, enemy.y_yd)
    for index in range(len(battle.units)):
        unit, nerve = battle.units[index], battle.pieces[index].nerve
        if nerve.is_falling_back:
            unit.x_yd -= battle.morale.retreat_yd * unit.heading_east
            unit.y_yd -= battle.morale.retreat_yd * unit.heading_north
            nerve.is_shaken = battle.progress.needs_muster = True
            emit(battle, FALLS_BACK, index)


@rule
def _test_morale(battle: Battle) -> None:
    """Those that have been hit or driven back test, and so do those near a friend who falls back, routs or is lost."""
    morale, tick = battle.morale, battle.progress.tick
    for index in range(len(battle.units)):
        nerve = battle.pieces[index].nerve
        nerve.is_shaken |= battle.units[index].status == Status.ACTIVE and _sees_friends_go(battle, index)
    for index in range(len(battle.units)):
        unit, piece = battle.units[index], battle.pieces[index]
        nerve = piece.nerve
        nerve.is_mourned = unit.status == Status.LOST
        if unit.status != Status.ACTIVE:
            continue
        if nerve.is_routing and tick - nerve.routed_at_tick >= morale.rout_ticks:
            wound(battle, unit, unit.life, ROUT)
        elif not nerve.is_routing and nerve.is_shaken and not _passes(battle, unit, piece):
            set_disorder(battle, index, nerve.disorder + 1)
            nerve.is_routing, nerve.routed_at_tick = nerve.disorder >= morale.routs_at, tick
            if nerve.is_routing:
                emit(battle, ROUTS, index)
        nerve.is_shaken = False
    settle(battle)


@rule
def _sees_friends_go(battle: Battle, index: int) -> bool:
    unit, near_yd = battle.units[index], battle.morale.contagion_yd
    for other in range(battle.sides[unit.side].first_unit, battle.sides[unit.side].end_unit):
        friend, nerve = battle.units[other], battle.pieces[other].nerve
        is_running = friend.status == Status.ACTIVE and (nerve.is_routing or nerve.is_falling_back)
        has_fallen = friend.status == Status.LOST and not nerve.is_mourned
        if other != index and (is_running or has_fallen) and squared_range(unit, friend) < near_yd**2:
            return True
    return False


@rule
def _passes(battle: Battle, unit: Unit, piece: Piece) -> bool:
    chance = battle.odds[piece.nerve.first_odds + piece.nerve.disorder]
    return roll(unit_dice(unit, battle.progress), Purpose.FORM, 0) < chance


@rule
def _spend_points(battle: Battle, index: int) -> None:
    """A commander steadies the most disordered of the units that he has reached, while his points last."""
    commander, side, morale = battle.units[index], battle.sides[battle.units[index].side], battle.morale
    nerve = battle.pieces[index].nerve
    for _ in range((nerve.command_points - nerve.points_spent) // morale.cost_to_rally):
        worst, most = NOBODY, -math.inf
        for other in range(side.first_unit, side.end_unit):
            friend, disorder = battle.units[other], battle.pieces[other].nerve.disorder
            if friend.status == Status.ACTIVE and disorder and squared_range(commander, friend) <= morale.command_yd**2:
                need = disorder + roll(unit_dice(friend, battle.progress), Purpose.TARGET_TIE, 0)
                if need > most:
                    worst, most = other, need
        if worst != NOBODY:
            set_disorder(battle, worst, battle.pieces[worst].nerve.disorder - 1)


@rule
def _rally(battle: Battle, unit: Unit, piece: Piece) -> None:
    """Unless it has just been hit, a routing unit tests to stop and face about, and one that stood redresses."""
    nerve, helm = piece.nerve, unit.helm
    if nerve.is_shaken:
        return
    if nerve.is_routing:
        if _passes(battle, unit, piece):
            nerve.is_routing = False
            set_disorder(battle, unit.place, min(nerve.disorder, battle.morale.routs_at - 1))
            emit(battle, RALLIES, unit.place)
            helm.ordered_east, helm.ordered_north = -unit.heading_east, -unit.heading_north
            helm.ordered_speed_kn = 0.0
    elif unit.speed_kn == 0:
        dice = unit_dice(unit, battle.progress)
        is_too_green = nerve.grade < 0 and roll(dice, Purpose.FORM, 0) >= battle.constants.green_redress
        set_disorder(battle, unit.place, nerve.disorder - (0 if is_too_green else 1 + (nerve.grade > 0)))
