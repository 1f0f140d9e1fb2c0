"""Repeats a comparison in many worlds, each with its own draw of the unknowns and its own dice."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from sim.scenario.reading.overlays import keys_held, parse_path
from sim.scenario.schema.scenario import Scenario
from sim.study.designs.lacking import check_held
from sim.study.designs.options import LARGEST_SEED
from sim.study.designs.pairing import Columns, Pairs, abreast
from sim.study.designs.points import Point
from sim.study.designs.posteriors import Learnt
from sim.study.designs.unknowns import Unknown
from sim.study.running.runner import Runner
from sim.study.statistics.differences import Moments, doubling
from sim.study.statistics.estimates import PERCENTILES, Estimate, wilson
from sim.study.statistics.intervals import Scatter, errors_for_any_look, unseen_chance
from sim.study.statistics.scales import Scale
from sim.values.errors import InputError
from sim.values.memo import Memo

World = list[Point]  # the baseline, then each what-if

FEWEST_RUNS_IN_WORLD = 50
FIRST_LOOK_SHARE = 1 / 8
MOST_DRAWS_FOR_WORLD = 30
# A world's mean is steadier than one battle, so fewer of them will do.
FEWEST_TELLING_WORLDS = 5


@dataclass(frozen=True)
class Doubted:
    """For each figure: its mean over the worlds, that mean's interval, and its percentiles from world to world."""

    outcomes: dict[str, Estimate]
    metrics: dict[str, Estimate] = field(repr=False)


@dataclass(frozen=True)
class KeptSign:
    """The share of worlds in which the measure moves the way of `sign`.

    A world that is still `unsettled` counts the way it leans in `p`, against in `low`, and for in `high`.
    """

    sign: int
    p: float
    low: float
    high: float
    unsettled: float


@dataclass(frozen=True)
class DoubtedWhatIf(Doubted):
    keeps_sign: KeptSign


@dataclass(frozen=True)
class Doubt:
    """The answer when the `unknowns` are only guesses. `redrawn` counts draws that the scenario could not take."""

    unknowns: dict[str, dict[str, Any]]
    worlds: int
    redrawn: int
    baseline: Doubted
    variants: dict[str, DoubtedWhatIf]


class Worlds:
    """Draws the worlds and checks them, so that a guess which cannot be used is refused before any battle."""

    def __init__(
        self,
        scenario: Scenario,
        arms: Sequence[Point],
        unknowns: Sequence[Unknown | Learnt],
        count: int,
        seed: int,
        measure: str,
    ) -> None:
        self._scenario, self._arms, self._redrawn = scenario, arms, 0
        self._measure = measure
        self._draws = {unknown.path: unknown.draws(seed) for unknown in unknowns}
        self._spreads = {unknown.path: unknown.guess for unknown in unknowns}
        seeds = np.random.default_rng(seed).integers(LARGEST_SEED, size=count).tolist()
        memo = Memo(bool(self._scenario._plugins))
        self._worlds = [self._drawn(number, own, memo) for number, own in enumerate(seeds, start=1)]

    def doubt(
        self, runner: Runner, columns: Columns, stated: Mapping[str, Pairs], signs: Sequence[int], runs: int
    ) -> Doubt:
        """`stated` are the what-ifs with the figures as they stand. Their `signs` are 0 if within the noise."""
        stages = doubling(max(int(runs * FIRST_LOOK_SHARE), FEWEST_RUNS_IN_WORLD), runs)
        plain = [Moments(len(columns.names)) for _ in self._worlds]
        pairs = [[Pairs(own.columns) for _ in self._worlds] for own in stated.values()]
        battles = runner.battles_done + len(stages[0]) * len(self._worlds) * len(self._arms)
        for baseline, *what_ifs in abreast(runner, self._worlds, stages[0], battles):
            world = baseline.point.number // len(self._arms) - 1
            plain[world].add(columns.rows(baseline))
            for own, what_if in zip(pairs, what_ifs, strict=True):
                own[world].add(baseline, what_if)
        # Taken before any world is fought further, since stopping on a sign would bias them.
        spreads = [_doubted(own[0].columns, [pair.moments for pair in own]) for own in pairs]
        for stage in stages[1:]:
            self._fight_unsettled(runner, pairs, stage, len(stages[0]))
        variants = {
            name: DoubtedWhatIf(spread.outcomes, spread.metrics, _kept_sign(own, sign, len(stages[0])))
            for name, spread, own, sign in zip(stated, spreads, pairs, signs, strict=True)
        }
        return Doubt(self._spreads, len(self._worlds), self._redrawn, _doubted(columns, plain), variants)

    def _fight_unsettled(self, runner: Runner, pairs: list[list[Pairs]], stage: range, first_look: int) -> None:
        """Fight on only where the dice still hide a sign."""
        groups = []
        for world, (baseline, *what_ifs) in enumerate(self._worlds):
            open_ = [point for point, own in zip(what_ifs, pairs, strict=True) if not _sign(own[world], first_look)]
            groups += [[baseline, *open_]] if open_ else []
        battles = runner.battles_done + len(stage) * sum(map(len, groups))
        for first, *others in abreast(runner, groups, stage, battles):
            for chunk in others:
                world, arm = divmod(chunk.point.number, len(self._arms))
                pairs[arm - 1][world - 1].add(first, chunk)

    def _drawn(self, number: int, seed: int, memo: Memo) -> World:
        for _ in range(MOST_DRAWS_FOR_WORLD):
            figures = {path: next(draws) for path, draws in self._draws.items()}
            world = [self._in_world(arm, number, figures, seed) for arm in self._arms]
            try:
                with memo.in_use():
                    scenarios = [point.applied_to(self._scenario) for point in world]
            except InputError as error:
                self._redrawn, problem = self._redrawn + 1, str(error)
            else:
                for scenario in scenarios:
                    check_held(scenario, self._measure, f"world {number} of the unknowns")
                return world
        raise InputError(f"unknowns: too few of their draws can be used, so narrow them. The last gave {problem}")

    def _in_world(self, arm: Point, number: int, figures: dict[str, float], seed: int) -> Point:
        """A guess replaces the baseline's figure, but a key that the what-if sets keeps the what-if's."""
        shared = self._arms[0].set
        own = {path: value for path, value in arm.set.items() if path not in shared or value is not shared[path]}
        guesses = {path: figure for path, figure in figures.items() if not self._is_set_by(arm.variant, path)}
        return replace(
            arm,
            number=number * len(self._arms) + arm.number,
            values=arm.values | {"world": number},
            set=layered(shared, guesses, own),
            seed=seed,
        )

    def _is_set_by(self, variants: Sequence[str], path: str) -> bool:
        keys = parse_path(path)
        return any(keys_held(self._scenario.variants[name], keys) == len(keys) for name in variants)


def layered(*settings: Mapping[str, Any]) -> dict[str, Any]:
    """Settings apply in order, so a key that is set again moves to the end."""
    combined: dict[str, Any] = {}
    for later in settings:
        combined = {path: value for path, value in combined.items() if path not in later} | dict(later)
    return combined


def _doubted(columns: Columns, worlds: Sequence[Moments]) -> Doubted:
    """The worlds' means scatter by the unknowns and by the dice. Shrink them until only the unknowns' part is left.

    A metric that some world lacks is left out.
    """
    means = np.array([world.mean for world in worlds])
    mean, scatter = means.mean(axis=0), means.var(axis=0, ddof=1)
    real = np.maximum(scatter - np.mean([world.noise for world in worlds], axis=0), 0)
    shrunk = mean + (means - mean) * np.sqrt(np.divide(real, scatter, out=np.zeros_like(real), where=scatter > 0))
    percentiles, across = np.quantile(shrunk, PERCENTILES, axis=0).T.tolist(), Moments(len(mean))
    across.add(means)
    battles, found = sum(world.runs for world in worlds), {}
    for place, name in enumerate(columns.names):
        if not np.isnan(mean[place]):
            scale = columns.scales[name]
            # A world may have drawn more ships than the scenario has as it stands.
            least, most = min(scale.least, float(means[:, place].min())), max(scale.most, float(means[:, place].max()))
            scale = scale._replace(least=least, most=most)
            found[name] = _over_worlds(across.scatter(place), scale, battles, percentiles[place])
    outcomes = {name: found.pop(name) for name in columns.outcomes}
    return Doubted(outcomes, found)


def _over_worlds(means: Scatter, scale: Scale, battles: int, percentiles: Sequence[float]) -> Estimate:
    """As wide as the worlds' scatter makes it, and at least as wide as a battle that none of them saw."""
    mean, (low, high, _) = means.mean, means.interval(Scale(-math.inf, math.inf))
    rooms = (mean - scale.least, scale.most - mean)
    down, up = (unseen_chance(battles) * (room if room < math.inf else scale.is_count) for room in rooms)
    low, high = max(min(low, mean - down), scale.least), min(max(high, mean + up), scale.most)
    p05, p50, p95 = percentiles
    return Estimate(mean, low, high, p05, p50, p95, unsure=means.telling < FEWEST_TELLING_WORLDS)


def _sign(pairs: Pairs, first_look: int) -> int:
    return pairs.difference(pairs.columns.measure, errors_for_any_look(pairs.moments.runs, first_look)).sign


def _kept_sign(worlds: Sequence[Pairs], stated_sign: int, first_look: int) -> KeptSign:
    """A what-if with no clear sign as it stands is given the sign that it has on average."""
    diffs = np.array([world.difference(world.columns.measure, 0.0).diff for world in worlds])
    sign = stated_sign or (1 if diffs.mean() >= 0 else -1)
    settled = [_sign(world, first_look) for world in worlds]
    kept, unsettled, count = settled.count(sign), settled.count(0), len(worlds)
    leaning = int((diffs * sign > 0).sum())
    return KeptSign(
        sign, leaning / count, wilson(kept, count).low, wilson(kept + unsettled, count).high, unsettled / count
    )
