"""The parts of an attack, each against a formula, and together with a map."""

import math

import icepool
import pytest

import sim
from sim.scenario.dice.charts import Charts
from tests.support import CASES, assert_odds, assert_share, events_of, mean_of, scenario, unit

D6 = icepool.d6


def duel(attack, att=None, defender=None, att_units=None, def_units=None, **tables):
    """`att.a` attacks `def.b`, who is unarmed and all but unsinkable unless told otherwise."""
    classes = {"first": {"life": 1} | (att or {}), "second": {"life": 1000, "batteries": {}} | (defender or {})}
    sides = {
        "att": {"units": att_units or {"a": {"class": "first"}}},
        "def": {"units": def_units or {"b": {"class": "second"}}},
    }
    rules = {"map": False, "attacks": {"guns": attack}}
    return sim.load(
        CASES / "blank.toml", set={"rules": rules, "classes": classes, "sides": sides, "duration": "1 move"} | tables
    )


def damage_chances(attack, **tables):
    (plan,) = Charts(duel(attack, **tables)).plans.values()
    chances = {}
    for outcome in plan.throws.cases[-1].outcomes:
        chances[outcome.effects.damage] = chances.get(outcome.effects.damage, 0) + outcome.chance
    return chances


def successes(face):
    return (face >= 4) + (face == 6)


def exploding(depth):
    return D6.map(lambda face: 2 + exploding(depth - 1) if face == 6 and depth else successes(face))


def with_two_rerolls(hits):
    return hits + min(5 - hits, 2) @ (D6 >= 5)


def risk(attack, defence):
    return sum(
        high > low for high, low in zip(sorted(attack, reverse=True), sorted(defence, reverse=True), strict=False)
    )


SUCCESSES = {"4-5": 1, "6": 2}
POOLS = [
    ({"hits": {"dice": 3}}, 3 @ D6),
    ({"hits": {"dice": 4, "at_least": 5, "add": 1}}, 4 @ (D6 + 1 >= 5)),
    ({"hits": {"dice": 4, "die": "d10", "at_most": 3}}, 4 @ (icepool.d10 <= 3)),
    ({"hits": {"dice": 2, "die": "2d6", "at_least": 8}}, 2 @ (2 @ D6 >= 8)),
    ({"hits": {"dice": 2, "faces": "4 + 4", "at_least": 6}}, 2 @ (icepool.d8 >= 6)),
    (
        {"hits": {"dice": 3, "at_least": 1, "scores": {"natural 1": 0, "natural 6": 2}}},
        3 @ D6.map(lambda n: (n > 1) + (n == 6)),
    ),
    ({"hits": {"dice": 3, "add": 2, "scores": {"4, 5": 1, "6": 2}}}, 3 @ D6.map(lambda n: successes(min(n + 2, 6)))),
    ({"hits": {"dice": 5, "at_least": 4, "reroll": 1}}, 5 @ (D6.reroll([1], depth=1) >= 4)),
    ({"hits": {"dice": 5, "at_least": 4, "reroll": "failures"}}, 5 @ (D6.reroll([1, 2, 3], depth=1) >= 4)),
    ({"hits": {"dice": 5, "at_least": 4, "reroll": "successes"}}, 5 @ (D6.reroll([4, 5, 6], depth=1) >= 4)),
    ({"hits": {"dice": 5, "at_least": 5, "reroll": "failures", "rerolls": 2}}, (5 @ (D6 >= 5)).map(with_two_rerolls)),
    ({"hits": {"dice": 4, "scores": SUCCESSES, "explodes": 6}}, 4 @ exploding(25)),
    ({"hits": {"dice": 4, "scores": SUCCESSES, "explodes": "6+", "explosions": 1}}, 4 @ exploding(1)),
    ({"hits": {"explodes": [5, 6], "explosions": 3}}, D6.explode([5, 6], depth=3)),
    (
        {"hits": {"dice": "wounds", "at_most": 3}, "wounds": {"dice": "shots", "at_least": 3}, "shots": {"die": "2d6"}},
        ((2 @ D6) @ (D6 >= 3)) @ (D6 <= 3),
    ),
    (
        {"hits": {"die": "2d6", "rows": {"6 or less": 0, "7 to 9": 1, "10 or more": 3}}},
        (2 @ D6).map(lambda n: (n > 6) + 2 * (n > 9)),
    ),
]


def assert_same(chances, die):
    exact = {float(outcome): float(die.probability(outcome)) for outcome in die.outcomes()}
    assert {outcome: chances.get(outcome, 0) for outcome in exact | chances} == pytest.approx(
        dict.fromkeys(chances, 0) | exact, abs=1e-13
    )


@pytest.mark.parametrize(("rolls", "die"), POOLS)
def test_a_pool_has_the_distribution_that_icepool_gives(rolls, die):
    assert_same(damage_chances({"rolls": rolls}), die)


def test_dice_may_be_set_against_each_other_highest_first():
    wins = "(ours.highest > theirs.highest) + (ours.second > theirs.second)"
    chances = damage_chances({"rolls": {"ours": {"dice": 3}, "theirs": {"dice": 2}}, "damage": wins})
    assert_same(chances, icepool.map(risk, D6.pool(3).expand(), D6.pool(2).expand(), star=False))


def test_one_throw_may_keep_two_counts_of_a_die_with_symbols():
    roll = {"dice": 3, "die": "red", "scores": {"hit, crit": 1}, "also": {"crits": {"crit": 1}}}
    chances = damage_chances(
        {"rolls": {"hits": roll}, "damage": "hits + 10 * crits"}, **{"rules.dice.red": ["hit", "hit", "Crit", "blank"]}
    )
    assert_same(chances, 3 @ icepool.Die([1, 1, 11, 0]))


def test_a_named_result_of_a_table_stands_for_its_figures():
    table = {"gives": ["lost", "taken"], "results": {"AE": [1, 0], "DE": [0, 1], "EX": [1, 1]}}
    table |= {
        "column": 3,
        "columns": ["1:2", "1:1", "3:1"],
        "shift": 5,
        "rows": {"1-2": ["AE", "AE", "EX"], "3-6": ["AE", "EX", "DE"]},
    }
    battle = duel({"rolls": {"result": table}, "damage": "taken", "own_damage": "lost"}, defender={"life": 1})
    assert_odds(sim.run(battle, 20_000, seed=1), att=2 / 3, draw=1 / 3)


def test_the_roll_follows_the_distribution():
    assert mean_of(duel({"rolls": {"hits": {"dice": 3}}}), "def.b.hits_taken", 20_000) == pytest.approx(
        10.5, abs=4 * math.sqrt(35 / 4 / 20_000)
    )


FLEET = {name: {"class": name} for name in ("big", "cheap", "dear")}
FLEET_CLASSES = {
    f"classes.{name}": {"life": life, "points": points, "batteries": {}, "tags": tags}
    for name, life, points, tags in (("big", 3, 5, []), ("cheap", 1, 1, ["boat"]), ("dear", 2, 9, []))
}


@pytest.mark.parametrize(
    ("order", "attack", "lives"),
    [
        ([], {}, [2, 0, 2]),
        (["dearest"], {}, [3, 1, 0]),
        (["strongest"], {}, [1, 1, 2]),
        ([{"of": "dear", "down_to": 1}, "boat"], {}, [3, 0, 1]),
        ([], {"cannot_hit": "boat"}, [1, 1, 2]),
        ([], {"can_hit": "dear"}, [3, 1, 0]),
        (["boat"], {"targets": ["dear"]}, [3, 1, 0]),
    ],
)
def test_pooled_hits_go_by_the_order_of_casualties(order, attack, lives):
    battle = duel(
        {"damage": 2, "pooled": True} | attack, def_units=FLEET, **FLEET_CLASSES, **{"sides.def.casualties": order}
    )
    assert [mean_of(battle, f"def.{name}.life", 1) for name in FLEET] == lives


def test_random_casualties_fall_evenly():
    battle = duel({"damage": 1, "pooled": True}, def_units=FLEET, **FLEET_CLASSES, **{"rules.casualties": "random"})
    assert_share(mean_of(battle, "def.dear.hits_taken", 9000), 1 / 3, 9000)


def test_an_attack_may_come_only_in_the_first_round_or_while_its_rounds_last():
    assert mean_of(duel({"damage": 1, "when": "round == 1"}, duration="5 moves"), "def.b.life", 1) == 999
    early = {"rules.sequence": ["fire", "damage", "orders", "move"], "duration": "3 moves"}
    assert mean_of(duel({"damage": "round"}, **early), "def.b.life", 1) == 1000 - (1 + 2 + 3)
    missiles = {"batteries": {"racks": {"mounts": 3, "rounds_per_gun": 2}}}
    assert mean_of(duel({"damage": "guns"}, missiles, duration="5 moves"), "def.b.life", 1) == 994


def test_hits_that_land_at_once_take_away_the_dice_of_a_later_ticket():
    armed = {"life": 10, "batteries": {"guns": {}}}
    order = {"rules.commit": "ticket", "rules.ticket_order": ["att", "def"]}
    assert mean_of(duel({"damage": "life / 2"}, {"life": 8}, armed, **order), "att.a.life", 1) == 8 - (10 - 4) / 2


def test_a_side_that_has_lost_enough_leaves():
    boats = {"b": {"class": "second", "count": 4}}
    battle = duel({"damage": 1}, defender={"life": 1}, def_units=boats, duration=9, **{"sides.def.break_off": 0.5})
    assert (mean_of(battle, "def.lost", 1), sim.replay(battle).end_reason) == (2, "contact_lost")


def test_an_absent_unit_with_an_initiative_of_her_own_changes_nobodys_dice():
    attack = {"rolls": {"hits": {"dice": 3}}, "initiative": "speed"}
    units = {"a": {"class": "first"}, "late": {"class": "first", "present": False, "values": {"speed": 9}}}
    battle = duel(attack, {"values": {"speed": 1}}, att_units=units)
    assert sim.start(battle, seed=1).finish().metrics["def.b.life"] == sim.replay(battle, seed=1).metrics["def.b.life"]


def on_a_map(enemies, attack=None, **tables):
    """Four guns that bear to starboard, with 2 dice each to 3,000 yd and 1 to 6,000, and one that bears to port."""
    bands = [{"to": 3000, "values": {"each": 2}}, {"to": 6000, "values": {"each": 1}}]
    mounts = [{"count": 4, "arc": [30, 150]}, {"arc": [210, 330]}]
    classes = {"first": {"life": 5, "max_speed": 12, "batteries": {"main": {"mounts": mounts, "bands": bands}}}}
    classes |= {
        name: {"life": 900, "max_speed": 12, "values": {"armour": armour}}
        for name, armour in (("soft", 0), ("hard", 7))
    }
    sides = {"att": {"doctrine": "hold", "units": {"a": unit("first")}}, "def": {"doctrine": "hold", "units": enemies}}
    attack = attack or {"rolls": {"hits": {"dice": "guns * each", "at_least": "target.armour", "add": "modifier"}}}
    return scenario(classes=classes, sides=sides, **{"rules.attacks.guns": attack, "duration": "1 move"} | tables)


@pytest.mark.parametrize(("east", "hits"), [(2000, 8), (5000, 4), (-2000, 2), (7000, 0)])
def test_on_a_map_the_pool_goes_by_the_guns_that_bear_and_the_band(east, hits):
    assert mean_of(on_a_map({"b": unit("soft", east)}), "def.b.hits_taken", 1) == hits


def test_the_rulesets_modifiers_reach_the_dice():
    end_on = {"rules.combat.modifiers": [{"when": "target-end-on", "add": 6}]}
    hits = [
        mean_of(on_a_map({"b": unit("hard", 2000, heading=heading)}, **end_on), "def.b.hits_taken", 1)
        for heading in (0, 90)
    ]
    assert hits == [0, 8]


def test_the_commander_takes_the_enemy_whom_his_dice_can_hurt():
    enemies = {"near": unit("hard", 2000), "far": unit("soft", 5000)}
    replay = sim.replay(on_a_map(enemies, **{"sides.att.targeting": "best"}), seed=1)
    assert [(ticket["target"], ticket["hits"]) for ticket in events_of(replay, "ticket")] == [("far", 4)]


def test_the_commander_closes_to_the_band_in_which_his_pool_can_pierce():
    """Only eight dice reach the threshold, and he has so many only within 3,000 yd."""
    attack = {"rolls": {"hits": {"dice": "guns * each", "at_least": 1}}, "damage": "1 if hits >= 8 else 0"}
    battle = on_a_map({"b": unit("soft", 9000)}, attack, **{"sides.att.doctrine": "engage", "duration": 60})
    assert mean_of(battle, "def.b.life", 3) < 900 - 40
    assert sim.run(battle, 3, seed=1).digest == sim.run(battle, 3, seed=1, engine="simpy").digest


def test_pooled_hits_on_a_map_fall_only_on_those_in_reach():
    enemies = {"near": unit("hard", 2000), "far": unit("soft", 9000)}
    battle = on_a_map(enemies, {"damage": 3, "pooled": True}, **{"rules.casualties": ["far", "near"]})
    assert [mean_of(battle, f"def.{name}.life", 1) for name in enemies] == [897, 900]


def test_pooled_hits_keep_to_the_batterys_arcs():
    enemies = {"abeam": unit("hard", 2000), "ahead": unit("soft", 0, 2000)}
    battle = on_a_map(enemies, {"damage": 3, "pooled": True}, **{"rules.casualties": ["ahead"]})
    assert [mean_of(battle, f"def.{name}.life", 1) for name in enemies] == [897, 900]


def test_an_attack_goes_to_the_first_enemy_for_whom_its_condition_holds():
    battle = duel({"damage": 1, "when": "target.dear"}, def_units=FLEET, **FLEET_CLASSES)
    assert [mean_of(battle, f"def.{name}.life", 1) for name in FLEET] == [3, 1, 1]


@pytest.mark.parametrize("ratings", [(3, 1), (1, 3)])
def test_a_side_attacks_once_a_round_whoever_of_it_is_lost_between_the_volleys(ratings):
    """The defender fires between the two, and sinks the first by name."""
    units = {name: {"class": "first", "values": {"rating": own}} for name, own in zip("ab", ratings, strict=True)}
    armed = {"batteries": {"guns": {}}, "values": {"rating": 2}}
    battle = duel({"damage": 1, "by": "side", "initiative": "rating"}, defender=armed, att_units=units)
    assert (mean_of(battle, "def.b.life", 1), mean_of(battle, "att.lost", 1)) == (999, 1)


def test_states_that_throw_alike_are_worked_out_once():
    rolls = {"ours": {"dice": "min(3, own.life)"}, "theirs": {"dice": "min(2, enemy.life)"}}
    wins = "(ours.highest > theirs.highest) + (min(own.life, enemy.life) > 1 and ours.second > theirs.second)"
    (plan,) = Charts(duel({"rolls": rolls, "damage": wins}, {"life": 60}, {"life": 60})).plans.values()
    assert len({*map(id, plan.throws.cases)}) == 3 * 2


def test_a_part_of_a_point_of_life_does_not_put_off_a_damage_state():
    hurt = {"life": 2.5, "values": {"punch": 5}, "states": [{"at_damage": 1, "values": {"punch": 1}}]}
    units = {"a": {"class": "first", "damage": 0.4}}
    assert mean_of(duel({"damage": "punch + 10 * damage_taken"}, hurt, att_units=units), "def.b.life", 1) == 1000 - 11


def test_faces_that_read_alike_are_one_and_a_dash_is_no_result():
    table = {"die": "odd", "rows": {"0": "-", "1": 2}}
    assert damage_chances({"rolls": {"hits": table}}, **{"rules.dice.odd": ["+1", 1, 1, 0]}) == {0: 0.25, 2: 0.75}


def test_a_figure_without_end_is_only_very_great():
    assert mean_of(duel({"damage": "(1 / 0) * (1 / 0)", "disables": "(1 / 0) * (1 / 0)"}), "def.lost", 1) == 1
