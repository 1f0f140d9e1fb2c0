"""The chronicle's notes. Each holds from its time until the next of the same unit."""

from sim.core.events import Entry, Legend, Note
from sim.core.geometry import station
from sim.core.state import NOBODY
from sim.families.air.records import Mission, Task
from sim.families.chronicle.records import Duty

MOVE_ENDS = Note("moves")
DUTY = Note("duties", duty=Duty, leader=int, target=int, range_yd=float)
SORTIE = Note("duties", mission=Mission, task=Task, leader=int, target=int)
HARM = Note("harms", max_speed_kn=float, guns_lost=int, guns=int, is_burning=bool, is_flooding=bool, is_jammed=bool)
STAND = Note("stands", x_yd=float, y_yd=float, east=float, north=float, speed_kn=float, pace=float)
VIEW = Note("views", viewer=int, is_in_sight=bool)
REPORT = Note("reports", viewer=int, x_yd=float, y_yd=float, seen_tick=int)


def _others(legend: Legend, **places: float) -> Entry:
    return {role: None if place == NOBODY else legend.movers[int(place)] for role, place in places.items()}


@DUTY.described_by
def _describe_duty(legend: Legend, duty: float, leader: float, target: float, range_yd: float) -> Entry:
    return {"duty": Duty(int(duty)), "range_yd": range_yd} | _others(legend, leader=leader, target=target)


@SORTIE.described_by
def _describe_sortie(legend: Legend, mission: float, task: float, leader: float, target: float) -> Entry:
    return {"mission": Mission(int(mission)), "task": Task(int(task))} | _others(legend, leader=leader, target=target)


@STAND.described_by
def _describe_stand(_: Legend, *figures: float) -> Entry:
    *whereabouts, pace = figures
    return {**station(*whereabouts), "pace": pace}
