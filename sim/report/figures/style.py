"""The figures' colours and signs. Nothing is told by colour alone, so they survive a grey printer and any eyesight."""

from typing import Any

from matplotlib.colors import to_hex, to_rgb

from sim.report.figures.lettering import TYPE_PT
from sim.report.phrases.forces import in_colour_order
from sim.scenario.schema.scenario import Scenario

INK, FAINT_INK, GREY, RULE = "#222222", "#555555", "#767676", "#e6e6e6"
# Okabe and Ito's palette.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
# Set behind text that lies on a plot.
BACKING: dict[str, Any] = {"boxstyle": "square,pad=0.05", "facecolor": "white", "edgecolor": "none"}
# A line that the data are to be held against.
REFERENCE: dict[str, Any] = {"color": INK, "linestyle": "--", "linewidth": 1}
_MARKERS, _DASHES = "osD^vP", ("-", "--", "-.", ":")


def colour(look: int | None) -> str:
    """`look` is a place in the palette, or None for grey."""
    return GREY if look is None else COLOURS[look % len(COLOURS)]


def ink(look: int | None) -> str:
    """The colour, darkened enough for type."""
    red, green, blue = (0.75 * part for part in to_rgb(colour(look)))
    return to_hex((red, green, blue))


def marker(look: int | None) -> dict[str, Any]:
    return {"color": colour(look), "marker": "X" if look is None else _MARKERS[look % len(_MARKERS)]}


def line(look: int) -> dict[str, Any]:
    return {"color": colour(look), "linestyle": _DASHES[look % len(_DASHES)]}


def in_cell(shading: Any, level: float) -> dict[str, Any]:
    """Type that can be read in the middle of a cell of this level."""
    red, green, blue, _ = shading.to_rgba(level)
    is_dark = 0.3 * red + 0.6 * green + 0.1 * blue < 0.5
    return {"color": "white" if is_dark else "black", "fontsize": TYPE_PT, "ha": "center", "va": "center"}


def look_of(scenario: Scenario, side: str) -> int | None:
    return in_colour_order(scenario.sides).index(side) if side in scenario.sides else None


def as_percent(axis: Any) -> None:
    """With the decimals that each tick needs, since ticks may fall at 2.5%."""
    axis.set_major_formatter(lambda share, _: f"{round(100 * share, 6) + 0.0:g}%")
