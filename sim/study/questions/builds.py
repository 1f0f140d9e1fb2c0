"""What will players buy? Finds the fleets that are worth playing on a budget, and how often each is brought."""

import math
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Unpack

import numpy as np

from sim.scenario.cautions import giving as cautions
from sim.scenario.loading import ScenarioSource, load
from sim.scenario.schema.scenario import Scenario
from sim.study.designs.options import MOST_RUNS, chosen_seed, whole_number
from sim.study.designs.setting import Setting
from sim.study.designs.shop import Fleet, Shop
from sim.study.designs.study_files import reads_study_files
from sim.study.running.best_replies import Search, fixtures
from sim.study.running.league import EVEN, League, Mix, seats_against
from sim.study.running.runner import Resources, Runner
from sim.study.tabled import Tabled, all_but_scenario
from sim.values.errors import InputError

# Every figure here is ours.
# The search goes through stages. Each has so many times fewer `runs`, and ends by this share of the `battles`.
STAGES = ((16, 0.45), (4, 0.58), (1, 0.72))
FEWEST_RUNS_IN_STAGE = 50
SEARCHING_SHARE = 0.8  # The rest are kept for judging, and are always enough for the mix itself.
FEWEST_BATTLES = 1_000
# A study fights about so many times `runs`: as a rule, and with no fleets to choose among.
USUAL_EFFORT, LEAST_EFFORT = 120, 15
MOST_LISTED = 100  # So few fleets are all tried.
MOST_RUNNERS_UP = 5
# A fleet that clearly scores more against the mix shows that it is no equilibrium.
UNSETTLING = 0.55


@dataclass(frozen=True)
class Build:
    """A fleet, the `share` of players who bring it, and its score against them all, with its 95% interval."""

    ships: dict[str, int]
    cost: float
    share: float
    payoff: float
    low: float
    high: float


@dataclass(frozen=True)
class Demand:
    """The share of players who have `bought` any of a class, and the share of all their points that is `spent` on it.

    If nobody buys it, or everybody does, the `contrary` is the best fleet found that does otherwise. That is `clear`
    if the search settled and the contrary clearly loses, or if there can be none.
    """

    points: float
    bought: float
    spent: float
    buyers: Literal["nobody", "some", "everybody"]
    clear: bool
    contrary: Build | None


@dataclass(frozen=True)
class Builds(Tabled):
    """What `builds` found. `fleets` are those worth playing, the commonest first, and `table` has a row for each.

    `rivals` are the best of the others. Payoffs come from battles that the search never saw.
    """

    scenario: Scenario
    seed: int
    budget: float
    runs: int
    battles: int
    fleets: list[Build]
    rivals: list[Build]
    classes: dict[str, Demand]
    table: list[list[float]]
    fleets_tried: int
    fleets_possible: int | None  # None if there are too many to list
    settled: bool
    undecided: float
    warnings: list[str]

    def to_dict(self) -> dict[str, Any]:
        """What `weathergage builds --json` prints."""
        return all_but_scenario(self)


@reads_study_files
def builds(
    scenario: ScenarioSource,
    budget: float | None = None,
    classes: Sequence[str] = (),
    *,
    runs: int = 1_000,
    battles: int = 500_000,
    seed: int | None = None,
    variant: str | Sequence[str] = (),
    rules: str | os.PathLike[str] | None = None,
    set: Mapping[str, Any] | None = None,
    **resources: Unpack[Resources],
) -> Builds:
    """Find the mix of fleets that no other fleet beats, when each costs up to `budget` in the `points` of `classes`.

    The classes are by default all the scenario's, and fleets meet in its weather, rules and positions. A close rival
    fights `runs` battles against the mix, and the whole study at most `battles`.
    """
    scenario = load(scenario, variant=variant, rules=rules, set=set)
    if budget is None:
        raise InputError("budget: is missing; say how many points a fleet may cost, with --budget")
    offered = Setting.of(scenario, classes)
    shop, names = Shop.of(offered.classes, budget)
    setting = replace(offered, classes={name: offered.classes[name] for name in names}, is_priced=True)
    runs, battles = (
        whole_number("runs", runs, 2, MOST_RUNS),
        whole_number("battles", battles, FEWEST_BATTLES, MOST_RUNS),
    )
    seed = chosen_seed(seed)
    cautions.excuse_keys(("classes", name, "points") for name in offered.classes)
    _check_room(setting, shop)

    # Both numbers steer the search, so unlike other studies' `runs` they cannot grow on resuming.
    inputs = {
        "classes": sorted(offered.classes),
        "budget": float(shop.budget),
        "runs a fleet": runs,
        "battles": battles,
    }
    with Runner("builds", scenario, inputs, seed, resources) as runner, cautions.points_unjudged():
        listed = shop.every_fleet(MOST_LISTED)
        effort = LEAST_EFFORT + len(listed) if listed else USUAL_EFFORT
        runs = min(runs, battles // effort)
        league = League(runner, setting, battles, expected=effort * runs)
        search = _searched(league, Search(league, shop, listed, seed), runs)
        contraries, mend = search.contraries(), "battles" if league.has_run_short else "runs"
        mix = dict(sorted(search.mix.items(), key=lambda played: -played[1]))
        table, others = search.payoffs(mix), [*contraries.values(), *search.runners_up()[:MOST_RUNNERS_UP]]
        jury = _Jury(league, shop, names, mix, others, search.runs)
        is_settled, undecided = search.is_settled and not jury.is_unsettled, league.undecided(mix)
        found = Builds(
            scenario=scenario,
            seed=seed,
            budget=float(shop.budget),
            runs=jury.runs,
            battles=runner.battles_done,
            fleets=[*map(jury.build, mix)],
            rivals=sorted(map(jury.build, jury.others), key=lambda own: -own.payoff),
            classes={
                name: Demand(built.points, 0, 0, "nobody", True, None)
                for name, built in sorted(offered.classes.items(), key=lambda named: (-named[1].points, named[0]))
            }
            | {name: jury.demand(kind, contraries.get(kind), is_settled) for kind, name in enumerate(names)},
            table=table,
            fleets_tried=len(search.tried),
            fleets_possible=len(listed) if listed else None,
            settled=is_settled,
            undecided=undecided,
            warnings=[*_warnings(is_settled, mend, undecided)],
        )
        runner.finish(found)
    return found


def _check_room(setting: Setting, shop: Shop) -> None:
    """Refuse now a budget whose largest fleets pass a limit of the scenario's, or have no sea room."""
    with cautions.points_unjudged():
        for kind, name in enumerate(setting.classes):
            fleet = shop.all_of(kind)
            try:
                setting.point_in_order(0, np.array([fleet, fleet]), 0).applied_to(setting.scenario)
            except InputError as error:
                raise InputError(f"budget: buys {fleet[kind]:,} of {name}, which cannot fight here: {error}") from None


def _searched(league: League, search: Search, runs: int) -> Search:
    """Few battles tell a good fleet from a bad one, so many are spent only when all that are left are good."""
    for fewer, open_share in STAGES:
        league.open_share = open_share
        if runs // fewer >= min(runs, FEWEST_RUNS_IN_STAGE):
            search.grow(runs // fewer)
    search.sharpen()
    league.open_share = SEARCHING_SHARE
    return search


class _Jury:
    """Fights the mix and some `others` again on fresh dice, since a search overrates what it picks."""

    def __init__(self, league: League, shop: Shop, names: list[str], mix: Mix, others: list[Fleet], runs: int) -> None:
        self._league, self._shop, self._names, self._mix, self._seats = league, shop, names, mix, seats_against(mix)
        self.others, self.runs = [own for own in dict.fromkeys(others) if own not in mix], runs
        league.forget()
        league.open_share = 1
        while not league.play(self._fixtures()):
            if self.runs > 2:
                self.runs //= 2
            else:
                self.others.pop()

    @property
    def is_unsettled(self) -> bool:
        fleets = [*self._mix, *self.others]
        return any(self._league.score(own, self._seats, len(fleets)).low > UNSETTLING for own in fleets)

    def build(self, fleet: Fleet) -> Build:
        ships = {name: count for name, count in zip(self._names, fleet, strict=True) if count}
        cost, score = float(self._shop.cost(fleet)), self._league.score(fleet, self._seats)
        return Build(ships, cost, self._mix.get(fleet, 0.0), *score)

    def demand(self, kind: int, contrary: Fleet | None, is_settled: bool) -> Demand:
        price, buying = self._shop.prices[kind], [own for own in self._mix if own[kind]]
        bought = math.fsum(self._mix[own] for own in buying)
        spent = math.fsum(self._mix[own] * float(own[kind] * price / self._shop.cost(own)) for own in buying)
        figures = float(price), round(bought, 6), round(spent, 6)
        if 0 < len(buying) < len(self._mix):
            return Demand(*figures, "some", False, None)
        buyers: Literal["everybody", "nobody"] = "everybody" if buying else "nobody"
        if contrary is None or contrary not in self.others:
            return Demand(*figures, buyers, len(self._names) == 1, None)
        # To lose to a mix that is no equilibrium shows nothing.
        is_clear = is_settled and self._league.score(contrary, self._seats, len(self._names)).high < EVEN
        return Demand(*figures, buyers, is_clear, self.build(contrary))

    def _fixtures(self) -> dict[tuple[Fleet, Fleet], int]:
        """A fleet meets itself only to show how often such battles are undecided."""
        mirrors = {(own, own): math.ceil(self.runs * share * share) for own, share in self._mix.items()}
        return mirrors | fixtures([*self._mix, *self.others], self._seats, self.runs, fewest=1)


def _warnings(is_settled: bool, mend: str, undecided: float) -> Iterator[str]:
    if not is_settled:
        yield f"The search had not settled when it ended, so these fleets are only a rough guide. Raise `--{mend}`."
    if undecided > 0.5:
        yield (
            f"{undecided:.0%} of the battles between these fleets were undecided, and went to the side with more of "
            "its life left."
        )
