"""A browser for the tests of pages: the system's Chromium, driven by Playwright."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

LAPTOP = {"width": 1280, "height": 800}
PATIENCE_MS = 120_000  # generous, since the machine may be busy
# Chromium heeds only the last such list, so this repeats those of Playwright's that bear on a test or on the network.
FEATURES_OFF = [
    *("AimEnabled", "MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints", "PreconnectToSearch"),
    *("AvoidCorsURLLoaderRestartOnRedirect", "AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose"),
    *("HttpsFirstBalancedModeAutoEnable", "HttpsUpgrades", "LensOverlay", "PaintHolding"),
    "ThirdPartyStoragePartitioning",
    # The address bar's own pages, which are two thirds of the cost of opening a window.
    *("PreloadTopChromeWebUI", "WebUIOmniboxAimPopup", "WebUIOmniboxPopup"),
]


@pytest.fixture(scope="session")
def program():
    """Find the first of some names on PATH. With none, the test is skipped, unless browsers are required."""

    def find(*names):
        if path := next(filter(None, map(shutil.which, names)), None):
            return path
        stop = pytest.fail if os.environ.get("WEATHERGAGE_REQUIRE_BROWSER") else pytest.skip
        return stop(f"no `{names[0]}` on PATH, so the pages are not tested with it")

    return find


@pytest.fixture(scope="module")
def browser(program):
    """Playwright runs an event loop while it is open, so it is closed again before other tests need their own."""
    chromium = program("chromium")
    flags = ["--disable-gpu", "--disable-quic", f"--disable-features={','.join(FEATURES_OFF)}"]
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def open_page(browser):
    """Open a file, with any options of Playwright's `new_page`. A console error or a request fails the test."""
    pages, faults = [], []

    def open_file(path, **options):
        page, address = browser.new_page(**{"viewport": LAPTOP, "offline": True} | options), path.resolve().as_uri()
        pages.append(page)
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda request: request.url != address and faults.append(f"asked for {request.url}"))
        page.goto(address)
        return page

    yield open_file
    for page in pages:
        page.close()
    assert not faults
