"""The manual's examples run, and its links lead somewhere."""

import re
import shlex

import pytest

from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# One needs a scheduler or a job array, which tests/study/test_cluster.py provides. The other holds benchmarks.
RUNNABLE = [page for page in PAGES if page.name not in ("cluster.md", "performance.md")]
FEW_RUNS = dict.fromkeys(("run", "branch", "compare", "sweep", "validate", "tactics", "builds"), ("--runs", 20))
FEW_RUNS["infer"] = ("--points", 50, "--runs", 4)
FEW_RUNS["advise"] = ("--runs", 20, "--search", 1000)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def titled_files(page):
    return dict(
        re.findall(r'^```\w+ title="(.*?)"\n(.*?)^```', page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    )


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    return [
        shlex.split(line, comments=True)[1:] for line in lines if line.startswith("weathergage") and "*" not in line
    ]


def study_files(page):
    return [block for block in blocks(page, "toml") if re.search("^scenario =", block, re.MULTILINE)]


@pytest.mark.parametrize(
    "page", [p for p in RUNNABLE if commands(p) or blocks(p, "python")], ids=lambda page: page.stem
)
def test_a_pages_examples_run(page, weathergage, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in titled_files(page).items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    for text in study_files(page):
        (tmp_path / "study.toml").write_text(text, encoding="utf-8")
        assert weathergage("check", "study.toml").code == 0, text
    if saved := re.search(r"Save the \w+ parts as `(.+?)`", page.read_text(encoding="utf-8")):
        (tmp_path / saved[1]).write_text("\n".join(blocks(page, "toml")), encoding="utf-8")
    for arguments in commands(page):
        done = weathergage(*arguments, *FEW_RUNS.get(arguments[0], ()))
        assert done.code == 0, (arguments, done.err)
    for source in blocks(page, "python"):
        exec(source, {})


def anchors(page):
    headings = re.findall("^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_pages_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), (path, anchor)
