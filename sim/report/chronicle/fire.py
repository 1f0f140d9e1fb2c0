"""Tickets, gathered into what one unit did to another, and put as a reader would have it."""

from sim.core.events import Entry
from sim.core.tickets import REMARKS, weapon_of
from sim.report.replays.legs import key_of
from sim.report.replays.narrative import Teller
from sim.scenario.wording.titles import UnitKey
from sim.words import counted

_LOADS = {"bombs": ("bomb", "bombs"), "air_torpedoes": ("torpedo", "torpedoes"), "tubes": ("torpedo", "torpedoes")}


def target_of(entry: Entry) -> UnitKey:
    return entry["target_side"], entry["target"]


def volleys(tickets: list[Entry]) -> list[Entry]:
    """One for each firer, target and weapon: its first ticket, with the sums of all, and those that `struck`."""
    gathered: dict[tuple[UnitKey, UnitKey, str], Entry] = {}
    for ticket in tickets:
        if not ticket["void"]:
            # Each attack has dice of its own to tell of.
            key = key_of(ticket), target_of(ticket), f"{ticket['weapon']} {ticket['ticket'] * ('attack' in ticket)}"
            if key not in gathered:
                gathered[key] = ticket | {"rounds": 0, "hits": 0, "damage": 0.0, "struck": []}
            for figure in ("rounds", "hits", "damage"):
                gathered[key][figure] += ticket[figure]
            gathered[key]["struck"] += [ticket] * (ticket["hits"] > 0)
    return [*gathered.values()]


def fire_in_words(volley: Entry, teller: Teller, is_firer_known: bool, is_harm_known: bool) -> str:
    if "attack" in volley and is_firer_known:
        return weapon_of(volley, teller).words(volley, teller)
    deed = _deed(volley, teller, is_firer_known)
    if volley["weapon"] == "torpedo":
        text = f"a torpedo{f' from {teller.who(volley)}' * is_firer_known} {deed}"
    else:
        text = teller.does(volley, deed) if is_firer_known else f"an unseen enemy {deed}"
    remarks = [remark for ticket in volley["struck"] for remark_on in REMARKS for remark in remark_on(ticket, teller)]
    return f"{text}: {', '.join(dict.fromkeys(remarks))}" if remarks and is_harm_known else text


def _deed(volley: Entry, teller: Teller, is_range_known: bool) -> str:
    weapon, whom, hits = volley["weapon"], teller.whom(volley), volley["hits"]
    at_range = f" at {teller.distance(volley['range_yd'])}" * is_range_known
    if weapon in _LOADS:
        load = f"{volley['rounds']} {_LOADS[weapon][volley['rounds'] != 1]}"
        if weapon == "tubes":
            return f"fires {load} at {whom}, {teller.distance(volley['range_yd'])} off"
        return f"drops {load} on {whom}, hitting with {hits or 'none'}"
    if weapon == "torpedo":
        return f"hits {whom}" if hits else f"reaches {whom}, and fails to explode"
    if teller.kinds[target_of(volley)] == "flight":
        harm = f"shoots down {volley['damage']:.0f}" if volley["damage"] else f"damages {hits}"
        return f"{harm} aircraft of {whom}{' with flak' * (weapon == 'flak')}"
    is_melee = bool(volley["struck"]) and all(map(teller.is_melee, volley["struck"]))
    return f"scores {counted(hits, 'hit')} on {whom}{' in close combat' if is_melee else at_range}"
