"""Marks by which a key tells a reader what it is, and in what unit."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, eq=False)
class Said:
    """What a key is called, where its own name with spaces will not do.

    The words for a table have `{}` where those of a key within it go. A list, or a table of names, gives the noun for
    one item. `ends` name the two figures of a pair, and `choices` are the words for values.
    """

    words: str = ""
    ends: tuple[str, ...] = ()
    choices: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Measured:
    """The unit in which a bare number is read."""

    unit: str
