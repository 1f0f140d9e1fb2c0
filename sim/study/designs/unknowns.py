"""Keys whose true figures are only guessed, and the worlds that are drawn from those guesses."""

import math
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np

from sim.scenario.schema.scenario import Scenario
from sim.study.designs.factors import Factor, parse_factor
from sim.study.statistics.intervals import Numbers, to_digits
from sim.values.errors import BadKeyError, InputError, dotted, shown
from sim.values.quantities import measure, split_quantity
from sim.values.spreads import SHAPES, Spread, figure_or_spread


@dataclass(frozen=True)
class Unknown:
    """`spread` is in the key's documented unit."""

    path: str
    spread: Spread
    is_whole: bool

    @property
    def guess(self) -> dict[str, Any]:
        return self.spread.model_dump(exclude_none=True)

    def value_at(self, share: float) -> float:
        """The value that has this share of the distribution below it. The share is more than 0 and less than 1."""
        if self.spread.normal:
            figure = self.spread.normal[0] + self.spread.normal[1] * NormalDist().inv_cdf(share)
        elif self.spread.triangular:
            low, mode, high = self.spread.triangular
            rising, falling = share * (high - low) * (mode - low), (1 - share) * (high - low) * (high - mode)
            figure = low + math.sqrt(rising) if share * (high - low) < mode - low else high - math.sqrt(falling)
        else:
            low, high = self.spread.uniform or (0, 0)
            figure = Factor(self.path, self.path, low=low, high=high, is_whole=self.is_whole).value_at(share)
        return round(figure) if self.is_whole else to_digits(figure)

    def evenly(self, count: int) -> Numbers:
        """So many values, each standing for an equal share of the distribution."""
        return np.array([self.value_at((place + 0.5) / count) for place in range(count)])

    def draws(self, seed: int) -> Iterator[float]:
        """Each key has dice of its own, so adding an unknown leaves the others' draws alone."""
        dice = np.random.default_rng([seed, zlib.crc32(self.path.encode())])
        while True:
            figure = self._drawn(dice)
            yield round(figure) if self.is_whole else to_digits(figure)

    def _drawn(self, dice: np.random.Generator) -> float:
        if self.spread.normal:
            return dice.normal(*self.spread.normal)
        if self.spread.triangular and self.spread.triangular[0] < self.spread.triangular[2]:
            return dice.triangular(*self.spread.triangular)
        low, high = self.spread.uniform or (self.spread.middle, self.spread.middle)
        return int(dice.integers(int(low), int(high), endpoint=True)) if self.is_whole else dice.uniform(low, high)


def unknowns_of(scenario: Scenario, table: object) -> list[Unknown]:
    """Checked unknowns, from a table of dotted keys and their distributions."""
    if not isinstance(table, Mapping):
        raise InputError(f"unknowns: must be a table of keys and their distributions, not {shown(table)}")
    unknowns = []
    for path, given in sorted(_by_path(table), key=lambda entry: entry[0]):
        try:
            unknowns.append(_unknown(scenario, path, _as_table(path, given)))
        except BadKeyError as error:
            raise InputError(f"unknowns: {path}.{dotted(error.path)}: {error.problem}") from None
        except InputError as error:
            raise InputError(f"unknowns: {error}") from None
        except ValueError as error:
            raise InputError(f"unknowns: {path}: {error}") from None
    return unknowns


def figures_typed(table: Mapping[str, Any]) -> dict[str, Any]:
    """Each unknown's distribution, with its figures as they were typed."""
    return {path: _as_table(path, given) for path, given in _by_path(table)}


def _by_path(table: Mapping[str, Any], within: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads a dotted key without quotes as tables within tables."""
    for key, given in table.items():
        if isinstance(given, Mapping) and given and all(isinstance(inner, Mapping | str) for inner in given.values()):
            yield from _by_path(given, f"{within}{key}.")
        else:
            yield f"{within}{key}", given


def _as_table(path: str, given: Any) -> Any:
    if isinstance(given, str) and ".." in given:
        ends = parse_factor(f"{path}={given}")
        return {"uniform": [ends.low, ends.high]}
    return given


def _unknown(scenario: Scenario, path: str, given: Any) -> Unknown:
    if not isinstance(given, Mapping):
        raise ValueError(f"must be LOW..HIGH or a distribution, such as {{ normal = [25, 1] }}, not {shown(given)}")
    in_unit = {shape: _in_unit(scenario, path, shape, figures) for shape, figures in given.items()}
    spread = figure_or_spread(in_unit, "")
    assert isinstance(spread, Spread)
    return Unknown(path, spread, is_whole=isinstance(next(iter(in_unit.values()))[0], int))


def _in_unit(scenario: Scenario, path: str, shape: str, figures: Any) -> Any:
    """Only the schema knows a key's unit and its limits, so each figure is tried on the scenario."""

    def taken(figure: object) -> float:
        if (number := Factor(path, path).number_taken(scenario, figure)) is None:
            raise ValueError("is not a number, so it can have no distribution")
        return number

    if not isinstance(figures, list | tuple) or len(figures) != len(SHAPES.get(shape, ())):
        return figures  # for `figure_or_spread` to refuse
    if shape != "normal":
        return [taken(figure) for figure in figures]
    mean, deviation = figures
    if not isinstance(deviation, str):
        return [taken(mean), deviation]
    # A deviation of 1 kn is no speed that a ship could have, so it is converted by way of the mean.
    number, unit = split_quantity(str(mean))
    return [taken(mean), measure(deviation, unit) * taken(mean) / number if number and unit else taken(deviation)]
