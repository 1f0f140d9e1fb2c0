"""How even the fights were between fleets of equal cost, once the luck of the dice is taken out."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from sim.study.designs.fleets import Matches
from sim.study.statistics.estimates import wilson
from sim.study.statistics.intervals import Z_95, Numbers, errors_for_many, errors_for_one_look
from sim.study.statistics.price_fit import Fit, reported

Verdict = Literal["fair", "unfair", "unsure"]

# Every figure here is ours.
FAIR_MISS = 0.15
LOPSIDED_SCORE = 0.75
# Where a little cost decides a fight, so does a little error in a price. So the limits above give way to what the
# fitted curve makes of these gaps in cost. A pair's gap grows with the doubt in its two prices, up to the last.
FAIR_COST_GAP, LOPSIDED_COST_GAP, MOST_COST_GAP = 0.05, 0.1, 0.5


@dataclass(frozen=True)
class Evenness:
    """`miss` is how far the score of a contest lies from a half: a root mean square, less the part due to the dice."""

    contests: int
    miss: float
    low: float
    high: float


@dataclass(frozen=True)
class Pairing:
    """Fleets of one class against fleets of another. The `winner` had the better `score`, if only by luck."""

    winner: str
    loser: str
    battles: int
    cost_ratio: float  # the winner's to the loser's, since whole units seldom cost quite the same
    score: float
    low: float
    high: float
    lopsided: bool


@dataclass(frozen=True)
class Fairness:
    """The test of the prices. A contest is two fresh fleets of equal cost, which fight from each side of the table."""

    verdict: Verdict
    limit: float  # the greatest miss that is fair
    mixed: Evenness | None
    one_class: Evenness | None
    pairs: list[Pairing]  # the most uneven first
    cycle: list[str]  # classes of which each beats the next, and the last the first
    untried_pairs: int  # for want of matches, or because one class is too cheap to match the other


class Contests(NamedTuple):
    """The first fleet's mean score in each, from 0 to 1, and the variance that the dice leave in it."""

    fleets: Matches
    scores: Numbers
    noise: Numbers

    def among(self, chosen: Sequence[bool]) -> "Contests":
        return Contests(*(own[np.array(chosen, bool)] for own in self))

    def turned(self) -> "Contests":
        """As the second fleet sees them."""
        return Contests(self.fleets[:, ::-1], 1 - self.scores, self.noise)


def fairness_of(contests: Contests, battles: int, fit: Fit, names: Sequence[str], fighters: int) -> Fairness:
    """Each contest had so many `battles`, and so many classes are `fighters`, which can make a fleet by themselves."""
    is_duel = (np.count_nonzero(contests.fleets, axis=-1) == 1).all(axis=-1)
    duels = contests.among(is_duel)
    mixed, one_class = _evenness(contests.among(~is_duel), fit), _evenness(duels, fit)
    limit = reported(max(FAIR_MISS, float(_expected(fit, np.log1p(FAIR_COST_GAP))) - 0.5))
    pairs, cycle = _pairings(duels, battles, fit, names)
    groups = [own for own in (mixed, one_class) if own]
    verdict: Verdict = "unsure"
    if any(pair.lopsided for pair in pairs) or any(own.low > limit for own in groups):
        verdict = "unfair"
    elif fit.is_clear_of_noise and all(own.high <= limit for own in groups):
        verdict = "fair"
    return Fairness(verdict, limit, mixed, one_class, pairs, cycle, math.comb(fighters, 2) - len(pairs))


def _expected(fit: Fit, leads: Numbers) -> Numbers:
    """The score, over both sides of the table, of a fleet that is the dearer by these logarithms."""
    log_odds = abs(fit.steepness) * fit.is_clear_of_noise * leads
    return np.asarray(0.5 + (np.tanh((log_odds + fit.edge) / 2) + np.tanh((log_odds - fit.edge) / 2)) / 4)


def _leads(contests: Contests, fit: Fit) -> Numbers:
    """The logarithm of the first fleet's cost over the second's."""
    first, second = np.log(contests.fleets @ fit.prices).T
    return np.asarray(first - second)


def _evenness(contests: Contests, fit: Fit) -> Evenness | None:
    """Each square, less its own noise, is an unbiased guess. Their scatter allows for the draw of fleets too."""
    if not (number := len(contests.scores)):
        return None
    squares = (contests.scores - _expected(fit, _leads(contests, fit))) ** 2 - contests.noise
    margin = errors_for_one_look(number) * squares.std(ddof=1) / math.sqrt(number) if number > 1 else math.inf
    mean = max(squares.mean(), 0)
    return Evenness(number, *(reported(math.sqrt(min(max(mean + by, 0), 0.25))) for by in (0, -margin, margin)))


def _pairings(duels: Contests, battles: int, fit: Fit, names: Sequence[str]) -> tuple[list[Pairing], list[str]]:
    """A pair is lopsided if no small change of price would even it, or if it is in a cycle, which none can."""
    results = dict(_by_pair(duels))
    errors = errors_for_many(len(results))
    least = {pair: _interval(own, battles, errors)[0] for pair, own in results.items()}
    beats = [pair for pair, own in results.items() if least[pair] > _beyond(own, fit, 0)]
    cycle = _strongest_cycle(sorted(beats, key=lambda pair: -reported(least[pair])))
    found = []
    for pair, own in results.items():
        doubt = (fit.margins / fit.prices)[[*pair]].sum()
        gap = min(max(doubt, LOPSIDED_COST_GAP), MOST_COST_GAP)
        is_lopsided = fit.is_clear_of_noise and least[pair] > _beyond(own, fit, gap)
        score, (low, high) = own.scores.mean(), _interval(own, battles, Z_95)
        found.append(
            Pairing(
                names[pair[0]],
                names[pair[1]],
                battles * len(own.scores),
                reported(math.exp(_leads(own, fit).mean())),
                reported(score),
                reported(low),
                reported(high),
                is_lopsided or pair in pairwise([*cycle, *cycle[:1]]),
            )
        )
    return sorted(found, key=lambda own: (not own.lopsided, -own.score)), [names[own] for own in cycle]


def _by_pair(duels: Contests) -> Iterator[tuple[tuple[int, int], Contests]]:
    """Each pair of classes that met, with the winner first."""
    both_ways = Contests._make(map(np.concatenate, zip(duels, duels.turned(), strict=True)))
    met = [(first, second) for first, second in both_ways.fleets.argmax(axis=-1).tolist()]
    for first, second in sorted({pair for pair in met if pair[0] < pair[1]}):
        own = both_ways.among([pair == (first, second) for pair in met])
        yield ((first, second), own) if own.scores.mean() >= 0.5 else ((second, first), own.turned())


def _beyond(contests: Contests, fit: Fit, cost_gap: float) -> float:
    """The score past which the first fleets won by more than being the dearer by this share would explain."""
    return max(float(_expected(fit, _leads(contests, fit) + math.log1p(cost_gap)).mean()), LOPSIDED_SCORE)


def _interval(contests: Contests, battles: int, errors: float) -> tuple[float, float]:
    """Wilson's. A measure may scatter more than wins do, and then counts as fewer battles."""
    number, variance = len(contests.scores), contests.noise.mean() / len(contests.scores)
    trials = max(int(min(battles * number, 0.25 / (variance or 1e-30))), 1)
    odds = wilson(float(contests.scores.mean()) * trials, trials, errors)
    return odds.low, odds.high


def _strongest_cycle(beats: list[tuple[int, int]]) -> list[int]:
    """`beats` are winners and losers, the most one-sided first. The cycle is the first that they close."""
    for number, (winner, loser) in enumerate(beats):
        paths = [[loser]]
        for path in paths:
            if path[-1] == winner:
                return path
            reached = {own[-1] for own in paths}
            paths += [[*path, beaten] for by, beaten in beats[:number] if by == path[-1] and beaten not in reached]
    return []
