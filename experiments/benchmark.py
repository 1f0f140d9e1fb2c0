"""Speed beside a named commit, and how cost grows with size. All are ratios within one run; use an idle machine.

python experiments/benchmark.py [speed] [compiling] [scaling] [land] [dice] [plugin] [app] [--against COMMIT]
"""

import argparse
import io
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from chart_room_speed import measure_chart_room
from plugin_speed import measure_plugin

import sim

ROOT = Path(__file__).parents[1]
RELEASE = "133b82e"
MIRROR = "experiments/workloads/mirror.toml"
POOLED_HITS = "experiments/games/pooled-hits.toml"
WORKLOADS = {MIRROR: 10_000, "run-to-the-south": 2_000, "midway": 60}  # and the runs in one measurement
REPEATS = 9
LEAST_SPEED, MOST_COMPILING = 0.95, 1.2
# Any commit can run this, since it uses only public names. It answers each line with unit-ticks a second.
WORKER = """
import sys, sim
for line in sys.stdin:
    scenario, runs, seed = line.split()
    batch = sim.run(scenario, int(runs), seed=int(seed), workers=1)
    print(batch.unit_ticks / batch.seconds, batch.runs / batch.seconds, flush=True)
"""


@contextmanager
def installed(commit: str) -> Iterator[Path]:
    """That commit's own code and scenarios. It runs on this environment's libraries, so that only our code differs."""
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True, check=True).stdout
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
        yield Path(folder)


def environment(tree: Path, **more: str) -> dict[str, str]:
    return os.environ | {"PYTHONPATH": str(tree)} | more


@contextmanager
def worker_in(tree: Path) -> Iterator[Callable[[str, int, int], list[float]]]:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", WORKER], cwd=tree, env=environment(tree), **pipes) as worker:

        def rates(scenario: str, runs: int, seed: int) -> list[float]:
            print(scenario, runs, seed, file=worker.stdin, flush=True)
            return [*map(float, worker.stdout.readline().split())]

        yield rates


def measure_speed(other: Path) -> bool:
    """The two take turns, so that a slow spell of the machine falls on both. A batch's statistics are timed too."""
    medians = []
    with worker_in(ROOT) as ours, worker_in(other) as theirs:
        for name, runs in WORKLOADS.items():
            pairs = [(ours(name, runs, seed), theirs(name, runs, seed)) for seed in range(REPEATS + 1)][1:]
            ratios = [now[0] / then[0] for now, then in pairs]
            ticks, battles = (statistics.median(now[column] for now, _ in pairs) for column in (0, 1))
            medians.append(statistics.median(ratios))
            print(
                f"{Path(name).stem}: {medians[-1]:.2f} times its speed ({min(ratios):.2f} to {max(ratios):.2f}); "
                f"{ticks / 1e6:.1f} million unit-ticks and {battles:,.0f} battles a second."
            )
    return min(medians) >= LEAST_SPEED


def time_command(tree: Path, cache: str, *arguments: str) -> float:
    started, command = time.perf_counter(), [sys.executable, "-m", "sim", *arguments]
    subprocess.run(command, cwd=tree, env=environment(tree, NUMBA_CACHE_DIR=cache), capture_output=True, check=True)
    return time.perf_counter() - started


def first_and_later_s(tree: Path, scenario: str, runs: int) -> tuple[float, float]:
    """A whole command, with an empty cache and then with the cache that it left."""
    with tempfile.TemporaryDirectory() as cache:
        first, *later = (time_command(tree, cache, "run", scenario, "--runs", str(runs)) for _ in range(4))
    return first, statistics.median(later)


def measure_compiling(other: Path) -> bool:
    ratios = []
    for scenario, runs in {"coronel": 1000, "midway": 10}.items():
        (first, later), (their_first, their_later) = (first_and_later_s(tree, scenario, runs) for tree in (ROOT, other))
        ratios.append(first / their_first)
        print(f"A first {scenario}: {ratios[-1]:.2f} times as long ({first:.0f} s against {their_first:.0f}).", end=" ")
        print(f"A later one: {later:.1f} s against {their_later:.1f}.")
    return max(ratios) <= MOST_COMPILING


def median_ratio(slower: Callable[[], float], faster: Callable[[], float]) -> float:
    return statistics.median(slower() / faster() for _ in range(REPEATS))


def seconds_a_unit_tick(runs: int, workers: int = 1, ships: int = 4, **changes: object) -> float:
    counts = {f"sides.{side}.units.{side}.count": ships for side in ("blue", "red")}
    batch = sim.run(ROOT / MIRROR, runs, seed=1, workers=workers, set=counts | changes)
    return batch.seconds / batch.unit_ticks


def bundled_cost(name: str, runs: int) -> float:
    batch = sim.run(name, runs, seed=1, workers=1)
    return batch.seconds / batch.unit_ticks


def measure_scaling(_: Path) -> bool:
    cost, endless = seconds_a_unit_tick, {"classes.liner.life": 1e9}
    workers = median_ratio(partial(cost, 20_000), partial(cost, 20_000, workers=2))
    fleets = median_ratio(partial(cost, 200, ships=200), partial(cost, 2_000, ships=20))
    time_limit = 10 * median_ratio(*(partial(cost, 300, **endless, duration=minutes) for minutes in (1200, 120)))
    print(f"Two workers are {workers:.2f} times as fast as one (target 1.8).")
    print(f"A unit-tick at 200 v 200 costs {fleets:.1f} times one at 20 v 20 (target 3).")
    print(f"Ten times the duration costs {time_limit:.1f} times as much (target 11).")
    jutland = median_ratio(partial(bundled_cost, "jutland", 30), partial(bundled_cost, "run-to-the-south", 1_500))
    print(f"A unit-tick of Jutland costs {jutland:.1f} times one of the Run to the South (target 3).")
    return workers >= 1.8 and fleets <= 3 and time_limit <= 11 and jutland <= 3


def measure_land(_: Path) -> bool:
    """Whole battles, since land may change how long one lasts."""

    def seconds(has_land: bool) -> float:
        return sim.run("savo", 3_000, seed=1, workers=1, set={"land.solomons.present": has_land}).seconds

    seconds(True), seconds(False)  # to compile
    cost = median_ratio(partial(seconds, True), partial(seconds, False))
    print(f"Savo with its coast costs {cost:.2f} times Savo without (target 2).")
    return cost <= 2


def measure_dice(_: Path) -> bool:
    """The pools never harm anyone, so that every battle has the same attacks."""

    def seconds(runs: int, **changes: object) -> float:
        return sim.run(ROOT / POOLED_HITS, runs, seed=1, workers=1, set=changes).seconds

    def with_pools_of(dice: int) -> float:
        return seconds(3_000, **{"rules.attacks.guns.rolls.hits.dice": dice, "rules.attacks.guns.damage": "hits - 100"})

    seconds(1)  # to compile
    rate = statistics.median(200_000 / seconds(200_000) for _ in range(REPEATS))
    cost = median_ratio(partial(with_pools_of, 100), partial(with_pools_of, 1))
    print(f"pooled-hits: {rate:,.0f} battles a second. A pool of 100 dice costs {cost:.2f} times one die (target 1.5).")
    return cost <= 1.5


if __name__ == "__main__":
    measures = {
        "speed": measure_speed,
        "compiling": measure_compiling,
        "scaling": measure_scaling,
        "land": measure_land,
        "dice": measure_dice,
        "plugin": measure_plugin,
        "app": measure_chart_room,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="*", help=", ".join(measures))
    parser.add_argument("--against", default=RELEASE, help="the commit to measure beside the working tree")
    asked = parser.parse_args()
    with installed(asked.against) as tree:
        print(f"Beside {asked.against}:")
        met = [measures[name](tree) for name in asked.measures or measures]
    sys.exit(0 if all(met) else "A target was missed.")
