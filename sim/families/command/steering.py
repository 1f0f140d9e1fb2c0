"""How an engaging or a withdrawing ship steers."""

import math

from sim.core.dice import Purpose, coin
from sim.core.geometry import DEAD_IN_LINE, YARDS_PER_KNOT_SECOND, from_bow, lead, rotated, sight_line, squared_range
from sim.core.jit import aside, rule
from sim.core.state import NOBODY
from sim.families.command.records import Battle, Unit
from sim.families.command.targets import is_prey
from sim.families.sight.pairs import keeps_in_sight_yd, sees


@rule
def steer(unit: Unit, east: float, north: float, speed_kn: float) -> None:
    if not unit.helm.is_ordered:
        unit.helm.ordered_east, unit.helm.ordered_north = east, north
    if not unit.helm.engines_are_ordered:
        unit.helm.ordered_speed_kn = speed_kn


@rule
def take_helm(unit: Unit) -> None:
    """She does in this move what she means to do."""
    helm = unit.helm
    helm.east, helm.north, helm.speed_kn = helm.ordered_east, helm.ordered_north, helm.ordered_speed_kn


@rule
def engage(battle: Battle, unit: Unit, enemy: Unit) -> None:
    """Steer by the cosine of the enemy's bearing from the bow: 1 closes at full speed, 0 holds, -1 opens."""
    constants = battle.constants
    range_yd, east, north = sight_line(unit, enemy.x_yd, enemy.y_yd)
    if (unit.arms.torpedoes_left and _runs_in(battle, unit, enemy)) or (
        unit.conduct.presses_torpedoes and _is_beyond_her_torpedoes(battle, unit, range_yd)
    ):
        east, north = lead(east, north, enemy, enemy.speed_kn / max(unit.max_speed_kn, 1.0))
        steer(unit, east, north, unit.max_speed_kn)
        return
    error = (range_yd - _range_to_hold(battle, unit, enemy)) * unit.conduct.bands_per_yd
    enemy_opening_kn = enemy.speed_kn * (enemy.heading_east * east + enemy.heading_north * north)
    is_shadowing = unit.conduct.shadows_at_yd > 0 and unit.conduct.chooses_range
    uses_judgement = unit.conduct.chooses_range and not is_shadowing
    if error < 0 and uses_judgement and not is_prey(battle, unit, enemy):
        error = min(max(error, (range_yd - unit.conduct.gives_ground_at_yd) * unit.conduct.bands_per_yd), 0.0)
    # Without this she would trail a running enemy at the edge of her band.
    following = constants.following_gain / max(unit.max_speed_kn, 1.0) * max(enemy_opening_kn, 0.0)
    wanted = min(max(error + following, -1.0), 1.0)
    if not unit.conduct.pursues and enemy_opening_kn > enemy.speed_kn / 2:
        wanted = min(wanted, 0.0)
    if uses_judgement:
        wanted = _as_she_judges(battle, unit, wanted, range_yd, enemy_opening_kn)
    closing = wanted if is_shadowing else min(max(wanted, unit.arms.broadside_aft), unit.arms.broadside_fore)
    if wanted == 1 and error > 0 and _goes_bows_on(battle, unit, enemy, range_yd, enemy_opening_kn):
        closing = 1.0
    elif closing > 0 and unit.conduct.is_in_line and not unit.conduct.chase_pays:
        wanted = closing = min(closing, _steepest_approach(battle, unit, enemy))
    throttle = max(wanted / closing, constants.steerage_speed) if closing > max(wanted, 0.0) else 1.0
    if (
        enemy_opening_kn < -constants.on_his_bow_cosine * enemy.speed_kn
        and abs(error) < 1
        and _keeps_company(unit, enemy)
    ):
        throttle = min(throttle, enemy.speed_kn / unit.max_speed_kn)
    sine = -math.copysign(math.sqrt(1 - closing * closing), _engaged_side(battle, unit, enemy, east, north))
    if closing < 1:
        east, north = _bearing_to_steer_by(battle, unit, enemy, range_yd)
    east, north = rotated(east, north, closing, sine)
    steer(unit, east, north, throttle * unit.max_speed_kn)


@aside
def flee(battle: Battle, unit: Unit) -> None:
    """Away from all in sight, the nearer counting for much more. Running from the nearest alone makes her zigzag."""
    away_east = away_north = 0.0
    for enemy in battle.units:
        if enemy.side != unit.side and sees(battle, unit, enemy):
            range_yd, east, north = sight_line(unit, enemy.x_yd, enemy.y_yd)
            weight = (not enemy.is_wreck) / max(range_yd, 1.0) ** 4
            away_east, away_north = away_east - weight * east, away_north - weight * north
    size = math.sqrt(away_east * away_east + away_north * away_north)
    if size > 0:
        steer(unit, away_east / size, away_north / size, unit.max_speed_kn)
    else:
        steer(unit, unit.heading_east, unit.heading_north, unit.max_speed_kn)


@rule
def _bearing_to_steer_by(battle: Battle, unit: Unit, enemy: Unit, range_yd: float) -> tuple[float, float]:
    """His bearing draws aft as she passes him, so by the present one she would close less than she meant to.

    She goes by that in mid-move. Where her guns fire once, at its end, and might not bear, she goes by that at its end.
    """
    share_of_move = 1.0 if unit.arms.has_blind_arcs and not unit.conduct.keeps_steady else 0.5
    run_yd_per_kn = min(
        YARDS_PER_KNOT_SECOND * battle.rules.move_s, range_yd / max(abs(unit.speed_kn) + abs(enemy.speed_kn), 1.0)
    )
    his_yd, own_yd = enemy.speed_kn * run_yd_per_kn * share_of_move, unit.speed_kn * run_yd_per_kn * share_of_move
    x_yd = enemy.x_yd + his_yd * enemy.heading_east - own_yd * unit.heading_east
    y_yd = enemy.y_yd + his_yd * enemy.heading_north - own_yd * unit.heading_north
    _, east, north = sight_line(unit, x_yd, y_yd)
    return east, north


@rule
def _as_she_judges(battle: Battle, unit: Unit, wanted: float, range_yd: float, opening_kn: float) -> float:
    """She edges away while she holds off. She meets one who comes on, where a turn would spoil her fire."""
    if unit.conduct.holds_off:
        return min(wanted, -battle.constants.edging_away)
    if unit.conduct.keeps_steady and opening_kn < 0 and range_yd > unit.conduct.gives_ground_at_yd:
        return min(max(wanted, -battle.constants.meets_approach * opening_kn / max(unit.max_speed_kn, 1.0)), 1.0)
    return wanted


@rule
def _goes_bows_on(battle: Battle, unit: Unit, enemy: Unit, range_yd: float, opening_kn: float) -> bool:
    """While he cannot yet reach her, or only he can. Otherwise only to catch him, and if that pays."""
    arms = unit.arms
    # She needs time to turn, and a line needs longer.
    run_yd = max(unit.max_speed_kn - opening_kn, 0.0) * YARDS_PER_KNOT_SECOND * battle.rules.move_s
    if range_yd - run_yd - length_of_line(battle, unit) > max(enemy.arms.reach_yd, arms.reach_yd):
        return True
    if range_yd > arms.reach_yd and (unit.conduct.chase_pays or enemy.arms.reach_yd > arms.reach_yd):
        return True
    cannot_gain = unit.max_speed_kn * arms.broadside_fore - battle.constants.least_chasing_gain_kn < opening_kn
    return cannot_gain and (unit.conduct.chase_pays or range_yd - run_yd > enemy.arms.reach_yd)


@rule
def length_of_line(battle: Battle, guide: Unit) -> float:
    rear = battle.squadrons[guide.conduct.squadron].rear if guide.conduct.is_in_line else NOBODY
    return 0.0 if rear == NOBODY else math.sqrt(squared_range(guide, battle.units[rear]))


@rule
def _steepest_approach(battle: Battle, guide: Unit, enemy: Unit) -> float:
    """A cosine. Any steeper, her T would be crossed: her van would be under fire while her rear was out of it."""
    return battle.constants.van_exposed * enemy.arms.reach_yd / max(length_of_line(battle, guide), 1.0) or 1.0


@rule
def _runs_in(battle: Battle, unit: Unit, enemy: Unit) -> bool:
    is_worth_it = unit.conduct.presses_torpedoes or unit.arms.is_stalking or is_prey(battle, unit, enemy)
    return is_worth_it and not unit.conduct.holds_torpedoes


@aside
def _is_beyond_her_torpedoes(battle: Battle, unit: Unit, range_yd: float) -> bool:
    """Of a battery of them, under table fire, that she has yet to use."""
    for index in range(unit.arms.first_battery, unit.arms.end_battery):
        battery = battle.batteries[index]
        if battery.is_torpedoes and not battery.rounds and range_yd > battery.reach_yd:
            return True
    return False


@rule
def _keeps_company(unit: Unit, enemy: Unit) -> bool:
    is_alongside = from_bow(unit, enemy.heading_east, enemy.heading_north)[0] > 0
    return is_alongside and enemy.speed_kn > unit.max_speed_kn / 2 > 0


@rule
def _range_to_hold(battle: Battle, unit: Unit, enemy: Unit) -> float:
    constants = battle.constants
    if unit.conduct.shadows_at_yd and unit.conduct.chooses_range:
        return unit.conduct.shadows_at_yd
    range_yd = unit.conduct.preferred_range_yd * unit.arms.range_share
    if enemy.is_crippled:
        range_yd *= constants.finishing_range
        if enemy.is_wreck and unit.arms.torpedoes_left:
            range_yd = min(range_yd, constants.sinks_wreck_at_yd)
    elif is_prey(battle, unit, enemy):
        range_yd = max(range_yd, constants.standing_off_yd)
    elif is_prey(battle, enemy, unit):
        range_yd = min(range_yd, constants.beating_off_yd)
    seen_yd = enemy.lookout.plainly_seen_yd  # the least that it can be, which will do unless it is the limit
    if range_yd > constants.kept_within_sight * seen_yd:
        seen_yd = keeps_in_sight_yd(battle, unit, enemy)
    return min(range_yd, constants.kept_within_sight * min(seen_yd, unit.conduct.open_fire_at_yd))


@rule
def _engaged_side(battle: Battle, unit: Unit, enemy: Unit, east: float, north: float) -> float:
    """Positive to keep the enemy to starboard."""
    if unit.arms.stronger_side != 0:
        return unit.arms.stronger_side
    _, starboard = from_bow(unit, east, north)
    if starboard * unit.conduct.turning_to_side < 0:
        return unit.conduct.turning_to_side
    unit.conduct.turning_to_side = 0.0
    if abs(starboard) >= battle.constants.nearly_ahead:
        return starboard
    # Either side will do. Two who both go by the sum of their speeds across the line of sight take the same course.
    across_kn = starboard * unit.speed_kn + from_bow(enemy, east, north)[1] * enemy.speed_kn
    if abs(across_kn) >= DEAD_IN_LINE:
        return across_kn
    return coin(battle.progress.day_dice, Purpose.BROADSIDE_TIE) * (enemy.side - unit.side)
