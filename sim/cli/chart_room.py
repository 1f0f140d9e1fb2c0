"""The `app` command."""

from typing import Annotated

import typer

USUAL_PORT = 1914


def chart_room(
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any that is free.")] = USUAL_PORT,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Set up battles and ask questions of them in your browser. Its files are kept in this folder."""
    from sim.app.server import serve

    serve(port, opens_browser=not no_browser)
