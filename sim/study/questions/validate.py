"""How well the model answers to the historical record."""

import logging
import math
import os
import statistics
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from sim.scenario.loading import ScenarioSource, WithPlugins, load, name_of
from sim.scenario.metrics import terms_of
from sim.scenario.plugins.source import PluginFiles, each_file
from sim.scenario.reading.files import bundled, calibration
from sim.scenario.reading.provenance import departures
from sim.scenario.schema.scenario import OUTCOME, Observation, Scenario
from sim.study.designs.options import MOST_RUNS, chosen_seed, whole_number
from sim.study.questions.run import Batch, run, unplaced
from sim.study.running.progress import Progress
from sim.study.running.runner import check_folder
from sim.study.statistics.history import KINDS, Placing, kind_of, width_of
from sim.study.store.manifest import seed_in
from sim.study.tabled import Tabled
from sim.values.errors import InputError

SOURCED = ("A", "B")


@dataclass(frozen=True)
class Observed(Placing):
    """One recorded figure. `left_out` is by constants fitted without its battle, and `table` is by table fire."""

    scenario: str
    metric: str
    left_out: Placing | None
    table: Placing | None


@dataclass(frozen=True)
class HitRate:
    scenario: str
    shooter: str
    observed: tuple[float, float]
    simulated: float
    factor: float  # by which the simulated rate misses the recorded range: 1 or more
    left_out_factor: float | None = None


@dataclass(frozen=True)
class Winner:
    scenario: str
    observed: str
    p: float
    likeliest: str
    lucky: bool


@dataclass(frozen=True)
class Coverage:
    """Of the observations of grade A or B: how many, the share inside the 90% interval, and the mean interval score.

    `width` is the part of that score which is the interval's width. `kinds` has the same for each kind of figure.
    """

    observations: int
    inside: float
    score: float
    width: float = math.nan
    kinds: dict[str, "Coverage"] = field(default_factory=dict)


@dataclass(frozen=True)
class Validation(Tabled):
    """What `validate` found. `coverage` has `fitted` and, where they apply, `left_out` and `table`.

    `changed` has, for each scenario that differs from the battle on record, the keys in which it does.
    """

    runs: int
    seed: int
    observations: list[Observed]
    hit_rates: list[HitRate]
    winners: list[Winner]
    coverage: dict[str, Coverage]
    changed: dict[str, list[str]] = field(default_factory=dict)
    _scenarios: Mapping[str, Scenario] = field(default_factory=dict, repr=False, compare=False)  # by name

    def to_dict(self) -> dict[str, Any]:
        """What `weathergage validate --json` prints."""
        return {key: value for key, value in asdict(replace(self, _scenarios={})).items() if key != "_scenarios"}


def validate(
    scenarios: ScenarioSource | Sequence[ScenarioSource] = (),
    runs: int = 1000,
    *,
    seed: int | None = None,
    variant: str | Sequence[str] = (),
    rules: str | os.PathLike[str] | None = None,
    set: Mapping[str, Any] | None = None,
    workers: int | None = None,
    engine: str | None = None,
    out: str | os.PathLike[str] | None = None,
    cluster: str | None = None,
    progress: Callable[[int, int], object] | bool | None = None,
    plugins: PluginFiles = (),
) -> Validation:
    """Place each figure of `history` among `runs` simulated battles. With no scenario, take all the bundled ones.

    `progress` counts scenarios. `out` keeps a scenario's batch; of several, each in a folder of its name within `out`.
    Other arguments are as for `run`.
    """
    loaded = scenarios_named(scenarios, variant=variant, rules=rules, set=set, plugins=each_file(plugins))
    for scenario in loaded:
        if not scenario.history:
            raise InputError(f"{name_of(scenario)}: history: is empty; add what happened, and apply no variant")
    folders = [Path(out, Path(name_of(scenario)).stem) if out and len(loaded) > 1 else out for scenario in loaded]
    seed = chosen_seed(seed_in(folders[0]) if seed is None and folders[0] else seed)
    runs = whole_number("runs", runs, 1, MOST_RUNS)
    _check_folders(loaded, folders, runs, seed)

    fight = partial(run, runs=runs, seed=seed, workers=workers, engine=engine, cluster=cluster)
    observations: list[Observed] = []
    hit_rates: list[HitRate] = []
    winners: list[Winner] = []
    with Progress("scenarios") if progress is True else nullcontext(progress) as advance:
        for done, (scenario, folder) in enumerate(zip(loaded, folders, strict=True), start=1):
            name, fitted = name_of(scenario), fight(scenario, out=folder)
            for metric in unplaced(fitted):
                logging.getLogger("sim").warning(
                    f"{name}: history: {metric} is left out, since what it names is absent."
                )
            left_out, table = (fight(other).history if other else {} for other in _other_models(scenario))
            for metric, placing in fitted.history.items():
                about = {**vars(placing), "scenario": name, "metric": metric}
                observations.append(Observed(**about, left_out=left_out.get(metric), table=table.get(metric)))
            factors = {rate.shooter: rate.factor for rate in _hit_rates(name, left_out)}
            rates = _hit_rates(name, fitted.history)
            hit_rates += (replace(rate, left_out_factor=factors.get(rate.shooter)) for rate in rates)
            winners += _winner(name, fitted)
            if callable(advance):
                advance(done, len(loaded))
    changed = {name_of(scenario): keys for scenario in loaded if (keys := departures(scenario))}
    named = {name_of(scenario): scenario for scenario in loaded}
    return Validation(runs, seed, observations, hit_rates, winners, _coverage(observations), changed, named)


def _check_folders(
    scenarios: list[Scenario], folders: Sequence[str | os.PathLike[str] | None], runs: int, seed: int
) -> None:
    """All of them before any battle, so that a refusal of the last leaves the first as it was."""
    for scenario, folder in zip(scenarios, folders, strict=True):
        if folder is None:
            continue
        if folders.count(folder) > 1:
            raise InputError(f"--out: two scenarios would share {folder}; rename one, or validate each by itself")
        check_folder(folder, scenario, runs, seed)


def scenarios_named(scenarios: ScenarioSource | Sequence[ScenarioSource], **changes: Any) -> list[Scenario]:
    sources = [scenarios] if isinstance(scenarios, str | os.PathLike | Scenario | WithPlugins) else list(scenarios)
    sources = sources or [name for name in bundled("scenario") if load(name).history]
    return [load(source, **changes) for source in sources]


def _other_models(scenario: Scenario) -> tuple[Scenario | None, Scenario | None]:
    """The scenario under the constants that were fitted without it, and under table fire, where these apply."""
    if scenario.rules.fire != "ballistic":
        return None, None
    constants = calibration()["left_out"].get(Path(name_of(scenario)).stem)
    left_out = scenario.with_rules(constants=constants | scenario.rules.constants) if constants else None
    has_only_ships = all(built.kind == "ship" for built in scenario.classes.values())
    return left_out, scenario.with_rules(fire="table") if has_only_ships else None


def shooters(history: Mapping[str, Placing | Observation]) -> dict[str, tuple[str, str]]:
    """For each shooter whose rounds and hits are both sourced, those two keys."""
    keys: dict[str, dict[str, str]] = {}
    for metric, recorded in history.items():
        names, _, kinds = zip(*(term.rpartition(".") for term in terms_of(metric)), strict=True)
        if recorded.grade in SOURCED and len({*kinds}) == 1:
            keys.setdefault(" + ".join(sorted(names)), {})[kinds[0]] = metric
    return {name: (own["rounds"], own["hits"]) for name, own in keys.items() if {"rounds", "hits"} <= own.keys()}


def _hit_rates(name: str, history: Mapping[str, Placing]) -> Iterator[HitRate]:
    for shooter, keys in shooters(history).items():
        rounds, hits = (history[key] for key in keys)
        (fewest, most), (least_hits, most_hits) = _ends(rounds), _ends(hits)
        # No hits at all is no rate to be within a factor of.
        if fewest and most_hits and hits.mean:
            low, high, rate = least_hits / most, most_hits / fewest, hits.mean / rounds.mean
            yield HitRate(name, shooter, (low, high), rate, max(low / rate, rate / high, 1.0))


def _ends(placing: Placing) -> tuple[float, float]:
    return placing.observed if isinstance(placing.observed, tuple) else (placing.observed, placing.observed)


def _winner(name: str, batch: Batch) -> Iterator[Winner]:
    if real := batch.scenario.history.get(OUTCOME):
        likeliest = max(batch.outcomes, key=lambda outcome: batch.outcomes[outcome].p)
        yield Winner(name, str(real.value), batch.outcomes[str(real.value)].p, likeliest, real.lucky)


def _coverage(observations: list[Observed]) -> dict[str, Coverage]:
    sourced = [observation for observation in observations if observation.grade in SOURCED]
    by_model: dict[str, list[tuple[str, Placing]]] = {
        "fitted": [(own.metric, own) for own in sourced],
        "left_out": [(own.metric, own.left_out) for own in sourced if own.left_out],
        "table": [(own.metric, own.table) for own in sourced if own.table],
    }
    return {model: coverage_of(placed) for model, placed in by_model.items() if placed}


def coverage_of(placed: Sequence[tuple[str, Placing]]) -> Coverage:
    """`placed` has each figure's metric, and where the figure fell."""
    by_kind = {kind: [placing for metric, placing in placed if kind_of(metric) == kind] for kind in KINDS}
    kinds = {kind: _covered(own) for kind, own in by_kind.items() if own}
    return replace(_covered([placing for _, placing in placed]), kinds=kinds)


def _covered(placed: Sequence[Placing]) -> Coverage:
    inside, score = statistics.fmean(own.inside for own in placed), statistics.fmean(own.score for own in placed)
    return Coverage(len(placed), inside, score, statistics.fmean(map(width_of, placed)))
