"""The `sweep` command."""

from typing import Annotated, Any

import typer

from sim.cli import options
from sim.cli.study_command import Answer, given, study_command
from sim.study.designs.options import count


@study_command
def sweep(
    scenario: options.StudyName,
    vary: options.Vary = None,
    runs: options.StudyRuns = None,
    design: Annotated[
        str | None, typer.Option(metavar="grid|latin-hypercube|sobol|FILE", help="Where the points go. Default grid.")
    ] = None,
    points: Annotated[
        int | None, typer.Option(parser=count, metavar="N", help="How many points a sampled design has.")
    ] = None,
    dice: Annotated[
        str | None, typer.Option(metavar="common|independent", help="Whether points share their dice. Default common.")
    ] = None,
    measure: Annotated[
        str | None, typer.Option(metavar="NAME", help="The outcome or metric to follow. Default the first side's wins.")
    ] = None,
    shard: options.Shard = None,
    **common: Any,
) -> Answer:
    """Fight a scenario at each point of a design, and show where the outcome flips."""
    from sim.report.questions.sweep import sweep_report
    from sim.study.questions import sweep as question

    own = given(factors=vary or None, runs=runs, design=design, points=points, dice=dice, measure=measure, shard=shard)
    return question.sweep(scenario, **own, **common), sweep_report
