"""What must hold of any scenario."""

import math
from itertools import pairwise

import numba
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sim
from sim.core.sequence import reset
from sim.engine.compiled import advance, fight_runs, new_halt
from sim.engine.layout import lay_out
from sim.engine.results import Column, blank_results, write_result
from sim.families.constants import declared_constants
from sim.families.sight import layout as sight
from sim.scenario.metrics import metric_names
from sim.study.running import chunks
from tests.strategies import air_scenarios, scenarios, seeds, tabletop_scenarios
from tests.support import YARDS_IN_NAUTICAL_MILE, events_of, scenario

GAIN_KN_S, LOSS_KN_S = (declared_constants()[f"aircraft_{way}_kn_s"].value for way in ("gain", "loss"))


def examples(count):
    """The pass that checks bounds would only repeat them, so it takes a third."""
    return settings(max_examples=count // 3 if numba.config.BOUNDSCHECK else count)


def backwards(table):
    return {key: backwards(table[key]) for key in reversed(table)} if isinstance(table, dict) else table


@examples(150)
@given(scenarios() | air_scenarios() | tabletop_scenarios(), seeds)
def test_the_engines_agree_bit_for_bit(tables, seed):
    battle = scenario(**tables)
    compiled, stepped = (sim.run(battle, 3, seed=seed, engine=engine) for engine in ("compiled", "simpy"))
    assert (compiled.digest, compiled.unit_ticks) == (stepped.digest, stepped.unit_ticks)


@examples(40)
@given(scenarios() | air_scenarios() | tabletop_scenarios(), seeds)
def test_keeping_a_log_changes_nothing(tables, seed):
    battle = scenario(**tables)
    batch, replay = sim.run(battle, 1, seed=seed), sim.replay(battle, 0, seed=seed)
    assert replay.metrics == {name: estimate.mean for name, estimate in batch.metrics.items()}
    assert batch.outcomes[replay.outcome].p == 1


@examples(40)
@given(scenarios() | air_scenarios() | tabletop_scenarios(), seeds)
def test_workers_chunks_and_file_order_change_nothing(tables, seed):
    plain = sim.run(scenario(**tables), 50, seed=seed, workers=1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(chunks.UNIT_TICKS_IN_CHUNK, "compiled", 500)
        shuffled = sim.run(scenario(**backwards(tables)), 50, seed=seed, workers=3)
    assert (plain.digest, plain.metrics, plain.outcomes) == (shuffled.digest, shuffled.metrics, shuffled.outcomes)


@examples(60)
@given(scenarios(), seeds)
def test_the_momentum_law_is_never_broken(tables, seed):
    one_tick = {"tick": "30 s", "move": "30 s", "sequence": ["orders", "move", "fire", "damage"]}
    battle = scenario(**tables | {"rules": tables["rules"] | one_tick})
    track = sim.replay(battle, seed=seed).track
    for side, roster in battle.rosters.items():
        for name, ship in roster.items():
            built = battle.classes[ship.unit.class_name]
            law = battle.rules.momentum.model_copy(update=built.momentum.model_dump(exclude_none=True))
            for before, after in pairwise(row for row in track if (row["side"], row["unit"]) == (side, name)):
                was, now = before["speed_kn"], after["speed_kn"]
                # Full helm may drag her to a stop, and with no way on she does not turn.
                has_turned = now == 0 or abs(before["heading_deg"] - after["heading_deg"]) > 1e-9
                assert -built.max_speed / 2 <= now <= built.max_speed
                assert abs(now) - abs(was) <= law.gain + 1e-9
                assert abs(was) - abs(now) <= max(law.loss, law.backing, law.turn_loss * has_turned) + 1e-9
                assert was * now >= 0, "she must stop before she goes the other way"
                run_yd = math.dist(*((row["x_yd"], row["y_yd"]) for row in (before, after)))
                assert run_yd <= abs(now) * YARDS_IN_NAUTICAL_MILE / 120 + 1e-6


@examples(60)
@given(scenarios(), seeds)
def test_hits_scored_equal_hits_taken(tables, seed):
    battle = scenario(**tables)
    replay = sim.replay(battle, seed=seed)
    metrics = {name: replay.metrics[name] for name in metric_names(battle)}  # less the sums over a `count`

    def total(metric, dots):
        return sum(value for name, value in metrics.items() if name.endswith(metric) and name.count(".") == dots)

    tickets = events_of(replay, "ticket")
    logged_hits, logged_rounds = (sum(t[key] for t in tickets if t["weapon"] == "guns") for key in ("hits", "rounds"))
    assert total(".torpedo_hits", 1) == sum(ticket["hits"] for ticket in tickets if ticket["weapon"] == "torpedo")
    assert total(".hits", 1) == total(".hits", 2) == total(".hits", 3) == total(".hits_taken", 2) == logged_hits
    assert total(".rounds", 1) == total(".rounds", 3) == logged_rounds >= logged_hits


@examples(30)
@given(air_scenarios(), seeds)
def test_a_flights_speed_changes_by_a_bounded_step_between_stall_and_its_best(tables, seed):
    battle = scenario(**tables | {"rules": {"fire": "ballistic"}})
    track = sim.replay(battle, seed=seed).track
    for side, flights in battle.flights.items():
        for name, flight in flights.items():
            built = battle.classes[flight.class_name]
            speeds = {row["time_s"]: row["speed_kn"] for row in track if (row["side"], row["unit"]) == (side, name)}
            assert all(built.stall_speed <= speed <= built.max_speed for speed in speeds.values())
            steps = [speed - speeds[time_s - 30] for time_s, speed in speeds.items() if time_s - 30 in speeds]
            assert all(-30 * LOSS_KN_S - 1e-9 <= step <= 30 * GAIN_KN_S + 1e-9 for step in steps)


@examples(60)
@given(air_scenarios(), seeds)
def test_every_aircraft_and_every_hit_is_accounted_for(tables, seed):
    battle = scenario(**tables | {"duration": 400})
    metrics = sim.run(battle, 1, seed=seed).metrics
    for side, enemy in (("blue", "red"), ("red", "blue")):
        fates = [
            [
                metrics[f"{side}.{name}.{fate}"].mean
                for fate in ("aboard", "airborne", "shot_down", "ditched", "lost_with_ship")
            ]
            for name in battle.flights[side]
        ]
        assert [sum(counts) for counts in fates] == [flight.count for flight in battle.flights[side].values()]
        assert min(map(min, fates)) >= 0
        assert sum(sum(counts[2:]) for counts in fates) == metrics[f"{side}.aircraft_lost"].mean
        assert metrics[f"{side}.bomb_hits"].mean == metrics[f"{enemy}.deck.bombs_taken"].mean
        assert metrics[f"{side}.torpedo_hits"].mean == metrics[f"{enemy}.deck.torpedoes_taken"].mean


@examples(40)
@given(scenarios(), seeds)
def test_indexing_the_fleets_changes_nothing(tables, seed):
    for side in tables["sides"].values():
        for unit in side["units"].values():
            unit["count"] = 7
    plain = sim.run(scenario(**tables), 2, seed=seed).digest
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sight, "LEAST_TO_INDEX", 2)
        assert sim.run(scenario(**tables), 2, seed=seed).digest == plain


@examples(60)
@given(scenarios() | air_scenarios() | tabletop_scenarios(), seeds, st.floats(0, 1))
def test_a_battle_copied_between_moves_ends_as_the_original_does(tables, seed, share):
    layout = lay_out(scenario(**tables))
    whole = fight_runs(layout, seed, range(1))
    original, halt = layout.new_battle(), new_halt()
    reset(original, seed, 0)
    stop_tick = int(share * whole[0, Column.FIRST_METRIC] / original.rules.tick_s)
    is_over = advance(original, stop_tick, halt)
    for battle in (original.copy(), original):
        assert is_over or advance(battle, layout.last_tick, halt)
        write_result(battle, (row := blank_results(layout.metrics, 1))[0])
        assert row.tobytes() == whole.tobytes()


@examples(60)
@given(scenarios() | air_scenarios() | tabletop_scenarios(), seeds, st.floats(0, 2000), st.randoms())
def test_both_engines_tell_the_same_story_whatever_waits_in_reserve(tables, seed, stop_s, dice):
    for side in tables["sides"].values():
        side["units"]["reserve"] = dice.choice([*side["units"].values()]) | {"present": False}
    battle = scenario(**tables)
    fight = sim.start(battle, seed=seed)
    fight.run(until=stop_s)
    assert fight.finish() == sim.replay(battle, seed=seed)
