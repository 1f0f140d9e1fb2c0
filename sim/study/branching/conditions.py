"""The way that a battle must have gone: its conditions, and how far a battle falls short of each."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from sim.core.metrics import TOTAL, Metric
from sim.engine.compiled import Halt, new_halt, until_halted
from sim.engine.layout import Layout, lay_out
from sim.engine.lineages import Whole, look_in
from sim.engine.results import Column, Results, blank_results
from sim.scenario.metrics import metrics_of, terms_of
from sim.scenario.reading.validation import validated
from sim.scenario.schema.scenario import Scenario
from sim.study.branching.moments import seconds_at, tick_at
from sim.study.running.chunks import Fighter
from sim.study.statistics.intervals import Numbers
from sim.study.statistics.measures import columns_of
from sim.study.statistics.scales import scales_of
from sim.values.errors import BadKeyError, InputError, shown, unknown
from sim.values.fields import Model, Text
from sim.values.quantities import measure

MOST_CONDITIONS = 20
_CRIPPLED = Metric("crippled", "crippled", side=TOTAL, ship="units.fortune.crippled")
_FATES = (".lost", ".crippled")
_ROUNDING = 1e-9


class _Written(Model):
    at: Any
    metric: Text
    value: Any


@dataclass(frozen=True)
class Condition:
    """By `at_s` seconds, `metric` had come to between `low` and `high`. A `high` of None is no limit."""

    at_s: float
    metric: str
    low: float
    high: float | None

    def __str__(self) -> str:
        high = "or more" if self.high is None else "" if self.high == self.low else f"to {self.high:g}"
        return " ".join(f"{self.metric} = {self.low:g} {high} at {self.at_s / 60:g} min".split())


class Course:
    """Conditions that must all hold.

    A ship's loss comes all at once, which would leave a search no trail to follow. So beside each condition a look
    reads a guide: the life left to the ships whose fate it names.
    """

    def __init__(self, scenario: Scenario, given: object) -> None:
        if not isinstance(given, list | tuple) or not 0 < len(given) <= MOST_CONDITIONS:
            raise InputError(f"given: must be a list of 1 to {MOST_CONDITIONS} tables of `at`, `metric` and `value`")
        layout = _with_cripples(scenario)
        read = [_condition(scenario, layout, own, ("given", place)) for place, own in enumerate(given)]
        self.conditions, self.ticks = [own for own, _ in read], [tick for _, tick in read]
        self._guides = [_lives_behind(layout, own.metric) for own in self.conditions]
        names = (f"{side}.{ship}.life" for side, ship in layout.units)
        lives = dict(zip(names, layout.arrays["units"]["life"], strict=True))
        self._whole_lives = [float(sum(map(lives.__getitem__, guide))) for guide in self._guides]

    def looks_at(self, lineages: Whole, ticks: Whole, first_run: int) -> "Looks":
        figures = [(own.metric, *guide) for own, guide in zip(self.conditions, self._guides, strict=True)]
        return Looks(figures, self.ticks, lineages, ticks, first_run)

    def misses(self, seen: Results) -> Numbers:
        """A column for each condition, which is 0 where it holds."""
        misses = []
        for place, (own, whole_life) in enumerate(zip(self.conditions, self._whole_lives, strict=True)):
            value, life = seen[:, Column.FIRST_METRIC + 2 * place :][:, :2].T
            short, over = own.low - value, value - (math.inf if own.high is None else own.high)
            miss = np.maximum(short, over)
            if whole_life:
                left = np.where(short > 0, life, whole_life - life) / whole_life
                miss = np.where(miss > _ROUNDING, np.ceil(miss - _ROUNDING) - 1 + left + 2 * _ROUNDING, 0.0)
            misses.append(np.where(miss > _ROUNDING, miss, 0.0))
        return np.column_stack(misses)


@dataclass(frozen=True)
class Looks:
    """Each run, from `first_run` on, is a lineage that is fought as far as the last condition.

    `figures` has each condition's metric and then the lives that guide it, and `look_ticks` its time.
    """

    figures: Sequence[Sequence[str]]
    look_ticks: Sequence[int]
    lineages: Whole
    ticks: Whole
    first_run: int

    def lay_out(self, scenario: Scenario) -> tuple[Layout, Fighter]:
        whole = _with_cripples(scenario)
        known = columns_of(whole, [metric for metric, *_ in self.figures])
        wanted = [[column] for column in range(Column.FIRST_METRIC)]
        for metric, *lives in self.figures:
            wanted += [known[metric], [column for life in lives for column in known[life]]]
        terms = {name: _gathered(whole.arrays[name], wanted) for name in ("float_terms", "whole_terms")}
        names = tuple(f"given.{place}.{own}" for place in range(len(self.figures)) for own in ("value", "guide"))
        layout = replace(whole, arrays={**whole.arrays, **terms}, metrics=names, totals={}, amounts=())
        return layout, partial(self._fight, layout)

    def _fight(self, layout: Layout, seed: int, runs: range, engine: str, halt: Halt | None) -> Results:
        """Only the compiled engine can be looked in on. The other would give the same."""
        seen, halt = blank_results(layout.metrics, len(runs) + 1), new_halt() if halt is None else halt
        looks = np.array([*[max(self.look_ticks)] * Column.FIRST_METRIC, *np.repeat(self.look_ticks, 2)], np.int64)
        lineages = self.lineages[max(runs.start - self.first_run, 0) :][: len(runs)]
        battles = layout.new_battle(), layout.new_battle()
        until_halted(partial(look_in, *battles, seed, lineages, self.ticks, looks, seen, halt), halt)
        return seen[:-1]


def _with_cripples(scenario: Scenario) -> Layout:
    """A unit with a `count` has as many cripples as her ships."""
    layout = lay_out(scenario, metrics=[*metrics_of(scenario), _CRIPPLED])
    cripples = {
        name.removesuffix("lost") + "crippled": tuple(term.removesuffix("lost") + "crippled" for term in terms)
        for name, terms in layout.totals.items()
        if name.endswith(".lost")
    }
    return replace(layout, totals={**layout.totals, **cripples})


def _gathered(terms: np.ndarray, wanted: list[list[int]]) -> np.ndarray:
    """Terms for a row whose columns each add up some of the old ones."""
    words = [
        (new, word) for new, old in enumerate(wanted) for own in old for word in terms["word"][terms["column"] == own]
    ]
    return np.array(words, terms.dtype)


def _lives_behind(layout: Layout, metric: str) -> list[str]:
    if not all(term.endswith(_FATES) for term in terms_of(metric)):
        return []
    terms = [own for term in terms_of(metric) for own in layout.totals.get(term, (term,))]
    named = {term.rpartition(".")[0] for term in terms}
    return [f"{side}.{ship}.life" for side, ship in layout.units if named & {side, f"{side}.{ship}"}]


def _condition(scenario: Scenario, layout: Layout, table: object, path: tuple[str, int]) -> tuple[Condition, int]:
    written, known = validated(_Written, table, path), columns_of(layout)
    tick, metric = tick_at(scenario, written.at, path), " + ".join(terms_of(written.metric))
    for term in terms_of(metric):
        if term not in known:
            raise BadKeyError((*path, "metric"), unknown("metric", term, known))
        if term.endswith(".crippled") and scenario.rules.fire != "ballistic":
            raise BadKeyError((*path, "metric"), "under table fire no unit is ever crippled; ask of her `life`")
    low, high = _ends(written.value, "s" if metric.endswith("_s") else "", (*path, "value"))
    condition = Condition(seconds_at(scenario, tick), metric, low, None if high == math.inf else high)
    scale = scales_of(layout, [metric])[metric]
    most = 1.0 if metric.endswith(".crippled") and (metric.count(".") == 2 and metric in layout.metrics) else scale.most
    if low > most + _ROUNDING or high < scale.least or (scale.is_count and math.ceil(low) > high):
        kind = (
            f"a whole number from 0{f' to {most:g}' * (most < math.inf)}" if scale.is_count else f"from 0 to {most:g}"
        )
        raise BadKeyError(path, f"no battle can have {condition}, for that figure is always {kind}")
    return condition, tick


def _ends(value: object, unit: str, path: tuple[str | int, ...]) -> tuple[float, float]:
    ends = value if isinstance(value, list | tuple) else [value, value]
    try:
        if isinstance(value, Mapping) or len(ends) != 2:
            raise ValueError(f"must be a number or [low, high], not {shown(value)}")
        low, high = (float(end) if isinstance(end, bool) or end == math.inf else measure(end, unit) for end in ends)
    except ValueError as error:
        raise BadKeyError(path, str(error)) from None
    if not low <= high or low == math.inf:
        raise BadKeyError(path, f"must be a number, or [low, high] with the lower first, not {shown(value)}")
    return low, high
