"""Hangs the chronicle's steps, for a replay only."""

from sim.families.chronicle.duties import note_duties, note_sorties
from sim.families.chronicle.states import note_end_of_move, note_harms, note_stands
from sim.families.chronicle.views import note_views, note_views_at_orders
from sim.families.draft import Draft


def lay_out(draft: Draft) -> None:
    if not draft.is_plotted:
        return
    ships, movers = len(draft.ships), len(draft.legend.movers)
    draft.add(noted_duties=[{}] * movers, noted_harms=[{}] * ships, noted_views=[{}] * (movers * len(draft.side_names)))
    draft.use(before_orders=note_views_at_orders, after_orders=note_duties, plot=note_harms)
    if draft.has_flights:
        draft.use(after_orders=note_sorties)
    if draft.scenario.rules.is_tabletop:
        _note_each_phase(draft)
    draft.use(plot=note_end_of_move)


def _note_each_phase(draft: Draft) -> None:
    draft.add(noted_stands=[{}] * len(draft.ships))
    draft.use(plot=note_stands, before_moving=note_stands, after_moving=note_stands, play_phase=note_stands)
    if not draft.parts["rules"].get("takes_turns"):
        draft.use(after_orders=note_stands)  # for a piece that has just arrived
    draft.use(after_landing=note_harms, suffer=note_harms, take_stock=note_harms)
    # An index of the fleets is true only at the orders phase.
    if len(draft.parts["blocks"]) == len(draft.parts["watches"]):
        draft.use(plot=note_views, after_moving=note_views)
