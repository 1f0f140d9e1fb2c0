"""Builds a model from a table, and puts Pydantic's first complaint into a user's words."""

from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from sim.scenario.reading.overlays import NO_ITEMS
from sim.values.errors import BadKeyError, KeyPath, shown
from sim.values.fields import Frame

ModelType = TypeVar("ModelType", bound=BaseModel)

_PROBLEMS = {
    "greater_than": "must be more than {gt:g}, not {given}",
    "greater_than_equal": "must be at least {ge:g}, not {given}",
    "less_than": "must be less than {lt:g}, not {given}",
    "less_than_equal": "must be at most {le:,}, not {given}",
    "int_from_float": "must be a whole number, not {given}",
    "missing": "is missing; add it",
    "too_short": "must not be empty",
    "too_long": "may have at most {max_length} items, not {actual_length}",
    "bool_type": "must be true or false, not {given}",
    "string_type": "must be text in quotes, not {given}",
    "tuple_type": "must be a list in [square brackets], not {given}",
    "dict_type": "must be a table, not {given}",
    "model_type": "must be a table, not {given}",
}


def validated(model: type[ModelType], table: Any, within: KeyPath = (), frame: Frame | None = None) -> ModelType:
    """Raises `BadKeyError`, with a path that starts at `within`."""
    try:
        return model.model_validate(table, context=frame)
    except ValidationError as error:
        raise _explained(error.errors()[0], within) from None


def _explained(error: ErrorDetails, within: KeyPath) -> BadKeyError:
    path = (*within, *(key for key in error["loc"] if key != "[key]"))
    context = error.get("ctx", {})
    cause = context.get("error")
    if isinstance(cause, BadKeyError):
        return BadKeyError((*path, *cause.path), cause.problem)
    if cause is not None:
        return BadKeyError(path, str(cause))
    # Setting `orders.0.speed` where there are no orders makes a table with the key "0".
    if (
        error["type"] == "tuple_type"
        and isinstance(error["input"], dict)
        and "".join(map(str, error["input"])).isdecimal()
    ):
        return BadKeyError(path, NO_ITEMS)
    template = _PROBLEMS.get(error["type"], "{message}")
    return BadKeyError(path, template.format(given=shown(error["input"]), message=error["msg"], **context))
