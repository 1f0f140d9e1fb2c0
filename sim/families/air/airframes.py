"""An aircraft's figures, from its particulars."""

import math
from operator import mul

from sim.core.geometry import YARDS_PER_KNOT_SECOND
from sim.families.air.records import Attack
from sim.families.draft import GRADES_BELOW_REGULAR, Draft, Fields
from sim.maths import cos, power, sin
from sim.scenario.schema.classes import UnitClass

# A gun counts by the square of its calibre. Four of half an inch are a firepower of 1, and one of this a rear gun of 1.
RIFLE_CALIBRE_IN = 0.303
REFERENCE_WEIGHT_LB = 7_000.0


def airframe_fields(draft: Draft, built: UnitClass, skill: str) -> Fields:
    constants = draft.constants
    best_kn, tick_s = built.max_speed or 0, draft.scenario.rules.tick * 60
    stall_kn, cruise_kn = built.flying_speeds_kn
    stated_endurance_s = (built.range or 0) / (cruise_kn * YARDS_PER_KNOT_SECOND)
    turn_deg_s = constants.fighters_turn_deg_s if built.type == "fighter" else constants.bombers_turn_deg_s
    turn_rad = min(math.radians(turn_deg_s * tick_s), math.pi)
    size = math.sqrt((built.weight or constants.usual_aircraft_weight_lb) / REFERENCE_WEIGHT_LB)
    return _gun_fields(draft, built) | {
        "sound_speed_kn": best_kn,
        "stall_kn": stall_kn,
        "cruise_kn": cruise_kn,
        "gain_kn": built.momentum.gain or constants.aircraft_gain_kn_s * tick_s,
        "loss_kn": built.momentum.loss or constants.aircraft_loss_kn_s * tick_s,
        "climb_ft_s": (built.climb or constants.usual_climb_per_knot * best_kn) / 60,
        "turn_rad": turn_rad,
        "turn_cosine": cos(turn_rad),
        "turn_sine": sin(turn_rad),
        "endurance_s": stated_endurance_s or constants.usual_endurance_h * 3600,
        "radar_yd": built.radar or 0,
        "toughness": size * (constants.aircraft_protection if built.protected else 1),
        "skill": power(1 + constants.air_skill_step, -GRADES_BELOW_REGULAR[skill]),
        "only_glides": skill == "green" or built.type == "fighter",
    }


def payload_fields(draft: Draft, built: UnitClass) -> Fields:
    fields: Fields = {}
    if bombs := built.loads.bombs:
        fields |= {"bombing": bombing_of(built), "bombs_each": bombs.count, "bomb_lb": bombs.weight}
    if torpedo := built.loads.torpedo:
        fields |= {
            "torpedo_yd_s": torpedo.speed * YARDS_PER_KNOT_SECOND,
            "warhead_lb": torpedo.warhead,
            "release_kn": torpedo.release_speed or built.flying_speeds_kn[1],
            "duds": draft.constants.torpedo_duds if torpedo.duds is None else torpedo.duds,
        }
    return fields


def bombing_of(built: UnitClass) -> Attack:
    return Attack.DIVE if built.type in ("dive-bomber", "fighter") else Attack.LEVEL


def _gun_fields(draft: Draft, built: UnitClass) -> Fields:
    constants = draft.constants
    fixed = [gun for gun in built.guns if not gun.flexible]
    weights = [gun.count * gun.calibre * gun.calibre for gun in fixed]
    seconds = [(gun.rounds or constants.usual_aircraft_rounds) / constants.aircraft_rounds_a_second for gun in fixed]
    rear_guns = math.fsum(gun.count * power(gun.calibre / RIFLE_CALIBRE_IN, 2) for gun in built.guns if gun.flexible)
    bursts_s = max(math.fsum(map(mul, seconds, weights)) / math.fsum(weights), constants.least_bursts_s) if fixed else 0
    return {"firepower": math.sqrt(math.fsum(weights)), "rear_guns": math.sqrt(rear_guns), "full_bursts": bursts_s}
