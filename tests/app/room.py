"""The real server, in a process of its own, and a user at its page."""

import http.client
import json
import os
import re
import subprocess
import sys
import tomllib
from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.report.conftest import PATIENCE_MS
from tests.support import ROOT

FIGHTING_MS = 600_000  # The rules may have to be compiled first.
SKIRMISH = """\
# Two gunboats.
title = "Skirmish"
duration = "30 min"  # or until dark

[classes.gunboat]
max_speed = "12 kn"
life = 6
points = 5
batteries.main = { mounts = 2, bands = [{ to = "5000 yd", hit = 0.2, damage = 1 }] }

[classes.sloop]
base = "gunboat"
life = 4
points = 3

[sides.blue.units]
wasp = { class = "gunboat", title = "Wasp", position = [0, 0], speed = 8 }

[sides.red.units]
viper = { class = "gunboat", title = "Viper", position = ["2 nm", 0], speed = 8 }

[history]
outcome = { value = "blue", source = "ours", grade = "C" }
"blue.hits" = { value = [5, 7], source = "ours", grade = "C" }
"""
WHERE_IS = """async (name) => {
  const { chart } = await import("/app/page/board/board.js");
  const { left, top } = chart.canvas.getBoundingClientRect();
  const { at } = chart.inView.find((piece) => piece.name === name);
  return { x: left + at[0], y: top + at[1], scale: chart.camera.scale };
}"""


def command(port):
    return [sys.executable, "-m", "sim", "app", "--port", str(port), "--no-browser"]


class Room:
    def __init__(self, folder):
        self.folder, self.port, self.files = folder, 0, 0
        self.start()

    def start(self):
        environment = os.environ | {"PYTHONPATH": str(ROOT)}
        self.process = subprocess.Popen(command(self.port), cwd=self.folder, env=environment, stdout=subprocess.PIPE)
        self.address = self.process.stdout.readline().decode().strip()
        self.port = int(re.fullmatch(r"http://127\.0\.0\.1:(\d+)/", self.address)[1])

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def battle(self, text=SKIRMISH):
        self.files += 1
        path = self.folder / f"battle-{self.files}.toml"
        path.write_bytes(text.encode())
        return path

    def request(self, method, path, body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_MS / 1000)
        connection.request(method, path, body, {name.replace("_", "-"): own for name, own in headers.items()})
        reply = connection.getresponse()
        answer = reply.status, reply.read().decode()
        connection.close()
        return answer

    def call(self, name, headers=None, **given):
        headers = {"content_type": "application/json"} | (headers or {})
        status, text = self.request("POST", f"/api/{name}", json.dumps(given), **headers)
        return status, json.loads(text)


class User:
    def __init__(self, page, room):
        self.page, self.room = page, room

    def open(self, battle=None, **route):
        self.page.goto(f"{self.room.address}#{urlencode({'battle': getattr(battle, 'name', battle or '')} | route)}")
        return self.settled()

    def settled(self):
        self.page.wait_for_selector("#room[aria-busy=false]")
        return self

    def field(self, label):
        return self.page.get_by_label(label, exact=True).first

    def type(self, label, text):
        self.field(label).fill(text)
        self.field(label).press("Enter")
        self.settled()

    def select(self, label, choice):
        self.field(label).select_option(label=choice)
        self.settled()

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=re.compile(rf"^\W*{re.escape(name)}")).first.click()
        self.settled()

    def find(self, label, words):
        box = self.page.get_by_role("combobox", name=label)
        box.fill(words)
        expect(self.page.get_by_role("listbox").get_by_role("option").first).to_be_visible()
        box.press("Enter")
        self.settled()

    def spot(self, name):
        return self.page.evaluate(WHERE_IS, name)

    def drag(self, x, y, right, down):
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + right, y + down, steps=3)
        self.page.mouse.up()
        self.settled()

    def odds(self):
        """The digest of the battles behind them."""
        return self.page.wait_for_selector("[data-odds=final]", timeout=FIGHTING_MS).get_attribute("data-digest")

    def answer(self):
        self.page.wait_for_selector("iframe[title='The answer'], .problem", timeout=FIGHTING_MS)
        assert not self.page.locator(".problem").all_inner_texts()
        return self.page.frame_locator("iframe").locator("#answer").inner_text()

    @property
    def file(self):
        """The file of the battle that is open."""
        return self.room.folder / self.page.evaluate("new URLSearchParams(location.hash.slice(1)).get('battle')")

    @property
    def table(self):
        return tomllib.loads(self.file.read_text(encoding="utf-8"))
