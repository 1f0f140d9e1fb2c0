"""What must have been so, for it to go as it did? Weighs values of the unknowns by the scenario's history."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any, Unpack

import numpy as np

from sim.scenario.cautions import giving as cautions
from sim.scenario.loading import ScenarioSource, load
from sim.scenario.reading.overlays import parse_path
from sim.scenario.schema.scenario import Scenario
from sim.study.designs.evidence import Evidence
from sim.study.designs.options import MOST_RUNS, chosen_seed, whole_number
from sim.study.designs.posteriors import UNEXPLAINED
from sim.study.designs.reenactments import Reenactments
from sim.study.designs.study_files import reads_study_files
from sim.study.designs.unknowns import Unknown, unknowns_of
from sim.study.running.runner import Resources, Runner
from sim.study.statistics import posterior
from sim.study.statistics.estimates import PERCENTILES
from sim.study.statistics.intervals import Numbers, to_digits
from sim.study.statistics.posterior import Belief
from sim.study.statistics.weights import effective_count, evenly_drawn
from sim.study.tabled import Tabled, all_but_scenario
from sim.values.errors import InputError
from sim.words import counted

LEARNT, TEACHES_NOTHING = "learnt", "teaches nothing"
FEWEST_POINTS, MOST_POINTS, MOST_UNKNOWNS = 50, 100_000, 10
MOST_VALUES = 20_000_000  # recorded figures times battles, all of which are held in memory
DRAWS = 1000
# Ours: with fewer effective draws a 90% interval's ends are rough, and with more blur it is a fifth too wide.
TRUSTED_DRAWS, MOST_BLUR = 50, 0.3


@dataclass(frozen=True)
class Inferred(Belief):
    """One unknown, given the record. `guess` is its prior as a distribution, and `prior` sums that up.

    `learnt` is whether the two beliefs differ. `end` is "low" or "high" if the record presses it against that end.
    """

    prior: Belief
    guess: dict[str, list[float]]
    learnt: bool
    end: str | None


@dataclass(frozen=True)
class Link:
    """Two unknowns that the record ties together."""

    first: str
    second: str
    correlation: float


@dataclass(frozen=True)
class Fit:
    """One recorded figure. `p05` to `p95` holds 9 in 10 of the battles that are fought under the posterior.

    `before` and `after` are the chances of matching it, under the prior and the posterior. The battles that were kept
    all match a figure that is `held`.
    """

    p05: float
    p95: float
    before: float
    after: float
    held: bool
    explained: bool


@dataclass(frozen=True)
class Inference(Tabled):
    """What `infer` found. `verdict` is "learnt", "teaches nothing" or "unexplained".

    `draws` has equally likely values of each unknown, which go together place by place. They come from the `kept`
    battles, which match the whole record if it is `exact`. `refused` counts the points that could not give the record
    at all, since the scenario could not take them or lacked a ship that it names.
    """

    scenario: Scenario = field(repr=False)
    seed: int
    points: int
    runs: int
    battles: int
    verdict: str
    unknowns: dict[str, Inferred]
    links: list[Link]
    history: dict[str, Fit] = field(repr=False)
    exact: bool
    kept: int
    effective_draws: int
    unsure: bool
    refused: int
    draws: dict[str, list[float]] = field(repr=False)
    _asked: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)  # its arguments, as typed

    def to_dict(self) -> dict[str, Any]:
        """What `weathergage infer --json` prints."""
        return all_but_scenario(self)


@reads_study_files
def infer(
    scenario: ScenarioSource,
    unknowns: Mapping[str, Any] | None = None,
    *,
    ignore: str | Sequence[str] = (),
    points: int = 1000,
    runs: int = 100,
    seed: int | None = None,
    variant: str | Sequence[str] = (),
    rules: str | os.PathLike[str] | None = None,
    set: Mapping[str, Any] | None = None,
    **resources: Unpack[Resources],
) -> Inference:
    """Find what the scenario's `history` says of the `unknowns`, by approximate Bayesian computation.

    `unknowns` maps dotted keys to their priors, as for `compare`: `{"sides.german.accuracy": "0.5..2"}`. So many
    `points` are drawn from them, and each is fought `runs` times. `ignore` names figures of the history to leave out.
    The result can be given to `compare` as its `posterior`.
    """
    scenario, seed = load(scenario, variant=variant, rules=rules, set=set), chosen_seed(seed)
    evidence, priors = Evidence.of(scenario, ignore), _priors(scenario, {} if unknowns is None else unknowns)
    points = whole_number("points", points, FEWEST_POINTS, MOST_POINTS)
    runs = whole_number("runs", runs, 1, MOST_RUNS)
    if points * runs * (figures := len(evidence.names)) > MOST_VALUES:
        raise InputError(
            f"points and runs: {points:,} points of {counted(runs, 'run')}, with {counted(figures, 'recorded figure')} "
            f"in each, pass the limit of {MOST_VALUES:,} values; lower --points or --runs"
        )

    # Later points hang on the earlier battles, so `runs` is no mere stopping rule, and may not change on resuming.
    inputs = {"unknowns": {own.path: own.guess for own in priors}, "figures": evidence.names}
    with Runner("infer", scenario, inputs | {"points": points, "runs at a point": runs}, seed, resources) as runner:
        found = _inference(Reenactments(runner, priors, evidence, points, runs), runner)
        runner.finish(found)
    return found


def _priors(scenario: Scenario, table: Mapping[str, Any]) -> list[Unknown]:
    with cautions.points_unjudged():  # A range's ends are only tried, and the draws themselves are judged.
        priors = unknowns_of(scenario, table)
    if not priors:
        raise InputError("unknowns: there is nothing to infer; give --unknown PATH=LOW..HIGH, or `unknowns` in a file")
    if len(priors) > MOST_UNKNOWNS:
        raise InputError(f"unknowns: there are {len(priors)}, and one battle can tell of at most {MOST_UNKNOWNS}")
    paths = [parse_path(own.path) for own in priors]
    for own, path in zip(priors, paths, strict=True):
        if path[0] == "history":
            raise InputError(f"unknowns: {own.path}: is of the record itself; give that figure as [low, high] there")
        if paths.count(path) > 1:
            raise InputError(f"unknowns: {own.path}: is given twice; give it one range")
        if own.value_at(0.01) == own.value_at(0.99):
            raise InputError(f"unknowns: {own.path}: has only one value, so nothing is unknown; widen its range")
    return priors


def _inference(fought: Reenactments, runner: Runner) -> Inference:
    shares, likeness, points = fought.design.shares, fought.likeness, len(fought.values)
    # A draw that the scenario cannot take was never possible, but one that lacks a recorded ship is ruled out by it.
    before = fought.design.weights * ~np.isin(np.arange(points), [own.point for own in runner.failures])
    after = before * np.bincount(fought.point_of_battle[likeness.kept], minlength=points)
    columns = {own.path: np.array([setting[own.path] for setting in fought.settings]) for own in fought.priors}
    unknowns = {
        own.path: _inferred(own, columns[own.path], own_shares, before, after)
        for own, own_shares in zip(fought.priors, shares.T, strict=True)
    }
    pairs = combinations(columns, 2)
    links = [Link(one, other, posterior.link_of(columns[one], columns[other], after)) for one, other in pairs]
    links = [own for own in links if own.correlation]
    history, effective = _fits(fought, before, after), round(effective_count(after))
    is_learnt = bool(links) or any(own.learnt for own in unknowns.values())
    is_explained = all(own.explained for own in history.values())
    order = np.argsort(shares[:, 0])
    drawn = order[evenly_drawn(after[order], DRAWS)]
    return Inference(
        scenario=runner.scenario,
        seed=runner.seed,
        points=points,
        runs=fought.runs,
        battles=runner.battles_done,
        verdict=(LEARNT if is_learnt else TEACHES_NOTHING) if is_explained else UNEXPLAINED,
        unknowns=unknowns,
        links=links,
        history=history,
        exact=not fought.misses[likeness.kept].any(),
        kept=len(likeness.kept),
        effective_draws=effective,
        unsure=effective < TRUSTED_DRAWS or likeness.blur > MOST_BLUR,
        refused=points - len(fought.usable),
        draws={path: values[drawn].tolist() for path, values in columns.items()},
        _asked=runner.asked,
    )


def _inferred(prior: Unknown, values: Numbers, shares: Numbers, before: Numbers, after: Numbers) -> Inferred:
    learnt = posterior.has_shifted(values, before, after)
    return Inferred(
        **vars(posterior.belief_of(values, after)),
        prior=_belief_in(prior) if before.all() else posterior.belief_of(values, before),
        guess={shape: [*figures] for shape, figures in prior.guess.items()},
        learnt=learnt,
        end=posterior.end_pressed(shares, after) if learnt else None,
    )


def _belief_in(prior: Unknown) -> Belief:
    """Free of the draws' noise, but true only if none of them was refused."""
    return Belief(to_digits(float(prior.evenly(DRAWS).mean())), *map(prior.value_at, PERCENTILES))


def _fits(fought: Reenactments, before: Numbers, after: Numbers) -> dict[str, Fit]:
    before, after, misses = before[fought.point_of_battle], after[fought.point_of_battle], fought.misses
    explained, fits = posterior.explained(misses, after > 0, fought.likeness.held), {}
    for place, name in enumerate(fought.evidence.names):
        p05, _, p95 = posterior.percentiles_of(fought.values[fought.usable, :, place].ravel(), after)
        was, now = (posterior.mean_of(misses[:, place] == 0, weights) for weights in (before, after))
        held = not misses[fought.likeness.kept, place].any()
        fits[name] = Fit(p05, p95, was, now, held, explained[place])
    return fits
