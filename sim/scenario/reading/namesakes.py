"""A user's class that has the name of a catalogue class: whether it amends that one, and what it gets unawares."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sim.scenario.reading.files import Table, catalogue
from sim.scenario.reading.kept import first_classes
from sim.scenario.reading.overlays import Layer, flattened, merged
from sim.values.errors import BadKeyError, dotted
from sim.values.memo import remembered

_NOT_FIGURES = ("title", "sources", "kind", "afresh")
_MEND = "Give it `afresh = true` to inherit nothing, or `afresh = false` if that is what you mean"


def starts_afresh(name: str, own: Table) -> bool:
    """Whether the scenario's class takes nothing from the catalogue's class of that name.

    A name that came into the catalogue after its first release may have been the user's before. So there a table is
    her own if it would load without the catalogue: if it is whole, or has a base, or is the base of another.
    """
    table = own.get(name)
    if not isinstance(table, dict):
        return False
    if "afresh" in table or name in first_classes():
        return table.get("afresh") is True
    return is_whole(table) or any(isinstance(other, dict) and other.get("base") == name for other in own.values())


def over_catalogue(own: Table) -> Table:
    """Every class that a scenario can name, with its `base` not yet followed."""
    known = catalogue()["classes"]
    return known | {
        name: _amended(known[name], table) if name in known and not starts_afresh(name, own) else table
        for name, table in own.items()
    }


@remembered
def _amended(theirs: Table, own: Any) -> Any:
    amended = merged(theirs, own)
    for name, battery in _batteries(_table(own)).items():
        if _table(_table(battery).get("gun")).get("afresh") is True:
            amended["batteries"] = amended["batteries"] | {name: amended["batteries"][name] | {"gun": battery["gun"]}}
    return amended


def lineage(name: str, known: Table) -> list[str]:
    """A class and its ancestors, nearest first."""
    names = [name]
    while (base := known[names[-1]].get("base")) and base not in names:
        names.append(base)
    return names


def is_whole(table: Table) -> bool:
    """Whether a class's table, as written, says enough to stand with no catalogue class under it."""
    moves = table.get("kind") == "airfield" or not table.keys().isdisjoint({"max_speed", "max_pace"})
    has_life = table.get("kind") in ("aircraft", "airfield") or "life" in table or {"type", "displacement"} <= {*table}
    return "base" in table or (moves and has_life)


def unawares(name: str, layers: Sequence[Layer]) -> str | None:
    """What a class that reads as the user's own takes from the catalogue's class of that name, in words."""
    theirs = catalogue()["classes"].get(name)
    if theirs is None or starts_afresh(name, classes_in(layers)):
        return None
    own = classes_in([layer for layer in layers if not layer.is_bundled]).get(name)
    if not isinstance(own, dict) or "afresh" in own or not is_whole(own):
        return None
    # A speed and a life, set on the command line or over a bundled battle's class, are an adjustment.
    is_adjusted = not is_filed(name, layers) or name in classes_in([layer for layer in layers if layer.is_bundled])
    if is_adjusted and "base" not in own and not any("mounts" in _table(b) for b in _batteries(own).values()):
        return None
    taken = [f"batteries.{battery}" for battery in _batteries(theirs) if battery not in _batteries(own)]
    taken += [
        f"batteries.{battery}.{key}"
        for battery, table in _batteries(own).items()
        for key in _lacked(_table(table), _batteries(theirs).get(battery, {}))
    ]
    taken += [key for key in _lacked(own, theirs) if key != "batteries"]
    if theirs.get("kind", "ship") != "ship" and "kind" not in own:
        taken.append("kind")
    if not taken:
        return None
    return (
        f"`{dotted(('classes', name))}` has the name of the catalogue's {theirs.get('title', name)}, and so inherits "
        f"its {', '.join(taken)}. {_MEND}"
    )


def guns_unawares(name: str, own: Table, under: Table) -> Iterator[str]:
    """Each gun that is written whole, and yet keeps figures of the one that it replaces in the class `under`."""
    for battery_name, battery in _batteries(own).items():
        gun, theirs = (_table(table.get("gun")) for table in (battery, _batteries(under).get(battery_name, {})))
        is_new = {"calibre", "max_range"} <= gun.keys() and gun.keys().isdisjoint({"base", "afresh"})
        if is_new and (taken := _lacked(gun, theirs)):
            yield (
                f"`{dotted(('classes', name, 'batteries', battery_name, 'gun'))}` is laid over "
                f"{theirs.get('title', 'the gun that the class had')}, and so inherits its {', '.join(taken)}. {_MEND}"
            )


@contextmanager
def explaining_namesakes(layers: Sequence[Layer]) -> Iterator[None]:
    """A fault in a class may lie in what it took from the catalogue."""
    try:
        yield
    except BadKeyError as error:
        if error.path[:1] in (("classes",), ("rules",), ("sides",)):
            names = [*error.path[1:2], *classes_in(layers)] if error.path[0] == "classes" else [*classes_in(layers)]
            for taken in filter(None, (unawares(str(name), layers) for name in names)):
                raise BadKeyError(error.path, f"{error.problem}. Note that {taken}") from None
        raise


def _lacked(own: Table, theirs: Table) -> list[str]:
    return [key for key in theirs if key not in own and key not in _NOT_FIGURES]


def is_filed(name: str, layers: Sequence[Layer]) -> bool:
    """Whether a file or a sheet writes of the class, and not only a variant or a setting."""
    return any(layer.file and name in _table(layer.table.get("classes")) for layer in layers)


def classes_in(layers: Sequence[Layer]) -> Table:
    return flattened(layer._replace(table=_table(layer.table.get("classes"))) for layer in layers)


def _batteries(unit_class: Table) -> Table:
    return _table(unit_class.get("batteries"))


def _table(value: Any) -> Table:
    return value if isinstance(value, dict) else {}
