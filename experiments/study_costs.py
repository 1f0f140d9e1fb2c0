"""What a study costs beyond its battles, as ratios within one run. Run it on an idle Linux or macOS machine.

python experiments/study_costs.py [points] [serial] [workers] [memory]
"""

import gc
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple
from unittest.mock import patch

import sim
from sim.engine import compiled

MOST_CORONELS, MOST_SERIAL_PERCENT, LEAST_GAIN, MOST_MEMORY = 10, 5, 1.8, 1.3
FEW_POINTS, MANY_POINTS, RUNS_AT_A_POINT = 10, 110, 10
SPEED = "classes.drake.max_speed"  # changes a class at every point, and hardly changes the battles
KINDS_OF_KEY = {
    "a class's figure": (SPEED, 22.9, 23.1),
    "a battery's figure": ("classes.drake.batteries.main.gun.rate", 2, 3),
    "a gun's range": ("classes.drake.batteries.main.gun.max_range", 15_000, 15_500),
    "a position": ("sides.german.units.scharnhorst.position.0", 11_000, 11_500),
    "an order's figure": ("sides.german.units.scharnhorst.orders.1.preferred_range", 5_500, 6_500),
    "a side's accuracy": ("sides.german.accuracy", 0.9, 1.1),
    "the visibility": ("weather.visibility", 12_500, 15_000),
    "the cloud": ("weather.cloud", 0.2, 0.4),
    "a constant": ("rules.constants.laying_mils", 2, 3),
    "the duration": ("duration", 170, 190),
}
CLASSES = ["drake", "monmouth", "bristol", "dresden"]
STUDIES: dict[str, Callable[..., object]] = {
    "run": partial(sim.run, runs=8_000),
    "sweep of 1,000 runs a point": partial(sim.sweep, factors=[f"{SPEED}=22.9..23.1:8"]),
    "sweep of 100 runs a point": partial(sim.sweep, factors=[f"{SPEED}=22.9..23.1:60"], runs=100),
    "advise": partial(sim.advise, side="british"),
    "builds": partial(sim.builds, budget=30, classes=CLASSES),
}
# Each command, and the fewer of the two numbers that end it. Their battles are cut short, to take less time.
BRIEF = "--set duration=4"
GROWING = {
    "run coronel --out {folder} --runs": 10_000,
    f"sweep coronel --vary {SPEED}=22,23 --runs": 5_000,
    f"sweep coronel --runs 2 --vary {SPEED}=22..23 --design sobol --points": 128,
    "advise coronel --side british --search 1000 --runs": 2_000,
    "advise coronel --side british --runs 100 --search": 5_000,
    "builds coronel --budget 10 --class monmouth --class bristol --runs": 1_000,
    "branch coronel --run 3 --at 2 --runs": 5_000,
    "infer coronel --unknown sides.german.accuracy=0.2..4 --points 100 --runs": 50,
}
# A process starts with its parent's peak of memory, so each command is given a small parent.
LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Ratio(NamedTuple):
    name: str
    measured: float
    target: float
    is_least: bool = False

    def __str__(self) -> str:
        is_met = self.measured >= self.target if self.is_least else self.measured <= self.target
        return f"{self.name}: {self.measured:.2f} (target {self.target}{'' if is_met else ', missed'})"


class Spent(NamedTuple):
    """Seconds of processor time: in the compiled loop, which holds no GIL, and in all else."""

    fighting: float
    serial: float


def spent_on(study: Callable[..., object], workers: int = 1) -> Spent:
    loop, fights = compiled._fight_runs, []

    def timed(*arguments: Any) -> None:
        started = time.thread_time()
        loop(*arguments)
        fights.append(time.thread_time() - started)

    scenario = sim.load("coronel")
    with patch.object(compiled, "_fight_runs", timed):
        started = time.process_time()
        study(scenario, seed=1, workers=workers)
        return Spent(sum(fights), time.process_time() - started - sum(fights))


def points() -> Iterator[Ratio]:
    """All that one more point of a sweep adds but its battles: loading, laying out and summing up."""
    for kind, (path, low, high) in KINDS_OF_KEY.items():
        few, many = (
            spent_on(partial(sim.sweep, factors=[f"{path}={low}..{high}:{steps}"], runs=RUNS_AT_A_POINT))
            for steps in (FEW_POINTS, MANY_POINTS)
        )
        point_s = (many.serial - few.serial) / (MANY_POINTS - FEW_POINTS)
        battle_s = spent_on(partial(sim.run, runs=400)).fighting / 400
        yield Ratio(f"Coronels a point, varying {kind} ({1e3 * point_s:.1f} ms)", point_s / battle_s, MOST_CORONELS)


def serial() -> Iterator[Ratio]:
    for name, study in STUDIES.items():
        spent = spent_on(study, workers=2)
        yield Ratio(f"Serial percentage of {name}", 100 * spent.serial / sum(spent), MOST_SERIAL_PERCENT)


def workers() -> Iterator[Ratio]:
    for name, study in STUDIES.items():
        sized = partial(study, sim.load("coronel"), seed=1)
        one, two = (seconds_for(partial(sized, workers=count)) for count in (1, 2))
        yield Ratio(f"Speed of two workers against one, in {name}", one / two, LEAST_GAIN, is_least=True)


def memory() -> Iterator[Ratio]:
    lines = [f"{command} {count} {BRIEF}" for command, fewer in GROWING.items() for count in (fewer, 10 * fewer)]
    with ThreadPoolExecutor(2) as pool:
        peaks = pool.map(peak_memory_of, lines)
        for command, fewer in GROWING.items():
            few, many = next(peaks), next(peaks)
            yield Ratio(f"Peak memory of `{command}` {10 * fewer:,} against {fewer:,}", many / few, MOST_MEMORY)


def seconds_for(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def peak_memory_of(command: str) -> int:
    with tempfile.TemporaryDirectory() as folder:
        words = [word.format(folder=f"{folder}/out") for word in command.split()]
        arguments = [sys.executable, "-c", LAUNCHER, sys.executable, "-m", "sim", *words, "--seed", "1"]
        return int(subprocess.run(arguments, capture_output=True, check=True).stdout)


def start_up() -> None:
    """Compile, and import whatever the questions import only once they are asked."""
    sim.sweep("coronel", [f"{SPEED}=22,23"], 2, seed=1)
    sim.advise("coronel", "british", search=1_000, runs=2, seed=1)
    sim.builds("coronel", 30, CLASSES, battles=1_000, seed=1)
    sim.branch("coronel", 2, run=3, at=2, seed=1)


def main(names: list[str]) -> None:
    measures = {measure.__name__: measure for measure in (points, serial, workers, memory)}
    if not set(names) <= measures.keys():
        sys.exit(__doc__)
    gc.set_threshold(100_000)  # as the command does
    start_up()
    for name in names or measures:
        for ratio in measures[name]():
            print(ratio, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
