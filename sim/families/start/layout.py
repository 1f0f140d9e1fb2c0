"""Lays out the figures of the start that are given as distributions."""

from collections.abc import Iterator

from sim.core.names import name_key
from sim.core.state import NOBODY, Status
from sim.families.draft import Draft, Fields
from sim.families.start.records import Shape, Uncertain
from sim.families.start.rules import admit_arrivals, draw_start, redraw_arrivals
from sim.scenario.schema.forces import Unit
from sim.values.spreads import Spread


def lay_out(draft: Draft) -> None:
    draft.add(draws=[*_draws(draft)])
    if draft.parts["draws"]:
        draft.add(undrawn=len(draft.parts["draws"]))
        draft.use(start=draw_start, reroll=redraw_arrivals)
    if any(fields["status"] == Status.AWAITED for fields in draft.parts["units"]):
        draft.use(open_move=admit_arrivals)


def _draws(draft: Draft) -> Iterator[Fields]:
    visibility = draft.scenario.weather.visibility
    if isinstance(visibility, Spread):
        key = name_key("weather", "", "visibility")
        yield spread_fields(visibility) | {"what": Uncertain.VISIBILITY, "place": NOBODY, "name_key": key}
    for place, ((side, _), ship) in enumerate(draft.ships.items()):
        offset = {"offset_east_yd": ship.offset_yd[0], "offset_north_yd": ship.offset_yd[1]}
        yield from (draw | offset for draw in _draws_of(ship.unit, place, side, ship.anchor))
    for place, ((side, name), flight) in enumerate(draft.flights.items(), len(draft.ships)):
        yield from _draws_of(flight, place, side, name) if flight.position else ()


def _draws_of(unit: Unit, place: int, side: str, anchor: str) -> Iterator[Fields]:
    east, north = unit.position or (0.0, 0.0)
    figures = {
        Uncertain.EAST: east,
        Uncertain.NORTH: north,
        Uncertain.HEADING: unit.heading,
        Uncertain.ARRIVAL: unit.arrives,
    }
    for what, figure in figures.items():
        if isinstance(figure, Spread):
            yield spread_fields(figure) | {"what": what, "place": place, "name_key": name_key(side, anchor, what.name)}


def spread_fields(spread: Spread) -> Fields:
    if spread.normal:
        return {"middle": spread.middle, "form": Shape.NORMAL, "deviation": spread.normal[1]}
    figures = spread.uniform or spread.triangular or (0.0,)
    shape = Shape.UNIFORM if spread.uniform else Shape.TRIANGULAR
    return {"middle": spread.middle, "form": shape, "low": figures[0], "high": figures[-1]}
