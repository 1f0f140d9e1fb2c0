"""What a comparison found: what each what-if does to the outcome, and to the fate of each ship that matters."""

from collections.abc import Iterator

from sim.report.phrases import digits
from sim.report.phrases.doubt import SAMPLING, chance, unsure_note
from sim.report.phrases.forces import loss_metrics
from sim.report.phrases.varied import what_if_title, wording_of
from sim.report.phrases.wording import BASELINE, Wording
from sim.report.pieces import Piece, Words, heading, table
from sim.report.topics.changes import Change, change_in
from sim.report.topics.unknowns import change_under_posterior, doubted_measure, kept_sign, unknowns_report
from sim.scenario.metrics import NO_WINNER
from sim.scenario.wording.metrics import parsed
from sim.study.questions.compare import Comparison, WhatIf
from sim.words import capital, counted, listed, quoted

AT_RISK, MOST_FATES, MOST_FATES_NAMED = 0.1, 12, 4


def comparison_report(found: Comparison) -> Iterator[Piece]:
    wording = wording_of(found)
    battles = counted(found.baseline.runs, "battle") + (" each, on the same dice" if found.variants else "")
    yield Words(wording.headed(", and ", f"what if: {battles}, seed {found.seed}"), "title")
    changes = {name: _changes(found, what_if, wording) for name, what_if in found.variants.items()}
    if found.doubt and not changes:
        yield Words(doubted_measure(found, found.doubt, wording), "answer")
    else:
        yield Words(_answer(found, changes), "answer")
    if found.doubt and changes:
        name, headline = _headline(found, changes)
        yield from change_under_posterior(found.doubt, name, headline.name, wording)
    for name, own in changes.items():
        yield from _what_if(found, name, own, wording)
    if found.doubt:
        yield from unknowns_report(found, found.doubt, _overall(found), wording)
    figures = [own for each in changes.values() for own in each.values()]
    yield from unsure_note(own.difference.unsure for own in figures)
    yield Words(_advice(found, changes), "advice")
    if changes:
        yield Words(
            'Changes in a chance are in percentage points. "As it stands" is the battle with no what-if.', "aside"
        )
    if any(own.difference.sign and not own.is_clear for own in figures):
        yield Words(
            'Each interval is 95% by itself. Among so many, one that misses 0 narrowly "may be chance".', "aside"
        )
    if found.until_decided:
        yield Words("The intervals are widened to allow for stopping as soon as the answer was clear.", "aside")
    yield Words(SAMPLING, "aside")


def lone_change(found: Comparison, wording: Wording, headings: tuple[str, str]) -> tuple[str, list[Piece]]:
    """For a study of one what-if, its chief effect in a sentence that begins in lower case, and then all of them."""
    ((name, what_if),) = found.variants.items()
    changes = _changes(found, what_if, wording)
    _, chief = _headline(found, {name: changes})
    pieces = [*_fates_changed(changes, wording), _table(found, what_if, changes, wording, headings)]
    return chief.sentence + _in_its_place(chief, changes), pieces


def _overall(found: Comparison) -> list[str]:
    """The outcomes, the measure and each side's losses. `--json` has every metric."""
    return [*dict.fromkeys([*found.baseline.outcomes, found.measure, *loss_metrics(found.scenario), "duration_s"])]


def _changes(found: Comparison, what_if: WhatIf, wording: Wording) -> dict[str, Change]:
    """Those overall, and then the fates that matter: the clearly changed first, and then those most at risk."""
    fates = [change_in(found, what_if, name, wording) for name in what_if.metrics if _is_fate(name, wording)]
    mattering = [own for own in fates if own and (own.is_clear or own.before + max(own.difference.diff, 0) >= AT_RISK)]
    mattering.sort(key=lambda own: (-abs(own.difference.diff) * own.is_clear, -own.before))
    overall = (change_in(found, what_if, name, wording) for name in _overall(found))
    return {own.name: own for own in (*overall, *mattering[:MOST_FATES]) if own}


def _is_fate(name: str, wording: Wording) -> bool:
    return name.endswith(".lost") and wording.is_chance(name)


def headline_measure(found: Comparison) -> str:
    """The figure that the answer speaks of."""
    wording = wording_of(found)
    changes = {name: _changes(found, what_if, wording) for name, what_if in found.variants.items()}
    return _headline(found, changes)[1].name if changes else found.measure


def _is_measure_chosen(found: Comparison) -> bool:
    return found._asked.get("measure") is not None or found.measure != next(iter(found.scenario.sides))


def _headline(found: Comparison, changes: dict[str, dict[str, Change]]) -> tuple[str, Change]:
    """The greatest clear change and its what-if or, if none is clear, the greatest that could have been missed.

    It is of the measure, if the user chose one.
    """
    measured = {name: own[found.measure] for name, own in changes.items()}
    chances = [
        (name, own) for name, each in changes.items() for own in each.values() if own.wording.is_chance(own.name)
    ]
    outcomes = [(name, own) for name, own in chances if own.name in found.scenario.sides]
    # The first side's wins are the measure by default, but hardly move where she seldom wins.
    for candidates in [[*measured.items()]] if _is_measure_chosen(found) else [outcomes, chances]:
        if clear := [(name, own) for name, own in candidates if own.is_clear]:
            return max(clear, key=lambda named: abs(named[1].difference.diff))
    return max(measured.items(), key=lambda named: max(named[1].difference.high, -named[1].difference.low))


def _answer(found: Comparison, changes: dict[str, dict[str, Change]]) -> str:
    name, own = _headline(found, changes)
    answer = f"With {quoted(what_if_title(found, name))}, {own.sentence}{_in_its_place(own, changes[name])}."
    if len(changes) == 1:
        return answer
    is_chosen = _is_measure_chosen(found)
    if not own.is_clear:
        to_what = f" to {own.wording.subject(own.name)}" * is_chosen
        return f"None of the {len(changes):,} what-ifs makes a clear difference{to_what}. {answer}"
    clear = sum(
        each[found.measure].is_clear
        if is_chosen
        else any(its.is_clear for its in each.values() if its.wording.is_chance(its.name))
        for each in changes.values()
    )
    which = "all of which" if clear == len(changes) else f"of which {clear:,}"
    others = "and the only clear one" if clear == 1 else f"{which} make a clear difference"
    return f"{answer} That is the greatest change among the {len(changes):,} what-ifs, {others}."


def _in_its_place(headline: Change, changes: dict[str, Change]) -> str:
    """A side's lost wins would be taken for the enemy's, so say if most went to nobody."""
    unwon = max((changes[name] for name in NO_WINNER), key=lambda own: abs(own.difference.diff))
    is_of_a_side = headline.name in headline.wording.scenario.sides and headline.is_clear
    if is_of_a_side and -unwon.difference.diff / headline.difference.diff > 0.5:
        return "; that of {} goes from {} to {}".format(headline.wording.outcome(unwon.name), *unwon.levels)
    return ""


def _what_if(found: Comparison, name: str, changes: dict[str, Change], wording: Wording) -> Iterator[Piece]:
    what_if, measure = found.variants[name], changes[found.measure]
    yield heading(what_if_title(found, name))
    negligible = " Any change is negligible." * (what_if.verdict == "negligible")
    yield Words(f"{capital(measure.sentence)}.{negligible}")
    for side in found.scenario.sides:
        if (own := changes.get(side)) and own.is_clear and own is not measure:
            yield Words(f"{capital(own.sentence)}.")
    if found.measure in found.scenario.sides and (unwon := _unwon(found, what_if)) > 0.5:
        share = digits.share_of(unwon, found.baseline.runs)
        yield Words(f"Nobody wins {share} of the battles or more, either way, so wins may tell little.")
    if found.doubt:
        yield Words(
            kept_sign(found.doubt.variants[name].keeps_sign, found.doubt.worlds, wording.subject(found.measure))
        )
    yield from _fates_changed(changes, wording)
    yield _table(found, what_if, changes, wording, (BASELINE, "With the what-if"))


def _fates_changed(changes: dict[str, Change], wording: Wording) -> Iterator[Piece]:
    if fates := [own for own in changes.values() if own.is_clear and _is_fate(own.name, wording)][:MOST_FATES_NAMED]:
        moves = ["{} from {} to {}".format(_ship(own.name, wording), *own.levels) for own in fates]
        yield Words(f"The chance of being lost clearly changes for {listed(moves)}.")


def _table(
    found: Comparison, what_if: WhatIf, changes: dict[str, Change], wording: Wording, headings: tuple[str, str]
) -> Piece:
    rows = [[wording.label(own.name), *own.levels, own.size, own.interval, _standing(own)] for own in changes.values()]
    return table(
        ["Figure", *headings, "Change", "95% interval", "Clear?"], [*rows, *_unshared(found, what_if, wording)]
    )


def _unshared(found: Comparison, what_if: WhatIf, wording: Wording) -> Iterator[list[str]]:
    """The fates of the ships that the what-if brings in, or leaves out."""
    for name, odds in sorted(what_if.newcomers.items(), key=lambda named: -named[1].p)[:MOST_FATES]:
        share, interval = chance(odds.p, odds.low, odds.high)
        yield [wording.label(name), "absent", share, "", interval, ""]
    gone = [name for name in found.baseline.metrics if name not in what_if.metrics and _is_fate(name, wording)]
    for name in gone[:MOST_FATES]:
        own = found.baseline.metrics[name]
        yield [wording.label(name), chance(own.mean, own.low, own.high).value, "absent", "", "", ""]


def _ship(fate: str, wording: Wording) -> str:
    (term,) = parsed(fate)
    return wording.unit((term.side, term.unit))


def _standing(own: Change) -> str:
    return "yes" if own.is_clear else "may be chance" if own.difference.sign else "no"


def _unwon(found: Comparison, what_if: WhatIf) -> float:
    """The lesser of the baseline's and the what-if's shares of battles that nobody won."""
    before = sum(found.baseline.outcomes[name].p for name in NO_WINNER)
    return min(before, before + sum(what_if.outcomes[name].diff for name in NO_WINNER), 1.0)


def _advice(found: Comparison, changes: dict[str, dict[str, Change]]) -> str:
    steps = []
    if any(own.verdict == "within noise" for own in found.variants.values()):
        steps.append("To settle a change that is not clear, add `--until-decided`, or judge by another `--measure`.")
    if changes and not found.doubt:
        steps.append("To see whether a change survives inputs that are only guessed, give each with `--unknown`.")
    if changes:
        return " ".join([*steps, "To watch a what-if being fought, use `replay` with `--variant` and `--html`."])
    return "To learn which of the unknowns is most worth looking up, use `sensitivity`."
