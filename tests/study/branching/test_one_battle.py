import math

import numpy as np
import pytest

import sim
from sim.study.branching.origins import Onward, Parents
from tests.study.branching.gunboats import GUNBOATS, MOVE_S, assert_near, exact_odds, first_run_with, lives_at
from tests.support import armed, events_of, one_on_one, scenario, ship, side, unit


def before(replay, time_s):
    return [event for event in replay.events if event["time_s"] <= time_s]


@pytest.mark.parametrize("lives", [(4, 4), (3, 1), (2, 3)])
def test_the_odds_from_a_moment_are_those_of_its_state(lives):
    found = sim.branch(GUNBOATS, 20_000, run=first_run_with(lives, 180), at=3, seed=1)
    assert_near(found.outcomes, exact_odds(*lives), found.runs)
    assert (found.effective_runs, found.at_s, found.chance) == (20_000, 180, None)
    assert found.metrics["duration_s"].p05 > 180
    assert found.metrics["blue.ship.life"].p95 <= lives[0]


def test_a_time_within_a_move_is_taken_back_to_its_start():
    digests = {sim.branch(GUNBOATS, 50, run=2, at=at, seed=1).digest for at in (2, "2 min 20 s", "4 moves")}
    assert len(digests) == 1


@pytest.mark.parametrize(("name", "time_s"), [("coronel", 3000), ("midway", 4 * 3600)])
def test_a_branch_keeps_the_past_and_has_a_future_of_its_own(name, time_s):
    parent, found = sim.replay(name, 1, seed=5), sim.branch(name, 2, run=1, at=time_s / 60, seed=5)
    first, second = found.replay(0), found.replay(1)
    assert before(first, time_s) == before(second, time_s) == before(parent, time_s)
    assert len({str(own.events) for own in (parent, first, second)}) == 3
    for metric, estimate in found.metrics.items():
        assert estimate.mean == pytest.approx((first.metrics[metric] + second.metrics[metric]) / 2)


def test_the_hit_that_was_rolled_ahead_is_rolled_afresh():
    target = one_on_one(armed(hit=0.2), ship())
    run = next(run for run in range(99) if sim.replay(target, run, seed=1).metrics["duration_s"] > 90)
    lasted = sim.branch(target, 4000, run=run, at=1, seed=1).metrics["duration_s"]
    assert lasted.low < 60 + MOVE_S / 0.2 < lasted.high
    assert lasted.p05 == 60 + MOVE_S


@pytest.mark.parametrize(
    "keys",
    [
        {"arrives": {"uniform": [0, 20]}},
        {"orders": [{"at": 0, "fire": False}, {"at": {"uniform": [0, 20]}, "fire": True}]},
        {"orders": [{"at": 0, "fire": False}, {"at": 0, "delay": {"uniform": [0, 20]}, "fire": True}]},
    ],
)
def test_a_time_yet_to_come_is_drawn_afresh_given_that_it_has_not_come(keys):
    late = one_on_one(armed(), ship(), blue_keys=keys)
    run = next(run for run in range(99) if sim.replay(late, run, seed=1).metrics["duration_s"] > 700)
    lasted = sim.branch(late, 4000, run=run, at=10, seed=1).metrics["duration_s"]
    # It comes at the first tick after a time uniform from 10 to 20 minutes, and she fires in the move that follows.
    assert lasted.low < 900 + MOVE_S / 2 + MOVE_S < lasted.high
    assert (lasted.p05, lasted.p95) == pytest.approx((660, 1200), abs=MOVE_S)


def test_only_a_ship_that_has_yet_to_come_is_placed_afresh():
    somewhere = {"position": [{"uniform": [0, 1000]}, 0], "heading": {"uniform": [0, 90]}}
    sides = {
        "blue": side(early=unit("hulk") | somewhere, late=unit("hulk", arrives=5) | somewhere),
        "red": side(b=unit("hulk", 9000)),
    }
    found = sim.branch(scenario(classes={"hulk": ship()}, sides=sides, duration=6), 2, at=2, seed=1)
    stations = [
        {row["unit"]: (row["x_yd"], row["heading_deg"]) for row in found.replay(run).track} for run in range(20)
    ]
    assert len({own["early"] for own in stations}) == 1
    assert len({own["late"] for own in stations}) == 20
    assert all(0 <= own["late"][0] <= 1000 and 0 <= own["late"][1] <= 90 for own in stations)


@pytest.mark.parametrize(("name", "minutes"), [("coronel", 50), ("denmark-strait", 8)])
def test_over_many_parents_the_branches_are_like_whole_battles(name, minutes):
    """The law of total probability. It fails if a branch forgets, or counts twice, anything that had built up."""
    loaded, runs = sim.load(name), 1500
    each = Parents(np.arange(runs)[:, None], np.zeros(0, np.int64), np.zeros(runs, np.int64))
    layout, fight = Onward(each, 2 * minutes).lay_out(loaded)
    rows, whole = fight(3, range(runs), "compiled", None), sim.run(loaded, runs, seed=4)
    for column, metric in enumerate(layout.metrics, 3):
        if metric.count(".") == 1 or metric.endswith(".afloat_s"):
            error = rows[:, column].std() * math.sqrt(2 / len(rows))
            assert rows[:, column].mean() == pytest.approx(whole.metrics[metric].mean, abs=4.5 * error + 0.01), metric


@pytest.mark.parametrize("name", ["coronel", "ark-royal-strike"])
def test_engines_and_workers_agree(name):
    asked = {"run": 1, "at": 2, "seed": 2, "orders": {next(iter(sim.load(name).sides)): {"turn": 90}}}
    found = [sim.branch(name, 2, **asked, **how) for how in ({"workers": 1}, {"workers": 2}, {"engine": "simpy"})]
    assert len({(own.digest, str(own.change)) for own in found}) == 1


def test_the_odds_through_time_follow_the_state_and_turn_at_hits():
    run = first_run_with((1, 3), 300)
    parent, found = sim.replay(GUNBOATS, run, seed=1), sim.branch(GUNBOATS, 2000, run=run, seed=1)
    assert (found.through_time[0].at_s, found.through_time[-1].at_s) == (0, parent.metrics["duration_s"])
    for moment in found.through_time:
        assert_near(moment.outcomes, exact_odds(*lives_at(parent, moment.at_s)), 2000)
    hit_at = {event["time_s"]: event for event in events_of(parent, "commit")}
    assert 1 <= len(found.turning_points) <= 3
    for turn in found.turning_points:
        assert turn.to_s - turn.from_s == MOVE_S
        assert f"{hit_at[turn.to_s]['side']}.ship" in turn.happenings.harmed
        assert turn.after - turn.before > 0.1


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"at": "5 h"}, "after the time limit of 240 min"),
        ({"at": 200}, "run 0 of seed 1 is over at"),
        ({"at": "soon"}, "at: "),
        ({"at": "11:00"}, "needs `start`"),
        ({"at": -1}, "at: "),
        ({"at": 1, "run": -1}, "run: must be a whole number"),
        ({"at": 1, "point": 1}, "name a folder"),
        ({"at": 1, "population": 500}, "add --given"),
        ({"orders": {"blue": {"speed": 5}}}, "at: is missing"),
    ],
)
def test_a_moment_that_the_battle_lacks_is_refused(asked, message):
    with pytest.raises(sim.InputError, match=message):
        sim.branch(GUNBOATS, seed=1, **asked)
