"""An axis along something that a study varied, in the unit in which it was typed."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from numpy.typing import NDArray

from sim.report.figures import scales, style
from sim.report.figures.lettering import TYPE_PT, fitted, width_pt
from sim.report.phrases.varied import Varied

FAIR_LOOK, MOST_TICKED = 2, 7
_BAND: dict[str, Any] = {"color": style.colour(FAIR_LOOK), "alpha": 0.18, "linewidth": 0}
_UNIT_WORDS = {"deg": "degrees", "%": "per cent"}


def rule_factor(axis: Any, varied: Varied, values: Sequence[float], length_pt: float, ticked: bool = True) -> None:
    """For data that are `values` divided by the size of the unit. If `ticked`, a few values become the ticks."""
    unit, is_whole = varied.unit, all(type(value) is int for value in values) and varied.unit.size == 1
    name = "time of day" if unit.start else _UNIT_WORDS.get(unit.name, unit.name)
    axis.set_label_text(fitted(f"{varied.label} ({name})" if name else varied.label, length_pt - 2 * TYPE_PT))
    if unit.start:
        scales.as_clock(axis, length_pt, unit.start, 60 * min(values), 60 * max(values))
        return
    scales.as_numbers(axis, length_pt, is_whole)
    if ticked:
        _tick_the_values(axis, np.unique(values) / unit.size, length_pt)
    if varied.factor.path.endswith("year"):
        axis.set_major_formatter(lambda year, _: f"{year:g}")


def mark_fair(ax: Axes, varied: Varied, lead: str, value: float, low: float, high: float) -> tuple[str, Patch]:
    """A line at the value, in a band for its doubt. Returns the words and the sign for the key."""
    size = varied.unit.size
    band = ax.axvspan(low / size, high / size, **_BAND)
    ax.axvline(value / size, color=style.colour(FAIR_LOOK))
    found, least, most = (varied.value(own, low, high) for own in (value, low, high))
    return f"{lead} at {found}" + (f" (in doubt from {least} to {most})" if least != most else ""), band


def write_above(ax: Axes, varied: Varied, value: float, low: float, high: float) -> None:
    """Write a value over its place on the plot. Call it when the limits are final."""
    left, right = ax.get_xlim()
    share = (value / varied.unit.size - left) / (right - left)
    side = "left" if share < 0.2 else "right" if share > 0.8 else "center"
    font: dict[str, Any] = {"color": style.ink(FAIR_LOOK), "fontsize": TYPE_PT, "fontweight": "bold", "ha": side}
    ax.annotate(
        fitted(varied.value(value, low, high), 120), (share, 1), (0, 4), "axes fraction", "offset points", **font
    )


def _tick_the_values(axis: Any, places: NDArray[np.float64], length_pt: float) -> None:
    """A few short values make better ticks than round numbers do, if they stand apart."""
    if 1 < len(places) <= MOST_TICKED:
        label_pt = width_pt(*map(axis.get_major_formatter(), places))
        gap_pt = length_pt * np.diff(places).min() / np.ptp(places) * (1 - 1 / len(places))
        if label_pt + TYPE_PT / 2 < gap_pt and label_pt < 4 * TYPE_PT:
            axis.set_ticks(places)
