"""Finds a good plan, and then a short one that is as good.

Most choices have no order and most plans are plainly bad, so plans are bred and raced: each gets a few battles, and
only the best get more. All fight on the same dice.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count, islice
from typing import Literal

import numpy as np

from sim.study.advice.breeding import MOST_STEPS, Breeder
from sim.study.advice.payoffs import Aim
from sim.study.advice.plans import Plan, Repertoire, without
from sim.study.designs.entrants import first_of
from sim.study.running.runner import Point, Runner
from sim.study.statistics.intervals import Numbers, to_digits

FIRST_POINT = 100  # The numbers before it are for the plans that are judged afterwards.
HEATS = 3
# One plan in so many goes on to the next heat, which has so many times the battles.
WINNOWING = 4
GENERATIONS, PARENTS, FINALISTS = 10, 8, 4
# Shares of the search's battles.
FOR_FIRST_GENERATION, FOR_LATER_GENERATIONS = 0.2, 0.55
# The share of each later generation that owes nothing to the earlier.
NEWCOMERS = 0.15
TRIES_FOR_A_NEW_PLAN = 20
# A step stays if the plan loses so many standard errors without it.
WORTH_A_STEP = 1.5


@dataclass
class _Record:
    """A plan's battles so far. Payoffs are signed so that high is good."""

    point: Point
    payoffs: Numbers = field(default_factory=lambda: np.zeros(0))
    leads: Numbers = field(default_factory=lambda: np.zeros(0))
    _means: dict[int, tuple[float, float]] = field(default_factory=dict)

    def means(self, runs: int) -> tuple[float, float]:
        """Its payoff and its lead in its first battles, by which every generation ranks it again."""
        if runs not in self._means:
            self._means[runs] = _mean(self.payoffs[:runs]), _mean(self.leads[:runs])
        return self._means[runs]


class PlanSearch:
    """It fights at most `battles`, on dice that `seed` gives. The study `expects` so many in all."""

    def __init__(self, runner: Runner, repertoire: Repertoire, aim: Aim, battles: int, seed: int, expects: int) -> None:
        self._runner, self._repertoire, self._aim, self._seed = runner, repertoire, aim, seed
        self._battles, self._expects = battles, expects
        self._breeder = Breeder(repertoire.choices, seed)
        first = max(math.isqrt(battles) // 10, 3)
        self._heats = [first * WINNOWING**heat for heat in range(HEATS)]
        self._records: dict[Plan, _Record] = {}
        self._finals: dict[Plan, Numbers] = {}
        self._tried: set[Plan] = set()
        self._numbers = count(FIRST_POINT)
        self._ideal = math.inf

    @property
    def plans_tried(self) -> int:
        return len(self._tried)

    def best(self) -> Plan:
        """It is the present plan if no other was seen to do better."""
        self._breed()
        finalists = [*dict.fromkeys([(), *self._ranked(self._heats[-1])[:FINALISTS]])]
        # On new dice, since those of the heats flatter every step of a plan that has come through them.
        size = (self._battles - self._runner.battles_done) // (len(finalists) + 2 * MOST_STEPS)
        runs = range(min(size, WINNOWING * self._heats[-1]))
        self._fight_finals(finalists, runs)
        return self._pruned(max(finalists, key=lambda plan: (_mean(self._finals[plan]), -len(plan))), runs)

    def _breed(self) -> None:
        self._race([()], self._heats[-1])
        cost = self._heats[0] * (1 + (HEATS - 1) * (1 - 1 / WINNOWING))  # of an entrant, over all the heats
        first = int(FOR_FIRST_GENERATION * self._battles / cost)
        simple = self._new(self._breeder.simple_plans(), first * 3 // 4)
        self._generation(self._new(chain(simple, iter(self._breeder.fresh, None)), first))
        later = int(FOR_LATER_GENERATIONS * self._battles / cost)
        generations = min(GENERATIONS, later // WINNOWING ** (HEATS - 1))
        for _ in range(generations):
            if _mean(self._records[self._ranked(self._heats[-1])[0]].payoffs) >= self._ideal:
                return
            size, parents = later // generations, self._parents()
            newcomers = self._new(iter(self._breeder.fresh, None), int(NEWCOMERS * size))
            children = iter(lambda: self._breeder.child_of(parents), None)  # noqa: B023  used up in this turn
            self._generation(self._new(chain(newcomers, children), size))

    def _new(self, plans: Iterator[Plan], most: int) -> list[Plan]:
        """Fewer, if there are hardly any left to try."""
        return first_of(islice(plans, TRIES_FOR_A_NEW_PLAN * most), most, unless=self._tried.__contains__)

    def _generation(self, entrants: list[Plan]) -> None:
        """A plan that was passed over in an earlier generation may go on in this one."""
        self._race(entrants, self._heats[0])
        for heat, runs in enumerate(self._heats[1:]):
            waiting = (plan for plan in self._ranked(self._heats[heat]) if len(self._records[plan].payoffs) < runs)
            self._race([*islice(waiting, max(len(entrants) // WINNOWING ** (heat + 1), 1))], runs)

    def _parents(self) -> list[Plan]:
        surest = self._ranked(self._heats[-1])[: PARENTS // 2]
        return [*dict.fromkeys([*surest, *self._ranked(self._heats[-2])])][:PARENTS]

    def _ranked(self, runs: int) -> list[Plan]:
        """Those that have had so many battles, the best in them first. Of plans that pay just alike, only one.

        Where they tie, as when every plan loses, the lead in life shows which way to look.
        """
        merits = {
            plan: (*own.means(runs), -len(plan)) for plan, own in self._records.items() if len(own.payoffs) >= runs
        }
        unlike: dict[tuple[bytes, float], Plan] = {}
        for plan in sorted(merits, key=merits.__getitem__, reverse=True):
            unlike.setdefault((self._records[plan].payoffs[:runs].tobytes(), round(merits[plan][1], 1)), plan)
        return [*unlike.values()]

    def _pruned(self, plan: Plan, runs: range) -> Plan:
        """Steps are dropped, the least missed first, while the rest do about as well as the best so far."""
        self._fight_finals([without(plan, pick) for pick in plan], runs)
        best = self._finals[plan]
        for pick in sorted(plan, key=lambda pick: -_mean(self._finals[without(plan, pick)])):
            self._fight_finals([shorter := without(plan, pick)], runs)
            loss = best - self._finals[shorter]
            if _mean(loss) <= to_digits(WORTH_A_STEP * float(loss.std()) / math.sqrt(len(runs))):
                plan, best = shorter, max(best, self._finals[shorter], key=_mean)
        return plan

    def _race(self, plans: Sequence[Plan], runs: int) -> None:
        self._records |= {plan: _Record(self._point(plan, "heats")) for plan in plans if plan not in self._records}
        records = {plan: self._records[plan] for plan in plans}
        by_number = {own.point.number: own for own in records.values()}
        jobs = [(own.point, range(len(own.payoffs), runs)) for own in records.values()]
        # A plugin may refuse one of our plans. The present plan is the user's, and its faults must be heard of.
        for chunk in self._runner.fight(jobs, self._expects, past_failures=() not in plans):
            own, scale = by_number[chunk.point.number], self._aim.scale(chunk.layout) if () in plans else None
            own.payoffs = np.concatenate([own.payoffs, self._aim.sign * self._aim.payoffs(chunk)])
            own.leads = np.concatenate([own.leads, self._aim.lead_in_life(chunk)])
            if scale:
                self._ideal = -scale.least if self._aim.lower else scale.most

    def _fight_finals(self, plans: Iterable[Plan], runs: range) -> None:
        points = {plan: self._point(plan, "finals") for plan in plans if plan not in self._finals}
        parts: dict[int, list[Numbers]] = {point.number: [] for point in points.values()}
        for chunk in self._runner.fight([(point, runs) for point in points.values()], self._expects):
            parts[chunk.point.number].append(self._aim.sign * self._aim.payoffs(chunk))
        self._finals |= {plan: np.concatenate(parts[point.number]) for plan, point in points.items()}

    def _point(self, plan: Plan, stage: Literal["heats", "finals"]) -> Point:
        """Each stage has its own dice."""
        self._tried.add(plan)
        seed = self._seed ^ (stage == "finals")
        return Point(next(self._numbers), {"plan": stage}, set=self._repertoire.changes(plan), seed=seed)


def _mean(values: Numbers) -> float:
    return to_digits(float(values.mean()))
