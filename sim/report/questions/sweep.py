"""What a sweep found: where the fight is fair, how far the measure moves, and each point."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from sim.report.phrases.doubt import SAMPLING, chance, stated, unsure_note
from sim.report.phrases.varied import Varied, varied_in
from sim.report.phrases.wording import Wording
from sim.report.pieces import Piece, Words, heading, table
from sim.report.topics.fair_values import Fair, fair_line, fair_values, favourite, is_mostly_won
from sim.scenario.metrics import outcome_names
from sim.study.designs.trials import Level
from sim.study.questions.sweep import Sweep, SweepPoint
from sim.study.statistics.estimates import wilson
from sim.study.statistics.intervals import Z_95, errors_for_many
from sim.words import capital, counted, listed

MOST_ROWS, MOST_FAILURES, MOST_FAIR_VALUES = 60, 8, 20


def sweep_report(sweep: Sweep) -> Iterator[Piece]:
    told, size = _SweepInWords(sweep), f"{counted(len(sweep.points), 'point')} of {counted(sweep.runs, 'battle')}"
    yield Words(told.wording.headed(", ", f"as its inputs vary: {size}, seed {sweep.seed}"), "title")
    if fought := told.fought:
        yield from told.findings()
        yield heading("Each point")
        yield told.table(fought[:MOST_ROWS])
        if len(fought) > MOST_ROWS:
            yield Words(f"And {len(fought) - MOST_ROWS:,} more points. `--json` and `--out` give them all.", "aside")
        yield from unsure_note(own.unsure for point in fought[:MOST_ROWS] if (own := measure_at(sweep, point)))
    else:
        yield Words("No point could be fought.", "answer")
    if failures := sweep.failures:
        yield heading(f"{counted(len(failures), 'point')} failed")
        for failed in failures[:MOST_FAILURES]:
            yield Words(f"Point {failed.point} ({told.values(failed.values)}): `{failed.error}`", "warning")
        if len(failures) > MOST_FAILURES:
            yield Words(f"And {len(failures) - MOST_FAILURES:,} more.")
    yield Words(told.advice, "advice")
    dice = "Points share their dice" if sweep.dice == "common" else "Each point has its own dice"
    yield Words(f"A point is one setting of the inputs. {dice}. {SAMPLING} Digest {sweep.digest[:16]}.", "aside")


def measure_at(sweep: Sweep, point: SweepPoint) -> Level | None:
    """None if the point lacks the sweep's measure."""
    if odds := point.outcomes.get(sweep.measure):
        return Level(odds.p, odds.low, odds.high, unsure=False)
    own = point.metrics.get(sweep.measure)
    return Level(own.mean, own.low, own.high, bool(own.unsure)) if own else None


class _SweepInWords:
    def __init__(self, sweep: Sweep) -> None:
        self.sweep, self.wording = sweep, Wording(sweep.scenario)
        self.varied: dict[str, Varied] = varied_in(sweep)
        self.fought = [point for point in sweep.points if not point.error]
        self.close = [own for own in self.fought if is_mostly_won(own) and not favourite(own, len(self.fought))]
        along = [own for name in self.varied if (own := fair_values(sweep, name))]
        # The factor whose values are numbers, and that tips the fight most often, tells the line best.
        self.fair = max(along, key=lambda own: (own[0].value is not None, len(own)), default=[])

    def findings(self) -> Iterator[Piece]:
        fairness, extent = self.fairness(), self.extent()
        is_of_wins = self.sweep.measure in self.sweep.scenario.sides
        yield Words(fairness if is_of_wins else extent, "answer")
        yield Words(extent if is_of_wins else fairness)
        if count := sum(not is_mostly_won(point) for point in self.fought):
            where = "every point" if count == len(self.fought) else f"{count:,} of the {len(self.fought):,} points"
            yield Words(f"At {where}, most battles are undecided or drawn.", "warning")
        if len(self.fair) > 1:
            yield heading("Where the fight is fair")
            held, varied = [self.varied[name] for name in self.fair[0].held], self.varied[self.fair[0].factor]
            rows = (
                [*map(Varied.value, held, own.held.values()), self.value(own), *self.leads(own)]
                for own in self.fair[:MOST_FAIR_VALUES]
            )
            yield table(
                [*(own.label for own in held), f"Fair {varied.words}", "Ahead before", "Ahead after"],
                rows,
                len(held) + 3,
            )

    def fairness(self) -> str:
        if not self.fair:
            return self.scattered_line() or self.no_turn()
        first, last, key = self.fair[0], self.fair[-1], self.varied[self.fair[0].factor].words
        if len(self.fair) > 1 and first.held and first.value is not None:
            ends = (
                f"with {self.values(own.held)}, when {it} is {self.value(own)}"
                for own, it in ((first, f"the {key}"), (last, "it"))
            )
            return "The fight is fair along a line. It is fair {}; and {}.".format(*ends)
        held = f", with {self.values(first.held)}" if first.held else ""
        before, after = self.leads(first)
        more = f" It tips at {counted(len(self.fair) - 1, 'other place')} too." * (len(self.fair) > 1)
        if first.value is None:
            return f"The favourite changes with the {key}{held}: it is {before}, and {after}.{more}"
        fair = f"The fight is fair when the {key} is {self.value(first)}{held}."
        return f"{fair} The clear favourite is {before}, and {after}.{more}"

    def value(self, fair: Fair) -> str:
        varied = self.varied[fair.factor]
        ends = f"between {varied.value(fair.low)} and {varied.value(fair.high)}"
        if not (fair.below and fair.above):
            bound = f"above {varied.value(fair.low)}" if fair.below else f"below {varied.value(fair.high)}"
            return f"about {varied.value(fair.value)} (surely {bound})"
        if fair.value is None or (isinstance(fair.low, int) and fair.high - fair.low == 1):
            return ends
        return f"about {varied.value(float(fair.value), fair.low, fair.high)} (surely {ends})"

    def leads(self, fair: Fair) -> tuple[str, str]:
        side, value = self.wording.side, self.varied[fair.factor].value
        before, after = (side(own) if own else "neither side" for own in (fair.below, fair.above))
        return f"{before} at {value(fair.low)}", f"{after} at {value(fair.high)}"

    def scattered_line(self) -> str:
        names = [*self.varied][:2]
        if len(names) < 2 or not (ends := fair_line(self.sweep, *names)):
            return ""
        said = [listed([self.roughly(name, value) for name, value in zip(names, end, strict=True)]) for end in ends]
        return "The fight is fair roughly along the line from {} to {}. A grid of points would give its doubt.".format(
            *said
        )

    def roughly(self, name: str, value: float) -> str:
        values = [point.values[name] for point in self.fought]
        return f"{self.varied[name].words} at {self.varied[name].value(value, 0, (max(values) - min(values)) / 10)}"

    def no_turn(self) -> str:
        leaders = [favourite(point, len(self.fought)) for point in self.fought]
        sides, even = (
            sorted({*filter(None, leaders)}),
            [point for point, side in zip(self.fought, leaders, strict=True) if not side],
        )
        if not sides:
            return (
                "Neither side is clearly ahead at any point: the fight is always fair, or the wins are too few to tell."
            )
        if len(sides) > 1:
            return "The favourite differs from point to point, but along no one input with the others held."
        leader = self.wording.side(sides[0])
        if not even:
            return f"The fight is fair at none of these points: the clear favourite is always {leader}."
        lead = f"The clear favourite is {leader} at {len(leaders) - len(even):,} of {len(leaders):,} points."
        if not self.close:
            return f"{lead} At the rest nobody wins most of the battles, so no fair fight was found."
        where = self.values(self.close[0].values)
        return f"{lead} At {len(self.close):,}, as with {where}, these battles cannot tell who is ahead."

    def extent(self) -> str:
        sweep, points = self.sweep, self.fought
        levels = [(found, point) for point in points if (found := measure_at(sweep, point))]
        if not levels:
            return f"No point has {self.wording.subject(sweep.measure)}."
        (least, lowest), (most, highest) = (end(levels, key=lambda pair: pair[0].mean) for end in (min, max))
        subject = capital(self.wording.subject(sweep.measure))
        lacking = (
            f" It is absent at {counted(len(points) - len(levels), 'point')}." if len(levels) < len(points) else ""
        )
        if least.mean == most.mean:
            return f"{subject} is {self.level(least)[0]} at every point{' that has it' if lacking else ''}.{lacking}"
        ends = (f"{self.level(own)[0]} ({self.where(at)})" for own, at in ((least, lowest), (most, highest)))
        extent, errors = "{} runs from {} to {}.".format(subject, *ends), errors_for_many(math.comb(len(levels), 2))
        if sweep.measure in lowest.outcomes:
            down = most.mean - wilson(most.mean * highest.runs, highest.runs, errors).low
            up = wilson(least.mean * lowest.runs, lowest.runs, errors).high - least.mean
        else:
            down, up = (errors / Z_95 * margin for margin in (most.mean - most.low, least.high - least.mean))
        if most.mean - least.mean <= math.hypot(down, up):
            extent += f" Among {len(levels):,} points, a gap of that size may be chance."
        return extent + lacking

    def table(self, points: list[SweepPoint]) -> Piece:
        sweep = self.sweep
        outcomes = [
            name for name in outcome_names(sweep.scenario) if name in points[0].outcomes and name != sweep.measure
        ]

        def cells(point: SweepPoint) -> Iterator[str]:
            yield from (str(point.point), *(self.varied[name].value(value) for name, value in point.values.items()))
            yield from self.level(found) if (found := measure_at(sweep, point)) else ("absent", "")
            for odds in map(point.outcomes.get, outcomes):
                yield chance(odds.p, odds.low, odds.high).value if odds else "absent"

        factors = (self.varied[name].label for name in points[0].values)
        headings = [
            "Point",
            *factors,
            self.wording.label(sweep.measure),
            "95% interval",
            *map(self.wording.label, outcomes),
        ]
        return table(headings, ([*cells(point)] for point in points), text_columns=0)

    def where(self, point: SweepPoint) -> str:
        """Many settings would swamp a sentence, and the table has them."""
        return f"with {self.values(point.values)}" if len(point.values) < 3 else f"at point {point.point}"

    def level(self, level: Level) -> tuple[str, str]:
        return stated(self.wording.writer(self.sweep.measure, level.low, level.high), *level)

    def values(self, values: Mapping[str, Any]) -> str:
        return listed([self.varied[name].setting(value) for name, value in values.items()])

    @property
    def advice(self) -> str:
        if any(own.value is not None for own in self.fair):
            return (
                "A fair value is read off between the points. To find it closely, search between them with `balance`."
            )
        if self.close:
            return "Where neither side is clearly ahead it may be fair. Raise `--runs`, or search there with `balance`."
        return "To find a fair fight, widen the ranges or vary something else: `sensitivity` ranks the inputs."
