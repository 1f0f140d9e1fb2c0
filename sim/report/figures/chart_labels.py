"""Labels set among the tracks of a chart, never on one another."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from sim.report.figures.frame import figure_of
from sim.report.figures.lettering import TYPE_PT, fitted, height_pt, width_pt
from sim.report.figures.style import BACKING, INK

LABEL_PT = 105.0
NEAR_PT, FAR_PT = (5.0, 13.0), (5.0, 13.0, 24.0, 38.0, 56.0, 80.0)
_BEARINGS = np.array([(np.cos(turn), np.sin(turn)) for turn in np.arange(12) * np.pi / 6])
_ALONG = np.array([1, 0, 0.85, 0.15, 0.7, 0.3, 0.5])
_GAP_PT, _SIGN_PT, _MOST_DOTS = 1.5, 3.5, 3000
# What a place costs, in points of distance: for each dot of track that it hides, and for each step down the anchors.
_HIDING_PT, _LATER_PT = 4.0, 3.0

Places = NDArray[np.float64]


class Labeller:
    """Make it when the chart's limits and layout are final. It avoids `tracks` if it can, and `signs` always."""

    def __init__(self, ax: Axes, tracks: list[Places], signs: Places) -> None:
        self._ax, self._scale = ax, 72 / figure_of(ax).dpi
        dots = np.vstack([_dotted(self._in_points(track)) for track in tracks])
        self._dots = dots[:: len(dots) // _MOST_DOTS + 1]
        centres = self._in_points(signs)
        self._taken = np.hstack([centres - _SIGN_PT, centres + _SIGN_PT])

    def along(self, line: Places) -> Places:
        """Anchors on the part of a track that is in view, with its end first and its start next."""
        seen = line[self._is_inside(np.tile(self._in_points(line), 2))]
        return seen[(_ALONG * (len(seen) - 1)).astype(int)] if len(seen) else seen

    def label(self, text: str, anchors: Places, reaches: tuple[float, ...], colour: str = INK, **font: Any) -> bool:
        """Write by one of the `anchors`, the earlier the better, and return whether there was room."""
        text = fitted(text, LABEL_PT, 2)
        half = np.array([width_pt(text) * (1.16 if font.get("weight") else 1), height_pt(text)]) / 2
        which, reach, bearing = (own.ravel() for own in np.indices((len(anchors), len(reaches), len(_BEARINGS))))
        distances, towards = np.array(reaches)[reach], _BEARINGS[bearing]
        offsets = towards * distances[:, None] + half * np.clip(1.5 * towards, -1, 1)
        centres = self._in_points(anchors)[which] + offsets
        boxes = np.hstack([centres - half, centres + half])
        free = np.flatnonzero(self._is_inside(boxes) & ~_meeting(boxes, self._taken).any(axis=1))
        if not len(free):
            return False
        hidden = _meeting(boxes[free], np.hstack([self._dots, self._dots])).sum(axis=1)
        best = free[np.argmin(_HIDING_PT * hidden + distances[free] + _LATER_PT * which[free])]
        self._taken = np.vstack([self._taken, boxes[best] + _GAP_PT * np.array([-1, -1, 1, 1])])
        leader = {"arrowstyle": "-", "color": INK, "linewidth": 0.4, "shrinkA": 0, "shrinkB": 2}
        note = self._ax.annotate(
            text,
            tuple(anchors[which[best]]),
            tuple(offsets[best]),
            textcoords="offset points",
            arrowprops=leader if reach[best] else None,
            bbox=BACKING | {"alpha": 0.7},
        )
        note.set(color=colour, ha="center", va="center", fontsize=TYPE_PT, in_layout=False, zorder=4, **font)
        return True

    def _in_points(self, places: Places) -> Places:
        return np.asarray(self._ax.transData.transform(places.reshape(-1, 2)) * self._scale)

    def _is_inside(self, boxes: Places) -> NDArray[np.bool_]:
        edges = np.array(self._ax.bbox.extents) * self._scale
        return np.asarray(((boxes[:, :2] > edges[:2] + _GAP_PT) & (boxes[:, 2:] < edges[2:] - _GAP_PT)).all(axis=1))


def _meeting(boxes: Places, others: Places) -> NDArray[np.bool_]:
    """A row for each box, and a column for each of the others. A box is its left, bottom, right and top."""
    left, bottom, right, top = boxes.T[:, :, None]
    return np.asarray((left < others[:, 2]) & (others[:, 0] < right) & (bottom < others[:, 3]) & (others[:, 1] < top))


def _dotted(line: Places) -> Places:
    """Evenly spaced along it, so that a slow ship's track weighs no more than a fast one's."""
    along = np.concatenate([[0], np.hypot(*np.diff(line, axis=0).T).cumsum()])
    return np.column_stack([np.interp(np.arange(0, along[-1] + 1, 4), along, own) for own in line.T])
