"""How a comparison stands up to the inputs that are only guessed."""

from collections.abc import Iterator, Mapping
from typing import Any

from sim.report.phrases import digits
from sim.report.phrases.doubt import marked, stated, unsure_note
from sim.report.phrases.typed import SPREADS
from sim.report.phrases.varied import what_if_title
from sim.report.phrases.wording import BASELINE, Wording
from sim.report.pieces import Keyed, Piece, Words, heading, table
from sim.report.topics.changes import Change
from sim.study.designs.posteriors import POSTERIOR
from sim.study.designs.unknowns import figures_typed
from sim.study.designs.worlds import Doubt, Doubted, KeptSign
from sim.study.questions.compare import Comparison
from sim.study.statistics.differences import Difference
from sim.study.statistics.estimates import Estimate
from sim.words import capital, counted

# A posterior's interval is written as if it were this much narrower, so that its ends can be told from its middle.
FINER = 4


def kept_sign(kept: KeptSign, worlds: int, subject: str) -> str:
    way, interval = "rises" if kept.sign > 0 else "falls", f"{kept.low:.0%} to {kept.high:.0%}"
    if kept.unsettled > 0.5:
        return f"In {kept.unsettled:.0%} of {worlds:,} worlds the change is too small to call; it {way} in {interval}."
    unsettled = f"; too small to call in {kept.unsettled:.0%}" if kept.unsettled else ""
    share = f"{kept.p:.0%} of {worlds:,} worlds (95% interval {interval}{unsettled})"
    return f"Given the unknowns, {subject} {way} in {share}."


def doubted_measure(found: Comparison, doubt: Doubt, wording: Wording) -> str:
    own = (doubt.baseline.outcomes | doubt.baseline.metrics)[found.measure]
    mean, _, spread = _levels(found.measure, own, wording)
    return f"Given the unknowns, {wording.subject(found.measure)} is {mean} (9 worlds in 10: {spread})."


def change_under_posterior(doubt: Doubt, name: str, measure: str, wording: Wording) -> Iterator[Words]:
    """A what-if's change with the doubt of a posterior, if there is one, to follow the answer that lacks it."""
    own = (doubt.variants[name].outcomes | doubt.variants[name].metrics).get(measure)
    if own and any(POSTERIOR in spread for spread in doubt.unknowns.values()):
        size, interval, spread = _changes(measure, own, wording)
        yield Words(
            f"That takes the scenario's own figures as true. With those learnt from the record, the change is {size} "
            f"(95% interval {interval}; 9 worlds in 10: {spread})."
        )


def unknowns_report(found: Comparison, doubt: Doubt, names: list[str], wording: Wording) -> Iterator[Piece]:
    yield heading(f"Over {doubt.worlds:,} worlds drawn from the unknowns")
    yield Words("A world is one guess at all the unknown inputs, in which the battles are fought again.")
    typed = figures_typed(found._asked.get("unknowns", {}))
    guesses = (
        [Keyed(capital(wording.path(path)), path), guess_words(path, spread, typed.get(path), wording)]
        for path, spread in doubt.unknowns.items()
    )
    yield table(["Unknown", "Guess"], guesses, 2)
    if doubt.redrawn:
        yield Words(f"The scenario could not take {counted(doubt.redrawn, 'draw')}, so others were made.")
    tables: list[tuple[str, Doubted]] = [(BASELINE, doubt.baseline)]
    tables += [(what_if_title(found, name), own) for name, own in doubt.variants.items()]
    shown: list[Estimate] = []
    for title, doubted in tables:
        figures, is_baseline = doubted.outcomes | doubted.metrics, doubted is doubt.baseline
        own = {name: figures[name] for name in names if name in figures}
        rows = (
            [wording.label(name), *(_levels if is_baseline else _changes)(name, its, wording)]
            for name, its in own.items()
        )
        yield table([title, "Mean" if is_baseline else "Mean change", "95% interval", "9 worlds in 10"], rows)
        shown += own.values()
    yield from unsure_note(own.unsure for own in shown)


def guess_words(path: str, spread: Mapping[str, Any], typed: Any, wording: Wording) -> str:
    ((shape, figures),) = spread.items()
    if shape == POSTERIOR:
        p05, p50, p95 = (wording.unit_of(path).write(own, 0, (figures[2] - figures[0]) / FINER) for own in figures)
        return f"from the record: about {p50} (90% interval {p05} to {p95})"
    unit = wording.unit_of(path, typed)
    # A deviation is a length of time, even where the mean is a time of day.
    return SPREADS[shape].format(
        *(
            digits.duration(60 * own) if unit.start and shape == "normal" and place else unit.write(own)
            for place, own in enumerate(figures)
        )
    )


def _levels(name: str, own: Estimate, wording: Wording) -> tuple[str, str, str]:
    write = wording.writer(name, own.low, own.high)
    return *stated(write, own.mean, own.low, own.high, own.unsure), _spread(own, write)


def _changes(name: str, own: Estimate, wording: Wording) -> tuple[str, str, str]:
    change = Change(wording, name, 0.0, 0.0, Difference(own.mean, own.low, own.high), is_clear=False)
    return change.size, marked(change.interval, own.unsure), _spread(own, lambda size: change.amount(size, True))


def _spread(own: Estimate, write: digits.Writer) -> str:
    return digits.span(own.p05, own.p95, write) if write(own.p05) != write(own.p95) else "no spread seen"
