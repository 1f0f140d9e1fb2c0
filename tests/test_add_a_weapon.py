"""Follows docs/guides/add-a-weapon.md in a copy of the package."""

import json
import shutil

import pytest

from tests.digests import pinned
from tests.manual import titled_files
from tests.support import ROOT, assert_share, python

TRIAL = """
import json, sim
from sim.report.replays.narrative import narrate

heard = []
def lookout(umpire):
    while True:
        heard.append((yield umpire.on("runs_in")))

sure = {"rules.constants.ram_chance": 1}
batch, replay = sim.run("lissa.toml", 4000, seed=1), sim.replay("lissa.toml", seed=1, set=sure)
print(json.dumps({
    "wins": batch.outcomes["blue"].p,
    "blows": [batch.metrics[name].mean for name in ("blue.blows", "blue.ram.blows")],
    "digests": [sim.run("lissa.toml", 50, seed=1, engine=engine).digest for engine in ("compiled", "simpy")],
    "events": [replay.events, sim.replay("lissa.toml", seed=1, set=sure, processes=[lookout]).events],
    "heard": heard,
    "story": [*narrate(replay)],
    "other": sim.run("firefight", 30, seed=1).digest,
}))
"""


def follow_the_guide(folder):
    shutil.copytree(ROOT / "sim", folder / "sim")
    blocks = titled_files(ROOT / "docs/guides/add-a-weapon.md")
    listing = folder / "sim/families/__init__.py"
    listing.write_text(listing.read_text().replace('    "victory",\n', blocks.pop("the line") + '    "victory",\n'))
    assert {name.rpartition("/")[0] for name in blocks} == {"sim/families/rams", ""}
    for name, text in blocks.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


@pytest.mark.slow
def test_a_new_weapon_works_on_both_engines_from_one_folder_and_one_line(tmp_path):
    follow_the_guide(tmp_path)
    done = python("-c", TRIAL, cwd=tmp_path, PYTHONPATH=str(tmp_path), NUMBA_CACHE_DIR=str(tmp_path / "cache"))
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    assert_share(found["wins"], 1 - 0.75**4, 4000)
    assert found["blows"] == [found["wins"]] * 2
    assert found["digests"][0] == found["digests"][1]
    compiled, stepped = found["events"]
    assert compiled == stepped
    assert [(event["target"], event["range_yd"]) for event in found["heard"]] == [("hulk", 200)]
    assert [(event["cause"], event["by"]) for event in compiled if event["event"] == "lost"] == [
        ("ramming", "blue.ram")
    ]
    assert "Ram runs in to ram Hulk, from 200 yd" in "\n".join(found["story"])
    assert found["other"] == pinned()["digests"]["firefight"]["firefight"]
