"""The figures of a scenario's history that an inference goes by."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Self

import numpy as np

from sim.scenario.loading import name_of
from sim.scenario.metrics import terms_of
from sim.scenario.reading.files import composed
from sim.scenario.schema.scenario import OUTCOME, Scenario
from sim.study.designs.points import Chunk
from sim.study.statistics.intervals import Numbers
from sim.study.statistics.likeness import misses_of
from sim.study.statistics.measures import measured
from sim.values.errors import InputError, shown, unknown


@dataclass(frozen=True)
class Evidence:
    """Each of `names` is a key of `history`, recorded from `lows` to `highs`. The real outcome counts as 1."""

    names: list[str]
    measures: list[str]
    lows: Numbers
    highs: Numbers

    @classmethod
    def of(cls, scenario: Scenario, ignore: object) -> Self:
        """All the history but the figures that `ignore` names, where `*` stands for any text."""
        history = scenario.history
        if not history:
            raise InputError(
                f"{name_of(scenario)}: history: is empty, so there is nothing to learn from; "
                "add what happened, and apply no variant"
            )
        ignored = _named(ignore, [*history])
        if not (names := sorted(history.keys() - ignored, key=lambda name: (name != OUTCOME, name))):
            raise InputError("ignore: leaves no figure of the history to learn from; name fewer")
        values = [history[name].value for name in names]
        lows, highs = np.array([(1.0, 1.0) if isinstance(own, str) else own for own in values]).T
        measures = [own if isinstance(own, str) else name for name, own in zip(names, values, strict=True)]
        return cls(names, measures, lows, highs)

    def values_in(self, chunk: Chunk) -> Numbers:
        """A row a battle. A figure that these battles lack is NaN."""
        return np.column_stack([measured(chunk, measure) for measure in self.measures])

    def misses(self, values: Numbers) -> Numbers:
        return misses_of(values, self.lows, self.highs)


def _named(patterns: object, names: list[str]) -> set[str]:
    patterns = [patterns] if isinstance(patterns, str) else patterns
    if not isinstance(patterns, list | tuple) or not all(isinstance(own, str) for own in patterns):
        raise InputError(f"ignore: must be a list of keys of the history, not {shown(patterns)}")
    found: set[str] = set()
    for pattern in patterns:
        if not (own := {name for name in names if fnmatchcase(_tidy(name), _tidy(pattern))}):
            raise InputError(f"ignore: {unknown('recorded figure', pattern, names)}")
        found |= own
    return found


def _tidy(name: str) -> str:
    return "+".join(terms_of(composed(name).strip()))
