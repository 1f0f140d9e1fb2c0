"""The subjects of a battle, each in a folder with its keys, records, layout, rules, metrics and events.

docs/guides/add-a-weapon.md shows how to write one.
"""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

# They are laid out in this order, and their steps on each hook are called in it.
FAMILIES = (
    "batteries",
    "land",
    "sight",
    "movement",
    "command",
    "start",
    "table_fire",
    "hulls",
    "torpedoes",
    "gunnery",
    "air",
    "tabletop",
    "pools",
    "appraisal",
    "illumination",
    "smoke",
    "signals",
    "couriers",
    "readiness",
    "pilotage",
    "mapless",
    "victory",
    "chronicle",
)


def modules_named(name: str) -> list[ModuleType]:
    """That module of each family that has one."""
    return [import_module(module) for family in FAMILIES if find_spec(module := f"{__name__}.{family}.{name}")]
