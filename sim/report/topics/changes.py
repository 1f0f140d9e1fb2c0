"""One figure of a comparison, written as "from X to Y", with its doubt."""

import math
from dataclasses import dataclass

from sim.report.phrases import digits
from sim.report.phrases.doubt import marked
from sim.report.phrases.wording import Wording
from sim.scenario.metrics import terms_of
from sim.study.questions.compare import Comparison, WhatIf
from sim.study.statistics.differences import Difference
from sim.words import counted


@dataclass(frozen=True)
class Change:
    """`before` is the baseline's mean, and `margin` is how far that may be out."""

    wording: Wording
    name: str
    before: float
    margin: float
    difference: Difference
    is_clear: bool

    @property
    def levels(self) -> tuple[str, str]:
        """Before and after, each with the digits that it has earned, or as many as it takes to show a clear change."""
        own = self.difference
        widest = max(self.margin, (own.high - own.low) / 2)
        margins = (self.margin if self.wording.is_chance(self.name) else widest, widest)
        finest = abs(own.diff) if self.is_clear else math.inf
        before, after = (self.wording.writer(self.name, 0, 2 * min(margin, finest)) for margin in margins)
        return before(self.before), (after if own.diff else before)(round(self.before + own.diff, 12))

    @property
    def size(self) -> str:
        return self.amount(self.difference.diff, is_signed=True)

    @property
    def interval(self) -> str:
        own = self.difference
        low, high = (self.amount(end, is_signed=True) for end in (own.low, own.high))
        if low != high and self.wording.is_chance(self.name):
            return marked(f"{low.split()[0]} to {high.split()[0]} points", own.unsure)
        return marked(high if low == high else f"{low} to {high}", own.unsure)

    @property
    def sentence(self) -> str:
        """It begins in lower case."""
        (before, after), own, subject = self.levels, self.difference, self.wording.subject(self.name)
        if self.is_clear:
            way = "rises" if own.diff > 0 else "falls"
            return f"{subject} {way} from {before} to {after} (95% interval of the change: {self.interval})"
        level = f"stays at {before}" if before == after else f"goes from {before} to {after}"
        return f"{subject} {level}, {self.doubt}"

    @property
    def doubt(self) -> str:
        """For a change that is not clear, how large a one could have been missed."""
        own = self.difference
        if own.low == own.high:
            return "and cannot differ"
        ends = (("a rise", own.high), ("a fall", -own.low))
        missed = " or ".join(f"{way} of up to {self.amount(size, margin=size / 5)}" for way, size in ends if size > 0)
        verdict = "which may be chance" if own.sign else "with no clear difference"
        return marked(f"{verdict}: {missed} could have been missed", own.unsure)

    def amount(self, change: float, is_signed: bool = False, margin: float = math.inf) -> str:
        """A change in a chance is in percentage points. An interval that misses 0 never seems to touch it."""
        own = self.difference
        margin = min(margin, (own.high - own.low) / 2, min(abs(own.low), abs(own.high)) if own.sign else math.inf)
        if self.wording.is_chance(self.name):
            place = digits.place_of(-100 * margin, 100 * margin)
            size = counted(digits.number(100 * abs(change), place and max(place, 0)), "point")
        else:
            size = self.wording.writer(self.name, -margin, margin)(abs(change))
        is_nothing = not size.partition(" ")[0].strip("0.")
        return f"{'-' if change < 0 else '+'}{size}" if is_signed and not is_nothing else size


def change_in(found: Comparison, what_if: WhatIf, name: str, wording: Wording) -> Change | None:
    """None for a figure that only one of the two has."""
    if (difference := what_if.outcomes.get(name) or what_if.metrics.get(name)) is None:
        return None
    if odds := found.baseline.outcomes.get(name):
        before, margin = odds.p, (odds.high - odds.low) / 2
    else:
        terms = [found.baseline.metrics[term] for term in terms_of(name)]
        before, margin = sum(own.mean for own in terms), sum(own.high - own.low for own in terms) / 2
    return Change(wording, name, before, margin, difference, what_if.is_clear(name))
