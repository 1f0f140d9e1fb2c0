"""What if? A scenario's variants, each set against it on the same dice."""

import math
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any, Unpack

from sim.engine.layout import lay_out
from sim.scenario.loading import ScenarioSource, load, name_of
from sim.scenario.metrics import outcome_names
from sim.scenario.reading.files import composed
from sim.scenario.schema.scenario import Scenario
from sim.study.designs.factors import NO_VARIANT, VARIANT
from sim.study.designs.lacking import check_held
from sim.study.designs.options import MOST_RUNS, chosen_seed, whole_number
from sim.study.designs.pairing import Columns, Pairs, abreast
from sim.study.designs.posteriors import Learnt, as_kept, posterior_of
from sim.study.designs.study_files import reads_study_files
from sim.study.designs.unknowns import Unknown, unknowns_of
from sim.study.designs.worlds import Doubt, Worlds, layered
from sim.study.questions.infer import Inference
from sim.study.questions.run import Batch, batch_of
from sim.study.running.runner import Point, Resources, Runner
from sim.study.statistics.differences import Difference, doubling
from sim.study.statistics.estimates import Odds, wilson
from sim.study.statistics.intervals import errors_for_any_look, errors_for_one_look
from sim.study.statistics.measures import check_measure
from sim.study.statistics.tally import Tally
from sim.study.tabled import Tabled
from sim.values.errors import InputError, shown

WITH = "with"
RUNS, RUNS_UNTIL_DECIDED, FIRST_LOOK = 1000, 1_000_000, 500
NEGLIGIBLE_CHANCE = 0.005
MOST_WORLDS = 10_000
_SIGNS = {"higher": 1, "lower": -1}


@dataclass(frozen=True)
class WhatIf:
    """`verdict` is on the study's measure: "higher", "lower", "negligible" or "within noise".

    It allows for the number of what-ifs. `clear` names the figures whose differences stand clear of the noise when
    every figure of every what-if is allowed for, and is None in findings that did not record it. `newcomers`
    has the chance of losing each ship that the baseline lacks.
    """

    verdict: str
    outcomes: dict[str, Difference]
    metrics: dict[str, Difference] = field(repr=False)
    clear: list[str] | None = field(default=None, repr=False)
    newcomers: dict[str, Odds] = field(default_factory=dict, repr=False)

    def is_clear(self, name: str) -> bool:
        """Whether this figure's difference is more than a study of so many would show by chance."""
        return bool((self.outcomes | self.metrics)[name].sign) if self.clear is None else name in self.clear


@dataclass(frozen=True)
class Comparison(Tabled):
    """What `compare` found. Intervals are 95%, and allow for sampling error only; `doubt` allows for the unknowns."""

    scenario: Scenario
    seed: int
    measure: str
    until_decided: bool
    baseline: Batch = field(repr=False)
    variants: dict[str, WhatIf]
    doubt: Doubt | None
    _asked: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)  # its arguments, as typed

    def to_dict(self) -> dict[str, Any]:
        """What `weathergage compare --json` prints."""
        return {
            "seed": self.seed,
            "runs": self.baseline.runs,
            "measure": self.measure,
            "until_decided": self.until_decided,
            "baseline": self.baseline.to_dict(),
            "variants": {name: asdict(what_if) for name, what_if in self.variants.items()},
            **({"doubt": asdict(self.doubt)} if self.doubt else {}),
        }


@reads_study_files
def compare(
    scenario: ScenarioSource,
    runs: int | None = None,
    *,
    changes: Mapping[str, Any] | None = None,
    measure: str | None = None,
    until_decided: bool = False,
    tolerance: float | None = None,
    unknowns: Mapping[str, Any] | None = None,
    posterior: Inference | str | os.PathLike[str] | Mapping[str, Any] | None = None,
    worlds: int = 100,
    seed: int | None = None,
    variant: str | Sequence[str] | None = None,
    rules: str | os.PathLike[str] | None = None,
    set: Mapping[str, Any] | None = None,
    **resources: Unpack[Resources],
) -> Comparison:
    """Fight the scenario and each what-if `runs` times on the same dice, and give the differences.

    Each `variant` is a what-if, and `changes` form one more, named "with". Given neither, all the scenario's variants
    are taken. `rules` and `set` apply to the baseline and the what-ifs alike. The verdict is on `measure`, by default
    the first side's wins. `until_decided` fights on, to at most `runs`, until each difference in it is clear or is
    smaller than `tolerance`. `unknowns` maps dotted keys to distributions, from which so many `worlds` are drawn.
    `posterior` adds the unknowns that `infer` found: its result, its folder, or its JSON as a file or a table.
    """
    scenario, seed = load(scenario), chosen_seed(seed)
    if not isinstance(until_decided, bool):
        raise InputError(f"until_decided: must be true or false, not {shown(until_decided)}")
    runs = whole_number("runs", (RUNS_UNTIL_DECIDED if until_decided else RUNS) if runs is None else runs, 2, MOST_RUNS)
    arms = _arms(scenario, variant, changes, Point(0, rules=None if rules is None else str(rules), set=set or {}))
    baseline, *what_ifs = (arm.applied_to(scenario) for arm in arms)
    if not what_ifs and not unknowns and posterior is None:
        raise InputError(f"{name_of(scenario)}: variants: there is nothing to compare; add one, or --with PATH=VALUE")
    measure = next(iter(baseline.sides)) if measure is None else measure
    check_measure(baseline, measure)
    names = [arm.values[VARIANT] for arm in arms[1:]]
    check_held(baseline, measure, "the baseline")
    for name, other in zip(names, what_ifs, strict=True):
        check_held(other, measure, f"the what-if {shown(name)}")
    tolerance = _chosen_tolerance(tolerance, measure in outcome_names(baseline))
    guessed, count = unknowns_of(baseline, unknowns or {}), whole_number("worlds", worlds, 2, MOST_WORLDS)
    learnt = posterior_of(baseline, posterior, guessed)
    guesses: list[Unknown | Learnt] = [*learnt, *guessed]
    if guesses:  # Stored runs all have the same columns, and world 0 is the scenario as it stands.
        arms = [replace(arm, values=arm.values | {"world": 0}) for arm in arms]
    drawn = Worlds(scenario, arms, guesses, count, seed, measure) if guesses else None
    pairs = {name: Pairs(Columns(measure, baseline, other)) for name, other in zip(names, what_ifs, strict=True)}

    inputs = {"runs": runs, "points": [*map(asdict, arms)], "measure": measure, "until_decided": until_decided}
    inputs |= {"tolerance": tolerance, "unknowns": unknowns or {}, "worlds": count, **as_kept(learnt)}
    with Runner("compare", scenario, inputs, seed, resources) as runner:
        batch = _fight(runner, arms, [*pairs.values()], runs, until_decided, tolerance)
        found = _what_ifs(pairs, partial(_errors, batch.runs, until_decided), until_decided, tolerance)
        signs = [_SIGNS.get(own.verdict, 0) for own in found.values()]
        world_runs = max(batch.runs, min(runs, RUNS))
        doubt = drawn.doubt(runner, Columns(measure, baseline), pairs, signs, world_runs) if drawn else None
        comparison = Comparison(baseline, seed, measure, until_decided, batch, found, doubt, runner.asked)
        runner.finish(comparison)
    return comparison


def lone_what_if(pairs: Pairs) -> WhatIf:
    """After a fixed number of runs."""
    return _what_ifs({WITH: pairs}, partial(_errors, pairs.moments.runs, False), False, NEGLIGIBLE_CHANCE)[WITH]


def _arms(scenario: Scenario, variant: object, changes: object, baseline: Point) -> list[Point]:
    """The baseline, and then each what-if."""
    if not isinstance(changes, Mapping | None):
        raise InputError(f"changes: must be a table of dotted keys and their values, not {shown(changes)}")
    if variant is None:
        variant = [] if changes else [*scenario.variants]
    names = [composed(str(name)) for name in (variant if isinstance(variant, list | tuple) else [variant])]
    if changes and WITH in names:
        raise InputError(f"--with: its changes are named {WITH!r}, and so is a variant; rename the variant")
    what_ifs = {name: replace(baseline, variant=(name,)) for name in names}
    if changes:
        what_ifs[WITH] = replace(baseline, set=layered(baseline.set, changes))
    arms = [(NO_VARIANT, baseline), *what_ifs.items()]
    return [replace(arm, number=number, values={VARIANT: name}) for number, (name, arm) in enumerate(arms)]


def _chosen_tolerance(tolerance: object, is_chance: bool) -> float:
    if tolerance is None:
        return NEGLIGIBLE_CHANCE if is_chance else 0.0
    if isinstance(tolerance, bool) or not isinstance(tolerance, int | float) or not 0 <= tolerance < math.inf:
        raise InputError(f"tolerance: must be a number, 0 or more, not {shown(tolerance)}")
    return float(tolerance)


def _fight(
    runner: Runner, arms: list[Point], pairs: list[Pairs], runs: int, until_decided: bool, tolerance: float
) -> Batch:
    """Fight stage by stage until all is decided. Gives the baseline."""
    baseline = arms[0].applied_to(runner.scenario)
    tally = Tally(lay_out(baseline), baseline.history)
    for stage in doubling(FIRST_LOOK, runs) if until_decided else [range(runs)]:
        for first, *others in abreast(runner, [arms], stage, stage.stop * len(arms)):
            tally.add(first.results)
            for own, chunk in zip(pairs, others, strict=True):
                own.add(first, chunk)
        errors = _errors(tally.runs, until_decided, len(pairs))
        if all(_verdict(own, errors, tolerance) != "within noise" for own in pairs):
            break
    return batch_of(baseline, tally, runner)


def _errors(runs: int, until_decided: bool, questions: int) -> float:
    """The standard errors in a half-interval, when so many `questions` share one 5% of false alarms."""
    questions = max(questions, 1)
    return errors_for_any_look(runs, FIRST_LOOK, questions) if until_decided else errors_for_one_look(runs, questions)


def _verdict(pairs: Pairs, errors: float, tolerance: float) -> str:
    difference = pairs.difference(pairs.columns.measure, errors)
    if difference.sign:
        return "higher" if difference.sign > 0 else "lower"
    return "negligible" if -tolerance < difference.low and difference.high < tolerance else "within noise"


def _what_ifs(
    pairs: Mapping[str, Pairs], errors_for: Callable[[int], float], until_decided: bool, tolerance: float
) -> dict[str, WhatIf]:
    # A figure that never differed could have raised no alarm, so it is not counted among those looked at.
    figures = sum(own.differing for own in pairs.values())
    for_verdicts, for_all = errors_for(len(pairs)), errors_for(max(figures, len(pairs)))
    errors = for_verdicts if until_decided else errors_for(1)

    def what_if(own: Pairs) -> WhatIf:
        columns, verdict = own.columns, _verdict(own, for_verdicts, tolerance)
        found = {name: own.difference(name, errors) for name in columns.names}
        is_clear = {name: found[name].sign and own.stands_out(name, for_all) for name in found}
        is_clear[columns.measure] = verdict in _SIGNS
        outcomes = {name: found.pop(name) for name in columns.outcomes}
        newcomers = {name: wilson(lost, own.moments.runs) for name, lost in own.newcomers_lost.items()}
        return WhatIf(verdict, outcomes, found, [name for name in is_clear if is_clear[name]], newcomers)

    return {name: what_if(own) for name, own in pairs.items()}
