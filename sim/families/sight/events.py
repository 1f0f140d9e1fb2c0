"""First sightings, and the rising and setting of the sun and the moon."""

from sim.core.events import Entry, Event, Target, Teller
from sim.families.sight.almanac import Passage
from sim.families.sight.records import Means

_MEANS = {
    "eye": "by eye",
    "radar": "by radar",
    "silhouette": "against the light",
    "gun_flashes": "by her gun flashes",
    "fires": "by her fires",
    "own_searchlight": "by her searchlight",
    "searchlight": "in a searchlight's beam",
    "star_shell": "by star shell",
}
_PASSAGES = {
    "sunrise": "the sun rises",
    "sunset": "the sun sets",
    "moonrise": "the moon rises",
    "moonset": "the moon sets",
}


def _tell_sighting(entry: Entry, teller: Teller) -> str:
    at = teller.distance(entry["range_yd"])
    return teller.does(entry, f"sights {teller.whom(entry)} at {at}, {_MEANS[entry['means']]}")


SIGHTING = Event("sighting", _tell_sighting, target=Target, range_yd=float, means=Means)
PASSAGE = Event("sky", lambda entry, _: _PASSAGES[entry["passage"]], passage=Passage)
