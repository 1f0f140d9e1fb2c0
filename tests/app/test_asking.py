"""Asking questions in a browser."""

import csv
import json
import re
import shlex
import tomllib

import pytest
from playwright.sync_api import expect

import sim
from sim.app.asking import questions
from sim.study.designs.study_files import QUESTIONS
from tests.app.room import FIGHTING_MS, SKIRMISH

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("no_odds")]

# For each question: the figures to find, what to type, and what its study file must then say.
ASKED = {
    "compare": (
        {"A change of your own": "wasp accuracy"},
        {"Becomes": "2", "Battles for each": "50"},
        {"changes": {"sides.blue.units.wasp.accuracy": 2}, "variant": []},
    ),
    "sweep": (
        {"What to vary": "weather visibility"},
        {"From": "1", "To": "3 nm", "Battles at each point": "20"},
        {"factors": {"weather.visibility": {"low": "1 nm", "high": "3 nm"}}},
    ),
    "sensitivity": (
        {"What to vary": "blue skill"},
        {"Samples": "16", "Battles at each point": "2"},
        {"factors": {"sides.blue.skill": {"values": ["green", "regular", "crack"]}}},
    ),
    "tactics": (
        {"Choices that the sides have": "blue preferred range"},
        {"Battles for each pair of plans": "10"},
        {"options": {"blue": {"preferred_range": [4000, 20000]}}},
    ),
    "turning-points": ({}, {"Battles at each moment": "20"}, {"question": "branch", "run": 0}),
    "given": (
        {"What had happened": "hits taken wasp"},
        {"At least": "2", "By": "1", "Such battles to find": "200", "Times to fight on": "200"},
        {"given": [{"at": 1, "metric": "blue.wasp.hits_taken", "value": [2, 1e9]}]},
    ),
    "price": ({}, {"Pairs of fleets": "50", "Battles in each match": "2"}, {"classes": ["gunboat", "sloop"]}),
    "builds": ({}, {"Points that a fleet may cost": "10", "Battles for a good fleet": "100"}, {"budget": 10}),
    "infer": (
        {"The unknowns": "blue accuracy"},
        {"Draws of the unknowns": "50", "Battles at each draw": "10"},
        {"unknowns": {"sides.blue.accuracy": {"uniform": [0.5, 2]}}},
    ),
    "validate": ({}, {"Battles to fight": "50"}, {"runs": 50}),
}


def study_folder(user):
    return user.room.folder / "studies" / user.page.evaluate("new URLSearchParams(location.hash).get('study')")


def fill_in(user, battle, question, found, typed):
    user.open(battle, tab="ask").click(questions()[question]["title"], "link")
    user.click("More options")
    for label, words in found.items():
        user.find(label, words)
    for label, text in typed.items():
        user.type(label, text)
    user.click("Ask")


def test_every_question_of_the_command_line_is_offered():
    assert {own.get("question", name) for name, own in questions().items()} == {*QUESTIONS, "validate"}


@pytest.mark.parametrize("question", ASKED)
def test_a_question_becomes_a_study_file_and_is_answered(user, room, question):
    found, typed, keys = ASKED[question]
    fill_in(user, room.battle(), question, found, typed)
    assert user.answer()
    expect(user.page.frame_locator("iframe").locator("p.advice").first).to_be_visible()
    expect(user.page.frame_locator("iframe").locator("p.advice code")).to_have_count(0)
    assert tomllib.loads((study_folder(user) / "study.toml").read_text()).items() >= keys.items()


def test_an_answer_is_taken_away_and_its_command_repeats_it(user, room, weathergage, monkeypatch, open_page):
    (room.folder / "fleets").mkdir()
    (room.folder / "fleets/base.toml").write_text(SKIRMISH)
    battle = room.battle('base = "fleets/base.toml"\nsides.red.accuracy = 1.3\n')
    fill_in(user, battle, "balance", {"The figure to adjust": "blue accuracy"}, {"Most battles at one value": "400"})
    answer = user.answer()
    battle.write_text("A later edit, which the study must not see.")
    monkeypatch.chdir(room.folder)
    found = json.loads(weathergage(*shlex.split(user.page.locator(".take-away code").inner_text())[1:], "--json").out)
    assert found["low"] <= 1.3 <= found["high"]  # at which the two are alike
    assert found["value"] == sim.open(study_folder(user) / "results").findings["value"]
    saved = {}
    for name in ("Save the page", "CSV", "Study file"):
        with user.page.expect_download() as download:
            user.click(name, "link")
        download.value.save_as(saved.setdefault(name, room.folder.parent / download.value.suggested_filename))
    assert open_page(saved["Save the page"]).locator("#answer").inner_text() == answer
    assert len([*csv.DictReader(saved["CSV"].read_text().splitlines())]) == found["runs"]
    assert tomllib.loads(saved["Study file"].read_text())["question"] == "balance"
    user.select("What to show", "Watch a typical battle")
    expect(user.page.frame_locator("iframe").locator(".wg-player[aria-busy=false]")).to_be_visible(timeout=FIGHTING_MS)
    expect(user.open().page.locator(".card", has_text=answer)).to_have_count(1)


@pytest.mark.parametrize(
    ("words", "figure"),
    [
        ("hood armor belt", "Belt"),
        ("fog", "Visibility"),
        ("hood opening range east", "Starting position, east"),
        ("cruisers number of ships", "Number"),
    ],
)
def test_a_figure_is_found_by_a_users_own_words(user, words, figure):
    user.open("denmark-strait", tab="ask", question="balance").find("The figure to adjust", words)
    expect(user.page.locator(".figure b")).to_contain_text(figure)


@pytest.mark.parametrize("words", ["number of fighters", "zeros number"])
def test_a_flight_is_found_by_its_aircraft(user, words):
    user.open("coral-sea", tab="ask", question="balance").find("The figure to adjust", words)
    expect(user.page.locator(".figure b")).to_have_text(re.compile(r"(patrol|escort) \W Number$"))


def test_the_start_time_is_swept(user, room):
    setting = "start = 1914-11-01T18:00:00-05:00\nplace = { lat = -37, lon = -74 }\n"
    fill_in(
        user, room.battle(setting + SKIRMISH), "sweep", {"What to vary": "start time"}, {"Battles at each point": "9"}
    )
    assert user.answer()
    study = tomllib.loads((study_folder(user) / "study.toml").read_text())
    assert study["factors"] == {"postponed": {"low": -60, "high": 60}}


def test_advice_opens_as_a_battle_under_the_plan(user, room):
    # Wasp steers into gunfire that she could keep out of.
    battle = room.battle(SKIRMISH.replace('"2 nm", 0], speed = 8', '0, "4 nm"], doctrine = "hold"'))
    user.open(battle, tab="ask", question="advise").click("More options")
    expect(user.page.get_by_role("checkbox")).to_have_count(0)
    user.find("Judge by", "hits taken wasp")
    user.page.get_by_label("She wants that low").check()
    user.type("Most battles to search with", "1000")
    user.type("Fresh battles to judge the plan by", "200")
    user.click("Ask")
    assert user.answer()
    asked = sim.advise(battle, "blue", measure="blue.wasp.hits_taken", lower=True, search=1000, runs=200, seed=1)
    assert asked.plan
    user.click("Open the plan", "link")
    user.page.get_by_role("tab", name="File").wait_for()
    assert sim.load(user.file).sides == asked.advised.sides != sim.load(battle).sides


def test_a_change_is_saved_as_a_named_what_if(user, room):
    user.open(room.battle(), tab="ask", question="compare").find("A change of your own", "gunboat chance to hit")
    user.type("Becomes", "40%")
    user.field("Name of the what-if").fill("Better sights")
    user.click("Save as a what-if")
    expect(user.field("Better sights")).to_be_checked()
    hits = [
        sim.load(user.file, variant=own).classes["gunboat"].batteries["main"].bands[0].hit
        for own in ((), "better-sights")
    ]
    assert hits == [0.2, 0.4]


def test_a_question_that_cannot_be_asked_is_refused_at_its_form(user, room):
    before = [*room.folder.glob("studies/*")]
    fill_in(user, room.battle(), "balance", {"The figure to adjust": "blue accuracy"}, {"From": "3"})
    expect(user.page.get_by_role("alert")).to_contain_text("put the lower end first")
    expect(user.field("From")).to_have_value("3")
    assert [*room.folder.glob("studies/*")] == before


def test_a_long_study_shows_progress_outlasts_a_reload_and_is_cancelled(user, room):
    fill_in(user, room.battle(), "run", {}, {"Battles to fight": "500,000,000"})
    progress = user.page.get_by_role("status")
    expect(progress).to_contain_text("of 500,000,000 battles fought, about", timeout=FIGHTING_MS)
    user.page.reload()
    expect(progress).to_contain_text("of 500,000,000 battles fought")
    user.click("Cancel")
    user.page.get_by_role("button", name="Go on").wait_for()
    assert 0 < len(sim.open(study_folder(user) / "results").runs) < 500_000_000


def test_a_battle_is_stopped_in_the_player_and_given_another_order(user, room):
    battle = room.battle()
    user.open(battle, tab="watch").click("Other dice")
    player = user.page.frame_locator("iframe")
    expect(player.get_by_text("run 1, seed 1")).to_be_visible(timeout=FIGHTING_MS)
    player.locator(".wg-player[aria-busy=false]").wait_for()
    for _ in range(2):
        player.get_by_role("button", name="Forward a move").click()
    user.click("Stop, and give an order")
    user.select("Orders to give", "Wasp")
    user.select("Doctrine", "Withdraw")
    user.click("See the odds")
    user.page.get_by_role("link", name="The full report").click(timeout=FIGHTING_MS)
    asked = sim.branch(battle, run=1, at="2 moves", seed=1, orders={"blue.wasp": {"doctrine": "withdraw"}})
    found = sim.open(study_folder(user) / "results").findings
    assert (found["at_s"], found["digest"], found["change"]) == (60, asked.digest, asked.to_dict()["change"])


def test_a_figure_takes_the_focus_and_is_not_dropped_for_being_blank(user, room):
    user.open("coronel", tab="ask", question="compare").page.get_by_role("checkbox").first.check()
    user.find("A change of your own", "good hope top speed")
    expect(user.field("Becomes")).to_be_focused()
    before = [*room.folder.glob("studies/*")]
    user.click("Ask")
    expect(user.page.get_by_role("alert")).to_contain_text("First fill in “Drake class (Good Hope)")
    assert [*room.folder.glob("studies/*")] == before


def test_studies_that_are_saved_to_one_folder_each_keep_their_own_battle(user, room, weathergage, tmp_path):
    digests = {}
    for accuracy in (1, 3):
        user.open(room.battle(SKIRMISH.replace('title = "Wasp"', f"accuracy = {accuracy}")), tab="ask")
        user.type("Battles to fight", "50")
        user.click("Ask")
        assert user.answer()
        for name in ("Its battle", "Study file"):
            with user.page.expect_download() as download:
                user.click(name, "link")
            download.value.save_as(saved := tmp_path / download.value.suggested_filename)
        digests[saved] = sim.open(study_folder(user) / "results").findings["digest"]
    assert len({*digests.values()}) == 2
    assert {study: json.loads(weathergage("run", study, "--json").out)["digest"] for study in digests} == digests


def test_a_click_on_ask_counts_though_what_was_typed_moves_the_button(user, room):
    user.open(room.battle(), tab="ask", question="compare").find("A change of your own", "wasp accuracy")
    user.field("Becomes").fill("2")
    user.click("Ask")
    assert user.answer()
    assert sim.open(study_folder(user) / "results").manifest["question"] == "compare"
    assert "accuracy" in (study_folder(user) / "study.toml").read_text()
