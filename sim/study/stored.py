"""A folder of results, to read, pick from and fight again. Reading takes no lock, so a study may still be running."""

import json
import os
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, Unpack

import polars as pl

from sim.scenario.errors import InputError
from sim.scenario.grids import FORMULA
from sim.scenario.metrics import NO_WINNER
from sim.scenario.schema import Scenario
from sim.study.manifest import (
    FINDINGS,
    check_model,
    fingerprint,
    model_version,
    read_manifest,
    recorded_scenario,
    restored,
    scenario_in,
)
from sim.study.options import MOST_RUNS, whole_number
from sim.study.parts import Parts
from sim.study.picking import filtered, picked
from sim.study.points import Point
from sim.study.replays import Replay, replay
from sim.study.runner import Resources
from sim.study.study_files import ask
from sim.study.tabled import Tabled


class Results(Tabled):
    """What `sim.open` returns: the folder as it was at that moment."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder).expanduser()
        self.manifest = read_manifest(self.folder)
        self._parts = Parts(self.folder)

    def __repr__(self) -> str:
        return f"<Results of {self.manifest['question']} in {self.folder}>"

    @cached_property
    def scenario(self) -> Scenario:
        return recorded_scenario(self.folder, self.manifest)

    @cached_property
    def _scenario_today(self) -> Scenario:
        return scenario_in(self.folder, self.manifest)

    @cached_property
    def findings(self) -> dict[str, Any] | None:
        """The study's `--json`, or None until it has finished."""
        path = self.folder / FINDINGS
        return dict(json.loads(path.read_bytes())) if path.exists() else None

    @cached_property
    def result(self) -> Any:
        """What the study's function returned, for figures. An unfinished `run` gives the batch so far."""
        from sim.study.findings import result_in

        return result_in(self)

    @cached_property
    def runs(self) -> pl.DataFrame:
        """A row a run, in order. For more than fit in memory, use `scan`."""
        return self.scan().sort("point", "run").collect()

    @cached_property
    def points(self) -> pl.DataFrame:
        """A row a point: its values, `runs`, the share of each `outcome.NAME`, the metrics' means, and any `error`."""
        rows = self.scan()
        names = [*dict.fromkeys(name for point in self._parts.points.values() for name in point["values"])]
        outcomes = dict.fromkeys([*self.manifest["scenario"]["sides"], *NO_WINNER])
        own = {*names, "point", "run", "outcome", "end_reason", "unit_ticks"}
        fought = rows.group_by("point").agg(
            pl.selectors.by_name(names).first(),
            pl.len().cast(pl.Int64).alias("runs"),
            *((pl.col("outcome") == name).mean().alias(f"outcome.{name}") for name in outcomes),
            pl.selectors.by_name([name for name in rows.collect_schema() if name not in own]).mean(),
            error=pl.lit(None, pl.String),
        )
        failures = [
            {"point": failure["point"], **failure["values"], "runs": 0, "error": failure["error"]}
            for failure in self.manifest["failures"]
        ]
        frames = [fought.collect(engine="streaming"), pl.DataFrame(failures, infer_schema_length=None)]
        return pl.concat(frames, how="diagonal_relaxed").sort("point")

    def scan(self) -> pl.LazyFrame:
        """The runs as a lazy frame, in the order in which they were stored."""
        blank = pl.LazyFrame(schema={"point": pl.Int64, "run": pl.Int64, "outcome": pl.String, "end_reason": pl.String})
        parts = (pl.scan_parquet(path, glob=False) for path in self._parts.paths)
        return pl.concat([blank, *parts], how="diagonal_relaxed")

    def pick(
        self,
        which: str = "first",
        *,
        point: int | None = None,
        where: str | pl.Expr | None = None,
        measure: str | None = None,
    ) -> tuple[int, int]:
        """The point and run that is `first`, `typical`, `extreme`, `highest`, `lowest` or closest to `history`.

        `where` is a Polars expression or an SQL condition. `measure` is the metric to judge by, if only one.
        """
        rows = self.scan() if point is None else self.scan().filter(pl.col("point") == self._point(point).number)
        return picked(filtered(rows, where), which, measure, self.manifest["scenario"]["history"], self._metrics())

    def replay(self, run: int = 0, *, point: int | None = None) -> Replay:
        """Fight a run again, from nothing but the folder. `point` may be left out if there is only one."""
        chosen, run = self._point(point), whole_number("run", run, 0, MOST_RUNS)
        stretches = self._parts.stretches[chosen.number]
        if not any(run in stretch.runs for stretch in stretches):
            first, last = min(own.runs[0] for own in stretches), max(own.runs[-1] for own in stretches)
            raise InputError(f"{self.folder}: --run: point {chosen.number} has no run {run}; it has {first} to {last}")
        seed = self.manifest["seed"] if chosen.seed is None else chosen.seed
        return replace(replay(self._as_fought(chosen), run, seed=seed), point=chosen.number)

    def reproduce(self, **resources: Unpack[Resources]) -> Any:
        """Ask the study's question again, from nothing but the manifest, and return what its function returns."""
        manifest = self.manifest
        # The manifest has the rows of a design whose file may be gone.
        design = {"design": manifest["inputs"]["design"]} if "design" in manifest["inputs"] else {}
        arguments = restored(manifest["arguments"] | design, manifest)
        return ask(manifest["question"], self._scenario_today, **arguments | {"seed": manifest["seed"]}, **resources)

    def write_csv(self, path: str | os.PathLike[str], *, by_point: bool = False) -> None:
        """Text that a spreadsheet would take for a formula gets an apostrophe before it."""
        rows = self.points.lazy() if by_point else self.scan()
        headings = rows.collect_schema().names()
        safe = dict(zip(headings, pl.Series(headings).str.replace(FORMULA, "'$1"), strict=True))
        with Path(path).open("wb") as file:
            rows.with_columns(pl.col(pl.String).str.replace(FORMULA, "'$1")).rename(safe).sink_csv(file)

    def _as_fought(self, point: Point) -> Scenario:
        """The point's scenario, unless this release would fight it otherwise."""
        check_model(self.folder, self.manifest)
        scenario = point.applied_to(self._scenario_today)
        self._parts.vouch(point.number, fingerprint(scenario))
        return scenario

    @cached_property
    def _can_fight(self) -> bool:
        try:
            self._as_fought(self._point(min(self._parts.points, default=0)))
        except InputError:
            return not self._parts.points and self.manifest["model"] == model_version()
        return True

    def _point(self, number: int | None) -> Point:
        held = self._parts.points
        for failure in self.manifest["failures"]:
            if failure["point"] == number:
                raise InputError(f"{self.folder}: --point: point {number} failed: {failure['error']}")
        if not held:
            raise InputError(f"{self.folder}: holds no runs yet; run its study again to resume it")
        if number not in held and (number is not None or len(held) > 1):
            raise InputError(f"{self.folder}: --point: choose one of its points, from {min(held)} to {max(held)}")
        return Point(**restored(held[min(held) if number is None else number], self.manifest))

    def _metrics(self) -> list[str]:
        others = {name for point in self._parts.points.values() for name in point["values"]}
        return [
            name for name, kind in self.scan().collect_schema().items() if kind == pl.Float64 and name not in others
        ]


def open(folder: str | os.PathLike[str]) -> Results:
    """Read the folder that a study's `out` named."""
    return Results(folder)
