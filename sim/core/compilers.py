"""Numba's compiler, changed so that a rule is optimised and made into machine code only as a part of its step.

Left to itself, Numba does both for every function alone, and again for each caller that takes it in line.
"""

from functools import cache
from types import SimpleNamespace
from typing import Any

from numba.core import codegen, compiler, lowering, typed_passes, types, untyped_passes
from numba.core.compiler_machinery import register_pass
from numba.core.typed_passes import NativeLowering

# These serve closures and sums on whole arrays, which the built-in rules do without.
_NEEDLESS = (
    untyped_passes.InlineClosureLikes,
    untyped_passes.MakeFunctionToJitFunction,
    untyped_passes.InlineInlinables,
    typed_passes.NopythonRewrites,
)

# Numba spells out a record's fields for each message that it might need, at a fourteenth of all its time.
types.Record.__repr__ = cache(types.Record.__repr__)  # type: ignore[method-assign]


class _Unfinished(codegen.JITCodeLibrary):  # type: ignore[misc]
    """A function's LLVM code, with that of all it calls. It can be linked into another's, but cannot be run."""

    @property
    def codegen(self) -> Any:
        # Numba would store where the function's Python objects are. It has nowhere to, and a rule uses none.
        return SimpleNamespace(set_env=lambda *_: None)

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Finished(codegen.JITCodeLibrary):  # type: ignore[misc]
    """A step's code, optimised once. Numba's first pass is for counting references, which is off."""

    def _optimize_final_module(self) -> None:
        # The rules' loops run a few times each, so setting up vector registers costs more than it saves.
        passes, builder = self._codegen._module_pass_manager(loop_vectorize=False)
        passes.run(self._final_module, builder)


class _LowerInLine(lowering.Lower):  # type: ignore[misc]
    def pre_lower(self) -> None:
        super().pre_lower()
        self.function.attributes.add("alwaysinline")


def compiler_with(
    lower: type, name: str, library: type = codegen.JITCodeLibrary, without: tuple[type, ...] = ()
) -> type:
    """Numba's usual compiler, but for the classes that write a function's LLVM code and that hold it."""

    @register_pass(mutates_CFG=True, analysis_only=False)
    class Lowering(NativeLowering):  # type: ignore[misc]
        _name, lowering_class = f"weathergage_{name}_lowering", lower

        def run_pass(self, state: Any) -> Any:
            state.library = library(state.targetctx.codegen(), state.func_id.func_qualname)
            state.library.enable_object_caching()
            return super().run_pass(state)

    class Compiler(compiler.CompilerBase):  # type: ignore[misc]
        def define_pipelines(self) -> list[Any]:
            pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
            pipeline.passes = [
                (Lowering if kind is NativeLowering else kind, what)
                for kind, what in pipeline.passes
                if kind not in without
            ]
            pipeline.finalize()
            return [pipeline]

    return Compiler


RuleCompiler = compiler_with(lowering.Lower, "rule", _Unfinished, _NEEDLESS)
GeneratorCompiler = compiler_with(_LowerInLine, "generator", _Unfinished)
StepCompiler = compiler_with(lowering.Lower, "step", _Finished, _NEEDLESS)
