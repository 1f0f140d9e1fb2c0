"""How a pilot on a grid picks among his few manoeuvres, without knowing the enemy's choice."""

import math
from typing import NamedTuple

from sim.core.dice import Purpose, roll, unit_dice
from sim.core.jit import aside, rule, step
from sim.core.state import NOBODY
from sim.families.command.records import Doctrine
from sim.families.command.steering import steer, take_helm
from sim.families.tabletop.laws import ROUNDING, most_pace
from sim.families.tabletop.records import Battle


class Place(NamedTuple):
    x_yd: float
    y_yd: float
    point: int


@step
def fly_on_a_grid(battle: Battle, index: int) -> None:
    unit = battle.units[index]
    if unit.is_aircraft and unit.conduct.doctrine == Doctrine.ENGAGE and unit.lookout.nearest != NOBODY:
        _choose_manoeuvre(battle, index, unit.lookout.nearest)
        take_helm(unit)


@aside
def _choose_manoeuvre(battle: Battle, index: int, enemy: int) -> None:
    """Try each speed and turn that is open to him against each turn that the enemy might make.

    He guesses afresh which of those is likely. With a fixed guess, two pilots repeat one pair of manoeuvres for ever.
    """
    unit, piece, pacing, points = battle.units[index], battle.pieces[index], battle.pacing, len(battle.compass)
    dice, turns, best = unit_dice(unit, battle.progress), min(pacing.turns, points // 2), -math.inf
    fastest = int(min(piece.pace + pacing.faster, most_pace(pacing, unit)))
    for pace in range(min(int(max(piece.pace - pacing.slower, pacing.least)), fastest), fastest + 1):
        for turn in range(-turns, turns + 1):
            mine = _place_after(battle, index, pace, turn)
            worth = battle.constants.pilot_hunch * roll(dice, Purpose.AIM, pace * 2 * points + turn + turns)
            for his_turn in range(-turns, turns + 1):
                his = _place_after(battle, enemy, int(battle.pieces[enemy].pace), his_turn)
                guess = 2 * roll(dice, Purpose.LOOKOUT, his_turn + turns) / (2 * turns + 1)
                worth += guess * _worth(battle, mine, his, unit.arms.reach_yd, battle.units[enemy].arms.reach_yd)
            if worth > best:
                best, goal = worth, battle.compass[(piece.point + turn) % points]
                steer(unit, goal.east, goal.north, pace * pacing.step_kn)


@rule
def _place_after(battle: Battle, index: int, pace: int, turn: int) -> Place:
    x_yd, y_yd, point = battle.units[index].x_yd, battle.units[index].y_yd, battle.pieces[index].point
    for cell in range(pace):
        if cell < abs(turn):
            point = (point + (1 if turn > 0 else -1)) % len(battle.compass)
        x_yd, y_yd = x_yd + battle.compass[point].step_east_yd, y_yd + battle.compass[point].step_north_yd
    return Place(x_yd, y_yd, point)


@rule
def _worth(battle: Battle, mine: Place, his: Place, my_reach_yd: float, his_reach_yd: float) -> float:
    constants = battle.constants
    east_yd, north_yd = his.x_yd - mine.x_yd, his.y_yd - mine.y_yd
    range_yd = math.sqrt(east_yd * east_yd + north_yd * north_yd)
    if range_yd < battle.pacing.cell_yd / 2:
        return 0.0
    my_nose, his_nose = battle.compass[mine.point], battle.compass[his.point]
    ahead = (my_nose.east * east_yd + my_nose.north * north_yd) / range_yd
    ahead_of_him = -(his_nose.east * east_yd + his_nose.north * north_yd) / range_yd
    has_shot = ahead > 1 - ROUNDING and range_yd <= my_reach_yd
    is_shot_at = ahead_of_him > 1 - ROUNDING and range_yd <= his_reach_yd
    return (
        has_shot
        - constants.pilot_fears_shot * is_shot_at
        + constants.pilot_values_facing * ahead
        - constants.pilot_values_cell * range_yd / battle.pacing.cell_yd
    )
