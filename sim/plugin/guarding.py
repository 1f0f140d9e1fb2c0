"""A Numba compiler under which whatever goes wrong in a plugin's rule, as it runs, names the plugin's own line."""

from pathlib import Path
from typing import Any

from numba import from_dtype, types
from numba.core import callconv, cgutils, cpu, errors, ir, ir_utils, lowering

from sim.core import native
from sim.core.compilers import compiler_with
from sim.core.events import Target
from sim.core.parts import declared_parts
from sim.core.state import NOBODY
from sim.core.tape import emit
from sim.values.errors import PluginError

_NUMBAS_OUT_OF_BOUNDS = "index is out of bounds"
_OUT_OF_BOUNDS = "an index is out of range; test for `NOBODY`, and see that `lay_out` adds enough rows"


class _Lower(lowering.Lower):  # type: ignore[misc]
    """It knows the line that is being compiled, and the function that is being called there."""

    callee: Any = None

    def pre_lower(self) -> None:
        super().pre_lower()
        # The context is this function's own copy.
        self.context.__class__, self.context.lower = _Context, self

    def lower_call(self, result_type: Any, call: Any) -> Any:
        function = self.typeof(call.func.name)
        if getattr(function, "typing_key", None) is emit:
            self._check_places(*call.args)
        self.callee = getattr(function, "dispatcher", None)
        try:
            return super().lower_call(result_type, call)
        finally:
            self.callee = None

    def lower_inst(self, instruction: Any) -> None:
        try:
            if isinstance(instruction, ir.SetAttr):
                self._check_owner(instruction.target, instruction.attr)
            super().lower_inst(instruction)
        except Exception as error:
            error.add_note(f'File "{self.loc.filename}", line {self.loc.line}')
            raise

    def _check_owner(self, record: Any, field: str) -> None:
        """The built-in rules would not learn of the change: a ship left with no life would sail on."""
        if self.typeof(record.name) == from_dtype(declared_parts()["units"].dtype):
            mend = "take life with `strike` or `wound`" if field == "life" else "keep what changes in a part of its own"
            raise errors.TypingError(f"a rule cannot change a ship's `{field}`; {mend}")

    def _check_places(self, battle: Any, event: Any, subject: Any, *values: Any) -> None:
        """Those of an event are not used until the log is read, which is too late to name the line."""
        builder, slots = self.builder, [*declared_parts()]
        ships, flights = (
            native.read_entry(builder, self.loadvar(battle.name), slots.index(part))[1] for part in ("units", "flights")
        )
        declared = getattr(ir_utils.guard(ir_utils.get_definition, self.func_ir, event), "value", None)
        kinds = getattr(declared, "fields", {}).values()
        targets = [(value, 0) for value, kind in zip(values, kinds, strict=False) if kind is Target]
        for value, least in [(subject, NOBODY), *targets]:
            place = self.context.cast(builder, self.loadvar(value.name), self.typeof(value.name), types.int64)
            is_low = builder.icmp_signed("<", place, native.WORD(least))
            is_high = builder.icmp_signed(">=", place, builder.add(ships, flights))
            with cgutils.if_unlikely(builder, builder.or_(is_low, is_high)):
                self.call_conv.return_user_exc(builder, IndexError, (_NUMBAS_OUT_OF_BOUNDS,))

    def blame(self, problem: str) -> tuple[type[Exception], tuple[str]]:
        return PluginError, (f"{Path(self.loc.filename).name}, line {self.loc.line}: {problem}",)


class _Calls(callconv.CPUCallConv):  # type: ignore[misc]
    def return_user_exc(
        self, builder: Any, exc: Any, exc_args: Any = None, loc: Any = None, func_name: Any = None
    ) -> None:
        if builder is self.context.lower.builder and exc:
            said = " ".join(map(str, exc_args or ()))
            problem = _OUT_OF_BOUNDS if said == _NUMBAS_OUT_OF_BOUNDS else f"{exc.__name__}: {said}"
            exc, exc_args = self.context.lower.blame(problem.removesuffix(": "))
        super().return_user_exc(builder, exc, exc_args)

    def return_dynamic_user_exc(self, builder: Any, exc: Any, *_: Any, **__: Any) -> None:
        """A rule cannot make the text of a message as it runs."""
        self.return_user_exc(builder, exc)

    def return_status_propagate(self, builder: Any, status: Any) -> None:
        lower = self.context.lower
        if builder is lower.builder and (problem := getattr(lower.callee, "failure", None)):
            super().return_user_exc(builder, *lower.blame(problem))
        else:
            super().return_status_propagate(builder, status)


class _Context(cpu.CPUContext):  # type: ignore[misc]
    @property
    def call_conv(self) -> Any:
        return _Calls(self)


GuardingCompiler = compiler_with(_Lower, "guarding")
