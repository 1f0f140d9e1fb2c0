"""The `tactics` command."""

from typing import Annotated, Any

import typer

from sim.cli import options
from sim.cli.study_command import Answer, given, study_command


@study_command
def tactics(
    scenario: options.StudyName,
    choices: Annotated[
        list[str] | None,
        typer.Option(
            "--option",
            metavar="SIDE.KEY=a,b,c",
            help="A side's choices. Repeatable. A side with none gets doctrine, range and targeting.",
        ),
    ] = None,
    side: Annotated[str | None, typer.Option(help="Who wants the payoff high. Left out, the first side.")] = None,
    measure: Annotated[
        str | None, typer.Option(help="An outcome or a metric as the payoff. Left out, 1 a win and half a tie.")
    ] = None,
    runs: options.StudyRuns = None,
    **common: Any,
) -> Answer:
    """Is it still fair when both play well? Solve the sides' options as a game."""
    from sim.report.questions.tactics import tactics_report
    from sim.study.questions import tactics as question

    own = given(options=choices or None, side=side, measure=measure, runs=runs)
    return question.tactics(scenario, **own, **common), tactics_report
