"""What a branch study has been asked, checked, and the origin of each of its points."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from sim.engine.layout import lay_out
from sim.engine.lineages import Whole
from sim.engine.results import Results
from sim.scenario.schema.scenario import Scenario
from sim.study.branching.changes import Change
from sim.study.branching.conditions import Course, Looks
from sim.study.branching.moments import seconds_at, tick_at
from sim.study.branching.origins import Onward, Parents
from sim.study.branching.splitting import ISLANDS, split
from sim.study.designs.options import MOST_RUNS, whole_number
from sim.study.designs.points import Point
from sim.study.statistics.estimates import Odds
from sim.study.statistics.intervals import Numbers
from sim.values.errors import InputError, shown

if TYPE_CHECKING:
    from sim.study.store.parts import Parts

# The numbers of its points. Each moment of the odds through time has the last, plus its tick.
UNCHANGED, CHANGED, SEARCH, MOMENTS = 0, 1, 2, 3
POPULATION, MOST_POPULATION = 2000, 100_000
_STAGES = ("unchanged", "changed", "search", "moment")


class Plan:
    """`inputs` are the study's own arguments, as they were given."""

    def __init__(self, scenario: Scenario, inputs: Mapping[str, Any], seed: int) -> None:
        self.scenario, self.seed, self.layout = scenario, seed, lay_out(scenario)
        self.course = None if inputs["given"] is None else Course(scenario, inputs["given"])
        self.tick = tick_at(scenario, inputs["at"]) if inputs["at"] is not None else 0
        self.chance: Odds | None = None
        if not isinstance(inputs["through_time"], bool):
            raise InputError(f"through_time: must be true or false, not {shown(inputs['through_time'])}")
        if self.course:
            self._take_course(self.course, inputs)
        else:
            self._take_run(inputs)
        self.through_time = not self.course and (inputs["through_time"] or inputs["at"] is None)
        is_changed = inputs["changes"] or inputs["orders"]
        if is_changed and inputs["at"] is None and not self.course:
            raise InputError("at: is missing; a change needs the time at which it is made")
        self.change = Change(scenario, self.tick, inputs["changes"], inputs["orders"]) if is_changed else None

    @classmethod
    def stored(cls, scenario: Scenario, inputs: Mapping[str, Any], seed: int, parts: "Parts") -> Self:
        """The search is gone through again on the rows that a folder holds, with no battle fought."""

        def read(looks: Looks, runs: range) -> Results:
            layout, pieces = looks.lay_out(scenario)[0], [*parts.split(SEARCH, runs)]
            if not all(stretch for _, stretch in pieces):
                raise InputError(f"{parts.folder}: lacks runs of its search; give its command again to fight them")
            return np.concatenate([parts.results(stretch, own, layout) for own, stretch in pieces if stretch])

        plan = cls(scenario, inputs, seed)
        plan.search(read)
        return plan

    def search(self, look: Callable[[Looks, range], Results]) -> None:
        """Find the parents, if they are to have gone a stated way."""
        if not (course := self.course):
            return
        looked = range(0)

        def fight(lineages: Whole, ticks: Whole) -> Numbers:
            nonlocal looked
            looked = range(looked.stop, looked.stop + len(lineages))
            return course.misses(look(course.looks_at(lineages, ticks, looked.start), looked))

        self.parents, self.chance = split(course, self.scenario.rules.ticks_per_move, self.population, self.seed, fight)

    def point(self, number: int) -> Point:
        tick = self.tick if number < MOMENTS else number - MOMENTS
        values = {"stage": _STAGES[min(number, MOMENTS)], "at_s": seconds_at(self.scenario, tick)}
        return Point(number, values, set=self.change.settings if self.change and number == CHANGED else {})

    def origin(self, number: int) -> Onward:
        if number == SEARCH:
            raise InputError(f"--point: point {SEARCH} holds the search, whose battles stop short; take point 0")
        if number == CHANGED:
            return self._changed
        return Onward(self.parents, self.tick if number == UNCHANGED else number - MOMENTS)

    def parent_at(self, tick: int) -> Any:
        """The first parent's battle, as it stood then."""
        self.parents.relive(battle := self.layout.new_battle(), self.seed, 0, tick)
        return battle

    @cached_property
    def parent_at_end(self) -> Any:
        return self.parent_at(self.layout.last_tick + self.scenario.rules.ticks_per_move)

    @cached_property
    def _changed(self) -> Onward:
        if not self.change:
            raise InputError("changed: this study made no change")
        return self.change.made_in(self.origin(UNCHANGED), self.seed, self.parents.unlike)

    def _take_course(self, course: Course, inputs: Mapping[str, Any]) -> None:
        for name in (
            name for name in ("run", "through_time") if inputs[name] is not None and inputs[name] is not False
        ):
            raise InputError(f"{name}: is for one battle, and `given` stands for many; leave one of them out")
        if inputs["at"] is not None and self.tick < max(course.ticks):
            raise InputError("at: is before the last condition of `given`; leave it out, to branch at that condition")
        self.tick = max(self.tick, *course.ticks)
        self.population = whole_number("population", inputs["population"], 5 * ISLANDS, MOST_POPULATION)

    def _take_run(self, inputs: Mapping[str, Any]) -> None:
        if inputs["population"] != POPULATION:
            raise InputError("population: is how many battles `given` looks for; add --given, or leave it out")
        self.run = whole_number("run", 0 if inputs["run"] is None else inputs["run"], 0, MOST_RUNS - 1)
        self.parents = Parents.of_run(self.run)
        if (ended := int(self.parent_at_end.progress.tick)) <= self.tick:
            minutes = seconds_at(self.scenario, ended) / 60
            raise InputError(f"at: run {self.run} of seed {self.seed} is over at {minutes:g} min; give an earlier time")
