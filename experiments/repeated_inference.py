"""How often do `infer`'s 90% intervals hold a truth that was drawn from the prior?

python experiments/repeated_inference.py             repeats a whole study of a gunnery duel, for many truths
python experiments/repeated_inference.py --held DIR  takes battles of a stored inference as the record, each in turn
"""

import argparse
import logging
from pathlib import Path
from statistics import fmean

import numpy as np
import polars as pl
from scipy.stats import rankdata

import sim
from sim.scenario.metrics import terms_of
from sim.study.designs.narrowing import ROUNDS
from sim.study.statistics.likeness import likest, misses_of
from sim.study.statistics.posterior import explained, percentiles_of

DUEL = Path(__file__).parents[1] / "tests" / "cases" / "duel.toml"
# Two boats a side, which hit each other with chance 0.2 times their accuracy. Nobody moves, so the speed is idle.
TWO_A_SIDE = {
    "duration": "30 moves",
    "classes.gunboat.life": 8,
    "classes.gunboat.batteries.main.bands.0.hit": 0.2,
    "sides.blue.units.alpha.count": 2,
    "sides.red.units.bravo.count": 2,
}
IDLE = "classes.gunboat.max_speed"
RANGES = {"sides.blue.accuracy": (0.2, 3.0), "sides.red.accuracy": (0.2, 3.0), IDLE: (5.0, 20.0)}
UNKNOWNS = {path: {"uniform": [*ends]} for path, ends in RANGES.items()}
BOATS = ("blue.alpha-1", "blue.alpha-2", "red.bravo-1", "red.bravo-2")


def duel_on_record(truth: dict[str, float], seed: int) -> sim.Scenario:
    """Its history is that of one battle, fought with the true values."""
    metrics = sim.replay(DUEL, seed=seed, set=TWO_A_SIDE | truth).metrics
    names = (f"{boat}.{figure}" for boat in BOATS for figure in ("rounds", "hits", "lost"))
    history = {name: {"value": metrics[name], "source": "ours", "grade": "A"} for name in names}
    return sim.load(DUEL, set=TWO_A_SIDE | {"history": history})


def whole_studies(truths: int, points: int, runs: int) -> dict[str, float]:
    dice, rows = np.random.default_rng(1), []
    for number in range(truths):
        truth = {path: dice.uniform(*ends) for path, ends in RANGES.items()}
        found = sim.infer(duel_on_record(truth, number), UNKNOWNS, points=points, runs=runs, seed=number, workers=1)
        row = {}
        for path, own in found.unknowns.items():
            row[f"{path}: held"], row[f"{path}: learnt"] = own.p05 <= truth[path] <= own.p95, own.learnt
            row[f"{path}: width"] = (own.p95 - own.p05) / (own.prior.p95 - own.prior.p05)
        rows.append(row | {"unexplained": found.verdict == "unexplained"})
    return _means(rows)


def each_in_turn(folder: Path) -> dict[str, float]:
    """The first round's points are plain draws from the prior. One battle of each is weighed against all the others'.

    The study must have gone by metrics alone, and have had no point refused.
    """
    found = sim.open(folder).result
    points = round(ROUNDS[0] * found.points)
    runs = pl.read_parquet(folder / "runs" / "*.parquet").filter(pl.col("point") < points).sort("point", "run")
    values = np.column_stack([runs.select(terms_of(name)).to_numpy().sum(axis=1) for name in found.history])
    shares = (rankdata(runs.select(*found.unknowns).to_numpy()[:: found.runs], axis=0) - 0.5) / points
    point_of_battle, rows = np.arange(points).repeat(found.runs), []
    for point, record in enumerate(values[:: found.runs]):
        is_other = point_of_battle != point
        misses, others = misses_of(values[is_other], record, record), point_of_battle[is_other]
        likeness = likest(misses, others, shares)
        weights, row = np.bincount(others[likeness.kept], minlength=points), {}
        for path, own in zip(found.unknowns, shares.T, strict=True):
            low, _, high = percentiles_of(own, weights)
            row[f"{path}: held"], row[f"{path}: width"] = low <= own[point] <= high, (high - low) / 0.9
        rows.append(row | {"unexplained": not all(explained(misses, weights[others] > 0, likeness.held))})
    return _means(rows)


def _means(rows: list[dict[str, float]]) -> dict[str, float]:
    return {name: fmean(row[name] for row in rows) for name in rows[0]}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--held", type=Path, metavar="DIR", help="a folder that `infer --out` wrote")
    parser.add_argument("--truths", type=int, default=200)
    parser.add_argument("--points", type=int, default=100)
    parser.add_argument("--runs", type=int, default=30)
    asked = parser.parse_args()
    logging.disable(logging.WARNING)  # Each study would warn of the idle unknown.
    measured = each_in_turn(asked.held) if asked.held else whole_studies(asked.truths, asked.points, asked.runs)
    for name, share in measured.items():
        print(f"{name} {share:.1%}")
