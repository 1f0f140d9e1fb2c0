"""The end of a battle, in words."""

from sim.core.events import Entry, Event, Legend, Teller
from sim.families.victory.records import Ending
from sim.words import outcome

ENDINGS = {
    "last_side_left": "no enemy is left",
    "all_lost": "no side has a unit left",
    "time_limit": "time ran out",
    "points": "judged on points",
    "contact_lost": "contact was lost",
    "share_sunk": "enough of the enemy was destroyed",
    "share_crippled": "enough of the enemy was destroyed or crippled",
    "share_damaged": "enough damage was done",
    "named_ships_sunk": "the named units were destroyed",
    "named_ships_escaped": "the named units escaped",
    "reached": "the named units reached their zone",
}


def _tell_end(entry: Entry, teller: Teller) -> str:
    name = entry["outcome"]
    result = f"a win for {teller.side(name)}" if name in teller.scenario.sides else outcome(name)
    return f"It ends in {result}: {ENDINGS[entry['end_reason']]}."


END = Event("end", _tell_end, outcome=int, end_reason=Ending)


@END.described_by
def _describe_end(legend: Legend, place: float, ending: float) -> Entry:
    return {"outcome": legend.outcomes[int(place)], "end_reason": Ending(int(ending)).name.lower()}
