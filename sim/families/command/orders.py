"""How a ship obeys her orders."""

import math

from sim.core.dice import Purpose, coin, unit_dice
from sim.core.geometry import DEAD_IN_LINE, from_bow, sight_line, turned
from sim.core.jit import aside, rule, step
from sim.core.state import NOBODY, Status
from sim.core.tape import emit
from sim.families.command import order_keys as keys
from sim.families.command.events import ADOPTS, LEAVES_LINE
from sim.families.command.order_keys import OBEYS, ORDERED
from sim.families.command.records import Battle, Change, Commanded, Doctrine, Grounds, Instruction, Squadron, Unit
from sim.families.sight.lookout import nearest_within
from sim.families.sight.pairs import sight_yd


@rule
def has_orders_due(battle: Battle, told: Commanded) -> bool:
    return told.orders.next < told.orders.end and battle.orders[told.orders.next].tick <= battle.progress.tick


@aside
def take_orders(battle: Battle, unit: Unit) -> None:
    while has_orders_due(battle, unit):
        order = battle.orders[unit.orders.next]
        if unit.conduct.is_in_line or not order.is_signal:
            emit(battle, OBEYS, unit.place, unit.orders.next)
            if order.is_logged:
                emit(battle, ORDERED, unit.place, unit.orders.next)
            for place in range(order.first_instruction, order.end_instruction):
                obey(battle, unit, battle.instructions[place], order.is_signal)
        unit.orders.next += 1


@step
def signal(battle: Battle, guide: Unit, instruction: Instruction) -> None:
    """All her line obey. A turn is from the guide's course, so that they come to the same one."""
    squadron = battle.squadrons[guide.conduct.squadron]
    obey(battle, guide, instruction, True)
    for place in range(squadron.first_in_line, squadron.end_in_line):
        unit = battle.units[battle.lines[place]]
        if unit.place == guide.place or not unit.conduct.is_in_line:
            continue
        if instruction.key in (keys.TURN, keys.TURN_AWAY):
            _set_course(unit, guide.helm.ordered_east, guide.helm.ordered_north, guide.helm.tie_side)
        else:
            obey(battle, unit, instruction, True)


@step
def obey(battle: Battle, unit: Unit, instruction: Instruction, is_signal: bool) -> None:
    """An order takes the helm or the engines out of doctrine's hands, until one names a doctrine again."""
    key, value, conduct = instruction.key, int(instruction.value), unit.conduct
    gives_course = key in (keys.DOCTRINE, keys.HEADING, keys.TURN, keys.TURN_AWAY, keys.ROUTE)
    # A light craft that her commander has kept back: in a big ship's line, or in a screen.
    goes_in = conduct.awaits_chance and not conduct.is_screening and key == keys.TORPEDOES and value > 0
    has_new_task = conduct.awaits_chance and conduct.is_screening and key in (keys.RANGE, keys.TARGET)
    if goes_in or (not is_signal and (gives_course or key == keys.SPEED)):
        leave_line(battle, unit)
    if gives_course or goes_in or has_new_task:
        conduct.is_screening = conduct.awaits_chance = False
    if is_signal and gives_course:
        battle.squadrons[conduct.squadron].follows = NOBODY
    if key == keys.DOCTRINE:
        doctrine = Doctrine.ENGAGE if value == Doctrine.ENGAGE else Doctrine.WITHDRAW if value else Doctrine.HOLD
        adopt(battle, unit, doctrine, Grounds.ORDERS)
    elif key == keys.RANGE:
        conduct.preferred_range_yd, conduct.chooses_range = instruction.value, False
    elif key == keys.SMOKE:
        conduct.is_smoke_ordered, conduct.makes_smoke = True, value != 0
    elif key == keys.TORPEDOES:
        conduct.holds_torpedoes, conduct.presses_torpedoes = value < 0, value > 0
    elif key in (keys.TURNS, keys.FORMATION, keys.FOLLOWS):
        _reform(battle.squadrons[conduct.squadron], key, value)
    elif obey_as_all_do(battle, unit, instruction, sight_yd(battle, unit)) and key == keys.TARGET:
        conduct.finishes_target, unit.aim.review_tick = True, 0


@rule
def obey_as_all_do(battle: Battle, told: Commanded, instruction: Instruction, sight_yd: float) -> bool:
    """The keys that mean the same to ships and flights. Returns False for a target that is not in the battle."""
    helm, key, value = told.helm, instruction.key, instruction.value
    if key == keys.SPEED:
        helm.engines_are_ordered, helm.ordered_speed_kn = True, value
    elif key == keys.HEADING:
        _set_course(told, value, instruction.second, 0.0)
    elif key in (keys.TURN, keys.TURN_AWAY):
        turn_rad = value * (1.0 if key == keys.TURN else _side_away(battle, told, sight_yd))
        east, north = turned(told.heading_east, told.heading_north, turn_rad)
        _set_course(told, east, north, math.copysign(1.0, turn_rad))
    elif key == keys.ROUTE:
        start_route(battle, told, int(value), int(instruction.second))
    elif key == keys.FIRE:
        told.orders.holds_fire = not value
    elif key == keys.TARGET:
        if battle.units[int(value)].status == Status.IN_RESERVE:
            return False
        told.orders.named_target, told.orders.names_entry = int(value), instruction.second != 0
    return True


@rule
def start_route(battle: Battle, told: Commanded, first: int, end: int) -> None:
    """One who is lying stopped, and has not been told to, goes at her best speed."""
    helm = told.helm
    _, east, north = sight_line(told, battle.waypoints[first].x_yd, battle.waypoints[first].y_yd)
    _set_course(told, east, north, 0.0)
    told.orders.next_waypoint, told.orders.end_waypoint = first, end
    if helm.ordered_speed_kn == 0 and not helm.engines_are_ordered:
        helm.ordered_speed_kn = told.max_speed_kn


@rule
def adopt(battle: Battle, unit: Unit, doctrine: Doctrine, grounds: Grounds) -> None:
    if doctrine != unit.conduct.doctrine:
        emit(battle, ADOPTS, unit.place, doctrine, grounds)
    unit.conduct.doctrine, unit.conduct.is_following = doctrine, False
    unit.helm.is_ordered = unit.helm.engines_are_ordered = False
    unit.helm.tie_side = 0.0


@rule
def leave_line(battle: Battle, unit: Unit) -> None:
    if unit.conduct.is_in_line:
        emit(battle, LEAVES_LINE, unit.place)
    unit.conduct.is_in_line = False


@step
def guide_of(battle: Battle, squadron: int) -> int:
    """The first ship that is still in its line."""
    for place in range(battle.squadrons[squadron].first_in_line, battle.squadrons[squadron].end_in_line):
        unit = battle.units[battle.lines[place]]
        if unit.status == Status.ACTIVE and unit.conduct.is_in_line:
            return unit.place
    return NOBODY


@rule
def _set_course(told: Commanded, east: float, north: float, side: float) -> None:
    helm = told.helm
    helm.is_ordered, helm.ordered_east, helm.ordered_north, helm.tie_side = True, east, north, side
    told.orders.end_waypoint = 0


@rule
def _side_away(battle: Battle, told: Commanded, sight_yd: float) -> float:
    """1 for starboard. With no enemy in sight, or one dead ahead or astern, she tosses a coin."""
    enemy, _ = nearest_within(battle, told.place, told.side, told.x_yd, told.y_yd, sight_yd)
    if enemy != NOBODY:
        _, east, north = sight_line(told, battle.units[enemy].x_yd, battle.units[enemy].y_yd)
        starboard = from_bow(told, east, north)[1]
        if abs(starboard) >= DEAD_IN_LINE:
            return -math.copysign(1.0, starboard)
    return coin(unit_dice(told, battle.progress), Purpose.HELM_TIE)


@rule
def set_turns(squadron: Squadron, are_together: bool) -> None:
    if are_together != squadron.turns_together and squadron.change != Change.FORM:
        squadron.change = Change.KEEP_BEARINGS if are_together else Change.SORT_LINE
    squadron.turns_together = are_together


@rule
def _reform(squadron: Squadron, key: int, value: int) -> None:
    """Each ship of the line obeys a signal, so doing this twice must be the same as once."""
    squadron.chooses_turns = False
    if key == keys.FOLLOWS:
        squadron.follows, squadron.mark_followed = value, 0
    elif key == keys.TURNS:
        set_turns(squadron, value != 0)
    else:
        squadron.is_abreast, squadron.change = value != 0, Change.FORM
