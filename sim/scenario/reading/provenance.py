"""Which inputs are no longer what their sources, or the battle's record, were written about."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from sim.families.gunnery.keys import Gun
from sim.scenario.loading import load_class
from sim.scenario.reading.files import Table, bundled, catalogue
from sim.scenario.reading.inheritance import file_layers
from sim.scenario.reading.namesakes import lineage, over_catalogue
from sim.scenario.reading.overlays import Layer, flattened, keys_held, leaves
from sim.scenario.reading.resolving import from_layers
from sim.scenario.reading.validation import validated
from sim.scenario.schema.classes import UnitClass
from sim.scenario.schema.scenario import Scenario
from sim.values.errors import InputError, KeyPath, dotted
from sim.values.fields import Source

# A figure that differs in the battle as it was fought, as for a ship that was refitted.
AS_FOUGHT = "differs from its source"
# Ends the words for a change that came with a source of its own.
SOURCED = ", with a source"
BY_A_VARIANT = "changed by the variant"
_BY_THE_USER = "changed by the user"
_NOT_INPUTS = ("title", "format", "variants", "history", "sources")

Covers = dict[str, Source]  # by dotted key
Entry = TypeVar("Entry")
Part = UnitClass | Gun


def covers_of(scenario: Scenario) -> Covers:
    """Of two sources for one key the outer counts, since a class knows what it has changed in its gun."""
    holders: dict[str, Mapping[str, Source]] = {}
    for name, built in scenario.classes.items():
        guns = {battery: own.gun for battery, own in built.batteries.items() if own.gun}
        holders |= {f"classes.{name}.batteries.{battery}.gun.": gun.sources for battery, gun in guns.items()}
        holders[f"classes.{name}."] = built.sources
    holders[""] = scenario.sources
    return {within + key: own for within, sources in holders.items() for own in sources.values() for key in own.covers}


def nearest_above(key: str, table: Mapping[str, Entry]) -> Entry | None:
    """The entry that names a dotted key, or a table that holds it, most closely."""
    while key and key not in table:
        key = key.rpartition(".")[0]
    return table.get(key)


def changes_in(scenario: Scenario) -> dict[str, str]:
    """Each dotted key that has been changed, and by whom, in words."""
    layers = scenario._layers
    if stored := [layer.changes for layer in layers if layer.changes is not None]:
        return dict(stored[-1])
    original, covers = _original(scenario), covers_of(scenario)
    later, old_covers = [layer for layer in layers if layer not in original._layers], covers_of(original)
    has_record = any("history" in layer.table or layer.is_bundled for layer in layers)
    # What was written with the record is the battle as it was fought, whoever wrote it.
    as_fought = original.classes if has_record else {}
    unvouched = {
        path: AS_FOUGHT if path[1] in as_fought else _by_whom(layers, path, is_certain=False)
        for path in _unvouched(scenario, covers)
    }
    changes = dict(unvouched)
    for path in _differences(original, scenario):
        source = nearest_above(dotted(path), covers)
        is_sourced = path not in unvouched and source not in (None, nearest_above(dotted(path), old_covers))
        changes[path] = _by_whom(later, path, is_certain=True) + SOURCED * is_sourced
    by_key = {dotted(path): words for path, words in changes.items()}
    if scenario._plugins:
        by_key["plugins"] = f"{_BY_THE_USER} (--plugin)"
    return by_key | changes_asked({"rules": any(layer.origin.endswith(", --rules") for layer in layers)})


def changes_asked(arguments: Mapping[str, Any]) -> dict[str, str]:
    """As much of `changes_in` as a question's `set` and `rules` tell."""
    changes = {
        key: f"{_BY_THE_USER} (--set)" for key in arguments.get("set") or () if key.split(".")[0] not in _NOT_INPUTS
    }
    return changes | ({"rules": f"{_BY_THE_USER} (--rules)"} if arguments.get("rules") else {})


def departures(scenario: Scenario) -> list[str]:
    """The keys in which a scenario differs from the battle that its `history` records."""
    if not scenario._plugins and all(layer.is_bundled and not layer.variant for layer in scenario._layers):
        return []
    changes = changes_in(scenario)
    keys = [key for key, words in changes.items() if words != AS_FOUGHT]
    return [key for key in keys if not (key.startswith("rules.") and "rules" in changes)]


def _differences(original: Scenario, scenario: Scenario) -> Iterator[KeyPath]:
    """A class that is new shows as a change in the units that are of it."""
    before, after = ({}, {}) if original is scenario else (_figures(original), _figures(scenario))
    for path, value in after.items():
        if before.get(path) != value and (path[0] != "classes" or path[1] in original.classes):
            yield path
    # A list that is cut short, as of orders, leaves no figure behind to differ.
    yield from (path for path in before if isinstance(path[-1], int) and path not in after and (*path[:-1], 0) in after)


def _original(scenario: Scenario) -> Scenario:
    """The battle as it stood when its record or its sources were written. A copy's original is the bundled one."""
    layers = scenario._layers
    files = [layer for layer in layers if layer.file]
    if not any(layer.is_bundled for layer in files):
        written = flattened(files)
        for path in bundled("scenario").values() if "history" in written else ():
            if _bundled_history(path) == written["history"]:
                return from_layers(file_layers("scenario", path), scenario._plugins)
    ends = [end for end, layer in enumerate(files, start=1) if layer.is_bundled][-1:]
    ends += [end for key in ("history", "sources") for end, own in enumerate(files, start=1) if key in own.table]
    for end in range(ends[0] if ends else len(files), len(layers)):
        with suppress(InputError):  # A base need not be whole.
            return from_layers(layers[:end], scenario._plugins)
    return scenario


@cache
def _bundled_history(path: Path) -> Table | None:
    return flattened(file_layers("scenario", path)).get("history")


def _figures(model: BaseModel) -> dict[KeyPath, Any]:
    """A list of tables is taken table by table, as a report shows it."""
    figures: dict[KeyPath, Any] = {}
    for path, value in leaves(model.model_dump(warnings=False)):
        if path[0] in _NOT_INPUTS or path[-1] == "title" or "sources" in path[2::3]:
            continue
        if isinstance(value, tuple) and value and isinstance(value[0], dict):
            figures |= {(*path, place): item for place, item in enumerate(value)}
        else:
            figures[path] = value
    return figures


def _by_whom(layers: Sequence[Layer], path: KeyPath, is_certain: bool) -> str:
    """The last layer that says most about a key. It must hold the key, unless one of them certainly changed it."""
    suspects = [layer for layer in reversed(layers) if layer.variant or not layer.is_bundled]
    layer = max(suspects, key=lambda layer: keys_held(layer.table, path), default=None)
    if layer is None or not (is_certain or keys_held(layer.table, path) == len(path)):
        return AS_FOUGHT
    if layer.variant:
        return f"{BY_A_VARIANT} {layer.variant}"
    return f"{_BY_THE_USER} ({layer.file.name if layer.file else layer.origin.rpartition(', ')[2]})"


def _unvouched(scenario: Scenario, covers: Covers) -> Iterator[KeyPath]:
    """Figures of classes and guns that would be credited to a source which was written for another value."""
    known = over_catalogue(flattened(scenario._layers).get("classes", {}))
    for name, built in scenario.classes.items():
        ancestors = [scenario.classes[own] for own in reversed(lineage(name, known)[1:]) if own in scenario.classes]
        yield from _unlike(built, ancestors, ("classes", name), covers)
        for battery_name, battery in built.batteries.items():
            guns = [own.batteries[battery_name].gun for own in ancestors if battery_name in own.batteries]
            if battery.gun:
                within = ("classes", name, "batteries", battery_name, "gun")
                yield from _unlike(battery.gun, [gun for gun in guns if gun], within, covers)


def _unlike(part: Part, ancestors: Sequence[Part], within: KeyPath, covers: Covers) -> Iterator[KeyPath]:
    """A source vouches for the figures of the entry that first had it: the catalogue's, or the farthest ancestor."""
    credited = [
        (path, value, nearest_above(dotted((*within, *path)), covers)) for path, value in _figures(part).items()
    ]
    for source in part.sources.values():
        vouched = _in_catalogue("guns" if isinstance(part, Gun) else "classes", source)
        vouched = vouched or [_figures(own) for own in ancestors if source in own.sources.values()][:1]
        for path, value, credit in credited if vouched else ():
            if credit is source and all(own.get(path) != value for own in vouched):
                yield (*within, *path)


def _in_catalogue(shelf: str, source: Source) -> list[dict[KeyPath, Any]]:
    """The figures of each entry that has this source."""
    written = {"covers": [*source.covers], "source": source.source, "grade": source.grade}
    names = [name for name, entry in catalogue()[shelf].items() if written in entry.get("sources", {}).values()]
    return [_catalogue_figures(shelf, name) for name in names]


@cache
def _catalogue_figures(shelf: str, name: str) -> dict[KeyPath, Any]:
    return _figures(load_class(name) if shelf == "classes" else validated(Gun, catalogue()[shelf][name]))
