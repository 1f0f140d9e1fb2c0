"""What a user's own SimPy process may see and do in a battle."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import simpy

from sim.core.barrier import muster
from sim.core.battle import Battle
from sim.core.events import Event, Series
from sim.core.geometry import station
from sim.core.records import filled
from sim.core.state import NOBODY, Status
from sim.engine.dispatches import Dispatches
from sim.engine.environment import AFTER_USERS, LAST, BattleEnvironment, Process
from sim.engine.herald import Herald
from sim.engine.layout import Layout
from sim.engine.log import Log
from sim.engine.processes import Model
from sim.families.air.orders import obey_in_the_air
from sim.families.command.order_keys import Given, OrderKey, instructions_in
from sim.families.command.orders import guide_of, obey, signal
from sim.families.command.records import Instruction, Waypoint
from sim.families.draft import Draft
from sim.families.movement.layout import station_fields
from sim.families.signals.layout import ROOM_FOR_UMPIRES_ROUTES
from sim.families.start.rules import admit
from sim.scenario.checks.land import check_passage
from sim.scenario.checks.orders import Tie, check_order, refuse_rings
from sim.scenario.checks.whole import check_starting_speed
from sim.scenario.reading.validation import validated
from sim.scenario.schema.forces import Order, Unit
from sim.scenario.schema.roster import Ship
from sim.scenario.schema.scenario import Scenario
from sim.values.errors import BadKeyError, InputError, unknown
from sim.values.spreads import nominal

Quantity = float | str

NOTE = Event("note", lambda entry, _: f"umpire: {''.join(c if c.isprintable() else ' ' for c in entry['text'])}")


@dataclass(frozen=True)
class UnitState:
    """A unit as she was when the umpire looked. A flight's life is its aircraft."""

    side: str
    name: str
    status: str
    x_yd: float
    y_yd: float
    heading_deg: float
    speed_kn: float
    life: float


class Umpire:
    """Handed to each of the user's processes. Units are named "SIDE.UNIT".

    A process that wakes at a time sees the battle after that time's barrier. What it orders takes effect in the next
    move that starts, or is then sent by courier where the ruleset has them.
    """

    def __init__(self, env: BattleEnvironment, battle: Battle, layout: Layout, scenario: Scenario, log: Log | None):
        self._env, self._layout, self._scenario, self._log = env, layout, scenario, log
        self._frame = scenario.frame(scenario.rules.move)
        self._battle: Any = battle  # with the parts of every family
        self._herald = log and Herald(env, log)
        self._before_next_move: list[Callable[[], None]] = []
        self._brought_on: set[int] = set()
        self._ties: dict[str, list[Tie]] = {side: [] for side in scenario.sides}  # that his `follows` have made
        self._dispatches = Dispatches(battle)
        self._model = Model(env, battle, self._take_turn, self._dispatches.open_those_delivered)

    @property
    def env(self) -> simpy.Environment:
        """The battle's environment. Its clock counts seconds."""
        return self._env

    @property
    def barrier(self) -> simpy.Event:
        """Yield this to wake as soon as the next damage barrier has committed."""
        return self._model.barrier

    def on(self, event: str, unit: str | None = None) -> simpy.Event:
        """Yield this to wake at the next such event of the log, or the next of one unit. Its value is the entry."""
        names = {known.name for known in Event.all(self._layout.legend.known) if not isinstance(known, Series)}
        if not isinstance(event, str) or event not in names:
            raise InputError(unknown("event", event, names))
        assert self._herald  # There is a log wherever a user has an umpire.
        movers = self._layout.legend.movers
        return self._herald.on(event, None if unit is None else {movers[place] for place in self._places(unit)})

    def unit(self, name: str) -> UnitState:
        """A unit with a `count` has the life of all her ships, and is where the first of them in action is."""
        states = [*map(self._state, self._places(name))]
        first = next((state for state in states if state.status == "active"), states[0])
        return replace(first, name=name.partition(".")[2], life=sum(state.life for state in states))

    def units(self) -> list[UnitState]:
        return [*map(self._state, range(len(self._layout.legend.movers)))]

    def note(self, text: str) -> None:
        """Add a line to the event log."""
        self._add_to_log("note", NOBODY, text=str(text))

    def order(self, name: str, **keys: Quantity | bool) -> None:
        """Give an order, with the keys of a scenario's `orders` other than `at`, `when` and `delay`."""
        places = self._places(name)
        for key in keys.keys() & {"at", "when", "delay"}:
            raise BadKeyError(
                (name, key), "an umpire's order is for now; wait on `umpire.env.timeout` or `umpire.on` first"
            )
        order = validated(Order, {**keys, "at": 0}, (name,), self._frame)
        side, first = self._layout.legend.movers[places[0]]
        ship = self._scenario.rosters[side].get(first)
        check_order(order, self._scenario, side, ship.entry if ship else first, (name,))
        if order.follows and ship and ship.squadron:
            ties = [*self._ties[side], (ship.squadron, order.follows.removeprefix(f"{side}."), (name, "follows"))]
            refuse_rings(self._scenario, side, ties)
            self._ties[side] = ties
        if order.route and ship and self._scenario.classes[ship.unit.class_name].kind == "ship":
            state = self.unit(name)
            check_passage(self._scenario, [(state.x_yd, state.y_yd), *order.route], (name, "route"))
        instructions = [*instructions_in(order, self._draft, side)]
        self._chart_routes()
        self._dispatches.make_room(len(places))
        self._before_next_move.append(partial(self._send, places, instructions))

    def bring_on(
        self,
        name: str,
        *,
        position: Sequence[Quantity] | dict[str, Quantity] | None = None,
        heading: Quantity | None = None,
        speed: Quantity | None = None,
    ) -> None:
        """Bring on a unit that the scenario lists with `present = false`, where it says or where these do."""
        changes = {"position": position, "heading": heading, "speed": speed}
        places = self._places(name)
        arrivals = {place: self._arrival(name, place, places[0], changes) for place in places}
        self._brought_on |= arrivals.keys()
        self._before_next_move.append(lambda: self._admit(arrivals))

    def _take_turn(self, starts_move: bool) -> Process:
        """Let the processes that are due run, tell them what has happened, and carry out what they have asked for."""
        if not (self._log and self._herald):
            return
        self._log.read(self._battle)
        yield self._env.timeout_until(self._env.now, AFTER_USERS)
        yield from self._herald.announce()
        if starts_move:
            yield self._env.timeout_until(self._env.now, LAST)
            while self._before_next_move:
                self._before_next_move.pop(0)()

    def _send(self, places: list[int], instructions: list[tuple[OrderKey, Given]]) -> None:
        """An order to the guide of a squadron is a signal to all its line."""
        guides = [place for place in places if place < len(self._layout.units) and self._is_guide(place)]
        for place in guides or places:
            self._dispatches.send(place, bool(guides), partial(self._carry_out, instructions, bool(guides)))

    def _carry_out(self, instructions: list[tuple[OrderKey, Given]], is_signal: bool, place: int) -> None:
        battle, ships = self._battle, len(self._layout.units)
        details = {key: value for _, given in instructions for key, value in given.details.items()}
        rows = filled(
            Instruction, [{"key": key, "value": own.value, "second": own.second} for key, own in instructions]
        )
        if details:
            self._add_to_log("order", place, **details)
        for instruction in rows:
            if place >= ships:
                obey_in_the_air(battle, battle.flights[place - ships], instruction)
            elif is_signal:
                signal(battle, battle.units[place], instruction)
            else:
                obey(battle, battle.units[place], instruction, False)

    def _is_guide(self, place: int) -> bool:
        squadron = int(self._battle.units[place].conduct.squadron)
        return squadron != NOBODY and guide_of(self._battle, squadron) == place

    def _chart_routes(self) -> None:
        """Copy the positions that the draft has been given into the room that the battle has for them."""
        given, first = self._draft.parts["waypoints"], len(self._battle.waypoints) - ROOM_FOR_UMPIRES_ROUTES
        if len(given) > len(self._battle.waypoints):
            raise InputError(f"route: an umpire can give at most {ROOM_FOR_UMPIRES_ROUTES:,} positions in one battle")
        self._battle.waypoints[first : len(given)] = filled(Waypoint, given[first:])

    def _arrival(self, name: str, place: int, first: int, changes: dict[str, Any]) -> dict[str, Any]:
        """The fields of her station. The ships of one `count` keep their places about the first."""
        if place >= len(self._layout.units):
            raise InputError(f"{name}: is a flight, and only a ship can be brought on; give it `arrives` or `launch`")
        ship, leader = (self._draft.ships[self._layout.units[each]] for each in (place, first))
        if ship.unit.present or place in self._brought_on:
            raise InputError(f"{name}: is in the battle already; only a unit with `present = false` can be brought on")
        listed = {"class": ship.unit.class_name, "position": leader.position_yd, "speed": ship.unit.speed}
        listed |= {"heading": nominal(ship.unit.heading)}
        arriving = validated(
            Unit, listed | {key: value for key, value in changes.items() if value is not None}, (name,), self._frame
        )
        check_starting_speed(arriving, self._scenario, (name,))
        offset_yd = ship.position_yd[0] - leader.position_yd[0], ship.position_yd[1] - leader.position_yd[1]
        position_yd = Ship(arriving, name, name, offset_yd).position_yd
        if self._scenario.classes[ship.unit.class_name].kind == "ship":
            check_passage(self._scenario, [position_yd], (name, "position"))
        return station_fields(position_yd, nominal(arriving.heading), arriving.speed)

    def _admit(self, arrivals: dict[int, dict[str, Any]]) -> None:
        battle = self._battle
        for place, fields in arrivals.items():
            unit = battle.units[place]
            for record, values in ((unit.helm, fields.pop("helm")), (unit, fields)):
                for field, value in values.items():
                    record[field] = value
            admit(battle, unit)
        battle.progress.watches_damage = True  # since she may be one that breaks off
        muster(battle)
        battle.time_move(0)

    def _state(self, place: int) -> UnitState:
        battle, flight = self._battle, place - len(self._layout.units)
        unit = battle.units[place] if flight < 0 else battle.flights[flight]
        side, name = self._layout.legend.movers[place]
        whereabouts = map(float, (unit.x_yd, unit.y_yd, unit.heading_east, unit.heading_north, unit.speed_kn))
        status, life = Status(unit.status).name.lower(), float(unit.life if flight < 0 else unit.aircraft)
        return UnitState(side, name, status, life=life, **station(*whereabouts))

    @cached_property
    def _draft(self) -> Draft:
        draft = Draft(self._scenario, with_reserves=True)
        draft.add(waypoints=[None] * (len(self._battle.waypoints) - ROOM_FOR_UMPIRES_ROUTES))
        return draft

    @cached_property
    def _named(self) -> dict[str, list[int]]:
        flights = enumerate(self._layout.flights, len(self._layout.units))
        return {**self._draft.named, **{f"{side}.{name}": [place] for place, (side, name) in flights}}

    def _places(self, name: str) -> list[int]:
        if not isinstance(name, str) or name not in self._named:
            raise InputError(unknown("unit", name, self._named))
        return self._named[name]

    def _add_to_log(self, event: str, place: int, **details: Any) -> None:
        if self._log:
            self._env.count_event()
            self._log.read(self._battle)
            tick_s = float(self._battle.rules.tick_s)
            self._log.add(int(self._env.now / tick_s + 1e-9) * tick_s, event, place, **details)
