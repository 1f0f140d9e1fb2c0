"""The SimPy model of a battle. Read this first.

Each ship and each flight is a process, one more resolves fire, and the clock calls the stages of each move. They hold
no rule: they call the same ones as the compiled engine, and only decide who acts when.
"""

from collections.abc import Callable

from sim.core.barrier import commit, queue_hits
from sim.core.battle import Battle
from sim.core.jit import as_python
from sim.core.records import reader
from sim.core.sequence import Stage, end_move, stages_of_a_move
from sim.core.state import Status
from sim.engine.environment import BattleEnvironment, Process

GONE = (Status.LOST, Status.ESCAPED)


class Model:
    """One battle, which has been reset.

    `umpires_turn` is a process for users, told whether a move is to start. `open_dispatches` gives those of their
    orders that couriers have brought.
    """

    def __init__(
        self,
        env: BattleEnvironment,
        battle: Battle,
        umpires_turn: Callable[[bool], Process],
        open_dispatches: Callable[[], None],
    ) -> None:
        self.env, self.battle, self.umpires_turn, self.open_dispatches = env, battle, umpires_turn, open_dispatches
        self.next_stage = env.event()
        self.barrier = env.event()
        self.turn = reader(battle.progress, "turn")
        for index in range(len(battle.units)):
            env.model_process(self.ship(index))
        for index in range(len(battle.flights)):
            env.model_process(self.flight(index))
        env.model_process(self.fire_resolution())
        self.over = env.model_process(self.clock())

    def ship(self, index: int) -> Process:
        """She takes her orders, steams, fires and waits at the barrier, until she sinks or leaves."""
        battle, status = self.battle, reader(self.battle.units[index], "status")
        her_turn = reader(battle.units[index], "turn")
        while status() not in GONE:
            stage = yield self.next_stage
            if stage is Stage.BARRIER:
                yield self.barrier
            elif status() != Status.ACTIVE:
                continue  # She has yet to arrive.
            elif stage is Stage.ORDERS and her_turn() == self.turn():
                battle.decide(index)
            elif stage is Stage.TICK and her_turn() == self.turn():
                battle.steam(index)  # She gains or loses speed, turns, and makes way for one tick.
            elif stage is Stage.FIRE:
                battle.fire(index)  # This only drops tickets. Nobody is harmed before the barrier.

    def flight(self, index: int) -> Process:
        """It waits to be launched, flies its sortie and lands, until it is lost or leaves."""
        status = reader(self.battle.flights[index], "status")
        while status() not in GONE:
            stage = yield self.next_stage
            if stage is Stage.BARRIER:
                yield self.barrier
            elif status() == Status.ACTIVE:  # Its deck has launched it.
                yield from self.sortie(index, stage, status)

    def sortie(self, index: int, stage: Stage, status: Callable[[], int]) -> Process:
        """It flies out, attacks and comes home, until its deck has taken it in or it is gone."""
        while status() == Status.ACTIVE:
            if stage is Stage.ORDERS:
                self.battle.plan(index)
            elif stage is Stage.TICK:
                self.battle.fly(index)
            elif stage is Stage.FIRE:
                self.battle.attack(index)
            stage = yield self.next_stage
            if stage is Stage.BARRIER:
                yield self.barrier

    def fire_resolution(self) -> Process:
        """Queue the hits by ticket order, and commit them once everyone is at the barrier."""
        while True:
            if (yield self.next_stage) is Stage.BARRIER:
                yield self.env.timeout(0)
                queue_hits(self.battle)
                commit(self.battle)
                barrier, self.barrier = self.barrier, self.env.event()
                barrier.succeed()

    def clock(self) -> Process:
        """Call the stages of each move, and let time pass at each tick. Users have their turn before it does."""
        battle, env, tick_s = self.battle, self.env, float(self.battle.rules.tick_s)
        tick, last_turn = reader(battle.progress, "tick"), battle.rules.turns - 1
        is_over = False
        while not is_over:
            yield from self.umpires_turn(True)
            for stage in as_python(stages_of_a_move)(battle):
                # Where units take turns, each turn goes through the same ticks, and time passes with the last.
                if stage is Stage.TICK and self.turn() == last_turn:
                    yield from self.umpires_turn(False)
                    yield env.timeout_until(tick() * tick_s)
                elif stage is Stage.ORDERS:
                    self.open_dispatches()
                yield from self.call(stage)
            is_over = end_move(battle)
        yield from self.umpires_turn(False)

    def call(self, stage: Stage) -> Process:
        """Wake everyone for a stage, and wait until all have acted."""
        called, self.next_stage = self.next_stage, self.env.event()
        called.succeed(stage)
        if stage is Stage.BARRIER:
            yield self.barrier
        yield self.env.timeout(0)
