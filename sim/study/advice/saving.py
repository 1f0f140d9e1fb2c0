"""Writes a scenario that has been given a plan, as one file."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from sim.scenario.reading.files import DATA
from sim.scenario.reading.inheritance import ruleset_layers
from sim.scenario.reading.overlays import flattened, merged
from sim.scenario.schema.scenario import Scenario
from sim.values.errors import InputError, printable
from sim.values.fields import FORMAT
from sim.writing import check_writable, write


def check_savable(path: str | os.PathLike[str]) -> None:
    """Raise what `save` would, before any battle is fought."""
    path = Path(os.path.expanduser(path))  # noqa: PTH111  Path's own methods raise on an odd name
    if path.suffix.lower() != ".toml":
        raise InputError(f"--save: {path} is to be a scenario; end its name with .toml")
    if os.path.lexists(path):
        raise InputError(f"--save: {path} exists already, and is left as it was; name another file")
    if not os.path.isdir(path.parent):  # noqa: PTH112
        raise InputError(f"--save: cannot write {path}; name a file in a folder that exists")
    check_writable(path)


def save(scenario: Scenario, remarks: Iterable[str], path: str | os.PathLike[str]) -> None:
    """It holds its bases, sheets and coasts and any ruleset of the user's, so it needs none of their files."""
    import tomlkit

    check_savable(path)
    table: dict[str, Any] = {"format": FORMAT} | _with_own_rules(flattened(scenario._layers))
    # One that names another ruleset could not take back the rules that are written out here.
    if variants := {name: own for name, own in table.pop("variants", {}).items() if "base" not in own.get("rules", {})}:
        table["variants"] = variants
    if scenario.plugins:
        table["plugins"] = [plugin.name for plugin in scenario._plugins]
    comments = "".join(f"# {printable(remark)}\n" for remark in remarks)
    write(path, f"{comments}\n{tomlkit.dumps(_as_toml(table))}", new=True)


def _with_own_rules(table: dict[str, Any]) -> dict[str, Any]:
    """A bundled ruleset goes by its name, and the user's own are written out over it."""
    if "base" not in table.get("rules", {}):
        return table
    layers = ruleset_layers(table)
    bundled = [layer.file for layer in layers if layer.file and layer.file.is_relative_to(DATA)]
    rules = merged(flattened(layers[len(bundled) :]).get("rules", {}), table["rules"])
    return table | {"rules": rules | {"base": bundled[-1].stem if bundled else None}}


def _as_toml(value: Any, is_in_list: bool = False) -> Any:
    """With no key that is unset, and with each order on a line of its own."""
    import tomlkit

    if isinstance(value, Mapping):
        table = {key: _as_toml(item, is_in_list) for key, item in value.items() if item is not None}
        if not is_in_list:
            return table
        (inline := tomlkit.inline_table()).update(table)
        return inline
    if isinstance(value, list | tuple):
        (items := tomlkit.array()).extend([_as_toml(item, True) for item in value])
        return items.multiline(not is_in_list and any(isinstance(item, Mapping) for item in value))
    return value
