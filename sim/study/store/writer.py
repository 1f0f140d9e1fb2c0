"""The one writer of a folder of results."""

import json
import os
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from sim.engine.layout import Layout
from sim.scenario.coasts.geojson import coast_at
from sim.scenario.plugins.stand_ins import plugins_described
from sim.scenario.reading.files import Table
from sim.scenario.schema.scenario import Scenario
from sim.study.designs.points import Chunk, Point
from sim.study.store.claims import Claim, is_clutter
from sim.study.store.manifest import (
    FINDINGS,
    MANIFEST,
    check_rules_version,
    differences,
    fingerprint,
    first_difference,
    portable,
    read_manifest,
    restored,
    ruleset_at,
    rulesets_in,
)
from sim.study.store.parts import OWN_COLUMNS, RUNS, Parts, paths_in
from sim.study.store.plugins import check_plugins
from sim.values.errors import InputError
from sim.writing import naming, write

# A part is written when it is this full, or this old. Its age is all that a kill can cost.
VALUES_IN_PART = 1_000_000
FIRST_PART_AGE_S, MOST_PART_AGE_S = 0.5, 30.0


class Store:
    """Refuses a folder that holds anything but results of the same inputs.

    Nothing is written until there are runs to keep, so a refusal leaves the disk as it was. A finished study's
    findings and manifest stand until those of its extension are ready.
    """

    def __init__(self, folder: Path, manifest: Table, scenario: Scenario | None = None) -> None:
        """`scenario` is the one that is to be fought. Without it, runs can only be adopted."""
        self.folder, self.manifest, self._scenario = folder, manifest, scenario
        self._waiting: list[Chunk] = []
        self._values_waiting, self._written_at, self._part_age_s = 0, 0.0, FIRST_PART_AGE_S
        self._admitted: set[int] = set()
        self._has_begun = self._has_written = False
        self._claim = Claim(folder)
        try:
            self._stored = self._manifest_there()
            self._is_finished = (folder / FINDINGS).exists()
            self.parts = Parts(folder, manifest)
        except BaseException:
            self._claim.release()
            raise

    def admit(self, point: Point, scenario: Scenario, layout: Layout) -> None:
        """Refuse a point whose number the folder knows by other inputs."""
        for name in point.values.keys() & {*OWN_COLUMNS, *layout.metrics}:
            raise InputError(f"factors.{name}: results have a column of that name already; give the factor another")
        wanted = portable(vars(point))
        self._refuse(next(differences(self.parts.points.get(point.number, wanted), wanted, ("point",)), None))
        for name, table in rulesets_in(vars(point)).items():
            self._refuse(next(differences(self.manifest["rulesets"].setdefault(name, table), table, (name,)), None))
        self.parts.vouch(point.number, fingerprint(scenario))
        self._admitted.add(point.number)

    def check_held(self) -> None:
        """Refuse now whatever the stored points that are yet to come would be refused for."""
        if self._scenario:
            for number in sorted(self.parts.points.keys() - self._admitted):
                point = Point(**restored(self.parts.points[number], self.manifest))
                self.parts.vouch(number, fingerprint(point.applied_to(self._scenario)))
        self.parts.check_sound()

    def begin(self) -> None:
        """Call before the first new battle, so that a folder which cannot take it is refused first."""
        if not self._has_begun:
            self.check_held()
            self._claim.take()
            if paths_in(self.folder) != self.parts.paths or (not self._stored and (self.folder / MANIFEST).exists()):
                raise InputError(f"{self.folder}: another study has just written there; give the command again")
            self._has_begun = True

    def add(self, chunk: Chunk) -> None:
        self._written_at = self._written_at or time.monotonic()  # not from the start, since compiling may come first
        self._waiting.append(chunk)
        self._values_waiting += chunk.results.size
        if self._values_waiting >= VALUES_IN_PART or time.monotonic() - self._written_at > self._part_age_s:
            self.flush()

    def add_failure(self, failure: Table) -> None:
        self.manifest["failures"].append(portable(failure))

    def adopt(self, others: Iterable[Parts]) -> None:
        """Take in the runs of other folders."""
        self.begin()
        self._make_ready()
        for other in others:
            self.parts.adopt(other)

    def flush(self) -> None:
        # Taken first, so that an interruption cannot have them written twice.
        chunks, self._waiting, self._values_waiting = self._waiting, [], 0
        if chunks:
            self._make_ready()
            self.parts.write(chunks)
            self._written_at, self._part_age_s = time.monotonic(), min(1.2 * self._part_age_s, MOST_PART_AGE_S)

    def finish(self, findings: Iterable[str], **notes: Table) -> None:
        """`notes` are more keys for the manifest."""
        self.begin()
        self.flush()
        self._make_ready()
        self.parts.give_all_the_same_columns()
        write(self.folder / FINDINGS, findings)
        self._write_manifest(
            self.manifest | notes | {"runs_held": self.parts.runs_held, "files_held": len(self.parts.paths)}
        )

    def close(self, *, is_refused: bool = False) -> None:
        """Keep the runs that are waiting, unless the study `is_refused` before it has written any."""
        try:
            if self._has_written or not is_refused:
                self.flush()
        finally:
            self._claim.release()

    def _manifest_there(self) -> Table | None:
        if not os.path.exists(self.folder / MANIFEST):  # noqa: PTH110  Path.exists raises on a name that is too long
            with naming(self.folder), suppress(FileNotFoundError):
                if self.folder.is_file() or not all(map(is_clutter, self.folder.iterdir())):
                    raise InputError(f"--out: {self.folder} is in use for something else; name a new or empty folder")
            return None
        held = read_manifest(self.folder)
        if self._scenario:
            check_rules_version(self.folder, held)
            check_plugins(self.folder, plugins_described(held, self._scenario._plugins))
        # A ruleset that only some points name would otherwise be found changed half-way.
        for name in held["rulesets"].keys() - self.manifest["rulesets"].keys():
            self.manifest["rulesets"][name] = (coast_at if "polygons" in held["rulesets"][name] else ruleset_at)(name)
        self._refuse(first_difference(held, self.manifest))
        return held

    def _refuse(self, difference: str | None) -> None:
        if difference:
            raise InputError(f"{self.folder}: holds results of other inputs ({difference}); name another folder")

    def _make_ready(self) -> None:
        """The manifest goes before the runs that it describes."""
        standing = self._stored if self._stored and self._is_finished else self.manifest
        self._write_manifest(standing | {"rulesets": self.manifest["rulesets"]})
        with naming(self.folder / RUNS):
            (self.folder / RUNS).mkdir(exist_ok=True)
        self._has_written = True

    def _write_manifest(self, manifest: Table) -> None:
        if manifest != self._stored:
            text = json.dumps(manifest, indent=1, default=str)
            write(self.folder / MANIFEST, text)
            self._stored = json.loads(text)
