"""Lays out each ship's batteries and mounts."""

from collections.abc import Iterator
from typing import NamedTuple

from sim.core.names import name_key
from sim.families.batteries import salvos
from sim.families.batteries.arcs import arc_fields, broadside_fields
from sim.families.batteries.game_numbers import reach_of
from sim.families.batteries.keys import Battery
from sim.families.draft import Draft, Fields
from sim.scenario.schema.classes import UnitClass
from sim.scenario.schema.forces import Unit
from sim.values.memo import remembered
from sim.values.watching import remembered_by_reading

ENDLESS_ROUNDS = 2**60


class _Battery(NamedTuple):
    name: str
    fields: Fields
    mounts: list[Fields]


class _AllGuns(NamedTuple):
    batteries: list[Fields]
    mounts: list[Fields]
    spans: list[Fields]  # which of those are each ship's
    names: dict[int, tuple[str, int]]  # of each mount's battery, and its number there


def lay_out(draft: Draft) -> None:
    """A study's points share the rows of `batteries` and `mounts`, so a later family may only replace them."""
    guns = _numbered(*(_batteries_of(draft, built, ship.unit) for _, ship, built in draft.each_ship()))
    by_class: dict[str, Fields] = {}
    for (fields, ship, built), span in zip(draft.each_ship(), guns.spans, strict=True):
        if ship.unit.class_name not in by_class:
            by_class[ship.unit.class_name] = _armament(draft, built)
        fields["arms"] = by_class[ship.unit.class_name] | span | {"accuracy": ship.unit.accuracy}
    draft.add(batteries=guns.batteries, mounts=guns.mounts)
    draft.use(start=salvos.roll_first_hits, reroll=salvos.roll_first_hits)
    draft.use(score=salvos.score_mount, tally=salvos.tally_shooting)
    draft.legend.tables["mounts"] = guns.names
    draft.tickets_in_fire_phase += len(guns.mounts)


def each_battery(draft: Draft) -> Iterator[tuple[str, str, Battery]]:
    """The class, name and particulars of each battery, in the order of the battle's."""
    for _, ship, built in draft.each_ship():
        yield from ((ship.unit.class_name, name, battery) for name, battery in sorted(built.batteries.items()))


def rounds_for(guns: int, battery: Battery, unit: Unit) -> int:
    """What she has left for so many of a battery's guns."""
    if battery.rounds_per_gun is None:
        return ENDLESS_ROUNDS
    return guns * round(battery.rounds_per_gun * unit.ammunition)


@remembered
def _numbered(*ships: list[_Battery]) -> _AllGuns:
    batteries, mounts, spans, names = guns = _AllGuns([], [], [], {})
    for ship in ships:
        firsts = {"first_battery": len(batteries), "first_mount": len(mounts)}
        for battery in ship:
            first_mount = len(mounts)
            for number, mount in enumerate(battery.mounts, 1):
                names[len(mounts)] = battery.name, number
                mounts.append(mount | {"battery": len(batteries)})
            batteries.append(battery.fields | {"first_mount": first_mount, "end_mount": len(mounts)})
        spans.append(firsts | {"end_battery": len(batteries), "end_mount": len(mounts)})
    return guns


@remembered_by_reading
def _armament(draft: Draft, built: UnitClass) -> Fields:
    reaches = (reach_of(battery, draft.scenario.rules) for battery in built.batteries.values() if battery.gun_count)
    return broadside_fields(draft, built) | {"reach_yd": max(reaches, default=0.0)}


@remembered_by_reading
def _batteries_of(draft: Draft, built: UnitClass, unit: Unit) -> list[_Battery]:
    return [
        _Battery(name, _battery(draft, name, battery, unit), _mounts_of(battery, unit, name))
        for name, battery in sorted(built.batteries.items())
    ]


def _battery(draft: Draft, name: str, battery: Battery, unit: Unit) -> Fields:
    is_table = draft.scenario.rules.fire == "table"
    runs_out = is_table and battery.rounds_per_gun is not None
    always_bears = is_table and not runs_out and all(mount.width_deg == 360 for mount in battery.mounts)
    return {
        "reach_yd": reach_of(battery, draft.scenario.rules),
        "name_key": name_key(name),
        "is_melee": battery.melee,
        "is_torpedoes": battery.torpedo and is_table,
        "mounts_run_out": runs_out,
        "guns_always_bearing": battery.gun_count * (always_bears and not unit.guns_out.get(name)),
    }


def _mounts_of(battery: Battery, unit: Unit, name: str) -> list[Fields]:
    """The guns that are out of action are the last that the class lists."""
    mounts: list[Fields] = []
    working = battery.gun_count - unit.guns_out.get(name, 0)
    for mount in battery.mounts:
        arc = arc_fields(mount)
        for _ in range(mount.count):
            guns = min(mount.guns, working)
            working -= guns
            state = {"is_wrecked": not guns, "is_disabled": not guns, "name_key": name_key(name, len(mounts))}
            mounts.append(arc | state | {"guns": guns, "rounds_left": rounds_for(guns, battery, unit)})
    return mounts
