"""A changed figure is marked as changed, and is neither credited to the old source nor judged against history."""

import pytest

import sim
from sim.report.scenarios.inputs import inputs_of
from sim.scenario.reading.files import bundled
from sim.scenario.reading.provenance import departures

SPEED, GUN = "classes.drake.max_speed", "classes.drake.batteries.main.gun"


def credits(scenario):
    return {label.key: (grade, source) for _, grid in inputs_of(scenario) for label, _, grade, source in grid.rows}


def amending(tmp_path, text, base="base = 'coronel'\n"):
    (tmp_path / "mine.toml").write_text(base + text, encoding="utf-8")
    return sim.load(tmp_path / "mine.toml")


@pytest.mark.parametrize(("key", "value"), [(SPEED, 40), (f"{GUN}.shell", 400), ("weather.sea_state", 2)])
def test_a_setting_takes_the_credit_from_its_own_figure_and_no_other(key, value):
    before, changed = credits(sim.load("coronel")), sim.load("coronel", set={key: value})
    assert before[key][0] in "ABC"
    assert credits(changed) == before | {key: ("", "changed by the user (--set)")}
    assert departures(changed) == [key]


def test_setting_the_same_figure_or_a_title_changes_nothing():
    same = sim.load("coronel", set={SPEED: 23, "title": "Mine"})
    assert (credits(same), departures(same)) == (credits(sim.load("coronel")), [])


def test_constants_rules_and_variants_are_changes():
    assert departures(sim.load("coronel", set={"rules.constants.haze": 1})) == ["rules.constants.haze"]
    assert departures(sim.load("coronel", rules="jane-1898")) == ["rules"]
    varied = credits(sim.load("north-cape", variant="no-gunnery-radar"))
    title = "\u201cDuke of York has to shoot by star shell\u201d"
    assert varied["classes.duke-of-york.fire_control"] == ("", f"changed by the variant {title}")


def test_a_file_that_amends_a_battle_or_edits_a_copy_is_the_users_change(tmp_path):
    copy = bundled("scenario")["coronel"].read_text(encoding="utf-8")
    assert departures(amending(tmp_path, copy, base="")) == []
    edited = copy.replace("drake.points", "drake.max_speed = 40\ndrake.points")
    for changed in (amending(tmp_path, f"{SPEED} = 40"), amending(tmp_path, edited, base="")):
        assert credits(changed)[SPEED] == ("", "changed by the user (mine.toml)")
        assert departures(changed) == [SPEED]


def test_a_refit_that_a_copy_has_from_the_bundled_battle_is_not_the_users(tmp_path):
    copy = amending(tmp_path, bundled("scenario")["denmark-strait"].read_text(encoding="utf-8"), base="")
    assert departures(copy) == []
    assert credits(copy)["classes.county.fire_control"] == ("", "assumed")


def test_a_change_may_bring_its_own_source(tmp_path):
    source = "classes.drake.sources.trials = { covers = ['max_speed'], source = 'Trials', grade = 'A' }"
    grade, words = credits(amending(tmp_path, f"{SPEED} = 24\n{source}"))[SPEED]
    assert (grade, words) == ("A", "changed by the user (mine.toml), with a source: Trials")


def test_a_class_keeps_its_bases_sources_only_for_what_it_left_alone(tmp_path):
    text = "classes.fast = { base = 'drake', max_speed = 40 }\nsides.british.units.good-hope.class = 'fast'"
    credited = credits(amending(tmp_path, text))
    assert credited["classes.fast.max_speed"] == ("", "changed by the user (mine.toml)")
    assert credited["classes.fast.displacement"] == credited["classes.drake.displacement"]


def test_a_figure_edited_in_an_exported_sheet_loses_the_source_in_its_row(tmp_path, weathergage):
    sheet = tmp_path / "drake.csv"
    weathergage("show", "drake", "--csv", sheet)
    sheet.write_bytes(sheet.read_bytes().replace(b"23 kn", b"40 kn").replace(b"\ndrake,", b"\nfast,"))
    units = "".join(f"sides.{side}.units.a = {{ class = 'fast', position = [0, 0] }}\n" for side in "ab")
    credited = credits(amending(tmp_path, f"duration = 9\nsheets.classes = 'drake.csv'\n{units}", base=""))
    assert credited["classes.fast.max_speed"] == ("", "changed by the user (drake.csv)")
    assert credited["classes.fast.displacement"][0] == "B"


def test_an_order_that_is_dropped_is_a_change():
    key = "sides.german.units.leipzig.orders"
    assert departures(sim.load("coronel", set={key: [{"at": 0, "speed": 17}]})) == [f"{key}.1", f"{key}.2"]


def test_the_terminal_does_not_judge_historys_luck_by_a_changed_battle(weathergage):
    assert "How lucky was history?" in weathergage("run", "coronel", "--runs", 5).out
    changed = weathergage("run", "coronel", "--runs", 5, "--set", f"{SPEED}=40").out
    assert "How lucky was history?" not in changed
    assert "say nothing of history's luck. Changed: top speed of the Drake class." in changed
    assert "changed by the user (--set)" in weathergage("show", "coronel", "--set", f"{SPEED}=40").out


def test_validate_says_that_a_changed_battle_is_no_test_of_the_model(weathergage):
    assert (
        "Changed: top speed of the Drake class."
        in weathergage("validate", "coronel", "--runs", 5, "--set", f"{SPEED}=40").out
    )


def test_a_stored_folder_remembers_the_change(tmp_path):
    sim.run("coronel", 2, set={SPEED: 40}, out=tmp_path / "kept")
    assert credits(sim.open(tmp_path / "kept").scenario)[SPEED] == ("", "changed by the user (--set)")
