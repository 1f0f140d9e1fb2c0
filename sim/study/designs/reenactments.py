"""The battles of an inference: the real one fought again, at many draws of the unknowns."""

import numpy as np

from sim.study.designs.evidence import Evidence
from sim.study.designs.narrowing import Narrowing
from sim.study.designs.options import LARGEST_SEED
from sim.study.designs.unknowns import Unknown
from sim.study.running.runner import Point, Runner
from sim.study.statistics.likeness import FEWEST_POINTS_KEPT, likest
from sim.values.errors import InputError


class Reenactments:
    """Fights them all when it is made. `values` has each recorded figure, by point and run.

    `misses` and `point_of_battle` have a row for each battle at the `usable` points, and `likeness` picks among those.
    """

    def __init__(self, runner: Runner, priors: list[Unknown], evidence: Evidence, points: int, runs: int) -> None:
        self.priors, self.evidence, self.runs, self._runner = priors, evidence, runs, runner
        self.design = Narrowing(len(priors), points, runner.seed)
        self.values = np.full((points, runs, len(evidence.names)), np.nan)
        self.settings: list[dict[str, float]] = []
        self._seeds = np.random.default_rng(runner.seed).integers(LARGEST_SEED, size=points).tolist()
        likely = None
        for size in self.design.sizes:
            self._fight(self.design.add_round(size, likely))
            self.usable = np.flatnonzero(~np.isnan(self.values[:, 0]).any(axis=1))
            self._check_usable()
            self.point_of_battle = self.usable.repeat(runs)
            self.misses = evidence.misses(np.concatenate(self.values[self.usable]))
            self.likeness = likest(self.misses, self.point_of_battle, self.design.shares)
            likely = self.design.shares[self.point_of_battle[self.likeness.kept]]

    def _fight(self, numbers: range) -> None:
        jobs = ((self._point(number), range(self.runs)) for number in numbers)
        for chunk in self._runner.fight(jobs, len(self.values) * self.runs, past_failures=True):
            self.values[chunk.point.number, chunk.runs.start : chunk.runs.stop] = self.evidence.values_in(chunk)

    def _point(self, number: int) -> Point:
        """Each has dice of its own, so that no one run of luck is shared by all the values."""
        shares = self.design.shares[number].tolist()
        setting = {own.path: own.value_at(share) for own, share in zip(self.priors, shares, strict=True)}
        self.settings.append(setting)
        return Point(number, setting, set=setting, seed=self._seeds[number])

    def _check_usable(self) -> None:
        if len(self.usable) >= FEWEST_POINTS_KEPT:
            return
        if len(self._runner.failures) > (len(self.settings) - len(self.usable)) / 2:
            last = self._runner.failures[-1].error
            raise InputError(f"unknowns: too few of their draws can be used, so narrow them. The last gave {last}")
        name = self.evidence.names[np.isnan(self.values[:, 0]).sum(axis=0).argmax()]
        raise InputError(f"history: {name}: these battles lack what it names; leave it out with --ignore")
