"""What a pricing found: which classes cost too much or too little."""

import math
from collections.abc import Iterator

from sim.report.phrases import digits
from sim.report.phrases.doubt import SAMPLING, Stated, stated
from sim.report.phrases.wording import Wording
from sim.report.pieces import Keyed, Piece, Words, heading, table
from sim.report.topics.fairness import failure, fairness_report, has_failed, prices_title
from sim.study.questions.price import Price, Pricing
from sim.study.statistics.intervals import Z_95, errors_for_many
from sim.words import capital, counted, listed

MOST_NAMED = 4


def price_report(found: Pricing) -> Iterator[Piece]:
    wording, size = Wording(found.scenario), f"{found.matches:,} matches of {counted(found.runs, 'battle')}"
    ranked = dict(sorted(found.classes.items(), key=lambda named: -named[1].points))
    # Any of many classes may stand out by chance. Prices keep their total, so the last adds no question.
    stretch = errors_for_many(len(ranked) - 1) / Z_95
    is_priced = all(own.current for own in ranked.values())
    steps = {name: _step(own, stretch) if is_priced else "" for name, own in ranked.items()}
    yield Words(wording.headed(", and ", f"what each class should cost: {size}, seed {found.seed}"), "title")
    yield Words(
        f"{_opening(found, ranked, stretch, wording)} {_mends(ranked, steps, wording) * is_priced}".strip(), "answer"
    )
    yield from (Words(warning, "warning") for warning in found.warnings)
    yield heading(prices_title(found))
    rows = (
        [Keyed(wording.unit_class(name), name), *_fair(own), digits.number(own.current), capital(steps[name] or "keep")]
        for name, own in ranked.items()
    )
    headings = ["Class", "Fair points", "95% interval", *["Points now", "What to do"] * is_priced]
    yield table(headings, (row[: len(headings)] for row in rows))
    scale = "to keep the present total" if is_priced else "to a mean of 100, since some classes have no points now"
    size = f" They are for fleets that cost up to about {digits.number(found.budget)}." if found.budget else ""
    yield Words(
        f"Fair prices make fleets of equal cost as evenly matched as they can. Only ratios matter, so they are scaled "
        f"{scale}.{size}"
    )
    if found.fairness:
        yield from fairness_report(found, found.fairness, wording)
    yield heading("How well they predict")
    yield from map(Words, _test(found, wording))
    use = "Take these points only as a start" if has_failed(found) else "Put the fair points in the classes"
    yield Words(
        f"{use}, and check your own scenarios with `run`. Prices hold for this setting and these rules, so price again "
        "for others. More `--matches` narrow the intervals, and `--ships` sets the size of the fleets.",
        "advice",
    )
    yield Words(f"A match is a pair of fleets, drawn at random from the classes. {SAMPLING}", "aside")


def _fair(own: Price) -> Stated:
    place = digits.place_of(own.low, own.high)
    return stated(lambda points: digits.number(points, place and max(place, 0)), own.points, own.low, own.high)


def _step(own: Price, stretch: float) -> str:
    if own.points - own.current > stretch * (own.points - own.low):
        return "raise"
    return "lower" if own.current - own.points > stretch * (own.high - own.points) else ""


def _opening(found: Pricing, ranked: dict[str, Price], stretch: float, wording: Wording) -> str:
    """Its first sentence says so if the prices did not pass their test."""
    ends, test = _ends(ranked, stretch, wording), found.fairness
    alike = "These battles cannot tell the classes' prices apart"
    if test and has_failed(found):
        return f"{failure(test, wording)} {f'The fairest that were found run {ends}' if ends else alike}."
    said = f"Fair prices run {ends}" if ends else alike
    if test and test.verdict == "unsure":
        return f"{said}, {'but' if ends else 'and'} their own test could not show that they are fair."
    return f"{said}." + " They passed their own test, on fresh fleets of equal cost." * bool(test)


def _ends(ranked: dict[str, Price], stretch: float, wording: Wording) -> str:
    """The cheapest and the dearest, if they clearly differ."""
    (dearest, most), *_, (cheapest, least) = ranked.items()
    if most.points - least.points <= stretch * (most.points - most.low + least.high - least.points):
        return ""
    ends = (
        f"{_fair(own).value} points for {wording.unit_class(name)} (95% interval {_fair(own).interval})"
        for name, own in ((cheapest, least), (dearest, most))
    )
    return "from {} to {}".format(*ends)


def _mends(ranked: dict[str, Price], steps: dict[str, str], wording: Wording) -> str:
    """The worst priced first."""
    wrong = sorted(filter(steps.get, ranked), key=lambda name: -abs(ranked[name].points / ranked[name].current - 1))
    mends = [
        f"{steps[name]} {wording.unit_class(name)} from {digits.number(own.current)} to {_fair(own).value}"
        for name in wrong
        for own in [ranked[name]]
    ]
    return f"{capital(listed(mends, MOST_NAMED))}." if mends else "No present price is clearly wrong."


def _test(found: Pricing, wording: Wording) -> Iterator[str]:
    test, first = found.held_out, wording.side(next(iter(found.scenario.sides)))
    error, by_dice, by_count = (f"{100 * own:.0f}" for own in (test.error, test.dice_error, test.error_by_count))
    what = (
        f"{wording.subject(found.measure)} by {error}% of its range"
        if found.measure
        else f"the odds by {error} percentage points"
    )
    yield (
        f"When {test.matches:,} matches are left out of the fit, the prices typically miss {what} in them. Perfect "
        f"prices would still miss by {by_dice}, because of the dice, and merely counting units misses by {by_count}."
    )
    # A price that may be 0 or the whole total is one that the fit could say nothing of, and so is its curve.
    if not found.measure and any(own.low for own in found.classes.values()):
        even, ahead = (_odds(found, ratio) for ratio in (1.0, 1.1))
        yield (
            f"In the place of {first}, a fleet of equal cost has the better of {even} of battles, "
            f"and one that costs a tenth more, {ahead}."
        )


def _odds(found: Pricing, ratio_of_costs: float) -> str:
    return digits.percent(1 / (1 + math.exp(-found.edge - found.steepness * math.log(ratio_of_costs))), 2)
