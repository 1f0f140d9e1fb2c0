"""The fleets that a budget buys: all of them if they are few, and otherwise ones near to a given fleet."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Self

import numpy as np

from sim.scenario.schema.classes import UnitClass
from sim.values.errors import InputError, dotted, shown
from sim.values.formulas import Exact, exact
from sim.values.quantities import measure

Fleet = tuple[int, ...]  # how many of each class

MOST_UNITS = 1_000  # in a fleet
MOST_CLASSES = 100


@dataclass(frozen=True)
class Shop:
    """A class is known by its place in `prices`, which run from the dearest down, and are all within the `budget`.

    Every fleet is full: it cannot afford one more of any class that it has. It may have room for another class, or
    a worthless one that took up the change would seem to be bought by everybody.
    """

    prices: tuple[Exact, ...]
    budget: Exact

    @classmethod
    def of(cls, classes: Mapping[str, UnitClass], budget: object) -> tuple[Self, list[str]]:
        """Also the names of the classes on sale. Raises `InputError` unless the budget buys a fleet of them."""
        points = _checked_budget(budget)
        if len(classes) > MOST_CLASSES:
            raise InputError(f"classes: {len(classes):,} are more than the limit of {MOST_CLASSES}; name fewer")
        for name in (name for name, built in classes.items() if not built.points):
            raise InputError(
                f"{dotted(('classes', name, 'points'))}: the class has no points, so a fleet could have any number; "
                "give it some, or name only the others, each with --class. `price` finds fair ones"
            )
        *_, cheapest = names = sorted(classes, key=lambda name: (-classes[name].points, name))
        least = f"the cheapest class, {cheapest}, costs {classes[cheapest].points:.12g}"
        if (most := exact(points) // exact(classes[cheapest].points)) < 1:
            raise InputError(f"budget: {points:.12g} buys nothing, since {least}; raise it")
        if most > MOST_UNITS:
            problem = f"{points:.12g} buys more than the limit of {MOST_UNITS:,} units in a fleet, since {least}"
            raise InputError(f"budget: {problem}; lower it, or leave that class out")
        names = [name for name in names if classes[name].points <= points]
        return cls(tuple(exact(classes[name].points) for name in names), exact(points)), names

    def cost(self, fleet: Sequence[int]) -> Exact:
        return sum(count * price for count, price in zip(fleet, self.prices, strict=True))

    def all_of(self, kind: int) -> Fleet:
        """As many of one class as the budget buys."""
        return self._filled([0] * len(self.prices), [kind])

    def every_fleet(self, most: int) -> list[Fleet] | None:
        """None if there are more than the `most`."""
        fleets = [*islice(self._endings(0, self.budget), most + 1)]
        return fleets if len(fleets) <= most else None

    def near(
        self, fleet: Fleet, random: np.random.Generator, gaining: int | None = None, barring: int | None = None
    ) -> Fleet:
        """It trades some units for those of any class but `barring`. A small trade is likelier than a large one.

        If it is `gaining` a given class, it trades for only one.
        """
        allowed = [kind for kind in random.permutation(len(self.prices)).tolist() if kind != barring]
        gained = int(random.choice(allowed)) if gaining is None else gaining
        counts = [0 if kind == barring else count for kind, count in enumerate(fleet)]
        most = self.budget // self.prices[gained]
        trade = random.integers(1, 1 + max(most >> int(random.integers(most.bit_length())), 1))
        counts[gained] = min(counts[gained] + (int(trade) if gaining is None else 1), most)
        for sold in (kind for kind in allowed if kind != gained):
            owed = max(self.cost(counts) - self.budget, 0)
            counts[sold] = max(counts[sold] + -owed // self.prices[sold], 0)
        held = [kind for kind in random.permutation(allowed).tolist() if counts[kind]]
        # The change goes on more of what it has, and then as often as not on anything else.
        return self._filled(counts, [*held, *(allowed if random.random() < 0.5 else ())])

    def _filled(self, counts: list[int], kinds: Sequence[int]) -> Fleet:
        for kind in kinds:
            counts[kind] += (self.budget - self.cost(counts)) // self.prices[kind]
        return tuple(counts)

    def _endings(self, first: int, left: Exact) -> Iterator[Fleet]:
        """The numbers of the classes from `first` on. The cheapest that is bought takes all that is `left`."""
        for kind, price in [*enumerate(self.prices)][first:]:
            skipped, cheaper = (0,) * (kind - first), (0,) * (len(self.prices) - kind - 1)
            if price <= left:
                yield (*skipped, left // price, *cheaper)
            for count in range(1, (left - self.prices[-1]) // price + 1) if cheaper else ():
                yield from ((*skipped, count, *rest) for rest in self._endings(kind + 1, left - count * price))


def _checked_budget(budget: object) -> float:
    try:
        return measure(budget)
    except ValueError:
        raise InputError(f"budget: must be a number of points, such as 500, not {shown(budget)}") from None
