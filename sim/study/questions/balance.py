"""What makes it fair? The value of one key at which a side's share, or any other measure, meets a target."""

import math
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Unpack

from sim.scenario.loading import ScenarioSource, load
from sim.scenario.metrics import NO_WINNER, outcome_names
from sim.scenario.schema.scenario import Scenario
from sim.study.designs.factors import Factor, point_of, sole_factor
from sim.study.designs.lacking import check_held_at
from sim.study.designs.options import MOST_RUNS, chosen_seed, whole_number
from sim.study.designs.pairing import abreast
from sim.study.designs.study_files import reads_study_files
from sim.study.designs.trials import Trial
from sim.study.running.runner import Point, Resources, Runner
from sim.study.statistics.crossing import CrossingSearch
from sim.study.statistics.differences import doubling
from sim.study.statistics.measures import check_measure
from sim.study.tabled import Tabled, all_but_scenario
from sim.values.errors import InputError, shown, unknown

FIRST_LOOK = 100
# A value that misses by this many standard errors is dropped. The true one does so under once in 1,000 searches.
CLEAR_MISS = 4.0
USUAL_FULL_TRIALS = 7  # only for the progress bar


@dataclass(frozen=True)
class Tried:
    """One value of the key. `share` is the side's share or the measure's mean, and is None if no battle was won."""

    value: float
    share: float | None
    low: float | None
    high: float | None
    draw: float
    undecided: float
    runs: int
    unsure: bool | None = None


@dataclass(frozen=True)
class Balance(Tabled):
    """What `balance` found. `value` and its 95% interval are None if nothing in the range meets the target.

    `share`, `draw` and `undecided` are at `value`, or else at the `nearest` value tried. Where the share steps over the
    target, as it does for a whole-number key, `neighbours` are the values either side. `runs` counts every battle.
    The interval is `unsure` if that of a value tried in it, or next to it, is.
    """

    scenario: Scenario
    seed: int
    path: str
    side: str | None
    measure: str | None
    target: float
    value: float | None
    low: float | None
    high: float | None
    nearest: float
    share: float | None
    draw: float
    undecided: float
    runs: int
    neighbours: list[Tried]
    tried: list[Tried] = field(repr=False)
    unsure: bool | None = None
    _asked: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)  # its arguments, as typed

    def to_dict(self) -> dict[str, Any]:
        """What `weathergage balance --json` prints."""
        return all_but_scenario(self)


@reads_study_files
def balance(
    scenario: ScenarioSource,
    vary: str | Mapping[str, Any],
    side: str | None = None,
    target: float | None = None,
    *,
    measure: str | None = None,
    runs: int = 10_000,
    seed: int | None = None,
    variant: str | Sequence[str] = (),
    rules: str | os.PathLike[str] | None = None,
    set: Mapping[str, Any] | None = None,
    **resources: Unpack[Resources],
) -> Balance:
    """Search `vary`, which is PATH=LOW..HIGH, for the value that gives `side` the `target` share of the battles won.

    The target is 0.5 unless given. With a `measure` in place of a side, it is that measure's mean. `runs` is the most
    battles at any one value, and so sets the interval's width. Other arguments are as for `run`.
    """
    scenario = load(scenario, variant=variant, rules=rules, set=set)
    factor, aim = sole_factor(vary).checked(scenario), _checked_aim(scenario, side, measure)
    check_held_at(scenario, aim, (point_of(0, {factor: end}) for end in (factor.low, factor.high)))
    is_chance = aim in outcome_names(scenario)
    target = _checked_target(0.5 if target is None and side is not None else target, is_chance)
    runs, seed = whole_number("runs", runs, 2, MOST_RUNS), chosen_seed(seed)
    inputs = {"vary": factor.to_dict(), "side": side, "measure": measure, "target": target, "runs": runs}
    with Runner("balance", scenario, inputs, seed, resources) as runner:
        new_trial = partial(Trial, measure=aim, is_share=side is not None, is_chance=is_chance)
        curve = _Curve(runner, factor, new_trial, target, runs)
        crossing = CrossingSearch(curve.miss, factor.low, factor.high, factor.is_whole).crossing()
        value, low, high = (crossing.value, crossing.low, crossing.high) if crossing else (None, None, None)
        neighbours = [*map(curve.in_full, crossing.neighbours or ())] if crossing else []
        value = _nearest(neighbours, target).value if neighbours else value
        at = curve.in_full(_nearest(curve.tried(), target).value if value is None else value)
        found = Balance(
            scenario,
            seed,
            factor.path,
            side,
            measure,
            target,
            value,
            low,
            high,
            nearest=at.value,
            share=at.share,
            draw=at.draw,
            undecided=at.undecided,
            runs=sum(own.runs for own in curve.tried()),
            neighbours=neighbours,
            tried=curve.tried(),
            unsure=_is_unsure(curve.tried(), low, high),
            _asked=runner.asked,
        )
        runner.finish(found)
    return found


class _Curve:
    """Every value is fought on the same dice, which keeps the curve smooth."""

    def __init__(
        self, runner: Runner, factor: Factor, new_trial: Callable[[Point], Trial], target: float, runs: int
    ) -> None:
        self._runner, self._factor, self._new_trial = runner, factor, new_trial
        self._target, self._runs = target, runs
        self._trials: dict[float, Trial] = {}
        # More runs lead the search another way, so a value keeps the number that its folder knows it by.
        self._numbers = {values[factor.name]: number for number, values in runner.points_held.items()}

    def miss(self, value: float) -> float | None:
        """In the standard errors of a full trial, though a value that is plainly off is dropped early."""
        for stage in doubling(FIRST_LOOK, self._runs):
            trial = self._fought(value, stage.stop, USUAL_FULL_TRIALS * self._runs)
            miss, level = trial.miss(self._target), trial.level()
            # A figure that has hardly varied yet may only be waiting for a rare event.
            if miss is not None and level and not level.unsure and abs(miss) > CLEAR_MISS:
                return miss * math.sqrt(self._runs / stage.stop)
        return miss

    def in_full(self, value: float) -> Tried:
        return _summary(value, self._fought(value, self._runs))

    def tried(self) -> list[Tried]:
        return [_summary(value, self._trials[value]) for value in sorted(self._trials)]

    def _fought(self, value: float, runs: int, expected: int = 0) -> Trial:
        if value not in self._trials:
            number = self._numbers.setdefault(value, max(self._numbers.values(), default=-1) + 1)
            self._trials[value] = self._new_trial(point_of(number, {self._factor: value}))
        trial = self._trials[value]
        battles = max(expected, self._runner.battles_done + runs - trial.runs)
        for (chunk,) in abreast(self._runner, [[trial.point]], range(trial.runs, runs), battles):
            trial.add(chunk)
        return trial


def _summary(value: float, trial: Trial) -> Tried:
    draw, undecided = (trial.unwon[name] / trial.runs for name in NO_WINNER)
    share, low, high, unsure = trial.level() or (None, None, None, False)
    return Tried(value, share, low, high, draw, undecided, trial.runs, unsure)


def _is_unsure(tried: list[Tried], low: float | None, high: float | None) -> bool:
    """With no value found, the answer rests on all that were tried."""
    first = max((own.value for own in tried if low is not None and own.value <= low), default=-math.inf)
    last = min((own.value for own in tried if high is not None and own.value >= high), default=math.inf)
    return any(own.unsure for own in tried if first <= own.value <= last)


def _nearest(tried: list[Tried], target: float) -> Tried:
    return min(tried, key=lambda own: math.inf if own.share is None else abs(own.share - target))


def _checked_aim(scenario: Scenario, side: str | None, measure: str | None) -> str:
    if (side is None) == (measure is None):
        raise InputError(f"side: give either a side ({', '.join(scenario.sides)}), or a measure and its target")
    if measure is not None:
        check_measure(scenario, measure)
    elif side not in [*scenario.sides]:
        raise InputError(f"side: {unknown('side', side, scenario.sides)}")
    return str(side or measure)


def _checked_target(target: object, is_chance: bool) -> float:
    if target is None:
        raise InputError("target: is missing; give the mean that the measure should have")
    if isinstance(target, bool) or not isinstance(target, int | float) or not math.isfinite(target):
        raise InputError(f"target: must be a number, not {shown(target)}")
    if is_chance and not 0 < target < 1:
        raise InputError(f"target: must be a share between 0 and 1, such as 0.6, not {shown(target)}")
    return float(target)
