"""Notes what each ship has lost, and where the pieces of a game stand after each phase."""

from sim.core.jit import rule, step
from sim.core.state import NOBODY, Status
from sim.core.tape import emit
from sim.families.chronicle.events import HARM, MOVE_ENDS, STAND
from sim.families.chronicle.records import Battle
from sim.families.command.records import Unit


@step
def note_end_of_move(battle: Battle, _: int) -> None:
    emit(battle, MOVE_ENDS, NOBODY)


@step
def note_harms(battle: Battle, _: int) -> None:
    for unit in battle.units:
        if unit.status != Status.ACTIVE:
            continue
        noted, (guns_lost, guns) = battle.noted_harms[unit.place], _guns_lost(battle, unit)
        is_burning = is_flooding = False
        if len(battle.hulls):
            hull = battle.hulls[unit.place]
            is_burning, is_flooding = hull.burning > 0, hull.flooding + hull.leaking > 0
        is_jammed, speed_kn = battle.progress.tick < unit.emergency.jammed_until_tick, round(unit.max_speed_kn, 1)
        was = noted.max_speed_kn, noted.guns_lost, noted.is_burning, noted.is_flooding, noted.is_jammed
        if was != (speed_kn, guns_lost, is_burning, is_flooding, is_jammed):
            noted.max_speed_kn, noted.guns_lost = speed_kn, guns_lost
            noted.is_burning, noted.is_flooding, noted.is_jammed = is_burning, is_flooding, is_jammed
            emit(battle, HARM, unit.place, unit.max_speed_kn, guns_lost, guns, is_burning, is_flooding, is_jammed)


@step
def note_stands(battle: Battle, _: int) -> None:
    """The track has only the end of each move, and a game may fire half way through one, or fall back before it."""
    for unit in battle.units:
        noted = battle.noted_stands[unit.place]
        now = unit.x_yd, unit.y_yd, unit.heading_east, unit.heading_north, unit.speed_kn
        has_moved = now != (noted.x_yd, noted.y_yd, noted.east, noted.north, noted.speed_kn)
        if unit.status == Status.ACTIVE and (has_moved or not noted.is_noted):
            noted.is_noted = True
            noted.x_yd, noted.y_yd, noted.east, noted.north, noted.speed_kn = now
            pace = battle.pieces[unit.place].pace if len(battle.pieces) else 0.0
            emit(battle, STAND, unit.place, noted.x_yd, noted.y_yd, noted.east, noted.north, noted.speed_kn, pace)


@rule
def _guns_lost(battle: Battle, unit: Unit) -> tuple[int, int]:
    """And how many she had."""
    lost = guns = 0
    for index in range(unit.arms.first_mount, unit.arms.end_mount):
        mount = battle.mounts[index]
        battery = battle.batteries[mount.battery]
        if not (battery.is_melee or battery.is_torpedoes):
            lost, guns = lost + mount.guns * (mount.is_wrecked or mount.is_disabled), guns + mount.guns
    return lost, guns
