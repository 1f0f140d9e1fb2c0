import os
import sys
from functools import cache
from types import SimpleNamespace

import pytest
import typer.main
from hypothesis import HealthCheck, Phase, is_hypothesis_test, settings

from sim.cli.main import main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
    report_multiple_bugs=False,
    phases=[Phase.generate],  # shrinking a whole battle takes minutes
)
settings.register_profile("random", settings.get_profile("seeded"), derandomize=False, print_blob=True)

# `make fuzz` sets this, to run each property test so many times over, on new examples each time.
FUZZ_ROUNDS = int(os.environ.get("FUZZ", "0"))
settings.load_profile("random" if FUZZ_ROUNDS else "seeded")

# Typer builds all the commands anew at each call, which takes longer than most of them do.
commands_of = cache(typer.main.get_command)


def pytest_generate_tests(metafunc):
    if FUZZ_ROUNDS and is_hypothesis_test(metafunc.function):
        metafunc.fixturenames.append("fuzz_round")
        metafunc.parametrize("fuzz_round", range(FUZZ_ROUNDS))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "cluster" in item.fixturenames:  # Its workers take seconds to start.
            item.add_marker(pytest.mark.slow)


@pytest.fixture
def weathergage(monkeypatch, capsys):
    """Call the command in this process, and return its exit code and both its streams."""
    monkeypatch.setattr(typer.main, "get_command", commands_of)

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["weathergage", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(code=ending.value.code, out=out, err=err)

    return call
