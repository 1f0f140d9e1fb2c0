"""Figures of one scenario's battles. Each takes a `Batch`, a `Comparison` for its baseline, or a folder of either."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from sim.report.figures import frame, scales, style
from sim.report.figures.forest import MOST_ROWS, Forest, Row, left_out, sign
from sim.report.phrases import digits
from sim.report.phrases.forces import in_colour_order, kinds_in, noun_for
from sim.report.phrases.wording import Wording
from sim.scenario.wording.titles import UnitKey
from sim.study.questions.run import Batch
from sim.study.replays.sample import Battles, Sample, batch_in, sample_of
from sim.study.statistics.estimates import PERCENTILES
from sim.values.errors import InputError, unknown
from sim.words import counted, listed

MOST_TARGETS, MOST_FIRERS, MOST_BARS, MOMENTS = 12, 3, 40, 200
_TARGETS = {"all": "Who hit whom", "surface": "Hits on the surface", "air": "Hits on aircraft"}
_DOUBT = "A line shows the doubt that so many battles leave (95%)."
_SPREAD_PT = 130


def odds(result: Battles, ax: Axes | None = None) -> Axes:
    """Each outcome's chance, with its 95% interval."""
    batch = batch_in(result)
    wording = Wording(batch.scenario)
    rows = [
        _chance(wording.label(name), own.p, own.low, own.high, style.look_of(batch.scenario, name))
        for name, own in batch.outcomes.items()
    ]
    ax = Forest(ax, "The odds", rows).draw_chances()
    frame.explain(ax, {}, f"Shares of {counted(batch.runs, 'battle')}. {_DOUBT}")
    return ax


def fates(result: Battles, ax: Axes | None = None) -> Axes:
    """Each ship's chance of being lost, with its 95% interval. Of a great fleet, those most at risk."""
    batch = batch_in(result)
    lost, wording = {ship: batch.metrics[f"{_key(ship)}.lost"] for ship in ships_of(batch)}, Wording(batch.scenario)
    shown = sorted(lost, key=lambda ship: -lost[ship].mean)[:MOST_ROWS]
    rows = [
        _chance(wording.unit(ship), own.mean, own.low, own.high, style.look_of(batch.scenario, ship[0]))
        for ship, own in lost.items()
        if ship in shown
    ]
    noun = noun_for(batch.scenario, lost)
    title = f"Each {noun}'s fate" if len(shown) == len(lost) else f"The {len(shown)} {noun}s most at risk"
    ax = Forest(ax, title, rows, "Chance of being lost").draw_chances()
    frame.explain(ax, _key_to_sides(wording, shown), f"From {counted(batch.runs, 'battle')}. {_DOUBT}")
    return ax


def losses(result: Battles, ax: Axes | None = None) -> Axes:
    """Each side's mean count of ships lost as time passes, in a band that holds 9 battles in 10."""
    sample, ax = sample_of(result), frame.axes(ax, "Losses over time")
    ships = ships_of(sample.batch)
    ax.set_ylabel(f"{noun_for(sample.batch.scenario, ships).capitalize()}s lost")
    return _mounting(ax, sample, ships, partial(_lost_by, sample), len(sample.rows))


def aircraft_losses(result: Battles, ax: Axes | None = None) -> Axes:
    """The same for the aircraft of each side's flights, over as many replays as the caption says."""
    sample, ax = sample_of(result), frame.axes(ax, "Aircraft lost over time")
    ax.set_ylabel("Aircraft lost")
    return _mounting(ax, sample, flights_of(sample.batch), sample.aircraft_lost_by, sample.replays)


def hits(result: Battles, ax: Axes | None = None, *, on: Literal["all", "surface", "air"] = "all") -> Axes:
    """Who hit whom: the mean hits a battle on each of those most hit, by any weapon, and who made most of them.

    `on` keeps to the hits on flights, or to those on everything else.
    """
    if on not in _TARGETS:
        raise InputError(f"on: {unknown('kind of target', on, _TARGETS)}")
    sample = sample_of(result)
    wording, flights = Wording(sample.batch.scenario), flights_of(sample.batch)
    taken: dict[UnitKey, dict[UnitKey, float]] = defaultdict(dict)
    for (firer, target), count in sample.hits.items():
        if on in ("all", "air" if target in flights else "surface"):
            taken[target][firer] = count
    totals = Counter({target: sum(firers.values()) for target, firers in taken.items()}).most_common(MOST_TARGETS)
    rows = [
        Row(
            f"{wording.unit(target)}: {_mean_hits(total)}",
            *(total, total, total),
            note=_firers(wording, taken[target]),
            look=style.look_of(wording.scenario, target[0]),
        )
        for target, total in totals
    ]
    forest = Forest(ax, _TARGETS[on], rows, "Hits taken in a battle" if rows else "")
    basis = f"Means of only {counted(sample.replays, 'battle')}, so rough." + left_out(len(rows), len(taken), "targets")
    if not rows:
        forest.ax.set_axis_off()
    nobody = f"Nobody was hit in {counted(sample.replays, 'battle')}."
    frame.explain(forest.draw_bars(), _key_to_sides(wording, dict(totals)), basis if rows else nobody)
    return forest.ax


def distribution(result: Battles, ax: Axes | None = None, *, metric: str = "duration_s") -> Axes:
    """How often a metric, or a sum of them, took each value. What really happened is marked, if it is on record."""
    sample = sample_of(result)
    values, wording = sample.values(metric), Wording(sample.batch.scenario)
    record, scale = sample.batch.scenario.history.get(metric), scales.scale_of(wording, metric, values.max())
    ax, handles = frame.axes(ax, wording.label(metric), _SPREAD_PT), dict[str, Any]()
    counts, edges = np.histogram(values, _bins(values))
    ax.stairs(counts / len(values), edges / scale.size, fill=True, color=style.colour(0), alpha=0.6)
    if record and not isinstance(record.value, str):
        low, high = (end / scale.size for end in record.value)
        span = ax.axvspan(low, high, facecolor="none", edgecolor=style.INK, hatch="///", linewidth=2)
        ends = digits.span(*record.value, partial(wording.in_one_battle, metric))
        mark = span if low < high else ax.axvline(low, color=style.INK, linewidth=2)
        handles[f"The real battle: {ends} (grade {record.grade})"] = mark
    # With room either side, a lone bar does not fill the plot.
    ax.margins(x=max(0.05, 1 / len(counts) ** 2))
    frame.label_axes(ax, scale.unit.capitalize(), f"Of {counted(len(values), 'battle')}", 1.4 * _SPREAD_PT)
    if scale.is_chance:
        ax.set_xticks([0, 1], ["Not lost", "Lost"])
        ax.set_xlim(-0.6, 1.6)
    else:
        scale.rule(ax.xaxis, frame.room_pt(ax) - frame.AXIS_PT, whole=not (values % 1).any() and scale.size == 1)
    scales.Scale(is_chance=True).rule(ax.yaxis, _SPREAD_PT - 30)
    frame.explain(ax, handles)
    return ax


def ships_of(batch: Batch) -> list[UnitKey]:
    """Every piece that is present, but for the airfields that were never lost."""
    lost = {unit: batch.metrics.get(f"{_key(unit)}.lost") for unit in batch.scenario.titles}
    kinds = kinds_in(batch.scenario)
    return [
        unit
        for unit, own in lost.items()
        if own and kinds[unit] != "flight" and (kinds[unit] != "airfield" or own.mean)
    ]


def flights_of(batch: Batch) -> list[UnitKey]:
    flights = (unit for unit, kind in kinds_in(batch.scenario).items() if kind == "flight")
    return [flight for flight in flights if f"{_key(flight)}.lost" in batch.metrics]


def _chance(label: str, share: float, low: float, high: float, look: int | None) -> Row:
    return Row(label, share, low, high, digits.percent(share, digits.place_of(low, high)), look)


def _key_to_sides(wording: Wording, units: Iterable[UnitKey]) -> dict[str, Any]:
    shown, sides = {side for side, _ in units}, in_colour_order(wording.scenario.sides)
    return {wording.side_label(side): sign(look) for look, side in enumerate(sides) if side in shown}


def _mounting(
    ax: Axes, sample: Sample, units: list[UnitKey], lost_by: Callable[..., NDArray[Any]], battles: int
) -> Axes:
    """A line and a band for each side that has any of the `units`."""
    scenario, last_s = sample.batch.scenario, max(sample.values("duration_s").max(), 1)
    scale = scales.Scale(size=60) if scenario.begins else scales.time_scale(Wording(scenario), last_s)
    times_s, handles, wording = np.linspace(0, last_s, MOMENTS), {}, Wording(scenario)
    for look, side in enumerate(in_colour_order(scenario.sides)):
        if any(unit[0] == side for unit in units):
            lost, times, line = lost_by(side, times_s), times_s / scale.size, style.line(look)
            low, _, high = np.quantile(lost, PERCENTILES, axis=1, method="inverted_cdf")
            ax.fill_between(times, low, high, step="post", alpha=0.16, **line)
            (handles[wording.side_label(side)],) = ax.step(times, lost.mean(axis=1), where="post", linewidth=2, **line)
    most, length_pt = max(ax.get_ylim()[1], 1), frame.room_pt(ax) - frame.AXIS_PT
    ax.set(xlim=(0, last_s / scale.size), ylim=(-0.02 * most, most))
    if scenario.begins:
        scales.as_clock(ax.xaxis, length_pt, scenario.begins, 0, last_s)
    else:
        scale.rule(ax.xaxis, length_pt)
    ax.set_xlabel("Time of day" if scenario.begins else f"{scale.unit.capitalize()} from the start")
    scales.as_numbers(ax.yaxis, 150, whole=True)
    share = "9 in 10 of them" if battles * PERCENTILES[0] >= 1 else "them all"
    frame.explain(ax, handles, f"A line is the mean of {counted(battles, 'battle')}, and its band holds {share}.")
    return ax


def _lost_by(sample: Sample, side: str, times_s: NDArray[np.float64]) -> NDArray[np.int16]:
    """A row for each moment, and a column for each run."""
    lost = np.zeros((len(times_s), len(sample.rows)), np.int16)
    for key in (_key(ship) for ship in ships_of(sample.batch) if ship[0] == side):
        lost += (sample.values(f"{key}.lost") > 0) & (sample.values(f"{key}.afloat_s") <= times_s[:, None])
    return lost


def _firers(wording: Wording, counts: dict[UnitKey, float]) -> str:
    ranked = sorted(counts, key=lambda firer: -counts[firer])
    if len(ranked) == 1:
        return f"by {wording.unit(ranked[0])}"
    return "by " + listed([f"{wording.unit(own)} ({_mean_hits(counts[own])})" for own in ranked], MOST_FIRERS + 1)


def _mean_hits(hits: float) -> str:
    return "<0.1" if 0 < hits < 0.05 else f"{hits:,.{0 if hits >= 3 else 1}f}"


def _bins(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Counts and times come in steps. Every bar takes the same number of those, or they would beat against the bars."""
    if (values % 1).any():
        return np.histogram_bin_edges(values, MOST_BARS)
    step = float(np.gcd.reduce(np.diff(np.unique(values)).astype(np.int64))) or 1.0
    width = step * np.ceil((np.ptp(values) / step + 1) / MOST_BARS)
    return np.arange(values.min() - step / 2, values.max() + width - step / 4, width)


def _key(unit: UnitKey) -> str:
    return ".".join(unit)
