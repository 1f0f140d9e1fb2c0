import json
import re
import shlex
from html import unescape

import pytest

import sim
from sim.report.scenarios.inputs import inputs_of
from sim.scenario.reading.files import bundled
from tests.support import DUEL, python

HIT = "classes.gunboat.batteries.main.bands.0.hit"
STUDIES = {
    "branch": (["--given", "red.hits=1..@1", "--population", 200, "--order", "red={fire=false}"], "What the change"),
    "compare": (["--runs", 20], "Change in the chance of a win for Blue"),
    "sweep": (["--runs", 20, "--vary", f"{HIT}=0.2,0.8"], "How the odds change"),
    "balance": (["--runs", 50, "--vary", f"{HIT}=0.1..0.9", "--measure", "draw", "--target", 0.3], "The chance of"),
    "sensitivity": (["--runs", 2, "--samples", 16, "--vary", f"{HIT}=0.1..0.9"], "What moves"),
    "tactics": (["--runs", 2], "The score for Blue"),
    "builds": (["--runs", 2, "--budget", 2, "--set", "classes.gunboat.points=1"], "Fleets worth playing"),
    "advise": (["--side", "blue", "--search", 1000, "--runs", 20], "The score for Blue"),
    "price": (["--runs", 2, "--matches", 50, "--class", "gunboat", "--class", "bremen"], "Fair prices"),
}


def part(page, name):
    return unescape(re.search(f'id="{name}">(.*?)<', page.read_text(encoding="utf-8"))[1])


@pytest.fixture
def folder(tmp_path):
    sim.run(DUEL, 30, seed=1, out=tmp_path / "kept")
    return tmp_path / "kept"


@pytest.mark.slow
@pytest.mark.parametrize("question", STUDIES)
def test_a_stored_study_is_reported_as_it_was_first_told(weathergage, tmp_path, question):
    flags, figure = STUDIES[question]
    first = weathergage(question, DUEL, *flags, "--seed", 1, "--out", tmp_path)
    again = weathergage("report", tmp_path)
    assert (first.code, again.code, again.out) == (0, 0, first.out)
    assert "missing" not in again.err
    assert part(tmp_path / "report.html", "answer") in first.out
    assert f'aria-label="{figure}' in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_command_on_the_page_gives_the_same_battles(weathergage, tmp_path):
    page = tmp_path / "page.html"
    first = weathergage("run", DUEL, "--runs", 30, "--json", "--html", page)
    again = weathergage(*shlex.split(part(page, "command"))[1:])
    assert json.loads(again.out)["digest"] == json.loads(first.out)["digest"]


def test_names_stay_text_in_a_browser(weathergage, tmp_path, open_page):
    names = ["</script><b>", "$x^2$ [red] =1+1"]
    titles = [
        f"--set=sides.{unit}.title='{name}'"
        for unit, name in zip(("blue.units.alpha", "red.units.bravo"), names, strict=True)
    ]
    record = '--set=history={"red.lost" = {value = 1, source = "<b>", grade = "C"}}'
    assert weathergage("validate", DUEL, "--runs", 30, *titles, record, "--html", tmp_path / "page.html").code == 0
    page = open_page(tmp_path / "page.html", viewport={"width": 390, "height": 800})
    for where in ("figure text", ".report td"):
        written = " ".join(page.locator(where).all_text_contents())
        assert [name for name in names if name not in written] == []
    assert page.locator(".report b").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_an_air_battle_has_no_empty_figures_of_ships(weathergage, tmp_path):
    """Its airfields cannot be lost, and it always runs to the time limit."""
    assert weathergage("run", "dawn-patrol", "--runs", 3, "--seed", 1, "--html", tmp_path / "page.html").code == 0
    drawn = re.findall(r'<figure aria-label="([^":]*)', (tmp_path / "page.html").read_text(encoding="utf-8"))
    assert drawn == ["The odds", "Aircraft lost over time", "Who hit whom", "Dawn patrol"]


def test_an_input_has_its_source_or_is_assumed():
    log = {"covers": ["sides.blue.units.alpha"], "source": "her log", "grade": "A"}
    rows = {
        row[0].key: row[2:] for _, table in inputs_of(sim.load(DUEL, set={"sources.log": log})) for row in table.rows
    }
    assert rows["sides.blue.units.alpha.position"] == ["A", "her log"]
    assert rows["sides.red.units.bravo.position"] == rows["classes.gunboat.life"] == ["", "assumed"]


def test_an_unfinished_batch_is_reported_as_far_as_it_goes(weathergage, folder):
    whole = sim.open(folder).result
    (folder / "findings.json").unlink()
    assert sim.open(folder).result.digest == whole.digest
    assert weathergage("report", folder).code == 0
    assert "not finished. The report is on the 30 runs" in (folder / "report.html").read_text(encoding="utf-8")


def test_lost_runs_are_counted(weathergage, folder):
    for path in folder.glob("runs/*"):
        path.unlink()
    assert "missing 30 of its 30 runs" in weathergage("report", folder).err


def test_another_rules_version_is_read_but_not_replayed(weathergage, folder):
    manifest = folder / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"model": "99"}))
    assert "rules version 99" in weathergage("report", folder).err
    assert "A typical battle" not in (folder / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["manifest.json", "findings.json", "runs/00000000.parquet"])
def test_a_damaged_file_is_named(weathergage, folder, name):
    (folder / name).write_text('{"runs": 3}')
    result = weathergage("report", folder)
    assert result.code == 2
    assert f"{folder / name}: is damaged" in result.err


@pytest.mark.parametrize("name", ["findings.json", "runs/00000000.parquet"])
def test_a_file_of_another_study_is_refused(weathergage, folder, tmp_path, name):
    sim.run("cattle-raid", 30, seed=1, out=tmp_path / "other")
    (tmp_path / "other" / name).replace(folder / name)
    result = weathergage("report", folder)
    assert (result.code, "of different studies" in result.err) == (2, True)


def test_a_page_that_cannot_be_written_is_refused_before_any_battle(weathergage, tmp_path):
    result = weathergage("run", DUEL, "--out", tmp_path / "kept", "--html", tmp_path / "nowhere" / "page.html")
    assert (result.code, [*tmp_path.iterdir()]) == (2, [])


def test_a_plain_run_imports_nothing_of_the_pages():
    # Pint imports Dask if the `cluster` extra is installed, and Dask imports Jinja.
    command = "import sys; sys.modules['dask'] = None; from sim.cli.main import main; main()"
    imported = python("-X", "importtime", "-c", command, "run", DUEL, "--runs", 5).stderr
    assert "5 of 5 battles" in imported
    assert not re.search("matplotlib|jinja2", imported)


@pytest.mark.parametrize(
    ("position", "shown"),
    [
        ([{"uniform": [1, 2]}, 3], "anywhere from 1 yd to 2 yd east, 3 yd north"),
        ([3, {"normal": [1, 2]}], "3 yd east, 1 yd, give or take 2 yd north"),
    ],
)
def test_a_position_that_is_partly_uncertain_is_one_input(position, shown):
    key = "sides.blue.units.alpha.position"
    rows = {row[0].key: row[1] for _, table in inputs_of(sim.load(DUEL, set={key: position})) for row in table.rows}
    assert rows[key] == shown


@pytest.mark.parametrize("name", bundled("scenario"))
def test_every_bundled_unit_is_among_its_scenarios_inputs(name):
    scenario = sim.load(name)
    keys = {".".join(row[0].key.split(".")[:4]) for _, table in inputs_of(scenario) for row in table.rows}
    assert keys >= {f"sides.{side}.units.{unit}" for side, own in scenario.sides.items() for unit in own.units}
