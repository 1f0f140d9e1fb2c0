"""Which mounts can fire, and how they are put out of action."""

from sim.core.geometry import bearing_from_bow, squared_range
from sim.core.jit import rule
from sim.families.batteries.records import Battery, Battle, Mount, Unit


@rule
def can_fire(mount: Mount, ahead: float, starboard: float) -> bool:
    """Whether a mount is in action, has rounds, and trains on this bearing."""
    in_arc = trains_on(mount, ahead, starboard)
    return in_arc & (mount.rounds_left > 0) & (not mount.is_disabled)  # with no branch to mispredict


@rule
def trains_on(mount: Mount, ahead: float, starboard: float) -> bool:
    return ahead * mount.arc_ahead + starboard * mount.arc_starboard >= mount.arc_edge


@rule
def bears_on(battle: Battle, unit: Unit, enemy: Unit) -> bool:
    if unit.is_aircraft and squared_range(unit, enemy) == 0:
        return False  # or one in its own cell would hide another that is ahead
    ahead, starboard = bearing_from_bow(unit, enemy)
    for index in range(unit.arms.first_mount, unit.arms.end_mount):
        if can_fire(battle.mounts[index], ahead, starboard):
            return True
    return False


@rule
def guns_bearing(battle: Battle, battery: Battery, ahead: float, starboard: float) -> int:
    guns = 0
    for index in range(battery.first_mount, battery.end_mount):
        guns += battle.mounts[index].guns * can_fire(battle.mounts[index], ahead, starboard)
    return guns


@rule
def disable_a_mount(battle: Battle, unit: Unit, pick: float, is_deferred: bool) -> bool:
    """Put out of action the working mount that the roll `pick` falls on, if one is left."""
    mounts, working = battle.mounts, 0
    for index in range(unit.arms.first_mount, unit.arms.end_mount):
        working += not mounts[index].is_wrecked
    to_pass = int(pick * working)
    for index in range(unit.arms.first_mount, unit.arms.end_mount):
        if not mounts[index].is_wrecked:
            if to_pass == 0:
                mounts[index].is_wrecked, mounts[index].is_disabled = True, not is_deferred
                battle.batteries[mounts[index].battery].guns_always_bearing = 0
                return True
            to_pass -= 1
    return False
