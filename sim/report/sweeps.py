"""A sweep in the terminal: how far the measure moves, where the favourite changes, and each point."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from rich.console import RenderableType
from rich.text import Text

from sim.report.terminal import counted, figure, heading, outcome, percent, table
from sim.scenario.errors import printable
from sim.scenario.metrics import NO_WINNER, outcome_names
from sim.study.estimates import Z_95
from sim.study.sweeps import Sweep, SweepPoint

MOST_ROWS, MOST_NOTES = 60, 8


def sweep_report(sweep: Sweep) -> Iterator[RenderableType]:
    size = f"{counted(len(sweep.points), 'point')} of {counted(sweep.runs, 'battle')}"
    yield heading(f"{sweep.scenario.title or 'Untitled'}: {size}, seed {sweep.seed}")
    if fought := [point for point in sweep.points if not point.error]:
        yield ""
        yield Text(_extent(sweep, fought))
        yield from map(Text, _some([*_flips(sweep, fought)]))
        yield ""
        yield _table(sweep, fought[:MOST_ROWS])
        if len(fought) > MOST_ROWS:
            yield Text(f"And {len(fought) - MOST_ROWS:,} more points. --json and --out give them all.")
    if failures := sweep.failures:
        yield ""
        yield heading(f"{counted(len(failures), 'point')} failed")
        yield from map(Text, _some([f"Point {own.point} ({_values(own)}): {own.error}" for own in failures]))
    yield ""
    dice = "Points share their dice" if sweep.dice == "common" else "Each point has its own dice"
    yield Text(f"{dice}. Intervals allow for sampling error only. Digest {sweep.digest[:16]}.", style="dim")


def _extent(sweep: Sweep, points: list[SweepPoint]) -> str:
    means = [(found[0], point) for point in points if (found := measure_at(sweep, point))]
    if not means:
        return f"No point has {sweep.measure}."
    (least, lowest), (most, highest) = (end(means, key=lambda pair: pair[0]) for end in (min, max))
    is_chance = sweep.measure in points[0].outcomes
    subject, word = (
        (f"The chance of {outcome(sweep.measure)}", percent) if is_chance else (f"Mean {sweep.measure}", figure)
    )
    if least == most:
        return f"{subject} is {word(least)} at every point."
    return f"{subject} runs from {word(least)} ({_values(lowest)}) to {word(most)} ({_values(highest)})."


def _flips(sweep: Sweep, points: list[SweepPoint]) -> Iterator[str]:
    """Along each factor with the others held, the nearest points at which different sides are clearly ahead."""
    leaders = [(point, side) for point in points if (side := _favourite(point))]
    for name in points[0].values:
        is_number = all(isinstance(point.values[name], int | float) for point in points)
        last: dict[tuple[Any, ...], tuple[SweepPoint, str]] = {}
        for point, side in sorted(leaders, key=lambda pair: pair[0].values[name]) if is_number else leaders:
            held = tuple((key, value) for key, value in point.values.items() if key != name)
            before, was = last.get(held, (point, side))
            if was != side:
                between = f"{name} {_value(before.values[name])} and {_value(point.values[name])}"
                others = f" ({_values(point, but=name)})" if held else ""
                yield f"The favourite changes from {was} to {side} between {between}{others}."
            last[held] = point, side


def _favourite(point: SweepPoint) -> str | None:
    """The side that won most, if a sign test tells it from the next."""
    wins = sorted((odds.p * point.runs, name) for name, odds in point.outcomes.items() if name not in NO_WINNER)
    (second, _), (first, side) = [(0.0, ""), *wins][-2:]
    return side if first - second > Z_95 * (first + second) ** 0.5 else None


def _table(sweep: Sweep, points: list[SweepPoint]) -> RenderableType:
    outcomes = [name for name in outcome_names(sweep.scenario) if name in points[0].outcomes]
    is_chance = sweep.measure in outcomes

    def cells(point: SweepPoint) -> Iterator[str]:
        yield from (str(point.point), *map(_value, point.values.values()))
        yield from (percent(point.outcomes[name].p) if name in point.outcomes else "" for name in outcomes)
        if found := measure_at(sweep, point):
            mean, low, high = map(percent if is_chance else figure, found)
            yield f"{low} to {high}" if is_chance else f"{mean} ({low} to {high})"

    headings = ["Point", *points[0].values, *outcomes, f"{sweep.measure}, 95%"]
    return table(headings, ([*cells(point)] for point in points), text_columns=0)


def measure_at(sweep: Sweep, point: SweepPoint) -> tuple[float, float, float] | None:
    if odds := point.outcomes.get(sweep.measure):
        return odds.p, odds.low, odds.high
    estimate = point.metrics.get(sweep.measure)
    return (estimate.mean, estimate.low, estimate.high) if estimate else None


def _some(lines: list[str]) -> Iterator[str]:
    yield from islice(lines, MOST_NOTES)
    if len(lines) > MOST_NOTES:
        yield f"And {len(lines) - MOST_NOTES:,} more."


def _values(point: SweepPoint, but: str | None = None) -> str:
    return ", ".join(f"{name} {_value(value)}" for name, value in point.values.items() if name != but)


def _value(value: Any) -> str:
    return f"{value:,.6g}" if isinstance(value, float) else printable(value)
