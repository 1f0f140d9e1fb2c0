"""What the published land games say, with their own numbers."""

from itertools import pairwise

import pytest

import sim
from sim.scenario.loading import load_ruleset
from tests.rules.tabletop.games import FAR, alone, game, order, paces, play, troops, weapon
from tests.support import assert_odds, assert_share, events_of, scenario, side, track_of, unit

HORSE = "horse-and-musket"
MUSKETEER, SWORDSMAN, CROWD = troops(musket=weapon()), troops(sword=weapon(melee=True)), troops(life=1000)
CAVALRY = troops(9, 4, sabres=weapon(to=10, melee=True))
CHARGE = {"doctrine": "engage", "preferred_range": 0, "heading": 90}


def disorder_of(replay, name="a"):
    return [event["points"] for event in events_of(replay, "disorder") if event["unit"] == name]


def test_a_block_may_move_as_far_as_it_could_in_a_zug():
    assert paces(alone("kriegsspiel-1824", CROWD, 1, orders=order(speed=9))) == pytest.approx([3])


def test_infantry_marches_two_hundred_paces_a_zug_and_muskets_reach_four_hundred():
    battle, pace_yd = sim.load("advance-guards"), 0.8
    infantry = battle.classes["half-battalion"]
    assert infantry.max_speed * 1852 / 0.9144 / 30 == pytest.approx(200 * pace_yd, rel=0.01)
    assert (infantry.life, infantry.batteries["muskets"].bands[-1].to) == (450, 400 * pace_yd)


def test_kriegsspiel_takes_losses_only_after_both_sides_fire_and_close_combat():
    assert play("kriegsspiel-1824", MUSKETEER, MUSKETEER).outcome == "draw"
    assert play("kriegsspiel-1824", MUSKETEER, SWORDSMAN).outcome == "draw"


def test_kriegsspiel_assesses_fire_for_one_side_and_then_the_other():
    battalion = troops(99, muskets=weapon() | {"mounts": 4})
    sides = [ticket["side"] for ticket in events_of(play("kriegsspiel-1824", battalion, battalion), "ticket")]
    assert sides in (["blue"] * 4 + ["red"] * 4, ["red"] * 4 + ["blue"] * 4)


def fighting_in(replay):
    return [(ticket["battery"], ticket["void"]) for ticket in events_of(replay, "ticket")]


@pytest.mark.parametrize("rules", ["kriegsspiel-1824", "skirmish", HORSE])
def test_all_fire_is_resolved_before_any_close_combat(rules):
    line = troops(99, muskets=weapon() | {"mounts": 3}, bayonets=weapon(melee=True) | {"mounts": 3})
    battle = game(rules, line, line)
    for run in range(4):
        assert fighting_in(sim.replay(battle, run, seed=1)) == [("muskets", None)] * 6 + [("bayonets", None)] * 6


@pytest.mark.parametrize("rules", ["kriegsspiel-1824", "skirmish"])
def test_where_hits_land_at_once_a_unit_that_is_shot_down_never_strikes(rules):
    battle = game(rules, MUSKETEER, SWORDSMAN, overrides={"commit": "ticket"})
    assert_odds(sim.run(battle, 200, seed=1), blue=1)
    assert [void is not None for _, void in fighting_in(sim.replay(battle, seed=1))] == [False, True]


@pytest.mark.parametrize("rules", ["kriegsspiel-1824", "skirmish"])
def test_a_unit_that_is_both_shot_and_struck_is_lost_to_the_shot(rules):
    battle = game(rules, troops(musket=weapon(), sword=weapon(melee=True)), troops())
    causes = {events_of(sim.replay(battle, run, seed=1), "lost")[0]["cause"] for run in range(8)}
    assert causes == {"gunfire"}


def test_under_horse_and_musket_a_unit_that_is_shot_down_never_strikes():
    replay = play(HORSE, troops(1, 2, musket=weapon()), troops(1, 2, sword=weapon(melee=True)))
    assert (replay.outcome, fighting_in(replay)) == ("blue", [("musket", None)])


def test_two_fire_phases_that_share_a_barrier_are_scored_one_after_the_other():
    rules = {"sequence": ["orders", "move", "fire", "fire", "damage"], "ticket_order": "initiative", "first": ["blue"]}
    replay = play("return-fire", troops(9, musket=weapon()), troops(9, musket=weapon()), overrides=rules)
    assert [ticket["side"] for ticket in events_of(replay, "ticket")] == ["blue", "red", "blue", "red"]


def test_several_zuege_are_played_as_one_while_the_forces_are_far_apart():
    assert track_of(alone("kriegsspiel-1824", CROWD, 20, speed=3), "a", "time_s") == [0, 1200, 2400]


def test_a_half_battalion_is_exchanged_at_five_sixths_and_four_sixths_and_removed_at_half():
    block = troops(450, muskets=weapon(damage=6))
    replay = play("kriegsspiel-1824", block, troops(9000, guns=weapon(damage=37.5)), moves=9)
    volleys = [ticket["damage"] for ticket in events_of(replay, "ticket") if ticket["side"] == "blue"]
    assert (volleys, replay.outcome) == (pytest.approx([6, 6, 5, 5, 4, 4]), "red")


def test_horse_and_musket_has_callans_order_of_play():
    phases = [phase for phase in load_ruleset(HORSE).sequence if phase not in ("orders", "damage")]
    assert phases == ["rout", "morale", "fire", "command", "move", "melee", "rally"]


def test_fire_comes_before_movement():
    running = {"heading": 90, "pace": 4}
    replay = play(HORSE, troops(1, 2, musket=weapon(to=100)), troops(9, 4), red_keys=running)
    assert [ticket["range_yd"] for ticket in events_of(replay, "ticket")] == [100]


def test_the_beaten_fall_back_at_the_start_of_the_next_turn():
    replay = play(HORSE, CAVALRY, troops(9, 2), 5, moves=2)
    assert track_of(replay, "b", "x_yd") == [5, 5, 5 + replay.scenario.rules.morale.retreat]


@pytest.mark.parametrize(("dice", "wanted", "thrown"), [(0, 9, [2, 4, 4]), (4, 0, [2, 0, 0])])
def test_cavalry_throws_up_to_four_dice_and_changes_by_two_a_turn(dice, wanted, thrown):
    assert paces(alone(HORSE, CAVALRY, 3, pace=dice, orders=order(pace=wanted))) == thrown


def test_cavalry_moves_its_dice_in_inches():
    north = track_of(alone(HORSE, CAVALRY, 300, pace=4), "a", "y_yd")
    inches = [(later - earlier) / 10 for earlier, later in pairwise(north)]
    assert set(inches) <= set(range(4, 25))
    assert sum(inches) / 300 == pytest.approx(14, abs=4 * (4 * 35 / 12 / 300) ** 0.5)


def test_cavalry_at_rest_cannot_charge():
    batch = sim.run(game(HORSE, CAVALRY, troops(9, 2), 20, blue_keys=CHARGE), 200, seed=1)
    assert batch.metrics["blue.rounds"].mean == 0


def test_a_move_to_contact_takes_three_dice_however_short():
    replay = play(HORSE, CAVALRY, troops(9, 2), 20, blue_keys=CHARGE | {"pace": 1})
    assert (paces(replay), replay.metrics["blue.rounds"]) == ([3], 1)


def test_low_rolls_in_a_charge_cost_disorder():
    battle = game(HORSE, CAVALRY, troops(9, 2), 20, blue_keys=CHARGE | {"pace": 1})
    stumbles = sum(bool(disorder_of(sim.replay(battle, run, seed=1))) for run in range(80))
    assert_share(stumbles / 80, 1 - (5 / 6) ** 3, 80)


@pytest.mark.parametrize(("apart", "left"), [(20, [2]), (200, [])])
def test_two_of_a_brigadiers_three_points_remove_one_disorder_from_a_unit_he_has_reached(apart, left):
    classes = {"foot": troops(9, 2), "brigadier": troops(1, 4) | {"command_points": 3}}
    sides = {
        "blue": side(a=unit("foot", disorder=3, pace=1), general=unit("brigadier", apart)),
        "red": side(b=unit("foot", FAR)),
    }
    battle = scenario(rules={"base": HORSE}, classes=classes, sides=sides, duration="1 move")
    assert disorder_of(sim.replay(battle, seed=1)) == left


@pytest.mark.parametrize(("skill", "pace", "left"), [("regular", 0, [2]), ("crack", 0, [1]), ("crack", 1, [])])
def test_units_that_stood_still_redress_their_ranks_according_to_training(skill, pace, left):
    assert disorder_of(alone(HORSE, troops(9, 2), 1, disorder=3, skill=skill, pace=pace)) == left


@pytest.mark.parametrize(
    ("movement", "share"),
    [({"movement": "simultaneous"}, 0.5), ({"movement": "cards"}, None), ({"movement": "alternate"}, None)],
)
def test_any_ruleset_may_move_at_once_by_turns_or_by_cards(movement, share):
    """Two close a gap of 90 yards. Moving in turn, the first takes all of it."""
    keys = {"doctrine": "engage", "preferred_range": 10, "speed": 3}
    both = {"blue_keys": keys | {"heading": 90}, "red_keys": keys | {"heading": 270}}
    battle = game("return-fire", CROWD, CROWD, overrides=movement, **both)
    shares = {round(track_of(sim.replay(battle, run, seed=1), "a", "x_yd")[-1] / 90, 6) for run in range(12)}
    assert shares == ({0, 1} if share is None else {share})


def test_casualties_return_fire_before_they_are_removed_if_they_can():
    assert play("return-fire", MUSKETEER, MUSKETEER).outcome == "draw"
    assert play("return-fire", MUSKETEER, troops(pistol=weapon(to=50))).outcome == "blue"


def test_a_unit_that_moved_fires_with_a_part_of_its_strength():
    assert_odds(
        sim.run(game("return-fire", MUSKETEER, troops(), blue_keys={"speed": 1}), 2000, seed=1), blue=0.5, undecided=0.5
    )


def test_a_unit_that_routs_runs_and_does_not_fire_and_is_lost_unless_it_rallies():
    hopeless = {"morale": {"needs": 7, "routs_at": 1, "rout_moves": 2}}
    line = troops(99, musket=weapon(to=900))
    replay = play("return-fire", line | {"morale": -9}, line, moves=9, overrides=hopeless)
    assert (replay.outcome, replay.metrics["red.rounds"], replay.metrics["duration_s"]) == ("blue", 1, 180)
    assert track_of(replay, "b", "x_yd")[-1] > 100


def test_in_a_skirmish_a_figure_hit_by_a_missile_still_fights_in_the_melee():
    assert play("skirmish", MUSKETEER, SWORDSMAN).outcome == "draw"


def test_a_skirmish_has_one_barrier_for_two_fighting_phases_and_the_sides_move_in_turn():
    rules = load_ruleset("skirmish")
    assert rules.sequence == ("initiative", "rally", "orders", "move", "fire", "melee", "damage", "morale")
    assert rules.movement == "alternate"


def test_a_die_at_or_under_skill_hits_and_one_at_or_under_armour_saves():
    battle, kills = game("skirmish", troops(bow=weapon(needs=4)), troops() | {"save": 2}), 4 / 6 * (1 - 2 / 6)
    assert_odds(sim.run(battle, 4000, seed=1), blue=kills, undecided=1 - kills)
