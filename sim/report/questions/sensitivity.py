"""What a ranking of factors found: which input to change, and which to leave."""

import math
from collections.abc import Iterator

from sim.report.phrases import digits
from sim.report.phrases.doubt import SAMPLING, chance, unsure_note
from sim.report.phrases.varied import Varied, varied_in
from sim.report.phrases.wording import Wording
from sim.report.pieces import Piece, Words, heading, table
from sim.study.questions.sensitivity import Effect, Sensitivity
from sim.study.statistics.intervals import Z_95
from sim.study.statistics.sobol import Share
from sim.words import counted, listed

NO_CHANGE = "no clear change"
SLIGHT = 0.05  # ours: a factor that surely has less of the swing than this is not worth changing


def sensitivity_report(found: Sensitivity) -> Iterator[Piece]:
    wording, varied = Wording(found.scenario), varied_in(found)
    subject, size = wording.subject(found.measure), f"{counted(found.battles, 'battle')} over {found.samples:,} samples"
    yield Words(wording.headed(", and ", f"what matters most: {size}, seed {found.seed}"), "title")
    yield Words(_answer(found, subject, varied, wording), "answer")
    is_moved = any(own.total.low for own in found.factors.values())
    if is_moved and (slight := [varied[name].words for name, own in found.factors.items() if own.total.high < SLIGHT]):
        yield Words(f"Hardly worth changing, within the ranges tried: {listed(slight, 6)}.")
    yield from (Words(warning, "warning") for warning in found.warnings)
    yield heading("Each input's part in the swing")
    rows = (
        [varied[name].label, varied[name].extent, _ends(found, own, wording), *_share(own.total), *_share(own.first)]
        for name, own in found.factors.items()
    )
    yield table(
        ["Input", "Tried", "From one end to the other", "In all", "95% interval", "Alone", "95% interval"], rows, 3
    )
    yield Words(
        f'The swing is how much {subject} varies as all these inputs range together (its variance). "Alone" is the '
        'part of it that an input causes by itself. "In all" adds what it does jointly with others, so those may sum '
        "to more than 100%."
    )
    yield from unsure_note(own.unsure for effect in found.factors.values() for own in (effect.first, effect.total))
    if variance := found.factor_variance + found.dice_variance:
        mean, luck = _level(found, found.mean, wording), digits.whole_percent(found.dice_variance / variance)
        yield Words(
            f"Over all these settings, {subject} is {mean}. "
            f"Luck, and not the inputs, makes {luck} of the variation between single battles."
        )
    yield Words(
        "To balance the fight, search the first input with `balance`; to see it act with the second, use `sweep`. "
        "A historian should look up the first ones most carefully. The ranking holds only for the ranges tried."
        if is_moved
        else "Raise `--runs` and `--samples`, widen the ranges, or try other inputs.",
        "advice",
    )
    yield Words(f"A sample is one random setting of all the inputs. {SAMPLING}", "aside")


def _answer(found: Sensitivity, subject: str, varied: dict[str, Varied], wording: Wording) -> str:
    (name, most), *others = found.factors.items()
    if not most.total.low:
        unseen = max(own.total.high for own in found.factors.values())
        return f"No input is seen to move {subject}." + " More battles might show one that does." * bool(unseen)
    leader = f"The {varied[name].words}"
    if rivals := [f"the {varied[other].words}" for other, own in others if own.total.high >= most.total.low]:
        return f"{leader} seems to matter most to {subject}, but is not clear of {listed(rivals, 4)}."
    if most.total.unsure:
        return f"{leader} seems to matter most to {subject}, but that rests on few samples."
    share, interval = _share(most.total)
    part = f"it has a part in {share} of the swing (95% interval {interval})"
    answer = f"{leader} matters most to {subject}, so change that first: {part}."
    if (ends := _ends(found, most, wording)) not in ("", NO_CHANGE):
        return f"{answer} Over the values tried, {varied[name].extent}, that goes from {ends}."
    return answer


def _ends(found: Sensitivity, effect: Effect, wording: Wording) -> str:
    if effect.at_ends is None:
        return ""
    first, last = (_level(found, level, wording) for level in effect.at_ends)
    is_clear = first != last and abs(effect.at_ends[1] - effect.at_ends[0]) > math.sqrt(2) * _margin(found)
    return f"about {first} to {last}" if is_clear else NO_CHANGE


def _level(found: Sensitivity, level: float, wording: Wording) -> str:
    return wording.writer(found.measure, 0, 2 * _margin(found))(level)


def _margin(found: Sensitivity) -> float:
    """The doubt of a mean over a quarter of the samples."""
    return Z_95 * math.sqrt(max(found.factor_variance + found.dice_variance / found.runs, 0) / (found.samples / 4))


def _share(index: Share) -> tuple[str, str]:
    return chance(index.share, index.low, index.high, index.unsure)
