"""Fits prices under which the dearer fleet does better: score = logistic(edge + steepness * log(ratio of costs))."""

from dataclasses import dataclass

import numpy as np

from sim.study.designs.fleets import Matches
from sim.study.statistics.intervals import Z_95, Numbers, to_digits

# Bounds that keep the fit finite when a class is worthless, or when the dearer fleet never loses.
LEAST_PRICE = 1e-3
STEEPEST = 200.0
LEAST_CHANCE = 0.005
SCALE_WEIGHT = 10
# A fit's last digits differ between processors, so only these steer which fleets are drawn, and these are reported.
STEERING_DIGITS, REPORTED_DIGITS = 3, 7


@dataclass(frozen=True)
class Fit:
    """Prices average 1. `margins` are the half-widths of their 95% intervals."""

    prices: Numbers
    margins: Numbers
    edge: float
    steepness: float
    is_clear_of_noise: bool

    def scores(self, matches: Matches) -> Numbers:
        return _scores(matches, self.prices, self.edge, self.steepness)


def fit_prices(matches: Matches, scores: Numbers, runs: int, start: Numbers | None = None, is_won: bool = False) -> Fit:
    """`scores` are the first side's, from 0 to 1, each the mean of `runs` battles.

    `start` is a guess at the prices. If a score `is_won`, the dearer fleet cannot be the worse: left free, such a curve
    may turn over, and give the best class the lowest price.
    """
    from scipy.optimize import least_squares

    targets, classes = scores.clip(LEAST_CHANCE, 1 - LEAST_CHANCE), matches.shape[-1]

    def misses(guess: Numbers) -> Numbers:
        # Only ratios of prices show in battle, so one more term fixes their scale.
        off_scale = SCALE_WEIGHT * (guess[2:].mean() - 1)
        return np.append(_scores(matches, guess[2:], guess[0], guess[1]) - targets, off_scale)

    bounds = [-STEEPEST, 0 if is_won else -STEEPEST, *[LEAST_PRICE] * classes], STEEPEST
    prices = np.ones(classes) if start is None else (start / start.mean()).clip(2 * LEAST_PRICE, STEEPEST / 2)
    # Squares, and not a likelihood, under which a few upsets by a class that its enemy cannot hurt sway every price.
    # Finite differences would blow up the last bits, which differ between processors. A complex step does not.
    found = least_squares(misses, [0.0, float(is_won), *prices], jac="cs", bounds=bounds)
    margins = Z_95 * _standard_errors(found.jac, found.fun[:-1], runs)
    edge, steepness = found.x[:2].tolist()
    is_clear = _beats_the_mean(targets, found.fun[:-1], classes)
    return Fit(found.x[2:], margins[2:] if is_clear else np.full(classes, np.inf), edge, steepness, is_clear)


def reported(figure: float) -> float:
    return to_digits(float(figure), REPORTED_DIGITS)


def _scores(matches: Matches, prices: Numbers, edge: float, steepness: float) -> Numbers:
    """The logistic function is written with tanh, which takes complex numbers."""
    first, second = np.log(matches @ prices).T
    return np.asarray((1 + np.tanh((edge + steepness * (first - second)) / 2)) / 2)


def _beats_the_mean(scores: Numbers, misses: Numbers, classes: int) -> bool:
    """An F test, at 1%, of whether costs say anything of the scores."""
    from scipy.special import fdtri

    freedom, left = len(scores) - classes - 1, misses @ misses
    explained = len(scores) * scores.var() - left
    return bool(np.ptp(scores) and explained / classes > fdtri(classes, freedom, 0.99) * left / freedom)


def _standard_errors(jacobian: Numbers, misses: Numbers, runs: int) -> Numbers:
    """The HC3 sandwich, which allows for the luck of the fleets drawn as well as that of the dice."""
    influence = np.linalg.pinv(jacobian)[:, :-1]
    leverage = np.einsum("ij,ji->i", jacobian[:-1], influence)
    # A perfect fit is no proof of perfect prices: a score cannot show less than half a battle.
    sizes = np.maximum(abs(misses), 0.5 / runs) / np.maximum(1 - leverage, 1e-6)
    return np.asarray(np.linalg.norm(influence * sizes, axis=1))
