"""Finding an attack's case in its charts, from the state of the battle."""

import math

from sim.core.damage import SLIVER
from sim.core.jit import aside, rule
from sim.core.state import NOBODY, Status
from sim.families.batteries.mounts import guns_bearing
from sim.families.command.records import Unit
from sim.families.pools.records import IMMUNE, Battle, Chart, Gauge, Plan, Standing
from sim.families.table_fire.rules import band_at
from sim.families.tabletop.combat import modifiers_met
from sim.scenario.dice.profiles import Reading


@rule
def plan_of(battle: Battle, battery: int, band: int, target: int) -> Plan:
    return battle.attack_plans[
        battle.arms[battery].first_plan + band * battle.game.profiles + battle.rollers[target].profile
    ]


@aside
def case_in(battle: Battle, chart: Chart, firer: int, battery: int, target: int, guns: int) -> int:
    place = 0
    for index in range(chart.first_gauge, chart.end_gauge):
        gauge = battle.gauges[index]
        step = min(max(_read(battle, gauge, firer, battery, target, guns), gauge.least), gauge.most) - gauge.least
        place = place * (gauge.most - gauge.least + 1) + step
    return battle.cases[chart.first_case + place]


@rule
def standing_of(battle: Battle, first_standing: int, unit: Unit) -> Standing:
    """By her life as it is now, since hits are shared out one by one."""
    return battle.standings[first_standing + battle.rollers[unit.place].first_life + points_in(unit.life) - 1]


@rule
def can_hit(battle: Battle, battery: int, enemy: Unit) -> bool:
    return standing_of(battle, battle.attacks[battle.arms[battery].attack].first_standing, enemy).rank != IMMUNE


@rule
def points_in(life: float) -> int:
    """Whole points, rounded up, and at least 1."""
    return max(math.ceil(life * (1 - SLIVER)), 1)


@aside
def expected_of_attack(battle: Battle, unit: Unit, battery: int, enemy: Unit, range_yd: float) -> float:
    """The life that each gun of her broadside may be expected to take, with the two as they now are."""
    own = battle.batteries[battery]
    guns = max(guns_bearing(battle, own, unit.arms.broadside_ahead, unit.arms.broadside_starboard), 1)
    plan = plan_of(
        battle, battery, band_at(battle, battery, range_yd * range_yd) - battle.first_bands[battery], enemy.place
    )
    if not (can_hit(battle, battery, enemy) and case_in(battle, plan.leave, unit.place, NOBODY, enemy.place, guns)):
        return 0.0
    throw = battle.throws[case_in(battle, plan.throws, unit.place, NOBODY, enemy.place, guns)]
    upset = battle.constants.worth_of_upset * throw.upsets * enemy.full_life
    return (throw.mean_damage + throw.finishes * enemy.life + upset) / guns


@rule
def _read(battle: Battle, gauge: Gauge, firer: int, battery: int, target: int, guns: int) -> int:
    """With no `battery` it is a commander's estimate, which leaves out modifiers."""
    if gauge.reading == Reading.LIFE:
        return _points_of(battle, battle.units[firer])
    if gauge.reading == Reading.TARGET_LIFE:
        return _points_of(battle, battle.units[target])
    if gauge.reading == Reading.GUNS:
        return guns
    if gauge.reading == Reading.ROUND:
        return _round(battle)
    if gauge.reading == Reading.MODIFIER:
        return 0 if battery == NOBODY else modifiers_met(battle, firer, target, battle.batteries[battery].is_melee)[0]
    total, side = 0, battle.units[firer].side
    for unit in battle.units:
        is_in_action = unit.status == Status.ACTIVE and (unit.life > 0 or battle.rules.defers_status)
        if is_in_action and (unit.side == side) == (gauge.reading == Reading.OWN_TOTAL):
            total += battle.weights[
                gauge.first_weight + battle.rollers[unit.place].first_life + _points_of(battle, unit) - 1
            ]
    return total


@rule
def _points_of(battle: Battle, unit: Unit) -> int:
    return points_in(unit.standing_life if battle.rules.defers_status else unit.life)


@rule
def _round(battle: Battle) -> int:
    """Counted from 1, whether the sequence has units fire before they move or after."""
    return (battle.progress.tick - battle.rounds[battle.progress.phase].ticks_gone) // battle.rules.ticks_per_move + 1
