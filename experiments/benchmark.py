"""Speed beside a named commit, and how cost grows with size. All are ratios within one run; use an idle machine.

python experiments/benchmark.py [speed] [replay] [compiling] [scaling] [land] [dice] [plugin] [app] [--against COMMIT]

It fails only if the working tree is slower than that commit.
"""

import argparse
import io
import json
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from chart_room_speed import measure_chart_room
from plugin_speed import measure_plugin
from scaling import REPEATS, measure_dice, measure_land, measure_scaling

ROOT = Path(__file__).parents[1]
RELEASE = "133b82e"
MIDWAY = "sim/data/scenarios/midway.toml"
# With the runs in one measurement.
WORKLOADS = {"experiments/workloads/mirror.toml": 10_000, "sim/data/scenarios/run-to-the-south.toml": 2_000, MIDWAY: 60}
# A tree that is no slower may measure this much slower. A compile is timed only once.
LEAST_SPEED, MOST_COMPILING = 0.95, 1.2
# Any commit can run this, since it uses only public names. No runs stands for a replay.
WORKER = """
import json, sys, time, sim
for line in sys.stdin:
    scenario, runs, seed = json.loads(line)
    if runs:
        batch = sim.run(scenario, runs, seed=seed, workers=1)
        print(batch.unit_ticks / batch.seconds, batch.runs / batch.seconds, flush=True)
    else:
        started = time.perf_counter()
        sim.replay(scenario, seed=seed)
        print(time.perf_counter() - started, flush=True)
"""
Slowdowns = Iterator[str]


@contextmanager
def installed(commit: str) -> Iterator[Path]:
    """That commit's own code and scenarios. It runs on this environment's libraries, so that only our code differs."""
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True, check=True).stdout
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
        yield Path(folder)


def environment(tree: Path, **more: str) -> dict[str, str]:
    """Python keeps its bytecode, as it does for an installed package."""
    return os.environ | {"PYTHONPATH": str(tree), "PYTHONDONTWRITEBYTECODE": ""} | more


@contextmanager
def worker_in(tree: Path) -> Iterator[Callable[[Path, int, int], list[float]]]:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", WORKER], cwd=tree, env=environment(tree), **pipes) as worker:

        def ask(scenario: Path, runs: int, seed: int) -> list[float]:
            print(json.dumps([str(scenario), runs, seed]), file=worker.stdin, flush=True)
            return [*map(float, worker.stdout.readline().split())]

        yield ask


def in_turns(other: Path, file: str, runs: int) -> list[tuple[list[float], list[float]]]:
    """Both fight the other's file, by turns, so that a slow spell of the machine falls on both. The first compiles."""
    with worker_in(ROOT) as ours, worker_in(other) as theirs:
        return [(ours(other / file, runs, seed), theirs(other / file, runs, seed)) for seed in range(REPEATS + 1)][1:]


def measure_speed(other: Path) -> Slowdowns:
    """A batch's statistics are timed too."""
    for file, runs in WORKLOADS.items():
        name, pairs = Path(file).stem, in_turns(other, file, runs)
        ratios = [now[0] / then[0] for now, then in pairs]
        ticks, battles = (statistics.median(now[column] for now, _ in pairs) for column in (0, 1))
        print(
            f"{name}: {statistics.median(ratios):.2f} times its speed ({min(ratios):.2f} to {max(ratios):.2f}); "
            f"{ticks / 1e6:.1f} million unit-ticks and {battles:,.0f} battles a second."
        )
        if statistics.median(ratios) < LEAST_SPEED:
            yield name


def measure_replay(other: Path) -> Slowdowns:
    seconds = [(now, then) for [now], [then] in in_turns(other, MIDWAY, 0)]
    ratio, ours_s = statistics.median(now / then for now, then in seconds), statistics.median(now for now, _ in seconds)
    print(f"A replay of midway: {ratio:.2f} times as long ({ours_s:.2f} s).")
    if ratio > 1 / LEAST_SPEED:
        yield "a replay"


def command_seconds(tree: Path, scenario: str, runs: int, repeats: int, **settings: str) -> list[float]:
    """A whole command, with an empty cache and then with the cache that it left."""
    command, seconds = [sys.executable, "-m", "sim", "run", scenario, "--runs", str(runs)], []
    with tempfile.TemporaryDirectory() as cache:
        around = environment(tree, NUMBA_CACHE_DIR=cache, **settings)
        for _ in range(1 + repeats):
            started = time.perf_counter()
            subprocess.run(command, cwd=tree, env=around, capture_output=True, check=True)
            seconds.append(time.perf_counter() - started)
    return seconds


def measure_compiling(other: Path) -> Slowdowns:
    for scenario, runs in {"coronel": 1000, "midway": 10}.items():
        (first, *later), (their_first, *their_later) = (
            command_seconds(own, scenario, runs, 5) for own in (ROOT, other)
        )
        [alone] = command_seconds(ROOT, scenario, runs, 0, NUMBA_NUM_THREADS="1")
        print(
            f"A first {scenario}: {first / their_first:.2f} times as long ({first:.0f} s against {their_first:.0f}), "
            f"or {alone / their_first:.2f} with no second process. "
            f"A later one: {statistics.median(later):.1f} s against {statistics.median(their_later):.1f}."
        )
        if first > MOST_COMPILING * their_first:
            yield f"a first {scenario}"


BESIDE = {"speed": measure_speed, "replay": measure_replay, "compiling": measure_compiling}
ALONE = {
    "scaling": measure_scaling,
    "land": measure_land,
    "dice": measure_dice,
    "plugin": measure_plugin,
    "app": measure_chart_room,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="*", help=", ".join([*BESIDE, *ALONE]))
    parser.add_argument("--against", default=RELEASE, help="the commit to measure beside the working tree")
    asked, slowdowns = parser.parse_args(), []
    with installed(asked.against) as tree:
        print(f"Beside {asked.against}:")
        for measure in asked.measures or [*BESIDE, *ALONE]:
            if measure in BESIDE:
                slowdowns += BESIDE[measure](tree)
            else:
                ALONE[measure]()
    sys.exit(f"Slower than {asked.against}: {', '.join(slowdowns)}." if slowdowns else 0)
