"""Follows `base` keys: scenario files, rulesets, classes and guns."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from pathlib import Path
from typing import Any

from sim.scenario.coasts.geojson import with_file_read
from sim.scenario.plugins.needs import check_needs
from sim.scenario.plugins.plugin import Plugins
from sim.scenario.plugins.schema import schema_of
from sim.scenario.reading.files import DATA, Shelf, Table, catalogue, classes_by_ship, label, locate, read_toml
from sim.scenario.reading.namesakes import over_catalogue, starts_afresh
from sim.scenario.reading.overlays import Layer, flattened, merged
from sim.scenario.sheets.layers import with_sheets
from sim.values import limits
from sim.values.errors import BadKeyError, InputError, KeyPath, shown, unknown
from sim.values.memo import remembered

STANDARD_RULES = "standard"


class KeptRuleset(str):
    """A ruleset file's path, with what the file held when some results were stored."""

    table: Table

    @classmethod
    def of(cls, path: str, table: Table) -> "KeptRuleset":
        kept = cls(path)
        kept.table = table
        return kept

    def __str__(self) -> str:
        return self


class RulesetFile(str):
    """A ruleset file's path. It is read once, so that an edit cannot reach a loaded scenario or half a study."""

    @cached_property
    def layers(self) -> list[Layer]:
        return file_layers("ruleset", locate("ruleset", self))


_rulesets_named: ContextVar[dict[tuple[str, Path], RulesetFile]] = ContextVar("rulesets_named")


@contextmanager
def rulesets_read_once() -> Iterator[None]:
    """Within this a ruleset's name keeps its first meaning, though each point of a study names it again."""
    token = _rulesets_named.set({})
    try:
        yield
    finally:
        _rulesets_named.reset(token)


def ruleset_file(name: str | os.PathLike[str], folder: Path = Path()) -> RulesetFile:
    """The ruleset with this bundled name, or at this path from `folder`."""
    named, key = _rulesets_named.get({}), (os.fspath(name), folder)
    if key not in named:
        named[key] = RulesetFile(locate("ruleset", name, folder).absolute())
    return named[key]


def file_layers(shelf: Shelf, path: Path, plugins: Plugins = ()) -> list[Layer]:
    """A file and all that it amends, the deepest base first."""
    layers: list[Layer] = []
    visited: list[Path] = []
    next_path: Path | None = path
    while next_path is not None:
        path, next_path = next_path, None
        if path.resolve() in visited or len(visited) > limits.INHERITANCE_DEPTH:
            chain = [*(layer.origin for layer in layers), label(path)]
            raise InputError(f"{layers[-1].origin}: base: {_endless(chain)}")
        visited.append(path.resolve())
        table = read_toml(path)
        try:
            if "base" in table:
                with _naming_base(shelf, table["base"], ("base",)):
                    next_path = locate(shelf, table.pop("base"), path.parent)
            elif shelf == "ruleset" and path != locate(shelf, STANDARD_RULES):
                next_path = locate(shelf, STANDARD_RULES)
            layers.append(Layer(label(path), anchored(table, path.parent), path, is_bundled=path.is_relative_to(DATA)))
        except BadKeyError as error:
            raise error.blamed_on(label(path)) from None
    if shelf == "ruleset":
        return layers[::-1]
    check_needs(layers, plugins)  # before a sheet is refused for a column that one of them would add
    return with_sheets(layers[::-1], schema_of(plugins))


def anchored(table: Table, folder: Path, within: KeyPath = ()) -> Table:
    """Find each ruleset's file and read each coast's, while the folder that a path starts from is still known."""
    rules, variants, lands = table.get("rules"), table.get("variants"), table.get("land")
    if isinstance(lands, dict):
        read = {name: with_file_read(land, folder, (*within, "land", name)) for name, land in lands.items()}
        table = table | {"land": read}
    if isinstance(rules, dict) and "base" in rules and not isinstance(rules["base"], KeptRuleset):
        with _naming_base("ruleset", rules["base"], (*within, "rules", "base")):
            table = merged(table, {"rules": {"base": ruleset_file(rules["base"], folder)}})
    if isinstance(variants, dict) and not within:
        tables = {name: variant for name, variant in variants.items() if isinstance(variant, dict)}
        table = merged(
            table, {"variants": {name: anchored(tables[name], folder, ("variants", name)) for name in tables}}
        )
    return table


def ruleset_layers(scenario: Table) -> list[Layer]:
    """The ruleset files that lie under a scenario's own `rules` table."""
    base = table_at(scenario, ("rules",)).get("base", STANDARD_RULES)
    if isinstance(base, KeptRuleset):
        return [Layer(base, {"rules": base.table})]
    file = base if isinstance(base, RulesetFile) else ruleset_file(base)
    return [layer._replace(table={"rules": layer.table}) for layer in file.layers]


def resolved_classes(own: Table, wanted: list[str]) -> Table:
    """The `wanted` classes and their ancestors, ancestors first, each with all that it inherits."""
    known = over_catalogue(own)
    resolved: dict[str, Table] = {}

    def resolve(name: str, descendants: list[str]) -> Table:
        if name not in resolved:
            table, inherited = table_at(known, (name,), within=("classes",)), None
            if (base := table.get("base")) is not None:
                chain = [*descendants, name]
                if not isinstance(base, str) or base not in known:
                    raise BadKeyError(("classes", name, "base"), unknown_class(base, known.keys() - {name}))
                if "base" not in own.get(name, ()) and starts_afresh(base, own):
                    inherited = resolved_classes({}, [base])[base]  # The catalogue means its own class of that name.
                elif base in chain or len(chain) > limits.INHERITANCE_DEPTH:
                    raise BadKeyError(("classes", name, "base"), _endless([*chain, base]))
                else:
                    inherited = resolve(base, chain)
            resolved[name] = _extended(inherited, table, ("classes", name))
        return resolved[name]

    for name in wanted:
        resolve(name, [])
    return resolved


def unknown_class(name: object, known: Iterable[str]) -> str:
    return unknown("class", name, known, classes_by_ship())


def table_at(table: Table, path: KeyPath, within: KeyPath = ()) -> Table:
    """The table at `path`, empty if there is none."""
    for depth, key in enumerate(path, start=1):
        table = table.get(str(key), {})
        if not isinstance(table, dict):
            raise BadKeyError((*within, *path[:depth]), f"must be a table, not {shown(table)}")
    return table


@remembered
def _extended(inherited: Table | None, own: Table, within: KeyPath) -> Table:
    """Merge a class over its base. A catalogue gun, or one that starts afresh, keeps nothing of the inherited one."""
    unit_class: Table = merged(inherited or {}, {key: value for key, value in own.items() if key != "base"})
    guns = catalogue()["guns"]
    for name in table_at(own, ("batteries",), within):
        gun = dict(table_at(own, ("batteries", name, "gun"), within))
        if (base := gun.pop("base", None)) is not None:
            if not isinstance(base, str) or base not in guns:
                raise BadKeyError((*within, "batteries", name, "gun", "base"), unknown("gun", base, guns))
            gun = merged(guns[base], gun)
        if base is not None or gun.get("afresh") is True:
            battery = unit_class["batteries"][name] | {"gun": gun}
            unit_class["batteries"] = unit_class["batteries"] | {name: battery}
    return unit_class


@contextmanager
def _naming_base(shelf: Shelf, name: Any, key: KeyPath) -> Iterator[None]:
    """Lay a failure to find a base at the door of its key."""
    if not isinstance(name, str):
        raise BadKeyError(key, f"must be the name or path of a {shelf}, not {shown(name)}")
    try:
        yield
    except InputError as error:
        raise BadKeyError(key, str(error)) from None


def _endless(chain: list[str]) -> str:
    if len(chain) > limits.INHERITANCE_DEPTH:
        return f"more than {limits.INHERITANCE_DEPTH} bases deep, which is the limit"
    return f"extends itself ({' -> '.join(chain)}); remove this `base`, or name another"


def with_inherited(table: Table, path: Sequence[str]) -> Table:
    """The scenario with whatever `path` leads into filled in from its ruleset or base class."""
    if path[0] == "rules":
        return dict(merged(flattened(ruleset_layers(table)), table))
    if path[0] == "classes":
        own = table_at(table, ("classes",))
        known = catalogue()["classes"] | own
        return {"classes": known | resolved_classes(own, [name for name in path[1:2] if name in known])}
    return table
