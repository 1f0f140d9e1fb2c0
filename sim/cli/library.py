"""Commands that find, show, copy and check scenarios."""

from pathlib import Path
from typing import Annotated

import typer

from sim.cli import options
from sim.values.errors import InputError, unknown


def list_(
    shelf: Annotated[str, typer.Argument(metavar="scenarios|rules|classes|constants")] = "scenarios",
    as_json: options.Json = False,
) -> None:
    """List the bundled scenarios, rulesets or classes, or the model's constants."""
    from sim.cli.output import show, show_json
    from sim.report.pieces import table
    from sim.scenario.listings import LISTINGS

    if shelf not in LISTINGS:
        raise InputError(unknown("list", shelf, LISTINGS))
    entries = LISTINGS[shelf]()
    if as_json:
        show_json(entries)
        return
    rows = (
        [", ".join(cell) if isinstance(cell, list) else str(cell or "") for cell in entry.values()] for entry in entries
    )
    show([table([key.capitalize() for key in entries[0]], rows, text_columns=len(entries[0]))])


def show_(
    name: Annotated[str, typer.Argument(help="A scenario, a ruleset or a catalogue class, by name or path.")],
    variants: options.Variants = None,
    rules: options.Rules = None,
    settings: options.Settings = None,
    plugins: options.Plugins = None,
    as_json: options.Json = False,
    csv: Annotated[
        Path | None, typer.Option(metavar="F.csv", help="Write a class, or with `catalogue` all of them, as a sheet.")
    ] = None,
) -> None:
    """Describe a scenario, a ruleset or a class."""
    from pydantic import BaseModel

    from sim.cli.output import check_outputs, show, show_json
    from sim.report.scenarios import descriptions
    from sim.scenario.listings import kind_of
    from sim.scenario.loading import load_class, load_ruleset
    from sim.scenario.plugins.running import plugins_at
    from sim.scenario.reading.files import folded
    from sim.scenario.sheets.exporting import write_classes

    if csv:
        if variants or rules or settings or plugins or as_json:
            raise InputError("--csv: takes no --variant, --rules, --set, --plugin or --json; leave them out")
        check_outputs({"--csv": csv}, [])
        write_classes(name, csv)
        print(f"Wrote {csv}.")
        return
    kind = kind_of(name)
    if kind != "scenario" and (variants or rules or settings):
        raise InputError(f"{name}: is a {kind}, and only a scenario takes --variant, --rules or --set")
    if kind == "class" and plugins:
        raise InputError(f"{name}: is a class of the catalogue, which no plugin changes; leave out --plugin")
    subject: BaseModel
    if kind == "class":
        subject = unit_class = load_class(folded(name))
        description = descriptions.describe_class(folded(name), unit_class)
    elif kind == "ruleset":
        subject = ruleset = load_ruleset(name, loaded := plugins_at(plugins))
        description = descriptions.describe_ruleset(name, ruleset, loaded)
    else:
        subject = scenario = options.loaded(name, variants, rules, settings, plugins)
        description = descriptions.describe_scenario(scenario)
    if as_json:
        show_json(subject.model_dump(exclude_none=True))
    else:
        show(description)


def check(
    file: Annotated[str, typer.Argument(help="A scenario, a ruleset or a study file.")], plugins: options.Plugins = None
) -> None:
    """Say what is wrong with a file, with any of its variants, or with a plugin."""
    from sim.scenario.listings import kind_of
    from sim.scenario.loading import load_ruleset, load_with_variants
    from sim.scenario.plugins.running import plugins_at
    from sim.study.designs.study_files import check_study, study_file
    from sim.words import counted

    if Path(file).suffix and (path := study_file(file)):
        question, battles = check_study(path, plugins)
        print(f"{file}: OK, a {question} study that expects {counted(battles, 'battle')}")
        return
    if kind_of(file) == "ruleset":
        load_ruleset(file, plugins_at(plugins))
        print(f"{file}: OK, a ruleset")
        return
    scenario = load_with_variants(file, plugins)
    if plugins:
        from sim.engine.layout import lay_out

        lay_out(scenario)  # which compiles their rules
    units = sum(ship.unit.present for roster in scenario.rosters.values() for ship in roster.values())
    units += sum(flight.present for flights in scenario.flights.values() for flight in flights.values())
    counts = {"side": len(scenario.sides), "unit": units, "variant": len(scenario.variants)}
    print(f"{file}: OK, {', '.join(counted(number, noun) for noun, number in counts.items())}")


def new(
    file: Annotated[Path, typer.Argument(help="The file to make. It must not exist yet.")],
    source: Annotated[str | None, typer.Option("--from", metavar="SCENARIO", help="The scenario to copy.")] = None,
    plugins: options.Plugins = None,
) -> None:
    """Start a scenario of your own, from a short template or from a copy of another."""
    from sim.scenario.copying import write_copy

    write_copy(source, file, plugins)
    print(f"Wrote {file}. Edit it, then try `weathergage check` and `weathergage run` on it.")
