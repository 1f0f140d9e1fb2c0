"""The names of what every battle measures."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sim.core import metrics as core_metrics
from sim.core.metrics import LEVELS, Metric
from sim.families import modules_named
from sim.scenario.schema.classes import UnitClass
from sim.scenario.schema.scenario import Scenario
from sim.values.memo import remembered

NO_WINNER = ("draw", "undecided")
# The order of the first release's columns, which people's sheets rely on. Later metrics follow.
_FIRST_COLUMNS = (
    *("lost", "aircraft_lost", "points", "life", "afloat_s", "hits_taken"),
    *("rounds", "hits", "bomb_hits", "torpedo_hits", "bombs_taken", "torpedoes_taken"),
)
METRICS = sorted(
    (metric for module in (core_metrics, *modules_named("metrics")) for metric in module.METRICS),
    key=lambda metric: (*_FIRST_COLUMNS, metric.name).index(metric.name),
)
for _name, _uses in Counter(metric.name for metric in METRICS).items():
    assert _uses == 1, f"the metric {_name!r} is declared twice"


class MetricColumn(NamedTuple):
    name: str
    metric: Metric
    level: str
    side: str
    row: int  # among the battle's sides, ships, flights or batteries


def metrics_of(scenario: Scenario) -> list[Metric]:
    return [*METRICS, *(metric for plugin in scenario._plugins for metric in plugin.metrics)]


def outcome_names(scenario: Scenario) -> tuple[str, ...]:
    return (*scenario.sides, *NO_WINNER)


def metric_names(scenario: Scenario, with_absent: bool = False) -> Iterator[str]:
    return (column.name for column in columns_of(scenario, with_absent))


def columns_of(
    scenario: Scenario, with_absent: bool = False, wanted: Sequence[Metric] | None = None
) -> Sequence[MetricColumn]:
    """In the order of a result row. Names are sorted, so the order of the file changes nothing."""
    return _columns((*_measured(scenario, with_absent),), *_applying(scenario, wanted))


@remembered
def _columns(measured: tuple[tuple[str, str, str], ...], *metrics: Metric) -> Sequence[MetricColumn]:
    columns, by_level, rows = [], _by_level(metrics), Counter[str]()
    for level, side, prefix in measured:
        columns += [MetricColumn(prefix + metric.name, metric, level, side, rows[level]) for metric in by_level[level]]
        rows[level] += 1
    return columns


def totals_of(scenario: Scenario, with_absent: bool = False) -> dict[str, tuple[str, ...]]:
    """The metrics of each unit with a `count`, under her own name, and the metrics of her ships that each one sums.

    A flight needs none, since its aircraft are not numbered. A unit of no ships is absent.
    """
    totals, metrics = {}, None
    for side, roster in sorted(scenario.rosters.items()):
        ships = defaultdict(list)
        for name, ship in roster.items():
            ships[ship.entry].append(name)
        for entry, unit in sorted(scenario.sides[side].units.items()):
            is_counted = entry not in roster and entry not in scenario.flights[side]
            if is_counted and (with_absent or (unit.present and unit.count)):
                metrics = metrics or _by_level(_applying(scenario))
                for metric in _ship_metrics(metrics, scenario.classes[unit.class_name]):
                    totals[f"{side}.{entry}.{metric}"] = tuple(f"{side}.{name}.{metric}" for name in ships[entry])
    return totals


def measurable(scenario: Scenario, with_absent: bool = False) -> list[str]:
    """Every metric that a user may name: those of a result row, and then the totals."""
    return [*metric_names(scenario, with_absent), *totals_of(scenario, with_absent)]


def terms_of(metric: str) -> list[str]:
    """The record often gives only a total, so a metric in `history` may be a sum."""
    return [term.strip() for term in metric.split("+")]


def _measured(scenario: Scenario, with_absent: bool) -> Iterator[tuple[str, str, str]]:
    """The level of each thing that has metrics, its side, and what their names start with."""
    yield "battle", "", ""
    for side, roster in sorted(scenario.rosters.items()):
        yield "side", side, f"{side}."
        for name, ship in sorted(roster.items()):
            if ship.unit.present or with_absent:
                yield "ship", side, f"{side}.{name}."
                for battery in sorted(scenario.classes[ship.unit.class_name].batteries):
                    yield "battery", side, f"{side}.{name}.{battery}."
        for name, flight in sorted(scenario.flights[side].items()):
            if flight.present or with_absent:
                yield "flight", side, f"{side}.{name}."


def _applying(scenario: Scenario, wanted: Sequence[Metric] | None = None) -> list[Metric]:
    return [metric for metric in wanted or metrics_of(scenario) if metric.applies(scenario)]


def _by_level(metrics: Sequence[Metric]) -> dict[str, list[Metric]]:
    return {level: [metric for metric in metrics if getattr(metric, level)] for level in LEVELS}


def _ship_metrics(metrics: Mapping[str, list[Metric]], built: UnitClass) -> Iterator[str]:
    yield from (metric.name for metric in metrics["ship"])
    for battery in sorted(built.batteries):
        yield from (f"{battery}.{metric.name}" for metric in metrics["battery"])
