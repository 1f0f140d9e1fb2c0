"""What a search for the fair value found."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from sim.report.phrases import digits
from sim.report.phrases.doubt import SAMPLING, marked, stated, unsure_note
from sim.report.phrases.varied import Varied, varied_in
from sim.report.phrases.wording import Wording
from sim.report.pieces import Piece, Words, heading, table
from sim.study.questions.balance import Balance, Tried
from sim.words import capital, counted


def balance_report(found: Balance) -> Iterator[Piece]:
    told = _BalanceInWords(found, Wording(found.scenario))
    aim = "make it fair" if told.is_fairness else "meet a target"
    yield Words(
        told.wording.headed(", and ", f"what would {aim}: {counted(found.runs, 'battle')}, seed {found.seed}"),
        "title",
    )
    yield Words(told.answer, "answer")
    yield from map(Words, told.remarks())
    yield from (Words(warning, "warning") for warning in told.warnings())
    yield heading("The values tried")
    level = (
        f"Share of the wins for {told.wording.side(found.side)}"
        if found.side
        else capital(told.wording.subject(told.aim))
    )
    headings = [told.varied.label, level, "95% interval", "Draws", "Undecided", "Battles"]
    yield table(headings, map(told.row, found.tried), text_columns=0)
    yield from unsure_note(tried.unsure for tried in found.tried)
    yield Words(told.advice, "advice")
    yield Words(f"A value that is plainly off is dropped after few battles. {SAMPLING}", "aside")


@dataclass(frozen=True)
class _BalanceInWords:
    found: Balance
    wording: Wording

    @cached_property
    def varied(self) -> Varied:
        return varied_in(self.found)[self.found.path]

    @property
    def aim(self) -> str:
        return self.found.side or str(self.found.measure)

    @property
    def is_fairness(self) -> bool:
        return bool(self.found.side) and self.found.target == 0.5 and len(self.found.scenario.sides) == 2

    @property
    def answer(self) -> str:
        found, key = self.found, self.varied.words
        if found.value is None:
            none = f"No {key} from {self.varied.extent} was found that {self.gives(self.target)}."
            if found.share is None:
                return f"{none} Nobody won a battle at any value tried."
            return (
                f"{none} The nearest is {self.as_tried(found.nearest)}, which {self.gives(self.level(found.nearest))}."
            )
        value, gives = self.value(found.value), self.gives(self.level(found.value))
        if found.neighbours:
            aim = "a fair fight" if self.is_fairness else f"the target of {self.target}"
            return f"The {key} that comes nearest to {aim} is {value}, which {gives}."
        verdict = "The fight is fair" if self.is_fairness else "The target is met"
        return f"{verdict} when the {key} is {value} (95% interval {self.interval}). That {gives}."

    def remarks(self) -> Iterator[str]:
        found = self.found
        for tried in found.neighbours:
            level, interval = self.stated(tried)
            yield f"{self.value(tried.value)} {self.gives(level)} (95% interval {interval})."
        is_between = [found.low, found.high] == sorted(tried.value for tried in found.neighbours)
        if is_between and all(_misses(tried, found.target) for tried in found.neighbours):
            yield "The result jumps over the target between these two, so no value meets it."
        elif found.neighbours:
            yield f"The target is crossed somewhere from {self.interval}."
        if isinstance(now := self.wording.typed(found.path), int | float | str):
            yield f"As the scenario stands, it is {self.wording.value(found.path, now)}{self.varied.converted(now)}."

    def warnings(self) -> Iterator[str]:
        found = self.found
        ends = (found.tried[0].value, found.tried[-1].value)
        if (found.low, found.high) == ends and not found.neighbours:
            yield "The interval is the whole range, so these battles do not single out any value. It may not matter."
        elif not found.neighbours and (found.low == ends[0] or found.high == ends[1]):
            yield "The interval reaches the end of the range, and may go on beyond it."
        if found.undecided > 0.5:
            left_out = ", and the share leaves them out" if found.side else ""
            undecided = f"undecided ({digits.whole_percent(found.undecided)}){left_out}"
            yield f"Most battles there are {undecided}. A longer `duration` may help."
        elif found.side and found.undecided + found.draw > 0.5:
            unwon = digits.whole_percent(min(found.undecided + found.draw, 1))
            yield f"Most battles there are drawn or undecided ({unwon}), and the share leaves them out."

    @property
    def advice(self) -> str:
        if self.found.value is None:
            return "Widen the range, or vary something else: `sensitivity` ranks the inputs by how much they matter."
        return (
            "Put that value in the scenario, and check the odds with `run`. Then use `tactics`, to see whether it "
            "holds when both sides play well."
        )

    def row(self, tried: Tried) -> list[str]:
        unwon = (digits.share_of(share, tried.runs) for share in (tried.draw, tried.undecided))
        return [self.as_tried(tried.value), *self.stated(tried), *unwon, f"{tried.runs:,}"]

    def as_tried(self, value: float) -> str:
        """Closely enough to type it again, and to tell it from the next."""
        values = [tried.value for tried in self.found.tried]
        gap = min((later - own for own, later in pairwise(values)), default=0)
        return replace(self.varied, spread=min(values[-1] - values[0], 400 * gap)).value(value)

    def gives(self, level: str) -> str:
        if self.found.side:
            return f"gives {self.wording.side(self.found.side)} {level} of the battles that are won"
        return f"puts {self.wording.subject(self.aim)} at {level}"

    @property
    def target(self) -> str:
        target = self.found.target
        return f"{100 * target:g}%" if self.wording.is_chance(self.aim) else self.wording.writer(self.aim)(target)

    def level(self, value: float) -> str:
        return self.stated(min(self.found.tried, key=lambda tried: abs(tried.value - value)))[0]

    def stated(self, tried: Tried) -> tuple[str, str]:
        if tried.share is None or tried.low is None or tried.high is None:
            return "no wins", "none"
        write = self.wording.writer(self.aim, tried.low, tried.high)
        return stated(write, tried.share, tried.low, tried.high, tried.unsure)

    @property
    def interval(self) -> str:
        return marked(digits.span(self.found.low or 0, self.found.high or 0, self.roughly), self.found.unsure)

    def value(self, value: float) -> str:
        """At a step, with enough places to show which side of it the value is on."""
        if not self.found.neighbours:
            return self.roughly(value)
        below, above = sorted(tried.value for tried in self.found.neighbours)
        return self.varied.value(value, 0, (above - below) / 5)

    def roughly(self, value: float) -> str:
        """With just enough places to tell the ends of the interval apart."""
        found = self.found
        width = (found.high or 0) - (found.low or 0) or (found.tried[-1].value - found.tried[0].value) / 50
        return self.varied.value(value, 0, width / (5 if found.neighbours else 1))


def _misses(tried: Tried, target: float) -> bool:
    """Whether the target is surely outside this value's interval."""
    return not (tried.unsure or tried.low is None or tried.high is None or tried.low <= target <= tried.high)
