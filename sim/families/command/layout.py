"""Lays out each ship's conduct, everyone's orders, and the squadrons."""

import math
from itertools import pairwise

from sim.core.geometry import YARDS_PER_KNOT_SECOND
from sim.core.state import NOBODY
from sim.families.command.contacts import follow_contacts
from sim.families.command.doctrine import decide
from sim.families.command.order_book import OrderBook
from sim.families.command.records import Doctrine
from sim.families.command.routes import follow_routes, start_routes
from sim.families.command.screens import keep_screens
from sim.families.command.squadrons import lay_out_screens, lay_out_squadrons
from sim.families.command.stations import keep_stations
from sim.families.command.targets import count_attackers
from sim.families.draft import Draft, Fields
from sim.scenario.schema.classes import UnitClass
from sim.scenario.schema.roster import Ship


def lay_out(draft: Draft) -> None:
    book, units = OrderBook(draft), draft.parts["units"]
    for fields, ship, built in draft.each_ship():
        fields["conduct"] = _conduct(draft, fields, ship, built)
        fields["orders"] = book.enter(fields["place"], ship.unit, ship.signals, fields["conduct"]["squadron"])
        if ship.unit.present and (fields["orders"]["break_off"] <= 1 or not ship.unit.accepts_odds):
            draft.parts["progress"]["watches_damage"] = True
    for fields, flight in zip(draft.parts["flights"], draft.flights.values(), strict=True):
        fields["orders"] = book.enter(fields["place"], flight)
    book.enter_later_orders()
    for entry in sorted(draft.named.values(), key=len):
        for place, following in pairwise((*entry, NOBODY)):
            units[place]["aim"] = {"entry": entry[0], "next_of_entry": following}
    lay_out_squadrons(draft)
    lay_out_screens(draft, {})
    draft.use(decide=decide)
    if draft.parts["waypoints"]:
        draft.use(start=start_routes)
    if draft.parts["waypoints"] or draft.has_umpire:
        draft.use(before_orders=follow_routes)
    if draft.parts["screens"]:
        draft.use(after_orders=keep_screens)
    if draft.scenario.rules.fire == "ballistic" or any(
        targeting_of(ship) != "nearest" for ship in draft.ships.values()
    ):
        draft.use(after_orders=count_attackers)
    if draft.parts["lines"]:
        draft.use(after_orders=keep_stations)
    if draft.parts["contacts"] and not draft.has_flights:
        draft.use(open_move=follow_contacts)


def may_engage(ship: Ship) -> bool:
    return "engage" in {ship.unit.doctrine, *(order.doctrine for order in (*ship.signals, *ship.unit.orders))}


def targeting_of(ship: Ship) -> str:
    return ship.unit.targeting or ("best" if may_engage(ship) else "nearest")


def _conduct(draft: Draft, fields: Fields, ship: Ship, built: UnitClass) -> Fields:
    constants = draft.constants
    unit, rules, reach_yd = ship.unit, draft.scenario.rules, fields["arms"]["reach_yd"]
    usual_yd = constants.carriers_range_yd if built.has_deck else constants.preferred_share_of_reach * reach_yd
    move_yd = fields["max_speed_kn"] * YARDS_PER_KNOT_SECOND * rules.move * 60
    # A band narrower than a few moves' steaming makes two ships weave about their preferred range.
    band_yd = min(max(constants.least_range_band_yd, constants.range_band_moves * move_yd), reach_yd / 3 or math.inf)
    return {
        "doctrine": Doctrine[unit.doctrine.upper()],
        "preferred_range_yd": usual_yd if unit.preferred_range is None else unit.preferred_range,
        "bands_per_yd": 1 / band_yd,
        "accepts_odds": unit.accepts_odds,
        "pursues": unit.pursues,
        "spreads_fire": targeting_of(ship) == "spread",
        "takes_best": targeting_of(ship) == "best",
        "keeps_steady": rules.fire == "ballistic",
        "chooses_range": unit.preferred_range is None and not built.has_deck,
        "open_fire_at_yd": math.inf if unit.open_fire_at is None else unit.open_fire_at,
        "squadron": draft.squadrons.index((draft.side_names[fields["side"]], ship.squadron))
        if ship.squadron
        else NOBODY,
        "is_in_line": ship.squadron is not None,
        "is_screening": unit.screens is not None,
    }
