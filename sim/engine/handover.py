"""Carries a battle under way into another layout of it, which has other figures or further orders."""

from collections.abc import Collection, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.core.battle import Battle
from sim.core.parts import memory_offsets
from sim.core.sequence import reset
from sim.engine.layout import Layout


class Handover:
    """Every field is carried over, but for those that open differently in the two layouts: they are the change.

    The new layout's rows must begin with the old one's. The ships and flights at the `relieved` places lose the
    orders that they had yet to be given.
    """

    def __init__(self, old: Layout, new: Layout, relieved: Collection[int] = ()) -> None:
        self._new, self._relieved = new, relieved
        self._orders_waiting = len(old.arrays.get("waiting_orders", ()))
        (before, old_at), (after, new_at) = _opened(old), _opened(new)
        taken, given = [], []
        for name in old_at.keys() & new_at.keys() - {"end"}:
            dtype = old.arrays[name].dtype
            size = min(len(old.arrays[name]), len(new.arrays[name])) * dtype.itemsize
            is_same = (before[old_at[name] :][:size] == after[new_at[name] :][:size]).reshape(-1, dtype.itemsize)
            for field in _fields_in(dtype):
                is_same[:, field] = is_same[:, field].all(axis=1, keepdims=True)
            carried = np.flatnonzero(is_same | (old.parts[name].keeping == "unreset"))
            taken.append(old_at[name] + carried)
            given.append(new_at[name] + carried)
        self._taken, self._given = np.concatenate(taken), np.concatenate(given)

    def state_of(self, battle: Battle, seed: int, run: int) -> NDArray[np.int64]:
        """The new layout's memory, for a battle of the old that began as this run."""
        new: Any = self._new.new_battle()
        reset(new, seed, run)
        new.memory.view(np.uint8)[self._given] = np.asarray(battle.memory).view(np.uint8)[self._taken]
        for place in self._relieved:
            mover = new.units[place] if place < len(new.units) else new.flights[place - len(new.units)]
            mover.orders.next = mover.orders.end
        for waiting in new.waiting_orders[: self._orders_waiting]:
            waiting.is_given |= waiting.speaker in self._relieved
        return np.asarray(new.memory)


def _opened(layout: Layout) -> tuple[NDArray[np.uint8], dict[str, int]]:
    """The bytes of a battle's memory once it has been reset, and the place of each part in them."""
    battle = layout.new_battle()
    reset(battle, 0, 0)
    return np.asarray(battle.memory).view(np.uint8), memory_offsets(layout.arrays, layout.parts)


def _fields_in(dtype: np.dtype[Any], start: int = 0) -> Iterator[slice]:
    if dtype.fields is None:
        yield slice(start, start + dtype.itemsize)
    for inner, offset, *_ in (dtype.fields or {}).values():
        yield from _fields_in(inner, start + offset)
