"""Gathers a plugin's keys, metrics and constants from its module, and says what is wrong with any."""

import ast
import math
from dataclasses import replace
from inspect import get_annotations
from typing import Any, get_args

from sim.core.metrics import TOTAL, Metric
from sim.families.constants import Constant
from sim.scenario.plugins.plugin import TABLES, Code, part_of
from sim.values.errors import shown, unknown
from sim.values.fields import Model


def classes_in(code: Code) -> dict[str, type]:
    """Those that the plugin itself defines."""
    found = vars(code.module).items()
    return {name: own for name, own in found if isinstance(own, type) and own.__module__ == code.module.__name__}


def settle_annotations(code: Code) -> None:
    """They are text under `from __future__ import annotations`, and a misspelt one has yet to be found."""
    for name, own in classes_in(code).items():
        with code.source.blaming(name):
            if issubclass(own, Model):
                own.model_rebuild()
            else:
                own.__annotations__ = get_annotations(own, eval_str=True)


def tables_in(code: Code) -> dict[str, type[Model]]:
    source, classes = code.source, classes_in(code)
    nodes = ast.walk(ast.parse(source.text))
    used = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
    for name, own in classes.items():
        if name in TABLES and not issubclass(own, Model):
            raise source.fault(source.line_of(name), f"`{name}` is the name of a table of keys; base it on `Model`")
        if issubclass(own, Model) and name not in (*TABLES, *used):
            raise source.fault(source.line_of(name), unknown("table of keys", name, TABLES))
    return {name: own for name, own in classes.items() if name in TABLES}


def metrics_in(code: Code) -> tuple[Metric, ...]:
    metrics = getattr(code.module, "METRICS", ())
    if not (isinstance(metrics, list | tuple) and all(isinstance(metric, Metric) for metric in metrics)):
        raise code.source.fault(code.source.line_of("METRICS"), "`METRICS` must be a list of `Metric`s, even of one")
    return tuple(_checked_metric(code, metric) for metric in metrics)


def constants_in(code: Code) -> dict[str, Constant]:
    source, constants = code.source, getattr(code.module, "CONSTANTS", {})
    if not (isinstance(constants, dict) and all(isinstance(own, Constant) for own in constants.values())):
        raise source.fault(source.line_of("CONSTANTS"), "`CONSTANTS` must be a dictionary of `Constant`s, by name")
    for name, own in constants.items():
        line, is_share = source.line_of("CONSTANTS", name), own.unit == "share"
        if not (isinstance(name, str) and name.isidentifier()):
            raise source.fault(line, f"the constant {shown(name)} must be named as a variable is")
        if not (isinstance(own.value, int | float) and (0 <= own.value <= 1 if is_share else 0 < own.value < math.inf)):
            wanted = "from 0 to 1" if is_share else "above 0"
            raise source.fault(line, f"the constant `{name}` must be a number {wanted}, not {shown(own.value)}")
    return {name: own._replace(family=source.name, source=f"{source.name}.py") for name, own in constants.items()}


def _checked_metric(code: Code, metric: Metric) -> Metric:
    with code.source.blaming("METRICS", metric.name):
        levels = {"battle": metric.battle, "side": metric.side, "ship": metric.ship}
        fields = {level: field for level, field in levels.items() if field and field != TOTAL}
        if not (isinstance(metric.name, str) and metric.name.isidentifier() and isinstance(metric.words, str)):
            raise _MetricError("a metric takes a name, spelt as a variable's is, and then its words")
        if not fields or TOTAL in (metric.battle, metric.ship) or (metric.side == TOTAL and not metric.ship):
            raise _MetricError('give it `ship`, `side` or `battle` as "PART.FIELD"; `side=TOTAL` needs `ship`')
        kinds = {_kind_of(code, field) for field in fields.values()}
    in_the_battle: Any = {level: part_of(code.source.name, field) for level, field in fields.items()}
    return replace(metric, is_amount=float in kinds, **in_the_battle)


def _kind_of(code: Code, field: str) -> Any:
    kind: Any = getattr(code.module, "Battle", object)
    for depth, name in enumerate(field.split(".")):
        kinds = {key: own for base in reversed(kind.__mro__) for key, own in get_annotations(base).items()}
        if name not in kinds:
            raise _MetricError(unknown("field" if depth else "part", name, kinds))
        kind = next(iter(get_args(kinds[name])), kinds[name])
    if kind not in (int, float):
        raise _MetricError(f"a metric must read an int or a float, and `{field}` is neither")
    return kind


class _MetricError(Exception):
    """Its message is for the plugin's author as it stands."""
