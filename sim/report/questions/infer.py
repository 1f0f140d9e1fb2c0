"""What an inference found: what the record says of each unknown, and how well those values explain it."""

from collections.abc import Iterator
from typing import NamedTuple

from sim.report.phrases import digits
from sim.report.phrases.doubt import marked
from sim.report.phrases.record import GRADES, changes_listed, in_single_battles, on_record
from sim.report.phrases.varied import Varied
from sim.report.phrases.wording import Wording
from sim.report.pieces import Piece, Words, heading, table
from sim.report.topics.unknowns import FINER, guess_words
from sim.scenario.reading.provenance import departures
from sim.scenario.schema.scenario import OUTCOME
from sim.study.designs.factors import Factor
from sim.study.designs.posteriors import UNEXPLAINED
from sim.study.designs.unknowns import figures_typed
from sim.study.questions.infer import TEACHES_NOTHING, TRUSTED_DRAWS, Fit, Inference
from sim.study.statistics.posterior import Belief
from sim.words import counted, listed

MOST_NAMED = 3
_SO_FEW = "that so few battles can show"


class Believed(NamedTuple):
    middle: str
    interval: str


def unknowns_in(found: Inference) -> dict[str, Varied]:
    """Each unknown in the words and the unit in which it was asked."""
    wording, typed = Wording(found.scenario), figures_typed(found._asked.get("unknowns", {}))
    figures = {path: next(iter(typed.get(path, own.guess).values())) for path, own in found.unknowns.items()}
    return {path: Varied(Factor(path, path, tuple(own)), wording) for path, own in figures.items()}


def believed(belief: Belief, varied: Varied, beside: Belief | None = None) -> Believed:
    """One that stands `beside` a narrower belief is written as finely as that is."""
    width = min((own.p95 - own.p05 for own in (belief, beside) if own and own.p95 > own.p05), default=0)

    def write(value: float) -> str:
        return varied.value(value, 0, width / FINER)

    return Believed(write(belief.p50), digits.span(belief.p05, belief.p95, write))


def inference_report(found: Inference) -> Iterator[Piece]:
    wording, varied = Wording(found.scenario), unknowns_in(found)
    size = f"{counted(found.battles, 'battle')}, seed {found.seed}"
    yield Words(wording.headed(", and ", f"what must have been so: {size}"), "title")
    yield Words(_answer(found, varied, wording), "answer")
    if found.verdict != UNEXPLAINED:
        yield from map(Words, _remarks(found, varied, wording))
    yield from (Words(warning, "warning") for warning in _warnings(found, varied, wording))
    yield heading("The values that come nearest" if found.verdict == UNEXPLAINED else "Before and after the record")
    yield table(["Unknown", "Guess", "Before: 90% interval", "After: 90% interval", "Middle"], _rows(found, varied), 2)
    yield heading("The record, beside battles fought with those values")
    fits = sorted(found.history.items(), key=lambda named: named[1].explained)
    rows = (_fit_row(found, name, own, wording) for name, own in fits)
    yield table(["Figure", "In the real battle", "In 9 simulated battles in 10", "The real one is"], rows, 4)
    yield Words(_advice(found), "advice")
    yield Words(_method(found), "aside")
    yield Words(
        "A 90% interval holds the true value 9 times in 10, if the guess is fair and the model is right in all else. "
        "An unknown also takes the blame for whatever the model gets wrong.",
        "aside",
    )
    yield Words(f"{GRADES} Every figure is taken as true, whatever its grade.", "aside")


def _answer(found: Inference, varied: dict[str, Varied], wording: Wording) -> str:
    everything = listed([f"the {own.words}" for own in varied.values()], MOST_NAMED, "or")
    if found.verdict == UNEXPLAINED:
        missed = [_figure(name, wording) for name, own in found.history.items() if not own.explained]
        return (
            f"No value of {everything} explains the record, within the guess. Even at the values that come nearest, "
            f"battles never or hardly ever give the real figure for {listed(missed, MOST_NAMED)}."
        )
    if found.verdict == TEACHES_NOTHING:
        if found.unsure:
            return f"The record teaches nothing about {everything} {_SO_FEW}."
        return f"The record teaches nothing about {everything}: the guess stands as it was."
    if not (learnt := [path for path, own in found.unknowns.items() if own.learnt]):
        return "The record says little of any one unknown, but ties them together."
    claims = []
    for path in learnt:
        middle, interval = believed(found.unknowns[path], varied[path])
        doubt = "" if interval == middle else f" (90% interval {marked(interval, found.unsure)})"
        claims.append(f"the {varied[path].words} was {'about ' * bool(doubt)}{middle}{doubt}")
    return f"For the battle to go as it did, {listed(claims, MOST_NAMED + 1)}."


def _figure(name: str, wording: Wording) -> str:
    return "the outcome" if name == OUTCOME else wording.metric(name)


def _remarks(found: Inference, varied: dict[str, Varied], wording: Wording) -> Iterator[str]:
    linked = {path for link in found.links for path in (link.first, link.second)}
    idle = [f"the {varied[path].words}" for path, own in found.unknowns.items() if not (own.learnt or path in linked)]
    if idle and found.verdict != TEACHES_NOTHING:
        yield f"The record teaches nothing about {listed(idle, last='or')}{f' {_SO_FEW}' * found.unsure}."
    for link in found.links:
        way = "higher" if link.correlation > 0 else "lower"
        yield (
            f"The higher the {varied[link.first].words}, the {way} the {varied[link.second].words} must have been "
            f"(correlation {link.correlation:.1f})."
        )
    if fit := found.history.get(OUTCOME):
        real = wording.outcome(str(found.scenario.history[OUTCOME].value))
        before, after = (_share(found, own) for own in (fit.before, fit.after))
        yield f"The real outcome, {real}, comes in {before} of battles by the guess, and {after} with what is learnt."


def _warnings(found: Inference, varied: dict[str, Varied], wording: Wording) -> Iterator[str]:
    for path, own in found.unknowns.items():
        if own.end:
            yield (
                f"The record presses the {varied[path].words} against the {own.end} end of its guess. "
                "If it could lie beyond, widen the range."
            )
    if found.unsure and found.verdict != UNEXPLAINED:
        why = (
            f"they rest on only {counted(found.effective_draws, 'independent draw')}"
            if found.effective_draws < TRUSTED_DRAWS
            else "few battles came close to the record, so they are wider than they need be"
        )
        yield f"The intervals are unsure: {why}. Raise `--points` and `--runs`, or narrow the guesses."
    if found.refused:
        yield (
            f"{found.refused:,} of the {found.points:,} draws had to be left out: the scenario could not take such "
            "values, or lacked a ship that the record names."
        )
    if changed := departures(found.scenario):
        yield f"This is not quite the battle on record. Changed: {changes_listed(wording, changed)}."


def _rows(found: Inference, varied: dict[str, Varied]) -> Iterator[list[str]]:
    for path, own in found.unknowns.items():
        words, after = varied[path], believed(own, varied[path])
        guess, before = guess_words(path, own.guess, words.typed, words.wording), believed(own.prior, words, own)
        yield [words.label, guess, before.interval, marked(after.interval, found.unsure), after.middle]


def _fit_row(found: Inference, name: str, fit: Fit, wording: Wording) -> list[str]:
    real, cell = found.scenario.history[name].value, on_record(wording, name) or ""
    seen = f"seen in {_share(found, fit.after)}"
    if isinstance(real, str):
        return ["Outcome", cell, "", seen if fit.explained else "not explained"]
    standing = "high" if real[0] > fit.p95 else "low" if real[1] < fit.p05 else "usual"
    standing = seen if wording.is_chance(name) else standing
    usual = in_single_battles(wording, name, fit.p05, fit.p95)
    return [wording.label(name), cell, usual, standing if fit.explained else "not explained"]


def _share(found: Inference, share: float) -> str:
    return digits.percent(share, 2 if 0.01 < share < 0.99 or found.effective_draws < TRUSTED_DRAWS else 3)


def _advice(found: Inference) -> str:
    if found.verdict == UNEXPLAINED:
        return (
            "Widen the ranges, or add an unknown that bears on those figures. Check them against their sources, and "
            "leave out any that you doubt, or that the model cannot give, with `--ignore`."
        )
    if found.verdict == TEACHES_NOTHING:
        return "Add figures that hang on the unknowns to the scenario's `history`, such as rounds, hits and times."
    return "To carry this doubt into a what-if, keep it with `--out DIR`, and use `compare --posterior DIR`."


def _method(found: Inference) -> str:
    held, figures = sum(own.held for own in found.history.values()), len(found.history)
    how = "matched the whole record" if found.exact else "came nearest to the record"
    method = (
        f"Each of {found.points:,} draws of the unknowns was fought {counted(found.runs, 'time')}. The answer is from "
        f"the {counted(found.kept, 'battle')} that {how}, which are worth "
        f"{counted(found.effective_draws, 'independent draw')}."
    )
    if found.exact:
        return method
    matched = f"They match {held:,} of its {figures:,} figures. Each other" if held else "Each"
    return f"{method} {matched} figure counts for as much as it says about the unknowns."
