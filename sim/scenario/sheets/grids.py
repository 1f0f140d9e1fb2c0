"""Reads CSV and workbooks as spreadsheets save them, and writes CSV. All sheets and designs come through here."""

import csv
import io
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

from sim.scenario.reading.files import UNREAD_SUFFIXES, WORKBOOK_SUFFIXES, composed, read_text
from sim.scenario.sheets.workbooks import Worksheet, file_and_sheet, letters, read_worksheets
from sim.values import limits
from sim.values.errors import MOST_CHOICES_LISTED, InputError, shown
from sim.values.notation import bare_number, without_footnotes
from sim.words import counted
from sim.writing import write

IsHeading = Callable[[str], bool]
Records = Iterable[tuple[int, list[str]]]  # rows by the number that a spreadsheet shows

FORMULA = r"^(\s*[=+\-@]|[\t\r\n])"  # how a cell starts if a spreadsheet would run it

_SEPARATORS = ",;\t"
_NOTES = ("note", "notes", "comment", "comments", "remarks")
_LONGEST_HEADING = 600
_HEADING = re.compile(r"(?P<name>.+)[(\[](?P<unit>[^()\[\]]*)[)\]]", re.DOTALL)
_NUMBER = re.compile(r"[-+\N{MINUS SIGN}]?[.,]?\d[\d.,\s]*(?:[eE][-+]?\d+)?")
_TWO_READINGS = re.compile(r"(\D?[1-9]\d{0,2})[.,](\d{3})")
_DECIMAL_COMMA = re.compile(r"\D?(?:0,\d+|\d[\d\s]*,(?:\d{1,2}|\d{4,}))(?:[eE][-+]?\d+)?")


class Column(NamedTuple):
    heading: str
    name: str
    unit: str
    number: int  # from 0, counting those that are passed over


class _Headings(NamedTuple):
    known: int = 0
    row: int = 0
    cells: Sequence[str] = ()


@dataclass(frozen=True)
class Grid:
    path: Path
    sheet: str | None  # of a workbook
    separator: str | None  # of CSV
    columns: list[Column]
    rows: dict[int, list[str]]  # by the number that a spreadsheet shows; a cell for each column

    def place(self, row: int | None = None, column: Column | None = None) -> str:
        """Where a row, a column or a cell is in the file."""
        parts = [f"sheet {shown(self.sheet)}"] if self.sheet else []
        if row:
            parts.append(f"cell {letters(column.number)}{row}" if self.sheet and column else f"row {row}")
        return ", ".join([*parts, f"column {shown(column.heading)}"] if column else parts)

    def fault(self, row: int | None, column: Column | None, problem: object) -> InputError:
        return InputError(f"{', '.join(filter(None, (str(self.path), self.place(row, column))))}: {problem}")

    def figure(self, cell: str, column: Column) -> str:
        """A bare number with a decimal point and its column's unit; any other cell as it is. Raises `ValueError`."""
        if column.unit and cell.startswith(("[", "{")):
            raise ValueError("the heading's unit cannot reach inside brackets; give each figure there its own")
        if (bare := (cell, "") if _NUMBER.fullmatch(cell) else bare_number(cell)) is None:
            return cell
        digits, asides = bare
        if (match := _TWO_READINGS.fullmatch(digits)) and self._may_have_decimal_commas:
            whole, places = match.groups()
            decimal = f"{whole}.{places}".rstrip("0").rstrip(".") if places.endswith("0") else f"{whole}.{places}0"
            raise ValueError(
                f"{shown(cell)} could be thousands or a decimal, in a file that may have decimal commas; "
                f"write {whole}{places}, or {decimal}"
            )
        if digits != cell and not column.unit:  # It may be a name, such as "c5".
            return cell
        number = digits.replace(",", ".") if _DECIMAL_COMMA.fullmatch(digits) else digits
        return f"{number} {column.unit}".strip() + asides

    @cached_property
    def _may_have_decimal_commas(self) -> bool:
        cells = (cell for row in self.rows.values() for cell in row)
        return self.separator not in (",", None) or any(map(_DECIMAL_COMMA.fullmatch, cells))


def plain(name: str) -> str:
    """A heading or a name, less its letter case and its choice of space, hyphen or underscore."""
    return "_".join(name.casefold().replace("-", " ").replace("_", " ").split())


def spelt_as(name: str, known: Iterable[str]) -> str:
    """The one known name that `name` stands for, or else itself."""
    alike = [other for other in known if plain(other) == plain(name)]
    return alike[0] if len(alike) == 1 else name


def read_grid(path: Path, is_heading: IsHeading, most_rows: int, most_bytes: int) -> Grid:
    """The headings are the row, near the top, with the most names that `is_heading` knows. Raises `InputError`."""
    path, sheet = file_and_sheet(path)
    if path.suffix.lower() in UNREAD_SUFFIXES:
        raise InputError(f"{path}: {path.suffix} files are not read; save it again as .xlsx, or as CSV")
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        return _from_workbook(path, read_worksheets(path, sheet, most_rows, most_bytes), is_heading, most_rows)
    text = composed(read_text(path, most_bytes))
    if text.count("\n") > limits.SHEET_ROWS:
        raise InputError(f"{path}: is past the limit of {most_rows:,} rows")
    found = {separator: _csv_headings(text, separator, is_heading) for separator in _SEPARATORS}
    separator = max(found, key=lambda separator: found[separator].known)
    records = _csv_body(path, text, separator, found[separator].row)
    return _filled(Grid(path, None, separator, [], {}), found[separator].cells, records, most_rows)


def write_grid(path: Path, rows: Sequence[Mapping[str, str]], headings: Sequence[str]) -> None:
    """As CSV, and never over another file."""
    text = io.StringIO()
    lines = [headings, *([row.get(heading, "") for heading in headings] for row in rows)]
    csv.writer(text).writerows(map(guarded, line) for line in lines)
    # Excel reads accents rightly only after a byte-order mark.
    write(path, text.getvalue().encode("utf-8-sig"), new=True)


def guarded(cell: str) -> str:
    """With an apostrophe in front, if a spreadsheet would take it for a formula."""
    return re.sub(FORMULA, r"'\1", cell)


def _filled(grid: Grid, headings: Sequence[str], records: Records, most_rows: int) -> Grid:
    """An empty grid, given its columns and its rows."""
    if not headings:
        raise grid.fault(None, None, "has no row of headings that name keys; put one above the first row of values")
    if len(headings) > limits.COLUMNS:
        raise grid.fault(None, None, f"{len(headings):,} columns is past the limit of {limits.COLUMNS:,}")
    grid.columns.extend(_columns(headings))
    for number, cells in records:
        if any(cells) and cells != headings:  # a printed list repeats its headings
            if problem := _misfit(cells, headings, grid.separator):
                raise grid.fault(number, None, problem)
            if any(values := [cells[column.number] for column in grid.columns]):
                grid.rows[number] = values
        if len(grid.rows) > most_rows:
            raise grid.fault(None, None, f"is past the limit of {most_rows:,} rows")
    if not grid.rows:
        raise grid.fault(None, None, "has no rows under its headings; add one")
    return grid


def _from_workbook(path: Path, sheets: list[Worksheet], is_heading: IsHeading, most_rows: int) -> Grid:
    """From the one sheet that has the right headings, so that a workbook may hold classes, units and notes."""
    if not sheets:
        raise InputError(f"{path}: has nothing to read; its sheets are empty or hidden")
    rows = {sheet.name: {row: [*map(_cleaned, cells)] for row, cells in sheet.rows.items()} for sheet in sheets}
    found = {name: _find_headings(rows[name].items(), is_heading) for name in rows}
    fitting = [name for name in rows if _fits(found[name], rows[name])]
    if len(fitting) > 1:
        raise InputError(
            f"{path}: the sheets {' and '.join(map(shown, fitting[:MOST_CHOICES_LISTED]))} have headings that fit; "
            f"name the one to read, as in {shown(f'{path.name}#{fitting[0]}')}"
        )
    sheet = max(sheets, key=lambda sheet: (sheet.name in fitting, found[sheet.name].known))
    headings = found[sheet.name]
    grid = Grid(path, sheet.name, None, [], {})
    columns = {column.number: column for column in _columns(headings.cells)}
    for (row, number), problem in sorted(sheet.faults.items()):
        if row >= headings.row and number in columns:
            raise grid.fault(row, columns[number], problem)
    body = ((row, cells) for row, cells in rows[sheet.name].items() if row > headings.row)
    return _filled(grid, headings.cells, body, most_rows)


def _fits(headings: _Headings, rows: dict[int, list[str]]) -> bool:
    """Whether there are values, and most of the columns have a known heading."""
    first = next((cells for row, cells in rows.items() if row > headings.row), [])
    unheaded = sum(bool(cell and not heading) for cell, heading in zip(first, headings.cells, strict=False))
    return bool(first) and 2 * headings.known > len(_columns(headings.cells)) + unheaded


def _csv_headings(text: str, separator: str, is_heading: IsHeading) -> _Headings:
    top = []
    with suppress(csv.Error):  # Under the wrong separator, a cell may run past the reader's limit.
        for cells in islice(_records(_lines(text, separator), separator), limits.TITLE_ROWS + 1):
            top.append(cells)
    return _find_headings(enumerate(top, start=1), is_heading)


def _csv_body(path: Path, text: str, separator: str, heading_row: int) -> Records:
    number, lines = heading_row, _lines(text, separator)
    deque(islice(_records(lines, separator), heading_row), maxlen=0)  # A title need not be sound CSV.
    try:
        for number, cells in enumerate(_records(lines, separator, strict=True), heading_row + 1):
            yield number, cells
    except csv.Error as error:
        raise InputError(f"{path}, row {number + 1}: is not CSV ({error}); look for a stray quotation mark") from None


def _lines(text: str, separator: str) -> Iterator[str]:
    # A strict reader refuses a quotation that never closes, but also the harmless spaces after one that does.
    return (re.sub(rf'" +(?={separator}|$)', '"', line) if '" ' in line else line for line in io.StringIO(text))


def _records(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict):
        yield [*map(_cleaned, cells)]


def _cleaned(cell: str) -> str:
    cell = composed(cell).strip()
    return cell[1:] if cell.startswith("'") and re.match(FORMULA, cell[1:]) else cell


def _find_headings(records: Records, is_heading: IsHeading) -> _Headings:
    best = _Headings()
    for row, cells in islice(records, limits.TITLE_ROWS + 1):
        short = [cell for cell in cells[: limits.COLUMNS] if len(cell) <= _LONGEST_HEADING]
        if (known := sum(is_heading(column.name) for column in _columns(short))) > best.known:
            best = _Headings(known, row, cells)
    return best


def _columns(headings: Sequence[str]) -> list[Column]:
    """Those that are to be read."""
    columns = []
    for number, heading in enumerate(headings):
        name = without_footnotes(heading)
        match = _HEADING.fullmatch(name)
        if heading and plain(name) not in _NOTES:
            name, unit = (match["name"], match["unit"]) if match else (name, "")
            columns.append(Column(heading, name.strip(), unit.strip(), number))
    return columns


def _misfit(cells: list[str], headings: Sequence[str], separator: str | None) -> str | None:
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
        mend = f"put quotes round a cell that holds {separator!r}" if separator else "clear the cell"
        return f"{shown(stray[0])} is under no heading; add one, such as `notes`, or {mend}"
    if any(headings[len(cells) :]):
        return f"has {counted(len(cells), 'cell')} for {len(headings)} headings; give it one under each, even if empty"
    return None
