"""How the map lies on the grid should matter only as far as the grid itself makes it."""

import math

import pytest
from map_angle import turned

import sim
from sim.scenario.schema.roster import compass_vector
from tests.rules.tabletop.games import HULK, alone, game, order
from tests.support import armed, events_of, scenario, ship, side, track_of, unit

JANE = "jane-1898"
RUNS = 300


def german_wins(degrees, is_mirrored=False):
    return sim.run(turned(sim.load("coronel", rules=JANE), degrees, is_mirrored), RUNS, seed=1).outcomes["german"].p


@pytest.mark.parametrize("degrees", [0, 22.5])
def test_quarter_turns_and_mirror_images_give_the_same_odds(degrees):
    """On the same dice, so they must agree within one standard error."""
    wins = [german_wins(hand * degrees + turn, hand < 0) for hand, turn in ((1, 0), (1, 90), (-1, 0), (-1, 270))]
    assert 0.2 < wins[0] < 0.8
    assert max(wins) - min(wins) < math.sqrt(0.25 / RUNS)


def test_no_other_angle_swings_the_odds_by_twenty_points():
    wins = [german_wins(degrees) for degrees in (10, 20, 40, 60, 80)]
    assert max(wins) - min(wins) < 0.2


@pytest.mark.parametrize("degrees", [10, 22.5, 35, 200, 305])
def test_a_ship_makes_good_a_course_between_two_points(degrees):
    """She runs straight from the enemy. On the nearest point she would be at least ten degrees out."""
    east, north = compass_vector(degrees)
    keys = {"doctrine": "withdraw", "heading": degrees, "speed": 15}
    enemy = {"position": [-9000 * east, -9000 * north]}
    replay = sim.replay(game(JANE, ship(max_speed=15), HULK, moves=12, blue_keys=keys, red_keys=enemy), seed=1)
    made_good = math.degrees(math.atan2(*(track_of(replay, "a", part)[-1] for part in ("x_yd", "y_yd")))) % 360
    assert made_good == pytest.approx(degrees, abs=2)


@pytest.mark.parametrize(("ordered", "steered"), [(20, 0), (25, 45), (22.5, 0), (67.5, 90), (157.5, 180), (247.5, 270)])
def test_an_ordered_heading_is_taken_as_the_nearest_point_and_a_tie_goes_to_the_row_of_squares(ordered, steered):
    replay = alone(JANE, HULK, 6, speed=9, orders=order(heading=ordered))
    assert track_of(replay, "a", "heading_deg")[-2:] == [steered] * 2


@pytest.mark.parametrize("rules", [{"base": JANE}, {"base": "nwc-1901-duel", "movement": "alternate"}])
@pytest.mark.parametrize(("away_yd", "target"), [(900, "far"), (20_000, "near")])
def test_a_ship_fires_at_her_named_target_while_she_can_reach_him(rules, away_yd, target):
    sides = {
        "blue": side(a=unit("armed", target="red.far")),
        "red": side(near=unit("hulk", 300), far=unit("hulk", away_yd)),
    }
    battle = scenario(rules=rules, classes={"armed": armed(), "hulk": HULK}, sides=sides, duration="1 move")
    assert [ticket["target"] for ticket in events_of(sim.replay(battle, seed=1), "ticket")] == [target]
