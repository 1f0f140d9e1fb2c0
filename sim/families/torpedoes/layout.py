"""Lays out each ship's tubes."""

import math

from sim.core.geometry import YARDS_PER_KNOT_SECOND
from sim.families.draft import Draft, Fields
from sim.families.torpedoes.launching import land_torpedo, work_tubes
from sim.families.torpedoes.running import reroll_warheads, run_torpedoes
from sim.scenario.schema.classes import UnitClass
from sim.values.watching import remembered_by_reading


def lay_out(draft: Draft) -> None:
    if draft.scenario.rules.fire != "ballistic":
        return
    tubes: list[Fields] = [{} for _ in draft.ships]
    torpedoes: list[Fields] = []
    # Reserves come last, so that they change no other torpedo's number in a replay.
    for fields, _, built in sorted(draft.each_ship(), key=lambda each: not each[1].unit.present):
        carried, is_destroyer = _torpedoes_of(draft, built), built.type == "destroyer"
        count = int(carried["tubes"])
        fields["arms"] |= {"torpedoes_left": count, "is_torpedo_craft": is_destroyer and count > 0}
        tubes[fields["place"]] = {
            "next_torpedo": len(torpedoes),
            "spread": count if is_destroyer else math.ceil(count / 2),
            "speed_yd_s": carried["speed"] * YARDS_PER_KNOT_SECOND,
            "range_yd": carried["range"],
            "warhead_lb": carried["warhead"],
        }
        torpedoes += [{"unit": fields["place"]}] * count
    if torpedoes:
        draft.add(tubes=tubes, torpedoes=torpedoes)
        draft.use(fire=work_tubes, after_tick=run_torpedoes, land=land_torpedo, reroll=reroll_warheads)
        draft.tickets_in_fire_phase += len(tubes)
        draft.other_tickets += len(torpedoes)


@remembered_by_reading
def _torpedoes_of(draft: Draft, built: UnitClass) -> dict[str, float]:
    """A destroyer has the period's tubes unless she says otherwise."""
    usual = {
        key: draft.constants.in_year(f"torpedo_{key}", built.year or draft.year)
        for key in ("tubes", "speed", "range", "warhead")
    }
    usual["tubes"] = round(usual["tubes"]) if built.type == "destroyer" or built.torpedoes else 0
    return usual | (built.torpedoes.model_dump(exclude_none=True) if built.torpedoes else {})
