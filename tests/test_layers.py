"""Imports follow the arrows in docs/background/architecture.md."""

import ast
from functools import cache

import pytest

from sim.families import FAMILIES
from tests.support import ROOT

PLAIN = {"maths", "words", "version", "markup", "writing", "forks", "values"}  # which anything may import
MAY_IMPORT = {
    "cli": {"app", "report", "study", "engine", "families", "core", "scenario", "declarations"},
    "app": {"report", "study", "engine", "families", "core", "scenario", "declarations"},
    "report": {"study", "engine", "families", "core", "scenario", "declarations"},
    "study": {"engine", "families", "core", "scenario", "declarations"},
    "engine": {"plugin", "families", "core", "scenario", "declarations"},
    "plugin": {"families", "core", "scenario", "declarations"},
    "families": {"core", "scenario", "declarations"},
    "scenario": {"declarations"},
    "declarations": set(),
    "core": set(),
} | {name: set() for name in PLAIN}


def layer_of(module):
    """A family's keys, metrics and constants lie below the scenario, with the list of families and `Metric`."""
    is_declaration = module[0] == "families" and (len(module) == 1 or module[-1] in ("keys", "metrics", "constants"))
    return "declarations" if is_declaration or module == ("core", "metrics") else module[0]


@cache
def module_at(names):
    """The longest start of a dotted name that is a module."""
    path = ROOT.joinpath("sim", *names)
    return names if path.is_dir() or path.with_suffix(".py").exists() else module_at(names[:-1])


def each_import():
    for path in (ROOT / "sim").rglob("*.py"):
        importer = path.relative_to(ROOT / "sim").with_suffix("").parts
        importer = importer[:-1] if importer[-1] == "__init__" else importer
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for root, *names in ((prefix + alias.name).split(".") for alias in node.names):
                    if root == "sim" and importer and (imported := module_at(tuple(names))):
                        yield importer, imported


@pytest.fixture(scope="module")
def imports():
    return set(each_import())


@pytest.mark.parametrize("layer", sorted(MAY_IMPORT))
def test_a_layer_imports_only_itself_and_those_below_it(imports, layer):
    assert (ROOT / "sim" / layer).with_suffix(".py").exists() or any(layer_of(one) == layer for one, _ in imports)
    allowed = MAY_IMPORT[layer] | PLAIN | {layer}
    assert not [pair for pair in imports if layer_of(pair[0]) == layer and layer_of(pair[1]) not in allowed]


def test_a_family_uses_the_rules_only_of_those_listed_before_it(imports):
    between = [
        (one, other)
        for one, other in imports
        if layer_of(one) == layer_of(other) == "families" and {one[1], other[1]} <= {*FAMILIES}
    ]
    assert between
    assert not [(one, other) for one, other in between if FAMILIES.index(other[1]) > FAMILIES.index(one[1])]
