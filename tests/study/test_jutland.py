"""The bundled Jutland takes the course that the battle did, and its what-ifs another."""

import math
from functools import cache

import pytest

import sim
from tests.support import events_of

DEPLOYMENT_MIN = 18 * 60 + 15
POINT_DEG = 11.25
RUNS = range(3)


@cache
def fought(run, variant=()):
    return sim.replay("jutland", run=run, seed=1, variant=variant)


def minute_of(clock):
    hours, minutes = map(int, clock.split(":"))
    return 60 * hours + minutes - DEPLOYMENT_MIN


def signals(replay, side, squadron):
    roster = replay.scenario.rosters[side]
    return [at for at in events_of(replay, "order") if at["side"] == side and roster[at["unit"]].squadron == squadron]


def place(replay, unit, time_s):
    return next(row for row in replay.track if row["unit"] == unit and row["time_s"] == time_s)


def off_the_bow_deg(ship, other):
    bearing_deg = math.degrees(math.atan2(other["x_yd"] - ship["x_yd"], other["y_yd"] - ship["y_yd"]))
    return (bearing_deg - ship["heading_deg"] + 180) % 360 - 180


def battle_turns(replay):
    return [at["time_s"] for at in signals(replay, "german", "battle-fleet") if at.get("smoke")]


def test_the_capital_ships_are_those_that_were_afloat_at_the_deployment():
    """Two of the nine British battlecruisers were gone. Six of Scheer's battleships were pre-dreadnoughts."""
    battle = sim.load("jutland")
    for side, numbers in {"british": [28, 7], "german": [22, 5]}.items():
        types = [battle.classes[ship.unit.class_name].type for ship in battle.rosters[side].values()]
        assert [types.count("battleship"), types.count("battlecruiser")] == numbers


@pytest.mark.slow
@pytest.mark.parametrize("run", RUNS)
def test_scheer_turns_away_twice_within_ten_minutes_of_when_he_did(run):
    minutes = [time_s / 60 for time_s in battle_turns(fought(run))]
    assert minutes == pytest.approx([minute_of("18:35"), minute_of("19:17")], abs=10)


@pytest.mark.slow
@pytest.mark.parametrize("run", RUNS)
def test_scheers_t_is_crossed_when_he_comes_back(run):
    """A battleship lies within a point of dead ahead of him, and has him within three points of her starboard beam."""
    replay = fought(run)
    roster, time_s = replay.scenario.rosters["british"], battle_turns(replay)[1] - 180  # before either turns away
    scheer = place(replay, "friedrich-der-grosse", time_s)
    british = [row for row in replay.track if (row["side"], row["time_s"]) == ("british", time_s)]
    line = [row for row in british if replay.scenario.classes[roster[row["unit"]].unit.class_name].type == "battleship"]
    ahead = [ship for ship in line if abs(off_the_bow_deg(scheer, ship)) < POINT_DEG]
    assert pytest.approx(90, abs=3 * POINT_DEG) in [off_the_bow_deg(ship, scheer) for ship in ahead]


@pytest.mark.slow
def test_turning_towards_the_torpedoes_takes_jellicoe_west_and_turning_away_east():
    def eastings_yd(variant):
        for replay in (fought(run, variant) for run in RUNS):
            turns = [at["time_s"] for at in signals(replay, "british", "division-1") if at.get("turn_away_deg")]
            for turn_s in turns[:1]:  # In thick mist he may never sight the flotilla.
                assert turn_s / 60 == pytest.approx(minute_of("19:22"), abs=10)
                yield place(replay, "iron-duke", turn_s + 600)["x_yd"] - place(replay, "iron-duke", turn_s)["x_yd"]

    towards, away = [*eastings_yd("turn-towards")], [*eastings_yd(())]
    assert min(len(towards), len(away)) > len(RUNS) / 2
    assert sum(towards) < 0 < sum(away)  # In any one battle she may be combing tracks.


@pytest.mark.slow
def test_on_the_starboard_wing_iron_duke_deploys_towards_the_enemy_and_scheer_turns_sooner():
    port, starboard = fought(0), fought(0, "starboard-wing")
    assert place(starboard, "iron-duke", 360)["y_yd"] < 0 < place(port, "iron-duke", 360)["y_yd"]
    assert battle_turns(starboard)[0] < battle_turns(port)[0]
