"""Records of the figures that each run draws afresh."""

from enum import IntEnum

import numpy as np

from sim.core import state
from sim.core.parts import Fixed
from sim.core.records import Record, Rows
from sim.families.movement import records as movement


class Uncertain(IntEnum):
    EAST = 0
    NORTH = 1
    HEADING = 2
    ARRIVAL = 3
    VISIBILITY = 4


class Shape(IntEnum):
    UNIFORM = 0
    NORMAL = 1
    TRIANGULAR = 2


class Draw(Record):
    """One uncertain figure of the start. The ships of a line have a draw each, with one key, so they move as one."""

    what: Uncertain
    place: int
    name_key: np.uint64
    form: Shape
    middle: float  # the mean, or a triangle's mode: the figure that the battle was laid out with
    low: float = 0.0
    high: float = 0.0
    deviation: float = 0.0
    # From the head of her line, about which a change of heading swings her.
    offset_east_yd: float = 0.0
    offset_north_yd: float = 0.0


class Station(Record):
    """Where a ship or a flight was laid out, before any draw moved her."""

    x_yd: float
    y_yd: float
    east: float
    north: float


class Flight(state.Flight, movement.Steered):
    """It has a helm, as a ship has."""


class Battle(movement.Battle):
    flights: Rows[Flight]
    draws: Fixed[Rows[Draw]]
    undrawn: Rows[Station]  # for the ship or flight of each of those
