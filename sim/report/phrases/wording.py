"""The reader's words for every metric, key, variant and value of a scenario."""

import math
from functools import cached_property, partial
from typing import Any

from sim.report.phrases import digits
from sim.report.phrases.typed import Unit, as_typed, unit_typed
from sim.report.pieces import Keyed
from sim.scenario.metrics import NO_WINNER, outcome_names
from sim.scenario.reading.inheritance import with_inherited
from sim.scenario.reading.overlays import flattened, parse_path, value_at
from sim.scenario.wording.keys import Meaning, meaning_of
from sim.scenario.wording.metrics import is_amount, is_fate, metric_words, parsed
from sim.scenario.wording.titles import Titles
from sim.values.errors import BadKeyError, InputError
from sim.words import capital, counted, followed, outcome

BASELINE = "As it stands"
SCORE_NOTE = "A score is the share of battles won, with half of those that nobody wins. 50% is even."


class Wording(Titles):
    """Phrases begin in lower case, to stand in a sentence. A `label` is capitalised, and carries its key."""

    @property
    def battle(self) -> str:
        """The scenario's title, with those of the variants that were applied to it."""
        layers = self.scenario._layers
        if not (variants := [self.variant(layer.variant) for layer in layers if layer.variant]):
            return self.scenario.title or "Untitled"
        # A variant's title takes the place of the scenario's own.
        title = flattened(layer for layer in layers if not layer.variant).get("title", "Untitled")
        return f"{' '.join(str(title).split())} ({'; '.join(variants)})"

    def headed(self, joint: str, rest: str) -> str:
        """A heading that opens with the `battle`."""
        return followed(self.battle, joint, rest)

    @property
    def time_limit(self) -> str:
        if not self.scenario.rules.map:
            return self.time(60 * self.scenario.duration)
        return self.value("duration", self.typed("duration") or self.scenario.duration)

    def time(self, seconds: float, place: int | None = None) -> str:
        """A length of time, to this decimal place of a second. A game with no map counts rounds."""
        if self.scenario.rules.map:
            return digits.duration(seconds, place)
        round_s = 60 * self.scenario.rules.move
        rounds = digits.number(seconds / round_s, None if place is None else place + round(math.log10(round_s)))
        return counted(rounds, "round")

    def label(self, key: str) -> Keyed:
        """For an outcome, a metric or a sum of metrics."""
        if key in outcome_names(self.scenario):
            return Keyed(capital(key if key in NO_WINNER else f"win for {self.side(key)}"), key)
        return Keyed(capital(self.metric(key)), key)

    def outcome(self, name: str) -> str:
        return outcome(name) if name in NO_WINNER else f"a win for {self.side(name)}"

    def metric(self, key: str) -> str:
        return metric_words(self, key)

    def subject(self, measure: str) -> str:
        """What is averaged over the battles, as in "the chance of a draw" or "the mean of hits taken by Lion"."""
        if measure in outcome_names(self.scenario):
            return f"the chance of {self.outcome(measure)}"
        if self.is_chance(measure):
            (term,) = parsed(measure)
            return f"the chance of losing {self.unit((term.side, term.unit))}"
        words = self.metric(measure)
        if measure == "duration_s" or measure.endswith(".life") or words.startswith("total "):
            return f"the mean {words}"
        is_count = not (self.is_time(measure) or is_amount(self.scenario, measure))
        return f"the mean number of {words}" if is_count else f"the mean of {words}"

    def payoff(self, side: str, measure: str | None) -> str:
        """What a side plays for: the `measure`, or else its score."""
        return self.subject(measure) if measure else f"the score for {self.side(side)}"

    def is_chance(self, measure: str) -> bool:
        return measure in outcome_names(self.scenario) or is_fate(self, measure)

    def is_time(self, measure: str) -> bool:
        return measure not in outcome_names(self.scenario) and measure.rstrip().endswith("_s")

    def writer(self, measure: str, low: float = 0, high: float = 0) -> digits.Writer:
        """Writes means of a measure, to the digit that an interval from `low` to `high` puts in doubt."""
        write = digits.percent if self.is_chance(measure) else self.time if self.is_time(measure) else digits.number
        return partial(write, place=digits.place_of(low, high))

    def in_one_battle(self, metric: str, value: float) -> str:
        """A metric's value in a single battle, or on record."""
        if self.is_chance(metric) and value in (0, 1):
            return "lost" if value else "not lost"
        return self.time(value) if self.is_time(metric) else digits.number(value)

    def path(self, path: str) -> str:
        return self.meaning(path).words

    def meaning(self, path: str) -> Meaning:
        return meaning_of(self, parse_path(path))

    def value(self, path: str, value: Any) -> str:
        """A key's value. Text is kept as it was typed, and a bare number gets the key's own unit."""
        return as_typed(value, path, self)

    def unit_of(self, path: str, *typed: Any) -> Unit:
        """The unit of these values as they were typed for a key, by default the one in the scenario's files."""
        return unit_typed(typed or [self.typed(path)], self.meaning(path).unit, self.scenario)

    def typed(self, path: str) -> Any:
        """What the files or `--set` give for a key, before any unit is converted. None if they give nothing."""
        keys = parse_path(path)
        root = keys[: 2 if keys[0] == "classes" else 1]
        if root not in self._inherited:
            try:
                self._inherited[root] = with_inherited(self._written, root)
            except (BadKeyError, InputError):  # A stored scenario may name a ruleset or a class that is gone.
                self._inherited[root] = self._written
        return value_at(self._inherited[root], keys)

    @cached_property
    def _written(self) -> dict[str, Any]:
        return flattened(self.scenario._layers)

    @cached_property
    def _inherited(self) -> dict[tuple[str, ...], dict[str, Any]]:
        return {}
