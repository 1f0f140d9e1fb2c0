"""What a batch found: the odds, each ship's fate, and the real battle beside them."""

from collections.abc import Iterator

from sim.families.victory.events import ENDINGS
from sim.report.phrases import digits
from sim.report.phrases.doubt import SAMPLING, chance
from sim.report.phrases.wording import Wording
from sim.report.pieces import Piece, Words, heading, table
from sim.report.topics.fates import fates_report, most_lost
from sim.report.topics.luck import luck_report
from sim.scenario.metrics import NO_WINNER
from sim.study.questions.run import Batch
from sim.study.replays.causes import Causes
from sim.study.statistics.estimates import Estimate
from sim.study.statistics.intervals import is_ahead
from sim.words import counted


def batch_report(batch: Batch, causes: Causes | None = None) -> Iterator[Piece]:
    """`causes` take battles of their own to find, so only a page has them."""
    wording = Wording(batch.scenario)
    yield Words(wording.headed(": ", f"{counted(batch.runs, 'battle')}, seed {batch.seed}"), "title")
    yield Words(" ".join(filter(None, (_verdict(batch, wording), most_lost(batch, wording)))), "answer")
    yield from map(Words, _cautions(batch, wording))
    yield from endings_and_fates(batch, wording, causes)
    if batch.scenario.history:
        yield from luck_report(batch, wording)
    yield Words(_advice(batch), "advice")
    yield Words(SAMPLING, "aside")
    yield Words(f"Fought in {batch.seconds:.2f} s on the {batch.engine} engine. Digest {batch.digest[:16]}.", "aside")


def endings_and_fates(batch: Batch, wording: Wording, causes: Causes | None) -> Iterator[Piece]:
    yield heading("How the battles ended")
    odds = ([wording.label(name), *chance(own.p, own.low, own.high)] for name, own in batch.outcomes.items())
    yield table(["Outcome", "Odds", "95% interval"], odds)
    yield Words(_length(batch.metrics["duration_s"], batch.runs, wording))
    endings = sorted(batch.end_reasons.items(), key=lambda item: -item[1].p)
    reasons = (f"{ENDINGS[reason]}, {chance(own.p, own.low, own.high).value}" for reason, own in endings)
    yield Words(f"Why they ended: {'; '.join(reasons)}.")
    if batch.scenario.victory.at_time_limit == "points":
        points = {wording.side_label(side): batch.metrics[f"{side}.points"] for side in batch.scenario.sides}
        means = (
            f"{side} {digits.number(own.mean, digits.place_of(own.low, own.high))}" for side, own in points.items()
        )
        yield Words(f"Mean points scored for the enemy's losses: {', '.join(means)}.")
    yield from fates_report(batch, wording, causes)


def _ranked(batch: Batch) -> list[str]:
    return sorted(batch.outcomes, key=lambda name: -batch.outcomes[name].p)


def _verdict(batch: Batch, wording: Wording) -> str:
    odds = batch.outcomes[name := _ranked(batch)[0]]
    share, interval = chance(odds.p, odds.low, odds.high)
    return f"The commonest result is {wording.outcome(name)}, in {share} of battles (95% interval {interval})."


def _cautions(batch: Batch, wording: Wording) -> Iterator[str]:
    name, rival, *_ = _ranked(batch)
    if name in NO_WINNER and batch.outcomes[name].p > 0.5:
        yield "Most battles have no winner, so the wins say little of which side is the stronger."
    elif not is_ahead(*(round(batch.outcomes[own].p * batch.runs) for own in (name, rival))):
        yield f"Its lead over {wording.outcome(rival)} is within the noise."


def _length(duration: Estimate, runs: int, wording: Wording) -> str:
    short, median, long = map(wording.time, (duration.p05, duration.p50, duration.p95))
    if runs < 10:
        return f"The median battle lasts {median}."
    if short == long:
        return f"At least 9 battles in 10 last {median}."
    return f"The median battle lasts {median}; 9 in 10 last {short} to {long}."


def _advice(batch: Batch) -> str:
    what_ifs = "the scenario's what-ifs" if batch.scenario.variants else "a change"
    return (
        f"To see what {what_ifs} would do, use `compare`; to find what would make the fight fair, `balance`. "
        "Four times the battles (`--runs`) would halve each interval."
    )
