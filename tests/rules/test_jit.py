"""The compile cache, and running without Numba's compiler."""

import ast
import json
import os
import shutil
import time

import numba
import pytest

import sim
from sim.core.cache import _SOURCES, KEPT_UNUSED_DAYS, Cache
from sim.engine import assistant
from tests.support import DUEL, ROOT, python

# Compiles only a rule that calls the momentum law in another file.
ONE_TICK = f"""
import dataclasses, sim
from sim.engine.layout import lay_out
from sim.families.movement.helm import steam_one_tick
layout = lay_out(sim.load({str(DUEL)!r}))
battle = dataclasses.replace(layout, steps=dict(steam=[steam_one_tick])).new_battle()
battle.units[0].helm.speed_kn = 9
battle.steam(0)
print(battle.units[0].speed_kn)
"""


@pytest.mark.slow
def test_a_first_run_says_it_is_compiling_and_a_changed_rule_is_never_served_stale(tmp_path):
    shutil.copytree(ROOT / "sim", tmp_path / "sim")

    def tick():
        done = python("-c", ONE_TICK, cwd=tmp_path, NUMBA_CACHE_DIR=str(tmp_path / "cache"))
        return done.stdout.strip(), "Compiling" in done.stderr

    assert tick() == ("1.0", True)
    assert tick() == ("1.0", False)
    law = tmp_path / "sim/families/movement/momentum.py"
    law.write_text(law.read_text().replace("unit.handling.gain_kn", "2 * unit.handling.gain_kn"))
    assert tick() == ("2.0", True)


def test_a_new_constant_has_a_new_cache_since_it_moves_the_others(tmp_path):
    shutil.copytree(ROOT / "sim", tmp_path / "sim")
    ask = "from sim.core.cache import Cache; print(Cache(()).folder.name)"
    assert python("-c", ask, cwd=tmp_path).stdout.strip() == Cache(()).folder.name
    constants = tmp_path / "sim/families/hulls/constants.toml"
    constants.write_text(f"[new]\n{constants.read_text('utf-8')}", "utf-8")
    assert python("-c", ask, cwd=tmp_path).stdout.strip() not in ("", Cache(()).folder.name)


def test_the_cache_is_keyed_by_every_module_that_a_rule_takes_a_name_from():
    files = [file for pattern in _SOURCES for file in (ROOT / "sim").glob(pattern) if file.suffix == ".py"]
    keyed = {".".join(file.relative_to(ROOT).with_suffix("").parts) for file in files}
    keyed |= {module.rpartition(".")[0] for module in keyed}
    for file in files:
        nodes = ast.parse(file.read_text("utf-8")).body
        imports = [node for node in nodes if isinstance(node, ast.ImportFrom) and node.module.startswith("sim.")]
        homes = {name.asname or name.name: node.module for node in imports for name in node.names}
        for node in nodes:
            if {"rule", "aside", "step", "generator"} & {*map(ast.unparse, getattr(node, "decorator_list", ()))}:
                names = {own.id for own in ast.walk(node) if isinstance(own, ast.Name)}
                assert {homes[name] for name in names & homes.keys()} <= keyed, file


def test_a_users_own_compiled_function_may_call_a_step():
    calls_a_step = """
import faulthandler, numba
from sim.families.batteries.salvos import hazard_of
faulthandler.dump_traceback_later(300, exit=True)
print(numba.njit(lambda: hazard_of(0.0) == 0)())
"""
    assert python("-c", calls_a_step).stdout.strip() == "True"


@pytest.mark.slow
def test_what_the_assistant_compiles_is_not_compiled_again(tmp_path):
    assisted = f"""
from sim.engine import assistant, compiled
from sim.families.movement.helm import steam_one_tick
assert assistant.CACHE.lacks(steam_one_tick) and assistant._start([steam_one_tick]).wait() == 0
assert not assistant.CACHE.lacks(steam_one_tick)
{ONE_TICK}
compiled._fight_runs(battle, 1, 0, compiled.blank_results((), 0), compiled.new_halt())
print(*(sum(step.stats.cache_hits.values()) for step in (steam_one_tick, compiled._fight_runs)))
"""
    assert python("-c", assisted, NUMBA_CACHE_DIR=str(tmp_path)).stdout.split() == ["1.0", "1", "1"]


def test_an_assistant_that_cannot_start_is_done_without(monkeypatch):
    compiled = []
    monkeypatch.setattr("sys.executable", str(ROOT / "no such Python"))
    monkeypatch.setattr("numba.config.NUMBA_NUM_THREADS", 2)
    monkeypatch.setattr(Cache, "lacks", lambda *_: True)
    monkeypatch.setattr(assistant, "entry_point", compiled.append)
    assistant.compile_missing({"start": [abs] * assistant.LEAST_STEPS, "decide": [max]})
    assert compiled == [max] + [abs] * assistant.LEAST_STEPS


def test_no_stale_rule_is_served_when_the_cache_cannot_be_written(tmp_path):
    shutil.copytree(ROOT / "sim", tmp_path / "sim")
    (tmp_path / "file").touch()  # No folder can be made inside it, even by root.
    ask = "import sim.core.dice, sim.core.jit as j; print(j.step(sim.core.dice.mixed.py_func)(0))"
    done = python("-c", ask, cwd=tmp_path, NUMBA_CACHE_DIR=str(tmp_path / "file/cache"), HOME=str(tmp_path))
    assert (done.stdout, "cannot be written" in done.stderr) == ("0\n", True)
    assert not [*tmp_path.rglob("*.nbi")]


def test_only_caches_long_unused_are_removed(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    cache = Cache(())
    for name, days in {"0" * 16: KEPT_UNUSED_DAYS + 1, "1" * 16: KEPT_UNUSED_DAYS - 1, "notes": 1000}.items():
        (folder := cache.folder.parent / name).mkdir(parents=True)
        os.utime(folder, (time.time() - days * 86_400,) * 2)
    cache.remove_old_ones()
    assert sorted(folder.name for folder in cache.folder.parent.iterdir()) == ["1" * 16, "notes"]


def test_other_peoples_numba_code_is_left_alone():
    sim.run(DUEL, 1)
    made = {}
    exec("def double(x): return 2 * x", made)
    assert numba.njit(made["double"])(4) == 8
    assert (numba.config.CACHE_LOCATOR_CLASSES, numba.config.LOOP_VECTORIZE) == ("", 1)


def test_bounds_checking_has_a_cache_of_its_own():
    ask = "from sim.core.cache import Cache; print(Cache(()).folder)"
    unchecked, checked = (python("-c", ask, NUMBA_BOUNDSCHECK=setting).stdout for setting in "01")
    assert unchecked
    assert checked not in ("", unchecked)


@pytest.mark.parametrize("engine", ["compiled", "simpy"])
def test_the_rules_run_as_plain_python_for_debuggers(engine):
    flags = ["--runs", 40, "--seed", 1, "--variant", "red-fighter", "--engine", engine, "--json"]
    done = python("-m", "sim", "run", DUEL, *flags, NUMBA_DISABLE_JIT="1")
    assert "Warning" not in done.stderr
    assert json.loads(done.stdout)["digest"] == sim.run(DUEL, 40, seed=1, variant="red-fighter").digest


@pytest.mark.slow
@pytest.mark.parametrize("name", ["coronel", "dawn-patrol", "brigade-attack"])
def test_plain_python_draws_the_same_start_and_plays_the_same_moves(name):
    done = python("-m", "sim", "replay", name, "--seed", 1, "--set", "duration=5", "--json", NUMBA_DISABLE_JIT="1")
    compiled = sim.replay(sim.load(name, set={"duration": 5}), seed=1)
    assert json.loads(done.stdout)["metrics"] == pytest.approx(compiled.metrics)
