"""Quick ways to read records from Python. Through NumPy's attributes, that would be most of a replay's time."""

from collections import namedtuple
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np


def reader(record: Any, field: str) -> Callable[[], Any]:
    """Gives the field as it is at each call."""
    return np.frombuffer(record, record.dtype)[field].item


def copies(records: Any, places: list[int]) -> list[Any]:
    """The records at those places, as named tuples of plain numbers."""
    return [*map(_row_maker(records.dtype.names), records.take(places).tolist())] if places else []


@cache
def _row_maker(fields: tuple[str, ...]) -> Any:
    row: Any = namedtuple("row", fields)  # type: ignore[misc]
    return row._make


class Watch:
    """Chosen fields of many records at once."""

    def __init__(self, records: Any, fields: str, opening: Any) -> None:
        self._view, self._row = records[fields.split()], _row_maker(tuple(fields.split()))
        self._last = opening[fields.split()].tolist()

    def rows(self) -> list[Any]:
        return [*map(self._row, self._view.tolist())]

    def changes(self, start: int = 0) -> Iterator[tuple[int, Any, Any]]:
        """The place, counted from `start`, of each record that has changed, and what it is and was."""
        was, self._last = self._last, self._view.tolist()
        if was != self._last:
            for place, (now, before) in enumerate(zip(self._last, was, strict=True), start):
                if now != before:
                    yield place, self._row(now), self._row(before)
