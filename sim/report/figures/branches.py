"""Figures of a branch: the odds through time, and what a change does to them."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from sim.report.figures import frame, style
from sim.report.figures.forest import Forest, Row
from sim.report.figures.lettering import TYPE_PT
from sim.report.figures.scales import as_chances, as_clock, time_scale
from sim.report.phrases import digits
from sim.report.phrases.doubt import chance
from sim.report.phrases.wording import Wording
from sim.report.questions.branch import CHANGED, UNCHANGED, as_comparison
from sim.report.questions.compare import headline_measure
from sim.report.topics.turning_points import turn_in_words, when_turned
from sim.study.questions.branch import Branch
from sim.study.store.results import Results
from sim.values.errors import InputError
from sim.words import counted

PLOT_PT = 200
_LEAST_SHOWN = 0.02


def odds_through_time(result: Branch | Results, ax: Axes | None = None) -> Axes:
    """Each outcome's chance from each moment of one battle, in its 95% band, with the turning points numbered."""
    found = result.result if isinstance(result, Results) else result
    if not isinstance(found, Branch) or not found.through_time:
        raise InputError("result: must be what `branch` found with no `at`, or with `through_time`")
    wording, moments, begins = Wording(found.scenario), found.through_time, found.scenario.begins
    ax, scale = frame.axes(ax, "The odds through time", PLOT_PT), time_scale(wording, moments[-1].at_s)
    size, width_pt = 60 if begins else scale.size, frame.room_pt(ax) - frame.AXIS_PT
    times, key = [own.at_s / size for own in moments], dict[str, Line2D]()
    for place, name in enumerate(found.outcomes):
        odds, look = [own.outcomes[name] for own in moments], style.look_of(found.scenario, name)
        if look is not None or max(own.p for own in odds) >= _LEAST_SHOWN:
            drawn: dict[str, Any] = style.line(place if look is None else look) | {"color": style.colour(look)}
            (key[wording.label(name)],) = ax.plot(times, [own.p for own in odds], **drawn)
            lows, highs = [own.low for own in odds], [own.high for own in odds]
            ax.fill_between(times, lows, highs, color=style.colour(look), alpha=0.15, linewidth=0)
    for turn in found.turning_points:
        ax.axvline(turn.to_s / size, color=style.GREY, linewidth=0.8, zorder=0)
    _number(ax, [own.to_s / size for own in found.turning_points], times[-1] * 2 * TYPE_PT / width_pt)
    as_chances(ax.yaxis, PLOT_PT - frame.AXIS_PT)
    if begins:
        as_clock(ax.xaxis, width_pt, begins, 0, moments[-1].at_s)
    else:
        scale.rule(ax.xaxis, width_pt)
    frame.label_axes(ax, "Time of day" if begins else f"Time ({scale.unit})", "Chance from then on", PLOT_PT)
    turns = (
        f"{n}. {when_turned(own, wording)} {turn_in_words(own, wording)}."
        for n, own in enumerate(found.turning_points, 1)
    )
    frame.explain(ax, key, "\n".join([*turns, "A band shows the doubt that the dice leave (95%)."]))
    return ax


def change_made(found: Branch, ax: Axes | None = None) -> Axes:
    """Each outcome's chance going on unchanged, and with the change. A ship's fate leads, if the answer is of that."""
    assert found.change
    wording, rows, chief = Wording(found.scenario), [], headline_measure(as_comparison(found))
    chances = {} if chief in found.outcomes else {chief: found.metrics[chief].mean}
    for name, before in (chances | {name: odds.p for name, odds in found.outcomes.items()}).items():
        change, label = (found.change.outcomes | found.change.metrics)[name], wording.label(name)
        if name in (chief, *found.scenario.sides) or max(before, before + change.diff) >= _LEAST_SHOWN:
            p, low, high = (min(max(before + own, 0.0), 1.0) for own in (change.diff, change.low, change.high))
            rows.append(Row(f"{label}, unchanged: {digits.whole_percent(before)}", before, before, before, look=None))
            rows.append(Row(f"{label}, changed: {chance(p, low, high).value}", p, low, high, look=2))
    ax = Forest(ax, "What the change does to the odds", rows).draw_chances()
    key = {
        words: Line2D([], [], linestyle="", **style.marker(look)) for words, look in ((UNCHANGED, None), (CHANGED, 2))
    }
    frame.explain(ax, key, f"From {counted(found.runs, 'battle')} each. A line shows the doubt in the change (95%).")
    return ax


def _number(ax: Axes, places: list[float], least_gap: float) -> None:
    """Above the plot. Those that would touch share one label."""
    groups: list[list[int]] = []
    for number, place in enumerate(places):
        if groups and place - places[groups[-1][-1]] < least_gap:
            groups[-1].append(number)
        else:
            groups.append([number])
    for group in groups:
        label, middle = ", ".join(str(own + 1) for own in group), sum(places[own] for own in group) / len(group)
        ax.text(middle, 1.0, label, transform=ax.get_xaxis_transform(), ha="center", va="bottom", fontsize=TYPE_PT)
