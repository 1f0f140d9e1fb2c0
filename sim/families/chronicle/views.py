"""Notes which of the enemy each side has in sight, and the reports that it holds."""

from sim.core.geometry import squared_range
from sim.core.jit import rule, step
from sim.core.state import NOBODY, Status
from sim.core.tape import emit
from sim.families.air.records import Mission
from sim.families.air.reports import air_sight_yd
from sim.families.chronicle.events import REPORT, VIEW
from sim.families.chronicle.records import Battle, NotedView
from sim.families.command.records import Unit
from sim.families.command.reports import report_on
from sim.families.sight.pairs import sees
from sim.families.sight.sightings import farthest_sight_yd, nearest_who_sees


@step
def note_views_at_orders(battle: Battle, _: int) -> None:
    """Only in the first turn, since a unit in reserve may add one at the end."""
    if battle.progress.turn == 0:
        note_views(battle, 0)


@step
def note_views(battle: Battle, _: int) -> None:
    movers, farthest_yd = len(battle.units) + len(battle.flights), farthest_sight_yd(battle)
    for side in range(len(battle.sides)):
        for ship in battle.units:
            if ship.side != side:
                view = battle.noted_views[side * movers + ship.place]
                is_seen = ship.status == Status.ACTIVE and (
                    _is_seen_from_the_sea(battle, side, ship, view, farthest_yd)
                    or _is_seen_from_the_air(battle, side, ship)
                )
                _note_view(battle, side, ship.place, view, is_seen)
                if len(battle.reports):
                    _note_report(battle, side, ship.place, view)
        for flight in battle.flights:
            if flight.side != side:
                is_seen = flight.status == Status.ACTIVE and flight.posted.is_detected
                _note_view(battle, side, flight.place, battle.noted_views[side * movers + flight.place], is_seen)


@rule
def _is_seen_from_the_sea(battle: Battle, side: int, ship: Unit, view: NotedView, farthest_yd: float) -> bool:
    last = view.seen_by
    if last == NOBODY or battle.units[last].status != Status.ACTIVE or not sees(battle, battle.units[last], ship):
        view.seen_by = nearest_who_sees(battle, side, ship, farthest_yd)
    return view.seen_by != NOBODY


@rule
def _is_seen_from_the_air(battle: Battle, side: int, ship: Unit) -> bool:
    """All that a side has of what a search sees is its report, error and all."""
    for flight in battle.flights:
        is_looking = flight.side == side and flight.status == Status.ACTIVE and flight.sortie.sees_ships
        is_search = flight.briefing.mission == Mission.SEARCH
        if is_looking and not is_search and squared_range(flight, ship) <= air_sight_yd(battle, flight) ** 2:
            return True
    return False


@rule
def _note_view(battle: Battle, side: int, place: int, view: NotedView, is_in_sight: bool) -> None:
    if is_in_sight != view.is_in_sight:
        view.is_in_sight = is_in_sight
        emit(battle, VIEW, place, side, is_in_sight)


@rule
def _note_report(battle: Battle, side: int, place: int, view: NotedView) -> None:
    report = report_on(battle, side, place)
    if report.is_known and report.usable_tick <= battle.progress.tick and report.seen_tick != view.report_tick:
        view.report_tick = report.seen_tick
        emit(battle, REPORT, place, side, report.x_yd, report.y_yd, report.seen_tick)
