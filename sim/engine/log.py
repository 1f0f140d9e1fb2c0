"""The events and the track of one battle, read from what its rules have emitted."""

from bisect import bisect_right
from collections import defaultdict
from operator import itemgetter
from typing import NamedTuple

from sim.core.barrier import QUEUE_OPENS
from sim.core.battle import Battle
from sim.core.damage import LIFE
from sim.core.events import Commitment, Entry, Note, Series
from sim.core.state import NOBODY
from sim.core.tape import take_all_of, take_events
from sim.engine.layout import Layout
from sim.families.chronicle.events import MOVE_ENDS
from sim.families.chronicle.headings import track_heading_deg
from sim.families.movement.events import TRACK
from sim.families.torpedoes.events import WAKE
from sim.values.clock import time_of_day

_ALSO_NOTED = (LIFE, WAKE)


class Stamp(NamedTuple):
    """Where in the play something happened. Move 0 is the setting out, and a long move counts as one."""

    move: int
    phase: int  # its place in the sequence


class Log:
    def __init__(self, layout: Layout) -> None:
        self.series: dict[str, list[Entry]] = defaultdict(list)
        self.events: list[Entry] = []
        self.stamps: list[Stamp] = []  # one for each event
        self.notes: dict[str, list[Entry]] = defaultdict(list)  # the chronicle, each row with its `stamp`
        self._queue_ends_at = 0
        self._legend, self._tick_s = layout.legend, float(layout.arrays["rules"]["tick_s"][0])
        self._begins = layout.begins
        self._who: dict[int, Entry] = {NOBODY: {}}
        self._who |= {place: {"side": side, "unit": name} for place, (side, name) in enumerate(layout.legend.movers)}

    def read(self, battle: Battle) -> None:
        """Take all that is on the battle's tape."""
        self._read_track(battle)
        for event, tick, phase, place, values in take_events(battle.tape, self._legend.known):
            time_s, details = tick * self._tick_s, event.details(self._legend, values)
            if event is QUEUE_OPENS:
                self._queue_ends_at = len(self.events)
            elif isinstance(event, Series):
                row = {"time_s": time_s, **self._who[place], **details}
                if not isinstance(event, Note):
                    self.series[event.name].append(row)
                if isinstance(event, Note) or event in _ALSO_NOTED:
                    self.notes[event.name].append(row | {"stamp": self._stamp(battle, phase)})
            else:
                at = self._queue_ends_at if isinstance(event, Commitment) else self._place_for(time_s)
                self.events.insert(at, {**self._when(time_s), "event": event.name, **self._who[place], **details})
                self.stamps.insert(at, self._stamp(battle, phase))
                self._queue_ends_at += isinstance(event, Commitment)

    def add(self, time_s: float, event: str, place: int = NOBODY, **details: object) -> None:
        """Note what an umpire has done. The end stays last."""
        is_over = bool(self.events) and self.events[-1]["event"] == "end"
        at = min(self._place_for(time_s), len(self.events) - is_over)
        self.events.insert(at, {**self._when(time_s), "event": event, **self._who[place], **details})
        self.stamps.insert(at, Stamp(len(self.notes[MOVE_ENDS.name]), 0))

    def _read_track(self, battle: Battle) -> None:
        """It is most of the tape, so each row is made in one go, and not merged from parts as an event's is."""
        legend, track = self._legend, self.series[TRACK.name]
        columns = take_all_of(TRACK, battle.tape, legend.known)
        for tick, _, place, x_yd, y_yd, east, north, speed_kn, pace, altitude_ft in zip(*columns, strict=True):
            side, name = legend.movers[int(place)]
            row = {
                "time_s": tick * self._tick_s,
                "side": side,
                "unit": name,
                "x_yd": x_yd,
                "y_yd": y_yd,
                "heading_deg": track_heading_deg(east, north),
                "speed_kn": speed_kn,
                "pace": pace,
            }
            if legend.has_flights:
                row["altitude_ft"] = altitude_ft
            track.append(row)

    def _stamp(self, battle: Battle, phase: int) -> Stamp:
        """What opens a move may give itself a phase beyond the last, for the sake of its dice."""
        return Stamp(len(self.notes[MOVE_ENDS.name]), phase % len(battle.sequence))

    def _when(self, time_s: float) -> Entry:
        return {"time_s": time_s} | ({"clock": time_of_day(self._begins, time_s)} if self._begins else {})

    def _place_for(self, time_s: float) -> int:
        """Last, unless units take turns and an earlier turn has gone through later ticks."""
        if not self.events or self.events[-1]["time_s"] <= time_s:
            return len(self.events)
        return bisect_right(self.events, time_s, key=itemgetter("time_s"))
