"""Each kind of page can be read on a desktop, on a phone and on paper. Each is made once, as a user would make it."""

import re

import pytest

import sim
from tests.report.legibility import PAPER, PHONE, illegible_in_any_view, keys_of
from tests.support import CASES, DUEL, ROOT

pytestmark = pytest.mark.slow
HIT = "classes.gunboat.batteries.main.bands.0.hit"
REACH = "classes.gunboat.batteries.main.bands.0.to"
# Red has a class of her own, so that a change to blue's moves the odds.
UNEVEN = [
    "--set=classes.red-boat={max_speed=12, life=1, batteries.main={mounts=1, bands=[{to=4000, hit=0.5, damage=1}]}}",
    "--set=sides.red.units.bravo.class=red-boat",
]
MARKUP = ["</title></script><b>Bold", "<img src=x onerror=alert(1)> & $x^2$", "</text></svg><b>Both"]
TITLED = [
    f"--set={key}title='{title}'"
    for key, title in zip(("", "sides.blue.", "sides.red.units.bravo."), MARKUP, strict=True)
]
PAGES = {
    "a fleet action": ["run", "jutland", "--runs=4"],
    "a carrier battle": ["run", "midway-0745", "--runs=4"],
    "an air battle": ["run", "dawn-patrol", "--runs=4"],
    "a table-top game": ["run", "brigade-attack", "--runs=10"],
    "a game with no map": ["run", ROOT / "experiments/games/results-table.toml", "--runs=10"],
    "compare": ["compare", "coronel", "--runs=20"],
    "a sweep of one factor": ["sweep", DUEL, *UNEVEN, "--runs=200", f"--vary={HIT}=0.1..0.9:5"],
    "a sweep of two": ["sweep", DUEL, *UNEVEN, "--runs=200", f"--vary={HIT}=0.1..0.9:4", f"--vary={REACH}=2 km,3 km"],
    "balance": ["balance", DUEL, *UNEVEN, "--runs=100", f"--vary={HIT}=0.1..0.9", "--side=blue"],
    "price": ["price", DUEL, "--runs=2", "--matches=50", "--class=gunboat", "--class=bremen"],
    "builds": ["builds", ROOT / "tests/cases/three-ways.toml", "--budget=20", "--runs=10"],
    "sensitivity": ["sensitivity", DUEL, *UNEVEN, "--runs=2", "--samples=16", f"--vary={HIT}=0.1..0.9"],
    "tactics": ["tactics", DUEL, "--runs=4"],
    "the odds through time": ["branch", CASES / "turning-point.toml", "--runs=500", "--run=1"],
    "a branch with an order": [
        "branch",
        "coronel",
        "--runs=10",
        "--at=19:10",
        "--order=british={turn_away=90, smoke=true}",
    ],
    "a stated course": ["branch", CASES / "turning-point.toml", "--given=red.ship.life=..1@2", "--population=200"],
    "infer": ["infer", CASES / "practice.toml", f"--unknown={HIT}=0..1", "--points=50", "--runs=40"],
    "advise": ["advise", DUEL, *UNEVEN, "--side=blue", "--search=1000", "--runs=200"],
    "validate": ["validate", "coronel", "river-plate", "--runs=10"],
}


@pytest.fixture
def made(weathergage, tmp_path, open_page):
    def make(*arguments):
        told = weathergage(*arguments, "--html", tmp_path / "page.html")
        assert told.code == 0, told.err
        page = open_page(tmp_path / "page.html")
        page.wait_for_selector("[aria-busy=true]", state="detached")
        return page

    return make


@pytest.mark.parametrize("kind", PAGES)
def test_a_page_can_be_read(made, kind):
    page = made(*PAGES[kind], "--seed=1")
    assert page.locator("header figure").is_visible()
    assert illegible_in_any_view(page, keys_of(sim.load(PAGES[kind][1]))) == []
    page.set_viewport_size(PAPER)
    page.emulate_media(media="print")
    assert max(figure.bounding_box()["height"] for figure in page.locator("figure").all()) <= PAPER["height"]


def test_a_stored_folders_page_can_be_read(made, tmp_path):
    sim.run("denmark-strait", 20, seed=1, out=tmp_path / "kept")
    assert illegible_in_any_view(made("report", tmp_path / "kept"), keys_of(sim.load("denmark-strait"))) == []


def test_a_small_battle_with_markup_in_its_titles_can_be_read(made):
    page = made("run", DUEL, *TITLED, "--runs=30", "--seed=1")
    assert page.locator(".report :is(b, img, script)").count() == 0
    drawn = " ".join(page.locator("figure text:visible").all_text_contents())
    assert [title for title in MARKUP if title not in drawn] == []
    assert illegible_in_any_view(page) == []


def test_a_figure_is_shown_once_and_folded_tables_are_printed(made):
    page = made("run", DUEL, "--runs=5", "--seed=1")
    cell = page.locator("#inputs td").first
    assert not cell.evaluate("cell => cell.checkVisibility()")
    for size, media in ((None, "screen"), (PHONE, "screen"), (PAPER, "print")):
        page.set_viewport_size(size or page.viewport_size)
        page.emulate_media(media=media)
        assert page.locator(".figures svg:visible").count() == page.locator(".figures figure").count()
    assert cell.evaluate("cell => cell.checkVisibility()")
    # What a hidden drawing defines is not drawn, so each must define all that it uses.
    first_with = {}
    for drawing in page.locator(".figures svg").evaluate_all("all => all.map(own => own.outerHTML)"):
        assert all(first_with.setdefault(name, drawing) == drawing for name in re.findall(r' id="(.*?)"', drawing))
