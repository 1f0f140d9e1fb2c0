"""Compiles a plugin's rules, and keeps them beside the built-in ones in a folder for just this version of it."""

import hashlib
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np

from sim.core import native
from sim.core.jit import CACHE, OPTIONS, Function, as_python, compile_patiently
from sim.plugin.complaints import complaint_of
from sim.plugin.guarding import GuardingCompiler
from sim.plugin.native import PluginBattleType, View
from sim.scenario.plugins.plugin import Code

_KEEPING = threading.Lock()  # Numba is told where to keep a rule through its global settings.


def rule(function: Function) -> Function:
    """Compile a function of a plugin, for a hook, another rule or Python to call. Every index in it is checked."""
    compiled = numba.njit(**OPTIONS, boundscheck=True, pipeline_class=GuardingCompiler)(function)
    compiled.is_rule = True
    return cast(Function, compiled)


def fails_as(problem: str) -> Callable[[Function], Function]:
    """If this rule raises anything, a plugin that has called it is told so at its own line."""

    def marked(compiled: Any) -> Any:
        compiled.failure = problem
        return compiled

    return marked


@dataclass(frozen=True)
class Hung:
    """A plugin's rule as a step on a hook."""

    rule: Callable[[Any, int], None]
    code: Code
    battle_type: PluginBattleType
    address: int

    def __call__(self, battle: Any, index: int) -> None:
        if self.address:
            self.rule(View(battle, self.battle_type), index)
        else:
            with self.code.source.blaming():
                self.rule(View(battle, self.battle_type), index)


@cache
def hung(step: Any, code: Code, battle_type: PluginBattleType) -> Hung:
    """Raises `PluginError` if it cannot be compiled."""
    if numba.config.DISABLE_JIT:
        return Hung(step, code, battle_type, 0)
    first_line = as_python(step).__code__.co_firstlineno
    with _KEEPING:
        if "compile" not in vars(step):
            CACHE.keep(step, f"plugins/{_key_of(code, step)}")
            step.compile = partial(compile_patiently, step.compile)
    try:
        address = native.entry_point(step, battle_type)
    except Exception as error:
        raise complaint_of(error, code, first_line) from None
    if step.overloads[battle_type, numba.int64].signature.return_type != numba.none:
        raise code.source.fault(first_line, f"`{step.__name__}` is on a hook, so it must return nothing")
    return Hung(step, code, battle_type, address)


def _key_of(code: Code, step: Any) -> str:
    """A global's value is compiled in, and may have been read from another file."""
    key = hashlib.sha256()
    for source in sorted(Path(__file__).parent.glob("*.py")):
        key.update(source.read_bytes())
    if step.__module__ == code.module.__name__:
        key.update(repr([code.source.stamp, *map(_figures_in, vars(code.module).values())]).encode())
    return key.hexdigest()[:16]


def _figures_in(value: object) -> object:
    if isinstance(value, tuple):
        return [*map(_figures_in, value)]
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype, value.tobytes()
    return value if isinstance(value, int | float | np.generic) else None
