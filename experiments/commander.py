"""Sets simple plans against the built-in commander, in even matches, and prints how each fares.

python experiments/commander.py [MATCH ...] [--runs N] [--all] [--advise BATTLES]

A plan's lead is the share of battles that it wins, less the share that it loses. The worst for the commander is shown.
With --advise, `advise` searches for the plan, and its gain is in score, where a draw counts half: about half a lead.
"""

import argparse
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import sim
from sim.families.batteries.game_numbers import reach_of

MATCHES = Path(__file__).parent / "matches"
FLAG = "sides.blue.units.flag"


def plans(match: sim.Scenario) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each is given to blue, who starts due west of red."""
    built = match.classes[match.sides["blue"].units["flag"].class_name]
    reach_yd = max(reach_of(battery, match.rules) for battery in built.batteries.values())
    for heading in range(0, 360, 45):
        for share in (1, 0.6):
            order = {"at": 0, "heading": heading, "speed": share * built.max_speed}
            yield f"steers {heading:03d} at {share:.0%}", {f"{FLAG}.orders": [order]}
    yield "lies still", {f"{FLAG}.orders": [{"at": 0, "speed": 0}]}
    yield "lies broadside", {f"{FLAG}.orders": [{"at": 0, "heading": 0}, {"at": 4 * match.rules.move, "speed": 0}]}
    for share in (0.1, 0.3, 0.5, 0.7, 0.9):
        yield f"keeps {share * reach_yd:,.0f} yd", {"sides.blue.preferred_range": share * reach_yd}
    for targeting in ("nearest", "spread"):
        yield f"targets {targeting}", {"sides.blue.targeting": targeting}


def fought(path: Path, runs: int, changes: dict[str, Any]) -> tuple[float, float, float]:
    """Blue's wins, red's, and the ships lost in a battle."""
    batch = sim.run(path, runs, seed=1, set=changes)
    lost = sum(batch.metrics[f"{side}.lost"].mean for side in ("blue", "red"))
    return batch.outcomes["blue"].p, batch.outcomes["red"].p, lost


def report(path: Path, runs: int, shows_all: bool) -> None:
    results = {name: fought(path, runs, plan) for name, plan in plans(sim.load(path))}
    ranked = sorted(results.items(), key=lambda pair: pair[1][1] - pair[1][0])
    for name, (won, lost, sunk) in [
        ("the commander", fought(path, runs, {})),
        *ranked[: None if shows_all else 3],
    ]:
        print(f"{path.stem:17}{name:20}wins {won:6.1%}  loses {lost:6.1%}  lead {won - lost:+7.1%}  sunk {sunk:.1f}")


def report_odds(path: Path, runs: int) -> None:
    """He must not get there by refusing battle, so a third more ships should win."""
    won, lost, sunk = fought(path, runs, {f"{FLAG}.count": 4, "sides.red.units.flag.count": 3})
    print(f"{path.stem:17}{'four against three':20}wins {won:6.1%}  loses {lost:6.1%}{'':16}sunk {sunk:.1f}")


def report_advice(path: Path, runs: int, search: int) -> None:
    found = sim.advise(path, "blue", search=search, runs=runs, seed=1)
    gain = f"{found.gain.diff:+.1%} ({found.gain.low:+.1%} to {found.gain.high:+.1%})" if found.gain else "nothing"
    print(f"{path.stem:17}gains {gain}  wins {found.after.won:.1%}  loses {found.after.lost:.1%}")
    for step in found.plan:
        print(f"{'':17}{step.worth.diff:+6.1%}  {step.words}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("matches", nargs="*", default=sorted(path.stem for path in MATCHES.glob("*.toml")))
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--all", action="store_true", help="show every plan")
    parser.add_argument("--advise", type=int, metavar="BATTLES", help="search each match with so many battles")
    asked = parser.parse_args()
    logging.disable(logging.WARNING)
    for path in (MATCHES / f"{name}.toml" for name in asked.matches):
        if asked.advise:
            report_advice(path, asked.runs, asked.advise)
        else:
            report(path, asked.runs, asked.all)
            report_odds(path, asked.runs)


if __name__ == "__main__":
    main()
