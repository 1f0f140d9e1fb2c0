"""Each attack of a scenario, charted against each enemy for every state that its formulas can tell apart."""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

from sim.scenario.dice.mechanisms import Mechanism, Throw, mechanism_of
from sim.scenario.dice.profiles import Gauge, Profile, profiles_of
from sim.scenario.dice.sources import Pairing, Source, Sources
from sim.scenario.dice.work import Work
from sim.scenario.schema.scenario import Scenario
from sim.values import limits
from sim.values.errors import BadKeyError, KeyPath
from sim.values.formulas import Scope, reckoner

Turn = tuple[bool, float]  # whether it strikes first, and its initiative


class Chart:
    """One case for each reading of its gauges, the last of which changes fastest."""

    def __init__(self, gauges: list[Gauge], cases: list[Any]) -> None:
        self.gauges, self.cases = gauges, cases

    def case(self, reading_of: Callable[[Gauge], int]) -> Any:
        place = 0
        for gauge in self.gauges:
            place = (
                place * (gauge.most - gauge.least + 1)
                + min(max(reading_of(gauge), gauge.least), gauge.most)
                - gauge.least
            )
        return self.cases[place]


class Plan(NamedTuple):
    """A battery at one band against one enemy. Its cases are a `Turn`, whether it may attack, and a `Throw`."""

    turns: Chart
    leave: Chart
    throws: Chart


class Charts:
    """`plans` go by firer, battery, band and then enemy. Raises `BadKeyError`."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.profiles = scenario, [*profiles_of(scenario)]
        self.sources = Sources(scenario, self.profiles)
        self._mechanisms: dict[str, Mechanism] = {}
        self._charted: dict[Chart, int] = {}  # with the rows that each takes
        self.plans: dict[tuple[Profile, str, int, Profile], Plan] = {}
        for firer in self.profiles:
            for name, battery in sorted(firer.built.batteries.items()):
                for band, values in enumerate([own.values for own in battery.bands] or [{}]):
                    for target in self.enemies_of(firer):
                        pairing = Pairing(firer, target, battery.gun_count, battery.values | values)
                        self.plans[firer, name, band, target] = self._plan(str(battery.attack), pairing)

    @property
    def turns(self) -> list[Turn]:
        """In the order in which they come."""
        return sorted({turn for plan in self.plans.values() for turn in plan.turns.cases}, reverse=True)

    def enemies_of(self, firer: Profile) -> list[Profile]:
        return [own for own in self.profiles if own.side != firer.side]

    def _plan(self, name: str, pairing: Pairing) -> Plan:
        rules, within = self.scenario.rules, ("rules", "attacks", name)
        attack = rules.attacks[name]
        try:
            if name not in self._mechanisms:
                self._mechanisms[name] = mechanism_of(attack, rules.dice)
            mechanism = self._mechanisms[name]
            timing = {
                own: (key,) for key in ("first_strike", "initiative") for own in reckoner(getattr(attack, key)).names
            }
            return Plan(
                self._chart(mechanism, _turn, timing, pairing),
                self._chart(mechanism, _leave, dict.fromkeys(reckoner(attack.when).names, ("when",)), pairing),
                self._chart(mechanism, Mechanism.throw, mechanism.inputs, pairing),
            )
        except BadKeyError as error:
            raise BadKeyError((*within, *error.path), error.problem) from None

    def _chart(
        self, mechanism: Mechanism, case_of: Callable[..., Any], names: Mapping[str, KeyPath], pairing: Pairing
    ) -> Chart:
        chart = _worked_out(mechanism, case_of, tuple(self._sources(names, pairing)))
        if chart not in self._charted:
            throws = {id(own): own for own in chart.cases if isinstance(own, Throw)}
            self._charted[chart] = len(chart.cases) + sum(len(own.outcomes) for own in throws.values())
            if sum(self._charted.values()) > limits.OUTCOMES:
                raise BadKeyError(
                    (),
                    f"takes the battle past the limit of {limits.OUTCOMES:,} results; use fewer classes or bands",
                )
        return chart

    def _sources(self, names: Mapping[str, KeyPath], pairing: Pairing) -> Iterator[tuple[str, Source]]:
        for name, path in sorted(names.items()):
            try:
                yield name, self.sources.of(name, pairing)
            except ValueError as error:
                raise BadKeyError(path, str(error)) from None


@lru_cache(maxsize=2048)
def _worked_out(mechanism: Mechanism, case_of: Callable[..., Any], sources: tuple[tuple[str, Source], ...]) -> Chart:
    gauges = [*dict.fromkeys(source.gauge for _, source in sources if source.gauge)]
    sizes = [gauge.most - gauge.least + 1 for gauge in gauges]
    if (states := math.prod(sizes)) > limits.STATES:
        changing = ", ".join(f"{name} ({len(source.figures):,})" for name, source in sources if source.gauge)
        mend = "give a shorter `duration`, or read fewer of them" if "round (" in changing else "read fewer of them"
        raise BadKeyError(
            (), f"must be worked out for {states:,} states of {changing}, past the limit of {limits.STATES:,}; {mend}"
        )
    work, cases, known = Work(), [], dict[object, Any]()
    places = [gauges.index(source.gauge) if source.gauge else -1 for _, source in sources]
    for steps in product(*map(range, sizes), [0]):
        scope = {name: source.figures[steps[place]] for (name, source), place in zip(sources, places, strict=True)}
        bearing = mechanism.bearing_of(scope) if case_of is Mechanism.throw else steps
        if bearing not in known:
            known[bearing] = case_of(mechanism, scope, work)
        cases.append(known[bearing])
    return Chart(gauges, cases)


def _turn(mechanism: Mechanism, scope: Scope, _: Work) -> Turn:
    attack = mechanism.attack
    return bool(reckoner(attack.first_strike).value(scope)), float(reckoner(attack.initiative).value(scope))


def _leave(mechanism: Mechanism, scope: Scope, _: Work) -> bool:
    return bool(reckoner(mechanism.attack.when).value(scope))
