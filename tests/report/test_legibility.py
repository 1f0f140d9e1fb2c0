"""The check of pages finds each kind of fault, and no fault in what is sound."""

import pytest

import sim
from tests.report.legibility import PHONE, illegible, keys_of

pytestmark = pytest.mark.slow
LONG = "a line of words that is far too long to fit on the screen of any phone"


def svg(*texts, width=300):
    return f'<svg viewBox="0 0 300 200" width="{width}" font-size="14">{"".join(texts)}</svg>'


def text(words, x, y, turn=0):
    return f'<text transform="translate({x} {y}) rotate({turn})">{words}</text>'


FAULTY = {
    "off the side": (f'<p style="white-space:nowrap">{LONG}</p>', {"clipped", "sideways"}),
    "a wide picture": ('<div style="width:900px;height:9px"></div>', {"sideways"}),
    "cut by a box": (f'<p style="height:20px;overflow:hidden">{LONG}</p>', {"clipped"}),
    "scrolled sideways": (f'<p style="white-space:nowrap;overflow:auto">{LONG}</p>', {"clipped"}),
    "outside its drawing": (svg(text("Monmouth", 150, 50), text("Glasgow", 270, 100)), {"clipped"}),
    "one paragraph on another": ('<p>Monmouth</p><p style="margin-top:-32px">Glasgow</p>', {"overlap"}),
    "one label on another": (svg(text("Monmouth", 50, 50), text("Glasgow", 80, 54)), {"overlap"}),
    "a turned label across another": (svg(text("Monmouth", 50, 50), text("Glasgow", 80, 80, -90)), {"overlap"}),
    "small type": ('<p style="font-size:10.5px">Monmouth</p>', {"small"}),
    "a shrunken drawing": (svg(text("Monmouth", 50, 50), width=200), {"small"}),
    "a path": ("<p>Mean <b>british.<wbr>lost</b></p>", {"raw key"}),
    "snake case": (svg(text("afloat_s", 50, 50)), {"raw key"}),
    "a unit's key": ("<p>They sank good-hope.</p>", {"raw key"}),
}
SOUND = {
    "prose": f"<p>{LONG}, e.g. a what-if at 1.5 km. See https://example.org/good_hope.html or example.org.</p>",
    "keys as code": "<p>Time afloat <code>british.good-hope.afloat_s</code></p><pre>afloat_s</pre>",
    "slanted neighbours": svg(text("Scharnhorst", 50, 150, -45), text("Gneisenau", 72, 150, -45)),
    "a log that scrolls": f'<div style="height:40px;overflow:auto">{LONG} {LONG}</div><p>{LONG}</p>',
    "hidden words": "<p hidden>afloat_s</p><details><summary>Keys</summary><p>afloat_s</p></details>",
    "words to be read aloud": f'<p style="position:absolute;width:1px;height:1px;overflow:hidden">{LONG}</p>',
}


@pytest.fixture(scope="module")
def kinds_in(browser):
    page, keys = browser.new_page(viewport=PHONE), keys_of(sim.load("coronel"))

    def check(body, media="screen"):
        page.emulate_media(media=media)
        page.set_content(f"<!doctype html><body>{body}")
        return {fault.partition(":")[0].partition(" (")[0] for fault in illegible(page, keys)}

    return check


@pytest.mark.parametrize("case", FAULTY)
def test_a_fault_is_found(kinds_in, case):
    body, kinds = FAULTY[case]
    assert kinds_in(body) == kinds


@pytest.mark.parametrize("case", SOUND)
def test_a_sound_page_passes(kinds_in, case):
    assert kinds_in(SOUND[case]) == set()


def test_paper_does_not_scroll(kinds_in):
    assert kinds_in(SOUND["a log that scrolls"], "print") == {"clipped"}
