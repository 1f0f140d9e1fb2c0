"""Opens Coronel in an installed chart room, and waits for its odds: python chart_room.py PATH/TO/weathergage"""

import shutil
import subprocess
import sys

from playwright.sync_api import sync_playwright

with subprocess.Popen([sys.argv[1], "app", "--port", "0", "--no-browser"], stdout=subprocess.PIPE, text=True) as server:
    try:
        address, asked = server.stdout.readline().strip(), []
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.on("request", lambda request: asked.append(request.url))
            page.goto(f"{address}#battle=coronel&panel=weather")
            page.wait_for_selector("[data-odds=final]", timeout=300_000)
            assert page.locator(".field .help").first.inner_text(), "The forms have no help."
        assert all(url.startswith(address) for url in asked), asked
    finally:
        server.terminate()
