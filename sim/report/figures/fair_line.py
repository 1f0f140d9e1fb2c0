"""The line across a heat map along which the fight is fair."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke
from numpy.typing import NDArray

from sim.report.figures import style
from sim.report.figures.lettering import TYPE_PT
from sim.report.topics.fair_values import fair_line, fair_values, is_numeric
from sim.study.questions.sweep import Sweep

Place = Callable[[str, Any], float]  # of a factor's value, along its axis

_LINE: dict[str, Any] = {"color": style.INK, "linewidth": 1.6, "markersize": 4}
_DOUBT: dict[str, Any] = {
    "color": style.INK,
    "linewidth": 0.7,
    "path_effects": [withStroke(linewidth=2, foreground="w")],
}


def draw_fair_line(ax: Axes, result: Sweep, across: str, up: str, place: Place) -> dict[str, Line2D]:
    """Through the fair values of a grid, or else by a plane fitted to the points. Returns its entry for the key."""
    rows, columns = _crossings(result, across, up, place), _crossings(result, up, across, place)[..., ::-1]
    crossings, held = (rows, 1) if len(rows) >= len(columns) else (columns, 0)
    if len(crossings):
        for _, *doubt in crossings:
            ax.plot(*np.transpose(doubt), **_DOUBT)
        line, fought = crossings[:, 0], [point for point in result.points if not point.error]
        # To join two fair values of one row, or those of unlike choices, would claim more than is known.
        is_joined = len({*line[:, held]}) == len(line) and is_numeric(fought, up)
        words = "A fair fight, with its doubt as a thin line"
        sign: dict[str, Any] = {**_LINE, "marker": "o", "linestyle": "-" * is_joined}
    elif ends := fair_line(result, across, up):
        line, is_joined = np.array([(place(across, x), place(up, y)) for x, y in ends]), True
        words, sign = "A roughly fair fight, by a straight fit", _LINE
    else:
        return {}
    ax.plot(*line.T, path_effects=[withStroke(linewidth=4, foreground="w")], **sign)
    middle = line[[(len(line) - 1) // 2, len(line) // 2]].mean(axis=0) if is_joined else line[0]
    inwards = np.where(middle < np.mean([ax.get_xlim(), ax.get_ylim()], axis=1), 1, -1)
    note = ax.annotate(
        "Fair", middle, tuple(inwards * (22, 14)), textcoords="offset points", arrowprops={"arrowstyle": "-"}
    )
    note.set(ha="center", va="center", fontsize=TYPE_PT, fontweight="bold", in_layout=False)
    note.set_bbox(style.BACKING | {"boxstyle": "round,pad=0.2"})
    return {words: Line2D([], [], **sign)}


def _crossings(result: Sweep, along: str, other: str, place: Place) -> NDArray[np.float64]:
    """For each fair value along a factor: its place and the two ends of its doubt, each paired with the other's."""
    found = (own for own in fair_values(result, along) if own.value is not None and own.held.keys() == {other})
    crossings = [[(place(along, at), place(other, own.held[other])) for at in own[2:5]] for own in found]
    return np.array(sorted(crossings, key=lambda crossing: crossing[0][1]), float).reshape(-1, 3, 2)
