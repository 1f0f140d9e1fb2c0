"""What a sheet's heading names in the schema, and what a cell under it holds."""

import re
from types import UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from sim.families.gunnery.keys import Gun
from sim.scenario.reading.files import parse_toml
from sim.scenario.schema.classes import UnitClass
from sim.scenario.sheets.grids import Column, Grid, plain, spelt_as
from sim.values.errors import KeyPath, nearest, shown, unknown
from sim.values.fields import Model, Place

_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_BLANKS = ("-", "\N{EN DASH}", "\N{EM DASH}", "?", "n/a")


class Key(NamedTuple):
    path: KeyPath
    kinds: list[Any]  # the types that it takes


def key_of(model: type[Model], heading: str) -> Key:
    """Follow a dotted heading, in any letter case, down from `model`. Raises `ValueError`."""
    key = Key((), [model])
    for word in heading.split("."):
        step, annotation = _step(key.kinds, word.strip())
        key = Key((*key.path, step), _kinds(annotation))
    return key


def value_of(cell: str, key: Key, column: Column, grid: Grid) -> Any:
    """As TOML would give it. Figures stay text, for the key to read in its own unit. Raises `ValueError`."""
    if _is_text(key.kinds):
        return cell
    if cell.casefold() in _BLANKS:
        raise ValueError(f"{shown(cell)} could mean none or not known; write 0, or leave the cell empty")
    if bool in key.kinds:
        if cell.casefold() not in _TRUTHS:
            raise ValueError(f"must be true or false, not {shown(cell)}")
        return _TRUTHS[cell.casefold()]
    figure = grid.figure(cell, column)
    if figure.startswith(("[", "{")):
        try:
            return parse_toml(f"value = {figure}")["value"]
        except ValueError as error:
            raise ValueError(f"{shown(cell)} is not a TOML list or table: {error}") from None
    if get_origin(key.kinds[0]) is tuple and _is_text(_kinds(get_args(key.kinds[0])[0])):
        return re.findall(r"[^\s,;]+", cell)
    return figure


def _step(kinds: list[Any], word: str) -> tuple[str | int, Any]:
    for kind in kinds:
        if get_origin(kind) is dict:
            return "-".join(word.lower().split()), get_args(kind)[1]
        if get_origin(kind) is tuple:
            if len(get_args(kind)) == 2 and ... not in get_args(kind) and plain(word) in Place.model_fields:
                return plain(word), float
            if not re.fullmatch("[0-9]{1,4}", word):
                raise ValueError(f"a list's items go by number, from 0, not {shown(word)}")
            return int(word), get_args(kind)[0]
        if isinstance(kind, type) and issubclass(kind, Model):
            fields = _fields(kind)
            if (name := spelt_as(word, fields)) in fields:
                return name, fields[name]
            raise ValueError(f"{_unknown_key(plain(word), fields)} (to have a column passed over, head it `notes`)")
    raise ValueError(f"the key before {shown(word)} holds one value, and has no keys")


def _fields(model: type[Model]) -> dict[str, Any]:
    fields = {field.alias or name: field.annotation for name, field in model.model_fields.items()}
    return fields | ({"base": str} if issubclass(model, UnitClass | Gun) else {})


def _unknown_key(word: str, fields: dict[str, Any]) -> str:
    """A book's table has "Belt" or "Armour belt" where a sheet needs `armour.belt`."""
    for name, annotation in fields.items():
        table = _kinds(annotation)[0]
        for key in _fields(table) if isinstance(table, type) and issubclass(table, Model) else ():
            if word == f"{name}_{key}" or (word == key and not nearest(word, [*fields])):
                return f"unknown key {word!r}; did you mean '{name}.{key}'?"
    return unknown("key", word, fields)


def _kinds(annotation: Any) -> list[Any]:
    if get_origin(annotation) is Annotated:
        return _kinds(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType):
        return [kind for member in get_args(annotation) for kind in _kinds(member)]
    return [annotation]


def _is_text(kinds: list[Any]) -> bool:
    return kinds[0] is str or get_origin(kinds[0]) is Literal
