"""How a ship on a grid makes good a course that lies between two points, by steering each in turn.

On the nearest point alone she could be 22 degrees out for the whole battle, and might never close at all.
"""

from sim.core.geometry import sight_line
from sim.core.jit import aside, rule, step
from sim.core.state import NOBODY, Status
from sim.families.batteries.mounts import guns_bearing
from sim.families.command.records import Doctrine, Unit
from sim.families.tabletop.laws import ROUNDING
from sim.families.tabletop.records import Battle, CompassPoint, Piece


@step
def plot_courses(battle: Battle, _: int) -> None:
    """It comes after station keeping. A course that has been stated is left to the nearest point."""
    for unit in battle.units:
        if unit.turn != battle.progress.turn or battle.progress.tick % battle.rules.ticks_per_move:
            continue  # Her move is not about to begin.
        piece = battle.pieces[unit.place]
        piece.plotted_point, piece.cells_before_turn = NOBODY, 0.0
        is_free = unit.conduct.doctrine != Doctrine.HOLD and not unit.helm.is_ordered
        if is_free and unit.status == Status.ACTIVE and piece.pace > 0 and not (unit.is_troops or unit.is_aircraft):
            _plot_course(battle, unit, piece)
        if piece.plotted_point == NOBODY:
            piece.off_track_yd = 0.0


@rule
def starboard_of_course_yd(unit: Unit, point: CompassPoint) -> float:
    """How far a step on this point takes her from her course."""
    return point.step_east_yd * unit.helm.north - point.step_north_yd * unit.helm.east


@aside
def _plot_course(battle: Battle, unit: Unit, piece: Piece) -> None:
    """She stands on, or turns at some cell to the point beyond her course, whichever leaves her nearer her track.

    Guns fire at the end of the move, so she will stray a little to end it on the point where more of them bear.
    """
    constants, own = battle.constants, battle.compass[piece.point]
    own_yd = starboard_of_course_yd(unit, own) / own.cost
    beyond = (piece.point + (-1 if own_yd > 0 else 1)) % len(battle.compass)
    other = battle.compass[beyond]
    other_yd = starboard_of_course_yd(unit, other) / other.cost
    is_between = own_yd * other_yd < -ROUNDING and own.east * unit.helm.east + own.north * unit.helm.north > 0
    if not (is_between and own.share_of_pace and other.share_of_pace):
        return
    cells = max(int(piece.pace * battle.pacing.step_yd / battle.pacing.cell_yd + ROUNDING), 1)
    run_yd = cells * battle.pacing.cell_yd
    most_yd = constants.most_off_track * run_yd
    piece.off_track_yd = min(max(piece.off_track_yd, -most_yd), most_yd)
    own_guns, other_guns = _guns_bearing_on(battle, unit, own), _guns_bearing_on(battle, unit, other)
    masking = (own_guns - other_guns) / max(own_guns, other_guns, 1) * (constants.broadside_worth_track * run_yd) ** 2
    piece.plotted_point, least = piece.point, (piece.off_track_yd + cells * own_yd) ** 2
    for before in range(cells):
        fault = (piece.off_track_yd + before * own_yd + (cells - before) * other_yd) ** 2 + masking
        if fault < least - ROUNDING:
            piece.plotted_point, piece.cells_before_turn, least = beyond, before, fault


@rule
def _guns_bearing_on(battle: Battle, unit: Unit, point: CompassPoint) -> int:
    """Of those that reach her target, were she on this point."""
    if unit.aim.target == NOBODY:
        return 0
    enemy, guns = battle.units[unit.aim.target], 0
    range_yd, east, north = sight_line(unit, enemy.x_yd, enemy.y_yd)
    ahead, starboard = east * point.east + north * point.north, east * point.north - north * point.east
    for index in range(unit.arms.first_battery, unit.arms.end_battery):
        if range_yd <= battle.batteries[index].reach_yd:
            guns += guns_bearing(battle, battle.batteries[index], ahead, starboard)
    return guns
