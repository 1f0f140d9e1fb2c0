"""One run of a batch, fought again with its log kept."""

import csv
import io
import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from sim.core.events import Entry
from sim.engine.layout import Layout, check_finite
from sim.engine.log import Log, Stamp
from sim.engine.results import Column, Results
from sim.markup import MAKERS
from sim.scenario.metrics import measurable
from sim.scenario.schema.scenario import Scenario
from sim.scenario.sheets.grids import guarded
from sim.study.statistics.measures import totals_in
from sim.study.tabled import Tabled
from sim.writing import write

TRACK_COLUMNS = ("time_s", "side", "unit", "x_yd", "y_yd", "heading_deg", "speed_kn", "pace")


@dataclass(frozen=True)
class Chronicle:
    """What the player shows besides the events: the notes of the family `chronicle`, and each event's phase."""

    notes: dict[str, list[Entry]] = field(default_factory=dict)
    stamps: list[Stamp] = field(default_factory=list)


@dataclass(frozen=True)
class Replay(Tabled):
    """One battle, blow by blow. `events` and `track` are lists of plain dictionaries, in order of time."""

    scenario: Scenario
    run: int
    seed: int
    outcome: str
    end_reason: str
    metrics: dict[str, float] = field(repr=False)
    events: list[Entry] = field(repr=False)
    track: list[Entry] = field(repr=False)
    lives: list[Entry] = field(repr=False)  # each change in a unit's life, or in a flight's number of aircraft
    torpedoes: list[Entry] = field(repr=False)  # where each running torpedo is, tick by tick
    point: int | None = None  # of a stored study
    _chronicle: Chronicle = field(default_factory=Chronicle, repr=False)

    def to_dict(self) -> dict[str, Any]:
        """What `weathergage replay --json` prints."""
        keys = ("point", "run", "seed", "outcome", "end_reason", "metrics")
        return {key: getattr(self, key) for key in keys if getattr(self, key) is not None}

    def write_events(self, path: str | os.PathLike[str]) -> None:
        """Write JSON Lines, an event a line."""
        write(path, (f"{json.dumps(event, ensure_ascii=False)}\n" for event in self.events))

    def write_track(self, path: str | os.PathLike[str]) -> None:
        """Write CSV, a row for each living unit at time 0 and after each move."""
        text = io.StringIO()
        writer = csv.DictWriter(
            text, [*TRACK_COLUMNS, *(["altitude_ft"] if self.track and "altitude_ft" in self.track[0] else [])]
        )
        writer.writeheader()
        writer.writerows(row | {key: guarded(row[key]) for key in ("side", "unit")} for row in self.track)
        write(path, text.getvalue())

    def write_html(self, path: str | os.PathLike[str]) -> None:
        """Write a page that plays the battle, and needs no other file and no network."""
        write(path, MAKERS["player"](self))


def replay_from(
    scenario: Scenario, run: int, seed: int, layout: Layout, results: Results, log: Log, with_absent: bool
) -> Replay:
    """`results` has one row. Unless `with_absent`, a unit that was not present is left out."""
    check_finite(scenario, layout, results)
    row, totals = results[0], totals_in(layout, results)
    figures = dict(zip(layout.metrics, row[Column.FIRST_METRIC :].tolist(), strict=True))
    metrics = {
        name: figures[name] if name in figures else float(totals[name][0]) for name in measurable(scenario, with_absent)
    }
    # Hits that land together make one change of life.
    changes = {
        (life["time_s"], life["side"], life["unit"], life["time_s"] or place): life
        for place, life in enumerate(log.series["lives"])
    }

    def of_those_present(lives: Iterable[Entry]) -> list[Entry]:
        return [life for life in lives if f"{life['side']}.{life['unit']}.life" in metrics]

    lives = of_those_present(changes.values())
    chronicle = Chronicle({**log.notes, "lives": of_those_present(log.notes["lives"])}, [*log.stamps])
    events, track, torpedoes = [*log.events], log.series["track"], log.series["torpedoes"]
    outcome, end_reason = events[-1]["outcome"], events[-1]["end_reason"]
    return Replay(scenario, run, seed, outcome, end_reason, metrics, events, track, lives, torpedoes, None, chronicle)
