"""A command that is refused, or that meets a full disk, changes no byte."""

import shutil
from pathlib import Path

import pytest

import sim
from sim.cli.main import app
from sim.scenario.reading.files import catalogue
from sim.study.running.chunks import Setup
from tests.disks import everything_in, room_for
from tests.support import DUEL

LIFE = "classes.gunboat.life=1..3"
STUDIES = [
    "run duel.toml",
    "compare duel.toml --with duration=5",
    "branch duel.toml --run 0 --at 0",
    f"sweep duel.toml --vary {LIFE}",
    f"balance duel.toml --vary {LIFE} --side blue",
    "price coronel",
    "builds duel.toml --budget 2 --set classes.gunboat.points=1",
    f"sensitivity duel.toml --vary {LIFE} --vary duration=5..9",
    "tactics duel.toml",
    "infer coronel --unknown sides.german.accuracy=0.5..2",
    "advise duel.toml --side blue --save new.toml",
    "validate coronel",
]
FAULTS = [
    "--out new/deep --set nonsense=1",
    "--out new --workers 0",
    "--out new --cluster nonsense://127.0.0.1:0",
    "--out kept --seed 2",
    "--out other --html page.html",
    "--out old.csv/new",
    f"--out new/{'n' * 300}",
    "--out new --html nowhere/page.html",
    "--out new --html loop.html",
    "--out new/deep --html new",
    f"--out new --html new/{'n' * 300}.html",
    "--html old.csv",
    "--html kept/findings.json",
]
REFUSED = [
    *(f"{study} {fault}" for study in STUDIES for fault in FAULTS),
    "run duel.toml --runs 2 --shard 0/3 --out new",
    "sweep duel.toml --vary rules=standard,mine.toml --runs 9 --out swept",
    "replay duel.toml --events old.csv --track nowhere/track.csv",
    "replay duel.toml --events new.jsonl --track old.csv --html loop.html",
    "replay kept --run 99 --events old.csv",
    "report other",
    "report kept --html kept/manifest.json",
    "export kept --csv kept/runs/new.parquet",
    "export slice --csv kept/findings.json",
    "merge slice --out new",
    "merge slice damaged --out new",
    "reproduce slice",
    "reproduce kept --afresh --out swept",
    "show catalogue --csv old.csv",
    "new duel.toml",
    "new new.toml --from nonsense",
    "coast old.csv --lat 0 --lon 0",
    "coast new.geojson --lat 91 --lon 0",
    "check nonsense.toml",
    "list nonsense",
]
WRITING = [
    "export kept --csv old.csv",
    "export kept --by-point --csv old.csv",
    "report kept --html old.html",
    "replay kept --events old.csv",
    "replay kept --track old.csv",
    "replay kept --html old.html",
    "show catalogue --csv new.csv",
    "new new.toml",
    "run duel.toml --runs 2 --out new",
]


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    desk = tmp_path_factory.mktemp("desk")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(desk)
        shutil.copy(DUEL, "duel.toml")
        Path("other").mkdir()
        for name in ("old.csv", "old.html", "other/notes.txt"):
            Path(name).write_text("mine")
        Path("loop.html").symlink_to("loop.html")
        Path("mine.toml").write_text('commit = "ticket"')
        sim.run("duel.toml", 5, seed=1, out="kept")
        sim.sweep("duel.toml", ["rules=standard,mine.toml"], 5, seed=1, out="swept")
        for number, name in enumerate(("slice", "damaged")):
            sim.run("duel.toml", 4, seed=1, shard=f"{number}/2", out=name)
        part = Path("damaged/runs/00000000.parquet")
        part.write_bytes(b"PAR1" + bytes(40) + part.read_bytes()[44:])
        Path("mine.toml").write_text('commit = "barrier"')
        Path("kept/.lock").unlink(missing_ok=True)
    return desk


def test_every_command_is_tried():
    names = {command.name or command.callback.__name__ for command in app.registered_commands}
    assert {line.split()[0] for line in REFUSED} == names - {"app"}  # It refuses requests, which tests/app tries.


@pytest.mark.parametrize("line", REFUSED, ids=lambda line: line[:100])
def test_a_refusal_fights_nothing_and_changes_no_byte(desk, weathergage, monkeypatch, line):
    monkeypatch.chdir(desk)
    monkeypatch.delattr(Setup, "fight")
    before, done = everything_in(desk), weathergage(*line.split())
    assert (done.code, done.err.count("error: ")) == (2, 1), done.err
    assert everything_in(desk) == before


@pytest.mark.parametrize("line", WRITING)
def test_a_full_disk_changes_no_byte_and_the_file_is_named(desk, weathergage, monkeypatch, line):
    monkeypatch.chdir(desk)
    sim.replay(DUEL)  # The compiler needs room of its own.
    before = everything_in(desk)
    with room_for(50):
        done = weathergage(*line.split())
    assert (done.code, f"error: {line.split()[-1]}" in done.err) == (2, True), done.err
    assert everything_in(desk) == before


def test_a_later_point_that_has_changed_is_refused_before_an_earlier_is_extended(tmp_path, monkeypatch):
    factors = {"sides.blue.units.alpha.class": ["gunboat", "dresden"]}
    sim.sweep(DUEL, factors, 5, seed=1, out=tmp_path)
    monkeypatch.setitem(catalogue()["classes"]["dresden"], "max_speed", "9 kn")
    monkeypatch.delattr(Setup, "fight")
    before = everything_in(tmp_path)
    with pytest.raises(sim.InputError, match="point 1 was fought with other figures"):
        sim.sweep(DUEL, factors, 50, out=tmp_path)
    assert everything_in(tmp_path) == before


def test_a_validation_whose_second_folder_is_refused_does_not_write_the_first(tmp_path, monkeypatch):
    (tmp_path / "dogger-bank").mkdir()
    (tmp_path / "dogger-bank" / "notes.txt").write_text("mine")
    monkeypatch.delattr(Setup, "fight")
    before = everything_in(tmp_path)
    with pytest.raises(sim.InputError, match="in use for something else"):
        sim.validate(["coronel", "dogger-bank"], 5, out=tmp_path)
    assert everything_in(tmp_path) == before
