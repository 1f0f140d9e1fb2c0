"""The odds through one battle, and the moments at which they turned."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

from sim.scenario.metrics import outcome_names
from sim.study.branching.moments import Happenings, happenings_between, seconds_at
from sim.study.branching.plan import Plan
from sim.study.statistics.estimates import Odds
from sim.study.statistics.intervals import errors_for_many

FIRST_MOMENTS, MOST_MOMENTS, MOST_TURNING_POINTS = 24, 60, 3
LEAST_TURN = 0.1  # in the chance of an outcome

Outcomes = dict[str, Odds]


@dataclass(frozen=True)
class Moment:
    at_s: float
    outcomes: Outcomes


@dataclass(frozen=True)
class TurningPoint:
    """Between these times the chance of `outcome` rose from `before` to `after`."""

    from_s: float
    to_s: float
    outcome: str
    before: float
    after: float
    happenings: Happenings


def odds_through_time(
    plan: Plan, runs: int, odds_at: Callable[[list[int]], Iterable[Outcomes]]
) -> tuple[list[Moment], list[TurningPoint]]:
    """Moments are evenly spaced at first. Then each gap in which the odds leap is halved, down to one move."""
    move, end = plan.scenario.rules.ticks_per_move, plan.parent_at_end.progress
    moves, outcome = int(end.tick) // move, plan.layout.outcomes[end.outcome]
    line = {int(end.tick): {name: Odds(*[float(name == outcome)] * 3) for name in outcome_names(plan.scenario)}}
    wanted = sorted({move * (moves * place // FIRST_MOMENTS) for place in range(FIRST_MOMENTS)})
    while wanted:
        line = dict(sorted((line | dict(zip(wanted, odds_at(wanted), strict=True))).items()))
        wide = [(early, late) for early, late in _leaps(line, runs) if late - early > move]
        wanted = [early + (late - early) // move // 2 * move for early, late in wide[: MOST_MOMENTS - len(line)]]
    turns = [_turning_point(plan, line, *gap) for gap in sorted(_leaps(line, runs)[:MOST_TURNING_POINTS])]
    return [Moment(seconds_at(plan.scenario, tick), odds) for tick, odds in line.items()], turns


def _leaps(line: Mapping[int, Outcomes], runs: int) -> list[tuple[int, int]]:
    """The gaps across which the odds change much, and by more than so many looks could by chance. Greatest first."""
    least = max(LEAST_TURN, errors_for_many(MOST_MOMENTS) * math.sqrt(0.5 / runs))
    rises = {(early, late): max(_rises(line[early], line[late]))[0] for early, late in pairwise(line)}
    return sorted((gap for gap in rises if rises[gap] >= least), key=lambda gap: -rises[gap])


def _rises(before: Outcomes, after: Outcomes) -> Iterator[tuple[float, str]]:
    return ((after[name].p - before[name].p, name) for name in before)


def _turning_point(plan: Plan, line: Mapping[int, Outcomes], early: int, late: int) -> TurningPoint:
    _, outcome = max(_rises(line[early], line[late]))
    happenings = happenings_between(plan.layout, plan.parent_at(early), plan.parent_at(late))
    times = seconds_at(plan.scenario, early), seconds_at(plan.scenario, late)
    return TurningPoint(*times, outcome, line[early][outcome].p, line[late][outcome].p, happenings)
