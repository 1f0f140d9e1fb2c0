"""The keys that a scenario, a class or a ruleset sets, each in words and with its value as it was typed."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from sim.report.phrases.wording import Wording
from sim.report.pieces import Cited, Keyed
from sim.values.spreads import SHAPES
from sim.words import capital

# A coast is listed by its file's name, and not point by point.
_LISTED_APART: Any = {"variants": True, "history": True, "classes": True, "land": {"__all__": {"polygons"}}}
_OF_A_MAP = ("rules.tick", "rules.move", "rules.momentum.")


def settings_of(wording: Wording, model: BaseModel, prefix: str = "") -> Iterator[tuple[Keyed, str]]:
    """A row for each dotted key, as `--set` takes it. `prefix` leads to the model, which the words need not name."""
    for key, value in _leaves(prefix, model.model_dump(exclude_unset=True, exclude=_LISTED_APART)):
        if key.startswith(_OF_A_MAP) and not wording.scenario.rules.map:
            continue
        meaning, typed = wording.meaning(key), wording.typed(key)
        if prefix.startswith("classes."):
            meaning = meaning._replace(owners=meaning.owners[:-1])
        said = wording.time_limit if key == "duration" else wording.value(key, value if typed is None else typed)
        yield Keyed(capital(meaning.words), key), Cited(said) if key.startswith("rules.attacks.") else said


def _leaves(path: str, value: Any) -> Iterator[tuple[str, Any]]:
    """Each table of a list is one value."""
    if _is_table(value):
        for key in [key for key in value if key not in ("title", "format", "sources") and value[key] is not None]:
            yield from _leaves(f"{path}{key}.", value[key])
    elif isinstance(value, tuple) and value and all(map(_is_table, value)):
        yield from ((f"{path}{place}", item) for place, item in enumerate(value))
    else:
        yield path[:-1], value


def _is_table(value: Any) -> bool:
    """A distribution is no table, but one figure."""
    return isinstance(value, dict) and not (value and value.keys() <= SHAPES.keys())
