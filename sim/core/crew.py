"""Threads that work for a caller whom Ctrl-C may stop at any moment.

The locks of `threading` and `concurrent.futures` are taken in Python, so an interrupt can leave one held for ever, or
release it twice. Here work and its results pass only through `SimpleQueue`, each of whose calls is atomic.
"""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from threading import Thread, current_thread, main_thread
from typing import Any, TypeVar

Result = TypeVar("Result")
Replies = SimpleQueue[tuple[Any, BaseException | None]]

# On Windows, Ctrl-C does not break a wait.
LOOK_UP_EVERY_S = 0.1


class Crew:
    """Up to `size` threads, which take work in the order in which it is given."""

    def __init__(self, size: int, name: str | None = None) -> None:
        self._size, self._name, self._started = size, name, 0
        self._jobs = SimpleQueue[tuple[Callable[[], Any] | None, Replies]]()

    def submit(self, work: Callable[[], Result]) -> Callable[[], Result]:
        """Returns a function, to be called once, that waits for the work's result or raises its error."""
        if self._started < self._size:
            self._start_thread()
        self._jobs.put((work, replies := Replies()))
        return partial(_awaited, replies)

    def drop_waiting_work(self) -> None:
        with suppress(Empty):
            while True:
                self._jobs.get_nowait()

    def dismiss(self, patience_s: float = math.inf) -> None:
        """The threads end once all the work is done. Wait so long for that."""
        replies, deadline = Replies(), time.monotonic() + patience_s
        for _ in range(self._started):
            self._jobs.put((None, replies))
        for _ in range(self._started):
            _awaited(replies, deadline)

    def _start_thread(self) -> None:
        try:
            Thread(target=self._serve, name=self._name, daemon=True).start()
        except RuntimeError as error:  # `start` waits on one of those locks.
            raise error.__context__ if isinstance(error.__context__, KeyboardInterrupt) else error from None
        self._started += 1

    def _serve(self) -> None:
        while True:
            work, replies = self._jobs.get()
            try:
                replies.put((work and work(), None))
            except BaseException as error:
                replies.put((None, error))
            if work is None:
                return


def interruptibly(work: Callable[[], Result]) -> Result:
    """Do work that cannot hear Ctrl-C on a thread of its own, which is left behind if that comes."""
    if current_thread() is not main_thread():
        return work()
    crew = Crew(1, interruptibly.__name__)
    result = crew.submit(work)
    crew.dismiss(patience_s=0)
    return result()


def _awaited(replies: Replies, deadline: float = math.inf) -> Any:
    """None, if the deadline passes."""
    while time.monotonic() < deadline:
        try:
            result, error = replies.get(timeout=LOOK_UP_EVERY_S)
        except Empty:
            continue
        if error is not None:
            raise error
        return result
    return None
