"""The `price` command."""

from typing import Annotated, Any

import typer

from sim.cli import options
from sim.cli.study_command import Answer, given, study_command
from sim.study.designs.options import count


@study_command
def price(
    scenario: options.StudyName,
    classes: Annotated[
        list[str] | None,
        typer.Option("--class", metavar="NAME", help="A class to price. Repeatable. Left out, all the scenario's."),
    ] = None,
    measure: Annotated[str | None, typer.Option(help="An outcome or a side's metric to fit. Left out, wins.")] = None,
    ships: Annotated[
        int | None,
        typer.Option(
            parser=count,
            metavar="N",
            help="The dearest fleets cost as much as so many units of the mean price. Left out, 8.",
        ),
    ] = None,
    matches: Annotated[
        int | None, typer.Option(parser=count, metavar="N", help="How many pairs of fleets to draw. Left out, 400.")
    ] = None,
    runs: options.StudyRuns = None,
    **common: Any,
) -> Answer:
    """What should each class cost? Fit points to random fleets, and test them."""
    from sim.report.questions.price import price_report
    from sim.study.questions import price as question

    own = given(classes=classes or None, measure=measure, ships=ships, matches=matches, runs=runs)
    return question.price(scenario, **own, **common), price_report
