"""The figure that answers `infer`: prior beside posterior."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from sim.report.figures import frame, style
from sim.report.figures.factors import rule_factor
from sim.report.phrases.doubt import marked
from sim.report.questions.infer import believed, unknowns_in
from sim.study.designs.posteriors import UNEXPLAINED
from sim.study.designs.unknowns import Unknown
from sim.study.questions.infer import Inference
from sim.study.statistics.intervals import Numbers
from sim.values.errors import InputError, unknown
from sim.values.spreads import Spread
from sim.words import capital

PLOT_PT = 190
PRIOR_DRAWS, MOST_BARS = 20_000, 60
_BEFORE: dict[str, Any] = {"color": style.FAINT_INK, "linestyle": "--", "linewidth": 1.3}


def posterior(
    result: Inference, ax: Axes | None = None, *, unknown: str | None = None, against: str | None = None
) -> Axes:
    """The belief in one `unknown` before and after the record, or the draws of that `against` another.

    By default it is the first unknown of which anything was learnt.
    """
    path = _checked(result, "unknown", unknown or in_order_of_interest(result)[0])
    return (
        _alone(result, ax, path) if against is None else _paired(result, ax, path, _checked(result, "against", against))
    )


def in_order_of_interest(result: Inference) -> list[str]:
    return sorted(result.unknowns, key=lambda path: not result.unknowns[path].learnt)


def _checked(result: Inference, argument: str, path: str) -> str:
    if path not in result.unknowns:
        raise InputError(f"{argument}: {unknown('key', path, result.unknowns)}")
    return path


def _alone(result: Inference, ax: Axes | None, path: str) -> Axes:
    own, varied = result.unknowns[path], unknowns_in(result)[path]
    before, after, size = _prior_draws(result, path), np.array(result.draws[path]), varied.unit.size
    ends = [min(before.min(), after.min()).item(), max(before.max(), after.max()).item()]
    ax = frame.axes(ax, f"{capital(varied.words)}, before and after the record", PLOT_PT)
    bars = _bars(before, MOST_BARS)
    prior = ax.stairs(np.histogram(before, bars, density=True)[0], bars / size, zorder=3, **_BEFORE)
    bars = _bars(after, round(2 * result.effective_draws ** (1 / 3)))
    heights = np.histogram(after, bars, density=True)[0]
    belief = ax.stairs(heights, bars / size, fill=True, color=style.colour(0), alpha=0.45)
    height = 1.08 * ax.dataLim.y1
    (interval,) = ax.plot([own.p05 / size, own.p95 / size], [height, height], color=style.ink(0), linewidth=2)
    ax.plot(own.p50 / size, height, markersize=5.5, marker="o", color=style.ink(0))
    rule_factor(ax.xaxis, varied, ends if after.dtype.kind == "f" else [*map(int, ends)], _length_pt(ax), ticked=False)
    ax.set(yticks=[], ylim=(0, 1.08 * height))
    ax.spines["left"].set_visible(False)
    middle, span = believed(own, varied)
    is_unexplained = result.verdict == UNEXPLAINED
    handles = {
        "Before: the guess": prior,
        "The values that come nearest" if is_unexplained else "After: given the record": belief,
        marked(f"Middle {middle}; 90% interval {span}", result.unsure): interval,
    }
    caption = "The higher the outline, the likelier the value."
    caption += "" if own.learnt else " The two differ by no more than chance."
    frame.explain(ax, handles, "No value explains the record." if is_unexplained else caption)
    return ax


def _paired(result: Inference, ax: Axes | None, across: str, up: str) -> Axes:
    varied = unknowns_in(result)
    ax = frame.axes(ax, "The pairs of values that fit the record", 1.3 * PLOT_PT)
    pairs = np.column_stack([np.array(result.draws[path]) / varied[path].unit.size for path in (across, up)])
    places, counts = np.unique(pairs, axis=0, return_counts=True)
    sizes = counts * min(6 / np.median(counts), 200 / counts.max())
    dots = ax.scatter(places[:, 0], places[:, 1], sizes, color=style.colour(0), alpha=0.5, linewidths=0)
    for axis, path, length_pt in ((ax.xaxis, across, _length_pt(ax)), (ax.yaxis, up, PLOT_PT)):
        before = _prior_draws(result, path)
        ends = [before.min().item(), before.max().item()]
        ax.update_datalim([(end / varied[path].unit.size,) * 2 for end in ends], path == across, path == up)
        rule_factor(axis, varied[path], ends, length_pt, ticked=False)
    ax.autoscale_view()
    caption = "The plot spans the two guesses. A slanting cloud means that one unknown can make up for the other."
    frame.explain(ax, {"A draw, given the record; a larger dot is likelier": dots}, caption)
    return ax


def _length_pt(ax: Axes) -> float:
    return frame.room_pt(ax) - frame.AXIS_PT


def _prior_draws(result: Inference, path: str) -> Numbers:
    prior = Unknown(path, Spread.model_validate(result.unknowns[path].guess), isinstance(result.draws[path][0], int))
    return prior.evenly(PRIOR_DRAWS)


def _bars(values: Numbers, most: int) -> Numbers:
    """Their edges. A whole number lies in the middle of a bar, and each bar has equally many."""
    low, high = values.min(), values.max()
    if values.dtype.kind == "f":
        return np.histogram_bin_edges(values, most)
    step = max((high - low + 1) // max(most, MOST_BARS // 2), 1)
    return np.asarray(np.arange(low, high + step + 1, step) - 0.5)
