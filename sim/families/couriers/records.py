"""Records of couriers, and of the orders that they carry."""

from enum import IntEnum

from sim.core.parts import Fixed
from sim.core.records import Record, Rows
from sim.core.state import NOBODY
from sim.families.signals import records as signals
from sim.families.tabletop import records as tabletop


class Errand(IntEnum):
    """How far a dispatch has got."""

    NONE = 0  # It needs no courier, or he found nobody.
    UNSENT = 1
    RIDING = 2
    ENCLOSED = 3  # with another that was written for the same unit at the same time
    AT_HAND = 4
    DELIVERED = 5


class Couriers(Record):
    """The rules of couriers."""

    step_yd: float
    dice: int
    cost: int
    leaderless_ticks: int


class Dispatch(Record):
    """An order on its way to a unit or, if it is a signal, to whoever then guides the squadron."""

    waiting_order: int = NOBODY  # An umpire's has none, for he keeps its words himself.
    unit: int = NOBODY
    squadron: int = NOBODY
    errand: Errand = Errand.NONE
    written_tick: int = 0
    delivered_tick: int = -1
    sender: int = NOBODY
    x_yd: float = 0.0
    y_yd: float = 0.0


class Battle(signals.Battle, tabletop.Battle):
    couriers: Fixed[Couriers]
    dispatches: Rows[Dispatch]  # with room at the end for an umpire's
