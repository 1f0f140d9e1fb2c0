"""The historical air battles tell their story, and do so however finely time is cut."""

import pytest

import sim
from sim.engine.compiled import fight_runs
from sim.engine.layout import lay_out
from sim.engine.log import Log
from sim.scenario.metrics import metric_names
from tests.support import ROOT, assert_a_halved_move_changes_a_tenth_at_most, events_of

CARRIERS = {"akagi", "kaga", "hiryu", "soryu", "enterprise", "hornet", "yorktown"}
ISLANDS_BOMBERS = {"avengers", "marauders", "fortresses", "marine-sbds", "marine-sb2us"}
WHOLE_DAYS = ("coral-sea", "midway", "midway-0745")
SINGLE_ACTIONS = ("ark-royal-strike", "force-z", *sorted(ROOT.glob("experiments/calibration/air-*.toml")))
FIGURES = ("bomb_hits", "torpedo_hits", "aircraft_lost", "lost")


@pytest.mark.slow
def test_at_midway_the_americans_lose_few_ships_to_few_torpedoes():
    metrics = sim.run("midway", 500, seed=1).metrics
    assert metrics["american.lost"].mean <= 1.8
    assert metrics["japanese.torpedo_hits"].mean <= 6


def test_at_midway_the_american_carriers_mostly_strike_first():
    layout = lay_out(sim.load("midway"), logged=True)  # A replay's track would be most of the work.

    def first_to_hit_a_carrier(run):
        fight_runs(layout, 1, range(run, run + 1), log=(log := Log(layout)))
        for ticket in events_of(log, "ticket"):
            is_load = ticket["weapon"] in ("bombs", "air_torpedoes") and ticket["unit"] not in ISLANDS_BOMBERS
            if is_load and ticket["hits"] and ticket["target"] in CARRIERS:
                return ticket["side"]
        return None

    assert [first_to_hit_a_carrier(run) for run in range(20)].count("american") > 12


@pytest.mark.slow
@pytest.mark.parametrize("source", [*WHOLE_DAYS, *SINGLE_ACTIONS], ids=lambda source: getattr(source, "stem", source))
def test_halving_the_tick_and_the_move_changes_hits_and_losses_by_a_tenth_at_most(source):
    battle = sim.load(source)
    metrics = {f"{side}.{figure}" for side in battle.sides for figure in FIGURES} & {*metric_names(battle)}
    assert_a_halved_move_changes_a_tenth_at_most(battle, 400 if source in WHOLE_DAYS else 2000, sorted(metrics))
