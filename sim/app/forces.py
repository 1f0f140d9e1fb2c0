"""Edits that touch several keys at once: adding a unit, removing her, and forming her into a line."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from sim.app.folder import free_name
from sim.app.placing import Spot, tidy
from sim.app.reading import Reading, all_units, at, entries
from sim.app.toml_text import Change
from sim.scenario.reading.files import Table, catalogue
from sim.scenario.reading.inheritance import resolved_classes
from sim.scenario.schema.roster import Ship
from sim.scenario.wording.titles import title_from
from sim.values.errors import InputError, KeyPath
from sim.values.quantities import measure

# Ours. They only give a new unit somewhere to start from.
OPENING_RANGE_YD, BETWEEN_COLUMNS_YD, SHARE_OF_TOP_SPEED, AIRCRAFT_IN_FLIGHT = 16_000, 1_500, 0.75, 12
CARRIERS_RANGE_YD, UNKNOWN_TOP_SPEED_KN = 100_000, 20
_NAMING_KEYS = ("target", "home", "covers", "screens", "follows", "sinks", "escapes", "units", "unit")
_CONDITIONS = ("sights", "lost", "crippled")


def add_unit(
    reading: Reading, side: str, of: str, title: str = "", to: Spot | None = None, astern_of: str = ""
) -> Iterator[Change]:
    """With no spot, she joins the last ship of her rate, or else starts a column of her own."""
    classes, units = entries(reading.table, "classes"), entries(reading.table, "sides", side, "units")
    if of not in classes and of not in catalogue()["classes"]:
        raise InputError(f"There is no class called {of}.")
    built = classes.get(of) or resolved_classes({}, [of])[of]
    title = _free_title(title or str(built.get("title") or title_from(of)), reading.table)
    name, unit = free_name(title, units), dict[str, Any]({"class": of, "title": title})
    ships = _ships(reading, side)
    kin = {own: classes.get(ship.unit.class_name, {}) for own, ship in ships.items() if ship.unit.present}
    if built.get("kind") == "aircraft" and "life" not in built:
        decks = [own for own, its in kin.items() if its.get("type") == "carrier" or its.get("kind") == "airfield"]
        home = astern_of if astern_of in decks else "" if to else next(iter(decks), "")
        start = {"home": home} if home else _start(reading, side, {}, to)
        yield Change(("sides", side, "units", name), unit | {"count": AIRCRAFT_IN_FLIGHT} | start)
        return
    alike = [own for own, its in kin.items() if "type" in its and _rate(its) == _rate(built)]
    leader = astern_of if astern_of in kin else "" if to else next(reversed(alike), "")
    if leader and _top_speed(built) < ships[leader].unit.speed:
        unit["speed"] = int(_top_speed(built))
    yield Change(("sides", side, "units", name), unit | ({} if leader else _start(reading, side, built, to)))
    if leader:
        yield from _joined(reading, side, name, leader)


def add_class(reading: Reading, side: str, name: str, title: str) -> Iterator[Change]:
    """A class with no figures yet, and one ship of it. Its empty mounts are mistakes, so that they are not missed."""
    mounts = [{"count": 1, "guns": 0, "arc": arc} for arc in ([-135, 135], [45, 315])]
    yield Change(("classes", name), {"title": title, "batteries": {"main": {"gun": {}, "mounts": mounts}}})
    start = _start(reading, side, {"max_speed": UNKNOWN_TOP_SPEED_KN}, None)
    unit = {"class": name, "title": _free_title(title, reading.table)} | start
    yield Change(("sides", side, "units", free_name(title, entries(reading.table, "sides", side, "units"))), unit)


def remove_unit(reading: Reading, side: str, unit: str) -> Iterator[Change]:
    """With all that names her. One that comes from a base, a sheet or the battle under a what-if is left out."""
    path = ("sides", side, "units", unit)
    if at(reading.written, (*reading.within, *path, "class")) is None:
        yield Change((*path, "present"), False)
        return
    yield from _left_line(reading, side, unit)
    yield Change(path)
    sketch = reading.sketch
    roster = sketch.rosters.get(side, {}) if sketch else {}
    names = {unit, *(name for name, ship in roster.items() if ship.entry == unit)}
    own = at(reading.written, reading.within)
    # From the last to the first, so that the places in a list stay true.
    mentions = [own for own in _mentions(own, (), side, names) if own[:4] != path]
    yield from map(Change, dict.fromkeys(reversed(mentions)))


def form_line(reading: Reading, side: str, unit: str, astern_of: str = "") -> Iterator[Change]:
    """Take station next astern of another unit or, with none, leave the line and stay where she is."""
    path, ships = ("sides", side, "units", unit), _ships(reading, side)
    if unit not in ships or astern_of not in {"", *ships.keys() - {unit}}:
        raise InputError("Only ships that are on the chart can be formed into a line.")
    is_same_line = bool(astern_of and ships[unit].squadron) and ships[unit].squadron == ships[astern_of].squadron
    yield from _left_line(reading, side, unit)
    if not astern_of:
        yield from _standing(path, ships[unit], reading)
        return
    yield from (Change((*path, key)) for key in ("position", "heading", "speed"))
    yield from _joined(reading, side, unit, astern_of, is_moved=is_same_line)


def _ships(reading: Reading, side: str) -> dict[str, Ship]:
    """The first ship of each entry."""
    roster = reading.sketch.rosters.get(side, {}) if reading.sketch else {}
    units = entries(reading.table, "sides", side, "units")
    firsts = {ship.entry: ship for ship in reversed(roster.values())}
    return {name: firsts[name] for name in units if name in firsts}


def _joined(reading: Reading, side: str, unit: str, leader: str, is_moved: bool = False) -> Iterator[Change]:
    squadrons = entries(reading.table, "sides", side, "squadrons")
    if name := _ships(reading, side)[leader].squadron:
        line = [own for own in squadrons[name]["line"] if not (is_moved and own == unit)]
        line.insert(line.index(leader) + 1, unit)
        yield Change(("sides", side, "squadrons", name, "line"), line)
    else:
        yield Change(("sides", side, "squadrons", free_name(f"{leader} line", squadrons)), {"line": [leader, unit]})


def _left_line(reading: Reading, side: str, unit: str) -> Iterator[Change]:
    """If she was the guide, the next astern leads from where she is. A line of one that says nothing else goes."""
    ships = _ships(reading, side)
    for name, squadron in entries(reading.table, "sides", side, "squadrons").items():
        if isinstance(line := squadron.get("line"), list) and unit in line:
            rest, path = [own for own in line if own != unit], ("sides", side, "squadrons", name)
            is_plain = at(reading.written, (*reading.within, *path)) == {"line": line} == squadron
            is_spent = len(rest) == 1 and is_plain and not any(_mentions(reading.table, (), side, {name}))
            yield Change((*path, "line"), rest) if rest and not is_spent else Change(path)
            if rest and line[0] == unit and rest[0] in ships:
                yield from _standing(("sides", side, "units", rest[0]), ships[rest[0]], reading)


def _standing(path: KeyPath, ship: Ship, reading: Reading) -> Iterator[Change]:
    """What a ship on station takes from her guide, as keys of her own."""
    guide = entries(reading.table, "sides", str(path[1]), "units")[ship.anchor]
    taken = {key: guide[key] for key in ("heading", "speed", "pace", "arrives") if key in guide}
    for key, value in ({"position": [*map(tidy, ship.position_yd)]} | taken).items():
        if at(reading.table, (*path, key)) is None:
            yield Change((*path, key), value)


def _start(reading: Reading, side: str, built: Table, to: Spot | None) -> Table:
    if reading.sketch and not reading.sketch.rules.map:
        return {}
    friends = [ship for ship in _ships(reading, side).values() if ship.unit.present]
    others = [
        ship for name in entries(reading.table, "sides") if name != side for ship in _ships(reading, name).values()
    ]
    place = [*entries(reading.table, "sides")].index(side) if side in entries(reading.table, "sides") else 0
    units = entries(reading.table, "sides", side, "units")
    if to is None and friends:
        xs, y = [ship.position_yd[0] for ship in friends], friends[0].position_yd[1]
        is_west = others[0].position_yd[0] > xs[0] if others else place == 0
        to = min(xs) - BETWEEN_COLUMNS_YD if is_west else max(xs) + BETWEEN_COLUMNS_YD, y
    elif to is None:
        # Ships whose classes are unfinished are not on the chart yet, and she must not start on top of one.
        away = 1 if place else -1
        x, y = others[0].position_yd if others else (0, 0)
        x += away * BETWEEN_COLUMNS_YD * sum("position" in unit for unit in units.values())
        types = [at(reading.table, ("classes", ship.unit.class_name, "type")) for ship in others]
        range_yd = CARRIERS_RANGE_YD if "carrier" in [built.get("type"), *types] else OPENING_RANGE_YD
        to = x + away * range_yd * bool(others or place), y
    start = {"position": [*map(tidy, to)], "heading": units[friends[0].anchor].get("heading", 0) if friends else 0}
    return start | ({"speed": speed} if (speed := int(SHARE_OF_TOP_SPEED * _top_speed(built))) else {})


def _rate(built: Table) -> str:
    """Battleships and battlecruisers fight in one line, and so do all kinds of cruiser."""
    return str(built.get("type")).replace("battlecruiser", "battleship").rpartition("-")[2]


def _top_speed(built: Table) -> float:
    with suppress(ValueError):
        return measure(built.get("max_speed"), "kn")
    return 0


def _free_title(title: str, table: Table) -> str:
    """A catalogue's "Monmouth class (Monmouth, Kent, Cornwall)" gives each of those in turn, and then numbers."""
    taken = [unit.get("title") for unit in all_units(table)]
    stem, ships = re.sub(r"( class\b| \().*", "", title), re.findall(r" class\b.*\((.*)\)$", title)
    titles = [
        *(ship for own in ships for ship in own.split(", ") if not ship[-1:].isdigit()),
        stem,
        *(f"{stem} {number}" for number in range(2, len(taken) + 2)),
    ]
    return next(own for own in titles if own not in taken)


def _mentions(node: Any, path: KeyPath, side: str, names: set[str]) -> Iterator[KeyPath]:
    """The keys, items, orders and records that would mean nothing without these units."""
    full, local = {f"{side}.{name}" for name in names}, path[2:] if path[:1] == ("variants",) else path
    key = next((own for own in reversed(path) if isinstance(own, str)), "")
    if len(local) == 4 and local[:3] == ("sides", side, "units") and local[3] in names:
        yield path
    elif len(local) == 2 and local[0] == "history":
        if any(term.strip().startswith(f"{name}.") for term in key.split("+") for name in full):
            yield path
    elif isinstance(node, dict | list):
        for inner, own in node.items() if isinstance(node, dict) else enumerate(node):
            yield from _mentions(own, (*path, inner), side, names)
    elif local[:1] == ("sources",):
        if key == "covers" and any(f"{node}.".startswith(f"sides.{side}.units.{name}.") for name in names):
            yield path
    elif node in full or (node in names and side in local[:3]):
        if key in _CONDITIONS:
            yield path[:-2]
        elif key in _NAMING_KEYS:
            yield path[:-1] if key == "unit" else path
