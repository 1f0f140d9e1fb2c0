"""Takes the helm and the lookouts out of a game that has no map."""

from sim.families.draft import Draft
from sim.families.mapless.rules import leave_the_battle, obey_orders, stand_fast
from sim.families.sight.sightings import note_sightings


def lay_out(draft: Draft) -> None:
    if draft.scenario.rules.map:
        return
    ships = draft.ships.values()
    may_leave = any(ship.unit.doctrine == "withdraw" or ship.unit.break_off is not None for ship in ships)
    is_ordered = draft.takes_new_orders or any(ship.unit.orders or ship.signals for ship in ships)
    draft.drop(before_orders=note_sightings)
    draft.steps |= {
        "decide": [obey_orders] * is_ordered,
        "after_orders": [leave_the_battle] * (may_leave or is_ordered),
    }
    draft.steps |= {"steam": [stand_fast], "after_moving": []}
