"""Typed NumPy records: a class's annotations are both its dtype and what mypy checks the rules against."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import IntEnum
from functools import cache
from inspect import get_annotations
from typing import Any, Protocol, TypeVar

import numpy as np

Fields = Mapping[str, Any]
Row_co = TypeVar("Row_co", covariant=True)

_FIELD_TYPES: dict[type, type] = {float: np.float64, int: np.int64, bool: np.bool_, np.uint64: np.uint64}


class Record:
    """Declares the fields of a record. It is never instantiated: the records themselves live in arrays.

    A field that is given a value here opens every battle with it. The layout must set each of the others.
    """


class Shared(Record):
    """A record that families add to. Each subclass adds its fields to the one record, and is a view of it for mypy."""


class Rows(Protocol[Row_co]):
    """An array, as the rules use it."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Row_co]: ...
    def __getitem__(self, index: int) -> Row_co: ...
    def __setitem__(self, index: int, row: Any) -> None: ...


class DeclarationError(Exception):
    """A family has declared or laid out something wrongly. Only in a plugin is it the user's fault."""


def dtype_of(kind: type) -> np.dtype[Any]:
    return _dtype_of(kind)


@cache
def _dtype_of(kind: Any) -> np.dtype[Any]:
    if not issubclass(kind, Record):
        return np.dtype(np.int64 if issubclass(kind, IntEnum) else _FIELD_TYPES[kind])
    fields = [(name, dtype_of(field)) for name, field in fields_of(kind).items()]
    return np.dtype((np.record, np.dtype(fields, align=True)))


def fields_of(record: type[Record]) -> dict[str, type]:
    fields: dict[str, type] = {}
    for declaring in _declarers(record):
        for name, kind in get_annotations(declaring).items():
            if name in fields:
                raise DeclarationError(f"{record.__name__}.{name} is declared twice; the second is in {declaring}")
            if hasattr(np.record, name):
                raise DeclarationError(f"{record.__name__}.{name} would be hidden in Python by NumPy's own `{name}`")
            fields[name] = kind
    return fields


def whereabouts(dtype: np.dtype[Any], path: Sequence[str]) -> tuple[np.dtype[Any], int]:
    """The type of a field, or of a field within fields, and the byte of the record at which it starts."""
    offset = 0
    for name in path:
        assert dtype.fields
        dtype, within, *_ = dtype.fields[name]
        offset += within
    return dtype, offset


def filled(kind: type, rows: Sequence[Any]) -> np.ndarray:
    """An array with a record for each mapping, or with each plain number."""
    return np.array([*map(_packer(kind), rows)] if Record in kind.__mro__ else rows, dtype_of(kind))


def reader(record: Any, field: str) -> Callable[[], Any]:
    """Gives the field as it is at each call, some ten times faster than NumPy's attribute would."""
    return np.frombuffer(record, record.dtype)[field].item


def descendants(root: type) -> list[type]:
    """In order of name, so that the order of imports cannot matter."""
    children: list[type] = root.__subclasses__()
    found = {other for child in children for other in (child, *descendants(child))}
    return sorted(found, key=lambda kind: (kind.__module__, kind.__name__))


def _declarers(record: type[Record]) -> list[type]:
    views = [record]
    if root := next((base for base in record.__mro__ if Shared in base.__bases__), None):
        views = [root, *descendants(root)]
    return [*dict.fromkeys(base for view in views for base in reversed(view.__mro__))]


@cache
def _packer(record: Any) -> Callable[[Fields], tuple[Any, ...]]:
    fields, unset = fields_of(record), object()
    inner = {name: _packer(kind) for name, kind in fields.items() if Record in kind.__mro__}
    opening: dict[str, Any] = {name: {} if name in inner else unset for name in fields}
    for declaring in _declarers(record):
        opening |= {name: value for name, value in vars(declaring).items() if name in fields}
    needed = {name for name, value in opening.items() if value is unset}

    def pack(given: Fields) -> tuple[Any, ...]:
        row = {**opening, **given}
        if len(row) > len(opening):
            raise DeclarationError(f"{record.__name__} has no field {min(given.keys() - opening.keys())!r}")
        if not given.keys() >= needed:
            raise DeclarationError(f"{record.__name__}.{min(needed - given.keys())} is left unset")
        for name, pack_inner in inner.items():
            row[name] = pack_inner(row[name])
        return tuple(row.values())

    return pack
