"""Commands that fight battles. Each imports what it needs when it is called, so that `--help` is quick."""

from pathlib import Path
from typing import Annotated, Any

import typer

from sim.cli import folders, options, reports
from sim.cli.study_command import Answer, given, study_command
from sim.study.designs.options import count
from sim.values.errors import InputError


@study_command
def run(
    scenario: options.ScenarioName,
    runs: Annotated[
        int | None,
        typer.Option(
            parser=count, metavar="N", help="How many battles to fight. Default 1,000. With --precision, the most."
        ),
    ] = None,
    precision: Annotated[
        float | None, typer.Option(metavar="P", help="Go on until each outcome's interval is within P either side.")
    ] = None,
    shard: options.Shard = None,
    **common: Any,
) -> Answer:
    """Fight a scenario many times, and give the odds."""
    from sim.report.questions.run import batch_report
    from sim.study.questions import run as question

    return question.run(scenario, **given(runs=runs, precision=precision, shard=shard), **common), batch_report


def replay(
    scenario: Annotated[str, typer.Argument(metavar="SCENARIO|DIR", help="A scenario, or a folder that --out wrote.")],
    run: Annotated[int | None, typer.Option(metavar="K", help="Which run of the batch, numbered from 0.")] = None,
    point: Annotated[int | None, typer.Option(metavar="P", help="Which of a folder's points, numbered from 0.")] = None,
    pick: Annotated[
        str | None, typer.Option(metavar="typical|extreme|history|highest|lowest", help="Choose a folder's run.")
    ] = None,
    where: Annotated[
        str | None, typer.Option(metavar="CONDITION", help="Choose among a folder's runs that match, as in SQL.")
    ] = None,
    measure: Annotated[str | None, typer.Option(metavar="METRIC", help="What --pick judges by.")] = None,
    seed: options.Seed = None,
    variants: options.Variants = None,
    rules: options.Rules = None,
    settings: options.Settings = None,
    plugins: options.Plugins = None,
    events: Annotated[Path | None, typer.Option(metavar="F.jsonl", help="Write every event to this file.")] = None,
    track: Annotated[Path | None, typer.Option(metavar="F.csv", help="Write each unit's track to this file.")] = None,
    html: Annotated[Path | None, typer.Option(metavar="F.html", help="Write a page that plays the battle.")] = None,
    brief: Annotated[bool, typer.Option("--brief", help="Leave the misses out of the printed log.")] = False,
    as_json: options.Json = False,
) -> None:
    """Fight one run of a batch again, and tell it blow by blow. Give it the batch's seed, or its folder."""
    from sim.cli.output import check_outputs, show_json
    from sim.report.replays.narrative import narrate
    from sim.scenario.loading import files_read
    from sim.study.replays import fights
    from sim.study.store.manifest import is_folder

    outputs = {"--events": events, "--track": track, "--html": html}
    choice = given(pick=pick, where=where, measure=measure)
    if is_folder(scenario):
        if given(seed=seed, rules=rules) or variants or settings:
            raise InputError(f"{scenario}: has its own seed and inputs; leave out --seed, --variant, --rules and --set")
        check_outputs(outputs, folders.files_in(Path(scenario)))
        result = folders.stored_replay(Path(scenario), point, run, plugins, **choice)
    else:
        for flag in choice | given(point=point):
            raise InputError(f"--{flag}: chooses among stored runs; name a folder that --out wrote, not a scenario")
        loaded = options.loaded(scenario, variants, rules, settings, plugins)
        check_outputs(outputs, files_read(loaded))
        result = fights.replay(loaded, run or 0, seed=seed)
    if events:
        result.write_events(events)
    if track:
        result.write_track(track)
    if html:
        result.write_html(html)
    if as_json:
        show_json(result.to_dict())
    else:
        print(*narrate(result, brief), sep="\n")


def validate(
    scenarios: Annotated[
        list[str] | None, typer.Argument(metavar="[SCENARIO]...", help="Left out, every bundled one with a record.")
    ] = None,
    runs: options.Runs = 1000,
    seed: options.Seed = None,
    variants: options.Variants = None,
    rules: options.Rules = None,
    settings: options.Settings = None,
    plugins: options.Plugins = None,
    workers: options.Workers = None,
    engine: options.Engine = "compiled",
    out: options.Out = None,
    cluster: options.Cluster = None,
    html: options.Report = None,
    as_json: options.Json = False,
) -> None:
    """Place each figure of the historical record among the simulated battles."""
    from sim.cli.output import show_answer
    from sim.report.questions.validate import validation_report
    from sim.study.questions import validate as question

    changes: dict[str, Any] = {"variant": variants or (), "rules": rules, "set": options.changes(settings)}
    if html:
        reports.check_page(html, scenarios or (), out)
    resources = given(workers=workers, engine=engine, out=out, cluster=cluster, plugins=plugins)
    result = question.validate(scenarios or (), runs, seed=seed, progress=True, **resources, **changes)
    try:
        show_answer(result, validation_report, as_json)
    finally:  # A pipe that closes early must not cost the page.
        if html:
            reports.write_page(html, result, is_seeded=seed is not None)
