"""The size of the largest battles' players, and their frame times in the `chromium` on PATH. Use an idle machine.

python experiments/player_frames.py [SCENARIO ...]
"""

import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import CDPSession, sync_playwright

import sim

SECONDS = 20
# The time from each frame to the next, as it plays at the speed that it opens with.
PLAY = """(seconds) => new Promise((done) => {
  const [times, play] = [[], document.querySelector("[data-part=play]")];
  const note = (now) => {
    times.push(now);
    if (now - times[0] < 1000 * seconds && play.textContent === "Pause") requestAnimationFrame(note);
    else done(times.slice(1).map((time, place) => time - times[place]));
  };
  play.click();
  requestAnimationFrame(note);
})"""


def processor_s(session: CDPSession) -> float:
    """Of the page's whole process, painting included. Unlike a frame's time, a busy machine adds little to it."""
    metrics = session.send("Performance.getMetrics")["metrics"]
    return next(metric["value"] for metric in metrics if metric["name"] == "ProcessTime")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        for name in sys.argv[1:] or ("jutland", "midway"):
            path = Path(folder, "battle.html")
            sim.replay(name, seed=1).write_html(path)
            page = browser.new_page(viewport={"width": 1280, "height": 800})
            page.goto(path.as_uri())
            page.wait_for_selector("[aria-busy=false]")
            session = page.context.new_cdp_session(page)
            session.send("Performance.enable")
            before_s, frames_ms = processor_s(session), page.evaluate(PLAY, SECONDS)
            work_ms = 1000 * (processor_s(session) - before_s) / len(frames_ms)
            page.close()
            shares, rate = statistics.quantiles(frames_ms, n=100), 1000 / statistics.mean(frames_ms)
            print(
                f"{name}: {path.stat().st_size / 1e6:.1f} MB; {rate:.0f} frames a second; "
                f"a frame takes {shares[49]:.0f} ms, 1 in 20 over {shares[94]:.0f}, 1 in 100 over {shares[98]:.0f}; "
                f"{work_ms:.1f} ms of processor time a frame."
            )
