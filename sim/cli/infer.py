"""The `infer` command."""

from typing import Annotated, Any

import typer

from sim.cli import options
from sim.cli.study_command import Answer, given, study_command
from sim.study.designs.options import count


@study_command
def infer(
    scenario: options.StudyName,
    unknowns: options.Unknowns = None,
    ignore: Annotated[
        list[str] | None,
        typer.Option(metavar="FIGURE", help="A key of the history to leave out; * stands for any text. Repeatable."),
    ] = None,
    points: Annotated[
        int | None, typer.Option(parser=count, metavar="N", help="How many draws of the unknowns. Left out, 1,000.")
    ] = None,
    runs: options.StudyRuns = None,
    **common: Any,
) -> Answer:
    """What must have been so, for it to go as it did? Weigh the unknowns by the scenario's history."""
    from sim.report.questions.infer import inference_report
    from sim.study.questions import infer as question

    own = given(unknowns=options.table_of("--unknown", unknowns), ignore=ignore or None, points=points, runs=runs)
    return question.infer(scenario, **own, **common), inference_report
