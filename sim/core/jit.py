"""How rules are compiled. Every compile option lives here."""

import logging
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import register_jitable

from sim import maths
from sim.core.cache import Cache
from sim.core.compilers import GeneratorCompiler, RuleCompiler, StepCompiler
from sim.core.crew import interruptibly

Function = TypeVar("Function", bound=Callable[..., Any])

# `fastmath` stays off: it would let the two engines round differently.
OPTIONS = {
    "_nrt": False,  # rules allocate nothing, and counting references to arrays would be their largest cost
    "error_model": "numpy",  # no test for a zero divisor at each division
    "forceinline": True,
    "no_cfunc_wrapper": True,
    "nogil": True,
}
_RULE_OPTIONS = OPTIONS | {"no_cpython_wrapper": True, "pipeline_class": RuleCompiler}


def rule(function: Function) -> Function:
    """Compile a function that only other compiled functions call. It is cached as a part of them."""
    return cast(Function, _compiled(function, _RULE_OPTIONS))


def aside(function: Function) -> Function:
    """Compile a rule that most ticks do not reach. Left out of line, it takes no registers from its caller."""
    return cast(Function, _compiled(function, _RULE_OPTIONS | {"forceinline": False}))


def step(function: Function) -> Function:
    """Compile and cache a function that Python may call too."""
    compiled = _compiled(function, OPTIONS | {"pipeline_class": StepCompiler})
    if not numba.config.DISABLE_JIT:
        CACHE.keep(compiled, function.__module__)
        compiled.compile = partial(compile_patiently, compiled.compile)
    return cast(Function, compiled)


def generator(function: Function) -> Function:
    """Compile a rule that yields. Numba would call it afresh at each yield, so it is marked to go in line."""
    return cast(Function, _compiled(function, _RULE_OPTIONS | {"pipeline_class": GeneratorCompiler}))


def as_python(compiled: Function) -> Function:
    """The same function, as it is written."""
    return cast(Function, getattr(compiled, "py_func", compiled))


def compile_patiently(numbas_compile: Callable[[Any], Any], signature: Any) -> Any:
    """Compile so that Ctrl-C is heard, and a cache that cannot be written is no error."""
    work = partial(numbas_compile, signature)
    try:
        # Within a caller's compile this thread has Numba's lock, and another would wait on it for ever.
        return work() if global_compiler_lock.is_locked() else interruptibly(work)
    except OSError:
        # It could not be saved, as on a full disk. Numba has it all the same, and now hands it over.
        return work()


def _compiled(function: Function, options: dict[str, Any]) -> Any:
    """Numba would compile it again for each literal, such as 0 or True, that a caller gives it."""
    compiled = numba.njit(**options)(function)
    if not numba.config.DISABLE_JIT:
        template_for = compiled.get_call_template
        compiled.get_call_template = lambda given, named: template_for([*map(numba.types.unliteral, given)], named)
    return compiled


class _Compiling(event.Listener):  # type: ignore[misc]
    """Numba calls this, under its lock, round each function that its cache has missed."""

    def __init__(self) -> None:
        self.has_spoken, self.depth = False, 0

    def on_start(self, compiling: Any) -> None:
        self.depth += 1
        is_ours = (compiling.data["dispatcher"].py_func.__module__ or "").startswith("sim.")
        # The few rules that a plugin calls are compiled within its own, and take only moments.
        if is_ours and self.depth == 1 and not self.has_spoken:
            logging.getLogger("sim").warning(f"Compiling the rules. This can take a minute, {CACHE.promise}.")
            CACHE.remove_old_ones()
            self.has_spoken = True

    def on_end(self, compiling: Any) -> None:
        self.depth -= 1


CACHE = Cache(OPTIONS)
for _function in maths.COMPILED:
    register_jitable(**_RULE_OPTIONS | {"forceinline": _function in (maths.series, maths.hypot, maths.log)})(_function)
event.register("numba:compile", _Compiling())

if numba.config.DISABLE_JIT:
    # Dice rely on 64-bit arithmetic wrapping round, which NumPy warns of.
    warnings.filterwarnings("ignore", "overflow encountered", RuntimeWarning, r"sim\.core\.dice")
    # Compiled rules get infinity from a division by zero, in silence.
    warnings.filterwarnings("ignore", "divide by zero", RuntimeWarning, r"sim\.families")
