"""The real battle beside a batch of simulated ones."""

from collections.abc import Iterator

from sim.report.phrases import digits
from sim.report.phrases.doubt import chance
from sim.report.phrases.record import AFLOAT, GRADES, changes_listed, on_record, usual_range
from sim.report.phrases.wording import Wording
from sim.report.pieces import Piece, Words, heading, table
from sim.scenario.reading.provenance import departures
from sim.scenario.schema.scenario import OUTCOME
from sim.study.questions.run import Batch, unplaced
from sim.study.statistics.estimates import Odds
from sim.study.statistics.history import Placing
from sim.words import listed

EXPECTED, LUCKY = 0.5, 0.2  # ours: the odds above which an outcome is the one, and below which it is the other


def luck_report(batch: Batch, wording: Wording) -> Iterator[Piece]:
    changed, rows = departures(batch.scenario), []
    yield heading("The record, beside a changed battle" if changed else "How lucky was history?")
    if changed:
        what = changes_listed(wording, changed)
        yield Words(f"These battles are a what-if, so they say nothing of history's luck. Changed: {what}.")
    if (real := batch.scenario.history.get(OUTCOME)) and (cell := on_record(wording, OUTCOME)):
        odds = batch.outcomes[str(real.value)]
        share, verdict = chance(odds.p, odds.low, odds.high).value, "" if changed else f": {_verdict(odds)}"
        yield Words(
            f"The real outcome, {wording.outcome(str(real.value))}, comes in {share} of these battles{verdict}."
        )
        rows.append(["Outcome", cell, "", f"seen in {share}"])
    # A ship's fate stands in the table of fates.
    placed = {metric: at for metric, at in batch.history.items() if not wording.is_chance(metric)}
    for metric, at in placed.items():
        cells = on_record(wording, metric) or "", usual_range(wording, metric, at), _standing(at, batch.runs)
        rows.append([wording.label(metric), *cells])
    if rows:
        yield table(["Figure", "In the real battle", "In 9 simulated battles in 10", "The real one is"], rows, 4)
    if len(placed) > 1 and not changed:
        yield Words("About 1 figure in 10 would be high or low by chance, so one of them says little.")
    if lacking := unplaced(batch):
        what = listed([*map(wording.metric, lacking)])
        yield Words(f"Left out, since these battles lack what it names: the record of {what}.")
    yield Words(f"{GRADES} {AFLOAT}" if any(map(wording.is_time, placed)) else GRADES, "aside")


def _standing(at: Placing, runs: int) -> str:
    if at.inside:
        return "usual"
    way, beyond, share = ("high", "much", 1 - at.below) if at.below > at.above else ("low", "little", 1 - at.above)
    return f"{way}: {digits.share_of(share, runs)} have as {beyond}"


def _verdict(odds: Odds) -> str:
    """Only what the whole interval bears out."""
    if odds.low >= EXPECTED:
        return "the expected result"
    if odds.low >= LUCKY:
        return "no great surprise"
    return "a lucky result" if odds.high < LUCKY else "too near the line, or too few battles, to call it lucky or not"
