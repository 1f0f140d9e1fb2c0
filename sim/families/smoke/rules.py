"""A ship that makes smoke leaves banks of it astern, each of which lasts a few minutes."""

import math

from sim.core.geometry import squared_to
from sim.core.jit import rule, step
from sim.core.records import Record, Rows
from sim.core.state import Status
from sim.families.command.records import Unit
from sim.families.gunnery import records as gunnery
from sim.families.sight.records import BANKS_IN_SCREEN
from sim.families.sight.veils import in_the_air
from sim.families.sight.weather import look_afresh


class SmokeMaker(Record):
    unit: int
    banks: int = 0  # that she has begun; the newest take the places of the oldest
    next_bank_tick: int = 0


class Battle(gunnery.Battle):
    smoke_makers: Rows[SmokeMaker]  # one for each screen


@step
def lay_smoke(battle: Battle, _: int) -> None:
    is_patchy = len(battle.squalls) > 0
    for index in range(len(battle.smoke_makers)):
        maker = battle.smoke_makers[index]
        unit = battle.units[maker.unit]
        is_making = unit.status == Status.ACTIVE and unit.conduct.makes_smoke and not unit.is_wreck
        if is_making:
            _lengthen(battle, unit, maker, index * BANKS_IN_SCREEN)
        unit.lookout.trails_smoke = is_making
        if is_making or battle.smoke_screens[index].radius_yd:
            is_patchy |= _draw_circle(battle, index)
    if is_patchy != battle.weather.is_patchy:
        battle.weather.is_patchy = is_patchy
        look_afresh(battle, 0)


@rule
def _lengthen(battle: Battle, unit: Unit, maker: SmokeMaker, first: int) -> None:
    """The smoke begins just clear of her stern, so that it does not hide her from ahead or abeam."""
    tick, clear_yd = battle.progress.tick, 1.1 * battle.constants.smoke_radius_yd
    lasts = math.ceil(battle.constants.smoke_lasts_s / battle.rules.tick_s)
    x_yd, y_yd = in_the_air(battle, unit)
    x_yd, y_yd = x_yd - clear_yd * unit.heading_east, y_yd - clear_yd * unit.heading_north
    bank = battle.smoke_banks[first + maker.banks % BANKS_IN_SCREEN]
    if tick >= maker.next_bank_tick or not unit.lookout.trails_smoke:
        tail_x_yd, tail_y_yd = (bank.x_yd, bank.y_yd) if unit.lookout.trails_smoke else (x_yd, y_yd)
        maker.banks, maker.next_bank_tick = maker.banks + 1, tick + math.ceil(lasts / BANKS_IN_SCREEN)
        bank = battle.smoke_banks[first + maker.banks % BANKS_IN_SCREEN]
        bank.tail_x_yd, bank.tail_y_yd = tail_x_yd, tail_y_yd
    bank.x_yd, bank.y_yd, bank.until_tick = x_yd, y_yd, tick + lasts


@rule
def _draw_circle(battle: Battle, index: int) -> bool:
    """Round what is left of a screen. Returns whether anything is."""
    west_yd, east_yd, south_yd, north_yd = math.inf, -math.inf, math.inf, -math.inf
    for place in range(index * BANKS_IN_SCREEN, (index + 1) * BANKS_IN_SCREEN):
        bank = battle.smoke_banks[place]
        if bank.until_tick > battle.progress.tick:
            west_yd, east_yd = min(west_yd, bank.x_yd, bank.tail_x_yd), max(east_yd, bank.x_yd, bank.tail_x_yd)
            south_yd, north_yd = min(south_yd, bank.y_yd, bank.tail_y_yd), max(north_yd, bank.y_yd, bank.tail_y_yd)
    screen = battle.smoke_screens[index]
    screen.radius_yd = 0.0
    if west_yd <= east_yd:
        screen.x_yd, screen.y_yd = (west_yd + east_yd) / 2, (south_yd + north_yd) / 2
        across_yd = math.sqrt(squared_to(east_yd - west_yd, north_yd - south_yd))
        screen.radius_yd = across_yd / 2 + battle.constants.smoke_radius_yd
    return west_yd <= east_yd
