import pytest

import sim
from sim.families.signals.keys import When
from sim.report.figures.branches import change_made
from sim.report.pages.outline import outline_of
from sim.report.questions.branch import branch_report, change_title
from sim.study.advice.words import Phrasing
from tests.study.branching.gunboats import GUNBOATS, HIT, HIT_KEY, exact_odds, first_run_with
from tests.support import armed, events_of, one_on_one, printed, ship, track_of, unit

LIVES = (3, 3)


@pytest.fixture(scope="module")
def moment():
    return {"run": first_run_with(LIVES, 180), "at": 3, "seed": 1}


@pytest.mark.parametrize(
    ("change", "hits"),
    [
        ({"changes": {"sides.blue.accuracy": 2}}, (2 * HIT, HIT)),
        ({"changes": {"sides.red.units.ship.accuracy": 0.5}}, (HIT, HIT / 2)),
        ({"orders": {"red.ship": {"fire": False}}}, (HIT, 0)),
        ({"changes": {"sides.red.open_fire_at": 1000}}, (HIT, 0)),
    ],
)
def test_a_change_holds_from_that_moment_and_is_set_against_going_on(moment, change, hits):
    found = sim.branch(GUNBOATS, 20_000, **moment, **change)
    assert found.digest == sim.branch(GUNBOATS, 20_000, **moment).digest
    exact, own = exact_odds(*LIVES, *hits)["blue"] - exact_odds(*LIVES)["blue"], found.change.outcomes["blue"]
    assert own.diff == pytest.approx(exact, abs=own.high - own.low)
    assert found.change.verdict == "higher"


@pytest.mark.parametrize("name", ["coronel", "midway"])
def test_a_change_that_changes_nothing_gives_the_same_battles(name):
    side = next(iter(sim.load(name).sides))
    found = sim.branch(
        name, 10, run=1, at=70, seed=1, orders={side: {"fire": True}}, changes={f"sides.{side}.accuracy": 1}
    )
    assert {own.diff for own in found.change.metrics.values()} == {0}


def test_an_order_is_a_signal_from_the_guide_and_relieves_the_line_of_its_later_orders():
    found = sim.branch("coronel", 2, run=1, at=5, seed=1, orders={"british.good-hope": {"heading": 270, "smoke": True}})
    parent, changed = sim.replay("coronel", 1, seed=1), found.replay(changed=True)
    assert [row for row in changed.track if row["time_s"] <= 300] == [
        row for row in parent.track if row["time_s"] <= 300
    ]
    for name in ("good-hope", "monmouth"):
        assert track_of(changed, name, "heading_deg")[40] == pytest.approx(270, abs=2)
    later = [own for own in events_of(changed, "order") if own["side"] == "british" and own["time_s"] >= 300]
    assert [(own["time_s"], own["heading_deg"], own["smoke"]) for own in later] == [(300, 270, True)]


def test_an_order_that_gives_no_course_leaves_her_later_orders():
    battle = one_on_one(ship(), ship(), blue_keys={"orders": [{"at": 10, "heading": 90}]}, duration=30)
    found = sim.branch(battle, 2, at=5, seed=1, orders={"blue": {"speed": 10}}).replay(changed=True)
    assert (track_of(found, "a", "heading_deg")[-1], track_of(found, "a", "speed_kn")[-1]) == pytest.approx((90, 10))


def test_an_order_may_wait_for_a_condition_or_give_a_route():
    battle = one_on_one(ship(), ship(), duration=30)
    orders = {"blue.a": [{"route": [[0, -9000]], "speed": 12}, {"when": {"enemy_beyond": 4000}, "speed": 0}]}
    found = sim.branch(battle, 2, at=5, seed=1, orders=orders).replay(changed=True)
    assert track_of(found, "a", "speed_kn")[-1] == 0
    assert -6000 < track_of(found, "a", "y_yd")[-1] < -3000


def test_a_doctrine_is_given_as_an_order():
    battle = one_on_one(armed(to=1000), ship(max_speed=1), apart=5000)
    found = sim.branch(battle, 2, at=5, seed=1, changes={"sides.blue.doctrine": "engage"})
    assert (found.outcomes["blue"].p, found.change.outcomes["blue"].diff) == (0, 1)
    assert track_of(found.replay(changed=True), "a", "x_yd")[10] == 0


def test_a_ship_may_be_sent_for_and_the_time_limit_moved(moment):
    help_ = unit("gunboat", 0, 500, arrives=4)
    found = sim.branch(GUNBOATS, 2000, **moment, changes={"sides.blue.units.help": help_})
    assert found.change.verdict == "higher"
    assert "blue.help.lost" in found.change.newcomers
    short = sim.branch(GUNBOATS, 200, **moment, changes={"duration": 3.5})
    assert short.metrics["duration_s"].mean + short.change.metrics["duration_s"].diff == pytest.approx(210)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"sides.blue.units.ship.position": [0, 100]}, "blue.ship would have been in another place"),
        ({"sides.blue.units.ship.heading": 90}, "give an --order"),
        ({"classes.gunboat.life": 6}, "blue.ship would have had other life left"),
        ({"sides.blue.units.help": unit("gunboat", 0, 50_000)}, "blue.help would have been in the battle"),
        ({"sides.blue.units.ship.orders": [{"at": 1, "speed": 0}]}, "an order of blue.ship that is due at 1 min"),
        ({HIT_KEY: 1}, "would have ended otherwise"),
    ],
)
def test_a_change_that_could_only_apply_before_is_refused_with_the_reason(moment, change, reason, tmp_path):
    with pytest.raises(sim.InputError, match=f"could only apply before 3 min: .*{reason}"):
        sim.branch(GUNBOATS, **moment, changes=change, out=tmp_path / "kept")
    assert not (tmp_path / "kept").exists()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"orders": {"blue.shp": {"speed": 1}}}, "did you mean 'blue.ship'"),
        ({"orders": {"blue": {"sped": 1}}}, "did you mean 'speed'"),
        ({"orders": {"blue": {}}}, "orders nothing"),
        ({"orders": {"blue": 90}}, "must be a table"),
        ({"orders": {"blue": {"at": 1, "speed": 1}}}, "is before the branch"),
        ({"orders": {"blue": {"target": "blue.ship"}}}, "enemy ship"),
        ({"orders": [{"speed": 1}]}, "orders: must be a table"),
        ({"orders": {"blue": []}}, "must be a table"),
        ({"changes": {"duration": 2}}, "has lasted 3 min already"),
        ({"changes": {"duration": 3}}, "has lasted 3 min already"),
        ({"changes": {"sides.blu.doctrine": "hold"}}, "did you mean 'blue'"),
    ],
)
def test_a_bad_change_is_refused(moment, change, message):
    with pytest.raises(sim.InputError, match=message):
        sim.branch(GUNBOATS, **moment, **change)


@pytest.mark.parametrize(
    ("order", "words"),
    [
        ({"speed": "5 kn", "delay": 1, "at": 4}, "at 4 min, after a delay of 1 min, speed 5 kn"),
        (
            {"turn": -30, "delay": {"uniform": [1, 2]}},
            "after a delay of anywhere from 1 min to 2 min, turn 30° to port",
        ),
        ({"turn_away": "-45 deg"}, "turn 45° towards the enemy"),
        ({"doctrine": "withdraw", "when": {"life_below": "50%"}}, "when down to less than 50% of full life, withdraw"),
        ({"fire": False, "when": {"sights": "red.ship"}}, "when Ship (Red) is sighted, check fire"),
    ],
)
def test_an_order_is_told_with_its_occasion_first(moment, order, words):
    assert f"(Order to Blue: {words})" in printed(sim.branch(GUNBOATS, 2, **moment, orders={"blue": order}))


def test_every_condition_of_an_order_has_words():
    examples = {"sights": "red.ship", "lost": "red.ship", "crippled": "red.ship", "in_zone": "the-narrows"}
    said = {Phrasing(sim.load(GUNBOATS)).when({key: examples.get(key, 1)}) for key in When.model_fields}
    assert len(said) == len(When.model_fields)


def test_a_time_limit_that_has_come_cannot_be_put_off():
    given = [{"at": 1, "metric": "red.hits", "value": 0}]
    with pytest.raises(sim.InputError, match="the time limit has ended the battle by 1 min"):
        sim.branch(GUNBOATS, given=given, set={"duration": 1}, changes={"duration": 5}, population=200, seed=1)


def test_dotted_keys_of_a_study_file_need_no_quotes(moment, tmp_path):
    (study := tmp_path / "study.toml").write_text(
        f"question = 'branch'\nscenario = '{GUNBOATS}'\nchanges.sides.blue.accuracy = 2\n"
        "changes.sides.blue.units.ship.doctrine = 'engage'\norders.red.speed = 5\norders.red.ship.fire = false\n",
        encoding="utf-8",
    )
    changes = {"sides.blue.accuracy": 2, "sides.blue.units.ship.doctrine": "engage"}
    quoted = sim.branch(
        GUNBOATS, 50, **moment, changes=changes, orders={"red": {"speed": 5}, "red.ship": {"fire": False}}
    )
    found = sim.branch(study, 50, **moment)
    assert (found.change, change_title(found)) == (quoted.change, change_title(quoted))


def test_the_first_figure_shows_the_fate_that_the_answer_tells_of():
    """Red cannot be hurt, and sinks one of blue's two ships unless she is told not to. Nobody wins either way."""
    far_off = {"sides.blue.units.far": unit("first", -9000)}
    battle = sim.load(one_on_one(ship(), armed(), duration=2), set=far_off)
    found = sim.branch(battle, 100, at=0, orders={"red": {"fire": False}}, seed=1)
    assert "the chance of losing A falls from 100% to 0%" in printed(found)
    labels = [" ".join(own.get_text().split()) for own in change_made(found).get_yticklabels()]
    assert {"Loss of A, unchanged: 100%", "Loss of A, changed: 0%"} <= {*labels}


def test_a_long_change_is_told_after_the_answer(moment):
    orders = {"blue": [{"at": 4 + place, "heading": 90 * place} for place in range(4)]}
    outline = outline_of(branch_report(sim.branch(GUNBOATS, 2, **moment, orders=orders)))
    assert "Order to" not in outline.answer
    assert outline.remarks[0].text.count("Order to Blue") == 4
