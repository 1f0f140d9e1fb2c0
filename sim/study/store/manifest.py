"""What a folder of results says about itself: enough to tell its inputs from others, and to fight it again."""

import hashlib
import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from importlib.metadata import version
from itertools import count, filterfalse
from pathlib import Path
from typing import Any

from sim.scenario.coasts.geojson import bundled_coasts, coast_at
from sim.scenario.plugins.plugin import Plugins
from sim.scenario.plugins.stand_ins import plugins_described
from sim.scenario.reading.files import DATA, Table, bundled, folded
from sim.scenario.reading.inheritance import KeptRuleset, ruleset_file
from sim.scenario.reading.overlays import Layer, flattened
from sim.scenario.reading.provenance import changes_asked, changes_in
from sim.scenario.reading.resolving import from_layers
from sim.scenario.schema.scenario import Scenario
from sim.study.store.recorded import record_of, scenario_of
from sim.study.store.shell import command_line
from sim.values.errors import InputError, KeyPath, dotted, shown
from sim.version import RULES_VERSION

MANIFEST, FINDINGS = "manifest.json", "findings.json"
MANIFEST_FORMAT = 1
# These only say when to stop, so a folder may be resumed with others.
STOPPING_INPUTS = ("runs", "precision")
_KINDS: dict[str, Any] = {
    "model": str,
    "question": str,
    "seed": int,
    "shard": list | None,
    "failures": list,
    "arguments": dict,
}
_KINDS |= dict.fromkeys(("versions", "inputs", "scenario", "source", "figures", "rulesets"), dict)
_COAST_KEY = re.compile(r"land\.[^.]+\.file")
# A corrected citation changes no battle.
_SOURCES: Any = {
    "sources": True,
    "classes": {"__all__": {"sources": True, "batteries": {"__all__": {"gun": {"sources"}}}}},
}


def rules_version_of(manifest: Table) -> int:
    """Version 1 named its `model` by a hash of the source."""
    model = manifest["model"]
    return int(model) if model.isdecimal() and len(model) < 16 else 1


def is_current(manifest: Table) -> bool:
    return rules_version_of(manifest) == RULES_VERSION


def fingerprint(scenario: Scenario) -> str:
    """A hash of the rules version and a resolved scenario, whatever its order and wherever its ruleset was found.

    Defaults are left out, so that a release may add a key. Units are taken as they fight, too: one that spells out a
    default no longer follows her side.
    """
    how: Any = {"exclude_defaults": True, "warnings": False}
    resolved = scenario.model_dump(exclude=_SOURCES | {"variants": True}, **how)
    for side, roster in scenario.rosters.items():
        units = {name: ship.unit for name, ship in roster.items()} | scenario.flights[side]
        resolved["sides"][side]["fighting"] = {name: unit.model_dump(**how) for name, unit in units.items()}
    return hashlib.sha256(json.dumps([RULES_VERSION, resolved], sort_keys=True, default=str).encode()).hexdigest()[:16]


def new_manifest(question: str, scenario: Scenario, seed: int, **study: Any) -> Table:
    manifest = {
        "format": MANIFEST_FORMAT,
        "model": str(RULES_VERSION),
        "versions": {package: version(package) for package in ("weathergage", "numba", "numpy", "scipy")},
        "question": question,
        "seed": seed,
        **study,
        **kept_of(scenario),
    }
    return {**portable(manifest), "rulesets": rulesets_in([manifest["source"], study]), "failures": []}


def kept_of(scenario: Scenario) -> Table:
    return dict(portable(record_of(scenario) | {"changes": changes_in(scenario)}))


def read_manifest(folder: Path) -> Table:
    path = folder / MANIFEST
    if not os.path.isfile(path):  # noqa: PTH113  Path.is_file raises on a name that is too long
        within = sorted(folder.glob(f"*/{MANIFEST}")) if os.path.isdir(folder) else []  # noqa: PTH112
        mend = (
            f"name one of the folders in it, such as {within[0].parent}" if within else "name a folder that --out wrote"
        )
        raise InputError(f"{folder}: holds no {MANIFEST}; {mend}")
    damaged = InputError(f"{path}: is damaged, or is not Weathergage's; put back a sound copy, or name another folder")
    try:
        manifest: Table = json.loads(path.read_bytes())
        written_as = manifest["format"]
        is_sound = written_as == MANIFEST_FORMAT and _is_sound(manifest)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise damaged from None
    if written_as != MANIFEST_FORMAT:
        raise InputError(f"{path}: format: this release reads {MANIFEST_FORMAT}, not {shown(written_as)}")
    if not is_sound:
        raise damaged
    return manifest


def _is_sound(manifest: Table) -> bool:
    return (
        all(isinstance(manifest[key], kind) for key, kind in _KINDS.items())
        and "weathergage" in manifest["versions"]
        and bool(scenario_of(manifest).titles)
    )


def folder_at(name: str | os.PathLike[str]) -> Path:
    return Path(os.path.expanduser(name))  # noqa: PTH111  Path.expanduser raises on an unknown user


def is_folder(name: str | os.PathLike[str]) -> bool:
    """A folder may be named after its scenario. It is then meant only if it holds results."""
    # Path's own tests raise on a name that is too long.
    is_named = os.path.isdir(name) and folded(str(name)) not in bundled("scenario")  # noqa: PTH112
    return is_named or os.path.isfile(Path(name, MANIFEST))  # noqa: PTH113


def seed_in(folder: str | os.PathLike[str]) -> int | None:
    folder = folder_at(folder)
    return read_manifest(folder)["seed"] if os.path.isfile(folder / MANIFEST) else None  # noqa: PTH113


def check_rules_version(folder: Path, manifest: Table) -> None:
    if not is_current(manifest):
        raise InputError(f"{folder}: was fought under {other_rules(manifest)}; {only_readable(folder, manifest)}")


def other_rules(manifest: Table) -> str:
    return f"rules version {rules_version_of(manifest)}, and this release has version {RULES_VERSION}"


def only_readable(folder: Path, manifest: Table) -> str:
    return (
        "its results can still be read, but not replayed or extended. "
        f"To run the study afresh: {afresh_command(folder, manifest)}"
    )


def reproduce_command(folder: Path, manifest: Table, *flags: str | Path) -> str:
    plugins = (word for plugin in plugins_described(manifest) for word in ("--plugin", f"{plugin.name}.py"))
    return command_line(["reproduce", folder, *plugins, *flags])


def afresh_command(folder: Path, manifest: Table) -> str:
    """It needs no file but the plugins, and writes to a folder beside this one that does not exist yet."""
    named = folder.resolve() if folder.name in ("", "..") else folder
    names = (named.parent / f"{named.name}-afresh{f'-{number}' * (number > 1)}" for number in count(1))
    return reproduce_command(folder, manifest, "--afresh", "--out", next(filterfalse(os.path.lexists, names)))


def first_difference(held: Table, wanted: Table) -> str | None:
    """In words, what keeps the results of two manifests apart."""

    def identity(manifest: Table) -> Table:
        # A shard's slice depends on the number of runs.
        inputs = {key: value for key, value in manifest["inputs"].items() if key not in STOPPING_INPUTS}
        return {
            "rules version": rules_version_of(manifest),
            "plugins": ", ".join(plugin.stamp for plugin in plugins_described(manifest)) or "none",
            **{key: manifest[key] for key in ("question", "seed", "shard")},
            "scenario": portable(scenario_of(manifest).model_dump(exclude=_SOURCES, exclude_none=True, warnings=False)),
            **(manifest["inputs"] if manifest["shard"] else inputs),
            "rulesets": {name: manifest["rulesets"][name] for name in held["rulesets"].keys() & wanted["rulesets"]},
        }

    return next(differences(identity(held), identity(wanted)), None)


def differences(held: Any, wanted: Any, path: KeyPath = ()) -> Iterator[str]:
    if held == wanted:
        return
    if isinstance(held, list) and isinstance(wanted, list) and len(held) == len(wanted):
        held, wanted = dict(enumerate(held)), dict(enumerate(wanted))
    if isinstance(held, dict) and isinstance(wanted, dict):
        for key in held | wanted:
            yield from differences(held.get(key), wanted.get(key), (*path, key))
    else:
        yield f"{dotted(path)} is {shown(held)} there and {shown(wanted)} here"


def portable(value: Any) -> Any:
    """As JSON would give it back, with a bundled ruleset's name in place of its path on this machine."""
    if isinstance(value, Mapping):
        return {str(key): portable(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [*map(portable, value)]
    if hasattr(value, "tolist"):
        return portable(value.tolist())
    if value is None or isinstance(value, int | float):
        return value
    return Path(value).stem if str(value).startswith(str(DATA / "rulesets")) else str(value)


def rulesets_in(value: Any, is_ruleset: bool = False) -> Table:
    """The contents of each ruleset file of the user's own that `value` names under a key `rules`.

    Those of each coast that it sets by a dotted key are kept with them.
    """
    if isinstance(value, KeptRuleset):
        return {str(value): value.table}
    if isinstance(value, Mapping):
        under = [
            _coasts_in(item)
            if _COAST_KEY.fullmatch(str(key))
            else rulesets_in(item, key in ("rules", "rules.base") or (is_ruleset and key == "base"))
            for key, item in value.items()
        ]
    elif isinstance(value, list | tuple):
        under = [rulesets_in(item, is_ruleset) for item in value]
    elif is_ruleset and isinstance(value, str | os.PathLike) and folded(portable(value)) not in bundled("ruleset"):
        return {str(value): ruleset_at(value)}
    else:
        return {}
    return {name: table for found in under for name, table in found.items()}


def _coasts_in(value: Any) -> Table:
    names = value if isinstance(value, list | tuple) else [value]
    files = (
        name for name in names if isinstance(name, str | os.PathLike) and folded(str(name)) not in bundled_coasts()
    )
    return {str(name): name.table if isinstance(name, KeptRuleset) else coast_at(name) for name in files}


def ruleset_at(path: str | os.PathLike[str]) -> Table:
    return dict(portable(flattened(ruleset_file(path).layers)))


def restored(value: Any, manifest: Table) -> Any:
    """A part of a manifest, with its own copies of rulesets in place of files that may have changed or gone."""
    if isinstance(value, dict):
        return {key: restored(item, manifest) for key, item in value.items()}
    if isinstance(value, list):
        return [restored(item, manifest) for item in value]
    if isinstance(value, str) and value in manifest["rulesets"]:
        return KeptRuleset.of(value, manifest["rulesets"][value])
    return value


def scenario_in(folder: Path, manifest: Table, plugins: Plugins = ()) -> Scenario:
    """What this release makes of the folder's source."""
    return from_layers([_source(folder, manifest, manifest)], plugins_described(manifest, plugins))


def recorded_scenario(folder: Path, manifest: Table, record: Table | None = None, plugins: Plugins = ()) -> Scenario:
    """With the figures that its battles were fought with, whatever the catalogue and the rulesets now say."""
    record = record or manifest
    source = _source(folder, manifest, record)
    recorded = scenario_of(record, (source, Layer(str(folder), record["figures"])), plugins)
    # If nothing has changed, the source alone is better to amend: its classes still inherit.
    with suppress(InputError):
        today = from_layers([source], recorded._plugins)
        if all(record_of(today)[key] == record_of(recorded)[key] for key in ("scenario", "figures")):
            return today
    return recorded


def _source(folder: Path, manifest: Table, record: Table) -> Layer:
    changes = record.get("changes", {})
    # Rules version 1 did not record them, and a comparison makes its own on top of the scenario.
    if "changes" not in record or (record is manifest and manifest["question"] == "compare"):
        changes = changes | changes_asked(manifest["arguments"])
    return Layer(str(folder), restored(record["source"], manifest), folder / MANIFEST, changes=changes)
