"""Setting up a battle in a browser."""

import json
import math
import re

import pytest
from playwright.sync_api import expect

import sim
from sim.scenario.reading.files import bundled
from tests.app.room import SKIRMISH

pytestmark = pytest.mark.slow
NAUTICAL_MILE_YD = 1852 / 0.9144
PANELS = ("Classes", "Weather", "Victory", "History", "Rules", "File", "Place and time")


def test_two_forces_give_the_odds_of_the_command_line(user, weathergage):
    user.open().click("New battle", "link")
    for side, ship in (("Blue", "kent"), ("Blue", "good hope"), ("Red", "gneisenau")):
        user.find(f"Add to {side}", ship)
    digest = user.odds()
    assert [*user.table["sides"]["blue"]["squadrons"].values()] == [{"line": ["kent", "good-hope"]}]
    found = json.loads(weathergage("run", user.file, "--seed", 1, "--json").out)
    assert digest == found["digest"]
    shown = user.page.locator("[data-outcome=red] b").inner_text()
    assert float(shown.rstrip("%")) == pytest.approx(100 * found["outcomes"]["red"]["p"], abs=0.5)


def test_odds_for_an_older_edit_are_never_shown_as_current(user, room):
    old = user.open(room.battle(), panel="classes").odds()
    held = []
    user.page.route("**/api/odds", lambda route: held.append(route))
    with user.page.expect_request("**/api/odds"):
        user.type("Life", "9")
    expect(user.page.locator("[data-odds=stale]")).to_contain_text("Out of date")
    answer_for_nine = held[0].fetch()
    user.type("Life", "3")
    user.page.evaluate("""() => {
      const odds = document.querySelector("[data-odds]");
      globalThis.shown = [];
      new MutationObserver(() => shown.push(odds.dataset.odds)).observe(odds, { attributes: true });
    }""")
    with user.page.expect_request("**/api/odds"):
        held[0].fulfill(response=answer_for_nine)
    assert set(user.page.evaluate("shown")) <= {"stale"}
    user.page.unroute("**/api/odds")
    assert old != user.odds() == sim.run(user.file, seed=1).digest


@pytest.mark.parametrize(("limit", "hints"), [("30 s", 1), ("30 min", 0)])
def test_odds_with_no_winner_say_where_to_look(user, room, limit, hints):
    user.open(room.battle(SKIRMISH.replace("30 min", limit))).odds()
    expect(user.page.get_by_text("Most have no winner")).to_have_count(hints)


def test_the_first_compile_shows_its_progress(user, room):
    def compiling(route):
        told = route.fetch().json() | {"runs": 0, "is_final": False, "compiling": {"done": 3, "total": 20}}
        route.fulfill(json={key: own for key, own in told.items() if key != "outcomes"})

    user.page.route("**/api/odds", compiling)
    user.open(room.battle())
    expect(user.page.get_by_label("Rules compiled")).to_have_attribute("value", "3")
    user.page.unroute_all(behavior="ignoreErrors")


@pytest.mark.usefixtures("no_odds")
class TestWithoutOdds:
    def test_every_bundled_battle_opens_and_saves_back_unchanged(self, user):
        for name, path in bundled("scenario").items():
            user.open(name)
            assert not user.page.locator(".remarks").count(), name
            user.page.locator(".entry.is-unit").first.click()
            for panel in PANELS:
                user.page.get_by_role("tab", name=panel).dispatch_event("click")
            title = user.field("Title").input_value()
            user.type("Title", "Changed")
            assert user.file.parent == user.room.folder
            assert user.table["title"] == "Changed"
            user.type("Title", title)
            assert user.file.read_bytes() == path.read_bytes(), name

    def test_a_drag_keeps_the_files_units_and_comments_and_can_be_typed(self, user, room):
        user.open(room.battle())
        spot = user.spot("Viper")
        user.drag(spot["x"], spot["y"], -50, -40)
        east, north = user.table["sides"]["red"]["units"]["viper"]["position"]
        pixel_yd = 1 / spot["scale"]
        assert float(east.removesuffix(" nm")) * NAUTICAL_MILE_YD == pytest.approx(
            2 * NAUTICAL_MILE_YD - 50 * pixel_yd, abs=pixel_yd
        )
        assert north == pytest.approx(40 * pixel_yd, abs=pixel_yd)
        user.type("Bearing", "NE")
        user.type("Range", "3 nm")
        assert sim.load(user.file).rosters["red"]["viper"].position_yd == pytest.approx(
            [3 * NAUTICAL_MILE_YD / math.sqrt(2)] * 2, abs=3
        )
        assert re.sub(r'\["[\d.]+ nm", \d+\]', '["2 nm", 0]', user.file.read_text()) == SKIRMISH

    def test_the_knob_at_her_bow_sets_her_course(self, user, room):
        user.open(room.battle()).click("Wasp")
        spot = user.spot("Wasp")
        user.drag(spot["x"], spot["y"] - 44, 100, 44)
        assert user.table["sides"]["blue"]["units"]["wasp"]["heading"] == pytest.approx(90, abs=1)

    def test_a_ship_that_is_dropped_on_a_friend_takes_station_astern(self, user, room):
        user.open(room.battle())
        spot, chart = user.spot("Wasp"), user.page.locator("canvas")
        user.page.get_by_role("combobox", name="Add to Blue").fill("sloop")
        within = {axis: spot[axis] - chart.bounding_box()[axis] for axis in "xy"}
        user.page.get_by_role("option", name="Sloop").first.drag_to(chart, target_position=within)
        assert sim.load(user.settled().file).rosters["blue"]["sloop"].position_yd == (0, -500)
        user.click("Sloop")
        user.select("Station", "On her own")
        assert "squadrons" not in user.table["sides"]["blue"]
        assert sim.load(user.file).rosters["blue"]["sloop"].position_yd == (0, -500)

    def test_routes_zones_and_land_are_drawn_by_clicks(self, user, room):
        user.open(room.battle()).click("Wasp")
        spot = user.spot("Wasp")
        for tool, up in (("Route", 60), ("Zone", 110), ("Land", -150)):
            user.click(tool)
            for right, down in ((0, 0), (100, 0), (100, 40)):
                user.page.mouse.click(spot["x"] + right, spot["y"] - up + down)
            user.click("Done")
        drawn = sim.load(user.file)
        lines = drawn.sides["blue"].units["wasp"].route, drawn.zones["zone"].outline, drawn.land["island"].outline
        for line, up in zip(lines, (60, 110, -150), strict=True):
            assert [own * spot["scale"] for own in line[2]] == pytest.approx([100, up - 40], abs=1.5)
        user.drag(spot["x"], spot["y"] + 150, -30, 0)
        assert user.table["land"]["island"]["outline"][0][0] * spot["scale"] == pytest.approx(-30, abs=1.5)

    def test_a_ship_is_entered_as_a_book_prints_her_with_its_source(self, user, room):
        user.open("new").find("Add to Blue", "hood")
        user.page.get_by_role("combobox", name="Add to Red").fill("Yamato")
        user.click("Enter “Yamato”", "option")
        user.select("Type", "Battleship")
        book = {"Top speed": "27 knots (50 km/h; 31 mph)", "Displacement": "65,027 long tons", "Calibre": "46 cm"}
        for label, figure in (book | {"Greatest range": "42 km"}).items():
            user.type(label, figure)
        for mount, guns in enumerate((6, 3)):
            expect(user.page.locator(".remarks .fault").first).to_be_visible()
            field = user.page.locator(f"[id='field-classes.yamato.batteries.main.mounts.{mount}.guns']")
            field.fill(str(guns))
            field.press("Enter")
        user.settled().click("Add a source")
        user.type("Source", "A book, page 10")
        built = sim.load(user.file).classes["yamato"]
        assert (built.max_speed, built.displacement) == (27, 65_027)
        assert built.batteries["main"].gun.calibre == pytest.approx(46 / 2.54)
        assert built.batteries["main"].gun_count == 9
        assert sim.load(user.file).rosters["red"]["yamato"].unit.speed > 0
        assert {"max_speed", "displacement", "batteries"} <= set(built.sources["book"].covers)

    def test_each_mistake_is_marked_at_its_field_and_the_rest_is_kept(self, user, room):
        user.open(room.battle(), panel="weather")
        for label, text in (("Visibility", "8 knots"), ("Sea state", "12"), ("Cloud cover", "30%")):
            user.type(label, text)
        expect(user.field("Sea state")).to_have_accessible_description("Must be at most 9, not 12.")
        expect(user.page.locator("[aria-invalid=true]")).to_have_count(2)
        assert user.spot("Wasp")
        user.type("Visibility", "4 to 8 nm")
        user.click("Clear it")
        assert user.table["weather"] == {"visibility": {"uniform": ["4 nm", "8 nm"]}, "cloud": "30%"}
        expect(user.page.locator(".remarks .fault")).to_have_count(0)

    def test_an_order_with_a_condition_is_given_by_its_form(self, user, room):
        user.open(room.battle()).click("Wasp")
        user.click("Add order")
        user.type("Life below", "50%")
        user.page.locator("[id='field-sides.blue.units.wasp.orders.0.doctrine']").select_option("withdraw")
        (order,) = sim.load(user.settled().file).sides["blue"].units["wasp"].orders
        assert (order.when.life_below, order.doctrine) == (0.5, "withdraw")

    def test_edits_under_a_what_if_change_only_that(self, user, room):
        user.open(room.battle()).select("What-if", "New what-if…")
        user.type("Name of the what-if", "Wasp has a sister")
        user.click("Wasp")
        user.type("Number", "2")
        assert len(sim.load(user.file, variant="wasp-has-a-sister").rosters["blue"]) == 2
        assert user.file.read_text().startswith(SKIRMISH)

    def test_a_start_is_by_the_clock_of_its_place_and_outlasts_a_slip(self, user, room):
        user.open(room.battle(), panel="setting").type("Latitude", "11° 50' S")
        user.type("Longitude", "96° 49' E")
        user.type("Start of the battle", "1914-11-09T09:40")
        assert sim.load(user.file).start == "1914-11-09T09:40:00+06:00"
        user.field("Start of the battle").press("Backspace")
        user.type("Title", "Cocos")
        assert sim.load(user.file).start == "1914-11-09T09:40:00+06:00"
        user.field("Start of the battle").fill("1914-11-09T09:15")
        user.type("Hours ahead of Greenwich", "6:30")
        assert sim.load(user.file).start == "1914-11-09T09:15:00+06:30"

    def test_the_record_is_read_and_typed_as_a_book_prints_it(self, user):
        user.open("falklands", panel="history")
        entry = user.page.locator("[id='field-history.\"german.scharnhorst.afloat_s\"']")
        expect(entry).to_contain_text("3 h 27 min")
        entry.locator(".fold").click()
        # The battle starts at 12:50.
        for typed, seconds in {"16:20": 12_600, "3 h 20 min to 16:30": [12_000, 13_200], "12,500": 12_500}.items():
            user.type("Value", typed)
            assert user.table["history"]["german.scharnhorst.afloat_s"]["value"] == seconds
        user.type("Value", "teatime")
        expect(user.page.get_by_role("alert")).to_contain_text("cannot read 'teatime'")
        assert sim.load(user.file).history["german.scharnhorst.afloat_s"].value == (12_500, 12_500)

    def test_on_a_grid_a_range_is_in_its_cells(self, user):
        user.open("weather-gage").click("Amazon")
        expect(user.field("Range")).to_have_value("25")
        user.type("Bearing", "N")
        for typed, yards in {"12": 1200, "15 squares": 1500, "900 yd": 900}.items():
            user.type("Range", typed)
            rosters = sim.load(user.file).rosters
            apart = math.dist(rosters["windward"]["amazon"].position_yd, rosters["leeward"]["vestale"].position_yd)
            assert apart == pytest.approx(yards)

    def test_the_words_for_reach_keep_clear_of_those_for_range(self, user):
        user.page.add_init_script("""
          const pen = CanvasRenderingContext2D.prototype, { fillText } = pen;
          globalThis.written = {};
          pen.fillText = function (words, left, top) {
            written[words] = [left, left + this.measureText(words).width, top];
            fillText.call(this, words, left, top);
          };""")
        user.open("weather-gage").click("Amazon")
        reach = user.page.wait_for_function("() => written['guns reach 10 squares']").json_value()
        far = user.page.evaluate("written['25 squares, bearing 178°']")
        assert reach[1] < far[0] or far[1] < reach[0] or abs(reach[2] - far[2]) > 14

    def test_a_whole_word_is_found_before_the_start_of_one(self, user):
        user.open("new").page.get_by_role("combobox", name="Add to Red").fill("val")
        options = user.page.get_by_role("listbox").get_by_role("option")
        expect(options.first).to_contain_text("(Val)")
        expect(options.filter(has_text="Valiant")).to_have_count(1)
