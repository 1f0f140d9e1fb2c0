"""Collects the warnings that the library logs, for the page to show."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_OPENING = "Warning: "
_heard: ContextVar[list[str]] = ContextVar("heard")


class _Listener(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.getMessage().startswith(_OPENING):
            _heard.get([]).append(record.getMessage().removeprefix(_OPENING))


_LISTENER = _Listener()


@contextmanager
def warnings_heard() -> Iterator[list[str]]:
    """Those of this thread only."""
    logging.getLogger("sim").addHandler(_LISTENER)
    token = _heard.set([])
    try:
        yield _heard.get()
    finally:
        _heard.reset(token)
