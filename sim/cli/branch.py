"""The `branch` command."""

import re
from typing import Annotated, Any

import typer

from sim.cli import options
from sim.cli.study_command import Answer, given, study_command
from sim.study.designs.options import count
from sim.values.errors import InputError, shown

_CONDITION = re.compile(r"(?P<metric>[^=@]+)=(?P<value>[^=@]+)@(?P<at>[^=@]+)")


@study_command
def branch(
    scenario: Annotated[
        str, typer.Argument(metavar="SCENARIO|STUDY.toml|DIR", help="A scenario, a study file, or a folder of results.")
    ],
    run: Annotated[int | None, typer.Option(metavar="K", help="Which battle of the seed, numbered from 0.")] = None,
    at: Annotated[
        str | None, typer.Option(metavar="TIME", help="Minutes, or a clock time. Left out, the odds through time.")
    ] = None,
    conditions: Annotated[
        list[str] | None,
        typer.Option("--given", metavar="METRIC=VALUE@TIME", help="Start from all battles that went so. Repeatable."),
    ] = None,
    orders: Annotated[
        list[str] | None,
        typer.Option(
            "--order", metavar="WHOM=ORDER", help="Give an order then, as in british='{heading=180}'. Repeatable."
        ),
    ] = None,
    changes: Annotated[
        list[str] | None, typer.Option("--with", metavar="PATH=VALUE", help="Change a key from then on. Repeatable.")
    ] = None,
    through_time: Annotated[bool, typer.Option("--through-time", help="Also give the odds all through it.")] = False,
    runs: Annotated[
        int | None, typer.Option(parser=count, metavar="N", help="How many times to fight on. Default 1,000.")
    ] = None,
    population: Annotated[
        int | None, typer.Option(parser=count, metavar="N", help="How many battles --given looks for. Default 2,000.")
    ] = None,
    point: Annotated[int | None, typer.Option(metavar="P", help="Which of a folder's points, numbered from 0.")] = None,
    **common: Any,
) -> Answer:
    """Fight on from a moment of one battle, or of all that went a stated way, and give the odds from there."""
    from sim.report.questions.branch import branch_report
    from sim.study.questions import branch

    flags = given(run=run, at=at, runs=runs, population=population, point=point, through_time=through_time or None)
    flags |= given(changes=options.table_of("--with", changes), orders=_orders(orders or []) or None)
    flags |= given(given=(conditions and [*map(_condition, conditions)]) or None)
    return branch.branch(scenario, **flags, **common), branch_report


def _orders(texts: list[str]) -> dict[str, list[object]]:
    orders: dict[str, list[object]] = {}
    for text in texts:
        for whom, order in (options.table_of("--order", [text]) or {}).items():
            orders.setdefault(whom.strip(), []).extend(order if isinstance(order, list) else [order])
    return orders


def _condition(text: str) -> dict[str, object]:
    if not (parts := _CONDITION.fullmatch(text)):
        raise InputError(f"--given {shown(text)}: write it as METRIC=VALUE@TIME, such as british.lion.crippled=1@11:00")
    low, is_range, high = (own.strip() for own in parts["value"].partition(".."))
    ends = [_number(low or "0"), _number(high or "inf")] if is_range else _number(low)
    return {"at": parts["at"].strip(), "metric": parts["metric"].strip(), "value": ends}


def _number(text: str) -> object:
    (value,) = (options.table_of("--given", [f"value={text}"]) or {}).values()
    return value
