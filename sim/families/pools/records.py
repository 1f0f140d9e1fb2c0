"""Records of attacks, and of the tables in which they are looked up."""

from sim.core.parts import Fixed
from sim.core.records import Record, Rows
from sim.families.tabletop import records as tabletop
from sim.scenario.dice.profiles import Reading

IMMUNE = -1


class Gauge(Record):
    reading: Reading
    least: int
    most: int
    first_weight: int  # of the figure that it totals


class Chart(Record):
    """A run of `cases`, one for each reading of its gauges."""

    first_gauge: int
    end_gauge: int
    first_case: int


class Plan(Record):
    """One battery at one band against one profile of enemy."""

    leave: Chart  # whether it may attack
    throws: Chart  # its place in `throws`


class Throw(Record):
    first_outcome: int
    end_outcome: int
    mean_damage: float
    finishes: float  # the chance that it sinks or drives off its target outright
    upsets: float  # the mean of the mounts disabled and the disorder


class Outcome(Record):
    up_to: float  # the chance of this outcome or an earlier one of its throw
    hits: int
    damage: float
    own_damage: float
    disables: int
    disorder: int
    sinks: bool
    drives_off: bool


class Standing(Record):
    """A unit's place in an order of casualties, at one life."""

    rank: int  # or IMMUNE
    is_random: bool


class Attack(Record):
    is_by_side: bool
    is_pooled: bool
    has_own_targets: bool
    first_standing: int


class Arm(Record):
    """A battery, as it makes an attack."""

    attack: int
    first_plan: int
    turns: Chart  # the volley of a fire phase in which it attacks
    volley: int = 0  # in which it is to attack in this phase
    attacked_in: int = -1  # the last fire phase in which it did


class Roller(Record):
    """A unit in a game of attacks. `weights` and `standings` have a row for each of her lives in each of their runs."""

    profile: int
    first_life: int
    absorbs: float
    cover: float = 0.0  # what she can still absorb in this move


class PartOfRound(Record):
    own_phase: int  # the place of the ruleset's phase that it is a part of
    volley: int  # of its fire phase
    ticks_gone: int  # since the move began


class Game(Record):
    has_map: bool
    profiles: int
    weakens: bool  # a unit absorbs less as she loses life


class Battle(tabletop.Battle):
    game: Fixed[Game]
    rounds: Fixed[Rows[PartOfRound]]  # one for each place in the sequence
    attacks: Fixed[Rows[Attack]]
    attack_plans: Fixed[Rows[Plan]]
    gauges: Fixed[Rows[Gauge]]
    cases: Fixed[Rows[int]]
    throws: Fixed[Rows[Throw]]
    attack_outcomes: Fixed[Rows[Outcome]]
    weights: Fixed[Rows[int]]
    standings: Fixed[Rows[Standing]]  # the first run is for a side's own losses
    arms: Rows[Arm]  # one for each battery
    rollers: Rows[Roller]  # one for each unit
