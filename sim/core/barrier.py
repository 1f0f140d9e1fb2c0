"""The damage phase: each ticket is scored in its turn, and the barrier commits what is left."""

from sim.core.battle import Battle
from sim.core.damage import strike_off_the_lost
from sim.core.events import Commitment, Entry, Series, Teller
from sim.core.jit import rule, step
from sim.core.state import NOBODY, Fate, Status, Ticket
from sim.core.tape import emit
from sim.core.tickets import TICKET, sort_queue
from sim.words import counted, figure


def _tell_commit(entry: Entry, teller: Teller) -> str:
    if teller.kind(entry) == "flight":
        return f"barrier: {teller.does(entry, 'has')} {entry['damage']:.0f} shot down; {entry['life']:.0f} left"
    mounts = f", {counted(entry['mounts_disabled'], 'mount')} disabled" if entry["mounts_disabled"] else ""
    harm = f"{counted(entry['hits'], 'hit')} for {figure(entry['damage'])} damage{mounts}"
    return f"barrier: {teller.does(entry, 'takes')} {harm}; life {figure(entry['life'])}"


QUEUE_OPENS = Series("barriers")
COMMIT = Commitment("commit", _tell_commit, hits=int, damage=float, mounts_disabled=int, life=float)


@step
def queue_hits(battle: Battle) -> None:
    """Put the tickets in order. Each in its turn is made void, landed at once, or held for the barrier."""
    emit(battle, QUEUE_OPENS, NOBODY)
    sort_queue(battle)
    for place in range(battle.progress.queued):
        index = battle.queue[place]
        ticket = battle.tickets[index]
        ticket.fate = _fate_of(battle, ticket)
        battle.score(index)
        if ticket.fate >= Fate.VOID_SHIP_SUNK:
            ticket.rounds = ticket.hits = 0
        elif ticket.fate == Fate.LANDED_AT_ONCE:
            battle.land(index)


@step
def commit(battle: Battle) -> None:
    """Land the held hits in ticket order, and empty the queue. Status follows, unless it has a phase of its own."""
    if battle.progress.queued:
        for place in range(battle.progress.queued):
            index = battle.queue[place]
            if battle.tickets[index].fate == Fate.HELD:
                battle.tickets[index].fate = Fate.LANDED_AT_BARRIER
                battle.land(index)
        battle.after_landing(0)
        battle.progress.queued = 0
    battle.progress.fire_phases = 0
    if battle.rules.defers_status:
        for unit in battle.units:
            unit.is_doomed = unit.life == 0
    else:
        settle(battle)


@rule
def settle(battle: Battle) -> None:
    """Let fire and water work, find what each unit is still fit for, and strike off the lost."""
    battle.suffer(0)
    if battle.progress.needs_muster or battle.rules.defers_status:
        battle.take_stock(0)
        strike_off_the_lost(battle)
        muster(battle)


@step
def muster(battle: Battle) -> None:
    """Count each side's units and strength."""
    all_life = 0.0
    for side in battle.sides:
        full_life, life = 0.0, 0.0
        side.life_in_action, side.units_left, side.wrecks, side.units_escaped = 0.0, 0, 0, 0
        for index in range(side.first_unit, side.end_unit):
            unit = battle.units[index]
            if unit.status != Status.IN_RESERVE:
                full_life, life = full_life + unit.full_life, life + unit.life
                side.life_in_action += unit.life if unit.status == Status.ACTIVE and not unit.is_wreck else 0.0
                side.wrecks += unit.status == Status.ACTIVE and unit.is_wreck
                side.units_left += unit.status == Status.ACTIVE or unit.status == Status.AWAITED
                side.units_escaped += unit.status == Status.ESCAPED
        side.share_lost = 1 - life / full_life if full_life else 0.0
        all_life += side.life_in_action
    for side in battle.sides:
        side.is_outmatched = 2 * side.life_in_action < all_life * (1 - 1e-9)
    battle.muster(0)
    battle.progress.needs_muster = False


@step
def report_tickets(battle: Battle, _: int) -> None:
    """Emit each ticket, with its number in the queue for its rank, and then what they came to for each unit."""
    for place in range(battle.progress.queued):
        ticket = battle.tickets[battle.queue[place]]
        ticket.rank = place + 1
        emit(battle, TICKET, ticket.unit, ticket)
        landed = battle.landed[ticket.target]
        landed.hits, landed.damage = landed.hits + ticket.hits, landed.damage + ticket.damage
        landed.mounts_disabled += ticket.mounts_disabled
    for place in range(len(battle.landed)):
        landed, flight = battle.landed[place], place - len(battle.units)
        if landed.hits:
            life = battle.units[place].life if flight < 0 else battle.flights[flight].aircraft
            emit(battle, COMMIT, place, landed.hits, landed.damage, landed.mounts_disabled, life)
            landed.hits, landed.damage, landed.mounts_disabled = 0, 0.0, 0


@rule
def _fate_of(battle: Battle, ticket: Ticket) -> Fate:
    """Only hits that landed at once can have sunk the firer, so one test serves every commit rule."""
    if ticket.unit < len(battle.units):
        ship = battle.units[ticket.unit]
        is_fighter = ship.is_fighter
        if ship.life == 0 and not (ship.is_doomed or ticket.is_beyond_recall):
            return Fate.VOID_SHIP_SUNK
    else:
        flight = battle.flights[ticket.unit - len(battle.units)]
        is_fighter = flight.is_fighter
        if flight.aircraft == 0:
            return Fate.VOID_SHOT_DOWN
    return Fate.LANDED_AT_ONCE if battle.rules.hits_land_at_once or is_fighter else Fate.HELD
