"""The worked plugin beside the built-in table fire, on battles that differ only in which rule fights them."""

import statistics
from pathlib import Path

import sim

HERE = Path(__file__).parent
REPEATS, RUNS = 9, 2_000


def measure_plugin() -> None:
    """The built-in rule rolls once for each hit and the plugin once for each salvo, so the chance to hit matters."""
    standing, plugins = HERE / "workloads/standing.toml", [HERE / "plugins/ranging.py"]
    for hit in (0.05, 0.5):
        built_in = sim.load(standing, set={"classes.liner.batteries.main.bands.0.hit": hit})
        plugged = sim.load(standing, variant="ranging", set={"classes.ranger.ranging.hit": hit}, plugins=plugins)
        pairs = [[speed_of(own, seed) for own in (plugged, built_in)] for seed in range(REPEATS + 1)][1:]
        ratio = statistics.median(ours / theirs for ours, theirs in pairs)
        print(f"A plugin whose salvos hit {hit:.0%} of the time runs at {ratio:.2f} times the built-in speed.")


def speed_of(scenario: sim.Scenario, seed: int) -> float:
    batch = sim.run(scenario, RUNS, seed=seed, workers=1)
    return batch.unit_ticks / batch.seconds
