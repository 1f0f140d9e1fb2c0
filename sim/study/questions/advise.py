"""What should she have done? Searches one side's plans, and judges the best on dice that the search never saw."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np

from sim.scenario.cautions import giving as cautions
from sim.scenario.loading import ScenarioSource, amended, as_what_if, load, name_of
from sim.scenario.metrics import NO_WINNER
from sim.scenario.schema.scenario import Scenario
from sim.study.advice import saving
from sim.study.advice.payoffs import Aim
from sim.study.advice.plans import Plan, Repertoire, without
from sim.study.advice.search import PlanSearch
from sim.study.advice.words import Phrasing
from sim.study.designs.lacking import check_held
from sim.study.designs.options import LARGEST_SEED, MOST_RUNS, chosen_seed, whole_number
from sim.study.designs.pairing import abreast
from sim.study.designs.study_files import reads_study_files
from sim.study.running.runner import Point, Resources, Runner
from sim.study.statistics.differences import Difference, Moments, difference
from sim.study.statistics.intervals import errors_for_one_look
from sim.study.statistics.measures import check_measure, measured
from sim.study.tabled import Tabled, all_but_scenario
from sim.values.errors import InputError, shown, unknown

SMALLEST_SEARCH, LARGEST_SEARCH = 1_000, 10_000_000
USUAL_PLANS_JUDGED = 5  # only for the progress bar
# Flips many bits of the seed, so that the search's dice are not those of a seed that a user would try next.
_SEARCH_DICE = 0x5DEECE66D5DEECE6 & LARGEST_SEED


@dataclass(frozen=True)
class Payoff:
    """A plan's mean payoff and its 95% interval, and the shares of its battles that the side `won` and `lost`."""

    mean: float
    low: float
    high: float
    unsure: bool
    won: float
    lost: float


@dataclass(frozen=True)
class Step:
    """One step of a plan. `worth` is the plan's payoff less that of the plan without this step."""

    words: str
    worth: Difference


@dataclass(frozen=True)
class Advice(Tabled):
    """What `advise` found. `gain` is `after` less `before`, battle by battle, and `set` is the `plan` as dotted keys.

    If nothing clearly beat the present plan, then `plan` and `set` are empty, `after` is `before`, and `gain` is None.
    `unproven` is then the gain of the search's favourite, if that was not the present plan itself.
    """

    scenario: Scenario
    seed: int
    side: str
    measure: str | None
    lower: bool
    runs: int
    battles: int
    plans_tried: int
    before: Payoff
    after: Payoff
    gain: Difference | None
    unproven: Difference | None
    plan: list[Step]
    set: dict[str, Any]

    @property
    def advised(self) -> Scenario:
        """The scenario under the plan. As with any what-if, the record of the real battle is not about it."""
        return as_what_if(amended(self.scenario, (), None, self.set)) if self.set else self.scenario

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the scenario under the plan, as a TOML file that stands alone. A file that exists is refused."""
        found = "The plan that `advise` found:" if self.plan else "`advise` found no better plan than this one."
        saving.save(self.advised, [found, *(f"- {step.words}." for step in self.plan)], path)

    def to_dict(self) -> dict[str, Any]:
        """What `weathergage advise --json` prints."""
        return all_but_scenario(self)


@reads_study_files
def advise(
    scenario: ScenarioSource,
    side: str | None = None,
    *,
    measure: str | None = None,
    lower: bool = False,
    search: int = 100_000,
    runs: int = 4_000,
    seed: int | None = None,
    variant: str | Sequence[str] = (),
    rules: str | os.PathLike[str] | None = None,
    set: Mapping[str, Any] | None = None,
    **resources: Unpack[Resources],
) -> Advice:
    """Look for the plan that pays `side` best, in at most `search` battles, while its enemies keep to theirs.

    The winner and the present plan are then fought `runs` times each, on other dice. The payoff is 1 for a win, 0 for a
    loss and a half for anything else, or else `measure`, which the side wants high unless `lower` is better.
    """
    scenario = load(scenario, variant=variant, rules=rules, set=set)
    aim, seed = _checked_aim(scenario, side, measure, lower), chosen_seed(seed)
    search = whole_number("search", search, SMALLEST_SEARCH, LARGEST_SEARCH)
    runs, repertoire = whole_number("runs", runs, 2, MOST_RUNS), Repertoire(scenario, aim.side)
    if not repertoire.choices:
        raise InputError(
            f"{name_of(scenario)}: side: {shown(aim.side)} has no ships, troops or air strikes, and a plan does not "
            "cover fighters, scouts or airfields; try their keys with `sweep`"
        )
    inputs = {"side": aim.side, "measure": measure, "lower": lower, "search": search, "runs": runs}
    with Runner("advise", scenario, inputs, seed, resources) as runner, cautions.points_unjudged():
        seeker = PlanSearch(runner, repertoire, aim, search, seed ^ _SEARCH_DICE, search + USUAL_PLANS_JUDGED * runs)
        plan = seeker.best()
        (before, *others), (gain, *worths) = _judged(runner, repertoire, aim, plan, runs)
        is_better = bool(plan) and gain.sign == aim.sign
        phrasing = Phrasing(scenario)
        steps = [
            Step(phrasing.step(repertoire.choices[pick.choice], repertoire.keys_of(pick)), worth)
            for pick, worth in zip(plan, worths or [gain] * len(plan), strict=True)
        ]
        found = Advice(
            scenario=scenario,
            seed=seed,
            side=aim.side,
            measure=measure,
            lower=lower,
            runs=runs,
            battles=runner.battles_done,
            plans_tried=seeker.plans_tried,
            before=before,
            after=others[0] if is_better else before,
            gain=gain if is_better else None,
            unproven=gain if plan and not is_better else None,
            plan=steps if is_better else [],
            set=repertoire.changes(plan) if is_better else {},
        )
        runner.finish(found)
    return found


def _judged(
    runner: Runner, repertoire: Repertoire, aim: Aim, plan: Plan, runs: int
) -> tuple[list[Payoff], list[Difference]]:
    """The payoffs of the present plan and of this one; and this one's gain on that, and on itself less each step."""
    plans: dict[Plan, str] = {(): "present"}
    plans.setdefault(plan, "found")
    for number, pick in enumerate(plan, start=1):
        plans.setdefault(without(plan, pick), f"without step {number}")
    points = [Point(n, {"plan": name}, set=repertoire.changes(own)) for n, (own, name) in enumerate(plans.items())]
    rivals = [0, *range(2, len(points))]
    levels, gains = [Moments(3) for _ in points[:2]], Moments(len(rivals))
    for chunks in abreast(runner, [points], range(runs), runner.battles_done + len(points) * runs):
        payoffs, scale = [*map(aim.payoffs, chunks)], aim.scale(chunks[0].layout)
        for level, chunk, own in zip(levels, chunks, payoffs, strict=False):
            won = measured(chunk, aim.side)
            level.add(np.column_stack([own, won, 1 - won - sum(measured(chunk, name) for name in NO_WINNER)]))
        gains.add(np.column_stack([payoffs[len(levels) - 1] - payoffs[rival] for rival in rivals]))
    return (
        [Payoff(own.scatter().mean, *own.scatter().interval(scale), *own.mean[1:].tolist()) for own in levels],
        [difference(gains.scatter(own), scale.less(scale), errors_for_one_look(runs)) for own in range(len(rivals))],
    )


def _checked_aim(scenario: Scenario, side: str | None, measure: str | None, lower: bool) -> Aim:
    if not isinstance(lower, bool):
        raise InputError(f"lower: must be true or false, not {shown(lower)}")
    if measure is not None:
        check_measure(scenario, measure)
        check_held(scenario, measure, name_of(scenario))
    elif lower:
        raise InputError("lower: needs a `measure` to keep low, such as the side's losses")
    if side is None:
        raise InputError(f"side: is missing; say whose plan to search: {' or '.join(scenario.sides)}")
    if side not in [*scenario.sides]:
        raise InputError(f"side: {unknown('side', side, scenario.sides)}")
    return Aim(side, measure, lower)
