"""The ticket queue. Fire drops tickets, and nothing is damaged until the queue is walked."""

from collections.abc import Callable
from enum import IntEnum

from sim.core.battle import Battle
from sim.core.damage import Cause
from sim.core.dice import Dice, Purpose, roll
from sim.core.events import Commitment, Entry, Legend, Teller
from sim.core.jit import rule
from sim.core.names import Declared
from sim.core.state import NOBODY, Fate, Ticket
from sim.words import counted

Words = Callable[[Entry, Teller], str]

_VOID = {Fate.VOID_SHIP_SUNK: "ship sunk", Fate.VOID_MOUNT_DISABLED: "mount disabled", Fate.VOID_SHOT_DOWN: "shot down"}
_LANDED = {Fate.LANDED_AT_ONCE: "at once", Fate.LANDED_AT_BARRIER: "at barrier"}
_SINKING = {"troops": "unit destroyed", "airfield": "airfield destroyed", "aircraft": "shot down"}


class Wave(IntEnum):
    """The queue has every ticket of one fire phase before any of the next, and so too of the waves within a phase."""

    GUNS = 0
    LAUNCHES = 1
    STRIKES = 2  # by what was launched before


_WAVES = len(Wave)


class Weapon(Declared):
    """What a ticket is for. `words` tell a ticket that is not void. Misses by a weapon that `sprays` share a line."""

    def __init__(
        self, name: str, cause: Cause, words: Words | None = None, sprays: bool = False, noun: str = ""
    ) -> None:
        self.cause, self.words, self.sprays, self.noun = cause, words or _tell_plainly, sprays, noun or name


def weapon_of(entry: Entry, teller: Teller) -> Weapon:
    return next(weapon for weapon in Weapon.all(teller.known) if weapon.name == entry["weapon"])


def _tell_plainly(entry: Entry, teller: Teller) -> str:
    result = f"scores {counted(entry['hits'], 'hit')} on" if entry["hits"] else "misses"
    at = teller.distance(entry["range_yd"])
    return f"{teller.whose(entry)} {weapon_of(entry, teller).noun} {result} {teller.whom(entry)} at {at}"


def _tell_ticket(entry: Entry, teller: Teller) -> str:
    weapon = weapon_of(entry, teller)
    if reason := entry["void"]:
        noun = f"{teller.battery(entry)} mount {entry['mount']}" if entry["battery"] else weapon.noun
        reason = _SINKING.get(teller.kind(entry), reason) if reason == "ship sunk" else reason
        line = (
            f"{teller.whose(entry)} {noun} {'are' if noun.endswith('s') else 'is'} void: {reason} by an earlier ticket"
        )
    else:
        line = weapon.words(entry, teller) + ", landing at once" * (entry["landed"] == "at once")
    remarks = [remark for remark_on in REMARKS for remark in remark_on(entry, teller)]
    return f"ticket {entry['ticket']}: {line}{' (' + ', '.join(remarks) + ')' if remarks else ''}"


TICKET = Commitment("ticket", _tell_ticket, ticket=Ticket)
REMARKS: list[Callable[[Entry, Teller], list[str]]] = []  # what families have to say of a ticket's hits


@TICKET.described_by
def _describe(legend: Legend, ticket: Ticket) -> Entry:
    return {
        "ticket": int(ticket.rank),
        "weapon": legend.known[ticket.weapon].name,
        **legend.whom(ticket.target),
        "range_yd": ticket.range_yd,
        "rounds": ticket.rounds,
        "hits": ticket.hits,
        "damage": ticket.damage,
        "mounts_disabled": ticket.mounts_disabled,
        "void": _VOID.get(ticket.fate),
        "landed": _LANDED[ticket.fate] if ticket.hits else None,
    }


@rule
def drop_ticket(battle: Battle, weapon: int, wave: Wave, side: int, firer: int, target: int, dice: Dice) -> Ticket:
    """Add a ticket that has missed, for the caller to give its range, rounds and hits."""
    place = battle.progress.queued
    if place == len(battle.tickets):
        raise IndexError("the ticket queue is full: a family has dropped more than it made room for")
    battle.progress.queued += 1
    battle.queue[place] = place
    ticket = battle.tickets[place]
    first_rank = (battle.progress.fire_phases * _WAVES + wave) * len(battle.sides)
    ticket.rank = first_rank + battle.sides[side].ticket_rank + roll(dice, Purpose.TICKET_ORDER, 0)
    ticket.weapon, ticket.side, ticket.unit, ticket.target, ticket.dice = weapon, side, firer, target, dice
    ticket.mount, ticket.range_yd, ticket.rounds, ticket.hits, ticket.is_beyond_recall = NOBODY, 0.0, 0, 0, False
    ticket.fate, ticket.strength, ticket.damage = Fate.DROPPED, 1.0, 0.0
    ticket.mounts_disabled = ticket.effects = ticket.saves = ticket.criticals = 0
    return ticket


@rule
def sort_queue(battle: Battle) -> None:
    """Put the queue in ticket order, by Shell's sort: it needs no memory, and is quick on the usual short queue."""
    queue, tickets, queued = battle.queue, battle.tickets, battle.progress.queued
    gap = 1
    while gap < queued // 3:
        gap = 3 * gap + 1
    while gap > 0:
        for unsorted in range(gap, queued):
            moving, place = queue[unsorted], unsorted
            while place >= gap and tickets[queue[place - gap]].rank > tickets[moving].rank:
                queue[place] = queue[place - gap]
                place -= gap
            queue[place] = moving
        gap //= 3
