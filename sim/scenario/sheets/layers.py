"""Classes and orders of battle from sheets, a row each, as layers under the scenario file that names them."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from sim.scenario.plugins.schema import Schema
from sim.scenario.reading.fence import check_within
from sim.scenario.reading.files import Table, catalogue
from sim.scenario.reading.kept import first_classes
from sim.scenario.reading.overlays import Layer, blame, flattened
from sim.scenario.sheets.cells import Key, key_of, value_of
from sim.scenario.sheets.grids import Column, Grid, plain, read_grid, spelt_as
from sim.scenario.sheets.workbooks import file_and_sheet
from sim.values import limits
from sim.values.errors import MOST_CHOICES_LISTED, InputError, KeyPath, dotted, nearest, shown, unknown

SHEETS = "sheets"
NAME, SIDE = "name", "side"
# The columns that say whose row it is.
_LABELS = {"classes": (NAME,), "units": (SIDE, NAME)}
_ALIASES = {"east": "position.0", "north": "position.1", "lat": "position.lat", "lon": "position.lon"}


def with_sheets(files: list[Layer], schema: Schema) -> list[Layer]:
    """Put each file's sheets just under it, so that the file may amend their rows."""
    layers: list[Layer] = []
    for file in files:
        table = dict(file.table)
        for kind, path in _named_sheets(table.pop(SHEETS, {}), file):
            layers.append(_Sheet(kind, path, [*(layer.table for layer in layers), table], schema).layer())
        layers.append(file._replace(table=table))
    _refuse_stray_sides(layers)
    return layers


def _refuse_stray_sides(layers: list[Layer]) -> None:
    """One slip in a sheet's `side` would turn a ship on her friends, so a third side must be seen to be meant."""
    if not any(layer.places for layer in layers):
        return
    table = flattened(layers)
    sizes = {side: size for side in _at(table, ("sides",)) if (size := len(_at(table, ("sides", side, "units"))))}
    named = {side for layer in layers if not layer.places for side in _at(layer.table, ("sides",))}
    if len(sizes) > 2 and (unnamed := [side for side in sizes if side not in named]):
        others = {side: [other for other in sizes if other != side] for side in unnamed[:MOST_CHOICES_LISTED]}
        stray = min(reversed(others), key=lambda side: (not nearest(side, others[side]), sizes[side]))
        lines = " and ".join(f'[sides."{side}"]' for side in others)
        raise InputError(
            f"{blame(layers, ('sides', stray))}: {unknown(SIDE, stray, others[stray])}. "
            f"If the battle has {len(sizes)} sides, add {lines} at the end of {layers[-1].origin}"
        )


def _named_sheets(sheets: object, file: Layer) -> Iterator[tuple[str, Path]]:
    if not isinstance(sheets, dict):
        raise InputError(f'{file.origin}: {SHEETS}: must be a table, as in {SHEETS}.classes = "ships.csv"')
    for kind in sheets.keys() - _LABELS.keys():
        raise InputError(f"{file.origin}: {SHEETS}: {unknown('key', kind, _LABELS)}")
    for kind in filter(sheets.__contains__, _LABELS):
        names = sheets[kind] if isinstance(sheets[kind], list) else [sheets[kind]]
        if len(names) > limits.SHEETS:
            raise InputError(f"{file.origin}: {SHEETS}.{kind}: is past the limit of {limits.SHEETS} files")
        for name in names:
            path = (file.file or Path()).parent / str(name)
            check_within(path)
            if not isinstance(name, str) or not os.path.isfile(file_and_sheet(path)[0]):  # noqa: PTH113  as in `locate`
                problem = f"there is no file {shown(name)}; a path starts from this file's folder"
                raise InputError(f"{file.origin}: {SHEETS}.{kind}: {problem}")
            yield kind, path


class _Sheet:
    def __init__(self, kind: str, path: Path, others: list[Table], schema: Schema) -> None:
        # A row takes its spelling only from the first catalogue, so that a later one cannot rename a user's class.
        first = {name: table for name, table in catalogue()["classes"].items() if name in first_classes()}
        self.kind, self.schema, self.others = kind, schema, [catalogue() | {"classes": first}, *others]
        self.grid: Grid = read_grid(path, self._is_heading, limits.UNITS, limits.FILE_BYTES)
        self.table: Table = {}
        self.places: dict[KeyPath, str] = {}
        self._spellings: dict[KeyPath, dict[str, str]] = {}

    def layer(self) -> Layer:
        keys = self._keys()
        labels = [[key.path for key in keys].index((label,)) for label in _LABELS[self.kind]]
        # Every row is named first, since a class may extend one that is further down.
        entries = {row: self._entry(row, labels) for row in self.grid.rows}
        for row, cells in self.grid.rows.items():
            values: dict[KeyPath, Any] = {}
            for index, (cell, key, column) in enumerate(zip(cells, keys, self.grid.columns, strict=True)):
                self.places[(*entries[row], *key.path)] = self.grid.place(row, column)
                if cell and index not in labels:
                    values[key.path] = self._value(row, cell, key, column)
            name, under = cells[labels[-1]], self.others[:-1]
            if name != _as_name(name) and not any(_at(table, entries[row]) for table in under):
                values.setdefault(("title",), name)
            _at(self.table, entries[row]).update(self._nested(values, entries[row]))
        return Layer(str(self.grid.path), self.table, self.grid.path, self.places)

    def _key(self, heading: str) -> Key:
        if plain(heading) in _LABELS[self.kind]:
            return Key((plain(heading),), [str])
        if self.kind == "classes":
            return key_of(self.schema.unit_class, heading)
        return key_of(self.schema.unit, _ALIASES.get(plain(heading), heading))

    def _is_heading(self, heading: str) -> bool:
        try:
            return bool(self._key(heading))
        except ValueError:
            return False

    def _keys(self) -> list[Key]:
        for label in _LABELS[self.kind]:
            if label not in (plain(column.name) for column in self.grid.columns):
                raise self.grid.fault(None, None, f"has no column {label!r}; add one, or give one that heading")
        keys: dict[KeyPath, Key] = {}
        for column in self.grid.columns:
            try:
                key = self._key(column.name)
                if key.path in keys:
                    raise ValueError(f"is a second column for {dotted(key.path)}; remove one")
            except ValueError as error:
                raise self.grid.fault(None, column, error) from None
            keys[key.path] = key
        return [*keys.values()]

    def _entry(self, row: int, labels: list[int]) -> KeyPath:
        """Make a row's empty table, and say where it is."""
        path: KeyPath = ()
        node = self.table
        for shelf, index in zip(("classes",) if self.kind == "classes" else ("sides", "units"), labels, strict=True):
            cell, column = self.grid.rows[row][index], self.grid.columns[index]
            if not cell:
                raise self.grid.fault(row, column, "is empty; fill it in on every row")
            name = self._spelt(cell, (*path, shelf))
            path = (*path, shelf, name)
            if index == labels[-1] and path in self.places:
                raise self.grid.fault(row, column, f"{shown(cell)} is on {self.places[path]} too; rename one")
            self.places.setdefault(path, self.grid.place(row))
            node = node.setdefault(shelf, {}).setdefault(name, {})
        return path

    def _spelt(self, name: str, shelf: KeyPath) -> str:
        """A name as it was first written, so that "Blue" and "blue" are one side."""
        if shelf not in self._spellings:
            known: Iterable[str] = (name for table in reversed(self.others) for name in _at(table, shelf))
            self._spellings[shelf] = {plain(name): name for name in known}
        if any(name in _at(table, shelf) for table in self.others):
            return name
        return self._spellings[shelf].setdefault(plain(_as_name(name)), _as_name(name))

    def _value(self, row: int, cell: str, key: Key, column: Column) -> Any:
        if key.path in (("class",), ("base",)):
            name = self._spelt(cell, ("classes",))
            is_known = any(name in _at(table, ("classes",)) for table in (self.table, *self.others))
            return name if is_known else spelt_as(name, catalogue()["classes"])
        if key.path[-2:] == ("gun", "base"):
            return self._spelt(cell, ("guns",))
        try:
            return value_of(cell, key, column, self.grid)
        except ValueError as error:
            raise self.grid.fault(row, column, error) from None

    def _nested(self, values: dict[KeyPath, Any], within: KeyPath) -> Any:
        """Tables and lists, from values by their paths."""
        if () in values:
            if len(values) > 1:
                raise InputError(f"{self.grid.path}, {self.places[within]}: is given in parts too; empty one or other")
            return values[()]
        parts: dict[Any, dict[KeyPath, Any]] = {}
        for (first, *rest), value in values.items():
            parts.setdefault(first, {})[tuple(rest)] = value
        table = {key: self._nested(part, (*within, key)) for key, part in parts.items()}
        if not any(isinstance(key, int) for key in table):
            return table
        for gap in sorted(set(range(len(table))) - table.keys()):
            sheet = Layer(str(self.grid.path), {}, places=self.places)
            raise InputError(f"{sheet.at((*within, gap))}: {dotted((*within, gap))}: is missing; fill it in")
        return [table[index] for index in range(len(table))]


def _as_name(text: str) -> str:
    """Jeanne d'Arc is Jeanne-dArc, and St. Vincent is St-Vincent."""
    return "-".join(re.sub(r"[.'\N{RIGHT SINGLE QUOTATION MARK}]", "", text).split())


def _at(table: Any, path: KeyPath) -> Table:
    """The table at `path`, or an empty one. What stands in its way is reported when the scenario is checked."""
    for key in path:
        table = table.get(key) if isinstance(table, dict) else None
    return table if isinstance(table, dict) else {}
