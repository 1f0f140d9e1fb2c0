"""Matches between fleets, fought a few battles at a time and never past a limit."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sim.study.designs.options import LARGEST_SEED
from sim.study.designs.points import Point
from sim.study.designs.setting import Setting
from sim.study.designs.shop import Fleet
from sim.study.running.runner import Runner
from sim.study.statistics.games import Game
from sim.study.statistics.measures import measured

EVEN = 0.5

Match = tuple[Fleet, Fleet]  # the first side's, and the second's
Mix = Mapping[Fleet, float]  # the share of players who bring each fleet


class Seat(NamedTuple):
    """A place across the table from a `rival`."""

    rival: Fleet
    is_first: bool

    def match(self, fleet: Fleet) -> Match:
        return (fleet, self.rival) if self.is_first else (self.rival, fleet)


Seats = Mapping[Seat, float]  # how often each is taken


class Score(NamedTuple):
    """A share of the wins, with a draw as half, and its 95% interval."""

    mean: float
    low: float
    high: float


@dataclass
class _Tally:
    """Sums of the first side's scores. They are of halves, and so the same however the runs were chunked."""

    runs: int = 0
    scores: float = 0
    squares: float = 0
    undecided: float = 0


def seats_against(mix: Mix) -> Seats:
    """Each rival is met from both sides of the table, so that neither side's advantage counts."""
    return {Seat(rival, is_first): share / 2 for rival, share in mix.items() for is_first in (True, False)}


class League:
    """A match is one point of the study, with its own dice. A fleet scores exactly `EVEN` against itself."""

    def __init__(self, runner: Runner, setting: Setting, battles: int, expected: int) -> None:
        """It may fight up to so many `battles`. Progress is shown against those `expected`, until they run short."""
        self._runner, self._setting, self._battles, self._expected = runner, setting, battles, expected
        self._seeds = np.random.default_rng([runner.seed, 1])
        self._points: dict[Match, Point] = {}
        self._runs_used: dict[Match, int] = defaultdict(int)
        self._tallies: dict[Match, _Tally] = defaultdict(_Tally)
        self.open_share = 1.0  # of the battles, that which may have been fought so far
        self.has_run_short = False

    def lacking(self, wanted: Mapping[Match, int]) -> dict[Match, int]:
        """The battles that each match is short of."""
        return {match: more for match, runs in wanted.items() if (more := runs - self._tallies[match].runs) > 0}

    def play(self, wanted: Mapping[Match, int]) -> bool:
        """Bring each match up to so many battles. If too few are left, fight none and return False."""
        lacking, used = self.lacking(wanted), self._runs_used
        if (total := self._runner.battles_done + sum(lacking.values())) > self.open_share * self._battles:
            self.has_run_short = True
            return False
        expected = min(max(self._expected, math.ceil(total / self.open_share)), self._battles)
        jobs = [(self._point(match), range(used[match], used[match] + more)) for match, more in lacking.items()]
        matches = {self._point(match).number: match for match in lacking}
        for chunk in self._runner.fight(jobs, expected):
            match = matches[chunk.point.number]
            scores, tally = self._setting.scores(chunk, np.array(match)), self._tallies[match]
            used[match] += len(scores)
            tally.runs += len(scores)
            tally.scores += float(scores.sum())
            tally.squares += float((scores * scores).sum())
            tally.undecided += float(measured(chunk, "undecided").sum())
        return True

    def forget(self) -> None:
        """From now on scores rest only on battles that are yet to be fought."""
        self._tallies.clear()

    def mean(self, fleet: Fleet, seats: Seats) -> float:
        """A match that has not been fought counts as even."""
        leads = (
            weight * (tally.scores / tally.runs - EVEN) * (1 if seat.is_first else -1)
            for seat, weight, tally in self._fought(fleet, seats)
        )
        return round(EVEN + math.fsum(leads), 9)

    def score(self, fleet: Fleet, seats: Seats, at_once: int = 1) -> Score:
        """Of a fleet that has sat in all the `seats`. The interval is widened for `at_once` claims."""
        mean, fought = self.mean(fleet, seats), [*self._fought(fleet, seats)]
        if not fought:
            return Score(mean, mean, mean)
        parts = [
            (weight * weight / own.runs, own.squares / own.runs, own.scores / own.runs) for _, weight, own in fought
        ]
        # As many plain battles would give a mean that is as good.
        runs = max(round(1 / math.fsum(part for part, _, _ in parts)), 1)
        variance = runs * math.fsum(part * max(square - own * own, 0) for part, square, own in parts)
        low, high = Game(np.array(mean), np.array(variance), runs, 0, 1).bounds(at_once)
        return Score(mean, round(min(max(float(low), 0), mean), 9), round(max(min(float(high), 1), mean), 9))

    def undecided(self, mix: Mix) -> float:
        """The share of such battles between players who all follow the mix."""
        tallies = ((mix[own] * mix[rival], self._tallies[own, rival]) for own in mix for rival in mix)
        return round(math.fsum(weight * own.undecided / own.runs for weight, own in tallies), 6)

    def _fought(self, fleet: Fleet, seats: Seats) -> Iterator[tuple[Seat, float, _Tally]]:
        for seat, weight in seats.items():
            if seat.rival != fleet and (tally := self._tallies[seat.match(fleet)]).runs:
                yield seat, weight, tally

    def _point(self, match: Match) -> Point:
        if match not in self._points:
            seed = int(self._seeds.integers(LARGEST_SEED))
            self._points[match] = self._setting.point_in_order(len(self._points), np.array(match), seed)
        return self._points[match]
