"""How the cost of battles grows with their size, their length and what is in them."""

import statistics
from collections.abc import Callable
from functools import partial
from pathlib import Path

import sim

HERE = Path(__file__).parent
MIRROR, POOLED_HITS = HERE / "workloads/mirror.toml", HERE / "games/pooled-hits.toml"
REPEATS = 9


def median_ratio(slower: Callable[[], float], faster: Callable[[], float]) -> float:
    return statistics.median(slower() / faster() for _ in range(REPEATS))


def seconds_a_unit_tick(runs: int, workers: int = 1, ships: int = 4, **changes: object) -> float:
    counts = {f"sides.{side}.units.{side}.count": ships for side in ("blue", "red")}
    batch = sim.run(MIRROR, runs, seed=1, workers=workers, set=counts | changes)
    return batch.seconds / batch.unit_ticks


def bundled_cost(name: str, runs: int) -> float:
    batch = sim.run(name, runs, seed=1, workers=1)
    return batch.seconds / batch.unit_ticks


def measure_scaling() -> None:
    cost, endless = seconds_a_unit_tick, {"classes.liner.life": 1e9}
    workers = median_ratio(partial(cost, 20_000), partial(cost, 20_000, workers=2))
    fleets = median_ratio(partial(cost, 200, ships=200), partial(cost, 2_000, ships=20))
    time_limit = 10 * median_ratio(*(partial(cost, 300, **endless, duration=minutes) for minutes in (1200, 120)))
    print(f"Two workers are {workers:.2f} times as fast as one.")
    print(f"A unit-tick at 200 v 200 costs {fleets:.1f} times one at 20 v 20.")
    print(f"Ten times the duration costs {time_limit:.1f} times as much.")
    jutland = median_ratio(partial(bundled_cost, "jutland", 30), partial(bundled_cost, "run-to-the-south", 1_500))
    print(f"A unit-tick of Jutland costs {jutland:.1f} times one of the Run to the South.")


def measure_land() -> None:
    """Whole battles, since land may change how long one lasts."""

    def seconds(has_land: bool) -> float:
        return sim.run("savo", 3_000, seed=1, workers=1, set={"land.solomons.present": has_land}).seconds

    seconds(True), seconds(False)  # to compile
    cost = median_ratio(partial(seconds, True), partial(seconds, False))
    print(f"Savo with its coast costs {cost:.2f} times Savo without.")


def measure_dice() -> None:
    """The pools never harm anyone, so that every battle has the same attacks."""

    def seconds(runs: int, **changes: object) -> float:
        return sim.run(POOLED_HITS, runs, seed=1, workers=1, set=changes).seconds

    def with_pools_of(dice: int) -> float:
        return seconds(3_000, **{"rules.attacks.guns.rolls.hits.dice": dice, "rules.attacks.guns.damage": "hits - 100"})

    seconds(1)  # to compile
    rate = statistics.median(200_000 / seconds(200_000) for _ in range(REPEATS))
    cost = median_ratio(partial(with_pools_of, 100), partial(with_pools_of, 1))
    print(f"pooled-hits: {rate:,.0f} battles a second. A pool of 100 dice costs {cost:.2f} times one die.")
