"""Who sees whom: size, radar, the lights of a night action, smoke, rain, and crews that are not ready."""

import pytest

import sim
from sim.families.constants import declared_constants
from sim.report.replays.narrative import narrate
from tests.support import (
    armed,
    assert_share,
    events_of,
    mean_of,
    one_on_one,
    scenario,
    ship,
    shoot,
    side,
    track_of,
    unit,
    warship,
)

OURS = {name: constant.value for name, constant in declared_constants().items()}
HULK = warship(mounts=0, life=1e6)
NIGHT = {"light": "night", "visibility": 6000}


def of_tons(tons, built=HULK):
    return {key: value for key, value in built.items() if key not in ("length", "beam")} | {"displacement": tons}


def sightings(battle, by="blue"):
    return [event for event in events_of(sim.replay(battle, seed=1), "sighting") if event["side"] == by]


def means(battle, by="blue"):
    return [event["means"] for event in sightings(battle, by)]


def assert_seen_to(range_yd, watcher=HULK, target=HULK, **tables):
    near, far = (shoot(watcher, target, share * range_yd, duration=1, **tables) for share in (0.999, 1.001))
    assert (len(sightings(near)), len(sightings(far))) == (1, 0)


@pytest.mark.parametrize("light", ["day", "dusk", "night"])
@pytest.mark.parametrize("visibility", [3000, 90_000])
def test_a_large_ship_is_seen_at_the_stated_visibility(light, visibility):
    assert_seen_to(visibility, weather={"light": light, "visibility": visibility})


@pytest.mark.parametrize(("light", "loss"), [("day", "smallness_by_day"), ("night", "smallness_at_night")])
def test_a_ship_of_half_the_size_is_seen_later(light, loss):
    small = of_tons(OURS["large_ship_tons"] / 8)
    assert_seen_to(8000 * (1 - OURS[loss] / 2), target=small, weather={"light": light, "visibility": 8000})


def test_two_boats_are_below_each_others_horizon():
    boat = of_tons(OURS["large_ship_tons"] / 64)  # a quarter of the height, so half the horizon
    assert_seen_to(OURS["large_ship_horizon_yd"], boat, boat)


@pytest.mark.parametrize(("bearing", "sign"), [(90, 1), (270, -1), (0, 0)])
def test_a_ship_against_the_glow_is_seen_first(bearing, sign):
    weather = {"light": "dusk", "visibility": 10_000, "light_from": bearing}
    assert_seen_to(10_000 * (1 + sign * OURS["glow_at_dusk"]), weather=weather)


def test_a_game_keeps_its_plain_visibility():
    small = ship(displacement=100, type="destroyer")
    battle = one_on_one(armed(), small, 3999, weather={"visibility": 4000, "light": "night"})
    assert sim.replay(battle).outcome == "blue"


def test_the_story_says_who_first_saw_whom_at_what_range_and_by_what():
    battle = shoot(HULK | {"radar": 15_000}, weather=NIGHT, duration=1)
    assert "A sights B at 10,000 yd, by radar" in "\n".join(narrate(sim.replay(battle)))
    assert means(battle, "red") == []


def test_gun_flashes_give_her_away_and_only_so_far():
    firer, unlit = warship(fire_control="radar"), {"illumination": "none"}
    shown_yd = NIGHT["visibility"] * OURS["flashes_show_at_night"]
    assert means(shoot(firer, apart=shown_yd - 10, weather=NIGHT, blue_keys=unlit), "red") == ["gun_flashes"]
    assert means(shoot(firer, apart=shown_yd + 10, weather=NIGHT, blue_keys=unlit), "red") == []
    silent = {"orders": [{"at": 0, "fire": False}]}
    assert means(shoot(firer, apart=shown_yd - 10, weather=NIGHT, blue_keys=silent), "red") == []


def test_a_burning_ship_is_seen_from_afar():
    sides = {
        "blue": side(a=unit("firer", illumination="none")),
        "green": side(c=unit("hulk", 13_000)),
        "red": side(b=unit("target", 3000)),
    }
    classes = {"firer": warship(), "hulk": HULK, "target": warship(mounts=0)}
    battle = scenario(classes=classes, sides=sides, weather=NIGHT, rules={"fire": "ballistic"}, duration=20)
    assert [(event["target"], event["means"]) for event in sightings(battle, "green")] == [("b", "fires")]


def test_star_shell_lets_guns_fire_on_a_ship_that_only_a_search_radar_holds():
    def rounds(illumination):
        keys = {"illumination": illumination}
        return mean_of(shoot(warship(radar=20_000), apart=7000, weather=NIGHT, blue_keys=keys), "blue.rounds", 2)

    assert rounds("star-shell") > rounds("searchlights") == rounds("none") == 0


def test_a_searchlight_helps_her_shooting_and_gives_her_away():
    small, weather = of_tons(4000, warship()), NIGHT | {"visibility": 5000}
    dark, lit = (
        shoot(small, apart=4900, weather=weather, blue_keys={"illumination": kind}) for kind in ("none", "searchlights")
    )
    assert means(lit, "red") == ["own_searchlight"]
    assert mean_of(lit, "blue.hits", 300) > mean_of(dark, "blue.hits", 300)


@pytest.mark.parametrize(("radar", "is_blind"), [({}, True), ({"fire_control": "radar"}, False)])
def test_a_smoke_screen_hides_what_is_behind_it_until_it_clears_but_not_from_radar(radar, is_blind):
    """It is laid across the line of sight in two minutes, and the hidden ship comes a minute later."""
    smoke = [{"at": 0, "smoke": True}, {"at": 2, "smoke": False}]
    red = side(layer=unit("hulk", 5000, -500, speed=20, orders=smoke), hidden=unit("hulk", 10_000, arrives=3))
    classes = {"watcher": HULK | radar, "hulk": HULK}
    sides = {"blue": side(a=unit("watcher")), "red": red}
    battle = scenario(classes=classes, sides=sides, rules={"fire": "ballistic"}, duration=10)
    (seen,) = (event for event in sightings(battle) if event["target"] == "hidden")
    if is_blind:
        assert OURS["smoke_lasts_s"] <= seen["time_s"] <= OURS["smoke_lasts_s"] + 120
        blown = sim.load(battle, set={"weather": {"wind_from": 0, "wind_speed": 40}})
        assert [event["time_s"] for event in sightings(blown)] == [0, 180]
    else:
        assert (seen["time_s"], seen["means"]) == (180, "radar")


def test_a_squall_hides_a_ship_until_the_wind_has_taken_it_past():
    squall = {"centre": [10_000, 0], "radius": "1 nm", "visibility": 1}
    (seen,) = sightings(shoot(HULK, weather={"wind_from": 0, "wind_speed": 12, "squalls": [squall]}))
    assert seen["time_s"] == pytest.approx(300, abs=30)  # a mile at 12 knots


def test_within_a_squall_the_visibility_is_the_squalls():
    squall = {"centre": [0, 0], "radius": "5 nm", "visibility": 2000}
    assert_seen_to(2000, weather={"squalls": [squall]})


@pytest.mark.parametrize("readiness", ["cruising", "unready"])
def test_a_crew_that_is_not_at_stations_sights_later(readiness):
    keys = {"readiness": readiness}
    assert_seen_to(10_000 * OURS[f"{readiness}_alertness"], weather={"visibility": 10_000}, blue_keys=keys)


@pytest.mark.parametrize("readiness", ["cruising", "unready"])
@pytest.mark.parametrize("fire", ["table", "ballistic"])
def test_it_needs_minutes_to_open_fire_and_to_work_up_speed(readiness, fire):
    keys = {"readiness": readiness, "orders": [{"at": 0, "speed": 21}]}
    gunner = warship() if fire == "ballistic" else armed(to=30_000, max_speed=21)
    replay = sim.replay(one_on_one(gunner, HULK, 3000, keys, rules={"fire": fire}, duration=25))
    opens_s, move_s = OURS[f"{readiness}_opens_fire_s"], replay.scenario.rules.move * 60
    assert events_of(replay, "ticket")[0]["time_s"] == opens_s + move_s
    speeds = dict(zip(track_of(replay, "a", "time_s"), track_of(replay, "a", "speed_kn"), strict=True))
    works_up_s = OURS[f"{readiness}_works_up_s"]
    assert speeds[works_up_s - 60] < speeds[works_up_s + 240] == 21


@pytest.mark.parametrize("unready", ["a", "b"])
def test_a_line_keeps_station_at_the_speed_that_its_least_ready_ship_has_steam_for(unready):
    units = {"a": unit("boat", 0, 0, heading=90, speed=10, orders=[{"at": 0, "speed": 25}]), "b": {"class": "boat"}}
    units[unready]["readiness"] = "unready"
    blue = side(**units) | {"squadrons": {"line": {"line": ["a", "b"], "spacing": 600}}}
    sides = {"blue": blue, "red": side(c=unit("boat", 0, 90_000))}
    replay = sim.replay(scenario(classes={"boat": ship(max_speed=30)}, sides=sides, duration=20))
    assert [track_of(replay, name, "speed_kn")[-1] for name in "ab"] == pytest.approx([30 * OURS["unready_steam"]] * 2)
    assert track_of(replay, "a", "x_yd")[-1] - track_of(replay, "b", "x_yd")[-1] == pytest.approx(600, abs=60)


def test_a_hit_from_an_unseen_enemy_raises_the_alarm():
    battle = shoot(apart=9000, weather={"visibility": 10_000}, red_keys={"readiness": "unready"})
    replay = sim.replay(battle, seed=1)
    first_hit = next(ticket for ticket in events_of(replay, "ticket") if ticket["hits"])
    assert [event["time_s"] for event in events_of(replay, "alarm")] == [first_hit["time_s"]]


def test_accuracy_multiplies_her_chance_of_hitting():
    battle = one_on_one(armed(hit=0.4), ship(), blue_keys={"accuracy": 0.5}, duration="1 move")
    assert_share(sim.run(battle, 4000, seed=1).outcomes["blue"].p, 0.2, 4000)
    usual, halved = (mean_of(shoot(blue_keys={"accuracy": share}), "blue.hits") for share in (1, 0.5))
    assert halved == pytest.approx(usual / 2, rel=0.05)


def test_a_commander_closes_to_where_he_can_see_a_small_enemy():
    boat = of_tons(10)
    keys = {"doctrine": "engage", "preferred_range": 9000, "illumination": "none"}
    replay = sim.replay(shoot(target=boat, apart=2500, weather=NIGHT, blue_keys=keys, duration=40))
    ranges_yd = [ticket["range_yd"] for ticket in events_of(replay, "ticket")]
    assert max(ranges_yd) < NIGHT["visibility"] * (1 - 0.9 * OURS["smallness_at_night"])
    assert events_of(replay, "ticket")[-1]["time_s"] > 38 * 60
