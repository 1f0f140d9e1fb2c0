"""Puts the commands together, and turns bad input into one message and exit code 2."""

import atexit
import gc
import io
import os
import sys
import threading

import typer

from sim.cli import (
    advise,
    balance,
    battles,
    branch,
    builds,
    chart_room,
    coast,
    compare,
    folders,
    infer,
    library,
    price,
    reports,
    sensitivity,
    sweep,
    tactics,
)
from sim.values.errors import InputError, printable

INTERRUPTED = 130  # Typer's exit code for Ctrl-C

app = typer.Typer(
    help="Fight a naval battle many times over, and see how it comes out. Start with: weathergage run coronel",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command("app")(chart_room.chart_room)
app.command()(battles.run)
app.command()(battles.replay)
app.command()(compare.compare)
app.command()(branch.branch)
app.command()(sweep.sweep)
app.command()(balance.balance)
app.command()(price.price)
app.command()(builds.builds)
app.command()(sensitivity.sensitivity)
app.command()(tactics.tactics)
app.command()(infer.infer)
app.command()(advise.advise)
app.command()(battles.validate)
app.command()(reports.report)
app.command()(folders.merge)
app.command()(folders.export)
app.command()(folders.reproduce)
app.command("list")(library.list_)
app.command("show")(library.show_)
app.command()(library.check)
app.command()(library.new)
app.command()(coast.coast)


def main() -> None:
    # Collecting the libraries' many objects, as they load and again at exit, would add half a second to a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A Windows pipe cannot encode every ship's name.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="weathergage")
    except (InputError, OSError) as error:
        print(f"error: {printable(error)}", file=sys.stderr)
        sys.exit(2)
    except SystemExit as ending:
        if ending.code == INTERRUPTED and any(thread.name == "interruptibly" for thread in threading.enumerate()):
            # The compiler is still at work, and would crash if Python took its library away in an orderly exit.
            sys.stderr.flush()
            os._exit(INTERRUPTED)
        raise
