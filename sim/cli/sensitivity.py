"""The `sensitivity` command."""

from typing import Annotated, Any

import typer

from sim.cli import options
from sim.cli.study_command import Answer, given, study_command
from sim.study.designs.options import count


@study_command
def sensitivity(
    scenario: options.StudyName,
    vary: options.Vary = None,
    measure: Annotated[
        str | None, typer.Option(help="An outcome or a metric to explain. Left out, the first side's wins.")
    ] = None,
    samples: Annotated[
        int | None, typer.Option(parser=count, metavar="N", help="The design's size, a power of two. Left out, 256.")
    ] = None,
    runs: options.StudyRuns = None,
    **common: Any,
) -> Answer:
    """What matters most? Rank factors by Sobol index."""
    from sim.report.questions.sensitivity import sensitivity_report
    from sim.study.questions import sensitivity as question

    own = given(factors=vary or None, measure=measure, samples=samples, runs=runs)
    return question.sensitivity(scenario, **own, **common), sensitivity_report
