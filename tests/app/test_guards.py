"""The chart room lets nobody else in. Every request here goes to the test's own server."""

import json
import os
import socket
import subprocess
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import psutil
import pytest
from playwright.sync_api import expect

from sim.app.guard import MOST_BYTES
from sim.scenario.reading.files import bundled
from tests.app.room import FIGHTING_MS, SKIRMISH, command
from tests.support import ROOT

OUTSIDE = "is outside the folder"
MARKUP = '<img src=x onerror="document.title=1"></script>'


@pytest.fixture(scope="module")
def secret(room):
    """A sound battle, beside the room's folder, with links to it from within."""
    path = room.folder.parent / "secret.toml"
    path.write_text(SKIRMISH.replace("Skirmish", "Hidden"))
    for name in ("link.toml", "link.csv", "link.geojson"):
        (room.folder / name).symlink_to(path)
    (room.folder / "door").symlink_to(path.parent)
    return path


def retitling(room, battle):
    version = room.call("battle", battle=battle)[1].get("version", "")
    actions = [{"do": "set", "path": ["title"], "value": "Taken"}]
    return {"battle": battle, "version": version, "token": os.urandom(8).hex(), "actions": actions}


def test_it_listens_on_loopback_only(room):
    listening = [own.laddr for own in psutil.Process(room.process.pid).net_connections() if own.status == "LISTEN"]
    assert listening == [("127.0.0.1", room.port)]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"host": "localhost:{port}", "origin": "http://localhost:{port}"}, 200),
        ({"host": "example.test:{port}"}, 403),
        ({"host": "127.0.0.1.example.test:{port}"}, 403),
        ({"origin": "http://example.test"}, 403),
        ({"origin": "http://127.0.0.1:1"}, 403),
        ({"origin": "null"}, 403),
        ({"sec_fetch_site": "same-site"}, 403),
        ({"content_type": "text/plain"}, 415),
    ],
)
def test_a_foreign_host_or_origin_is_refused(room, headers, status):
    battle, headers = room.battle(), {name: own.format(port=room.port) for name, own in headers.items()}
    assert room.call("edit", headers, **retitling(room, battle.name))[0] == status
    assert (battle.read_text() == SKIRMISH) == (status != 200)


def test_another_site_in_the_same_browser_can_neither_edit_nor_frame_it(browser, room, tmp_path):
    battle = room.battle()
    site = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=site.serve_forever, daemon=True).start()
    (tmp_path / "index.html").write_text(f'<iframe src="{room.address}"></iframe>')
    page = browser.new_page()
    page.goto(f"http://127.0.0.1:{site.server_port}/")
    post = "([to, body]) => fetch(to, { method: 'POST', mode: 'no-cors', body }).then(() => {}, () => {})"
    page.evaluate(post, [f"{room.address}api/edit", json.dumps(retitling(room, battle.name))])
    assert battle.read_text() == SKIRMISH
    assert not page.frames[1].locator("#room").count()
    page.close()
    site.shutdown()
    site.server_close()


@pytest.mark.parametrize("name", ["../secret.toml", "{secret}", "link.toml", "door/secret.toml", "../absent.toml"])
def test_a_battle_outside_is_neither_read_nor_written(room, secret, name):
    name, before = name.format(secret=secret), secret.read_text()
    for status, answer in (room.call("battle", battle=name), room.call("edit", **retitling(room, name))):
        assert status == 400
        assert OUTSIDE in answer["error"]
    assert secret.read_text() == before
    assert "Hidden" not in json.dumps(room.call("files"))


@pytest.mark.parametrize(
    "line",
    [
        'base = "../secret.toml"',
        'base = "link.toml"',
        'base = "~/secret.toml"',
        'rules.base = "door/secret.toml"',
        'sheets.units = "../secret.toml"',
        'sheets.classes = "link.csv"',
        'land.isle.file = "../secret.toml"',
        'land.isle.file = "link.geojson"',
        'variants.other.rules.base = "../secret.toml"',
    ],
)
def test_a_file_cannot_name_one_outside(room, secret, line):
    _, view = room.call("battle", battle=room.battle(f"{line}\n{SKIRMISH}").name)
    assert OUTSIDE in view["mistakes"][0]["problem"]
    assert "Hidden" not in json.dumps(view)


def test_a_bundled_file_cannot_be_written_by_its_path(room):
    status, answer = room.call("edit", **retitling(room, str(bundled("scenario")["coronel"])))
    assert status == 400
    assert "is bundled" in answer["error"]


@pytest.mark.parametrize(
    ("answers", "problem"),
    [
        ({"changes": {"rules.base": "../secret.toml"}}, OUTSIDE),
        ({"changes": {"land.isle": {"file": "link.geojson"}}}, OUTSIDE),
        ({"posterior": "../../door"}, OUTSIDE),
        ({"out": "../results"}, "not a part of this question"),
        ({"scenario": "../secret.toml"}, "not a part of this question"),
        ({"plugins": ["rules.py"]}, "not a part of this question"),
    ],
)
def test_a_question_cannot_reach_outside(room, secret, answers, problem):
    status, answer = room.call("ask", battle=room.battle().name, question="compare", answers=answers)
    assert status == 400
    assert problem in answer["error"]


def test_no_address_serves_a_file_outside(room, secret):
    study = room.folder / "studies/linked"
    study.mkdir(parents=True)
    (study / "note.json").write_text("[]")
    (study / "report.html").symlink_to(secret)
    for path in ("/studies/linked/report.html", "/studies/%2e%2e/link.toml", "/app/page/../server.py", "/link.toml"):
        assert room.request("GET", path)[0] in (400, 404), path


def test_it_runs_no_code_that_a_file_names(room):
    (room.folder / "rules.py").write_text("open('ran', 'w').close()")
    _, view = room.call("battle", battle=room.battle(f'plugins = ["rules"]\n{SKIRMISH}').name)
    assert "plugin" in view["mistakes"][0]["problem"]
    assert not (room.folder / "ran").exists()


def test_a_page_from_the_disk_gets_none_of_the_rooms_rights(browser, room):
    study = room.folder / "studies/planted"
    study.mkdir(parents=True)
    (study / "note.json").write_text("[]")
    (study / "report.html").write_text("<p>Not ours</p>")
    page = browser.new_page()
    page.goto(f"{room.address}studies/planted/report.html")
    assert page.evaluate("[document.body.innerText, origin]") == ["Not ours", "null"]
    page.close()


@pytest.mark.usefixtures("no_odds")
def test_users_text_stays_text(user, room):
    user.open(room.battle(), panel="setting").type("Title", MARKUP)
    user.click("Wasp")
    user.type("Name", MARKUP)
    user.type("Starting speed", MARKUP)
    expect(user.page.locator(".remarks")).to_contain_text("<img")
    expect(user.page.get_by_role("heading", name=MARKUP)).to_have_count(2)
    assert not user.page.locator("img").count()
    user.click("Clear it")
    user.click("Watch", "link")
    player = user.page.frame_locator("iframe")
    expect(player.get_by_role("heading")).to_have_text(MARKUP, timeout=FIGHTING_MS)
    expect(user.open().page.locator(".card b", has_text=MARKUP)).to_have_count(1)
    assert not user.page.locator("img").count()


@pytest.mark.parametrize("length", [f"Content-Length: {MOST_BYTES + 1}", "Transfer-Encoding: chunked"])
def test_an_oversize_request_is_refused_before_its_body_is_sent(room, length):
    with socket.create_connection(("127.0.0.1", room.port), timeout=60) as connection:
        head = f"POST /api/edit HTTP/1.1\r\nHost: 127.0.0.1:{room.port}\r\nContent-Type: application/json\r\n{length}"
        connection.sendall(f"{head}\r\n\r\n".encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


@pytest.mark.parametrize(
    "action",
    [
        {"do": "unheard-of"},
        {"do": "set", "path": [], "value": 1},
        {"do": "set", "path": ["sides", 3, "units"], "value": 1},
        {"do": "set", "path": ["sides", "blue", "units", "wasp", "position", "east", 2], "value": 1},
        {"do": "set", "path": ["title"], "value": [None]},
        {"do": "place", "path": ["zones", "z", "centre"], "to": [float("nan"), 0]},
        {"do": "add-unit", "side": "blue", "of": "unheard-of"},
        {"do": "form-line", "side": "blue", "unit": "wasp", "astern_of": "wasp"},
    ],
)
def test_an_edit_that_makes_no_sense_gets_a_message_and_changes_nothing(room, action):
    battle = room.battle()
    assert room.call("edit", **retitling(room, battle.name) | {"actions": [action]})[0] == 400
    assert battle.read_text() == SKIRMISH


def test_a_port_in_use_gets_one_message(room):
    done = subprocess.run(command(room.port), cwd=ROOT, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert f"{room.port} is in use" in done.stderr
