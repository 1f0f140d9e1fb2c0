"""Teaches Numba to take a whole battle as one pointer.

Passed as a tuple, a battle's arrays make each rule several times slower to compile. So compiled code reads them from
a directory of addresses. A step is called through its address too, so each is compiled alone, once, and only if a
scenario uses it.
"""

import operator
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.callconv import RETCODE_NONE, RETCODE_OK
from numba.core.typing import templates
from numba.np.arrayobj import load_item, populate_array

WORD = ir.IntType(64)


class BattleType(types.Type):  # type: ignore[misc]
    """The Numba type of a battle."""


class RowsType(types.Array):  # type: ignore[misc]
    """An array whose indices never count from the end. Allowing for that would cost four instructions at each one."""

    def __init__(self, element: Any) -> None:
        super().__init__(element, 1, "C", name=f"rows({element})")


BATTLE = BattleType("Battle")
_STEP_ARGUMENTS = (BATTLE, types.int64)
extending.register_model(RowsType)(extending.models.ArrayModel)


@extending.register_model(BattleType)
class _BattleModel(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, battle_type: BattleType) -> None:
        super().__init__(manager, battle_type, WORD.as_pointer())


@extending.unbox(BattleType)  # type: ignore[untyped-decorator]
def _unbox(battle_type: BattleType, battle: Any, c: Any) -> Any:
    address = c.pyapi.object_getattr_string(battle, "_address")
    pointer = c.builder.bitcast(c.pyapi.long_as_voidptr(address), WORD.as_pointer())
    c.pyapi.decref(address)
    return extending.NativeValue(pointer)


@extending.lower_builtin(operator.getitem, RowsType, types.Integer)  # type: ignore[untyped-decorator]
def _read_row(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    rows_type, index_type = signature.args
    rows = context.make_array(rows_type)(context, builder, arguments[0])
    index = context.cast(builder, arguments[1], index_type, types.intp)
    row = cgutils.get_item_pointer(context, builder, rows_type, rows, [index], boundscheck=context.enable_boundscheck)
    return load_item(context, builder, rows_type, row)


def entry_point(step: Any, battle_type: BattleType = BATTLE) -> int:
    """The address of a step, which is compiled now if it has not been."""
    if numba.config.DISABLE_JIT:
        return 0
    arguments = (battle_type, types.int64)
    if arguments not in step.overloads:
        step.compile(arguments)
    compiled = step.overloads[arguments]
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def type_of_part(dtype: np.dtype[Any], is_rows: bool) -> Any:
    element = numba.from_dtype(dtype)
    return RowsType(element) if is_rows else element


def teach_array(name: str, slot: int, dtype: np.dtype[Any], is_rows: bool) -> None:
    part_type = type_of_part(dtype, is_rows)
    extending.lower_getattr(BATTLE, name)(
        lambda context, builder, _, directory: read_part(context, builder, directory, slot, part_type)
    )
    _teach_attribute(name, part_type)


def teach_hook(name: str, slot: int) -> None:
    """Its entry has the address of its first step, and that of a count and a list of any later ones."""
    key = f"Battle.{name}"

    @extending.lower_builtin(key, *_STEP_ARGUMENTS)  # type: ignore[untyped-decorator]
    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first, later = read_entry(builder, arguments[0], slot)
        with builder.if_then(cgutils.is_not_null(builder, first)):
            _call_step(context, builder, first, arguments)
            with builder.if_then(cgutils.is_not_null(builder, later)):
                later = builder.inttoptr(later, WORD.as_pointer())
                with cgutils.for_range(builder, _read_word(builder, later, WORD(0))) as loop:
                    _call_step(
                        context, builder, _read_word(builder, later, builder.add(loop.index, WORD(1))), arguments
                    )
        return context.get_dummy_value()

    cases = [templates.signature(types.none, types.int64, recvr=BATTLE)]
    template = type(f"Hook_{name}", (templates.ConcreteTemplate,), {"key": key, "cases": cases})
    _teach_attribute(name, types.BoundFunction(template, BATTLE))


def _call_step(context: Any, builder: Any, address: Any, arguments: Any) -> None:
    """Numba's own way would clear two words of stack for each call. The step gets our caller's place for its error."""
    step_type = context.call_conv.get_function_type(types.none, _STEP_ARGUMENTS)
    with builder.goto_entry_block():
        nothing = builder.alloca(step_type.args[0].pointee)
    code = builder.call(
        builder.inttoptr(address, step_type.as_pointer()), [nothing, builder.function.args[1], *arguments]
    )
    has_failed = builder.and_(*(builder.icmp_signed("!=", code, fine) for fine in (RETCODE_OK, RETCODE_NONE)))
    with cgutils.if_unlikely(builder, has_failed):
        builder.ret(code)


def read_entry(builder: Any, directory: Any, slot: int) -> tuple[Any, Any]:
    """A part's address and length."""
    return _read_word(builder, directory, WORD(2 * slot)), _read_word(builder, directory, WORD(2 * slot + 1))


_ATTRIBUTES: dict[str, Any] = {}


@templates.infer_getattr
class _Attributes(templates.AttributeTemplate):  # type: ignore[misc]
    key = BATTLE

    def generic_resolve(self, battle_type: BattleType, name: str) -> Any:
        return _ATTRIBUTES.get(name)


def _teach_attribute(name: str, attribute_type: Any) -> None:
    _ATTRIBUTES[name] = attribute_type


def read_part(context: Any, builder: Any, directory: Any, slot: int, part_type: Any) -> Any:
    address, length = read_entry(builder, directory, slot)
    if not isinstance(part_type, types.Array):
        return builder.inttoptr(address, context.get_value_type(part_type))
    array = context.make_array(part_type)(context, builder)
    size = WORD(context.get_abi_sizeof(context.get_data_type(part_type.dtype)))
    populate_array(array, builder.inttoptr(address, array.data.type), [length], [size], size, meminfo=None)
    return array._getvalue()


def _read_word(builder: Any, words: Any, place: Any) -> Any:
    word = builder.load(builder.gep(words, [place]))
    # The directory never changes, so LLVM may lift these loads out of loops.
    word.set_metadata("invariant.load", builder.module.add_metadata([]))
    return word
