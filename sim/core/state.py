"""The records that every battle has.

A record refers to others by their place in the battle's arrays. `first_x` and `end_x` bound a run of them, as in
`range`. Headings and bearings are unit vectors, so that steering needs no trigonometry.
"""

from enum import IntEnum

import numpy as np

from sim.core.records import Record, Shared

NOBODY = -1
NO_DICE = np.uint64(0)


class Phase(IntEnum):
    ORDERS = 0
    MOVE = 1
    FIRE = 2
    DAMAGE = 3
    OTHER = 4  # a family's own


class Status(IntEnum):
    ACTIVE = 0
    LOST = 1
    IN_RESERVE = 2
    AWAITED = 3
    ESCAPED = 4
    ABOARD = 5


class Fate(IntEnum):
    """What has become of a ticket."""

    DROPPED = 0
    HELD = 1
    LANDED_AT_ONCE = 2
    LANDED_AT_BARRIER = 3
    VOID_SHIP_SUNK = 4
    VOID_MOUNT_DISABLED = 5
    VOID_SHOT_DOWN = 6


class Rules(Record):
    """The ruleset's clock, and how it lands hits."""

    tick_s: float
    move_s: float
    ticks_per_move: int
    ticks_per_move_phase: int
    last_tick: int
    takes_turns: bool = False
    turns: int = 1  # in each move phase
    hits_land_at_once: bool
    defers_status: bool = False  # to a phase of its own
    # A miss matters in the queue only if it can be void or will be logged. Otherwise it need not be sorted.
    queues_misses: bool


class Progress(Record):
    """How far the battle has come."""

    run_dice: np.uint64 = NO_DICE
    day_dice: np.uint64 = NO_DICE  # the run's first, for luck that holds all day and that a branch therefore keeps
    tick: int = 0
    phase: int = 0  # its place in the sequence
    turn: int = 0
    end_tick: int = 0  # of the move phase
    moves_as_one: int = 1  # more, in a long move
    moves_done: int = 0  # of those
    queued: int = 0
    fire_phases: int = 0  # that have been played since the last barrier
    needs_muster: bool = False
    # Unless some ship breaks off by her side's strength, that need be counted only when one is lost.
    watches_damage: bool = False
    fastest_ship_kn: float
    # A battle is not settled while either of these holds.
    shots_under_way: int = 0
    is_any_sinking: bool = False

    ending: int = 0  # why it is over, once it is
    outcome: int = 0  # the winning side; after the sides come draw, then undecided
    duration_s: float = 0.0
    unit_ticks: int = 0


class Side(Record):
    first_unit: int
    end_unit: int
    has_ships: bool  # other than reserves
    name_key: np.uint64
    ticket_rank: float

    share_lost: float = 0.0  # of its life
    life_in_action: float = 0.0
    is_outmatched: bool = False
    units_left: int = 0
    wrecks: int = 0  # among those
    units_escaped: int = 0
    points: float = 0.0
    ships_lost: int = 0
    aircraft_lost: int = 0


class Fortune(Record):
    """How a ship's or a flight's battle has gone."""

    ticks_stepped: int = 0
    cause: int = 0  # of the last harm done to her
    harmed_by: int = NOBODY
    wrecked_at_tick: int = 0
    lost_at_tick: int = 0
    lost: int = 0  # herself, or a flight's aircraft
    crippled: int = 0
    afloat_s: float = 0.0
    fighting_s: float = 0.0


class Mover(Record):
    """What ships and flights have in common."""

    status: Status
    x_yd: float
    y_yd: float
    heading_east: float
    heading_north: float
    speed_kn: float
    max_speed_kn: float

    place: int  # among the ships and then the flights
    side: int
    name_key: np.uint64
    dice_key: np.uint64 = NO_DICE  # her name, the seed and the run
    points: float
    is_fighter: bool
    arrival_tick: int
    fortune: Fortune


class Unit(Mover, Shared):
    """A ship, or under table fire a body of troops or a single aircraft."""

    turn: int = 0  # in which she moves
    is_troops: bool
    is_aircraft: bool

    full_life: float
    per_full_life: float
    life: float
    standing_life: float  # as of the last change of status
    is_doomed: bool = False  # her life is gone, and her status has yet to follow
    is_crippled: bool = False
    is_wreck: bool = False  # out of the fight for good, and sinking
    last_hit_by: int  # a side


class Flight(Mover, Shared):
    aircraft: int


class Ticket(Record):
    """One weapon's fire in one phase. `unit` and `target` are places among the ships and then the flights."""

    rank: float
    weapon: int
    side: int
    unit: int
    mount: int
    target: int
    range_yd: float
    row: int  # the band, the row of the range table, or the battery that makes an attack
    outcome: int  # of an attack, once it is rolled
    dice: np.uint64
    chance: float
    times: float  # the factor that modifiers put on that chance
    rounds: int
    hits: int
    is_beyond_recall: bool  # so the firer's loss cannot void it

    fate: Fate
    strength: float  # the share of its damage that the firer can still deal
    damage: float
    mounts_disabled: int
    effects: int  # a bit for each effect
    saves: int
    criticals: int  # a bit for each row of the table


class Landed(Record):
    """What one barrier has brought a ship or a flight, for the log."""

    hits: int = 0
    damage: float = 0.0
    mounts_disabled: int = 0


class Term(Record):
    """One word of the battle's memory, which adds to one column of its results."""

    column: int
    word: int
