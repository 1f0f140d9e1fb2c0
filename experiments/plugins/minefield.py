"""Minefields: a ship that ends a move in one may strike a mine, unless she sweeps. She then floods until she sinks."""

from __future__ import annotations

from typing import Annotated

from sim import plugin
from sim.plugin import NOBODY, TOTAL, Cause, Constant, Dice, Event, Metric, Model, Record, Rows, Said, rule


class Minefield(Model):
    centre: plugin.Position
    radius: Annotated[plugin.Yards, plugin.Positive]


class Scenario(Model):
    minefields: Annotated[dict[str, Minefield], Said("minefield")] | None = None


class Conduct(Model):
    sweeps: Annotated[plugin.Flag, Said("use of paravanes")] = False


CONSTANTS = {
    "mine_chance": Constant(0.5, "share", "of moves in a minefield, in which a ship strikes a mine"),
    "mine_leak": Constant(0.25, "life", "that a mined ship loses in each move"),
}


class Circle(Record):
    x_yd: float
    y_yd: float
    radius_yd: float


class Bottom(Record):
    is_swept: bool
    is_holed: bool = False
    flooded: float = 0.0


class Warfare(Record):
    mines_struck: int = 0


class Battle(plugin.Battle):
    minefields: Rows[Circle]
    bottoms: Rows[Bottom]  # one for each ship
    mining: Warfare


MINES, MINED = Dice("mines"), Cause("mine", "is lost to a mine")
STRIKES_MINE = Event("strikes_mine", "strikes a mine at {speed_kn:.0f} kn", speed_kn=float)
ALARM = Event("mine_alarm", "The alarm is given: there are mines about.")
METRICS = [
    Metric("mines_struck", "mines struck", battle="mining.mines_struck"),
    Metric("flooded", "life lost to mines", side=TOTAL, ship="bottoms.flooded"),
]


@rule
def is_among_mines(battle: Battle, ship: plugin.Ship) -> bool:
    for field in battle.minefields:
        east, north = ship.x_yd - field.x_yd, ship.y_yd - field.y_yd
        if east * east + north * north <= field.radius_yd * field.radius_yd:
            return True
    return False


@rule
def risk_mines(battle: Battle, _: int) -> None:
    for ship in battle.units:
        bottom = battle.bottoms[ship.place]
        is_at_risk = plugin.is_in_action(ship) and not (bottom.is_swept or bottom.is_holed)
        if is_at_risk and is_among_mines(battle, ship):
            bottom.is_holed = plugin.roll(plugin.dice_of(battle, ship, MINES), 0) < battle.constants.mine_chance
            if bottom.is_holed:
                plugin.emit(battle, STRIKES_MINE, ship.place, ship.speed_kn)
                battle.mining.mines_struck += 1
                if battle.mining.mines_struck == 1:
                    plugin.emit(battle, ALARM, NOBODY)


@rule
def flood(battle: Battle, _: int) -> None:
    for ship in battle.units:
        bottom = battle.bottoms[ship.place]
        if bottom.is_holed and plugin.is_in_action(ship):
            bottom.flooded += min(battle.constants.mine_leak, ship.life)
            plugin.wound(battle, ship, battle.constants.mine_leak, MINED)


def lay_out(draft: plugin.Draft) -> None:
    fields = (draft.scenario.minefields or {}).values()
    draft.add(
        minefields=[{"x_yd": own.centre[0], "y_yd": own.centre[1], "radius_yd": own.radius} for own in fields],
        bottoms=[{"is_swept": ship.unit.sweeps} for ship in draft.ships],
    )
    draft.use(after_moving=risk_mines, suffer=flood)
