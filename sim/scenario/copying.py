"""Starts a user's scenario file from another."""

import json
from pathlib import Path

from sim.scenario.coasts.geojson import bundled_coasts
from sim.scenario.loading import load_with_variants
from sim.scenario.plugins.source import PluginFiles
from sim.scenario.reading.files import DATA, bundled, locate, read_text, read_toml
from sim.scenario.sheets.layers import SHEETS
from sim.values.errors import InputError
from sim.values.fields import FORMAT
from sim.writing import write

TEMPLATE = DATA / "template.toml"


def write_copy(source: str | None, destination: Path, plugins: PluginFiles = ()) -> None:
    """Copy a scenario, comments and all. Never write over a file."""
    path = TEMPLATE if source is None else locate("scenario", source)
    load_with_variants(path, plugins)
    if not destination.parent.is_dir():
        raise InputError(f"{destination}: there is no folder {destination.parent}; make it first, or name another")
    text = read_text(path)
    if _names_other_files(path) and path.parent.resolve() != destination.parent.resolve():
        # A copy's relative paths would lead nowhere from its new folder, so it amends the original.
        text = f"format = {FORMAT}\nbase = {json.dumps(path.resolve().as_posix(), ensure_ascii=False)}\n"
    write(destination, text, new=True)


def _names_other_files(path: Path) -> bool:
    table = read_toml(path)
    parts = [table, *table.get("variants", {}).values()]
    rulesets = {part.get("rules", {}).get("base") for part in parts}
    coasts = {land.get("file") for part in parts for land in part.get("land", {}).values()}
    return (
        SHEETS in table
        or bool(coasts - {None, *bundled_coasts()})
        or table.get("base") not in (None, *bundled("scenario"))
        or bool(rulesets - {None, *bundled("ruleset")})
    )
