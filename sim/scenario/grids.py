"""Reads and writes CSV as spreadsheets save it. Class sheets, orders of battle and designs all come through here."""

import csv
import io
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

from sim.scenario import limits
from sim.scenario.errors import InputError, shown
from sim.scenario.files import composed, read_text

FORMULA = r"^(\s*[=+\-@]|[\t\r\n])"  # how a cell starts if a spreadsheet would run it

_SEPARATORS = ",;\t"
_NOTES = ("note", "notes", "comment", "comments", "remarks")
_LONGEST_HEADING = 600
_HEADING = re.compile(r"(?P<name>.+)[(\[](?P<unit>[^()\[\]]*)[)\]]")
_NUMBER = re.compile(r"[-+\N{MINUS SIGN}]?[.,]?\d[\d.,\s]*(?:[eE][-+]?\d+)?")
_TWO_READINGS = re.compile(r"(\D?[1-9]\d{0,2})[.,](\d{3})")
_DECIMAL_COMMA = re.compile(r"\D?(?:0,\d+|\d[\d\s]*,(?:\d{1,2}|\d{4,}))(?:[eE][-+]?\d+)?")


class Column(NamedTuple):
    heading: str
    name: str
    unit: str


@dataclass(frozen=True)
class Grid:
    path: Path
    separator: str
    columns: list[Column]
    rows: dict[int, list[str]]  # by the number that a spreadsheet shows; a cell for each column

    def fault(self, row: int, column: Column, problem: object) -> InputError:
        return InputError(f"{self.path}, {place(row, column)}: {problem}")

    def figure(self, cell: str, column: Column) -> str:
        """A bare number with a decimal point and its column's unit; any other cell as it is. Raises `ValueError`."""
        if column.unit and cell.startswith(("[", "{")):
            raise ValueError("the heading's unit cannot reach inside brackets; give each figure there its own")
        if not _NUMBER.fullmatch(cell):
            return cell
        if (match := _TWO_READINGS.fullmatch(cell)) and self._may_have_decimal_commas:
            whole, places = match.groups()
            decimal = f"{whole}.{places}".rstrip("0").rstrip(".") if places.endswith("0") else f"{whole}.{places}0"
            raise ValueError(
                f"{shown(cell)} could be thousands or a decimal, in a file that may have decimal commas; "
                f"write {whole}{places}, or {decimal}"
            )
        number = cell.replace(",", ".") if _DECIMAL_COMMA.fullmatch(cell) else cell
        return f"{number} {column.unit}".strip()

    @cached_property
    def _may_have_decimal_commas(self) -> bool:
        cells = (cell for row in self.rows.values() for cell in row)
        return self.separator != "," or any(map(_DECIMAL_COMMA.fullmatch, cells))


def place(row: int, column: Column) -> str:
    return f"row {row}, column {shown(column.heading)}"


def plain(name: str) -> str:
    """A heading or a name, less its letter case and its choice of space, hyphen or underscore."""
    return "_".join(name.casefold().replace("-", " ").replace("_", " ").split())


def spelt_as(name: str, known: Iterable[str]) -> str:
    """The one known name that `name` stands for, or else itself."""
    alike = [other for other in known if plain(other) == plain(name)]
    return alike[0] if len(alike) == 1 else name


def read_grid(path: Path, is_heading: Callable[[str], bool], most_rows: int, most_bytes: int) -> Grid:
    """The headings are the row, near the top, with the most names that `is_heading` knows. Raises `InputError`."""
    text = composed(read_text(path, most_bytes))
    if text.count("\n") > limits.SHEET_ROWS:
        raise InputError(f"{path}: is past the limit of {most_rows:,} rows")
    separator, heading_row, headings = _find_headings(text, is_heading)
    if not headings:
        raise InputError(f"{path}: has no row of headings that name keys; put one above the first row of values")
    if len(headings) > limits.COLUMNS:
        raise InputError(f"{path}: {len(headings):,} columns is past the limit of {limits.COLUMNS:,}")
    kept = [index for index, heading in enumerate(headings) if heading and plain(heading) not in _NOTES]
    rows: dict[int, list[str]] = {}
    number, lines = heading_row, _lines(text, separator)
    deque(islice(_records(lines, separator), heading_row), maxlen=0)  # A title need not be sound CSV.
    try:
        for number, cells in enumerate(_records(lines, separator, strict=True), heading_row + 1):
            if any(cells) and cells != headings:  # a printed list repeats its headings
                if problem := _misfit(cells, headings, separator):
                    raise InputError(f"{path}, row {number}: {problem}")
                if any(values := [cells[index] for index in kept]):
                    rows[number] = values
            if len(rows) > most_rows:
                raise InputError(f"{path}: is past the limit of {most_rows:,} rows")
    except csv.Error as error:
        raise InputError(f"{path}, row {number + 1}: is not CSV ({error}); look for a stray quotation mark") from None
    if not rows:
        raise InputError(f"{path}: has no rows under its headings; add one")
    return Grid(path, separator, [_column(headings[index]) for index in kept], rows)


def write_grid(path: Path, rows: Sequence[Mapping[str, str]], headings: Sequence[str]) -> None:
    # Excel reads accents rightly only after a byte-order mark.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        lines = [headings, *([row.get(heading, "") for heading in headings] for row in rows)]
        csv.writer(file).writerows(map(guarded, line) for line in lines)


def guarded(cell: str) -> str:
    """With an apostrophe in front, if a spreadsheet would take it for a formula."""
    return re.sub(FORMULA, r"'\1", cell)


def _lines(text: str, separator: str) -> Iterator[str]:
    # A strict reader refuses a quotation that never closes, but also the harmless spaces after one that does.
    return (re.sub(rf'" +(?={separator}|$)', '"', line) if '" ' in line else line for line in io.StringIO(text))


def _records(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict):
        yield [_unguarded(cell.strip()) for cell in cells]


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and re.match(FORMULA, cell[1:]) else cell


def _find_headings(text: str, is_heading: Callable[[str], bool]) -> tuple[str, int, list[str]]:
    """The separator, and the number and cells of the row."""
    best: tuple[str, int, list[str]] = (",", 0, [])
    most = 0
    for separator in _SEPARATORS:
        top = islice(_records(_lines(text, separator), separator), limits.TITLE_ROWS + 1)
        try:
            for number, cells in enumerate(top, start=1):
                short = (cell for cell in cells[: limits.COLUMNS] if 0 < len(cell) <= _LONGEST_HEADING)
                if (known := sum(is_heading(_column(cell).name) for cell in short)) > most:
                    best, most = (separator, number, cells), known
        except csv.Error:
            continue  # Under the wrong separator, a cell may run past the reader's limit.
    return best


def _column(heading: str) -> Column:
    match = _HEADING.fullmatch(heading)
    return Column(heading, match["name"].strip(), match["unit"].strip()) if match else Column(heading, heading, "")


def _misfit(cells: list[str], headings: list[str], separator: str) -> str | None:
    """Why a row's cells may not lie under the headings that were meant for them."""
    stray = [cell for index, cell in enumerate(cells) if cell and not (index < len(headings) and headings[index])]
    if separator == "," and (stray or len(cells) > len(headings)):
        for left, right in pairwise(cells):
            if left[-1:].isdecimal() and right[:1].isdecimal():
                return (
                    f"has more cells than headings; if a comma in a number has split it, as in "
                    f"{shown(f'{left},{right}')}, put the number in quotes, or save the file with semicolons"
                )
    if stray:
        return f"{shown(stray[0])} is under no heading; add one, or put quotes round a cell that holds {separator!r}"
    if any(headings[len(cells) :]):
        return f"has {len(cells)} cell(s) for {len(headings)} headings; give it one under each, even if empty"
    return None
