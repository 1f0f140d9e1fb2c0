"""What must hold of every bundled ruleset."""

import tomllib
from itertools import pairwise

import pytest

import sim
from sim.scenario.reading.files import bundled
from tests.support import CASES, DUEL, ROOT, assert_share, events_of, scenario, side, unit

FILES = {name: tomllib.loads(path.read_text("utf-8")) for name, path in bundled("scenario").items()}
SHOWCASES = {table["rules"]["base"]: name for name, table in FILES.items() if "base" in table.get("rules", {})}
SHOWCASES["standard"] = "river-plate"
TABLE_TOP = sorted(bundled("ruleset").keys() - {"standard"})
STEAM_ERA = [
    "standard",
    "nwc-1901-duel",
    "nwc-1901-fleet",
    "nwc-1901-strategic",
    "jane-1898",
    "side-order",
    "half-moves",
]
PHASE_EVENTS = {"rout": "falls_back", "morale": "routs", "rally": "rallies", "damage": "commit"}


def mirror_match(rules):
    """Two against two of the first class in the ruleset's own scenario, with the wind across the line between them."""
    built = next(iter(FILES[SHOWCASES[rules]].get("classes", {}).values())) if rules in TABLE_TOP else {"base": "drake"}
    bands = [band for battery in built.get("batteries", {}).values() for band in battery["bands"]]
    out_yd = 1.3 * max((band["to"] for band in bands), default=5000)
    sides = {
        name: side(
            "engage", **{f"n{n}": unit("piece", way * out_yd, n * out_yd / 3, heading=-90 * way) for n in (0, 1)}
        )
        for name, way in (("blue", -1), ("red", 1))
    }
    tables = {"classes": {"piece": built}, "sides": sides, "weather": {"wind_from": 0}, "year": 1914}
    return scenario(rules={"base": rules}, duration="200 moves", **tables)


def most_change(rules, built):
    """How far pace may rise and fall in one move."""
    law = rules.momentum
    return {
        "rate": (law.gain * rules.ticks_per_move, law.backing * rules.ticks_per_move),
        "signal": (law.fraction * (built.max_speed or 0),) * 2,
        "free": (built.max_speed,) * 2,
    }.get(law.law, (law.faster, law.slower))


@pytest.mark.parametrize("rules", bundled("ruleset"))
class TestContract:
    def test_the_engines_agree(self, rules):
        compiled, stepped = (sim.run(SHOWCASES[rules], 3, seed=1, engine=engine) for engine in ("compiled", "simpy"))
        assert (compiled.digest, compiled.unit_ticks) == (stepped.digest, stepped.unit_ticks)

    def test_the_momentum_law_holds(self, rules):
        """A critical hit may cap a pace or start a spin, so a unit is followed only until her first."""
        replay = sim.replay(mirror_match(rules), seed=1)
        law, changes = replay.scenario.rules, []
        rise, fall = most_change(law, replay.scenario.classes["piece"])
        for name in replay.scenario.titles:
            tickets = [at for at in events_of(replay, "ticket") if (at["target_side"], at["target"]) == name]
            until_s = min((at["time_s"] for at in tickets if at["criticals"]), default=float("inf"))
            rows = [row for row in replay.track if (row["side"], row["unit"]) == name and row["time_s"] <= until_s]
            changes += [after["pace"] - before["pace"] for before, after in pairwise(rows)]
        assert 0 < max(changes) <= rise + 1e-9
        assert min(changes) >= -fall - 1e-9

    def test_a_mirror_match_is_even(self, rules):
        batch = sim.run(mirror_match(rules), 1500, seed=1)
        blue, red = (batch.outcomes[name].p for name in ("blue", "red"))
        assert blue + red > 0.25
        assert_share(blue / (blue + red), 0.5, batch.runs * (blue + red))


@pytest.mark.parametrize("rules", TABLE_TOP)
def test_in_its_scenario_most_games_reach_a_result_and_either_side_can_win(rules):
    battle = sim.load(SHOWCASES[rules])
    outcomes = sim.run(battle, 400, seed=1).outcomes
    odds = [outcomes[name].p for name in battle.sides]
    assert min(odds) > 0.15
    assert sum(odds) > 0.7


@pytest.mark.parametrize("rules", TABLE_TOP)
def test_in_its_scenario_units_turn_and_change_speed_and_every_phase_does_something(rules):
    battle = sim.load(SHOWCASES[rules])
    replays = [sim.replay(battle, run, seed=1) for run in range(4 if "morale" in battle.rules.sequence else 1)]
    events = [event for replay in replays for event in replay.events]
    assert {PHASE_EVENTS.get(phase, "ticket") for phase in battle.rules.sequence} <= {at["event"] for at in events}
    batteries = {name for built in battle.classes.values() for name in built.batteries}
    assert {event.get("battery") for event in events} >= batteries
    for column in ("heading_deg", "pace"):
        assert len({(row["side"], row["unit"], row[column]) for row in replays[0].track}) > len(battle.titles)


@pytest.mark.parametrize("name", ["ocean-search", "advance-guards"])
def test_long_moves_give_the_same_result_as_playing_each_move(name):
    side_name, units = next((key, table["units"]) for key, table in FILES[name]["sides"].items())
    orders = [
        {"at": 7, "heading": 80, "speed": 1},
        {"at": 31, "heading": 90, "speed": 14},
        {"at": 50, "doctrine": "engage"},
    ]
    long = sim.load(name, set={f"sides.{side_name}.units.{next(iter(units))}.orders": orders})
    short = sim.load(long, set={"rules.long_move": 0})
    assert sim.run(long, 100, seed=1).digest == sim.run(short, 100, seed=1).digest
    long_track, short_track = (sim.replay(battle, seed=1).track for battle in (long, short))
    assert len(long_track) < len(short_track)
    assert all(row in short_track for row in long_track)


@pytest.mark.slow
@pytest.mark.parametrize(
    "source",
    [
        *(name for name in FILES if name not in SHOWCASES.values() and not any(sim.load(name).flights.values())),
        *(SHOWCASES[rules] for rules in STEAM_ERA),
        *(DUEL, CASES / "particulars.toml", ROOT / "experiments/workloads/mirror.toml"),
    ],
    ids=lambda source: getattr(source, "stem", source),
)
def test_a_naval_scenario_is_fought_under_every_steam_era_ruleset(source):
    open_sea = {f"land.{name}.present": False for name in sim.load(source).land}  # A grid takes no land.
    for rules in STEAM_ERA:
        batch = sim.run(source, 4, seed=1, rules=rules, set=open_sea)
        assert sum(metric.mean for name, metric in batch.metrics.items() if name.endswith(".hits")) > 0, rules


def test_no_rulesets_name_appears_in_the_rules_or_the_engine():
    folders = [ROOT / "sim" / package for package in ("core", "families", "engine")]
    assert all(folder.is_dir() for folder in folders)
    sources = [path for folder in folders for path in folder.rglob("*.py")]
    assert [
        (path.name, name) for path in sources for name in TABLE_TOP if name in path.read_text("utf-8").lower()
    ] == []


def test_the_manual_lists_every_ruleset_with_its_scenario():
    manual = (ROOT / "docs/reference/rulesets.md").read_text("utf-8")
    assert [name for rules in TABLE_TOP for name in (rules, SHOWCASES[rules]) if f"`{name}`" not in manual] == []
