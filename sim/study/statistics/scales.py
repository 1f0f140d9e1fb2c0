"""What values a measure can take, so that its interval neither rules out the unseen nor reaches the impossible."""

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from sim.engine.layout import Layout
from sim.engine.results import Column
from sim.scenario.metrics import terms_of
from sim.study.statistics.measures import columns_of

# These have no least step, so only their bounds say how far a rare event would move them.
_TIMES = ("duration_s", ".afloat_s", ".fighting_s")
_AMOUNTS = (*_TIMES, ".life", ".points")


class Scale(NamedTuple):
    """The least and the most that a measure can be in one battle. A count moves by 1 or more."""

    least: float = 0.0
    most: float = math.inf
    is_count: bool = False
    is_time: bool = False

    @property
    def is_chance(self) -> bool:
        """Whether it is 0 or 1 or, as a difference of two such, -1."""
        return self.is_count and self.most == 1 and self.least >= -1

    def less(self, other: "Scale") -> "Scale":
        """The scale of a difference from `other`."""
        return self._replace(least=self.least - other.most, most=self.most - other.least)


CHANCE = Scale(most=1.0, is_count=True)


def scales_of(layout: Layout, sums: Iterable[str] = ()) -> dict[str, Scale]:
    """For each outcome, each metric, and each of `sums` that lacks no term."""
    known = dict(_ceilings(layout))
    most = [*[0.0] * Column.FIRST_METRIC, *(known.get(name, math.inf) for name in layout.metrics)]
    scales = dict.fromkeys(layout.outcomes, CHANCE)
    for name, columns in columns_of(layout, sums).items():
        scales[name] = _scale(name, len(columns) > 1, sum(map(most.__getitem__, columns)), layout.amounts)
    return scales


@lru_cache(maxsize=4096)  # A sweep asks at every point.
def _scale(name: str, is_sum: bool, most: float, amounts: tuple[str, ...]) -> Scale:
    terms = terms_of(name) if is_sum else [name]
    if any(f".{term}".endswith(amounts) for term in terms):
        return Scale(least=-math.inf)
    is_count = not any(term.endswith(_AMOUNTS) for term in terms)
    return Scale(0.0, most, is_count, is_time=not is_count and any(term.endswith(_TIMES) for term in terms))


def _ceilings(layout: Layout) -> Iterator[tuple[str, float]]:
    """Shots and hits have no known most. What this battle cannot have at all is given 1, like any unseen event."""
    units, flights = layout.arrays["units"], layout.arrays["flights"]
    limit_s = layout.last_tick * float(layout.arrays["rules"]["tick_s"][0])
    has_torpedoes = len(flights) or "tubes" in layout.arrays or layout.arrays["batteries"]["is_torpedoes"].any()
    never: tuple[str, ...] = () if has_torpedoes else ("torpedo_hits", "torpedoes_taken")
    never += () if len(flights) else ("bomb_hits", "bombs_taken")
    yield "duration_s", limit_s
    for (side, ship), life in zip(layout.units, units["life"].tolist(), strict=True):
        own = {"life": life, "afloat_s": limit_s, "fighting_s": limit_s} | dict.fromkeys(
            ("lost", "bomb_hits", *never), 1.0
        )
        yield from ((f"{side}.{ship}.{metric}", most) for metric, most in own.items())
    for (side, flight), count in zip(layout.flights, flights["aircraft"].tolist(), strict=True):
        own = {"afloat_s": limit_s} | dict.fromkeys(("rounds", "hits", "hits_taken"), 1.0)
        own |= dict.fromkeys(("lost", "life", "aboard", "airborne", "shot_down", "ditched", "lost_with_ship"), count)
        yield from ((f"{side}.{flight}.{metric}", float(most)) for metric, most in own.items())
    for number, side in enumerate(layout.outcomes[: len(layout.arrays["sides"])]):
        is_own, is_own_flight = units["side"] == number, flights["side"] == number
        aircraft = flights["aircraft"][is_own_flight].sum() + units["is_aircraft"][is_own].sum()
        points = units["points"][~is_own].sum() + (flights["points"] * flights["aircraft"])[~is_own_flight].sum()
        own = {"lost": is_own.sum(), "aircraft_lost": aircraft or 1, "points": points} | dict.fromkeys(never, 1.0)
        yield from ((f"{side}.{metric}", float(most)) for metric, most in own.items())
