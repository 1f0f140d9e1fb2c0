"""Lays out everyone's orders. Those that go by the clock alone are hers to read; the rest are left to `signals`."""

import math

from sim.core.events import Entry
from sim.core.state import NOBODY
from sim.families.command.order_keys import ROUTE, Written, instructions_in
from sim.families.draft import Draft, Fields
from sim.scenario.schema.forces import Order, Unit
from sim.values.spreads import Spread, nominal

_KEYS_FOR_ALL = ("turn", "turn_away", "turns", "formation", "follows")


class OrderBook:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._orders: list[Fields] = []
        self._instructions: list[Fields] = []
        self._as_written: list[Written] = []
        self._written: dict[int, tuple[Fields, Entry]] = {}  # a squadron's ships share their signals
        self._routes: dict[int, Fields] = {}  # and their route
        draft.add(orders=self._orders, instructions=self._instructions, waypoints=[])
        draft.legend.tables["orders"] = self._as_written

    def enter(self, place: int, unit: Unit, signals: tuple[Order, ...] = (), squadron: int = NOBODY) -> Fields:
        """Add a unit's orders, and return her standing ones. In one tick, signals come before her own."""
        draft, (side, name) = self._draft, self._draft.legend.movers[place]
        given = [*((order, True) for order in signals), *((order, False) for order in unit.orders)]
        for number, (order, is_signal) in enumerate(given):
            if self._waits(order) and not (is_signal and id(order) in self._written):
                judge = {
                    "speaker": place,
                    "squadron": squadron if is_signal else NOBODY,
                    "full_strength": unit.count or 1,
                }
                key = (
                    (*draft.squadrons[squadron], "signal", number) if is_signal else (side, name, number - len(signals))
                )
                draft.waiting_orders.append((order, judge | {"order": len(self._orders)}, key))
                self._add(order, is_signal, side)
        first, timed = len(self._orders), [pair for pair in given if not self._waits(pair[0])]
        for order, is_signal in sorted(timed, key=lambda pair: (self._tick(pair[0]), not pair[1], pair[0].at)):
            self._add(order, is_signal, side)
        targets = draft.named.get(unit.target or "", [NOBODY])
        return self._route(unit, side) | {
            "next": first,
            "end": len(self._orders),
            "break_off": math.inf if unit.break_off is None else unit.break_off,
            "named_target": targets[0],
            "names_entry": len(targets) > 1,
        }

    def enter_later_orders(self) -> None:
        """They all wait, so that no unit's run of orders need grow."""
        draft = self._draft
        for number, ((side, name), is_signal, order) in enumerate(draft.later_orders):
            place, flight = draft.legend.movers.index((side, name)), draft.flights.get((side, name))
            squadron = draft.parts["units"][place]["conduct"]["squadron"] if is_signal else NOBODY
            judge = {"speaker": place, "squadron": squadron, "full_strength": (flight and flight.count) or 1}
            draft.waiting_orders.append((order, judge | {"order": len(self._orders)}, (side, name, "later", number)))
            self._add(order, is_signal, side)

    def _add(self, order: Order, is_signal: bool, side: str) -> None:
        if id(order) not in self._written:
            first, details = len(self._instructions), Entry()
            for key, given in instructions_in(order, self._draft, side):
                self._instructions.append({"key": key, "value": given.value, "second": given.second})
                details |= given.details
            run = {"first_instruction": first, "end_instruction": len(self._instructions)}
            self._written[id(order)] = run | {"tick": self._tick(order), "is_logged": bool(details)}, details
        fields, details = self._written[id(order)]
        self._orders.append(fields | {"is_signal": is_signal})
        self._as_written.append(Written(order, is_signal, details))

    def _route(self, unit: Unit, side: str) -> Fields:
        if unit.route and id(unit.route) not in self._routes and (given := ROUTE.read(unit.route, self._draft, side)):
            self._routes[id(unit.route)] = {"next_waypoint": given.value, "end_waypoint": given.second}
        return self._routes.get(id(unit.route), {})

    def _tick(self, order: Order) -> int:
        return self._draft.ticks(nominal(order.at))

    def _waits(self, order: Order) -> bool:
        """What concerns a whole squadron, or turns from her present course, must be given by one ship for all."""
        is_for_all = any(getattr(order, key) is not None for key in _KEYS_FOR_ALL)
        is_uncertain = order.when is not None or order.delay is not None or isinstance(order.at, Spread)
        return is_for_all or is_uncertain or (self._draft.scenario.rules.has_couriers and self._tick(order) > 0)
