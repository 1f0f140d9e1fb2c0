"""What matters most? Ranks factors by their shares in a measure's variance."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from sim.scenario.loading import ScenarioSource, load
from sim.scenario.schema.scenario import Scenario
from sim.study.designs.factors import MOST_POINTS, Factor, factors_of, point_of
from sim.study.designs.lacking import check_held_at, required
from sim.study.designs.options import LARGEST_SEED, MOST_RUNS, chosen_seed, whole_number
from sim.study.designs.study_files import reads_study_files
from sim.study.running.runner import Point, Resources, Runner
from sim.study.statistics.measures import check_measure
from sim.study.statistics.sobol import Indices, Share, saltelli_design, sobol_indices
from sim.study.tabled import Tabled, all_but_scenario
from sim.values.errors import InputError

FEWEST_SAMPLES = 16
# With fewer samples a bootstrap's intervals run narrow.
TRUSTED_SAMPLES = 64
WIDEST_USEFUL_INTERVAL = 0.25


@dataclass(frozen=True)
class Effect:
    """A factor's Sobol indices: what it does alone, and that with all its interactions.

    `at_ends` is the measure's mean over the first and the last quarter of its range, or at its first and last choice.
    It is None in findings that did not record it.
    """

    first: Share
    total: Share
    at_ends: tuple[float, float] | None = None


@dataclass(frozen=True)
class Sensitivity(Tabled):
    """What `sensitivity` found. `factors` come greatest first. The two variances add up to that of single battles."""

    scenario: Scenario
    seed: int
    measure: str
    samples: int
    runs: int
    battles: int
    mean: float
    factor_variance: float
    dice_variance: float
    factors: dict[str, Effect]
    warnings: list[str]
    _asked: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)  # its arguments, as typed

    def to_dict(self) -> dict[str, Any]:
        """What `weathergage sensitivity --json` prints."""
        return all_but_scenario(self)


@reads_study_files
def sensitivity(
    scenario: ScenarioSource,
    factors: Mapping[str, Any] | Sequence[str] | None = None,
    *,
    measure: str | None = None,
    samples: int = 256,
    runs: int = 40,
    seed: int | None = None,
    variant: str | Sequence[str] = (),
    rules: str | os.PathLike[str] | None = None,
    set: Mapping[str, Any] | None = None,
    **resources: Unpack[Resources],
) -> Sensitivity:
    """Rank `factors`, given as for `sweep`, by how much each moves `measure`: by default, the first side's wins.

    Each of `samples`, a power of two, takes two more points than there are factors, and each point `runs` battles.
    """
    scenario = load(scenario, variant=variant, rules=rules, set=set)
    varied, measure = factors_of(scenario, factors), measure or next(iter(scenario.sides))
    check_measure(scenario, measure)
    samples, runs = _checked_samples(samples, len(varied)), whole_number("runs", runs, 2, MOST_RUNS)
    seed, points = chosen_seed(seed), samples * (len(varied) + 2)
    # Factors that are each sound may clash, as a speed does with a lower top speed.
    corners = (point_of(0, {factor: factor.value_at(end) for factor in varied}) for end in (0.0, 1.0))
    choices = (point_of(0, {factor: value}) for factor in varied for value in factor.telling_values())
    check_held_at(scenario, measure, chain(corners, choices))

    inputs = {"factors": {f.name: f.to_dict() for f in varied}, "measure": measure, "samples": samples, "runs": runs}
    with Runner("sensitivity", scenario, inputs, seed, resources) as runner:
        design = saltelli_design(len(varied), samples, seed)
        halves, dice_variance = _fight(runner, _points(varied, design, seed), points, runs, measure)
        indices = sobol_indices(halves.reshape(samples, -1, 2), seed)
        at_ends = (_at_ends(own, design[..., place].ravel(), halves) for place, own in enumerate(varied))
        effects = zip((own.name for own in varied), map(Effect, indices.first, indices.total, at_ends), strict=True)
        found = Sensitivity(
            scenario=scenario,
            seed=seed,
            measure=measure,
            samples=samples,
            runs=runs,
            battles=points * runs,
            mean=float(halves.mean()),
            factor_variance=indices.variance,
            dice_variance=dice_variance,
            factors=dict(sorted(effects, key=lambda named: -named[1].total.share)),
            warnings=list(_warnings(indices, samples, dice_variance / runs)),
            _asked=runner.asked,
        )
        runner.finish(found)
    return found


def _checked_samples(samples: int, factors: int) -> int:
    samples = whole_number("samples", samples, FEWEST_SAMPLES, MOST_POINTS // (factors + 2))
    if samples.bit_count() > 1:
        raise InputError(f"samples: must be a power of two for a Sobol design; try {1 << samples.bit_length() - 1}")
    return samples


def _points(factors: list[Factor], design: NDArray[np.float64], seed: int) -> Iterator[Point]:
    """A sample's points share dice, so an idle factor reads exactly 0. Each sample has its own, so luck evens out."""
    seeds = np.random.default_rng(seed).integers(LARGEST_SEED, size=len(design)).repeat(design.shape[1]).tolist()
    for number, shares in enumerate(design.reshape(-1, len(factors))):
        values = {factor: factor.value_at(share) for factor, share in zip(factors, shares.tolist(), strict=True)}
        yield point_of(number, values, seeds[number])


def _fight(
    runner: Runner, design: Iterator[Point], points: int, runs: int, measure: str
) -> tuple[NDArray[np.float64], float]:
    """Each point's means over its even and its odd runs, and the mean variance of battles at one point."""
    sums, squares = np.zeros((points, 2)), np.zeros(points)
    for chunk in runner.fight(((point, range(runs)) for point in design), points * runs):
        values = required(chunk, measure)
        sums[chunk.point.number] += np.bincount(np.array(chunk.runs) % 2, values, minlength=2)
        squares[chunk.point.number] += (values * values).sum()
    within = (squares - sums.sum(axis=1) ** 2 / runs) / (runs - 1)
    return sums / [runs - runs // 2, runs // 2], max(float(within.mean()), 0.0)


def _at_ends(factor: Factor, shares: NDArray[np.float64], halves: NDArray[np.float64]) -> tuple[float, float] | None:
    part = 1 / len(factor.values) if factor.values else 1 / 4
    first, last = halves[shares < part], halves[shares >= 1 - part]
    return (float(first.mean()), float(last.mean())) if first.size and last.size else None


def _warnings(indices: Indices, samples: int, noise_at_a_point: float) -> Iterator[str]:
    if not indices.is_clear_of_noise:
        yield "No effect stands clear of the dice: these inputs do nothing, or the battles are too few. Raise `runs`."
        return
    widest = max(index.high - index.low for index in (*indices.first, *indices.total))
    if widest > WIDEST_USEFUL_INTERVAL or samples < TRUSTED_SAMPLES:
        wanted = max(TRUSTED_SAMPLES, int(samples * (widest / WIDEST_USEFUL_INTERVAL) ** 2) + 1)
        mend = f"Raise `samples` to {1 << (wanted - 1).bit_length()}"
        if noise_at_a_point > indices.variance / 2:
            mend += ", or raise `runs`, since the dice blur each point"
        yield f"Too few battles were fought for a firm ranking: the widest interval spans {widest:.0%}. {mend}."
