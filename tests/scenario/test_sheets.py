import csv
import re

import pytest

import sim
from sim.scenario.loading import load_class
from sim.scenario.reading.files import catalogue
from sim.scenario.sheets.grids import read_grid, write_grid
from sim.study.designs.design_sheets import read_design
from tests.manual import titled_files
from tests.support import DUEL, ROOT

SHIPS = """\
name,title,max speed (kn),life,length (m),batteries.main.mounts,batteries.main.bands.0.to (km),\
batteries.main.bands.0.hit,batteries.main.bands.0.damage
kreuzer,Blücher,25.4,3,161.8,2,12.5,0.25,1
stadt,Nürnberg,23.5,2,378 ft,1,9000 yd,0.125,1
"""
FLEETS = """\
side,name,class,east (nm),north,heading,present,abilities
blue,blücher,kreuzer,0,0,90,true,fighter
red,nürnberg,stadt,2.5,-500,270,true,
red,late,stadt,3,0,270,false,
"""


def battle(folder, ships=SHIPS, fleets=FLEETS, more=""):
    (folder / "ships.csv").write_bytes(ships.encode() if isinstance(ships, str) else ships)
    (folder / "fleets.csv").write_bytes(fleets.encode())
    sheets = 'sheets = { classes = "ships.csv", units = "fleets.csv" }'
    (folder / "battle.toml").write_text(f'duration = 30\nrules.fire = "table"\n{sheets}\n{more}', encoding="utf-8")
    return folder / "battle.toml"


def continental(text):
    return re.sub(r"(?<=\d)\.(?=\d)", ",", text.replace(",", ";"))


def test_units_come_from_the_heading_unless_the_cell_has_its_own(tmp_path):
    scenario = sim.load(battle(tmp_path, more="classes.stadt.life = 7"))
    kreuzer, stadt = scenario.classes["kreuzer"], scenario.classes["stadt"]
    assert (kreuzer.title, kreuzer.length, stadt.length) == ("Blücher", pytest.approx(161.8 / 0.3048), 378)
    assert (kreuzer.life, stadt.life) == (3, 7)
    assert scenario.sides["red"].units["nürnberg"].position == pytest.approx((2.5 * 1852 / 0.9144, -500))
    assert scenario.sides["blue"].units["blücher"].abilities == ("fighter",)
    assert not scenario.sides["red"].units["late"].present


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("ü", "u\u0308"),
        lambda text: text[: text.index("\n")].upper() + text[text.index("\n") :].replace("true", "TRUE"),
        lambda text: text.replace("red,late,stadt", "Red,late,STADT"),
        lambda text: text.replace(",", " , "),
        lambda text: text.replace("\n", "\n\n,,,\n"),
        lambda text: text.replace(",", "\t"),
        lambda text: 'sep=;\n"Our" ships, 1914\n\n' + continental(text),
        lambda text: re.sub(r"\b(\d+)\.(\d+)\b", r'"\1,\2"', text),
        lambda text: "".join(f",{line},\n" for line in text.splitlines()),
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(tmp_path, saved):
    clean = sim.load(battle(tmp_path)).model_dump()
    assert sim.load(battle(tmp_path, saved(SHIPS), saved(FLEETS))).model_dump() == clean


@pytest.mark.parametrize(
    ("ships", "fleets", "words"),
    [
        (SHIPS.replace("25.4", "25,4"), FLEETS, "ships.csv, row 2: has more cells than headings; if a comma"),
        (SHIPS, FLEETS.replace("2.5", "2,5"), "fleets.csv, row 3: has more cells"),
        (SHIPS, continental(FLEETS).replace("-500", "12,000"), "row 3, column 'north': '12,000' could be thousands"),
        (SHIPS, continental(FLEETS).replace("-500", "12.000"), "row 3, column 'north': '12.000' could be thousands"),
        (SHIPS.replace("23.5", "fast"), FLEETS, "ships.csv, row 3, column 'max speed (kn)': classes.stadt.max_speed"),
        (SHIPS.replace("0.125", "2"), FLEETS, "row 3, column 'batteries.main.bands.0.hit'"),
        (SHIPS.replace("life", "lief"), FLEETS, "ships.csv, column 'lief': unknown key 'lief'; did you mean 'life'"),
        (SHIPS.replace("life", "Title"), FLEETS, "second column for title"),
        (SHIPS.replace(",3,", ","), FLEETS, "row 2: has 8 cells for 9 headings"),
        (SHIPS.replace("Blücher", '"Blücher'), FLEETS, "row 2: is not CSV"),
        (SHIPS.encode("cp1252"), FLEETS, "ships.csv: is not UTF-8"),
        (SHIPS, FLEETS.replace("late", "Nürnberg"), "row 4, column 'name': 'Nürnberg' is on row 3 too"),
        (SHIPS, FLEETS.replace("kreuzer", "kruezer"), "fleets.csv, row 2, column 'class'"),
        (SHIPS, FLEETS.replace("2.5", ""), "row 3, column 'east (nm)'"),
        (SHIPS, FLEETS.replace("-500", ""), "fleets.csv, row 3, column 'north'"),
        (SHIPS, FLEETS.replace("red,late", ",late"), "row 4, column 'side': is empty"),
        (SHIPS, FLEETS + "rde,x,stadt,3,0,0,,\n", "fleets.csv, row 5: unknown side 'rde'; did you mean 'red'"),
        (SHIPS.replace("life", "Belt"), FLEETS, "did you mean 'armour.belt'"),
        (SHIPS.replace("life", "Torpedoes speed"), FLEETS, "did you mean 'torpedoes.speed'"),
        (SHIPS.replace("name", "Class"), FLEETS, "has no column 'name'"),
        (SHIPS.replace("378 ft", "-"), FLEETS, "row 3, column 'length (m)': '-' could mean none or not known"),
        (SHIPS.replace("ft,1,", "ft,4 x 2,"), FLEETS, "write four twin mounts as [{ count = 4, guns = 2 }]"),
        (SHIPS.replace("title", "type").replace("Blücher", "cruiser"), FLEETS, "one of armoured-cruiser, heavy-"),
    ],
    ids=range(23),
)
def test_a_fault_is_named_with_its_place(tmp_path, ships, fleets, words):
    with pytest.raises(sim.InputError, match=re.escape(words)):
        sim.load(battle(tmp_path, ships, fleets))


@pytest.mark.parametrize(
    "fleets", [FLEETS.replace("-500", '"12,000"'), continental(FLEETS).replace("-500", "12,000 yd")]
)
def test_twelve_thousand_is_read_where_it_has_one_reading(tmp_path, fleets):
    assert sim.load(battle(tmp_path, fleets=fleets)).sides["red"].units["nürnberg"].position[1] == 12_000


def test_a_third_side_fights_once_the_file_names_them_all(tmp_path):
    fleets, named = FLEETS + "green,third,stadt,9,0,0,,\n", "[sides.blue]\n[sides.red]\n"
    with pytest.raises(sim.InputError, match=re.escape('add [sides."green"] at the end of')):
        sim.load(battle(tmp_path, fleets=fleets, more=named))
    assert [*sim.load(battle(tmp_path, fleets=fleets, more=f"{named}[sides.green]")).sides] == ["blue", "red", "green"]


@pytest.mark.parametrize(
    ("title", "name"), [("Good Hope", "good-hope"), ("H.M.S. St. Vincent", "hms-st-vincent"), ("D'Arc", "darc")]
)
def test_a_ships_own_name_stays_her_title_when_the_file_amends_her(tmp_path, title, name):
    file = battle(tmp_path, fleets=FLEETS.replace("blücher", title), more=f"sides.blue.units.{name}.speed = 3")
    amended = sim.load(file).sides["blue"].units[name]
    assert (amended.title, amended.speed, amended.heading) == (title, 3, 90)


def test_stored_results_reproduce_without_their_sheets(tmp_path):
    batch = sim.run(battle(tmp_path), 5, seed=1, out=tmp_path / "out")
    for sheet in tmp_path.glob("*.csv"):
        sheet.unlink()
    assert sim.open(tmp_path / "out").reproduce().digest == batch.digest


def test_the_exported_catalogue_reads_back_to_the_same_classes(tmp_path, weathergage):
    assert weathergage("show", "catalogue", "--csv", tmp_path / "all.csv").code == 0
    assert "exists already" in weathergage("show", "drake", "--csv", tmp_path / "all.csv").err
    # Under new names, the rows can take nothing from the catalogue.
    headings, *rows = (tmp_path / "all.csv").read_text(encoding="utf-8").splitlines()
    (tmp_path / "all.csv").write_text("\nmy-".join([headings, *rows]), encoding="utf-8")
    (tmp_path / "mine.toml").write_text(f"base = '{DUEL}'\nsheets.classes = 'all.csv'", encoding="utf-8")
    classes = sim.load(tmp_path / "mine.toml").classes
    for name in catalogue()["classes"]:
        assert classes[f"my-{name}"] == load_class(name)


def test_exported_cells_are_never_formulas_and_read_back_whole(tmp_path):
    cells = ["=1+1", "@A1", "-x", "+x", "plain"]
    write_grid(tmp_path / "x.csv", [{"title": cell} for cell in cells], ["title"])
    with (tmp_path / "x.csv").open(encoding="utf-8-sig") as file:
        assert [cell[0] for (cell,) in csv.reader(file)] == [*"t''''p"]
    assert [*read_grid(tmp_path / "x.csv", "title".__eq__, 10, 100).rows.values()] == [[cell] for cell in cells]


def test_a_design_is_read_as_a_sheet_is(tmp_path):
    path = tmp_path / "design.csv"
    path.write_text("First try\nHit;Weather.Visibility (nm);Sides.Red.Pursues\n0,5;2,5;FALSE\n")
    factors = {"hit": {"path": "classes.gunboat.batteries.main.bands.0.hit"}}
    rows = read_design(path, sim.load(DUEL), factors)
    assert rows == [{"hit": 0.5, "weather.visibility": "2.5 nm", "sides.red.pursues": False}]
    path.write_text("hit\n0.5\n\n7\n")
    with pytest.raises(sim.InputError, match=r"design\.csv, row 4, column 'hit'.*at most 1"):
        read_design(path, sim.load(DUEL), factors)


def test_the_guides_example_loads(tmp_path):
    for name, block in titled_files(ROOT / "docs/guides/spreadsheets.md").items():
        (tmp_path / name).write_text(block, encoding="utf-8")
    assert sim.load(tmp_path / "battle.toml").titles["blue", "Good-Hope"] == "Good Hope"


def test_a_row_keeps_its_name_when_a_later_catalogue_gains_the_like(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "sim.scenario.sheets.layers.first_classes", lambda: catalogue()["classes"].keys() - {"drake", "monmouth"}
    )
    fleets = FLEETS.replace("kreuzer", "DRAKE").replace("late,stadt", "late,Monmouth")
    scenario = sim.load(battle(tmp_path, SHIPS.replace("kreuzer", "Drake"), fleets))
    assert scenario.sides["blue"].units["blücher"].class_name == "Drake"
    assert scenario.sides["red"].units["late"].class_name == "monmouth"
