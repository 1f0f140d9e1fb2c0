"""From a name or a path, through its overlays, to a checked `Scenario`."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sim.scenario.cautions import giving as cautions
from sim.scenario.checks.dice import check_attacks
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

ScenarioSource = Scenario | str | os.PathLike[str]


def load(
    scenario: ScenarioSource,
    *,
    variant: str | Sequence[str] = (),
    rules: str | os.PathLike[str] | None = None,
    set: Mapping[str, Any] | None = None,
) -> Scenario:
    """Load a scenario by bundled name or path, or amend one that is already loaded.

    Later wins: the file's `base`, the file, each `variant`, `rules` (which replaces the whole `rules` table), and
    `set`, which maps dotted keys to values. Raises `InputError` for anything that cannot be used, and logs a warning
    for a key that can have no effect.
    """
    loaded = amended(scenario, variant, rules, set)
    if loaded is not scenario:
        cautions.consider(loaded)
    return loaded


def amended(
    scenario: ScenarioSource,
    variant: str | Sequence[str],
    rules: str | os.PathLike[str] | None,
    set: Mapping[str, Any] | None,
) -> Scenario:
    """`load`, with no warnings."""
    if isinstance(scenario, Scenario) and not (variant or rules or set):
        return scenario
    layers = (
        list(scenario._layers)
        if isinstance(scenario, Scenario)
        else file_layers("scenario", locate("scenario", scenario))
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
    return from_layers(layers)


def load_with_variants(source: ScenarioSource) -> Scenario:
    """Load a scenario, and make sure that each of its variants loads too."""
    with cautions.gathered():
        scenario = load(source)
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


def load_ruleset(name: str | os.PathLike[str]) -> Ruleset:
    layers = file_layers("ruleset", locate("ruleset", name))
    with blaming(layers):
        ruleset = validated(Ruleset, flattened(layers))
        check_attacks(ruleset, ())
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
