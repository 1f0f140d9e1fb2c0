"""Results go to standard output; progress and messages to standard error."""

import json
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from rich.console import Console

from sim.report.pieces import Grid, Piece, Words
from sim.values.errors import InputError
from sim.writing import check_writable, descriptor_of

# Output that goes to a file or a pipe has no screen to fit, and wrapping would only break its rows.
_PIPE_WIDTH = 200
_OF_RESULTS = ("manifest.json", "findings.json", ".lock")


def show(pieces: Iterable[Piece]) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = _PIPE_WIDTH
    before: Piece | None = None
    for piece in pieces:
        if before and _stands_apart(before, piece):
            console.print()
        console.print(piece, soft_wrap=not console.is_terminal and isinstance(piece, Words))
        before = piece


def _stands_apart(before: Piece, piece: Piece) -> bool:
    if isinstance(before, Grid) or isinstance(piece, Grid):
        return not (isinstance(before, Words) and before.role == "heading")
    return piece.role in ("heading", "answer", "advice") or before.role == "advice"


def show_json(value: object) -> None:
    print(json.dumps(value, indent=2, allow_nan=False, default=str))


def show_answer(result: Any, report: Callable[[Any], Iterable[Piece]], as_json: bool) -> None:
    if as_json:
        sys.stdout.writelines(result._json(indent=2))
        print()
    else:
        show(report(result))


def say_written(path: Path) -> None:
    """On standard error, if the file is itself going to standard output."""
    print(f"Wrote {path}.", file=sys.stderr if descriptor_of(path) == 1 else sys.stdout)


def check_outputs(paths: dict[str, Path | None], inputs: list[Path]) -> None:
    """Refuse before the battle what could not be written after it, or would write over something else."""
    flags: dict[str, str] = {}
    for flag, path in paths.items():
        if path is None:
            continue
        path = Path(os.path.expanduser(path))  # noqa: PTH111  Path's own methods raise on an odd name
        if os.path.isdir(path) or not os.path.isdir(path.parent):  # noqa: PTH112
            raise InputError(f"{flag}: cannot write {path}; name a file in a folder that exists")
        check_writable(path)
        if path.suffix.lower() == ".parquet" or (path.name in _OF_RESULTS and (path.parent / _OF_RESULTS[0]).exists()):
            raise InputError(f"{flag}: {path} would be taken for a file of stored results; name another")
        if path.suffix.lower() == ".toml":
            raise InputError(f"{flag}: {path} would be a scenario or a ruleset; name another file")
        if path.suffix.lower() == ".py" and path.exists():
            raise InputError(f"{flag}: {path} exists already, and may be a plugin; name another file")
        if path.suffix.lower() == ".geojson" and path.exists():
            raise InputError(f"{flag}: {path} exists already, and may be a scenario's coast; name another file")
        if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
            raise InputError(f"{flag}: {path} would hold text, and not a workbook; end its name with .csv")
        if path.exists() and any(map(path.samefile, filter(Path.exists, inputs))):
            raise InputError(f"{flag}: {path} is a file that this command reads from; name another")
        # Path.resolve raises on a link that leads to itself.
        if (other := flags.setdefault(os.path.realpath(path), flag)) != flag:
            raise InputError(f"{flag}: {path} is also the file for {other}; name another")
