"""What surrounds a plot: the sheet that it is drawn on, its title, and the key and caption beneath it."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.transforms import ScaledTranslation

from sim.report.figures.lettering import (
    LINE_PT,
    TITLE_PT,
    TITLE_SCALE,
    TYPE_PT,
    fitted,
    height_pt,
    paragraphs,
    width_pt,
)
from sim.report.figures.style import FAINT_INK

# report.css picks among these by the room that a figure has, and must change with them.
PHONE_PT, COLUMN_PT, PAGE_PT = 244.0, 404.0, 504.0
EDGE_PT = 3.0
# What the ticks and the label of an upright axis take from the plot's width.
AXIS_PT = 55.0
_HANDLE_PT, _KEY_GAP_PT = 2.4 * TYPE_PT, TYPE_PT
# On the user's Axes a title starts where the plot does, and labels may have pushed that far in.
_LEAST_TITLE = 0.55
_SHEET_PT: ContextVar[float] = ContextVar("sheet_pt")
_OURS = "weathergage"


@contextmanager
def sheets_of(sheet_pt: float) -> Iterator[None]:
    """Lay out new figures for this width. Their type keeps its size."""
    token = _SHEET_PT.set(sheet_pt)
    try:
        yield
    finally:
        _SHEET_PT.reset(token)


def room_pt(ax: Axes | None, usual_pt: float = COLUMN_PT) -> float:
    """The width that a figure may fill, labels and all."""
    if ax is None:
        return _SHEET_PT.get(usual_pt) - 2 * EDGE_PT
    sheet = figure_of(ax)
    whole_pt = 72 * sheet.get_figwidth() - 2 * EDGE_PT
    # Subplots leave about a fifth of their share of a figure to the labels.
    return whole_pt if is_ours(ax) else min(whole_pt, 1.25 * ax.bbox.width * 72 / sheet.dpi)


def axes(ax: Axes | None, title: str, plot_pt: float = 190, usual_pt: float = COLUMN_PT) -> Axes:
    """The user's Axes, or a new one that has `plot_pt` of height for itself and its labels."""
    room = room_pt(ax, usual_pt)
    lines = fitted(title, (room if ax is None else _LEAST_TITLE * room) / TITLE_SCALE, 5)
    if ax is None:
        size_in = (room + 2 * EDGE_PT) / 72, (plot_pt + 1.2 * height_pt(lines) + 8) / 72
        sheet, ax = plt.subplots(figsize=size_in, layout="constrained")
        sheet.set_label(title)
        ax.set_gid(_OURS)
        # Long labels push the plot aside, so the title hangs from the figure.
        sheet.suptitle(lines, x=EDGE_PT / 72 / size_in[0], ha="left", fontsize=TITLE_PT, fontweight="bold")
    else:
        ax.set_title(lines, loc="left", fontsize=TITLE_PT, fontweight="bold")
    ax.spines[["top", "right"]].set_visible(False)
    ax.set_axisbelow(True)
    ax.tick_params(labelsize=TYPE_PT)
    for axis in (ax.xaxis, ax.yaxis):
        axis.label.set_fontsize(TYPE_PT)
    return ax


def label_axes(ax: Axes, across: str, up: str = "", plot_pt: float = 190) -> None:
    """Name the axes of a plot that fills its sheet."""
    ax.set_xlabel(fitted(across, room_pt(ax) - 1.6 * AXIS_PT))
    ax.set_ylabel(fitted(up, plot_pt - AXIS_PT, 3))


def explain(ax: Axes, handles: Mapping[str, Any], caption: str = "") -> None:
    """Add the key, and a caption that says how to read the plot. Neither can hide any of it. Call this once."""
    room = room_pt(ax) - (0 if is_ours(ax) else 2 * AXIS_PT)
    # Long labels may take less height if they are wrapped and set in two columns.
    wrappings = ([fitted(label, own - _HANDLE_PT, 12) for label in handles] for own in (room, 0.6 * room))
    key_pt, _, columns, labels = min(_set_out(own, room) for own in wrappings)
    caption = paragraphs(caption, room)
    if is_ours(ax):
        place = _beneath(ax, key_pt, caption)
    else:
        ax.set_xlabel("\n".join(filter(None, (ax.get_xlabel(), caption))))
        drop_in = (2 * LINE_PT + height_pt(ax.get_xlabel())) / 72
        below = ax.transAxes + ScaledTranslation(0, -drop_in, figure_of(ax).dpi_scale_trans)
        place = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "bbox_transform": below}
    if handles:
        spacing: dict[str, Any] = {"borderaxespad": 0, "borderpad": 0, "labelspacing": 0.3, "columnspacing": 1}
        spacing |= {"handlelength": 1.9, "handletextpad": 0.5, "fontsize": TYPE_PT}
        key = ax.legend([*handles.values()], labels, ncols=columns, frameon=False, **place, **spacing)
        key.set_in_layout(not is_ours(ax))


def is_ours(ax: Axes) -> bool:
    """Whether its figure was made for it here, and so may be resized."""
    return ax.get_gid() == _OURS


def figure_of(ax: Axes) -> Figure:
    sheet = ax.get_figure(root=True)
    assert isinstance(sheet, Figure)
    return sheet


def _beneath(ax: Axes, key_pt: float, caption: str) -> dict[str, Any]:
    """Lengthen the sheet, write the caption at its foot, and return the place of the key."""
    sheet, caption_pt = figure_of(ax), height_pt(caption) + EDGE_PT
    foot_in = (caption_pt + key_pt + 2 * EDGE_PT) / 72
    sheet.set_figheight(sheet.get_figheight() + foot_in)
    share, engine = foot_in / sheet.get_figheight(), sheet.get_layout_engine()
    assert isinstance(engine, ConstrainedLayoutEngine)
    engine.set(rect=(0, share, 1, 1 - share))
    inches = sheet.dpi_scale_trans
    sheet.text(EDGE_PT / 72, caption_pt / 72, caption, transform=inches, va="top", color=FAINT_INK, fontsize=TYPE_PT)
    return {"loc": "upper left", "bbox_to_anchor": (EDGE_PT / 72, foot_in - EDGE_PT / 72), "bbox_transform": inches}


def _set_out(labels: list[str], room: float) -> tuple[float, float, int, list[str]]:
    """The key's height, the height of its tallest label, its columns and its labels."""

    def fits(columns: int) -> bool:
        return sum(width_pt(*own) + _HANDLE_PT + _KEY_GAP_PT for own in _dealt(labels, columns)) <= room + _KEY_GAP_PT

    columns = next(filter(fits, range(len(labels), 1, -1)), 1)
    # Columns are aligned by their first entries, so a tall one pushes its neighbours down.
    drop_pt = height_pt(*labels) - LINE_PT if columns > 1 else 0
    key_pt = max(map(_column_height_pt, _dealt(labels, columns)), default=0) + drop_pt
    return key_pt, height_pt(*labels), columns, labels


def _dealt(labels: list[str], columns: int) -> list[list[str]]:
    """As a legend does it: down each column, with the longer columns first."""
    if not labels:
        return []
    rows = math.ceil(len(labels) / columns)
    return [labels[:rows], *_dealt(labels[rows:], columns - 1)]


def _column_height_pt(labels: list[str]) -> float:
    return sum(height_pt(label) + 0.1 * LINE_PT for label in labels)
