"""Chooses the table-top parts that a battle needs. It pays nothing for the others."""

import math

from sim.core.geometry import YARDS_PER_KNOT_SECOND
from sim.core.state import Phase
from sim.families.draft import Draft
from sim.families.movement.events import plot_ships
from sim.families.movement.helm import steam_one_tick
from sim.families.sight.layout import lay_out_blocks
from sim.families.table_fire.rules import fire_by_table, land_by_table
from sim.families.tabletop import combat, courses, ground, morale, pilots, troops, turns
from sim.families.tabletop.keys import Combat
from sim.families.tabletop.pieces import Table
from sim.families.tabletop.records import TablePhase
from sim.scenario.schema.ruleset import PLAIN_PHASES
from sim.scenario.schema.scenario import Scenario


def lay_out(draft: Draft) -> None:
    _lay_out_turns(draft)
    if not _needs_pieces(draft.scenario):
        return
    rules = draft.scenario.rules
    draft.add(**Table(draft).parts())
    draft.use(start=ground.take_places)
    if draft.parts["draws"]:
        draft.use(reroll=ground.place_the_awaited)
    # The index is drawn up for the orders phase, and these rules look for enemies at other times too.
    lay_out_blocks(draft, math.inf)
    if rules.momentum.law != "rate":
        draft.drop(steam=steam_one_tick)
        draft.use(steam=ground.pace_one_tick)
    if rules.momentum.law in ("steps", "dice") and draft.is_plotted:
        draft.drop(plot=plot_ships)
        draft.steps["plot"].insert(0, ground.plot_pieces)
    if any(built.kind == "troops" for _, _, built in draft.each_ship()):
        draft.use(decide=troops.march)
    if rules.ground.grid != "open":
        kinds = {built.kind for _, _, built in draft.each_ship()}
        if "aircraft" in kinds:
            draft.use(decide=pilots.fly_on_a_grid)
        if "ship" in kinds:
            draft.use(after_orders=courses.plot_courses)
    if rules.ground.collisions.chance > 0:
        draft.parts["rules"]["queues_misses"] = True
        draft.use(after_moving=ground.collide)
    if not PLAIN_PHASES.issuperset(rules.sequence):
        draft.use(play_phase=morale.play_phase)
    if _rolls_dice(draft.scenario):
        draft.drop(fire=fire_by_table, land=land_by_table)
        draft.use(fire=combat.fire_with_dice, land=combat.land_with_dice, take_stock=combat.take_stock)


def _lay_out_turns(draft: Draft) -> None:
    rules = draft.scenario.rules
    takes_turns, is_by_cards = rules.movement != "simultaneous", rules.movement == "cards"
    fires_before_orders = "fire" in rules.sequence[: rules.sequence.index("orders")]
    first = rules.first or (() if isinstance(rules.ticket_order, str) else rules.ticket_order)
    draft.phases["melee"] = Phase.FIRE
    draft.parts["rules"]["defers_status"] = "status" in rules.sequence
    draft.add(
        table_phases=[TablePhase.__members__.get(phase.upper(), TablePhase.PLAIN) for phase in rules.sequence],
        initiatives=[{"precedence": first.index(side) if side in first else len(first)} for side in draft.side_names],
        turns={
            "is_by_cards": is_by_cards,
            "fires_by_initiative": rules.ticket_order == "initiative",
            "aims_afresh": fires_before_orders or takes_turns or rules.ground.grid != "open",
            "long_move_ticks": draft.ticks(rules.long_move),
            "yards_per_knot": rules.move * 60 * YARDS_PER_KNOT_SECOND,
        },
    )
    if takes_turns:
        draft.parts["rules"] |= {"takes_turns": True, "turns": len(draft.ships if is_by_cards else draft.side_names)}
        draft.use(before_moving=turns.deal_turns)
    if (takes_turns or rules.ticket_order == "initiative") and "initiative" not in rules.sequence:
        draft.use(time_move=turns.draw_initiative)
    if rules.long_move and not rules.ground.collisions.chance:
        draft.use(time_move=turns.measure_long_move)


def _needs_pieces(scenario: Scenario) -> bool:
    rules = scenario.rules
    has_own_phases = not PLAIN_PHASES.issuperset(rules.sequence)
    return rules.momentum.law != "rate" or has_own_phases or rules.ground.collisions.chance > 0 or _rolls_dice(scenario)


def _rolls_dice(scenario: Scenario) -> bool:
    """Whether table fire needs more than a band's chance and damage."""
    rules, classes = scenario.rules, scenario.classes.values()
    if rules.fire != "table":
        return False
    bands = [band for built in classes for battery in built.batteries.values() for band in battery.bands]
    is_elaborate = (
        rules.combat != Combat() or not PLAIN_PHASES.issuperset(rules.sequence) or rules.ground.grid != "open"
    )
    is_elaborate |= rules.movement != "simultaneous"
    has_own_numbers = any(built.save is not None for built in classes)
    has_own_numbers |= any(band.needs is not None or band.against or band.disorder for band in bands)
    return is_elaborate or has_own_numbers
