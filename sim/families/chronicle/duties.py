"""Notes what each ship and flight is about, once all have decided."""

from sim.core.jit import rule, step
from sim.core.state import NOBODY, Status
from sim.core.tape import emit
from sim.families.air.records import Flight, Mission, Task
from sim.families.chronicle.events import DUTY, SORTIE
from sim.families.chronicle.records import Battle, Duty
from sim.families.command.records import Doctrine, Unit
from sim.families.command.screens import charge_to_screen, leaves_screen


@step
def note_duties(battle: Battle, _: int) -> None:
    for unit in battle.units:
        if unit.status == Status.ACTIVE:
            duty, leader = _duty_of(battle, unit)
            target = unit.aim.target if unit.arms.reach_yd or unit.arms.torpedoes_left else NOBODY
            range_yd = unit.conduct.preferred_range_yd if duty == Duty.ENGAGING else 0.0
            noted = battle.noted_duties[unit.place]
            if (noted.duty, noted.leader, noted.target, noted.range_yd) != (duty.value, leader, target, range_yd):
                noted.duty, noted.leader, noted.target, noted.range_yd = duty.value, leader, target, range_yd
                emit(battle, DUTY, unit.place, duty, leader, target, range_yd)


@step
def note_sorties(battle: Battle, _: int) -> None:
    for flight in battle.flights:
        if flight.status == Status.ACTIVE:
            mission, task, noted = flight.briefing.mission, flight.sortie.task, battle.noted_duties[flight.place]
            leader, target = _charge_of_flight(battle, flight), _target_of_flight(battle, flight)
            if (noted.duty, noted.task, noted.leader, noted.target) != (mission, task, leader, target):
                noted.duty, noted.task, noted.leader, noted.target = mission, task, leader, target
                emit(battle, SORTIE, flight.place, mission, task, leader, target)


@rule
def _duty_of(battle: Battle, unit: Unit) -> tuple[Duty, int]:
    """With the ship that she steers by. Each overrules those after it, as in the rules."""
    conduct, tick = unit.conduct, battle.progress.tick
    if len(battle.pilots) and battle.pilots[unit.place].is_aground:
        return Duty.AGROUND, NOBODY
    if unit.is_wreck:
        return Duty.WRECK, NOBODY
    if tick < unit.emergency.until_tick:
        return Duty.JAMMED if tick < unit.emergency.jammed_until_tick else Duty.EVADING, NOBODY
    if len(battle.pieces) and battle.pieces[unit.place].nerve.is_routing:
        return Duty.ROUTING, NOBODY
    if conduct.is_in_line:
        squadron = battle.squadrons[conduct.squadron]
        if conduct.is_following:
            return Duty.IN_LINE, squadron.guide
        if squadron.guide == unit.place and squadron.follows != NOBODY and not conduct.has_broken_off:
            return Duty.ASTERN_OF_SQUADRON, battle.squadrons[squadron.follows].guide
    charge = _charge_of_escort(battle, unit) if conduct.is_screening else NOBODY
    return (_own_duty(battle, unit), NOBODY) if charge == NOBODY else (Duty.SCREENING, charge)


@rule
def _own_duty(battle: Battle, unit: Unit) -> Duty:
    if unit.helm.is_ordered:
        return Duty.ROUTE if unit.orders.next_waypoint < unit.orders.end_waypoint else Duty.COURSE
    if unit.conduct.doctrine != Doctrine.ENGAGE:
        return Duty.HOLDING if unit.conduct.doctrine == Doctrine.HOLD else Duty.WITHDRAWING
    if unit.is_troops and len(battle.pieces) and battle.pieces[unit.place].nerve.command_points:
        return Duty.RALLYING
    if unit.lookout.nearest != NOBODY:
        return Duty.ENGAGING
    return Duty.HUNTING if unit.reckoning.has_lost_touch and unit.conduct.pursues else Duty.SEEKING


@rule
def _charge_of_escort(battle: Battle, escort: Unit) -> int:
    for screen in battle.screens:
        if screen.escort == escort.place:
            charge = charge_to_screen(battle, screen)
            return NOBODY if charge == NOBODY or leaves_screen(battle, escort, battle.units[charge]) else charge
    return NOBODY


@rule
def _charge_of_flight(battle: Battle, flight: Flight) -> int:
    briefing = flight.briefing
    if briefing.mission == Mission.ESCORT and briefing.escorts != NOBODY:
        return len(battle.units) + briefing.escorts
    return briefing.guards if briefing.mission == Mission.PATROL else NOBODY


@rule
def _target_of_flight(battle: Battle, flight: Flight) -> int:
    if flight.sortie.foe != NOBODY:
        return len(battle.units) + flight.sortie.foe
    if flight.briefing.mission != Mission.STRIKE or flight.sortie.task == Task.HOMING:
        return NOBODY
    return flight.sortie.quarry if flight.sortie.task == Task.ATTACKING else flight.route.sent_at
