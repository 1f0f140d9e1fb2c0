"""Picks the simulated battles that went as the real one did: the heart of approximate Bayesian computation.

If enough battles match the whole record, they are a sample of the exact posterior. A long record is never matched.
Then the figures that often are, such as fates and wide ranges, are held exactly. The rest count for as much as they
say about the unknowns, by Fearnhead and Prangle's regression (2012), so figures that are mere noise do no harm.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sim.study.statistics.intervals import Numbers

Flags = NDArray[np.bool_]
Places = NDArray[np.intp]

# All ours, and judged by the coverage in experiments/repeated_inference.py.
KEPT_FOR_ROOT = 1.5  # battles kept, for the square root of those fought
FEWEST_POINTS_KEPT = 12
LEAST_CHOICE = 16  # battles left to choose among, for each that is kept
BATTLES_FOR_FIGURE = 100  # with fewer, a regression would fit the dice
CLOSING_IN = 4  # each regression is fitted to so many times fewer battles than the last
RIDGE = 1e-3
_SAME = 1e-9


@dataclass(frozen=True)
class Likeness:
    """`kept` are places among the battles, all of which match the figures that are `held`.

    `blur` is the greatest share of an unknown's variance that comes of keeping battles which are only near the record.
    """

    kept: Places
    held: Flags
    blur: float = 0.0


def misses_of(values: Numbers, lows: Numbers, highs: Numbers) -> Numbers:
    """How far each figure is beyond its recorded range, and 0 within it. Roots give counts an even scatter."""
    nearest = np.clip(values, lows, highs)
    misses = np.sign(values) * np.sqrt(np.abs(values)) - np.sqrt(nearest)
    return np.where(np.isclose(values, nearest, rtol=_SAME, atol=_SAME), 0.0, misses)


def likest(misses: Numbers, points: Places, shares: Numbers) -> Likeness:
    """`misses` and `points` have a row for each battle. `shares` places each point within the prior."""
    wanted, matches = math.ceil(KEPT_FOR_ROOT * math.sqrt(len(misses))), misses == 0
    exact = np.flatnonzero(matches.all(axis=1))
    if len(exact) >= wanted / 2 and _is_varied(points[exact]):
        return Likeness(exact, np.ones(misses.shape[1], bool))
    fewest = max(LEAST_CHOICE * wanted, BATTLES_FOR_FIGURE * misses.shape[1])
    pool, held = _holding(matches, points, fewest)
    while True:
        gaps = _gaps(misses[pool][:, ~held], shares[points[pool]])
        is_last = len(pool) < fewest
        is_near = _nearest(gaps, points[pool], wanted if is_last else max(len(pool) // CLOSING_IN, wanted))
        # Battles that tie cannot be parted by another fit.
        if is_last or is_near.mean() > 1 / 2:
            spread = gaps[is_near, : shares.shape[1]].var(axis=0).max()
            return Likeness(pool[is_near], held, float(spread / (1 + spread)))
        pool = pool[is_near]


def _is_varied(points: Places) -> bool:
    return len(np.unique(points)) >= FEWEST_POINTS_KEPT


def _holding(matches: Flags, points: Places, fewest: int) -> tuple[Places, Flags]:
    """The battles that match as many figures as still leave the `fewest`, and those figures."""
    pool, held = np.arange(len(matches)), np.zeros(matches.shape[1], bool)
    for figure in np.argsort(-matches.sum(axis=0), kind="stable"):
        left = pool[matches[pool, figure]]
        if len(left) >= min(fewest, len(pool)) and _is_varied(points[left]):
            pool, held[figure] = left, True
    return pool, held


def _gaps(misses: Numbers, shares: Numbers) -> Numbers:
    """For each battle, what its figures say of the unknowns less what the record says, in units of the doubt left.

    A column for each unknown is followed by one for its square, since the record may only say "far from the middle".
    """
    centred = shares - shares.mean(axis=0)
    targets = np.hstack([centred, centred * centred - centred.var(axis=0)])
    misses = misses[:, np.ptp(misses, axis=0) > 0]
    # A figure that no battle reaches would otherwise outweigh all the others.
    misses = (misses - np.clip(0, misses.min(axis=0), misses.max(axis=0))) / misses.std(axis=0)
    figures = misses - misses.mean(axis=0)
    ridge = RIDGE * len(figures) * np.eye(figures.shape[1])
    slopes = np.linalg.solve(figures.T @ figures + ridge, figures.T @ targets)
    doubts = (targets - figures @ slopes).std(axis=0)
    return np.asarray(misses @ slopes / np.maximum(doubts, _SAME))


def _nearest(gaps: Numbers, points: Places, wanted: int) -> Flags:
    """So many battles, with all that tie with them, and more if they come from too few points."""
    distances = np.sqrt((gaps * gaps).sum(axis=1))
    order = np.argsort(distances, kind="stable")
    firsts = np.sort(np.unique(points[order], return_index=True)[1])
    last = min(max(wanted - 1, firsts[:FEWEST_POINTS_KEPT][-1]), len(order) - 1)
    # The slack keeps a tie from hanging on last bits, which differ between processors.
    return np.asarray(distances <= distances[order[last]] * (1 + _SAME) + _SAME)
