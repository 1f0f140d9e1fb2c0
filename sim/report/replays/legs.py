"""A replay's track, cut into each unit's unbroken spells in action."""

from collections import defaultdict

from sim.core.events import Entry
from sim.scenario.wording.titles import UnitKey
from sim.study.replays.replay import Replay


def key_of(entry: Entry) -> UnitKey:
    return entry["side"], entry["unit"]


def legs_of(replay: Replay) -> dict[UnitKey, list[list[Entry]]]:
    """A ship has one leg, and a flight has one for each sortie."""
    moves = {time_s: move for move, time_s in enumerate(sorted({row["time_s"] for row in replay.track}))}
    legs: dict[UnitKey, list[list[Entry]]] = defaultdict(list)
    for row in replay.track:
        own = legs[key_of(row)]
        if not own or moves[row["time_s"]] > moves[own[-1][-1]["time_s"]] + 1:
            own.append([])
        own[-1].append(row)
    # The track has no row for the move in which a ship is lost.
    for event in replay.events:
        if event["event"] == "lost" and "x_yd" in event and (own := legs.get(key_of(event), [])):
            own[-1].append(own[-1][-1] | event)
    return dict(legs)
