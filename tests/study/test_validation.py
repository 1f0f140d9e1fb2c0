import json
import math

import pytest

import sim
from sim.scenario.reading.files import bundled, calibration
from sim.study.statistics.history import interval_score
from tests.support import armed, assert_share, one_on_one, ship

SURFACE_BATTLES = [
    *("tsushima", "coronel", "falklands", "dogger-bank", "run-to-the-south"),
    *("river-plate", "denmark-strait", "north-cape"),
]


def recorded(value, grade="A"):
    return {"value": value, "source": "made up", "grade": grade}


def ten_coins(**history):
    return one_on_one(armed(hit=0.5, mounts=10), ship(life=99), duration="1 move", history=history)


def test_a_figure_is_placed_in_its_binomial():
    history = {"blue.hits": recorded(9), "blue.hits + blue.rounds": recorded([11, 12]), "outcome": recorded("blue")}
    placed = sim.run(ten_coins(**history), 20_000, seed=1).history
    assert [(at.p05, at.p95, at.inside) for at in placed.values()] == [(2, 8, False), (12, 18, True)]
    assert_share(placed["blue.hits"].below, 1 - 11 / 1024, 20_000)
    assert_share(placed["blue.hits"].above, 1 / 1024, 20_000)


def test_the_interval_score_is_the_width_plus_twenty_times_any_miss():
    p05, p95 = math.e - 1, math.e**2 - 1
    assert interval_score(p05, p95, 3, 3) == pytest.approx(1)
    assert interval_score(p05, p95, 0, 0) == pytest.approx(21)
    assert interval_score(p05, p95, math.e**4 - 1, 999) == pytest.approx(41)


def test_hit_rates_winners_and_coverage_leave_out_weak_sources():
    history = {"blue.hits": recorded(1), "blue.rounds": recorded(10), "red.lost": recorded(1, "C")}
    found = sim.validate(ten_coins(**history, outcome=recorded("blue")), 4000, seed=1)
    assert [rate.factor for rate in found.hit_rates] == pytest.approx([5], rel=0.03)
    assert [(winner.p, winner.likeliest) for winner in found.winners] == [(0, "undecided")]
    assert (found.coverage["fitted"].observations, found.coverage["fitted"].inside) == (2, 0.5)


def test_coverage_is_given_for_each_kind_of_figure_with_its_width():
    history = {"blue.hits": recorded(1), "blue.rounds": recorded(10), "red.lost": recorded(0)}
    history |= {"red.b.lost": recorded(1), "red.b.afloat_s": recorded(30), "red.b.life": recorded(94)}
    kinds = sim.validate(ten_coins(**history), 4000, seed=1).coverage["fitted"].kinds
    inside = {"rounds": 1, "hits": 0, "losses": 1, "fates": 0, "times": 1, "other": 1}
    assert {kind: own.inside for kind, own in kinds.items()} == inside
    assert (kinds["rounds"].width, kinds["hits"].width) == pytest.approx((0, math.log((1 + 8) / (1 + 2))))


@pytest.mark.slow
def test_the_surface_battles_meet_the_record():
    found = sim.validate(SURFACE_BATTLES, 400, seed=1)
    fitted, left_out, table = (found.coverage[model] for model in ("fitted", "left_out", "table"))
    assert fitted.observations == left_out.observations >= 40
    assert fitted.inside >= 0.8
    assert left_out.inside >= 0.7
    assert max(fitted.score, left_out.score) < table.score
    assert all(winner.likeliest == winner.observed or winner.lucky for winner in found.winners)


@pytest.mark.slow
@pytest.mark.parametrize("name", bundled("scenario"))
def test_a_bundled_battle_has_what_ifs_that_change_it_and_no_constants_of_its_own(name):
    scenario = sim.load(name)
    runs = 3 if name == "jutland" or any(scenario.flights.values()) else 50
    digests = {sim.run(scenario, runs, seed=1, variant=variant).digest for variant in [(), *scenario.variants]}
    assert len(digests) == 1 + len(scenario.variants)
    assert not scenario.history or len(scenario.variants) >= 2
    assert not scenario.rules.constants
    if name == "jutland":  # No constant is fitted to it, so there is no fit without it.
        assert name not in calibration()["left_out"]
    elif scenario.history:
        assert calibration()["left_out"][name] != calibration()["fitted"]


def test_the_command_gives_the_fixed_keys_and_a_table(weathergage):
    printed = json.loads(weathergage("validate", "coronel", "--runs", 20, "--seed", 1, "--json").out)
    keys = {"scenario", "metric", "observed", "grade", "mean", "p05", "p95", "inside"}
    assert printed["observations"][0].keys() >= keys
    assert "left out of the fit" in weathergage("validate", "coronel", "--runs", 20).out
    assert "How lucky" in weathergage("run", "coronel", "--runs", 20).out
    assert "history" in weathergage("validate", "coronel", "--variant", "canopus").err


def test_a_validation_shows_its_progress_as_any_study_does(capsys):
    sim.validate(ten_coins(**{"blue.hits": recorded(5)}), 5, progress=True)
    assert "1 of 1 scenarios" in capsys.readouterr().err


def test_no_folder_is_written_if_a_later_one_is_refused(tmp_path):
    (tmp_path / "falklands").mkdir()
    (tmp_path / "falklands" / "notes.txt").write_text("mine")
    for scenarios, message in ((["coronel", "falklands"], "falklands"), (["coronel", "coronel"], "would share")):
        with pytest.raises(sim.InputError, match=message):
            sim.validate(scenarios, 2, seed=1, out=tmp_path)
        assert not (tmp_path / "coronel").exists()
