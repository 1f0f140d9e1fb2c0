"""A plugin's rules in battle, on both engines, and what is left of it afterwards."""

import json
import pickle
from uuid import uuid4

import pytest

import sim
from sim.report.phrases.wording import Wording
from sim.report.replays.narrative import narrate
from sim.report.replays.player_data import battle_data
from tests.digests import pinned
from tests.plugins.examples import GAIN, MINED, MINEFIELD, RANGING, SHOOT, chance_in_three_salvos, edited
from tests.support import DUEL, ROOT, assert_odds, assert_share, events_of, printed, python

BOTH = [RANGING, MINEFIELD]
SURE = {"classes.gunboat.ranging.hit": 0, GAIN: 1}  # The second salvo hits.


def test_a_plugin_gives_the_odds_of_its_rule_and_measures_them():
    batch, chance = sim.run(SHOOT, 20_000, seed=1, plugins=[RANGING]), chance_in_three_salvos()
    assert_odds(batch, blue=chance, undecided=1 - chance)
    assert batch.metrics["blue.straddles"].mean == batch.metrics["blue.wasp.straddles"].mean == batch.outcomes["blue"].p
    assert "Straddles scored" in printed(batch)


def test_two_plugins_work_together_in_any_order_on_either_engine_and_any_threads():
    ways = [{"engine": "simpy"}, {"workers": 1}, {"workers": 2, "plugins": BOTH[::-1]}]
    assert len({sim.run(SHOOT, 100, seed=1, set=MINED, **{"plugins": BOTH} | way).digest for way in ways}) == 1
    batch = sim.run(SHOOT, 20_000, seed=1, set=MINED, plugins=BOTH)
    assert_share(batch.outcomes["undecided"].p, (1 - chance_in_three_salvos()) * 0.5**3, batch.runs)


@pytest.mark.parametrize("scenario", ["coronel", "brigade-attack", "ark-royal-strike"])
def test_a_plugin_that_has_nothing_to_do_changes_no_battle(scenario):
    plain, plugged = (sim.run(scenario, 10, seed=1, plugins=plugins) for plugins in ([], BOTH))
    assert {name: plugged.metrics[name] for name in plain.metrics} == plain.metrics
    assert plugged.changed == ["plugins"] * bool(plain.history)


def test_its_events_and_weapons_are_logged_told_played_and_heard():
    heard = []

    def lookout(umpire):
        heard.append((yield umpire.on("finds_range")))

    replay = sim.replay(SHOOT, seed=1, set=SURE, plugins=[RANGING])
    assert sim.replay(SHOOT, seed=1, set=SURE, plugins=[RANGING], processes=[lookout]).events == replay.events
    assert [(event["target"], event["salvo"]) for event in heard] == [("hulk", 2)]
    assert [(loss["cause"], loss["by"]) for loss in events_of(replay, "lost")] == [("ranging", "blue.wasp")]
    story = "\n".join(narrate(replay))
    for told in (story, str(battle_data(replay)["story"])):
        assert "Wasp finds the range of Hulk with salvo 2" in told
        assert "is sunk by ranging fire" in told
    assert "Wasp's salvo scores 1 hit on Hulk" in story


def test_an_event_may_befall_nobody():
    fight = sim.start(SHOOT, seed=1, set=MINED | {"rules.constants.mine_chance": "100%"}, plugins=BOTH)
    replay = fight.finish()
    for told in ("\n".join(narrate(replay)), str(battle_data(replay)["story"])):
        assert "The alarm is given" in told
        assert "Hulk strikes a mine at 0 kn" in told


def test_a_key_of_conduct_is_handed_down_and_can_be_overridden():
    def mines_struck(**keys):
        changes = MINED | {"rules.constants.mine_chance": 1} | {f"sides.red.{k}": v for k, v in keys.items()}
        return sim.run(SHOOT, 2, seed=1, set=changes, plugins=BOTH).metrics["mines_struck"].mean

    assert (mines_struck(), mines_struck(sweeps=True)) == (1, 0)
    assert mines_struck(**{"sweeps": True, "units.hulk.sweeps": False}) == 1


def test_a_sheet_takes_its_keys(tmp_path):
    (tmp_path / "ships.csv").write_text("name,max_speed,life,ranging.reach (nm),ranging.hit\nsloop,9,1,1,25%\n")
    (tmp_path / "fleet.toml").write_text(f"base = '{SHOOT}'\nsheets.classes = 'ships.csv'")
    ranging = sim.load(tmp_path / "fleet.toml", plugins=[RANGING]).classes["sloop"].ranging
    assert (ranging.reach, ranging.hit) == (pytest.approx(1852 / 0.9144), 0.25)
    with pytest.raises(sim.InputError, match="needs the plugin 'ranging'"):
        sim.load(tmp_path / "fleet.toml")


def test_its_keys_constants_and_metrics_have_their_words():
    wording = Wording(sim.load(SHOOT, set=MINED, plugins=BOTH))
    assert wording.path(GAIN) == "gain in chance for each miss in ranging fire for the Gunboat class"
    assert wording.value("minefields.bar.radius", 500) == "500 yd"
    assert "that a mined ship loses in each move" in wording.path("rules.constants.mine_leak")
    assert wording.subject("red.flooded") == "the mean of life lost to mines by Red"
    assert wording.subject("blue.straddles") == "the mean number of straddles scored by Blue"


def test_no_warning_says_that_a_side_with_only_a_plugins_weapon_is_unarmed(caplog):
    sim.run(SHOOT, 1, plugins=[RANGING])
    assert "Warning" not in caplog.text


def test_a_later_call_without_it_is_as_if_it_had_never_been():
    before = sim.load(DUEL).model_dump()
    sim.replay(DUEL, seed=1, plugins=BOTH)
    assert sim.load(DUEL).model_dump() == before
    assert sim.run("firefight", 30, seed=1).digest == pinned()["digests"]["firefight"]["firefight"]
    for key, message in (("sides.red.sweeps", "unknown key"), ("rules.constants.mine_leak", "unknown constant")):
        with pytest.raises(sim.InputError, match=message):
            sim.load(DUEL, set={key: 1})
    with pytest.raises(sim.InputError, match="unknown event"):
        sim.start(DUEL).umpire.on("finds_range")


def test_an_edit_counts_at_once_and_what_was_loaded_before_it_still_works(tmp_path):
    first = sim.load(SHOOT, plugins=[edited(tmp_path)])
    changes = (
        "layer.gain * layer.misses",
        "0",
        "finds the range of",
        "gets on to",
        "    misses:",
        "    n: int = 0\n    misses:",
    )
    path = edited(tmp_path, *changes)
    assert_share(sim.run(SHOOT, 5000, seed=1, plugins=[path]).outcomes["blue"].p, chance_in_three_salvos(0), 5000)
    assert_share(sim.run(first, 5000, seed=1).outcomes["blue"].p, chance_in_three_salvos(), 5000)
    sure = {"classes.gunboat.ranging.hit": 1}
    assert "gets on to Hulk" in "".join(narrate(sim.replay(first, set=sure, plugins=[path])))
    assert "finds the range of Hulk" in "".join(narrate(sim.replay(first, set=sure)))


def test_a_part_may_have_a_name_that_the_package_or_another_plugin_uses(tmp_path):
    for plugin, part in ((RANGING, "gunlayers"), (MINEFIELD, "bottoms")):
        (tmp_path / plugin.name).write_text(plugin.read_text(encoding="utf-8").replace(part, "weather"))
    renamed = sim.run(SHOOT, 50, seed=1, set=MINED, plugins=[*tmp_path.glob("*.py")])
    assert renamed.metrics == sim.run(SHOOT, 50, seed=1, set=MINED, plugins=BOTH).metrics


def test_its_weapon_joins_a_game_of_dice_with_no_map():
    """The two ships' initiatives make two volleys a round, and her ranging fire is sure to hit in the second."""
    ranging = {"reach": "9 nm", "hit": 0, "gain": 1, "damage": 9}
    changes = {"duration": "1 move", "classes.cruiser.ranging": ranging}
    batch = sim.run(ROOT / "experiments/games/natural-six.toml", 200, seed=1, set=changes, plugins=[RANGING])
    assert batch.metrics["def.lost"].mean == 1


def test_a_file_saved_on_windows_is_the_same_plugin(tmp_path):
    (tmp_path / "ranging.py").write_bytes(b"\xef\xbb\xbf" + RANGING.read_bytes().replace(b"\n", b"\r\n"))
    assert sim.load(SHOOT, plugins=[tmp_path / "ranging.py"]) == sim.load(SHOOT, plugins=[RANGING])


def test_a_loaded_scenario_survives_a_pickle():
    scenario = sim.load(SHOOT, set=MINED, plugins=BOTH)
    assert pickle.loads(pickle.dumps(scenario)) == scenario


READS_A_FILE = """
from pathlib import Path
from sim import plugin

FIGURE = float(Path(__file__).with_name("figure").read_text())
METRICS = [plugin.Metric("figure", "figure", battle="figures")]

class Battle(plugin.Battle):
    figures: plugin.Rows[float]

@plugin.rule
def note(battle, _):
    battle.figures[0] = FIGURE

def lay_out(draft):
    draft.add(figures=1)
    draft.use(tally=note)
"""
LISTS_COMPILING = """
import sys, sim
from numba.core import event
with event.install_recorder("numba:compile") as recorder:
    batch = sim.run(sys.argv[1], 1, plugins=[sys.argv[2]])
print(batch.metrics["figure"].mean, [*{seen.data["dispatcher"].py_func.__name__ for _, seen in recorder.buffer}])
"""


@pytest.mark.slow
def test_a_plugin_is_compiled_once_and_alone_and_is_never_served_stale(tmp_path):
    sim.run(DUEL, 1)
    (tmp_path / "reader.py").write_text(f"# {uuid4()}, so that no earlier test has left it in the cache{READS_A_FILE}")

    def fought(figure):
        (tmp_path / "figure").write_text(figure)
        return python("-c", LISTS_COMPILING, DUEL, tmp_path / "reader.py").stdout.strip()

    assert [fought("1"), fought("1"), fought("-2")] == ["1.0 ['note']", "1.0 []", "-2.0 ['note']"]


def test_its_rules_run_as_plain_python_for_a_debugger():
    flags = ["--plugin", RANGING, "--plugin", MINEFIELD, "--runs", 40, "--seed", 1, "--json"]
    flags += ["--set", "minefields.bar={centre=[3000,0],radius=500}"]
    done = python("-m", "sim", "run", SHOOT, *flags, NUMBA_DISABLE_JIT="1")
    compiled = sim.run(SHOOT, 40, seed=1, plugins=BOTH, set={"minefields.bar": {"centre": [3000, 0], "radius": 500}})
    assert json.loads(done.stdout)["digest"] == compiled.digest
