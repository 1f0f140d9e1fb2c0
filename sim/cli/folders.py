"""Commands that work on folders of results."""

import math
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sim.cli import options
from sim.values.errors import InputError, printable

if TYPE_CHECKING:
    from sim.study.replays.replay import Replay

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="A folder that --out wrote.")]


def merge(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="The folder of each slice.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the whole study.")],
    plugins: options.Plugins = None,
    as_json: options.Json = False,
) -> None:
    """Join the slices that --shard wrote, and give the whole study's results."""
    from sim.cli.output import show_answer
    from sim.report.questions.run import batch_report
    from sim.report.questions.sweep import sweep_report
    from sim.study.questions.run import Batch
    from sim.study.store import merging

    result = merging.merge(folders, out, progress=True, plugins=plugins)
    show_answer(result, batch_report if isinstance(result, Batch) else sweep_report, as_json)


def export(
    folder: Folder,
    csv: Annotated[Path, typer.Option(metavar="F.csv", help="The file to write.")],
    by_point: Annotated[bool, typer.Option("--by-point", help="Write a row a point, and not a row a run.")] = False,
    plugins: options.Plugins = None,
) -> None:
    """Write stored results as CSV, for a spreadsheet."""
    from sim.cli.output import check_outputs, say_written
    from sim.study.store.manifest import FINDINGS
    from sim.study.store.results import Results

    results = Results(folder, plugins)
    check_outputs({"--csv": csv}, files_in(results.folder))
    results.write_csv(csv, by_point=by_point)
    unfinished = (
        [] if (results.folder / FINDINGS).exists() else ["The study is not finished. These are its runs so far."]
    )
    for gap in [*unfinished, *results._gaps]:
        print(f"Warning: {printable(f'{folder}: {gap}')}", file=sys.stderr)
    say_written(csv)


def reproduce(
    folder: Folder,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    afresh: Annotated[
        bool, typer.Option("--afresh", help="Run it under this release's rules and catalogue, and give its findings.")
    ] = False,
    out: options.Out = None,
    plugins: options.Plugins = None,
) -> None:
    """Fight a stored study again from its manifest alone, and say whether it finds the same."""
    from sim.cli.output import show
    from sim.report.results import report_on
    from sim.study.store.manifest import check_rules_version, differences, portable
    from sim.study.store.results import Results

    results = Results(folder, plugins)
    if afresh:
        show(report_on(results.reproduce(afresh=True, workers=workers, cluster=cluster, out=out, progress=True)))
        return
    if out is not None:
        raise InputError("--out: keeps a study that is run --afresh; add that, or leave out --out")
    check_rules_version(results.folder, results.manifest)
    if results.manifest["shard"] or results.findings is None:
        raise InputError(f"{folder}: is not a whole, finished study; resume it, or merge its slices")
    _ = results.result  # Findings that are damaged are not findings that differ.
    again = results.reproduce(workers=workers, cluster=cluster, progress=True)
    held = _lasting(results.findings)
    if difference := next(differences(held, _within(held, _lasting(portable(again.to_dict())))), None):
        print(f"{folder}: not reproduced: {difference}")
        raise typer.Exit(1)
    print(f"{folder}: reproduced exactly")


def files_in(folder: Path) -> list[Path]:
    return [*folder.glob("*.json"), *folder.glob("runs/*.parquet")]


def stored_replay(
    folder: Path, point: int | None, run: int | None, plugins: list[str] | None, pick: str | None = None, **choice: str
) -> "Replay":
    from sim.study.store import results as stored
    from sim.study.store.manifest import check_rules_version
    from sim.study.store.plugins import check_plugins

    results = stored.open(folder, plugins=plugins)
    check_rules_version(results.folder, results.manifest)
    check_plugins(results.folder, results._plugins)
    if pick or choice:
        if run is not None:
            raise InputError("--run: names the run itself; leave it out, or leave out --pick, --where and --measure")
        point, run = results.pick(pick or ("typical" if "measure" in choice else "first"), point=point, **choice)
        print(f"Picked --point {point} --run {run}.", file=sys.stderr)
    return results.replay(run or 0, point=point)


def _lasting(findings: Any) -> Any:
    """Without what depends on how, or from which files, the battles were fought."""
    if isinstance(findings, dict):
        # A failed point's `error` is a message, which names files. A fit's is a figure.
        passing = ("seconds", "engine", *(["error"] if isinstance(findings.get("error"), str) else []))
        return {key: _lasting(value) for key, value in findings.items() if key not in passing}
    return [*map(_lasting, findings)] if isinstance(findings, list) else findings


def _within(held: Any, found: Any) -> Any:
    """Without the keys that a later release has added, or the last bits of a statistic, which vary by processor."""
    if isinstance(held, float) and isinstance(found, float) and math.isclose(held, found, rel_tol=1e-11, abs_tol=1e-13):
        return held
    if isinstance(held, dict) and isinstance(found, dict):
        return {key: _within(held[key], value) for key, value in found.items() if key in held}
    if isinstance(held, list) and isinstance(found, list) and len(held) == len(found):
        return [*map(_within, held, found)]
    return found
