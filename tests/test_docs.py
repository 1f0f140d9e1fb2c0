"""The manual's examples run and print what it shows, its tables are current, and its links lead somewhere."""

import os
import re

import pytest
import reference

from sim.app.forms import schema
from tests import manual
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# One needs a scheduler or a job array, which tests/study/test_cluster.py provides. The other holds benchmarks.
RUNNABLE = [page for page in PAGES if page.name not in ("cluster.md", "performance.md") and manual.has_examples(page)]
LINKING = [*PAGES, *sorted(ROOT.glob("notebooks/*.*[db]")), *sorted(ROOT.glob("experiments/studies/*.md"))]
# `make docs` sets this, to put what the examples print into the pages.
IS_REWRITING = bool(os.environ.get("WEATHERGAGE_REWRITE_DOCS"))


def name_of(page):
    return page.relative_to(ROOT).with_suffix("").as_posix().removeprefix("docs/")


def links_of(page):
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


def anchors(page):
    headings = re.findall("^#+ (.*)", manual.FENCE.sub("", page.read_text(encoding="utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.slow
@pytest.mark.parametrize("page", RUNNABLE, ids=name_of)
def test_a_pages_examples_run_and_print_what_it_shows(page, weathergage, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    current = manual.with_outputs(page, manual.printed_by(page, weathergage))
    if IS_REWRITING:
        page.write_text(current, encoding="utf-8")
    assert page.read_text(encoding="utf-8") == current, "run `make docs`, and see that the prose still holds"


def test_an_excerpt_marks_its_gaps():
    printed = "a\nb\n\nc\n\nd\n"
    assert manual.excerpt(printed, "") == "a\nb\n\nc\n\nd"
    assert manual.excerpt(printed, "parts=1,3") == "a\nb\n\n...\n\nd"
    assert manual.excerpt(printed, "parts=1-2 lines=2-4") == "b\n\nc"


def test_the_reference_is_what_the_families_declare():
    for page, text in reference.pages().items():
        assert page.read_text(encoding="utf-8") == text, "run `make docs`"


def test_the_reference_has_every_key_and_every_note_on_one():
    text = (reference.FOLDER / "keys.md").read_text(encoding="utf-8")
    assert {field["key"] for fields in schema().values() for field in fields} <= {*re.findall(r"\| `(\w+)` \|", text)}
    for file in (ROOT / "sim").rglob("help.toml"):
        notes = re.findall(r"""^_(?:more|defaults)\.\w+ = ["'](.*)["']$""", file.read_text(encoding="utf-8"), re.M)
        assert [note for note in notes if note.replace('\\"', '"') not in text] == [], file


@pytest.mark.parametrize("page", LINKING, ids=name_of)
def test_a_pages_links_lead_somewhere(page):
    for target, anchor in links_of(page):
        assert target.exists(), target
        assert not anchor or anchor in anchors(target), (target, anchor)


def test_the_readme_leads_to_every_page():
    readme, *pages = PAGES
    assert {page.resolve() for page in pages} - {target for target, _ in links_of(readme)} == set()
