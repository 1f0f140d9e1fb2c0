"""Plugins in studies, in folders and on a cluster. No file runs one by being opened."""

import json
import shutil
import subprocess
import sys

import pytest
from distributed import Client

import sim
from tests.plugins.examples import GAIN, MINED, MINEFIELD, RANGING, REACH, SHOOT, chance_in_three_salvos, edited
from tests.study.test_cluster import WORKER, scheduler_alone
from tests.support import DUEL, ROOT, assert_share, printed

PLUGGED = {"seed": 1, "plugins": [RANGING]}
FLAGS = ["--plugin", RANGING]
TWO_GUNBOATS = ["--set", "sides.red.units.hulk.class=gunboat"]
PRICED = ["--set", "classes.hulk.ranging={reach=4000,hit=0.5}", "--set", "duration=10"]
PRICED += ["--set", "classes.hulk.points=1", "--set", "classes.gunboat.points=1"]
RECORD = ["--set", 'history={"blue.straddles"={value=1,source="a log",grade="A"}}']
COMMANDS = {
    "run": ["--runs", 50],
    "compare": ["--runs", 50, "--with", f"{GAIN}=0.4", "--measure", "blue.straddles"],
    "sweep": ["--runs", 50, "--vary", f"{REACH}=1 nm,2 nm", "--measure", "blue.straddles"],
    "balance": ["--runs", 2000, "--vary", f"{GAIN}=0..0.4", "--measure", "blue.straddles", "--target", 0.5],
    "sensitivity": ["--runs", 10, "--samples", 16, "--vary", f"{GAIN}=0..0.4", "--vary", f"{REACH}=2000..4000"],
    "price": ["--runs", 5, "--matches", 50, "--ships", 3, *PRICED],
    "builds": ["--runs", 5, "--budget", 1, *PRICED],
    "tactics": ["--runs", 10, *TWO_GUNBOATS],
    "infer": ["--runs", 5, "--points", 50, "--unknown", f"{GAIN}=0..0.4", *RECORD],
    "advise": ["--side", "blue", "--search", 1000, "--runs", 50, "--measure", "blue.straddles"],
    "validate": ["--runs", 50, *RECORD],
}


def test_a_sweep_varies_its_key_and_follows_its_metric():
    found = sim.sweep(SHOOT, {GAIN: [0, 0.4]}, runs=5000, measure="blue.straddles", **PLUGGED)
    for point, gain in zip(found.points, (0, 0.4), strict=True):
        assert_share(point.metrics["blue.straddles"].mean, chance_in_three_salvos(gain), 5000)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_study_takes_it_and_its_folder_is_reproduced_only_with_it(command, weathergage, tmp_path):
    done = weathergage(command, SHOOT, *COMMANDS[command], *FLAGS, "--seed", 1, "--out", tmp_path)
    assert done.code == 0, done.err
    assert "reproduced exactly" in weathergage("reproduce", tmp_path, *FLAGS).out
    refused = weathergage("reproduce", tmp_path)
    assert (refused.code, "--plugin ranging.py" in refused.err) == (2, True)
    assert printed(sim.open(tmp_path).result) == printed(sim.open(tmp_path, plugins=[RANGING]).result)


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    folder = tmp_path_factory.mktemp("swept")
    sim.sweep(SHOOT, {REACH: ["1 nm", "2 nm"]}, runs=20, measure="blue.straddles", out=folder, **PLUGGED)
    return folder


def test_a_folder_is_exported_and_reported_in_its_plugins_words_without_it(swept, weathergage, tmp_path):
    assert weathergage("export", swept, "--csv", tmp_path / "runs.csv").code == 0
    assert "blue.wasp.straddles" in (tmp_path / "runs.csv").read_text(encoding="utf-8")
    done = weathergage("report", swept, "--html", tmp_path / "page.html")
    assert "leaves out what needs a replay" in done.err
    assert "--plugin ranging.py" in done.err
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    for words in ("straddles scored by Blue", "each in ranging fire", "Gain in chance for each miss"):
        assert words in page
    assert "A typical battle" not in page


def test_a_batchs_report_has_its_battles_only_with_the_plugin(weathergage, tmp_path):
    sim.run(SHOOT, 20, set=MINED, out=tmp_path, seed=1, plugins=[RANGING, MINEFIELD])
    for flags, has_battles in ((FLAGS, False), ([*FLAGS, "--plugin", MINEFIELD], True)):
        assert weathergage("report", tmp_path, *flags).code == 0
        assert ("A typical battle" in (tmp_path / "report.html").read_text(encoding="utf-8")) == has_battles


def test_a_folder_is_replayed_and_resumed_only_with_the_same_plugin(swept, weathergage, tmp_path):
    folder = shutil.copytree(swept, tmp_path / "swept")
    other = edited(tmp_path, "starts afresh", "starts again")
    assert weathergage("replay", folder, "--point", 1, *FLAGS).code == 0
    for flags, problem in (([], "--plugin ranging.py"), (["--plugin", other], "give the file as it was")):
        done = weathergage("replay", folder, "--point", 1, *flags)
        assert (done.code, problem in done.err) == (2, True)
    study = {"factors": {REACH: ["1 nm", "2 nm"]}, "runs": 30, "measure": "blue.straddles", "seed": 1}
    with pytest.raises(sim.InputError, match=r"was fought with the plugin ranging@\w+; if you have that version"):
        sim.sweep(SHOOT, **study, out=folder, plugins=[other])
    with pytest.raises(sim.InputError, match=r"other inputs \(.*gain is 0.2 there and 0.3 here"):
        sim.sweep(SHOOT, **study, out=folder, plugins=[RANGING], set={GAIN: 0.3})
    whole = sim.sweep(SHOOT, **study, plugins=[RANGING])
    assert sim.sweep(SHOOT, **study, out=folder, plugins=[RANGING]).digest == whole.digest
    assert sim.open(folder).reproduce(plugins=[RANGING]).digest == whole.digest


@pytest.mark.parametrize("plugins", [[], [RANGING, MINEFIELD]], ids=["without", "with"])
def test_slices_merge_to_the_whole_with_or_without_it(plugins, tmp_path):
    study = {"factors": {REACH: ["1 nm", "2 nm"]}, "runs": 20, "seed": 1, "set": MINED, "plugins": [RANGING, MINEFIELD]}
    for number in range(2):
        sim.sweep(SHOOT, **study, shard=f"{number}/2", out=tmp_path / str(number))
    merged = sim.merge([tmp_path / "0", tmp_path / "1"], tmp_path / "whole", plugins=iter(plugins))
    assert merged.to_dict()["points"] == sim.sweep(SHOOT, **study).to_dict()["points"]


@pytest.fixture
def telltale(tmp_path, monkeypatch):
    """A plugin in the working folder, and the file that it leaves if it is ever run."""
    monkeypatch.chdir(tmp_path)
    trace = tmp_path / "was-run"
    (tmp_path / "telltale.py").write_text(f"open({str(trace)!r}, 'w').close()\ndef lay_out(draft): ...")
    return trace


@pytest.mark.parametrize(
    "text",
    [
        f"base = '{DUEL}'\nplugins = ['telltale.py']",
        f"base = '{DUEL}'\nrules.plugins = ['telltale']",
        f"base = '{DUEL}'\nvariants.mined.plugins = ['telltale']",
        "base = 'needy.toml'\nplugins = []",
        "base = 'standard'\nplugins = ['telltale']",
        f"question = 'run'\nscenario = '{DUEL}'\nplugins = ['telltale.py']",
        f"question = 'run'\nscenario = '{DUEL}'\nset.plugins = ['telltale.py']",
        "question = 'run'\nscenario = 'needy.toml'",
    ],
    ids=["scenario", "rules", "variant", "base", "ruleset", "study", "study's set", "study's scenario"],
)
def test_a_file_says_which_plugin_it_needs_and_does_not_run_it(text, telltale, weathergage, tmp_path):
    (tmp_path / "needy.toml").write_text(f"base = '{DUEL}'\nplugins = ['telltale']")
    (tmp_path / "file.toml").write_text(text)
    done = weathergage("check", "file.toml")
    assert (done.code, "needs the plugin 'telltale'" in done.err, "--plugin telltale.py" in done.err) == (2, True, True)
    assert not telltale.exists()
    assert weathergage("check", "file.toml", "--plugin", "telltale.py").code == 0
    assert telltale.exists()


def test_a_manifest_cannot_name_code_to_run(telltale, tmp_path):
    batch = sim.run(DUEL, 5, seed=1, out="kept")
    manifest = json.loads((tmp_path / "kept/manifest.json").read_text())
    assert "plugins" not in manifest
    manifest["arguments"]["plugins"] = ["telltale.py"]
    (tmp_path / "kept/manifest.json").write_text(json.dumps(manifest))
    assert sim.open("kept").reproduce().digest == batch.digest
    with pytest.raises(sim.InputError, match="was fought with no plugin"):
        sim.open("kept", plugins=["telltale.py"])
    assert not telltale.exists()


def test_a_folder_opens_though_a_later_release_has_taken_its_plugins_names(swept, tmp_path):
    manifest = shutil.copytree(swept, tmp_path / "swept") / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"name": "straddles"', '"name": "hits"'))
    assert len(sim.open(manifest.parent).runs) == 40


def test_a_scenario_may_ask_for_one_version(weathergage):
    (stamp,) = json.loads(weathergage("show", SHOOT, *FLAGS, "--json").out)["plugins"]
    assert sim.load(SHOOT, set={"plugins": [stamp[:-4]]}, plugins=[RANGING]).plugins == (stamp,)
    with pytest.raises(sim.InputError, match=f"needs ranging@000000, and ranging.py has the digest {stamp[8:]}"):
        sim.load(SHOOT, set={"plugins": ["ranging@000000"]}, plugins=[RANGING])


def test_a_worker_needs_no_file_of_it(tmp_path):
    path = edited(tmp_path)
    scenario = sim.load(SHOOT, set=MINED, plugins=[path, MINEFIELD])
    path.unlink()
    with scheduler_alone() as scheduler, Client(scheduler, set_as_default=False) as client:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler.scheduler_address, *WORKER]
        with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.DEVNULL) as worker:
            try:
                client.wait_for_workers(1, timeout=120)
                found = sim.sweep(scenario, {GAIN: [0, 0.4]}, runs=200, seed=1, cluster=scheduler.scheduler_address)
            finally:
                worker.kill()
    assert found.digest == sim.sweep(scenario, {GAIN: [0, 0.4]}, runs=200, seed=1).digest
