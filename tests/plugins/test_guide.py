"""The guide and its reference are the promise. tests/test_docs.py runs their commands."""

import re

import sim
from sim.plugin.layout import HOOKS
from tests.manual import titled_files
from tests.plugins.examples import FOLDER
from tests.support import ROOT

GUIDE = ROOT / "docs/guides/plugins.md"
REFERENCE = ROOT / "docs/reference/plugin-api.md"


def test_its_files_are_those_that_are_tested_and_measured():
    names = ("ranging.py", "ranging.toml")
    assert titled_files(GUIDE) == {name: (FOLDER / name).read_text(encoding="utf-8") for name in names}


def test_it_describes_every_public_name_and_hook():
    reference = REFERENCE.read_text(encoding="utf-8")
    described = {word for code in re.findall("`(.*?)`", reference) for word in re.findall(r"\w+", code)}
    assert {*sim.plugin.__all__, *HOOKS} - described == set()


def test_every_call_that_it_lists_is_public():
    rows = REFERENCE.read_text(encoding="utf-8").partition("| Call |")[2].partition("\n\n")[0].splitlines()[2:]
    listed = {name for row in rows for name in re.findall(r"`(\w+)[(`]", row.split("|")[1])}
    assert "drop_ticket" in listed
    assert listed <= {name for name in sim.plugin.__all__ if hasattr(sim.plugin, name)}
