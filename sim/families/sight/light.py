"""Works out, before the battle, each change that its light and its visibility will go through."""

import math
from operator import itemgetter

from sim.families.draft import Draft, Fields
from sim.families.sight.almanac import Heavens, Passage, heavens_at, heavens_through, passages
from sim.families.sight.keys import ALMANAC, CLEAR_VISIBILITY_YD, WeatherChange
from sim.families.sight.records import UNCHANGED, Light
from sim.maths import cos, hypot, interpolated
from sim.scenario.schema.roster import compass_vector
from sim.values.watching import remembered_by_reading

_CLEAR_BY_LIGHT_YD = [CLEAR_VISIBILITY_YD[light.name.lower()] for light in Light]


def weather_changes(draft: Draft) -> list[Fields]:
    """The first is the weather at the start. A stated light rules from its time on, and otherwise the almanac."""
    return _changes(draft, draft.scenario.weather.visibility is not None)


@remembered_by_reading
def _changes(draft: Draft, is_visibility_stated: bool) -> list[Fields]:
    scenario, weather = draft.scenario, draft.scenario.weather
    news: list[tuple[float, WeatherChange | Heavens | Passage]] = [(change.at, change) for change in weather.changes]
    heavens = None
    if scenario.place and scenario.begins:
        heavens, *later = heavens_through(scenario.place, scenario.begins, scenario.duration)
        news += [*((own.minutes, own) for own in later), *passages(scenario.place, scenario.begins, scenario.duration)]
    light = weather.light
    stated_in_yd = _clear_when_stated_yd(draft, light, 0.0) if is_visibility_stated else None
    last = _sky(draft, light, heavens, stated_in_yd)
    changes = [{"tick": 0, "sky": last}]
    for minutes, new in sorted(news, key=itemgetter(0)):
        change: Fields = {"passage": new} if isinstance(new, Passage) and light == ALMANAC else {}
        if isinstance(new, Heavens):
            heavens = new
        elif isinstance(new, WeatherChange):
            light = new.light or light
            change["stated_yd"] = UNCHANGED if new.visibility is None else new.visibility
            stated_in_yd = stated_in_yd if new.visibility is None else _clear_when_stated_yd(draft, light, minutes)
        sky = _sky(draft, light, heavens, stated_in_yd)
        if change or sky != last:
            changes.append(change | {"tick": draft.ticks(minutes), "sky": sky})
        last = sky
    return changes


def _sky(draft: Draft, light: str, heavens: Heavens | None, stated_in_yd: float | None) -> Fields:
    """`stated_in_yd` is how far the light let one see when the visibility was last stated, if it has been."""
    sky = _by_the_almanac(draft, heavens) if light == ALMANAC and heavens else _as_stated(light)
    is_table, light_from = draft.scenario.rules.fire == "table", draft.scenario.weather.light_from
    if light_from is not None:
        constants = draft.constants
        glow = _by_nightfall(sky["nightfall"], constants.glow_by_day, constants.glow_at_dusk, constants.glow_at_night)
        east, north = compass_vector(light_from)
        sky |= {"glow_east": glow * east, "glow_north": glow * north, "is_dazzling": False}
    if is_table:
        sky |= {"glow_east": 0.0, "glow_north": 0.0, "is_dazzling": False}
    if heavens is None or (is_table and stated_in_yd):
        return sky | {"share_kept": 1.0}
    return sky | {"share_kept": sky["clear_yd"] / stated_in_yd if stated_in_yd else 0.0}


def _as_stated(light: str) -> Fields:
    stated = Light[light.upper()]
    return {"light": stated, "nightfall": float(stated), "clear_yd": CLEAR_VISIBILITY_YD[light]}


def _by_the_almanac(draft: Draft, heavens: Heavens) -> Fields:
    constants, (_, sun, moon) = draft.constants, heavens
    day_ends, night_falls = -constants.day_ends_deg, -constants.night_falls_deg
    # It is all dusk half way from the end of day to night, and all dark a little after that.
    nightfall = interpolated(sun.height_deg, {1.25 * night_falls: 2.0, (day_ends + night_falls) / 2: 1.0, 1.0: 0.0})
    clear = 1 - constants.cloud_hides_sky * draft.scenario.weather.cloud
    risen = interpolated(moon.showing_deg, {0.0: 0.0, constants.high_moon_deg: 1.0})
    # A half moon gives much less than half the light.
    moonshine = clear * moon.lit_share * moon.lit_share * max(nightfall - 1, 0.0)
    # A ship is hard to make out under a low sun, and stands out against the afterglow once it has gone.
    by_height = {2 * night_falls: 0.0, night_falls: constants.glow_at_dusk, day_ends - 0.5: constants.glow_at_dusk}
    by_height |= {day_ends + 0.5: -constants.dazzle, 5.0: -constants.dazzle, constants.low_sun_deg: 0.0}
    of_sun = clear * interpolated(sun.height_deg, by_height)
    of_moon = constants.glow_at_night * moonshine * cos(math.radians(moon.height_deg)) * (moon.showing_deg > 0)
    (sun_east, sun_north), (moon_east, moon_north) = compass_vector(sun.bearing_deg), compass_vector(moon.bearing_deg)
    east, north = of_sun * sun_east + of_moon * moon_east, of_sun * sun_north + of_moon * moon_north
    # The two together are no stronger than the stronger.
    within = min(max(abs(of_sun), of_moon) / (hypot(east, north) or 1.0), 1.0)
    clear_yd = _by_nightfall(nightfall, *_CLEAR_BY_LIGHT_YD)
    return {
        "light": Light.DAY
        if sun.height_deg > day_ends
        else Light.DUSK
        if sun.height_deg > night_falls
        else Light.NIGHT,
        "nightfall": nightfall,
        "clear_yd": clear_yd * (1 + constants.full_moon_shows * moonshine * risen),
        "moonlight": moonshine * risen,
        "glow_east": within * east,
        "glow_north": within * north,
        "is_dazzling": of_sun < 0,
    }


def _clear_when_stated_yd(draft: Draft, light: str, minutes: float) -> float:
    """A visibility was stated for the light of the hour as written, however the battle is `postponed`."""
    scenario = draft.scenario
    if light != ALMANAC or not (scenario.place and scenario.begins):
        return CLEAR_VISIBILITY_YD[light]
    heavens = heavens_at(scenario.place, scenario.begins, minutes - scenario.postponed)
    return float(_by_the_almanac(draft, heavens)["clear_yd"])


def _by_nightfall(nightfall: float, by_day: float, at_dusk: float, at_night: float) -> float:
    return interpolated(nightfall, {0.0: by_day, 1.0: at_dusk, 2.0: at_night})
