"""A result depends on its inputs and its seed, and not on what ran before it in the same process.

As a script, this asks every question in a shuffled order, and prints the answers.
"""

import json
import random
import sys
from functools import partial
from pathlib import Path

import pytest

import sim
from tests.support import DUEL, python

HIT = "classes.gunboat.batteries.main.bands.0.hit"
GUN = "classes.scharnhorst-1907.batteries.main.gun"
BIG = {"classes.big": {"base": "gunboat", "life": 2}}
# Each differs from another in one thing that a careless cache would leave out of its key.
BATTLES = [
    ("coronel", {}),
    ("coronel", {"variant": "canopus"}),
    ("coronel", {"set": {"year": 1940}}),
    ("coronel", {"set": {f"{GUN}.max_elevation": 25}}),
    ("coronel", {"set": {f"{GUN}.calibre": "9 in"}}),
    ("coronel", {"set": {"rules.constants.form_spread": 2}}),
    ("coronel", {"set": {"rules.fire": "table"}}),
    ("coronel", {"set": {"rules.fire": "table", f"{GUN}.calibre": 9}}),
    ("coronel", {"set": {"sides.british.units.glasgow.count": 2}}),
    ("ark-royal-strike", {}),
    ("ark-royal-strike", {"set": {"classes.swordfish.max_speed": 200}}),
    ("firefight", {}),
    ("firefight", {"set": {"rules.combat.succeeds": "at-most"}}),
    ("firefight", {"set": {"rules.combat.roll": "2d6"}}),
    *((DUEL, {"rules": rules}) for rules in ("half-moves", "side-order")),
    *(
        (DUEL, {"set": {"rules.move": move, "sides.red.units.bravo.orders": [{"at": "2 moves", "fire": False}]}})
        for move in ("1 min", "3 min")
    ),
]
STUDIES = [
    partial(sim.run, runs=20),
    partial(sim.run, runs=3, engine="simpy"),
    partial(sim.replay, run=3),
    partial(sim.compare, runs=20, changes={HIT: 0.6}, unknowns={"duration": {"uniform": [1, 5]}}, worlds=3),
    partial(sim.sweep, factors={HIT: "0.1..0.9"}, runs=10, design="latin-hypercube", points=3),
    partial(sim.balance, vary="sides.red.units.bravo.count=1..3", side="blue", target=0.3, runs=100),
    partial(sim.price, classes=["gunboat", "big"], matches=50, runs=2),
    partial(sim.sensitivity, factors={HIT: "0.1..0.9"}, samples=16, runs=2),
    partial(sim.tactics, runs=4),
]


def write_files(folder, life, commit):
    """A scenario, with its sheet and its ruleset, always under the same names."""
    (folder / "mine.toml").write_text(
        f"base = '{DUEL}'\nduration = {10 * life}\nrules.base = 'house.toml'\nsheets.classes = 'ships.csv'\n"
        "sides.red.units.bravo.class = 'hulk'\n",
        encoding="utf-8",
    )
    (folder / "ships.csv").write_text(f"name,base,life\nhulk,gunboat,{life}\n", encoding="utf-8")
    (folder / "house.toml").write_text(f"format = 1\ncommit = '{commit}'\n", encoding="utf-8")
    return folder / "mine.toml"


def questions(folder):
    def after_editing(ask, *contents):
        return ask(write_files(folder, *contents), set=BIG, seed=1)

    for scenario, changes in BATTLES:
        yield partial(sim.run, scenario, 5, seed=1, **changes)
    for ask in STUDIES:
        for contents in ((1, "barrier"), (2, "ticket")):
            yield partial(after_editing, ask, *contents)
    for changes in ({}, {"rules.constants.form_spread": 2}):
        yield partial(sim.validate, ["coronel"], 5, seed=1, set=changes)


def answers(folder, backwards=False):
    asked = [*enumerate(questions(folder))]
    random.Random(1).shuffle(asked)
    found = {number: ask() for number, ask in (asked[::-1] if backwards else asked)}
    return [timeless([found[n].to_dict(), getattr(found[n], "events", None)]) for n in sorted(found)]


def timeless(answer):
    def without_seconds(table):
        return {key: value for key, value in table.items() if key != "seconds"}

    return json.loads(json.dumps(answer, default=str), object_hook=without_seconds)


@pytest.mark.slow
def test_the_questions_give_the_same_answers_in_another_order_in_a_fresh_process(tmp_path):
    """The order is reversed, so that of any two questions each comes first once."""
    fresh = python("-m", "tests.test_any_order", tmp_path, PYTHONHASHSEED="1")
    assert fresh.returncode == 0, fresh.stderr
    here = answers(tmp_path, backwards=True)
    assert here == json.loads(fresh.stdout)
    # Two that were alike could be mistaken for each other unseen.
    assert len({*map(json.dumps, here)}) == len(here)


def test_tampering_with_a_loaded_scenario_does_not_reach_the_next():
    first = sim.load("coronel")
    whole = first.model_dump()
    first.sides["british"].units.pop("otranto")
    first.classes["drake"].batteries.clear()
    assert sim.load("coronel").model_dump() == whole


def test_a_loaded_scenario_keeps_its_rules_when_their_file_is_edited(tmp_path):
    loaded = sim.load(write_files(tmp_path, 1, "ticket"))
    write_files(tmp_path, 2, "barrier")
    assert sim.load(loaded, set={"duration": 5}).rules.commit == "ticket"
    assert sim.load(tmp_path / "mine.toml").rules.commit == "barrier"


@pytest.mark.parametrize("path", ["rules", "rules.base"])
@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_study_keeps_a_ruleset_that_its_points_name_when_the_file_changes(tmp_path, path, is_deleted):
    file = tmp_path / "house.toml"
    file.write_text('move = "1 min"')
    factors = {path: [str(file)], "duration": [5, 10]}
    undisturbed = sim.sweep(DUEL, factors, 20, seed=1)

    def meddle(done, expected):
        file.unlink(missing_ok=True) if is_deleted else file.write_text('move = "5 min"')

    assert sim.sweep(DUEL, factors, 20, seed=1, progress=meddle, out=tmp_path / "kept").digest == undisturbed.digest
    assert sim.open(tmp_path / "kept").reproduce().digest == undisturbed.digest


def test_a_call_that_is_made_again_warns_again(caplog):
    for _ in range(2):
        sim.run(DUEL, 2, seed=1, set={"rules.first": ["bleu"]})
    assert caplog.text.count("did you mean 'blue'") == 2


if __name__ == "__main__":
    print(json.dumps(answers(Path(sys.argv[1]))))
