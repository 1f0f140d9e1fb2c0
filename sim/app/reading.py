"""A battle's file as it stands: its scenario if it loads, and otherwise its mistakes and as much as can be drawn."""

from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path

import sim
from sim.app.folder import file_of, text_of
from sim.app.journal import version_of
from sim.app.overhearing import warnings_heard
from sim.app.toml_text import Change, apply
from sim.scenario.cautions.giving import gathered
from sim.scenario.reading.files import Table, catalogue, label, read_toml
from sim.scenario.reading.inheritance import (
    STANDARD_RULES,
    file_layers,
    resolved_classes,
    ruleset_layers,
    with_inherited,
)
from sim.scenario.reading.overlays import Layer, flattened, value_at
from sim.scenario.reading.resolving import from_layers, variant_layer, with_usual_light
from sim.scenario.schema.scenario import Scenario
from sim.scenario.sheets.workbooks import file_and_sheet
from sim.values.errors import BadKeyError, InputError, KeyPath

STAND_IN = "_"  # the unit that a side with none is lent, so that the other side can be drawn
MOST_PRUNINGS = 20
KEPT = 8

_latest: dict[tuple[str, str], "Reading"] = {}


@dataclass
class Reading:
    battle: str
    variant: str
    text: str
    written: Table = field(default_factory=dict)  # in this file alone
    table: Table = field(default_factory=dict)  # with all that it inherits, and the variant
    scenario: Scenario | None = None
    sketch: Scenario | None = None  # the scenario, less whatever is at fault
    mistakes: list[BadKeyError] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    others: dict[Path, object] = field(default_factory=dict)  # the files that it reads, and their states

    @property
    def version(self) -> str:
        return version_of(self.text)

    @property
    def stamp(self) -> str:
        """It changes with anything that could change the odds."""
        return version_of(repr((self.battle, self.variant, self.text, self.others)))

    @property
    def within(self) -> KeyPath:
        """Where in the file its edits go."""
        return ("variants", self.variant) if self.variant else ()

    @property
    def sound(self) -> Scenario:
        if self.scenario is None:
            raise InputError("The battle is not ready to fight. Mend what is marked under Set up.")
        return self.scenario


def at(node: object, path: KeyPath) -> object:
    return value_at(node, [*map(str, path)])


def entries(node: object, *path: str) -> dict[str, Table]:
    """The tables within a table, whatever a faulty file has in their place."""
    table = at(node, path)
    return {name: own for name, own in table.items() if isinstance(own, dict)} if isinstance(table, dict) else {}


def all_units(table: Table) -> list[Table]:
    return [unit for side in entries(table, "sides") for unit in entries(table, "sides", side, "units").values()]


def read(battle: str, variant: str = "") -> Reading:
    """A variant that the battle lacks, as after an undo, gives the battle itself."""
    path = file_of(battle)
    text, known = text_of(path), _latest.get((battle, variant))
    if known and known.text == text and all(_state(other) == state for other, state in known.others.items()):
        return known
    reading = Reading(battle, variant, text)
    try:
        _load(reading, path)
    except InputError as error:
        reading.mistakes = [error.fault or BadKeyError((), str(error))]
        reading.table = reading.written
    if text_of(path) != text:
        return read(battle, variant)
    for key in [*_latest][:-KEPT]:
        _latest.pop(key, None)
    if reading.sketch:  # One that cannot be drawn may lack a file, whose coming nothing here would notice.
        _latest[battle, variant] = reading
    return reading


def _load(reading: Reading, path: Path) -> None:
    reading.written = read_toml(path)
    layers = file_layers("scenario", path)
    reading.others = {other: _state(other) for other in _files_under(layers) if other != path}
    if reading.variant in entries(flattened(layers), "variants"):
        layers.append(variant_layer(layers, reading.variant, reading.battle))
    else:
        reading.variant = ""
    table = {key: own for key, own in flattened(layers).items() if not (reading.variant and key == "history")}
    reading.table = _with_all_inherited(table)
    with warnings_heard() as reading.warnings, suppress(InputError), gathered():
        reading.scenario = sim.load(path, variant=reading.variant or ())
    reading.sketch = reading.scenario or _sketched(deepcopy(table), reading.mistakes)
    if reading.sketch and isinstance(rules := reading.table.get("rules"), dict) and not reading.mistakes:
        rules["fire"] = reading.sketch.rules.fire  # which the classes may have decided
    if not (reading.scenario or reading.mistakes or _empty_sides(table)):
        sim.load(path, variant=reading.variant or ())  # to raise what only the files together show


def _files_under(layers: list[Layer]) -> list[Path]:
    """Its bases and their sheets, coasts and rulesets."""
    files = []
    for layer in layers:
        if layer.file:
            names = [land.get("file") for land in entries(layer.table, "land").values()]
            files += [file_and_sheet(layer.file)[0], *(layer.file.parent / str(name) for name in names if name)]
    with suppress(InputError):
        files += [layer.file for layer in ruleset_layers(flattened(layers)) if layer.file]
    return files


def _state(path: Path) -> object:
    with suppress(OSError, ValueError):
        status = path.stat()
        return status.st_mtime_ns, status.st_size
    return None


def _with_all_inherited(table: Table) -> Table:
    own, whole = entries(table, "classes"), dict(with_usual_light(table))
    with suppress(InputError):
        whole["rules"] = with_inherited(table, ("rules",))["rules"]
        whole["rules"] |= {"base": label(Path(whole["rules"].get("base", STANDARD_RULES)))}
    used = [unit.get("class") for unit in all_units(table)]
    whole["classes"] = classes = dict(own)
    for name in dict.fromkeys([*map(str, used), *own]):
        if name in own or name in catalogue()["classes"]:
            with suppress(InputError):
                classes[name] = resolved_classes(own, [name])[name]
    return whole


def _empty_sides(table: Table) -> list[str]:
    return [name for name, side in entries(table, "sides").items() if not side.get("units")]


def _sketched(table: Table, mistakes: list[BadKeyError]) -> Scenario | None:
    """Take out each key that the loader refuses, until it refuses none. So it finds more than the first mistake."""
    is_whole, pruned = True, list[KeyPath]()
    for _ in range(MOST_PRUNINGS):
        for side in _empty_sides(table):
            table["sides"][side]["units"] = {STAND_IN: {"class": _any_class(table), "position": [0, 0]}}
        try:
            return from_layers([Layer("", table)])
        except InputError as error:
            fault = error.fault or BadKeyError((), str(error))
        if not _is_echo(fault, table, pruned, is_whole):
            mistakes.append(fault)
        path = fault.path
        while path and at(table, path) is None:
            path = path[:-1]
        if not path:
            return None
        is_whole &= not isinstance(at(table, path), dict | list) and isinstance(path[-1], str)
        apply(table, Change(path))
        pruned.append(path)
        for key in () if is_whole else ("history", "sources", "victory"):
            table.pop(key, None)
    return None


def _is_echo(fault: BadKeyError, table: Table, pruned: list[KeyPath], is_whole: bool) -> bool:
    """Whether the fault may be only the lack of something that was taken out, or lies in a list that has shifted."""
    path, value = fault.path, at(table, fault.path)
    is_figure = value is not None and not isinstance(value, dict | list)
    for old in pruned:
        is_beside = path[: len(old) - 1] == old[:-1]
        if old[: len(path)] == path or (is_beside and (value is None or isinstance(old[-1], int))):
            return True
    may_name_it = path[:1] == ("sides",) and (not is_figure or "unknown" in fault.problem)
    return STAND_IN in path or ("covers" in path[3:] and bool(pruned)) or (may_name_it and not is_whole)


def _any_class(table: Table) -> object:
    """One that these rules can play, if the battle shows any."""
    ships = (name for name, built in catalogue()["classes"].items() if built.get("kind") == "ship")
    known = [*entries(table, "classes"), *catalogue()["classes"]]
    used = (unit.get("class") for unit in all_units(table) if "position" in unit)
    return next((name for name in used if name in known), next(ships))
