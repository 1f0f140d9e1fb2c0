"""Turns Coronel round on Jane's squares, and takes the grid away piece by piece to see what moves the odds.

python experiments/map_angle.py [--runs N] [--step DEGREES] [--workers N]

Every battle has the same dice. The swing is the greatest share of German wins less the least.
"""

import argparse
import logging
import math
from typing import Any
from unittest.mock import patch

import sim
from sim.families.tabletop.pieces import POINTS
from sim.scenario.schema.roster import compass_vector
from sim.values.spreads import nominal

SMALL_CELLS = {"rules.ground.cell": 10, "rules.momentum.step": 100}
GROUNDS: dict[str, dict[str, Any]] = {
    "the game's squares": {},
    "squares of 10 yd": SMALL_CELLS,
    "and true diagonals": SMALL_CELLS | {"rules.ground.diagonal": math.sqrt(2)},
}


def turned(battle: sim.Scenario, degrees: float, is_mirrored: bool = False) -> sim.Scenario:
    """Its units and its wind turned clockwise about the origin, after east and west have changed places if mirrored.

    An uncertain position cannot be turned, so each is fixed at its middle. Orders are left as they are.
    """
    (sine, cosine), hand = compass_vector(degrees), -1 if is_mirrored else 1
    changes: dict[str, Any] = {}
    if battle.weather.wind_from is not None:
        changes["weather.wind_from"] = (hand * battle.weather.wind_from + degrees) % 360
    for side_name, side in battle.sides.items():
        for name, unit in side.units.items():
            if unit.position:
                path = f"sides.{side_name}.units.{name}"
                east, north = hand * nominal(unit.position[0]), nominal(unit.position[1])
                changes[f"{path}.position"] = [east * cosine + north * sine, north * cosine - east * sine]
                changes[f"{path}.heading"] = (hand * nominal(unit.heading) + degrees) % 360
    return sim.load(battle, set=changes)


def report(title: str, battles: list[sim.Scenario], runs: int, workers: int | None) -> None:
    wins = [100 * sim.run(battle, runs, seed=1, workers=workers).outcomes["german"].p for battle in battles]
    print(f"{title:20}{''.join(f'{won:5.0f}' for won in wins)}   swing {max(wins) - min(wins):.1f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--step", type=int, default=10, help="degrees between the angles tried")
    parser.add_argument("--workers", type=int)
    asked = parser.parse_args()
    logging.disable(logging.WARNING)
    coronel, angles = sim.load("coronel", rules="jane-1898"), range(0, 90, asked.step)
    for degrees in (0, 22.5):
        images = [turned(coronel, hand * degrees + turn, hand < 0) for hand in (1, -1) for turn in range(0, 360, 90)]
        report(f"images of {degrees}", images, asked.runs, asked.workers)
    print(f"{'degrees':20}{''.join(f'{degrees:5}' for degrees in angles)}")

    def report_angles(title: str, changes: dict[str, Any]) -> None:
        battle = sim.load(coronel, set=changes)
        report(title, [turned(battle, degrees) for degrees in angles], asked.runs, asked.workers)

    for title, changes in GROUNDS.items():
        report_angles(title, changes)
    for headings in (16, 32, 128):
        # No key gives more headings. On hexes each step is of true length, so those are lent some.
        with patch.dict(POINTS, hexes=headings):
            finer = {"rules.ground.grid": "hexes", "rules.ground.turns": headings // POINTS["squares"]}
            report_angles(f"and {headings} headings", SMALL_CELLS | finer)
    report_angles("no grid", {"rules.ground.grid": "open"})


if __name__ == "__main__":
    main()
