"""The test that `price` makes of its own prices."""

import math
from dataclasses import replace

import numpy as np
import pytest

import sim
from sim.report.pieces import Words
from sim.report.results import report_on
from sim.study.statistics.fairness import Contests, fairness_of
from sim.study.statistics.price_fit import Fit
from tests.support import CASES, DUEL, ROOT, armed

BATTLES = 40
NAMES = ["a", "b", "c"]
LIKE_PRICES = Fit(np.ones(3), np.full(3, 0.01), edge=0.0, steepness=5.0, is_clear_of_noise=True)
MIXED = [[2, 1, 1], [1, 1, 2]]


def duel(first, second, numbers=(4, 4)):
    return np.eye(3, dtype=int)[[first, second]] * np.array(numbers)[:, None]


def judged(fleets, chances, random, fit=LIKE_PRICES):
    """Contests in which the first fleet wins by these true chances."""
    scores = random.binomial(BATTLES, chances) / BATTLES
    contests = Contests(np.array(fleets), scores, scores * (1 - scores) / (BATTLES - 1))
    return fairness_of(contests, BATTLES, fit, NAMES, len(NAMES))


def opening(found):
    (answer,) = (own.text for own in report_on(found) if isinstance(own, Words) and own.role == "answer")
    return answer.partition(". ")[0]


def lopsided(fairness):
    return {(own.winner, own.loser) for own in fairness.pairs if own.lopsided}


@pytest.fixture(scope="module")
def three_ways():
    return sim.price(CASES / "three-ways.toml", matches=100, runs=10, seed=1)


def test_the_miss_leaves_out_the_dice_and_its_interval_holds_the_truth():
    """Chances spread evenly within 0.3 of a half miss it by 0.3 / sqrt(3), as a root mean square."""
    random, truth = np.random.default_rng(1), 0.3 / math.sqrt(3)
    found = [judged([MIXED] * 40, random.uniform(0.2, 0.8, 40), random).mixed for _ in range(300)]
    assert np.mean([own.miss**2 for own in found]) == pytest.approx(truth**2, rel=0.04)
    assert 0.91 <= np.mean([own.low <= truth <= own.high for own in found]) <= 0.98


def test_even_chances_are_found_fair_whatever_the_dice_do():
    random, fleets = np.random.default_rng(1), [duel(0, 1), duel(1, 2), duel(2, 0), MIXED] * 10
    assert {judged(fleets, np.full(40, 0.5), random).verdict for _ in range(100)} == {"fair"}


def test_a_pair_that_the_rest_leave_lopsided_is_named():
    fleets, chances = [duel(0, 1), duel(1, 2), duel(2, 0)] * 3, [0.02, 0.5, 0.5] * 3
    found = judged(fleets, chances, np.random.default_rng(1))
    assert (found.verdict, lopsided(found), found.cycle) == ("unfair", {("b", "a")}, [])


def test_a_win_that_a_little_cost_explains_is_not_held_against_the_prices():
    """So steep a curve gives 21 ships nine wins in ten over 20."""
    steep, chance = replace(LIKE_PRICES, steepness=45.0), 1 / (1 + (20 / 21) ** 45)
    fleets = [duel(0, 1, (21, 20)), duel(1, 2, (21, 20)), duel(2, 0, (21, 20))] * 5
    found = judged(fleets, [chance] * 15, np.random.default_rng(1), steep)
    assert (found.verdict, lopsided(found)) == ("fair", set())


def test_a_cycle_is_named_though_cost_says_nothing():
    blind = replace(LIKE_PRICES, margins=np.full(3, np.inf), is_clear_of_noise=False)
    found = judged([duel(0, 1), duel(1, 2), duel(2, 0)], [1, 1, 1], np.random.default_rng(1), blind)
    assert (found.verdict, lopsided(found)) == ("unfair", {("a", "b"), ("b", "c"), ("c", "a")})


def test_classes_that_each_cannot_hurt_the_one_before_make_a_cycle(three_ways):
    """The monitor has no unit in the file, and is priced all the same."""
    assert lopsided(three_ways.fairness) == {("ram", "raider"), ("raider", "monitor"), ("monitor", "ram")}
    assert " ".join(three_ways.fairness.cycle) in "ram raider monitor ram raider"
    assert three_ways.fairness.one_class.miss > 0.4


def test_the_opening_sentence_says_how_the_prices_failed(three_ways):
    assert opening(three_ways).startswith("These prices failed their own test")
    assert "Ram beats Raider" in opening(three_ways).replace(", which", "")
    no_cycle = replace(three_ways.fairness, cycle=[])
    worst = no_cycle.pairs[0]
    bane = next(own.winner for own in no_cycle.pairs if own.loser == worst.winner)
    both_ways = opening(replace(three_ways, fairness=no_cycle))
    one_way = opening(replace(three_ways, fairness=replace(no_cycle, pairs=[worst])))
    assert all(f"{worst.winner.title()} beats {worst.loser.title()} with" in own for own in (both_ways, one_way))
    assert both_ways.endswith(f"against {bane.title()}")
    assert "and yet" not in one_way
    assert "the better typically scores" in opening(replace(three_ways, fairness=replace(no_cycle, pairs=[])))
    assert "could not show" in opening(replace(three_ways, fairness=replace(no_cycle, verdict="unsure")))


@pytest.mark.parametrize("seed", range(3))
def test_like_classes_do_not_fail_though_one_side_of_the_table_is_the_better(seed):
    like = {f"classes.{name}": armed(0.3, life=3) for name in NAMES}
    first_shot = {"rules.commit": "ticket", "rules.ticket_order": ["blue", "red"]}
    found = sim.price(DUEL, NAMES, matches=100, runs=20, seed=seed, set=like | first_shot)
    assert (lopsided(found.fairness), found.edge > 0) == (set(), True)
    assert found.fairness.verdict != "unfair"
    assert "failed" not in opening(found)


def test_a_game_with_no_map_is_priced_by_the_square_law():
    """Hits are pooled, and a cruiser hits on 3 where a destroyer does on 2."""
    found = sim.price(ROOT / "experiments" / "games" / "pooled-hits.toml", ships=16, matches=150, seed=1)
    assert found.classes["cruiser"].points / found.classes["destroyer"].points == pytest.approx(1.5**0.5, rel=0.05)
    assert found.fairness.verdict == "fair"
