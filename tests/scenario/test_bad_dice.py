"""A fault in a ruleset's dice gets one message, with the key's path."""

import re

import pytest

import sim
from tests.rules.test_dice_games import game

ROLL = "rules.attacks.guns.rolls.hits"
TABLE = "rules.attacks.assault.rolls.result"
ROW = [[0, 0]] * 5

FAULTS = [
    (
        "results-table",
        {f"{TABLE}.rows.13": ROW, f"{TABLE}.rows.15": ROW},
        f"{TABLE}.rows.15: leaves a gap: no row has 14",
    ),
    ("results-table", {f"{TABLE}.die": "3d6"}, f"{TABLE}.rows: leaves a gap: no row has 18"),
    ("results-table", {f"{TABLE}.rows.4-5": ROW}, f"{TABLE}.rows.4-5: overlaps '2-4'"),
    ("results-table", {f"{TABLE}.rows.7": ROW[1:]}, f"{TABLE}.rows.7: has 4 cells"),
    ("results-table", {f"{TABLE}.rows.7": ["1/0"] * 5}, f"{TABLE}.rows.7.0: has 1 figure"),
    ("results-table", {f"{TABLE}.columns.3": "2:1"}, f"{TABLE}.columns.3: must exceed the 2:1"),
    ("results-table", {f"{TABLE}.columns.3": "lots"}, f"{TABLE}.columns.3: cannot read"),
    ("pooled-hits", {f"{ROLL}.die": "red"}, f"{ROLL}.die: cannot read 'red' as dice"),
    ("cancelling", {f"{ROLL}.die": "atack"}, "did you mean 'attack'"),
    ("cancelling", {f"{ROLL}.scores.hti": 1}, f"{ROLL}.scores.hti: 'hti' is no face of the die"),
    ("pooled-hits", {f"{ROLL}.scores.7": 1}, f"{ROLL}.scores.7: '7' is no face"),
    ("pooled-hits", {f"{ROLL}.scores": {"4-5": 1, "5+": 2}}, "overlaps '4-5'"),
    ("pooled-hits", {f"{ROLL}.explodes": "1-6"}, f"{ROLL}.explodes: every face explodes, so it never ends"),
    ("pooled-hits", {f"{ROLL}.explodes": "2-6"}, f"{ROLL}.explodes: it explodes too often"),
    ("pooled-hits", {f"{ROLL}.dice": 101}, f"{ROLL}.dice: comes to 101 dice, past the limit of 100"),
    ("pooled-hits", {f"{ROLL}.dice": "1000 * own.units"}, f"{ROLL}.dice: comes to 1,000 dice"),
    ("pooled-hits", {f"{ROLL}.dice": "hits"}, f"{ROLL}: needs its own result"),
    ("pooled-hits", {f"{ROLL}.rerolls": 1}, f"{ROLL}.rerolls: needs `reroll`"),
    ("pooled-hits", {f"{ROLL}.at_least": 4}, "cannot go with `at_least`"),
    ("pooled-hits", {f"{ROLL}.at_most": "numbr"}, f"{ROLL}.at_most: unknown name 'numbr'; did you mean 'number'"),
    ("pooled-hits", {f"{ROLL}.at_most": "number +"}, f"{ROLL}.at_most: cannot read"),
    ("pooled-hits", {f"{ROLL}.at_most": "number ** 99"}, f"{ROLL}.at_most: cannot work out"),
    ("pooled-hits", {f"{ROLL}.at_most": "open('file')"}, "unknown function 'open'"),
    ("pooled-hits", {"rules.attacks.guns.damage": "2d6"}, "'2d6' is a die, which a formula cannot throw"),
    ("pooled-hits", {"rules.attacks.guns.sinks": "hits > 1"}, "rules.attacks.guns.sinks: needs one target"),
    ("pooled-hits", {"rules.attacks.guns.initiative": "hits"}, "initiative: is settled before 'hits' is known"),
    ("pooled-hits", {"classes.destroyer.values.aim": 1, f"{ROLL}.add": "aim"}, "the class 'cruiser' has no 'aim'"),
    ("pooled-hits", {"classes.destroyer.values.life": 1}, "'life' has a meaning of its own"),
    ("pooled-hits", {"classes.destroyer.life": 5000}, "classes.destroyer.life: is past the limit"),
    ("pooled-hits", {"sides.att.casualties": ["destoyer"]}, "sides.att.casualties.0: unknown class, tag or unit"),
    ("pooled-hits", {"rules.values.def": 1}, "'def' is a word that formulas keep"),
    (
        "damage-states",
        {
            f"{ROLL}.scores": {str(n): f"life + {n}" for n in range(1, 7)},
            f"{ROLL}.dice": 100,
            "classes.battleship.life": 1000,
        },
        "too many different results",
    ),
    ("pooled-hits", {"rules.map": True, "duration": 9}, "max_speed: is missing"),
    (
        "thresholds",
        {
            "classes.battleship.life": 900,
            "classes.battlecruiser.life": 900,
            "rules.attacks.guns.damage": "life - target.life",
        },
        "810,000 states",
    ),
]


@pytest.mark.parametrize(("name", "changes", "said"), FAULTS)
def test_a_fault_is_named(name, changes, said):
    with pytest.raises(sim.InputError, match=re.escape(said)):
        game(name, **changes)


@pytest.mark.parametrize(
    ("key", "value", "why"),
    [
        ("classes.cruiser.values.numbr", 4, "no formula of `rules.attacks` reads 'numbr'"),
        ("classes.cruiser.max_speed", 30, "no map"),
        ("sides.att.units.destroyer.position", [5, 5], "no map"),
        ("sides.att.target", "def.cruiser", "all hits are `pooled`"),
        ("rules.casualties", ["destoyer"], "did you mean 'destroyer'"),
        ("sides.att.accuracy", 2, "formulas decide"),
        ("rules.dice.red", [1, 2], "no roll has"),
    ],
)
def test_a_key_that_does_nothing_draws_a_warning_that_is_true(key, value, why, caplog):
    changed = game("pooled-hits", **{key: value})
    assert why in caplog.text
    assert sim.run(changed, 50, seed=1).digest == sim.run(game("pooled-hits"), 50, seed=1).digest


@pytest.mark.parametrize("typed", ["4\N{EN DASH}5", "4 to 5", "4, 5", "4 or 5", " 4 - 5 "])
def test_faces_may_be_typed_as_a_rulebook_prints_them(typed):
    roll = {"dice": "dice", "scores": {typed: 1, "6 or more": 2}}
    retyped = game(
        "pooled-hits",
        **{"rules.attacks.guns.rolls.more": roll, "rules.values.dice": 3, "rules.attacks.guns.damage": "more"},
    )
    clean = game(
        "pooled-hits",
        **{
            "rules.attacks.guns.rolls.more": roll | {"scores": {"4-5": 1, "6": 2}},
            "rules.values.dice": 3,
            "rules.attacks.guns.damage": "more",
        },
    )
    assert sim.run(retyped, 50, seed=1).digest == sim.run(clean, 50, seed=1).digest


def test_a_stored_game_opens_and_replays(tmp_path):
    batch = sim.run(game("results-table"), 20, seed=1, out=tmp_path)
    assert sim.open(tmp_path).reproduce().digest == batch.digest
    assert sim.open(tmp_path).replay(3).events == sim.replay(game("results-table"), 3, seed=1).events


def test_pooled_hits_that_depend_on_their_target_draw_a_warning(caplog):
    game("first-strike", **{f"{ROLL}.add": "target.number"})
    assert "rolled against the first casualty" in caplog.text


def test_a_game_is_written_out_with_no_complaint_from_the_schema(recwarn):
    game("natural-six").model_dump()
    assert not recwarn.list
