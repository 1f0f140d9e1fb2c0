"""The battles that branches start from, and the fighting of the branches."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from sim.core.battle import Battle
from sim.engine.action import Action
from sim.engine.compiled import Halt, new_halt, until_halted
from sim.engine.handover import Handover
from sim.engine.layout import Layout, lay_out
from sim.engine.lineages import Whole, branch_off, fight_on, relive
from sim.engine.log import Log
from sim.engine.results import Results, blank_results, write_result
from sim.families.draft import LaterOrder
from sim.scenario.schema.scenario import Scenario
from sim.study.replays.replay import Replay, replay_from
from sim.study.running.chunks import Fighter

_GOLDEN_SHARE = np.uint64(0x9E3779B97F4A7C15)  # of 2**64


@dataclass(frozen=True)
class Parents:
    """Equally likely lineages, and the ticks at which they take new dice. Those of different `kin` are independent."""

    lineages: Whole
    ticks: Whole
    kin: Whole

    @classmethod
    def of_run(cls, run: int) -> "Parents":
        return cls(np.array([[run]], np.int64), np.zeros(0, np.int64), np.zeros(1, np.int64))

    @property
    def unlike(self) -> list[int]:
        """The place of each, but for copies."""
        return sorted(np.unique(self.lineages, axis=0, return_index=True)[1].tolist())

    def of_branches(self, runs: range) -> Whole:
        """The place of each one's parent. Steps of the golden ratio spread any number of runs evenly over them."""
        shares = np.arange(runs.start, runs.stop, dtype=np.uint64) * _GOLDEN_SHARE >> np.uint64(32)
        return np.asarray(shares * np.uint64(len(self.lineages)) >> np.uint64(32), np.int64)

    def relive(self, battle: Battle, seed: int, place: int, until_tick: int, halt: Halt | None = None) -> None:
        relive(battle, seed, self.lineages[place], self.ticks, until_tick, new_halt() if halt is None else halt)


@dataclass(frozen=True)
class Onward:
    """Each run is a branch that leaves a parent at `tick`.

    Given a `past`, the parents are battles of that scenario, and the point's own holds only from then on.
    """

    parents: Parents
    tick: int
    past: Scenario | None = None
    later_orders: Sequence[LaterOrder] = ()
    relieved: frozenset[int] = field(default_factory=frozenset)  # as for a `Handover`

    def lay_out(self, scenario: Scenario, **options: Any) -> tuple[Layout, Fighter]:
        brancher = _Brancher(self, scenario, options)
        return brancher.layout, brancher.fight

    def replay(self, scenario: Scenario, run: int, seed: int) -> Replay:
        """One branch, from the start of its parent."""
        brancher = _Brancher(self, scenario, {"logged": True, "plotted": True})
        layout, log, halt = brancher.layout, Log(brancher.layout), new_halt()
        results = blank_results(layout.metrics, 1)

        def fight() -> None:
            past, battle = brancher.past.new_battle(log.read), layout.new_battle(log.read)
            state = brancher.state_of(past, seed, int(self.parents.of_branches(range(run, run + 1))[0]), halt)
            log.read(past)
            fight_on(battle, state, np.array([run], np.int64), run, results, halt)
            log.read(battle)

        until_halted(fight, halt)
        return replay_from(scenario, run, seed, layout, results, log, False)


class _Brancher:
    def __init__(self, origin: Onward, scenario: Scenario, options: dict[str, Any]) -> None:
        self._origin, self._scenario = origin, scenario
        self.layout = lay_out(scenario, later_orders=origin.later_orders if origin.past else None, **options)
        self.past = lay_out(origin.past, **options) if origin.past else self.layout
        self._handover = Handover(self.past, self.layout, origin.relieved) if origin.past else None

    def state_of(self, past: Battle, seed: int, parent: int, halt: Halt) -> Whole:
        """The memory from which that parent's branches start."""
        parents = self._origin.parents
        parents.relive(past, seed, parent, self._origin.tick, halt)
        if self._handover:
            return self._handover.state_of(past, seed, int(parents.lineages[parent, 0]))
        return np.asarray(past.memory)

    def fight(self, seed: int, runs: range, engine: str, halt: Halt | None) -> Results:
        results, halt = blank_results(self.layout.metrics, len(runs) or 1), new_halt() if halt is None else halt
        # With no runs it is asked only to compile, which takes a battle all the same.
        until_halted(partial(self._fight, seed, runs or range(1), engine, results, halt), halt)
        return results[: len(runs)]

    def _fight(self, seed: int, runs: range, engine: str, results: Results, halt: Halt) -> None:
        past, battle = self.past.new_battle(), self.layout.new_battle()
        parents = self._origin.parents.of_branches(runs)
        for parent in np.unique(parents).tolist():
            state, own = self.state_of(past, seed, parent, halt), runs.start + np.flatnonzero(parents == parent)
            if engine == "compiled":
                fight_on(battle, state, own, runs.start, results, halt)
                continue
            for run in own.tolist():
                if halt[0]:
                    return
                np.asarray(battle.memory)[:] = state
                branch_off(battle, run)
                if not battle.progress.ending:
                    Action(self._scenario, self.layout, seed, run, (), None, under_way=battle).fight()
                write_result(battle, results[run - runs.start])
