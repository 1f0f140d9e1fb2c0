import json

import pytest

import sim
from tests.support import DUEL, assert_share

HIT, LIFE = "classes.gunboat.batteries.main.bands.0.hit", "classes.gunboat.life"
COUNT = "sides.blue.units.alpha.count"


def values_of(sweep, name):
    return [point.values[name] for point in sweep.points]


def study_file(folder, text):
    (folder / "duel.toml").write_text(DUEL.read_text())
    (folder / "study.toml").write_text(f'scenario = "duel.toml"\nruns = 20\nseed = 1\n{text}')
    return folder / "study.toml"


def test_each_point_of_a_grid_has_the_duels_exact_odds():
    sweep = sim.sweep(DUEL, {HIT: [0.2, 0.6], "rules.commit": ["barrier", "ticket"]}, 4000, seed=1)
    assert [(*point.values.values(),) for point in sweep.points] == [
        (hit, commit) for hit in (0.2, 0.6) for commit in ("barrier", "ticket")
    ]
    for point in sweep.points:
        hit, commit = point.values.values()
        assert_share(point.outcomes["draw"].p, hit / (2 - hit) if commit == "barrier" else 0, 4000)


def test_a_point_on_common_dice_is_the_batch_with_that_setting():
    point = sim.sweep(DUEL, {LIFE: [1, 3]}, 300, seed=4).points[1]
    batch = sim.run(DUEL, 300, seed=4, set={LIFE: 3})
    assert (point.digest, point.outcomes, point.metrics) == (batch.digest, batch.outcomes, batch.metrics)


@pytest.mark.parametrize(("dice", "different"), [("common", 1), ("independent", 3)])
def test_like_points_differ_only_on_independent_dice(dice, different):
    sweep = sim.sweep(DUEL, {"title": ["a", "b", "c"]}, 50, seed=1, dice=dice)
    assert len({point.digest for point in sweep.points}) == different


@pytest.mark.parametrize("design", ["latin-hypercube", "sobol"])
def test_a_sampled_design_puts_one_point_in_each_stratum(design):
    sweep = sim.sweep(DUEL, {HIT: "0..1", COUNT: "1..4"}, 1, design=design, points=8, seed=2)
    assert sorted(int(hit * 8) for hit in values_of(sweep, HIT)) == [*range(8)]
    assert sorted(values_of(sweep, COUNT)) == [1, 1, 2, 2, 3, 3, 4, 4]


def test_quantities_are_recorded_in_the_keys_own_unit():
    assert values_of(sim.sweep(DUEL, ["duration=1 h,90"], 1), "duration") == [60, 90]
    assert values_of(sim.sweep(DUEL, ["duration=1 h..2 h:3"], 1), "duration") == [60, 90, 120]


def test_variants_and_rulesets_are_factors(tmp_path):
    (tmp_path / "quick.toml").write_text('commit = "ticket"\n')
    path = study_file(tmp_path, '[factors]\nrules = { values = ["standard", "quick.toml"] }')
    assert [point.outcomes["draw"].p > 0 for point in sim.sweep(path, runs=200).points] == [True, False]
    sweep = sim.sweep(DUEL, ["variant=baseline,by-ticket"], 200, seed=1)
    assert [point.outcomes["draw"].p > 0 for point in sweep.points] == [True, False]


def test_a_csv_design_is_fought_row_by_row_and_reproduced_without_its_file(tmp_path):
    (tmp_path / "rows.csv").write_text(f"hit, {LIFE}\n0.5, 2\n\n0.1, 1\n")
    path = study_file(tmp_path, f'design = "rows.csv"\nfactors.hit.path = "{HIT}"')
    sweep = sim.sweep(path, out=tmp_path / "out")
    assert [point.values for point in sweep.points] == [{"hit": 0.5, LIFE: 2}, {"hit": 0.1, LIFE: 1}]
    assert sweep.points[0].digest == sim.run(DUEL, 20, seed=1, set={HIT: 0.5, LIFE: 2}).digest
    (tmp_path / "rows.csv").unlink()
    assert sim.open(tmp_path / "out").reproduce().digest == sweep.digest


def test_a_point_that_fails_is_recorded_and_the_rest_go_on(tmp_path, weathergage, caplog):
    # Each value is sound alone, but a move must be a whole number of ticks.
    vary = ["--vary", "rules.tick=0.5,1", "--vary", "rules.move=1,1.5", "--set", "rules.move=1"]
    done = weathergage("sweep", DUEL, *vary, "--runs", 10, "--out", tmp_path, "--json")
    assert ["error" in point for point in json.loads(done.out)["points"]] == [False, False, False, True]
    assert "1 of the points failed" in caplog.text
    assert sim.open(tmp_path).points["runs"].to_list() == [10, 10, 10, 0]
    assert (
        "Point 3 (length of a tick at 1 min and length of a move at 1.5 min)"
        in weathergage("sweep", DUEL, *vary, "--runs", 10).out
    )


def test_decimal_commas_in_a_list_draw_a_warning(caplog):
    assert len(sim.sweep(DUEL, "duration=4,5,6,5", 1, seed=1).points) == 4
    assert "write a decimal as in 4.5" in caplog.text


def test_a_study_file_is_called_so_where_a_scenario_is_wanted(tmp_path):
    with pytest.raises(sim.InputError, match="belongs in a study file"):
        sim.replay(study_file(tmp_path, ""))


def test_the_report_says_where_the_favourite_changes(weathergage):
    extra = ["--set", "sides.red.units.bravo.count=2", "--seed", 1]
    out = weathergage("sweep", DUEL, "--vary", f"{COUNT}=1..3", *extra).out
    assert "The clear favourite is Red at 1, and Blue at 3." in out


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('factors."classes.gunboat.lief" = [1, 2]', "did you mean 'life'"),
        (f'factors.a = {{ path = "{LIFE}", low = 3, high = 1 }}', "empty"),
        (f'factors.a = {{ path = "{LIFE}", values = [] }}', "factors.a.values"),
        (f'factors.a = {{ path = "{HIT}", values = [0.1, 7, 0.2] }}', "at most 1"),
        (f'factors."{HIT}" = "0..1:1001"\nfactors."{LIFE}" = "1..2:1000"', "limit is 1,000,000"),
        (f'design = "sobol"\nfactors."{HIT}" = "0..1"', "points"),
        (f'design = "gird"\nfactors."{HIT}" = "0..1"', "did you mean 'grid'"),
        ('design = "absent.csv"', "cannot be read"),
        ("factor = 1", "did you mean 'factors'"),
        ("", "nothing to vary"),
    ],
)
@pytest.mark.parametrize("command", ["sweep", "check"])
def test_a_bad_study_is_refused_before_any_battle(tmp_path, weathergage, command, text, words):
    out = ["--out", tmp_path / "out"] if command == "sweep" else []
    done = weathergage(command, study_file(tmp_path, text), *out)
    assert (done.code, done.out, (tmp_path / "out").exists()) == (2, "", False)
    assert words in done.err
    assert "study.toml" in done.err


def test_check_counts_a_sound_studys_battles(tmp_path, weathergage):
    done = weathergage("check", study_file(tmp_path, f'factors."{HIT}" = [0.1, 0.2, 0.3]'))
    assert "OK, a sweep study that expects 60 battles" in done.out


def test_a_design_too_large_for_a_wide_scenario_is_refused():
    with pytest.raises(sim.InputError, match="the limit for this scenario"):
        sim.sweep(DUEL, {HIT: "0.1..0.9:1000", LIFE: "1..2:1000"}, set={COUNT: 20})


def test_findings_written_point_by_point_are_the_whole_answer(tmp_path):
    sweep = sim.sweep(DUEL, {HIT: [0.2, 0.6]}, 10, seed=1, out=tmp_path)
    assert sim.open(tmp_path).findings == sweep.to_dict()


def test_a_bad_factor_is_not_blamed_on_a_flag_that_was_not_given():
    with pytest.raises(sim.InputError, match=r"duel\.toml: classes\.gunboat\.lif: "):
        sim.sweep(DUEL, {"classes.gunboat.lif": [1, 2]})


@pytest.mark.parametrize("values", ["4..12 nm", "4,8,12 nm", "8,000,12,000", "8,500 yd,9,500 yd", "12,5 km", "0...8"])
def test_values_that_could_be_read_two_ways_are_refused(values):
    with pytest.raises(sim.InputError, match=r"two ways|cannot read"):
        sim.sweep(DUEL, [f"weather.visibility={values}"], 1)


@pytest.mark.parametrize("values", ["0..8 kyd:2", "0,8e3", "0 yd, 8 000 yd", '0,"8,000 yd"'])
def test_values_with_one_reading_are_taken(values):
    points = sim.sweep(DUEL, [f"weather.visibility={values}"], 1).points
    assert [point.values["weather.visibility"] for point in points] == [0, 8000]
