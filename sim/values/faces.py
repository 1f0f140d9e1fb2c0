"""The faces of a die, or the totals of a throw, as a rulebook names them: "4-5", "6+", "2 or less", "natural 1"."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from sim.values.errors import shown

Face = int | str  # a number, or a symbol

_NUMBER = r"([-+]?\d{1,6})"
_SPANS = {
    rf"{_NUMBER}": lambda only: (only, only),
    rf"{_NUMBER} ?(?:-|to|\.\.) ?{_NUMBER}": lambda low, high: (low, high),
    rf"{_NUMBER} ?(?:\+|up|more)": lambda low: (low, math.inf),
    rf"{_NUMBER} ?(?:-|down|less)": lambda high: (-math.inf, high),
}
_ONWARDS = {"more|higher|over|above|up": "more", "less|lower|under|below|fewer": "less"}


class Faces(NamedTuple):
    """`is_natural` faces are read before any modifier."""

    spans: tuple[tuple[float, float], ...]
    symbols: frozenset[str]
    is_natural: bool

    def holds(self, face: Face) -> bool:
        return face in self.symbols if isinstance(face, str) else any(low <= face <= high for low, high in self.spans)


@lru_cache(maxsize=4096)
def faces_in(text: str) -> Faces:
    """Raises `ValueError`."""
    words = " ".join(re.sub("[\N{EN DASH}\N{MINUS SIGN}]", "-", text).casefold().split())
    listed, spans, symbols = words.removeprefix("natural "), [], set()
    for spellings, way in _ONWARDS.items():
        listed = re.sub(rf"(?<=\d) (?:or|and) (?:{spellings})\b", f" {way}", listed)
    for item in re.split(r" ?, ?(?:or )?| or ", listed):
        found = ((read, re.fullmatch(pattern, item)) for pattern, read in _SPANS.items())
        span = next((read(*map(int, match.groups())) for read, match in found if match), None)  # type: ignore[operator]
        if span and span[0] <= span[1]:
            spans.append(span)
        elif re.fullmatch(r"[^\W\d][\w-]*", item):
            symbols.add(item)
        else:
            raise ValueError(f"cannot read {shown(text)} as faces, such as '6', '4-5', '5+' or '2 or less'")
    return Faces(tuple(spans), frozenset(symbols), words.startswith("natural "))


def first_overlap(texts: Iterable[str]) -> tuple[str, str] | None:
    """Two that claim the same face in the same way."""
    for one, other in combinations(texts, 2):
        own, its = faces_in(one), faces_in(other)
        meet = any(low <= top and bottom <= high for low, high in own.spans for bottom, top in its.spans)
        if own.is_natural == its.is_natural and (meet or own.symbols & its.symbols):
            return one, other
    return None
