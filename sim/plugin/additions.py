"""What a set of plugins adds to a battle: its parts, and its events, weapons and causes of loss."""

from collections.abc import Iterator, Mapping
from functools import cache
from inspect import get_annotations
from typing import Any, NamedTuple

from sim.core import damage, events, tickets
from sim.core.constants import Constants
from sim.core.names import Declared, Known
from sim.core.parts import Part, declared_parts, part_from
from sim.core.records import DeclarationError, Record, fields_of
from sim.plugin.declaring import Battle, Dice, Provision, Weapon
from sim.plugin.native import CONSTANTS, PROVISION, SHARED, PluginBattleType, battle_type_of
from sim.scenario.plugins.declarations import classes_in
from sim.scenario.plugins.needs import how_to_give
from sim.scenario.plugins.plugin import Code, Plugin, Plugins, part_of
from sim.scenario.plugins.schema import refuse_clashes
from sim.values.errors import PluginError

_KINDS: dict[str, type[Declared]] = {
    "event": events.Event,
    "weapon": tickets.Weapon,
    "cause": damage.Cause,
    "stream of dice": Dice,
}
_READ_BY_EMIT = ("tape", "empty_tape")
_NUMBERS = (int, float, bool)


class Additions(NamedTuple):
    parts: Mapping[str, Part]  # the built-in ones first
    own_parts: Mapping[Plugin, Mapping[str, Part]]
    battle_types: Mapping[Plugin, PluginBattleType]
    declared: Known

    @property
    def known(self) -> Known:
        return {**Declared.by_number, **self.declared}


@cache
def additions_of(plugins: Plugins) -> Additions:
    """Raises `PluginError` for a mistake in any, or if one is only described."""
    own_parts = {plugin: _parts_in(code_of(plugin)) for plugin in plugins}
    for plugin, own_part in own_parts.items():
        refuse_clashes("part", [*SHARED, *_READ_BY_EMIT], ((plugin, ("Battle", name)) for name in own_part))
    declared = [(plugin, own) for plugin in plugins for own in _declared_in(code_of(plugin))]
    for noun, kind in _KINDS.items():
        taken = [own.name for own in kind.all()] + ["note"] * (noun == "event")  # The umpire may not be loaded yet.
        refuse_clashes(noun, taken, ((plugin, (own.name,)) for plugin, own in declared if isinstance(own, kind)))

    names = [*fields_of(Constants), *(name for plugin in plugins for name in plugin.constants)]
    constants = type("Constants", (Record,), {"__annotations__": dict.fromkeys(names, float)})
    parts = declared_parts() | {CONSTANTS: Part(constants, False, "fixed"), PROVISION: Part(Provision, False, "reset")}
    parts |= {part_of(plugin.name, name): part for plugin in plugins for name, part in own_parts[plugin].items()}
    types = {own: battle_type_of(parts, {name: part_of(own.name, name) for name in own_parts[own]}) for own in plugins}
    return Additions(parts, own_parts, types, {own: own for _, own in declared})


def code_of(plugin: Plugin) -> Code:
    if not plugin.code:
        raise PluginError(f"this scenario needs the plugin {plugin.stamp} to be fought; {how_to_give(plugin.name)}")
    return plugin.code


def _parts_in(code: Code) -> dict[str, Part]:
    parts, classes = {}, classes_in(code)
    for name, own in classes.items():
        if issubclass(own, Battle) != (name == "Battle"):
            raise code.source.fault(code.source.line_of(name), "declare the parts in `class Battle(plugin.Battle)`")
        if issubclass(own, Record):
            _check_record(code, name, own)
    for name, annotation in get_annotations(classes.get("Battle", Battle)).items():
        part = parts[name] = part_from(annotation)
        if name.startswith("_") or not (_is_record(part.kind) or (part.is_rows and part.kind in _NUMBERS)):
            problem = f"the part `{name}` must be a `Record`, or `Rows` of records or numbers, and not start with _"
            raise code.source.fault(code.source.line_of("Battle", name), problem)
    return parts


def _check_record(code: Code, name: str, record: type[Record]) -> None:
    for field, kind in get_annotations(record).items():
        with code.source.blaming(name, field):
            try:
                _ = Part(type(name, (Record,), {"__annotations__": {field: kind}}), False, "reset").dtype
            except (KeyError, TypeError):
                raise DeclarationError(f"{name}.{field} must be float, int, bool, an IntEnum or a Record") from None
    with code.source.blaming(name):
        if not fields_of(record):
            raise DeclarationError(f"{name} has no fields; give each its kind, as in `blows: int = 0`")


def _is_record(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Record)


def _declared_in(code: Code) -> Iterator[Declared]:
    """A rule can name only what is global, or in a tuple that is."""
    values = vars(code.module).values()
    found = [own for value in values for own in (value if isinstance(value, tuple) else [value])]
    found += [own.cause for own in found if isinstance(own, Weapon)]
    return iter({id(own): own for own in found if isinstance(own, Declared)}.values())
