"""The battles that can be opened, and the only places where the chart room writes."""

import os
import re
import unicodedata
from collections.abc import Container, Iterator
from contextlib import suppress
from itertools import count, islice
from pathlib import Path

from sim.scenario.listings import kind_of
from sim.scenario.reading.fence import check_within
from sim.scenario.reading.files import DATA, Table, bundled, read_bytes, read_text, read_toml
from sim.values import limits
from sim.values.errors import InputError, shown
from sim.writing import write

NEW = "new"  # a battle with no ships yet
STUDIES = Path("studies")
MOST_FOLDERS, MOST_FILES = 500, 500  # that are searched and listed
LONGEST_NAME = 40


def is_own(battle: str) -> bool:
    return battle != NEW and battle not in bundled("scenario")


def file_of(battle: str) -> Path:
    """A battle goes by its bundled name, or by its file's path from the folder."""
    if not is_own(battle):
        return DATA / "blank.toml" if battle == NEW else bundled("scenario")[battle]
    path = inside(Path(battle))
    if path.suffix.lower() != ".toml" or not os.path.isfile(path):  # noqa: PTH113  Path's raises on a long name
        raise InputError(f"There is no battle at {shown(battle)}. It may have been moved or renamed.")
    return path


def inside(path: Path) -> Path:
    """The path, if it leads to a place in the folder. The bundled data is only for reading."""
    check_within(path)
    if Path(os.path.realpath(path)).is_relative_to(DATA.resolve()):
        raise InputError(f"{shown(str(path))} is bundled with Weathergage; open it by its name")
    return path


def text_of(path: Path) -> str:
    """With its own line ends and any byte order mark."""
    try:
        return read_bytes(path, limits.FILE_BYTES).decode()
    except UnicodeDecodeError:
        return read_text(path)  # which explains a file that is not text


def save(path: Path, text: str, *, new: bool = False) -> None:
    inside(path).parent.mkdir(parents=True, exist_ok=True)
    write(path.absolute(), text, new=new)


def free_file(battle: str) -> Path:
    """For the user's own copy of a bundled battle."""
    taken = {path.stem.lower() for path in Path().glob("*.toml")}
    return Path(f"{free_name('my-battle' if battle == NEW else f'my-{battle}', taken)}.toml")


def free_name(title: str, taken: Container[str]) -> str:
    """A name for a file or a key, which TOML needs no quotes for."""
    letters = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower().replace("'", "")
    stem = "-".join(re.findall(r"[a-z0-9]+", letters))[:LONGEST_NAME].strip("-") or "unnamed"
    return next(name for number in count(1) if (name := stem + f"-{number}" * (number > 1)) not in taken)


def own_battles() -> list[Table]:
    """The latest first. One that cannot be read is listed too, so that it can be mended."""
    battles = []
    for path in islice(_files(), MOST_FILES):
        table: Table = {"sides": {}}
        with suppress(InputError):
            table = read_toml(path) if kind_of(f"./{path}") == "scenario" else {}
        if table.keys() & {"sides", "base", "sheets"}:
            title = str(table.get("title", path.stem))
            battles.append({"name": path.as_posix(), "title": title, "changed": path.stat().st_mtime})
    return sorted(battles, key=lambda battle: -battle["changed"])


def _files() -> Iterator[Path]:
    for folder, within, names in islice(os.walk("."), MOST_FOLDERS):
        within[:] = sorted(name for name in within if name[0] != "." and Path(folder, name) != STUDIES)
        for path in (Path(folder, name) for name in names if name.lower().endswith(".toml")):
            with suppress(InputError):
                yield file_of(path.as_posix())
