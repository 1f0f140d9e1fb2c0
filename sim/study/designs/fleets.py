"""Buys random fleets at given prices, in pairs of nearly the same cost."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations, cycle, islice, permutations

import numpy as np
from numpy.typing import NDArray

from sim.study.statistics.intervals import Numbers

Matches = NDArray[np.int64]  # numbers of units, by match, side and class
Shares = dict[int, float]  # of a fleet's budget, by class
Shopping = Callable[[], tuple[Shares, Shares]]  # draws what each side of a match is to spend on

# Every figure here is ours.
LEAST_BUDGET = 1 / 3  # of the greatest
FEWEST_OF_THE_DEAREST = 2  # that the greatest budget buys
MOST_FOR_EACH_SHIP = 16  # of one class, so that a worthless one cannot swamp the study
SHIPS_TO_EACH_UNARMED = 4
MOST_CLASSES_MIXED = 6
# Of the matches that are fitted, those between two fleets of one class; and of the other fleets, those of one class.
# They are few because each pulls on the prices as hard as several matches between mixed fleets.
DUELLING_SHARE, UNMIXED_SHARE = 1 / 6, 1 / 12
# Gaps between two costs, as logarithms: one that is as good as none, and the widest that passes for equal.
NO_GAP, WIDEST_GAP = 0.02, 0.1
TRIES = 40
GAP_DECIMALS = 6


@dataclass(frozen=True)
class Market:
    """The dearest fleets cost as much as `ships` lots at the mean price. A lot is one unit, or several aircraft."""

    prices: Numbers
    ships: int
    lots: Matches
    is_armed: NDArray[np.bool_]

    @property
    def budget(self) -> float:
        lot_prices = self.prices * self.lots
        return float(max(self.ships * lot_prices.mean(), FEWEST_OF_THE_DEAREST * lot_prices.max()))

    @property
    def fighters(self) -> list[int]:
        """The classes that can make a fleet by themselves."""
        return [*np.flatnonzero(self.is_armed).tolist()] or [*range(len(self.prices))]

    def cost(self, fleet: Matches) -> float:
        return math.fsum(fleet * self.prices)

    def matches_to_fit(self, random: np.random.Generator, matches: int, spread: float) -> Matches:
        """Costs differ by about the share `spread`: enough to show what cost does, and seldom a walkover."""
        pairs = random.permutation([*permutations(self.fighters, 2)]).tolist()
        duels = [*islice(cycle(pairs), round(DUELLING_SHARE * matches))]

        def any_fleet() -> Shares:
            is_unmixed = random.random() < UNMIXED_SHARE
            return {int(random.choice(self.fighters)): 1.0} if is_unmixed else self._mixture(random)

        drawn = []
        for pair in [*duels, *[None] * (matches - len(duels))]:
            shares = _one_class_each(pair) if pair else lambda: (any_fleet(), any_fleet())
            drawn.append(self._match(random, shares, round(random.normal(0, spread), 3), spread / 3))
        return np.array(drawn)

    def even_duels(self, random: np.random.Generator, most: int) -> Iterator[Matches]:
        """Fleets of one class each and of equal cost, for each pair of classes in turn. Some pairs cannot be had."""
        pairs = random.permutation([*combinations(self.fighters, 2)]).tolist()
        for pair in islice(cycle(pairs), most // len(pairs) * len(pairs) or most if pairs else 0):
            if self._gap(match := self._even_match(random, _one_class_each(pair)), 0) <= WIDEST_GAP:
                yield match

    def even_mixture(self, random: np.random.Generator) -> Matches:
        """Two mixed fleets of equal cost."""
        return self._even_match(random, lambda: (self._mixture(random), self._mixture(random)), is_mixed=True)

    def bought(self, shares: Shares, budget: float) -> Matches:
        """As near as whole units allow. The dearest come first, so that cheaper ones make up what rounding leaves."""
        fleet, unspent, fighters = np.zeros(len(self.prices), np.int64), 0.0, self.fighters
        for own in sorted(shares, key=lambda own: (own in fighters, -self.prices[own])):
            most = MOST_FOR_EACH_SHIP * self.ships if own in fighters else -(-self.ships // SHIPS_TO_EACH_UNARMED)
            unspent += shares[own] * budget
            fleet[own] = min(max(round(unspent / self.prices[own]), 0), most * self.lots[own])
            unspent -= fleet[own] * self.prices[own]
        if not fleet[fighters].any():
            fleet[own] = 1
        return fleet

    def _mixture(self, random: np.random.Generator) -> Shares:
        first = int(random.choice(self.fighters))
        others = [own for own in random.permutation(len(self.prices)).tolist() if own != first]
        mixed = [first, *others[: random.integers(1, MOST_CLASSES_MIXED)]]
        return dict(zip(mixed, random.dirichlet(np.ones(len(mixed))).round(GAP_DECIMALS).tolist(), strict=True))

    def _even_match(self, random: np.random.Generator, shares: Shopping, is_mixed: bool = False) -> Matches:
        """Worth changes with the size of a fleet, so budgets are doubled only if the usual ones buy no even pair."""
        match = self._match(random, shares, 0, NO_GAP, 1, is_mixed)
        is_sound = self._gap(match, 0) <= WIDEST_GAP and (match[0] != match[1]).any()
        return match if is_sound else self._match(random, shares, 0, NO_GAP, 2, is_mixed)

    def _match(
        self,
        random: np.random.Generator,
        shares: Shopping,
        lead: float,
        near_enough: float,
        stretch: float = 1,
        is_mixed: bool = False,
    ) -> Matches:
        """Unlike fleets, the first dearer by the logarithm `lead`. The usual budgets are multiplied by `stretch`."""
        tried = []
        for _ in range(TRIES):
            budget = stretch * self.budget * random.uniform(LEAST_BUDGET, 1)
            turn = int(random.choice((1, -1)))  # who buys first
            own_shares, rival_shares = shares()[::turn]
            own = self.bought(own_shares, budget * min(math.exp(turn * lead), 1))
            rival = self.bought(rival_shares, round(self.cost(own) * math.exp(-turn * lead), 2 * GAP_DECIMALS))
            match = np.array([own, rival][::turn])
            gap = self._gap(match, lead)
            is_unmixed = is_mixed and bool(np.count_nonzero(match, axis=1).min() < 2)
            faults = (bool((own == rival).all()), max(gap, WIDEST_GAP, near_enough), is_unmixed, gap)
            if gap <= near_enough and not (faults[0] or is_unmixed):
                return match
            tried.append((faults, match))
        return min(tried, key=lambda own: own[0])[1]

    def _gap(self, match: Matches, lead: float) -> float:
        """Rounded, so that the last bits of a logarithm, which differ between processors, cannot break a tie."""
        return round(abs(math.log(self.cost(match[0]) / self.cost(match[1])) - lead), GAP_DECIMALS)


def _one_class_each(pair: list[int]) -> Shopping:
    return lambda: ({pair[0]: 1.0}, {pair[1]: 1.0})
