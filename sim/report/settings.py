"""The keys that a scenario, a class or a ruleset sets, each in words and with its value as it was typed."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from sim.report.pieces import Keyed
from sim.report.wording import Wording
from sim.values.spreads import SHAPES
from sim.words import capital


def settings_of(wording: Wording, model: BaseModel, prefix: str = "") -> Iterator[tuple[Keyed, str]]:
    """A row for each dotted key, as `--set` takes it. `prefix` leads to the model, which the words need not name."""
    for key, value in _leaves(prefix, model.model_dump(exclude_unset=True)):
        meaning, typed = wording.meaning(key), wording.typed(key)
        if prefix.startswith("classes."):
            meaning = meaning._replace(owners=meaning.owners[:-1])
        yield Keyed(capital(meaning.words), key), wording.value(key, value if typed is None else typed)


def _leaves(path: str, value: Any) -> Iterator[tuple[str, Any]]:
    """A distribution is one value, and so is each table of a list."""
    if isinstance(value, dict) and not (value and value.keys() <= SHAPES.keys()):
        for key in [key for key in value if key not in ("title", "format", "sources")]:
            yield from _leaves(f"{path}{key}.", value[key])
    elif (
        isinstance(value, tuple)
        and value
        and all(isinstance(item, dict) for item in value)
        and "position" not in path[-9:]
    ):
        yield from ((f"{path}{place}", item) for place, item in enumerate(value))
    else:
        yield path[:-1], value
