"""Records that only table-top rules use."""

import math
from enum import IntEnum

from sim.core.parts import Fixed
from sim.core.records import Record, Rows
from sim.core.state import NOBODY
from sim.families.table_fire import records as table_fire


class Law(IntEnum):
    RATE = 0
    SIGNAL = 1
    STEPS = 2
    DICE = 3
    FREE = 4


class TablePhase(IntEnum):
    """What a phase of the sequence is for, beyond what the core knows."""

    PLAIN = 0
    MELEE = 1
    STATUS = 2
    INITIATIVE = 3
    ROUT = 4
    MORALE = 5
    COMMAND = 6
    RALLY = 7


class Condition(IntEnum):
    """When a modifier applies. Those that compare something do so with its `threshold`."""

    ALWAYS = 0
    RANGE_OVER = 1
    TARGET_END_ON = 2
    FROM_BEHIND = 3
    TARGET_FASTER = 4
    FIRER_FASTER = 5
    MOVED = 6
    FIRST_SALVO = 7
    FIRER_DAMAGED = 8
    TARGET_DAMAGED = 9
    DISORDERED = 10
    TARGET_DISORDERED = 11
    CHARGING = 12
    GREEN = 13
    CRACK = 14
    NIGHT = 15


class Pacing(Record):
    """The momentum law, where it is not a rate, and the ground."""

    law: Law
    step_yd: float  # for one pace, or one pip of a die
    step_kn: float
    faster: float
    slower: float
    least: float
    stops_from: float
    reverses: bool
    charge_dice: float
    stumbles_on: int
    first_fraction: float
    fraction: float

    cell_yd: float
    turns: int  # points of the compass in a move
    whim: float
    spin_recovery: float
    collision_yd: float
    collision_chance: float
    collision_damage: float


class CompassPoint(Record):
    """A way that a unit may face on a grid, and the step to the next cell that way."""

    east: float
    north: float
    step_east_yd: float
    step_north_yd: float
    cost: float  # of that step, in cells
    share_of_pace: float  # that the wind allows
    precedence: float  # for a course that lies halfway between two


class Combat(Record):
    """A roll's chances open `odds`: of meeting each number from one under its least to one over its most."""

    least: int
    most: int
    wants_low: bool
    critical_roll: float  # the chance of one
    critical_share: float  # of hits, where no roll decides it
    slowing: float
    removed_at: float


class Modifier(Record):
    condition: Condition
    threshold: float
    is_negated: bool
    is_for_melee: bool
    adds: int
    times: float


class Critical(Record):
    up_to: float  # the chance of this row or an earlier one
    damage: float
    mounts: int
    speed_kept: float
    most_kn: float
    disorder: int
    spins: bool


class Morale(Record):
    """The rules of morale."""

    routs_at: int
    most_disorder: int
    retreat_yd: float
    contagion_yd: float
    rout_ticks: int
    cost_to_rally: int
    command_yd: float


class Turns(Record):
    """How play goes round the table."""

    is_by_cards: bool
    fires_by_initiative: bool
    aims_afresh: bool  # in each fire phase, since the last orders are stale by then
    long_move_ticks: int
    yards_per_knot: float  # in a move


class Initiative(Record):
    precedence: float
    draw: float = 0.0
    turn: int = 0


class DiceBand(Record):
    """What a band has besides its chance and damage."""

    is_rolled: bool
    needs: int
    disorder: int
    first_damage: int  # in `band_damage`, where it has one for each armour


class Hardiness(Record):
    armour: int  # which of the scenario's sets of tags it has
    armour_class: int
    unsaved: float
    sound_speed_kn: float
    most_kn: float  # as critical hits have left it


class Nerve(Record):
    grade: int  # -1 for green, 1 for crack
    command_points: int
    points_spent: int = 0  # on orders, in this command phase
    first_odds: int  # its chances in `odds` of passing a test of morale, by its disorder
    disorder: int
    is_shaken: bool = False
    is_mourned: bool = False  # its friends have tested for its loss
    melee_balance: float = 0.0
    routed_at_tick: int = 0
    is_routing: bool = False
    is_falling_back: bool = False


class Piece(Record):
    """A unit as a piece on the table."""

    pace: float = 0.0
    has_stopped: bool = False  # at the end of its last move, whatever its pace in it
    is_changing_speed: bool = False
    signal_from_kn: float = 0.0
    answered_kn: float = math.inf  # the last speed signalled that it has reached
    point: int = 0
    goal: int = 0  # the point that it is turning to
    turns_left: int = 0
    plotted_point: int = NOBODY  # that a ship is to end the move on, where her course lies between two
    cells_before_turn: float = 0.0
    off_track_yd: float = 0.0  # to starboard of that course
    cells_owed: float = 0.0
    run_yd: float = 0.0  # left to go in this move
    halt_yd: float = math.inf  # the most that it means to go
    contact_yd: float
    is_charging: bool = False
    fuel: float
    is_spinning: bool = False
    last_target: int = NOBODY
    hardiness: Hardiness
    nerve: Nerve


class Battle(table_fire.Battle):
    table_phases: Fixed[Rows[TablePhase]]  # one for each place in the sequence
    turns: Fixed[Turns]
    pacing: Fixed[Pacing]
    compass: Fixed[Rows[CompassPoint]]
    combat: Fixed[Combat]
    dice_bands: Fixed[Rows[DiceBand]]  # one for each band
    band_damage: Fixed[Rows[float]]
    modifiers: Fixed[Rows[Modifier]]
    criticals: Fixed[Rows[Critical]]
    morale: Fixed[Morale]
    odds: Fixed[Rows[float]]
    initiatives: Rows[Initiative]  # one for each side
    pieces: Rows[Piece]  # one for each unit
