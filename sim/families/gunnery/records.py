"""Records of guns and their fire control. Armour is in inches of Krupp plate."""

from sim.core.parts import Fixed, Private
from sim.core.records import Record, Rows
from sim.core.state import NOBODY
from sim.families.hulls import records as hulls


class RangeRow(Record):
    """One line of a gun's range table."""

    fall_cotangent: float
    flight_s: float
    belt_in: float  # pierced on an upright side that faces the gun
    deck_in: float


class Ordnance(Record):
    """A battery's guns and their fire control."""

    first_row: int
    rows_per_yd: float
    loading_s: float
    wait: float  # between ranging salvos, in times of flight and reading
    failing: float  # the share that each round fired adds to the time between salvos
    hit_value: float
    breaking_up: float  # the share of its shells that burst or shatter on armour that they should pierce
    control_error: float
    far_error_per_yd: float
    laying: float  # multiplies the ship's error in aim
    magazine: int  # rounds, shared among its mounts
    is_main: bool
    aims_by_radar: bool
    armour_in: float
    exposure: float  # the share of hits on her mounts that fall on this battery or an earlier one

    next_salvo_s: float = 0.0
    target: int = NOBODY
    variance: float = 0.0  # of the range that is set on the sights, in square yards
    # As they stood at the last salvo.
    fired_at_s: float = 0.0
    range_yd: float = 0.0
    own_turned_rad: float = 0.0
    target_turned_rad: float = 0.0


class Platform(Record):
    """A ship as it bears on her own shooting and on the enemy's."""

    main_battery: int
    control_error: float  # by her fire control's generation, and then by hits on it
    laying_rad: float
    form: float  # multiplies all her errors: skill, and then luck on the day
    pace: float  # multiplies the time between her salvos
    funnel_smoke: float
    makes_smoke: bool
    evasion: float
    elusiveness: float  # multiplies the enemy's errors, since a small ship is hard to range on and to lay on
    shock: float = 0.0  # the hits of the last minutes, each as the share of her life that it could have taken
    shock_kept: float  # from one barrier to the next


class Shortfall(Record):
    """What a shell that is light for its target does, as a share of its due."""

    adequacy: float
    share: float


class Battle(hulls.Battle):
    range_rows: Fixed[Rows[RangeRow]]
    ordnance: Rows[Ordnance]  # one for each battery
    platforms: Rows[Platform]  # one for each unit
    shortfalls: Private[Rows[Shortfall]]  # those last worked out
