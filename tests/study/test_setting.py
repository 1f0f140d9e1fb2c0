"""From so many of each class to a battle."""

from collections import Counter

import numpy as np
import pytest

import sim
from sim.study.designs.setting import Setting
from tests.support import CASES, armed, scenario, side, unit


def battle(name, first, second):
    source = sim.load(name)
    setting = Setting.of(source, [*(first | second)])
    return sim.load(source, set=setting.changes(dict(zip(source.sides, (first, second), strict=True))))


def present(found, side):
    return [ship for ship in found.rosters[side].values() if ship.unit.present]


def flights(found, side):
    return [flight for flight in found.flights[side].values() if flight.present]


def fast_and_slow(heading):
    classes = {"slow": armed(max_speed=10), "fast": armed(max_speed=30)}
    sides = {"blue": side(a=unit("fast", heading=heading, speed=20)), "red": side(b=unit("slow", 3000))}
    return battle(scenario(classes=classes, sides=sides), {"fast": 30, "slow": 2}, {"slow": 1})


def test_each_speed_has_its_own_lines_and_none_is_too_long():
    ships = present(fast_and_slow(heading=90), "blue")
    lines = Counter((ship.squadron, ship.unit.class_name, ship.unit.speed) for ship in ships)
    assert sorted((name, speed, count) for (_, name, speed), count in lines.items()) == [
        ("fast", 20, 15),
        ("fast", 20, 15),
        ("slow", 10, 2),
    ]
    assert len({ship.position_yd for ship in ships}) == 32


@pytest.mark.parametrize("heading", [0, 90, 180])
def test_no_column_starts_nearer_the_enemy_than_the_scenario_does(heading):
    assert max(ship.position_yd[0] for ship in present(fast_and_slow(heading), "blue")) == 0


def test_a_large_fleet_keeps_off_the_shore():
    found = battle("savo", {"kagero": 60, "myoko": 6}, {"kagero": 60})
    assert [len(present(found, side)) for side in found.sides] == [66, 60]


def test_troops_stand_abreast_facing_the_enemy_and_each_class_keeps_its_own_range():
    """The raiders' side closes to 0, and the archers of the other side shoot from 18."""
    troops = present(battle("cattle-raid", {"archer": 2, "raider": 3}, {"spearman": 1}), "raiders")
    assert sorted(ship.position_yd for ship in troops) == [(east, 0) for east in (-6, -3, 0, 3, 6)]
    assert {(own.unit.class_name, own.unit.heading, own.unit.preferred_range) for own in troops} == {
        ("archer", 0, 18),
        ("raider", 0, 0),
    }


def test_horsemen_charge_on_a_side_that_stands_off_to_fire():
    found = battle("brigade-attack", {"foot": 1}, {"dragoons": 3})
    assert {ship.unit.preferred_range for ship in present(found, "rebels")} == {0}


def test_aircraft_alone_fly_from_the_scenarios_own_carriers():
    found = battle("coral-sea", {"d3a": 20, "a6m2": 6}, {"d3a": 1})
    assert len(present(found, "japanese")) == len(present(sim.load("coral-sea"), "japanese"))
    own = flights(found, "japanese")
    assert sorted((each.mission, each.count) for each in own) == [("escort", 3), ("patrol", 3), *[("strike", 10)] * 2]
    assert {(each.home, each.position) for each in own} == {("shokaku", None), ("zuikaku", None)}


def test_aircraft_beside_ships_use_a_bought_deck_or_start_in_the_air_and_both_find_the_enemy():
    found = battle("coral-sea", {"sbd": 12, "yorktown": 1}, {"sbd": 12, "sims": 1})
    (on_deck,), (flying,) = (flights(found, side) for side in found.sides)
    assert (on_deck.home, on_deck.position) == ("priced-yorktown-1", None)
    assert (flying.home, flying.position) == (None, present(found, "american")[0].position_yd)
    batch = sim.run(found, 10, seed=1)
    assert min(batch.metrics[f"{side}.bomb_hits"].mean for side in found.sides) > 0


@pytest.mark.parametrize(
    ("name", "plain", "changes"),
    [
        ("scouts-over-the-lines", "fast-scout", {"life": 9}),
        ("cattle-raid", "spearman", {"life": 3}),
        ("dawn-patrol", "camel", {"max_speed": "150 mph", "protected": True}),
    ],
)
def test_a_better_aircraft_or_soldier_costs_more(name, plain, changes):
    better = {"classes.better": {"base": plain, **changes}}
    found = sim.price(name, [plain, "better"], ships=4, matches=60, runs=5, seed=1, set=better)
    assert found.classes["better"].low > found.classes[plain].high


def test_a_match_is_stored_with_its_numbers():
    setting = Setting.of(sim.load(CASES / "three-ways.toml"), ["ram", "monitor"])
    point = setting.point(7, np.array([[2, 0], [1, 3]]), np.random.default_rng(1))
    classes = Counter(ship.unit.class_name for ship in present(point.applied_to(setting.scenario), "red"))
    assert classes == {"ram": point.values["red.priced-ram.count"], "monitor": 3} == {"ram": 1, "monitor": 3}


def test_a_term_that_names_a_ship_of_the_scenario_is_dropped():
    port = {
        "zones.port": {"centre": [0, 0], "radius": 1000},
        "victory.terms.blue.reaches": {"zone": "port", "units": ["blue.ship"]},
    }
    found = battle(sim.load(CASES / "three-ways.toml", set=port), {"ram": 1}, {"raider": 1})
    assert found.victory.terms["blue"].reaches is None


def test_there_is_no_warning_that_units_which_are_sent_away_cannot_hurt_each_other(caplog):
    sim.run(CASES / "three-ways.toml", 2, seed=1)
    assert caplog.text.count("red can never hurt blue") == 1
    sim.price(CASES / "three-ways.toml", matches=75, runs=2, ships=2, seed=1)
    assert caplog.text.count("can never hurt") == 1
