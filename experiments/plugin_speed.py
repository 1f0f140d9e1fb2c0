"""The worked plugin beside the built-in table fire, on battles that differ only in which rule fights them."""

import statistics
from pathlib import Path

import sim

HERE = Path(__file__).parent
REPEATS, RUNS, LEAST_SPEED = 9, 2_000, 0.5
# Neither side steers or can sink, so the fire is as much of the cost as it can be, and the same in both.
STANDING = {"classes.liner.life": 1e9, "sides.blue.doctrine": "hold", "sides.red.doctrine": "hold"}


def measure_plugin(_: Path) -> bool:
    """With no `gain`, ranging fire is a gun with one band."""
    mirror, ratios = HERE / "workloads/mirror.toml", {}
    for hit in (0.05, 0.5):
        gun = {"mounts": 1, "bands": [{"to": 20_000, "hit": hit, "damage": 1}]}
        built_in = sim.load(mirror, set=STANDING | {"classes.liner.batteries.main": gun})
        ranging = {"max_speed": 20, "life": 1e9, "ranging": {"reach": 20_000, "hit": hit}}
        classes = {f"sides.{side}.units.{side}.class": "ranger" for side in ("blue", "red")}
        changes = STANDING | {"classes.ranger": ranging} | classes
        plugged = sim.load(mirror, set=changes, plugins=[HERE / "plugins/ranging.py"])
        pairs = [[speed_of(own, seed) for own in (plugged, built_in)] for seed in range(REPEATS + 1)][1:]
        ratios[hit] = statistics.median(ours / theirs for ours, theirs in pairs)
        print(f"A plugin whose salvos hit {hit:.0%} of the time runs at {ratios[hit]:.2f} times the built-in speed.")
    return min(ratios.values()) >= LEAST_SPEED


def speed_of(scenario: sim.Scenario, seed: int) -> float:
    batch = sim.run(scenario, RUNS, seed=seed, workers=1)
    return batch.unit_ticks / batch.seconds
