"""How a line closes on a grid, where a shallow angle can be made good only by zigzags."""

import math

from sim.core.geometry import bearing_from_bow, from_bow, squared_range
from sim.core.jit import rule, step
from sim.core.state import NOBODY
from sim.core.tape import emit
from sim.families.appraisal.events import DECIDES, Decision
from sim.families.appraisal.records import Battle, Unit
from sim.families.command.orders import set_turns
from sim.families.command.records import Doctrine

ABEAM = 0.75  # the least sine of the enemy's bearing
OFF_HIS_COURSE = 0.3  # the greatest sine of the angle between them
ASTERN = -0.95  # the greatest cosine of the rear ship's


@step
def close_together(battle: Battle, _: int) -> None:
    """Once it is drawn up abeam of him it turns together, so that all its ships come in range at once."""
    for squadron in battle.squadrons:
        if squadron.chooses_turns and squadron.ships > 1 and not squadron.turns_together:
            guide = battle.units[squadron.guide]
            if _is_drawn_up(battle, guide, battle.units[squadron.rear]):
                set_turns(squadron, True)
                emit(battle, DECIDES, guide.place, Decision.TURNS_TOGETHER, guide.aim.target, math.nan)


@rule
def _is_drawn_up(battle: Battle, guide: Unit, rear: Unit) -> bool:
    if guide.conduct.doctrine != Doctrine.ENGAGE or guide.helm.is_ordered or guide.aim.target == NOBODY:
        return False
    enemy = battle.units[guide.aim.target]
    is_out_of_range = squared_range(guide, enemy) > enemy.arms.reach_yd**2
    is_straight = bearing_from_bow(guide, rear)[0] < ASTERN
    along, across = from_bow(guide, enemy.heading_east, enemy.heading_north)
    is_passing = -along * enemy.speed_kn > guide.max_speed_kn / 2  # so that she will have to turn about
    is_parallel = abs(across) < OFF_HIS_COURSE and not is_passing
    return is_out_of_range and is_straight and is_parallel and abs(bearing_from_bow(guide, enemy)[1]) > ABEAM
