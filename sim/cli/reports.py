"""The `report` command, and `--html` on the studies. Matplotlib and Jinja are imported only to write a page."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from sim.cli import options
from sim.cli.folders import Folder, files_in
from sim.values.errors import InputError
from sim.writing import write

PAGE = "report.html"
LONGEST_NAME = 255


def report(
    folder: Folder,
    html: Annotated[
        Path | None, typer.Option(metavar="F.html", help=f"The file to write. Left out, DIR/{PAGE}.")
    ] = None,
    plugins: options.Plugins = None,
) -> None:
    """Give a stored study's findings, and write them as one page with its figures."""
    from sim.cli.output import check_outputs, show
    from sim.report.pages.notices import gaps_in
    from sim.report.pages.page import folder_page
    from sim.report.results import report_on
    from sim.study.store.results import Results

    results = Results(folder, plugins)
    html = html or results.folder / PAGE
    check_outputs({"--html": html}, files_in(results.folder))
    page = folder_page(results)
    for gap in gaps_in(results):
        print(gap, file=sys.stderr)
    try:
        show(report_on(results.result))
    finally:  # A pipe that closes early must not cost the page.
        _write(html, page)


def check_page(html: Path, inputs: Iterable[str | None], out: str | None = None) -> None:
    """Before any battle. The page may go in the folder that `--out` is about to make."""
    from sim.cli.output import check_outputs

    if out:
        page, folder = (Path(os.path.realpath(os.path.expanduser(path))) for path in (html, out))  # noqa: PTH111
        if page in (folder, *folder.parents):
            raise InputError(f"--html: {html} is also a folder for --out; name another")
        if folder in page.parents and html.suffix.lower() not in (".html", ".htm"):
            raise InputError(f"--html: {html} would be taken for a file of the results; end its name with .html")
        if page.parent in (folder, *folder.parents) and not os.path.lexists(page.parent):
            if len(os.fsencode(page.name)) > LONGEST_NAME:
                raise InputError(f"--html: {html} has too long a name; the limit is {LONGEST_NAME} bytes")
            return
    if html.suffix.lower() in (".csv", ".tsv") and os.path.exists(html):  # noqa: PTH110
        raise InputError(f"--html: {html} is a sheet, which a scenario may read; name another file")
    check_outputs({"--html": html}, [*map(Path, filter(os.path.isfile, filter(None, inputs)))])


def write_page(html: Path, result: Any, *, is_seeded: bool) -> None:
    from sim.report.pages.page import study_page
    from sim.study.store.shell import command_line

    command = [*sys.argv[1:], *([] if is_seeded else ["--seed", str(result.seed)])]
    _write(html, study_page(result, command_line(command)))


def _write(html: Path, page: str) -> None:
    write(html, page)
    print(f"Wrote {html}.", file=sys.stderr)
