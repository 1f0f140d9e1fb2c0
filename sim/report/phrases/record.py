"""A figure from the historical record, as it is written."""

from functools import partial

from sim.report.phrases import digits
from sim.report.phrases.wording import Wording
from sim.report.pieces import Sourced
from sim.study.statistics.history import Placing
from sim.words import listed

GRADES = "Grade A is a solid source, B is second-hand or an estimate, and C is weak or unchecked."
AFLOAT = "A ship that is not lost is afloat until the battle ends."
MOST_CHANGES_LISTED = 6


def on_record(wording: Wording, metric: str) -> Sourced | None:
    """What really happened, with its grade, if the scenario's `history` has it."""
    if (real := wording.scenario.history.get(metric)) is None:
        return None
    value = (
        wording.label(real.value) if isinstance(real.value, str) else in_single_battles(wording, metric, *real.value)
    )
    return Sourced(f"{value} (grade {real.grade})", real.source, real.grade)


def in_single_battles(wording: Wording, metric: str, low: float, high: float) -> str:
    if wording.is_chance(metric) and low < high:
        return "lost or not"
    return digits.span(low, high, partial(wording.in_one_battle, metric))


def usual_range(wording: Wording, metric: str, placing: Placing) -> str:
    """What 9 battles in 10 give."""
    return in_single_battles(wording, metric, placing.p05, placing.p95)


def changes_listed(wording: Wording, keys: list[str]) -> str:
    return listed([*dict.fromkeys(map(wording.path, keys))], MOST_CHANGES_LISTED)
