"""The `compare` command."""

from typing import Annotated, Any

import typer

from sim.cli import options
from sim.cli.study_command import Answer, given, study_command
from sim.study.designs.options import count
from sim.values.errors import InputError


@study_command
def compare(
    scenario: options.StudyName,
    changes: Annotated[
        list[str] | None,
        typer.Option("--with", metavar="PATH=VALUE", help="A change for the what-if named 'with'. Repeatable."),
    ] = None,
    runs: Annotated[
        int | None,
        typer.Option(
            parser=count,
            metavar="N",
            help="Battles for each what-if: 1,000, or at most a million with --until-decided.",
        ),
    ] = None,
    measure: Annotated[
        str | None, typer.Option(metavar="NAME", help="The outcome or metric to judge by. Left out, the first side.")
    ] = None,
    until_decided: Annotated[
        bool, typer.Option("--until-decided", help="Fight on until each difference is clear or negligible.")
    ] = False,
    tolerance: Annotated[
        float | None, typer.Option(help="A smaller difference is negligible. Left out, 0.005 for an outcome.")
    ] = None,
    unknowns: options.Unknowns = None,
    posterior: Annotated[
        str | None, typer.Option(metavar="DIR|F.json", help="Take as unknowns what `infer` found, and kept there.")
    ] = None,
    worlds: Annotated[
        int | None, typer.Option(parser=count, metavar="N", help="How many draws of the unknowns. Left out, 100.")
    ] = None,
    no_variant: Annotated[
        bool, typer.Option("--no-variant", help="Take none of the variants, to put the unknowns on the plain odds.")
    ] = False,
    **common: Any,
) -> Answer:
    """Fight what-ifs on the same dice as the scenario, and give the differences. With none named, take them all."""
    from sim.report.questions.compare import comparison_report
    from sim.study.questions import compare

    if no_variant and common.setdefault("variant", []):
        raise InputError("--no-variant: cannot go with --variant; leave one of them out")
    tables = given(changes=options.table_of("--with", changes), unknowns=options.table_of("--unknown", unknowns))
    flags = given(measure=measure, until_decided=until_decided or None, tolerance=tolerance, worlds=worlds)
    return compare.compare(scenario, runs, **tables, posterior=posterior, **flags, **common), comparison_report
