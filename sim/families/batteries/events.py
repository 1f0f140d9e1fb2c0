"""The weapons that batteries fire, and their words."""

from sim.core.damage import Cause
from sim.core.events import Entry, Legend, Teller
from sim.core.state import Ticket
from sim.core.tickets import TICKET, Weapon
from sim.words import counted


def _tell_shot(entry: Entry, teller: Teller) -> str:
    weapon = f"{teller.battery(entry)} mount {entry['mount']}" if entry["battery"] else entry["weapon"]
    opening = f"{teller.whose(entry)} {weapon}"
    at_range = f"{teller.whom(entry)} at {teller.distance(entry['range_yd'])}"
    if not entry["hits"] and entry["battery"]:
        return f"{opening} misses {at_range}"
    if not entry["hits"]:
        return f"{opening} reaches {teller.whom(entry)}, and fails to explode"
    share = f" with {entry['hits']} of {counted(entry['rounds'], 'round')}" if entry["weapon"] == "guns" else ""
    return f"{opening} hits {at_range}{share}"


GUNFIRE = Cause("gunfire", "is lost to gunfire")
TORPEDOED = Cause("torpedo", "is lost to a torpedo")
GUNS = Weapon("guns", GUNFIRE, _tell_shot, sprays=True)
TORPEDO = Weapon("torpedo", TORPEDOED, _tell_shot)


@TICKET.described_by
def _describe_mount(legend: Legend, ticket: Ticket) -> Entry:
    battery, mount = legend.tables["mounts"].get(ticket.mount, (None, None))
    return {"battery": battery, "mount": mount}
