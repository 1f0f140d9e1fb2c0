"""From that moment, what were the odds?"""

import logging
import os
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial, wraps
from typing import TYPE_CHECKING, Any, ParamSpec, Unpack

import numpy as np

from sim.engine.results import Column, Results
from sim.scenario.loading import ScenarioSource, load
from sim.scenario.metrics import outcome_names
from sim.scenario.plugins.source import PluginFiles
from sim.scenario.schema.scenario import Scenario
from sim.study.branching.changes import Change
from sim.study.branching.conditions import Condition, Looks
from sim.study.branching.moments import Happenings, happenings_between, seconds_at
from sim.study.branching.odds_line import MOST_MOMENTS, Moment, Outcomes, TurningPoint, odds_through_time
from sim.study.branching.origins import Onward
from sim.study.branching.plan import CHANGED, MOMENTS, POPULATION, SEARCH, UNCHANGED, Plan
from sim.study.branching.splitting import ISLANDS, ROUNDS_AT_A_LEVEL
from sim.study.designs.options import MOST_RUNS, chosen_seed, whole_number
from sim.study.designs.pairing import Columns, Pairs, abreast
from sim.study.designs.study_files import reads_study_files
from sim.study.questions.compare import WhatIf, lone_what_if
from sim.study.questions.run import RUNS, Batch, batch_of
from sim.study.replays.replay import Replay
from sim.study.running.runner import Resources, Runner
from sim.study.statistics.estimates import Odds, wilson
from sim.study.statistics.kinship import Kinship
from sim.study.statistics.tally import Tally
from sim.study.store.manifest import is_folder
from sim.values.errors import InputError

if TYPE_CHECKING:
    from sim.study.store import results as store

Arguments = ParamSpec("Arguments")

MOST_RUNS_AT_A_MOMENT = 2000
FEWEST_KIN = 8


@dataclass(frozen=True)
class Parent:
    """The one battle that was branched: what had happened in it by then, and how it went on to end."""

    run: int
    so_far: Happenings
    outcome: str
    duration_s: float


@dataclass(frozen=True, kw_only=True)
class Branch(Batch):
    """What `branch` found. The batch is that of going on unchanged, and its metrics cover the whole battle.

    `change` is the difference that a change would make, and `chance` that of a battle's going the `given` way.
    """

    at_s: float
    effective_runs: int
    battles: int
    parent: Parent | None
    given: list[Condition]
    chance: Odds | None
    change: WhatIf | None = field(repr=False)
    through_time: list[Moment] = field(repr=False)
    turning_points: list[TurningPoint] = field(repr=False)
    _asked: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)
    _origin: Callable[[int], Onward | None] = field(default=lambda point: None, repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """What `weathergage branch --json` prints."""
        found = {key: getattr(self, key) for key in ("at_s", "effective_runs", "battles")}
        found |= {key: (own := getattr(self, key)) and asdict(own) for key in ("parent", "chance", "change")}
        found |= {key: [*map(asdict, getattr(self, key))] for key in ("given", "through_time", "turning_points")}
        return super().to_dict() | found

    def replay(self, run: int = 0, *, changed: bool = False) -> Replay:
        """One of the branches, from the start of its parent. With `changed`, the change is made in it."""
        origin = self._origin(CHANGED if changed else UNCHANGED)
        assert origin
        scenario = (
            Change(self.scenario, origin.tick, self._asked.get("changes"), None).future if changed else self.scenario
        )
        return origin.replay(scenario, whole_number("run", run, 0, MOST_RUNS - 1), self.seed)


def _stored(source: Any, plugins: PluginFiles) -> "store.Results | None":
    """The store needs Polars, which is slow to import."""
    is_open = hasattr(source, "manifest")
    if not (is_open or (isinstance(source, str | os.PathLike) and is_folder(source))):
        return None
    from sim.study.store import results as store

    return source if is_open and not plugins else store.Results(source.folder if is_open else source, plugins)


def _takes_stored_runs(question: Callable[Arguments, Branch]) -> Callable[Arguments, Branch]:
    """Lets a folder of results stand for the scenario and the seed of one of its points."""

    @wraps(question)
    def asked(scenario: Any, *args: Any, **keywords: Any) -> Branch:
        results = _stored(scenario, keywords.get("plugins") or ())
        if results:
            for name in (name for name in ("seed", "variant", "rules", "set") if keywords.get(name) not in (None, ())):
                raise InputError(f"{results.folder}: has its own seed and inputs; leave out --{name}")
            if results.manifest["question"] == "branch":
                raise InputError(f"{results.folder}: holds branches already; branch the battle that they came from")
            stored = results._stored_battle(keywords.get("run") or 0, keywords.pop("point", None))
            _, scenario, _, keywords["seed"] = stored
        return question(scenario, *args, **keywords)

    return asked  # type: ignore[return-value]


@_takes_stored_runs
@reads_study_files
def branch(
    scenario: ScenarioSource,
    runs: int = RUNS,
    *,
    run: int | None = None,
    at: float | str | None = None,
    given: Sequence[Mapping[str, Any]] | None = None,
    orders: Mapping[str, Mapping[str, Any] | Sequence[Mapping[str, Any]]] | None = None,
    changes: Mapping[str, Any] | None = None,
    through_time: bool = False,
    population: int = POPULATION,
    point: int | None = None,
    seed: int | None = None,
    variant: str | Sequence[str] = (),
    rules: str | os.PathLike[str] | None = None,
    set: Mapping[str, Any] | None = None,
    **resources: Unpack[Resources],
) -> Branch:
    """Take battle number `run` of this `seed` at the time `at`, and fight on from there `runs` times with fresh dice.

    `scenario` may also be a folder of results, with the `point` that the run belongs to. With no `at`, or with
    `through_time`, the odds are found all through that battle. `given` takes the place of the one battle: it lists
    conditions, each with `at`, `metric` and `value`, and a `population` of battles that meet them is found.

    `orders` maps a side, a squadron or a unit to the keys of an order, and `changes` maps dotted keys to values. They
    take effect at that moment, and are compared with going on unchanged.
    """
    scenario, seed = load(scenario, variant=variant, rules=rules, set=set), chosen_seed(seed)
    if point is not None:
        raise InputError("--point: chooses among stored runs; name a folder that --out wrote, not a scenario")
    runs = whole_number("runs", runs, 2, MOST_RUNS)
    inputs = {"runs": runs, "run": run, "at": at, "given": given, "orders": orders, "changes": changes}
    inputs |= {"through_time": through_time, "population": population}
    plan = Plan(scenario, inputs, seed)
    if plan.change and not plan.course:
        plan.origin(CHANGED)  # so that a change which comes too late is refused before anything is written
    with Runner("branch", scenario, inputs, seed, resources) as runner:
        plan.search(partial(_look, runner, plan, runs))
        found = _fight_on(runner, plan, runs)
        if plan.through_time:
            each = min(runs, MOST_RUNS_AT_A_MOMENT)
            moments, turns = odds_through_time(plan, each, partial(_odds_at, runner, plan, each))
            found = replace(found, through_time=moments, turning_points=turns)
        found = replace(found, battles=runner.battles_done, seconds=runner.seconds)
        runner.finish(found)
    return found


def _look(runner: Runner, plan: Plan, runs: int, looks: Looks, looked: range) -> Results:
    """How many levels the search needs cannot be known, so it expects each to be the last."""
    runner.origins[SEARCH], level = looks, ROUNDS_AT_A_LEVEL * len(looked)
    expected = (looked.start // level + 1) * level + runs * (1 + bool(plan.change))
    return np.concatenate([chunk.results for chunk in runner.fight([(plan.point(SEARCH), looked)], expected)])


def _fight_on(runner: Runner, plan: Plan, runs: int) -> Branch:
    scenario, measure = plan.scenario, next(iter(plan.scenario.sides))
    arms = [plan.point(number) for number in (UNCHANGED, *[CHANGED] * bool(plan.change))]
    runner.origins |= {arm.number: plan.origin(arm.number) for arm in arms}
    tally, columns = Tally(plan.layout, scenario.history, runs), Columns(measure, scenario)
    pairs = Pairs(Columns(measure, scenario, plan.change.future)) if plan.change else None
    kinship, kinship_of_change = (
        Kinship(ISLANDS, len(plan.parents.unlike), own.names) for own in (columns, pairs.columns if pairs else columns)
    )
    expected = (
        runner.battles_done + runs * len(arms) + plan.through_time * MOST_MOMENTS * min(runs, MOST_RUNS_AT_A_MOMENT)
    )
    for unchanged, *changed in abreast(runner, [arms], range(runs), expected):
        tally.add(unchanged.results)
        if pairs:
            pairs.add(unchanged, changed[0])
        if plan.course:
            kin = plan.parents.kin[plan.parents.of_branches(unchanged.runs)]
            kinship.add(columns.rows(unchanged), kin)
            if pairs:
                kinship_of_change.add(pairs.columns.rows(changed[0]) - pairs.columns.rows(unchanged), kin)
    batch = batch_of(scenario, tally, runner)
    if plan.course and pairs:
        outcomes = pairs.columns.outcomes
        pairs.stretches = {
            name: kinship_of_change.stretch(outcomes if name in outcomes else [name]) for name in pairs.columns.names
        }
    return Branch(
        **vars(_allowing_for(kinship, batch, columns) if plan.course else batch),
        at_s=seconds_at(scenario, plan.tick),
        effective_runs=round(kinship.worth(columns.outcomes)) if plan.course else runs,
        battles=runner.battles_done,
        parent=None if plan.course else _parent(scenario, plan),
        given=plan.course.conditions if plan.course else [],
        chance=plan.chance,
        change=lone_what_if(pairs) if pairs else None,
        through_time=[],
        turning_points=[],
        _asked=runner.asked,
        _origin=plan.origin,
    )


def _allowing_for(kinship: Kinship, batch: Batch, columns: Columns) -> Batch:
    if kinship.groups < min(FEWEST_KIN, batch.runs / 2):
        logging.getLogger("sim").warning(
            f"Warning: the battles that went that way come from only about {kinship.groups:.0f} independent finds, "
            "so the intervals may be too narrow. Give a larger --population."
        )
    return replace(
        batch,
        outcomes={name: kinship.odds(own.p, columns.outcomes) for name, own in batch.outcomes.items()},
        end_reasons={name: kinship.odds(own.p, columns.outcomes) for name, own in batch.end_reasons.items()},
        metrics={name: kinship.estimate(name, own, columns.scales[name]) for name, own in batch.metrics.items()},
    )


def _parent(scenario: Scenario, plan: Plan) -> Parent:
    end, so_far = plan.parent_at_end.progress, happenings_between(plan.layout, *map(plan.parent_at, (0, plan.tick)))
    return Parent(plan.run, so_far, plan.layout.outcomes[end.outcome], seconds_at(scenario, int(end.tick)))


def _odds_at(runner: Runner, plan: Plan, runs: int, ticks: list[int]) -> Iterator[Outcomes]:
    points = [plan.point(MOMENTS + tick) for tick in ticks]
    runner.origins |= {point.number: plan.origin(point.number) for point in points}
    wins = {point.number: Counter[str]() for point in points}
    for chunk in runner.fight(((point, range(runs)) for point in points), runner.battles_done + runs * len(ticks)):
        wins[chunk.point.number].update(plan.layout.outcomes[int(own)] for own in chunk.results[:, Column.OUTCOME])
    return ({name: wilson(own[name], runs) for name in outcome_names(plan.scenario)} for own in wins.values())
