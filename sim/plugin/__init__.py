"""All that a plugin may import. These names are promises, and docs/reference/plugin-api.md describes each.

The modules beside this one are internal.
"""

from pydantic import StrictBool as Flag

from sim.core.events import Target
from sim.core.metrics import TOTAL
from sim.core.records import Record, Rows
from sim.core.state import NOBODY, Ticket
from sim.core.tape import emit
from sim.maths import atan2, cos, exp, log, power, sin
from sim.plugin.actions import (
    bearing_from_bow,
    dice_for,
    dice_of,
    die,
    distance_yd,
    drop_ticket,
    is_in_action,
    may_fire_at,
    nearest_enemy,
    normal,
    roll,
    sees,
    strike,
    wound,
)
from sim.plugin.compiling import rule
from sim.plugin.declaring import Battle, Cause, Constant, Dice, Event, Metric, Ship, Weapon
from sim.plugin.layout import Draft
from sim.values.fields import (
    Count,
    Degrees,
    Knots,
    Minutes,
    Model,
    NotNegative,
    Number,
    Position,
    Positive,
    Share,
    Yards,
    one_of,
)
from sim.values.meanings import Said

__all__ = [
    "NOBODY", "TOTAL", "Battle", "Cause", "Constant", "Count", "Degrees", "Dice", "Draft", "Event", "Flag", "Knots",
    "Metric", "Minutes", "Model", "NotNegative", "Number", "Position", "Positive", "Record", "Rows", "Said", "Share",
    "Ship", "Target", "Ticket", "Weapon", "Yards", "atan2", "bearing_from_bow", "cos", "dice_for", "dice_of", "die",
    "distance_yd", "drop_ticket", "emit", "exp", "is_in_action", "log", "may_fire_at", "nearest_enemy", "normal",
    "one_of", "power", "roll", "rule", "sees", "sin", "strike", "wound",
]  # fmt: skip
