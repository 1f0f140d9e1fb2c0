"""The names of what every battle measures."""

from collections.abc import Iterator

from sim.scenario.schema import Scenario

_FIRE = ("rounds", "hits", "bomb_hits", "torpedo_hits")
SIDE_METRICS = ("lost", "aircraft_lost", "points", *_FIRE)
UNIT_METRICS = ("lost", "life", "afloat_s", "hits_taken", *_FIRE)
SHIP_METRICS = (*UNIT_METRICS, "bombs_taken", "torpedoes_taken")
FLIGHT_METRICS = (*UNIT_METRICS, "aboard", "airborne", "shot_down", "ditched", "lost_with_ship", "kills", "sorties")
BATTERY_METRICS = ("rounds", "hits")
NO_WINNER = ("draw", "undecided")


def outcome_names(scenario: Scenario) -> tuple[str, ...]:
    return (*scenario.sides, *NO_WINNER)


def metric_names(scenario: Scenario, with_absent: bool = False) -> Iterator[str]:
    """In the order of a result row. Names are sorted, so the order of the file changes nothing."""
    yield "duration_s"
    for side, roster in sorted(scenario.rosters.items()):
        yield from (f"{side}.{metric}" for metric in SIDE_METRICS)
        for name, ship in sorted(roster.items()):
            if ship.unit.present or with_absent:
                yield from (f"{side}.{name}.{metric}" for metric in SHIP_METRICS)
                for battery in sorted(scenario.classes[ship.unit.class_name].batteries):
                    yield from (f"{side}.{name}.{battery}.{metric}" for metric in BATTERY_METRICS)
        for name, flight in sorted(scenario.flights[side].items()):
            if flight.present or with_absent:
                yield from (f"{side}.{name}.{metric}" for metric in FLIGHT_METRICS)


def terms_of(metric: str) -> list[str]:
    """The record often gives only a total, so a metric in `history` may be a sum."""
    return [term.strip() for term in metric.split("+")]
