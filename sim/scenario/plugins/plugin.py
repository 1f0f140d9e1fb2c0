"""What one plugin adds to a scenario."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any, NamedTuple

from sim.core.metrics import Metric
from sim.families.constants import Constant
from sim.scenario.plugins.source import Source
from sim.values.errors import PluginError
from sim.values.fields import Model

TABLES = ("Scenario", "Ruleset", "UnitClass", "Side", "Squadron", "Conduct", "Unit")


def part_of(plugin: str, name: str) -> str:
    """A plugin's own name for a part, as the whole battle knows it."""
    return f"{plugin}:{name}"


class Code(NamedTuple):
    source: Source
    module: ModuleType


@dataclass(frozen=True, eq=False)
class Plugin:
    """One with no `code` stands in for a plugin that a folder of results describes. It can be read and not fought."""

    name: str
    digest: str
    tables: Mapping[str, type[Model]] = field(repr=False)
    metrics: tuple[Metric, ...] = field(repr=False)
    constants: Mapping[str, Constant] = field(repr=False)
    code: Code | None = field(repr=False)
    # The call that makes it, and gives the same one each time. So it reaches a worker that lacks its file.
    made_by: tuple[Callable[[Any], "Plugin"], tuple[Any]] = field(repr=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.made_by

    @property
    def stamp(self) -> str:
        return f"{self.name}@{self.digest}"

    def fault(self, names: tuple[str, ...], problem: str) -> PluginError:
        """At the line that declares the last of the `names`."""
        assert self.code
        return self.code.source.fault(self.code.source.line_of(*names), problem)


Plugins = tuple[Plugin, ...]  # in order of name
