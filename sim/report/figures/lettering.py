"""Text measured and wrapped to the room that it has, before anything is drawn."""

import re
import textwrap
from functools import cache

from matplotlib.font_manager import findfont
from matplotlib.ft2font import FT2Font, LoadFlags

# The one size of type. It is 12 px in a browser, so a figure may shrink by a twelfth and still be read.
TYPE_PT, TITLE_PT = 9.0, 10.5
LINE_PT = 1.3 * TYPE_PT
# How much wider a title's letters are, for their size and their weight.
TITLE_SCALE = 1.16 * TITLE_PT / TYPE_PT
_TIE = "\N{NO-BREAK SPACE}"
_BEFORE_UNIT = re.compile(r"(?<=\d) (?=(?:yd|nm|km|m|ft|kn|h|min|s|cm|mm)\b)")


@cache
def _font() -> FT2Font:
    """Matplotlib's own face is as wide as any that a browser would put in its place."""
    font = FT2Font(findfont("DejaVu Sans"))
    font.set_size(TYPE_PT, 72)
    return font


@cache
def _advance_pt(letter: str) -> float:
    if not _font().get_char_index(ord(letter)):
        return 1.2 * TYPE_PT
    return _font().load_char(ord(letter), LoadFlags.NO_HINTING).linearHoriAdvance / 65536


def width_pt(*texts: str) -> float:
    """Of the longest line."""
    lines = (line for text in texts for line in text.replace(r"\$", "$").splitlines())
    return max((sum(map(_advance_pt, line)) for line in lines), default=0.0)


def height_pt(*texts: str) -> float:
    """Of the text with most lines."""
    return LINE_PT * max((len(text.splitlines()) for text in texts), default=0)


def fitted(text: object, room_pt: float, most_lines: int = 4) -> str:
    """Wrapped, cut short if it must be, and with no dollar sign that Matplotlib could take for mathematics."""
    whole = " ".join(filter(None, str(text).replace("\n", " ").split(" ")))
    whole = _BEFORE_UNIT.sub(_TIE, whole)
    lines, letters = [whole], min(len(whole), int(room_pt / (0.4 * TYPE_PT)))
    while width_pt(*lines) > room_pt and letters > 1:
        lines = textwrap.wrap(whole, letters)
        if len(lines) > most_lines:
            lines[most_lines - 1 :] = [" ".join(lines[most_lines - 1 :])[: letters - 1].rstrip() + "…"]
        letters -= 1
    return "\n".join(lines).replace(_TIE, " ").replace("$", r"\$")


def paragraphs(text: str, room_pt: float) -> str:
    """Fitted whole, with its own line breaks kept."""
    return "\n".join(fitted(paragraph, room_pt, len(paragraph)) for paragraph in text.splitlines())
