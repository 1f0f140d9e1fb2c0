"""The parts of a side that a plan speaks to."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from sim.families.batteries.game_numbers import life_of
from sim.scenario.schema.classes import UnitClass
from sim.scenario.schema.forces import Conduct
from sim.scenario.schema.scenario import Scenario
from sim.scenario.wording.titles import Titles

MOST_DETACHMENTS = 6

Within = tuple[str, ...]  # a table of a side, such as ("units", "hood"). The side's own is ()


@dataclass(frozen=True)
class Force:
    """A key of conduct is written in each of `holders`, and an order is given to each of `leaders`."""

    title: str
    kind: Literal["surface", "strikes", "decks"]
    entries: tuple[str, ...]
    holders: tuple[Within, ...]
    leaders: tuple[str, ...] = ()


def forces_of(scenario: Scenario, side: str) -> list[Force]:
    """All its surface units as one, then its heaviest squadrons and lone units, then its air arm."""
    titles, detachments = Titles(scenario), [*_detachments(scenario, side)]
    detachments.sort(key=lambda own: (-weight_of(scenario, side, own.entries), own.entries))
    forces = []
    if detachments:
        has_flights = bool(scenario.flights[side])  # which would inherit a key of the side's
        whole = Force(
            f"the ships of {titles.side(side)}" if has_flights else titles.side(side),
            "surface",
            tuple(entry for own in detachments for entry in own.entries),
            tuple(holder for own in detachments for holder in own.holders) if has_flights else ((),),
            tuple(own.leaders[0] for own in detachments if not _conforms(scenario, side, own)),
        )
        forces += [whole, *(detachments[:MOST_DETACHMENTS] if detachments[1:] else ())]
    flights = {name: flight for name, flight in sorted(scenario.flights[side].items()) if flight.present}
    if strikes := tuple(name for name, flight in flights.items() if flight.mission == "strike"):
        forces.append(Force("the air strikes", "strikes", strikes, tuple(("units", name) for name in strikes)))
    if any(flights[name].home for name in strikes):
        forces.append(Force("the flight decks", "decks", tuple(scenario.sides[side].units), ((),)))
    return forces


def classes_in(scenario: Scenario, side: str, entries: tuple[str, ...] | None = None) -> list[UnitClass]:
    """One for each ship that is present, of these entries or of the whole side."""
    ships = (ship for ship in scenario.rosters[side].values() if entries is None or ship.entry in entries)
    return [scenario.classes[ship.unit.class_name] for ship in ships if ship.unit.present]


def weight_of(scenario: Scenario, side: str, entries: tuple[str, ...]) -> float:
    return sum(life_of(built) for built in classes_in(scenario, side, entries) if built.kind != "airfield")


def table_of(scenario: Scenario, side: str, within: Within) -> Conduct:
    table: Conduct = getattr(scenario.sides[side], within[0])[within[1]] if within else scenario.sides[side]
    return table


def voices_in(scenario: Scenario, side: str, force: Force, key: str) -> list[Within]:
    """The tables in which a key must be written for the whole force to heed it, since the innermost wins."""
    squadrons = scenario.sides[side].squadrons.items()
    inner: list[Within] = [("squadrons", name) for name, own in squadrons if own.line[0] in force.entries]
    inner += [("units", entry) for entry in force.entries]
    stated = (within for within in inner if key in table_of(scenario, side, within).model_fields_set)
    return [*dict.fromkeys([*force.holders, *stated])]


def _detachments(scenario: Scenario, side: str) -> Iterator[Force]:
    titles, written = Titles(scenario), scenario.sides[side]
    for name, squadron in written.squadrons.items():
        if weight_of(scenario, side, squadron.line):
            yield Force(
                titles.squadron(side, name), "surface", squadron.line, (("squadrons", name),), squadron.line[:1]
            )
    in_line = {entry for squadron in written.squadrons.values() for entry in squadron.line}
    for entry in written.units:
        if entry not in in_line and weight_of(scenario, side, (entry,)):
            yield Force(titles.unit((side, entry)), "surface", (entry,), (("units", entry),), (entry,))


def _conforms(scenario: Scenario, side: str, detachment: Force) -> bool:
    """Whether it keeps station on another, and so needs no order of its own to go with the rest."""
    tables = (table_of(scenario, side, within) for within in (*detachment.holders, ("units", detachment.leaders[0])))
    return any(getattr(table, key, None) for table in tables for key in ("follows", "screens"))
