"""An attack as a whole: its rolls in the order in which they need each other, and the outcomes that they come to."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

from sim.families.pools.keys import Attack
from sim.scenario.dice.pools import NEGLIGIBLE
from sim.scenario.dice.rolls import PLACES, OwnDice, Thrower, whole
from sim.scenario.dice.work import Work
from sim.values.errors import BadKeyError, KeyPath
from sim.values.formulas import Exact, Reckoner, Scope, reckoner


class Effects(NamedTuple):
    """In order of harm, so that one roll is as lucky in one battle as in its what-if."""

    sinks: bool
    drives_off: bool
    damage: float
    disables: int
    disorder: int
    spared: float  # the attacker's own damage, negated
    hits: int

    @property
    def finishes(self) -> bool:
        return self.sinks or self.drives_off


class Outcome(NamedTuple):
    """`scores` are the results of the rolls that the effects were read from."""

    effects: Effects
    scores: tuple[tuple[str, float], ...]
    chance: float


class Throw(NamedTuple):
    """All that an attack can come to in one state of the battle."""

    rolled_for: str
    outcomes: tuple[Outcome, ...]


class Mechanism:
    """Its errors are `BadKeyError`s with a path inside the attack."""

    def __init__(self, attack: Attack, own_dice: OwnDice) -> None:
        self.attack = attack
        asked = {name for _, formula in self.formulas() for name in reckoner(formula).names}
        throwers = [
            Thrower(name, roll, own_dice, tuple(place for place in PLACES if f"{name}.{place}" in asked))
            for name, roll in sorted(attack.rolls.items())
        ]
        self.givers = {name: own for own in throwers for name in own.names}
        self._needs = {
            own.name: {name for _, its in own.roll.formulas() for name in reckoner(its).names} for own in throwers
        }
        earlier = {
            name: sorted({self.givers[own].name for own in needs & self.givers.keys()})
            for name, needs in self._needs.items()
        }
        try:
            order = [*TopologicalSorter(earlier).static_order()]
        except CycleError as error:
            raise BadKeyError(("rolls", error.args[1][0]), "needs its own result; give the roll another name") from None
        self.throwers = sorted(throwers, key=lambda own: order.index(own.name))

    def formulas(self) -> Iterator[tuple[KeyPath, float | str]]:
        """Those of its rolls and its effects."""
        for name, roll in self.attack.rolls.items():
            yield from ((("rolls", name, *path), formula) for path, formula in roll.formulas())
        yield from (((key,), formula) for key, formula in self.attack.effects.items())

    @cached_property
    def inputs(self) -> dict[str, KeyPath]:
        """The names that the battle must supply, each with a key that uses it."""
        used = {name: path for path, formula in self.formulas() for name in sorted(reckoner(formula).names)}
        return {name: path for name, path in used.items() if name not in self.givers}

    def bearing_of(self, scope: Scope) -> tuple[Exact, ...]:
        """All that the state of the battle contributes to a throw. States in which it is the same share one."""
        return tuple(part.value(scope) for part in self._settled_parts)

    @cached_property
    def _settled_parts(self) -> list[Reckoner]:
        return [part for _, formula in self.formulas() for part in reckoner(formula).parts_without(self.givers.keys())]

    def throw(self, scope: Scope, work: Work) -> Throw:
        """After each roll, results that differ only in figures which nothing more will read are merged."""
        names: tuple[str, ...] = ()
        chances: dict[tuple[Exact, ...], float] = {(): 1.0}
        for thrower, kept in zip(self.throwers, self._kept, strict=True):
            merged, held = defaultdict[tuple[Exact, ...], float](float), (*names, *thrower.names)
            places = [held.index(name) for name in kept]
            for figures, chance in chances.items():
                results = _results(
                    thrower, {**scope, **dict(zip(names, figures, strict=True))}, self._needs[thrower.name], work
                )
                work.spend(len(results))
                for result, its_chance in results.items():
                    merged[tuple(map((*figures, *result).__getitem__, places))] += chance * its_chance
            names, chances = kept, {figures: chance for figures, chance in merged.items() if chance > NEGLIGIBLE}
        work.spend(5 * len(chances))
        outcomes = (self._outcome(scope, dict(zip(names, own, strict=True)), chance) for own, chance in chances.items())
        return Throw(self._rolled_for(scope), tuple(sorted(outcomes)))

    @cached_property
    def _kept(self) -> list[tuple[str, ...]]:
        """For each roll, the results so far that a later roll or an effect reads."""
        read = {"hits", *(name for formula in self.attack.effects.values() for name in reckoner(formula).names)}
        kept = []
        for place in reversed(range(len(self.throwers))):
            kept.append(tuple(name for own in self.throwers[: place + 1] for name in own.names if name in read))
            read |= self._needs[self.throwers[place].name]
        return kept[::-1]

    def _outcome(self, scope: Scope, scores: Scope, chance: float) -> Outcome:
        scope, formulas = {**scope, **scores}, self._effects
        sinks, drives_off = (bool(reckoner(formulas[key]).value(scope)) for key in ("sinks", "drives_off"))
        damage, own_damage = (max(float(reckoner(formulas[key]).value(scope)), 0.0) for key in ("damage", "own_damage"))
        harms = sinks, drives_off, damage, whole(formulas["disables"], scope), whole(formulas["disorder"], scope)
        hits = math.ceil(damage) if self.attack.pooled else max(math.ceil(scores.get("hits", 0)), any(harms))
        told = tuple((name, float(score)) for name, score in scores.items())
        return Outcome(Effects(*harms, -own_damage, int(hits)), told, chance)

    @cached_property
    def _effects(self) -> dict[str, float | str]:
        return self.attack.effects

    def _rolled_for(self, scope: Scope) -> str:
        """Of the rolls that wait on no other."""
        first = [own for own in self.throwers if not self._needs[own.name] & self.givers.keys()]
        return " and ".join(
            own.words(scope) + f" for {own.name.replace('_', ' ')}" * (len(self.throwers) > 1) for own in first
        )


def mechanism_of(attack: Attack, own_dice: OwnDice) -> Mechanism:
    """The same one for the same rules, so that the points of a study share what has been worked out."""
    return _mechanism(_Alike(repr((attack, own_dice)), (attack, own_dice)))


class _Alike(str):
    """Text that stands for things which cannot be hashed."""

    things: Any

    def __new__(cls, text: str, things: Any) -> "_Alike":
        alike = super().__new__(cls, text)
        alike.things = things
        return alike


@lru_cache(maxsize=64)
def _mechanism(rules: _Alike) -> Mechanism:
    return Mechanism(*rules.things)


def _results(thrower: Thrower, scope: Scope, needs: set[str], work: Work) -> dict[tuple[Exact, ...], float]:
    try:
        return thrower.results(scope, work)
    except BadKeyError as error:
        given = ", ".join(f"{name} = {float(scope[name]):g}" for name in sorted(needs))
        raise BadKeyError(
            ("rolls", thrower.name, *error.path), error.problem + f" (with {given})" * bool(given)
        ) from None
