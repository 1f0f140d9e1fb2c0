"""`infer` against posteriors that can be worked out on paper, and what it says when there is none to give."""

import json
import shutil

import numpy as np
import pytest
from repeated_inference import IDLE, RANGES, UNKNOWNS, duel_on_record, each_in_turn
from scipy import stats

import sim
from sim.study.designs.narrowing import Narrowing
from sim.study.designs.unknowns import Unknown
from sim.study.statistics.posterior import explained
from sim.values.spreads import Spread
from tests.study.duels import BLUE_HIT, LOPSIDED_DUEL, blue_wins
from tests.support import CASES, armed, printed, scenario, ship, side, unit

PRACTICE = CASES / "practice.toml"
HIT = "classes.gunboat.batteries.main.bands.0.hit"
HITS = "blue.ship.hits"
FEW = {"points": 50, "runs": 40, "seed": 1}
SOME = {"points": 200, "runs": 100, "seed": 1}


def record(**figures):
    return {name: {"value": value, "source": "ours", "grade": "A"} for name, value in figures.items()}


def practice(moves=10, changes=None, **figures):
    """Two rounds a move at a target that cannot sink, with this history."""
    battle = scenario(
        duration=f"{moves} moves",
        classes={"gunboat": armed(hit=0.5, mounts=2), "target": ship(life=1000)},
        sides={"blue": side(ship=unit("gunboat")), "red": side(target=unit("target", 2000))},
    )
    return sim.load(battle, set={**(changes or {}), "history": record(**figures)})


def exact(density, low=0, high=1):
    """The mean and the three percentiles, by summing over a fine grid."""
    values = np.linspace(low, high, 20_001)
    weights = density(values) / density(values).sum()
    return [values @ weights, *values[np.searchsorted(weights.cumsum(), [0.05, 0.5, 0.95])]]


def summary(belief):
    return [belief.mean, belief.p05, belief.p50, belief.p95]


@pytest.fixture(scope="module")
def kept(tmp_path_factory):
    """The folder of a study of 6 hits in 20 rounds, whose posterior is Beta(7, 15)."""
    folder = tmp_path_factory.mktemp("kept")
    sim.infer(practice(**{HITS: 6}), {HIT: "0..1"}, out=folder, **SOME)
    return folder


def test_thirty_hits_in_a_hundred_rounds_give_a_beta(weathergage):
    done = weathergage("infer", PRACTICE, "--unknown", f"{HIT}=0..1", "--seed", 1, "--json")
    found, beta = json.loads(done.out), stats.beta(31, 71)
    own = found["unknowns"][HIT]
    assert [own[key] for key in ("mean", "p05", "p50", "p95")] == pytest.approx(
        [beta.mean(), *beta.ppf([0.05, 0.5, 0.95])], abs=0.005
    )
    assert [own["prior"][key] for key in ("p05", "p95")] == pytest.approx([0.05, 0.95])
    assert found["history"][HITS]["before"] == pytest.approx(1 / 101, rel=0.1)
    assert (found["verdict"], found["exact"], found["unsure"], own["end"]) == ("learnt", True, False, None)
    assert found["battles"] <= 500_000
    assert "Warning" not in done.err


def test_a_win_alone_favours_the_better_shot():
    found = sim.infer(sim.load(LOPSIDED_DUEL, set={"history": record(outcome="blue")}), {BLUE_HIT: "0..1"}, **SOME)
    assert summary(found.unknowns[BLUE_HIT]) == pytest.approx(exact(blue_wins), abs=0.02)
    hits = np.linspace(0, 1, 1001)
    before, after = blue_wins(hits).mean(), (blue_wins(hits) ** 2).mean() / blue_wins(hits).mean()
    assert [found.history["outcome"].before, found.history["outcome"].after] == pytest.approx([before, after], abs=0.02)


def test_the_prior_counts_and_a_recorded_range_allows_all_its_values():
    found = sim.infer(practice(**{HITS: [4, 8]}), {HIT: {"triangular": [0.2, 0.9, 1]}}, points=500, runs=40, seed=1)

    def density(hit):
        return stats.triang(7 / 8, 0.2, 0.8).pdf(hit) * (stats.binom.cdf(8, 20, hit) - stats.binom.cdf(3, 20, hit))

    assert summary(found.unknowns[HIT]) == pytest.approx(exact(density), abs=0.02)


def test_a_whole_number_gets_whole_numbers_each_as_often_as_it_deserves():
    mounts = "classes.gunboat.batteries.main.mounts"
    draws = sim.infer(practice(4, **{HITS: 4}), {mounts: "1..4"}, **SOME).draws[mounts]
    chances = stats.binom.pmf(4, [4, 8, 12, 16], 0.5)
    assert np.bincount(draws)[1:] / len(draws) == pytest.approx(chances / chances.sum(), abs=0.04)


def test_draws_that_the_scenario_cannot_take_cut_the_prior_short():
    found = sim.infer(practice(2, **{HITS: 3}), {HIT: {"normal": [0.8, 0.3]}}, **SOME)
    wanted = exact(lambda hit: stats.norm.pdf(hit, 0.8, 0.3) * hit**3 * (1 - hit))
    assert summary(found.unknowns[HIT]) == pytest.approx(wanted, abs=0.025)
    assert f"{found.refused} of the 200 draws had to be left out" in printed(found)


def test_a_ship_on_record_rules_out_the_fleets_that_lack_her():
    count, consort = "sides.blue.units.consort.count", {"sides.blue.units.consort": unit("gunboat", 0, 500, count=2)}
    found = sim.infer(practice(1, consort, **{"blue.consort.lost": 0}), {count: "0..2"}, points=100, runs=1, seed=1)
    own = found.unknowns[count]
    assert (own.learnt, own.prior.p05, own.p05, own.p95) == (True, 0, 1, 2)


def test_a_record_too_long_to_match_gives_the_posterior_of_its_total():
    hits = [4, 9, 6, 5, 7, 8, 3, 6]
    boats = {f"b{place}": unit("gunboat", 0, 100 * place) for place in range(len(hits))}
    battle = scenario(
        duration="20 moves",
        classes={"gunboat": armed(hit=0.5), "target": ship(life=1000)},
        sides={"blue": side(**boats), "red": side(target=unit("target", 2000))},
        history=record(**{f"blue.{boat}.hits": own for boat, own in zip(boats, hits, strict=True)}),
    )
    found, beta = sim.infer(battle, {HIT: "0..1"}, **SOME), stats.beta(49, 113)
    assert (found.exact, found.verdict) == (False, "learnt")
    assert summary(found.unknowns[HIT]) == pytest.approx([beta.mean(), *beta.ppf([0.05, 0.5, 0.95])], abs=0.02)


@pytest.mark.slow
def test_nine_intervals_in_ten_hold_a_truth_drawn_from_the_prior(tmp_path):
    battle = duel_on_record({}, seed=1)
    sim.infer(
        battle, {path: UNKNOWNS[path] for path in RANGES if path != IDLE}, points=400, runs=25, seed=1, out=tmp_path
    )
    measured = each_in_turn(tmp_path)
    for path in RANGES.keys() - {IDLE}:
        assert measured[f"{path}: held"] == pytest.approx(0.9, abs=2.5 * (0.9 * 0.1 / 160) ** 0.5)
        assert measured[f"{path}: width"] < 0.7  # The prior itself would hold the truth as often.
    assert measured["unexplained"] < 0.03


def test_crowding_the_points_leaves_the_prior_as_it_was():
    design = Narrowing(2, 4000, seed=1)
    for size, likely in zip(design.sizes, [None, [[0.1, 0.1], [0.3, 0.2]], [[0.2, 0.1], [0.25, 0.9]]], strict=True):
        design.add_round(size, likely and np.array(likely))
    assert design.weights.sum() == pytest.approx(1, abs=0.01)
    assert design.weights @ design.shares == pytest.approx([0.5, 0.5], abs=0.01)


@pytest.mark.parametrize(
    ("spread", "known"),
    [
        ({"uniform": [2, 6]}, stats.uniform(2, 4)),
        ({"normal": [5, 2]}, stats.norm(5, 2)),
        ({"triangular": [1, 2, 5]}, stats.triang(0.25, 1, 4)),
    ],
)
def test_a_share_of_a_prior_gives_its_quantile(spread, known):
    prior, shares = Unknown("duration", Spread.model_validate(spread), is_whole=False), [0.01, 0.2, 0.3, 0.9]
    assert [*map(prior.value_at, shares)] == pytest.approx(known.ppf(shares))


def test_it_says_when_the_record_teaches_nothing():
    found = sim.infer(practice(**{"blue.ship.rounds": 20}), {HIT: "0..1"}, points=100, runs=5, seed=1)
    assert (found.verdict, found.unknowns[HIT].learnt) == ("teaches nothing", False)
    assert summary(found.unknowns[HIT]) == pytest.approx([0.5, 0.05, 0.5, 0.95], abs=0.03)
    assert "The record teaches nothing about the chance to hit" in printed(found)


def test_it_names_the_one_unknown_of_which_nothing_is_learnt():
    life = "classes.target.life"
    found = sim.infer(practice(**{HITS: 6}), {HIT: "0..1", life: "100.5..900"}, **SOME)
    assert (found.verdict, found.unknowns[HIT].learnt, found.unknowns[life].learnt) == ("learnt", True, False)
    assert "teaches nothing about the life" in printed(found)


@pytest.mark.parametrize(
    ("figures", "guess", "missed"),
    [
        ({HITS: 1}, "0.8..1", [HITS]),
        ({HITS: 21}, "0..1", [HITS]),
        ({HITS: 6, "outcome": "red"}, "0..1", ["outcome"]),
        ({HITS: 6, "blue.ship.rounds": 19}, "0..1", ["blue.ship.rounds"]),
    ],
)
def test_it_says_when_no_value_explains_the_record(figures, guess, missed):
    found = sim.infer(practice(**figures), {HIT: guess}, **FEW)
    assert (found.verdict, [name for name, own in found.history.items() if not own.explained]) == (
        "unexplained",
        missed,
    )
    assert "No value of the chance to hit" in printed(found)
    with pytest.raises(sim.InputError, match="no value explained that record"):
        sim.compare(PRACTICE, posterior=found)


def test_figures_that_need_unlike_values_are_not_explained():
    """Each battle misses both figures by its own value, less 1 or less 9, so no value is near both."""
    values = np.linspace(0, 10, 10_000)
    misses = np.column_stack([values - 1, values - 9])
    assert explained(misses, abs(values - 5) < 1, held=np.zeros(2, bool)) == [False, False]
    assert explained(misses, abs(values - 1) < 1, held=np.zeros(2, bool)) == [True, False]


def test_a_figure_can_be_left_out():
    found = sim.infer(practice(**{HITS: 6, "blue.ship.rounds": 19}), {HIT: "0..1"}, ignore="*.rounds", **FEW)
    assert (found.verdict, [*found.history]) == ("learnt", [HITS])


def test_it_warns_of_a_range_that_is_too_narrow():
    found = sim.infer(practice(**{HITS: 6}), {HIT: "0.4..1"}, **SOME)
    assert found.unknowns[HIT].end == "low"
    assert "against the low end of its guess" in printed(found)


def test_unknowns_that_make_up_for_each_other_are_linked_and_stay_so_in_a_what_if():
    """The record tells only of their product, about 0.3. Drawn apart, they would often give twice that."""
    unknowns, battle = {HIT: "0.2..0.6", "sides.blue.accuracy": "0.5..1.5"}, practice(50, **{HITS: 30})
    found = sim.infer(battle, unknowns, **SOME)
    assert found.links[0].correlation < -0.7
    assert "the lower the accuracy" in printed(found)
    hits = sim.compare(battle, 50, variant=[], posterior=found, worlds=60, seed=1).doubt.baseline.metrics[HITS]
    assert [hits.p05, hits.p95] == pytest.approx([23.2, 38.1], abs=3.5)
    assert sim.figures.posterior(found, unknown=HIT, against="sides.blue.accuracy").collections


def test_a_what_if_carries_the_doubt(kept):
    """Ten more moves bring 20 more rounds, each of which hits by Beta(7, 15)."""
    what_if = {"changes": {"duration": "20 moves"}, "measure": HITS, "worlds": 100, "seed": 1}
    found = sim.compare(practice(), 50, posterior=kept, **what_if)
    gain, beta = found.doubt.variants["with"].metrics[HITS], stats.beta(7, 15)
    assert summary(gain) == pytest.approx(20 * np.array([beta.mean(), *beta.ppf([0.05, 0.5, 0.95])]), abs=0.9)
    assert "With those learnt from the record, the change is" in printed(found)


def test_a_posterior_is_the_same_by_any_road_and_outlives_its_folder(kept, weathergage, tmp_path):
    shutil.copytree(kept, tmp_path / "learnt")
    shutil.copy(PRACTICE, tmp_path)
    (tmp_path / "study.toml").write_text('question = "compare"\nscenario = "practice.toml"\nposterior = "learnt"')
    flags = ["--runs", 4, "--worlds", 3, "--seed", 1, "--json"]
    doubts = [
        json.loads(weathergage("compare", *asked, *flags).out)["doubt"]
        for asked in (
            [tmp_path / "study.toml", "--out", tmp_path / "what-if"],
            [PRACTICE, "--posterior", kept / "findings.json"],
        )
    ]
    given = sim.compare(PRACTICE, 4, posterior=sim.open(kept).result, worlds=3, seed=1, out=tmp_path / "given")
    assert doubts == [json.loads(json.dumps(given.to_dict()["doubt"]))] * 2
    shutil.rmtree(tmp_path / "learnt")
    for name in ("what-if", "given"):
        assert "reproduced exactly" in weathergage("reproduce", tmp_path / name).out


def test_the_answer_is_the_same_on_any_number_of_workers_and_after_a_stop(weathergage, tmp_path):
    study = {"scenario": practice(**{HITS: 6}), "unknowns": {HIT: {"normal": [0.3, 0.3]}}, **FEW}
    told = []
    whole = sim.infer(**study, workers=1, progress=lambda *counts: told.append(counts))
    assert told[-1] == (whole.battles, 2000)

    def stop(done, total):
        if done > total / 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sim.infer(**study, workers=2, out=tmp_path, progress=stop)
    assert "is not finished" in weathergage("compare", PRACTICE, "--posterior", tmp_path).err
    assert sim.infer(**study, workers=3, out=tmp_path).to_dict() == whole.to_dict()
    assert "reproduced exactly" in weathergage("reproduce", tmp_path).out
    assert weathergage("replay", tmp_path, "--point", 49, "--run", 3).code == 0
    with pytest.raises(sim.InputError, match="runs at a point is 40 there and 50 here"):
        sim.infer(**study | {"runs": 50}, out=tmp_path)


def test_a_stored_study_is_told_again_with_prior_beside_posterior(kept, weathergage, tmp_path):
    told = weathergage("report", kept, "--html", tmp_path / "page.html")
    assert "0.05 to 0.95" in told.out
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "Before: the guess" in page
    assert "After: given the record" in page


def test_a_study_file_is_told_in_its_own_units(tmp_path):
    """She fires 4 rounds a minute, so 20 rounds took 5 minutes, to within a move."""
    (tmp_path / "study.toml").write_text(
        f"question = 'infer'\nscenario = '{PRACTICE}'\npoints = 100\nruns = 2\nseed = 1\n"
        f"ignore = '{HITS}'\nunknowns.duration = '120 s..600 s'\n"
        "set.history = { 'blue.rounds' = { value = 20, source = 'ours', grade = 'A' } }"
    )
    found = sim.infer(tmp_path / "study.toml")
    assert found.unknowns["duration"].p50 == pytest.approx(5, abs=0.5)
    assert "anywhere from 120 s to 600 s" in printed(found)


@pytest.mark.parametrize("battle", [{"scenario": LOPSIDED_DUEL}, {"scenario": "coronel", "variant": "canopus"}])
def test_a_battle_that_never_happened_is_refused(battle):
    with pytest.raises(sim.InputError, match="history: is empty"):
        sim.infer(unknowns={"duration": "5..9"}, **battle)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "there is nothing to infer"),
        (["--unknown", HIT], "--unknown"),
        (["--unknown", f"{HIT}=0.3"], "must be LOW..HIGH or a distribution"),
        (["--unknown", f"{HIT}=0..2"], HIT),
        (["--unknown", f"{HIT}={{uniform=[0.3,0.3]}}"], "has only one value"),
        (["--unknown", f"{HIT}={{normal=[0.5,1e6]}}"], "too few of their draws can be used"),
        (["--unknown", "sides.blue.acuracy=0..1"], "accuracy"),
        (["--unknown", f'history."{HITS}".value=1..9'], "history"),
        (["--unknown", f"{HIT}=0..1", "--ignore", "*"], "leaves no figure"),
        (["--unknown", f"{HIT}=0..1", "--ignore", "blue.ship.hit"], HITS),
        (["--unknown", f"{HIT}=0..1", "--points", 49], "points"),
        (["--unknown", f"{HIT}=0..1", "--runs", 10**9], "lower --points or --runs"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_no_folder(weathergage, tmp_path, flags, message):
    done = weathergage("infer", PRACTICE, "--points", 50, *flags, "--seed", 1, "--out", tmp_path / "new")
    assert (done.code, done.err.count("error: "), message in done.err) == (2, 1, True), done.err
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[", "is not JSON"),
        ('{"runs": 4}', "has no draws"),
        ('{"draws": {}}', "equally many numbers"),
        ('{"draws": {"duration": [1, NaN]}}', "equally many numbers"),
        ('{"draws": {"duration": [1], "year": [1900, 1901]}}', "equally many numbers"),
        ('{"draws": {"sides.green.accuracy": [1]}}', "green"),
        (f'{{"draws": {{"{HIT}": [0.5]}}}}', "is among the `unknowns` too"),
    ],
)
def test_a_posterior_that_does_not_fit_is_refused(weathergage, tmp_path, text, message):
    (tmp_path / "found.json").write_text(text)
    done = weathergage("compare", PRACTICE, "--posterior", tmp_path / "found.json", "--unknown", f"{HIT}=0..1")
    assert (done.code, "posterior: " in done.err, message in done.err) == (2, True, True), done.err


def test_too_few_battles_do_not_show_that_an_unknown_is_idle():
    found = sim.infer(practice(**{HITS: 6}), {HIT: "0..1", "classes.target.life": "100.5..900"}, **FEW)
    assert (found.verdict, found.unsure) == ("learnt", True)
    assert "life of the Target class that so few battles can show" in printed(found)
