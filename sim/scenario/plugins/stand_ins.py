"""A plugin as a folder of results describes it: enough to read and word its keys and metrics, and none of its code."""

import json
from dataclasses import asdict
from functools import cache
from typing import Annotated, Any, get_args, get_origin

from pydantic import create_model

from sim.core.metrics import Metric
from sim.families.constants import Constant
from sim.scenario.plugins.plugin import Plugin, Plugins
from sim.scenario.reading.files import Table
from sim.scenario.wording.keys import Shape, fields_of, shape_of
from sim.values.fields import Model
from sim.values.meanings import Measured, Said

_DEEPEST = 8  # A table may hold others of its own kind.


def description_of(plugin: Plugin) -> Table:
    return {
        "name": plugin.name,
        "digest": plugin.digest,
        "keys": {name: _keys_of(table, 0) for name, table in plugin.tables.items()},
        "metrics": [{key: own for key, own in vars(metric).items() if key != "applies"} for metric in plugin.metrics],
        "constants": {name: constant._asdict() for name, constant in plugin.constants.items()},
    }


def plugins_described(record: Table, given: Plugins = ()) -> Plugins:
    """Those that a manifest's record lists, each with a stand-in unless it is `given`."""
    at_hand = {(plugin.name, plugin.digest): plugin for plugin in given}
    described = record.get("plugins", ())
    return tuple(at_hand.get((own["name"], own["digest"])) or _stand_in(json.dumps(own)) for own in described)


@cache
def _stand_in(text: str) -> Plugin:
    described = json.loads(text)
    tables = {name: _table(keys) for name, keys in described["keys"].items()}
    metrics = tuple(Metric(**metric) for metric in described["metrics"])
    constants = {name: Constant(**constant) for name, constant in described["constants"].items()}
    return Plugin(described["name"], described["digest"], tables, metrics, constants, None, (_stand_in, (text,)))


def _keys_of(table: Any, depth: int) -> Table:
    return {key: _described(shape, depth) for key, shape in fields_of(table).items()} if depth < _DEEPEST else {}


def _described(shape: Shape, depth: int) -> Table:
    origin, items = get_origin(shape.kind), get_args(shape.kind)
    described = asdict(shape.said) | {"unit": shape.unit, "keys": _keys_of(shape.kind, depth + 1)}
    if origin in (dict, tuple) and items:
        described[origin.__name__] = _described(shape_of(items[-1] if origin is dict else items[0]), depth + 1)
    return {key: own for key, own in described.items() if own}


def _table(keys: Table) -> type[Model]:
    fields: Any = {key: (_kind(described), None) for key, described in keys.items() if not key.startswith("_")}
    return create_model("Described", __base__=Model, **fields)


def _kind(described: Table) -> Any:
    """It takes any value. Its first member is the one that words go by."""
    kind: Any = Any
    if "keys" in described:
        kind = _table(described["keys"]) | kind
    elif "dict" in described:
        kind = dict[str, _kind(described["dict"])] | kind  # type: ignore[misc]
    elif "tuple" in described:
        kind = tuple[_kind(described["tuple"]), ...] | kind  # type: ignore[misc]
    said = Said(described.get("words", ""), tuple(described.get("ends", ())), described.get("choices", {}))
    return Annotated[kind, said, Measured(described.get("unit", ""))]
