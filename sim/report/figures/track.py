"""The classic track chart: where each squadron went, with marks at equal times."""

from collections.abc import Iterator
from string import ascii_uppercase
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator, MultipleLocator
from matplotlib.transforms import Affine2D

from sim.report.figures import frame, scales, style
from sim.report.figures.chart_labels import FAR_PT, NEAR_PT, Labeller, Places
from sim.report.figures.formations import (
    FEW_UNITS,
    Formation,
    Track,
    formations_of,
    places_at,
    spells_in_action,
    track_of,
)
from sim.report.figures.lettering import width_pt
from sim.report.phrases.forces import in_colour_order
from sim.report.phrases.wording import Wording
from sim.report.replays.legs import key_of, legs_of
from sim.scenario.schema.ruleset import YARDS_IN_NAUTICAL_MILE
from sim.scenario.wording.titles import UnitKey
from sim.study.replays.replay import Replay
from sim.words import listed

MOST_LISTED = 26
_PT_FOR_EACH_TIME, _MARGIN = 55, 0.08
# With more units than this, a carrier battle's sorties would bury the chart if they were drawn as boldly as ships.
_MANY_UNITS = 12
# Names may cover this share of the chart. Beyond it, tracks carry letters and the caption has the names.
_MOST_NAMED = 0.1
_BOW = np.array([(0, 1), (0.55, -0.8), (-0.55, -0.8), (0, 1)])
_START: dict[str, Any] = {"linestyle": "", "markersize": 5, "markerfacecolor": "white"}
_TIME_MARK: dict[str, Any] = {"linestyle": "", "markersize": 3.5}
_LOST: dict[str, Any] = {"linestyle": "", "marker": "X", "markersize": 8, "markeredgecolor": "white"}
_DETACHED: dict[str, Any] = {"linewidth": 0.6, "alpha": 0.6}
_SORTIE: dict[str, Any] = {"linewidth": 0.5, "alpha": 0.2}
_LAND: dict[str, Any] = {"facecolor": "#e9e2c9", "edgecolor": "#a39a78", "linewidth": 0.6, "zorder": 1.6}


def track_chart(replay: Replay, ax: Axes | None = None) -> Axes:
    """Each squadron's track, north up, with the clock marked along it and a cross wherever a unit was lost."""
    room_pt = frame.room_pt(ax, frame.PAGE_PT)
    chart = _Chart(replay, max(6, room_pt // _PT_FOR_EACH_TIME))
    width, height = np.ptp(chart.view, axis=0)
    plot_pt = float(np.clip(room_pt * height / width, 220, min(1.6 * room_pt, 480)))
    title = chart.wording.headed(": ", f"track chart of run {replay.run}")
    ax = frame.axes(ax, title, plot_pt, frame.PAGE_PT)
    chart.draw(ax)
    names_pt = sum(width_pt(own.title) for own in chart.formations)
    is_lettered = 14 * names_pt > _MOST_NAMED * room_pt * plot_pt
    caption = [" ".join(["North is up.", chart.rule_grid(ax), *chart.remarks()]), *chart.names(is_lettered)]
    frame.explain(ax, chart.key(ax), "\n".join(caption))
    frame.figure_of(ax).draw_without_rendering()
    if frame.is_ours(ax):
        frame.figure_of(ax).set_layout_engine("none")
    # Each pass of the layout has widened the view to keep the scale equal, and none has narrowed it again.
    ax.autoscale_view()
    ax.apply_aspect()
    chart.label(ax, is_lettered)
    return ax


class _Chart:
    def __init__(self, replay: Replay, time_marks: float) -> None:
        self.scenario = scenario = replay.scenario
        self.wording = Wording(scenario)
        self.legs, self.sides = legs_of(replay), in_colour_order(scenario.sides)
        self.tracks = {unit: track_of([row for leg in legs for row in leg]) for unit, legs in self.legs.items()}
        flights = [unit for unit in self.legs if unit[1] in scenario.flights[unit[0]]]
        self.sorties = flights if len(self.legs) > _MANY_UNITS and len(flights) < len(self.legs) else []
        bold = {unit: track for unit, track in self.tracks.items() if unit not in self.sorties}
        lost = (key_of(event) for event in replay.events if event["event"] == "lost")
        self.lost = [unit for unit in dict.fromkeys(lost) if unit in bold]
        duration_s, move_s = replay.metrics["duration_s"], round(scenario.rules.move * 60, 3)
        self.every_s = scales.round_interval_s(duration_s / time_marks, move_s)
        self.times_s = scales.round_times_s(scenario.begins, self.every_s, duration_s)
        extent_yd = _extent(np.vstack([*bold.values()] or [np.zeros((1, 3))])[:, 1:])
        self.formations = sorted(formations_of(self.wording, bold, extent_yd), key=lambda own: self._look(own.guide))
        by_side = ([own for own in self.formations if own.guide[0] == side] for side in self.sides)
        self.main_guides = [max(own, key=self._weight).guide for own in by_side if own]
        action_yd = np.vstack([*self._action(replay)] or [np.zeros((1, 3))])[:, 1:]
        self.measure, self.yards = self._measure(_extent(action_yd))
        margin_yd = _MARGIN * _extent(action_yd)
        self.view = np.array([action_yd.min(axis=0) - margin_yd, action_yd.max(axis=0) + margin_yd]) / self.yards

    def draw(self, ax: Axes) -> None:
        for formation in self.formations:
            self._draw_formation(ax, formation)
        for look, side in enumerate(self.sides):
            sorties = [self._line(track_of(leg)) for unit in self.sorties if unit[0] == side for leg in self.legs[unit]]
            ax.add_collection(LineCollection(sorties, **_SORTIE, **style.line(look)), autolim=False)
            if wrecks := [self._line(self.tracks[unit])[-1] for unit in self.lost if unit[0] == side]:
                ax.plot(*np.transpose(wrecks), color=style.colour(look), zorder=3.5, **_LOST)
        # The action sets the view, since a coast or a search may run far beyond the battle.
        if coast := self.scenario.coast:
            shores = (Path(np.vstack([ring, ring[:1]]) / self.yards, closed=True) for ring in coast.rings)
            ax.add_artist(PathPatch(Path.make_compound_path(*shores), **_LAND)).set_in_layout(False)
        ax.dataLim.set_points(self.view.copy())
        ax.margins(0)
        ax.set_aspect("equal", adjustable="datalim")

    def rule_grid(self, ax: Axes) -> str:
        """Rule it in squares, which take less room than two axes would, and say how large they are."""
        extent = _extent(self.view)
        ticks = MaxNLocator(8, steps=[1, 2, 5, 10], integer=extent > 2).tick_values(0, extent)
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_locator(MultipleLocator(ticks[1] - ticks[0]))
        ax.tick_params(length=0, labelbottom=False, labelleft=False)
        ax.grid(color=style.RULE)
        ax.spines[:].set(visible=True, color=style.GREY)
        step = float(ticks[1] - ticks[0])
        return f"Grid lines are {step:,g} {self.measure[step != 1]} apart."

    def key(self, ax: Axes) -> dict[str, Any]:
        handles: dict[str, Any] = {
            self.wording.side_label(side): Line2D([], [], markersize=3, **style.marker(look) | style.line(look))
            for look, side in enumerate(self.sides)
        }
        signs = {
            "Start": _START | {"marker": "o"},
            f"Every {scales.time_mark(self.every_s, None)}": _TIME_MARK | {"marker": "o"},
            "End": {"linestyle": "", "marker": MarkerStyle(_BOW), "markersize": 8},
            "Lost": self.lost and _LOST,
            "Detached": any(own.detached for own in self.formations) and _DETACHED,
            "Aircraft": self.sorties and _SORTIE,
        }
        handles |= {text: Line2D([], [], color=style.INK, **sign) for text, sign in signs.items() if sign}
        return handles | ({"Land": Patch(**_LAND)} if ax.patches else {})

    def remarks(self) -> Iterator[str]:
        if any(len(own.members) > 1 for own in self.formations):
            yield "Units in company share one track, and those lost or detached are in italics."
        if len(self.formations) > _MANY_UNITS:
            yield "The heavy tracks are the main bodies."
        if not self.scenario.begins:
            yield "Times are from the start."

    def names(self, is_lettered: bool) -> Iterator[str]:
        """A paragraph for each side, on what its letters stand for."""
        lettered = [*enumerate(self.formations)] if is_lettered else []
        for side in self.sides:
            names = [
                f"({_letter(place)}) {own.title}".replace(" ", "\N{NO-BREAK SPACE}", 2)
                for place, own in lettered
                if own.guide[0] == side
            ]
            if names:
                yield f"{self.wording.side_label(side)}: {listed(names, MOST_LISTED)}."

    def label(self, ax: Axes, is_lettered: bool) -> None:
        """In order of need, since a label that finds no room is left out."""
        guides = [self._line(self.tracks[own.guide]) for own in self.formations]
        detached = {unit: self._line(track) for own in self.formations for unit, track in own.detached.items()}
        wrecks = {unit: self._line(self.tracks[unit])[-1:] for unit in self.lost}
        signs = np.vstack([np.zeros((0, 2)), *(line[[0, -1]] for line in guides), *wrecks.values()])
        labeller = Labeller(ax, [self.view[:1], *guides, *detached.values()], signs)
        for guide in self.main_guides:
            for time_s, place in zip(*self._time_marks(guide), strict=True):
                time = scales.time_mark(time_s, self.scenario.begins)
                labeller.label(time, place[None] / self.yards, NEAR_PT, self._ink(guide))
        alone = {own.guide for own in self.formations if len(own.members) == 1 and not is_lettered}
        for place, (formation, line) in enumerate(zip(self.formations, guides, strict=True)):
            anchors = wrecks[formation.guide] if formation.guide in alone & wrecks.keys() else labeller.along(line)
            name = _letter(place) if is_lettered else formation.title
            labeller.label(name, anchors, FAR_PT, self._ink(formation.guide), weight="bold")
        ends = {unit: labeller.along(line)[:1] for unit, line in detached.items() if len(detached) <= _MANY_UNITS}
        for unit, end in (wrecks | ends | wrecks).items():
            if unit not in alone:
                labeller.label(self.wording.unit(unit), end, NEAR_PT, self._ink(unit), style="italic")

    def _action(self, replay: Replay) -> Iterator[Track]:
        """What the view must hold: each side's main body, each loss, and the rest for as long as they fought."""
        spells = spells_in_action(replay.events)
        yield from (self.tracks[unit][-1:] for unit in self.lost)
        for formation in self.formations:
            track, fought = self.tracks[formation.guide], spells.get(formation.guide)
            if len(self.tracks) <= FEW_UNITS or formation.guide in self.main_guides or not spells:
                yield track
            elif fought:
                first, last = np.searchsorted(track[:, 0], fought)
                yield track[min(first, len(track) - 1) : last + 1]
            else:
                yield track[:1]

    def _draw_formation(self, ax: Axes, formation: Formation) -> None:
        guide, look = formation.guide, self._look(formation.guide)
        # In a crowd, the main bodies stand out and the rest give way.
        is_main, is_crowd = guide in self.main_guides, len(self.formations) > _MANY_UNITS
        weight: dict[str, Any] = {"linewidth": 2.2, "zorder": 2.5} if is_main else {"linewidth": 0.8, "alpha": 0.55}
        for leg in self.legs[guide]:
            ax.plot(*self._line(track_of(leg)).T, **(weight if is_crowd else {"linewidth": 1.3}), **style.line(look))
        for track in formation.detached.values():
            ax.plot(*self._line(track).T, **_DETACHED, **style.line(look))
        line = self._line(self.tracks[guide])
        sign: dict[str, Any] = {**style.marker(look), "zorder": 3}
        ax.plot(*line[:1].T, **sign, **_START)
        if is_main or not is_crowd:
            ax.plot(*self._time_marks(guide)[1].T / self.yards, **sign, **_TIME_MARK, markeredgecolor=style.ink(look))
        if guide not in self.lost:
            bow = MarkerStyle(_BOW, transform=Affine2D().rotate_deg(-self.legs[guide][-1][-1]["heading_deg"]))
            ax.plot(*line[-1:].T, marker=bow, markersize=8, color=style.colour(look), zorder=3)

    def _time_marks(self, unit: UnitKey) -> tuple[Places, Places]:
        """When and where, for the round times at which she was under way."""
        spells = [(leg[0]["time_s"], leg[-1]["time_s"]) for leg in self.legs[unit]]
        times_s = np.array([at for at in self.times_s if any(first < at <= last for first, last in spells)])
        places, before = (places_at(self.tracks[unit], times_s - ago_s) for ago_s in (0, self.every_s))
        has_moved = (places != before).any(axis=1)
        return times_s[has_moved], places[has_moved]

    def _weight(self, formation: Formation) -> int:
        """A side's times are written along its weightiest track, as a navigator would."""
        return len(self._time_marks(formation.guide)[0]) * len(formation.members)

    def _measure(self, extent_yd: float) -> tuple[tuple[str, str], float]:
        """The unit of the grid, for one and for many, and its yards."""
        ground = self.scenario.rules.ground
        if ground.grid != "open":
            return ({"hexes": "hex", "squares": "square"}[ground.grid], ground.grid), ground.cell
        if extent_yd > 8 * YARDS_IN_NAUTICAL_MILE:
            return ("nautical mile", "nautical miles"), YARDS_IN_NAUTICAL_MILE
        return ("yard", "yards"), 1.0

    def _line(self, track: Track) -> Places:
        return track[:, 1:] / self.yards

    def _look(self, unit: UnitKey) -> int:
        return self.sides.index(unit[0])

    def _ink(self, unit: UnitKey) -> str:
        return style.ink(self._look(unit))


def _extent(places: Places) -> float:
    return float(np.ptp(places, axis=0).max()) or 100.0


def _letter(place: int) -> str:
    """From A to Z, and then from AA."""
    return (_letter(place // 26 - 1) if place >= 26 else "") + ascii_uppercase[place % 26]
