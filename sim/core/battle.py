"""A battle as the core sees it: its records, and the hooks on which families hang their steps.

A family adds records of its own in a subclass, which is its view of the same battle.
"""

from sim.core.constants import Constants
from sim.core.parts import Fixed, Hook, Parts, Private, Unreset
from sim.core.records import Rows
from sim.core.state import Flight, Landed, Phase, Progress, Rules, Side, Term, Ticket, Unit


class Battle(Parts):
    rules: Fixed[Rules]
    constants: Fixed[Constants]
    sequence: Fixed[Rows[Phase]]
    float_terms: Fixed[Rows[Term]]
    whole_terms: Fixed[Rows[Term]]

    progress: Progress
    sides: Rows[Side]
    units: Rows[Unit]
    flights: Rows[Flight]
    tickets: Unreset[Rows[Ticket]]  # in the order dropped
    queue: Unreset[Rows[int]]  # places in `tickets`, in ticket order once sorted
    landed: Private[Rows[Landed]]

    # Each hook calls its steps in the order of the list of families. It hands them 0 unless it says otherwise.
    start: Hook  # before the first move, once everyone has her dice
    reroll: Hook  # between moves, once a branch has new dice: whatever was rolled ahead and has yet to happen
    open_move: Hook  # what falls due before a move, and before umpires are heard
    time_move: Hook  # after that and the muster: who moves first, and how many moves go as one

    before_orders: Hook
    decide: Hook  # for each ship, given her place
    plan: Hook  # for each flight, given its index
    after_orders: Hook

    before_moving: Hook
    steam: Hook  # for each ship, each tick
    fly: Hook  # for each flight, each tick
    after_tick: Hook
    after_moving: Hook

    fire: Hook  # for each ship
    attack: Hook  # for each flight

    score: Hook  # for each ticket in its turn, given its index, before any of its hits land
    land: Hook  # for each ticket that is not void, when its time comes
    after_landing: Hook
    suffer: Hook  # what goes on harming a ship after the hit
    take_stock: Hook  # what her damage has made of her
    muster: Hook

    play_phase: Hook  # for a phase of a family's own
    plot: Hook  # the track, where a log is kept
    before_judging: Hook
    judge: Hook  # sets `progress.ending` if the battle is over
    tally: Hook  # at the end, works out the fields that metrics read
