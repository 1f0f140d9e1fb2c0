"""Every input of a scenario, with its source and grade, or the admission that it is assumed or has been changed."""

import re
from collections.abc import Iterator

from pydantic import BaseModel

from sim.report.phrases.wording import Wording
from sim.report.pieces import Cited, Grid
from sim.report.scenarios.key_rows import settings_of
from sim.scenario.reading.provenance import (
    AS_FOUGHT,
    BY_A_VARIANT,
    SOURCED,
    Covers,
    changes_in,
    covers_of,
    nearest_above,
)
from sim.scenario.schema.scenario import Scenario
from sim.words import quoted

ASSUMED = "assumed"


def inputs_of(scenario: Scenario) -> Iterator[tuple[str, Grid]]:
    """A table for the scenario and for each class, under a heading that counts what is assumed."""
    wording, covers, changes = Wording(scenario), covers_of(scenario), changes_in(scenario)

    def sourced(title: str, model: BaseModel, prefix: str) -> tuple[str, Grid]:
        settings = [*settings_of(wording, model, prefix)]
        rows = [[label, value, *_credit(label.key, covers, changes, wording)] for label, value in settings]
        assumed = sum(source == ASSUMED for *_, source in rows)
        changed = sum(_change_at(label.key, changes) not in (None, AS_FOUGHT) for label, _ in settings)
        counts = f"{assumed:,} of {len(rows):,} inputs {ASSUMED}{f', {changed:,} changed' if changed else ''}"
        return f"{title}: {counts}", Grid(["Input", "Value", "Grade", "Source"], rows, 4)

    yield sourced(scenario.title or "The scenario", scenario, "")
    for name, built in scenario.classes.items():
        yield sourced(built.title or wording.unit_class(name), built, f"classes.{name}.")


def _credit(key: str, covers: Covers, changes: dict[str, str], wording: Wording) -> tuple[str, str]:
    """The source that names this key most closely, unless the figure is no longer the one that it gave."""
    source, change = nearest_above(key, covers), _change_at(key, changes)
    if change is None or change == AS_FOUGHT:
        return (source.grade, Cited(source.source)) if source and not change else ("", ASSUMED)
    words = change_words(change, wording)
    return (
        (source.grade, Cited(f"{words}: {source.source}"))
        if source and change.endswith(SOURCED)
        else ("", Cited(words))
    )


def change_words(change: str, wording: Wording) -> str:
    """Stored folders keep a change's words with the variant's name, so its title is put in here."""
    return re.sub(rf"(?<=^{BY_A_VARIANT} )[^,]+", lambda name: quoted(wording.variant(name[0])), change)


def _change_at(key: str, changes: dict[str, str]) -> str | None:
    """A row may hold a whole list, of which one item was set."""
    within = (words for changed, words in changes.items() if changed.startswith(f"{key}."))
    return nearest_above(key, changes) or next(within, None)
