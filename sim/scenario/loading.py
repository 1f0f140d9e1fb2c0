"""From a name or a path, through its overlays, to a checked `Scenario`."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sim.scenario.cautions import giving as cautions
from sim.scenario.checks.dice import check_attacks
from sim.scenario.plugins.needs import check_needs
from sim.scenario.plugins.plugin import Plugins
from sim.scenario.plugins.running import plugins_at
from sim.scenario.plugins.schema import schema_of
from sim.scenario.plugins.source import PluginFiles
from sim.scenario.reading.files import Table, catalogue, composed, locate
from sim.scenario.reading.inheritance import (
    KeptRuleset,
    anchored,
    file_layers,
    resolved_classes,
    ruleset_file,
    ruleset_layers,
    table_at,
    with_inherited,
)
from sim.scenario.reading.kept import first_classes
from sim.scenario.reading.namesakes import starts_afresh
from sim.scenario.reading.overlays import Layer, flattened, merged, overlay_for, parse_path
from sim.scenario.reading.resolving import NAMED_TABLES, blaming, from_layers, variant_layer
from sim.scenario.reading.validation import validated
from sim.scenario.schema.classes import UnitClass
from sim.scenario.schema.ruleset import Ruleset
from sim.scenario.schema.scenario import Scenario
from sim.values.errors import BadKeyError, InputError, shown, unknown


@dataclass(frozen=True)
class WithPlugins:
    """A scenario that is yet to be loaded, and the plugins to load it with."""

    scenario: Scenario | str | os.PathLike[str]
    plugins: Plugins


ScenarioSource = Scenario | str | os.PathLike[str] | WithPlugins


def load(
    scenario: ScenarioSource,
    *,
    variant: str | Sequence[str] = (),
    rules: str | os.PathLike[str] | None = None,
    set: Mapping[str, Any] | None = None,
    plugins: PluginFiles = (),
) -> Scenario:
    """Load a scenario by bundled name or path, or amend one that is already loaded.

    Later wins: the file's `base`, the file, each `variant`, `rules` (which replaces the whole `rules` table), and
    `set`, which maps dotted keys to values. Raises `InputError` for anything that cannot be used, and logs a warning
    for a key that can have no effect.

    `plugins` are the paths of Python files of your own rules, which are run. The scenario keeps them when it is
    amended, unless it is given another of the same name.
    """
    loaded = amended(with_plugins(scenario, plugins_at(plugins)), variant, rules, set)
    if loaded is not scenario:
        cautions.consider(loaded)
    return loaded


def with_plugins(scenario: ScenarioSource, plugins: Plugins) -> ScenarioSource:
    if not plugins:
        return scenario
    scenario, held = _and_its_plugins(scenario)
    by_name = {plugin.name: plugin for plugin in (*held, *plugins)}
    return WithPlugins(scenario, tuple(by_name[name] for name in sorted(by_name)))


def _and_its_plugins(scenario: ScenarioSource) -> tuple[Scenario | str | os.PathLike[str], Plugins]:
    if isinstance(scenario, WithPlugins):
        return scenario.scenario, scenario.plugins
    return scenario, scenario._plugins if isinstance(scenario, Scenario) else ()


def amended(
    scenario: ScenarioSource,
    variant: str | Sequence[str],
    rules: str | os.PathLike[str] | None,
    set: Mapping[str, Any] | None,
) -> Scenario:
    """`load`, with no warnings."""
    scenario, plugins = _and_its_plugins(scenario)
    if isinstance(scenario, Scenario) and plugins == scenario._plugins and not (variant or rules or set):
        return scenario
    layers = (
        list(scenario._layers)
        if isinstance(scenario, Scenario)
        else file_layers("scenario", locate("scenario", scenario), plugins)
    )
    origin = layers[-1].origin
    for name in [variant] if isinstance(variant, str) else variant or ():
        # A what-if did not happen, so the record is not about it.
        layers = [*_without("history", layers), variant_layer(layers, composed(name), origin)]
    if rules is not None:
        layers = _without("rules", layers)
        base = rules if isinstance(rules, KeptRuleset) else ruleset_file(rules)
        layers.append(Layer(f"{origin}, --rules", {"rules": {"base": base}}))
    if set:
        if not isinstance(set, Mapping):
            raise InputError(f"set: must be a table of dotted keys and their values, not {shown(set)}")
        layers.append(_settings_layer(layers, set, f"{origin}, --set"))
    return from_layers(layers, plugins)


def as_what_if(scenario: Scenario) -> Scenario:
    """The same, without its history."""
    return from_layers(_without("history", [*scenario._layers]), scenario._plugins)


def load_with_variants(source: ScenarioSource, plugins: PluginFiles = ()) -> Scenario:
    """Load a scenario, and make sure that each of its variants loads too."""
    with cautions.gathered():
        scenario = load(source, plugins=plugins)
        for variant in scenario.variants:
            load(scenario, variant=variant)
    return scenario


def files_read(scenario: Scenario) -> list[Path]:
    """The scenario's own file, those that it amends, and its rulesets."""
    layers = [*scenario._layers, *ruleset_layers(flattened(scenario._layers))]
    return [layer.file for layer in layers if layer.file]


def name_of(scenario: Scenario) -> str:
    """Its bundled name, or its file's path."""
    return [layer.origin for layer in scenario._layers if layer.file][-1]


def load_ruleset(name: str | os.PathLike[str], plugins: Plugins = ()) -> Ruleset:
    layers = file_layers("ruleset", locate("ruleset", name))
    check_needs(layers, plugins)
    with blaming(layers):
        ruleset = validated(schema_of(plugins).ruleset, flattened(layers))
        check_attacks(ruleset, ())
    if not plugins:  # which may read any key
        cautions.consider_ruleset(ruleset, layers)
    return ruleset


def load_class(name: str) -> UnitClass:
    return validated(UnitClass, resolved_classes({}, [name])[name])


def _without(key: str, layers: list[Layer]) -> list[Layer]:
    return [layer._replace(table={name: part for name, part in layer.table.items() if name != key}) for layer in layers]


def _settings_layer(layers: list[Layer], settings: Mapping[str, Any], origin: str) -> Layer:
    table = flattened(layers)
    overlay: Table = {}
    for text, value in settings.items():
        path, before = parse_path(text), merged(table, overlay)
        with blaming([*layers, Layer(origin, overlay)]):
            current = with_inherited(before, path)
        with blaming([Layer(origin, {})]):
            _refuse_misspelt_names(current, path)
            overlay = merged(overlay, anchored(overlay_for(current, path, _plain(value)), Path()))
        if _reaches_into_later_class(path, before):
            overlay = merged({"classes": {path[1]: {"afresh": False}}}, overlay)
    return Layer(origin, overlay)


def _reaches_into_later_class(path: Sequence[str], table: Table) -> bool:
    """Keys set one by one adjust the catalogue's class, even if together they would make a whole one."""
    if path[0] != "classes" or len(path) < 3 or path[1] in first_classes() or path[1] not in catalogue()["classes"]:
        return False
    return not starts_afresh(path[1], table_at(table, ("classes",)))


def _plain(value: Any) -> Any:
    """A Python caller's value as TOML would give it."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.tolist() if hasattr(value, "tolist") else value


def _refuse_misspelt_names(table: Any, path: tuple[str, ...]) -> None:
    """A new side, unit, class or battery is set as a whole table, so that a slip of the finger cannot invent one."""
    for depth, key in enumerate(path[:-1]):
        if not isinstance(table, dict):
            return
        if depth % 2 and path[:depth:2] in NAMED_TABLES and key not in table:
            raise BadKeyError(path[: depth + 1], f"{unknown('name', key, table)} To add one, set its whole table.")
        table = table.get(key, {})
