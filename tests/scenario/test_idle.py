"""A key that can have no effect draws one warning, and the warning is true."""

import shutil

import pytest

import sim
from sim.scenario.loading import load_ruleset, load_with_variants
from sim.scenario.reading.files import DATA, bundled
from tests.support import DUEL

ALPHA, GUNBOAT = "sides.blue.units.alpha", "classes.gunboat"
AMENDS_DUEL = f"base = '{DUEL}'\n"

IDLE = [
    (DUEL, "weather.sea_state", 8, "under table fire"),
    (DUEL, "weather.wind_from", 90, "`rules.ground.sail`"),
    (DUEL, "weather.cloud", 0.9, "no flights"),
    (DUEL, "weather.changes", [{"at": 60, "visibility": 10}], "ends first, at 60 min"),
    (DUEL, "weather.changes", [{"at": 0, "light": "night"}], "no modifier for night"),
    (DUEL, "postponed", 60, "without a `start`"),
    (DUEL, "weather.squalls", [{"centre": [0, 0], "radius": 9000}], "under table fire"),
    (DUEL, "sides.blue.illumination", "searchlights", "under table fire"),
    (DUEL, "rules.constants.unready_steam", 0.1, "action-stations"),
    (DUEL, "rules.constants.full_moon_shows", 2, "almanac"),
    (DUEL, "rules.constants.smallness_by_day", 0.9, "under table fire"),
    (DUEL, "year", 1942, "under table fire"),
    (DUEL, "victory.margin", 5, "at_time_limit"),
    (DUEL, "victory.play_on", True, "`victory.terms`"),
    (DUEL, "victory.escape_after", 1, "can ever withdraw"),
    (DUEL, "rules.constants.shell_damage", 9, "under table fire"),
    (DUEL, "rules.momentum.gain", 9, "only `hold`"),
    (DUEL, "rules.momentum.astern_speed", 1, "no order to go astern"),
    (DUEL, f"{GUNBOAT}.armour.belt", 12, "under table fire"),
    (DUEL, f"{GUNBOAT}.torpedoes.tubes", 8, "under table fire"),
    (DUEL, f"{GUNBOAT}.radar", 9000, "fire_control"),
    (DUEL, f"{GUNBOAT}.max_speed", 30, "only `hold`"),
    (DUEL, f"{GUNBOAT}.armour_class", 3, "no band that gives `needs`"),
    (DUEL, f"{GUNBOAT}.morale", 6, "'morale' phase"),
    (DUEL, "classes.drake.max_speed", 30, "no unit that is present is of class 'drake'"),
    (DUEL, "sides.blue.preferred_range", 100, "never `engage`"),
    (DUEL, "sides.blue.break_off", 0.1, "never `engage`"),
    (DUEL, "sides.blue.skill", "crack", "under table fire"),
    (DUEL, "sides.blue.rearms", True, "no flights"),
    (DUEL, "sides.blue.keeps_to_slowest", False, "outside a squadron"),
    (DUEL, "sides.blue.contacts", [{"unit": "red.bravo"}], "only `hold`"),
    (DUEL, f"{ALPHA}.spacing", 900, "`count`"),
    (DUEL, f"{ALPHA}.disorder", 2, "'morale' phase"),
    (DUEL, f"{ALPHA}.orders", [{"at": 60, "fire": False}], "ends first"),
    (DUEL, "rules.ticket_order", ["red", "blue"], "all hits land together"),
    (DUEL, f"{GUNBOAT}.tags", ["iron"], "no band's `against`"),
    ("firefight", "rules.couriers.step", 50, "'command' phase"),
    ("coral-sea", "sides.american.units.lexington-patrol-1.radius", 9000, "for a patrol"),
    ("coral-sea", "sides.american.units.lexington-patrol-1.target", "japanese.shokaku", "no strike"),
    ("coral-sea", "sides.american.units.lexington-patrol-1.doctrine", "withdraw", "follows its `mission`"),
    ("coronel", "classes.drake.armour_class", 3, "under ballistic fire"),
    ("coronel", "classes.drake.batteries.main.bands", [{"to": 9000, "hit": 1, "damage": 9}], "under ballistic fire"),
    ("coronel", "classes.drake.anti_aircraft.heavy", 30, "no flights"),
    ("coronel", "classes.canopus.max_speed", 30, "no unit that is present"),
    ("coronel", "sides.british.units.canopus.skill", "crack", "is absent"),
    ("coronel", "sides.british.units.otranto.preferred_range", 100, "never `engage`"),
    ("coronel", "sides.german.units.nuernberg.target", "british.canopus", "british.canopus is absent"),
    ("coronel", "rules.constants.flak", 9, "no flights"),
    ("coronel", "rules.constants.early_laying", 9, "1904 or later"),
    ("denmark-strait", "rules.constants.steady_line", 9, "1917 or later"),
    ("denmark-strait", "rules.constants.old_hull", 9, "before 1915"),
    ("denmark-strait", "rules.constants.local_pace", 9, "before 1906"),
]


@pytest.mark.parametrize(("battle", "key", "value", "reason"), IDLE, ids=[case[1] for case in IDLE])
def test_an_idle_key_is_named_with_the_reason_and_changes_no_result(battle, key, value, reason, warned):
    [warning] = warned(sim.load, battle, set={key: value})
    assert f"`{key}" in warning
    assert reason in warning
    assert sim.run(battle, 3, seed=1, set={key: value}).digest == sim.run(battle, 3, seed=1).digest


@pytest.mark.parametrize(
    ("key", "value", "reason"), [("present", False, "`couriers.present` is false"), ("cost", 4, "to send an order")]
)
def test_a_couriers_dice_do_nothing_where_none_is_sent(key, value, reason, warned):
    without = {f"rules.couriers.{key}": value}
    [warning] = warned(sim.load, "brigade-attack", set=without | {"rules.couriers.dice": 1})
    assert "`rules.couriers.dice`" in warning
    assert reason in warning
    slow, usual = (sim.run("brigade-attack", 3, seed=1, set=without | {"rules.couriers.dice": n}) for n in (1, 4))
    assert slow.digest == usual.digest


@pytest.mark.parametrize(
    ("battle", "settings"),
    [
        (DUEL, {"weather.light": "night"}),
        (DUEL, {"sides.blue.doctrine": "engage", "sides.blue.preferred_range": 100, f"{GUNBOAT}.max_speed": 30}),
        (DUEL, {f"{ALPHA}.orders": [{"at": 59.5, "doctrine": "engage"}], "sides.blue.preferred_range": 100}),
        (DUEL, {"duration": 60.1, f"{ALPHA}.orders": [{"at": 60, "fire": False}]}),  # the last move is played out
        (DUEL, {f"{ALPHA}.count": 2, f"{ALPHA}.spacing": 100}),
        ("coronel", {"classes.drake.max_speed": 40, "weather.sea_state": 1, "rules.constants.local_pace": 2}),
        ("coronel", {"sides.british.units.canopus.present": True, "classes.canopus.max_speed": 30}),
        ("coronel", {"rules.fire": "table", "duration": 10}),  # The bundled file's keys are not the user's to mend.
        ("north-cape", {"classes.king-george-5.armour.belt": 10}),  # through the class that extends it
    ],
)
def test_a_key_that_may_count_draws_no_warning(battle, settings, warned):
    assert warned(sim.load, battle, set=settings) == []


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({f"{ALPHA}.count": 2, "sides.red.units.late": {"class": "gunboat", "position": [0, 9], "arrives": 61}}, "out"),
        ({"victory.at_time_limit": "points"}, "no class that has `points`"),
        ({f"{GUNBOAT}.points": 3}, "but count in the metric"),
        ({f"{ALPHA}.doctrine": "hold", "sides.blue.doctrine": "engage"}, "has its own"),
        ({"victory": {"escape_after": 61}, "sides.red.doctrine": "withdraw"}, "takes longer"),
        ({"victory": {"escape_after": 5, "terms": {"blue": {"escapes": ["alpha"]}}}}, "blue.alpha can never withdraw"),
        ({"rules.combat.modifiers": [{"when": "night", "times": 0.5}]}, "'night', is never met"),
    ],
)
def test_what_cannot_come_about_is_said(settings, words, warned):
    assert any(words in warning for warning in warned(sim.load, DUEL, set=settings))


def test_terms_that_need_an_immune_ship_sunk_cannot_be_met(warned):
    settings = {
        f"{GUNBOAT}.batteries.main.bands.0.against": {"immune": 0},
        "classes.decoy": {"max_speed": 1, "life": 3, "tags": ["immune"]},
        "sides.red.units.decoy": {"class": "decoy", "position": [3000, 0]},
    }
    terms = {"sinks": ["red.bravo", "red.decoy"], "sunk_share": 0.5, "damaged_share": 0.25}
    share, sinks = sorted(warned(sim.load, DUEL, set=settings | {"victory.terms.blue": terms}), reverse=True)
    assert "`victory.terms.blue.sunk_share` does nothing when only 25%" in share
    assert "no fire can hurt red.decoy" in sinks


@pytest.mark.parametrize("path", [*bundled("scenario").values(), DATA / "template.toml"], ids=lambda path: path.stem)
def test_a_users_copy_of_a_bundled_scenario_draws_no_warning(path, tmp_path, warned):
    assert warned(load_with_variants, shutil.copy(path, tmp_path)) == []


def test_a_files_keys_that_share_a_reason_share_a_warning(written, warned):
    path = written(AMENDS_DUEL + "weather.sea_state = 3\nclasses.gunboat.beam = 20")
    [warning] = warned(lambda: [sim.load(path), sim.run(sim.load(path), 1)])
    assert "`weather.sea_state` and `classes.gunboat.beam` do nothing under table fire" in warning
    assert str(path) in warning


def test_a_key_that_is_there_for_a_variant_is_not_idle(written, warned):
    path = written(AMENDS_DUEL + "sides.blue.preferred_range = 500\nvariants.bold.sides.blue.doctrine = 'engage'")
    assert warned(sim.load, path) == []


def test_a_variants_idle_key_names_the_variant(written, warned):
    [warning] = warned(load_with_variants, written(AMENDS_DUEL + "variants.gale.weather.sea_state = 8"))
    assert "variant gale" in warning


def test_a_ruleset_file_is_judged_alone_and_in_a_scenario(written, warned):
    rules = written("title = 'Mine'\nfire = 'table'\nmomentum.faster = 2\nmomentum.astern_speed = 1")
    for warnings in (warned(load_ruleset, rules), warned(sim.load, DUEL, rules=rules)):
        assert ["`rules.momentum.faster` does nothing" in warning for warning in warnings] == [True]


def test_a_study_warns_once_and_not_at_each_point(warned):
    [warning] = warned(sim.sweep, DUEL, factors={"weather.sea_state": "0..9"}, runs=2)
    assert "`weather.sea_state`" in warning
    [warning] = warned(sim.compare, DUEL, changes={"weather.sea_state": 5}, runs=10)
    assert "`weather.sea_state`" in warning


def test_a_question_that_is_asked_again_warns_again(warned):
    assert len(warned(lambda: [sim.run(DUEL, 1, set={"weather.sea_state": 5}) for _ in range(2)])) == 2


def test_check_warns_of_a_study_files_idle_factor(written, warned, weathergage):
    study = written(f"scenario = '{DUEL}'\nfactors.sea = {{ path = 'weather.sea_state', values = [1, 5] }}")
    [warning] = warned(weathergage, "check", study)
    assert "`weather.sea_state`" in warning


def test_a_key_that_counts_at_some_point_of_a_study_is_not_idle(written, warned, weathergage):
    factors = {"sides.blue.doctrine": ["hold", "engage"], "sides.blue.preferred_range": [500, 900]}
    assert warned(sim.sweep, DUEL, factors=factors, runs=2) == []
    study = written(f"scenario = '{DUEL}'\n[factors]\n" + "\n".join(f"'{key}' = {own}" for key, own in factors.items()))
    assert warned(weathergage, "check", study) == []


def test_an_umpire_may_give_a_key_its_effect(warned):
    def engage(umpire):
        yield from ()

    assert warned(sim.run, DUEL, 1, set={"sides.blue.preferred_range": 500}, processes=[engage]) == []


def test_a_refusal_comes_with_no_warnings(warned):
    def refused():
        with pytest.raises(sim.InputError):
            sim.run(DUEL, -1, set={"weather.sea_state": 5})

    assert warned(refused) == []
