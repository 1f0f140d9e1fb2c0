"""Holds `builds` to a game whose odds are worked out exactly: python experiments/builds_search.py"""

from functools import cache
from itertools import product
from pathlib import Path
from statistics import fmean

import numpy as np

import sim

# Each class's points, and the most that she may roll on a d6 to hit. They are listed as they are lost, cheapest first.
CLASSES = {"launch": (2, 1), "sloop": (4, 2), "frigate": (5, 3), "liner": (7, 5)}
GAME = sim.load(
    Path(__file__).parent / "games" / "pooled-hits.toml",
    set={
        f"classes.{name}": {"life": 1, "points": points, "values": {"number": number}}
        for name, (points, number) in CLASSES.items()
    },
)
BUDGETS, SEEDS = (30, 50), range(3)


def dice_of(ships):
    return tuple(number for name, (_, number) in CLASSES.items() for _ in range(ships.get(name, 0)))


@cache
def hits_by(dice):
    return np.convolve(hits_by(dice[1:]), [1 - dice[0] / 6, dice[0] / 6]) if dice else np.ones(1)


@cache
def score(own, rival):
    """A round with no hits changes nothing, so it is left out."""
    if not (own and rival):
        return (1 + bool(own) - bool(rival)) / 2
    given, taken = hits_by(own), hits_by(rival)
    rounds = [*product(range(len(given)), range(len(taken)))][1:]
    total = sum(given[hit] * taken[lost] * score(own[lost:], rival[hit:]) for hit, lost in rounds)
    return total / (1 - given[0] * taken[0])


def exact_payoff(ships, found):
    return sum(own.share * score(dice_of(ships), dice_of(own.ships)) for own in found.fleets)


def best_payoff(found):
    """Of any fleet at all against the mix that was found. One more launch never hurts, so they take up the change."""
    (cheapest, (least, _)), *others = CLASSES.items()
    budget, best = int(found.budget), 0
    for counts in product(*(range(budget // points + 1) for _, (points, _) in others)):
        if (left := budget - sum(count * points for count, (_, (points, _)) in zip(counts, others, strict=True))) >= 0:
            ships = {name: count for (name, _), count in zip(others, counts, strict=True)} | {cheapest: left // least}
            best = max(best, exact_payoff(ships, found))
    return best


if __name__ == "__main__":
    for budget in BUDGETS:
        studies = [sim.builds(GAME, budget, [*CLASSES], seed=seed, workers=1) for seed in SEEDS]
        best = [*map(best_payoff, studies)]
        held = [own.low <= exact_payoff(own.ships, each) <= own.high for each in studies for own in each.rivals]
        print(
            f"budget {budget}: tried {fmean(own.fleets_tried for own in studies):.0f} fleets in "
            f"{fmean(own.battles for own in studies):,.0f} battles; the best reply scores {fmean(best):.1%}, and at "
            f"worst {max(best):.1%}; {sum(held)} of {len(held)} rivals' intervals held",
            flush=True,
        )
