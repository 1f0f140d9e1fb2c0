"""A measure that a point lacks is missing, or the study is refused. It is never 0."""

import json

import pytest

import sim
from tests.support import DUEL, armed, scenario, side, unit

PRESENT, COUNT = "sides.blue.units.consort.present", "sides.blue.units.pair.count"
BATTLE = scenario(
    classes={"boat": armed(0.3)},
    sides={
        "blue": side(pair=unit("boat", count=3), consort=unit("boat", north=900)),
        "red": side(b=unit("boat", 2000)),
    },
)
THIRD = "blue.pair-3.hits"


@pytest.mark.parametrize(
    ("question", "arguments"),
    [
        (sim.compare, {"changes": {PRESENT: False}, "measure": "blue.consort.hits"}),
        (sim.compare, {"changes": {PRESENT: False}, "measure": "blue.lost + blue.consort.hits"}),
        (sim.compare, {"set": {PRESENT: False}, "changes": {PRESENT: True}, "measure": "blue.consort.hits"}),
        (sim.compare, {"unknowns": {COUNT: "1..3"}, "measure": THIRD}),
        (sim.balance, {"vary": f"{COUNT}=1..4", "measure": THIRD, "target": 0.1}),
        (sim.sensitivity, {"factors": [f"{COUNT}=3,1,4"], "measure": THIRD}),
        (sim.tactics, {"options": ["blue.units.pair.count=2,3"], "measure": THIRD, "side": "blue"}),
    ],
)
def test_a_study_that_needs_it_is_refused_before_any_battle(question, arguments, tmp_path):
    with pytest.raises(sim.InputError, match=r"measure: .* has no blue\.(consort|pair-3)\.hits"):
        question(BATTLE, runs=10, seed=1, out=tmp_path / "out", **arguments)
    assert not (tmp_path / "out").exists()


def test_a_sweep_says_where_it_is_absent(weathergage):
    count = "sides.blue.units.alpha.count"
    command = ("sweep", DUEL, "--set", f"{count}=2", "--vary", f"{count}=1..2", "--measure", "blue.alpha-2.rounds")
    points = json.loads(weathergage(*command, "--runs", 10, "--json").out)["points"]
    assert ["blue.alpha-2.rounds" in point["metrics"] for point in points] == [False, True]
    assert "It is absent at 1 point." in " ".join(weathergage(*command, "--runs", 10).out.split())


def test_a_metric_that_some_worlds_lack_is_left_out_of_the_doubt():
    metrics = sim.compare(BATTLE, 10, unknowns={COUNT: "1..3"}, worlds=8, seed=1).doubt.baseline.metrics
    assert THIRD not in metrics
    assert {"blue.pair-1.hits", "blue.pair.hits"} <= metrics.keys()


def test_a_record_of_an_absent_unit_is_said_to_be_left_out(caplog):
    history = {name: {"value": 1, "grade": "A", "source": "A log"} for name in ("blue.consort.hits", "blue.hits")}
    battle = sim.load(BATTLE, set={"history": history, PRESENT: False})
    assert [own.metric for own in sim.validate(battle, 10, seed=1).observations] == ["blue.hits"]
    assert "blue.consort.hits" in caplog.text
    assert "the record of hits scored by Consort" in sim.run(battle, 10, seed=1)._repr_html_()


def test_a_sweep_may_follow_a_ship_that_only_its_later_points_have():
    swept = sim.sweep(BATTLE, f"{COUNT}=3..4", 5, measure="blue.pair-4.hits", seed=1)
    assert ["blue.pair-4.hits" in point.metrics for point in swept.points] == [False, True]
    with pytest.raises(sim.InputError, match="unknown measure"):
        sim.sweep(BATTLE, f"{COUNT}=3..4", 5, measure="blue.pair-5.hits")
