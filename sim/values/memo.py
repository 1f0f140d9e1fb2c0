"""What one point of a study has worked out, kept for the next, which differs from it in a key or two.

Outside `Memo.in_use` nothing is kept, and a remembered function is just called. Within it, callers share what they are
given, and so must not change it. A function that raises is called again, so a fault is always told afresh.
"""

import pickle
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar, cast

Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., Any])

# A result that goes unused for twice so many points is forgotten, so memory does not grow with a study.
POINTS_IN_GENERATION = 8
_KNOWN_BY_VALUE = frozenset({str, int, tuple, frozenset})
UNPICKLABLE = (pickle.PicklingError, AttributeError, TypeError, RecursionError)


class Memo:
    """For one thread."""

    def __init__(self, has_plugins: bool = False) -> None:
        """Nothing is kept for a scenario with plugins, since a user's code may change what it is handed."""
        self._is_off = has_plugins
        self.for_this_point: dict[Hashable, Any] = {}
        self._young: dict[Hashable, Any] = {}
        self._old: dict[Hashable, Any] = {}
        self._points = 0

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """While one point is loaded and laid out."""
        self._points += 1
        if self._points % POINTS_IN_GENERATION == 0:
            self._young, self._old = {}, self._young
        token = _in_use.set(None if self._is_off else self)
        try:
            yield
        finally:
            _in_use.reset(token)
            self.for_this_point.clear()

    def find(self, key: Hashable) -> Any:
        """None if nothing is kept under it."""
        found = self._young.get(key)
        if found is None and (found := self._old.pop(key, None)) is not None:
            self._young[key] = found
        return found

    def keep(self, key: Hashable, value: Result) -> Result:
        self._young[key] = value
        return value


_in_use: ContextVar[Memo | None] = ContextVar("memo", default=None)
memo_in_use = _in_use.get


def remembered(function: Function) -> Function:
    """Decorate a function whose result follows from its arguments, which are given by place and never change.

    Names and whole numbers, alone or in tuples or frozensets, need only be equal. Anything else must be the very same.
    """

    @wraps(function)
    def recall(*arguments: Any) -> Any:
        if (memo := memo_in_use()) is None:
            return function(*arguments)
        key = (function, *[own if type(own) in _KNOWN_BY_VALUE else id(own) for own in arguments])
        # The arguments are kept too, or other objects might come to have their addresses.
        return (memo.find(key) or memo.keep(key, (function(*arguments), arguments)))[0]

    return cast(Function, recall)


def remembered_by_content(function: Function) -> Function:
    """Like `remembered`, for arguments that are made anew each time.

    They are compared as pickles, since `==` takes 1 for `true` and -0.0 for 0.0, and ignores the order of a table.
    """

    @wraps(function)
    def recall(*arguments: Any) -> Any:
        if (memo := memo_in_use()) is None:
            return function(*arguments)
        try:
            key = function, *[own if isinstance(own, type) else pickle.dumps(own) for own in arguments]
        except UNPICKLABLE:  # A Python caller may set a key to anything.
            return function(*arguments)
        return (memo.find(key) or memo.keep(key, (function(*arguments),)))[0]

    return cast(Function, recall)
