"""Layers of settings, each merged over the last: base files, the file, variants, `--rules`, `--set`."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sim.scenario.reading.files import Table, composed, parse_toml
from sim.values.errors import BadKeyError, InputError, KeyPath, shown
from sim.values.spreads import SHAPES

_KEY = r'"[^"]+"|[^."]+'
_LONGEST_PATH = 500
NO_ITEMS = "has no items to change; set the whole list, in [square brackets]"


class Layer(NamedTuple):
    """A partial scenario, the name by which messages blame it, and its file if it is one."""

    origin: str
    table: Table
    file: Path | None = None
    places: Mapping[KeyPath, str] | None = None  # in a sheet, the row and column of each key
    is_bundled: bool = False  # the user wrote none of it
    variant: str = ""  # its name, if it is one
    changes: Mapping[str, str] | None = None  # for a stored folder's source, `changes_in` as it was when stored

    def at(self, path: KeyPath) -> str:
        """Its origin and, in a sheet, the nearest place to `path`."""
        places = self.places or {}
        starts = (path[:depth] for depth in range(len(path), 0, -1))
        return next((f"{self.origin}, {places[start]}" for start in starts if start in places), self.origin)


def merged(under: Any, over: Any) -> Any:
    """Tables merge key by key. Anything else, lists and distributions too, is replaced."""
    if not (isinstance(under, dict) and isinstance(over, dict)) or any(
        isinstance(over.get(key), list) for key in SHAPES
    ):
        return over
    return under | {key: merged(under.get(key), value) for key, value in over.items()}


def flattened(layers: Iterable[Layer]) -> Table:
    table: Table = {}
    for layer in layers:
        table = merged(table, layer.table)
    return table


def blame(layers: Sequence[Layer], path: KeyPath) -> str:
    """The origin of the last layer that says the most about `path`."""
    return max(reversed(layers), key=lambda layer: keys_held(layer.table, path)).at(path)


def keys_held(node: Any, path: KeyPath) -> int:
    """How far along `path` a table goes. A value that is no table stands for all that is under it."""
    for depth, key in enumerate(path):
        if not isinstance(node, dict):
            break
        if key not in node:
            return depth
        node = node[key]
    return len(path)


def value_at(node: Any, path: Sequence[str]) -> Any:
    """What tables and lists hold at `path`, or None."""
    for key in path:
        node = dict(zip(map(str, range(len(node))), node, strict=True)) if isinstance(node, list | tuple) else node
        node = node.get(key) if isinstance(node, dict) else None
    return node


def leaves(node: Any, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Any]]:
    """Each value under a table, with its path. A list counts as one value."""
    if isinstance(node, dict):
        for key, item in node.items():
            yield from leaves(item, (*path, key))
    else:
        yield path, node


def parse_path(text: str) -> tuple[str, ...]:
    """The keys of a dotted path. A key that holds dots goes in double quotes."""
    keys = None
    if len(text) <= _LONGEST_PATH and re.fullmatch(rf"(?:{_KEY})(?:\.(?:{_KEY}))*", text.strip()):
        keys = tuple(key.strip().strip('"') for key in re.findall(_KEY, composed(text).strip()))
    if not keys or not all(keys):
        raise InputError(f"cannot read {shown(text)} as a dotted key, such as weather.visibility")
    return keys


def parse_setting(text: str) -> tuple[str, Any]:
    """Split PATH=VALUE. The value is read as TOML where it can be, so that `12 nm` needs no quotes."""
    path, equals, value = composed(text).partition("=")
    if not equals or not value.strip():
        raise InputError(f"--set {shown(text)}: write it as PATH=VALUE, such as weather.visibility='8 nm'")
    try:
        return path, parse_toml(f"value = {value}")["value"]
    except InputError as error:
        raise InputError(f"--set {shown(text)}: {error}") from None
    except ValueError:
        if value.lstrip().startswith(("[", "{")):
            raise InputError(f"--set {shown(text)}: the value is not valid TOML; put quotes round its words") from None
        return path, value.strip()


def overlay_for(current: Any, path: Sequence[str], value: Any, walked: KeyPath = ()) -> Any:
    """The overlay that sets `path` in `current`. A list cannot be merged into, so it is copied with the change."""
    if not path:
        return value
    key, *rest = path
    here = (*walked, key)
    if isinstance(current, list):
        if not current:
            raise BadKeyError(walked, NO_ITEMS)
        if not (key.isdecimal() and int(key) < len(current)):
            raise BadKeyError(here, f"there is no such item; the list has {len(current)}, numbered from 0")
        items = list(current)
        items[int(key)] = merged(items[int(key)], overlay_for(items[int(key)], rest, value, here))
        return items
    if current is not None and not isinstance(current, dict):
        raise BadKeyError(walked, f"is {shown(current)}, so it has no key {key!r}; set it whole")
    return {key: overlay_for((current or {}).get(key), rest, value, here)}
