"""A figure as a part of a page."""

import io
import re
import warnings
from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Type stays type, to be searched and read aloud. The salt makes the same figure the same bytes.
_SVG: Any = {"svg.fonttype": "none", "svg.hashsalt": "weathergage"}


def inline(draw: Callable[..., Axes], result: Any, **options: Any) -> Markup:
    """The figure that `draw(result, **options)` makes. It takes the function, so that it can draw at any width."""
    with plt.rc_context(_SVG), warnings.catch_warnings():
        plt.switch_backend("svg")
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The browser sets the type, in its own fonts.
        figure, file = draw(result, **options).get_figure(root=True), io.StringIO()
        assert isinstance(figure, Figure)
        figure.savefig(file, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    plt.close(figure)
    # Matplotlib has escaped the text. Its prologue, its page-wide style and the ids that would repeat must go.
    drawing = file.getvalue()
    drawing = re.sub(r'<style.*?</style>|(?<=<g) id="[^"]*"', "", drawing[drawing.index("<svg") :])
    return Markup('<figure aria-label="{}">{}</figure>').format(figure.get_suptitle(), Markup(drawing))
