"""All that the page is told of a battle."""

import re
from contextlib import suppress
from typing import Any

from sim.app.chart import chart_of
from sim.app.editing import plain_text
from sim.app.folder import file_of, is_own
from sim.app.history import records_in_words
from sim.app.journal import Journal
from sim.app.reading import Reading, at, entries
from sim.report.phrases.forces import in_colour_order
from sim.report.phrases.wording import Wording
from sim.scenario.metrics import measurable, outcome_names
from sim.scenario.reading.files import Table
from sim.scenario.schema.scenario import Scenario
from sim.scenario.wording.titles import title_from
from sim.values.errors import InputError, dotted
from sim.words import capital, quoted, spaced


def view_of(reading: Reading) -> Table:
    journal = Journal(file_of(reading.battle)) if is_own(reading.battle) else None
    wording, table = Wording(reading.sketch) if reading.sketch else None, reading.table
    lands = {name: land | {"polygons": None} for name, land in entries(table, "land").items()}
    # A variant's title takes the place of the battle's own.
    title = reading.written.get("title", table.get("title")) if reading.variant else table.get("title")
    return {
        "battle": reading.battle,
        "is_own": bool(journal),
        "variant": reading.variant,
        "variants": {
            name: str(own.get("title") or title_from(name)) for name, own in entries(table, "variants").items()
        },
        "version": reading.version,
        "stamp": reading.stamp,
        "text": plain_text(reading.text),
        "own": at(reading.written, reading.within) or {},
        "table": table | {"land": lands, "variants": None, "title": title},
        "sides": in_colour_order(entries(table, "sides")),
        "chart": chart_of(reading.sketch) if reading.sketch else None,
        "records": records_in_words(reading.sketch) if reading.sketch else {},
        "is_sound": reading.scenario is not None,
        "mistakes": [
            {
                "path": own.path,
                "where": key_in_words(dotted(own.path), wording),
                "problem": in_words(own.problem, wording),
            }
            for own in reading.mistakes
        ],
        "warnings": [warning_in_words(warning, wording) for warning in reading.warnings],
        "can_undo": bool(journal and journal.has("undo")),
        "can_redo": bool(journal and journal.has("redo")),
    }


def measures_of(scenario: Scenario) -> list[dict[str, Any]]:
    """What a question may be about, or a record tell of: the outcomes, then the sides' figures, then the units'."""
    wording = Wording(scenario)
    metrics = sorted(measurable(scenario), key=lambda name: name.count("."))
    return [{"name": name, "title": str(wording.label(name))} for name in (*outcome_names(scenario), *metrics)]


def in_words(message: str, wording: Wording | None) -> str:
    """With words for the keys that it names."""
    message = re.sub(r"`([\w-]+(?:\.[\w-]+)+)`", lambda key: f"the {key_in_words(key[1], wording)}", message)
    return re.sub(r"`(\w+)`", lambda key: quoted(spaced(key[1])), message)


def warning_in_words(warning: str, wording: Wording | None) -> str:
    """Without the name of its file."""
    return capital(in_words(re.sub(r" \([^()]*\)\.$", ".", warning), wording))


def key_in_words(key: str, wording: Wording | None) -> str:
    with suppress(InputError, LookupError):
        return wording.path(key) if wording else key
    return key
