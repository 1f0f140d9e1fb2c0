"""The scenario that a folder was fought with, built from its manifest alone.

Nothing is looked up or checked: the catalogue, the rulesets and the limits may all have changed since.
"""

from functools import cache
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel

from sim.scenario.plugins.plugin import Plugins
from sim.scenario.plugins.schema import schema_of
from sim.scenario.plugins.stand_ins import description_of, plugins_described
from sim.scenario.reading.files import Table
from sim.scenario.reading.overlays import Layer, flattened
from sim.scenario.reading.resolving import with_usual_light
from sim.scenario.schema.scenario import Scenario


def record_of(scenario: Scenario) -> Table:
    """What a manifest keeps of a scenario."""
    return {
        "scenario": scenario.model_dump(exclude_none=True, warnings=False),
        "source": flattened(scenario._layers),
        # What the source took from the catalogue and the rulesets, in a form that can be loaded again.
        "figures": scenario.model_dump(
            include={"classes", "rules"}, exclude_unset=True, exclude_none=True, warnings=False
        ),
    } | ({"plugins": [*map(description_of, scenario._plugins)]} if scenario._plugins else {})


def scenario_of(record: Table, layers: tuple[Layer, ...] = (), plugins: Plugins = ()) -> Scenario:
    """`layers` are what `load` is to amend, if it is asked to. Raises `KeyError` or `TypeError` on a damaged record."""
    model = schema_of(plugins_described(record, plugins)).scenario
    scenario: Scenario = _built(model, record["scenario"], with_usual_light(record["source"]) | record["figures"])
    scenario._layers = layers
    return scenario


def with_classes_of(recorded: Scenario, amended: Scenario, paths: list[tuple[str, ...]]) -> Scenario:
    """`amended`, which is `recorded` with `paths` set, but without the keys that the catalogue has since added."""
    classes = dict(amended.classes)
    for name in classes.keys() & recorded.classes.keys():
        then, now = recorded.classes[name], classes[name]
        keys = {path[2] for path in paths if path[0] == "classes" and path[2:]}
        if ("classes", name) not in paths:
            given = then.model_fields_set | (keys & now.model_fields_set)
            classes[name] = then.model_copy(update={key: getattr(now, key) for key in given})
    return amended.model_copy(update={"classes": classes})


def _built(kind: Any, value: Any, given: Any) -> Any:
    """JSON's `value` as a `kind`. `given` is the same place in the inputs, and tells the keys that they set."""
    origin, inner = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        fitting = (own for own in inner if _json_kind(own) is type(value))
        return _built(next(fitting, Any), value, given)
    if not issubclass(type(value), _json_kind(kind)):
        raise TypeError(f"{value!r} is not a {kind}")
    given = dict(enumerate(given)) if isinstance(given, list) else given if isinstance(given, dict) else {}
    if origin is dict:
        return {name: _built(inner[1], own, given.get(name)) for name, own in value.items()}
    if origin is tuple:
        kinds = [inner[0]] * len(value) if inner[-1] is ... else inner
        return tuple(_built(own, value[place], given.get(place)) for place, own in enumerate(kinds))
    return _model(kind, value, given) if _is_model(kind) else value


def _model(model: type[BaseModel], table: Table, given: Table) -> BaseModel:
    """A key that was added since takes its default, and one that was dropped is passed over."""
    keys = {name: field.alias or name for name, field in model.model_fields.items()}
    values = {
        name: _built(_hints(model)[name], table[key], given.get(key))
        for name, key in keys.items()
        if key in table or model.model_fields[name].is_required()
    }
    return model.model_construct({name for name, key in keys.items() if key in given}, **values)


def _json_kind(kind: Any) -> type:
    return dict if _is_model(kind) or get_origin(kind) is dict else list if get_origin(kind) is tuple else object


def _is_model(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, BaseModel)


_hints = cache(get_type_hints)
