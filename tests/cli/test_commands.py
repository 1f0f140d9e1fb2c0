import csv
import json

import pytest

import sim
from tests.support import DUEL, python


def test_run_prints_labelled_odds_and_each_ships_fate(weathergage):
    done = weathergage("run", "coronel", "--runs", 100, "--seed", 5)
    expected = ["seed 5", "95% interval", "Win for Spee's squadron", "Good Hope", "Rounds", "Hits"]
    assert all(words in done.out for words in expected)
    assert "100 of 100" in done.err


def test_run_json_has_the_fixed_keys_and_matches_python(weathergage):
    flags = ["--variant", "by-ticket", "--set", "classes.gunboat.life=2", "--set", "weather.visibility=3 nm"]
    printed = json.loads(weathergage("run", DUEL, "--runs", 50, "--seed", 1, "--json", *flags).out)
    assert printed.keys() >= {"runs", "seed", "engine", "outcomes", "metrics", "unit_ticks", "seconds", "digest"}
    assert list(printed["outcomes"]) == ["blue", "red", "draw", "undecided"]
    assert printed["metrics"]["blue.alpha.main.hits"].keys() == {"mean", "low", "high", "p05", "p50", "p95", "unsure"}
    assert printed["digest"] == sim.run(DUEL, 50, seed=1, variant="by-ticket", set={"classes.gunboat.life": 2}).digest


def test_replay_tells_each_ticket_and_writes_the_events_and_the_track(weathergage, tmp_path):
    sure = ["--variant", "blue-first", "--set", "classes.gunboat.batteries.main.bands.0.hit=1"]
    done = weathergage("replay", DUEL, *sure, "--events", tmp_path / "e.jsonl", "--track", tmp_path / "t.csv")
    assert "ticket 1: Alpha's main mount 1 hits Bravo at 2,000 yd" in done.out
    assert "ticket 2: Bravo's main mount 1 is void: ship sunk" in done.out
    assert "barrier: Bravo is lost" in done.out
    assert done.err.splitlines()[-2:] == [f"Wrote {tmp_path / name}." for name in ("e.jsonl", "t.csv")]
    events = [json.loads(line)["event"] for line in (tmp_path / "e.jsonl").read_text().splitlines()]
    assert events == ["target", "target", "ticket", "ticket", "commit", "lost", "end"]
    rows = list(csv.DictReader((tmp_path / "t.csv").read_text().splitlines()))
    assert list(rows[0]) == ["time_s", "side", "unit", "x_yd", "y_yd", "heading_deg", "speed_kn", "pace"]
    assert [(float(row["time_s"]), row["unit"]) for row in rows] == [(0, "alpha"), (0, "bravo"), (30, "alpha")]


@pytest.mark.parametrize("command", ["run", "replay", "show"])
def test_a_title_is_never_read_as_markup(weathergage, command):
    assert "[red]:ship:[/b]" in weathergage(command, DUEL, "--set", 'title="[red]:ship:[/b]"').out


@pytest.mark.parametrize(("shelf", "member"), [("scenarios", "coronel"), ("rules", "standard"), ("classes", "drake")])
def test_whatever_is_listed_can_be_shown(weathergage, shelf, member):
    names = [entry["name"] for entry in json.loads(weathergage("list", shelf, "--json").out)]
    assert member in names
    assert member in weathergage("list", shelf).out
    assert all(weathergage("show", name).code == 0 for name in names)
    assert json.loads(weathergage("show", member, "--json").out)["title"]


def test_new_copies_a_scenario_and_never_writes_over_a_file(weathergage, tmp_path):
    file = tmp_path / "mine.toml"
    assert weathergage("new", file, "--from", "coronel").code == 0
    assert weathergage("new", file).code == 2
    assert sim.load(file).model_dump() == sim.load("coronel").model_dump()


def test_the_template_is_a_battle_that_either_side_can_win(weathergage, tmp_path):
    weathergage("new", tmp_path / "mine.toml")
    assert "OK" in weathergage("check", tmp_path / "mine.toml").out
    outcomes = sim.run(tmp_path / "mine.toml", seed=1).outcomes
    assert min(outcomes["blue"].p, outcomes["red"].p) > 0.1


def test_a_copy_in_another_folder_still_finds_its_base(weathergage, tmp_path):
    (tmp_path / "base.toml").write_text(DUEL.read_text())
    (tmp_path / "top.toml").write_text('base = "base.toml"\nduration = 3')
    (tmp_path / "far").mkdir()
    weathergage("new", tmp_path / "far/copy.toml", "--from", tmp_path / "top.toml")
    assert sim.load(tmp_path / "far/copy.toml").duration == 3


def test_help_loads_no_heavy_library():
    imports = python("-X", "importtime", "-m", "sim", "--help").stderr
    assert "typer" in imports
    assert not any(library in imports for library in ("numba", "numpy", "pydantic"))
