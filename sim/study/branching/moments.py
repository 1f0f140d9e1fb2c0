"""A moment of a battle: the time that a user gives, and how things then stand."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from sim.core.state import Status
from sim.engine.layout import Layout
from sim.scenario.reading.validation import validated
from sim.scenario.schema.scenario import Scenario
from sim.values.errors import BadKeyError, KeyPath
from sim.values.fields import GameTime, Model


class _Timed(Model):
    at: GameTime


@dataclass(frozen=True)
class Happenings:
    """What befell the ships, each named "SIDE.UNIT", between two moments. `harmed` has the share of her life lost."""

    lost: list[str]
    crippled: list[str]
    harmed: dict[str, float]
    aircraft_lost: dict[str, int]  # by side


def tick_at(scenario: Scenario, time: object, within: KeyPath = ()) -> int:
    """The end of the last move that is over by then."""
    rules = scenario.rules
    minutes = validated(_Timed, {"at": time}, within, scenario.frame(rules.move)).at
    if minutes > scenario.duration * (1 + 1e-9):
        raise BadKeyError((*within, "at"), f"is {minutes:g} min in, after the time limit of {scenario.duration:g} min")
    return math.floor(minutes / rules.move + 1e-6) * rules.ticks_per_move


def seconds_at(scenario: Scenario, tick: int) -> float:
    return round(tick * scenario.rules.tick * 60, 6)


def happenings_between(layout: Layout, before: Any, after: Any) -> Happenings:
    """Of two states of one battle."""
    names, (old, new) = [".".join(ship) for ship in layout.units], (before.units, after.units)
    is_lost = (new["status"] == Status.LOST) & (old["status"] != Status.LOST)
    is_crippled = new["is_crippled"] & ~old["is_crippled"] & ~is_lost
    harm = (old["life"] - new["life"]) / new["full_life"]
    downed = before.flights["aircraft"] - after.flights["aircraft"]
    by_side = np.bincount(after.flights["side"], downed, len(after.sides))
    return Happenings(
        lost=[names[place] for place in np.flatnonzero(is_lost)],
        crippled=[names[place] for place in np.flatnonzero(is_crippled)],
        harmed={names[place]: float(harm[place]) for place in np.argsort(-harm, kind="stable") if harm[place] > 0},
        aircraft_lost={layout.outcomes[side]: int(count) for side, count in enumerate(by_side) if count},
    )
