"""Launches, wakes and combing."""

from sim.core.events import Entry, Event, Series, Teller
from sim.core.tickets import Weapon
from sim.families.batteries.events import TORPEDOED


def _tell_launch(entry: Entry, teller: Teller) -> str:
    at_range = f"{teller.whom(entry)} at {teller.distance(entry['range_yd'])}"
    return f"{teller.whose(entry)} tubes fire a spread of {entry['rounds']} at {at_range}"


TUBES = Weapon("tubes", TORPEDOED, _tell_launch)
COMBS = Event("combs", "turns to comb a torpedo's track")
WAKE = Series("torpedoes", torpedo=int, x_yd=float, y_yd=float)
