"""What-ifs on the duel, whose odds can be worked out on paper."""

import json
import math

import numpy as np
import pytest

import sim
from sim.study.statistics.differences import Moments, difference, doubling
from sim.study.statistics.intervals import errors_for_any_look, errors_for_one_look
from sim.study.statistics.scales import CHANCE
from tests.study.duels import BLUE_HIT, LOPSIDED_DUEL, RED_HIT, blue_wins
from tests.support import DUEL, assert_share


def test_pairing_gives_the_difference_of_two_plain_runs():
    found = sim.compare(DUEL, 3000, seed=1, variant="blue-first")
    baseline, what_if = (sim.run(DUEL, 3000, seed=1, variant=variant) for variant in ((), "blue-first"))
    assert found.baseline.digest == baseline.digest
    for name, own in found.variants["blue-first"].outcomes.items():
        assert own.diff == pytest.approx(what_if.outcomes[name].p - baseline.outcomes[name].p)
    for name, own in found.variants["blue-first"].metrics.items():
        assert own.diff == pytest.approx(what_if.metrics[name].mean - baseline.metrics[name].mean, abs=1e-9)


@pytest.mark.slow
def test_paired_intervals_are_unbiased_and_cover_at_their_rate():
    seeds, what_ifs = 200, []
    for seed in range(seeds):
        what_ifs.append(sim.compare(LOPSIDED_DUEL, 400, seed=seed, changes={BLUE_HIT: 0.4}).variants["with"])
    moves = [1 / (1 - (1 - hit) * 0.7) for hit in (0.3, 0.4)]
    for exact, found in (
        (blue_wins(0.4) - blue_wins(0.3), [own.outcomes["blue"] for own in what_ifs]),
        (30 * (moves[1] - moves[0]), [own.metrics["duration_s"] for own in what_ifs]),
    ):
        diffs = [own.diff for own in found]
        assert np.mean(diffs) == pytest.approx(exact, abs=4 * np.std(diffs) / math.sqrt(seeds))
        assert np.mean([own.low <= exact <= own.high for own in found]) == pytest.approx(0.95, abs=0.04)


def test_pairing_gains_what_theory_says():
    """On the same dice, better gunnery never loses a duel that was won, so each difference is 0 or 1."""
    before, after, runs = blue_wins(0.3), blue_wins(0.33), 100_000
    paired = sim.compare(LOPSIDED_DUEL, runs, seed=1, changes={BLUE_HIT: 0.33}).variants["with"].outcomes["blue"]
    apart = before * (1 - before) + after * (1 - after)
    gain = apart / (runs * ((paired.high - paired.low) / 2 / 1.96) ** 2)
    assert gain == pytest.approx(apart / ((after - before) * (1 - after + before)), rel=0.1)


def test_looking_again_and_again_keeps_the_false_alarm_rate():
    studies, dice = 1000, np.random.default_rng(1)
    paired, alarms, naive_alarms = Moments(studies), set(), set()
    for stage in doubling(100, 12_800):
        paired.add(dice.choice([-1.0, 0, 0, 1], (len(stage), studies)))
        for raised, errors in (
            (alarms, errors_for_any_look(stage.stop, 100)),
            (naive_alarms, errors_for_one_look(stage.stop)),
        ):
            raised.update(
                study for study in range(studies) if difference(paired.scatter(study), CHANCE.less(CHANCE), errors).sign
            )
    assert len(alarms) <= 0.05 * studies
    assert len(naive_alarms) > 0.15 * studies


@pytest.mark.slow
def test_a_change_that_favours_nobody_is_seldom_called_a_difference():
    """With no draws, a duel of equals is even at any hit chance."""
    even = {"set": {"rules.commit": "ticket"}, "changes": {"classes.gunboat.batteries.main.bands.0.hit": 0.6}}
    found = [sim.compare(DUEL, 4000, seed=seed, until_decided=True, **even).variants["with"] for seed in range(40)]
    assert sum(own.verdict != "within noise" for own in found) <= 0.05 * len(found)


def test_a_smaller_difference_is_fought_for_longer():
    large, small = (
        sim.compare(LOPSIDED_DUEL, seed=1, changes={BLUE_HIT: hit}, until_decided=True, tolerance=0)
        for hit in (0.6, 0.297)
    )
    assert (large.variants["with"].verdict, small.variants["with"].verdict) == ("higher", "lower")
    assert large.baseline.runs < small.baseline.runs < 100_000


def test_a_change_that_does_nothing_is_found_negligible():
    found = sim.compare(DUEL, seed=1, changes={"classes.gunboat.points": 5}, until_decided=True)
    assert found.variants["with"].verdict == "negligible"
    assert found.baseline.runs < 10_000


def test_only_shared_metrics_are_compared_and_a_sum_can_be_the_measure():
    changes = {"sides.blue.units.extra": {"class": "gunboat", "position": [0, 500]}}
    found = sim.compare(DUEL, 500, seed=1, changes=changes, measure="blue.lost + red.lost").variants["with"].metrics
    assert not any(name.startswith("blue.extra") for name in found)
    assert found["blue.lost + red.lost"].diff == pytest.approx(found["blue.lost"].diff + found["red.lost"].diff)


def test_the_command_takes_every_variant_unless_told_otherwise(weathergage):
    found = json.loads(weathergage("compare", DUEL, "--seed", 1, "--runs", 5000, "--json").out)
    assert [*found["variants"]] == ["by-ticket", "blue-first", "red-fighter"]
    assert_share(-found["variants"]["by-ticket"]["outcomes"]["draw"]["diff"], 0.09 / 0.51, 5000)
    text = weathergage("compare", DUEL, "--seed", 1, "--with", "duration=61").out
    assert "With \u201cTime limit: 61 min\u201d, the chance of a win for Blue stays at" in text
    assert "what-ifs" not in text


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--variant", "by-tiket"], "did you mean 'by-ticket'"),
        (["--with", "duraton=3"], "did you mean 'duration'"),
        (["--with", "duration"], "--with 'duration'"),
        (["--measure", "blu"], "did you mean 'blue'"),
        (["--tolerance", "-1"], "tolerance"),
        (["--no-variant"], "nothing to compare"),
    ],
)
def test_bad_input_is_refused(weathergage, flags, message):
    result = weathergage("compare", DUEL, *flags)
    assert (result.code, result.out) == (2, "")
    assert message in result.err


def test_every_count_has_an_interval_with_width():
    metrics = sim.compare(DUEL, 20, changes={"title": "The same"}, seed=1).variants["with"].metrics
    for name in ("lost", "aircraft_lost", "hits", "alpha.torpedoes_taken"):
        assert metrics[f"blue.{name}"].low < 0 < metrics[f"blue.{name}"].high


def test_a_difference_in_losses_stays_within_the_ships_that_came():
    """Blue never hits in the baseline and always does in the what-if, so one more red ship is lost every time."""
    keys = {"set": {BLUE_HIT: 0, RED_HIT: 0, "duration": 1}, "changes": {BLUE_HIT: 1}, "seed": 1}
    found = sim.compare(LOPSIDED_DUEL, 5, unknowns={"duration": "1..2"}, worlds=2, **keys)
    for metrics in (found.variants["with"].metrics, found.doubt.variants["with"].metrics):
        assert metrics["red.b.lost"].high == metrics["red.lost"].high == 1 < metrics["blue.hits"].high
    assert found.doubt.variants["with"].outcomes["undecided"].low == -1
