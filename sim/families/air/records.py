"""Records that only battles with aircraft use."""

from enum import IntEnum

from sim.core import state
from sim.core.dice import Dice
from sim.core.records import Record, Rows
from sim.core.state import NOBODY
from sim.families.command import records as command
from sim.families.gunnery import records as gunnery
from sim.families.torpedoes import records as torpedoes

SORTIES_KEPT = 16  # Few flights fly so many in one battle.


class Mission(IntEnum):
    SEARCH = 0
    STRIKE = 1
    ESCORT = 2
    PATROL = 3
    SWEEP = 4
    RETURN = 5


class Task(IntEnum):
    """How far a flight in the air has got with its mission."""

    OUTBOUND = 0
    CASTING_ABOUT = 1
    ATTACKING = 2
    HOMING = 3


class Attack(IntEnum):
    NONE = 0
    DIVE = 1
    LEVEL = 2
    TORPEDO = 3


class Airframe(Record):
    """A flight's aircraft and crews. Firepower and toughness are 1 for a fighter of 1941."""

    sound_speed_kn: float
    stall_kn: float
    cruise_kn: float
    gain_kn: float
    loss_kn: float
    climb_ft_s: float
    turn_rad: float  # the most in a tick
    turn_cosine: float
    turn_sine: float
    endurance_s: float
    radar_yd: float
    firepower: float
    rear_guns: float
    toughness: float
    full_bursts: float  # seconds of fire
    skill: float
    only_glides: bool


class Payload(Record):
    """What it can carry. The figures of a load that it cannot are 0."""

    bombing: Attack = Attack.NONE  # how it would drop bombs
    bombs_each: int = 0
    bomb_lb: float = 0.0
    torpedo_yd_s: float = 0.0
    warhead_lb: float = 0.0
    release_kn: float = 0.0
    duds: float = 0.0


class Briefing(Record):
    mission: Mission
    usual_mission: Mission  # for its later sorties, if it starts on its way home
    load: Attack
    home: int
    needs_airfield: bool
    guards: int  # a ship
    escorts: int  # a flight
    cruise_ft: float
    launch_tick: int
    has_launch_time: bool  # so it goes then, by night too, with or without a report
    most_sorties: int
    course_east: float
    course_north: float
    course_error_rad: float
    radius_yd: float
    has_sector: bool
    spoke_rad: float  # between the aircraft of a search
    first_ammunition: float  # a share
    splits: bool
    waits_for_escort: bool
    rearms: bool


class OnDeck(Record):
    ready_tick: int = 0
    is_spotted: bool = False
    is_changing_load: bool = False
    is_launching: bool = False  # it takes off when the deck is next free


class Height(Record):
    """What it climbs or dives to, as the helm is what it turns to."""

    helm_ft: float = 0.0
    rise_ft_s: float = 0.0  # in the last tick
    ordered_ft: float = 0.0
    is_ordered: bool = False


class Sortie(Record):
    task: Task = Task.OUTBOUND
    fuel_s: float = 0.0  # at cruising speed
    bursts: float = 0.0
    set_out_with: int = 0
    aborted: int = 0  # of its aircraft, damaged and of no more use
    armed: int = 0
    aim_form: float = 0.0
    fighting_form: float = 0.0
    wake_tick: int = 0  # it can neither see nor be seen before this
    sees_ships: bool = False
    quarry: int = NOBODY  # a ship
    approach_east: float = 0.0
    approach_north: float = 0.0
    approach_ft: float = 0.0
    is_committed: bool = False  # to its run
    next_release_s: float = 0.0
    chance: float = 0.0  # that each weapon hits, from its first release
    flak_met: float = 0.0  # on its way in
    foe: int = NOBODY  # a flight
    overtakes: bool = False  # it can be up with its foe by the end of this move
    cohesion: float = 1.0  # the share of its fighters that no fight has scattered
    rattled: float = 0.0  # the most harriers to each of its aircraft that it has met on its way in, up to 1


class Route(Record):
    from_x_yd: float = 0.0
    from_y_yd: float = 0.0
    to_x_yd: float = 0.0
    to_y_yd: float = 0.0
    drift_east: float = 0.0  # its error in navigation, as shares of the distance flown
    drift_north: float = 0.0
    sent_at: int = NOBODY  # a ship
    hoped_for: float = 0.0  # her worth
    best_sent_at: float = 0.0
    briefed_tick: int = 0


class Posted(Record):
    """Set between the stages of a move, for other flights to read."""

    task: Task = Task.OUTBOUND
    foe: int = NOBODY
    is_detected: bool = False
    pursuers: int = 0  # fighters that are making for it
    harriers: float = 0.0  # those that have reached it, and are not scattered
    harrier: int = NOBODY  # the strongest flight of them
    fighting: int = NOBODY  # the foe that it has reached


class Tally(Record):
    sorties: int = 0
    kills: int = 0
    bomb_hits: int = 0
    torpedo_hits: int = 0
    shot_down: int = 0
    ditched: int = 0
    lost_with_ship: int = 0
    aboard: int = 0
    airborne: int = 0


class Flight(state.Flight, command.Commanded):
    altitude_ft: float
    height: Height
    sortie: Sortie
    posted: Posted
    route: Route
    airframe: Airframe
    briefing: Briefing
    payload: Payload
    on_deck: OnDeck
    tally: Tally


class AirDefence(Record):
    """A ship as airmen see her."""

    value: float
    is_airfield: bool
    warning_yd: float
    # Her flak in each layer. A cruiser of 1942 has 1 in all.
    heavy: float
    medium: float
    light: float
    raiders: int = 0  # flights that are attacking her
    nearest_raider: int = NOBODY  # of those, if there are any
    bombs_taken: int = 0


class Deck(Record):
    unit: int
    recovers_first: bool
    closed_until_tick: int
    busy_until_tick: int = 0
    alert_until_tick: int = 0
    first_flight: int = 0  # in `air_groups`
    end_flight: int = 0


class Sky(Record):
    flights_aloft: int = 0  # the rows of `aloft` that are in use
    flights_detected: int = 0  # and of `detected`
    was_raid_on: bool = False
    was_fight_on: bool = False


class Battle(gunnery.Battle, torpedoes.Battle):
    flights: Rows[Flight]
    aloft: Rows[int]  # see `rosters`
    detected: Rows[int]
    decks: Rows[Deck]
    air_groups: Rows[int]  # deck by deck
    defences: Rows[AirDefence]  # one for each unit
    sky: Sky
    strike_dice: Rows[Dice]  # for each side, by the number of the sortie
