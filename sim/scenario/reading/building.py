"""Builds a scenario's classes, sides and other parts ahead of it, since most of them have been checked before."""

import pickle
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import BeforeValidator, PlainValidator, WrapValidator

from sim.families.sight.keys import Weather
from sim.families.victory.keys import Victory
from sim.scenario.plugins.schema import Schema
from sim.scenario.reading.files import Table
from sim.scenario.reading.validation import validated
from sim.scenario.schema.scenario import Observation
from sim.values.errors import BadKeyError, KeyPath
from sim.values.fields import Frame, Model, Place, Source
from sim.values.memo import UNPICKLABLE, memo_in_use, remembered

# Of a model, what is written for one or more of it, the frame, and the place in the scenario.
Builder = Callable[[type[Model], Any, Frame, KeyPath], Any]
Parts = Mapping[str, tuple[Builder, type[Model]]]  # by key


def with_parts_built(table: Table, frame: Frame, schema: Schema) -> Table:
    """A part with a fault is left as it is, for `validated` to explain."""
    parts: dict[str, tuple[Builder, type[Model]]] = {
        "classes": (_each_named, schema.unit_class),
        "sides": (_each_named, schema.side),
        "history": (_each_named, Observation),
        "sources": (_each_named, Source),
    }
    if not schema.scenario._plugins:  # whose validators may look at these as they are written
        parts |= {"place": (_one, Place), "weather": (_one, Weather), "victory": (_one, Victory)}
    return _with_built(parts, table, frame, ())


def _with_built(parts: Parts, table: Table, frame: Frame, place: KeyPath) -> Table:
    return table | {
        key: build(model, table[key], frame, (*place, key)) for key, (build, model) in parts.items() if key in table
    }


@remembered
def _each_named(model: type[Model], tables: Any, frame: Frame, place: KeyPath) -> Any:
    if not isinstance(tables, dict):
        return tables
    return {name: _one(model, table, frame, (*place, name)) for name, table in tables.items()}


def _each_listed(model: type[Model], tables: Any, frame: Frame, place: KeyPath) -> Any:
    if not isinstance(tables, list):
        return tables
    return [_one(model, table, frame, (*place, number)) for number, table in enumerate(tables)]


@remembered
def _one(model: type[Model], table: Any, frame: Frame, place: KeyPath) -> Any:
    """The points of a study share it, but no two places do: the layout tells a squadron's signals by identity."""
    if not isinstance(table, dict):
        return table
    try:
        if (memo := memo_in_use()) is None:
            return pickle.loads(_pickled(model, pickle.dumps(table), frame))
        key = model, pickle.dumps(table), frame, place
        return memo.find(key) or memo.keep(
            key, validated(model, _with_built(_parts_of(model), table, frame, place), frame=frame)
        )
    except (BadKeyError, *UNPICKLABLE):
        return table


@lru_cache(maxsize=512)
def _pickled(model: type[Model], table: bytes, frame: Frame) -> bytes:
    """Kept as bytes, since a user who changed one scenario's tables would otherwise change the next one's."""
    return pickle.dumps(validated(model, pickle.loads(table), frame=frame))


@cache
def _parts_of(model: type[Model]) -> Parts:
    """Those that can be built ahead of it, since no validator looks at them as they are written."""
    validators = model.__pydantic_decorators__
    own = validators.model_validators.keys() - Model.__pydantic_decorators__.model_validators.keys()
    reads_tables = validators.field_validators or any(validators.model_validators[n].info.mode != "after" for n in own)
    if reads_tables:
        return {}
    parts = {
        field.alias or name: _part(field.annotation, *field.metadata) for name, field in model.model_fields.items()
    }
    return {key: part for key, part in parts.items() if part}


def _part(kind: Any, *notes: Any) -> tuple[Builder, type[Model]] | None:
    origin, within = get_origin(kind), get_args(kind)
    if any(isinstance(note, BeforeValidator | PlainValidator | WrapValidator) for note in notes):
        return None
    if origin is Annotated:
        return _part(*within)
    if origin in (Union, UnionType) and within[1:] == (NoneType,):
        return _part(within[0])
    if origin is dict and _is_model(within[1]):
        return _each_named, within[1]
    if origin is tuple and within[1:] == (...,) and _is_model(within[0]):
        return _each_listed, within[0]
    return (_one, kind) if _is_model(kind) else None


def _is_model(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Model)
