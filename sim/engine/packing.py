"""Turns the rows that the families have drafted into arrays. In a study, only those that have changed."""

import pickle
from io import BytesIO
from typing import Any, NamedTuple

import numpy as np

from sim.core.parts import Part
from sim.core.records import filled
from sim.values.memo import memo_in_use

# A record of so many bytes is worth comparing by itself.
WIDE_BYTES = 256


class _Packed(NamedTuple):
    rows: Any
    pickles: list[bytes]
    array: np.ndarray


def packed(name: str, part: Part, given: Any) -> np.ndarray:
    """A number stands for so many blank rows."""
    if isinstance(given, int):
        return np.zeros(given, part.dtype)
    if isinstance(given, np.ndarray):
        return given
    rows = given if part.is_rows else [given]
    if (memo := memo_in_use()) is None or not rows:
        return filled(part.kind, rows)
    last: _Packed | None = memo.find(key := (name, part.kind))
    if last and last.rows is rows:  # They were remembered.
        return last.array
    is_wide = part.dtype.itemsize >= WIDE_BYTES
    pickles = [*map(_pickled, rows)] if is_wide else [_pickled(rows)]
    if last and last.pickles == pickles:
        array = last.array
    elif last and is_wide and len(last.pickles) == len(pickles):
        changed = [place for place, own in enumerate(pickles) if own != last.pickles[place]]
        array = last.array.copy()
        array[changed] = filled(part.kind, [rows[place] for place in changed])
    else:
        array = filled(part.kind, rows)
    return memo.keep(key, _Packed(rows, pickles, array)).array


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """A name's key or an order's is packed as a plain number, and is slow or impossible to pickle as more."""
        return (int, (int(value),)) if isinstance(value, (int, np.integer)) else NotImplemented


def _pickled(rows: Any) -> bytes:
    """To compare them by, since `==` takes -0.0 for 0.0, and a rule may not."""
    _Pickler(file := BytesIO()).dump(rows)
    return file.getvalue()
