"""Picks the entrants to a search's next race from a stream of proposals."""

from collections.abc import Callable, Hashable, Iterable
from itertools import filterfalse
from typing import TypeVar

Entrant = TypeVar("Entrant", bound=Hashable)


def first_of(proposals: Iterable[Entrant], most: int, unless: Callable[[Entrant], bool]) -> list[Entrant]:
    """Each only once. No more proposals are drawn than are needed."""
    found: dict[Entrant, None] = {}
    for entrant in filterfalse(unless, proposals):
        found[entrant] = None
        if len(found) >= most:
            break
    return [*found]
