"""How ships in no squadron keep together."""

import math

from sim.core.geometry import from_bow, sight_line, squared_range
from sim.core.jit import aside, rule
from sim.core.state import NOBODY, Status
from sim.core.tape import emit
from sim.families.appraisal.events import DECIDES, Decision
from sim.families.appraisal.records import Battle, Unit
from sim.families.sight.spatial_index import squared_gap


@aside
def keeps_company(battle: Battle, unit: Unit, enemy: Unit) -> bool:
    """Whether she has friends about her. If so she passes the enemy the way that most do, and never turns about alone.

    Under ballistic fire she does not spoil her aim for that.
    """
    conduct, limit = unit.conduct, unit.arms.reach_yd**2
    if conduct.squadron != NOBODY or conduct.keeps_steady or unit.arms.stronger_side:
        return False
    own_kn = all_kn = _speed_across_kn(unit, enemy)
    has_company = False
    for block in battle.blocks:
        if block.side == unit.side and squared_gap(unit, block) < limit:
            for place in range(block.first, block.end):
                friend = battle.units[battle.indexed[place]]
                if friend.place != unit.place and _is_consort(friend) and squared_range(unit, friend) < limit:
                    all_kn, has_company = all_kn + _speed_across_kn(friend, enemy), True
    is_astray = all_kn * own_kn < 0 and abs(all_kn) > unit.max_speed_kn / 2
    if is_astray and conduct.turning_to_side * all_kn <= 0:
        conduct.turning_to_side = math.copysign(1.0, all_kn)
        emit(battle, DECIDES, unit.place, Decision.KEEPS_COMPANY, enemy.place, math.nan)
    return has_company


@rule
def _is_consort(friend: Unit) -> bool:
    return friend.status == Status.ACTIVE and friend.arms.reach_yd > 0 and friend.max_speed_kn > 0


@rule
def _speed_across_kn(unit: Unit, enemy: Unit) -> float:
    """Across her line of sight to him, and positive if he is to starboard."""
    _, east, north = sight_line(unit, enemy.x_yd, enemy.y_yd)
    return from_bow(unit, east, north)[1] * unit.speed_kn
