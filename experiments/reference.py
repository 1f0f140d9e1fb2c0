"""Writes the manual's tables of keys and of metrics, from what the schema and the families declare.

    python experiments/reference.py

Each page keeps its own opening, down to `MARK`. tests/test_docs.py fails if the rest is out of date.
"""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import reduce
from pathlib import Path

from sim.app.forms import schema
from sim.core.metrics import LEVELS, NONE, Metric
from sim.scenario.metrics import METRICS
from sim.scenario.reading.files import Table
from sim.scenario.schema.forces import Conduct
from sim.words import capital, spaced

ROOT = Path(__file__).parents[1]
FOLDER = ROOT / "docs" / "reference"
MARK = "<!-- `make docs` writes the rest of this page. Edit the families' declarations, and not the tables. -->\n"

STANDARD = tomllib.loads((ROOT / "sim/data/rulesets/standard.toml").read_text(encoding="utf-8"))
HEADINGS = ("Key", "Meaning", "Holds", "Default")
CONDUCT = "Conduct"
SUITED = {None: "", "ship": "Not for aircraft:", "aircraft": "Only for aircraft:"}
STEPS = {"list": ".N", "named": ".NAME"}
KINDS = {"flag": "true or false", "whole": "whole number", "number": "number", "text": "text", "formula": "formula"}
# A form speaks of a blank field, and of a choice of yes or no.
LEFT_BLANK = re.compile(r" ?Left blank, (.*?)\.(?= |$)")
ANSWERED_NO = re.compile("^No ")


class Keys:
    """A section for each table of the schema, under the shortest path that leads to it."""

    def __init__(self) -> None:
        self.tables = schema()
        self.paths = {"scenario": ""}
        waiting = ["scenario"]
        for name in waiting:
            for inner, path in self._within(name):
                if inner not in self.paths:
                    self.paths[inner] = path
                    waiting.append(inner)

    def lines(self, name: str = "scenario") -> Iterator[str]:
        path, fields = self.paths[name], self.tables[name]
        conduct = [own for own in fields if path.startswith("sides") and own["key"] in Conduct.model_fields]
        conduct *= len(conduct) == len(Conduct.model_fields)  # An order shares a few of the names.
        yield f"{'###' if '.' in path.removesuffix('.NAME') else '##'} {f'`{path}`' if path else 'The file'}\n"
        if conduct:
            yield f"It also takes the keys of [conduct](#{CONDUCT.lower()}).\n"
        for suits, lead in SUITED.items():
            if rows := [self._row(path, own) for own in fields if own not in conduct and own.get("suits") == suits]:
                yield from [f"{lead}\n"] * bool(lead)
                yield table(HEADINGS, rows)
        if path == "sides.NAME":
            yield f"### {CONDUCT}\n"
            yield "A side hands these down. A squadron may override each, and a unit may override that.\n"
            yield table(HEADINGS, [self._row(path, own) for own in conduct])
        # Few readers write rules, so those come last.
        for inner, inner_path in sorted(self._within(name), key=lambda pair: pair[1] == "rules"):
            if self.paths[inner] == inner_path:
                yield from self.lines(inner)

    def _within(self, name: str) -> Iterator[tuple[str, str]]:
        for field in self.tables[name]:
            if (inner := field.get("item", field).get("form")) in self.tables and field["key"] != "constants":
                yield inner, f"{self.paths[name]}.{field['key']}{STEPS.get(field['kind'], '')}".lstrip(".")

    def _row(self, path: str, field: Table) -> tuple[str, ...]:
        return f"`{field['key']}`", meaning(field), self._holds(field), default(path, field)

    def _holds(self, field: Table) -> str:
        match field["kind"]:
            case "group" if field["form"] in self.paths:
                return f"[table](#{re.sub(r'[^a-z_]', '', self.paths[field['form']].lower())})"
            case "group":
                return "by name: number"
            case "list":
                return f"list: {self._holds(field['item'])}"
            case "named" if field.get("key") == "variants":
                return "by name: table"
            case "named":
                return f"by name: {self._holds(field['item'])}"
            case "choice":
                return ", ".join(f"`{choice['name']}`" for choice in field["choices"])
            case "pair":
                ends = ["number" if end.isdecimal() else end for end in field["ends"]]
                return f"[{', '.join(ends)}] {field['unit']}".strip()
        parts = (
            field.get("unit") or KINDS[field["kind"]],
            bounds(field),
            "or a distribution" * ("is_uncertain" in field),
        )
        return ", ".join(filter(None, parts))


def meaning(field: Table) -> str:
    """A form's help goes on from the field's label, so the label is kept where it says more than the key."""
    label = "" if field["label"].lower() in (spaced(field["key"]), "based on") else f"{field['label']}."
    told = LEFT_BLANK.sub("", field["help"]).strip()
    if field["kind"] == "flag":
        told = ANSWERED_NO.sub("`false` ", told)
    return " ".join(filter(None, (label, told, field.get("more")))) or f"{field['label']}."


def bounds(field: Table) -> str:
    low, high = (f"{field[end]:,.6g}" if end in field else "" for end in ("least", "most"))
    if low and high and not field.keys() & {"above", "below"}:
        return f"{low} to {high}"
    low = low and (f"over {low}" if "above" in field else f"{low} or more")
    high = high and (f"under {high}" if "below" in field else f"at most {high}")
    return " and ".join(filter(None, (low, high)))


def default(path: str, field: Table) -> str:
    if "defaults" in field:
        return str(field["defaults"])
    if blank := LEFT_BLANK.search(field["help"]):
        return blank[1]
    top, *within = path.split(".")
    inherited = reduce(lambda held, key: held.get(key, {}), within, STANDARD) if top == "rules" else {}
    match inherited.get(field["key"], field.get("default", "")):
        case "" if field.get("is_required"):
            return "required"
        case "" | dict():
            return ""
        case bool(flag):
            return f"`{str(flag).lower()}`"
        case str(text):
            return f"`{text}`"
        case list(words):
            return ", ".join(f"`{word}`" for word in words)
        case number:
            return f"{number:,g}"


def metrics() -> Iterator[str]:
    def mark(metric: Metric, level: str) -> str:
        return {None: "", NONE: "always 0"}.get(getattr(metric, level), "yes")

    rows = [(f"`{own.name}`", capital(own.words), *(mark(own, level) for level in LEVELS)) for own in METRICS]
    yield "## Every metric\n"
    yield table(("Metric", "Meaning", *map(capital, LEVELS)), rows)


def table(headings: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    first, *rest = ("|" + "".join(f" {cell} |" if cell else " |" for cell in row) + "\n" for row in (headings, *rows))
    return "".join((first, "|---" * len(headings) + "|\n", *rest))


def pages() -> dict[Path, str]:
    """Each page, and the text that it should have."""
    made = {FOLDER / "keys.md": Keys().lines(), FOLDER / "metrics.md": metrics()}
    return {
        page: "\n".join((page.read_text(encoding="utf-8").partition(MARK)[0] + MARK, *lines))
        for page, lines in made.items()
    }


if __name__ == "__main__":
    for page, text in pages().items():
        page.write_text(text, encoding="utf-8")
