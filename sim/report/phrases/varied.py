"""What a study varied, in the words and the units in which it was asked."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from sim.report.phrases import digits
from sim.report.phrases.typed import Unit
from sim.report.phrases.wording import BASELINE, Wording
from sim.report.pieces import Keyed
from sim.scenario.loading import load_ruleset
from sim.scenario.reading.files import bundled
from sim.scenario.reading.overlays import overlay_for, parse_path
from sim.study.designs.factors import NO_VARIANT, RULES, VARIANT, Factor, path_of, sole_factor, unchecked_factors
from sim.study.questions.balance import Balance
from sim.study.questions.compare import WITH, Comparison
from sim.study.questions.sensitivity import Sensitivity
from sim.study.questions.sweep import Sweep
from sim.values.quantities import measure
from sim.words import capital, listed, quoted, spaced

_MOST_UNITS_READ, _STEPS_TOLD_APART = 1000, 200


@dataclass(frozen=True)
class Varied:
    """One factor. Results hold its values in the key's documented unit, and this gives them back in the user's."""

    factor: Factor
    wording: Wording
    spread: float = 0.0  # of the values tried, if they were drawn from a range

    @cached_property
    def words(self) -> str:
        name, path = self.factor.name, self.factor.path
        if path in (VARIANT, RULES):
            return {VARIANT: "what-if", RULES: "ruleset"}.get(name, spaced(name))
        return self.wording.path(path)

    @property
    def label(self) -> Keyed:
        return Keyed(capital(self.words), self.factor.path)

    @cached_property
    def unit(self) -> Unit:
        return Unit() if self.factor.path in (VARIANT, RULES) else self.wording.unit_of(self.factor.path, *self.typed)

    @property
    def typed(self) -> tuple[Any, ...]:
        return self.factor.values[:_MOST_UNITS_READ] or (self.factor.low, self.factor.high)

    @property
    def extent(self) -> str:
        """Its range or its choices, as they were typed."""
        values = [*dict.fromkeys(map(self._typed_value, self.typed))]
        return listed(values, 5, "or") if self.factor.values else " to ".join(values)

    def value(self, value: Any, low: float = 0, high: float = 0) -> str:
        """A value as a result holds it. One that is only estimated has an interval, from `low` to `high`."""
        if isinstance(value, bool) or not isinstance(value, int | float) or self.factor.path in (VARIANT, RULES):
            with suppress(ValueError):  # A result holds a table or a list as its JSON.
                value = json.loads(value) if str(value).startswith(("[", "{")) else value
            return self._typed_value(value)
        if self.factor.path.endswith("year"):
            return f"{value:.0f}"
        if (
            low == high
            and (place := digits.place_of(0, self.unit.converted(self.spread) / _STEPS_TOLD_APART)) is not None
        ):
            value = round(self.unit.converted(value), place) * self.unit.size
        return (self._texts.get(value) if low == high else None) or self.unit.write(value, low, high)

    def converted(self, typed: float | str) -> str:
        """A figure that was typed in another unit, in this one and in brackets. It is empty if there is no need."""
        with suppress(ValueError):
            if self.unit.name and self.wording.unit_of(self.factor.path, typed) != self.unit:
                value = measure(typed, self.wording.meaning(self.factor.path).unit)
                return f" ({self.unit.write(value, 0, abs(value) / 10)})"
        return ""

    def setting(self, value: Any) -> str:
        """As in "visibility at 11 km"."""
        if self.factor.path in (VARIANT, RULES):
            return f"the {self.words} {quoted(self.value(value))}"
        return f"{self.words} {'at' if type(value) in (int, float) else 'set to'} {self.value(value)}"

    @cached_property
    def _texts(self) -> dict[float, str]:
        """A list may mix its units, and each of its values keeps its own."""
        texts, documented = {}, self.wording.meaning(self.factor.path).unit
        for text in (own for own in self.typed if isinstance(own, str)):
            with suppress(ValueError):
                if (unit := self.wording.unit_of(self.factor.path, text)).name:
                    texts[measure(text, documented)] = unit.write(measure(text, documented))
        return texts

    def _typed_value(self, value: Any) -> str:
        if self.factor.path == VARIANT:
            return BASELINE if value in (NO_VARIANT, "") else self.wording.variant(str(value))
        if self.factor.path == RULES:
            return load_ruleset(value).title if value in bundled("ruleset") else Path(str(value)).name
        return self.wording.value(self.factor.path, value)


def varied_in(result: Balance | Sweep | Sensitivity) -> dict[str, Varied]:
    """By each factor's name, in the order of a sweep's columns or of a ranking."""
    asked, wording = {factor.name: factor for factor in _factors_asked(result._asked)}, Wording(result.scenario)
    if isinstance(result, Balance):
        return {result.path: Varied(next(iter(asked.values()), Factor(result.path, result.path)), wording)}
    names = result.points[0].values if isinstance(result, Sweep) else result.factors
    factors = (asked.get(name, Factor(name, name)) for name in names)
    return {factor.name: Varied(factor, wording, _spread(result, factor)) for factor in factors}


def _factors_asked(asked: Mapping[str, Any]) -> list[Factor]:
    entries, rows = asked.get("factors"), asked.get("design")
    if not isinstance(rows, list | tuple):
        return [sole_factor(asked["vary"])] if "vary" in asked else unchecked_factors(entries)
    paths = {name: path_of(name, (entries or {}).get(name)) for name in rows[0]}
    return [Factor(name, path, tuple(row[name] for row in rows[:_MOST_UNITS_READ])) for name, path in paths.items()]


def _spread(result: Sweep | Sensitivity, factor: Factor) -> float:
    if factor.low is None or not isinstance(result, Sweep):
        return 0.0
    values = [point.values[factor.name] for point in result.points]
    return float(max(values) - min(values))


def wording_of(found: Comparison) -> Wording:
    """It knows the units that `--with` brings in."""
    changes = found._asked.get("changes") or {}
    return Wording(found.scenario, *(overlay_for(None, parse_path(path), value) for path, value in changes.items()))


def what_if_title(found: Comparison, name: str) -> Keyed:
    """A variant's title, or the changes that `--with` makes."""
    wording, changes = wording_of(found), found._asked.get("changes")
    if name != WITH or not isinstance(changes, Mapping):
        return Keyed(wording.variant(name), name)
    said = [f"{wording.path(path)}: {wording.value(path, value)}" for path, value in changes.items()]
    return Keyed(capital("; ".join(said)), ", ".join(changes))
