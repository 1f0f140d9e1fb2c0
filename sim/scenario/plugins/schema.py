"""The schema with some plugins' keys in it. Each table gets a subclass, so the built-in ones never change."""

from collections.abc import Iterable, Iterator
from copy import copy
from functools import cache, partial
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator, Field, create_model

from sim.families.constants import declared_constants
from sim.scenario.metrics import METRICS, NO_WINNER
from sim.scenario.plugins.plugin import Plugin, Plugins
from sim.scenario.schema.classes import UnitClass
from sim.scenario.schema.constants import read_constants
from sim.scenario.schema.forces import Side, Squadron, Unit
from sim.scenario.schema.ruleset import Ruleset
from sim.scenario.schema.scenario import Scenario
from sim.values.fields import Model, Name

_KEYS_OF_FILES = ("base", "sheets", "question", "scenario", "factors")
_COLUMNS = ("point", "run", "runs", "outcome", "end_reason", "unit_ticks", "error", "world", "variant", *NO_WINNER)


class Schema(NamedTuple):
    scenario: type[Scenario] = Scenario
    ruleset: type[Ruleset] = Ruleset
    unit_class: type[UnitClass] = UnitClass
    side: type[Side] = Side
    squadron: type[Squadron] = Squadron
    unit: type[Unit] = Unit


@cache
def schema_of(plugins: Plugins) -> Schema:
    """Raises `PluginError` if two declarations have one name."""
    if not plugins:
        return Schema()
    taken = [*(metric.name for metric in METRICS), *_COLUMNS]
    refuse_clashes("metric", taken, ((own, ("METRICS", metric.name)) for own in plugins for metric in own.metrics))
    constants = ((own, ("CONSTANTS", name)) for own in plugins for name in own.constants)
    refuse_clashes("constant", declared_constants(), constants)

    extended, added = (
        partial(_extended, plugins),
        {name: own.constants[name] for own in plugins for name in own.constants},
    )
    unit, squadron = extended("unit", Unit, "Conduct"), extended("squadron", Squadron, "Conduct")
    units, squadrons = _holding(Side, "units", unit), _holding(Side, "squadrons", squadron)
    side, unit_class = (
        extended("side", Side, "Conduct", units=units, squadrons=squadrons),
        extended("unit_class", UnitClass),
    )
    read = Annotated[dict[str, float], BeforeValidator(partial(read_constants, added=added))]
    ruleset = extended("ruleset", Ruleset, constants=(read, Field(default_factory=dict)))
    classes, sides = _holding(Scenario, "classes", unit_class), _holding(Scenario, "sides", side)
    rules = (ruleset, copy(Scenario.model_fields["rules"]))
    scenario = extended("scenario", Scenario, rules=rules, classes=classes, sides=sides)

    scenario._plugins, ruleset._added_constants = plugins, added
    unit._added_conduct = frozenset(names[-1] for _, names in _keys(plugins, ["Conduct"]))
    return Schema(scenario, ruleset, unit_class, side, squadron, unit)


def refuse_clashes(kind: str, taken: Iterable[str], declared: Iterable[tuple[Plugin, tuple[str, ...]]]) -> None:
    """Each declaration has the names that lead to its line, and the last is its own.

    A stand-in is let be, so that a folder still opens when a later release has taken one of its plugin's names.
    """
    owners = dict.fromkeys(taken, "Weathergage")
    for plugin, names in declared:
        if plugin.code and (owner := owners.get(names[-1])):
            raise plugin.fault(names, f"the {kind} `{names[-1]}` has a name that {owner} has taken; rename it")
        owners[names[-1]] = f"{plugin.name}.py"


def _extended(plugins: Plugins, place: str, base: type[Model], *others: str, **fields: Any) -> Any:
    tables = [base.__name__, *others]
    own_keys = (key for name, field in base.model_fields.items() for key in (name, field.alias or name))
    refuse_clashes("key", [*own_keys, *dir(base), *_KEYS_OF_FILES], _keys(plugins, tables))
    adding = [plugin.tables[table] for plugin in plugins for table in tables if table in plugin.tables]
    # Pydantic takes the fields of the last base first.
    model = create_model(base.__name__, __base__=(*reversed(adding), base), __module__=__name__, **fields)
    # No module has this class, so a pickle says how to make it.
    model.__reduce__ = lambda self: (_blank, (plugins, place), self.__getstate__())  # type: ignore[method-assign]
    return model


def _keys(plugins: Plugins, tables: list[str]) -> Iterator[tuple[Plugin, tuple[str, str]]]:
    for plugin in plugins:
        for table in filter(plugin.tables.__contains__, tables):
            yield from ((plugin, (table, key)) for key in plugin.tables[table].model_fields)


def _holding(model: type[Model], key: str, entry: Any) -> tuple[Any, Any]:
    """A table of names, as the model has it, but for the kind of its entries."""
    return dict[Name, entry], copy(model.model_fields[key])


def _blank(plugins: Plugins, place: str) -> object:
    return object.__new__(getattr(schema_of(plugins), place))
