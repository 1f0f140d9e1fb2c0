"""The track, and comings and goings."""

from sim.core.events import Event, Series
from sim.core.jit import rule, step
from sim.core.state import Mover, Status
from sim.core.tape import emit
from sim.families.movement.records import Battle

ARRIVES = Event("arrives", "arrives")
ESCAPES = Event("escapes", "escapes")
# `Log` makes its rows, in bulk.
TRACK = Series("track", x_yd=float, y_yd=float, east=float, north=float, speed_kn=float, pace=float, altitude_ft=float)


@rule
def plot(battle: Battle, unit: Mover, pace: float, altitude_ft: float) -> None:
    if unit.status == Status.ACTIVE:
        east, north = unit.heading_east, unit.heading_north
        emit(battle, TRACK, unit.place, unit.x_yd, unit.y_yd, east, north, unit.speed_kn, pace, altitude_ft)


@step
def plot_ships(battle: Battle, _: int) -> None:
    for unit in battle.units:
        plot(battle, unit, unit.speed_kn, 0.0)
