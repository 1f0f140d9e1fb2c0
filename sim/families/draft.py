"""What each family is handed, to lay out its part of a battle."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from graphlib import TopologicalSorter
from typing import Any, NamedTuple

import numpy as np

from sim.core.events import Legend
from sim.core.parts import Step
from sim.core.state import Phase
from sim.scenario.metrics import NO_WINNER
from sim.scenario.schema.classes import UnitClass
from sim.scenario.schema.forces import Order, Unit
from sim.scenario.schema.roster import Ship
from sim.scenario.schema.scenario import Scenario

Fields = dict[str, Any]

UNDATED_YEAR = 1914
GRADES_BELOW_REGULAR = {"green": 1, "regular": 0, "crack": -1}


class LaterOrder(NamedTuple):
    """An order that a branch adds, for a ship or a flight or, as a signal, for the whole of a ship's squadron."""

    to: tuple[str, str]
    is_signal: bool
    order: Order


class Draft:
    """A battle's records as lists of fields, and its steps. Everything goes in order of name.

    A reserve that an umpire may bring on has her records, and must change nothing else until she comes. Whatever
    `later_orders` need goes after all other rows, so that a battle laid out without them can be carried over.
    """

    def __init__(
        self,
        scenario: Scenario,
        with_reserves: bool = False,
        is_logged: bool = False,
        is_plotted: bool = False,
        later_orders: Sequence[LaterOrder] | None = None,
    ) -> None:
        self.has_umpire, self.later_orders = with_reserves, later_orders or ()
        self.takes_new_orders = with_reserves or later_orders is not None
        self.scenario, self.is_logged, self.is_plotted = scenario, is_logged, is_plotted
        self.constants = scenario.rules.all_constants
        self.tick_s, self.move_s = (round(minutes * 60, 9) for minutes in (scenario.rules.tick, scenario.rules.move))
        self.side_names = sorted(scenario.sides)
        self.ships: dict[tuple[str, str], Ship] = {
            (side, name): ship
            for side in self.side_names
            for name, ship in sorted(scenario.rosters[side].items())
            if ship.unit.present or with_reserves
        }
        self.flights: dict[tuple[str, str], Unit] = {
            (side, name): flight
            for side in self.side_names
            for name, flight in sorted(scenario.flights[side].items())
            if flight.present or with_reserves
        }
        self.places = {f"{side}.{name}": place for place, (side, name) in enumerate(self.ships)}
        self.named = self._ships_named()
        self.squadrons = [(side, name) for side in self.side_names for name in _leaders_first(scenario, side)]
        self.has_flights = any(flight.present for flight in self.flights.values())
        self.legend = Legend((*self.side_names, *NO_WINNER), (*self.ships, *self.flights), self.has_flights)

        self.parts: dict[str, Any] = {}
        self.steps: dict[str, list[Step]] = defaultdict(list)
        # Each with the fields that say whose it is, and the names that its dice go by.
        self.waiting_orders: list[tuple[Order, Fields, tuple[object, ...]]] = []
        self.sequence: list[str] = [*scenario.rules.sequence]
        self.phases = {phase.name.lower(): phase for phase in Phase}
        # The most tickets that the families can drop in one fire phase, and at other times between two barriers.
        self.tickets_in_fire_phase = self.other_tickets = 0

    @cached_property
    def year(self) -> int:
        """Of the action: as stated or dated, or else that of the newest class in it."""
        if self.scenario.begins and not self.scenario.year:
            return self.scenario.begins.year
        units = (*(ship.unit for ship in self.ships.values()), *self.flights.values())
        years = (self.class_of(unit).year for unit in units if unit.present)
        return self.scenario.year or max(filter(None, years), default=UNDATED_YEAR)

    def class_of(self, unit: Unit) -> UnitClass:
        return self.scenario.classes[unit.class_name]

    def each_ship(self) -> Iterator[tuple[Fields, Ship, UnitClass]]:
        """Her fields so far, her entry in the scenario, and her class."""
        for fields, ship in zip(self.parts["units"], self.ships.values(), strict=True):
            yield fields, ship, self.class_of(ship.unit)

    def add(self, **parts: Fields | Sequence[Any] | np.ndarray | int) -> None:
        """Give parts their opening state: fields for a record, and for rows a list, or how many are blank."""
        self.parts |= parts

    def use(self, **steps: Step) -> None:
        """Hang a step on each of these hooks."""
        for hook, step in steps.items():
            self.steps[hook].append(step)

    def drop(self, **steps: Step) -> None:
        """Take another family's steps off these hooks, where this one does their work."""
        for hook, step in steps.items():
            self.steps[hook] = [other for other in self.steps[hook] if other is not step]

    def ticks(self, minutes: float) -> int:
        """The first tick at or after this time."""
        return math.ceil(minutes / self.scenario.rules.tick - 1e-6)

    def _ships_named(self) -> dict[str, list[int]]:
        """The ships that each "SIDE.UNIT" stands for. A unit with a `count` answers to her own name too."""
        named = {name: [place] for name, place in self.places.items()}
        for side, roster in self.scenario.rosters.items():
            for name, ship in roster.items():
                if ship.entry not in roster and f"{side}.{name}" in self.places:
                    named.setdefault(f"{side}.{ship.entry}", []).append(self.places[f"{side}.{name}"])
        return named


def _leaders_first(scenario: Scenario, side: str) -> list[str]:
    """A side's squadrons, each after any that it may come to follow, so that a signal reaches all in one move."""
    written, sorter = scenario.sides[side], TopologicalSorter[str]()
    for name, squadron in sorted(written.squadrons.items()):
        orders = (order for entry in squadron.line for order in written.units[entry].orders)
        leaders = {squadron.follows, *(order.follows for order in orders)}
        sorter.add(name, *sorted(leader.removeprefix(f"{side}.") for leader in leaders if leader))
    return list(sorter.static_order())
