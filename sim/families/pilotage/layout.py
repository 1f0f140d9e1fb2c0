"""Lays out the marks and the legs between them, and gives each ship a pilot."""

from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from sim.core.records import dtype_of
from sim.families.draft import Draft
from sim.families.pilotage.company import keep_company
from sim.families.pilotage.conning import con_ship, start_afloat, wreck_the_grounded
from sim.families.pilotage.courses import shape_courses
from sim.families.pilotage.passage import BERTH_OF_ROOM
from sim.families.pilotage.records import MARKS_IN_MIND, Leg, Seamark
from sim.families.tabletop.turns import measure_long_move

if TYPE_CHECKING:
    from sim.scenario.coasts.shapes import Coast


def lay_out(draft: Draft) -> None:
    coast, constants, steps = draft.scenario.coast, draft.constants, draft.steps
    if not coast:
        return
    pilots = [
        {"is_afloat": built.kind == "ship", "start_x_yd": fields["x_yd"], "start_y_yd": fields["y_yd"]}
        for fields, _, built in draft.each_ship()
    ]
    draft.add(pilots=pilots, passage_marks=MARKS_IN_MIND * len(pilots), trials=1)
    draft.add(**_seaways(coast, constants.offing_yd, constants.narrowest_channel_yd))
    steps["make_way"], steps["steam"] = steps["steam"], [con_ship]
    steps["after_orders"].insert(0, shape_courses)
    if draft.parts["lines"] or draft.parts["screens"]:
        draft.use(after_orders=keep_company)
    if draft.parts["draws"]:
        draft.use(start=start_afloat, reroll=start_afloat)
    if draft.scenario.rules.fire == "ballistic":  # Nothing else jams a helm.
        draft.use(suffer=wreck_the_grounded)
    draft.drop(time_move=measure_long_move)  # Any move may now bring a decision.


@lru_cache(maxsize=8)  # A study lays the same coast out at every point.
def _seaways(coast: "Coast", offing_yd: float, narrowest_yd: float) -> dict[str, Any]:
    from sim.scenario.coasts.seaways import legs_between, marks_off

    points, is_narrow = marks_off(coast, offing_yd, narrowest_yd)
    pairs, costs_yd = legs_between(coast, points, offing_yd, narrowest_yd)
    firsts = np.searchsorted(pairs[:, 0], np.arange(len(points) + 1))
    berths_yd = BERTH_OF_ROOM * np.minimum(np.floor(coast.distances_yd(points)), offing_yd)
    marks = np.rec.fromarrays([*points.T, berths_yd, is_narrow, firsts[:-1], firsts[1:]], dtype_of(Seamark))
    return {
        "seamarks": marks.view(np.ndarray),
        "legs": np.rec.fromarrays([pairs[:, 1], costs_yd], dtype_of(Leg)).view(np.ndarray),
        "approaches": len(points),
        "prospects": len(points) + len(pairs),
    }
