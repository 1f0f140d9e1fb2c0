"""Lays out flights, decks and air defences, deriving whatever a reference book leaves out."""

import math
from collections.abc import Iterator

from sim.core.state import Status
from sim.families.air import combat, flying, losses, melee, missions, plot, rosters
from sim.families.air.airframes import airframe_fields, payload_fields
from sim.families.air.briefings import briefing_fields, position_yd, ships_ahead_of
from sim.families.air.records import SORTIES_KEPT
from sim.families.draft import Draft, Fields
from sim.families.movement.layout import station_fields
from sim.families.sight.layout import add_contacts
from sim.scenario.schema.classes import UnitClass
from sim.scenario.schema.forces import Unit
from sim.values.spreads import nominal

# In a fire phase: the flak on it, its guns at three foes, and its load.
TICKETS_FOR_A_FLIGHT = 5


def lay_out(draft: Draft) -> None:
    for fields, ((side, name), flight) in zip(draft.parts["flights"], draft.flights.items(), strict=True):
        _add_flight(draft, fields, side, name, flight)
    if draft.flights:
        draft.use(tally=losses.tally_flights)
    if not draft.has_flights:
        return
    defences = [_defence(draft, side, draft.class_of(ship.unit)) for (side, _), ship in draft.ships.items()]
    draft.add(defences=defences, decks=[*_decks(draft)], sky={})
    draft.add(strike_dice=SORTIES_KEPT * len(draft.side_names))
    draft.add(aloft=len(draft.flights), detected=len(draft.flights), air_groups=len(draft.flights))
    add_contacts(draft, _known_from_the_start(draft))
    draft.use(open_move=plot.keep_plot, plan=missions.plan, fly=flying.fly_one_tick, after_moving=melee.join_melees)
    draft.use(attack=combat.fight_in_the_air, land=combat.land_from_the_air, muster=losses.count_flights)
    draft.use(start=rosters.list_air_groups, muster=rosters.list_flights_aloft)
    if draft.is_plotted:
        draft.use(plot=flying.plot_flights)
    draft.tickets_in_fire_phase += TICKETS_FOR_A_FLIGHT * len(draft.flights)


def _add_flight(draft: Draft, fields: Fields, side: str, name: str, flight: Unit) -> None:
    built = draft.class_of(flight)
    airframe = airframe_fields(draft, built, flight.skill)
    briefing = briefing_fields(draft, side, flight, airframe)
    fields |= {"airframe": airframe, "payload": payload_fields(draft, built), "briefing": briefing}
    fields |= {"aircraft": flight.count, "max_speed_kn": airframe["sound_speed_kn"]}
    fields |= _on_deck(draft, flight) if flight.position is None else _in_the_air(draft, flight, airframe, briefing)
    fields["status"] = fields["status"] if flight.present else Status.IN_RESERVE
    # Its side's `break_off` is about ships, so only its own counts.
    own = draft.scenario.sides[side].units[name].break_off
    usual = draft.constants.fighters_break_off if flight.mission in ("escort", "patrol", "sweep") else 1.0
    fields["orders"]["break_off"] = usual if own is None else max(own, 1e-6)


def _on_deck(draft: Draft, flight: Unit) -> Fields:
    ready_tick = draft.ticks(draft.constants.rearming_s / 60) if flight.deck == "unarmed" else 0
    on_deck = {"is_spotted": flight.deck == "spotted", "ready_tick": ready_tick}
    return station_fields((0, 0), 0, 0) | {"status": Status.ABOARD, "altitude_ft": 0.0, "on_deck": on_deck}


def _in_the_air(draft: Draft, flight: Unit, airframe: Fields, briefing: Fields) -> Fields:
    return station_fields(position_yd(flight), nominal(flight.heading), flight.speed) | {
        "status": Status.AWAITED,
        "altitude_ft": briefing["cruise_ft"],
        "sortie": {"fuel_s": (flight.fuel or draft.constants.starting_fuel) * airframe["endurance_s"]},
    }


def _decks(draft: Draft) -> Iterator[Fields]:
    for fields, ship, built in draft.each_ship():
        if built.has_deck:
            closed = {"closed_until_tick": draft.ticks(ship.unit.deck_closed)}
            yield closed | {"unit": fields["place"], "recovers_first": ship.unit.recovers_first}


def _defence(draft: Draft, side: str, built: UnitClass) -> Fields:
    """An airfield is worth a strike only if it is named, or its side has no ship."""
    constants = draft.constants
    value = math.sqrt(built.displacement or 1) * (constants.carriers_worth if built.has_deck else 1)
    if built.kind == "airfield":
        value = all(draft.class_of(other.unit).kind == "airfield" for other in draft.scenario.rosters[side].values())
    by_year = constants.in_year("flak_worth", draft.year)
    flak = {
        layer: by_year * draft.constants[f"flak_barrel_{layer}"] * barrels for layer, barrels in built.anti_aircraft
    }
    return flak | {"value": value, "is_airfield": built.kind == "airfield", "warning_yd": built.air_radar}


def _known_from_the_start(draft: Draft) -> Iterator[Fields]:
    """Everyone knows where an airfield is. With no contacts listed, a strike in the air knows of the ships ahead."""
    for index, side in enumerate(draft.side_names):
        for fields, _, built in draft.each_ship():
            if fields["side"] != index and built.kind == "airfield":
                yield {"side": index, "unit": fields["place"], "tick": 0}
        for (own, _), flight in () if draft.scenario.sides[side].contacts else draft.flights.items():
            if own == side and flight.mission == "strike" and flight.position and flight.present:
                tick = draft.ticks(nominal(flight.arrives))
                yield from ({"side": index, "unit": ship, "tick": tick} for ship in ships_ahead_of(draft, side, flight))
