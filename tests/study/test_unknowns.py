"""Doubt about the inputs, where its effect on the duel is known."""

import json

import pytest
from scipy.integrate import quad

import sim
from sim.study.designs.unknowns import unknowns_of
from tests.study.duels import BLUE_HIT, LOPSIDED_DUEL, RED_HIT, blue_wins
from tests.support import DUEL, assert_share, shoot


def test_plain_odds_carry_the_doubt():
    found = sim.compare(LOPSIDED_DUEL, 2000, seed=1, unknowns={BLUE_HIT: "0.1..0.5"}, worlds=200)
    blue = found.doubt.baseline.outcomes["blue"]
    assert blue.low < quad(blue_wins, 0.1, 0.5)[0] / 0.4 < blue.high
    assert (blue.p05, blue.p95) == pytest.approx((blue_wins(0.12), blue_wins(0.48)), abs=0.04)


def test_dice_noise_is_not_taken_for_doubt():
    """Hull speed does nothing at rest. With 50 battles in a world, the dice alone would spread the odds 23 points."""
    found = sim.compare(LOPSIDED_DUEL, 50, seed=1, unknowns={"classes.first.max_speed": "10..20"}, worlds=200)
    blue = found.doubt.baseline.outcomes["blue"]
    assert blue.p95 - blue.p05 < 0.23 / 2


def test_the_share_of_worlds_that_keep_the_sign():
    """A hit chance of 0.4 is a gain wherever the guess is lower: three quarters of its range."""
    guess = {BLUE_HIT: {"uniform": [0.1, 0.5]}}
    found = sim.compare(LOPSIDED_DUEL, 800, seed=1, changes={BLUE_HIT: 0.4}, unknowns=guess, worlds=200)
    kept = found.doubt.variants["with"].keeps_sign
    assert kept.sign == 1
    assert kept.low < 0.75 < kept.high
    assert_share(kept.p, 0.75, 200)


def test_a_small_gain_in_every_world_is_not_lost_in_the_dice():
    """At first look most worlds have no battle that differs."""
    found = sim.compare(
        LOPSIDED_DUEL, 8000, seed=1, changes={BLUE_HIT: 0.303}, unknowns={RED_HIT: "0.2..0.4"}, worlds=30
    )
    kept = found.doubt.variants["with"].keeps_sign
    assert (kept.p, kept.high) == (1, 1)
    assert kept.unsettled < 0.2


def test_a_variant_keeps_its_own_figure():
    duel = sim.load(LOPSIDED_DUEL, set={"variants.tough": {"classes": {"first": {"life": 50}}}})
    doubt = sim.compare(duel, 50, seed=1, unknowns={"classes.first.life": "0.5..1"}, worlds=10).doubt
    assert doubt.variants["tough"].keeps_sign.p == 1


def test_figures_are_read_in_the_keys_unit():
    given = {"classes": {"first": {"max_speed": {"normal": ["37.04 km/h", "1 kn"]}}}, "duration": "1 h..2 h"}
    speed, duration = unknowns_of(LOPSIDED_DUEL, given)
    assert speed.spread.normal == pytest.approx((20, 1))
    assert duration.spread.uniform == (60, 120)


def test_a_whole_number_key_takes_each_value():
    (count,) = unknowns_of(LOPSIDED_DUEL, {"sides.blue.units.a.count": "1..3"})
    draws = count.draws(seed=1)
    assert_share([next(draws) for _ in range(3000)].count(3) / 3000, 1 / 3, 3000)


def test_a_model_constant_can_be_unknown():
    guess = {"rules.constants.control_error": {"triangular": [0.002, 0.006, 0.05]}}
    hits = sim.compare(shoot(), 50, seed=1, unknowns=guess, worlds=20).doubt.baseline.metrics["blue.hits"]
    assert hits.p95 > 1.5 * hits.p05


def test_a_normal_guess_is_cut_to_what_the_key_can_take():
    doubt = sim.compare(LOPSIDED_DUEL, 2, seed=1, unknowns={BLUE_HIT: {"normal": [0, 0.1]}}, worlds=60).doubt
    assert_share(doubt.redrawn / (doubt.redrawn + 60), 0.5, 120)


def test_a_study_file_and_a_flag_agree(weathergage, tmp_path):
    study = tmp_path / "study.toml"
    study.write_text(
        f"question = 'compare'\nscenario = '{DUEL}'\nseed = 1\nworlds = 5\nvariant = 'blue-first'\n"
        "[unknowns]\nclasses.gunboat.life = { uniform = [1, 3] }\n"
    )
    flags = ["--seed", 1, "--worlds", 5, "--variant", "blue-first", "--unknown", "classes.gunboat.life=1..3"]
    filed, flagged = (json.loads(weathergage("compare", *how, "--json").out) for how in ([study], [DUEL, *flags]))
    assert filed["doubt"] == flagged["doubt"]
    assert "a win for Blue rises in 100% of 5 worlds" in weathergage("compare", study).out


@pytest.mark.parametrize(
    ("guess", "message"),
    [
        ({BLUE_HIT: "0.5..1.5"}, "hit"),
        ({BLUE_HIT: "0.5..0.1"}, "low to high"),
        ({BLUE_HIT: 0.3}, "distribution"),
        ({BLUE_HIT: {"normal": [0.3, 1e4]}}, "narrow them"),
        ({BLUE_HIT: {"unifrom": [0, 1]}}, "did you mean 'uniform'"),
        ({"rules.constants.hase": "1..2"}, "did you mean 'haze'"),
        ({"rules.commit": {"uniform": ["barrier", "ticket"]}}, "not a number"),
    ],
)
def test_a_bad_guess_is_refused_before_any_battle(guess, message):
    with pytest.raises(sim.InputError, match=f"unknowns.*{message}"):
        sim.compare(LOPSIDED_DUEL, seed=1, unknowns=guess, progress=lambda *_: pytest.fail("a battle was fought"))
