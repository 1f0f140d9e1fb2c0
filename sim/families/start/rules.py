"""Drawing the start of a run, and admitting arrivals."""

import math

from sim.core import battle as core
from sim.core.dice import Dice, Purpose, branch, mixed, normal, roll
from sim.core.geometry import rotated
from sim.core.jit import aside, rule, step
from sim.core.state import NOBODY, Status
from sim.core.tape import emit
from sim.families.movement.events import ARRIVES
from sim.families.movement.records import Steered, Unit
from sim.families.start.records import Battle, Draw, Shape, Station, Uncertain
from sim.maths import cos_and_sin

MOST_REDRAWS = 10_000


@step
def draw_start(battle: Battle, _: int) -> None:
    for index in range(len(battle.draws)):
        place = battle.draws[index].place
        if place >= len(battle.units):
            _note_station(battle.flights[place - len(battle.units)], battle.undrawn[index])
        elif place != NOBODY:
            _note_station(battle.units[place], battle.undrawn[index])
    for draw in battle.draws:
        value = drawn(draw, mixed(battle.progress.run_dice ^ draw.name_key))
        if draw.what == Uncertain.VISIBILITY:
            battle.weather.stated_yd = battle.weather.visibility_yd = max(value, 0.0)
        elif draw.place >= len(battle.units):
            _apply(battle.flights[draw.place - len(battle.units)], draw, value, battle.rules.tick_s)
        else:
            _apply(battle.units[draw.place], draw, value, battle.rules.tick_s)


@step
def redraw_arrivals(battle: Battle, _: int) -> None:
    """When and where each that is still awaited will come."""
    for index in range(len(battle.draws)):
        place = battle.draws[index].place
        if place >= len(battle.units):
            _redraw(battle, battle.flights[place - len(battle.units)], index)
        elif place != NOBODY:
            _redraw(battle, battle.units[place], index)


@step
def admit_arrivals(battle: Battle, _: int) -> None:
    for unit in battle.units:
        if unit.status == Status.AWAITED and unit.arrival_tick <= battle.progress.tick:
            admit(battle, unit)


@step
def admit(battle: Battle, unit: Unit) -> None:
    progress = battle.progress
    unit.status, progress.needs_muster = Status.ACTIVE, True
    progress.fastest_ship_kn = max(progress.fastest_ship_kn, unit.handling.fastest_kn)
    emit(battle, ARRIVES, unit.place)


@rule
def drawn(draw: Draw, dice: Dice) -> float:
    if draw.form == Shape.NORMAL:
        return draw.middle + draw.deviation * normal(dice, Purpose.START, 0)
    share, width = roll(dice, Purpose.START, 0), draw.high - draw.low
    if draw.form == Shape.UNIFORM:
        return draw.low + share * width
    if share * width < draw.middle - draw.low:
        return draw.low + math.sqrt(share * width * (draw.middle - draw.low))
    return draw.high - math.sqrt((1 - share) * width * (draw.high - draw.middle))


@aside
def drawn_after(battle: core.Battle, draw: Draw, ticks: int, otherwise: int) -> int:
    """A time in ticks, given that it is more than `ticks`. One that is too far in the tail stays as it was."""
    dice = mixed(battle.progress.run_dice ^ draw.name_key)
    for attempt in range(MOST_REDRAWS):
        redrawn = math.ceil(drawn(draw, branch(dice, attempt)) * 60 / battle.rules.tick_s - 1e-6)
        if max(redrawn, 0) > ticks:
            return max(redrawn, 0)
    return otherwise


@rule
def _note_station(unit: Steered, station: Station) -> None:
    station.x_yd, station.y_yd, station.east, station.north = (
        unit.x_yd,
        unit.y_yd,
        unit.heading_east,
        unit.heading_north,
    )


@rule
def _redraw(battle: Battle, unit: Steered, index: int) -> None:
    """Her draws lie together, and that of her arrival is the last."""
    draw, station = battle.draws[index], battle.undrawn[index]
    if unit.status != Status.AWAITED:
        return
    if draw.what == Uncertain.ARRIVAL:
        if unit.arrival_tick > battle.progress.tick:
            unit.arrival_tick = drawn_after(battle, draw, battle.progress.tick, unit.arrival_tick)
        return
    if index == 0 or battle.draws[index - 1].place != draw.place:
        unit.x_yd, unit.y_yd = station.x_yd, station.y_yd
    if draw.what == Uncertain.HEADING:
        unit.heading_east, unit.heading_north = station.east, station.north
    _apply(unit, draw, drawn(draw, mixed(battle.progress.run_dice ^ draw.name_key)), battle.rules.tick_s)


@rule
def _apply(unit: Steered, draw: Draw, value: float, tick_s: float) -> None:
    if draw.what == Uncertain.EAST:
        unit.x_yd += value - draw.middle
    elif draw.what == Uncertain.NORTH:
        unit.y_yd += value - draw.middle
    elif draw.what == Uncertain.HEADING:
        _swing(unit, draw, math.radians(value - draw.middle))
    else:
        unit.arrival_tick = math.ceil(value * 60 / tick_s)


@rule
def _swing(unit: Steered, draw: Draw, turn_rad: float) -> None:
    cosine, sine = cos_and_sin(turn_rad)
    unit.heading_east, unit.heading_north = rotated(unit.heading_east, unit.heading_north, cosine, sine)
    unit.helm.ordered_east, unit.helm.ordered_north = unit.helm.east, unit.helm.north = (
        unit.heading_east,
        unit.heading_north,
    )
    east_yd, north_yd = rotated(draw.offset_east_yd, draw.offset_north_yd, cosine, sine)
    unit.x_yd += east_yd - draw.offset_east_yd
    unit.y_yd += north_yd - draw.offset_north_yd
