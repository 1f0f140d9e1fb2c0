"""The schema, as the page needs it to make its forms, and the manual its reference of keys.

A key's words, unit, choices and limits come from its declaration. Its help comes from the `help.toml` beside the
module that declares it, where `_common` lists the keys to show first, `_names` says what a key's text names, and
`_labels` has words for a key whose own are meant for the middle of a sentence. Two more are only for the manual:
`_more` goes on from the help, in Markdown, and `_defaults` words a default that depends on other keys.
"""

import tomllib
from functools import cache
from importlib.resources import files
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from sim.families.air.keys import Airframe, Sortie
from sim.families.constants import declared_constants
from sim.scenario.reading.files import Table
from sim.scenario.schema.classes import SHARED_KEYS, UnitClass
from sim.scenario.schema.constants import constants_with, workable_range
from sim.scenario.schema.flights import SHIPS_KEYS
from sim.scenario.schema.forces import Unit
from sim.scenario.schema.scenario import Scenario
from sim.scenario.wording.keys import PLAIN_UNITS, Shape, fields_of, shape_of
from sim.values.spreads import Spread
from sim.words import capital, spaced

_NOT_TYPED = ("format", "plugins", "polygons", "afresh", "variants")
_LIMITS = (("ge", "least"), ("gt", "least"), ("gt", "above"), ("le", "most"), ("lt", "most"), ("lt", "below"))


def schema() -> dict[str, list[Table]]:
    """The fields of each table, by its name. The whole file is the first."""
    made: dict[str, list[Table]] = {}
    _form_of(Scenario, made)
    return made


@cache
def forms() -> dict[str, list[Table]]:
    """Those fields that can be typed in, and the model's constants."""
    made = {name: [own for own in fields if own["key"] not in _NOT_TYPED] for name, fields in schema().items()}
    values = constants_with({})
    made["constants"] = [
        {"key": name, "label": capital(spaced(name)), "kind": "number", "default": values[name]}
        | {"help": f"{capital(own.means)}. Source: {own.source}.", "unit": own.unit * (own.unit not in PLAIN_UNITS)}
        | dict(zip(("least", "most"), workable_range(name), strict=True))
        for name, own in declared_constants().items()
    ]
    return made


def _form_of(model: type[BaseModel], made: dict[str, list[Table]]) -> str:
    name = "scenario" if model is Scenario else f"{model.__module__}.{model.__name__}"
    if name not in made:
        made[name] = []
        fields = [_field(model, own, info, made) for own, info in model.model_fields.items()]
        # A `base` is followed before the schema sees the table.
        if "base" in _notes(model):
            fields.append({"key": "base", "label": "Based on", "kind": "text"} | _noted(model, model, "base"))
        made[name] = sorted(fields, key=lambda field: field.pop("rank"))
    return name


def _field(model: type[BaseModel], name: str, info: FieldInfo, made: dict[str, list[Table]]) -> Table:
    key = info.alias or name
    shape, owner = (
        fields_of(model)[key],
        next(own for own in model.__mro__ if name in vars(own).get("__annotations__", ())),
    )
    field = _kind(shape, made)
    label = _label("" if "item" in field else shape.said.words, key)
    field |= {"key": key, "label": capital(label), "is_required": info.is_required()}
    field |= _noted(model, owner, key, is_long="item" in field) | {"suits": _suits(model, name)}
    if key == "constants":
        field |= {"kind": "group", "form": "constants"}
    if isinstance(info.default, bool | int | float | str):
        field["default"] = info.default
    for mark in _marks(info.annotation, *info.metadata):
        field |= {end: getattr(mark, limit) for limit, end in _LIMITS if hasattr(mark, limit)}
        field |= {"is_uncertain": True} if mark is Spread else {}
        field |= {"kind": "formula"} if mark is str and field["kind"] == "flag" else {}
    return field


def _marks(*annotations: Any) -> list[Any]:
    """All that qualifies one figure, and nothing from within a list or a table."""
    found = []
    for own in annotations:
        inner = get_args(own) if get_origin(own) in (Union, UnionType) or hasattr(own, "__metadata__") else ()
        found += [own, *_marks(*inner), *(own.metadata if isinstance(own, FieldInfo) else ())]
    return found


def _label(words: str, key: str) -> str:
    """Words that frame the keys within a table are no name for the whole."""
    return words if words and "{}" not in words else spaced(key)


def _kind(shape: Shape, made: dict[str, list[Table]]) -> Table:
    kind, items, said = shape.kind, get_args(shape.kind), shape.said
    if fields_of(kind):
        return {"kind": "group", "form": _form_of(kind, made)}
    if get_origin(kind) is tuple and items[-1] is not ...:
        ends = said.ends or [str(place + 1) for place in range(len(items))]
        return {"kind": "pair", "ends": ends, "unit": shape.unit}
    if get_origin(kind) in (tuple, dict):
        item = _kind(shape_of(items[0 if get_origin(kind) is tuple else 1]), made)
        item |= {"kind": "formula"} if item["kind"] == "flag" else {}
        noun = said.words if said.words and "{}" not in said.words else "entry"
        return {"kind": "list" if get_origin(kind) is tuple else "named", "item": item, "noun": noun}
    if get_origin(kind) is Literal:
        choices = [{"name": own, "title": capital(said.choices.get(own) or spaced(own))} for own in items]
        return {"kind": "choice", "choices": choices}
    return {"kind": {bool: "flag", int: "whole", float: "number", str: "text"}.get(kind, "number"), "unit": shape.unit}


def _suits(model: type[BaseModel], key: str) -> str | None:
    if model is UnitClass and key not in SHARED_KEYS:
        return "aircraft" if key in Airframe.model_fields else "ship"
    if model is Unit:
        return "aircraft" if key in Sortie.model_fields else "ship" if key in SHIPS_KEYS else None
    return None


def _noted(model: type, owner: type, key: str, is_long: bool = False) -> Table:
    """Of the common keys, those that the table itself lists come before a family's, and lists come last."""
    notes = _notes(owner)
    lists = [_notes(model).get("_common", []), notes.get("_common", [])]
    places = [(depth, common.index(key)) for depth, common in enumerate(lists) if key in common]
    rank = (0, key == "sources", is_long, *places[0]) if places else (1,)
    told = {"help": notes.get(key, ""), "names": notes.get("_names", {}).get(key), "is_common": bool(places)}
    told |= {part: notes[f"_{part}"][key] for part in ("more", "defaults") if key in notes.get(f"_{part}", ())}
    return told | {"rank": rank} | ({"label": notes["_labels"][key]} if key in notes.get("_labels", ()) else {})


def _notes(owner: type) -> Table:
    return _help_in(owner.__module__.rpartition(".")[0]).get(owner.__name__.strip("_").removesuffix("Basics"), {})


@cache
def _help_in(package: str) -> dict[str, Table]:
    file = files(package) / "help.toml"
    return tomllib.loads(file.read_text("utf-8")) if file.is_file() else {}
