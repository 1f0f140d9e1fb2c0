"""The bounded buffer that rules emit events into. When it is full, Python is called to empty it."""

import struct
from collections import namedtuple
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils, errors
from numba.core.typing import templates

from sim.core import native
from sim.core.events import Event
from sim.core.names import Known
from sim.core.parts import declared_parts
from sim.core.records import Record, dtype_of, whereabouts

_HEAD_WORDS = 4  # the event, the tick, the phase and the place
_NUMBERS = (types.Integer, types.Float, types.Boolean, types.EnumMember)
_NOT_EMPTIED = "the buffer of events was full and could not be emptied"


def emit(battle: Any, event: Event, place: int, *values: Any) -> None:
    """Say that `event` has befallen the ship or flight at `place`. It costs one test where no log is kept.

    Rules call this. The body here serves Python, and `_lower_emit` is its twin for compiled code.
    """
    tape = battle.tape
    if len(tape):
        packed = (value.tobytes() if isinstance(value, np.void) else struct.pack("d", value) for value in values)
        head = struct.pack("4d", event, battle.progress.tick, battle.progress.phase, place)
        words = np.frombuffer(head + b"".join(packed))
        if tape[0] + len(words) >= len(tape):
            battle.empty_tape()
        tape[int(tape[0]) + 1 :][: len(words)] = words
        tape[0] += len(words)


def take_events(tape: Any, known: Known) -> Iterator[tuple[Event, int, int, int, list[Any]]]:
    """Empty the tape. Gives each event with its tick, its phase, its place and the values of its fields."""
    words, tape[0], at = tape[1 : int(tape[0]) + 1].copy(), 0, 0
    numbers = words.tolist()
    while at < len(numbers):
        event: Event = known[numbers[at]]
        start, record = at + _HEAD_WORDS, _record_in(event)
        end = start + _words_in(event)
        values = [record(words, 8 * start)] if record else numbers[start:end]
        yield event, int(numbers[at + 1]), int(numbers[at + 2]), int(numbers[at + 3]), values
        at = end


def take_all_of(event: Event, tape: Any, known: Known) -> list[list[float]]:
    """Take one kind of event off the tape in bulk, as columns: the ticks, the phases, the places and each field."""
    words, wanted, width = tape[1 : int(tape[0]) + 1], float(event), _HEAD_WORDS + _words_in(event)
    numbers, at, end, starts = words.data, 0, len(words), []
    while at < end:
        if numbers[at] == wanted:
            starts.append(at)
            at += width
        else:
            at += _HEAD_WORDS + _words_in(known[numbers[at]])
    if not starts:
        return []
    cells = np.add.outer(range(width), starts)
    columns: list[list[float]] = words[cells[1:]].tolist()
    rest = np.delete(words, cells.ravel())
    words[: len(rest)], tape[0] = rest, len(rest)
    return columns


@cache
def _words_in(event: Event) -> int:
    return sum(dtype_of(kind).itemsize // 8 if issubclass(kind, Record) else 1 for kind in event.fields.values())


@cache
def _record_in(event: Event) -> Any:
    """An event may carry one flat record in place of numbers. This reads it as a named tuple."""
    kind = next((kind for kind in event.fields.values() if issubclass(kind, Record)), None)
    if kind is None:
        return None
    dtype = dtype_of(kind)
    row: Any = namedtuple("row", dtype.names or ())  # type: ignore[misc]
    layout = struct.Struct("".join(dtype[name].char for name in dtype.names or ()))
    return lambda words, offset: row._make(layout.unpack_from(words, offset))


class _EventType(types.Dummy):  # type: ignore[misc]
    """Each event has a type of its own, so that the compiler can check what is emitted against its declaration."""

    def __init__(self, event: Event) -> None:
        self.number, self.event_name, self.fields = int(event), event.name, (*event.fields,)
        self.words, self.holds_record = _words_in(event), bool(_record_in(event))
        super().__init__(f"Event({self.number})")


extending.register_model(_EventType)(extending.models.OpaqueModel)
extending.typeof_impl.register(Event)(lambda event, _: _EventType(event))


@templates.infer_global(emit)
class _Emit(templates.AbstractTemplate):  # type: ignore[misc]
    def generic(self, arguments: Any, keywords: Any) -> Any:
        if keywords or len(arguments) < 3 or not isinstance(event := arguments[1], _EventType):
            raise errors.TypingError("`emit` takes the battle, an event, a ship's place and the event's values")
        takes = f"the event {event.event_name!r} takes a place, and then {', '.join(event.fields) or 'no values'}"
        if len(arguments) != 3 + len(event.fields):
            raise errors.TypingError(takes)
        if not event.holds_record and not all(isinstance(kind, _NUMBERS) for kind in arguments[2:]):
            raise errors.TypingError(f"{takes}; each must be a number, as a ship's `place` is")
        return types.none(*arguments)


@extending.lower_builtin(emit, native.BattleType, _EventType, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
def _lower_emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    event, slots, double = signature.args[1], [*declared_parts()], ir.DoubleType()
    address, length = native.read_entry(builder, arguments[0], slots.index("tape"))
    size = native.WORD(_HEAD_WORDS + event.words)
    with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, length)):
        tape = builder.inttoptr(address, double.as_pointer())

        def used() -> Any:
            return builder.fptosi(builder.load(tape), native.WORD)

        with builder.if_then(builder.icmp_signed(">=", builder.add(used(), size), length)):
            callback, _ = native.read_entry(builder, arguments[0], slots.index("empty_tape"))
            builder.call(builder.inttoptr(callback, ir.FunctionType(ir.VoidType(), []).as_pointer()), [])
            with builder.if_then(builder.icmp_signed(">=", builder.add(used(), size), length)):
                context.call_conv.return_user_exc(builder, RuntimeError, (_NOT_EMPTIED,))
        start = builder.gep(tape, [builder.add(used(), native.WORD(1))])
        builder.store(builder.sitofp(builder.add(used(), size), double), tape)
        builder.store(double(float(event.number)), start)
        values = [
            *((_progress(builder, arguments[0], field), types.int64) for field in ("tick", "phase")),
            *zip(arguments[2:], signature.args[2:], strict=True),
        ]
        for at, (value, kind) in enumerate(values, 1):
            _write(context, builder, builder.gep(start, [native.WORD(at)]), value, kind)
    return context.get_dummy_value()


def _progress(builder: Any, battle: Any, field: str) -> Any:
    progress, _ = native.read_entry(builder, battle, [*declared_parts()].index("progress"))
    _, offset = whereabouts(declared_parts()["progress"].dtype, [field])
    return builder.load(builder.inttoptr(builder.add(progress, native.WORD(offset)), native.WORD.as_pointer()))


def _write(context: Any, builder: Any, word: Any, value: Any, kind: Any) -> None:
    if isinstance(kind, types.Record):
        cgutils.raw_memcpy(builder, word, value, native.WORD(kind.size), 1)
    else:
        plain = kind.dtype if isinstance(kind, types.EnumMember) else kind
        builder.store(context.cast(builder, value, plain, types.float64), word)
