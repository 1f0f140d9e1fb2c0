"""Rows of estimates on one axis, each with its label and a note."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from sim.report.figures import frame, scales, style
from sim.report.figures.lettering import LINE_PT, TYPE_PT, fitted, height_pt, paragraphs, width_pt

MOST_ROWS = 40
# The plot keeps this share of the width. If the words need more, they go above their rows and not beside them.
_LEAST_PLOT = 0.38
_GAP_PT, _MARK_PT, _TICKS_PT, _OVERHANG_PT = 4.0, 12.0, 28.0, 34.0
_SECOND: dict[str, Any] = {"color": style.INK, "markersize": 10, "markeredgewidth": 1.8, "linestyle": "", "marker": "|"}


class Row(NamedTuple):
    """A figure and its interval. `look` is a place in the palette, or None for grey.

    A line break in the `note` is kept where the note stands beside the row.
    """

    label: str
    middle: float
    low: float
    high: float
    note: str = ""
    look: int | None = 0


class Forest:
    """A dot and its interval for each row, first at the top. `places` are the rows' heights on the upright axis."""

    def __init__(self, ax: Axes | None, title: str, rows: Sequence[Row], label: str = "") -> None:
        room_pt, self.rows = frame.room_pt(ax), rows
        notes = [paragraphs(row.note, 0.3 * room_pt) for row in rows]
        label_pt = (1 - _LEAST_PLOT) * room_pt - width_pt(*notes) - 4 * _GAP_PT
        labels = [fitted(row.label, label_pt, 9) for row in rows]
        is_beside = height_pt(*labels, *notes) <= 2 * LINE_PT and all(map(_is_unbroken, labels, rows))
        if is_beside:
            self.length_pt = room_pt - width_pt(*labels) - width_pt(*notes) - 4 * _GAP_PT
            air_pt = _GAP_PT * (1 if len(rows) > 12 else 2.5)
            heights = np.array([max(height_pt(*texts), LINE_PT) + air_pt for texts in zip(labels, notes, strict=True)])
        else:
            self.length_pt = room_pt - _OVERHANG_PT
            labels = [fitted(row.label, self.length_pt) for row in rows]
            notes = [fitted(row.note, self.length_pt) for row in rows]
            self._is_one_line = all(map(self._shares_a_line, labels, notes))
            words_pt = np.array([self._words_pt(*texts) for texts in zip(labels, notes, strict=True)])
            heights = words_pt + _MARK_PT + 1.5 * _GAP_PT
        self.places = heights.cumsum() - (heights / 2 if is_beside else _MARK_PT / 2 + _GAP_PT)
        label, total_pt = fitted(label, self.length_pt + 4 * _GAP_PT), max(heights.sum(), LINE_PT)
        self.ax = frame.axes(ax, title, total_pt + _TICKS_PT + height_pt(label))
        self.ax.set(ylim=(total_pt, 0), xlabel=label, yticks=[])
        self.ax.spines["left"].set_visible(False)
        self.ax.grid(color=style.RULE)
        scales.as_numbers(self.ax.xaxis, self.length_pt)
        if is_beside:
            self._write_beside(labels, notes)
        else:
            self._write_above(labels, notes, heights.cumsum() - heights + _GAP_PT / 2)

    def draw_intervals(self) -> Axes:
        for place, row in zip(self.places, self.rows, strict=True):
            self.ax.plot([row.low, row.high], [place, place], color=style.colour(row.look), linewidth=2)
            self.ax.plot(row.middle, place, markersize=5.5, **style.marker(row.look))
        return self.ax

    def draw_chances(self) -> Axes:
        scales.as_chances(self.draw_intervals().xaxis, self.length_pt)
        return self.ax

    def draw_bars(self) -> Axes:
        for place, row in zip(self.places, self.rows, strict=True):
            bar: dict[str, Any] = {"linewidth": 3, "solid_capstyle": "butt", "markersize": 7, "markevery": [1]}
            self.ax.plot([0, row.middle], [place, place], **bar, **style.marker(row.look))
        self.ax.set_xlim(left=0)
        return self.ax

    def shade(self, left: float, right: float) -> Patch:
        """The same band behind each row."""
        shading: dict[str, Any] = {"facecolor": style.colour(0), "alpha": 0.18}
        self.ax.barh(self.places, right - left, _MARK_PT, left, **shading)
        return Patch(**shading)

    def mark(self, values: Sequence[float]) -> Line2D:
        """Set a second figure on each row."""
        return self.ax.plot(values, self.places, **_SECOND)[0]

    def _words_pt(self, label: str, note: str) -> float:
        return height_pt(label) + (0 if self._is_one_line else height_pt(note))

    def _shares_a_line(self, label: str, note: str) -> bool:
        return "\n" not in label + note and width_pt(label) + width_pt(note) + 3 * _GAP_PT <= self.length_pt

    def _write_beside(self, labels: list[str], notes: list[str]) -> None:
        self.ax.set_yticks(self.places, labels, va="center")
        self.ax.tick_params(axis="y", length=0)
        for place, note in zip(self.places, notes, strict=True):
            edge = self.ax.get_yaxis_transform()
            self.ax.annotate(note, (1, place), (_GAP_PT, 0), edge, "offset points", va="center", fontsize=TYPE_PT)

    def _write_above(self, labels: list[str], notes: list[str], tops: Any) -> None:
        common: dict[str, Any] = {"transform": self.ax.get_yaxis_transform(), "va": "top", "fontsize": TYPE_PT}
        common |= {"bbox": style.BACKING, "in_layout": False}
        for top, label, note in zip(tops, labels, notes, strict=True):
            self.ax.text(0, top, label, **common)
            if self._is_one_line:
                self.ax.text(1, top, note, ha="right", color=style.FAINT_INK, **common)
            else:
                self.ax.text(0, top + height_pt(label), note, color=style.FAINT_INK, **common)


def sign(look: int | None) -> Line2D:
    """A row's dot and line, for the key."""
    return Line2D([], [], **style.marker(look))


def left_out(shown: int, total: int, nouns: str) -> str:
    """For a caption, to follow another sentence."""
    return f" It shows {shown} of {total:,} {nouns}." if shown < total else ""


def _is_unbroken(label: str, row: Row) -> bool:
    """Whether its lines end between words, or at their hyphens."""
    return label.replace("-\n", "-").replace(r"\$", "$").split() == row.label.split()
