"""The worked studies in experiments/studies, and the script that writes their pages."""

import pytest
from findings import FOLDER, STUDIES, Finding, chance, finding, redo

import sim
from sim.study.statistics.differences import Difference


def test_every_study_file_is_redone():
    assert {file.stem for file in FOLDER.glob("*.toml")} == set(STUDIES)


@pytest.mark.parametrize("name", STUDIES)
def test_a_study_file_passes_check(weathergage, name):
    checked = weathergage("check", FOLDER / f"{name}.toml")
    assert (checked.code, checked.err) == (0, "")


@pytest.mark.slow
@pytest.mark.parametrize("name", STUDIES)
def test_a_page_is_written_from_the_results(name, tmp_path):
    page = redo(name, tmp_path, runs=4).read_text(encoding="utf-8")
    file = FOLDER / f"{name}.toml"
    if plain := {"dogger-bank-luck": "dogger-bank", "cradock": "coronel"}.get(name):
        first = sim.run(plain, 4, seed=1)
    else:
        first = sim.sweep(file, runs=4).points[0] if name == "bismarck" else sim.compare(file, 4).baseline
    assert chance(first.outcomes["draw"]) in page
    assert (tmp_path / f"{name}.png").read_bytes().startswith(b"\x89PNG")


def test_a_what_ifs_level_is_that_of_its_own_batch():
    scenario = FOLDER / "scenarios" / "standing-start.toml"
    found = finding(sim.compare(scenario, 200, seed=1), "free", "blue")
    alone = sim.run(scenario, 200, variant="free", seed=1)
    assert vars(found.odds) == pytest.approx(vars(alone.outcomes["blue"]))


@pytest.mark.parametrize(
    ("change", "verdict"),
    [
        (Difference(0.1, 0.05, 0.15), "rises to 50.0%, a difference of +10.0 points (+5.0 to +15.0)"),
        (Difference(-0.1, -0.15, -0.05), "falls to 50.0%"),
        (Difference(0.1, -0.05, 0.25), "shows no clear change"),
    ],
)
def test_a_verdict_follows_the_interval(change, verdict):
    assert Finding(0.5, change, is_chance=True, runs=100).verdict.startswith(verdict)
