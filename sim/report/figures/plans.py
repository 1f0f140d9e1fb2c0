"""The table of a solved game: what comes of each pair of plans, with the best first."""

from string import ascii_uppercase
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from sim.report.figures import frame, style
from sim.report.figures.lettering import LINE_PT, fitted, height_pt, width_pt
from sim.report.phrases import digits
from sim.report.phrases.wording import Wording
from sim.report.questions.tactics import plan_words
from sim.study.questions.tactics import Choice, Tactics
from sim.words import capital

MOST_PLANS = 8
_LABEL_SHARE, _BOLD, _AIR_PT = 0.44, 1.16, 6.0


def tactics(result: Tactics, ax: Axes | None = None) -> Axes:
    """What comes of each pair of plans, for at most 8 of a side's. Those to play are bold, and say how often."""
    (side, own), (enemy, other) = result.plans.items()
    wording, room_pt = Wording(result.scenario), frame.room_pt(ax)
    rows, write = _chosen(own, -1, MOST_PLANS), _writer(result, wording)
    labels = [fitted(_plan(result, wording, side, row), _LABEL_SHARE * room_pt / _BOLD, 6) for row in rows]
    table_pt = room_pt - _BOLD * width_pt(*labels) - 2 * _AIR_PT
    cell_pt = width_pt(*(write(cell) for row in rows for cell in result.table[row])) + _AIR_PT
    columns = _chosen(other, 1, min(max(1, int(table_pt / cell_pt)), MOST_PLANS))
    cells = np.array(result.table)[np.ix_(rows, columns)]
    texts = [[*map(write, row)] for row in cells.tolist()]
    names = [_plan(result, wording, enemy, column) for column in columns]
    heads = [fitted(name, (table_pt / len(columns) - _AIR_PT) / _BOLD, 9) for name in names]
    is_lettered = height_pt(*heads) > 4 * LINE_PT or [*map(str.split, heads)] != [*map(str.split, names)]
    heads = [*ascii_uppercase[: len(columns)]] if is_lettered else heads
    heights = np.array([0, *(max(height_pt(label), 1.5 * LINE_PT) + _AIR_PT for label in labels)]).cumsum()
    across = fitted(f"Plan for {wording.side(enemy)}", table_pt)
    subject = wording.payoff(side, result.measure)
    ax = frame.axes(
        ax, f"{capital(subject)}, plan against plan", heights[-1] + height_pt(*heads) + height_pt(across) + 24
    )
    _shade(ax, cells, texts, heights, is_share=result.measure is None or wording.is_chance(result.measure))
    ax.set_yticks((heights[:-1] + heights[1:]) / 2, labels, va="center")
    ax.set_xticks(np.arange(len(columns)) + 0.5, heads)
    ax.set_xlabel(across)
    for axis, plans, shown in ((ax.yaxis, own, rows), (ax.xaxis, other, columns)):
        for label, place in zip(axis.get_ticklabels(), shown, strict=True):
            label.set_fontweight("bold" if [*plans.values()][place].share else "normal")
    caption = [f"({head}) {name}" for head, name in zip(heads, names, strict=True) if is_lettered]
    frame.explain(ax, {}, "\n".join([*caption, _how_to_read(result, wording, len(rows), len(columns))]))
    return ax


def _shade(ax: Axes, cells: Any, texts: list[list[str]], heights: Any, is_share: bool) -> None:
    limits: dict[str, Any] = {"vmin": 0, "vmax": 1} if is_share else {}
    mesh = ax.pcolormesh(np.arange(cells.shape[1] + 1), heights, cells, cmap="cividis", edgecolors="white", **limits)
    for (row, column), cell in np.ndenumerate(cells):
        ax.text(column + 0.5, heights[row : row + 2].mean(), texts[row][column], **style.in_cell(mesh, cell))
    ax.set_ylim(heights[-1], 0)
    ax.xaxis.set_label_position("top")
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.spines[:].set_visible(False)


def _chosen(plans: dict[str, Choice], sign: int, room: int) -> list[int]:
    """The plans to play, and then others from the best to the worst, which show what a mistake costs."""
    choices = [*plans.values()]
    ranked = sorted(range(len(choices)), key=lambda place: (-choices[place].share, sign * choices[place].payoff))
    played = min(sum(own.share > 0 for own in choices), room)
    others = np.linspace(played, len(ranked) - 1, min(room, len(ranked)) - played).round()
    return ranked[:played] + [ranked[int(place)] for place in others]


def _writer(result: Tactics, wording: Wording) -> digits.Writer:
    if result.measure is None or wording.is_chance(result.measure):
        return digits.whole_percent
    return wording.writer(result.measure, result.low, result.high)


def _plan(result: Tactics, wording: Wording, side: str, place: int) -> str:
    name, choice = [*result.plans[side].items()][place]
    how_often = "always" if choice.share > 0.995 else f"{digits.whole_percent(choice.share)} of the time"
    return capital(plan_words(wording, name, choice)) + (f": play {how_often}" if choice.share else "")


def _how_to_read(result: Tactics, wording: Wording, *shown: int) -> str:
    said = [f"The rows are plans for {wording.side(result.side)}, whose aim is a high figure."]
    said.append("Plans in bold are the ones to play, and the rest run from best to worst.")
    if result.measure is None:
        said.append("A win scores 100%, a loss 0%, and anything else 50%.")
    if (totals := [*map(len, result.plans.values())]) != [*shown]:
        said.append(f"Shown are {shown[0]} of {totals[0]} rows and {shown[1]} of {totals[1]} columns.")
    return " ".join(said)
