"""Gives a study's command the common flags, a progress bar and its printing."""

import inspect
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from sim.cli import options, reports

if TYPE_CHECKING:
    from sim.report.pieces import Piece

# What a command returns: its study's result, and the function that words it for the terminal.
Answer = tuple[Any, Callable[[Any], Iterable["Piece"]]]


def _common_flags(
    *,
    seed: options.Seed = None,
    variants: options.Variants = None,
    rules: options.Rules = None,
    settings: options.Settings = None,
    plugins: options.Plugins = None,
    workers: options.Workers = None,
    engine: options.Engine = "compiled",
    out: options.Out = None,
    cluster: options.Cluster = None,
    html: options.Report = None,
    as_json: options.Json = False,
) -> None: ...


def study_command(command: Callable[..., Answer]) -> Callable[..., None]:
    """Decorate a command that ends in `**common`. That holds keywords for the study's function, ready to pass on."""

    def with_common_flags(
        variants: list[str] | None, settings: list[str] | None, as_json: bool, seed: int | None, **flags: Any
    ) -> None:
        from sim.cli.output import show_answer

        amendments = given(seed=seed, variant=variants or None, set=options.changes(settings) or None)
        if html := flags.pop("html"):
            reports.check_page(html, [flags["scenario"], flags.get("design")], flags["out"])
        result, report = command(**flags, **amendments, progress=True)
        try:
            show_answer(result, report, as_json)
        finally:  # A pipe that closes early must not cost the page.
            if html:
                reports.write_page(html, result, is_seeded=seed is not None)

    own = [entry for entry in inspect.signature(command).parameters.values() if entry.kind is not entry.VAR_KEYWORD]
    flags = [*own, *inspect.signature(_common_flags).parameters.values()]
    with_common_flags.__name__, with_common_flags.__doc__ = command.__name__, command.__doc__
    with_common_flags.__signature__ = inspect.Signature(flags)  # type: ignore[attr-defined]
    with_common_flags.__annotations__ = {flag.name: flag.annotation for flag in flags}
    return with_common_flags


def given(**flags: Any) -> dict[str, Any]:
    """The flags that the user gave. The others are left to the study file, and then to the function's defaults."""
    return {name: value for name, value in flags.items() if value is not None}
