"""Is it still fair when both play well? Crosses the sides' plans, and solves the table as a zero-sum game."""

import math
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple, Unpack

import numpy as np
from numpy.typing import NDArray

from sim.scenario.loading import ScenarioSource, load, name_of
from sim.scenario.metrics import NO_WINNER
from sim.scenario.reading.overlays import parse_path
from sim.scenario.schema.scenario import Scenario
from sim.scenario.wording.keys import meaning_of
from sim.scenario.wording.titles import Titles
from sim.study.designs.factors import point_of
from sim.study.designs.lacking import check_held_at, required
from sim.study.designs.options import MOST_RUNS, chosen_seed, whole_number
from sim.study.designs.plans import Plan, own_say, plans_of
from sim.study.designs.study_files import reads_study_files
from sim.study.running.runner import Point, Resources, Runner
from sim.study.statistics.differences import Moments
from sim.study.statistics.games import Game, solve
from sim.study.statistics.intervals import FEWEST_TELLING
from sim.study.statistics.measures import check_measure, measured, score
from sim.study.statistics.scales import CHANCE, scales_of
from sim.study.tabled import Tabled, all_but_scenario
from sim.values.errors import InputError, unknown
from sim.words import listed


@dataclass(frozen=True)
class Choice:
    """One plan: its `share` of its side's best mix, and the `payoff` when it meets the enemy's best mix."""

    set: dict[str, Any]
    share: float
    payoff: float
    dominated: bool


@dataclass(frozen=True)
class Tactics(Tabled):
    """What `tactics` found. `table` has a row for each plan of `side`, who wants the payoff high.

    `draw` and `undecided` are the shares of such battles when both take their best mixes. They and `unsure`, which
    marks the interval, are None in findings that did not record them.
    """

    scenario: Scenario
    seed: int
    side: str
    measure: str | None
    runs: int
    battles: int
    value: float
    low: float
    high: float
    plans: dict[str, dict[str, Choice]]
    table: list[list[float]]
    warnings: list[str]
    draw: float | None = None
    undecided: float | None = None
    unsure: bool | None = None

    def to_dict(self) -> dict[str, Any]:
        """What `weathergage tactics --json` prints."""
        return all_but_scenario(self)


@reads_study_files
def tactics(
    scenario: ScenarioSource,
    options: Mapping[str, Any] | Sequence[str] = (),
    *,
    side: str | None = None,
    measure: str | None = None,
    runs: int = 500,
    seed: int | None = None,
    variant: str | Sequence[str] = (),
    rules: str | os.PathLike[str] | None = None,
    set: Mapping[str, Any] | None = None,
    **resources: Unpack[Resources],
) -> Tactics:
    """Fight every pair of plans `runs` times, and find how each side should mix its own.

    `options` gives each side's choices, as in `{"blue": {"doctrine": ["hold", "engage"]}}`; a side left out gets
    doctrine, range and targeting. `side` wants `measure` high, and its enemy wants it low. With no `measure` the payoff
    is 1 for a win, 0 for a loss and a half for anything else.
    """
    scenario = load(scenario, variant=variant, rules=rules, set=set)
    side, enemy = _players(scenario, side, measure)
    runs, seed, plans = whole_number("runs", runs, 2, MOST_RUNS), chosen_seed(seed), plans_of(scenario, options)
    pairs = product(plans[side].values(), plans[enemy].values())
    points = [point_of(number, own | other) for number, (own, other) in enumerate(pairs)]
    if measure is not None:
        check_held_at(scenario, measure, (point_of(0, plan) for own in plans.values() for plan in own.values()))

    settings = {name: [*map(_settings, own.values())] for name, own in plans.items()}
    inputs = {"plans": settings, "side": side, "measure": measure, "runs": runs}
    with Runner("tactics", scenario, inputs, seed, resources) as runner:
        game, unwon, is_unsure = _fight(runner, points, len(plans[side]), runs, side, measure)
        (value, own_mix), (_, enemy_mix) = solve(game.means), solve(game.reversed().means)
        draw, undecided = (min(float(own_mix @ table @ enemy_mix), 1.0) for table in unwon)
        found = Tactics(
            scenario=scenario,
            seed=seed,
            side=side,
            measure=measure,
            runs=runs,
            battles=len(points) * runs,
            value=value,
            low=min(game.assured(), value),
            high=max(value, -game.reversed().assured()),
            plans={
                side: _choices(plans[side], game, own_mix, game.means @ enemy_mix),
                enemy: _choices(plans[enemy], game.reversed(), enemy_mix, own_mix @ game.means),
            },
            table=game.means.tolist(),
            warnings=[
                *_warnings(scenario, side, plans[side], game),
                *_warnings(scenario, enemy, plans[enemy], game.reversed()),
            ],
            draw=draw,
            undecided=undecided,
            unsure=bool(own_mix @ is_unsure @ enemy_mix),
        )
        runner.finish(found)
    return found


def _players(scenario: Scenario, side: str | None, measure: str | None) -> tuple[str, str]:
    sides = list(scenario.sides)
    if len(sides) != 2:
        raise InputError(f"{name_of(scenario)}: sides: a tactics study needs two, not {len(sides)}; merge or drop some")
    if measure is not None:
        check_measure(scenario, measure)
        if side is None and measure not in sides:
            raise InputError(f"side: is missing; say who wants {measure} high, {' or '.join(sides)}")
    side = side or measure or sides[0]
    if side not in sides:
        raise InputError(f"side: {unknown('side', side, sides)}")
    return side, sides[1 - sides.index(side)]


class _Fought(NamedTuple):
    """The game and, for each pair of plans, the shares of `NO_WINNER` and whether its payoff is unsure."""

    game: Game
    unwon: NDArray[np.float64]
    is_unsure: NDArray[np.bool_]


def _fight(runner: Runner, points: list[Point], rows: int, runs: int, side: str, measure: str | None) -> _Fought:
    cells, unwon = [Moments(1) for _ in points], np.zeros((len(NO_WINNER), len(points)))
    highest = ceiling = 0.0
    for chunk in runner.fight(((point, range(runs)) for point in points), len(points) * runs):
        payoffs = score(chunk, side) if measure is None else required(chunk, measure)
        scale = CHANCE if measure is None else scales_of(chunk.layout, [measure])[measure]
        cells[chunk.point.number].add(payoffs[:, np.newaxis])
        unwon[:, chunk.point.number] += [measured(chunk, name).sum() for name in NO_WINNER]
        highest, ceiling = max(highest, float(payoffs.max())), max(ceiling, scale.most)
    scatters = [cell.scatter() for cell in cells]
    means, squares, telling = np.array([[s.mean, s.squares, s.telling] for s in scatters]).T.reshape(3, rows, -1)
    is_thin, is_bounded = telling < FEWEST_TELLING, ceiling < math.inf
    # As for any mean, a time limit counts only when some scatter rests on a few runs.
    most = ceiling if is_bounded and (is_thin.any() or not scale.is_time) else max(highest, 1.0)
    game = Game(means, squares / runs, runs, 0.0, most)
    return _Fought(game, unwon.reshape(len(NO_WINNER), rows, -1) / runs, is_thin & (not is_bounded))


def _settings(plan: Plan) -> dict[str, Any]:
    return {factor.path: value for factor, value in plan.items()}


def _choices(
    plans: Mapping[str, Plan], game: Game, mix: NDArray[np.float64], payoffs: NDArray[np.float64]
) -> dict[str, Choice]:
    return {
        name: Choice(_settings(plan), float(mix[row]), float(payoffs[row]), game.is_dominated(row))
        for row, (name, plan) in enumerate(plans.items())
    }


def _warnings(scenario: Scenario, side: str, plans: Mapping[str, Plan], game: Game) -> Iterator[str]:
    options = next(iter(plans.values()))
    titles = Titles(scenario)
    keys = [*(option.name.removeprefix(f"{side}.") for option in options), "orders"]
    if kept := [key for key in keys if any(own_say(scenario, side, key))]:
        own = listed(
            ["orders" if key == "orders" else meaning_of(titles, ("sides", side, key)).subject for key in kept]
        )
        yield f"Some squadrons or units of {titles.side(side)} keep their own {own}, whatever the plan."
    # All plans share their dice, so an option that changes nothing leaves rows that are exactly alike.
    for option in options:
        rests = [repr({**_settings(plan), option.path: None}) for plan in plans.values()]
        if len({*zip(rests, map(bytes, game.means), strict=True)}) == len({*rests}) < len(rests):
            yield f"The {meaning_of(titles, parse_path(option.path)).words} made no difference to any battle's result."
