"""What befalls folders of results in the hands of people, file managers and disks."""

import errno
import json
import os
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest

import sim
from sim.report.scenarios.inputs import inputs_of
from sim.study.store import writer as store
from tests.disks import everything_in, room_for
from tests.support import DUEL, python

FIRST, SECOND = Path("out/runs/00000000.parquet"), Path("out/runs/00000001.parquet")
FORKS = """
import multiprocessing, sys, polars, sim
def keep(name):
    try:
        return sim.run(sys.argv[1], 5, out=f"{sys.argv[2]}/{name}").runs
    except sim.InputError as error:
        return str(error)
def in_a_fork(name):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        print(pool.apply_async(keep, [name]).get(300))
sim.run(sys.argv[1], 5)
in_a_fork("before")
polars.DataFrame({"a": [1]}).write_parquet(sys.argv[2] + "/own.parquet")
import sim.forks
sim.forks.PATIENCE_S = 0.5
in_a_fork("after-the-users-polars")
keep("parent")
in_a_fork("after-ours")
"""


@pytest.fixture
def whole(tmp_path, monkeypatch):
    """The batch in `out`, which has runs 0 to 9 in one file and 10 to 29 in another."""
    monkeypatch.chdir(tmp_path)
    sim.run(DUEL, 10, seed=1, out="out")
    return sim.run(DUEL, 30, out="out")


def exported(weathergage):
    done = weathergage("export", "out", "--csv", "runs.csv")
    return pd.read_csv("runs.csv")["run"].to_list(), done.err


@pytest.mark.parametrize("copy", ["00000001 copy.parquet", "00000001 (1).parquet", "00000002.parquet"])
def test_a_copied_file_counts_once(whole, weathergage, copy):
    shutil.copy(SECOND, SECOND.with_name(copy))
    runs, warning = exported(weathergage)
    assert (runs, copy in warning, sim.open("out").points["runs"].to_list()) == ([*range(30)], True, [30])
    assert sim.run(DUEL, 30, out="out").digest == whole.digest
    Path("out/findings.json").unlink()
    assert sim.open("out").result.digest == whole.digest


def test_files_that_overlap_count_each_run_once(whole):
    sim.run(DUEL, 40, seed=1, out="longer")
    shutil.copy("longer/runs/00000000.parquet", "out/runs/longer.parquet")
    assert sim.open("out").runs.equals(sim.open("longer").runs)


@pytest.mark.parametrize(("part", "runs"), [(FIRST, "runs 0 to 9"), (SECOND, "runs 10 to 29")])
def test_a_deleted_file_is_named_until_it_is_fought_again(whole, weathergage, caplog, part, runs):
    part.unlink()
    sim.open("out")
    for warning in (caplog.text, exported(weathergage)[1]):
        assert f"of its 30 runs (runs/{part.name}; {runs} of point 0)" in warning
    assert sim.run(DUEL, 30, out="out").digest == whole.digest
    assert exported(weathergage) == ([*range(30)], "")


def test_merge_counts_a_copy_once_and_fights_lost_runs_again(whole, caplog):
    for number in range(2):
        sim.run(DUEL, 30, seed=1, shard=f"{number}/2", out=f"slices/{number}")
    shutil.copy("slices/0/runs/00000000.parquet", "slices/0/runs/copy.parquet")
    Path("slices/1/runs/00000000.parquet").unlink()
    Path("slices/Thumbs.db").touch()
    assert sim.merge([*Path("slices").iterdir()], "merged").digest == whole.digest
    assert pd.read_parquet("merged/runs")["run"].to_list() == [*range(30)]
    assert "missing 15 of its 15 runs" in caplog.text


def test_slices_merge_when_a_varied_ruleset_is_gone(whole):
    Path("mine.toml").write_text('commit = "ticket"')
    study = (DUEL, ["rules=standard,mine.toml"], 5)
    digest = sim.sweep(*study, seed=1).digest
    for number in range(2):
        sim.sweep(*study, seed=1, shard=f"{number}/2", out=str(number))
    Path("mine.toml").unlink()
    assert sim.merge(["0", "1"], "merged").digest == digest


def test_a_file_of_another_seed_is_refused(whole):
    sim.run(DUEL, 40, seed=2, out="other")
    shutil.copy("other/runs/00000000.parquet", SECOND)
    with pytest.raises(sim.InputError, match=f"{SECOND.name}: .* different studies"):
        sim.open("out")


def test_no_changed_byte_of_a_file_of_runs_goes_unnoticed(whole):
    sound = SECOND.read_bytes()
    runs = sim.open("out").runs
    for place in range(0, len(sound), len(sound) // 60):
        SECOND.write_bytes(sound[:place] + bytes([sound[place] ^ 1]) + sound[place + 1 :])
        with pytest.raises(sim.InputError, match=SECOND.name):
            sim.open("out").scan()
    SECOND.write_bytes(sound)
    assert sim.open("out").runs.equals(runs)


def test_the_index_is_plain_parquet_metadata(whole):
    """Polars calls its own way to it experimental."""
    (entry,) = json.loads(pq.read_metadata(SECOND).metadata[b"weathergage"])
    assert (entry["point"]["number"], entry["start"], entry["stop"]) == (0, 10, 30)


@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2], lambda _: b"", lambda _: b"[]"])
@pytest.mark.parametrize("path", [Path("out/manifest.json"), Path("out/findings.json"), SECOND])
def test_every_command_names_a_damaged_file(whole, weathergage, path, damage):
    path.write_bytes(damage(path.read_bytes()))
    needs_all = [["report", "out"], ["reproduce", "out"]]
    needs_runs = [
        ["export", "out", "--csv", "runs.csv"],
        ["replay", "out"],
        ["run", DUEL, "--runs", 40, "--out", "out"],
    ]
    for words in needs_all + needs_runs:
        done = weathergage(*words)
        if path.name == "findings.json" and words in needs_runs:
            assert done.code == 0
        else:
            assert (done.code, f"{path}: is damaged" in done.err) == (2, True)


def test_a_manifest_that_lacks_any_of_the_first_releases_keys_is_damaged(whole):
    path = Path("out/manifest.json")
    manifest = json.loads(path.read_bytes())
    for key in ("model", "versions", "seed", "shard", "inputs", "scenario", "source", "figures", "rulesets"):
        for damaged in ({name: manifest[name] for name in manifest.keys() - {key}}, manifest | {key: 0.5}):
            path.write_text(json.dumps(damaged))
            with pytest.raises(sim.InputError, match=r"manifest\.json: is damaged"):
                sim.open("out")


def test_what_file_managers_leave_is_passed_over(whole, caplog):
    clutter = [".DS_Store", "Thumbs.db", "desktop.ini", "._00000000.parquet", "._manifest.json"]
    Path("empty").mkdir()
    for path in (Path(folder, name) for folder in ("empty", "out", "out/runs") for name in clutter):
        path.write_bytes(b"\0\5\26\7")
    assert sim.run(DUEL, 30, seed=1, out="empty").digest == whole.digest
    assert (len(sim.open("out").runs), caplog.text) == (30, "")


@pytest.mark.parametrize("name", ["out[1]", "a*?", "run=5/ü %20 #{x}", "~nobody-at-all", "file:/x", "-o", "\udcff"])
def test_any_path_will_do(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(store, "VALUES_IN_PART", 1)
    sim.sweep(DUEL, {"sides.blue.units.alpha.count": [2, 3]}, 2, out=name)
    results = sim.open(name)
    results.write_csv(Path(name, "runs[1].csv"))
    assert results.runs["run"].to_list() == [0, 1, 0, 1]
    assert len(Path(name, "runs[1].csv").read_text().splitlines()) == 1 + 4


def test_findings_outlive_an_extension_that_is_stopped(whole):
    def interrupt(done, total):
        if done > 30:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sim.run(DUEL, 60, out="out", progress=interrupt)
    results = sim.open("out")
    assert (len(results.runs), results.result.digest, results.reproduce().digest) == (60, whole.digest, whole.digest)


def test_an_extension_on_a_full_disk_changes_nothing(whole):
    before = everything_in(Path())
    with room_for(1000), pytest.raises(OSError, match=r"00000002\.parquet: cannot be written"):
        sim.run(DUEL, 60, out="out")
    assert everything_in(Path()) == before


def test_a_killed_writers_drafts_are_cleared_away(whole):
    (draft := Path("out/.writing-0123")).write_text("half")
    sim.run(DUEL, 40, out="out")
    assert not draft.exists()


@pytest.mark.filterwarnings("ignore:flock not supported")
def test_without_system_locks_a_stale_lock_is_cleared_or_named(whole, monkeypatch):
    def no_locks(*_):
        raise OSError(errno.ENOSYS, os.strerror(errno.ENOSYS))

    monkeypatch.setattr("fcntl.flock", no_locks)
    with subprocess.Popen([sys.executable, "-c", ""]) as gone:
        pass
    Path("out/.lock").write_text(f"{gone.pid}\nnot-{socket.gethostname()}\n")
    with pytest.raises(sim.InputError, match=r"delete out/\.lock|has no locks; name") as refusal:
        sim.run(DUEL, 40, out="out")
    if "delete" in str(refusal.value):  # An older filelock has no fallback.
        Path("out/.lock").unlink()
        assert sim.run(DUEL, 40, out="out").runs == 40


def test_a_forked_worker_stores_or_says_what_to_do(tmp_path):
    before, *after = python("-c", FORKS, DUEL, tmp_path).stdout.splitlines()
    assert (before, ['get_context("spawn")' in line for line in after]) == ("5", [True, True])


@pytest.mark.parametrize("study", [["run"], ["compare", "--with", "duration=5"]])
def test_a_folder_remembers_what_the_user_changed(whole, weathergage, study):
    weathergage(*study, DUEL, "--set", "classes.gunboat.max_speed=7", "--runs", 10, "--out", "changed")
    weathergage("reproduce", "changed", "--afresh", "--out", "again")
    for name in ("changed", "again"):
        rows = {row[0].key: row for _, table in inputs_of(sim.open(name).result.scenario) for row in table.rows}
        assert re.search("7 kn.*changed by the user", str(rows["classes.gunboat.max_speed"]))


def test_a_replay_takes_processes_from_a_generator_but_not_bare():
    def remark(umpire):
        umpire.note("heard")
        yield umpire.env.timeout(1)

    assert "heard" in [event.get("text") for event in sim.replay(DUEL, processes=iter([remark])).events]
    with pytest.raises(sim.InputError, match=r"processes=\[.*remark\]"):
        sim.replay(DUEL, processes=remark)
