"""A folder of each question, as the first release wrote it, opens, exports and reports from what it stored.

Expected figures are read from the folders by other libraries. None comes from today's model.
"""

import csv
import html
import json
import re
import shlex
import shutil
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
import pyarrow.parquet as pq
import pytest

import sim
from sim.core.metrics import NONE, Metric
from sim.scenario import metrics
from sim.scenario.reading.files import bundled, calibration, catalogue
from sim.study.running.chunks import Setup
from sim.study.store.manifest import portable
from sim.study.store.recorded import record_of, scenario_of
from tests.disks import everything_in
from tests.support import ROOT

FILES = ROOT / "tests" / "format_1" / "questions"
NOTES = (FILES.parent / "README.md").read_text(encoding="utf-8")
COMMANDS = {line.split()[-1]: line.split()[1:] for line in re.findall(r"^weathergage \w+ cruisers.*", NOTES, re.M)}
BATTLES = {"run": 20, "compare": 80, "sweep": 20, "balance": 300, "price": 100, "sensitivity": 128, "tactics": 20}
BATTLES |= {"validate": 20}
each_question = pytest.mark.parametrize("name", BATTLES)


@pytest.fixture(autouse=True)
def copies(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FILES, tmp_path / "copies"))


@pytest.fixture
def later_release(monkeypatch):
    """One class is gone and another is changed, a constant is gone, a metric is new, and nothing may be fought."""
    monkeypatch.delitem(catalogue()["classes"], "monmouth")
    monkeypatch.setitem(catalogue()["classes"]["dresden"], "max_speed", "99 kn")
    monkeypatch.setitem(catalogue()["classes"]["dresden"], "radar", "77 kyd")
    monkeypatch.delitem(calibration()["fitted"], "darkness")
    monkeypatch.setattr(metrics, "METRICS", [Metric("fires", "fires", ship=NONE), *metrics.METRICS])
    monkeypatch.delattr(Setup, "fight")


def stored_rows(name):
    return pd.read_parquet(Path(name, "runs"))


def assert_holds(now, then):
    """All that was there still is. A later release may add keys."""
    if isinstance(then, dict):
        for key in then:
            assert_holds(now[key], then[key])
    elif isinstance(then, list):
        for pair in zip(now, then, strict=True):
            assert_holds(*pair)
    else:
        assert now == then


@each_question
def test_it_opens_whole(name, later_release, caplog):
    results, rows = sim.open(name), stored_rows(name).sort_values(["point", "run"], ignore_index=True)
    assert (len(rows), results.points["runs"].sum(), caplog.text) == (BATTLES[name], BATTLES[name], "")
    pd.testing.assert_frame_equal(results.runs.to_pandas(), rows, check_like=True, check_dtype=False)
    assert_holds(results.result.to_dict(), json.loads(Path(name, "findings.json").read_bytes()))
    assert_holds(results.scenario.model_dump(warnings=False), results.manifest["scenario"])
    assert "<table" in results._repr_html_()


@each_question
def test_it_exports_whole(name, later_release, weathergage):
    assert weathergage("export", name, "--csv", "runs.csv").code == 0
    exported = pd.read_csv("runs.csv")
    pd.testing.assert_frame_equal(exported, stored_rows(name), check_like=True, check_dtype=False)
    assert weathergage("export", name, "--csv", "points.csv", "--by-point").code == 0
    assert sum(int(row["runs"]) for row in csv.DictReader(Path("points.csv").read_text().splitlines())) == len(exported)


@each_question
def test_it_reports_what_it_stored_and_says_what_is_left_out(name, later_release, weathergage):
    done = weathergage("report", name)
    assert done.code == 0, done.err
    page = html.unescape(Path(name, "report.html").read_text(encoding="utf-8"))
    for text in (page, done.err):
        assert "rules version 1" in text
        assert "leaves out what needs a replay" in text
    assert ("<figure" in page, "A typical battle" in page, "missing" in done.err) == (True, False, False)
    speed = 26 if name == "compare" else sim.open(name).manifest["scenario"]["classes"]["dresden"]["max_speed"]
    assert re.search(rf"classes\.dresden\.max_speed</code></td><td[^>]*>{speed:g} kn", page)
    assert "classes.dresden.radar" not in page


@each_question
def test_new_battles_are_refused_with_a_command_that_works(name, weathergage):
    before = everything_in(Path())
    refusals = [weathergage(*words) for words in (COMMANDS[name], ["replay", name], ["reproduce", name])]
    assert [(done.code, "rules version 1" in done.err) for done in refusals] == [(2, True)] * 3
    assert everything_in(Path()) == before
    (command,) = {done.err.partition("afresh: weathergage ")[2] for done in refusals}
    Path("cruisers.toml").unlink()
    assert weathergage(*shlex.split(command)).code == 0
    fresh, old = sim.open(f"{name}-afresh"), sim.open(name)
    assert_holds(fresh.manifest["inputs"], old.manifest["inputs"])
    assert (fresh.findings["seed"], fresh.replay(point=0).run) == (old.findings["seed"], 0)


@pytest.mark.parametrize("name", ["run", "compare"])
def test_figures_read_its_rows_and_never_fight_it_again(name, later_release):
    results = sim.open(name)
    for battles in (results, results.result):
        bars = sim.figures.distribution(battles, metric="british.kent.hits").patches[0].get_data()
        hits = stored_rows(name).query("point == 0")["british.kent.hits"]
        assert [*bars.values] == [*pd.cut(hits, bars.edges).value_counts(normalize=True, sort=False)]
        with pytest.raises(sim.InputError, match="rules version 1"):
            sim.figures.hits(battles)
    plt.close("all")


def test_an_unfinished_batch_is_summed_up_from_its_rows(monkeypatch, weathergage):
    findings = sim.open("run").findings
    Path("run", "findings.json").unlink()
    monkeypatch.setattr(metrics, "METRICS", [Metric("fires", "fires", ship=NONE), *metrics.METRICS])
    assert sim.open("run").result.digest == findings["digest"]
    assert weathergage("report", "run").code == 0


def test_slices_merge_to_the_digest_that_their_release_gave(monkeypatch, weathergage):
    monkeypatch.setattr(metrics, "METRICS", [Metric("fires", "fires", ship=NONE), *metrics.METRICS])
    monkeypatch.delattr(Setup, "fight")
    assert f"`{sim.merge(['slices/1', 'slices/0'], 'whole').digest}`" in NOTES
    assert (len(sim.open("whole").runs), "rules version 1" in weathergage("report", "whole").err) == (3 * 4, True)


def test_slices_that_have_lost_runs_do_not_merge():
    Path("slices/1/runs/00000000.parquet").unlink()
    with pytest.raises(sim.InputError, match="missing 6 of its 6 runs"):
        sim.merge(["slices/0", "slices/1"], "whole")
    assert not Path("whole").exists()


@each_question
def test_a_lost_file_is_noticed(name, caplog):
    last = max(Path(name, "runs").iterdir())
    lost = pq.read_metadata(last).num_rows
    last.unlink()
    sim.open(name)
    assert "is missing" in caplog.text
    assert name == "compare" or f"missing {lost} of its {BATTLES[name]} runs" in caplog.text


@pytest.mark.parametrize("name", bundled("scenario"))
def test_any_scenario_is_rebuilt_from_its_record_alone(name):
    scenario = sim.load(name)
    rebuilt = scenario_of(portable(record_of(scenario)))
    assert (rebuilt.rosters, rebuilt.flights) == (scenario.rosters, scenario.flights)
    for only_given in (False, True):
        how = {"exclude_unset": only_given, "exclude": {"variants"}, "warnings": False}
        assert rebuilt.model_dump(**how) == scenario.model_dump(**how)
