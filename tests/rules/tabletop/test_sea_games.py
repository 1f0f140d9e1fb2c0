"""What the published naval games say, with their own numbers."""

import math
from itertools import pairwise

import pytest

import sim
from sim.scenario.loading import load_ruleset
from tests.rules.tabletop.games import FAR, HULK, SURE_SHOT, alone, game, order, paces, play, weapon
from tests.support import YARDS_IN_NAUTICAL_MILE, armed, assert_odds, events_of, scenario, ship, side, track_of, unit

FRIGATE = {"life": 1, "max_pace": 5}
FAIR_WIND = {"weather": {"wind_from": 135}}


@pytest.mark.parametrize(
    ("rules", "seconds"),
    [
        *[("standard", 30), ("nwc-1901-duel", 30), ("nwc-1901-fleet", 150), ("jane-1898", 60)],
        *[("hex-dogfight", 4), ("kriegsspiel-1824", 120)],
    ],
)
def test_a_move_lasts_as_long_as_the_game_says(rules, seconds):
    assert load_ruleset(rules).move * 60 == pytest.approx(seconds)


def test_standard_is_orders_move_fire_and_damage_with_random_tickets_at_the_barrier():
    rules = load_ruleset("standard")
    assert rules.sequence == ("orders", "move", "fire", "damage")
    assert (rules.ticket_order, rules.commit, rules.ticks_per_move) == ("random", "barrier", 1)
    assert rules.momentum == load_ruleset("nwc-1901-duel").momentum


def test_in_the_duel_game_both_ships_are_placed_and_then_both_fire():
    closing = {"blue_keys": {"heading": 90, "speed": 12}, "red_keys": {"heading": 270, "speed": 12}}
    assert play("nwc-1901-duel", SURE_SHOT, SURE_SHOT, 4400, **closing).outcome == "draw"


@pytest.mark.parametrize(
    ("speed", "ordered", "knots"), [(0, 12, [1, 2, 3]), (12, 0, [11, 10, 9]), (12, -6, [10, 8, 6, 4, 2])]
)
def test_in_the_duel_game_speed_changes_by_a_knot_or_by_two_with_engines_backed(speed, ordered, knots):
    assert paces(alone("nwc-1901-duel", ship(), len(knots), speed=speed, orders=order(speed=ordered))) == knots


def test_the_circle_slows_a_ship_from_twelve_knots_to_nine_and_she_regains_it_a_knot_a_move():
    knots = paces(alone("nwc-1901-duel", ship(), 10, speed=12, orders=order(heading=179)))
    assert knots[:3] == [11, 10, 9]
    assert [speed for speed in knots[3:] if speed > 9][:3] == [10, 11, 12]


def test_a_small_correction_of_course_costs_nothing():
    assert paces(alone("nwc-1901-duel", ship(), 2, speed=12, orders=order(heading=5))) == [12, 12]


def test_the_fleet_game_scores_fire_once_in_a_move_of_five_ticks():
    replay = play("nwc-1901-fleet", SURE_SHOT, HULK, moves=3)
    assert (replay.scenario.rules.ticks_per_move, replay.metrics["blue.rounds"]) == (5, 3)


@pytest.mark.parametrize(("signal", "knots"), [(6, [9, 6, 6]), (0, [9, 3, 0])], ids=["half speed", "stop"])
def test_a_fleet_answers_a_signal_by_fractions(signal, knots):
    assert paces(alone("nwc-1901-fleet", ship(), 3, speed=12, orders=order(speed=signal))) == knots


def test_the_strategic_game_cruises_in_hours_and_drops_to_fleet_moves_at_contact():
    head_on = {"blue_keys": {"heading": 90, "speed": 12}, "red_keys": {"heading": 270, "speed": 12}}
    replay = play("nwc-1901-strategic", HULK, HULK, "200 nm", 200, **head_on)
    steps_s = [later - earlier for earlier, later in pairwise(track_of(replay, "a", "time_s"))]
    assert (steps_s[0], steps_s[-1]) == (4 * 3600, 150)


@pytest.mark.parametrize("miles", [97, 150.3, 211])
def test_two_squadrons_cannot_pass_through_sight_of_each_other_unseen(miles):
    def first_sighting(rules):
        sides = {
            "blue": side(a=unit("cruiser", heading=90, speed=30)),
            "red": side(b=unit("cruiser", miles * YARDS_IN_NAUTICAL_MILE, 1000, heading=270, speed=30)),
        }
        classes = {"cruiser": armed(life=99, max_speed=30)}
        battle = scenario(
            rules={"base": rules}, classes=classes, sides=sides, duration=600, weather={"visibility": 3000}
        )
        return events_of(sim.replay(battle, seed=1), "target")[0]["time_s"]

    assert first_sighting("nwc-1901-strategic") == first_sighting("nwc-1901-fleet")


def test_in_janes_game_fifteen_knots_is_five_squares_of_a_hundred_yards():
    replay = alone("jane-1898", ship(max_speed=15), 2, speed=15)
    assert (paces(replay), track_of(replay, "a", "y_yd")) == ([5, 5], [0, 500, 1000])


def test_janes_move_is_split_into_simultaneous_fractions():
    fractions = {"sequence": ["orders", "move", "fire", "move", "fire", "damage"]}
    closing = {"blue_keys": {"heading": 90, "speed": 12}, "red_keys": {"heading": 270, "speed": 12}}
    replay = play("jane-1898", SURE_SHOT, HULK, 2000, overrides=fractions, **closing)
    assert load_ruleset("jane-1898").sequence.count("move") == 2
    assert sorted(ticket["range_yd"] for ticket in events_of(replay, "ticket")) == [1200, 1600]


@pytest.mark.parametrize(("speed", "squares"), [(0, [1, 2, 3, 4]), (9, [4, 5, 5, 5])], ids=["from rest", "under way"])
def test_janes_ship_gains_a_square_a_move_up_to_her_best(speed, squares):
    assert paces(alone("jane-1898", ship(max_speed=15), 4, speed=speed, orders=order(speed=30))) == squares


def test_janes_ship_stops_on_the_fifth_square_and_backs_one_two_three():
    replay = alone("jane-1898", ship(max_speed=15), 4, speed=15, orders=order(speed=-15))
    assert (paces(replay), track_of(replay, "a", "y_yd")) == ([5, -1, -2, -3], [0, 500, 400, 200, -100])


def test_a_ship_on_squares_closes_and_yet_ends_most_moves_with_her_broadside_bearing():
    """She wants him 65 degrees on the bow. At 45 he is outside her arcs, and at 90 she does not close."""
    liner = armed(to=9000, mounts=[{"arc": [60, 120]}, {"arc": [240, 300]}], damage=0) | {"max_speed": 15}
    keys = {"doctrine": "engage", "preferred_range": 2000, "speed": 15, "orders": order(speed=15)}
    ranges = [at["range_yd"] for at in events_of(play("jane-1898", liner, HULK, 8000, 12, blue_keys=keys), "ticket")]
    assert len(ranges) > 12 / 2
    assert ranges[-1] < 8000 - 10 * 500 * math.cos(math.radians(65))


def test_in_janes_game_a_gun_already_disabled_does_not_reply():
    gunboat = armed(life=9, disable=1)
    tickets = events_of(play("jane-1898", gunboat, gunboat), "ticket")
    assert [ticket["void"] for ticket in tickets] == [None, "mount disabled"]


def test_in_janes_game_a_ship_sunk_before_her_torpedo_is_scored_loses_it():
    boat = ship(batteries={"tubes": weapon() | {"torpedo": True}})
    assert_odds(sim.run(game("jane-1898", SURE_SHOT, boat), 100, seed=1), blue=1)
    assert play("jane-1898", ship(), boat).outcome == "red"


def german_against_british(fighter=None):
    sides = {
        name: side(a=unit("gunboat", east, abilities=["fighter"] * (name == fighter)))
        for name, east in (("british", 0), ("german", 1000))
    }
    return scenario(rules={"base": "side-order"}, classes={"gunboat": SURE_SHOT}, sides=sides)


def test_the_germans_resolve_first_and_no_damage_counts_until_both_have_fired():
    for run in range(8):
        replay = sim.replay(german_against_british(), run, seed=1)
        assert [ticket["side"] for ticket in events_of(replay, "ticket")] == ["german", "british"]
        assert replay.outcome == "draw"


@pytest.mark.parametrize(("fighter", "outcome"), [("german", "german"), ("british", "draw")])
def test_a_fighter_helps_only_against_those_who_fire_after_him(fighter, outcome):
    assert_odds(sim.run(german_against_british(fighter), 100, seed=1), **{outcome: 1})


def test_both_sides_fire_and_damage_is_applied_after_each_pair_of_half_moves():
    commits = events_of(play("half-moves", SURE_SHOT, armed(life=5, damage=0)), "commit")
    assert [(at["time_s"], at["life"]) for at in commits if at["side"] == "red"] == [(60, 4), (120, 3)]


def test_a_ship_sunk_in_the_first_round_still_fires_in_the_second():
    replay = play("half-moves", armed(life=5), SURE_SHOT)
    assert (replay.outcome, replay.metrics["red.rounds"], replay.metrics["blue.a.life"]) == ("blue", 2, 3)


def test_a_ship_is_slowed_only_from_the_end_of_the_turn():
    replay = play("half-moves", ship(life=4), armed(rounds_per_gun=1), moves=2, blue_keys={"speed": 12})
    assert paces(replay) == pytest.approx([12, 12 * (1 - replay.scenario.rules.combat.slowing / 4)])


@pytest.mark.parametrize(("wanted", "rate"), [(1, 1), (2, 2), (4, 4), (5, 5), (9, 5), (0, 1)])
def test_a_rate_of_sailing_of_three_can_become_one_to_five(wanted, rate):
    assert paces(alone("sail-grid", FRIGATE | {"max_pace": 9}, 1, FAIR_WIND, pace=3, orders=order(pace=wanted))) == [
        rate
    ]


@pytest.mark.parametrize(("rate", "rates"), [(5, [3, 1, 0]), (2, [1, 0, 0]), (1, [0, 0, 0])])
def test_a_sailing_ship_heaves_to_only_from_a_rate_of_one(rate, rates):
    assert paces(alone("sail-grid", FRIGATE, 3, FAIR_WIND, pace=rate, orders=order(pace=0))) == rates


@pytest.mark.parametrize(("wind_from", "rate"), [(0, 0), (45, 2), (90, 4), (135, 5), (180, 4)])
def test_the_point_of_sail_limits_her_rate(wind_from, rate):
    replay = alone("sail-grid", FRIGATE, 4, {"weather": {"wind_from": wind_from}}, orders=order(pace=5, heading=0))
    assert paces(replay)[-1] == rate


@pytest.mark.parametrize(("signal", "knots"), [(6, [9, 6, 6]), (0, [9, 3, 0])], ids=["half speed", "stop"])
def test_every_ship_in_a_line_answers_a_signal_in_the_same_move(signal, knots):
    line = side(a=unit("ship", speed=12, orders=order(speed=signal)), second={"class": "ship"}, third={"class": "ship"})
    line["squadrons"] = {"line": {"line": ["a", "second", "third"]}}
    sides = {"blue": line, "red": side(b=unit("ship", FAR))}
    battle = scenario(rules={"base": "nwc-1901-fleet"}, classes={"ship": ship(max_speed=16)}, sides=sides, duration=7.5)
    replay = sim.replay(battle, seed=1)
    for name in line["units"]:
        assert track_of(replay, name, "pace")[1:] == pytest.approx(knots)
        assert set(track_of(replay, name, "heading_deg")) == {0}


def test_a_fleet_that_is_gathering_way_from_rest_can_be_stopped():
    """A quarter of 12 knots, and then halves of the 3 that she had when the signal was changed."""
    signals = [{"at": 0, "speed": 12}, {"at": "1 move", "speed": 0}]
    assert paces(alone("nwc-1901-fleet", ship(), 4, orders=signals)) == [3, 1.5, 0, 0]


@pytest.mark.parametrize(("diagonal", "squares"), [(1, 30), (1.5, 20), (2, 15)])
def test_a_diagonal_square_costs_what_the_ruleset_says(diagonal, squares):
    tables = {"overrides": {"ground": {"diagonal": diagonal}}}
    replay = alone("jane-1898", ship(max_speed=15), 6, tables, speed=15, heading=45)
    assert track_of(replay, "a", "y_yd")[-1] == 100 * squares


def test_a_ship_that_starts_damaged_is_slowed_from_the_first_move():
    replay = alone("half-moves", ship(life=4), 1, speed=12, damage=0.25)
    assert paces(replay) == pytest.approx([12 * (1 - replay.scenario.rules.combat.slowing / 4)])
