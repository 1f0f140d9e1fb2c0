"""The figures that answer `compare`, `balance`, `price` and `sensitivity`."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from sim.report.figures import frame, scales, style
from sim.report.figures.factors import mark_fair, rule_factor, write_above
from sim.report.figures.forest import MOST_ROWS, Forest, Row, left_out, sign
from sim.report.phrases import digits
from sim.report.phrases.doubt import marked
from sim.report.phrases.varied import varied_in, what_if_title
from sim.report.phrases.wording import BASELINE, Wording
from sim.report.topics.fairness import has_failed, prices_title
from sim.study.questions.balance import Balance
from sim.study.questions.compare import Comparison
from sim.study.questions.price import Pricing
from sim.study.questions.sensitivity import Sensitivity
from sim.study.statistics.differences import Difference
from sim.values.errors import InputError, unknown
from sim.words import capital, counted

_SAYS_NOTHING = 0.9  # the width of an interval for a share


def differences(result: Comparison, ax: Axes | None = None, *, measure: str | None = None) -> Axes:
    """Where each what-if takes `measure`, by default the study's own, from where it stands. Noise is grey."""
    measure, wording = measure or result.measure, Wording(result.scenario)
    changes = _changes(result, measure)
    odds, mean = result.baseline.outcomes.get(measure), result.baseline.metrics.get(measure)
    before, stands = odds.p if odds else mean.mean if mean else 0.0, odds or mean
    write = wording.writer(measure, stands.low, stands.high) if stands else wording.writer(measure)
    scale = scales.scale_of(wording, measure, before + max([0, *(own.high for own in changes.values())]))
    shown, rows = sorted(changes, key=lambda name: -abs(changes[name].diff))[:MOST_ROWS], []
    for name, own in ((name, own) for name, own in changes.items() if name in shown):
        after = [(before + step) / scale.size for step in (own.diff, own.low, own.high)]
        middle, low, high = np.clip(after, 0, 1 if scale.is_chance else None)
        note = marked(f"from {write(before)} to {write(float(middle * scale.size))}", own.unsure)
        look = 0 if result.variants[name].is_clear(measure) else None
        rows.append(Row(what_if_title(result, name), middle, low, high, note, look))
    forest = Forest(ax, f"Change in {wording.subject(measure)}", rows, scale.unit.capitalize())
    ax = forest.draw_intervals()
    ax.hlines(forest.places, before / scale.size, [row.middle for row in rows], style.GREY, ":", linewidth=1)
    scale.rule(ax.xaxis, forest.length_pt)
    if scale.is_chance:
        ax.set_xlim(_within_chances(ax))
    handles: dict[str, Any] = {BASELINE: ax.axvline(before / scale.size, **style.REFERENCE)}
    verdicts = {0: "A clear change", None: "No clear change"}
    handles |= {words: sign(look) for look, words in verdicts.items() if any(row.look == look for row in rows)}
    caption = f"A solid line shows the doubt in the change (95%), after {counted(result.baseline.runs, 'battle')} each."
    frame.explain(ax, handles, caption + left_out(len(rows), len(changes), "what-ifs"))
    return ax


def balance(result: Balance, ax: Axes | None = None) -> Axes:
    """The level at each value tried, the target, and the value at which the two meet, with its doubt."""
    wording, (varied,) = Wording(result.scenario), varied_in(result).values()
    aim, tried = result.side or str(result.measure), [own for own in result.tried if own.share is not None]
    title = f"Share of the wins for {wording.side(aim)}" if result.side else capital(wording.subject(aim))
    values, *levels = np.array([[t.value, t.share, t.low, t.high] for t in tried], float).reshape(-1, 4).T
    ax, scale = frame.axes(ax, title, 210), scales.scale_of(wording, aim, np.max(levels, initial=result.target))
    middles, lows, highs = np.array(levels) / scale.size
    places, target = values / varied.unit.size, wording.writer(aim)(result.target).replace(".0%", "%")
    dots = ax.errorbar(places, middles, [middles - lows, highs - middles], markersize=4, **style.marker(0))
    handles: dict[str, Any] = {
        marked("Values tried", any(own.unsure for own in tried)): dots,
        f"Target: {target}": ax.axhline(result.target / scale.size, **style.REFERENCE),
    }
    rule_factor(ax.xaxis, varied, [own.value for own in result.tried], frame.room_pt(ax) - frame.AXIS_PT)
    if scale.is_chance:
        scales.as_chances(ax.yaxis, 210)
    else:
        scale.rule(ax.yaxis, 210)
    ax.set_ylabel(scale.unit.capitalize())
    caption = "Upright bars show the doubt at each value (95%)."
    if result.value is not None and result.low is not None and result.high is not None:
        is_fair = result.side is not None and result.target == 0.5
        lead = "Nearest" if result.neighbours else "Fair" if is_fair else "On target"
        words, band = mark_fair(ax, varied, lead, result.value, result.low, result.high)
        handles[marked(words, result.unsure)] = band
        write_above(ax, varied, result.value, result.low, result.high)
    else:
        caption = f"No value in this range was found to meet the target. {caption}"
    frame.explain(ax, handles, caption)
    return ax


def prices(result: Pricing, ax: Axes | None = None) -> Axes:
    """Each class's fair points with their 95% interval, dearest first, beside the points that it has now."""
    ranked, wording = sorted(result.classes.items(), key=lambda named: -named[1].points), Wording(result.scenario)
    rows = []
    for name, own in ranked:
        fair = digits.number(own.points, digits.place_of(own.low, own.high))
        note = f"{fair} (now {digits.number(own.current)})" if own.current else fair
        rows.append(Row(wording.unit_class(name), own.points, own.low, own.high, note))
    forest = Forest(ax, prices_title(result), rows, "Points")
    ax, handles = forest.draw_intervals(), {"Fair, with its doubt (95%)": sign(0)}
    if any(own.current for _, own in ranked):
        handles["Now"] = forest.mark([own.current or math.nan for _, own in ranked])
    ax.set_xlim(0, 1.05 * ax.dataLim.x1)
    even = "may still have a one-sided fight" if has_failed(result) else "should have an even fight"
    frame.explain(ax, handles, f"Two forces that cost the same at these prices {even}.")
    return ax


def sensitivities(result: Sensitivity, ax: Axes | None = None) -> Axes:
    """The factors by their total Sobol index, with its 95% interval, and what each does alone."""
    varied, effects, rows = varied_in(result), dict([*result.factors.items()][:MOST_ROWS]), []
    for name, own in ((name, effect.total) for name, effect in effects.items()):
        note = marked(digits.percent(own.share, min(digits.place_of(own.low, own.high) or 2, 2)), own.unsure)
        note = "cannot tell" if own.high - own.low > _SAYS_NOTHING else note
        rows.append(Row(f"{varied[name].label}, {varied[name].extent}", own.share, own.low, own.high, note))
    title = f"What moves {Wording(result.scenario).subject(result.measure)}"
    forest = Forest(ax, title, rows, "Its part in the swing")
    ax, alone = forest.draw_chances(), forest.mark([effect.first.share for effect in effects.values()])
    caption = (
        "The swing is all the change that these factors make over their ranges. Factors can act together, so their "
        "parts may add up to more than 100%."
    )
    handles = {"In all, with its doubt (95%)": sign(0), "Acting alone": alone}
    frame.explain(ax, handles, caption + left_out(len(rows), len(result.factors), "factors"))
    return ax


def _changes(result: Comparison, measure: str) -> dict[str, Difference]:
    changes = {}
    for name, what_if in result.variants.items():
        if measure not in (figures := what_if.outcomes | what_if.metrics):
            raise InputError(f"measure: {unknown('measure', measure, figures)}")
        changes[name] = figures[measure]
    return changes


def _within_chances(ax: Axes) -> tuple[float, float]:
    """At least a tenth of the whole range, so that a trifle never fills the plot."""
    low, high = np.clip(ax.get_xlim(), 0, 1)
    spare = max(0.1 - (high - low), 0)
    low, high = max(low - spare, 0), min(high + spare, 1)
    return low - 0.04 * (high - low), high + 0.04 * (high - low)
