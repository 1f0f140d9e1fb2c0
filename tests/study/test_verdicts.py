"""A verdict allows for how many things were looked at, and does not take a stand-off for a fair fight."""

import re
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import sim
from sim.report.pieces import Words
from sim.report.results import report_on
from sim.study.questions.price import Price
from sim.study.questions.sweep import SweepPoint
from sim.study.statistics.estimates import wilson
from sim.study.statistics.intervals import is_ahead
from tests.study.duels import BLUE_HIT, LOPSIDED_DUEL
from tests.support import DUEL, armed, one_on_one

OUT_OF_REACH = one_on_one(armed(), armed(), apart=90_000, duration=2)


def words(result):
    return " ".join(piece.text for piece in report_on(result) if isinstance(piece, Words))


def grid_of(sweep, chances, random):
    """The sweep as if blue had these chances over a grid, and red the rest, with 100 battles at each point."""
    points = []
    for number, ((x, y), wins) in enumerate(np.ndenumerate(random.binomial(100, chances))):
        counts = {"blue": int(wins), "red": 100 - int(wins), "draw": 0, "undecided": 0}
        points.append(SweepPoint(number, {"x": x, "y": y}, 100, {name: wilson(n, 100) for name, n in counts.items()}))
    return replace(sweep, points=points)


@pytest.mark.parametrize("questions", [1, 100])
def test_a_lead_is_judged_by_the_exact_sign_test(questions):
    for battles in (1, 6, 13, 60):
        for wins in range(battles + 1):
            chance = stats.binom.sf(wins - 1, battles, 0.5)
            assert is_ahead(wins, battles - wins, questions) == (chance <= 0.025 / questions)


def test_a_sweep_of_idle_factors_seldom_finds_a_change_and_a_real_one_is_found():
    sweep, random = sim.sweep(DUEL, {"duration": [1]}, 1, seed=1), np.random.default_rng(1)
    idle = [words(grid_of(sweep, np.full((10, 10), 0.5), random)) for _ in range(60)]
    assert np.mean(["The fight is fair along" in text or "is fair when" in text for text in idle]) <= 0.05
    assert np.mean(["may be chance" not in text for text in idle]) <= 0.05
    real = words(grid_of(sweep, np.linspace([0.2] * 10, [0.8] * 10, 10), random))
    assert re.search("fair along a line.* when the x is about [45]", real)
    assert "may be chance" not in real


@pytest.mark.slow
def test_many_idle_what_ifs_seldom_give_any_verdict():
    """With no draws a duel of equals is even at any hit chance, though the hit chance stirs every battle."""
    bands = ([{"to": 4000, "hit": hit, "damage": 1}] for hit in np.linspace(0.03, 0.12, 10).tolist())
    variants = {f"variants.v{n}.classes.gunboat.batteries.main.bands": own for n, own in enumerate(bands)}
    duel = sim.load(DUEL, set={"rules.commit": "ticket", **variants})
    names, alarms, misses = [f"v{n}" for n in range(10)], 0, 0
    for seed in range(20):
        found = sim.compare(duel, 200, variant=names, seed=seed, workers=1)
        alarms += any(own.verdict != "within noise" or "red.lost" in own.clear for own in found.variants.values())
        misses += any(own.outcomes["blue"].sign for own in found.variants.values())
    assert alarms <= 2 < misses


def test_a_real_difference_is_clear_among_many():
    what_if = sim.compare(LOPSIDED_DUEL, 500, changes={BLUE_HIT: 0.6}, seed=1).variants["with"]
    assert {"blue", "red.lost", "duration_s"} <= {*what_if.clear}
    assert "undecided" not in what_if.clear


def test_the_ends_of_many_like_prices_are_not_told_apart():
    """These ends are 2.2 standard errors each from the middle: clear for one pair, but usual among twenty."""
    found = sim.price(LOPSIDED_DUEL, matches=50, runs=2, ships=2, seed=1)
    ends = {"dear": Price(111, 101.2, 120.8, 0), "cheap": Price(89, 79.2, 98.8, 0)}
    middling = {f"like{n}": Price(100, 90.2, 109.8, 0) for n in range(18)}
    assert "Fair prices run" in words(replace(found, classes=ends))
    assert "cannot tell" in words(replace(found, classes=ends | middling))


def test_a_run_does_not_make_much_of_a_narrow_lead():
    batch = sim.run(DUEL, 100, seed=1)
    for blue, is_noise in ((55, True), (65, False)):
        outcomes = batch.outcomes | {"blue": wilson(blue, 100), "red": wilson(100 - blue, 100), "draw": wilson(0, 100)}
        assert ("is within the noise" in words(replace(batch, outcomes=outcomes))) == is_noise


@pytest.mark.parametrize(("judged", "shares"), [("undecided", (0, 1)), ("points", (1, 0))])
def test_tactics_does_not_call_a_stand_off_fair(judged, shares):
    found = sim.tactics(OUT_OF_REACH, runs=10, seed=1, set={"victory.at_time_limit": judged})
    assert (found.value, (found.draw, found.undecided)) == (0.5, shares)
    assert "nobody wins 100% of the battles" in words(found)
    assert "favours" not in words(found)
    assert "do not record how many" in words(replace(found, draw=None, undecided=None))


@pytest.mark.parametrize(
    ("question", "arguments", "said"),
    [
        (sim.run, {}, "wins say little"),
        (sim.compare, {"changes": {"duration": 3}}, "Nobody wins 100%"),
        (sim.sweep, {"factors": ["duration=1,2"]}, "At every point, most battles are undecided"),
        (sim.balance, {"vary": "duration=1..2", "side": "blue"}, "Nobody won a battle"),
        (sim.price, {"matches": 50, "ships": 2, "measure": "blue"}, "100% of the battles were undecided"),
    ],
)
def test_every_question_says_when_nobody_wins(question, arguments, said):
    assert said in words(question(OUT_OF_REACH, runs=4, seed=1, **arguments))
