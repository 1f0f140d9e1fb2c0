"""The exact distribution of a pool of like dice.

It is in plain floats, which give the same bits on any processor. Exact fractions grow too long under exploding dice.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations_with_replacement
from operator import add
from typing import NamedTuple

from sim.values import limits
from sim.values.formulas import Exact

Score = tuple[Exact, ...]  # one figure for each count that is kept
Chances = dict[Score, float]

# Less than a roll can tell from 0, so tails are cut here.
NEGLIGIBLE = 1e-17


class TooManyResultsError(Exception):
    """The distribution would take too long to work out."""


class Side(NamedTuple):
    """One face of a die, with what it scores."""

    chance: float
    score: Score
    explodes: bool = False
    is_rerolled: bool = False


class Pool(NamedTuple):
    """`rerolls` is the most dice that are rolled again, once each. `explosions` is the most that one die adds."""

    sides: tuple[Side, ...]
    dice: int
    rerolls: int = 0
    explosions: int = 0


@lru_cache(maxsize=4096)
def totals(pool: Pool) -> Chances:
    """The chance of each total score."""
    if 0 < pool.rerolls < pool.dice and any(side.is_rerolled for side in pool.sides):
        return _with_few_rerolls(pool)
    return _times(_frozen(one_die(pool)), pool.dice)


@lru_cache(maxsize=4096)
def one_die(pool: Pool) -> Chances:
    """With its reroll, if the pool has any, and all the dice that it adds."""
    again = sum(side.chance for side in pool.sides if side.is_rerolled) if pool.rerolls else 0.0
    kept = (side._replace(chance=side.chance * (again + (not (again and side.is_rerolled)))) for side in pool.sides)
    return _thrown(kept, _added_die(pool.sides, pool.explosions))


@lru_cache(maxsize=1024)
def in_order(pool: Pool) -> dict[tuple[Score, ...], float]:
    """The chance of each list of the dice's scores, highest first."""
    die = one_die(pool)
    if math.comb(len(die) + pool.dice - 1, pool.dice) > limits.RESULTS:
        raise TooManyResultsError
    chances = {}
    for scores in combinations_with_replacement(sorted(die, reverse=True), pool.dice):
        ways = math.factorial(pool.dice) // math.prod(math.factorial(scores.count(own)) for own in {*scores})
        chances[scores] = ways * math.prod(map(die.__getitem__, scores))
    return chances


def _with_few_rerolls(pool: Pool) -> Chances:
    """By the number of dice that could be rolled again. Which of them are is left to chance."""
    added = _added_die(pool.sides, pool.explosions)
    kept, poor = (
        _frozen(_thrown((own for own in pool.sides if own.is_rerolled == way), added)) for way in (False, True)
    )
    fresh, share = _frozen(_thrown(pool.sides, added)), sum(side.chance for side in pool.sides if side.is_rerolled)
    chances: Chances = defaultdict(float)
    for count in range(0 if kept else pool.dice, pool.dice + 1):
        again = min(count, pool.rerolls)
        weight = math.comb(pool.dice, count) * math.prod([share] * again)
        parts = _summed(_times(kept or poor, pool.dice - count), _times(poor, count - again))
        for score, chance in _summed(parts, _times(fresh, again)).items():
            chances[score] += weight * chance
    return chances


@lru_cache(maxsize=256)
def _added_die(sides: tuple[Side, ...], explosions: int) -> Chances:
    """What an exploding face adds, if it may add so many dice in a row."""
    added: Chances = {(0,) * len(sides[0].score): 1.0}
    for _ in range(explosions):
        added = _thrown(sides, added)
    return added


def _thrown(sides: Iterable[Side], added: Chances) -> Chances:
    chances: Chances = defaultdict(float)
    for side in sides:
        own = {side.score: side.chance}
        for score, chance in (_summed(own, added) if side.explodes else own).items():
            chances[score] += chance
    return {score: chance for score, chance in chances.items() if chance}


def _frozen(chances: Chances) -> tuple[tuple[Score, float], ...]:
    return tuple(sorted(chances.items()))


@lru_cache(maxsize=4096)
def _times(die: tuple[tuple[Score, float], ...], dice: int) -> Chances:
    return _summed(_times(die, dice - 1), dict(die)) if dice else {(0,) * len(die[0][0]): 1.0}


def _summed(one: Chances, other: Chances) -> Chances:
    if len(one) * len(other) > limits.PAIRS_OF_RESULTS:
        raise TooManyResultsError
    chances: Chances = defaultdict(float)
    for score, chance in one.items():
        for more, its_chance in other.items():
            chances[tuple(map(add, score, more))] += chance * its_chance
    return {score: chance for score, chance in chances.items() if chance > NEGLIGIBLE}
