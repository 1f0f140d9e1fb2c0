"""The arrays and steps of one battle, behind a directory of addresses that compiled code can read."""

import ctypes
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from inspect import get_annotations
from types import MethodType
from typing import Annotated, Any, Protocol, Self, TypeVar, get_args, get_origin

import numpy as np

from sim.core import native
from sim.core.records import DeclarationError, Rows, Shared, descendants, dtype_of

Kind = TypeVar("Kind")
# A part with none of these marks lies in the battle's memory, and is put back before each run.
Fixed = Annotated[Kind, "fixed"]  # never written, so battles share it
Unreset = Annotated[Kind, "unreset"]  # in the memory, but with no opening state to go back to
Private = Annotated[Kind, "private"]  # each battle's own, and no part of its state

Step = Callable[[Any, int], None]  # A plugin's is compiled already, and has its `address`.
Steps = Mapping[str, Sequence[Step]]


class Hook(Protocol):
    """Calls each step that the layout has hung on it. With none it does nothing."""

    def __call__(self, index: int) -> None: ...


class Callback(Protocol):
    """Calls back into Python."""

    def __call__(self) -> None: ...


@dataclass(frozen=True)
class Part:
    kind: type  # of each element
    is_rows: bool
    keeping: str

    @property
    def dtype(self) -> np.dtype[Any]:
        return dtype_of(self.kind)


class Parts:
    """Subclasses annotate each attribute as a record, as `Rows` or as a `Hook`."""

    memory: Private[Rows[int]]  # all its state between moves, in one block
    memory_as_floats: Private[Rows[float]]
    opening_memory: Private[Rows[int]]
    # Events not yet read, and in its first word where the next goes. It is empty if no log is kept.
    tape: Private[Rows[float]]
    empty_tape: Callback

    _numba_type_ = native.BATTLE

    def __init__(
        self,
        arrays: Mapping[str, np.ndarray],
        steps: Steps,
        parts: Mapping[str, Part],
        empty_tape: Callable[[Any], None] | None = None,
    ) -> None:
        """`parts` are the `declared_parts`, and then any of plugins."""
        self._made_from, self._steps = (arrays, steps, parts, empty_tape), steps
        self._arrays = _own_arrays(arrays, parts)
        entries = []  # an address and a length for each part
        for name, part in parts.items():
            if part.kind is Hook:
                first, later = _addresses_of(*steps.get(name, ()))
                entries.append((first, ctypes.addressof(later) if len(later) > 1 else 0))
            elif part.kind is Callback:
                entries.append((self._call_back(partial(empty_tape, self)) if empty_tape else 0, 0))
            else:
                entry, value = _placed(self._arrays[name], part) if name in self._arrays else _absent(part)
                entries.append(entry)
                setattr(self, name, value)
        self._directory = np.array(entries, np.int64)
        self._address = self._directory.ctypes.data

    def copy(self) -> Self:
        """Another battle in the same state, which goes on by itself. Take it between moves."""
        twin = type(self)(*self._made_from)
        twin._arrays["memory"][:] = self._arrays["memory"]
        return twin

    def _call_back(self, function: Callable[[], None]) -> int:
        self.empty_tape, self._kept_alive = function, ctypes.CFUNCTYPE(None)(function)
        return ctypes.cast(self._kept_alive, ctypes.c_void_p).value or 0


class _HookInPython:
    """Binds a hook at its first use. So a battle that only compiled code plays is in no cycle, and is freed at once."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, battle: Parts | None, _: type) -> Any:
        if battle is None:
            return self
        steps = battle._steps.get(self._name, ())

        def call_each(index: int) -> None:
            for step in steps:
                step(battle, index)

        setattr(battle, self._name, hook := MethodType(steps[0], battle) if len(steps) == 1 else call_each)
        return hook


@cache
def _addresses_of(*steps: Step) -> tuple[int, ctypes.Array[ctypes.c_int64]]:
    """That of the first step, and a count and a list of the later ones'. The cache keeps that list alive."""
    first, *later = [getattr(step, "address", 0) or native.entry_point(step) for step in steps] or [0]
    return first, (ctypes.c_int64 * (len(later) + 1))(len(later), *later)


@cache
def declared_parts() -> dict[str, Part]:
    """Every part that the core or a family declares. The first call fixes them, and teaches them to Numba."""
    parts: dict[str, Part] = {}
    for view in (Parts, *descendants(Parts)):
        for name, annotation in get_annotations(view).items():
            part = part_from(annotation)
            # A family may restate the units, so that mypy sees its own fields in them.
            if parts.setdefault(name, part) is not part and not issubclass(part.kind, Shared):
                raise DeclarationError(f"the battle's `{name}` is declared twice; the second is in {view.__module__}")
    for slot, (name, part) in enumerate(parts.items()):
        if part.kind is Hook:
            native.teach_hook(name, slot)
            setattr(Parts, name, _HookInPython(name))
        elif part.kind is not Callback:
            native.teach_array(name, slot, part.dtype, part.is_rows)
    return parts


def memory_offsets(arrays: Mapping[str, np.ndarray], parts: Mapping[str, Part]) -> dict[str, int]:
    """The byte at which each part starts in the memory. Those that are put back before a run come first."""
    offsets, size = {}, 0
    for name in (name for keeping in ("reset", "unreset") for name in arrays if parts[name].keeping == keeping):
        offsets[name], size = size, size + -(-arrays[name].nbytes // 8) * 8
    return offsets | {"end": size}


def _own_arrays(arrays: Mapping[str, np.ndarray], parts: Mapping[str, Part]) -> dict[str, np.ndarray]:
    offsets = memory_offsets(arrays, parts)
    memory = np.zeros(offsets["end"] // 8, np.int64)
    own = {name: array.copy() if parts[name].keeping == "private" else array for name, array in arrays.items()}
    for name in arrays.keys() & offsets.keys():
        own[name] = np.ndarray(len(arrays[name]), arrays[name].dtype, memory, offset=offsets[name])
        if parts[name].keeping == "reset":
            own[name].view(np.uint8)[:] = arrays[name].view(np.uint8)
    reset_words = min(offsets[name] for name in arrays if parts[name].keeping == "unreset") // 8
    return own | {
        "memory": memory,
        "memory_as_floats": memory.view(float),
        "opening_memory": memory[:reset_words].copy(),
    }


def _placed(array: np.ndarray, part: Part) -> tuple[tuple[int, int], Any]:
    """Its entry in the directory, and the part as Python reads it."""
    return (array.ctypes.data, len(array)), array if part.is_rows else array[0]


@cache
def _absent(part: Part) -> tuple[tuple[int, int], Any]:
    """For a part of a family that this battle has no use for."""
    return _placed(np.zeros(0 if part.is_rows else 1, part.dtype), part)


def part_from(annotation: Any) -> Part:
    annotation, keeping = get_args(annotation) if get_origin(annotation) is Annotated else (annotation, "reset")
    is_rows = get_origin(annotation) is Rows
    return Part(get_args(annotation)[0] if is_rows else annotation, is_rows, keeping)
