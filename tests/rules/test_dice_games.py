"""The games of experiments/games give their exact odds, which are from Markov chains."""

import pytest

import sim
from sim.report.replays.narrative import narrate
from tests.support import ROOT, assert_odds, events_of

GAMES = ROOT / "experiments" / "games"
EXACT = {
    "pooled-hits": (0.568316, 0.376718, 0.054966),
    "first-strike": (0.674949, 0.270031, 0.055020),
    "damage-dice": (0.408767, 0.122493, 0.468740),
    "natural-six": (0.920206, 0.079794, 0),
    "initiative": (0.514758, 0.485242, 0),
    "thresholds": (0.403458, 0.304587, 0.291955),
    "exploding": (0.604217, 0.395783, 0),
    "cancelling": (0.692815, 0.307185, 0),
    "results-table": (0.699642, 0.283036, 0.017322),
    "damage-states": (0.565773, 0.418346, 0.015881),
    "salvo-model": (0, 1, 0),
    "barrage": (0.32234, 0.62471, 0.05295),
    "blocks": (0.48616, 0.08006, 0, 0.43378),
}


def game(name, **changes):
    return sim.load(GAMES / f"{name}.toml", set=changes)


@pytest.mark.parametrize("name", EXACT)
def test_a_game_gives_its_exact_odds_and_draws_no_warning(name, caplog):
    assert_odds(
        sim.run(game(name), 200_000, seed=1),
        **dict(zip(("att", "def", "draw", "undecided"), EXACT[name], strict=False)),
    )
    assert not caplog.text


@pytest.mark.parametrize("name", EXACT)
def test_both_engines_and_a_replay_agree(name):
    compiled, stepped = (sim.run(game(name), 30, seed=2, engine=engine) for engine in ("compiled", "simpy"))
    assert compiled.digest == stepped.digest
    alone, replay = sim.run(game(name), 1, seed=2), sim.replay(game(name), seed=2)
    assert replay.metrics == {metric: alone.metrics[metric].mean for metric in replay.metrics}


def ships_left(rounds, **changes):
    metrics = sim.run(game("salvo-model", duration=f"{rounds} moves", **changes), 1).metrics
    return [metrics[f"{unit}.life"].mean / 2 for unit in ("att.corvette", "def.frigate")]


def test_the_salvo_model_follows_hughess_equations():
    assert [ships_left(1), ships_left(2)] == [[1, 1], [0, 1]]
    att, defender = 6, 4
    for rounds in (1, 2, 3):
        losses = max(0, 1.9 * defender - att) / 2, max(0, 2.3 * att - 3 * defender) / 2
        att, defender = max(att - losses[0], 0), max(defender - losses[1], 0)
        powers = {"classes.corvette.values.striking": 2.3, "classes.frigate.values.striking": 1.9}
        assert ships_left(rounds, **powers) == pytest.approx([att, defender])


def test_a_first_strike_is_a_phase_with_a_barrier_of_its_own():
    """Submarines that cannot miss sink the lone battleship before she fires."""
    sure = game("first-strike", **{"classes.submarine.values.number": 6, "sides.def.units.destroyer.present": False})
    replay = sim.replay(sure, seed=1)
    assert {ticket["unit"] for ticket in events_of(replay, "ticket")} == {f"submarine-{n}" for n in (1, 2, 3)}
    assert [(own["unit"], own["hits"]) for own in events_of(replay, "commit")] == [("battleship", 2)]


@pytest.mark.parametrize("name", ["first-strike", "results-table"])
def test_the_barrier_accounts_for_every_point_that_is_shared_out(name):
    for run in range(10):
        replay = sim.replay(game(name), run, seed=1)
        for (side, unit), _ in replay.scenario.titles.items():
            own = [entry for entry in events_of(replay, "commit") if (entry["side"], entry["unit"]) == (side, unit)]
            full = replay.scenario.classes[replay.scenario.rosters[side][unit].unit.class_name].life
            assert sum(entry["damage"] for entry in own) == full - replay.metrics[f"{side}.{unit}.life"]
            assert sum(entry["hits"] for entry in own) == replay.metrics[f"{side}.{unit}.hits_taken"]


def test_the_log_tells_what_was_rolled_for():
    told = "\n".join(narrate(sim.replay(game("natural-six"), seed=1)))
    assert "round 1  ticket 1: cannon of Cruiser against Frigate: 2d6 at -1 needing 6 or more gives hits" in told
    assert "2d6 on the column 1:1" in "\n".join(narrate(sim.replay(game("results-table"), seed=1)))


def test_show_prints_the_exact_chances(weathergage):
    """Two dice that each hit on a natural 6 alone: 25, 10 and 1 ways in 36."""
    shown = weathergage("show", GAMES / "natural-six.toml").out
    assert "no effect 69.44%; 1 damage 27.78%; 2 damage 2.78%" in shown
    assert " yd" not in shown
