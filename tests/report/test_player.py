"""The player in a browser. Table fire makes a game, whose steps are the four phases of each move."""

import re

import pytest
from playwright.sync_api import expect

import sim
from sim.report.phrases.digits import clock
from sim.report.replays.player import player_markup
from sim.words import figure
from tests.coasts import block
from tests.report.legibility import DESKTOP, PHONE, illegible, keys_of
from tests.support import DUEL, armed, events_of, one_on_one, ship, shoot, warship

pytestmark = pytest.mark.slow
TICK_S, PHASES = 30, 4
TOUCH = {"viewport": PHONE, "has_touch": True, "is_mobile": True}
AWKWARD_TITLES = ["</script><b>", "$x^2$", "<img src=x onerror=alert(1)>", "{{ 1 }}"]
LEAST_TARGET_PX = 44
TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


@pytest.fixture(scope="module")
def slugging_match():
    gunboat, steaming = armed(hit=0.4, mounts=3, life=12), {"speed": 10}
    return sim.replay(one_on_one(gunboat, gunboat, blue_keys=steaming, red_keys=steaming), seed=1)


@pytest.fixture(scope="module")
def coronel():
    return sim.replay("coronel", seed=1)


@pytest.fixture
def watch(open_page, tmp_path):
    def open_player(replay, **options):
        replay.write_html(tmp_path / "battle.html")
        page = open_page(tmp_path / "battle.html", **options)
        page.wait_for_selector("[aria-busy=false]")
        return page

    return open_player


def part(page, name):
    return page.locator(f"[data-part={name}]")


def lines(page, name):
    return part(page, name).locator("li").all_text_contents()


def told(page):
    return part(page, "log").locator("button > :last-child").all_text_contents()


def fact(page, name):
    return page.locator(f"[data-fact='{name}'] dd").text_content()


def scrub(page, step):
    part(page, "scrub").fill(str(round(step)))


def choose(page, title):
    part(page, "unit").select_option(label=title)


def picture(page):
    return part(page, "chart").evaluate("canvas => canvas.toDataURL()")


def test_it_plays_to_the_end_of_the_battle_and_stops(watch, coronel):
    page = watch(coronel)
    scrub(page, coronel.metrics["duration_s"] / TICK_S - 20)
    part(page, "speed").select_option("3000")
    page.get_by_role("button", name="Play").click()
    expect(part(page, "clock")).to_have_text(coronel.events[-1]["clock"])
    expect(part(page, "play")).to_have_text("Play")
    assert "It ends in a win for " in part(page, "caption").text_content()


def test_keys_play_pause_and_step_by_a_tick(watch):
    page = watch(sim.replay(shoot(), seed=1))
    part(page, "speed").select_option("1")
    for key, offer in [(" ", "Pause"), (" ", "Play"), *((step, "Play") for step in "...,")]:
        page.keyboard.press(key)
        assert part(page, "play").text_content() == offer
    assert part(page, "clock").text_content() == clock(2 * TICK_S)


def test_an_absent_unit_is_said_to_be_absent_and_a_late_one_to_be_coming(watch, coronel):
    page = watch(coronel)
    choose(page, "Canopus (absent)")
    assert fact(page, "Status") == "Absent from this battle"
    for arrives, status in [(10, "Not yet here; arrives at 0:10"), (90, "Does not arrive before the battle ends")]:
        page = watch(sim.replay(shoot(red_keys={"arrives": arrives}), seed=1))
        choose(page, "B")
        assert fact(page, "Status") == status


def test_a_key_goes_through_every_key_moment_and_a_loss_says_when_to_whom_and_why(watch, coronel):
    page = watch(coronel)
    moments, captions = told(page), []
    page.keyboard.press("End")
    for _ in moments[1:]:
        page.keyboard.press("p")
        captions.append(part(page, "caption").locator("span").text_content())
    assert captions == moments[-2::-1]
    for loss in events_of(coronel, "lost"):
        title, by = (coronel.scenario.titles[key] for key in [(loss["side"], loss["unit"]), (*loss["by"].split("."),)])
        part(page, "log").get_by_text(re.compile(f"^{title} .* last struck by {by}, after")).click()
        assert part(page, "clock").text_content() == loss["clock"]
        choose(page, title)
        assert fact(page, "Status") == f"Lost at {loss['clock'][:5]}"
        assert ("blows up" in fact(page, "Why")) == loss["blew_up"]


def test_a_tap_on_a_mark_goes_to_it_and_each_kind_has_its_own_shape(watch, coronel):
    page = watch(coronel, **TOUCH)
    marks = part(page, "timeline").locator("[data-moment]")
    shapes = dict(marks.evaluate_all("marks => marks.map((mark) => [mark.dataset.moment, mark.getAttribute('d')])"))
    assert {"sighting", "loss"} <= shapes.keys()
    assert len({*shapes.values()}) == len(shapes)
    part(page, "timeline").locator("[data-moment=loss]").first.tap()
    assert part(page, "clock").text_content() in [loss["clock"] for loss in events_of(coronel, "lost")]


def test_the_log_narrows_to_one_ship(watch, coronel):
    page = watch(coronel)
    moments = told(page)
    page.get_by_label("Full log").check()
    everything = told(page)
    choose(page, "Monmouth")
    page.get_by_label("This unit").check()
    assert len(everything) > max(len(moments), len(told(page)))
    assert {line for line in everything if "Monmouth" in line} <= {*told(page)}
    assert not [line for line in told(page) if " scores " in line and "Monmouth" not in line]


def test_a_chosen_ship_shows_her_order_its_reason_and_her_target(watch):
    order = {"when": {"enemy_within": 12_000}, "at": 1, "heading": 0, "speed": 0}
    page = watch(sim.replay(shoot(blue_keys={"orders": [order]}), seed=1))
    assert (fact(page, "Order"), fact(page, "Speed")) == ("Hold course and speed", "0 kn")
    scrub(page, 60 / TICK_S)
    assert fact(page, "Order") == "Speed 0 kn, heading 000°"
    because = "because its time had come and an enemy was within 12,000 yd"
    assert fact(page, "Why") == f"The scenario's order, given at 0:01 {because}"
    assert fact(page, "Target").startswith("B at 10,000 yd")


def test_a_side_sees_an_enemy_only_while_he_is_in_sight(watch):
    """B crosses the circle of 5,000 yd in which A can see, and nothing that he does beyond it shows."""
    crossing = {"position": [4000, -6000], "speed": 12}

    def as_blue_saw(**red_keys):
        weather = {"weather.visibility": 5000}
        page = watch(sim.replay(one_on_one(ship(), ship(), red_keys=crossing | red_keys, **weather), seed=1))
        part(page, "view").select_option(label="As Blue saw it")
        return page

    page, other = as_blue_saw(), as_blue_saw(orders=[{"at": 25, "heading": 45}])
    assert part(page, "unit").locator("option").all_text_contents() == ["A"]
    scrub(page, 15 * 60 / TICK_S * PHASES)
    choose(page, "B")
    assert (fact(page, "Status"), fact(page, "Speed")) == ("In sight", "12 kn")
    assert page.locator("[data-fact=Order], [data-fact=Life]").count() == 0
    for each in (page, other):
        scrub(each, 29 * 60 / TICK_S * PHASES)
        choose(each, "B")
        each.get_by_label("Full log").check()
    assert fact(page, "Status") == "Out of sight; last seen at 0:22"  # 9,000 yd at 405 a minute
    is_alike = picture(page) == picture(other)
    assert is_alike
    assert told(page) == told(other) != []
    page.get_by_role("radio", name="Tickets").check()
    assert part(page, "tickets").is_hidden()


def test_a_game_steps_by_its_phases_and_moves_and_counts_in_squares(watch):
    blue_keys = {"pace": 4, "heading": 90}
    battle = one_on_one(armed(damage=0.1), ship(), blue_keys=blue_keys, rules={"base": "jane-1898"}, duration=3)
    page, seen = watch(sim.replay(battle, seed=1)), []
    for _ in battle.rules.sequence:
        page.keyboard.press(".")
        seen.append((part(page, "clock").text_content(), fact(page, "Target").split(",")[0], fact(page, "Hits scored")))
    assert seen == [
        ("Move 1: orders", "B at 20 squares", "0"),
        ("Move 1: move", "B at 18 squares", "0"),
        ("Move 1: move", "B at 16 squares", "0"),
        ("Move 1: fire", "B at 16 squares", "0"),
        ("Move 1: damage", "B at 16 squares", "1"),
    ]
    page.get_by_label("Forward a move").click()
    assert (part(page, "clock").text_content(), fact(page, "Speed")) == ("Move 2: damage", "4 squares a move")
    assert part(page, "phases").locator("[aria-current]").text_content() == "damage"


def test_the_panels_read_as_the_log_does_at_every_barrier(watch, slugging_match):
    page, taken = watch(slugging_match), 0
    choose(page, "B")
    page.get_by_role("radio", name="Tickets").check()
    for commit in [event for event in events_of(slugging_match, "commit") if event["unit"] == "b"]:
        scrub(page, commit["time_s"] / TICK_S * PHASES)
        taken += commit["hits"]
        assert (fact(page, "Life"), fact(page, "Hits taken")) == (f"{figure(commit['life'])} of 12", str(taken))
        assert any(re.fullmatch(f"B takes .*; life {figure(commit['life'])}", line) for line in lines(page, "barrier"))
        tickets = [event for event in events_of(slugging_match, "ticket") if event["time_s"] == commit["time_s"]]
        queue = [(line.split(":")[0], " hits " in line) for line in lines(page, "queue")]
        assert queue == [(f"ticket {ticket['ticket']}", ticket["hits"] > 0) for ticket in tickets]
    assert taken == slugging_match.metrics["red.b.hits_taken"] > 0


def test_the_queue_shows_what_an_earlier_ticket_made_void(watch):
    rules = {"rules.commit": "ticket", "rules.ticket_order": ["blue", "red"]}
    page = watch(sim.replay(one_on_one(armed(), armed(), **rules), seed=1))
    page.get_by_role("radio", name="Tickets").check()
    page.get_by_label("Forward a move").click()
    assert part(page, "tally").text_content() == "1 hit, 1 void"
    assert lines(page, "queue")[1] == "ticket 2: B's main mount 1 is void: ship sunk by an earlier ticket"
    assert lines(page, "barrier")[-1] == "B is lost to gunfire, last struck by A"


def test_the_clock_shows_the_time_of_day_across_midnight(watch):
    page = watch(sim.replay(shoot(start="1942-08-08T23:59:45+11:00"), seed=1))
    assert part(page, "clock").text_content() == "23:59:45"
    page.get_by_label("Forward a tick").click()
    assert part(page, "clock").text_content() == "00:00:15"


def test_a_tap_chooses_a_unit_where_a_drag_has_left_it(watch, slugging_match):
    page = watch(slugging_match, **TOUCH)
    page.get_by_role("button", name="Follow").click()
    choose(page, "B")
    chart = part(page, "chart").bounding_box()
    left, top = chart["x"] + chart["width"] / 2, chart["y"] + chart["height"] / 2
    page.mouse.move(left, top)
    page.mouse.down()
    page.mouse.move(left, top + 80)
    page.mouse.up()
    choose(page, "A")
    page.touchscreen.tap(left, top)
    assert part(page, "unit").locator(":checked").text_content() == "A"
    page.touchscreen.tap(left, top + 80)
    assert part(page, "unit").locator(":checked").text_content() == "B"
    assert (fact(page, "Speed"), fact(page, "Heading")) == ("10 kn", "000°")


def test_a_finger_on_the_chart_scrolls_the_page_until_it_is_tapped_and_then_pans(watch, coronel):
    page = watch(coronel, **TOUCH)
    touch, before = page.context.new_cdp_session(page), picture(page)

    def swipe_up():
        chart = part(page, "chart").bounding_box()
        foot = chart["y"] + chart["height"] - 20
        for kind, up in [("touchStart", 0), *(("touchMove", up) for up in range(20, 120, 20)), ("touchCancel", None)]:
            points = [] if up is None else [{"x": 100, "y": foot - up}]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
            page.evaluate(TWO_FRAMES)
        return page.evaluate("scrollY"), picture(page) != before

    scrolled, has_panned = swipe_up()
    assert (scrolled > 0, has_panned) == (True, False)
    part(page, "chart").tap(position={"x": 50, "y": 150})
    assert swipe_up() == (scrolled, True)


def test_the_camera_frames_the_fighting_and_not_a_fleet_far_off(watch):
    """So the two who fight stand on either side of the middle, far enough apart to be tapped."""
    far_off = {"sides.blue.units.c": {"class": "first", "position": [0, 600_000]}}
    page = watch(sim.replay(shoot(target=warship(), **far_off), seed=1))
    chart, tapped = part(page, "chart").bounding_box(), set()
    choose(page, "C")
    for left in (*range(20, 140, 40), *range(round(chart["width"]) - 20, round(chart["width"]) - 140, -40)):
        page.mouse.click(chart["x"] + left, chart["y"] + chart["height"] / 2)
        tapped.add(part(page, "unit").locator(":checked").text_content())
    assert {"A", "B"} <= tapped


def test_wheel_and_keys_move_the_view_and_one_key_puts_it_back(watch, slugging_match):
    page = watch(slugging_match)
    pictures = [picture(page)]
    for key in ("+", "ArrowLeft"):
        page.keyboard.press(key)
        pictures.append(picture(page))
    page.mouse.move(300, 300)
    page.mouse.wheel(0, 300)
    page.wait_for_function("before => document.querySelector('canvas').toDataURL() !== before", arg=pictures[-1])
    assert len({*pictures, picture(page)}) == 4
    page.keyboard.press("a")
    assert picture(page) == pictures[0]


def test_tab_reaches_every_control_with_the_focus_in_view_and_arrows_go_down_the_log(watch, coronel):
    page, reached = watch(coronel), set()
    focused = """() => {
        const control = document.activeElement, ringed = control.type === "radio" ? control.parentElement : control;
        const name = control.dataset.action ?? control.closest("[data-part]").dataset.part;
        return [name, getComputedStyle(ringed).outlineStyle];
    }"""
    part(page, "view").focus()
    while "log" not in reached:
        page.keyboard.press("Tab")
        name, outline = page.evaluate(focused)
        assert outline == "solid", name
        reached.add(name)
    actions = page.locator("[data-action]").evaluate_all("buttons => buttons.map((button) => button.dataset.action)")
    assert reached >= {*actions, "chart", "scrub", "speed", "unit", "listing"}
    for key in ("Home", "ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    assert part(page, "caption").locator("span").text_content() == told(page)[2]


@pytest.mark.parametrize("name", ["coronel", "midway-0745", "brigade-attack"])
def test_it_is_legible_on_a_desktop_on_a_phone_and_on_paper(watch, name):
    replay = sim.replay(name, seed=1)
    page, keys = watch(replay, viewport=DESKTOP), keys_of(replay.scenario)
    scrub(page, int(part(page, "scrub").get_attribute("max")) * 0.4)
    for viewport in (DESKTOP, PHONE):
        page.set_viewport_size(viewport)
        page.evaluate(TWO_FRAMES)
        for view, listing in [(0, "Tickets"), (1, "Full log"), (2, "This unit"), (0, "Key moments")]:
            part(page, "view").select_option(index=view)
            page.get_by_role("radio", name=listing).check()
            assert not illegible(page, keys)
    controls = page.locator(".wg-player :is(select, [data-action], [type=radio])")
    boxes = controls.evaluate_all("all => all.map((one) => Math.min(one.offsetWidth, one.offsetHeight))")
    assert min(boxes) >= LEAST_TARGET_PX
    page.set_viewport_size({"width": 700, "height": 1000})
    page.emulate_media(media="print")
    page.evaluate(TWO_FRAMES)
    assert not illegible(page, keys)


@pytest.mark.parametrize("title", AWKWARD_TITLES)
def test_a_title_stays_text(watch, title):
    paths = ("title", "sides.blue.title", "sides.blue.units.alpha.title", "classes.gunboat.title")
    page = watch(sim.replay(DUEL, seed=1, set=dict.fromkeys(paths, title)))
    page.keyboard.press(">")
    assert page.title() == f"{title}: run 0"
    assert part(page, "unit").locator(":checked").text_content() == fact(page, "Class") == title
    assert f"{title} opens fire on Bravo at 2,000 yd" in told(page)
    page.get_by_role("radio", name="Tickets").check()
    assert [title in line for line in lines(page, "queue")] == [True, True]
    assert page.locator("img, b:not([data-part=clock])").count() == 0


def test_two_players_share_a_page_keep_their_own_state_and_let_it_scroll(open_page, tmp_path, slugging_match):
    (tmp_path / "two.html").write_text(f'<meta charset="utf-8">{player_markup(slugging_match) * 2}', encoding="utf-8")
    page = open_page(tmp_path / "two.html")
    expect(page.locator("[aria-busy=false]")).to_have_count(2)
    page.get_by_label("Forward a phase").last.click()
    page.get_by_label("Full log").last.check()
    assert part(page, "clock").all_text_contents() == ["Start", "Move 1: orders"]
    assert page.get_by_label("Key moments").first.is_checked()
    page.evaluate("scrollTo(0, 0)")
    page.get_by_label("Next key moment").first.click()
    assert page.evaluate("scrollY") == 0
    page.mouse.move(300, 300)
    page.mouse.wheel(0, 200)
    page.wait_for_function("scrollY === 200")
    expect(part(page, "chart").first).to_have_css("touch-action", "pan-y")


def test_a_grid_game_is_ruled_and_open_water_is_not(watch):
    top_row = "canvas.getContext('2d').getImageData(0, 2, 300, 1).data.buffer"
    colours_along_the_top = f"canvas => new Set(new Uint32Array({top_row})).size"
    scenario = one_on_one(ship(), ship(), duration=2)
    plain, ruled = (watch(sim.replay(scenario, seed=1, rules=rules)) for rules in (None, "jane-1898"))
    assert plain.locator(".wg-chart canvas").evaluate(colours_along_the_top) == 1
    assert ruled.locator(".wg-chart canvas").evaluate(colours_along_the_top) > 1


def test_a_flight_shows_its_aircraft_and_altitude(watch):
    replay = sim.replay("dawn-patrol", seed=1, set={"duration": 10})
    commit = next(event for event in events_of(replay, "commit") if event["damage"] and event["life"])
    (row,) = [row for row in replay.track if all(row[key] == commit[key] for key in ("time_s", "side", "unit"))]
    page = watch(replay)
    part(page, "unit").select_option(str([*replay.scenario.titles].index((commit["side"], commit["unit"]))))
    scrub(page, commit["time_s"] / (60 * replay.scenario.rules.tick))
    assert fact(page, "Aircraft").startswith(f"{commit['life']:.0f} of ")
    assert fact(page, "Damage") == f"{commit['damage']:.0f} shot down"
    assert fact(page, "Altitude") == f"{row['altitude_ft']:,.0f} ft"


def test_the_command_writes_the_page_and_refuses_a_missing_folder(weathergage, tmp_path):
    assert weathergage("replay", DUEL, "--seed", 1, "--html", tmp_path / "duel.html").code == 0
    assert player_markup(sim.replay(DUEL, seed=1)) in (tmp_path / "duel.html").read_text(encoding="utf-8")
    refused = weathergage("replay", DUEL, "--html", tmp_path / "nowhere" / "duel.html")
    assert (refused.code, "--html" in refused.err) == (2, True)


def test_a_player_that_had_no_room_draws_once_it_has_some(watch, slugging_match):
    """As in a folded panel or a hidden frame, or while a browser lays the page out again for a screenshot."""
    page = watch(slugging_match)
    picture = "document.querySelector('canvas').toDataURL()"
    before = page.evaluate(picture)
    for display in ("none", ""):
        page.evaluate(f"document.querySelector('.wg-player').style.display = '{display}'")
        page.evaluate(TWO_FRAMES)
    is_as_before = page.evaluate(picture) == before
    assert is_as_before


def test_land_is_drawn_round_a_lagoon(watch):
    walls = [(-9e4, -9e4, -200, 9e4), (2200, -9e4, 9e4, 9e4), (-9e4, 200, 9e4, 9e4), (-9e4, -9e4, 9e4, -200)]
    page = watch(sim.replay(one_on_one(ship(), ship(), land={f"w{n}": block(*w) for n, w in enumerate(walls)}), seed=1))
    read = (
        "(canvas, down) => [...canvas.getContext('2d').getImageData(canvas.width / 2, canvas.height * down, 1, 1).data]"
    )
    sea, land = (page.locator(".wg-chart canvas").evaluate(read, down) for down in (0.5, 0.05))
    assert sea[2] > sea[0]
    assert land[0] > land[2]
