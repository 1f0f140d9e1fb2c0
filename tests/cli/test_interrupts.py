"""Ctrl-C. Each battle here would take hours, so a command that ends at all has heard it."""

import os
import signal
import subprocess
import sys
import time

import pytest

import sim
from tests.support import CASES, ROOT

pytestmark = pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
ENDLESS = CASES / "endless.toml"
ANNOUNCING = """
import sys
from sim.cli.main import main
from sim.engine.layout import Layout
made = Layout.new_battle
Layout.new_battle = lambda *given: (made(*given), print("fighting", file=sys.stderr, flush=True))[0]
main()
"""


def interrupted(arguments, cue, **environment):
    with subprocess.Popen(
        [sys.executable, "-c", ANNOUNCING, *map(str, arguments)],
        cwd=ROOT,
        env=os.environ | environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as command:
        try:
            assert any(cue in line for line in command.stderr)
            time.sleep(1)
            command.send_signal(signal.SIGINT)
            return command.wait(60), command.stderr.read()
        finally:
            command.kill()


@pytest.mark.parametrize(
    "arguments",
    [["run", "--runs", 8, "--workers", 1], ["run", "--runs", 8, "--workers", 2], ["replay"]],
    ids=["one worker", "two workers", "replay"],
)
def test_a_long_battle_is_stopped_in_the_middle(arguments):
    sim.run(ENDLESS, 1, set={"duration": "1 s"})  # so that it is compiled
    code, errors = interrupted([arguments[0], ENDLESS, *arguments[1:]], "fighting")
    assert (code, "Traceback" in errors) == (130, False)


@pytest.mark.slow
def test_compiling_is_stopped_too(tmp_path):
    code, errors = interrupted(["run", ENDLESS], "Compiling", NUMBA_CACHE_DIR=str(tmp_path))
    assert (code, "Traceback" in errors) == (130, False)
