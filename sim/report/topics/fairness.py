"""How a pricing's own test went: fresh fleets of equal cost, and the pairs of classes that no price evens."""

from collections.abc import Iterator

from sim.report.phrases import digits
from sim.report.phrases.doubt import Stated, stated
from sim.report.phrases.wording import Wording
from sim.report.pieces import Piece, Words, heading, table
from sim.study.questions.price import Pricing
from sim.study.statistics.fairness import Evenness, Fairness, Pairing
from sim.words import counted

MOST_PAIRS_SHOWN = 15


def has_failed(found: Pricing) -> bool:
    return found.fairness is not None and found.fairness.verdict == "unfair"


def prices_title(found: Pricing) -> str:
    return "Fair prices, as near as they come" if has_failed(found) else "Fair prices"


def failure(test: Fairness, wording: Wording) -> str:
    """The sentence that opens the answer, if the prices failed."""
    opening = "These prices failed their own test"
    if test.cycle:
        first, *others = map(wording.unit_class, [*test.cycle, test.cycle[0]])
        chain = ", which beats ".join(others)
        return f"{opening}, and no one price for each class will do: at equal cost {first} beats {chain}."
    lopsided = [own for own in test.pairs if own.lopsided]
    for won, lost in ((won, lost) for won in lopsided for lost in lopsided if won.winner == lost.loser):
        name, prey, bane = map(wording.unit_class, (won.winner, won.loser, lost.winner))
        return (
            f"{opening}, and no one price for each class will do: at equal cost {name} beats {prey} with a score of "
            f"{_score(won)}, and yet scores only {_whole_percents(1 - lost.score, 1 - lost.high, 1 - lost.low)} "
            f"against {bane}."
        )
    for pair in lopsided:
        winner, loser = wording.unit_class(pair.winner), wording.unit_class(pair.loser)
        return (
            f"{opening}, and no one price for each class will do: at the prices that best suit other fleets, "
            f"{winner} beats {loser} with a score of {_score(pair)}."
        )
    worst, kind = max(_groups(test), key=lambda group: group[0].low)
    return f"{opening}: of two {kind} of equal cost, the better typically scores {_better(worst)}."


def fairness_report(found: Pricing, test: Fairness, wording: Wording) -> Iterator[Piece]:
    yield heading("Their own test")
    score = (
        f"A score follows {wording.subject(found.measure)}, and is 50% when the two fleets do alike."
        if found.measure
        else "A fleet's score is its share of the wins, with a draw as half."
    )
    yield Words(
        "Fresh fleets were bought at these prices, in pairs as near in cost as whole units allow, and each pair fought "
        f"from both sides of the table. {score} With the luck of the dice taken out, perfect prices leave the better "
        f"fleet 50%, and these pass if it clearly scores under {digits.whole_percent(0.5 + test.limit)}."
    )
    rows = ([kind.capitalize(), f"{own.contests:,}", *_better(own)] for own, kind in _groups(test))
    yield table(["Equal in cost", "Pairs", "The better typically scores", "95% interval"], rows)
    if test.pairs:
        yield heading("Class against class, at equal cost")
        yield from _pairs(test, wording)
    if test.untried_pairs:
        yield Words(
            f"The test left out {counted(test.untried_pairs, 'pair')} of classes: there were too few matches, or one "
            "class is so cheap that no fleet of it could cost as much as the other."
        )


def _pairs(test: Fairness, wording: Wording) -> Iterator[Piece]:
    rows = (
        [
            *map(wording.unit_class, (own.winner, own.loser)),
            f"{round(100 * own.cost_ratio - 100):+}%".replace("+0%", "0%"),
            *_score(own),
            "Yes" if own.lopsided else "No",
        ]
        for own in test.pairs[:MOST_PAIRS_SHOWN]
    )
    yield table(["Winner", "Loser", "Dearer by", "Score", "95% interval", "Lopsided?"], rows, text_columns=2)
    if len(test.pairs) > MOST_PAIRS_SHOWN:
        yield Words(f"These are the {MOST_PAIRS_SHOWN} most uneven of {len(test.pairs):,} pairs.")
    if any(own.lopsided for own in test.pairs):
        yield Words(
            "A pair is called lopsided when it is clear that no small change of price would even it, or that it is one "
            "of a ring in which each class beats the next. To mend it, change what the classes can do to each other, "
            "or limit how many of each a fleet may have."
        )


def _groups(test: Fairness) -> list[tuple[Evenness, str]]:
    return [(own, kind) for own, kind in ((test.mixed, "mixed fleets"), (test.one_class, "fleets of one class")) if own]


def _better(own: Evenness) -> Stated:
    return _whole_percents(0.5 + own.miss, 0.5 + own.low, 0.5 + own.high)


def _score(pair: Pairing) -> Stated:
    return _whole_percents(pair.score, pair.low, pair.high)


def _whole_percents(share: float, low: float, high: float) -> Stated:
    return stated(digits.whole_percent, share, low, high)
