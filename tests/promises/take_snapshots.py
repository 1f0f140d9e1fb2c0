"""Records what a release offers, and a folder of each question, for the tests to hold later code to.

Run it once, from the release's own checkout:

PYTHONPATH=CHECKOUT python tests/promises/take_snapshots.py tests/promises/VERSION
"""

import contextlib
import inspect
import json
import shutil
import sys
import tempfile
import tomllib
from collections import defaultdict
from pathlib import Path

import surface

import sim

DATA = Path(sim.__file__).parent / "data"
# The keys under each of these are names that the data chose, and not the schema.
NAMED = {"sides", "units", "squadrons", "classes", "batteries", "terms", "history", "sources", "against"}
NAMED |= {"land", "zones", "attacks", "values"}
# Between them these show nearly every kind of event. A short battle needs many runs to show its rare ones.
RUNS_WATCHED = {
    "midway": 1,
    "dogger-bank": 2,
    "falklands": 1,
    "savo": 1,
    "brigade-attack": 10,
    "scouts-over-the-lines rules.ground.collisions.chance=0.5 rules.ground.collisions.within=100": 20,
}
EXPERIMENTS = Path(__file__).resolve().parents[2] / "experiments"
PLUGINS = EXPERIMENTS / "plugins"
# A folder of each question, and one for each kind of scenario that a manifest keeps in its own way.
FOLDERS = surface.STUDIES | {
    "run": (surface.DUEL, "--runs", 4),
    "run-coast": ("guadalcanal", "--runs", 4),
    "run-dice": (EXPERIMENTS / "games" / "pooled-hits.toml", "--runs", 4),
    "run-plugin": (PLUGINS / "ranging.toml", "--runs", 4, "--plugin", PLUGINS / "ranging.py"),
}


def keep_folders(folder):
    """They are fought beside copies of their files, so that no manifest holds a path of this machine."""
    folder.mkdir()
    for file in {own for arguments in FOLDERS.values() for own in arguments if isinstance(own, Path)}:
        shutil.copy(file, folder)
    with contextlib.chdir(folder):
        for name, arguments in FOLDERS.items():
            surface.study(name, [own.name if isinstance(own, Path) else own for own in arguments], name)
            Path(name, ".lock").unlink(missing_ok=True)
        for plugin in Path().glob("*.py"):  # A folder must open without it.
            plugin.unlink()


def interface():
    with tempfile.TemporaryDirectory() as folder:
        keys, held = surface.answers(Path(folder))
        names = surface.python_names(held)
    members = defaultdict(list)
    for holder, _, name in sorted(name.rpartition(".") for name in names):
        members[holder].append(name)
    return {
        "members": members,
        "calls": {
            name: surface.arguments_of(own)
            for name, own in sorted(names.items())
            if inspect.isroutine(own) or name in surface.CONSTRUCTED
        },
        "flags": surface.flags(),
        "keys": {name: sorted({*own}) for name, own in keys.items()},
        "logs": logs(),
    }


def logs():
    """Each key of a replay's lines, under the first battle that shows it."""
    chosen, known = {}, set()
    for battle, runs in RUNS_WATCHED.items():
        chosen[battle] = sorted({key for run in range(runs) for key in surface.logged(battle, run)} - known)
        known.update(chosen[battle])
    return chosen


def bundled():
    catalogue = [tomllib.loads(path.read_text(encoding="utf-8")) for path in sorted(DATA.glob("catalogue/*.toml"))]
    scenarios, probes = listed("scenarios"), Probes()
    variants = {name: [*sim.load(name).variants] for name in scenarios}
    classes = {
        name: probes.into({"classes": {name: shown(name)}}, surface.DUEL)["classes"][name] for name in listed("classes")
    }
    battles = {name: probes.into(shown(name), name) for name in scenarios}
    for name in scenarios:
        for variant in variants[name]:
            if added := probes.into(shown(name, "--variant", variant), name, variant=variant):
                battles[f"{name} {variant}"] = added
    hosts = {rules: next(name for name in scenarios if loads(name, rules=rules)) for rules in listed("rules")}
    return {
        "battles": battles,
        "variants": variants,
        "metrics": {name: metrics(name, variants[name]) for name in scenarios},
        "rulesets": {
            f"{name} {rules}": Probes().into({"rules": shown(rules)}, name, rules=rules)
            for rules, name in hosts.items()
        },
        "classes": classes,
        "guns": {"names": [name for table in catalogue for name in table.get("guns", {})]},
        "constants": tomllib.loads((DATA / "constants.toml").read_text(encoding="utf-8"))["fitted"],
    }


class Probes:
    """Picks the few settings that stand for every path.

    A path is a place, such as a ship or the last item of a list, and then keys of the schema. So it is enough to try
    one setting in each place, and each key of the schema once.
    """

    def __init__(self):
        self._keys, self._places = set(), set()

    def into(self, table, scenario, **amendments):
        """A part of `table` that loads as settings of `scenario`. An item of a list is under its number."""
        chosen, tree = {}, {}
        for path, value in leaves(table):
            named = [key.isdecimal() or parent in NAMED for parent, key in zip(("", *path), path, strict=False)]
            keys = tuple("*" if is_named else key for key, is_named in zip(path, named, strict=True))
            place = path[: max((depth + 1 for depth, is_named in enumerate(named) if is_named), default=0)]
            is_new = keys not in self._keys or not {(surface.DUEL, place), (scenario, place)} & self._places
            setting = {surface.dotted(path): value}
            if is_new and loads(scenario, set=chosen | setting, **amendments):
                chosen |= setting
                self._keys.add(keys)
                self._places.add((scenario, place))
                node = tree
                for key in path[:-1]:
                    node = node.setdefault(key, {})
                node[path[-1]] = value
        return tree


def leaves(node, path=()):
    """Each value, in a list's last item only. Variants are promised by name, and what a source `covers` may shrink."""
    if isinstance(node, dict):
        for key, value in node.items():
            if key not in ("variants", "covers", "base"):
                yield from leaves(value, (*path, key))
    elif isinstance(node, list):
        yield from leaves(node[-1], (*path, str(len(node) - 1))) if node else ()
    elif node != "":
        yield path, "text" if path[-1] in ("title", "source") else node


def metrics(scenario, variants):
    """The names of a battle and its variants. Under each set of endings come all the beginnings that take them."""
    endings, beginnings = defaultdict(set), defaultdict(list)
    for beginning, dot, ending in (name.rpartition(".") for name in surface.metrics(scenario, variants)):
        endings[beginning + dot].add(ending)
    for beginning, own in sorted(endings.items()):
        beginnings[" ".join(sorted(own))].append(beginning)
    return beginnings


def listed(shelf):
    return [entry["name"] for entry in json.loads(surface.command("list", shelf, "--json"))]


def shown(*arguments):
    return json.loads(surface.command("show", *arguments, "--json"))


def loads(scenario, **amendments):
    try:
        sim.load(scenario, **amendments)
    except sim.InputError:
        return False
    return True


def write(path, snapshot):
    """JSON, with a line for each entry of each part."""

    def text(value):
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))

    parts = (
        f"{text(name)}:{{\n" + ",\n".join(f"{text(key)}:{text(value)}" for key, value in part.items()) + "\n}"
        for name, part in snapshot.items()
    )
    path.write_text("{" + ",\n".join(parts) + "}\n", encoding="utf-8")


if __name__ == "__main__":
    release = Path(sys.argv[1])
    release.mkdir()
    write(release / "interface.json", interface())
    write(release / "bundled.json", bundled())
    keep_folders(release / "folders")
