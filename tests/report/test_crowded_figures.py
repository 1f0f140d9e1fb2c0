"""Figures stay legible with long titles, many ships, many what-ifs and many plans."""

import pytest

import sim
from sim import figures
from sim.report.figures.inline import inline
from sim.report.pages.templating import TEMPLATES
from tests.report.legibility import illegible_in_any_view
from tests.support import armed, scenario, side, unit

pytestmark = pytest.mark.slow
LONG = "His Imperial and Royal Apostolic Majesty's Own Squadron of Unusually Well Armoured Monitors"
UNBROKEN = "Donaudampfschifffahrtsgesellschaftskapitaenswitwenrentenauszahlungsstelle"
LIFE = "classes.boat.life"


@pytest.fixture(scope="module")
def crowd():
    titles = [LONG, UNBROKEN, "WWW MMM WWW", "大和型戦艦一番艦", "Lion"]
    sides = {
        name: side("engage", **{
            f"s{place}": unit("boat", east, 300 * place, title=f"{titles[place % 5]} {name} {place}")
            for place in range(22)
        }) | {"title": f"{LONG} {name}"}
        for name, east in (("blue", 0), ("red", 3000))
    }  # fmt: skip
    variants = {f"v{place}": {"title": f"{titles[place % 5]} {place}", "duration": place + 1} for place in range(12)}
    history = {"red.hits": {"value": [100_000, 2_000_000], "source": "ours", "grade": "A"}}
    tables = {"sides": sides, "variants": variants, "history": history, "title": LONG, "duration": 12}
    return scenario(classes={"boat": armed(hit=0.2, life=3)}, **tables)


def battles(crowd):
    batch = sim.run(crowd, 4, seed=1)
    yield from (inline(draw, batch) for draw in (figures.odds, figures.fates, figures.losses, figures.hits))
    yield inline(figures.distribution, batch, metric="red.hits")
    yield inline(figures.track_chart, sim.replay(crowd, seed=1))


def studies(crowd):
    yield inline(figures.differences, sim.compare(crowd, 4, seed=1), measure="red.s0.afloat_s")
    yield inline(figures.record, sim.validate(crowd, runs=4, seed=1))
    ranges = {"preferred_range": [*range(1000, 3400, 200)]}
    yield inline(
        figures.tactics, sim.tactics(crowd, {"blue": ranges, "red": {"units.s0.heading": [0, 90, 180]}}, runs=2, seed=1)
    )
    varied = {"variant": [*crowd.variants][:7], "sides.red.doctrine": ["hold", "engage"], LIFE: [1_000_000, 9_000_000]}
    swept = sim.sweep(crowd, varied, 2, seed=1)
    for factors in (["variant"], [LIFE], ["variant", LIFE], ["variant", "sides.red.doctrine"]):
        yield inline(figures.sweep, swept, factors=factors)


@pytest.mark.parametrize("drawn", [battles, studies])
def test_crowded_figures_can_be_read(crowd, drawn, tmp_path, open_page):
    style = TEMPLATES.get_template("report.css").render()
    page = f'<!doctype html><meta charset="utf-8"><style>{style}</style><main><div class="figures">'
    (tmp_path / "page.html").write_text(page + "".join(drawn(crowd)), encoding="utf-8")
    assert illegible_in_any_view(open_page(tmp_path / "page.html")) == []
