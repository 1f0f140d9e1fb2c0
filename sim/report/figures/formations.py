"""A replay's units gathered into the bodies that a track chart draws as one."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sim.core.events import Entry
from sim.report.phrases.wording import Wording
from sim.scenario.wording.titles import UnitKey

# Up to so many units, each has a track of her own.
FEW_UNITS = 6
# A ship has parted company when she is further from her guide than she began, by this share of the chart's extent.
PARTED = 0.1

Track = NDArray[np.float64]  # a row for each moment: seconds, and yards east and north


@dataclass(frozen=True)
class Formation:
    """A squadron, the sisters of one entry, or a unit by herself. `guide` is the one whose track stands for them all.

    `detached` has the track of each ship that ended away from the rest, from the moment at which she left them.
    """

    title: str
    members: list[UnitKey]
    guide: UnitKey
    detached: dict[UnitKey, Track]


def track_of(rows: list[Entry]) -> Track:
    return np.array([(row["time_s"], row["x_yd"], row["y_yd"]) for row in rows], float)


def places_at(track: Track, times_s: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.column_stack([np.interp(times_s, track[:, 0], track[:, axis]) for axis in (1, 2)])


def spells_in_action(events: list[Entry]) -> dict[UnitKey, tuple[float, float]]:
    """The first and the last time at which each unit fired or was fired at."""
    spells: dict[UnitKey, tuple[float, float]] = {}
    for event in (event for event in events if event["event"] == "ticket"):
        for unit in ((event["side"], event["unit"]), (event["target_side"], event["target"])):
            spells[unit] = spells.get(unit, (event["time_s"],))[0], event["time_s"]
    return spells


def formations_of(wording: Wording, tracks: Mapping[UnitKey, Track], extent_yd: float) -> Iterator[Formation]:
    scenario = wording.scenario
    bodies: dict[tuple[str, str, str], list[UnitKey]] = defaultdict(list)
    for side, name in (unit for unit in scenario.titles if unit in tracks):
        ship = scenario.rosters[side].get(name) if len(tracks) > FEW_UNITS else None
        body = ("squadron", ship.squadron) if ship and ship.squadron else ("entry", ship.entry if ship else name)
        bodies[side, *body].append((side, name))
    for (side, kind, name), members in bodies.items():
        if kind == "squadron":
            members.sort(key=lambda unit: scenario.rosters[unit[0]][unit[1]].station)
        guide, detached = _guide_of({unit: tracks[unit] for unit in members}, PARTED * extent_yd)
        title = wording.squadron(side, name) if kind == "squadron" else wording.unit((side, name))
        yield Formation(title if len(members) > 1 else wording.unit(guide), members, guide, detached)


def _guide_of(tracks: Mapping[UnitKey, Track], apart_yd: float) -> tuple[UnitKey, dict[UnitKey, Track]]:
    """Of those who lasted longest, the first in the line whom the fewest others left."""
    last_s = max(track[-1, 0] for track in tracks.values())
    choices = (
        (guide, {unit: away for unit, own in tracks.items() if len(away := _after_parting(own, track, apart_yd))})
        for guide, track in tracks.items()
        if track[-1, 0] == last_s
    )
    return min(choices, key=lambda choice: len(choice[1]))


def _after_parting(track: Track, guide: Track, apart_yd: float) -> Track:
    gaps_yd = np.hypot(*(track[:, 1:] - places_at(guide, track[:, 0])).T)
    strayed_yd = gaps_yd - gaps_yd[0]
    # A wreck must be joined to her line, or her cross would seem to belong to another.
    if strayed_yd[-1] <= (apart_yd / 4 if track[-1, 0] < guide[-1, 0] else apart_yd):
        return track[:0]
    return track[np.flatnonzero(strayed_yd <= apart_yd / 10)[-1] :]
