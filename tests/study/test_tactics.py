import numpy as np
import pytest

import sim
from sim.study.statistics.games import Game, solve
from tests.support import DUEL, armed, one_on_one, ship

# Rock, paper and scissors for stakes of 1, 2 and 3: each is played in proportion to the stake between the other two.
STAKES = np.array([[0, -1, 2], [1, 0, -3], [-2, 3, 0]])


def chances(means, runs):
    means = np.array(means)
    return Game(means, means * (1 - means), runs, 0, 1)


@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
def test_the_solver_finds_a_known_mixed_equilibrium(scale):
    value, mix = solve(scale * (STAKES + 5.0))
    assert value == pytest.approx(5 * scale)
    assert mix == pytest.approx([3 / 6, 2 / 6, 1 / 6])


@pytest.mark.parametrize("table", [0.5 + STAKES / 8, np.full((2, 8), 0.5)])
def test_the_interval_covers_the_value_even_among_ties(table):
    random = np.random.default_rng(1)
    games = [chances(random.binomial(100, table) / 100, 100) for _ in range(100)]
    assert np.mean([game.assured() <= 0.5 <= -game.reversed().assured() for game in games]) >= 0.95


def test_a_plan_is_dominated_by_a_mix_but_not_by_noise():
    table = [[0.9, 0.1], [0.1, 0.9], [0.4, 0.4], [0.6, 0.39]]
    assert [chances(table, 10_000).is_dominated(row) for row in range(4)] == [False, False, True, False]
    assert not chances(table, 20).is_dominated(2)


def test_hide_and_seek_is_played_in_inverse_proportion_to_the_chance_of_a_hit():
    """One shot, which hits with chance 0.6 in the south and 0.3 in the north, if blue has guessed right."""
    bands = [{"to": 2500, "hit": 0.6, "damage": 1}, {"to": 4000, "hit": 0.3, "damage": 1}]
    battle = one_on_one(ship(batteries={"main": {"mounts": 1, "bands": bands}}), ship(), duration=0.5)
    options = {
        "blue": {"units.a.position": [[0, 0], [0, 20_000], [0, 90_000]]},
        "red": {"units.b.position": [[2000, 0], [3000, 20_000]]},
    }
    found = sim.tactics(battle, options, measure="blue.hits", side="blue", runs=20_000, seed=1)

    assert found.low < 0.6 * 0.3 / (0.6 + 0.3) < found.high < found.low + 0.03
    assert [plan.share for plan in found.plans["blue"].values()] == pytest.approx([1 / 3, 2 / 3, 0], abs=0.02)
    assert [plan.share for plan in found.plans["red"].values()] == pytest.approx([1 / 3, 2 / 3], abs=0.02)
    assert [plan.dominated for plan in found.plans["blue"].values()] == [False, False, True]


def test_by_default_the_faster_ship_with_the_longer_guns_stands_off_and_wins():
    battle = one_on_one(armed(0.3, to=10_000, life=3, max_speed=30), armed(to=4000, life=3), apart=9000)
    found = sim.tactics(battle, side="red", runs=50, seed=1)
    ranges = [f"engage, at {yards} yd" for yards in (3000, 6000, 9000)]
    assert list(found.plans["blue"]) == [*ranges, "hold", "withdraw"]
    assert found.value == 0 < found.high < 0.2
    assert found.plans["blue"]["withdraw"].dominated


def test_the_command_finds_a_mirror_fair_and_names_an_idle_option(weathergage):
    options = ["--option", "blue.targeting=nearest,spread", "--option", "red.doctrine=hold"]
    printed = weathergage("tactics", DUEL, *options, "--seed", 1).out
    assert "When both play well the battle favours neither side" in printed
    assert "The choice of targets of Blue made no difference" in printed


def test_a_unit_that_overrides_its_side_is_pointed_out():
    found = sim.tactics(DUEL, runs=2, seed=1, set={"sides.red.units.bravo.doctrine": "hold"})
    assert "Some squadrons or units of Red keep their own doctrine, whatever the plan." in found.warnings


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"options": ["bleu.doctrine=hold"]}, "did you mean 'blue'"),
        ({"options": ["blue.doctrine=hold,charge"]}, "charge"),
        ({"options": ["blue.preferred_range=1..9"]}, "list a key's choices"),
        ({"options": {"blue": {"preferred_range": range(101)}}}, "past the limit"),
        ({"measure": "blue.lost"}, "who wants blue.lost high"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(sim.InputError, match=message):
        sim.tactics(DUEL, **arguments)
