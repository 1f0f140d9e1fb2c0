"""A change that is made at the moment of branching, sorted by how it can be brought about."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from sim.core.state import NOBODY, Status
from sim.engine.layout import Layout, lay_out
from sim.families.command.orders import guide_of
from sim.families.draft import LaterOrder
from sim.scenario.checks.land import check_passage
from sim.scenario.checks.orders import Tie, check_order, refuse_rings
from sim.scenario.reading.overlays import parse_path
from sim.scenario.reading.validation import validated
from sim.scenario.schema.forces import Order
from sim.scenario.schema.roster import ships_named
from sim.scenario.schema.scenario import Scenario
from sim.scenario.wording.titles import UnitKey
from sim.study.branching.moments import seconds_at
from sim.study.branching.origins import Onward
from sim.study.branching.spelling import one_by_one, orders_in
from sim.study.designs.points import Point
from sim.values.errors import BadKeyError, InputError, shown, unknown
from sim.values.spreads import nominal

# Keys of a side, a squadron or a unit. Those that the battle itself may alter have to be given as orders.
_AS_ORDERS = ("doctrine", "preferred_range", "target")
_FROM_THEN_ON = ("accuracy", "accepts_odds", "break_off", "open_fire_at", "pursues", "targeting")
_COURSES = ("doctrine", "heading", "turn", "turn_away", "route", "follows")
_ASPECTS = {
    "have been in another place": ("x_yd", "y_yd", "heading_east", "heading_north", "speed_kn"),
    "have had other life left": ("life", "aircraft"),
}
_NOT_YET_IN_ACTION = (Status.AWAITED, Status.ABOARD)
MOST_ORDERS = 1000


class Change:
    """Any key that can neither be ordered nor be switched holds from the start, and so must leave the past alone."""

    def __init__(self, scenario: Scenario, tick: int, changes: object, orders: object) -> None:
        for name, table, wanted in (("changes", changes, "dotted keys"), ("orders", orders, "units")):
            if not isinstance(table, Mapping | None):
                raise InputError(f"{name}: must be a table by {wanted}, not {shown(table)}")
        written: dict[str, Any] = dict(changes or {})  # type: ignore[call-overload]
        Point(1, set=written).applied_to(scenario)  # for its messages
        settings = dict(one_by_one(scenario, written))
        self._scenario, self._tick, self.orders = scenario, tick, [*orders_in(scenario, orders or {})]
        if len(self.orders) > MOST_ORDERS:
            raise InputError(f"orders: may be at most {MOST_ORDERS:,}, not {len(self.orders):,}")
        for path in [path for path in settings if _conduct_key(path) in _AS_ORDERS]:
            _, side, *within, key = parse_path(path)
            self.orders.append((".".join([side, *within[1:]]), {key: settings.pop(path)}))
        self.settings = settings
        self._from_the_start = {
            path: value
            for path, value in settings.items()
            if _conduct_key(path) not in _FROM_THEN_ON and parse_path(path) != ("duration",)
        }
        self._past = Point(1, set=self._from_the_start).applied_to(scenario)
        self.future = Point(1, set=settings).applied_to(scenario)
        self._refuse_what_was_due()

    def made_in(self, unchanged: Onward, seed: int, parents: list[int]) -> Onward:
        """Raises `InputError` if any of these parents would by then have gone otherwise."""
        old, new = lay_out(self._scenario), lay_out(self._past)
        battles: Any = old.new_battle(), new.new_battle()
        for parent in parents if self._from_the_start else parents[:1]:
            for battle in battles:
                unchanged.parents.relive(battle, seed, parent, self._tick)
            for otherwise in _departures(old, new, *battles):
                raise self._too_late(f"by then {otherwise}")
        is_one_battle = len(unchanged.parents.lineages) == 1
        orders = [*self._later_orders(new, battles[1] if is_one_battle else None)]
        relieved = frozenset(place for later in orders if _gives_course(later.order) for place in _bound_by(new, later))
        return replace(unchanged, past=self._past, later_orders=orders, relieved=relieved)

    def _too_late(self, reason: str) -> InputError:
        before = f"{self._minutes:g} min" if self._tick else "the start"
        return InputError(
            f"{', '.join(self._from_the_start)}: could only apply before {before}: {reason}. "
            "To alter her course or speed from then on, give an --order; to make the change from the start, use compare"
        )

    @property
    def _minutes(self) -> float:
        return seconds_at(self._scenario, self._tick) / 60

    def _refuse_what_was_due(self) -> None:
        if self.future.duration != self._scenario.duration:
            minutes, limits = self._minutes, (self.future, self._scenario)
            is_too_short, has_come = (lay_out(own).last_tick <= self._tick for own in limits)
            if is_too_short:
                raise InputError(f"duration: the battle has lasted {minutes:g} min already; give a later time limit")
            if has_come:
                raise InputError(f"duration: the time limit has ended the battle by {minutes:g} min; branch earlier")
        for side in self._scenario.sides.keys() & self._past.sides.keys():
            old, new = self._scenario.sides[side].units, self._past.sides[side].units
            for name in sorted(old.keys() & new.keys()):
                for order in (*old[name].orders, *new[name].orders):
                    due = nominal(order.at) + nominal(order.delay or 0.0)
                    is_in_both = order in old[name].orders and order in new[name].orders
                    if not is_in_both and order.when is None and due < self._minutes - self._scenario.rules.move + 1e-6:
                        raise self._too_late(f"it alters an order of {side}.{name} that is due at {due:g} min")

    def _later_orders(self, layout: Layout, battle: Any) -> Iterator[LaterOrder]:
        """`battle` is the one parent, if there is only one."""
        scenario, frame, ties = self.future, self.future.frame(self.future.rules.move), dict[str, list[Tie]]()
        for name, table in self.orders:
            within, addressees = ("orders", name), _addressees(scenario, layout, battle, name)
            order = validated(Order, {"at": self._minutes, **table}, within, frame)
            if nominal(order.at) < self._minutes - 1e-6:
                raise BadKeyError((*within, "at"), f"is before the branch at {self._minutes:g} min; leave it out")
            for (side, unit), is_signal in addressees:
                ship = scenario.rosters[side].get(unit)
                check_order(order, scenario, side, ship.entry if ship else unit, within)
                if order.follows and ship and ship.squadron:
                    tie = ship.squadron, order.follows.removeprefix(f"{side}."), (*within, "follows")
                    ties.setdefault(side, []).append(tie)
                    refuse_rings(scenario, side, ties[side])
                if order.route and ship and scenario.classes[ship.unit.class_name].kind == "ship":
                    check_passage(scenario, [*order.route], (*within, "route"))
                yield LaterOrder((side, unit), is_signal, order)


def _conduct_key(path: str) -> str | None:
    keys = parse_path(path)
    is_conduct = keys[0] == "sides" and (len(keys) == 3 or (len(keys) == 5 and keys[2] in ("units", "squadrons")))
    return keys[-1] if is_conduct else None


def _gives_course(order: Order) -> bool:
    return order.when is None and any(getattr(order, key) is not None for key in _COURSES)


def _bound_by(layout: Layout, later: LaterOrder) -> list[int]:
    place, squadrons = layout.legend.movers.index(later.to), layout.arrays["units"]["conduct"]["squadron"]
    return np.flatnonzero(squadrons == squadrons[place]).tolist() if later.is_signal else [place]


def _addressees(scenario: Scenario, layout: Layout, battle: Any, name: str) -> list[tuple[UnitKey, bool]]:
    """Each unit that is to judge an order to this name, and whether it is a signal to her squadron."""
    side, _, within = name.partition(".")
    ships = {ship: place for place, (own, ship) in enumerate(layout.units) if own == side}
    roster = scenario.rosters.get(side, {})
    if (side, within) in layout.flights:
        return [((side, within), False)]
    named = [own for own in ships_named(roster, within) if own in ships]
    is_to_all = not named
    named = named or [own for own in ships if not within or roster[own].squadron == within]
    if not named:
        squadrons = [f"{side}.{own}" for side, written in scenario.sides.items() for own in written.squadrons]
        known = [*scenario.sides, *squadrons, *map(".".join, layout.legend.movers)]
        raise BadKeyError(("orders",), unknown("side, squadron or unit", name, known))
    state: Any = battle or layout.new_battle()
    if not (named := [own for own in named if state.units[ships[own]].status not in (Status.LOST, Status.ESCAPED)]):
        raise BadKeyError(("orders", name), "is out of the battle by then; order another, or branch earlier")
    guides = {own for own in named if _is_guide(state, ships[own])}
    lines: Container[str | None] = {roster[own].squadron for own in (named if is_to_all else guides)} - {None}
    signals = {roster[own].squadron: own for own in named if roster[own].squadron in lines}
    singles = [
        own for own in named if roster[own].squadron not in lines or not state.units[ships[own]].conduct.is_in_line
    ]
    return [*(((side, own), True) for own in signals.values()), *(((side, own), False) for own in singles)]


def _is_guide(battle: Any, place: int) -> bool:
    """Of a squadron that has yet to arrive, it is the first in the line."""
    squadron = int(battle.units[place].conduct.squadron)
    if squadron == NOBODY:
        return False
    guide = guide_of(battle, squadron)
    return bool(place == (battle.lines[battle.squadrons[squadron].first_in_line] if guide == NOBODY else guide))


def _departures(old: Layout, new: Layout, was: Any, would_be: Any) -> Iterator[str]:
    """How a battle of the new layout differs from one of the old, to the eye."""
    if (was.progress.tick, was.progress.ending) != (would_be.progress.tick, would_be.progress.ending):
        yield "the battle would have ended otherwise"
    before, after = _sights(old, was), _sights(new, would_be)
    for unit in sorted(before.keys() | after.keys()):
        if unit not in before or unit not in after:
            yield f"{'.'.join(unit)} would {'not ' * (unit in before)}have been in the battle"
        yield from (f"{'.'.join(unit)} would {how}" for how in before[unit] if before[unit][how] != after[unit][how])


def _sights(layout: Layout, battle: Any) -> dict[UnitKey, dict[str, list[float]]]:
    """What can be seen of each that has been in action."""
    sights = {}
    for unit, mover in zip(layout.legend.movers, [*battle.units, *battle.flights], strict=True):
        if mover.status not in _NOT_YET_IN_ACTION or mover.fortune.ticks_stepped:
            fields = mover.dtype.fields
            sights[unit] = {how: [mover[own] for own in names if own in fields] for how, names in _ASPECTS.items()}
            batteries = battle.batteries[mover.arms.first_battery : mover.arms.end_battery] if "arms" in fields else []
            sights[unit]["have fired other rounds"] = [sum(own.rounds for own in batteries)]
    return sights
