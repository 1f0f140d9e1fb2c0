"""A figure as a part of a page."""

import io
import re
import warnings
from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
from markupsafe import Markup
from matplotlib.axes import Axes

from sim.report.figures import frame
from sim.report.figures.battles import distribution
from sim.report.figures.history import in_sheets, record
from sim.report.figures.track import track_chart

# Type cannot shrink with the screen, so a figure is laid out for each of these, and report.css shows one.
_SHEETS = {
    "small": (frame.PHONE_PT,),
    "column": (frame.PHONE_PT, frame.COLUMN_PT),
    "page": (frame.PHONE_PT, frame.PAGE_PT),
}
_SIZES: dict[Callable[..., Axes], str] = {distribution: "small", track_chart: "page"}
# On paper a figure that is taller than this takes both columns, since its wide drawing is shorter.
_TALL_IN = 7.0
# Matplotlib's page-wide style, the ids that would repeat, and its list of fonts on every line of text.
_NEEDLESS = re.compile(r"""<style.*?</style>|(?<=<g) id="[^"]*"|font-family: '[^;"]*;? ?(?=[^<>]*>)""")


def inline(draw: Callable[..., Axes], result: Any, **options: Any) -> Markup:
    """The figure that `draw(result, **options)` makes. It takes the function, so that it can draw at any width."""
    parts = in_sheets(result, **options) if draw is record else [result]
    return Markup("").join(_figure(draw, part, options) for part in parts)


def _figure(draw: Callable[..., Axes], result: Any, options: dict[str, Any]) -> Markup:
    size, drawings, heights_in = _SIZES.get(draw, "column"), [], []
    for sheet_pt in _SHEETS[size]:
        # The user's own settings would upset the measures of type.
        with plt.style.context("default"), frame.sheets_of(sheet_pt), warnings.catch_warnings():
            plt.switch_backend("svg")
            warnings.filterwarnings("ignore", "Glyph .* missing")  # The browser sets the type, in its own fonts.
            ax = draw(result, **options)
            drawings.append(_svg(ax))
            heights_in.append(frame.figure_of(ax).get_figheight())
    title, classes = frame.figure_of(ax).get_label(), size + (" tall" if max(heights_in) > _TALL_IN else "")
    return Markup('<figure aria-label="{}" class="{}">{}</figure>').format(title, classes, Markup("".join(drawings)))


def _svg(ax: Axes) -> str:
    """Matplotlib has escaped the text, which stays type, to be searched and read aloud."""
    sheet, file = frame.figure_of(ax), io.StringIO()
    # The same figure is the same bytes, but no two share an id: what a hidden drawing defines cannot be used.
    salt = f"{sheet.get_label()} {sheet.get_size_inches()}"
    with plt.rc_context({"svg.fonttype": "none", "svg.hashsalt": salt}):
        sheet.savefig(file, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    plt.close(sheet)
    drawing = file.getvalue()
    return _NEEDLESS.sub("", drawing[drawing.index("<svg") :])
