"""A sweep as a curve along one factor, or as a heat map over two."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from numpy.typing import NDArray

from sim.forks import check_not_forked
from sim.report.figures import frame, scales, style
from sim.report.figures.factors import mark_fair, rule_factor, write_above
from sim.report.figures.fair_line import draw_fair_line
from sim.report.figures.forest import MOST_ROWS, Forest, Row, left_out
from sim.report.figures.lettering import LINE_PT, TYPE_PT, fitted, height_pt, width_pt
from sim.report.phrases.doubt import marked
from sim.report.phrases.forces import in_colour_order
from sim.report.phrases.varied import varied_in
from sim.report.phrases.wording import Wording
from sim.report.questions.sweep import measure_at
from sim.report.topics.fair_values import fair_values, is_numeric
from sim.study.questions.sweep import Sweep, SweepPoint
from sim.values.errors import InputError, unknown
from sim.words import capital, counted, listed

MOST_MARKED, MOST_FAIR_VALUES = 30, 3
_PLOT_PT, _COLOUR_KEY_PT, _CHOICE_PT = 230.0, 50.0, 90.0


def sweep(result: Sweep, ax: Axes | None = None, *, factors: Sequence[str] = ()) -> Axes:
    """The measure along one of `factors` or over two, by default the first two, with where the fight is fair.

    A heat map averages over the other factors. A curve shows them as scatter.
    """
    points = points_measured(result)
    if not points:
        raise InputError(f"result: no point of this sweep has {result.measure}, so there is nothing to draw")
    names = [factors] if isinstance(factors, str) else [*factors] or [*points[0].values]
    for name in names:
        if name not in points[0].values:
            raise InputError(f"factors: {unknown('factor', name, points[0].values)}")
    drawing = _Drawing(result, points)
    if len(names) > 1:
        # Choices have long names, which only the upright axis has room for.
        return drawing.heat_map(ax, *sorted(names[:2], key=lambda name: not is_numeric(points, name)))
    return drawing.curve(ax, names[0]) if is_numeric(points, names[0]) else drawing.choices(ax, names[0])


def points_measured(result: Sweep) -> list[SweepPoint]:
    return [point for point in result.points if measure_at(result, point)]


class _Drawing:
    def __init__(self, result: Sweep, points: list[SweepPoint]) -> None:
        self.result, self.points, self.varied = result, points, varied_in(result)
        self.wording = Wording(result.scenario)
        self.choices_of = {
            name: {} if is_numeric(points, name) else _numbered(point.values[name] for point in points)
            for name in points[0].values
        }
        self.found = [found for point in points if (found := measure_at(result, point))]
        self.scale = scales.scale_of(self.wording, result.measure, max(own.high for own in self.found))
        self.levels = np.array([own[:3] for own in self.found]) / self.scale.size
        self.title = f"How {self.wording.subject(result.measure)} changes"
        self.basis = f"{counted(result.runs, 'battle')} at each point."

    def curve(self, ax: Axes | None, name: str) -> Axes:
        across, series, handles = self._places(name), self._series(), dict[str, Any]()
        ax = frame.axes(ax, "How the odds change" if len(series) > 1 else self.title, _PLOT_PT)
        order, is_line = np.argsort(across), len({*across}) == len(across) and len(self.varied) == 1
        for look, (label, levels) in enumerate(series.items()):
            places, (middle, low, high) = across[order], levels[order].T
            drawn = style.marker(look) | (style.line(look) if is_line else {"linestyle": "none"})
            (handles[label],) = ax.plot(places, middle, markersize=5 if len(across) <= MOST_MARKED else 2, **drawn)
            if is_line:
                ax.fill_between(places, low, high, color=style.colour(look), alpha=0.2, linewidth=0)
            else:
                ax.vlines(places, low, high, color=style.colour(look), alpha=0.5)
        if any(unsure := [own.unsure for own in self.found]):
            ring: dict[str, Any] = {"color": style.INK, "fillstyle": "none", "markersize": 9}
            (handles["Unsure"],) = ax.plot(across[unsure], self.levels[unsure, 0], "o", **ring)
        self._rule(ax.xaxis, name, frame.room_pt(ax) - frame.AXIS_PT)
        self._rule_levels(ax.yaxis, _PLOT_PT)
        ax.set_ylabel(self.scale.unit.capitalize())
        handles |= self._mark_fair_values(ax, name) if is_line else {}
        doubt = "Bands show the doubt (95%)." if is_line else "Upright bars show the doubt (95%)."
        frame.explain(ax, handles, f"{self.basis} {doubt}{self._others(name, how='The scatter comes from')}")
        return ax

    def choices(self, ax: Axes | None, name: str) -> Axes:
        """A row for each value of a factor that is not a number. With other factors, it spans their points."""
        places, rows, is_alone = self._places(name), [], len(self.varied) == 1
        for place, label in enumerate(self._choices(name)[:MOST_ROWS]):
            own = self.levels[places == place]
            low, high = own[0, 1:] if is_alone else (own[:, 0].min(), own[:, 0].max())
            write = self.wording.writer(self.result.measure, *own[0, 1:] * self.scale.size)
            unsure = any(found.unsure for found, at in zip(self.found, places, strict=True) if at == place)
            mean = float(own[:, 0].mean())
            rows.append(Row(label, mean, low, high, marked(write(mean * self.scale.size), unsure)))
        title = f"{capital(self.wording.subject(self.result.measure))}, by {self.varied[name].words}"
        forest = Forest(ax, title, rows, self.scale.unit.capitalize())
        self._rule_levels(forest.draw_intervals().xaxis, forest.length_pt)
        lines = " A line shows the doubt (95%)." if is_alone else self._others(name, how="A line spans the points of")
        frame.explain(forest.ax, {}, self.basis + lines + left_out(len(rows), len({*places}), "choices"))
        return forest.ax

    def heat_map(self, ax: Axes | None, across: str, up: str) -> Axes:
        check_not_forked()
        room_pt, labels = frame.room_pt(ax), [fitted(choice, _CHOICE_PT, 4) for choice in self._choices(up)]
        rows_pt = max(_PLOT_PT - frame.AXIS_PT, min(len(labels), MOST_ROWS) * (height_pt(*labels) + 4))
        length_pt = room_pt - max(frame.AXIS_PT, width_pt(*labels) + 3 * LINE_PT) - LINE_PT
        ax = frame.axes(ax, self.title, rows_pt + frame.AXIS_PT + _COLOUR_KEY_PT)
        cells = pl.DataFrame({"x": self._places(across), "y": self._places(up), "level": self.levels[:, 0]})
        x, y, level = cells.group_by("x", "y").mean().sort("y", "x").to_numpy().T
        shading: dict[str, Any] = {"cmap": "cividis"} | ({"vmin": 0, "vmax": 1} if self.scale.is_chance else {})
        columns, rows = np.unique(x), np.unique(y)
        if is_grid := len(x) == len(columns) * len(rows) and min(len(columns), len(rows)) > 1:
            shaded: Any = ax.pcolormesh(columns, rows, level.reshape(len(rows), -1), edgecolors="face", **shading)
        else:
            shaded = ax.scatter(x, y, c=level, s=min(60, 20_000 / len(x)), **shading)
        lettered = self._rule(ax.xaxis, across, length_pt) + self._rule(ax.yaxis, up, rows_pt)
        self._key_colours(ax, shaded, length_pt)
        handles = draw_fair_line(ax, self.result, across, up, self._place)
        if is_grid and not handles:
            self._write_cells(ax, shaded, np.column_stack([x, y, level]), length_pt, rows_pt)
        if labels:
            ax.invert_yaxis()
        caption = self.basis + self._others(across, up, how="Colours are means over")
        frame.explain(ax, handles, "\n".join([*lettered, caption]))
        return ax

    def _series(self) -> dict[str, Any]:
        """A side's wins are drawn beside its rivals', since the fight is fair where they cross."""
        if self.result.measure not in (sides := self.result.scenario.sides):
            return {self.wording.label(self.result.measure): self.levels}
        return {
            self.wording.label(side): np.array([[*vars(point.outcomes[side]).values()] for point in self.points])
            for side in in_colour_order(sides)
            if all(side in point.outcomes for point in self.points)
        }

    def _mark_fair_values(self, ax: Axes, name: str) -> dict[str, Any]:
        found = [(own.value, own.low, own.high) for own in fair_values(self.result, name) if own.value is not None]
        handles = dict(mark_fair(ax, self.varied[name], "Fair", *own) for own in found[:MOST_FAIR_VALUES])
        if len(found) == 1:
            write_above(ax, self.varied[name], *found[0])
        return handles

    def _write_cells(self, ax: Axes, shaded: Any, cells: NDArray[np.float64], *plot_pt: float) -> None:
        """Each cell's level, if the narrowest and the lowest have room for it."""
        widest = max(self.found, key=lambda own: own.high - own.low)
        write = self.wording.writer(self.result.measure, widest.low, widest.high)
        texts = [write(level * self.scale.size) for level in cells[:, 2].tolist()]
        shares = [
            np.diff(np.unique(own)).min() / np.ptp(ends)
            for own, ends in zip(cells.T, (ax.get_xlim(), ax.get_ylim()), strict=False)
        ]
        if (np.multiply(shares, plot_pt) > (width_pt(*texts) + TYPE_PT, 1.5 * LINE_PT)).all():
            for (x, y, level), text in zip(cells, texts, strict=True):
                ax.text(x, y, text, **style.in_cell(shaded, level))

    def _key_colours(self, ax: Axes, shaded: Any, length_pt: float) -> None:
        bar = ax.figure.colorbar(shaded, ax=ax, location="top", aspect=length_pt / 8, pad=0.03)
        self.scale.rule(bar.ax.xaxis, length_pt)
        bar.ax.tick_params(labelsize=TYPE_PT)
        bar.set_label(self.scale.unit.capitalize(), fontsize=TYPE_PT)
        assert bar.solids
        bar.solids.set(rasterized=False, edgecolor="face")

    def _places(self, name: str) -> NDArray[np.float64]:
        return np.array([self._place(name, point.values[name]) for point in self.points])

    def _place(self, name: str, value: Any) -> float:
        """Choices that are not numbers stand one apart."""
        choices = self.choices_of[name]
        return float(choices.get(value, np.nan) if choices else value / self.varied[name].unit.size)

    def _choices(self, name: str) -> list[str]:
        return [capital(self.varied[name].value(value)) for value in self.choices_of[name]]

    def _rule(self, axis: Any, name: str, length_pt: float) -> list[str]:
        """Returns the caption's lines for choices that had room only for a number on the axis."""
        varied, names = self.varied[name], self._choices(name)
        if not names:
            rule_factor(axis, varied, [point.values[name] for point in self.points], length_pt)
            return []
        axis.set_label_text(fitted(varied.label, length_pt))
        is_across, every = axis.axis_name == "x", math.ceil(len(names) / MOST_ROWS)
        labels = [fitted(own, length_pt / len(names) - 4 if is_across else _CHOICE_PT, 4) for own in names]
        if [*map(str.split, labels)] == [*map(str.split, names)]:
            axis.set_ticks(range(len(names))[::every], labels[::every])
            return []
        every = math.ceil(2 * LINE_PT * len(names) / length_pt)
        axis.set_ticks(range(len(names))[::every], [f"({place + 1})" for place in range(len(names))[::every]])
        return [f"{varied.label}: {listed([f'({place}) {own}' for place, own in enumerate(names, 1)], MOST_ROWS)}."]

    def _rule_levels(self, axis: Any, length_pt: float) -> None:
        if self.result.measure in self.points[0].outcomes:
            scales.as_chances(axis, length_pt)
        else:
            self.scale.rule(axis, length_pt)

    def _others(self, *drawn: str, how: str) -> str:
        others = [own.words for name, own in self.varied.items() if name not in drawn]
        return f" {how} the other factors: {listed(others, 4)}." if others else ""


def _numbered(values: Iterable[Any]) -> dict[Any, int]:
    return {value: place for place, value in enumerate(dict.fromkeys(values))}
