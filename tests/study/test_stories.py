"""The bundled surface battles lose the ships that the real ones did, and do so however finely time is cut."""

from functools import cache

import pytest

import sim
from sim.scenario.reading.files import bundled
from tests.support import ROOT, assert_a_halved_move_changes_a_tenth_at_most

RUNS = 500


@cache
def means(name):
    return {metric: found.mean for metric, found in sim.run(name, RUNS, seed=1).metrics.items()}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "metric", "least", "most"),
    [
        ("dogger-bank", "german.bluecher.lost", 0.6, 1),
        ("dogger-bank", "german.seydlitz.lost", 0, 0.3),
        ("falklands", "german.scharnhorst.lost", 0.8, 1),
        ("falklands", "german.leipzig.lost", 0.5, 1),
        ("falklands", "german.nuernberg.lost", 0.5, 1),
        ("tsushima", "russian.lost", 2.5, 6),
        ("north-cape", "british.lost", 0, 0.7),
    ],
)
def test_a_battle_tells_its_story(name, metric, least, most):
    assert least <= means(name)[metric] <= most


@pytest.mark.slow
@pytest.mark.parametrize("name", ["denmark-strait", "run-to-the-south", "river-plate"])
def test_halving_the_tick_and_the_move_changes_rounds_and_hits_by_a_tenth_at_most(name):
    metrics = [f"{side}.{figure}" for side in ("british", "german") for figure in ("rounds", "hits")]
    assert_a_halved_move_changes_a_tenth_at_most(name, 1500, metrics)


@pytest.mark.parametrize(
    "source", [*bundled("scenario"), *sorted(ROOT.glob("experiments/calibration/*.toml"))], ids=str
)
def test_no_historical_battle_has_a_factor_of_its_own(source):
    battle = sim.load(source)
    if battle.history:
        assert not battle.rules.constants
        assert {ship.unit.accuracy for roster in battle.rosters.values() for ship in roster.values()} == {1}
