"""The player's time. A step is a tick or, in a table-top game, one phase of one move."""

from bisect import bisect_left
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from sim.core.events import Entry
from sim.engine.log import Stamp
from sim.report.phrases.digits import clock
from sim.report.replays.legs import key_of
from sim.scenario.dice.volleys import phases_played
from sim.scenario.wording.titles import UnitKey
from sim.study.replays.replay import Replay

SETTING_OUT, LONG_MOVE = -1, -2  # in place of a phase


class Step(NamedTuple):
    tick: int
    move: int  # the last of those that a long move stands for
    phase: int  # its place in the sequence


class Steps:
    """It gives each event and note its `step`."""

    def __init__(self, replay: Replay) -> None:
        self._replay, self._rules = replay, replay.scenario.rules
        self.phases = phases_played(replay.scenario)
        self._sequence = [own.phase for own in self.phases]
        self.turn = "move" if self._rules.map else "round"
        self.tick_s = self._rules.tick * 60
        self.of_game: list[Step] = []
        self._firsts = [0]  # the first step of each move, and one past the last
        if self._rules.is_tabletop:
            self._list_phases([self._tick(row) for row in replay._chronicle.notes["moves"]])
        self.last = len(self.of_game) - 1 if self.of_game else self._tick(replay.events[-1])
        stamped = zip(replay.events, replay._chronicle.stamps, strict=True)
        self.events = _in_order([event | {"step": self._step(event, stamp)} for event, stamp in stamped])

    def notes(self, name: str) -> list[Entry]:
        rows = self._replay._chronicle.notes.get(name, [])
        return _in_order([row | {"step": self._step(row, row["stamp"])} for row in rows])

    def of_tick(self, row: Entry) -> Entry:
        """For a row of the track, which is of the end of a move."""
        tick = self._tick(row)
        return row | {"step": bisect_left(self.of_game, tick, key=lambda step: step.tick) if self.of_game else tick}

    def firing(self, step: int, is_melee: bool) -> int:
        """The step of a game at which a ticket was dropped, given that at which it was scored."""
        for earlier in range(step - 1, max(step - len(self._sequence), 0), -1):
            place = self.of_game[earlier].phase
            if place < 0 or self._sequence[place] == "damage":
                break
            if self._sequence[place] == ("melee" if is_melee else "fire"):
                return earlier
        return step

    def when(self, step: int) -> str:
        """As in "at 19:04" or "in move 3"."""
        if self.of_game:
            now = self.of_game[step]
            move = self.of_game[step - 1].move + 1 if now.phase == LONG_MOVE else now.move
            return f"in {self.turn} {move}" if step else "at the start"
        return f"at {clock(step * self.tick_s, self._replay.scenario.begins).rpartition(':')[0]}"

    def _list_phases(self, ends: list[int]) -> None:
        rules, move_phases = self._rules, self._rules.sequence.count("move")
        self.of_game.append(Step(0, 0, SETTING_OUT))
        for start, end in pairwise(ends):
            self._firsts.append(len(self.of_game))
            move, tick = end // rules.ticks_per_move, start
            if end - start > rules.ticks_per_move:
                self.of_game.append(Step(end, move, LONG_MOVE))
                continue
            for place, phase in enumerate(self._sequence):
                tick += rules.ticks_per_move // move_phases * (phase == "move")
                self.of_game.append(Step(tick, move, place))
        self._firsts.append(len(self.of_game))

    def _step(self, row: Entry, stamp: Stamp) -> int:
        if not self.of_game:
            return self._tick(row)
        if stamp.move + 1 >= len(self._firsts):
            return self.last
        first, last = self._firsts[stamp.move], self._firsts[stamp.move + 1] - 1
        # As a move closes, the count of phases has already gone back to the first.
        closes = stamp.phase == 0 and self._tick(row) > self.of_game[first].tick
        return last if closes else min(first + stamp.phase, last)

    def _tick(self, row: Entry) -> int:
        return round(float(row["time_s"]) / self.tick_s)


def by_unit(rows: list[Entry]) -> defaultdict[UnitKey, list[Entry]]:
    groups = defaultdict(list)
    for row in rows:
        if "unit" in row:
            groups[key_of(row)].append(row)
    return groups


def changes(rows: list[Entry]) -> list[Entry]:
    """The last row of each step, less those that repeat the one before."""
    kept: list[Entry] = []
    for row in {row["step"]: row for row in rows}.values():
        if not kept or row != kept[-1] | {"step": row["step"]}:
            kept.append(row)
    return kept


def _in_order(rows: list[Entry]) -> list[Entry]:
    return sorted(rows, key=lambda row: row["step"])
