"""What a report is made of. The terminal, a page and a notebook each show the same pieces in their own way."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Self

from rich import box
from rich.table import Table
from rich.text import Text

# An "answer" opens a report. An "aside" says how it was found, and "advice" what to do next.
Role = Literal["title", "answer", "heading", "plain", "warning", "aside", "advice"]
_STYLES = {"title": "bold", "heading": "bold", "warning": "yellow", "aside": "dim"}
_OPENINGS = {"warning": "Warning: ", "advice": "Next: "}


class Keyed(str):
    """Words that remember the key which they stand for, so that a page can show it on request."""

    key: str

    def __new__(cls, words: str, key: str) -> Self:
        keyed = super().__new__(cls, words)
        keyed.key = key
        return keyed


class Sourced(str):
    """A figure from the record, which a page links to its `source`."""

    source: str
    grade: str

    def __new__(cls, words: str, source: str, grade: str) -> Self:
        sourced = super().__new__(cls, words)
        sourced.source, sourced.grade = source, grade
        return sourced


class Cited(str):
    """A source or a formula, as it was written. A page sets the names in it as code, and links its addresses."""


@dataclass(frozen=True)
class Words:
    """What stands between backticks in the product's own `aside`, `advice` or `warning` is to be typed."""

    text: str
    role: Role = "plain"

    def __rich__(self) -> Text:
        """As `Text`, so that Rich never reads users' text as markup."""
        return Text(f"{_OPENINGS.get(self.role, '')}{self.text}", style=_STYLES.get(self.role, ""))


@dataclass(frozen=True)
class Grid:
    """Columns after the first `text_columns` hold numbers, and align right."""

    headings: list[str]
    rows: list[list[str]]
    text_columns: int = 1

    def __rich__(self) -> Table:
        table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
        for place, heading in enumerate(self.headings):
            table.add_column(Text(heading), justify="left" if place < self.text_columns else "right", overflow="fold")
        for row in self.rows:
            table.add_row(*map(Text, row))
        return table


Piece = Words | Grid


def table(headings: Iterable[str], rows: Iterable[Sequence[str]], text_columns: int = 1) -> Grid:
    return Grid([*headings], [[*row] for row in rows], text_columns)


def heading(text: str) -> Words:
    return Words(text, "heading")
