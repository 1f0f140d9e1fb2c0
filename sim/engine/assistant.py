"""A second process that shares a first compile, since Numba compiles on one core.

It works from the end of the list of steps, and the first process from the start. Each finds the other's in the cache.
"""

import os
import pkgutil
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import numba

from sim.core.jit import CACHE
from sim.core.native import entry_point
from sim.core.parts import Step, Steps

# For fewer, it would not have started before they were done.
LEAST_STEPS = 8


def compile_missing(steps: Steps) -> None:
    """Those that the cache lacks. If the assistant cannot start, or fails, that only takes longer."""
    # A commander takes as long as most of the rest together, so the two must not meet at him.
    hooks = sorted(steps, key=lambda hook: hook != "decide")
    wanted = [step for hook in hooks for step in steps[hook] if CACHE.lacks(step)]
    with ExitStack() as stack:
        if len(wanted) >= LEAST_STEPS and numba.config.NUMBA_NUM_THREADS > 1:
            with suppress(OSError):
                stack.callback(stack.enter_context(_start(wanted[::-1])).kill)
        for step in wanted:
            entry_point(step)


def _start(steps: list[Step]) -> subprocess.Popen[bytes]:
    """It must import this copy of the package, and nothing from the user's folder."""
    paths = filter(None, (str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")))
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, *(f"{step.__module__}:{step.__name__}" for step in steps)],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(paths)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )


if __name__ == "__main__":
    import gc

    from sim.engine.compiled import compile_the_loop

    gc.disable()
    compile_the_loop()
    for name in sys.argv[1:]:
        entry_point(pkgutil.resolve_name(name))
