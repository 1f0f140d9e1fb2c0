"""Remembers a function's results by the figures that it reads, so that nobody need list what they depend on."""

import marshal
from collections.abc import Callable, Hashable, Sequence
from datetime import datetime
from functools import wraps
from itertools import repeat
from operator import attrgetter, itemgetter
from types import MethodType, NoneType
from typing import Any, cast

from sim.values.fields import Model
from sim.values.memo import Function, Memo, memo_in_use

_PLAIN = frozenset({str, int, float, bool, NoneType})
# The tables so wide that a reader of one key should not depend on the rest.
_LOOKED_INTO = frozenset({"scenario", "rules", "weather", "constants", "unit"})

# A key for what was read of an argument, and the very objects, so that no others come to have their addresses.
_Seen = tuple[Hashable, Any]


def remembered_by_reading(function: Function) -> Function:
    """Decorate a function of plain values, models and the like, which only reads their attributes and is no generator.

    In a study it is handed stand-ins that note what it reads. It is not called again for arguments that agree in all
    of that, so one that never reads a ship's speed is spared when the speed changes.
    """

    @wraps(function)
    def recall(*arguments: Any) -> Any:
        if (memo := memo_in_use()) is None:
            return function(*arguments)
        readings = memo.find(function) or memo.keep(function, [_Reading() for _ in arguments])
        if found := memo.find(_key_of(_seen(readings, arguments, memo))):
            return found[0]
        paths = [{*reading.paths} for reading in readings]
        result = function(*map(_watched, arguments, paths))
        readings[:] = map(_Reading.widened_to, readings, paths)
        seen = _seen(readings, arguments, memo)
        return memo.keep(_key_of(seen), (result, seen))[0]

    return cast(Function, recall)


class _Reading:
    """All that a function has been seen to read of one of its arguments, as dotted paths."""

    def __init__(self, paths: Sequence[str] = ()) -> None:
        self.paths = paths
        self._read: Callable[[Any], Any] = attrgetter(*paths) if paths else lambda _: ()

    def widened_to(self, paths: set[str]) -> "_Reading":
        return self if len(paths) == len(self.paths) else _Reading(sorted(paths))

    def of(self, argument: Any, memo: Memo) -> _Seen:
        if type(argument) in _PLAIN:
            return (self, "itself", _exactly(argument)), None
        place = self, id(argument)
        if not (known := memo.for_this_point.get(place) or memo.find(place)):
            values = self._read(argument)
            known = ((self, _exactly(values)), values), argument
            # A model may come again. A draft is large, and will not.
            (memo.keep if isinstance(argument, Model) else memo.for_this_point.__setitem__)(place, known)
        return cast(_Seen, known[0])


def _seen(readings: list[_Reading], arguments: Sequence[Any], memo: Memo) -> list[_Seen]:
    return [*map(_Reading.of, readings, arguments, repeat(memo))]


def _key_of(seen: list[_Seen]) -> Hashable:
    return (*map(itemgetter(0), seen),)


def _exactly(value: Any) -> bytes:
    """Unlike `==`, this tells -0.0 from 0.0. That version of the format does not show which objects are shared."""
    return marshal.dumps(_outline(value), 2)


def _outline(value: Any) -> Any:
    """The same, with each model's address in its place."""
    kind = type(value)
    if kind is tuple:
        return [own if type(own) in _PLAIN else _outline(own) for own in value]
    if kind is dict:
        return {name: _outline(own) for name, own in value.items()}
    if kind in (list, set):
        raise TypeError("a remembered function has read what may yet change")
    return value if kind in _PLAIN else (repr(value) if kind is datetime else id(value),)


def _watched(argument: Any, paths: set[str]) -> Any:
    return argument if type(argument) in _PLAIN else _StandIn(argument, paths)


class _StandIn:
    """Has the attributes of its subject, and adds to `paths` each that is read."""

    def __init__(self, subject: Any, paths: set[str], prefix: str = "") -> None:
        self.__subject, self.__paths, self.__prefix = subject, paths, prefix

    def __getattr__(self, name: str) -> Any:
        value = getattr(self.__subject, name)
        if type(value) is MethodType and value.__self__ is self.__subject:
            return MethodType(value.__func__, self)
        if name in _LOOKED_INTO and type(value) not in {dict, *_PLAIN}:
            value = _StandIn(value, self.__paths, f"{self.__prefix}{name}.")
        else:
            self.__paths.add(self.__prefix + name)
        setattr(self, name, value)
        return value

    def __getitem__(self, name: str) -> Any:
        return getattr(self, name)

    def __eq__(self, other: object) -> bool:
        raise TypeError("a remembered function may read its arguments, but not compare or hash them")

    __hash__ = None  # type: ignore[assignment]
