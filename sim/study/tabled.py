"""Lets a result show itself in a notebook, and as JSON."""

import json
from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

from sim.markup import MAKERS


class Tabled:
    def _json(self: Any, indent: int | None = None) -> Iterator[str]:
        """The text of `to_dict`, in pieces, so that a large result need not be held twice."""
        yield json.dumps(self.to_dict(), indent=indent, allow_nan=False, default=str)

    def _repr_html_(self) -> str:
        return MAKERS["notebook"](self)


def all_but_scenario(result: Any) -> dict[str, Any]:
    """A result's fields as plain tables and lists."""
    return {
        key: value for key, value in asdict(replace(result, scenario=None)).items() if key not in ("scenario", "_asked")
    }
