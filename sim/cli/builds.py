"""The `builds` command."""

from typing import Annotated, Any

import typer

from sim.cli import options
from sim.cli.study_command import Answer, given, study_command
from sim.study.designs.options import count


@study_command
def builds(
    scenario: options.StudyName,
    budget: Annotated[str | None, typer.Option(metavar="POINTS", help="The most that a fleet may cost.")] = None,
    classes: Annotated[
        list[str] | None,
        typer.Option("--class", metavar="NAME", help="A class on sale. Repeatable. Left out, all the scenario's."),
    ] = None,
    runs: Annotated[
        int | None,
        typer.Option(parser=count, metavar="N", help="How many battles a good fleet is judged on. Left out, 1,000."),
    ] = None,
    battles: Annotated[
        int | None, typer.Option(parser=count, metavar="N", help="The most battles in all. Left out, 500,000.")
    ] = None,
    **common: Any,
) -> Answer:
    """What will players buy? Find the fleets that are worth playing on a budget."""
    from sim.report.questions.builds import builds_report
    from sim.study.questions import builds as question

    own = given(budget=budget, classes=classes or None, runs=runs, battles=battles)
    return question.builds(scenario, **own, **common), builds_report
