"""What a validation found: how far to trust the model, for which kinds of figure, and its worst misses."""

import math
from collections.abc import Iterator

from sim.report.phrases import digits
from sim.report.phrases.record import AFLOAT, GRADES, changes_listed, on_record, usual_range
from sim.report.phrases.wording import Wording
from sim.report.pieces import Piece, Words, heading, table
from sim.report.topics.battle_by_battle import battle_by_battle
from sim.study.questions.validate import SOURCED, Coverage, Observed, Validation, coverage_of
from sim.study.statistics.estimates import Odds, wilson
from sim.study.statistics.history import OUTSIDE, Placing, kind_of, width_of
from sim.words import capital, counted, followed, listed

KIND_WORDS = {
    "rounds": "rounds fired",
    "hits": "hits",
    "losses": "numbers lost",
    "fates": "single ships' fates",
    "times": "times",
    "other": "other figures",
}
MOST_MISSES = 8
FEWEST_TO_JUDGE, LOOSE = 10, 4.0  # ours: the figures that a verdict needs, and the width of a range that says little
_DUE = 1 - OUTSIDE
_ADVICE = {"Yes": "trust it for {}", "Roughly": "take it as a rough guide to {}", "No": "do not rely on it for {}"}
_MODELS = {"fitted": "As fitted", "left_out": "With each battle left out of the fit", "table": "With table fire"}


def validation_report(validation: Validation) -> Iterator[Piece]:
    wordings = {name: Wording(scenario) for name, scenario in validation._scenarios.items()}
    subject = next(iter(wordings.values())).battle if len(wordings) == 1 else counted(len(wordings), "real battle")
    size = f"{counted(validation.runs, 'run')} of each, seed {validation.seed}"
    yield Words(followed(f"The model against the record of {subject}", ": ", size), "title")
    test = out_of_sample_coverage(validation)
    yield Words(_answer(validation, test), "answer")
    for name, keys in validation.changed.items():
        battle, what = wordings[name].battle, changes_listed(wordings[name], keys)
        yield Words(
            f"{battle} is not the battle on record, so this is no test of the model. Changed: {what}.", "warning"
        )
    if winners := validation.winners:
        right = sum(real.observed == real.likeliest for real in winners)
        yield Words(f"Its likeliest outcome is the real one in {right:,} of {counted(len(winners), 'battle')}.")
    if test:
        yield from _by_kind(test, _verdicts(validation, test))
    yield from _worst_misses(validation, wordings)
    yield from battle_by_battle(validation, wordings)
    if validation.coverage:
        yield from _totals(validation)
    yield Words(_advice(test), "advice")
    if any(own.left_out for own in validation.observations):
        fit = "The model's constants were fitted to real battles. Each of those is judged by a fit that left it out"
        yield Words(f"{fit}, so the model has not seen the answer.", "aside")
    yield Words(f"{GRADES} Only A and B are counted.", "aside")


def out_of_sample(own: Observed) -> Placing:
    """Where the figure falls for a model that was not fitted to its battle."""
    return own.left_out or own


def out_of_sample_coverage(validation: Validation) -> Coverage | None:
    """Of the figures that are well sourced, each as it is `out_of_sample`."""
    placed = [(own.metric, out_of_sample(own)) for own in validation.observations if own.grade in SOURCED]
    return coverage_of(placed) if placed else None


def share_inside(coverage: Coverage) -> Odds:
    return wilson(round(coverage.inside * coverage.observations), coverage.observations)


def _answer(validation: Validation, test: Coverage | None) -> str:
    if test is None:
        inside, weak = sum(own.inside for own in validation.observations), len(validation.observations)
        count = f" The model's ranges hold {inside:,} of the {weak:,} of grade C." * bool(weak)
        return f"The record has no well-sourced figure, so it says little of how far to trust the model.{count}"
    figures, odds = counted(test.observations, "well-sourced figure"), share_inside(test)
    verdict = (
        "too few to judge it by"
        if test.observations < FEWEST_TO_JUDGE
        else "too few: it is surer of itself than it should be"
        if odds.high < _DUE
        else "about as often as they should"
        if odds.low <= _DUE
        else "more often than they need, so they are wide"
    )
    inside = round(test.inside * test.observations)
    answer = f"The model's ranges, which should hold 9 real figures in 10, hold {inside:,} of {figures}: {verdict}."
    verdicts = _verdicts(validation, test)
    groups = {
        form: [KIND_WORDS[kind] for kind, own in verdicts.items() if own.startswith(start)]
        for start, form in _ADVICE.items()
    }
    advice = "; ".join(form.format(listed(kinds)) for form, kinds in groups.items() if kinds)
    return f"{answer} {capital(advice)}." if advice else answer


def _verdicts(validation: Validation, test: Coverage) -> dict[str, str]:
    """For each kind of figure. Each begins with a key of `_ADVICE`, if it gives any."""
    verdicts = {kind: _verdict(own) for kind, own in test.kinds.items()}
    # Most ships are in no danger, and a range holds any fate of 1 battle in 20. Real losses are the harder test.
    sunk = [own for own in validation.observations if own.grade in SOURCED and kind_of(own.metric) == "fates"]
    sunk = [own for own in sunk if own.observed == 1 and own.p95 <= 1]
    foreseen = sum(out_of_sample(own).mean > 0.5 for own in sunk)
    if verdicts.get("fates") == "Yes" and foreseen < _DUE * len(sunk):
        verdicts["fates"] = f"Roughly: of {counted(len(sunk), 'ship')} really lost, it usually loses {foreseen:,}"
    return verdicts


def _verdict(own: Coverage) -> str:
    if share_inside(own).high < _DUE:
        return "No: it misses too often"
    if own.observations < FEWEST_TO_JUDGE:
        return "Too few figures to tell"
    return "Roughly: its ranges are wide" if math.exp(own.width) > LOOSE else "Yes"


def _by_kind(test: Coverage, verdicts: dict[str, str]) -> Iterator[Piece]:
    yield heading("How far to trust it")
    rows = (
        [
            capital(KIND_WORDS[kind]),
            verdicts[kind],
            f"{own.observations:,}",
            _share(own),
            _width(own) * (kind != "fates"),
        ]
        for kind, own in test.kinds.items()
    )
    yield table(["Kind of figure", "Trust it?", "Figures", "Inside its range", "Width of a range"], rows, 2)
    yield Words(
        "A range holds 9 simulated battles in 10. Its width is the usual ratio of its top to its bottom, with 1 added "
        "to each. A fate is easy to hold, since a range takes in any fate that comes in 1 battle in 20.",
        "aside",
    )


def _worst_misses(validation: Validation, wordings: dict[str, Wording]) -> Iterator[Piece]:
    misses = [own for own in validation.observations if own.grade in SOURCED and not out_of_sample(own).inside]
    misses.sort(key=lambda own: width_of(out_of_sample(own)) - out_of_sample(own).score)
    if misses:
        yield heading("Its worst misses")
        rows = []
        # A ship's fate and her time afloat are one miss.
        worst = {(own.scenario, own.metric.rpartition(".")[0]): own for own in reversed(misses)}
        for own in [own for own in misses if own in worst.values()][:MOST_MISSES]:
            wording, metric = wordings[own.scenario], own.metric
            real, usual = on_record(wording, metric) or "", usual_range(wording, metric, out_of_sample(own))
            rows.append([wording.label(metric), wording.battle, real, usual])
        yield table(["Figure", "Battle", "On record", "In 9 simulated battles in 10"], rows, 4)
        yield Words(AFLOAT, "aside")
    if misses and (due := round(OUTSIDE * sum(own.grade in SOURCED for own in validation.observations))):
        yield Words(f"It misses {len(misses):,}. Even a true model would miss about {due:,}, so one miss says little.")


def _totals(validation: Validation) -> Iterator[Piece]:
    yield heading("Scores, for comparing models")
    rows = (
        [label, f"{own.observations:,}", _share(own), _width(own), f"{own.score:.1f}"]
        for model, coverage in validation.coverage.items()
        for label, own in {
            _MODELS[model]: coverage,
            **{f"{_MODELS[model]}: {KIND_WORDS[kind]}": own for kind, own in coverage.kinds.items()},
        }.items()
    )
    yield table(["Model", "Figures", "Inside its range", "Width of a range", "Score"], rows)
    yield Words("A score adds a penalty for a wide range to one for a miss, so lower is better.", "aside")


def _share(own: Coverage) -> str:
    return digits.whole_percent(own.inside)


def _width(own: Coverage) -> str:
    return f"\N{MULTIPLICATION SIGN}{math.exp(own.width):.1f}"


def _advice(test: Coverage | None) -> str:
    if test is None or test.observations < FEWEST_TO_JUDGE:
        return "Add sourced figures to the scenario's `history`, or run `validate` alone for every bundled battle."
    return (
        "Quote the model's ranges, and never a single figure. Where a battle of yours is like one that it misses, "
        "check the inputs first, and use `compare` with `--unknown` to see whether your conclusion survives them."
    )
