"""The questions that have been asked, each in a folder of its own. They are fought one at a time, in order."""

import json
import re
import shutil
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from sim.app import asking
from sim.app.folder import STUDIES, free_name, inside, save, text_of
from sim.app.odds import Compiling, StoppedError
from sim.app.overhearing import warnings_heard
from sim.app.reading import Reading
from sim.app.rewording import refusal_in_words, reworded
from sim.app.view import warning_in_words
from sim.report.pages.outline import outline_of
from sim.report.phrases.wording import Wording
from sim.report.results import report_on
from sim.scenario.reading.files import Table
from sim.values.errors import InputError, shown

NOTE, PAGE = "note.json", "report.html"


@dataclass
class _Work:
    state: str = "waiting"  # then "fighting", and "drawing" its page
    done: int = 0
    total: int = 0
    is_cancelled: bool = False
    first: tuple[float, int] | None = None  # the time and the count, once the compiler is out of the way
    compiling: Compiling = field(default_factory=Compiling)

    def advance(self, done: int, total: int) -> None:
        self.done, self.total = done, total
        self.first = self.first or ((time.monotonic(), done) if done else None)
        if self.is_cancelled:
            raise StoppedError

    def told(self) -> Table:
        since, then = self.first or (0, self.done)
        left_s = (
            (time.monotonic() - since) * (self.total - self.done) / (self.done - then) if self.done > then else None
        )
        state = "stopping" if self.is_cancelled else self.state
        return {
            "state": state,
            "done": self.done,
            "total": self.total,
            "left_s": left_s,
            "compiling": self.compiling.progress,
        }


class Studies:
    def __init__(self) -> None:
        self._works: dict[str, _Work] = {}
        self._queue = ThreadPoolExecutor(1)  # Matplotlib, too, can draw only one page at a time.
        self._lock = threading.Lock()

    def ask(self, reading: Reading, question: str, answers: Table, summary: str) -> str:
        with self._lock:
            numbers = [
                int(number[0]) for own in inside(STUDIES).glob("*") if (number := re.match(r"\d{1,9}", own.name))
            ]
            name = f"{max(numbers, default=0) + 1:03}-{free_name(f'{Path(reading.battle).stem} {question}', ())}"
            folder = inside(STUDIES / name)
            folder.mkdir(parents=True)
        try:
            asking.write_study(folder, reading, question, answers)
        except BaseException as error:
            shutil.rmtree(folder)
            if isinstance(error, InputError):
                wording = Wording(reading.scenario) if reading.scenario else None
                raise InputError(refusal_in_words(_without_files(str(error), folder), question, wording)) from None
            raise
        about = {"battle": reading.battle, "title": Wording(reading.sound).battle, "asked_at": time.time()}
        save(folder / NOTE, json.dumps(about | {"question": question, "answers": answers, "summary": summary}))
        self.resume(name)
        self._works.get(name, _Work()).compiling.watch(reading.sound)
        return name

    def resume(self, study: str) -> None:
        folder = folder_of(study)
        with self._lock:
            if study not in self._works:
                self._works[study] = _Work()
                self._queue.submit(self._fight, folder, self._works[study])

    def cancel(self, study: str) -> None:
        """The battles so far are kept."""
        with self._lock:
            work = self._works.get(study, _Work())
            work.is_cancelled = True
            if work.state == "waiting":
                self._works.pop(study, None)

    def listed(self) -> list[Table]:
        """The latest first."""
        studies = []
        for path in sorted(inside(STUDIES).glob(f"*/{NOTE}"), reverse=True):
            # Before the note is read, since a study that ends writes that and then leaves the works.
            work = self._works.get(path.parent.name)
            with suppress(InputError, ValueError, TypeError):  # A stranger's file is no study of ours.
                note = {**json.loads(text_of(path))}
                state = "done" if "answer" in note else "failed" if "error" in note else "stopped"
                about = {"name": path.parent.name, "state": state, "has_battle": path.with_name(asking.BATTLE).exists()}
                about["has_plan"] = path.with_name(asking.PLAN).exists()
                studies.append(note | about | (work.told() if work else {}))
        return studies

    def _fight(self, folder: Path, work: _Work) -> None:
        with self._lock:
            if work.is_cancelled:
                return
            work.state = "fighting"
        try:
            note = {key: own for key, own in json.loads(text_of(folder / NOTE)).items() if key != "error"}
            save(folder / NOTE, json.dumps(note | _answered(folder, str(note.get("question")), work)))
        finally:
            del self._works[folder.name]


def folder_of(study: str) -> Path:
    """A study's folder, if nothing in it leads outside the chart room's."""
    folder = inside(STUDIES / study)
    if not re.fullmatch(r"[\w-]{1,100}", study) or not (folder / NOTE).is_file():
        raise InputError(f"There is no study called {shown(study)}.")
    for path in folder.rglob("*"):
        if inside(path).is_symlink():
            raise InputError(f"{path}: is a link; put the file itself there")
    return folder


def _answered(folder: Path, question: str, work: _Work) -> Table:
    from sim.report.pages.page import study_page

    try:
        with warnings_heard() as warnings:
            result = asking.answer(folder, work.advance)
        work.state, command = "drawing", asking.command_for(folder)
        save(folder / PAGE, study_page(result, command, partial(reworded, question=question)))
        wording = Wording(result.scenario) if hasattr(result, "scenario") else None
        told = [warning_in_words(reworded(warning, question), wording) for warning in warnings]
        return {"answer": outline_of(report_on(result)).answer, "warnings": told, "command": command}
    except StoppedError:
        return {}
    except Exception as error:
        if not isinstance(error, InputError | OSError):
            traceback.print_exc()
        return {"error": refusal_in_words(_without_files(str(error), folder), question, None)}


def _without_files(message: str, folder: Path) -> str:
    """The user typed a form, and not these files or a flag."""
    return re.sub(rf"{re.escape(str(folder))}[^:]*: |^[\w./-]+, --\w+: ", "", message)
