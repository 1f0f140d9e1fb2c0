"""Finds the battles that go a stated way, however rare, by subset simulation (Au and Beck, 2001).

A population of lineages is narrowed, level by level, to those that come nearest to the conditions. At each level every
lineage tries new dice for a stretch of its battle, and keeps them if it still comes near enough. That is a Metropolis
step, so the population stays a fair sample of all such battles. The chance is the product of the shares that passed.

The population lives on islands that never mix. They are independent, so their scatter measures the doubt.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sim.engine.lineages import Whole
from sim.study.branching.conditions import Course
from sim.study.branching.origins import Parents
from sim.study.statistics.estimates import Odds, wilson
from sim.study.statistics.intervals import Numbers, errors_for_one_look, to_digits
from sim.study.statistics.weights import evenly_drawn
from sim.values.errors import InputError

ISLANDS, MOST_STRETCHES = 40, 24
ROUNDS_AT_A_LEVEL, MOST_ROUNDS = 10, 200
SHARE_PASSING = 0.1  # of those tried at a level
SHARE_ENOUGH = 0.03  # A level at which so many meet every condition is the last.
FEWEST_PASSING = 3 * ISLANDS  # With fewer, too many islands would die out.
_WIDTHS = np.array([1, 1, 2, 4, 8])  # how many stretches take new dice at once

Fight = Callable[[Whole, Whole], Numbers]  # from lineages and their ticks to how far each misses each condition


class Found(NamedTuple):
    parents: Parents
    chance: Odds


class _Population(NamedTuple):
    lineages: Whole
    scores: Numbers
    islands: Whole

    def where(self, places: np.ndarray) -> "_Population":
        return _Population(self.lineages[places], self.scores[places], self.islands[places])


def split(course: Course, ticks_per_move: int, size: int, seed: int, fight: Fight) -> Found:
    """`size` is that of the whole population. Raises `InputError` if no battle goes that way."""
    return _Search(course, ticks_per_move, size, seed, fight).finish()


class _Search:
    def __init__(self, course: Course, ticks_per_move: int, size: int, seed: int, fight: Fight) -> None:
        self._course, self._fight, self._on_island = course, fight, -(-size // ISLANDS)
        moves, last = max(course.ticks) // ticks_per_move, max(course.ticks)
        evenly = {ticks_per_move * (moves * stretch // MOST_STRETCHES) for stretch in range(MOST_STRETCHES)}
        self._ticks = np.array(sorted({*evenly, *course.ticks} - {last}), np.int64)
        # Raw bits are the only stream that NumPy promises to keep from release to release.
        self._bits = np.random.PCG64(seed)
        self._rounds, self._level, self._weights = 0, math.inf, np.ones(ISLANDS)
        self._scales: Numbers | None = None
        self._has_held = np.zeros(len(course.conditions), np.bool_)
        islands = np.repeat(np.arange(ISLANDS), self._on_island)
        self._now = _Population(self._keys(len(islands)), np.zeros(len(islands)), islands)

    def finish(self) -> Found:
        self._narrow()
        is_common = self._level == 0  # and so its battles were all independent
        while self._level > 0:
            self._narrow()
        for _ in range(0 if is_common else ROUNDS_AT_A_LEVEL):
            self._try_new_dice()
        # Each parent is as likely as any other once each island has its due number of them.
        parents = self._now.where(evenly_drawn(self._weights[self._now.islands], len(self._now.islands)))
        return Found(Parents(parents.lineages, self._ticks, parents.islands), self._chance(is_common))

    def _narrow(self) -> None:
        """Stay at this level until enough have bettered it, and then go on from those."""
        nearer, tried = list[_Population](), 0
        while tried < ROUNDS_AT_A_LEVEL or sum(len(own.scores) for own in nearer) < FEWEST_PASSING:
            if self._rounds >= MOST_ROUNDS - ROUNDS_AT_A_LEVEL:
                break
            self._try_new_dice()
            nearer.append(self._now.where(self._now.scores < self._level))
            tried += 1
        pool = _Population(*map(np.concatenate, zip(*nearer, strict=True)))
        is_last = self._rounds >= MOST_ROUNDS - 2 * ROUNDS_AT_A_LEVEL
        if not len(pool.scores) or (is_last and pool.scores.min() > 0):
            raise InputError(self._never())
        passing = min(max(round(SHARE_PASSING * tried * len(self._now.scores)), 1), len(pool.scores))
        enough = max(SHARE_ENOUGH * tried * len(self._now.scores), FEWEST_PASSING)
        is_last |= bool(np.count_nonzero(pool.scores == 0) >= enough)
        self._level = 0.0 if is_last else float(np.sort(pool.scores)[passing - 1])
        passed = pool.where(pool.scores <= self._level)
        self._weights *= np.bincount(passed.islands, minlength=ISLANDS) / (tried * self._on_island)
        evenly = (np.arange(self._on_island) + self._shares(1)) / self._on_island
        by_island = (np.flatnonzero(passed.islands == island) for island in np.unique(passed.islands))
        self._now = passed.where(np.concatenate([own[(evenly * len(own)).astype(int)] for own in by_island]))

    def _try_new_dice(self) -> None:
        """Until some battle has failed to pass, every lineage is new throughout."""
        old, size = self._now, len(self._now.scores)
        width = _WIDTHS[(self._shares(size) * len(_WIDTHS)).astype(int)][:, None]
        stretches = np.arange(1 + len(self._ticks))
        first = np.floor(self._shares(size)[:, None] * (len(stretches) + width - 1)) - width + 1
        is_new = ((first <= stretches) & (stretches < first + width)) | (self._weights.min() == 1)
        lineages = np.where(is_new, self._keys(size), old.lineages)
        scores = self._scores(lineages)
        is_kept = scores <= self._level
        self._now = old._replace(
            lineages=np.where(is_kept[:, None], lineages, old.lineages), scores=np.where(is_kept, scores, old.scores)
        )

    def _scores(self, lineages: Whole) -> Numbers:
        """The misses, each in units of its own scatter among the first battles."""
        misses = self._fight(lineages, self._ticks)
        self._rounds, self._has_held = self._rounds + 1, self._has_held | (misses == 0).any(axis=0)
        if self._scales is None:
            self._scales = np.array([to_digits(own.std() or own.mean(), 2) or 1.0 for own in misses.T])
        return np.asarray(sum(own / scale for own, scale in zip(misses.T, self._scales, strict=True)))

    def _chance(self, is_common: bool) -> Odds:
        """A product of shares is nearer to normal in its logarithm."""
        mean, error = float(self._weights.mean()), float(self._weights.std(ddof=1)) / math.sqrt(ISLANDS)
        if is_common:
            trials = ROUNDS_AT_A_LEVEL * ISLANDS * self._on_island
            return wilson(round(mean * trials), trials)
        factor = math.exp(errors_for_one_look(ISLANDS) * error / mean)
        return Odds(mean, mean / factor, min(mean * factor, 1.0))

    def _never(self) -> str:
        conditions = [*enumerate(self._course.conditions)]
        searched = "in a search of the battles that came nearest, so it is impossible or very rare indeed"
        for place, own in (each for each in conditions if not self._has_held[each[0]]):
            return f"given.{place}: no battle had {own} {searched}; widen its value, or give a later time"
        together = " together with ".join(str(own) for _, own in conditions)
        return f"given: each condition can hold, but no battle had {together} {searched}; leave one out, or widen it"

    def _keys(self, size: int) -> Whole:
        return np.asarray(self._bits.random_raw((size, 1 + len(self._ticks))) >> np.uint64(2), np.int64)

    def _shares(self, size: int) -> Numbers:
        return np.asarray((self._bits.random_raw(size) >> np.uint64(11)) * 2.0**-53)
