"""Edits as they reach the file, with no server."""

import math
import os
from typing import Annotated

import numba
import pytest

import sim
from sim.app import forms
from sim.app.catalogue import catalogue_entries
from sim.app.editing import edit
from sim.app.odds import Compiling
from sim.app.reading import all_units, read
from sim.app.toml_text import Change, changed
from sim.app.view import view_of
from sim.core.jit import OPTIONS
from sim.scenario.reading.files import bundled
from sim.scenario.schema.scenario import Scenario
from sim.values.fields import Knots, Model
from sim.values.meanings import Said
from tests.app.room import SKIRMISH

NO_SHIPS = "duration = 60\n[sides.blue]\n[sides.red]\n"
VIPER = ["sides", "red", "units", "viper"]


@pytest.fixture
def edited(tmp_path, monkeypatch):
    """Make one edit to a text, and return the battle as it is then read."""
    monkeypatch.chdir(tmp_path)

    def make(text, do, **arguments):
        (tmp_path / "battle.toml").write_bytes(text.encode())
        actions = ({"do": do, **arguments},)
        return edit("battle.toml", read("battle.toml").version, os.urandom(8).hex(), actions=actions)

    return make


@pytest.mark.parametrize(
    ("before", "change", "after"),
    [
        ("a = 1  # why\nb = 2\n", Change(("a",), "6 in"), 'a = "6 in"  # why\nb = 2\n'),
        ("a = { b = 1 }\n", Change(("a", "c", "d"), 2), "a = { b = 1, c = { d = 2 } }\n"),
        ("a = { b = 1, c = '{x,y}' }\n", Change(("a", "b")), "a = { c = '{x,y}' }\n"),
        ("[t]\na.b = 1\n\n[u]\n", Change(("t", "a", "c"), 2), "[t]\na.b = 1\na.c = 2\n\n[u]\n"),
        ("a = [\n  1,  # one\n  2,\n]\n", Change(("a", 1), 3), "a = [\n  1,  # one\n  3,\n]\n"),
        ("[[a]]\nb = 1\n", Change(("a", 1), {"b": 2}), "[[a]]\nb = 1\n\n[[a]]\nb = 2\n"),
    ],
)
def test_a_change_leaves_the_rest_of_the_text(before, change, after):
    assert changed(before, [change]) == after


def test_a_file_from_windows_keeps_its_mark_and_its_line_ends(edited):
    def from_windows(text):
        return "\N{ZERO WIDTH NO-BREAK SPACE}" + text.replace("\n", "\r\n")

    after = edited(from_windows(SKIRMISH), "set", path=["title"], value="Affray")
    assert after.text == from_windows(SKIRMISH.replace("Skirmish", "Affray"))


def test_a_file_whose_lines_end_in_carriage_returns_can_be_edited(edited):
    after = edited(SKIRMISH.replace("\n", "\r"), "set", path=["title"], value="Affray")
    assert after.text == SKIRMISH.replace("Skirmish", "Affray")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('["2 km", "0 m"]', ["0.9144 km", "1828.8 m"]),
        ("[{ uniform = [0, 400] }, { normal = [0, 50] }]", [{"uniform": [800, 1200]}, {"normal": [2000, 50]}]),
    ],
)
def test_a_position_keeps_its_units_and_its_doubt_when_it_is_dragged(edited, old, new):
    after = edited(SKIRMISH.replace('["2 nm", 0]', old), "place", path=[*VIPER, "position"], to=[1000, 2000])
    assert after.written["sides"]["red"]["units"]["viper"]["position"] == new


def test_a_latitude_stays_a_latitude(edited):
    text = "place = { lat = 57, lon = 6 }\n" + SKIRMISH.replace('["2 nm", 0]', "{ lat = 57.1, lon = 6 }")
    after = edited(text, "place", path=[*VIPER, "position"], to=[9000, -4000])
    assert after.written["sides"]["red"]["units"]["viper"]["position"].keys() == {"lat", "lon"}
    assert after.scenario.rosters["red"]["viper"].position_yd == pytest.approx((9000, -4000), abs=1)


def test_an_item_of_an_inherited_list_is_changed_in_a_copy_of_it(edited):
    path = ["classes", "drake", "batteries", "main", "mounts", 1, "guns"]
    after = edited(bundled("scenario")["coronel"].read_text("utf-8"), "set", path=path, value=2)
    assert [mount.guns for mount in after.scenario.classes["drake"].batteries["main"].mounts] == [1, 2]


@pytest.mark.parametrize(
    ("battle", "side", "unit"),
    [("coronel", "british", "good-hope"), ("coronel", "german", "scharnhorst"), ("midway", "japanese", "kaga-dive")],
)
def test_a_unit_is_removed_with_all_that_names_her_and_nobody_moves(edited, battle, side, unit):
    after = edited(bundled("scenario")[battle].read_text("utf-8"), "remove-unit", side=side, unit=unit)
    assert not after.mistakes
    assert (side, unit) not in after.scenario.titles
    before = sim.load(battle).rosters[side]
    for name, ship in after.scenario.rosters[side].items():
        assert not ship.unit.present or ship.position_yd == pytest.approx(before[name].position_yd, abs=1), name


@pytest.mark.parametrize("classes", [("ark-royal", "bismarck"), ("bismarck", "ark-royal")])
def test_a_carrier_starts_beyond_the_enemys_guns(edited, classes):
    first = edited(NO_SHIPS, "add-unit", side="blue", of=classes[0])
    battle = edited(first.text, "add-unit", side="red", of=classes[1]).scenario
    blue, red = (ship.position_yd for roster in battle.rosters.values() for ship in roster.values())
    assert math.dist(blue, red) > battle.classes["bismarck"].batteries["main"].gun.max_range


def test_the_first_ship_from_a_book_has_her_gaps_told_in_words(edited):
    view = view_of(edited(NO_SHIPS, "add-class", side="blue", name="iowa", title="Iowa"))
    assert {mistake["path"][-1] for mistake in view["mistakes"]} == {"guns", "calibre", "max_speed"}
    assert all("Iowa" in mistake["where"] for mistake in view["mistakes"])


def test_unfinished_ships_do_not_start_on_top_of_each_other(edited):
    text = NO_SHIPS
    for side, name in (("blue", "iowa"), ("blue", "alaska"), ("red", "yamato")):
        text = edited(text, "add-class", side=side, name=name, title=name).text
    assert len({tuple(unit["position"]) for unit in all_units(read("battle.toml").written)}) == 3


def test_every_key_has_help_and_all_help_has_a_key():
    fields = [field for form in forms.forms().values() for field in form]
    assert not [field["key"] for field in fields if not field["help"]]
    packages = {name.rsplit(".", 2)[0] for name in forms.forms() if "." in name}
    helped = {key for own in packages for notes in forms._help_in(own).values() for key in notes if key[0] != "_"}
    assert helped <= {field["key"] for field in fields}


def test_a_new_key_appears_by_itself_with_its_words_and_unit():
    class Tides(Model):
        stream: Annotated[Knots, Said("tidal stream")] = 0.0

    class Tidal(Scenario):
        tides: Tides = Tides()

    made = {}
    name = forms._form_of(Tidal, made)
    (tides,) = (field for field in made[name] if field["key"] == "tides")
    (stream,) = made[tides["form"]]
    assert stream.items() >= {"label": "Tidal stream", "unit": "kn", "kind": "number", "default": 0}.items()


def test_a_compile_is_counted_by_the_steps_that_are_ready(monkeypatch):
    steps = [numba.njit(**OPTIONS)(lambda: 1) for _ in range(2)]
    monkeypatch.setattr("sim.app.odds.lay_out", lambda _: type("Layout", (), {"steps": {"fire": steps}}))
    compiling = Compiling()
    compiling.watch(None)
    for done, step in enumerate(steps):
        assert compiling.progress == {"done": done, "total": 2}
        step()
    assert compiling.progress is None


def test_only_a_battle_with_a_record_is_shelved_as_history():
    shelved = {own["name"]: own["has_history"] for own in catalogue_entries()["battles"]}
    assert [shelved[name] for name in ("coronel", "midway-0745", "dawn-patrol")] == [True, True, False]
