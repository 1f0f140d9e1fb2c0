"""Turns the rows that the families have drafted into arrays."""

from typing import Any, cast

import numpy as np

from sim.core.parts import Part
from sim.core.records import filled
from sim.values.memo import memo_in_use


def packed(name: str, part: Part, given: Any) -> np.ndarray:
    """A number stands for so many blank rows. Rows that a study has remembered are packed only once."""
    if isinstance(given, int):
        return np.zeros(given, part.dtype)
    if isinstance(given, np.ndarray):
        return given
    memo, key = memo_in_use(), (name, part.kind)
    if memo and (last := memo.find(key)) and last[0] is given:
        return cast(np.ndarray, last[1])
    array = filled(part.kind, given if part.is_rows else [given])
    if memo:
        memo.keep(key, (given, array))
    return array
