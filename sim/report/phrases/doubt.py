"""An estimate and its doubt, as they are written."""

from collections.abc import Iterable
from typing import NamedTuple

from sim.report.phrases import digits
from sim.report.pieces import Words

UNSURE = (
    "An unsure interval rests on a few unlike battles, or none, and may miss more often than it should. Fight more."
)
SAMPLING = (
    "A 95% interval is the doubt that the luck of the dice leaves: the figure for endless battles lies within 19 such "
    "intervals in 20. It does not allow for errors in the inputs or in the model."
)


class Stated(NamedTuple):
    """Written as in "62% (95% interval 59% to 65%)"."""

    value: str
    interval: str

    def __str__(self) -> str:
        return f"{self.value} (95% interval {self.interval})"


def stated(write: digits.Writer, value: float, low: float, high: float, unsure: bool | None = False) -> Stated:
    return Stated(write(value), marked(digits.span(low, high, write), unsure))


def chance(p: float, low: float, high: float, unsure: bool | None = False) -> Stated:
    return stated(digits.chances_within(low, high), p, low, high, unsure)


def marked(interval: str, unsure: bool | None) -> str:
    return f"{interval}, unsure" if unsure else interval


def unsure_note(marks: Iterable[bool | None]) -> list[Words]:
    """What the mark means, if any interval has it."""
    return [Words(UNSURE)] if any(marks) else []
