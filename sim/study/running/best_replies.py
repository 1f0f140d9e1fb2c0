"""Finds the equilibrium among fleets that are too many to list, by the double-oracle method.

It solves the game among a few fleets, seeks the best reply to that mix, adds it, and solves again.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from sim.study.designs.entrants import first_of
from sim.study.designs.shop import Fleet, Shop
from sim.study.running.league import EVEN, League, Match, Mix, Seats, seats_against
from sim.study.statistics.games import solve
from sim.study.statistics.intervals import to_digits

# Every figure here is ours.
# A race has heats. Each fights so many times fewer battles than the last one does, and sends on so many fleets.
HEATS = ((16, 8), (4, 3), (1, 3))
ENTRANTS, ENTRANTS_FOR_A_CLASS = 32, 8
# Setting a match up costs as much as some tens of its battles, so a short heat meets only a sample of the mix.
FEWEST_IN_HEAT, FEWEST_IN_MATCH = 32, 8
# The search ends after so many races in a row without a reply that clearly gains so much.
PATIENCE, SMALL_GAIN = 3, 0.02
MOST_RACES, RACES_FOR_A_CLASS = 30, 2
SHARPENING = 16  # times `runs`, shared among the last contenders
DRAWS_FOR_AN_ENTRANT = 20
SHARE_DIGITS = 10


class FleetSearch:
    """`mix` is the equilibrium of the fleets at the `table`, when each fights `runs` battles against it."""

    def __init__(self, league: League, shop: Shop, listed: list[Fleet] | None, seed: int) -> None:
        """If the shop's fleets are `listed`, every one is raced."""
        self._league, self._shop, self._random = league, shop, np.random.default_rng(seed)
        self._unmixed = [shop.all_of(kind) for kind in range(len(shop.prices))]
        self._promising: list[Fleet] = []  # the best that are not at the table
        self._listed = listed
        self.table, self.tried = self._unmixed[:1], dict.fromkeys(self._unmixed[:1])
        self.mix: Mix = {self.table[0]: 1.0}
        self.runs, self.is_settled = 0, False

    def grow(self, runs: int) -> None:
        """Add replies until none is found that matters, or the league has no more battles to give."""
        raced: set[Fleet] = set()
        fruitless = 0
        for _ in range(MOST_RACES):
            if not self._solve(runs):
                return
            entrants = first_of(self._proposals(), ENTRANTS, unless={*raced, *self.table}.__contains__)
            if not entrants or (fruitless >= PATIENCE and not self._listed):
                self.is_settled = True
                return
            ranked, is_finished = self._race(entrants, runs)
            if not is_finished:
                return
            if self._admit(ranked[: HEATS[-1][1]]):
                raced, fruitless, self.is_settled = set(), 0, False
            else:
                raced, fruitless = {*raced, *entrants}, fruitless + 1
            self._promising = first_of(self.runners_up(), HEATS[0][1], unless=self.table.__contains__)
        self._solve(runs)

    def sharpen(self) -> None:
        """The fewer fleets are still in contention, the more battles each can have."""
        runs, contenders = self.runs, self._contenders(self.table, self.mix)
        self._solve(runs * max(SHARPENING // len(contenders), 1))
        self.runs = runs

    def contraries(self) -> dict[int, Fleet]:
        """The best fleet that has each class which the mix lacks, and the best that lacks each which it always has.

        One that beats the mix joins the table, and then they are sought again.
        """
        for tries_left in reversed(range(PATIENCE)):
            kinds = [kind for kind in range(len(self._unmixed)) if len({own[kind] > 0 for own in self.mix}) == 1]
            races = {kind: self._race_against(kind) for kind in kinds if self._unmixed[1:]}
            found = {kind: ranked[0] for kind, (ranked, _) in races.items()}
            winners = [ranked[0] for ranked, is_finished in races.values() if is_finished]
            if not (tries_left and self._admit(winners) and self._solve(self.runs)):
                break
        return found

    def runners_up(self) -> list[Fleet]:
        """The fleets outside the mix that have done best against it, the best first."""
        seats = seats_against(self.mix)
        met = [own for own in self.tried if not self._league.lacking(fixtures([own], seats, 1))]
        known = [own for own in dict.fromkeys([*met, *self._promising]) if own not in self.mix]
        return sorted(known, key=lambda own: -self._league.score(own, seats).low)

    def payoffs(self, fleets: Iterable[Fleet]) -> list[list[float]]:
        """The score of each against each."""
        columns = [seats_against({rival: 1}) for rival in fleets]
        return [[self._league.mean(own, seats) for seats in columns] for own in fleets]

    def _solve(self, runs: int) -> bool:
        """Only matches against the mix bear on it, so the table's are fought as the mix comes to need them."""
        while True:
            shares = solve(np.array(self.payoffs(self.table)))[1].tolist()
            mix = {own: to_digits(share, SHARE_DIGITS) for own, share in zip(self.table, shares, strict=True) if share}
            if not (wanted := next(filter(self._league.lacking, self._proofs(mix, runs)), None)):
                self.mix, self.runs = mix, runs
                return True
            if not self._league.play(wanted):
                return False

    def _proofs(self, mix: Mix, runs: int) -> Iterator[dict[Match, int]]:
        """The battles that would bear the mix out, in steps. A fleet that clearly loses to it needs no more."""
        seats, contenders = seats_against(mix), self.table
        for fewer, _ in HEATS:
            yield fixtures(contenders, seats, _heat_of(runs, fewer))
            contenders = self._contenders(contenders, mix)
        # The shares hang on the matches within the mix.
        yield fixtures(mix, seats, 2 * runs)

    def _contenders(self, fleets: list[Fleet], mix: Mix) -> list[Fleet]:
        seats = seats_against(mix)
        return [own for own in fleets if own in mix or self._league.score(own, seats).high > EVEN]

    def _race(self, entrants: list[Fleet], runs: int) -> tuple[list[Fleet], bool]:
        """The entrants from the best to the worst, and whether there were battles enough to finish."""
        ranked, field, whole = [*entrants], len(entrants), seats_against(self.mix)
        for heat, (fewer, sent_on) in enumerate(HEATS):
            battles = _heat_of(runs, fewer)
            seats = whole if heat or field <= sent_on else self._sample_of(whole, battles // FEWEST_IN_MATCH)
            if not self._league.play(fixtures(ranked[:field], seats, battles)):
                return ranked, False
            self.tried |= dict.fromkeys(entrants)
            ranked[:field] = sorted(ranked[:field], key=lambda own: -self._league.mean(own, seats))
            field = min(field, sent_on)
            while field and seats is whole and self._league.score(ranked[field - 1], whole).high < EVEN:
                field -= 1
        return ranked, True

    def _race_against(self, kind: int) -> tuple[list[Fleet], bool]:
        """Among fleets that do the opposite of the mix about one class."""
        played = [*self.mix]
        is_bought = played[0][kind] > 0

        def conforms(fleet: Fleet) -> bool:
            return (fleet[kind] > 0) == is_bought

        change, parents = {"barring" if is_bought else "gaining": kind}, played
        kept = first_of(self.runners_up(), HEATS[-1][1], unless=conforms)
        for _ in range(RACES_FOR_A_CLASS):
            drawn = (self._shop.near(own, self._random, **change) for own in parents * DRAWS_FOR_AN_ENTRANT)
            ranked, is_finished = self._race(first_of(chain(kept, drawn), ENTRANTS_FOR_A_CLASS, conforms), self.runs)
            change, parents, kept = {"barring": kind} if is_bought else {}, ranked[:1], ranked[:1]
        return ranked, is_finished

    def _admit(self, fleets: Iterable[Fleet]) -> bool:
        """Seat those that beat the mix, and say whether any does so by a margin that matters."""
        seats = seats_against(self.mix)
        scores = {own: self._league.score(own, seats) for own in fleets if own not in self.table}
        self.table += [own for own, score in scores.items() if score.mean > EVEN]
        return any(score.low > EVEN + SMALL_GAIN for score in scores.values())

    def _proposals(self) -> Iterator[Fleet]:
        """Those that came close, and some of one class. Then any listed, or else fleets a few trades from good ones."""
        yield from self._promising
        yield from self._drawn_from(self._unmixed, ENTRANTS // 4)
        yield from self._listed or ()
        for _ in range(ENTRANTS * DRAWS_FOR_AN_ENTRANT * (not self._listed)):
            for parents, trades in (([*self.mix], 1), (self._promising[: HEATS[-1][1]], 1), (self._unmixed, 3)):
                for fleet in self._drawn_from(parents, 1):
                    for _ in range(self._random.integers(trades) + 1):
                        fleet = self._shop.near(fleet, self._random)
                    yield fleet

    def _drawn_from(self, fleets: list[Fleet], most: int) -> list[Fleet]:
        return [fleets[place] for place in self._random.permutation(len(fleets))[:most]]

    def _sample_of(self, seats: Seats, most: int) -> Seats:
        """At even steps through their weights, so that it is as like the whole as it can be."""
        if len(seats) <= most or most < 2:
            return seats
        steps = (np.arange(most) + self._random.random()) / most
        places = np.cumsum([*seats.values()])[:-1].searchsorted(steps)
        return {[*seats][place]: count / most for place, count in Counter(places.tolist()).items()}


def fixtures(fleets: Iterable[Fleet], seats: Seats, battles: int, fewest: int = FEWEST_IN_MATCH) -> dict[Match, int]:
    """At least so many `battles` for each fleet, shared among the seats.

    Weights are rounded up to a power of two, so that a small change in a mix calls for no more.
    """
    wanted: dict[Match, int] = {}
    for seat, weight in seats.items():
        runs = max(math.ceil(math.ldexp(battles, math.frexp(weight * (1 - 1e-6))[1])), fewest)
        for match in (seat.match(own) for own in fleets if own != seat.rival):
            wanted[match] = max(wanted.get(match, 0), runs)
    return wanted


def _heat_of(runs: int, fewer: int) -> int:
    return max(runs // fewer, min(runs, FEWEST_IN_HEAT))
