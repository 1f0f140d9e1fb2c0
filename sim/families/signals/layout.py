"""Lays out the zones, and the orders that wait."""

from collections.abc import Iterator

from sim.core.names import name_key
from sim.core.state import NOBODY
from sim.families.air.orders import fly_routes
from sim.families.draft import Draft, Fields
from sim.families.signals.keys import When
from sim.families.signals.records import Test
from sim.families.signals.rules import draw_order_times, give_waiting_orders, redraw_order_times
from sim.families.start.layout import spread_fields
from sim.families.start.records import Uncertain
from sim.families.tabletop.turns import measure_long_move
from sim.values.spreads import Spread

ROOM_FOR_UMPIRES_ROUTES = 4_096  # positions, in one battle


def lay_out(draft: Draft) -> None:
    _lay_out_zones(draft)
    waiting: list[Fields] = []
    times: list[Fields] = []
    clauses: list[Fields] = []
    for order, fields, key in draft.waiting_orders:
        own = [*_clauses(draft, order.when)] if order.when else []
        waiting.append(fields | {"first_clause": len(clauses), "end_clause": len(clauses) + len(own)})
        times += [_time(order.at, *key, "at"), _time(order.delay or 0.0, *key, "delay")]
        clauses += own
    if waiting:
        draft.add(waiting_orders=waiting, order_times=times, clauses=clauses)
        draft.use(start=draw_order_times, reroll=redraw_order_times, before_orders=give_waiting_orders)
    if waiting or draft.parts["waypoints"] or draft.parts["screens"]:
        draft.drop(time_move=measure_long_move)  # Any move may now bring a decision.
    if draft.has_flights and (draft.parts["waypoints"] or draft.has_umpire):
        draft.use(before_orders=fly_routes)
    if draft.has_umpire:
        draft.parts["waypoints"] += [{"x_yd": 0.0, "y_yd": 0.0}] * ROOM_FOR_UMPIRES_ROUTES


def zone_number(draft: Draft, name: str) -> int:
    return sorted(draft.scenario.zones).index(name)


def _lay_out_zones(draft: Draft) -> None:
    zones: list[Fields] = []
    corners: list[Fields] = []
    for _, zone in sorted(draft.scenario.zones.items()):
        if zone.centre:
            zones.append({"x_yd": zone.centre[0], "y_yd": zone.centre[1], "radius_yd": zone.radius})
        else:
            zones.append({"first_corner": len(corners), "end_corner": len(corners) + len(zone.outline or ())})
            corners += [{"x_yd": x_yd, "y_yd": y_yd} for x_yd, y_yd in zone.outline or ()]
    draft.add(zones=zones, corners=corners)


def _time(minutes: float | Spread, *key: object) -> Fields:
    spread = minutes if isinstance(minutes, Spread) else Spread(uniform=(minutes, minutes))
    return spread_fields(spread) | {"what": Uncertain.ARRIVAL, "place": NOBODY, "name_key": name_key(*key)}


def _clauses(draft: Draft, when: When) -> Iterator[Fields]:
    for key, given in when.model_dump(exclude_none=True).items():
        test = Test[key.upper()]
        if test == Test.IN_ZONE:
            yield {"test": test, "subject": zone_number(draft, given)}
        elif not isinstance(given, str):
            yield {"test": test, "figure": given}
        elif not (ships := draft.named.get(given)):
            yield {"test": Test.LIFE_BELOW}  # which never holds, as nothing can befall a ship that is absent
        elif test == Test.SIGHTS:
            yield {"test": test, "subject": ships[0], "figure": len(ships) > 1}
        else:
            yield from ({"test": test, "subject": ship} for ship in ships)
