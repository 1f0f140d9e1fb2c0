"""Turns a question from the page into a study file, beside a copy of the battle as it stood."""

import os
import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import sim
from sim.app.editing import plain_text
from sim.app.folder import file_of, is_own, save
from sim.app.reading import Reading, at, entries
from sim.app.toml_text import Change, changed
from sim.scenario.coasts.geojson import bundled_coasts
from sim.scenario.reading.files import Table, bundled, composed, folded, read_toml
from sim.study.designs.study_files import ask, check_study
from sim.study.questions.advise import Advice
from sim.study.store.shell import command_line
from sim.values.errors import InputError, KeyPath, unknown
from sim.values.fields import FORMAT

STUDY, BATTLE, PLAN, RESULTS = "study.toml", "battle.toml", "plan.toml", "results"
VALIDATE = "validate"  # which alone takes no study file on the command line


@cache
def questions() -> dict[str, Table]:
    return tomllib.loads((files("sim.app") / "questions.toml").read_text("utf-8"))


def write_study(folder: Path, reading: Reading, name: str, answers: Table) -> None:
    """Raises whatever would refuse the study."""
    if name not in questions():
        raise InputError(unknown("question", name, questions()))
    declared = questions()[name]
    for key in answers.keys() - {"seed", *(own["key"] for own in declared["inputs"])}:
        raise InputError(f"{key}: is not a part of this question")
    question, _ = declared.get("question", name), reading.sound
    if is_own(reading.battle):
        save(folder / BATTLE, changed(composed(plain_text(reading.text)), _paths_from(folder, reading)))
    keys = {"format": FORMAT, "question": question, "scenario": BATTLE if is_own(reading.battle) else reading.battle}
    if reading.variant and not declared.get("compares"):
        keys["variant"] = reading.variant
    save(folder / STUDY, changed("", (Change((key,), own) for key, own in (keys | answers).items())))
    if question != VALIDATE:
        check_study(folder / STUDY)
    elif not reading.sound.history:
        raise InputError("There is no record to judge by. Enter what happened under History, and choose no what-if.")


def answer(folder: Path, progress: Any) -> Any:
    """Fight the study, or what is left of it."""
    keys, out = read_toml(folder / STUDY), folder / RESULTS
    if keys.get("question") != VALIDATE:
        found = ask(keys.get("question", ""), folder / STUDY, out=out, progress=progress)
        if isinstance(found, Advice) and found.plan and not (folder / PLAN).exists():
            found.save(folder / PLAN)
        return found
    # The batch is fought first, since `validate` tells of its progress only by whole scenarios.
    asked = {key: keys[key] for key in ("runs", "seed") if key in keys}
    sim.run(_scenario(folder, keys), out=out, progress=progress, **asked)
    return sim.validate(_scenario(folder, keys), out=out, **asked)


def command_for(folder: Path) -> str:
    keys = read_toml(folder / STUDY)
    if keys.get("question") != VALIDATE:
        return command_line([str(keys.get("question")), (folder / STUDY).as_posix()])
    flags = (word for key in ("runs", "seed") if key in keys for word in (f"--{key}", str(keys[key])))
    return command_line([VALIDATE, _scenario(folder, keys), *flags])


def _scenario(folder: Path, keys: Table) -> str:
    return (folder / BATTLE).as_posix() if keys.get("scenario") == BATTLE else str(keys.get("scenario"))


def _paths_from(folder: Path, reading: Reading) -> Iterator[Change]:
    """The copy lies in another folder, so its paths must start from there."""
    written, way_back = reading.written, Path(os.path.relpath(file_of(reading.battle).parent, folder))
    paths: dict[KeyPath, Any] = {("base",): bundled("scenario")}
    for kind, names in written.get("sheets", {}).items():
        places = [(place,) for place in range(len(names))] if isinstance(names, list) else [()]
        paths |= {("sheets", kind, *place): () for place in places}
    for within in [(), *(("variants", name) for name in entries(written, "variants"))]:
        paths[(*within, "rules", "base")] = bundled("ruleset")
        paths |= {(*within, "land", name, "file"): bundled_coasts() for name in entries(written, *within, "land")}
    for path, names in paths.items():
        if isinstance(name := at(written, path), str) and folded(name) not in names and not name.startswith("~"):
            yield Change(path, (way_back / name).as_posix())
