"""Two still gunboats, whose odds can be worked out exactly from any state."""

from functools import cache
from math import comb

import pytest

import sim
from tests.support import CASES

GUNBOATS = CASES / "turning-point.toml"
HIT_KEY = "classes.gunboat.batteries.main.bands.0.hit"
LIFE, GUNS, HIT, MOVE_S = 4, 2, 0.1, 30


def binomial(shots, hit):
    return [comb(shots, hits) * hit**hits * (1 - hit) ** (shots - hits) for hits in range(shots + 1)]


@cache
def exact_odds(blue, red, blue_hit=HIT, red_hit=HIT):
    """From these lives, with no time limit."""
    if min(blue, red) <= 0:
        winner = "draw" if max(blue, red) <= 0 else "blue" if blue > 0 else "red"
        return {name: float(name == winner) for name in ("blue", "red", "draw")}
    steps = {
        (on_blue, on_red): by_red * by_blue
        for on_blue, by_red in enumerate(binomial(GUNS, red_hit))
        for on_red, by_blue in enumerate(binomial(GUNS, blue_hit))
    }
    moving = 1 - steps.pop((0, 0))
    after = [(p / moving, exact_odds(blue - step[0], red - step[1], blue_hit, red_hit)) for step, p in steps.items()]
    return {name: sum(p * odds[name] for p, odds in after) for name in ("blue", "red", "draw")}


def lives_at(replay, time_s):
    lives = {row["side"]: round(row["life"]) for row in replay.lives if row["time_s"] <= time_s}
    return lives["blue"], lives["red"]


def first_run_with(lives, time_s, seed=1):
    return next(run for run in range(500) if lives_at(sim.replay(GUNBOATS, run, seed=seed), time_s) == lives)


def assert_near(outcomes, exact, runs):
    """Within four standard errors."""
    for name, p in exact.items():
        assert outcomes[name].p == pytest.approx(p, abs=4 * (p * (1 - p) / runs) ** 0.5 + 1e-9), name
