"""Searches whose answers can be worked out on paper."""

import json
import math

import numpy as np
import pytest

import sim
from sim.study.statistics.crossing import CrossingSearch
from tests.study.duels import BLUE_HIT, LOPSIDED_DUEL
from tests.support import DUEL, assert_share

ANY_HIT = f"{BLUE_HIT}=0.02..0.98"
BOTH_HIT = "classes.gunboat.batteries.main.bands.0.hit"


@pytest.mark.parametrize(
    ("arguments", "exact"),
    [
        ({"side": "blue"}, 0.3),
        # Red fires first, so the duel is fair when 0.7 h = 0.3.
        ({"side": "blue", "set": {"rules.commit": "ticket", "rules.ticket_order": ["red", "blue"]}}, 0.3 / 0.7),
        ({"side": "red", "target": 0.25}, 0.9 / (0.7 + 0.9)),  # 0.7 h = 3 * 0.3 (1 - h)
        ({"measure": "duration_s", "target": 50}, 1 - 0.4 / 0.7),  # 30 s / (1 - 0.7 (1 - h))
    ],
)
def test_the_exact_hit_chance_is_found_with_far_fewer_battles_than_a_grid(arguments, exact):
    found = sim.balance(LOPSIDED_DUEL, ANY_HIT, runs=20_000, seed=1, **arguments)
    half_width = (found.high - found.low) / 2
    assert half_width < 0.02
    assert found.value == pytest.approx(exact, abs=2 * half_width)
    assert found.share == pytest.approx(found.target, rel=0.02)
    assert found.runs < 20_000 * (0.96 / half_width) / 8


@pytest.mark.parametrize(("shares_dice", "most"), [(True, 0.975), (False, 0.999)])
def test_the_interval_covers_at_its_rate(shares_dice, most):
    """The chance is value cubed. A change that stirs the whole battle is as good as fresh dice, and errs wide."""
    dice, runs, searches, covered = np.random.default_rng(1), 2000, 1000, 0
    for _ in range(searches):
        rolls = dice.random(runs)

        def miss(value, rolls=rolls):
            wins = (rolls < value**3).sum() if shares_dice else dice.binomial(runs, value**3)
            return (wins - runs / 2) / math.sqrt(runs / 4)

        found = CrossingSearch(miss, 0.0, 1.0, is_whole=False).crossing()
        covered += found.low <= 0.5 ** (1 / 3) <= found.high
    assert 0.93 <= covered / searches <= most


def test_a_whole_number_key_shows_both_neighbours():
    """With n guns, blue's salvo hits with chance 1 - 0.9**n, which passes red's 0.3 between 3 and 4."""
    mounts = "classes.first.batteries.main.mounts=1..12"
    found = sim.balance(LOPSIDED_DUEL, mounts, "blue", seed=1, set={BLUE_HIT: 0.1})
    assert ([own.value for own in found.neighbours], found.value, found.low, found.high) == ([3, 4], 3, 3, 4)
    for own in found.neighbours:
        blue, red = (1 - 0.9**own.value) * 0.7, 0.3 * 0.9**own.value
        assert_share(own.share, blue / (blue + red), own.runs * (1 - own.draw))


def test_a_step_is_reported_as_one():
    """Any life over 1 takes a second hit."""
    found = sim.balance(LOPSIDED_DUEL, "classes.first.life=0.5..1.9", "blue", 0.6, runs=2000, seed=1)
    assert [own.value for own in found.neighbours] == pytest.approx([1, 1], abs=0.001)
    assert found.neighbours[0].high < 0.6 < found.neighbours[1].low


def test_a_target_between_two_ends_that_both_miss_is_found():
    found = CrossingSearch(lambda value: 50 - 2000 * (value - 0.5) ** 2, 0.0, 1.0, is_whole=False).crossing()
    assert found.value == pytest.approx(0.5 - math.sqrt(50 / 2000), abs=0.001)


def test_a_target_out_of_reach_is_said_to_be(weathergage):
    command = ("balance", DUEL, "--vary", f"{BOTH_HIT}=0.1..0.9", "--side", "blue", "--target", 0.8, "--seed", 1)
    found = json.loads(weathergage(*command, "--json").out)
    assert (found["value"], found["low"], found["high"]) == (None, None, None)
    assert_share(found["share"], 0.5, found["runs"] / 10)
    assert "was found that" in weathergage(*command).out


def test_undecided_battles_bring_a_warning(weathergage):
    flags = ("--vary", f"{BOTH_HIT}=0..0.1", "--side", "blue", "--set", "duration=1 move", "--seed", 1, "--runs", 500)
    assert "Most battles there are undecided" in weathergage("balance", DUEL, *flags).out


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--side", "blue"], "vary: is missing"),
        (["--vary", "duration=9..3", "--side", "blue"], "empty"),
        (["--vary", "duration=3,9", "--side", "blue"], "LOW..HIGH"),
        (["--vary", "duration=3..9"], "give either a side"),
        (["--vary", "duration=3..9", "--side", "blu"], "did you mean 'blue'"),
        (["--vary", "duration=3..9", "--side", "blue", "--target", 50], "between 0 and 1"),
        (["--vary", "duration=3..9", "--measure", "red.lost"], "target: is missing"),
    ],
)
def test_bad_input_is_refused(weathergage, flags, message):
    result = weathergage("balance", DUEL, *flags)
    assert (result.code, result.out) == (2, "")
    assert message in result.err
