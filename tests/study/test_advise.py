"""`advise` finds the best plan where one is known, and claims nothing where there is none."""

import json
import shutil
from contextlib import suppress

import pytest

import sim
from sim.study.advice.breeding import Breeder
from sim.study.advice.plans import Pick, Repertoire, Setting
from sim.study.advice.search import PlanSearch
from sim.study.advice.words import Phrasing
from sim.study.designs.study_files import check_study
from tests.support import DUEL, ROOT, armed, assert_share, one_on_one, printed, scenario, ship, side, unit

SMALL = {"search": 1000, "runs": 400, "seed": 1}
FLAGS = ["--side=blue", "--search=1000", "--runs=400", "--seed=1"]
# Blue is faster and reaches 9,000 yd against 6,000, but has been told to close on a ship that would beat her there.
OUTRANGING = """
duration = 180
rules.fire = "table"
classes.long = { max_speed = 28, life = 4, batteries.main = { mounts = 1, bands = [{ to = 9000, hit = 0.2, damage = 1 }] } }
classes.short = { max_speed = 12, life = 4, batteries.main = { mounts = 1, bands = [{ to = 6000, hit = 0.9, damage = 2 }] } }
sides.blue = { preferred_range = 2000, units.a = { class = "long", position = [0, 0], heading = 90, speed = 20 } }
sides.red.units.b = { class = "short", position = [14000, 0], heading = 270, speed = 12 }
"""  # noqa: E501  TOML cannot break an inline table


@pytest.fixture
def outranging(tmp_path):
    (tmp_path / "outranging.toml").write_text(OUTRANGING, encoding="utf-8")
    return tmp_path / "outranging.toml"


def one_salvo():
    """Nobody can move, and all fire once. Blue's one shot tells with chance 0.6."""
    classes = {"gunboat": armed(0.6, max_speed=0), "hulk": ship(max_speed=0), "prize": ship(max_speed=0)}
    red = side(hulk=unit("hulk", 1000), prize=unit("prize", 3000))
    return scenario(classes=classes, sides={"blue": side(a=unit("gunboat")), "red": red}, duration=0.5)


def test_a_faster_ship_that_outranges_her_enemy_is_told_to_stand_off(outranging):
    found = sim.advise(outranging, "blue", **SMALL)
    assert found.before.mean < 0.5
    assert (found.after.won, len(found.plan)) == (1, 1)
    assert sim.run(found.advised, 400, seed=2).metrics["blue.a.hits_taken"].mean == 0


def test_she_is_told_to_fire_on_the_ship_that_the_measure_names():
    found = sim.advise(one_salvo(), "blue", measure="red.prize.lost", **SMALL)
    assert [step.words for step in found.plan] == ["Blue: attack Prize first"]
    assert found.before.mean == 0
    assert_share(found.after.mean, 0.6, 400)


def test_a_measure_may_be_wanted_low():
    battle = one_on_one(ship(500, max_speed=30), armed(0.5, max_speed=0), apart=3900)
    found = sim.advise(battle, "blue", measure="blue.a.hits_taken", lower=True, **SMALL)
    assert found.before.mean == pytest.approx(120 * 0.5, rel=0.05)  # a shot in each move of an hour
    assert found.after.mean < 10
    assert "lowers" in printed(found)


def test_a_ship_that_cannot_win_is_told_to_run_and_that_this_wins_nothing():
    battle = one_on_one(ship(max_speed=30), armed(), apart=9000, red_keys={"doctrine": "engage"})
    found = sim.advise(battle, "blue", **SMALL)
    assert (found.before.mean, found.after.mean, found.after.won) == (0, 0.5, 0)
    assert "wins no more battles, but avoids defeat" in printed(found)


def test_nothing_beats_a_plan_that_always_wins(outranging):
    found = sim.advise(outranging, "blue", set={"sides.blue.preferred_range": 8000}, **SMALL)
    assert (found.before.mean, found.after, found.gain, found.plan, found.set) == (1, found.before, None, [], {})
    assert "No plan was found that clearly beats the present one" in printed(found)


def test_a_favourite_that_gains_nothing_on_fresh_dice_is_not_advised(monkeypatch):
    """Either ship is as easy to hit as the other, and the search is made to favour a named target."""
    choices = Repertoire(one_salvo(), "blue").choices
    target = next(number for number, own in enumerate(choices) if "target" in own.dials[0][0][0])
    monkeypatch.setattr(PlanSearch, "best", lambda _: (Pick(target, (Setting(0, 1),)),))
    found = sim.advise(one_salvo(), "blue", measure="blue.hits", **SMALL)
    assert (found.plan, found.after, found.unproven.sign) == ([], found.before, 0)
    assert "which is no clear gain" in printed(found)


def test_the_winner_is_judged_on_dice_that_the_search_never_saw(outranging, tmp_path):
    found = sim.advise(outranging, "blue", out=tmp_path / "kept", **SMALL)
    seeds = {own["values"]["plan"]: own["seed"] for own in sim.open(tmp_path / "kept")._parts.points.values()}
    assert seeds["present"] is seeds["found"] is None  # the study's own
    assert len({seeds["heats"], seeds["finals"], found.seed, None}) == 4
    assert found.before.won == pytest.approx(sim.run(outranging, 400, seed=found.seed).outcomes["blue"].p)


def test_it_keeps_to_its_battles_and_its_answer_does_not_depend_on_the_workers():
    told = []
    one = sim.advise(DUEL, "blue", workers=1, progress=lambda *count: told.append(count), **SMALL)
    assert one.to_dict() == sim.advise(DUEL, "blue", workers=3, **SMALL).to_dict()
    assert told[-1] == (one.battles, one.battles)
    assert one.battles <= 1000 + 10 * 400


def test_by_default_it_expects_at_most_half_a_million_battles(tmp_path):
    (tmp_path / "study.toml").write_text(f"question = 'advise'\nscenario = '{DUEL}'\nside = 'blue'\n", encoding="utf-8")
    assert 0 < check_study(tmp_path / "study.toml")[1] <= 500_000


def test_a_stopped_search_resumes_and_is_reproduced(weathergage, outranging, tmp_path):
    def stop(done, _):
        if done > 200:
            raise KeyboardInterrupt

    with suppress(KeyboardInterrupt):
        sim.advise(outranging, "blue", out=tmp_path / "kept", progress=stop, **SMALL)
    assert sim.open(tmp_path / "kept").findings is None
    resumed = sim.advise(outranging, "blue", out=tmp_path / "kept", **SMALL)
    assert resumed.to_dict() == sim.advise(outranging, "blue", **SMALL).to_dict()
    assert sim.open(tmp_path / "kept").result.to_dict() == resumed.to_dict()
    assert sim.open(tmp_path / "kept")._gaps == []
    outranging.unlink()
    assert "reproduced exactly" in weathergage("reproduce", tmp_path / "kept").out


def test_the_saved_plan_is_a_scenario_that_fights_the_same_battles(weathergage, outranging, tmp_path):
    told = weathergage("advise", outranging, *FLAGS, "--json", "--save", tmp_path / "plan.toml")
    found = json.loads(told.out)
    assert all({"mean", "low", "high"} <= found[when].keys() for when in ("before", "after"))
    advised = sim.run(outranging, 50, seed=1, set=found["set"])
    outranging.unlink()
    assert sim.run(tmp_path / "plan.toml", 50, seed=1).digest == advised.digest
    assert found["plan"][0]["words"] in (tmp_path / "plan.toml").read_text(encoding="utf-8")


def test_a_saved_plan_needs_none_of_the_users_files(tmp_path):
    (own := tmp_path / "own").mkdir()
    (own / "mine.toml").write_text(
        f"base = '{DUEL}'\nrules.base = 'house.toml'\nsheets.classes = 'ships.csv'\n"
        "sides.red.units.bravo.class = 'hulk'\n",
        encoding="utf-8",
    )
    (own / "ships.csv").write_text("name,base,life\nhulk,gunboat,2\n", encoding="utf-8")
    (own / "house.toml").write_text("format = 1\ncommit = 'ticket'\n", encoding="utf-8")
    found = sim.advise(own / "mine.toml", "blue", **SMALL)
    found.save(tmp_path / "plan.toml")
    digest = sim.run(found.advised, 50, seed=1).digest
    shutil.rmtree(own)
    assert sim.run(tmp_path / "plan.toml", 50, seed=1).digest == digest


@pytest.mark.parametrize(
    "source", ["coronel", "midway-0745", "brigade-attack", ROOT / "experiments/games/results-table.toml"], ids=str
)
def test_any_plan_loads_and_any_step_has_words(source):
    battle = sim.load(source)
    repertoire, phrasing = Repertoire(battle, min(battle.sides)), Phrasing(battle)
    breeder = Breeder(repertoire.choices, 1)
    for plan in (breeder.fresh() for _ in range(10)):
        sim.load(battle, set=repertoire.changes(plan))
    for number, choice in enumerate(repertoire.choices):
        for place, dial in enumerate(choice.dials):
            for ladder in range(len(dial)):
                settings = tuple(Setting(ladder * (own == place), 0) for own in range(len(choice.dials)))
                words = phrasing.step(choice, repertoire.keys_of(Pick(number, settings)))
                assert "_" not in words
                assert not words.endswith(" ")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "blue or red"),
        (["--side=bleu"], "did you mean 'blue'"),
        (["--side=blue", "--lower"], "needs a `measure`"),
        (["--side=blue", "--measure=blue.hist"], "blue.hits"),
        (["--side=blue", "--search=10"], "search"),
        (["--side=blue", "--save=plan.txt"], ".toml"),
        (["--side=blue", "--save=nowhere/plan.toml"], "a folder that exists"),
        (["--side=blue", f"--save={DUEL}"], "exists already"),
    ],
)
def test_bad_input_is_refused_before_any_battle(weathergage, tmp_path, monkeypatch, flags, message):
    monkeypatch.chdir(tmp_path)
    told = weathergage("advise", DUEL, *flags, "--out=kept")
    assert (told.code, [*tmp_path.iterdir()]) == (2, [])
    assert message in told.err
