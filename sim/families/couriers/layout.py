"""Lays out a dispatch for each order that may need a courier."""

from sim.families.couriers.rules import carry_orders, hold_back_orders, redraw_unwritten_orders
from sim.families.draft import Draft, Fields

ROOM_FOR_UMPIRES_DISPATCHES = 1_024  # on their way at one time


def lay_out(draft: Draft) -> None:
    rules = draft.scenario.rules
    if not (rules.couriers and rules.has_couriers):
        return
    dispatches: list[Fields] = [
        {"waiting_order": place, "unit": fields["speaker"], "squadron": fields["squadron"]}
        for place, (_, fields, _) in enumerate(draft.waiting_orders)
        if fields["speaker"] < len(draft.ships)
    ]
    dispatches += [{}] * (ROOM_FOR_UMPIRES_DISPATCHES if draft.has_umpire else 0)
    if dispatches:
        couriers = rules.couriers.model_dump(include={"dice", "cost"}) | {
            "step_yd": rules.couriers.step,
            "leaderless_ticks": rules.couriers.leaderless * rules.ticks_per_move,
        }
        draft.add(dispatches=dispatches, couriers=couriers)
        draft.use(start=hold_back_orders, reroll=redraw_unwritten_orders)
        draft.steps["play_phase"].insert(0, carry_orders)  # Orders have the first call on a commander's points.
