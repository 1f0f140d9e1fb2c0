"""Reads the polygons of a GeoJSON file, as mapping tools save it. Unlike its neighbours, it needs no Shapely."""

import json
import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from sim.scenario.reading.fence import check_within
from sim.scenario.reading.files import DATA, Table, folded, read_text
from sim.values import limits
from sim.values.errors import BadKeyError, InputError, KeyPath, shown

Ring = list[tuple[float, float]]

_LISTS = {"FeatureCollection": "features", "GeometryCollection": "geometries"}
_NOT_AREAS = ("Point", "MultiPoint", "LineString", "MultiLineString")
_NOT_GEOJSON = "save it from your mapping tool as GeoJSON"
_DECIMALS = 7  # a centimetre


@cache
def bundled_coasts() -> dict[str, Path]:
    return {path.stem: path for path in sorted((DATA / "coasts").glob("*.geojson"))}


def with_file_read(land: Any, folder: Path, within: KeyPath) -> Any:
    """One entry of `land`, with what its file holds, so that the scenario needs the file no more.

    An outline replaces a file that a lower layer named, and a file replaces an outline.
    """
    if not isinstance(land, dict) or ("file" in land) == ("outline" in land) or "polygons" in land:
        return land
    if "outline" in land:
        return land | {"file": None, "polygons": None}
    try:
        # A study that varied the file has kept what each held, as it keeps rulesets.
        content = getattr(land["file"], "table", None) or coast_at(land["file"], folder)
    except InputError as error:
        raise BadKeyError((*within, "file"), str(error)) from None
    return land | content | {"outline": None}


def coast_at(name: object, folder: Path = Path()) -> Table:
    """The keys that a file, bundled or at a path from `folder`, adds to its entry."""
    return {"polygons": json.dumps(_polygons_in(_located(name, folder)), separators=(",", ":"))}


def polygons_from(text: str) -> list[list[Ring]]:
    """The reverse. A stored or copied scenario may have been edited, so they are checked again."""
    return _parsed(f'{{"type": "MultiPolygon", "coordinates": {text}}}')


def _located(name: object, folder: Path) -> Path:
    if not isinstance(name, str | os.PathLike):
        raise InputError(f"must be the path of a GeoJSON file, in quotes, not {shown(name)}")
    path = bundled_coasts().get(folded(str(name))) or folder / os.path.expanduser(name)  # noqa: PTH111  as in `locate`
    check_within(path)
    if not os.path.isfile(path):  # noqa: PTH113  likewise
        raise InputError(f"there is no file {shown(name)}; a path starts from this file's folder")
    return path


def _polygons_in(path: Path) -> list[list[Ring]]:
    if path.suffix.lower() in (".shp", ".kml", ".kmz", ".gpkg", ".gpx", ".zip"):
        raise InputError(f"{path}: is not GeoJSON; {_NOT_GEOJSON}")
    text = read_text(path, limits.COAST_BYTES)
    try:
        return _parsed(text)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _parsed(text: str) -> list[list[Ring]]:
    try:
        polygons = [*_polygons_of(json.loads(text))]
    except json.JSONDecodeError as error:
        raise InputError(f"is not valid JSON ({error}); {_NOT_GEOJSON}") from None
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, RecursionError):
        raise InputError(f"is JSON, but not laid out as GeoJSON is; {_NOT_GEOJSON}") from None
    if not polygons:
        raise InputError("holds no polygon; draw the land as areas, not as lines or points")
    return polygons


def _polygons_of(whole: Table) -> Iterator[list[Ring]]:
    points = 0
    for rings in _areas(whole):
        points += sum(map(len, rings))
        if points > limits.COAST_POINTS:
            raise InputError(f"has more than the limit of {limits.COAST_POINTS:,} points; simplify it, or cut it down")
        if any(rings):
            yield [*map(_ring, rings)]


def _areas(node: Table | None) -> Iterator[Any]:
    """Points and lines are passed over: maps have them as labels and tracks."""
    if node is None:
        return
    kind = node["type"]
    if kind in _LISTS:
        for member in node[_LISTS[kind]]:
            yield from _areas(member)
    elif kind == "Feature":
        yield from _areas(node["geometry"])
        yield from _islands(node)
    elif kind in ("Polygon", "MultiPolygon"):
        yield from [node["coordinates"]] if kind == "Polygon" else node["coordinates"]
    elif kind not in _NOT_AREAS:
        raise InputError(f"has the type {shown(kind)}, which GeoJSON does not; {_NOT_GEOJSON}")


def _islands(feature: Table) -> Iterator[Any]:
    """OpenStreetMap has the shore as lines. To pass over one that is open would make a sea of the mainland."""
    tags, geometry = feature.get("properties"), feature["geometry"]
    is_shore = isinstance(tags, dict) and tags.get("natural") == "coastline"
    if is_shore and geometry and geometry["type"] in ("LineString", "MultiLineString"):
        for line in [geometry["coordinates"]] if geometry["type"] == "LineString" else geometry["coordinates"]:
            if line[0] != line[-1]:
                mend = "join such lines into areas, or cut the coast with `weathergage coast`"
                raise InputError(f"has a coastline from {shown(line[0])} that does not close; {mend}")
            yield [line]


def _ring(positions: list[list[float]]) -> Ring:
    ring = [(round(lon, _DECIMALS), round(lat, _DECIMALS)) for lon, lat, *_ in positions]
    for lon, lat in ring:
        if not (abs(lon) <= 540 and abs(lat) <= 90):
            mend = "save it in WGS 84 (EPSG:4326), with longitude first"
            raise InputError(f"has the point {shown([lon, lat])}, which is no longitude and latitude; {mend}")
    if len({*ring}) < 3:
        raise InputError("has a polygon with fewer than three corners; remove it")
    return [(float(lon), float(lat)) for lon, lat in ring]
