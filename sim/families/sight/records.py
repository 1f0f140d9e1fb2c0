"""Records of the weather, of what each ship sees, and of what each side has been told."""

from enum import IntEnum

import numpy as np

from sim.core.parts import Fixed
from sim.core.records import Record, Rows
from sim.core.state import NO_DICE, NOBODY
from sim.families.batteries import records as batteries
from sim.families.land import records as land
from sim.families.sight.almanac import Passage

UNCHANGED = -1.0
BANKS_IN_SCREEN = 10


class Light(IntEnum):
    DAY = 0
    DUSK = 1
    NIGHT = 2


class Means(IntEnum):
    """How a ship is made out."""

    NONE = 0
    EYE = 1
    RADAR = 2
    SILHOUETTE = 3
    GUN_FLASHES = 4
    FIRES = 5
    OWN_SEARCHLIGHT = 6
    SEARCHLIGHT = 7
    STAR_SHELL = 8


class Sky(Record):
    light: Light
    nightfall: float  # the same, with the shades between
    clear_yd: float  # how far this light lets one see
    share_kept: float  # of a visibility that was stated in another light
    moonlight: float = 0.0  # 1 under a high full moon
    # The way in which ships are seen farthest, and by what share.
    glow_east: float = 0.0
    glow_north: float = 0.0
    is_dazzling: bool = False


class Weather(Record):
    sky: Sky
    stated_yd: float
    next_change: int = 1
    cloud: float
    # All are zero if the wind is not stated.
    downwind_east: float
    downwind_north: float
    drift_east_yd_s: float
    drift_north_yd_s: float
    is_plain: bool  # as on a table top
    is_patchy: bool  # with smoke or squalls
    are_all_alert: bool = True
    least_horizon_yd: float  # of any ship
    # The most that a ship's `shows` can be.
    most_shown_at_dusk: float = 1.0
    most_shown_at_night: float = 1.0

    # These follow from the rest.
    visibility_yd: float  # the range at which a large ship is seen
    farthest_yd: float = 0.0  # at which any could be
    lost_to_smallness: float = 0.0
    horizon_stretch: float = 1.0  # more, if the stated visibility is beyond the horizon


class WeatherChange(Record):
    tick: int
    sky: Sky
    stated_yd: float = UNCHANGED
    passage: Passage = Passage.NONE


class Squall(Record):
    x_yd: float
    y_yd: float
    radius_yd: float
    visibility_yd: float


class SmokeScreen(Record):
    """A circle round all the smoke that one ship has laid."""

    x_yd: float = 0.0
    y_yd: float = 0.0
    radius_yd: float = 0.0


class Bank(Record):
    """A stretch of a smoke screen."""

    until_tick: int = 0
    x_yd: float = 0.0
    y_yd: float = 0.0
    tail_x_yd: float = 0.0
    tail_y_yd: float = 0.0


class Lookout(Record):
    """How she sees, and how she is seen."""

    radar_yd: float
    alertness: float = 1.0  # the share of each range at which her crew notice
    plainly_seen_yd: float = 0.0  # within this an alert enemy sees her, if nothing is in the way
    surely_seen_squared: float = 0.0  # its square, if every crew is alert and nothing can be in the way
    smallness: float  # 0 for a large ship, and 1 for one of no size
    horizon_yd: float
    shows: float = 0.0  # the multiple of the visibility at which a light gives her away
    shown_by: Means = Means.NONE
    is_lit: bool = False  # so that the enemy can aim at her
    trails_smoke: bool = False  # so that the enemy can follow her, though not aim at her
    wake_tick: int = 0  # no enemy can come in sight before this
    nearest: int = NOBODY
    last_found: int = NOBODY
    reported: int = NOBODY  # `nearest`, as her side has heard it: a move late


class Reckoning(Record):
    """The largest enemy that she has met, and where she reckons him to be since she lost touch."""

    quarry: int = NOBODY
    has_lost_touch: bool = False
    x_yd: float = 0.0
    y_yd: float = 0.0
    # His run in a move.
    east_yd: float = 0.0
    north_yd: float = 0.0


class Watch(Record):
    """One side's lookouts."""

    contact_tick: int = 0  # when one of its ships last had an enemy in sight
    first_block: int
    is_sorted_by_east: bool = False


class Block(Record):
    """Some ships of one side, as a run of places in `indexed`, and a box that holds them."""

    side: int
    first: int
    end: int
    west_yd: float = -np.inf
    east_yd: float = np.inf
    south_yd: float = -np.inf
    north_yd: float = np.inf


class Report(Record):
    """Where one side believes one ship to be."""

    is_fixed: bool  # an airfield, of which no report goes stale
    is_known: bool = False
    usable_tick: int = 0
    seen_tick: int = 0
    shadowed_until_tick: int = 0
    off_east_yd: float = 0.0  # its error
    off_north_yd: float = 0.0
    x_yd: float = 0.0
    y_yd: float = 0.0
    east_yd_s: float = 0.0
    north_yd_s: float = 0.0


class Contact(Record):
    """A report that the scenario hands to a side."""

    side: int
    unit: int
    tick: int
    name_key: np.uint64 = NO_DICE
    error_yd: float = 0.0
    has_position: bool = False
    x_yd: float = 0.0
    y_yd: float = 0.0


class PlottingRoom(Record):
    next_contact: int = 0
    steers_at_tick: int = 0  # when ships next steer by the reports


class Unit(batteries.Unit):
    lookout: Lookout
    reckoning: Reckoning


class Battle(land.Battle):
    units: Rows[Unit]
    weather: Weather
    weather_changes: Fixed[Rows[WeatherChange]]  # the first is the start
    squalls: Fixed[Rows[Squall]]
    smoke_screens: Rows[SmokeScreen]  # one for each ship that may lay one
    smoke_banks: Rows[Bank]  # of each screen in turn
    has_been_sighted: Rows[bool]  # one for each side and unit, if a log is kept
    watches: Rows[Watch]  # one for each side
    blocks: Rows[Block]
    indexed: Rows[int]  # each side's units, in the order of its blocks
    contacts: Fixed[Rows[Contact]]  # in order of time
    reports: Rows[Report]  # one for each side and unit, if any side can get one
    plotting_room: PlottingRoom
