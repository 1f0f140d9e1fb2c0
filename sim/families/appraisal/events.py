"""What a commander decides, and why."""

import math
from enum import IntEnum

from sim.core.events import Entry, Event, Legend, Target, Teller


class Decision(IntEnum):
    SEEKS_RANGE = 0
    STANDS_OFF = 1
    KEEPS_CLEAR = 2
    COMES_ON = 3
    REFUSES_CHASE = 4
    CONFORMS = 5
    HOLDS_OFF = 6
    SHADOWS = 7
    ATTACKS = 8
    FINISHES = 9
    TURNS_TOGETHER = 10
    KEEPS_COMPANY = 11


_WORDS = {
    "seeks_range": ("steers for {range} from {whom}", "the exchange is best there"),
    "stands_off": ("steers for {range} from {whom}", "he can do no harm there"),
    "keeps_clear": ("keeps clear of {whom}", "nothing that is left can hurt him"),
    "comes_on": ("comes on again at {whom}", "the exchange is no longer in his favour"),
    "holds_off": ("holds off from {whom}", "he has more guns bearing"),
    "refuses_chase": ("declines to chase {whom}", "he has the better of a stern chase"),
    "shadows": ("shadows {whom}", "he runs, and would sink her before she came up"),
    "attacks": ("goes in to torpedo {whom}", "most should live to fire"),
    "finishes": ("goes after {whom}", "the enemy is beaten, and the line cannot catch them all"),
    "turns_together": ("signals the line to turn together on {whom}", "the van would come in range alone"),
    "keeps_company": ("turns to go with her friends against {whom}", "they would be beaten one by one"),
    "conforms": ("comes round to the course of {whom}", "they would only circle each other"),
}


def decision_in_words(entry: Entry, teller: Teller) -> str:
    """Such as "shadows Bismarck, since he runs, and would sink her before she came up"."""
    at = teller.distance(entry["range_yd"]) if "range_yd" in entry else ""
    return f"{_WORDS[entry['decision']][0].format(range=at, whom=teller.whom(entry))}, since {entry['reason']}"


def _tell(entry: Entry, teller: Teller) -> str:
    return teller.does(entry, decision_in_words(entry, teller))


DECIDES = Event("decides", _tell, decision=Decision, target=Target, range_yd=float)


@DECIDES.described_by
def _describe(legend: Legend, decision: float, target: float, range_yd: float) -> Entry:
    name = Decision(int(decision)).name.lower()
    ranges = {} if math.isnan(range_yd) else {"range_yd": range_yd}
    return {"decision": name, "reason": _WORDS[name][1]} | legend.whom(int(target)) | ranges
