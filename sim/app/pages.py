"""Whole pages and files, to show in a frame or to take away."""

import html
from pathlib import Path
from typing import Literal

from starlette.responses import FileResponse, HTMLResponse, PlainTextResponse, Response

import sim
from sim.app.asking import BATTLE, RESULTS, STUDY
from sim.app.reading import at, read
from sim.app.studies import PAGE, folder_of
from sim.app.toml_text import Change, changed
from sim.report.replays.player import player_page
from sim.scenario.reading.files import read_text, read_toml
from sim.study.store.manifest import FINDINGS
from sim.values.errors import InputError, shown

CSV = "runs.csv"
_SELF_CONTAINED = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:"
_FRAMED = {"content-security-policy": f"{_SELF_CONTAINED}; frame-ancestors 'self'"}
# A page that is read from the disk may have been put there by anyone, so it gets none of the chart room's rights.
_SANDBOXED = {"content-security-policy": f"{_FRAMED['content-security-policy']}; sandbox allow-scripts allow-popups"}


def player(
    battle: str = "",
    variant: str = "",
    run: int = 0,
    seed: int = 1,
    stamp: str = "",
    study: str = "",
    pick: Literal["typical", "extreme", "history"] = "typical",
) -> Response:
    """A run of a battle, or one that is picked from a study. The `stamp` only makes a frame load it again."""
    if study:
        results = sim.open(folder_of(study) / RESULTS)
        if pick == "history" and not results.scenario.history:
            raise InputError("This battle has no record of what happened. Enter one under History, and ask again.")
        # Advice is about one point: the plan that was found, or else the present one.
        point = int(bool(at(results.findings, ("plan",)))) if results.manifest["question"] == "advise" else None
        point, run = results.pick(pick, point=point)
        return HTMLResponse(player_page(results.replay(run, point=point)), headers=_FRAMED)
    return HTMLResponse(player_page(sim.replay(read(battle, variant).sound, run, seed=seed)), headers=_FRAMED)


def study_file(study: str, file: str) -> Response:
    folder = folder_of(study)
    if file == CSV and _is_older(folder / CSV, folder / RESULTS / FINDINGS):
        results = sim.open(folder / RESULTS)
        results.write_csv(folder / CSV)
    if file not in (PAGE, CSV, STUDY, BATTLE) or not (folder / file).is_file():
        raise InputError(f"This study has no file called {shown(file)}.")
    if file == STUDY and read_toml(folder / STUDY).get("scenario") == BATTLE:
        # As the page names the download. Two called battle.toml would leave one study reading the other's.
        text = changed(read_text(folder / STUDY), [Change(("scenario",), f"{study}-{BATTLE}")])
        return PlainTextResponse(text, headers=_SANDBOXED)
    return FileResponse(folder / file, media_type="text/html" if file == PAGE else "text/plain", headers=_SANDBOXED)


def refusal(message: str) -> Response:
    page = f'<!doctype html><html style="background: #fff; font: 14px system-ui"><p>{html.escape(message)}</p></html>'
    return HTMLResponse(page.encode(errors="backslashreplace"), 400, _FRAMED)


def _is_older(made: Path, source: Path) -> bool:
    return not (made.exists() and source.exists() and made.stat().st_mtime >= source.stat().st_mtime)
