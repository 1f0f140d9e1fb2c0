"""Changes keys in the text of a TOML file, and leaves its comments, its order and its other figures as they were."""

import re
from collections.abc import Iterable
from contextlib import suppress
from copy import deepcopy
from itertools import pairwise
from tomllib import TOMLDecodeError
from typing import Any, NamedTuple

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Array, InlineTable, Item

from sim.scenario.reading.files import Table, parse_toml
from sim.scenario.reading.overlays import leaves
from sim.values.errors import InputError, KeyPath, dotted

# These get a [heading], as do the entries of the first three. Any other new table goes on one line.
_HEADED = ("sides", "classes", "variants", "weather", "victory", "rules", "history", "sources", "zones", "land")
_SPACING = re.compile(r"""(?P<kept>"(?:[^"\\]|\\.)*"|'[^']*'|#.*|\{ *\})|\{ *|, *(?=[^\s#\]])| *\}""")


class Change(NamedTuple):
    """A value of None removes the key or the item. The item after a list's last is a new one."""

    path: KeyPath
    value: Any = None


def changed(text: str, changes: Iterable[Change]) -> str:
    table = parse_toml(text)
    for change in changes:
        if apply(table, change):
            text = _with_change(text, change, table)
    return text


def _with_change(text: str, change: Change, table: Table) -> str:
    """The new text is read back, and must hold just `table`. Among dotted keys a heading may not do so."""
    for may_head in (True, False):
        with suppress(TOMLKitError, TOMLDecodeError, LookupError, TypeError):
            # Parsed afresh, since tomlkit's index of a table that is written in several places goes stale.
            document = tomlkit.parse(text)
            _apply_to_document(document, change, table, may_head)
            edited = _tidied(document.as_string(), text)
            # A table that was made only of dotted keys goes with the last of them.
            if _figures(parse_toml(edited)) == _figures(table):
                return edited
    raise InputError(f"{dotted(change.path)}: cannot be changed as this file is laid out; change its text instead")


def _tidied(text: str, old: str) -> str:
    """In the lines that it touches, tomlkit drops the spaces within braces, and the blank line before a heading."""
    old_lines, lines = old.split("\n"), [""]
    kept, neighbours = set(old_lines), set(pairwise(old_lines))
    for line in text.split("\n"):
        if line.startswith("[") and lines[-1][:1] not in ("", "#") and (lines[-1], line) not in neighbours:
            lines.append("")
        lines.append(line if line in kept else _SPACING.sub(_spaced, line))
    return "\n".join(lines[1:])


def _spaced(match: re.Match[str]) -> str:
    return match["kept"] or {"{": "{ ", ",": ", ", "}": " }"}[match[0].strip()]


def apply(table: Table, change: Change) -> bool:
    """Make the change in a plain table, and say whether it changed anything."""
    (*above, last), value = change.path, deepcopy(change.value)
    node: Any = table
    for key in above:
        if isinstance(node, dict) and not isinstance(node.get(key), dict | list):
            if value is None:
                return False
            node[key] = {}
        node = node[key]
    if last not in (node if isinstance(node, dict) else range(len(node))):
        if value is not None:
            node.append(value) if isinstance(node, list) else node.update({last: value})
        return value is not None
    if value is None:
        del node[last]
    elif (node[last], type(node[last])) == (value, type(value)):
        return False
    else:
        node[last] = value
    return True


def _figures(table: Table) -> dict[KeyPath, Any]:
    return {path: "nan" if value != value else value for path, value in leaves(table)}


def _apply_to_document(document: Any, change: Change, table: Any, may_head: bool) -> None:
    node, value, path = document, change.value, change.path
    for depth, key in enumerate(path):
        is_there = key < len(node) if isinstance(key, int) else key in node
        if is_there and depth < len(path) - 1 and isinstance(node[key], dict | list):
            node, table = node[key], table[key]
        elif value is None:
            del node[key]
            return
        elif isinstance(node, list) and not is_there:
            node.append(table[key] if isinstance(node, AoT) else _inline(table[key]))
            return
        else:
            is_headed = may_head and not is_there and not isinstance(node, InlineTable | Array)
            node[key] = _item(table[key], path[: depth + 1]) if is_headed else _inline(table[key])
            return


def _item(value: Any, path: KeyPath) -> Item:
    is_headed = path[0] in _HEADED[: {1: None, 2: 3}.get(len(path), 0)]
    is_headed |= (path[0], *path[2:]) == ("sides", "units") or (path[::2] == ("classes", "batteries"))
    if not (isinstance(value, dict) and is_headed):
        return _inline(value)
    table = tomlkit.table()
    for key, own in value.items():
        table[key] = _item(own, (*path, key))
    return table


def _inline(value: Any) -> Item:
    return tomlkit.value(_written(value))


def _written(value: Any) -> str:
    if isinstance(value, dict):
        pairs = ", ".join(f"{tomlkit.key(key).as_string()} = {_written(own)}" for key, own in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    return f"[{', '.join(map(_written, value))}]" if isinstance(value, list) else str(tomlkit.item(value).as_string())
