"""Carries an edit from the page into the battle's file."""

import threading
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from typing import Any

from pydantic import validate_call

from sim.app import forces, history, placing
from sim.app.folder import file_of, free_file, is_own
from sim.app.journal import Journal, battle_after, note_edit
from sim.app.reading import Reading, at, read
from sim.app.toml_text import Change, apply, changed
from sim.scenario.reading.files import Table, composed, parse_toml
from sim.values import limits
from sim.values.errors import InputError, KeyPath

_BYTE_ORDER_MARK = "\N{ZERO WIDTH NO-BREAK SPACE}"
_writing = threading.Lock()


class ChangedOutsideError(InputError):
    """The page's edit was to a text that the file no longer holds."""


def set_key(reading: Reading, path: KeyPath, value: Any = None) -> Iterator[Change]:
    yield Change(path, value)


def _checked(action: Callable[..., Iterable[Change]]) -> Callable[[Reading, Table], Iterable[Change]]:
    checked = validate_call(config={"arbitrary_types_allowed": True, "allow_inf_nan": False})(action)
    return lambda reading, arguments: checked(reading, **arguments)


ACTIONS = {
    "set": _checked(set_key),
    "place": _checked(placing.place),
    "place-from": _checked(placing.place_from),
    "draw": _checked(placing.draw),
    "record": _checked(history.record),
    "add-unit": _checked(forces.add_unit),
    "add-class": _checked(forces.add_class),
    "remove-unit": _checked(forces.remove_unit),
    "form-line": _checked(forces.form_line),
}


def edit(
    battle: str,
    version: str,
    token: str,
    variant: str = "",
    actions: tuple[Table, ...] = (),
    text: str | None = None,
    step: str | None = None,
) -> Reading:
    """Make some `actions`, put a whole new `text`, or take a `step` of undo or redo. Each is one step to undo."""
    with _writing:
        if done := battle_after(token):
            return read(done, variant)
        reading = read(battle, variant)
        if reading.version != version:
            raise ChangedOutsideError(f"{battle} was changed outside this page, so your last edit was not made.")
        if step in ("undo", "redo") and is_own(battle):
            Journal(file_of(battle)).go("undo" if step == "undo" else "redo")
        else:
            new = _in_its_manner(reading.text, _edited(reading, actions) if text is None else text)
            if (text is None and not actions) or new == _in_its_manner(reading.text, reading.text):
                return reading
            battle = _saved(reading, new)
        note_edit(token, battle)
        return read(battle, variant)


def _saved(reading: Reading, text: str) -> str:
    if len(text.encode(errors="backslashreplace")) > limits.FILE_BYTES:
        raise InputError(f"The file would be larger than the limit of {limits.FILE_BYTES:,} bytes.")
    file = file_of(reading.battle) if is_own(reading.battle) else free_file(reading.battle)
    if not is_own(reading.battle):
        Journal(file).begin(reading.text)
    Journal(file).record(text)
    return file.as_posix()


def plain_text(text: str) -> str:
    return text.removeprefix(_BYTE_ORDER_MARK).replace("\r\n", "\n").replace("\r", "\n")


def _in_its_manner(old: str, new: str) -> str:
    """With the line ends and the byte order mark that the file had."""
    mark = _BYTE_ORDER_MARK * old.startswith(_BYTE_ORDER_MARK)
    return mark + plain_text(new).replace("\n", "\r\n" if "\r\n" in old else "\n")


def _edited(reading: Reading, actions: Iterable[Table]) -> str:
    text = composed(plain_text(reading.text))
    try:
        parse_toml(text)
    except ValueError:
        raise InputError("The file is not sound TOML. Mend its text first, under File.") from None
    changes: list[Change] = []
    for action in actions:
        if action.get("do") not in [*ACTIONS]:
            raise InputError("That is not an edit that the chart room knows.")
        changes += ACTIONS[action["do"]](reading, {key: own for key, own in action.items() if key != "do"})
    try:
        edited = changed(text, [*_as_written(reading, changes)])
    except (LookupError, TypeError, AttributeError, RecursionError):
        raise InputError("That edit does not fit the file as it now stands.") from None
    return reading.text if edited == text else edited


def _as_written(reading: Reading, changes: Iterable[Change]) -> Iterator[Change]:
    """From the battle as the forms show it to the keys of its own file."""
    table, written = deepcopy(reading.table), deepcopy(reading.written)
    for change in changes:
        within = () if change.path[0] == "variants" else reading.within
        # A list is inherited whole, so the file needs its own copy to change an item.
        depth = next((depth for depth, key in enumerate(change.path) if isinstance(key, int)), 0)
        if depth and at(written, (*within, *change.path[:depth])) is None:
            copy = Change((*within, *change.path[:depth]), deepcopy(at(table, change.path[:depth]) or []))
            apply(written, copy)
            yield copy
        path = (*within, *change.path)
        if apply(written, Change(path, change.value)):
            while change.value is None and _is_left_empty(written, path[:-1], len(within)):
                path = path[:-1]
                apply(written, Change(path))
            yield Change(path, change.value)


def _is_left_empty(written: Table, path: KeyPath, least: int) -> bool:
    """A side or an item of a list is meant even with no keys. An empty `armour` or `when` is not."""
    is_meant = len(path) <= least or isinstance(path[-1], int) or path[:-1] == ("sides",)
    return not is_meant and at(written, path) == {}
