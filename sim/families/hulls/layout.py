"""Lays out hulls, deriving whatever a reference book leaves out."""

from sim.families.draft import GRADES_BELOW_REGULAR, Draft, Fields
from sim.families.hulls.foundering import forget_despair
from sim.families.hulls.harm import suffer
from sim.maths import interpolated, power
from sim.scenario.schema.classes import UnitClass
from sim.values.watching import remembered_by_reading

REFERENCE_TONS = 10_000.0


def lay_out(draft: Draft) -> None:
    if draft.scenario.rules.fire != "ballistic":
        return
    hulls = []
    for fields, ship, built in draft.each_ship():
        fields["max_speed_kn"] *= 1 - _lost_to_the_sea(draft, built)
        own = draft.parts["mounts"][fields["arms"]["first_mount"] : fields["arms"]["end_mount"]]
        mounts = sum(not mount["is_disabled"] for mount in own)
        state = {"sea_speed_kn": fields["max_speed_kn"], "assessed_life": fields["full_life"], "mounts_left": mounts}
        if own and not mounts:
            state["assessed_life"] = -1.0  # so that the first barrier finds her silenced
        hulls.append(_hull(draft, built, ship.unit.skill) | state)
    draft.add(hulls=hulls)
    draft.use(suffer=suffer, reroll=forget_despair)


def scale_of(built: UnitClass) -> float:
    """Her size in each direction, where a hull of 10,000 tons is 1."""
    return power((built.displacement or REFERENCE_TONS) / REFERENCE_TONS, 1 / 3)


def plate_worth(draft: Draft, built: UnitClass) -> float:
    """The thickness of Krupp plate that an inch of hers is worth."""
    year = built.year or draft.year
    known = (plate for plate in ("modern", "krupp", "harvey") if year >= draft.constants[f"{plate}_plate_year"])
    usual = next(known, "compound")
    return draft.constants[f"plate_worth_{built.armour.plate or usual}"]


@remembered_by_reading
def _lost_to_the_sea(draft: Draft, built: UnitClass) -> float:
    constants = draft.constants
    smallness = power(constants.small_ship_tons / (built.displacement or REFERENCE_TONS), 1 / 3)
    roughness = max(draft.scenario.weather.sea_state - constants.harmless_sea_state, 0)
    return min(constants.speed_lost_to_sea * roughness * min(smallness, constants.smallest_craft_slowing), 1.0)


@remembered_by_reading
def _hull(draft: Draft, built: UnitClass, skill: str) -> Fields:
    constants = draft.constants
    year, scale = built.year or draft.year, scale_of(built)
    hull = {
        "length_yd": (built.length or constants.usual_length_ft * scale) / 3,
        "beam_yd": (built.beam or constants.usual_beam_ft * scale) / 3,
        "height_yd": constants.usual_height_ft * scale / 3,
        "is_ashore": built.kind == "airfield",
        "sinking_s": constants.sinking_s * scale,
        "lowness": 1 / scale,
        "belt_in": plate_worth(draft, built) * (built.armour.belt or constants.deck_slope_worth * built.armour.deck),
        "deck_in": built.armour.deck,
        "flash_risk": draft.constants[f"flash_risk_{built.flash_protection}"],
        "torpedo_weakness": constants.old_hull_weakness if year < constants.modern_hull_year else 1.0,
        "neglect": power(1 + constants.damage_control_step, GRADES_BELOW_REGULAR[skill]),
        "frailty": interpolated(
            year, {constants.frailest_hull_year: 1 + constants.old_hull, constants.modern_hull_year: 1}
        ),
    }
    if built.kind == "airfield":
        hull |= {"length_yd": constants.airfield_yd, "beam_yd": constants.airfield_yd, "flash_risk": 0.0}
    return hull
