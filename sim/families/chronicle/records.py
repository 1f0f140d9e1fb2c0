"""What was last noted of each unit, so that only changes go on the tape."""

from enum import IntEnum

from sim.core.records import Record, Rows
from sim.core.state import NOBODY
from sim.families.air import records as air
from sim.families.pilotage import records as pilotage
from sim.families.tabletop import records as tabletop

NOT_NOTED = -2


class Duty(IntEnum):
    """What has a ship's helm."""

    WRECK = 0
    AGROUND = 1
    JAMMED = 2
    EVADING = 3
    ROUTING = 4
    IN_LINE = 5
    ASTERN_OF_SQUADRON = 6
    SCREENING = 7
    ROUTE = 8
    COURSE = 9
    HOLDING = 10
    WITHDRAWING = 11
    RALLYING = 12  # a commander of troops
    ENGAGING = 13
    HUNTING = 14  # for an enemy who has gone from sight
    SEEKING = 15


class NotedDuty(Record):
    duty: int = NOT_NOTED  # a ship's `Duty`, or a flight's `Mission`
    task: int = 0  # a flight's
    leader: int = NOBODY
    target: int = NOBODY
    range_yd: float = 0.0


class NotedHarm(Record):
    max_speed_kn: float = 0.0
    guns_lost: int = NOT_NOTED
    is_burning: bool = False
    is_flooding: bool = False
    is_jammed: bool = False


class NotedStand(Record):
    is_noted: bool = False
    x_yd: float = 0.0
    y_yd: float = 0.0
    east: float = 0.0
    north: float = 0.0
    speed_kn: float = 0.0


class NotedView(Record):
    """One side's, of one ship or flight."""

    is_in_sight: bool = False
    seen_by: int = NOBODY  # the ship that last saw him, and so is the likeliest to see him still
    report_tick: int = NOT_NOTED


class Battle(air.Battle, tabletop.Battle, pilotage.Battle):
    noted_duties: Rows[NotedDuty]  # one for each ship and flight
    noted_harms: Rows[NotedHarm]  # one for each ship
    noted_stands: Rows[NotedStand]  # one for each piece of a table-top game
    noted_views: Rows[NotedView]  # one for each side and each ship or flight
