import pytest

import sim
from sim.values import limits
from tests.support import DUEL, ROOT

ALPHA, BOAT = "sides.blue.units.alpha", "classes.gunboat"
BATTERY = {"mounts": 0, "bands": [{"to": 1, "hit": 1, "damage": 1}]}
CROWD = {f"{ALPHA}.count": 9000}


@pytest.mark.parametrize(
    ("changes", "most"),
    [
        ({f"{ALPHA}.count": limits.UNITS}, limits.UNITS),
        ({"sides": {f"s{n}": {} for n in range(99)}}, limits.LENGTHS["sides"]),
        ({f"{BOAT}.batteries.main.bands": BATTERY["bands"] * 101}, 100),
        (CROWD | {f"{ALPHA}.orders": [{"at": 1, "speed": 1}] * 23}, limits.ORDERS),
        (CROWD | {f"{BOAT}.batteries": {f"b{n}": BATTERY for n in range(5)}}, limits.BATTERIES),
        (CROWD | {f"{BOAT}.batteries.main.mounts": [{"count": 0}] * 56}, limits.MOUNTS),
        (CROWD | {f"{BOAT}.torpedoes.tubes": 23}, limits.ALL_TUBES),
        (
            CROWD
            | {f"{BOAT}.batteries.main.mounts": 50, "rules.sequence": ["orders", "move", *["fire"] * 5, "damage"]},
            limits.SHOTS_IN_MOVE,
        ),
    ],
)
def test_a_size_past_its_limit_is_refused_and_the_docs_state_that_limit(changes, most):
    with pytest.raises(sim.InputError, match=f"past the limit of {most:,};"):
        sim.load(DUEL, set=changes)
    assert f" {most:,}" in (ROOT / "docs/reference/limits.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a." * 100_000 + "a = 1", "nested too deeply"),
        ("[" + '"a".' * 100_000 + "a]", "nested too deeply"),
        ("x = " + "[" * 40 + "]" * 40, "nested too deeply"),
        ("year = 0x" + "f" * 5000, "too long"),
        ("\n", "is empty"),
    ],
    ids=["key", "heading", "lists", "number", "empty"],
)
def test_toml_with_too_much_or_nothing_in_it_is_refused(tmp_path, text, words):
    (tmp_path / "x.toml").write_text(text)
    with pytest.raises(sim.InputError, match=words):
        sim.load(tmp_path / "x.toml")
