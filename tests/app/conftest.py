import pytest

from tests.app.room import Room, User
from tests.report.conftest import LAPTOP, PATIENCE_MS, browser, open_page, program  # noqa: F401


@pytest.fixture(scope="session")
def room(tmp_path_factory):
    """Its folder lies within another, which stands for all that is outside."""
    folder = tmp_path_factory.mktemp("outside") / "room"
    folder.mkdir()
    room = Room(folder)
    yield room
    room.kill()


@pytest.fixture
def user(browser, room):  # noqa: F811
    """A fault in a script fails the test, and so does a request that leaves this machine."""
    page, faults = browser.new_page(viewport=LAPTOP), []
    page.set_default_timeout(PATIENCE_MS)
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request.url))
    page.on("response", lambda response: response.status >= 500 and faults.append(response.url))
    yield User(page, room)
    page.close()
    assert not faults


@pytest.fixture
def no_odds(user):
    """For tests that do not read them, and need not wait for the rules to be compiled."""
    user.page.add_init_script(
        "const real = fetch; fetch = (to, own) => (to === '/api/odds' ? new Promise(() => {}) : real(to, own));"
    )
