"""Lays out where each ship starts, and how she handles."""

import math

from sim.core.geometry import YARDS_PER_KNOT_SECOND
from sim.families.draft import Draft, Fields
from sim.families.movement.events import plot_ships
from sim.families.movement.helm import steam_one_tick
from sim.scenario.schema.classes import UnitClass
from sim.scenario.schema.roster import compass_vector
from sim.values.spreads import nominal
from sim.values.watching import remembered_by_reading


def lay_out(draft: Draft) -> None:
    rules, fastest_kn = draft.scenario.rules, _fastest_kn(draft, 0.0)
    alike: dict[tuple[str, float], Fields] = {}
    for fields, ship, built in draft.each_ship():
        unit = ship.unit
        if (unit.class_name, unit.worn) not in alike:
            alike[unit.class_name, unit.worn] = _handling(draft, built, fields["max_speed_kn"])
        speed_kn = min(rules.speed_kn(unit.speed, unit.pace), fields["max_speed_kn"])
        fields |= station_fields(ship.position_yd, nominal(unit.heading), speed_kn)
        fields["handling"] = alike[unit.class_name, unit.worn]
        fastest_kn = max(fastest_kn, fields["handling"]["fastest_kn"] * unit.present)
    draft.parts["progress"]["fastest_ship_kn"] = fastest_kn
    draft.add(momentum={"turn_speed": rules.momentum.turn_speed, "astern_speed": rules.momentum.astern_speed})
    draft.use(steam=steam_one_tick)
    if draft.is_plotted:
        draft.use(plot=plot_ships)


def station_fields(position_yd: tuple[float, float], heading_deg: float, speed_kn: float) -> Fields:
    """Where a ship or a flight starts, and how she is moving."""
    east, north = compass_vector(heading_deg)
    course = {"east": east, "north": north, "speed_kn": speed_kn}
    return {
        "x_yd": position_yd[0],
        "y_yd": position_yd[1],
        "heading_east": east,
        "heading_north": north,
        "speed_kn": speed_kn,
        "helm": course | {f"ordered_{name}": value for name, value in course.items()},
    }


@remembered_by_reading
def _handling(draft: Draft, built: UnitClass, max_speed_kn: float) -> Fields:
    constants = draft.constants
    rates = draft.scenario.rules.momentum.model_dump() | built.momentum.model_dump(exclude_none=True)
    by_length_yd = built.length and constants.tactical_diameter_lengths * built.length / 3
    radius_yd = (built.tactical_diameter or by_length_yd or constants.usual_tactical_diameter_yd) / 2
    return {
        "gain_kn": rates["gain"],
        "loss_kn": rates["loss"],
        "backing_kn": rates["backing"],
        "turn_loss_kn": rates["turn_loss"],
        "most_loss_kn": max(rates["loss"], rates["backing"], rates["turn_loss"]),
        "fastest_kn": _fastest_kn(draft, max_speed_kn),
        "turn_radius_yd": radius_yd,
        "turn_rad_per_knot": draft.tick_s * YARDS_PER_KNOT_SECOND / radius_yd,
    }


def _fastest_kn(draft: Draft, max_speed_kn: float) -> float:
    """A pace may be a diagonal, or a six on every die."""
    rules = draft.scenario.rules
    if rules.momentum.law not in ("steps", "dice"):
        return max_speed_kn
    longest_yd = rules.step_yd * (6 if rules.momentum.law == "dice" else math.sqrt(2))
    paces = max(max_speed_kn / rules.step_kn, rules.momentum.least)
    return paces * longest_yd / (rules.move * 60 * YARDS_PER_KNOT_SECOND)
