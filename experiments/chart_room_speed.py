"""How soon the chart room's odds follow an edit, and how smoothly its chart drags. Run it from benchmark.py."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

ROOT = Path(__file__).parents[1]
EDITS, MOVES = 9, 200
COMPILING_MS = 600_000
# The seconds from an edit until the first odds of the new battle are shown, and until the last.
EDIT = """(visibility) => new Promise((done) => {
  const [field, odds] = ["[id='field-weather.visibility']", "[data-odds]"].map((own) => document.querySelector(own));
  const [started, times] = [performance.now(), []];
  const watcher = new MutationObserver(() => {
    if (odds.dataset.odds !== "stale") times.push((performance.now() - started) / 1000);
    if (odds.dataset.odds !== "final") return;
    watcher.disconnect();
    done([times[0], times.at(-1)]);
  });
  watcher.observe(odds, { attributeFilter: ["data-odds"] });
  field.value = visibility;
  field.dispatchEvent(new Event("change"));
})"""
WHERE_IS = """async (name) => {
  const { chart } = await import("/app/page/board/board.js");
  const { left, top } = chart.canvas.getBoundingClientRect();
  const { at } = chart.inView.find((piece) => piece.name === name);
  return [left + at[0], top + at[1]];
}"""
# The pointer moves in every frame, so every frame draws the chart afresh.
DRAG = """async ([x, y, moves]) => {
  const times = [];
  for (let move = 0; move <= moves; move += 1) {
    const at = { clientX: x + 80 * Math.sin(move / 20), clientY: y + move / 2 };
    document.querySelector("canvas").dispatchEvent(new PointerEvent("pointermove", at));
    times.push(await new Promise(requestAnimationFrame));
  }
  return times.slice(1).map((time, place) => time - times[place]);
}"""


@contextmanager
def chart_room() -> Iterator[tuple[Page, str]]:
    command = [sys.executable, "-m", "sim", "app", "--port", "0", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, cwd=folder, env=os.environ | {"PYTHONPATH": str(ROOT)}, **pipes) as server,
        sync_playwright() as playwright,
    ):
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
            yield browser.new_page(viewport={"width": 1280, "height": 800}), server.stdout.readline().strip()
        finally:
            server.terminate()


def edit_times(page: Page, address: str) -> list[list[float]]:
    page.goto(f"{address}#battle=coronel&panel=weather")
    page.wait_for_selector("[data-odds=final]", timeout=COMPILING_MS)
    return [page.evaluate(EDIT, str(12_000 + 100 * edit)) for edit in range(EDITS)]


def frame_times(page: Page, address: str) -> list[float]:
    """While the server is still fighting, as it is when a user drags."""
    page.goto(f"{address}#battle=jutland")
    page.get_by_role("heading", name="Jutland").wait_for()
    page.wait_for_selector("[data-odds=rough]", timeout=COMPILING_MS)
    start = page.evaluate(WHERE_IS, "Iron Duke")
    page.mouse.move(*start)
    page.mouse.down()
    frames_ms = page.evaluate(DRAG, [*start, MOVES])
    assert page.evaluate(WHERE_IS, "Iron Duke") != start, "Nothing was dragged."
    return frames_ms


def measure_chart_room() -> None:
    with chart_room() as room:
        first_s, last_s = map(statistics.median, zip(*edit_times(*room), strict=True))
        shares = statistics.quantiles(frame_times(*room), n=100)
    print(f"An edit to Coronel shows fresh odds in {first_s:.2f} s, and all 1,000 battles in {last_s:.2f}.")
    print(f"A frame of a drag at Jutland takes {shares[49]:.0f} ms, and 1 in 20 over {shares[94]:.0f}.")
