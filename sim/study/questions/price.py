"""What should each class cost? Fights random fleets, fits the points that would make them fair, and tests those."""

import math
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Unpack

import numpy as np

from sim.scenario.cautions.giving import points_unjudged
from sim.scenario.loading import ScenarioSource, load
from sim.scenario.schema.scenario import Scenario
from sim.study.designs.factors import MOST_POINTS
from sim.study.designs.fleets import Market, Matches
from sim.study.designs.options import MOST_RUNS, chosen_seed, whole_number
from sim.study.designs.setting import Setting
from sim.study.designs.study_files import arguments_given, reads_study_files
from sim.study.running.runner import Resources, Runner
from sim.study.statistics.fairness import Contests, Fairness, fairness_of
from sim.study.statistics.intervals import Numbers, to_digits
from sim.study.statistics.measures import measured
from sim.study.statistics.price_fit import STEERING_DIGITS, Fit, fit_prices, reported
from sim.study.tabled import Tabled, all_but_scenario
from sim.values.errors import InputError

# Every figure here is ours. Each round's fleets are bought at the prices fitted so far.
ROUNDS = 4
# Of the matches, those kept out of the fit to test it; and of these, the most between fleets of one class.
TESTING_SHARE, DUELLING_SHARE = 0.4, 0.6
FEWEST_MATCHES_A_CLASS = 25
MOST_SHIPS = 200
AIRCRAFT_TO_A_SHIP = 4  # in the size of a fleet, if they go in flights
USUAL_POINTS = 100.0
# How far apart two fleets' costs are drawn: at most, at least, and in between as log-odds of winning.
WIDEST_SPREAD, NARROWEST_SPREAD, SPREAD_IN_LOG_ODDS = 0.7, 0.05, 1.5


@dataclass(frozen=True)
class Price:
    """A class's fitted points, their 95% interval, and the points that it has now."""

    points: float
    low: float
    high: float
    current: float


@dataclass(frozen=True)
class HeldOut:
    """Root-mean-square errors in the first side's score, over the last round of a fit that left it out."""

    matches: int
    error: float
    dice_error: float  # what perfect prices would still miss by
    error_by_count: float  # with every class priced alike


@dataclass(frozen=True)
class Pricing(Tabled):
    """What `price` found. The first side's log-odds are `edge` + `steepness` * log(its cost / its enemy's)."""

    scenario: Scenario
    seed: int
    measure: str | None
    matches: int
    runs: int
    battles: int
    classes: dict[str, Price]
    edge: float
    steepness: float
    held_out: HeldOut
    undecided: float
    warnings: list[str]
    fairness: Fairness | None = None  # None in a folder of the first release
    budget: float | None = None  # what the dearest fleets cost, as a rule

    def to_dict(self) -> dict[str, Any]:
        """What `weathergage price --json` prints."""
        return all_but_scenario(self)


@reads_study_files
def price(
    scenario: ScenarioSource,
    classes: Sequence[str] = (),
    *,
    measure: str | None = None,
    ships: int = 8,
    matches: int = 400,
    runs: int = 20,
    seed: int | None = None,
    variant: str | Sequence[str] = (),
    rules: str | os.PathLike[str] | None = None,
    set: Mapping[str, Any] | None = None,
    **resources: Unpack[Resources],
) -> Pricing:
    """Fit points for `classes`, by default all the scenario's, in its weather, rules and positions, and test them.

    Each of `matches` pairs of fleets fights `runs` battles. A fleet costs up to as much as `ships` ships of the mean
    price. A battle goes to its winner, or else to the side with the larger share of its life left, unless `measure`
    names something else to fit. The last matches are not fitted: they are of equal cost at the prices found.
    """
    scenario = load(scenario, variant=variant, rules=rules, set=set)
    setting = Setting.of(scenario, classes, measure)
    if len(setting.classes) < 2:
        raise InputError("classes: a price is relative to others, so name at least two, each with --class")
    ships, runs = whole_number("ships", ships, 2, MOST_SHIPS), whole_number("runs", runs, 2, MOST_RUNS)
    fewest, is_given = FEWEST_MATCHES_A_CLASS * len(setting.classes), "matches" in (arguments_given.get() or {})
    matches = whole_number("matches", matches if is_given else max(matches, fewest), fewest, MOST_POINTS)
    seed = chosen_seed(seed)

    # `runs` steers which fleets are drawn, so unlike other studies' it cannot grow on resuming.
    inputs = {
        "classes": [*setting.classes],
        "measure": measure,
        "ships": ships,
        "matches": matches,
        "runs a match": runs,
    }
    with Runner("price", scenario, inputs, seed, resources) as runner, points_unjudged():
        trials, contests = _Trials(runner, setting, matches, runs, measure), int(TESTING_SHARE * matches / 2)
        fitted = matches - 2 * contests
        fit, market = _fitted(trials, _first_market(setting, ships), fitted)
        fairness, undecided = _tested(trials, market, fit, contests), trials.undecided / (matches * runs)
        found = Pricing(
            scenario=scenario,
            seed=seed,
            measure=measure,
            matches=matches,
            runs=runs,
            battles=matches * runs,
            classes=dict(_prices(setting, fit)),
            edge=reported(fit.edge),
            steepness=reported(fit.steepness),
            held_out=trials.held_out(market.prices, range(fitted - fitted // ROUNDS, fitted)),
            undecided=undecided,
            warnings=list(_warnings(fit, fairness, undecided, measure)),
            fairness=fairness,
            budget=to_digits(_mean_points(setting) * market.budget, 2),
        )
        runner.finish(found)
    return found


class _Trials:
    """The matches fought so far, with the sums of their scores and of those scores' squares."""

    def __init__(self, runner: Runner, setting: Setting, matches: int, runs: int, measure: str | None) -> None:
        self.runner, self.setting, self.runs, self.measure = runner, setting, runs, measure
        self.random = np.random.default_rng(runner.seed)
        self.fleets: Matches = np.zeros((matches, 2, len(setting.classes)), np.int64)
        self.sums, self.squares = np.zeros((2, matches))
        self.fought, self.undecided = 0, 0.0

    def fight(self, fleets: Matches, market: Market) -> None:
        numbers = range(self.fought, self.fought + len(fleets))
        self.fleets[numbers], self.fought = fleets, numbers.stop
        prices = _steering(_mean_points(self.setting) * market.prices).tolist()
        points = [self.setting.point(number, self.fleets[number], self.random, prices) for number in numbers]
        for chunk in self.runner.fight(((point, range(self.runs)) for point in points), len(self.fleets) * self.runs):
            number = chunk.point.number
            scores = measured(chunk, self.measure) if self.measure else self.setting.scores(chunk, self.fleets[number])
            self.sums[number] += scores.sum()
            self.squares[number] += (scores * scores).sum()
            self.undecided += float(measured(chunk, "undecided").sum())

    def fit(self, start: Numbers, end: int) -> Fit:
        return fit_prices(self.fleets[:end], self._scores(end)[0][:end], self.runs, start, not self.measure)

    def held_out(self, prices: Numbers, unseen: range) -> HeldOut:
        """How well a fit to the matches before the `unseen` foretells those."""
        start, (scores, noise) = unseen.start, self._scores(unseen.start)
        # Pooled as one class, a fleet is only its number of units.
        counts = self.fleets[: unseen.stop].sum(axis=-1, keepdims=True)
        by_count = fit_prices(counts[:start], scores[:start], self.runs).scores(counts[unseen])
        by_cost = self.fit(prices, start).scores(self.fleets[unseen])
        squares = (by_cost - scores[unseen]) ** 2, noise[unseen], (by_count - scores[unseen]) ** 2
        return HeldOut(len(unseen), *(reported(math.sqrt(each.mean())) for each in squares))

    def contests(self, fit: Fit, start: int) -> Contests:
        """From `start` on, each match is followed by the same one with the sides changed."""
        scores, noise = (own[start:].reshape(-1, 2) for own in self._scores(start))
        # A measure may be one that the better fleet has less of.
        lead = (scores[:, 0] - scores[:, 1]) * (-1 if self.measure and fit.steepness < 0 else 1)
        return Contests(self.fleets[start::2], (1 + lead.clip(-1, 1)) / 2, noise.sum(axis=1) / 4)

    def _scores(self, fitted: int) -> tuple[Numbers, Numbers]:
        """Each match's mean, and that mean's variance. A measure's range in the matches fitted becomes 0 to 1."""
        means = self.sums / self.runs
        noise = np.maximum(self.squares / self.runs - means**2, 0) / (self.runs - 1)
        least, span = (means[:fitted].min(), np.ptp(means[:fitted]) or 1) if self.measure else (0, 1)
        return (means - least) / span, noise / span**2


def _first_market(setting: Setting, ships: int) -> Market:
    """Life is the first guess at worth. The present points are not, so that they cannot sway the answer."""
    lots = [AIRCRAFT_TO_A_SHIP if setting.is_flown(name) else 1 for name in setting.classes]
    is_armed = np.array([*map(setting.is_armed, setting.classes)])
    return Market(_steering(setting.lives / setting.lives.mean()), ships, np.array(lots), is_armed)


def _fitted(trials: _Trials, market: Market, matches: int) -> tuple[Fit, Market]:
    """The last fit, and the market at its prices."""
    spread = WIDEST_SPREAD
    for numbers in np.array_split(np.arange(matches), ROUNDS):
        trials.fight(market.matches_to_fit(trials.random, len(numbers), spread), market)
        fit = trials.fit(market.prices, trials.fought)
        if fit.is_clear_of_noise:
            market = replace(market, prices=_steering(fit.prices))
            spread = to_digits(SPREAD_IN_LOG_ODDS / abs(fit.steepness), STEERING_DIGITS)
            spread = min(max(spread, NARROWEST_SPREAD), WIDEST_SPREAD)
    return fit, replace(market, prices=_steering(fit.prices))


def _tested(trials: _Trials, market: Market, fit: Fit, contests: int) -> Fairness:
    start, names = trials.fought, [*trials.setting.classes]
    fleets = [*market.even_duels(trials.random, int(DUELLING_SHARE * contests))]
    fleets += [market.even_mixture(trials.random) for _ in range(contests - len(fleets))]
    trials.fight(np.array([match[::turn] for match in fleets for turn in (1, -1)]), market)
    return fairness_of(trials.contests(fit, start), 2 * trials.runs, fit, names, len(market.fighters))


def _steering(prices: Numbers) -> Numbers:
    return np.array([to_digits(own, STEERING_DIGITS) for own in prices])


def _mean_points(setting: Setting) -> float:
    """Prices keep the total of the classes' own points, if they all have some."""
    current = [built.points for built in setting.classes.values()]
    return sum(current) / len(current) if all(current) else USUAL_POINTS


def _prices(setting: Setting, fit: Fit) -> Iterator[tuple[str, Price]]:
    scale = _mean_points(setting)
    rows = scale * (fit.prices[:, None] + fit.margins[:, None] * [[-1, 1]]).clip(0, len(setting.classes))
    for (name, built), points, (low, high) in zip(setting.classes.items(), fit.prices, rows, strict=True):
        yield name, Price(reported(scale * points), reported(low), reported(high), built.points)


def _warnings(fit: Fit, fairness: Fairness, undecided: float, measure: str | None) -> Iterator[str]:
    if not fit.is_clear_of_noise:
        yield "Cost says nothing of who wins, so these prices mean nothing. See that fleets meet, or raise `matches`."
    elif any(pair.lopsided for pair in fairness.pairs):
        yield "One price a class is a rough guide here: what a unit is worth depends on its friends and its enemies."
    elif fairness.verdict == "unfair":
        yield "These prices are a rough guide. If more `matches` do not mend them, worth depends on the mix of classes."
    if undecided > 0.5:
        judged = "" if measure else ", and went to the side with more of its life left"
        yield f"{undecided:.0%} of the battles were undecided{judged}."
