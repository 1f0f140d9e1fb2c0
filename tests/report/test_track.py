import io

import matplotlib.pyplot as plt
import numpy as np
import pytest

import sim
from sim.report.figures.track import track_chart
from tests.support import armed, one_on_one, scenario, ship, side, unit


@pytest.fixture
def ax():
    yield plt.subplots()[1]
    plt.close()


def marked(ax, marker):
    return [
        line.get_xydata() for line in ax.lines if isinstance(line.get_marker(), str) and line.get_marker() == marker
    ]


def test_time_marks_fall_where_a_steady_ship_has_got_to(ax):
    replay = sim.replay(one_on_one(ship(), ship(), blue_keys={"speed": 12}), seed=1)
    assert track_chart(replay, ax) is ax
    _, marks, *_ = marked(ax, "o")
    # Twelve knots is two miles in ten minutes.
    assert marks == pytest.approx(np.array([(0, miles) for miles in range(2, 13, 2)]))
    assert {"A", "B", "10 min", "30 min"} <= {text.get_text() for text in ax.texts}


def test_a_cross_marks_where_a_ship_was_lost(ax):
    track_chart(sim.replay(one_on_one(armed(), ship(), apart=2000), seed=1), ax)
    assert [cross.tolist() for cross in marked(ax, "X")] == [[[2000, 0]]]


@pytest.mark.parametrize("title", ["$x^2$", r"$\nonsense$"])
def test_a_title_is_never_read_as_mathematics(ax, title):
    track_chart(sim.replay(one_on_one(ship(), ship(), blue_keys={"title": title}, duration=1), seed=1), ax)
    drawing = io.StringIO()
    with plt.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(drawing, format="svg")
    assert f">{title}</text>" in drawing.getvalue()


def test_land_is_drawn_and_leaves_the_view_to_the_tracks(ax):
    coast = {"outline": [[3000, -1e6], [1e6, 0], [3000, 1e6]]}
    track_chart(sim.replay(one_on_one(ship(), ship(), land={"coast": coast}), seed=1), ax)
    (land,) = ax.patches
    assert land.get_path().contains_points([(3100, 0), (2900, 0)]).tolist() == [True, False]
    assert ax.get_xlim()[1] < 10_000


def fleet(**straggler):
    """A squadron of seven steams north at 12 knots, and the last of them may have other ideas."""
    line = {f"s{place}": {"class": "boat"} for place in range(6)} | {"s0": unit("boat", speed=12)}
    blue = side(**line, last={"class": "boat", **straggler})
    blue["squadrons"] = {"van": {"title": "The van", "line": [*blue["units"]]}}
    sides = {"blue": blue, "red": side(b=unit("boat", 9000))}
    return sim.replay(scenario(classes={"boat": ship()}, sides=sides, start="1916-05-31T17:53:00Z"), seed=1)


def tracks(ax):
    return [line.get_xydata() for line in ax.lines if str(line.get_marker()) == "None"]


def test_a_squadron_has_one_track_and_one_label_and_the_clock_is_marked_at_round_times(ax):
    track_chart(fleet(), ax)
    labels = {text.get_text(): text.xy for text in ax.texts}
    assert len(tracks(ax)) == 2
    assert {*labels} == {"The van", "B", *(f"18:{tens}0" for tens in range(6))}
    assert labels["18:00"] == pytest.approx((0, 12 * 7 / 60), abs=0.05)


def test_a_ship_that_parts_company_gets_her_own_track_and_name(ax):
    track_chart(fleet(orders=[{"at": 20, "heading": 270}]), ax)
    _, parted, _ = tracks(ax)
    assert parted[0, 0] == pytest.approx(0, abs=0.2)
    assert parted[-1, 0] < -5
    assert "Last" in {text.get_text() for text in ax.texts}


def test_tracks_too_many_to_name_are_lettered_and_listed():
    units = {f"s{place}": unit("boat", 500 * place, title=f"The ship of line number {place}") for place in range(20)}
    battle = scenario(classes={"boat": ship()}, sides={"blue": side(**units), "red": side(b=unit("boat", 0, 9000))})
    ax = track_chart(sim.replay(battle, seed=1))
    caption = " ".join(ax.figure.texts[-1].get_text().split())
    plt.close()
    assert {text.get_text() for text in ax.texts} == {*"ABCDEFGHIJKLMNOPQRSTU"}
    assert "(C) The ship of line number 2," in caption
