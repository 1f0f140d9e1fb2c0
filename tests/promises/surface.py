"""Lists what the `sim` on the path shows to a user's program, by using it as such a program would.

`take_snapshots.py` runs this on a release, and the tests run it on today's code.
"""

import contextlib
import csv
import inspect
import io
import json
import re
import runpy
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, get_args, get_type_hints
from unittest.mock import patch

import simpy
from pydantic import BaseModel

import sim

CASES = Path(__file__).parents[1] / "cases"
DUEL, GUNBOATS = CASES / "duel.toml", CASES / "turning-point.toml"
CONVOY = Path(__file__).parents[1] / "format_1" / "convoy.toml"
HIT = "classes.gunboat.batteries.main.bands.0.hit"
SECOND_CLASS = ("--set", 'classes.big={base="gunboat", life=2}', "--class", "gunboat", "--class", "big")
HIT_AND_ACCURACY = ("--unknown", f"{HIT}=0.1..0.9", "--unknown", "sides.blue.accuracy=0.3..1.1")
# Between them, these fill every part of an answer that may be empty. Each is named for its command, up to any hyphen.
STUDIES = {
    "run": (CONVOY, "--runs", 4),
    "compare": (DUEL, "--runs", 4, "--with", f"{HIT}=0.5", "--unknown", "duration={uniform=[30,60]}", "--worlds", 4),
    "sweep": (
        DUEL,
        "--runs",
        4,
        "--vary",
        "classes.gunboat.max_speed=5,12",
        "--vary",
        "sides.red.units.bravo.speed=0,9",
    ),
    "balance": (DUEL, "--runs", 100, "--vary", "sides.red.units.bravo.count=1..3", "--side", "blue", "--target", 0.3),
    "price": (DUEL, "--runs", 4, *SECOND_CLASS, "--matches", 50),
    "sensitivity": (DUEL, "--runs", 4, "--vary", f"{HIT}=0.1..0.9", "--samples", 16),
    "tactics": (DUEL, "--runs", 4),
    "branch": (GUNBOATS, "--runs", 200, "--run", 0, "--at", 2, "--through-time", "--with", "sides.blue.accuracy=2"),
    "branch-given": (GUNBOATS, "--runs", 20, "--given", "blue.ship.life=3@2", "--population", 200),
    "infer": (CASES / "practice.toml", "--runs", 10, "--points", 100, *HIT_AND_ACCURACY),
    "advise": (GUNBOATS, "--runs", 100, "--search", 1000, "--side", "blue", "--measure", "blue.lost", "--lower"),
    "builds": (DUEL, "--runs", 20, *SECOND_CLASS, "--set", "classes.gunboat.points=1", "--budget", 1),
}
OTHER_ANSWERS = [
    ("list", "scenarios"),
    ("list", "rules"),
    ("list", "classes"),
    ("list", "constants"),
    ("show", "standard"),
    ("show", "drake"),
]
# The keys of these tables come from the scenario or the dice.
UNLISTED = ("outcomes", "metrics", "end_reasons", "classes", "units", "batteries", "sources")
UNLISTED += (".ships", ".harmed", ".aircraft_lost")
# A scenario needs these for the package's own use. The manual does not give them.
UNPROMISED = {"Scenario.begins", "Scenario.coast", "Scenario.frame"}
# The classes that a user's program makes for itself.
CONSTRUCTED = {"plugin.Cause", "plugin.Event", "plugin.Weapon"}
REQUIRED, UNSTATED = "required", "unstated"


class Answers(NamedTuple):
    keys: dict[str, list[str]]  # what each command prints or exports
    objects: list[object]  # one of each public class


def command(*arguments):
    """What a command prints. It must succeed."""
    printed = io.StringIO()
    with patch.object(sys, "argv", ["weathergage", *map(str, arguments)]), contextlib.redirect_stdout(printed):
        try:
            runpy.run_module("sim", run_name="__main__")
        except SystemExit as ending:
            if ending.code:
                raise AssertionError(f"{arguments} ended with code {ending.code}") from None
    return printed.getvalue()


def flags():
    """Each command's flags, from its help. One that takes a value ends in `=`."""
    names = re.findall(r"^  (\w+)", command("--help").partition("Commands:")[2], re.MULTILINE)
    return {
        name: [
            flag + "=" * bool(value)
            for flag, value in re.findall(r"^  (?:-\w, )?(--[\w-]+)( \S)?", command(name, "--help"), re.MULTILINE)
        ]
        for name in names
    }


def study(name, arguments, out):
    return command(name.partition("-")[0], *arguments, "--seed", 1, "--out", out, "--json")


def answers(folder):
    """Ask every question, and store the results in `folder`."""
    printed = {name: study(name, arguments, folder / name) for name, arguments in STUDIES.items()}
    printed |= {" ".join(arguments): command(*arguments, "--json") for arguments in OTHER_ANSWERS}
    printed["show SCENARIO"] = command("show", CONVOY, "--json")
    printed["validate"] = command("validate", "coronel", "--runs", 4, "--seed", 1, "--json")
    printed["replay"] = command("replay", folder / "sweep", "--point", 0, "--json")
    command("run", DUEL, "--runs", 4, "--seed", 1, "--shard", "1/1", "--out", folder / "slice")
    printed["merge"] = command("merge", folder / "slice", "--out", folder / "whole", "--json")
    keys = {f"{name} --json": [*keys_in(json.loads(text))] for name, text in printed.items()}
    keys["advise --json"] = [key for key in keys["advise --json"] if not re.match(r"\.set\..", key)]  # the plan's own
    keys["scenario file"] = [*keys_of(sim.Scenario)]

    sheets = {
        "export": ("export", folder / "sweep", "--csv"),
        "export --by-point": ("export", folder / "sweep", "--by-point", "--csv"),
        "replay --track": ("replay", CONVOY, "--seed", 1, "--track"),
        "show --csv": ("show", "catalogue", "--csv"),
    }
    for name, arguments in sheets.items():
        command(*arguments, folder / f"{name}.csv")
        with (folder / f"{name}.csv").open(encoding="utf-8-sig") as file:
            keys[name] = next(csv.reader(file))

    held = [sim.open(folder / name).result for name in STUDIES]
    held += [sim.open(folder / "run"), sim.load(CONVOY), sim.validate(["coronel"], 4, seed=1)]

    def look_on(umpire):
        held.append(umpire)
        yield umpire.barrier

    battle = sim.replay(DUEL, seed=1, processes=[look_on])
    return Answers(keys, [*held, battle, sim.start(DUEL, seed=1)])


def keys_in(node, path=""):
    """The path to each value in some JSON. That of a list ends in `[]`, and that of a table in a dot."""
    if isinstance(node, dict):
        yield f"{path}."
        for key, value in node.items():
            yield from keys_in(value, f"{path}.{'*' if path.endswith(UNLISTED) else key}")
    elif isinstance(node, list):
        yield f"{path}[]"
        for item in node:
            if isinstance(item, dict | list):
                yield from keys_in(item, f"{path}[]")
    else:
        yield path


def keys_of(kind, path="", within=()):
    """The path to each key that a file may set, leaving out the names of entries and the places in lists."""
    if inspect.isclass(kind) and not get_args(kind) and issubclass(kind, BaseModel) and kind not in within:
        for name, field in kind.model_fields.items():
            yield (key := f"{path}.{field.alias or name}")
            yield from keys_of(field.annotation, key, (*within, kind))
    for inner in get_args(kind):
        yield from keys_of(inner, path, within)


def python_names(held):
    """Everything that can be reached from `sim` and from these objects, by the dotted name that reaches it."""
    public = {name: getattr(sim, name) for name in sim.__all__}
    found = public | {f"figures.{name}": getattr(sim.figures, name) for name in sim.figures.__all__}
    for name in sim.plugin.__all__:
        found[f"plugin.{name}"] = getattr(own := getattr(sim.plugin, name), "py_func", own)
    found |= {f"plugin.Draft.{name}": own for name, own in vars(sim.plugin.Draft).items() if not name.startswith("_")}
    classes = {kind: name for name, kind in public.items() if inspect.isclass(kind)}

    def visit(value, path, is_public=False):
        if isinstance(value, Mapping | list | tuple) and not hasattr(value, "_fields"):
            for item in value.values() if isinstance(value, Mapping) else value:
                visit(item, f"{path}[]")
        elif is_public or (type(value).__module__.startswith("sim.") and type(value) not in classes):
            # Within a scenario, only the keys of its file are promised.
            keys = type(value).model_fields if isinstance(value, BaseModel) else None
            inherited = dir(BaseModel) if keys else dir(tuple) if isinstance(value, tuple) else ()
            for name in keys if keys and not is_public else {*dir(value)} - {*inherited}:
                if not name.startswith("_") and f"{path}.{name}" not in UNPROMISED:
                    member = found[f"{path}.{name}"] = getattr(value, name)
                    if (not keys or name in keys) and not isinstance(member, simpy.Event | simpy.Environment):
                        visit(member, f"{path}.{name}")

    for value in held:
        visit(value, classes[type(value)], is_public=True)
        if isinstance(value, sim.Umpire):
            visit(value.units(), "Umpire.units()")
    return found


def arguments_of(function):
    """The default of each argument: under `positional`, in order, and under `keywords`."""
    taken = {"positional": {}, "keywords": {}}
    for name, own in inspect.signature(function).parameters.items():
        if own.kind is own.VAR_KEYWORD:
            unpacked = [kind for kind in get_args(own.annotation) if hasattr(kind, "__optional_keys__")]
            taken["keywords"] |= dict.fromkeys(get_type_hints(*unpacked) if unpacked else ["**"], UNSTATED)
        else:
            kind = "keywords" if own.kind is own.KEYWORD_ONLY else "positional"
            spelling = f"{name}/" if own.kind is own.POSITIONAL_ONLY else name
            taken[kind][spelling] = REQUIRED if own.default is own.empty else repr(own.default)
    return taken


def logged(battle, run):
    """The keys of each kind of line in a replay. `battle` is a scenario's name, and then any PATH=VALUE."""
    name, *settings = battle.split()
    scenario = sim.load(name, set=dict(setting.split("=") for setting in settings))

    def meddle(umpire):
        umpire.note("begun")
        for side, flights in scenario.flights.items():
            for flight in [*flights][:1]:
                umpire.order(f"{side}.{flight}", altitude=5000)
        yield umpire.barrier

    told = sim.replay(scenario, run, seed=1, processes=[meddle])
    lines = [(event["event"], event) for event in told.events]
    lines += [(f"{table}[]", row) for table in ("track", "lives", "torpedoes") for row in getattr(told, table)]
    return {f"{kind}.{key}" for kind, line in lines for key in line}


def metrics(scenario, variants):
    """The name of each metric of a battle, or of any of these variants."""
    swept = sim.sweep(scenario, {"variant": ["baseline", *variants]}, 1, seed=1, workers=1)
    return {name for point in swept.points for name in point.metrics}


def dotted(path):
    """A path as `--set`, `--vary` and TOML all read it."""
    return ".".join(key if re.fullmatch(r"[\w-]+", key, re.ASCII) else f'"{key}"' for key in path)
