"""A folder of results, to read, pick from and fight again. Reading takes no lock, so a study may still be running."""

import json
import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack

import polars as pl

from sim.forks import check_not_forked
from sim.scenario.metrics import NO_WINNER
from sim.scenario.plugins.source import PluginFiles
from sim.scenario.schema.scenario import Scenario
from sim.scenario.sheets.grids import FORMULA
from sim.study.designs.options import MOST_RUNS, whole_number
from sim.study.designs.points import Point
from sim.study.designs.study_files import as_asked, ask
from sim.study.replays.fights import replay
from sim.study.replays.replay import Replay
from sim.study.running.runner import Resources
from sim.study.store.gaps import losses_in, repeats_in
from sim.study.store.manifest import (
    FINDINGS,
    check_rules_version,
    fingerprint,
    folder_at,
    is_current,
    read_manifest,
    recorded_scenario,
    restored,
    scenario_in,
)
from sim.study.store.parts import Parts
from sim.study.store.picking import filtered, picked
from sim.study.store.plugins import check_plugins, plugins_for, why_unplugged
from sim.study.store.totals import with_totals
from sim.study.tabled import Tabled
from sim.values.errors import InputError
from sim.writing import write

if TYPE_CHECKING:
    from sim.study.branching.origins import Onward


class Results(Tabled):
    """What `sim.open` returns: the folder as it was at that moment."""

    def __init__(self, folder: str | os.PathLike[str], plugins: PluginFiles = ()) -> None:
        self.folder = folder_at(folder)
        self.manifest = read_manifest(self.folder)
        self._plugins = plugins_for(self.folder, self.manifest, plugins)
        self._parts = Parts(self.folder, self.manifest)

    def __repr__(self) -> str:
        return f"<Results of {self.manifest['question']} in {self.folder}>"

    @cached_property
    def scenario(self) -> Scenario:
        return recorded_scenario(self.folder, self.manifest, plugins=self._plugins)

    @cached_property
    def _scenario_today(self) -> Scenario:
        check_plugins(self.folder, self._plugins)
        return scenario_in(self.folder, self.manifest, self._plugins)

    @property
    def _unplugged(self) -> str | None:
        """Why it cannot be fought, if that is for want of a plugin."""
        return why_unplugged(self._plugins)

    @cached_property
    def findings(self) -> dict[str, Any] | None:
        """The study's `--json`, or None until it has finished."""
        path = self.folder / FINDINGS
        if not path.exists():
            return None
        with self._reading_findings():
            findings: dict[str, Any] = json.loads(path.read_bytes())
            if findings["seed"] != self.manifest["seed"]:
                raise InputError(f"{path}: it and the manifest are of different studies; put back the folder's own")
        return findings

    @cached_property
    def result(self) -> Any:
        """What the study's function returned, for figures. An unfinished `run` gives the batch so far."""
        from sim.study.store.findings import result_in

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
        check_not_forked()
        return self._rows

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
        scenario = self.manifest["scenario"]
        rows = with_totals(self.scan(), scenario["sides"])
        point = self._usual(point)
        rows = rows if point is None else rows.filter(pl.col("point") == self._point(point).number)
        return picked(filtered(rows, where), which, measure, scenario["history"], self._metrics(rows))

    def replay(self, run: int = 0, *, point: int | None = None) -> Replay:
        """Fight a run again, from nothing but the folder. `point` may be left out if there is only one."""
        number, scenario, run, seed = self._stored_battle(run, point)
        origin = self._origin(number)
        return replace(origin.replay(scenario, run, seed) if origin else replay(scenario, run, seed=seed), point=number)

    def reproduce(self, *, afresh: bool = False, **resources: Unpack[Resources]) -> Any:
        """Ask the study's question again, from nothing but the manifest, and return what its function returns.

        A folder of another rules version is refused, unless it is to be run `afresh`, under this one.
        """
        if plugins := resources.pop("plugins", None):
            given = copy(self)
            given._plugins = plugins_for(self.folder, self.manifest, plugins, self._plugins)
            vars(given).pop("_scenario_today", None)
            return given.reproduce(afresh=afresh, **resources)
        manifest, inputs = self.manifest, self.manifest["inputs"]
        if not afresh:
            check_rules_version(self.folder, manifest)
        # The manifest has the rows of a design, and the rulesets among the factors, whose files may be gone.
        kept = as_asked(manifest["arguments"], inputs)
        if manifest["rulesets"] and isinstance(manifest["arguments"].get("factors"), list | str):
            factors = inputs["factors"]
            kept["factors"] = factors if isinstance(factors, dict) else {own["name"]: _unnamed(own) for own in factors}
        # Whatever a manifest holds, it cannot name code to run.
        arguments = restored(kept, manifest) | {"seed": manifest["seed"], "plugins": None}
        return ask(manifest["question"], self._scenario_today, **arguments, **resources)

    def write_csv(self, path: str | os.PathLike[str], *, by_point: bool = False) -> None:
        """Text that a spreadsheet would take for a formula gets an apostrophe before it."""
        schema = self.points.schema if by_point else self.scan().collect_schema()
        write(path, _csv(schema, [self.points] if by_point else (part.collect() for part in self._parts.scans())))

    @cached_property
    def _rows(self) -> pl.LazyFrame:
        self._parts.check_sound()
        blank = pl.LazyFrame(schema={"point": pl.Int64, "run": pl.Int64, "outcome": pl.String, "end_reason": pl.String})
        return pl.concat([blank, *self._parts.scans()], how="diagonal_relaxed")

    @property
    def _gaps(self) -> list[str]:
        """What the folder lacks or holds twice."""
        return [*self._losses, *repeats_in(self._parts)]

    @cached_property
    def _losses(self) -> list[str]:
        """Runs can be read whatever has become of the findings, so damage to those is only told of."""
        try:
            with self._reading_findings():
                return [*losses_in(self._parts, self.manifest, lambda: self.findings)]
        except InputError as error:
            return [str(error), *losses_in(self._parts, self.manifest, lambda: None)]

    @contextmanager
    def _reading_findings(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            rewrite = ", or run the study's own command again, which writes it afresh"
            raise InputError(
                f"{self.folder / FINDINGS}: is damaged; put back a sound copy{rewrite * is_current(self.manifest)}"
            ) from None

    def _stored_battle(self, run: int, point: int | None) -> tuple[int, Scenario, int, int]:
        """The point's number, and the scenario, run and seed that give one of its battles again."""
        check_rules_version(self.folder, self.manifest)
        chosen, run = self._point(self._usual(point)), whole_number("run", run, 0, MOST_RUNS)
        stretches = self._parts.stretches[chosen.number]
        if not any(run in stretch.runs for stretch in stretches):
            first, last = min(own.runs[0] for own in stretches), max(own.runs[-1] for own in stretches)
            has = "its file is missing" if first < run < last else f"it has {first} to {last}"
            raise InputError(f"{self.folder}: --run: point {chosen.number} has no run {run}; {has}")
        return (
            chosen.number,
            self._as_fought(chosen),
            run,
            self.manifest["seed"] if chosen.seed is None else chosen.seed,
        )

    def _usual(self, point: int | None) -> int | None:
        """A branch's other points only serve its first."""
        return 0 if point is None and self.manifest["question"] == "branch" else point

    def _origin(self, point: int) -> "Onward | None":
        """Where a point's battles start from, if they are branches."""
        return self._branching.origin(point) if self.manifest["question"] == "branch" else None

    @cached_property
    def _branching(self) -> Any:
        from sim.study.branching.plan import Plan

        return Plan.stored(
            self._scenario_today, restored(self.manifest["inputs"], self.manifest), self.manifest["seed"], self._parts
        )

    def _as_fought(self, point: Point) -> Scenario:
        """The point's scenario, unless this release would fight it otherwise."""
        check_rules_version(self.folder, self.manifest)
        scenario = point.applied_to(self._scenario_today)
        self._parts.vouch(point.number, fingerprint(scenario))
        return scenario

    @cached_property
    def _can_fight(self) -> bool:
        """Whether this release would fight the first point as it was fought."""
        return self._can_fight_all(sorted(self._parts.points)[:1])

    def _can_fight_all(self, points: Iterable[int] | None = None) -> bool:
        try:
            check_rules_version(self.folder, self.manifest)
            for number in self._parts.points if points is None else points:
                self._as_fought(self._point(number))
        except InputError:
            return False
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

    def _metrics(self, rows: pl.LazyFrame) -> list[str]:
        others = {name for point in self._parts.points.values() for name in point["values"]}
        return [name for name, kind in rows.collect_schema().items() if kind == pl.Float64 and name not in others]


def open(folder: str | os.PathLike[str], *, plugins: PluginFiles = ()) -> Results:
    """Read the folder that a study's `out` named. Warns of runs that are missing, or are there twice.

    A study that had `plugins` can be read without them. To be fought again it needs the same, unedited.
    """
    results = Results(folder, plugins)
    for gap in results._gaps:
        logging.getLogger("sim").warning("Warning: %s: %s", results.folder, gap)
    return results


def _unnamed(factor: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in factor.items() if key != "name"}


def _csv(schema: pl.Schema, frames: Iterable[pl.DataFrame]) -> Iterator[str]:
    """A frame at a time, so that memory stays flat."""
    blank = pl.DataFrame(schema=schema)
    safe = dict(zip(schema, pl.Series(schema.names()).str.replace(FORMULA, "'$1"), strict=True))
    yield blank.rename(safe).write_csv()
    for frame in frames:
        rows = pl.concat([blank, frame], how="diagonal_relaxed")
        yield rows.with_columns(pl.col(pl.String).str.replace(FORMULA, "'$1")).write_csv(include_header=False)
