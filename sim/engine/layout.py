"""Lays a scenario out as the records that the rules work on: first the core's, and then each family's."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from sim.core.barrier import report_tickets
from sim.core.battle import Battle
from sim.core.constants import Constants
from sim.core.events import Legend
from sim.core.metrics import Metric
from sim.core.names import Declared, Known, name_key
from sim.core.parts import Part, Steps, declared_parts
from sim.core.records import DeclarationError
from sim.core.state import Phase, Status
from sim.engine.assistant import compile_missing
from sim.engine.packing import packed
from sim.engine.results import Column, Results, terms_of_columns
from sim.families import modules_named
from sim.families.batteries.game_numbers import life_of
from sim.families.constants import declared_constants
from sim.families.draft import Draft, Fields, LaterOrder
from sim.scenario.metrics import columns_of, totals_of
from sim.scenario.schema.forces import Unit
from sim.scenario.schema.scenario import Scenario
from sim.values.memo import remembered
from sim.values.spreads import nominal

TAPE_WORDS = 2**15
_FAMILIES = modules_named("layout")
_life_of = remembered(life_of)
Constants.__annotations__ = dict.fromkeys(declared_constants(), float)
declared_parts()


@dataclass(frozen=True)
class Layout:
    """A scenario's opening state, and the names that go with places in its arrays."""

    arrays: Mapping[str, np.ndarray]
    steps: Steps
    parts: Mapping[str, Part]
    legend: Legend
    last_tick: int
    begins: datetime | None
    outcomes: tuple[str, ...]
    units: tuple[tuple[str, str], ...]
    flights: tuple[tuple[str, str], ...]
    named: Mapping[str, list[int]]  # the ships that each name stands for
    metrics: tuple[str, ...]
    totals: Mapping[str, tuple[str, ...]]  # each metric of a unit with a `count`, and those of her ships that it sums
    amounts: tuple[str, ...]  # how the names of those metrics end that `is_amount` marks

    def new_battle(self, empty_tape: Callable[[Battle], None] | None = None) -> Battle:
        """State for one thread to fight in. Its events go to `empty_tape`, if there is one."""
        compile_missing(self.steps)
        tape = {"tape": np.zeros(TAPE_WORDS)} if empty_tape else {}
        return Battle({**self.arrays, **tape}, self.steps, self.parts, empty_tape)


def lay_out(
    scenario: Scenario,
    *,
    logged: bool = False,
    plotted: bool = False,
    umpired: bool = False,
    metrics: Sequence[Metric] | None = None,
    is_fought: bool = True,
    later_orders: Sequence[LaterOrder] | None = None,
) -> Layout:
    """`logged` reports every ticket, and `plotted` the track. `umpired` is logged, and keeps absent units too.

    `metrics` are what a row of results is to hold, if not the usual. Unless it `is_fought`, it needs no plugin.
    `later_orders`, even none, make it fit to take over a battle that is under way.
    """
    draft = Draft(scenario, umpired, logged or umpired, plotted, later_orders)
    _lay_out_the_core(draft)
    for family in _FAMILIES:
        family.lay_out(draft)
    parts: Mapping[str, Part] = declared_parts()
    if scenario._plugins and is_fought:
        from sim.plugin.layout import lay_out_plugins

        parts = lay_out_plugins(draft)
    sequence = [draft.phases.get(phase, Phase.OTHER) for phase in draft.sequence]
    most_tickets = draft.tickets_in_fire_phase * sequence.count(Phase.FIRE) + draft.other_tickets
    draft.add(sequence=sequence, tickets=most_tickets, queue=most_tickets)
    arrays = {name: packed(name, parts[name], rows) for name, rows in draft.parts.items()}
    columns = columns_of(scenario, umpired, metrics)
    for hook in draft.steps.keys() - declared_parts().keys():
        raise DeclarationError(f"the battle has no hook `{hook}`")
    return Layout(
        arrays=arrays | terms_of_columns(columns if is_fought else [], draft, arrays, parts),
        steps=dict(draft.steps),
        parts=parts,
        legend=draft.legend,
        last_tick=draft.ticks(scenario.duration),
        begins=scenario.begins,
        outcomes=tuple(draft.legend.outcomes),
        units=tuple(draft.ships),
        flights=tuple(draft.flights),
        named=draft.named,
        metrics=tuple(column.name for column in columns),
        totals=totals_of(scenario, umpired),
        amounts=tuple(f".{own.name}" for plugin in scenario._plugins for own in plugin.metrics if own.is_amount),
    )


def known_in(scenario: Scenario) -> Known:
    """The events, weapons and causes of loss that its battles can have."""
    if not scenario._plugins:
        return Declared.by_number
    from sim.plugin.additions import additions_of

    return additions_of(scenario._plugins).known


def check_finite(scenario: Scenario, layout: Layout, results: Results) -> None:
    """A plugin may divide by 0, and no mean could then be taken."""
    for column in np.flatnonzero(~np.isfinite(results).all(axis=0)) if layout.amounts else ():
        name = layout.metrics[column - Column.FIRST_METRIC].rpartition(".")[2]
        for plugin in scenario._plugins:
            if any(metric.name == name for metric in plugin.metrics):
                raise plugin.fault(("METRICS", name), f"`{name}` is not a finite number, as after a division by 0")


def _lay_out_the_core(draft: Draft) -> None:
    scenario, rules = draft.scenario, draft.scenario.rules
    movers = [*(ship.unit for ship in draft.ships.values()), *draft.flights.values()]
    rows = [_mover(draft, place, unit) for place, unit in enumerate(movers)]
    draft.add(
        rules={
            "tick_s": draft.tick_s,
            "move_s": draft.move_s,
            "ticks_per_move": rules.ticks_per_move,
            "ticks_per_move_phase": rules.ticks_per_move // rules.sequence.count("move"),
            "last_tick": draft.ticks(scenario.duration),
            "hits_land_at_once": rules.commit == "ticket",
            "queues_misses": draft.is_logged or rules.commit == "ticket" or any(row["is_fighter"] for row in rows),
        },
        constants={name: draft.constants[name] for name in declared_constants()},
        progress={},
        sides=[_side(draft, side) for side in draft.side_names],
        units=[
            row | _ship(draft, row["side"], unit) for row, unit in zip(rows, movers[: len(draft.ships)], strict=False)
        ],
        flights=rows[len(draft.ships) :],
    )
    if draft.is_logged:
        draft.add(landed=len(movers))
        draft.use(after_landing=report_tickets)


def _side(draft: Draft, side: str) -> Fields:
    order = draft.scenario.rules.ticket_order
    return {
        "first_unit": sum(other < side for other, _ in draft.ships),
        "end_unit": sum(other <= side for other, _ in draft.ships),
        "has_ships": any(ship.unit.present for ship in draft.scenario.rosters[side].values()),
        "name_key": name_key(side),
        "ticket_rank": 0 if isinstance(order, str) else order.index(side),
    }


def _mover(draft: Draft, place: int, unit: Unit) -> Fields:
    side, name = draft.legend.movers[place]
    return {
        "status": Status.IN_RESERVE if not unit.present else Status.ACTIVE if unit.arrives == 0 else Status.AWAITED,
        "place": place,
        "side": draft.side_names.index(side),
        "name_key": name_key(side, name),
        "points": draft.class_of(unit).points,
        "is_fighter": "fighter" in unit.abilities,
        "arrival_tick": draft.ticks(nominal(unit.arrives)),
    }


def _ship(draft: Draft, side: int, unit: Unit) -> Fields:
    built = draft.class_of(unit)
    life = _life_of(built)
    return {
        "is_troops": built.kind == "troops",
        "is_aircraft": built.kind == "aircraft",
        "max_speed_kn": draft.scenario.rules.speed_kn(built.max_speed, built.max_pace) * (1 - unit.worn),
        "full_life": life,
        "per_full_life": 1 / life,
        "life": life * (1 - unit.damage),
        "standing_life": life * (1 - unit.damage),
        "last_hit_by": (side + 1) % len(draft.side_names),  # for damage that she starts with
    }
