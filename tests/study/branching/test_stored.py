import pytest

import sim
from tests.study.branching.gunboats import GUNBOATS, HIT_KEY, assert_near, exact_odds, lives_at

RARE = {"given": [{"at": 2, "metric": "red.ship.life", "value": 1}], "population": 200, "seed": 1}
ORDERED = {"run": 1, "at": 1, "through_time": True, "orders": {"red": {"fire": False}}, "seed": 1}


def lasting(found):
    return found.to_dict() | {"seconds": 0}


def test_a_stored_run_is_branched_with_its_own_point_and_seed(tmp_path):
    sim.sweep(GUNBOATS, factors={HIT_KEY: [0.1, 0.2]}, runs=10, seed=7, out=tmp_path)
    lives = lives_at(sim.open(tmp_path).replay(4, point=1), 60)
    found = sim.branch(tmp_path, 20_000, run=4, point=1, at=1)
    assert_near(found.outcomes, exact_odds(*lives, 0.2, 0.2), found.runs)
    assert found.digest == sim.branch(GUNBOATS, 20_000, run=4, at=1, seed=7, set={HIT_KEY: 0.2}).digest
    for asked, message in (({"run": 10, "point": 1}, "has no run 10"), ({}, "--point"), ({"seed": 1}, "its own seed")):
        with pytest.raises(sim.InputError, match=message):
            sim.branch(sim.open(tmp_path), at=1, **asked)


@pytest.mark.parametrize("asked", [RARE, ORDERED])
def test_a_branch_is_stored_resumed_reproduced_and_replayed(asked, tmp_path):
    def interrupt(done, _):
        if done >= 200:
            raise KeyboardInterrupt

    whole = sim.branch(GUNBOATS, 100, **asked)
    with pytest.raises(KeyboardInterrupt):
        sim.branch(GUNBOATS, 100, **asked, out=tmp_path, progress=interrupt)
    assert 0 < len(sim.open(tmp_path).runs) < whole.battles
    assert lasting(sim.branch(GUNBOATS, 100, **asked, out=tmp_path)) == lasting(whole)
    stored = sim.open(tmp_path)
    assert lasting(stored.result) == lasting(stored.reproduce()) == lasting(whole)
    assert len(stored.runs) == whole.battles
    assert stored.replay(7).events == stored.result.replay(7).events == whole.replay(7).events
    row = stored.runs.filter(point=0, run=7).row(0, named=True)
    assert all(row[metric] == value for metric, value in stored.replay(7).metrics.items())
    assert sim.branch(GUNBOATS, 150, **asked, out=tmp_path).digest == sim.branch(GUNBOATS, 150, **asked).digest
    with pytest.raises(sim.InputError, match="other inputs"):
        sim.branch(GUNBOATS, 100, **asked | {"at": 2.5}, out=tmp_path)
    with pytest.raises(sim.InputError, match="holds branches already"):
        sim.branch(tmp_path, at=3)
