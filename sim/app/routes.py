"""The server's addresses. A request under /api is one JSON table of a function's arguments."""

import json
import math
import mimetypes
from collections.abc import Awaitable, Callable
from datetime import date, time
from pathlib import Path
from typing import Any

from pydantic import ValidationError, validate_call
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from sim.app import editing, pages
from sim.app.asking import questions
from sim.app.catalogue import catalogue_entries
from sim.app.folder import own_battles
from sim.app.forms import forms
from sim.app.odds import Odds
from sim.app.reading import read
from sim.app.studies import Studies
from sim.app.view import measures_of, view_of
from sim.scenario.reading.files import Table
from sim.values.errors import InputError

_PACKAGE = Path(__file__).parents[1]
# Addresses mirror the package, so that one import serves the browser and the type checker.
_STATIC = ("app/page", "report/playback/chart")


def application() -> Starlette:
    mimetypes.add_type("text/javascript", ".js")  # Windows may call it plain text, which no browser will run.
    odds, studies = Odds(), Studies()

    def battle(battle: str, variant: str = "", stamp: str = "") -> Table | None:
        """Nothing, if the page has it as it stands."""
        reading = read(battle, variant)
        return None if reading.stamp == stamp else view_of(reading)

    def ask(battle: str, question: str, answers: Table, summary: str = "", variant: str = "") -> str:
        return studies.ask(read(battle, variant), question, answers, summary)

    def odds_of(battle: str, variant: str = "") -> Table:
        return odds.of(read(battle, variant))

    def measures(battle: str, variant: str = "") -> list[Table]:
        return measures_of(sketch) if (sketch := read(battle, variant).sketch) else []

    calls = {
        "library": _call(lambda: {"forms": forms(), "questions": questions(), **catalogue_entries()}),
        "files": _call(lambda: {"folder": str(Path.cwd()), "battles": own_battles()}),
        "battle": _call(battle),
        "edit": _call(editing.edit, view_of),
        "odds": _call(odds_of),
        "measures": _call(measures),
        "ask": _call(ask),
        "studies": _call(lambda: studies.listed()),
        "cancel": _call(studies.cancel),
        "resume": _call(studies.resume),
    }
    return Starlette(
        routes=[
            Route("/", lambda _: FileResponse(_PACKAGE / "app/page/index.html")),
            *(Route(f"/api/{name}", call, methods=["POST"]) for name, call in calls.items()),
            Route("/player", _page(pages.player)),
            Route("/studies/{study}/{file}", _page(pages.study_file)),
            *(Mount(f"/{folder}", StaticFiles(directory=_PACKAGE / folder)) for folder in _STATIC),
        ]
    )


def _call(
    function: Callable[..., Any], shown: Callable[[Any], Any] = lambda own: own
) -> Callable[[Request], Awaitable[Response]]:
    checked = validate_call(function)

    def answer(body: bytes) -> Response:
        try:
            arguments = {**json.loads(body)}
        except (ValueError, TypeError, RecursionError):
            return JSONResponse({"error": "The request is not a table of JSON."}, 400)
        try:
            # Unlike `JSONResponse`, this can write half a surrogate pair.
            return Response(json.dumps(_plain(shown(checked(**arguments)))), media_type="application/json")
        except (InputError, OSError, ValidationError) as error:
            status = 409 if isinstance(error, editing.ChangedOutsideError) else 400
            return Response(json.dumps({"error": _message(error)}), status, media_type="application/json")

    async def endpoint(request: Request) -> Response:
        return await run_in_threadpool(answer, await request.body())

    return endpoint


def _page(function: Callable[..., Response]) -> Callable[[Request], Response]:
    checked = validate_call(function)

    def endpoint(request: Request) -> Response:
        try:
            return checked(**{**request.query_params, **request.path_params})
        except (InputError, OSError, ValidationError) as error:
            return pages.refusal(_message(error))

    return endpoint


def _message(error: Exception) -> str:
    if isinstance(error, ValidationError):
        return f"The request cannot be used: {error.errors()[0]['loc']}: {error.errors()[0]['msg']}"
    return str(error)


def _plain(value: Any) -> Any:
    """TOML has dates, and numbers that are not finite. JSON has neither."""
    if isinstance(value, dict):
        return {key: _plain(own) for key, own in value.items()}
    if isinstance(value, list | tuple):
        return [*map(_plain, value)]
    if isinstance(value, date | time):
        return value.isoformat()
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
