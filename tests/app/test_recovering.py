"""Undo, reloads, a killed server, and changes made outside."""

import pytest
from playwright.sync_api import expect

import sim
from tests.app.room import SKIRMISH

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("no_odds")]


def hold_the_watch(user):
    """So that the page does not hear of a change until it edits."""
    user.page.route("**/api/battle", lambda route: route.fulfill(body="null"))


def save_outside(path, text):
    """In one step, or the room might see the file empty, and take that for a change too."""
    path.with_suffix(".draft").write_text(text)
    path.with_suffix(".draft").replace(path)


def test_undo_and_redo_outlast_a_reload(user, room):
    user.open(room.battle(), panel="weather").type("Sea state", "3")
    user.type("Sea state", "5")
    user.page.reload()
    user.settled().click("Undo")
    expect(user.field("Sea state")).to_have_value("3")
    user.page.keyboard.press("Control+z")
    assert user.settled().file.read_text() == SKIRMISH
    expect(user.page.get_by_role("button", name="Undo")).to_be_disabled()
    user.click("Redo")
    user.click("Redo")
    assert user.table["weather"] == {"sea_state": 5}


def test_what_is_half_typed_outlasts_a_reload_and_is_entered_once(user, room):
    user.open(room.battle(), panel="weather").field("Sea state").press_sequentially("4")
    user.page.reload()
    assert user.settled().table["weather"] == {"sea_state": 4}
    expect(user.page.get_by_role("alert")).to_have_count(0)
    user.click("Undo")
    assert user.file.read_text() == SKIRMISH


def test_a_killed_server_loses_no_edit_and_no_study(user, room):
    battle = room.battle()
    user.open(battle, panel="weather").type("Cloud cover", "20%")
    # The first is too long to end, so the second is sure to be cut short.
    for runs in (500_000_000, 2000):
        _, study = room.call("ask", battle=battle.name, question="run", answers={"runs": runs, "seed": 1})
    room.kill()
    user.field("Sea state").fill("6")
    user.field("Sea state").press("Enter")
    expect(user.page.get_by_role("alert")).to_contain_text("server has stopped")
    room.start()
    assert user.settled().table["weather"] == {"cloud": "20%", "sea_state": 6}
    user.click("Undo")
    user.click("Undo")
    assert battle.read_text() == SKIRMISH
    user.page.reload()
    user.open(battle, tab="answers", study=study).click("Go on")
    user.answer()
    unbroken = sim.run(battle, 2000, seed=1, set={"weather.cloud": "20%"})
    assert sim.open(room.folder / "studies" / study / "results").findings["digest"] == unbroken.digest


def test_a_change_made_outside_is_shown_also_in_a_base(user, room):
    base = room.battle()
    user.open(room.battle(f'base = "{base.name}"\n'), panel="weather")
    save_outside(base, f"{SKIRMISH}\n[weather]\nsea_state = 7\n")
    expect(user.field("Sea state")).to_have_attribute("placeholder", "7")
    expect(user.page.get_by_role("status").filter(has_text="changed outside")).to_be_visible()


def test_an_edit_never_overwrites_a_change_made_outside(user, room):
    battle, theirs = room.battle(), f"{SKIRMISH}# Added in an editor.\n"
    user.open(battle, panel="weather")
    hold_the_watch(user)
    battle.write_text(theirs)
    user.type("Sea state", "3")
    expect(user.page.get_by_role("alert")).to_contain_text("your last edit was not made")
    assert battle.read_text() == theirs


def test_undo_does_not_skip_over_a_change_made_outside(user, room):
    battle = room.battle()
    user.open(battle, panel="weather").type("Sea state", "3")
    ours = battle.read_text()
    save_outside(battle, theirs := ours.replace("sea_state = 3", "sea_state = 8"))
    expect(user.field("Sea state")).to_have_value("8")
    user.click("Undo")
    assert battle.read_text() == ours
    user.click("Redo")
    assert battle.read_text() == theirs


def test_a_file_that_is_not_toml_is_mended_in_its_text(user, room):
    battle = room.battle(SKIRMISH.replace('"Skirmish"', "Skirmish"))
    user.open(battle).click("Show me")
    expect(user.page.locator(".remarks")).to_contain_text("line 2")
    user.field("The file's text").fill(SKIRMISH)
    save_outside(battle, "title = Another")
    expect(user.page.get_by_role("alert")).to_contain_text("has changed since you began")
    user.click("Replace the file")
    assert battle.read_text() == SKIRMISH
    assert user.spot("Wasp")
