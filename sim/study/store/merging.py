"""Joins the slices of a job array into the folder that one unbroken study would have left."""

import logging
import os
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from sim.scenario.plugins.source import PluginFiles, each_file
from sim.study.store.claims import is_clutter
from sim.study.store.manifest import first_difference, folder_at, only_readable
from sim.study.store.results import Results
from sim.study.store.summing import batch_in_rows, sweep_in_rows
from sim.study.store.writer import Store
from sim.values.errors import InputError


def merge(
    folders: Sequence[str | os.PathLike[str]],
    out: str | os.PathLike[str],
    *,
    progress: Callable[[int, int], object] | bool | None = None,
    plugins: PluginFiles = (),
) -> Any:
    """Copy every slice's runs into `out`, and return the whole study's `Batch` or `Sweep`.

    Runs that a slice has lost are fought again. Slices of another rules version, or whose `plugins` are not given,
    are summed up as they were stored.
    """
    named = [folders] if isinstance(folders, str | os.PathLike) else folders
    plugins = each_file(plugins)
    # `slices/*` takes in a Thumbs.db too.
    slices = _in_order([Results(folder, plugins) for folder in named if not is_clutter(Path(folder))])
    can_fight = all(own._can_fight_all() for own in slices)
    for own in slices:
        own._parts.check_sound()
        if own._losses and not can_fight:
            why = f"it was fought {own._unplugged}" if own._unplugged else only_readable(own.folder, own.manifest)
            raise InputError(f"{own.folder}: {own._losses[0]} Put them back; {why}")
        for gap in own._gaps:
            mend = " They are fought again." * (gap in own._losses)
            logging.getLogger("sim").warning("Warning: %s: %s%s", own.folder, gap, mend)
    first = slices[0].manifest
    found = None if can_fight else batch_in_rows(slices) if first["question"] == "run" else sweep_in_rows(slices)
    whole = {key: value for key, value in first.items() if key not in ("runs_held", "files_held")} | {
        "shard": None,
        "rulesets": {name: table for own in slices for name, table in own.manifest["rulesets"].items()},
        "failures": [*{entry["point"]: entry for own in slices for entry in own.manifest["failures"]}.values()],
    }
    with closing(Store(folder_at(out), whole)) as store:
        store.adopt(own._parts for own in slices)
        if found:
            store.finish(found._json())
    merged = Results(out, plugins)
    return merged.result if found else merged.reproduce(out=out, progress=progress)


def _in_order(slices: list[Results]) -> list[Results]:
    if not slices:
        raise InputError("merge: name the folder of each slice")
    by_number: dict[int, Results] = {}
    for own in slices:
        if not own.manifest["shard"]:
            raise InputError(f"{own.folder}: is a whole study; merge takes only folders that --shard wrote")
        number, count = own.manifest["shard"]
        like_this = slices[0].manifest | {"shard": [number, slices[0].manifest["shard"][1]]}
        if difference := first_difference(like_this, own.manifest):
            raise InputError(
                f"{own.folder}: is not of the same study as {slices[0].folder} ({difference}); "
                "give each slice the same inputs and --seed"
            )
        if own.findings is None:
            raise InputError(f"{own.folder}: is not finished; run its command again, with --shard {number}/{count}")
        if (other := by_number.setdefault(number, own)) is not own:
            raise InputError(f"{own.folder}: is the same slice as {other.folder}; name each once")
    for number in range(count):
        if number not in by_number:
            alias = f" (or {count}/{count})" if number == 0 else ""
            raise InputError(f"merge: slice {number}/{count}{alias} is missing; name the folders of all {count}")
    return [by_number[number] for number in range(count)]
