"""The ships that fight as one with a given ship: her squadron, or herself alone."""

from sim.core.geometry import sight_line
from sim.core.jit import rule
from sim.core.state import NOBODY, Status
from sim.families.appraisal.records import Battle, Unit
from sim.families.sight.pairs import sees

END_ON = 0.7  # the least cosine of the angle between a line and the bearing of the enemy


@rule
def ships_with(battle: Battle, unit: Unit) -> int:
    if unit.conduct.squadron == NOBODY:
        return 1
    return battle.squadrons[unit.conduct.squadron].end_in_line - battle.squadrons[unit.conduct.squadron].first_in_line


@rule
def ship_with(battle: Battle, unit: Unit, station: int) -> Unit:
    if unit.conduct.squadron == NOBODY:
        return unit
    return battle.units[battle.lines[battle.squadrons[unit.conduct.squadron].first_in_line + station]]


@rule
def is_first_in_line(battle: Battle, unit: Unit) -> bool:
    """Of those in action, whether or not they are leaving it in this move."""
    station = 0
    while ship_with(battle, unit, station).status != Status.ACTIVE:
        station += 1
    return ship_with(battle, unit, station).place == unit.place


@rule
def is_end_on(battle: Battle, guide: Unit, enemy: Unit) -> bool:
    """Whether her line points at him, so that she would come in range long before her rear."""
    rear = battle.squadrons[guide.conduct.squadron].rear
    if rear in (NOBODY, guide.place):
        return False
    _, line_east, line_north = sight_line(battle.units[rear], guide.x_yd, guide.y_yd)
    _, east, north = sight_line(guide, enemy.x_yd, enemy.y_yd)
    return line_east * east + line_north * north > END_ON


@rule
def counts(battle: Battle, judge: Unit, ship: Unit, member: Unit) -> bool:
    """Whether `judge` reckons with this ship of the line that `member` is in."""
    is_seen = ship.status == Status.ACTIVE if ship.side == judge.side else sees(battle, judge, ship)
    return is_seen and (ship.place == member.place or not ship.is_crippled)
