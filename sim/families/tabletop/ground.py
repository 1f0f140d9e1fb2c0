"""The move phase under the laws that go by the move: over open ground, squares or hexes."""

import math

from sim.core.damage import wound
from sim.core.dice import Purpose, coin, roll, unit_dice
from sim.core.geometry import DEAD_IN_LINE, from_bow, squared_range
from sim.core.jit import rule, step
from sim.core.state import NOBODY, Status
from sim.core.tape import emit
from sim.families.command.records import Doctrine, Unit
from sim.families.movement.events import ESCAPES, plot
from sim.families.movement.helm import make_way, note_the_tick
from sim.families.tabletop.courses import starboard_of_course_yd
from sim.families.tabletop.events import COLLIDES, COLLISION, RECOVERS
from sim.families.tabletop.laws import ROUNDING, most_pace, set_pace
from sim.families.tabletop.records import Battle, Law, Piece

HEXES = 6


@step
def take_places(battle: Battle, _: int) -> None:
    """Put each piece on the nearest cell, facing the nearest point, at the nearest pace."""
    pacing = battle.pacing
    for index in range(len(battle.pieces)):
        unit, piece = battle.units[index], battle.pieces[index]
        piece.pace = unit.speed_kn
        if pacing.law in (Law.STEPS, Law.DICE):
            nearest = math.floor(unit.speed_kn / pacing.step_kn + 0.5)
            piece.pace = min(max(nearest, pacing.least), most_pace(pacing, unit))
            unit.speed_kn = piece.pace * pacing.step_kn
        _set_on_the_grid(battle, unit, piece)
    battle.take_stock(0)  # Damage that a unit starts with slows it from the first move.


@step
def place_the_awaited(battle: Battle, _: int) -> None:
    """Where they will come on may have been drawn afresh."""
    for index in range(len(battle.pieces)):
        if battle.units[index].status == Status.AWAITED:
            _set_on_the_grid(battle, battle.units[index], battle.pieces[index])


@rule
def _set_on_the_grid(battle: Battle, unit: Unit, piece: Piece) -> None:
    if len(battle.compass):
        _snap_to_cell(battle, unit)
        _face(battle, unit, piece, _nearest_point(battle, unit, unit.heading_east, unit.heading_north, False))


@step
def pace_one_tick(battle: Battle, index: int) -> None:
    unit, piece, rules = battle.units[index], battle.pieces[index], battle.rules
    note_the_tick(battle, unit)
    if (battle.progress.tick - 1) % rules.ticks_per_move == 0:
        _begin_move(battle, unit, piece)
    if len(battle.compass):
        _cross_cells(battle, unit, piece)
    elif unit.is_troops:
        unit.heading_east, unit.heading_north = unit.helm.east, unit.helm.north
        unit.x_yd += unit.heading_east * piece.run_yd / rules.ticks_per_move
        unit.y_yd += unit.heading_north * piece.run_yd / rules.ticks_per_move
    else:
        make_way(battle, unit, unit.speed_kn, unit.speed_kn)


@step
def plot_pieces(battle: Battle, _: int) -> None:
    for unit in battle.units:
        plot(battle, unit, battle.pieces[unit.place].pace, 0.0)


@step
def collide(battle: Battle, _: int) -> None:
    """Two that end a move together may collide. Both roll the same dice, so the order cannot matter."""
    units, pacing, progress = battle.units, battle.pacing, battle.progress
    for index in range(len(units)):
        for other in range(index):
            one, two = units[index], units[other]
            if one.status == two.status == Status.ACTIVE and squared_range(one, two) < pacing.collision_yd**2:
                dice = unit_dice(one, progress) ^ unit_dice(two, progress)
                if roll(dice, Purpose.HIT, 0) < pacing.collision_chance:
                    _suffer_collision(battle, one, two)
                    _suffer_collision(battle, two, one)


@rule
def _suffer_collision(battle: Battle, unit: Unit, other: Unit) -> None:
    """A unit lost to a friend scores for the next side."""
    emit(battle, COLLIDES, unit.place)
    if unit.life:
        unit.last_hit_by = (other.side + (other.side == unit.side)) % len(battle.sides)
        unit.fortune.harmed_by = other.place
    wound(battle, unit, battle.pacing.collision_damage, COLLISION)
    battle.progress.needs_muster = True


@rule
def _begin_move(battle: Battle, unit: Unit, piece: Piece) -> None:
    pacing, dice, share_allowed = battle.pacing, unit_dice(unit, battle.progress), 1.0
    if len(battle.compass):
        piece.turns_left = pacing.turns
        piece.goal = piece.plotted_point
        if piece.goal == NOBODY:
            piece.goal = _nearest_point(battle, unit, unit.helm.east, unit.helm.north, not unit.helm.is_ordered)
        is_free_to_choose = unit.conduct.doctrine == Doctrine.ENGAGE and not unit.helm.is_ordered
        if is_free_to_choose and roll(dice, Purpose.REVIEW, 1) < pacing.whim:
            piece.goal = int(roll(dice, Purpose.REVIEW, 2) * len(battle.compass))
        share_allowed = battle.compass[piece.goal].share_of_pace
    if piece.is_spinning:
        piece.is_spinning = roll(dice, Purpose.SYSTEM, 0) >= pacing.spin_recovery
        if not piece.is_spinning:
            emit(battle, RECOVERS, unit.place)
        piece.pace = 0.0 if piece.is_spinning else most_pace(pacing, unit)
        unit.speed_kn, piece.run_yd, piece.turns_left = piece.pace * pacing.step_kn, piece.pace * pacing.step_yd, 0
    else:
        set_pace(battle, unit, piece, share_allowed)
    if len(battle.compass) and piece.pace == 0 and not pacing.reverses:
        _turn(battle, unit, piece)  # With no engines to back, it may still swing where it lies.
    piece.fuel -= abs(piece.pace)
    if piece.fuel < 0:
        unit.status, battle.progress.needs_muster = Status.ESCAPED, True
        emit(battle, ESCAPES, unit.place)


@rule
def _cross_cells(battle: Battle, unit: Unit, piece: Piece) -> None:
    """It may turn one point before each cell. What is left over, or overspent on a diagonal, is carried forward."""
    piece.cells_owed += abs(piece.run_yd) / battle.pacing.cell_yd / battle.rules.ticks_per_move
    is_last_tick = battle.progress.tick % battle.rules.ticks_per_move == 0
    while piece.cells_owed >= 1 - ROUNDING:
        is_last_cell = is_last_tick and piece.cells_owed - battle.compass[piece.point].cost < 1 - ROUNDING
        if piece.cells_before_turn < 0.5 or is_last_cell:
            _turn(battle, unit, piece)
        point, way = battle.compass[piece.point], math.copysign(1.0, piece.run_yd)
        unit.x_yd, unit.y_yd = unit.x_yd + way * point.step_east_yd, unit.y_yd + way * point.step_north_yd
        piece.cells_owed, piece.cells_before_turn = piece.cells_owed - point.cost, piece.cells_before_turn - point.cost
        piece.off_track_yd += way * starboard_of_course_yd(unit, point)
    _snap_to_cell(battle, unit)  # or rounding would part two pieces that share a hex


@rule
def _turn(battle: Battle, unit: Unit, piece: Piece) -> None:
    if piece.turns_left and piece.point != piece.goal:
        starboard = from_bow(unit, battle.compass[piece.goal].east, battle.compass[piece.goal].north)[1]
        if abs(starboard) < DEAD_IN_LINE:
            starboard = coin(unit_dice(unit, battle.progress), Purpose.HELM_TIE)
        _face(battle, unit, piece, (piece.point + (1 if starboard > 0 else -1)) % len(battle.compass))
        piece.turns_left -= 1
        unit.handling.turned_rad += 2 * math.pi / len(battle.compass)


@rule
def _face(battle: Battle, unit: Unit, piece: Piece, point: int) -> None:
    piece.point, unit.heading_east, unit.heading_north = point, battle.compass[point].east, battle.compass[point].north


@rule
def _nearest_point(battle: Battle, unit: Unit, east: float, north: float, must_draw: bool) -> int:
    """With `must_draw`, none that is in the eye of the wind.

    A tie goes by precedence, then to the lesser turn, and then by a coin, so that no side of the map is favoured.
    """
    nearest, most, hand = 0, -math.inf, coin(unit_dice(unit, battle.progress), Purpose.HELM_TIE)
    for index in range(len(battle.compass)):
        point = battle.compass[index]
        ahead, starboard = from_bow(unit, point.east, point.north)
        closeness = point.east * east + point.north * north
        closeness += 1e-6 * point.precedence + 1e-9 * ahead + 1e-12 * hand * starboard
        if closeness > most and (point.share_of_pace > 0 or not must_draw):
            nearest, most = index, closeness
    return nearest


@rule
def _snap_to_cell(battle: Battle, unit: Unit) -> None:
    """Hexes stand in columns, and every other column is half a hex to the north."""
    cell_yd, is_hex = battle.pacing.cell_yd, len(battle.compass) == HEXES
    column_yd = battle.compass[1].step_east_yd
    column = round(unit.x_yd / column_yd)
    offset = 0.5 * (column % 2) * is_hex
    unit.x_yd, unit.y_yd = column * column_yd, (round(unit.y_yd / cell_yd - offset) + offset) * cell_yd
