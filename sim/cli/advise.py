"""The `advise` command."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from sim.cli import options
from sim.cli.study_command import Answer, given, study_command
from sim.study.designs.options import count


@study_command
def advise(
    scenario: options.StudyName,
    side: Annotated[str | None, typer.Option(help="Whose plan to search.")] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="F.toml", help="Write the scenario under the plan to this new file.")
    ] = None,
    measure: Annotated[
        str | None, typer.Option(help="An outcome or a metric as the payoff. Left out, 1 a win and half a tie.")
    ] = None,
    lower: Annotated[bool, typer.Option("--lower", help="The side wants the measure low, as with its losses.")] = False,
    search: Annotated[
        int | None, typer.Option(parser=count, metavar="N", help="The most battles to search with. Left out, 100,000.")
    ] = None,
    runs: Annotated[
        int | None,
        typer.Option(parser=count, metavar="N", help="Fresh battles to judge the winner by. Left out, 4,000."),
    ] = None,
    **common: Any,
) -> Answer:
    """What should she have done? Search one side's plans for the best."""
    from sim.report.questions.advise import advice_report
    from sim.study.advice.saving import check_savable
    from sim.study.questions import advise as question

    if save:
        check_savable(save)
    own = given(side=side, measure=measure, lower=lower or None, search=search, runs=runs)
    found = question.advise(scenario, **own, **common)
    if save:
        found.save(save)
        print(f"Wrote {save}.", file=sys.stderr)
    return found, advice_report
