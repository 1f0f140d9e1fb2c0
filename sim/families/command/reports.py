"""What each side has been told of where the enemy's ships are."""

import math

from sim.core.dice import Purpose, mixed, normal
from sim.core.geometry import YARDS_PER_KNOT_SECOND
from sim.core.jit import aside, rule
from sim.core.state import Status
from sim.families.command.records import Battle
from sim.families.sight.records import Report
from sim.maths import hypot


@rule
def report_on(battle: Battle, side: int, ship: int) -> Report:
    return battle.reports[side * len(battle.units) + ship]


@rule
def is_current(battle: Battle, side: int, ship: int) -> bool:
    report, tick = report_on(battle, side, ship), battle.progress.tick
    if not report.is_known:
        return False
    is_fresh = report.is_fixed or (tick - report.seen_tick) * battle.rules.tick_s < battle.constants.report_stale_s
    return report.usable_tick <= tick and is_fresh and battle.units[ship].status == Status.ACTIVE


@rule
def reckoned(battle: Battle, report: Report, ahead_s: float) -> tuple[float, float]:
    """Where she will be, if the report was right and she has held on."""
    elapsed_s = (battle.progress.tick - report.seen_tick) * battle.rules.tick_s + ahead_s
    return report.x_yd + elapsed_s * report.east_yd_s, report.y_yd + elapsed_s * report.north_yd_s


@aside
def hear_contacts(battle: Battle) -> None:
    progress, room = battle.progress, battle.plotting_room
    while room.next_contact < len(battle.contacts) and battle.contacts[room.next_contact].tick <= progress.tick:
        contact, room.next_contact = battle.contacts[room.next_contact], room.next_contact + 1
        ship, dice = battle.units[contact.unit], mixed(progress.run_dice ^ contact.name_key)
        x_yd, y_yd = (contact.x_yd, contact.y_yd) if contact.has_position else (ship.x_yd, ship.y_yd)
        east_yd, north_yd = (
            contact.error_yd * normal(dice, Purpose.START, 0),
            contact.error_yd * normal(dice, Purpose.START, 1),
        )
        file_report(battle, contact.side, contact.unit, x_yd + east_yd - ship.x_yd, y_yd + north_yd - ship.y_yd, 0.0)


@rule
def file_report(battle: Battle, side: int, index: int, off_east_yd: float, off_north_yd: float, delay_s: float) -> None:
    """Of two reports in one tick the better stands, so it cannot matter which is filed first."""
    report, ship, tick = report_on(battle, side, index), battle.units[index], battle.progress.tick
    is_worse = hypot(off_east_yd, off_north_yd) > hypot(report.off_east_yd, report.off_north_yd)
    if report.is_known and (report.is_fixed or (report.seen_tick == tick and is_worse)):
        return
    usable_tick = tick + math.ceil(delay_s / battle.rules.tick_s)
    report.usable_tick = min(report.usable_tick, usable_tick) if report.is_known else usable_tick
    report.is_known, report.seen_tick, report.off_east_yd, report.off_north_yd = True, tick, off_east_yd, off_north_yd
    report.x_yd, report.y_yd = ship.x_yd + off_east_yd, ship.y_yd + off_north_yd
    speed_yd_s = ship.speed_kn * YARDS_PER_KNOT_SECOND
    # A ship that is dodging an attack is reported on the course that she means to steer.
    report.east_yd_s, report.north_yd_s = speed_yd_s * ship.helm.east, speed_yd_s * ship.helm.north
