"""What `infer` found, as unknowns for `compare`."""

import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from sim.scenario.reading.fence import check_within
from sim.scenario.reading.overlays import parse_path
from sim.scenario.schema.scenario import Scenario
from sim.study.designs.factors import Factor
from sim.study.designs.unknowns import Unknown
from sim.study.statistics.posterior import percentiles_of
from sim.study.store.manifest import FINDINGS, MANIFEST, folder_at, read_manifest
from sim.study.tabled import Tabled
from sim.values.errors import InputError

POSTERIOR, UNEXPLAINED = "posterior", "unexplained"
_WANTED = "give what `infer` found: its result, the folder of its --out, or a file of its --json"


@dataclass(frozen=True)
class Learnt:
    """One unknown of a posterior. Its `values` go, place by place, with those of the others."""

    path: str
    values: list[float]

    @property
    def guess(self) -> dict[str, Any]:
        return {POSTERIOR: percentiles_of(np.array(self.values), np.ones(len(self.values)))}

    def draws(self, seed: int) -> Iterator[float]:
        """All the keys of a posterior share their dice, so a world takes one whole draw and keeps their links."""
        dice = np.random.default_rng([seed, len(self.values)])
        while True:
            yield self.values[dice.integers(len(self.values))]


def posterior_of(scenario: Scenario, source: object, guesses: list[Unknown]) -> list[Learnt]:
    """Checked against the scenario, which need not be the one that it was learnt from."""
    if source is None:
        return []
    try:
        learnt = [Learnt(path, values) for path, values in sorted(_draws_in(_findings(source)).items())]
        for own in learnt:
            if parse_path(own.path) in (parse_path(guess.path) for guess in guesses):
                raise InputError(f"{own.path}: is among the `unknowns` too; leave it out of those")
            Factor(own.path, own.path).number_taken(scenario, own.guess[POSTERIOR][1])
    except InputError as error:
        raise InputError(f"{POSTERIOR}: {error}") from None
    return learnt


def as_kept(learnt: list[Learnt]) -> dict[str, Any]:
    """For a manifest, which must do without the folder that the posterior came from."""
    return {POSTERIOR: {"draws": {own.path: own.values for own in learnt}}} if learnt else {}


def _findings(source: Any) -> object:
    if not isinstance(source, str | os.PathLike):
        return vars(source) if isinstance(source, Tabled) else source
    path = folder_at(source)
    for own in (path, path / MANIFEST, path / FINDINGS):
        check_within(own)
    if os.path.isdir(path):  # noqa: PTH112  Path.is_dir raises on a name that is too long
        if (question := read_manifest(path)["question"]) != "infer":
            raise InputError(f"{path}: holds a {question} study; {_WANTED}")
        if not (path / FINDINGS).exists():
            raise InputError(f"{path}: its study is not finished; run its command again to resume it")
        path /= FINDINGS
    try:
        return json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; {_WANTED}") from None
    except (ValueError, RecursionError):
        raise InputError(f"{path}: is not JSON; {_WANTED}") from None


def _draws_in(findings: object) -> Mapping[str, list[float]]:
    if not isinstance(findings, Mapping) or not isinstance(draws := findings.get("draws"), Mapping):
        raise InputError(f"has no draws; {_WANTED}")
    if findings.get("verdict") == UNEXPLAINED:
        raise InputError(
            "no value explained that record, so there is no doubt to carry; "
            "infer again with wider ranges, or --ignore the figures that it names"
        )
    is_sound = all(isinstance(own, list) and own and all(map(_is_number, own)) for own in draws.values())
    if not is_sound or len({*map(len, draws.values())}) != 1:
        raise InputError(f"draws: must hold equally many numbers for each key; {_WANTED}")
    return draws


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e300
