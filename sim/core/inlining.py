"""A Numba compiler that puts a generator in line in its caller, which `forceinline` does not."""

from typing import Any

from numba.core import compiler, lowering
from numba.core.compiler_machinery import register_pass
from numba.core.typed_passes import NativeLowering


class _Lower(lowering.Lower):  # type: ignore[misc]
    def pre_lower(self) -> None:
        super().pre_lower()
        self.function.attributes.add("alwaysinline")


def compiler_with(lower: type, name: str) -> type:
    """Numba's usual compiler, but for the class that writes a function's LLVM code."""

    @register_pass(mutates_CFG=True, analysis_only=False)
    class Lowering(NativeLowering):  # type: ignore[misc]
        _name, lowering_class = f"weathergage_{name}_lowering", lower

    class Compiler(compiler.CompilerBase):  # type: ignore[misc]
        def define_pipelines(self) -> list[Any]:
            pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
            pipeline.passes = [(Lowering if kind is NativeLowering else kind, what) for kind, what in pipeline.passes]
            pipeline.finalize()
            return [pipeline]

    return Compiler


InliningCompiler = compiler_with(_Lower, "inlining")
