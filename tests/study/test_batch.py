import numpy as np
import pytest
from scipy import stats

import sim
from sim.engine.layout import lay_out
from sim.study.statistics.estimates import MOST_EXACT_VALUES, Distribution, summaries_of, wilson
from sim.study.statistics.scales import Scale, scales_of
from tests.support import DUEL, assert_share, one_on_one, scenario, ship, side, unit


@pytest.mark.parametrize(("wins", "runs"), [(0, 10), (3, 10), (10, 10), (412, 1000)])
def test_odds_have_wilsons_interval(wins, runs):
    odds = wilson(wins, runs)
    assert (odds.low, odds.high) == pytest.approx(stats.binomtest(wins, runs).proportion_ci(method="wilson"))


def gathered(sample, pieces):
    distribution = Distribution()
    for piece in np.array_split(sample, pieces):
        distribution.add(piece)
    return distribution


def test_a_mean_that_leans_neither_way_has_students_interval_and_exact_percentiles():
    sample = stats.norm.ppf(np.arange(1, 41) / 41, 100, 10)
    estimate = gathered(sample, 3).summary().estimate(Scale(least=-np.inf))
    assert (estimate.low, estimate.high) == pytest.approx(stats.ttest_1samp(sample, 0).confidence_interval())
    assert [estimate.p05, estimate.p50, estimate.p95] == list(
        np.quantile(sample, [0.05, 0.5, 0.95], method="inverted_cdf")
    )


def test_many_distinct_values_are_held_to_four_digits_in_flat_memory():
    sample = np.random.default_rng(1).uniform(1, 9, 30 * MOST_EXACT_VALUES)
    distribution = gathered(sample, 20)
    assert len(distribution.values) <= 8001
    assert distribution.percentile(0.5) == pytest.approx(np.median(sample), abs=0.0006)
    assert distribution.mean == pytest.approx(sample.mean(), rel=1e-12)


def test_run_k_replays_as_it_was_fought_however_long_the_batch():
    seconds = [sim.replay(DUEL, run, seed=9).metrics["duration_s"] for run in range(12)]
    for runs in (5, 12):
        assert sim.run(DUEL, runs, seed=9).metrics["duration_s"].mean == pytest.approx(np.mean(seconds[:runs]))


def test_a_drawn_seed_repeats_the_batch_and_another_does_not():
    batch = sim.run(DUEL, 200)
    assert sim.run(DUEL, 200, seed=batch.seed).digest == batch.digest != sim.run(DUEL, 200, seed=batch.seed + 1).digest


def test_unit_ticks_count_each_living_unit_in_each_tick():
    assert sim.run(one_on_one(ship(), ship(), duration=10), 7).unit_ticks == 2 * 20 * 7


def test_progress_counts_up_to_the_runs_asked_for():
    done = []
    sim.run(DUEL, 20_000, progress=lambda battles, total: done.append(battles))
    assert done == sorted(set(done))
    assert (len(done) > 1, done[-1]) == (True, 20_000)


@pytest.mark.parametrize("bad", [{"runs": 0}, {"runs": 1.5}, {"seed": -1}, {"workers": 0}, {"engine": "simpi"}])
def test_a_bad_option_is_refused_by_name(bad):
    with pytest.raises(sim.InputError, match=next(iter(bad))):
        sim.run(DUEL, **bad)


def test_a_batch_stops_near_the_fewest_runs_that_give_its_precision():
    batch = sim.run(DUEL, precision=0.01, seed=1)
    assert all(max(odds.high - odds.p, odds.p - odds.low) <= 0.01 for odds in batch.outcomes.values())
    win = 0.7 / 1.7
    assert batch.runs == pytest.approx(1.96**2 * win * (1 - win) / 0.01**2, rel=0.1)
    assert batch.digest == sim.run(DUEL, batch.runs, seed=1).digest
    assert sim.run(DUEL, 250, precision=0.01).runs == 250


@pytest.mark.slow
def test_intervals_cover_at_their_stated_rate_when_the_batch_stops_itself():
    duel, trials = sim.load(DUEL), 300
    draws = (sim.run(duel, precision=0.05, seed=seed, workers=1).outcomes["draw"] for seed in range(trials))
    assert_share(sum(odds.low <= 0.3 / 1.7 <= odds.high for odds in draws) / trials, 0.95, trials)


def test_metrics_summed_all_at_once_match_those_gathered_in_pieces():
    samples = np.random.default_rng(1).poisson(30, (3, 60)).astype(float)
    for summary, sample in zip(summaries_of(samples), samples, strict=True):
        assert vars(summary.estimate(Scale())) == pytest.approx(vars(gathered(sample, 4).summary().estimate(Scale())))


def test_a_loss_that_was_never_seen_is_not_ruled_out():
    metrics = sim.run(DUEL, 50, seed=1, set={"classes.gunboat.batteries.main.bands.0.hit": 1e-9}).metrics
    assert metrics["blue.lost"].mean == 0
    assert metrics["blue.lost"].high == metrics["blue.alpha.lost"].high > 0


def test_a_count_that_was_never_seen_reaches_as_high_as_an_unseen_chance():
    metrics = sim.run(one_on_one(ship(), ship(), duration=1), 50, seed=1).metrics
    unseen = stats.binomtest(0, 50).proportion_ci(method="wilson").high
    for name in ("torpedo_hits", "aircraft_lost", "hits", "a.bombs_taken"):
        assert (metrics[f"blue.{name}"].low, metrics[f"blue.{name}"].high) == pytest.approx((0, unseen))
    assert (metrics["duration_s"].low, metrics["duration_s"].high) == pytest.approx((60 * (1 - unseen), 60))


def test_losses_reach_no_higher_than_the_ships_and_aircraft_that_came():
    flight = unit("sbd", count=3, north=9000)
    sides = {"blue": side(a=unit("drake", count=2)), "red": side(strike=flight)}
    names = ("blue", "blue.a-1.lost", "blue.lost", "red.lost", "red.strike.lost", "red.aircraft_lost + blue.lost")
    scales = scales_of(lay_out(scenario(sides=sides, rules={"fire": "ballistic"})), names[-1:])
    assert [scales[name].most for name in names] == [1, 1, 2, 0, 3, 5]


def test_processes_given_by_a_generator_join_every_battle():
    joined = []

    def watch(umpire):
        joined.append(umpire)
        yield umpire.barrier

    sim.run(DUEL, 5, seed=1, processes=(process for process in [watch]))
    assert len(joined) == 5
