"""The guide is the promise. tests/test_docs.py runs its commands."""

import re

import sim
from sim.plugin.layout import HOOKS
from tests.plugins.examples import FOLDER
from tests.support import ROOT
from tests.test_docs import titled_files

GUIDE = ROOT / "docs/guides/plugins.md"


def test_its_files_are_those_that_are_tested_and_measured():
    names = ("ranging.py", "ranging.toml")
    assert titled_files(GUIDE) == {name: (FOLDER / name).read_text(encoding="utf-8") for name in names}


def test_it_describes_every_public_name_and_hook():
    reference = GUIDE.read_text(encoding="utf-8").partition("## What a plugin may use")[2]
    described = {word for code in re.findall("`(.*?)`", reference) for word in re.findall(r"\w+", code)}
    assert {*sim.plugin.__all__, *HOOKS} - described == set()


def test_every_call_that_it_lists_is_public():
    rows = GUIDE.read_text(encoding="utf-8").partition("| Call |")[2].partition("\n\n")[0].splitlines()[2:]
    listed = {name for row in rows for name in re.findall(r"`(\w+)[(`]", row.split("|")[1])}
    assert "drop_ticket" in listed
    assert listed <= {name for name in sim.plugin.__all__ if hasattr(sim.plugin, name)}
