from functools import partial

import pytest

import sim
from tests.study.branching.gunboats import GUNBOATS, GUNS, HIT, HIT_KEY, assert_near, binomial, exact_odds, lives_at
from tests.support import CASES, armed, one_on_one, ship


def lives(blue, red, at):
    return [{"at": at, "metric": f"{side}.ship.life", "value": life} for side, life in (("blue", blue), ("red", red))]


def test_the_study_file_gives_its_exact_answer():
    found = sim.branch(CASES / "turning-point-study.toml", seed=1)
    hits = binomial(10 * GUNS, HIT)
    assert found.chance.low < hits[1] * hits[3] < found.chance.high
    assert_near(found.outcomes, exact_odds(3, 1), found.effective_runs)
    assert 10_000 < found.effective_runs <= found.runs == 20_000


def test_a_course_that_comes_once_in_a_million_takes_far_fewer_battles():
    changes = {"classes.gunboat.life": 12}
    found = sim.branch(GUNBOATS, 2000, given=lives(12, 2, 5), set=changes, seed=1, population=1000)
    hits = binomial(10 * GUNS, HIT)
    assert hits[0] * hits[10] < 1e-6
    assert found.chance.low < hits[0] * hits[10] < found.chance.high < 3 * found.chance.low
    assert found.battles < 200_000
    assert {lives_at(found.replay(run), 300) for run in range(5)} == {(12, 2)}


def test_a_rare_loss_is_found_by_the_life_that_she_has_left():
    given = [{"at": 2, "metric": "red.ship.lost", "value": True}]
    found = sim.branch(GUNBOATS, 200, given=given, set={HIT_KEY: 0.02}, seed=2, population=1000)
    assert found.chance.low < sum(binomial(4 * GUNS, 0.02)[4:]) < found.chance.high < 5 * found.chance.low
    assert (found.metrics["red.lost"].mean, found.metrics["duration_s"].p95) == (1, 120)


def test_a_condition_may_be_a_range_and_come_before_another():
    given = [*lives(4, [1, 2], 2), {"at": 3, "metric": "red.hits", "value": [1, float("inf")]}]
    found = sim.branch(GUNBOATS, 500, given=given, seed=1, population=400)
    for run in range(5):
        battle = found.replay(run)
        assert lives_at(battle, 120) in ((4, 1), (4, 2))
        assert lives_at(battle, 180)[0] < 4


def test_runs_that_share_a_past_are_worth_less_and_the_intervals_say_so():
    """After 20 minutes nearly every battle is over, so the branches only repeat their parents."""
    given = [{"at": 20, "metric": "duration_s", "value": [0, "20 min"]}]
    found = sim.branch(GUNBOATS, 20_000, given=given, seed=1, population=400)
    assert 200 < found.effective_runs < 800
    assert found.outcomes["blue"].high - found.outcomes["blue"].low > 0.06
    assert_near(found.outcomes, exact_odds(4, 4), found.effective_runs)


def test_a_cripple_may_be_asked_for_and_an_order_given_then():
    given = [{"at": "19:30", "metric": "british.good-hope.crippled", "value": 1}]
    found = sim.branch("coronel", 20, given=given, orders={"british": {"doctrine": "withdraw"}}, population=200, seed=1)
    for battle in (found.replay(0), found.replay(1, changed=True)):
        harmed = [own for own in battle.events if own["event"] in ("crippled", "lost") and own["unit"] == "good-hope"]
        assert harmed[0]["time_s"] <= found.at_s
    assert found.change.metrics["british.lost"].diff < 0


def test_the_answer_is_the_same_on_any_workers_or_engine():
    asked = {"given": lives(4, 1, 2), "seed": 1, "population": 200, "runs": 20}
    found = [sim.branch(GUNBOATS, **asked, **how) for how in ({"workers": 1}, {"workers": 2}, {"engine": "simpy"})]
    assert len({(own.digest, own.chance) for own in found}) == 1


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (lives(3, 5, 5), r"given.1: no battle can have red.ship.life = 5 at 5 min, .* from 0 to 4"),
        (lives(3, 1, 0.5), r"given.1: no battle had red.ship.life = 1 at 0.5 min"),
        (
            lives(3, 3, 1)[:1] + lives(4, 3, 2)[:1],
            r"each condition can hold, but no battle had blue.ship.life = 3 at 1",
        ),
        ([{"at": 1, "metric": "red.hits", "value": 0.5}], "always a whole number"),
        ([{"at": 1, "metric": "red.ship.lif", "value": 1}], r"given.0.metric: .* did you mean 'red.ship.life'"),
        ([{"at": 1, "metric": "red.ship.crippled", "value": 1}], "under table fire"),
        ([{"at": 1, "metric": "red.hits", "value": [2, 1]}], "the lower first"),
        ([{"at": 1, "metric": "red.hits"}], "given.0.value: is missing"),
        ([], "given: must be a list"),
    ],
)
def test_a_course_that_never_comes_is_named(given, message):
    with pytest.raises(sim.InputError, match=message):
        sim.branch(GUNBOATS, given=given, seed=1, population=200)


@pytest.mark.parametrize("asked", [{"run": 0}, {"through_time": True}, {"at": 1}, {"population": 3}])
def test_arguments_that_do_not_go_with_a_course_are_refused(asked):
    with pytest.raises(sim.InputError, match=f"{next(iter(asked))}: "):
        sim.branch(GUNBOATS, given=lives(3, 3, 2), seed=1, **asked)


@pytest.fixture(scope="module")
def in_sight_or_not():
    """Half the days hide the target. On the rest blue hits in each of 20 moves, and cannot sink it."""
    battle = one_on_one(armed(), ship(1000), duration=10, weather={"visibility": {"uniform": [1000, 3000]}})
    given = [{"at": 1, "metric": "red.hits", "value": 0}]
    return partial(sim.branch, battle, 20_000, given=given, population=200, seed=1)


def test_an_outcome_that_never_varies_is_worth_no_more_runs_than_there_were_pasts(in_sight_or_not):
    found = in_sight_or_not()
    assert found.outcomes["undecided"].p == 1
    assert found.effective_runs <= 200
    assert found.outcomes["undecided"].low < 1 - 3 / 200  # the rule of three


def test_each_difference_allows_for_the_pasts_that_it_rests_on(in_sight_or_not):
    """No outcome changes, and the past alone settles whether the order saves 18 hits or none."""
    found = in_sight_or_not(orders={"blue": {"fire": False}})
    hits, error = found.change.metrics["blue.hits"], 9 / 200**0.5
    assert hits.low < -9 < hits.high
    assert hits.high - hits.low == pytest.approx(2 * 1.96 * error, rel=0.35)
