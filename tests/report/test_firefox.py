"""A report and the player in a second browser: the system's Firefox, driven by Selenium."""

import pytest
from selenium.webdriver import Firefox, FirefoxOptions, FirefoxService
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

import sim
from tests.report.conftest import PATIENCE_MS
from tests.report.legibility import DESKTOP, PHONE, illegible, keys_of

pytestmark = pytest.mark.slow
# Selenium does not hear of a page's errors, so the page is given an ear before its own scripts run.
LISTENER = """<head><script>
var faults = [];
addEventListener("error", event => faults.push(event.message ?? "a resource failed"), true);
addEventListener("unhandledrejection", event => faults.push(String(event.reason)));
console.error = (...parts) => faults.push(parts.join(" "));
</script>"""


@pytest.fixture(scope="module")
def firefox(program):
    options, service = FirefoxOptions(), FirefoxService(program("geckodriver"))
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("--headless")
    options.set_preference("network.dns.disabled", True)
    with pytest.MonkeyPatch.context() as patch:
        # Both paths are given, so Selenium has nothing to download. It must not try, nor send statistics.
        for name, value in {"SE_OFFLINE": "true", "SE_AVOID_STATS": "true", "no_proxy": "localhost"}.items():
            patch.setenv(name, value)
        with Firefox(options, service) as driver:
            driver.set_window_size(DESKTOP["width"] + 100, DESKTOP["height"] + 200)
            yield driver


def opened(firefox, path, size):
    """In a frame, since Firefox's window cannot be as narrow as a phone."""
    heard, holder = path.with_name("heard.html"), path.with_name("holder.html")
    heard.write_text(path.read_text(encoding="utf-8").replace("<head>", LISTENER, 1), encoding="utf-8")
    holder.write_text('<iframe src="heard.html" width="{width}" height="{height}"></iframe>'.format(**size))
    firefox.get(holder.as_uri())
    firefox.switch_to.frame(0)
    until(firefox, "faults.length || document.querySelector('.wg-player:not([aria-busy=true])')")
    return firefox


def until(firefox, condition):
    WebDriverWait(firefox, PATIENCE_MS / 1000, poll_frequency=0.1).until(
        lambda driver: driver.execute_script(f"return !!({condition})")
    )


def test_a_report_can_be_read(firefox, weathergage, tmp_path):
    assert weathergage("run", "denmark-strait", "--runs=10", "--seed=1", "--html", tmp_path / "page.html").code == 0
    for size in (DESKTOP, PHONE):
        page = opened(firefox, tmp_path / "page.html", size)
        assert page.execute_script("return faults") == []
        assert illegible(page, keys_of(sim.load("denmark-strait"))) == []


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_the_player_can_be_read_and_plays(firefox, tmp_path, size):
    battle = sim.replay("coronel", seed=1)
    battle.write_html(tmp_path / "page.html")
    page = opened(firefox, tmp_path / "page.html", size)
    play = page.find_element(By.CSS_SELECTOR, "[data-part=play]")
    play.click()
    until(page, "faults.length || document.querySelector('[data-part=scrub]').valueAsNumber > 5")
    play.click()
    assert page.execute_script("return faults") == []
    assert illegible(page, keys_of(battle.scenario)) == []
