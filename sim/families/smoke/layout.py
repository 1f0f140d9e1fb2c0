"""Makes room for the smoke of each ship that may be told to lay it."""

from sim.families.draft import Draft
from sim.families.sight.records import BANKS_IN_SCREEN
from sim.families.smoke.rules import lay_smoke


def lay_out(draft: Draft) -> None:
    makers = [
        {"unit": place}
        for place, ship in enumerate(draft.ships.values())
        if draft.has_umpire or any(own.smoke for own in (*ship.signals, *ship.unit.orders))
    ]
    if any(later.order.smoke for later in draft.later_orders):
        makers += [{"unit": place} for place in range(len(draft.ships)) if {"unit": place} not in makers]
    if makers and draft.scenario.rules.fire == "ballistic":
        draft.add(smoke_makers=makers, smoke_screens=len(makers), smoke_banks=len(makers) * BANKS_IN_SCREEN)
        draft.use(open_move=lay_smoke)
