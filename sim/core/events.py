"""Events: what a rule says has happened, and how that reads in the log and in words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Protocol, Self

from sim.core.names import Declared, Known
from sim.core.state import NOBODY

Entry = dict[str, Any]


@dataclass
class Legend:
    """The names behind a battle's numbers."""

    outcomes: Sequence[str]
    movers: Sequence[tuple[str, str]]  # the side and name of each ship, and then of each flight
    has_flights: bool
    tables: dict[str, Any] = field(default_factory=dict)  # whatever a family needs to describe its events
    known: Known = field(default_factory=lambda: Declared.by_number)

    def full_name(self, place: int) -> str | None:
        return None if place == NOBODY else ".".join(self.movers[place])

    def whom(self, place: int) -> Entry:
        side, name = self.movers[place]
        return {"target_side": side, "target": name}


class Teller(Protocol):
    """The grammar that the words of an event may call on."""

    @property
    def scenario(self) -> Any: ...
    @property
    def known(self) -> Known: ...
    def who(self, entry: Entry) -> str: ...
    def whom(self, entry: Entry) -> str: ...
    def whose(self, entry: Entry) -> str: ...
    def kind(self, entry: Entry) -> str: ...
    def does(self, entry: Entry, deed: str) -> str: ...
    def side(self, name: str) -> str: ...
    def squadron(self, side: str, name: str) -> str: ...
    def battery(self, entry: Entry) -> str: ...
    def distance(self, yards: float) -> str: ...
    def speed(self, knots: float) -> str: ...


class Target:
    """The kind of a field that holds the place of a ship or a flight. The log gives its side and its name."""


Words = str | Callable[[Entry, Teller], str]
Describer = Callable[..., Entry]


class Event(Declared):
    """A kind of event. `emit` takes a value for each of its `fields`, in order.

    A field's kind is `float`, `int`, `bool`, an `IntEnum`, a `Declared`, `Target` or a record. `words` is a deed in
    the singular, such as "drops {count} mines near {whom}", or a function that gives the whole sentence. Two events
    may share a name if their fields differ.
    """

    def __new__(cls, name: str, words: Words = "", /, **fields: type) -> Self:
        return cls._declare(name, (name, *fields))

    def __init__(self, name: str, words: Words = "", /, **fields: type) -> None:
        self.words, self.fields = words, fields
        self._describers: list[Describer] = []

    def described_by(self, describer: Describer) -> Describer:
        """Register a function of the legend and the fields, whose keys go in the log in place of the plain fields."""
        self._describers.append(describer)
        return describer

    def details(self, legend: Legend, values: Sequence[Any]) -> Entry:
        details: Entry = {}
        for describer in self._describers:
            details |= describer(legend, *values)
        for (name, kind), value in () if self._describers else zip(self.fields.items(), values, strict=True):
            details |= legend.whom(int(value)) if kind is Target else {name: _plain(kind, value, legend.known)}
        return details

    def told(self, entry: Entry, teller: Teller) -> str:
        if callable(self.words):
            return self.words(entry, teller)
        return teller.does(entry, self.words.format(**entry, whom=teller.whom(entry) if "target" in entry else ""))


class Commitment(Event):
    """It can be told only once a barrier's hits have landed, and goes in the log ahead of whatever they caused."""


class Series(Event):
    """Rows of a replay that are kept apart from its events, under this name, such as the track."""


class Note(Series):
    """Rows of a replay's chronicle, which is for the player and no part of the interface."""


def _plain(kind: Any, value: float, known: Known) -> object:
    if issubclass(kind, IntEnum):
        return kind(int(value)).name.lower()
    return kind(value) if kind in (float, int, bool) else known[int(value)].name
