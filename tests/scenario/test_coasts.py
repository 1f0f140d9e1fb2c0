"""Land as it is read, checked, stored and cut."""

import json
import shutil
from importlib.metadata import PackageNotFoundError

import numpy as np
import pytest
import shapely

import sim
from sim.report.scenarios.inputs import inputs_of
from sim.scenario.coasts import cutting
from sim.scenario.coasts.shapes import thinned
from sim.values import limits
from tests.coasts import block
from tests.support import CASES, armed, one_on_one, scenario, ship, side, unit

YARDS_IN_DEGREE = (111_319.5 / 0.9144, 110_574.3 / 0.9144)  # of longitude and of latitude, at the equator
SQUARE = [[0.1, 0.1], [0.2, 0.1], [0.2, 0.2], [0.1, 0.2], [0.1, 0.1]]
SQUARE_AREA = 0.01 * YARDS_IN_DEGREE[0] * YARDS_IN_DEGREE[1]
POLYGON = {"type": "Polygon", "coordinates": [SQUARE]}
ISLAND = {"rock": block(5000, -1000, 7000, 1000)}
# A ring round [20000, 0], with a gap of 100 yd in its north side.
ATOLL = {
    "west": block(17_000, -3000, 18_000, 3000),
    "east": block(22_000, -3000, 23_000, 3000),
    "south": block(17_000, -3000, 23_000, -2000),
    "north": block(17_000, 2000, 21_900, 3000),
}
BATTLE = """duration = 20
rules.fire = "table"
place = { lat = 0, lon = 0 }
land.rock.file = "rock.geojson"
classes.boat = { life = 1, max_speed = 30 }
sides.blue = { doctrine = "hold", units.a = { class = "boat", position = [9000, 18000], heading = 90, speed = 30 } }
sides.red = { doctrine = "hold", units.b = { class = "boat", position = [0, 0] } }
"""


def feature(geometry):
    return {"type": "Feature", "properties": {"name": "Île"}, "geometry": geometry}


def coastline(points):
    """As Overpass exports a way."""
    return feature({"type": "LineString", "coordinates": points}) | {"properties": {"natural": "coastline"}}


def charted(tmp_path, content, lon=0, encoding="utf-8", **tables):
    text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False, indent=1)
    (tmp_path / "land.geojson").write_text(text, encoding, newline="\r\n")
    land = {"coast": {"file": str(tmp_path / "land.geojson")}}
    return one_on_one(ship(), ship(), **{"place": {"lat": 0, "lon": lon}, "land": land} | tables)


def with_land(land, **keys):
    return one_on_one(ship(), ship(), blue_keys=keys, land=land)


@pytest.mark.parametrize(
    "content",
    [
        feature(POLYGON),
        {"type": "MultiPolygon", "coordinates": [[SQUARE], [], [[]]]},
        coastline(SQUARE),
        {"type": "Polygon", "coordinates": [[[*point, 12.5] for point in SQUARE[::-1]]], "bbox": [0, 0, 1, 1]},
        {"type": "Polygon", "coordinates": [SQUARE[:-1]]},
        {"type": "GeometryCollection", "geometries": [POLYGON, POLYGON, {"type": "Point", "coordinates": [0, 0]}]},
        {
            "type": "FeatureCollection",
            "crs": {"type": "name", "properties": {"name": "urn:ogc:def:crs:OGC:1.3:CRS84"}},
            "features": [feature(None), feature({"type": "LineString", "coordinates": SQUARE}), feature(POLYGON)],
        },
    ],
)
def test_geojson_gives_the_same_land_however_it_is_saved(tmp_path, content):
    plain = charted(tmp_path, POLYGON).coast.shape
    assert plain.area == pytest.approx(SQUARE_AREA, rel=1e-4)
    assert charted(tmp_path, content, encoding="utf-8-sig").coast.shape.equals(plain)


@pytest.mark.parametrize(("within_yd", "corners"), [(10, [0, 2, 3, 4, 5]), (50, [0, 2, 3, 5]), (5000, [0, 2, 3])])
def test_a_thinned_shore_keeps_the_corners_that_stand_out_and_at_least_three(within_yd, corners):
    ring = np.array([[0, 0], [5, 500], [0, 1000], [1000, 1000], [1030, 500], [1000, 0]], float)
    assert thinned(ring, within_yd).tolist() == ring[corners].tolist()


def test_a_hole_is_water(tmp_path):
    shell, hole = ([[x * size, y * size] for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))] for size in (0.1, 0.05))
    lagoon = charted(tmp_path, {"type": "Polygon", "coordinates": [shell, hole]})
    assert lagoon.coast.shape.area == pytest.approx(3 * SQUARE_AREA, rel=1e-4)


@pytest.mark.parametrize("lon", [180, -180, 179.9])
@pytest.mark.parametrize("spans", [[(179.95, 180), (-180, -179.95)], [(179.95, -179.95)], [(179.95, 180.05)]])
def test_land_may_lie_across_the_180th_meridian(tmp_path, spans, lon):
    polygons = [[[[west, 0.1], [east, 0.1], [east, 0.2], [west, 0.2]]] for west, east in spans]
    land = charted(tmp_path, {"type": "MultiPolygon", "coordinates": polygons}, lon).coast.shape
    assert (land.geom_type, land.area) == ("Polygon", pytest.approx(SQUARE_AREA, rel=1e-4))
    assert land.centroid.x == pytest.approx((180 - abs(lon)) * YARDS_IN_DEGREE[0], abs=2)


def polygon(*ring):
    return {"type": "Polygon", "coordinates": [ring]}


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "not valid JSON"),
        ("[1, 2]", "not laid out as GeoJSON"),
        ("[" * 100_000, "not laid out as GeoJSON"),
        ({"type": "Topology"}, "'Topology'"),
        ({"type": "LineString", "coordinates": SQUARE}, "holds no polygon"),
        ({"type": "FeatureCollection", "features": [feature(POLYGON), coastline(SQUARE[:3])]}, "does not close"),
        (polygon([0, 1], [1, 1], [0, 1]), "fewer than three corners"),
        (polygon(["0", "1"], [1, 1], [1, 2]), "not laid out as GeoJSON"),
        (polygon([float("nan"), 1], [1, 1], [1, 2]), "no longitude and latitude"),
        (polygon([17_800_000, -1e6], [1, 1], [1, 2]), "EPSG:4326"),
        (polygon([100, 1], [101, 1], [101, 2]), "nm from `place`"),
        (polygon([1, 1], [2, 2], [2, 1], [1, 2]), "crosses itself near longitude 1.5, latitude 1.5"),
        (polygon(*[[1, 1]] * (limits.COAST_POINTS + 1)), "limit of 20,000 points"),
    ],
    ids=range(13),
)
def test_a_bad_file_is_refused_at_its_key(tmp_path, content, words):
    with pytest.raises(sim.InputError, match=rf"land\.coast\.file: .*{words}"):
        charted(tmp_path, content)


@pytest.mark.parametrize(
    ("land", "keys", "message"),
    [
        ({"a": {"outline": [[1, 1], [9, 9], [9, 1], [1, 9]]}}, {}, r"land.a.outline: crosses itself near \[5, 5\]"),
        ({"a": {"outline": [[5, 5], [7, 7], [9, 9]]}}, {}, "land.a.outline: encloses no land"),
        ({"a": {"polygons": "[]"}}, {}, "land.a: give either `outline` or `file`"),
        ({"a": {}}, {}, "land.a: give either `outline` or `file`"),
        ({"a": {"file": "nowhere.geojson"}}, {}, "land.a.file: there is no file"),
        ({"a": {"file": "ironbottom-sound"}}, {}, "land.a.file: .* needs a `place`"),
        (ISLAND, {"position": [6000, 0]}, r"sides.blue.units.a.position: \[6000, 0\] is on land \(`land.rock`\)"),
        (ISLAND, {"position": [6000, 1500], "count": 3}, "units.a.position: puts 'a-2'"),
        (ISLAND, {"position": [{"uniform": [0, 5100]}, 0]}, "units.a.position: is drawn at random"),
        (ISLAND, {"position": [{"normal": [0, 2000]}, 0]}, "units.a.position: is drawn at random"),
        (ISLAND, {"position": [4800, 0], "count": 2, "heading": {"uniform": [-90, 90]}}, "may put 'a-2' on land"),
        (ISLAND, {"route": [[0, 9], [6000, 0]]}, "units.a.route.1: .* is on land"),
        (ISLAND, {"orders": [{"at": 1, "route": [[6000, 0]]}]}, "units.a.orders.0.route.0: .* is on land"),
        (ATOLL, {"route": [[20_000, 0]]}, "units.a.route.0: no water leads"),
    ],
)
def test_land_that_makes_no_sense_is_refused_at_the_key_to_mend(land, keys, message):
    with pytest.raises(sim.InputError, match=message):
        with_land(land, **keys)


def test_a_zone_that_no_water_leads_to_is_refused_unless_the_channel_will_do():
    terms = {"terms": {"blue": {"reaches": {"zone": "port", "units": ["a"]}}}}
    tables = {"land": ATOLL, "zones": {"port": {"centre": [20_000, 0], "radius": 500}}, "victory": terms}
    with pytest.raises(sim.InputError, match=r"victory\.terms\.blue\.reaches\.zone: no water leads"):
        one_on_one(ship(), ship(), **tables)
    rules = {"fire": "table", "constants": {"narrowest_channel_yd": 80}}
    fight = one_on_one(ship(), ship(), blue_keys={"route": [[20_000, 0]]}, rules=rules, duration=180, **tables)
    assert sim.replay(fight, seed=1).end_reason == "reached"


def test_the_far_tail_of_a_random_start_puts_nobody_ashore():
    # Were she ashore, the land would hide her from a guard who never misses.
    keys = {"position": [0, {"normal": [0, 300]}]}
    fight = one_on_one(ship(), armed(), blue_keys=keys, land={"coast": block(-9000, 903, 9000, 9000)}, duration=1)
    assert sim.run(fight, 10_000, seed=1).outcomes["red"].p == 1


def test_an_umpire_cannot_send_a_ship_ashore():
    sides = {"blue": side(a=unit("boat"), spare=unit("boat", present=False)), "red": side(b=unit("boat", 900))}
    umpire = sim.start(scenario(classes={"boat": ship()}, sides=sides, land=ATOLL), processes=[]).umpire
    with pytest.raises(sim.InputError, match=r"blue\.spare.?\.position: .* is on land"):
        umpire.bring_on("blue.spare", position=[17_500, 0])
    for point, words in (([17_500, 0], "is on land"), ([20_000, 0], "no water leads")):
        with pytest.raises(sim.InputError, match=rf"blue\.a.?\.route\.0: .*{words}"):
            umpire.order("blue.a", route=[point])


@pytest.mark.parametrize(("name", "words"), [("weather-gage", "needs an open sea"), ("cattle-raid", "has troops")])
def test_grids_and_troops_take_no_land(name, words):
    with pytest.raises(sim.InputError, match=rf"land\.rock: .*{words}"):
        sim.load(name, set={"land": {"rock": block(1e5, 1e5, 2e5, 2e5)}})


def test_an_airfield_may_stand_on_land():
    sides = {"blue": side(a=unit("field", 6000)), "red": side(b=unit("boat"))}
    classes = {"boat": {"base": "drake"}, "field": {"kind": "airfield"}}
    assert sim.load(CASES / "blank.toml", set={"duration": 5, "classes": classes, "sides": sides, "land": ISLAND}).coast


def test_an_outline_and_a_file_replace_each_other(tmp_path):
    from_file = charted(tmp_path, POLYGON)
    drawn = sim.load(from_file, set={"land.coast": ISLAND["rock"]})
    again = sim.load(drawn, set={"land.coast.file": tmp_path / "land.geojson"})
    assert (drawn.coast.shape.area, again.coast.shape) == (2000**2, from_file.coast.shape)
    assert sim.load(drawn, set={"land.coast.outline.0.0": 4000}).coast.shape.area == 2500 * 2000


def test_results_and_copies_keep_their_coast(tmp_path, weathergage):
    own, elsewhere = tmp_path / "own", tmp_path / "elsewhere"
    own.mkdir(), elsewhere.mkdir()
    (own / "rock.geojson").write_text(json.dumps(POLYGON))
    (own / "battle.toml").write_text(BATTLE)
    track = sim.replay(own / "battle.toml", seed=1).track
    weathergage("new", elsewhere / "copy.toml", "--from", own / "battle.toml")
    assert sim.replay(elsewhere / "copy.toml", seed=1).track == track
    weathergage("run", own / "battle.toml", "--runs", 2, "--seed", 1, "--out", tmp_path / "results")
    shutil.rmtree(own)
    assert weathergage("reproduce", tmp_path / "results").code == 0
    weathergage("replay", tmp_path / "results", "--run", 0, "--track", tmp_path / "track.csv")
    assert str(track[-2]["y_yd"]) in (tmp_path / "track.csv").read_text()
    assert track[-2]["y_yd"] != 18_000


def test_a_study_keeps_each_coast_that_it_varies(tmp_path, weathergage, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "battle.toml").write_text(BATTLE)
    (tmp_path / "rock.geojson").write_text(json.dumps(POLYGON))
    (tmp_path / "reef.geojson").write_text(json.dumps(polygon([0.1, 0.1], [0.2, 0.1], [0.2, 0.3])))
    varied = "land.rock.file=rock.geojson,reef.geojson"
    assert weathergage("sweep", "battle.toml", "--vary", varied, "--runs", 2, "--out", "results").code == 0
    for path in tmp_path.glob("*.*"):
        path.unlink()
    assert weathergage("reproduce", "results").code == 0
    assert weathergage("replay", "results", "--point", 1, "--run", 0).code == 0


def test_a_report_names_a_coast_and_does_not_list_its_points(tmp_path):
    (_, inputs), *_ = inputs_of(charted(tmp_path, POLYGON))
    assert [row[0].key for row in inputs.rows if row[0].key.startswith("land")] == ["land.coast.file"]


@pytest.mark.parametrize(
    ("lat", "lon", "water", "square_km"),
    # Savo Island; and Taveuni, which the 180th meridian crosses. The areas are the usual rounded ones, from memory.
    [(-9.13, 159.82, [0, 9000], 31), (-16.85, -179.97, [20_000, -20_000], 434)],
)
def test_the_command_cuts_a_real_coast(tmp_path, weathergage, lat, lon, water, square_km):
    printed = weathergage("coast", tmp_path / "cut.geojson", "--lat", lat, "--lon", lon, "--radius", 20).out
    fleets = BATTLE[BATTLE.index("classes") :].replace("[9000, 18000]", str(water)).replace("[0, 0]", str(water))
    (tmp_path / "battle.toml").write_text(f"duration = 5\n{printed.partition('it:')[2]}{fleets}")
    parts = shapely.get_parts(sim.load(tmp_path / "battle.toml").coast.shape)
    (island,) = parts[shapely.contains_xy(parts, 0, 0)]
    assert island.area * 0.9144**2 / 1e6 == pytest.approx(square_km, rel=0.15)
    assert "Wessel" in json.loads((tmp_path / "cut.geojson").read_text())["credit"]


def test_the_command_says_what_is_wrong(tmp_path, weathergage, monkeypatch):
    def refusal(*flags):
        return weathergage("coast", tmp_path / "cut.geojson", "--lon", -30, *flags).err

    def lacking(name):
        raise PackageNotFoundError(name)

    assert "--lat: a latitude" in refusal("--lat", 91)
    assert "--radius: must be from" in refusal("--lat", 0, "--radius", "900 nm")
    assert "no land" in refusal("--lat", 25)
    monkeypatch.setattr(cutting, "distribution", lacking)
    assert "weathergage[coasts]" in refusal("--lat", 25)
    assert not [*tmp_path.iterdir()]
