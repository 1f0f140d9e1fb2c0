"""What the player is told of a battle: the story, each side's share of it, and each unit's orders and losses."""

import math
import re
from bisect import bisect_right
from functools import cache

import pytest

import sim
from sim.report.replays.narrative import narrate
from sim.report.replays.player_data import battle_data
from tests.support import armed, events_of, one_on_one, scenario, ship, shoot, side, unit, warship

TICK_S = 30


@cache
def bundled(name):
    replay = sim.replay(name, seed=1)
    return replay, battle_data(replay)


def texts(story, *marks):
    return [line["text"] for line in story if not marks or line.get("mark") in marks]


def orders_of(replay, title):
    (own,) = [own for own in battle_data(replay)["units"] if own["title"] == title]
    return [*dict.fromkeys((row["order"], row["reason"]) for row in own["orders"])]


def is_in_sight(view, number, step):
    return bisect_right(view["sight"].get(number, []), step) % 2 == 1


@pytest.mark.parametrize("name", ["coronel", "savo", "midway", "cattle-raid"])
def test_the_first_shot_and_every_loss_in_action_are_key_moments(name):
    replay, battle = bundled(name)
    moments = [line for line in battle["story"] if "mark" in line]
    losses = [loss for loss in events_of(replay, "lost") if loss["cause"] != "aboard"]
    places = [*replay.scenario.titles]
    assert [places[line["units"][0]] for line in moments if line["mark"] == "loss"] == [
        (loss["side"], loss["unit"]) for loss in losses
    ]
    first = next(ticket for ticket in battle["tickets"] if ticket["weapon"] in ("guns", "bombs", "air_torpedoes"))
    assert min(line["step"] for line in moments if line["mark"] in ("fire", "strike")) <= first["step"]
    assert moments[-1]["mark"] == "end"


@pytest.mark.parametrize("name", ["coronel", "savo", "midway", "guadalcanal", "ocean-search"])
def test_a_sides_story_names_no_enemy_of_whom_it_has_not_heard_and_none_of_his_thoughts(name):
    _, battle = bundled(name)
    for own, view in enumerate(battle["views"]):
        for line in view["story"]:
            enemies = [number for number in line["units"] if battle["units"][number]["side"] != own]
            if line["units"] and line["units"][0] in enemies:
                assert not re.search(r"ordered|since|as a target|can make|sights|torpedoes at|begins? a", line["text"])
            for number in () if " ordered: " in line["text"] else enemies:
                news = [*view["sight"].get(number, []), *(row["step"] for row in view["reports"].get(number, []))]
                assert min(news, default=math.inf) <= line["step"], line
        assert len(battle["story"]) > len(view["story"]) > 1


@pytest.mark.parametrize("name", ["coronel", "savo", "north-cape"])
def test_a_side_has_an_enemy_in_sight_from_its_first_sighting_and_whenever_it_takes_him_as_a_target(name):
    replay, battle = bundled(name)
    places = [*replay.scenario.titles]
    for event in [*events_of(replay, "sighting"), *events_of(replay, "target")]:
        view = battle["views"][battle["units"][places.index((event["side"], event["unit"]))]["side"]]
        enemy, step = places.index((event["target_side"], event["target"])), event["time_s"] / battle["tick_s"]
        assert is_in_sight(view, enemy, step)
        assert event["event"] == "target" or view["sight"][enemy][0] == step


def test_fire_from_beyond_sight_is_an_unseen_enemys():
    battle = one_on_one(armed(fire_control="radar", radar=5000), ship(), **{"weather.visibility": 1000})
    blue, red = (texts(view["story"]) for view in battle_data(sim.replay(battle, seed=1))["views"])
    assert "A scores 1 hit on B at 2,000 yd" in blue
    assert red[:-1] == [
        "An unseen enemy scores 1 hit on B",
        "B is lost to gunfire, last struck by an unseen enemy, after 1 hit in all",
    ]


def test_a_report_puts_an_enemy_where_it_says_and_not_where_he_is():
    contact = {"unit": "red.b", "at": 5, "position": [90_000, 7000]}
    replay = sim.replay(shoot(apart=100_000, **{"sides.blue.contacts": [contact]}), seed=1)
    blue, red = battle_data(replay)["views"]
    assert blue["reports"] == {1: [{"step": 10, "seen_tick": 10, "x": 90_000, "y": 7000}]}
    assert texts(blue["story"], "sighting") == ["A report gives the position of B"]
    assert blue["sight"] == red["reports"] == {}


def test_a_signal_is_one_line_with_its_condition_and_the_line_keeps_station_on_its_guide():
    signal = {"when": {"sights": "red.c"}, "at": 2, "turn": 90}
    blue = side(a=unit("boat", speed=10, orders=[signal]), b={"class": "boat"})
    blue["squadrons"] = {"van": {"title": "the van", "line": ["a", "b"]}}
    sides = {"blue": blue, "red": side(c=unit("boat", 3000))}
    replay = sim.replay(scenario(classes={"boat": ship()}, sides=sides, duration=5), seed=1)
    because = "because its time had come and C had been sighted"
    assert texts(battle_data(replay)["story"], "turn") == [f"A and B are ordered: turn 90° to starboard, {because}"]
    assert orders_of(replay, "A") == [
        ("Hold course and speed", "The standing doctrine that the scenario gives"),
        ("Turn 90° to starboard", f"The scenario's signal, given in move 5 {because}"),
    ]
    assert orders_of(replay, "B") == [("Keep station on A", "A leads the van")]


def test_an_order_is_put_down_to_whoever_gave_it():
    def admiral(umpire):
        yield umpire.env.timeout(900)
        umpire.order("blue.a", heading=90)

    written = [{"at": 1, "doctrine": "engage"}, {"at": 17, "doctrine": "withdraw"}]
    battle = shoot(target=warship(), blue_keys={"orders": written})
    replay = sim.replay(battle, seed=1, processes=[admiral])
    orders, decision = orders_of(replay, "A"), events_of(replay, "decides")[0]
    assert orders[-2:] == [
        ("Heading 090°", "The umpire's order, given at 0:15"),
        ("Withdraw", "The scenario's order, given at 0:17"),
    ]
    assert orders[1] == ("Engage the enemy", "The scenario's order, given at 0:01")
    assert re.fullmatch(f"The built-in commander's decision at .*: A .*, since {decision['reason']}", orders[2][1])


def test_what_a_ship_has_lost_follows_the_hits_on_her():
    replay, battle = bundled("coronel")
    harms = {key: own["harms"] for key, own in zip(replay.scenario.titles, battle["units"], strict=True)}
    sunk = {(loss["side"], loss["unit"], loss["time_s"]) for loss in events_of(replay, "lost")}
    words, checked = {"steering": "helm jammed", "fire_control": "fire control hit"}, 0
    for hit in events_of(replay, "ticket"):
        if hit["hits"] and (hit["target_side"], hit["target"], hit["time_s"]) not in sunk:
            rows = [row for row in harms[hit["target_side"], hit["target"]] if row["step"] <= hit["time_s"] / TICK_S]
            due = [words[effect] for effect in hit["effects"] if effect in words] + ["guns lost"] * hit[
                "mounts_disabled"
            ]
            assert all(each in rows[-1]["text"] for each in due)
            checked += len(due)
    assert checked


@pytest.mark.parametrize("name", ["brigade-attack", "cattle-raid", "last-salvo", "ocean-search", "weather-gage"])
def test_a_games_pieces_end_each_move_on_the_track_and_its_tickets_are_scored_in_a_damage_phase(name):
    replay, battle = bundled(name)
    steps, sequence, places = battle["game"]["steps"], replay.scenario.rules.sequence, [*replay.scenario.titles]
    ends = {step.tick: place for place, step in enumerate(steps) if step.phase in (len(sequence) - 1, -1, -2)}
    for row in replay.track:
        (leg,) = battle["units"][places.index((row["side"], row["unit"]))]["legs"]
        fix = bisect_right(leg["steps"], ends[round(row["time_s"] / battle["tick_s"])]) - 1
        assert (leg["x_yd"][fix], leg["y_yd"][fix]) == pytest.approx((row["x_yd"], row["y_yd"]), abs=0.06)
    phases = {tuple(sequence[steps[ticket[when]].phase] for when in ("fired", "step")) for ticket in battle["tickets"]}
    assert {("fire", "damage")} <= phases <= {("fire", "damage"), ("melee", "damage")}


def test_the_printed_log_uses_titles_and_a_games_own_units():
    printed = "\n".join(narrate(bundled("scouts-over-the-lines")[0]))
    assert " hexes" in printed
    assert not re.search(r" yd\b|[a-z]\.[a-z]", printed)


def test_torpedoes_are_plotted_from_the_tubes_to_the_hull_and_lives_to_the_end():
    replay = bundled("savo")[0]
    runs = {}
    for row in replay.torpedoes:
        runs.setdefault(row["torpedo"], []).append((row["x_yd"], row["y_yd"]))
    tickets = [ticket for ticket in events_of(replay, "ticket") if not ticket["void"]]
    assert len(runs) == sum(ticket["rounds"] for ticket in tickets if ticket["weapon"] == "tubes") > 0
    for ticket in tickets:
        if ticket["weapon"] == "torpedo":
            assert pytest.approx(ticket["range_yd"]) in [math.dist(run[0], run[-1]) for run in runs.values()]
    lives = {f"{row['side']}.{row['unit']}.life": row["life"] for row in replay.lives}
    assert lives == {name: replay.metrics[name] for name in lives}


def test_the_whole_battles_story_says_when_each_side_first_heard_of_its_enemy():
    contacts = {"sides.blue.contacts": [{"unit": "red.b", "at": 5}]}
    story = battle_data(sim.replay(one_on_one(armed(), ship(), apart=90_000, **contacts), seed=1))["story"]
    assert [(line["text"], line["mark"]) for line in story if "report" in line["text"]] == [
        ("A report to Blue gives the position of B", "sighting")
    ]
