"""How a line is handled on a grid, where a shallow angle can be made good only by zigzags.

In succession each ship would mask her guns at each of the guide's turns, and the van would come in range alone.
"""

import math

from sim.core.dice import Purpose, coin, unit_dice
from sim.core.geometry import DEAD_IN_LINE, sight_line
from sim.core.jit import rule, step
from sim.core.state import NOBODY
from sim.core.tape import emit
from sim.families.appraisal.events import DECIDES, Decision
from sim.families.appraisal.records import Battle, Unit
from sim.families.command.orders import guide_of, set_turns
from sim.families.command.records import Doctrine, Squadron


@step
def deploy_lines(battle: Battle, _: int) -> None:
    """With an enemy in sight a line turns together, square to his bearing. This comes before station keeping."""
    for number in range(len(battle.squadrons)):
        squadron, place = battle.squadrons[number], guide_of(battle, number)
        if place == NOBODY or not _is_left_to_commander(squadron, battle.units[place]):
            continue
        guide = battle.units[place]
        if not squadron.turns_together:
            set_turns(squadron, True)
            emit(battle, DECIDES, guide.place, Decision.TURNS_TOGETHER, guide.aim.target, math.nan)
        elif squadron.rear != NOBODY:
            _square_line(battle, squadron, guide)
            _wait_for_rear(battle, squadron, guide)


@rule
def _is_left_to_commander(squadron: Squadron, guide: Unit) -> bool:
    is_line = squadron.end_in_line - squadron.first_in_line > 1 and squadron.ships != 1 and not guide.is_troops
    is_free = squadron.chooses_turns and squadron.follows == NOBODY and not guide.helm.is_ordered
    return is_line and is_free and guide.conduct.doctrine == Doctrine.ENGAGE and guide.aim.target != NOBODY


@rule
def _square_line(battle: Battle, squadron: Squadron, guide: Unit) -> None:
    """So that all its ships are at one range. They take station on the side of the guide where they now are."""
    enemy, rear = battle.units[guide.aim.target], battle.units[squadron.rear].conduct
    _, east, north = sight_line(guide, enemy.x_yd, enemy.y_yd)
    across = rear.station_east * north - rear.station_north * east
    is_tied = abs(across) < DEAD_IN_LINE
    side = coin(unit_dice(guide, battle.progress), Purpose.HELM_TIE) if is_tied else math.copysign(1.0, across)
    for place in range(squadron.first_in_line, squadron.end_in_line):
        conduct = battle.units[battle.lines[place]].conduct
        conduct.station_east, conduct.station_north = side * north, -side * east


@rule
def _wait_for_rear(battle: Battle, squadron: Squadron, guide: Unit) -> None:
    """At her best speed the rest could never draw level. She eases it while she is out of his reach."""
    enemy, rear = battle.units[guide.aim.target], battle.units[squadron.rear]
    range_yd, rear_yd = sight_line(guide, enemy.x_yd, enemy.y_yd)[0], sight_line(rear, enemy.x_yd, enemy.y_yd)[0]
    if (
        range_yd > enemy.arms.reach_yd
        and rear_yd - range_yd > squadron.spacing_yd
        and not guide.helm.engines_are_ordered
    ):
        guide.helm.speed_kn = min(guide.helm.speed_kn, battle.constants.deploying_speed * guide.max_speed_kn)
