"""Lays out the weather, each ship's lookout, the spatial index and the contacts."""

import math
from collections.abc import Iterable, Iterator

from sim.core.geometry import YARDS_PER_KNOT_SECOND
from sim.core.names import name_key
from sim.families.draft import Draft, Fields
from sim.families.sight.light import weather_changes
from sim.families.sight.sightings import note_sightings
from sim.families.sight.spatial_index import index_fleets
from sim.families.sight.weather import change_weather, wake_lookouts
from sim.maths import power
from sim.scenario.schema.classes import UnitClass
from sim.scenario.schema.roster import compass_vector
from sim.values.watching import remembered_by_reading

LEAST_TO_INDEX = 32


def lay_out(draft: Draft) -> None:
    is_plain = draft.scenario.rules.fire == "table"
    for fields, _, built in draft.each_ship():
        radar_yd = draft.constants.gunnery_radar_yd if built.radar is None else built.radar
        fields["lookout"] = {"radar_yd": radar_yd * (built.fire_control == "radar")}  # none that only searches
        fields["lookout"] |= {"smallness": 0.0, "horizon_yd": math.inf} if is_plain else _stature(draft, built)
    draft.add(weather_changes=weather_changes(draft), squalls=[] if is_plain else [*_squalls(draft)])
    draft.add(weather=_weather(draft) | {"is_plain": is_plain}, indexed=range(len(draft.ships)))
    draft.use(muster=wake_lookouts)
    if len(draft.parts["weather_changes"]) > 1:
        draft.use(open_move=change_weather)
    lay_out_blocks(draft, LEAST_TO_INDEX)
    add_contacts(draft, _stated_contacts(draft))
    if draft.is_logged:
        draft.add(has_been_sighted=len(draft.side_names) * len(draft.ships))
        draft.use(before_orders=note_sightings)


def lay_out_blocks(draft: Draft, least_to_index: float) -> None:
    """Blocks of about the root of a side's number make a search cheapest."""
    blocks: list[Fields] = []
    watches: list[Fields] = []
    for index, side in enumerate(draft.parts["sides"]):
        first, end = side["first_unit"], side["end_unit"]
        size = math.isqrt(end - first) if end - first >= least_to_index else max(end - first, 1)
        watches.append({"first_block": len(blocks)})
        starts = range(first, max(end, first + 1), size)
        blocks += [{"side": index, "first": start, "end": min(start + size, end)} for start in starts]
    draft.add(blocks=blocks, watches=watches)
    draft.drop(before_orders=index_fleets)
    if len(blocks) > len(watches):
        draft.use(before_orders=index_fleets)


def add_contacts(draft: Draft, contacts: Iterable[Fields]) -> None:
    """These are heard before any of the same tick that were added earlier."""
    draft.add(contacts=sorted([*contacts, *draft.parts.get("contacts", ())], key=lambda contact: contact["tick"]))
    if draft.parts["contacts"] or draft.has_flights:
        reports = [{"is_fixed": built.kind == "airfield"} for _, _, built in draft.each_ship()]
        draft.add(reports=reports * len(draft.side_names), plotting_room={})


@remembered_by_reading
def _stature(draft: Draft, built: UnitClass) -> Fields:
    """Her height goes with her size, and her horizon with the root of her height."""
    constants = draft.constants
    size = power(min((built.displacement or math.inf) / constants.large_ship_tons, 1.0), 1 / 3)
    return {"smallness": 1 - size, "horizon_yd": constants.large_ship_horizon_yd * math.sqrt(size)}


def _weather(draft: Draft) -> Fields:
    weather = draft.scenario.weather
    east, north = (0, 0) if weather.wind_from is None else compass_vector(weather.wind_from + 180)
    usual_kn = draft.constants.wind_by_sea_state_kn * weather.sea_state
    drift_yd_s = (usual_kn if weather.wind_speed is None else weather.wind_speed) * YARDS_PER_KNOT_SECOND
    skies = [change["sky"] for change in draft.parts["weather_changes"]]
    goes_by_the_light = skies[0]["share_kept"] == 0
    return {
        "sky": skies[0],
        "stated_yd": max(sky["clear_yd"] for sky in skies) if goes_by_the_light else weather.visibility_yd,
        "visibility_yd": weather.visibility_yd,
        "cloud": weather.cloud,
        "downwind_east": east,
        "downwind_north": north,
        "drift_east_yd_s": drift_yd_s * east,
        "drift_north_yd_s": drift_yd_s * north,
        "is_patchy": bool(draft.parts["squalls"]),
        "least_horizon_yd": min((fields["lookout"]["horizon_yd"] for fields in draft.parts["units"]), default=0.0),
    }


def _squalls(draft: Draft) -> Iterator[Fields]:
    for squall in draft.scenario.weather.squalls:
        x_yd, y_yd = squall.centre
        yield {"x_yd": x_yd, "y_yd": y_yd, "radius_yd": squall.radius, "visibility_yd": squall.visibility}


def _stated_contacts(draft: Draft) -> Iterator[Fields]:
    ships = [*draft.ships.values()]
    for index, side in enumerate(draft.side_names):
        for contact in draft.scenario.sides[side].contacts:
            x_yd, y_yd = contact.position or (0, 0)
            for place in (place for place in draft.named.get(contact.unit, ()) if ships[place].unit.present):
                yield {
                    "side": index,
                    "unit": place,
                    "tick": draft.ticks(contact.at),
                    "has_position": bool(contact.position),
                    "x_yd": x_yd,
                    "y_yd": y_yd,
                    "error_yd": contact.error,
                    "name_key": name_key(
                        side, "contact", contact.at
                    ),  # Those reported together are misplaced together.
                }
