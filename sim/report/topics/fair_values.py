"""Where in a sweep the fight is fair: where one side wins as often as the other, whatever the draws."""

import statistics
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from sim.scenario.metrics import NO_WINNER
from sim.study.questions.sweep import Sweep, SweepPoint
from sim.study.statistics.intervals import is_ahead

FEWEST_POINTS_IN_FIT = 8


class Fair(NamedTuple):
    """Along `factor`, with the others `held`, `below` is clearly ahead at `low` and `above` at `high`.

    So the fight is fair somewhere between the two, however the odds bend there. `value` is where straight lines
    between the points put it, and is None if the factor's values are not numbers. At the edge of a grid, `below` or
    `above` is empty, and the fair value may lie beyond that end.
    """

    factor: str
    held: dict[str, Any]
    value: float | None
    low: Any
    high: Any
    below: str
    above: str


def fair_values(sweep: Sweep, factor: str) -> list[Fair]:
    """Each change of favourite along a factor."""
    points, lines = [point for point in sweep.points if not point.error], defaultdict(list)
    for point in points:
        lines[tuple((name, value) for name, value in point.values.items() if name != factor)].append(point)
    is_number, found, at_edges = is_numeric(points, factor), [], list[Fair]()
    for held, line in lines.items():
        line = sorted(line, key=lambda point: point.values[factor]) if is_number else line
        led = [(place, side) for place, point in enumerate(line) if (side := favourite(point, len(points)))]
        for (first, below), (last, above) in pairwise(led):
            between = [(point.values[factor], _lead(point, below, above)) for point in line[first : last + 1]]
            if below != above:
                value = _crossing(between) if is_number else None
                found.append(Fair(factor, dict(held), value, between[0][0], between[-1][0], below, above))
        at_edges += _at_the_edges(factor, dict(held), line, led) if is_number else []
    # An even point at the grid's edge is taken for a part of the line only if there is a line.
    order = {repr(dict(held)): place for place, held in enumerate(lines)}
    return sorted([*found, *at_edges], key=lambda fair: order[repr(fair.held)]) if found and len(lines) > 1 else found


def _at_the_edges(
    factor: str, held: dict[str, Any], line: list[SweepPoint], led: list[tuple[int, str]]
) -> Iterator[Fair]:
    """Where only one side is ever clearly ahead, but not at an end, and most battles there are won."""
    if len({side for _, side in led}) != 1:
        return
    (first, side), (last, _) = led[0], led[-1]
    for even, is_first in ((line[:first], True), (line[last + 1 :], False)):
        if even and all(map(is_mostly_won, even)):
            value = min(even, key=_lead_of_best).values[factor]
            low, high = (line[0], line[first]) if is_first else (line[last], line[-1])
            ahead = ("", side) if is_first else (side, "")
            yield Fair(factor, held, value, low.values[factor], high.values[factor], *ahead)


def is_mostly_won(point: SweepPoint) -> bool:
    return sum(point.outcomes[name].p for name in NO_WINNER) <= 0.5


def _lead_of_best(point: SweepPoint) -> float:
    *_, second, best = sorted(odds.p for name, odds in point.outcomes.items() if name not in NO_WINNER)
    return best - second


def fair_line(sweep: Sweep, across: str, up: str) -> tuple[tuple[float, float], tuple[float, float]] | None:
    """For scattered points, the ends of the straight line on which a plane fitted to the sides' log-odds is even."""
    points = [point for point in sweep.points if not point.error]
    sides = sorted({favourite(point, len(points)) or "" for point in points} - {""})
    if (
        len(sides) != 2
        or len(points) < FEWEST_POINTS_IN_FIT
        or not all(is_numeric(points, own) for own in (across, up))
    ):
        return None
    places = np.array([[point.values[across], point.values[up]] for point in points], float)
    wins = np.array([[_share(point, side) * point.runs + 0.5 for side in sides] for point in points])
    least, size, weights = places.min(axis=0), np.ptp(places, axis=0), np.sqrt(1 / (1 / wins).sum(axis=1))
    if not size.all():
        return None
    terms = np.column_stack([(places - least) / size, np.ones(len(points))])
    east, north, level = np.linalg.lstsq(terms * weights[:, None], np.log(wins[:, 0] / wins[:, 1]) * weights)[0]
    with np.errstate(divide="ignore", invalid="ignore"):
        cuts = [(x, -(level + east * x) / north) for x in (0, 1)] + [(-(level + north * y) / east, y) for y in (0, 1)]
    ends = [tuple((least + size * cut).tolist()) for cut in sorted(cuts) if all(0 <= own <= 1 for own in cut)]
    return (ends[0], ends[-1]) if len(ends) > 1 else None


def favourite(point: SweepPoint, among: int) -> str | None:
    """The side that won most, if a sign test tells it from the next when so many points are looked at."""
    wins = sorted((round(odds.p * point.runs), name) for name, odds in point.outcomes.items() if name not in NO_WINNER)
    (second, _), (first, side) = [(0, ""), *wins][-2:]
    return side if is_ahead(first, second, among) else None


def is_numeric(points: list[SweepPoint], factor: str) -> bool:
    return all(type(point.values[factor]) in (int, float) for point in points)


def _lead(point: SweepPoint, side: str, rival: str) -> float:
    return _share(point, side) - _share(point, rival)


def _share(point: SweepPoint, side: str) -> float:
    return point.outcomes[side].p if side in point.outcomes else 0.0


def _crossing(leads: list[tuple[float, float]]) -> float:
    """The lead starts above 0 and ends below it. Where noise takes it across more than once, the middle crossing."""
    steps = pairwise((place, lead) for place, lead in leads if lead)
    return statistics.median(
        x + (next_x - x) * lead / (lead - next_lead) for (x, lead), (next_x, next_lead) in steps if lead * next_lead < 0
    )
