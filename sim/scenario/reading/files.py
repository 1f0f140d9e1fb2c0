"""Finds and reads scenario, ruleset and catalogue files, bundled or the user's own."""

import io
import os
import re
import tomllib
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any, Literal

from sim.scenario.reading.fence import check_within
from sim.values import limits
from sim.values.errors import InputError, shown, unknown

Table = dict[str, Any]
Shelf = Literal["scenario", "ruleset"]

DATA = Path(__file__).parents[2] / "data"
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
UNREAD_SUFFIXES = (".xls", ".xlsb", ".ods", ".numbers")

_BACKSLASH_HINT = "; in double quotes a backslash is an escape, so put a path in 'single quotes' or use forward slashes"
_ZIP_SIGNATURE = b"PK\x03\x04"
_TOO_DEEP = f"is nested too deeply; the limit is {limits.NESTING} levels"
_MOST_BITS = 1000  # within what a float can hold and Python will print
# The time and memory that tomllib spends on a dotted key grow with the square of its length.
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+"""
_LONG_KEY = re.compile(rf"(?:^|[{{,])[ \t\[]*+(?:{_KEY_PART}){{{limits.NESTING}}}", re.MULTILINE)
_BARE_FIGURE = re.compile(r"""^[\w. \t-]+=\s*(-?\d[\d.]*+(?!\s*(?:#|$))[^#='\n]{1,60})(?:#|$)""")


@cache
def bundled(shelf: Shelf) -> dict[str, Path]:
    return {path.stem: path for path in sorted((DATA / f"{shelf}s").glob("*.toml"))}


def folded(name: str) -> str:
    """A bundled name may be typed in any letter case."""
    return name.strip().lower()


def locate(shelf: Shelf, name: str | os.PathLike[str], folder: Path = Path()) -> Path:
    """The file for a bundled name, or for a path that starts from `folder`."""
    if isinstance(name, str) and folded(name) in bundled(shelf):
        return bundled(shelf)[folded(name)]
    if re.search(r"[\0\b\t\n\f\r]", str(name)):
        raise InputError(f"there is no {shelf} file at {shown(str(name))}{_BACKSLASH_HINT}")
    path = folder / os.path.expanduser(name)  # noqa: PTH111  Path.expanduser raises on an unknown user
    check_within(path)
    if os.path.isfile(path):  # noqa: PTH113  Path.is_file raises on a name that is too long
        return path
    if not path.suffix and len(Path(name).parts) <= 1:
        raise InputError(unknown(shelf, str(name), [*bundled(shelf), *(near.name for near in folder.glob("*.toml"))]))
    neighbours = [near.name for near in path.parent.glob("*.toml")]
    hint = f": {unknown('file', path.name, neighbours)}" if neighbours else ""
    raise InputError(f"there is no {shelf} file at {path}{hint}")


def label(path: Path) -> str:
    """What messages call a file."""
    return path.stem if path.is_relative_to(DATA) else str(path)


def read_bytes(path: Path, most_bytes: int) -> bytes:
    check_within(path)
    try:
        if path.stat().st_size > most_bytes:
            raise InputError(f"{path}: is larger than the limit of {most_bytes:,} bytes")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None


def read_text(path: Path, most_bytes: int = limits.FILE_BYTES) -> str:
    content = read_bytes(path, most_bytes)
    if content.startswith(_ZIP_SIGNATURE):
        raise InputError(f"{path}: is a workbook or an archive, not text; if it is a workbook, end its name with .xlsx")
    try:
        return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig").read()
    except UnicodeDecodeError:
        raise InputError(f'{path}: is not UTF-8 text; save it again as UTF-8 ("CSV UTF-8" in Excel)') from None


def read_toml(path: Path) -> Table:
    if path.suffix.lower() in (".csv", *WORKBOOK_SUFFIXES, *UNREAD_SUFFIXES):
        raise InputError(
            f"{path}: is a sheet; give a scenario file that names it as `sheets.classes` or `sheets.units`"
        )
    text = composed(read_text(path))
    if not text.strip():
        raise InputError(f"{path}: is empty; save it again, or name another file")
    try:
        return parse_toml(text)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except ValueError as error:
        raise InputError(f"{path}: is not valid TOML: {error}{_syntax_hint(text, str(error))}") from None


def parse_toml(text: str) -> Table:
    """Raises `InputError` past a limit, and any other `ValueError` for bad TOML."""
    if _LONG_KEY.search(text):
        raise InputError(_TOO_DEEP)
    try:
        table = tomllib.loads(text)
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    _check_values(table, limits.NESTING)
    return table


def _check_values(node: object, depth_left: int) -> None:
    if isinstance(node, dict | list):
        if not depth_left:
            raise InputError(_TOO_DEEP)
        for item in node.values() if isinstance(node, dict) else node:
            _check_values(item, depth_left - 1)
    elif isinstance(node, int) and node.bit_length() > _MOST_BITS:
        raise InputError("has a whole number that is too long to read; shorten it")


def composed(text: str) -> str:
    """An accent can be typed as one character or two, and both must name the same ship."""
    return unicodedata.normalize("NFC", text)


def _syntax_hint(text: str, error: str) -> str:
    _, found, place = error.rpartition("(at line ")
    line = text.split("\n")[int(place.split(",")[0]) - 1] if found else ""
    if re.search(r'\d"(?:"|[ /][^=#,]*")', line):
        return """; an inch mark ends text that is in double quotes, so write "6 in" or '6"' """.rstrip()
    if bare := _BARE_FIGURE.search(line):
        return f"; a figure with a unit, a comma or a fraction goes in quotes, as in {bare[1].strip()!r}"
    if "\N{LEFT DOUBLE QUOTATION MARK}" in line or "\N{RIGHT DOUBLE QUOTATION MARK}" in line:
        return '; that line has curly quotes, where TOML needs straight ones (")'
    if "\N{NO-BREAK SPACE}" in line:
        return "; that line has a no-break space, as text from a web page may; type its spaces again"
    if "\\" in line:
        return _BACKSLASH_HINT
    if not line.partition("=")[0].isascii():
        return '; a key with letters beyond a-z needs quotes, as in units."nürnberg"'
    return f": {line.strip()[:100]}" if line else ""


@cache
def catalogue() -> dict[str, Table]:
    """The bundled `classes` and `guns`, by name. Callers must not change them."""
    shelves: dict[str, Table] = {"classes": {}, "guns": {}}
    for path in sorted((DATA / "catalogue").glob("*.toml")):
        table = read_toml(path)
        for shelf, entries in shelves.items():
            entries.update(table.get(shelf, {}))
    return shelves


def classes_by_ship() -> dict[str, str]:
    """The catalogue class for each ship that a title names, as "Drake class (Good Hope)" does."""
    titles = {name: table.get("title", "") for name, table in catalogue()["classes"].items()}
    ships = {ship.strip(): name for name, title in titles.items() for ship in re.findall(r"[^(),]+", title)}
    # A long name goes by its end: the Graf Spee.
    return {" ".join(ship.split()[-2:]): name for ship, name in ships.items()} | ships


@cache
def calibration() -> Table:
    """The model's `fitted` constants and, under `left_out`, those fitted without each battle in turn."""
    return read_toml(DATA / "constants.toml")
