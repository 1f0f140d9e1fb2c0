"""The arguments and flags that commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim.study.designs.options import count
from sim.values.errors import InputError

if TYPE_CHECKING:
    from sim.scenario.schema.scenario import Scenario

ScenarioName = Annotated[str, typer.Argument(metavar="SCENARIO", help="A bundled scenario's name, or a TOML file.")]
Seed = Annotated[
    int | None, typer.Option(help="The same seed gives the same battles. Left out, one is drawn and printed.")
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="PATH=VALUE", help="Change one dotted key, as in duration=90. Repeatable."),
]
Variants = Annotated[
    list[str] | None, typer.Option("--variant", metavar="NAME", help="One of the scenario's what-ifs. Repeatable.")
]
Rules = Annotated[
    str | None, typer.Option(metavar="NAME", help="A bundled ruleset or a file, in place of the scenario's rules.")
]
Plugins = Annotated[
    list[str] | None,
    typer.Option("--plugin", metavar="FILE.py", help="Run this file of your own rules, and use them. Repeatable."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Runs = Annotated[int, typer.Option(parser=count, metavar="N", help="How many battles to fight.")]
Workers = Annotated[int | None, typer.Option(help="Threads to fight on. Left out, one for each core.")]
Engine = Annotated[str, typer.Option(metavar="compiled|simpy", help="Both give the same results.")]
StudyName = Annotated[
    str,
    typer.Argument(metavar="SCENARIO|STUDY.toml", help="A bundled scenario's name, a scenario file or a study file."),
]
StudyRuns = Annotated[
    int | None, typer.Option("--runs", parser=count, metavar="N", help="How many battles to fight at each point.")
]
Vary = Annotated[
    list[str] | None, typer.Option(metavar="PATH=VALUES", help="A factor, as PATH=a,b,c or PATH=LOW..HIGH. Repeatable.")
]
Unknowns = Annotated[
    list[str] | None,
    typer.Option(
        "--unknown", metavar="PATH=SPREAD", help="A guess, as LOW..HIGH or '{normal=[MEAN,DEVIATION]}'. Repeatable."
    ),
]
Out = Annotated[
    str | None, typer.Option(metavar="DIR", help="Keep every run in this folder. The same command resumes it.")
]
Report = Annotated[
    Path | None, typer.Option("--html", metavar="F.html", help="Write a report, as one page, to this file.")
]
Cluster = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Fight on this Dask scheduler's workers.")]
Shard = Annotated[str | None, typer.Option(metavar="I/N", help="Fight only slice I of N, for `merge` to join.")]


def loaded(
    scenario: str, variants: list[str] | None, rules: str | None, settings: list[str] | None, plugins: list[str] | None
) -> "Scenario":
    from sim.scenario.loading import load

    return load(scenario, variant=variants or (), rules=rules, set=changes(settings), plugins=plugins)


def changes(settings: list[str] | None) -> dict[str, object]:
    from sim.scenario.reading.overlays import parse_setting

    by_path: dict[str, object] = {}
    for path, value in map(parse_setting, settings or ()):
        by_path.pop(path, None)  # A key set again must come after any others that were set between.
        by_path[path] = value
    return by_path


def table_of(flag: str, settings: list[str] | None) -> dict[str, object] | None:
    """For another flag that is written as `--set` is."""
    try:
        return changes(settings) or None
    except InputError as error:
        raise InputError(str(error).replace("--set", flag, 1)) from None
