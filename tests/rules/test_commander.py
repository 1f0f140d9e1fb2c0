"""The built-in commander weighs targets and ranges from the ruleset's own numbers."""

import math

import pytest

import sim
from tests.support import ROOT, armed, assert_share, events_of, scenario, ship, side, track_of, unit

MATCHES = ROOT / "experiments" / "matches"


def battery(to=9000, **band):
    return {"mounts": 1, "bands": [{"to": to, "damage": 1} | band]}


def decoyed(**red_keys):
    """An even duel of three hits at even chances, with an unarmed decoy between that cannot be hurt."""
    classes = {
        "gunboat": ship(3, batteries={"guns": battery(needs=4, against={"immune": 0})}),
        "decoy": ship(tags=["immune"]),
    }
    sides = {
        "blue": side(a=unit("gunboat"), decoy=unit("decoy", 1000)),
        "red": side(b=unit("gunboat", 2000)) | red_keys,
    }
    return scenario(classes=classes, sides=sides, duration=50)


@pytest.mark.parametrize(
    ("keys", "blue_wins"), [({}, 46 / 81), ({"targeting": "best"}, 46 / 81), ({"targeting": "nearest"}, 1)]
)
def test_she_passes_over_an_enemy_whom_she_cannot_hurt_unless_told_to_take_the_nearest(keys, blue_wins):
    # Both sink together 11 times in 81, and the decoy is then left: (81 - 11) / 2 + 11.
    assert_share(sim.run(decoyed(**keys), 20_000, seed=1).outcomes["blue"].p, blue_wins, 20_000)


def first_targets(classes, blue, red):
    replay = sim.replay(scenario(classes=classes, sides={"blue": blue | {"targeting": "best"}, "red": red}), seed=1)
    tickets = [each for each in events_of(replay, "ticket") if (each["side"], each["time_s"]) == ("blue", 30)]
    return {ticket["battery"]: ticket["target"] for ticket in tickets}


def test_each_battery_takes_the_enemy_that_it_suits():
    heavy, light = battery(hit=0.5, against={"nimble": 0.1}), battery(hit=0.5, against={"thick": 0.1})
    classes = {
        "own": ship(50, batteries={"heavy": heavy, "light": light}),
        "big": ship(9, tags=["thick"]),
        "small": ship(9, tags=["nimble"]),
    }
    red = side(big=unit("big", 3000), small=unit("small", 2000))
    assert first_targets(classes, side(a=unit("own")), red) == {"heavy": "big", "light": "small"}


def test_she_fires_on_a_gunboat_before_a_nearer_hulk():
    classes = {"gunboat": armed(0.5, life=9), "hulk": ship(9)}
    red = side(hulk=unit("hulk", 1000), gunboat=unit("gunboat", 3000))
    assert first_targets(classes, side(a=unit("gunboat")), red) == {"main": "gunboat"}


def stand_off(**keys):
    """She is faster, and reaches 9,000 yd against his 7,000."""
    classes = {"long": armed(0.1, to=9000, life=5, max_speed=24), "short": armed(0.3, to=7000, life=5)}
    sides = {"blue": side("engage", a=unit("long", heading=90, **keys)), "red": side(b=unit("short", 15_000))}
    return sim.replay(scenario(classes=classes, sides=sides, duration=120), seed=1)


def last_range_yd(replay):
    own, his = ([track_of(replay, name, axis)[60] for axis in ("x_yd", "y_yd")] for name in "ab")
    return math.dist(own, his)


def test_she_keeps_where_only_her_own_guns_reach_and_says_why():
    replay = stand_off()
    decision = events_of(replay, "decides")[0]
    assert (decision["decision"], decision["reason"]) == ("stands_off", "he can do no harm there")
    assert 7000 < decision["range_yd"] < 9000
    assert (replay.outcome, replay.metrics["blue.a.hits_taken"]) == ("blue", 0)


def test_a_stated_range_is_obeyed():
    classes = {"long": armed(0.01, to=9000, life=500, max_speed=24), "short": armed(0.3, to=7000, life=500)}
    blue = side("engage", a=unit("long", heading=90, preferred_range=4000))
    replay = sim.replay(scenario(classes=classes, sides={"blue": blue, "red": side(b=unit("short", 15_000))}), seed=1)
    assert last_range_yd(replay) == pytest.approx(4000, abs=500)


@pytest.mark.parametrize("match", ["long-lines", "frigates"])
@pytest.mark.parametrize("heading", [0, 225])
def test_a_fixed_course_does_not_beat_him(match, heading):
    plan = {"sides.blue.units.flag.orders": [{"at": 0, "heading": heading}]}
    odds = sim.run(MATCHES / f"{match}.toml", 500, seed=1, set=plan).outcomes
    assert odds["blue"].p - odds["red"].p < 0.2


def decisions(replay, name):
    return [event["decision"] for event in events_of(replay, "decides") if event["unit"] == name]


@pytest.mark.parametrize("run", range(6))
def test_two_commanders_who_meet_head_on_come_to_the_same_course(run):
    replay = sim.replay(MATCHES / "long-lines.toml", run=run, seed=1, set={"duration": 20})
    courses = [row["heading_deg"] for row in replay.track if (row["unit"], row["time_s"]) == ("flag-1", 1200)]
    assert math.cos(math.radians(courses[0] - courses[1])) > 0.8


def test_ships_that_start_on_opposite_courses_under_fire_do_not_circle():
    sides = {
        "blue": side("engage", a=unit("own", heading=0, speed=12)),
        "red": side("engage", b=unit("own", 2400, heading=180, speed=12)),
    }
    replay = sim.replay(scenario(classes={"own": armed(0.01, life=500)}, sides=sides, duration=120), seed=1)
    start, end = ([track_of(replay, "a", axis)[at] for axis in ("x_yd", "y_yd")] for at in (120, 240))
    assert math.dist(start, end) > 15_000  # An hour at 12 knots is 24,300 yd, and their circle 2,400 across.


def chase(**keys):
    """He outranges her, and opens the range at 20 of her 24 knots, so the run in would take 40 minutes."""
    classes = {"short": armed(0.5, to=3000, life=10, max_speed=24), "long": armed(1, to=9000, life=50, max_speed=20)}
    red = side(b=unit("long", 10_500, heading=90, speed=20))
    blue = side("engage", a=unit("short", heading=90, speed=24, **keys))
    return sim.replay(scenario(classes=classes, sides={"blue": blue, "red": red}), seed=1)


def test_a_beaten_ship_shadows_an_enemy_whom_she_could_not_live_to_reach():
    replay = chase(damage=0.5)
    assert "shadows" in decisions(replay, "a")
    assert replay.metrics["blue.a.hits_taken"] == 0


def test_a_fresh_ship_still_tries():
    assert chase().metrics["blue.a.hits_taken"] > 0


def escorted(his_hit, in_line=False, **order):
    tubes = battery(to=3000, hit=1, damage=5) | {"torpedo": True, "rounds_per_gun": 1}
    classes = {
        "capital": armed(0.01, to=12_000, life=100),
        "boat": ship(2, max_speed=30, batteries={"tubes": tubes}),
        "his": armed(his_hit, to=12_000, life=100, damage=2),
    }
    blue = side("engage", flag=unit("capital", preferred_range=11_000), boat=unit("boat", -1000, heading=90, speed=30))
    blue["units"]["boat"]["orders"] = [{"at": 1} | order] if order else []
    blue["squadrons"] = {"line": {"line": ["flag", "boat"]}} if in_line else {}
    red = side(b=unit("his", 14_000, target="blue.flag"))
    return sim.replay(scenario(classes=classes, sides={"blue": blue, "red": red}, duration=20), seed=1)


def test_a_torpedo_boat_attacks_when_she_should_live_to_fire():
    # The run in is 18 moves under fire, and she bears one hit.
    replay = escorted(his_hit=0.01)
    assert ("attacks" in decisions(replay, "boat"), replay.metrics["blue.torpedo_hits"]) == (True, 1)


def test_a_torpedo_boat_keeps_by_the_flagship_when_she_would_not():
    replay = escorted(his_hit=0.5)
    flag, boat = ([track_of(replay, name, axis)[-1] for axis in ("x_yd", "y_yd")] for name in ("flag", "boat"))
    assert "attacks" not in decisions(replay, "boat")
    assert math.dist(flag, boat) < 3000


def test_she_shifts_her_fire_as_soon_as_a_better_target_is_in_reach():
    classes = {"own": armed(0.5, to=9000, life=500), "hulk": ship(500)}
    red = side(hulk=unit("hulk", 3000), gunboat=unit("own", 0, 9500, heading=180, speed=12))
    blue = side(a=unit("own", targeting="best"))
    replay = sim.replay(scenario(classes=classes, sides={"blue": blue, "red": red}, duration=3), seed=1)
    shift = [event for event in events_of(replay, "target") if event["unit"] == "a"][-1]
    # He makes 203 yd in a move, so he is in reach after three.
    assert (shift["target"], shift["time_s"], shift["reason"]) == ("gunboat", 90, "where fire will do most good")


def test_the_log_says_why_she_breaks_off():
    sides = {"blue": side("engage", a=unit("own", accepts_odds=False)), "red": side(b=unit("own", 8000, count=2))}
    replay = sim.replay(scenario(classes={"own": armed()}, sides=sides, duration=2), seed=1)
    assert [event["reason"] for event in events_of(replay, "doctrine")] == ["being outmatched"]


@pytest.mark.parametrize(("in_line", "order"), [(True, {"torpedoes": "fire"}), (False, {"preferred_range": 2000})])
def test_an_order_sends_in_a_torpedo_boat_that_he_would_have_kept_back(in_line, order):
    assert escorted(0.5, in_line).metrics["blue.torpedo_hits"] == 0
    assert escorted(0.5, in_line, **order).metrics["blue.torpedo_hits"] == 1


def with_tubes(blue_keys, red_keys):
    tubes = battery(to=3000, hit=1, damage=5) | {"torpedo": True, "rounds_per_gun": 1}
    classes = {"own": ship(500, max_speed=30, batteries={"gun": battery(hit=0.01), "tubes": tubes})}
    sides = {"blue": side("engage", a=unit("own", **blue_keys)), "red": side(b=unit("own", 10_000, **red_keys))}
    return sim.replay(scenario(classes=classes, sides=sides, duration=25), seed=1)


def test_ordered_to_fire_torpedoes_she_runs_in_from_her_stated_range():
    keys = {"preferred_range": 8000, "orders": [{"at": 1, "torpedoes": "fire"}]}
    assert with_tubes(keys, {}).metrics["blue.torpedo_hits"] == 1


def test_he_does_not_know_that_the_enemy_has_been_told_to_hold_his_torpedoes():
    hold = {"orders": [{"at": 0, "torpedoes": "hold"}]}
    assert events_of(with_tubes(hold, hold), "decides") == events_of(with_tubes(hold, {}), "decides")


def test_he_decides_nothing_for_a_ship_whose_course_is_ordered_from_the_start():
    assert not decisions(with_tubes({"orders": [{"at": 0, "heading": 0}]}, {}), "a")


@pytest.mark.parametrize("changes", [{}, {"sides.blue.units.flag.orders": [{"at": 0, "speed": 0}]}])
def test_a_line_on_a_grid_does_not_stall_out_of_range(changes):
    assert sim.run(MATCHES / "squares.toml", 200, seed=1, set=changes).outcomes["undecided"].p < 0.1


@pytest.mark.parametrize("plan", [{"orders": [{"at": 0, "heading": 270, "speed": 8}]}, {"preferred_range": 4200}])
def test_ships_in_no_squadron_are_not_beaten_one_by_one(plan):
    changes = {f"sides.blue.units.flag.{key}": value for key, value in plan.items()}
    odds = sim.run(MATCHES / "loose-groups.toml", 500, seed=1, set=changes).outcomes
    assert odds["blue"].p - odds["red"].p < 0.2


@pytest.mark.parametrize(("heading", "speed"), [(225, 10.8), (270, 10.8), (315, 10.8), (45, 18)])
def test_a_line_on_a_grid_is_not_beaten_by_one_that_holds_its_course(heading, speed):
    plan = {"sides.blue.units.flag.orders": [{"at": 0, "heading": heading, "speed": speed}]}
    odds = sim.run(MATCHES / "squares.toml", 500, seed=1, set=plan).outcomes
    assert odds["blue"].p - odds["red"].p < 0.2


@pytest.mark.parametrize(("turns", "does"), [({}, True), ({"sides.red.squadrons.line.turns": "in-succession"}, False)])
def test_on_a_grid_a_line_closes_by_a_turn_together_unless_told_how_to_turn(turns, does):
    plan = {"sides.blue.units.flag.orders": [{"at": 0, "heading": 225, "speed": 12}]}
    replay = sim.replay(MATCHES / "squares.toml", seed=1, set=plan | turns)
    assert ("turns_together" in decisions(replay, "flag-1")) == does


@pytest.mark.parametrize(
    ("match", "plan"),
    [
        ("loose-groups", {"preferred_range": 4800, "targeting": "nearest"}),
        ("loose-groups", {"preferred_range": 600}),
        ("frigates", {"units.flag.orders": [{"at": 0, "formation": "line-abreast"}]}),
        ("squares", {"units.flag.orders": [{"at": 0, "turns": "together"}]}),
        (
            "long-lines",  # It runs, and then turns across the head of the line that follows it.
            {
                "doctrine": "withdraw",
                "preferred_range": 4000,
                "units.flag.orders": [{"at": 0, "speed": 12}, {"at": 25, "doctrine": "engage"}],
            },
        ),
    ],
)
def test_a_plan_that_advise_once_found_does_not_beat_him(match, plan):
    changes = {f"sides.blue.{key}": value for key, value in plan.items()}
    odds = sim.run(MATCHES / f"{match}.toml", 300, seed=1, set=changes).outcomes
    assert odds["blue"].p - odds["red"].p < 0.2


def test_a_ship_in_no_squadron_comes_round_to_go_with_her_friends():
    ships = {name: unit("own", 0, 500 * n, heading=180 * (name == "c"), speed=12) for n, name in enumerate("abc")}
    sides = {"blue": side("engage", **ships), "red": side(hulk=unit("hulk", 2400, 500))}
    classes = {"own": armed(0.01), "hulk": ship(500, max_speed=0)}
    changes = {"rules.constants.appraisal_s": 30}
    replay = sim.replay(scenario(classes=classes, sides=sides, duration=3), seed=1, set=changes)
    assert ["keeps_company" in decisions(replay, name) for name in "abc"] == [False, False, True]


def test_on_a_grid_a_line_that_meets_the_enemy_head_on_spreads_out_square_to_him():
    changes = {
        "sides.red.doctrine": "hold",
        "sides.red.units.flag.position": [0, 20_000],
        "sides.red.units.flag.speed": 0,
    }
    track = sim.replay(MATCHES / "squares.toml", seed=1, set=changes | {"duration": 20}).track
    first, *_, last = (row for row in track if (row["side"], row["time_s"]) == ("blue", 1200))
    assert abs(first["x_yd"] - last["x_yd"]) > abs(first["y_yd"] - last["y_yd"])


@pytest.mark.parametrize(("visibility", "follows"), [(20_000, True), (7000, False)])
def test_he_follows_a_ship_that_runs_behind_smoke_while_the_head_of_it_is_in_sight(visibility, follows):
    """She runs east and then north. He is too slow to get round the screen, and would reckon her still to be east."""
    orders = [{"at": 0, "smoke": True, "fire": False}, {"at": 5, "heading": 0}]
    sides = {
        "blue": side("engage", a=unit("bremen", heading=90, speed=5, orders=[{"at": 0, "speed": 5, "fire": False}])),
        "red": side(b=unit("bremen", 5000, heading=90, speed=20, orders=orders)),
    }
    battle = scenario(sides=sides, rules={"fire": "ballistic"}, weather={"visibility": visibility}, duration=9)
    heading = track_of(sim.replay(battle, seed=1), "a", "heading_deg")[-1]
    assert (heading < 85) == follows
