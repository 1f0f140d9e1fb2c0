"""The `balance` command."""

from typing import Annotated, Any

import typer

from sim.cli import options
from sim.cli.study_command import Answer, given, study_command
from sim.study.designs.options import count


@study_command
def balance(
    scenario: options.StudyName,
    vary: Annotated[
        list[str] | None, typer.Option(metavar="PATH=LOW..HIGH", help="The key to search, and its range.")
    ] = None,
    side: Annotated[str | None, typer.Option(metavar="NAME", help="The side whose share of the wins counts.")] = None,
    target: Annotated[float | None, typer.Option(help="The share or the mean to reach. Left out, 0.5.")] = None,
    measure: Annotated[
        str | None, typer.Option(metavar="NAME", help="An outcome or a metric to aim at, in place of a side.")
    ] = None,
    runs: Annotated[
        int | None, typer.Option(parser=count, metavar="N", help="The most battles at any one value. Left out, 10,000.")
    ] = None,
    **common: Any,
) -> Answer:
    """Find the value of one key that makes the fight fair."""
    from sim.report.questions.balance import balance_report
    from sim.study.questions import balance

    flags = given(vary=vary or None, side=side, target=target, measure=measure, runs=runs)
    return balance.balance(scenario, **flags, **common), balance_report
