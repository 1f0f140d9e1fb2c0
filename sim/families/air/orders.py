"""How a flight obeys its orders, and the key that only flights take."""

from sim.core.jit import aside, rule, step
from sim.core.state import NOBODY, Status
from sim.core.tape import emit
from sim.families.air.events import TURNS_FOR_HOME
from sim.families.air.flying import stride_yd
from sim.families.air.records import Battle, Flight, Task
from sim.families.air.reports import air_sight_yd
from sim.families.command.order_keys import DOCTRINE, OBEYS, ORDERED, plain
from sim.families.command.orders import has_orders_due, obey_as_all_do
from sim.families.command.records import Doctrine, Instruction
from sim.families.command.routes import follow_route

ALTITUDE = plain("altitude", "altitude_ft", "altitude {:,.0f} ft", float)


@aside
def take_orders_in_the_air(battle: Battle, flight: Flight) -> None:
    while has_orders_due(battle, flight):
        order = battle.orders[flight.orders.next]
        emit(battle, OBEYS, flight.place, flight.orders.next)
        if order.is_logged:
            emit(battle, ORDERED, flight.place, flight.orders.next)
        for place in range(order.first_instruction, order.end_instruction):
            obey_in_the_air(battle, flight, battle.instructions[place])
        flight.orders.next += 1


@step
def obey_in_the_air(battle: Battle, flight: Flight, instruction: Instruction) -> None:
    if instruction.key == DOCTRINE:
        _free_the_controls(flight)
        if int(instruction.value) == Doctrine.WITHDRAW:
            turn_for_home(battle, flight)
    elif instruction.key == ALTITUDE:
        flight.height.is_ordered, flight.height.ordered_ft = True, instruction.value
    else:
        obey_as_all_do(battle, flight, instruction, air_sight_yd(battle, flight))


@step
def fly_routes(battle: Battle, _: int) -> None:
    for flight in battle.flights:
        if flight.status == Status.ACTIVE:
            follow_route(battle, flight, 2 * stride_yd(flight, battle.rules) / min(flight.airframe.turn_rad, 1.0))


@rule
def hold_to_orders(flight: Flight) -> None:
    """What has been ordered overrules what its mission wants."""
    helm = flight.helm
    if helm.is_ordered:
        helm.east, helm.north = helm.ordered_east, helm.ordered_north
    if helm.engines_are_ordered:
        helm.speed_kn = helm.ordered_speed_kn
    if flight.height.is_ordered:
        flight.height.helm_ft = flight.height.ordered_ft


@rule
def turn_for_home(battle: Battle, flight: Flight) -> None:
    if flight.sortie.task != Task.HOMING:
        emit(battle, TURNS_FOR_HOME, flight.place)
    flight.sortie.task, flight.sortie.foe, flight.sortie.armed = Task.HOMING, NOBODY, 0
    _free_the_controls(flight)


@rule
def _free_the_controls(flight: Flight) -> None:
    flight.helm.is_ordered = flight.helm.engines_are_ordered = flight.height.is_ordered = False
