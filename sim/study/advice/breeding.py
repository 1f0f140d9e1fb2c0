"""Makes plans to try: simple ones at first, and then changes to those that have done well."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from random import Random
from typing import TypeVar

from sim.study.advice.choices import Choice, Dial
from sim.study.advice.plans import Pick, Plan, Setting, without

Item = TypeVar("Item")

MOST_STEPS = 8
RUNGS_AT_FIRST = 8  # of one ladder


class Breeder:
    def __init__(self, choices: Sequence[Choice], seed: int) -> None:
        self._choices = choices
        # Of all its methods, only `random` is promised to give the same numbers in every version of Python.
        self._random = Random(seed).random

    def simple_plans(self) -> Iterator[Plan]:
        """One thing for a whole force, each choice in turn, so that a small search still tries every kind."""
        whole = [number for number, own in enumerate(self._choices) if self._is_whole(own)]
        afresh = [Pick(number) for number in whole if self._choices[number].kind == "afresh"]
        for picks in zip_longest(*map(self._simple_picks, whole)):
            for pick in filter(None, picks):
                yield _plan([*afresh, pick])
                yield (pick,)

    def fresh(self) -> Plan:
        return _plan(self._new_pick() for _ in range(self._one_of((1, 2, 2, 3, 3, 4))))

    def child_of(self, parents: Sequence[Plan]) -> Plan:
        """The parents are in order of merit, and the first are likeliest to be taken."""
        plan = parents[int(len(parents) * self._random() * self._random())]
        for _ in range(self._one_of((1, 1, 1, 2, 2, 3))):
            plan = self._changed(plan, self._one_of(parents))
        while len(plan) > MOST_STEPS:
            plan = without(plan, self._one_of(plan))
        return plan

    def _changed(self, plan: Plan, mate: Plan) -> Plan:
        way = self._one_of(("nudge",) * 4 + ("add",) * 3 + ("redraw", "drop", "mate"))
        if way == "add" or not plan:
            return _plan([*plan, self._new_pick()])
        if way == "mate":
            return _plan([*plan, *(pick for pick in mate if self._random() < 0.5)])
        pick = self._one_of(plan)
        if way == "drop" or not pick.settings:
            return without(plan, pick)
        dials, settings = self._choices[pick.choice].dials, [*pick.settings]
        place = self._one_of([own for own, dial in enumerate(dials) if dial[1:] or dial[0][1:]] or [0])
        ladder, rung = settings[place]
        nudged = Setting(ladder, (rung + self._one_of((-2, -1, -1, 1, 1, 2))) % len(dials[place][ladder]))
        settings[place] = nudged if way == "nudge" else self._drawn(dials[place])
        return _plan([*plan, Pick(pick.choice, tuple(settings))])

    def _new_pick(self) -> Pick:
        """As often for a whole force as for a part of one."""
        is_whole = self._random() < 0.5
        numbers = [number for number, own in enumerate(self._choices) if self._is_whole(own) == is_whole]
        number = self._one_of(numbers or range(len(self._choices)))
        return Pick(number, tuple(map(self._drawn, self._choices[number].dials)))

    def _simple_picks(self, number: int) -> Iterator[Pick]:
        """None of an order that waits for an occasion, since there are too many."""
        *timing, dial = self._choices[number].dials or [()]
        if not dial:
            yield Pick(number)
        elif not any(own[1:] for own in timing):
            for place, ladder in enumerate(dial):
                for rung in range(0, len(ladder), max(len(ladder) // RUNGS_AT_FIRST, 1))[::-1]:
                    yield Pick(number, (*(Setting(0, 0) for _ in timing), Setting(place, rung)))

    def _is_whole(self, choice: Choice) -> bool:
        return choice.force.kind != "surface" or choice.force is self._choices[0].force

    def _drawn(self, dial: Dial) -> Setting:
        ladder = self._one_of(range(len(dial)))
        return Setting(ladder, self._one_of(range(len(dial[ladder]))))

    def _one_of(self, items: Sequence[Item]) -> Item:
        return items[int(len(items) * self._random())]


def _plan(picks: Iterable[Pick]) -> Plan:
    """Of two picks of one choice, the later stands."""
    return tuple(sorted({pick.choice: pick for pick in picks}.values()))
