"""Every bundled battle, in a browser. `open_page` fails a test on any error of the script."""

import pytest
from playwright.sync_api import expect

import sim
from tests.digests import BUNDLED
from tests.support import ROOT

pytestmark = pytest.mark.slow
MOST_BYTES = 10_000_000
# Each unit is chosen at the start, at the end, and in between in some side's view, with each list and camera in turn.
CHOOSE_EVERY_UNIT = """(root) => {
  const part = (name) => root.querySelector(`[data-part=${name}]`), statuses = [];
  const set = (name, value, type = "change") => Object.assign(part(name), { value }).dispatchEvent(new Event(type));
  const offered = (name) => [...part(name).options].map(({ value }) => value);
  const [last, views, units] = [Number(part("scrub").max), offered("view"), offered("unit")];
  const lists = part("listing").querySelectorAll("input");
  const choose = (unit) => offered("unit").includes(unit) && set("unit", unit);
  for (const step of [0, last]) {
    set("scrub", step, "input");
    for (const unit of units) {
      choose(unit);
      statuses.push(root.querySelector("[data-fact=Status] dd").textContent);
    }
  }
  const rounds = 6;
  for (let round = 0; round < rounds; round++) {
    set("view", views[round % views.length]);
    set("scrub", Math.round((last * (round + 0.5)) / rounds), "input");
    lists[round % lists.length].click();
    part(["frameAction", "follow", "frameAll"][(round >> 1) % 3]).click();
    units.filter((_, place) => units.length < 12 || place % rounds === round).forEach(choose);
  }
  set("scrub", last - 1, "input");
  part("speed").selectedIndex = part("speed").length - 1;
  part("play").click();
  return statuses.slice(0, units.length);
}"""


@pytest.mark.parametrize(
    "name", [*BUNDLED, "experiments/games/first-strike.toml", "experiments/games/results-table.toml"]
)
def test_each_variant_plays_to_its_end_whichever_unit_is_chosen(open_page, tmp_path, name):
    name = name if name in BUNDLED else ROOT / name
    (path := tmp_path / "battle.html").touch()
    page = open_page(path, viewport={"width": 400, "height": 300})
    for variant in [(), *sim.load(name).variants]:
        replay = sim.replay(name, seed=1, variant=variant)
        replay.write_html(path)
        assert path.stat().st_size < MOST_BYTES
        page.reload()
        statuses = page.wait_for_selector("[aria-busy=false]").evaluate(CHOOSE_EVERY_UNIT)
        expect(page.locator("[data-part=caption]")).to_contain_text("It ends in ")
        absent = [key for key in replay.scenario.titles if f"{'.'.join(key)}.life" not in replay.metrics]
        assert (len(statuses), statuses.count("Absent from this battle")) == (len(replay.scenario.titles), len(absent))
