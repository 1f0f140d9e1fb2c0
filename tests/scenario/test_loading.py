import unicodedata

import pytest

import sim
from sim.scenario.loading import load_class
from sim.scenario.reading.files import bundled, catalogue
from tests.support import DUEL, scenario, ship, side, unit


def write(folder, name, text):
    path = folder / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def test_later_wins_from_base_to_file_to_variant_to_rules_to_set(tmp_path):
    write(tmp_path, "deep/base.toml", DUEL.read_text())
    write(tmp_path, "deep/club.toml", 'tick = "10 s"')
    text = 'base = "deep/base.toml"\nduration = 5\nrules.degrade = "proportional"\nvariants.by-ticket.duration = 6'
    file, club = write(tmp_path, "mine.toml", text), tmp_path / "deep/club.toml"

    def settings(**overlays):
        loaded = sim.load(file, **overlays)
        return loaded.duration, loaded.rules.commit, loaded.rules.degrade, loaded.rules.ticks_per_move

    assert settings() == (5, "barrier", "proportional", 1)
    assert settings(variant="by-ticket") == (6, "ticket", "proportional", 1)
    assert settings(variant="by-ticket", rules=club) == (6, "barrier", "none", 3)
    last = {"duration": 7, "rules.commit": "ticket"}
    assert settings(variant="by-ticket", rules=club, set=last) == (7, "ticket", "none", 3)


def test_a_rulesets_path_starts_from_the_file_that_names_it(tmp_path):
    write(tmp_path, "deep/club.toml", 'commit = "ticket"')
    write(tmp_path, "deep/base.toml", DUEL.read_text().replace('rules.fire = "table"', 'rules.base = "club.toml"'))
    assert sim.load(write(tmp_path, "mine.toml", 'base = "deep/base.toml"')).rules.commit == "ticket"


def test_a_class_extends_its_base_and_leaves_it_alone():
    changes = {"classes.fast": {"base": "gunboat", "max_speed": 30}, "classes.fast.batteries.main.bands.0.hit": 0.9}
    classes = sim.load(DUEL, set=changes).classes
    fast, plain = classes["fast"], classes["gunboat"]
    assert (fast.life, fast.max_speed, fast.batteries["main"].bands[0].hit) == (1, 30, 0.9)
    assert (plain.max_speed, plain.batteries["main"].bands[0].hit) == (12, 0.3)


def test_a_catalogue_classs_own_name_amends_it_for_this_scenario_alone():
    changes = {"classes.drake.max_speed": 30, "classes.drake.batteries.main.mounts.1.guns": 3}
    drake = sim.load("coronel", set=changes).classes["drake"]
    assert (drake.max_speed, drake.displacement) == (30, 14_150)
    assert [mount.guns for mount in drake.batteries["main"].mounts] == [1, 3]
    assert sim.load("coronel").classes["drake"].max_speed == 23


def test_another_catalogue_gun_replaces_the_old_one_whole():
    rearmed = sim.load("coronel", set={"classes.drake.batteries.main.gun.base": "british-12in-mk8"})
    assert rearmed.classes["drake"].batteries["main"].gun.calibre == 12


def test_count_makes_a_line_astern_and_a_unit_overrides_its_side():
    sides = {"blue": side(line=unit("boat", heading=90, count=3, doctrine="withdraw")), "red": side(line=unit("boat"))}
    loaded = scenario(classes={"boat": ship()}, sides=sides)
    line = {name: (ship.position_yd, ship.unit.doctrine) for name, ship in loaded.rosters["blue"].items()}
    assert line == {f"line-{n + 1}": ((-500 * n, 0), "withdraw") for n in range(3)}
    assert loaded.rosters["red"]["line"].unit.doctrine == "hold"


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: unicodedata.normalize("NFD", text).encode(),
        lambda text: text.replace('"hold"', '" Hold"').replace("12 kn", "12 KN").encode(),
    ],
)
def test_a_file_as_editors_save_it_loads_like_a_clean_one(tmp_path, saved):
    text = DUEL.read_text().replace("alpha", '"blücher"')
    (tmp_path / "saved.toml").write_bytes(saved(text))
    assert sim.load(tmp_path / "saved.toml").model_dump() == sim.load(write(tmp_path, "clean.toml", text)).model_dump()


@pytest.mark.slow
@pytest.mark.parametrize("name", bundled("scenario"))
def test_each_bundled_scenario_fights_alike_on_both_engines(name):
    assert sim.run(name, 1, seed=1).digest == sim.run(name, 1, seed=1, engine="simpy").digest


def test_every_catalogue_class_passes_the_checks_on_a_users_own():
    amended = sim.load(DUEL, set={"classes": {name: {} for name in catalogue()["classes"]}})
    assert amended.classes.keys() > catalogue()["classes"].keys()


def test_a_source_may_cover_what_an_overlay_drops():
    covers = ["classes.drake.year", "history.outcome", "rules.base", "sides.blue.units.alpha.orders.0", "base"]
    assert sim.load(DUEL, set={"sources.book": {"covers": covers, "source": "A book", "grade": "B"}}).sources


def test_each_catalogue_class_is_whole_and_names_its_sources():
    for name in catalogue()["classes"]:
        built = load_class(name)
        assert all((built.type, built.displacement or built.weight, built.max_speed, built.sources)), name
