"""The sun and the moon, and the clock."""

import json
from datetime import datetime

import pytest

import sim
from sim.families.sight.keys import CLEAR_VISIBILITY_YD
from sim.report.replays.narrative import narrate
from sim.report.replays.player_data import battle_data
from tests.rules.test_sight import HULK, assert_seen_to, means
from tests.support import DUEL, armed, events_of, mean_of, one_on_one, ship, shoot

ATLANTA, BOSTON = {"lat": "33 46 N", "lon": "84 25 W"}, {"lat": "42 19 N", "lon": "71 05 W"}
FAIRBANKS, SOUTHERN_OCEAN = {"lat": "64 48 36 N", "lon": "147 45 W"}, {"lat": -61, "lon": 103}
EQUATOR = {"lat": 0, "lon": 0}
# At the March equinox the sun sets there due west, at about 18:11. The moon was new on the 20th and full on the 5th.
NEW_MOON, FULL_MOON = "2015-03-20T{}:00Z", "2015-03-05T{}:00Z"


def at(start, **tables):
    return {"place": EQUATOR, "start": start, **tables}


# The United States Naval Observatory's tables, as kept with the tests of PyEphem and of Astronomy Engine.
@pytest.mark.parametrize(
    ("place", "passage", "published"),
    [
        (ATLANTA, "sunset", "2007-01-01T17:40-05:00"),
        (ATLANTA, "sunset", "2007-06-15T19:50-05:00"),
        (ATLANTA, "sunrise", "2007-10-15T06:42-05:00"),
        (BOSTON, "moonrise", "1984-01-15T13:40-05:00"),
        (BOSTON, "moonset", "1984-07-15T06:34-05:00"),
        (FAIRBANKS, "moonrise", "2006-06-18T02:09-08:00"),
        (SOUTHERN_OCEAN, "moonrise", "1944-06-06T08:22Z"),
    ],
)
def test_the_sun_and_the_moon_rise_and_set_as_the_almanac_says(place, passage, published):
    when = datetime.fromisoformat(published)
    battle = one_on_one(ship(), ship(), place=place, start=when.replace(hour=0, minute=0), duration="1 day")
    (event,) = (event for event in events_of(sim.replay(battle), "sky") if event["passage"] == passage)
    assert event["time_s"] / 60 == pytest.approx(60 * when.hour + when.minute, abs=1.5)


@pytest.mark.parametrize(("hour", "light"), [("12:00", "day"), ("23:00", "night")])
def test_the_hour_sets_the_range_of_sight(hour, light):
    assert_seen_to(CLEAR_VISIBILITY_YD[light], **at(NEW_MOON.format(hour)))


def test_a_stated_light_rules_and_brings_no_moon():
    assert_seen_to(CLEAR_VISIBILITY_YD["night"], **at(FULL_MOON.format("23:59"), weather={"light": "night"}))
    assert_seen_to(CLEAR_VISIBILITY_YD["day"], **at(NEW_MOON.format("23:00"), weather={"light": "day"}))


@pytest.mark.parametrize("hour", ["12:00", "23:00"])
def test_a_stated_visibility_holds_at_any_hour(hour):
    assert_seen_to(22_000, **at(NEW_MOON.format(hour), weather={"visibility": 22_000}))


@pytest.mark.parametrize("stated", [{}, {"visibility": 22_000}])
def test_nightfall_ends_the_firing(stated):
    battle = shoot(apart=15_000, duration="20:00", **at(NEW_MOON.format("17:00"), weather=stated))
    assert "18:11" < events_of(sim.replay(battle), "ticket")[-1]["clock"] < "19:00"


def test_dawn_shows_the_enemy():
    battle = shoot(HULK, apart=25_000, duration="07:00", **at(NEW_MOON.format("05:00")))
    assert all("05:30" < event["clock"] < "06:10" for event in events_of(sim.replay(battle), "sighting"))
    assert len(events_of(sim.replay(battle), "sighting")) == 2


def test_the_moon_shows_ships_unless_it_is_behind_cloud():
    clear, overcast = (at(FULL_MOON.format("23:59"), weather={"cloud": cloud}) for cloud in (0, 1))
    assert (means(shoot(HULK, apart=13_000, **clear)), means(shoot(HULK, apart=13_000, **overcast))) == (["eye"], [])


@pytest.mark.parametrize(("start", "seer"), [(NEW_MOON.format("18:25"), "red"), (FULL_MOON.format("20:00"), "blue")])
def test_a_ship_against_the_afterglow_or_the_moon_is_seen_first(start, seer):
    """Blue lies to the west, where the sun has set, and red to the east, where the moon has risen."""
    battle = shoot(HULK, apart=11_000, duration=1, **at(start, weather={"visibility": 10_000}))
    assert [(own["side"], own["means"]) for own in events_of(sim.replay(battle), "sighting")] == [(seer, "silhouette")]


def test_a_low_sun_dazzles():
    into_it, away_from_it = (
        mean_of(shoot(apart=16_000, duration=10, **at(NEW_MOON.format(hour))), "blue.hits", 300)
        for hour in ("06:20", "17:45")
    )
    assert into_it < 0.9 * away_from_it


def test_a_game_takes_its_light_from_the_almanac_and_keeps_its_visibility():
    def fires(**weather):
        battle = one_on_one(armed(to=20_000), ship(), 15_000, **at(NEW_MOON.format("23:00"), weather=weather))
        return sim.replay(battle).outcome == "blue"

    assert (fires(), fires(visibility=15_000)) == (False, True)


def test_the_log_the_story_and_the_player_show_the_clock_across_midnight():
    keys = {"orders": [{"at": "00:10", "speed": 5}]}
    replay = sim.replay(one_on_one(ship(), ship(), blue_keys=keys, start="1942-08-08T23:30:00+11:00"))
    assert [(order["time_s"], order["clock"]) for order in events_of(replay, "order")] == [(2400, "00:10:00")]
    assert any(line.startswith("00:10:00  A ") for line in narrate(replay))
    assert battle_data(replay)["clock_s"] == 23.5 * 3600


def test_an_hour_later_is_one_vary_and_its_folder_reproduces(weathergage, tmp_path):
    starts = [NEW_MOON.format(hour).replace("Z", "+00:00") for hour in ("17:50", "18:50")]
    file = tmp_path / "evening.toml"
    file.write_text(
        f"base = {json.dumps(str(DUEL))}\nplace = {{ lat = 0, lon = 0 }}\nstart = {starts[0]}\nduration = 19:00:00\n"
    )
    swept = weathergage(
        "sweep", file, f"--vary=start={','.join(starts)}", "--runs=5", "--json", "--out", tmp_path / "out"
    )
    assert [point["values"]["start"] for point in json.loads(swept.out)["points"]] == starts
    assert weathergage("reproduce", tmp_path / "out").code == 0


def test_the_almanac_needs_a_place_and_a_start():
    with pytest.raises(sim.InputError, match=r"weather\.light: goes by the almanac, which needs `place` and `start`"):
        shoot(weather={"light": "almanac"}, place=EQUATOR)


def test_both_engines_agree_on_a_battle_with_all_of_this():
    changes = {
        "weather.squalls": [{"centre": [9000, -9000], "radius": 3000}],
        "sides.british.readiness": "cruising",
        "sides.british.units.good-hope.orders": [{"at": 0, "speed": 17}, {"at": 10, "smoke": True}],
        "sides.german.illumination": "searchlights",
        "sides.german.accuracy": 0.5,
    }
    battle = sim.load("coronel", set=changes)
    stepped, compiled = sim.start(battle, run=0, seed=1).finish(), sim.replay(battle, run=0, seed=1)
    assert {"alarm", "searchlight", "sighting"} <= {event["event"] for event in compiled.events}
    assert (stepped.events, stepped.metrics) == (compiled.events, compiled.metrics)
