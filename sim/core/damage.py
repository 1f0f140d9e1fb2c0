"""Harm to a unit, and her loss."""

from sim.core.battle import Battle
from sim.core.events import Entry, Event, Legend, Series, Teller
from sim.core.geometry import station
from sim.core.jit import aside, rule
from sim.core.names import Declared
from sim.core.state import Status, Ticket, Unit
from sim.core.tape import emit

# Ten hits of 0.1 must sink a ship of life 1, though floating point leaves her a sliver.
SLIVER = 1e-9


class Cause(Declared):
    """What a unit can be lost to. Its name goes in the log, and `words` finish the sentence "She ..."."""

    def __init__(self, name: str, words: str) -> None:
        self.words = words


def _tell_loss(entry: Entry, teller: Teller) -> str:
    words = next(cause.words for cause in Cause.all(teller.known) if cause.name == entry["cause"])
    side, _, name = (entry["by"] or "").partition(".")
    credit = f", last struck by {teller.who({'side': side, 'unit': name})}" if name else ""
    return f"barrier: {teller.does(entry, words)}{credit}"


LIFE = Series("lives", life=float)
LOST = Event("lost", _tell_loss, cause=Cause, by=int, x_yd=float, y_yd=float, east=float, north=float, speed_kn=float)
LOST_ALOFT = Event("lost", _tell_loss, cause=Cause, by=int)


@LOST.described_by
@LOST_ALOFT.described_by
def _describe_loss(legend: Legend, cause: int, by: float, *last_seen: float) -> Entry:
    declared: Declared = legend.known[cause]
    name = getattr(declared, "cause", declared).name
    details = {"blew_up": name == "magazine", "cause": name, "by": legend.full_name(int(by))}
    return details | (station(*last_seen) if last_seen else {})


@rule
def wound(battle: Battle, unit: Unit, damage: float, cause: int) -> None:
    """Take life. `cause` is a `Cause` or a `Weapon`, and the credit stays with whoever last struck her."""
    if unit.life > 0:
        unit.fortune.cause = cause
        unit.life -= damage
        if unit.life <= SLIVER * unit.full_life:
            unit.life = 0.0
        emit(battle, LIFE, unit.place, unit.life)
    battle.progress.needs_muster |= battle.progress.watches_damage or unit.life == 0


@rule
def strike(battle: Battle, ticket: Ticket, damage: float, cause: int) -> None:
    """Wound a ticket's target. The firer whose hit takes the last of her life has the credit."""
    target = battle.units[ticket.target]
    ticket.damage += damage
    if target.life > 0:
        target.last_hit_by, target.fortune.harmed_by = ticket.side, ticket.unit
    wound(battle, target, damage, cause)


@aside
def strike_off_the_lost(battle: Battle) -> None:
    for unit in battle.units:
        if unit.life == 0 and unit.status == Status.ACTIVE:
            unit.status, unit.fortune.lost, unit.fortune.lost_at_tick = Status.LOST, 1, battle.progress.tick
            battle.sides[unit.last_hit_by].points += 0.0 if unit.is_wreck else unit.points  # A wreck's are scored.
            cause, by = unit.fortune.cause, unit.fortune.harmed_by
            east, north = unit.heading_east, unit.heading_north
            emit(battle, LOST, unit.place, cause, by, unit.x_yd, unit.y_yd, east, north, unit.speed_kn)
