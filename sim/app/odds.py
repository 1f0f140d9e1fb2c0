"""The odds that follow the edits. They are those of `weathergage run`, first on a few battles and then on them all."""

import threading
import time
import traceback

import sim
from sim.app.reading import Reading
from sim.engine.layout import lay_out
from sim.report.phrases.doubt import chance
from sim.report.phrases.wording import Wording
from sim.report.topics.fates import most_lost
from sim.scenario.reading.files import Table
from sim.study.questions.run import RUNS, Batch
from sim.study.store.shell import command_line
from sim.values.errors import InputError

SEED = 1
FIRST_LOOK = 100
PATIENCE_S = 0.4  # that a request waits for news
FORGOTTEN_S = 5.0  # after which nobody is taken to be waiting
KEPT = 50
_UNDECIDED = "Most have no winner: see the terms under Victory, and the time limit."


class StoppedError(Exception):
    """Raised from a study's `progress`, to end it."""


class Compiling:
    """How many of the steps that a scenario needs are ready."""

    def __init__(self) -> None:
        self._steps: set[object] = set()

    def watch(self, scenario: sim.Scenario) -> None:
        self._steps = {step for hung in lay_out(scenario).steps.values() for step in hung}

    @property
    def progress(self) -> Table | None:
        ready = sum(bool(getattr(step, "signatures", True)) for step in self._steps)
        return {"done": ready, "total": len(self._steps)} if ready < len(self._steps) else None


class _Count:
    def __init__(self, reading: Reading) -> None:
        self.reading, self.asked_at, self.compiling = reading, time.monotonic(), Compiling()
        self.found: Table = {"runs": 0, "is_final": False}
        self.fought, self.is_dropped, self.news = 0, False, threading.Event()
        threading.Thread(target=self._fight, daemon=True).start()

    def _fight(self) -> None:
        try:
            self.compiling.watch(self.reading.sound)
            for runs in (FIRST_LOOK, RUNS):
                self.found = _found(sim.run(self.reading.sound, runs, seed=SEED, progress=self._advance))
                self.news.set()
        except StoppedError:
            self.is_dropped = True
        except Exception as error:
            if not isinstance(error, InputError):
                traceback.print_exc()
            self.found = {"runs": 0, "is_final": True, "error": str(error)}
        self.news.set()

    def _advance(self, done: int, _: int) -> None:
        self.fought = done
        if self.is_dropped or time.monotonic() - self.asked_at > FORGOTTEN_S:
            raise StoppedError


class Odds:
    def __init__(self) -> None:
        self._counts: dict[str, _Count] = {}  # by stamp, so that an undo finds its odds ready
        self._lock = threading.Lock()

    def of(self, reading: Reading) -> Table:
        with self._lock:
            for stamp, old in [*self._counts.items()]:
                is_outdone = old.reading.battle == reading.battle and stamp != reading.stamp
                old.is_dropped |= is_outdone and not old.found["is_final"]
                if old.is_dropped or len(self._counts) > KEPT:
                    del self._counts[stamp]
            count = self._counts[reading.stamp] = self._counts.get(reading.stamp) or _Count(reading)
        count.asked_at = time.monotonic()
        if not count.found["is_final"]:
            count.news.wait(PATIENCE_S)
            count.news.clear()
        variant = ["--variant", reading.variant] if reading.variant else []
        return count.found | {
            "stamp": reading.stamp,
            "fought": count.fought,
            "wanted": RUNS,
            "compiling": count.compiling.progress,
            "command": command_line(["run", reading.battle, *variant, "--seed", str(SEED)]),
        }


def _found(batch: Batch) -> Table:
    wording = Wording(batch.scenario)
    outcomes = [
        {"name": name, "title": wording.side_label(name), "p": own.p} | chance(own.p, own.low, own.high)._asdict()
        for name, own in batch.outcomes.items()
    ]
    losses = most_lost(batch, wording)
    if batch.outcomes["undecided"].p > 1 / 2:
        losses = f"{_UNDECIDED} {losses or ''}".strip()
    return {
        "runs": batch.runs,
        "is_final": batch.runs == RUNS,
        "outcomes": outcomes,
        "losses": losses,
        "digest": batch.digest,
    }
