"""Orders take time to arrive. Unless a test says otherwise, a courier rides just 100 yards a move."""

import math
from itertools import product

import pytest

import sim
from sim.engine import dispatches
from tests.rules.tabletop.games import FAR, troops, weapon
from tests.support import assert_share, events_of, scenario, side, unit

MOVE_S = 120
CLASSES = {
    "foot": troops(9, 2),
    "brigadier": troops(1, 4) | {"command_points": 3},
    "marksman": troops(9, 2, rifle=weapon(to=10)),
}
STEADY = {"dice": 0, "step": 100}


def brigade(couriers=STEADY, moves=12, enemy=None, rules=None, **units):
    """The brigadier stands at the origin."""
    units = {name: own for name, own in ({"general": unit("brigadier")} | units).items() if own}
    sides = {"blue": side(**units), "red": side(b=unit("foot", FAR), **enemy or {})}
    rules = {"base": "horse-and-musket", "couriers": couriers} | (rules or {})
    return scenario(rules=rules, classes=CLASSES, sides=sides, duration=f"{moves} moves")


def foot(away_yd, *orders, **keys):
    return unit("foot", away_yd, orders=[*orders], **keys)


def check_fire(move, **keys):
    return {"at": 2 * move, "fire": False} | keys


def moves_of(replay, event="order", name="a"):
    return [entry["time_s"] / MOVE_S for entry in events_of(replay, event) if entry["unit"] == name]


def obeyed(battle, name="a", **keys):
    return moves_of(sim.replay(battle, seed=1, **keys), name=name)


def umpire_who_orders(name, *moves):
    def process(umpire):
        for move in moves:
            yield umpire.env.timeout(move * MOVE_S - umpire.env.now)
            umpire.order(name, fire=False)

    return [process]


@pytest.mark.parametrize("away_yd", [31, 100, 101, 450])
def test_an_order_takes_as_many_moves_as_the_ride(away_yd):
    assert obeyed(brigade(a=foot(away_yd, check_fire(2)))) == [2 + math.ceil(away_yd / 100)]


def test_the_bundled_courier_rides_four_dice_in_inches():
    """Two moves' ride covers 280 yards if eight dice make 28."""
    throws = [sum(dice) for dice in product(range(1, 7), repeat=4)]
    chance = sum(one + two >= 28 for one in throws for two in throws) / len(throws) ** 2
    battle = brigade({}, moves=4, a=foot(280, check_fire(1)))
    assert_share(sum(bool(moves_of(sim.replay(battle, run, seed=1))) for run in range(80)) / 80, chance, 80)


def test_a_courier_must_overtake_a_unit_that_marches_away():
    """It is 240 yards off when he sets out, and he gains 60 a move."""
    by_steps = {"momentum": {"law": "steps", "step": 20}}
    assert obeyed(brigade(rules=by_steps, a=foot(200, check_fire(1), heading=90, pace=2))) == [1 + 240 / 60]


def test_within_his_range_of_command_an_order_is_given_at_once_by_word_of_mouth():
    replay = sim.replay(brigade(a=foot(30, check_fire(2))), seed=1)
    assert (moves_of(replay), moves_of(replay, "speaks_orders", "general")) == ([2], [2])


@pytest.mark.parametrize(
    ("battle", "move"),
    [
        ({"a": foot(450, check_fire(0))}, 0),
        ({"a": foot(450, check_fire(2), arrives=6)}, 3),
        ({"a": foot(450, check_fire(2)), "general": None}, 2),
        ({"a": foot(450, check_fire(2)), "general": unit("brigadier", present=False)}, 2),
        ({"a": unit("brigadier", 450, orders=[check_fire(2)])}, 2),
        ({"a": foot(450, check_fire(2)), "couriers": {"present": False}}, 2),
        ({"a": foot(450, check_fire(2)), "rules": {"sequence": ["orders", "move", "fire", "damage"]}}, 2),
    ],
    ids=["opening", "on arrival", "no commander", "absent commander", "his own", "switched off", "no command phase"],
)
def test_some_orders_need_no_courier(battle, move):
    assert obeyed(brigade(**battle)) == [move]


def test_a_unit_judges_the_conditions_of_an_order_itself_once_it_has_the_order():
    near = {"c": unit("foot", 900, arrives=12)}
    orders = [{"when": {"sights": "red.c"}, "fire": False}, check_fire(4, when={"sights": "red.c"}, delay=2)]
    assert obeyed(brigade(enemy=near, a=foot(450, *orders))) == [6, 4 + 5 + 1]


def test_a_commander_sends_as_many_orders_in_a_move_as_he_has_points_for():
    units = {name: foot(100, check_fire(1)) for name in "abcde"}
    replay = sim.replay(brigade(**units), seed=1)
    assert moves_of(replay, "sends_courier", "general") == [1, 1, 1, 2, 2]


def test_orders_written_together_for_one_unit_share_a_courier():
    replay = sim.replay(brigade(a=foot(200, check_fire(1), {"at": 2, "heading": 90})), seed=1)
    assert (moves_of(replay), moves_of(replay, "sends_courier", "general")) == ([3, 3], [1])


@pytest.mark.parametrize(("sent", "steadied"), [(1, [0, 1, 2]), (2, [0, 2])])
def test_points_spent_on_orders_cannot_steady_a_unit(sent, steadied):
    units = {f"n{number}": foot(500, check_fire(1)) for number in range(sent)}
    rules = {"sequence": ["command", "orders", "move"]}
    replay = sim.replay(brigade(moves=3, rules=rules, a=foot(20, disorder=3), **units), seed=1)
    assert moves_of(replay, "disorder") == steadied


def test_the_nearest_commander_sends_it():
    assert obeyed(brigade(a=foot(900, check_fire(1)), colonel=unit("brigadier", 700))) == [3]


def test_a_later_order_never_overtakes_an_earlier_one():
    colonel = unit("brigadier", 450, arrives=4)
    replay = sim.replay(brigade(a=foot(450, {"at": 4, "fire": True}, check_fire(1)), colonel=colonel), seed=1)
    assert [(entry["time_s"] / MOVE_S, entry["fire"]) for entry in events_of(replay, "order")] == [
        (6, False),
        (7, True),
    ]


def test_a_courier_rides_on_when_his_commander_is_lost_and_later_orders_wait_the_leaderless_moves():
    marksman = {"c": unit("marksman", 5, arrives=4)}
    replay = sim.replay(brigade(enemy=marksman, a=foot(300, check_fire(1), check_fire(5))), seed=1)
    assert (moves_of(replay, "lost", "general"), moves_of(replay), moves_of(replay, "acts_unled")) == ([2], [4, 8], [8])


def test_a_courier_may_find_his_unit_gone():
    marksman = {"c": unit("marksman", 905)}
    replay = sim.replay(brigade(enemy=marksman, a=foot(900, check_fire(1), damage=0.7)), seed=1)
    assert (moves_of(replay), moves_of(replay, "misses_orders")) == ([], moves_of(replay, "lost"))
    assert moves_of(replay, "lost")


def test_a_unit_in_rout_reads_its_orders_only_when_it_has_rallied():
    marksman = {"c": unit("marksman", 55, orders=[check_fire(0.5)])}
    morale = {"morale": {"needs": 5, "routs_at": 1, "most_disorder": 1, "rout_moves": 99, "retreat": 0}}
    battle = brigade({"dice": 0, "step": 9000}, enemy=marksman, rules=morale, a=foot(50, check_fire(1)))
    replays = [sim.replay(battle, run, seed=1) for run in range(8)]
    routed = [replay for replay in replays if moves_of(replay, "routs") and moves_of(replay)]
    assert routed
    assert all(moves_of(replay)[0] >= moves_of(replay, "rallies")[0] for replay in routed)


@pytest.mark.parametrize("movement", ["simultaneous", "alternate", "cards"])
@pytest.mark.parametrize("move", [0, 2])
def test_an_umpires_order_takes_as_long_as_a_files(move, movement):
    setting = {"couriers": {}, "rules": {"movement": movement}}
    by_file = obeyed(brigade(a=foot(450, check_fire(move)), **setting))
    assert obeyed(brigade(a=foot(450), **setting), processes=umpire_who_orders("blue.a", move)) == by_file
    assert (by_file[0] > move) == (move > 0)


def test_a_signal_is_carried_to_the_guide_for_all_his_line():
    line = {"sides.blue.squadrons.line": {"line": ["a", "c"], "spacing": 50}, "sides.blue.units.c": {"class": "foot"}}
    by_file, by_umpire = (sim.load(brigade(a=foot(250, *orders)), set=line) for orders in ([check_fire(1)], []))
    for replay in (
        sim.replay(by_file, seed=1),
        sim.replay(by_umpire, seed=1, processes=umpire_who_orders("blue.a", 1)),
    ):
        assert (moves_of(replay), len(events_of(replay, "sends_courier"))) == ([4], 1)


def test_an_umpire_is_told_when_too_many_of_his_orders_are_on_their_way():
    moves = [1] * (dispatches.ROOM_FOR_UMPIRES_DISPATCHES + 1)
    with pytest.raises(sim.InputError, match="at most 1,024 orders"):
        sim.replay(brigade(a=foot(450)), seed=1, processes=umpire_who_orders("blue.a", *moves))


def test_the_engines_agree_and_couriers_change_the_battle():
    compiled, stepped = (sim.run("brigade-attack", 10, seed=1, engine=engine) for engine in ("compiled", "simpy"))
    assert compiled.digest == stepped.digest != sim.run("brigade-attack", 10, seed=1, variant="no-couriers").digest
