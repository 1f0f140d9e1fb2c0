"""The Parquet files of a folder. Each says in its own metadata which runs it holds, so no index can fall behind."""

import re
from bisect import bisect, insort
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import count, groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from sim.engine.layout import Layout
from sim.engine.results import Column, Results
from sim.families.victory.records import Ending
from sim.forks import check_not_forked
from sim.scenario.reading.files import Table
from sim.study.designs.points import Chunk
from sim.study.statistics.measures import totals_in
from sim.study.store.manifest import only_readable, portable
from sim.study.store.part_files import contents_of, encoded, reading, rows_in, scanned, sound_bytes
from sim.values.errors import InputError
from sim.writing import write

RUNS = "runs"
OWN_COLUMNS = ("point", "run", "runs", "outcome", "end_reason", "unit_ticks")
_END_REASONS = {ending.value: ending.name.lower() for ending in Ending}


class Stretch(NamedTuple):
    """Consecutive runs of one point, and where they lie."""

    runs: range
    part: Path
    first_row: int


class Parts:
    """Each run counts once, from the first file that holds it."""

    def __init__(self, folder: Path, manifest: Table) -> None:
        check_not_forked()
        self.folder, self._manifest = folder, manifest
        self.points: dict[int, Table] = {}
        self.fingerprints: dict[int, str] = {}
        self.stretches: dict[int, list[Stretch]] = defaultdict(list)  # by point, in order of runs
        self.repeating: list[Path] = []
        self._by_path: dict[Path, list[Stretch]] = {}
        self._study = {key: manifest[key] for key in ("question", "seed")}
        self._free_paths = (folder / RUNS / _name(number) for number in count())
        # An extended sweep reads each point from a few parts in turn.
        self._read = lru_cache(maxsize=3)(rows_in)
        for path in paths_in(folder):
            self._index(path, contents_of(path))

    @property
    def paths(self) -> list[Path]:
        return [*self._by_path]

    def vouch(self, point: int, fingerprint: str) -> None:
        """Note what a point resolves to, and refuse it if its stored runs were of anything else."""
        if self.fingerprints.setdefault(point, fingerprint) != fingerprint:
            raise InputError(
                f"{self.folder}: point {point} was fought with other figures than it has now, as when a catalogue "
                f"class has changed; {only_readable(self.folder, self._manifest)}"
            )

    def split(self, point: int, runs: range) -> Iterator[tuple[range, Stretch | None]]:
        """`runs` in order, piece by piece, each with the stretch that holds it if one does."""
        start, stretches = runs.start, self.stretches.get(point, [])
        for stretch in stretches[bisect(stretches, start, key=lambda stretch: stretch.runs.stop) :]:
            if held := range(max(start, stretch.runs.start), min(runs.stop, stretch.runs.stop)):
                if start < held.start:
                    yield range(start, held.start), None
                yield held, stretch
                start = held.stop
        if start < runs.stop:
            yield range(start, runs.stop), None

    def results(self, stretch: Stretch, runs: range, layout: Layout) -> Results:
        return engine_rows(self._rows(stretch).slice(runs.start - stretch.runs.start, len(runs)), layout)

    def rows_at(self, point: int) -> Iterator[pl.DataFrame]:
        """A point's runs in order, a stretch at a time."""
        return map(self._rows, self.stretches.get(point, ()))

    def scans(self) -> Iterator[pl.LazyFrame]:
        """A frame for each file, without the runs that an earlier file has."""
        for path, stretches in self._by_path.items():
            if path not in self.repeating:
                yield scanned(path)
            elif stretches:
                yield pl.concat(scanned(path).slice(own.first_row, len(own.runs)) for own in stretches)

    def check_sound(self) -> None:
        """Read every file through, and refuse one that is damaged."""
        for path in self._by_path:
            sound_bytes(path)

    def names_missing(self, files: int) -> Iterator[str]:
        """The gaps in the numbering of the files, of which there were at least so many."""
        names = {path.name for path in self._by_path}
        last = max((int(path.stem) for path in self._by_path if re.fullmatch(r"\d{8}", path.stem)), default=0)
        return (name for name in map(_name, range(max(files, last))) if name not in names)

    @property
    def runs_held(self) -> int:
        return sum(len(stretch.runs) for stretches in self.stretches.values() for stretch in stretches)

    def _rows(self, stretch: Stretch) -> pl.DataFrame:
        return self._read(stretch.part).slice(stretch.first_row, len(stretch.runs))

    def write(self, chunks: Sequence[Chunk]) -> None:
        alike = groupby(chunks, lambda chunk: (chunk.layout.outcomes, chunk.layout.metrics))
        rows = pl.concat([rows_of([*own]) for _, own in alike], how="diagonal_relaxed")
        contents: list[Table] = []
        for chunk in chunks:
            if contents and (contents[-1]["point"]["number"], contents[-1]["stop"]) == (
                chunk.point.number,
                chunk.runs.start,
            ):
                contents[-1]["stop"] = chunk.runs.stop
            else:
                about = {"point": portable(vars(chunk.point)), "fingerprint": self.fingerprints[chunk.point.number]}
                contents.append(about | {"start": chunk.runs.start, "stop": chunk.runs.stop})
        contents[0]["study"] = self._study
        self._add(encoded(rows, contents), contents)

    def adopt(self, other: "Parts") -> None:
        """Copy those of another folder's parts that hold any run which is not here."""
        for path in other.paths:
            contents = contents_of(path)
            pieces = (self.split(own["point"]["number"], range(own["start"], own["stop"])) for own in contents)
            if not all(stretch for own in pieces for _, stretch in own):
                self._add(sound_bytes(path), contents)

    def give_all_the_same_columns(self) -> None:
        """Points may differ in their ships, but pandas and DuckDB take their columns from the first file."""
        schemas = {tuple(scanned(path).collect_schema().items()): None for path in self.paths}
        if len(schemas) > 1:
            blank = pl.concat([pl.DataFrame(schema=dict(schema)) for schema in schemas], how="diagonal_relaxed")
            for path in self.paths:
                if scanned(path).collect_schema() != blank.schema:
                    rows = pl.concat([blank, rows_in(path)], how="diagonal_relaxed")
                    write(path, encoded(rows, contents_of(path)), drafts=self.folder)

    def _add(self, data: bytes, contents: list[Table]) -> None:
        # A gap in the numbering is a lost file, so it is filled first.
        path = next(path for path in self._free_paths if not path.exists())
        write(path, data, drafts=self.folder)  # Other programs read every file of `runs`.
        self._index(path, contents)

    def _index(self, path: Path, contents: list[Table]) -> None:
        with reading(path):
            entries = [
                (own["point"], own["point"]["number"], own["fingerprint"], range(own["start"], own["stop"]))
                for own in contents
            ]
            study = contents[0].get("study", self._study)  # Rules version 1 did not say.
        if study != self._study:
            raise InputError(f"{path}: it and the manifest are of different studies; take it out of the folder")
        self._by_path[path], row = [], 0
        for point, number, fingerprint, runs in entries:
            if self.fingerprints.setdefault(number, fingerprint) != fingerprint:
                other = self.stretches[number][0].part
                raise InputError(f"{path}: it and {other} are of different studies; take the stranger out")
            self.points[number] = point
            for piece, held in [*self.split(number, runs)]:
                if held is None:
                    self._by_path[path].append(stretch := Stretch(piece, path, row + piece.start - runs.start))
                    insort(self.stretches[number], stretch, key=lambda stretch: stretch.runs.start)
                elif path not in self.repeating:
                    self.repeating.append(path)
            row += len(runs)


def paths_in(folder: Path) -> list[Path]:
    """Originals before their copies, whose names are longer. A hidden file is a file manager's."""
    paths = (path for path in (folder / RUNS).glob("*.parquet") if not path.name.startswith("."))
    return sorted(paths, key=lambda path: (len(path.name), path.name))


def _name(number: int) -> str:
    return f"{number:08}.parquet"


def engine_rows(rows: pl.DataFrame, layout: Layout) -> Results:
    """The engine's rows again, bit for bit."""
    codes = [
        rows["outcome"].replace_strict({name: code for code, name in enumerate(layout.outcomes)}),
        rows["end_reason"].replace_strict({name: code for code, name in _END_REASONS.items()}),
    ]
    return np.asarray(
        rows.with_columns(codes)["unit_ticks", "outcome", "end_reason", *layout.metrics].to_numpy(order="c"),
        np.float64,
    )


def rows_of(chunks: Sequence[Chunk]) -> pl.DataFrame:
    """The rows of chunks that have the same outcomes and metrics."""
    check_not_forked()
    layout, results = chunks[0].layout, np.concatenate([chunk.results for chunk in chunks])
    owners = np.repeat(np.arange(len(chunks)), [len(chunk.runs) for chunk in chunks])
    points = pl.DataFrame(
        [{"point": chunk.point.number, **portable(chunk.point.values)} for chunk in chunks], infer_schema_length=None
    )[owners]
    return pl.DataFrame(
        {
            "point": points["point"],
            "run": np.concatenate([np.arange(chunk.runs.start, chunk.runs.stop) for chunk in chunks]),
            "outcome": _named(results[:, Column.OUTCOME], dict(enumerate(layout.outcomes))),
            "end_reason": _named(results[:, Column.ENDING], _END_REASONS),
            **points.drop("point").to_dict(),
            **dict(zip(layout.metrics, results[:, Column.FIRST_METRIC :].T, strict=True)),
            "unit_ticks": results[:, Column.UNIT_TICKS].astype(np.int64),
            **totals_in(layout, results),
        }
    )


def _named(codes: Results, names: Mapping[int, str]) -> pl.Series:
    return pl.Series(codes.astype(np.int64)).replace_strict(names)
