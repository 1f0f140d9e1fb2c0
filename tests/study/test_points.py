"""A study reuses what one point shares with the last. It must come to just what loading afresh would."""

import math
import random
import weakref

import pytest

import sim
from sim.engine.layout import lay_out
from sim.scenario.reading.files import bundled
from sim.study.designs.points import Point
from sim.study.running.runner import SETUPS_KEPT, Runner
from sim.values.errors import InputError
from sim.values.memo import Memo
from tests.plugins.examples import GAIN, MINED, MINEFIELD, RANGING, SHOOT
from tests.support import DUEL, ROOT

POOLED = ROOT / "experiments/games/pooled-hits.toml"
FLAGSHIP, MAIN = "sides.german.units.scharnhorst", "classes.drake.batteries.main"
CORONEL_KEYS = {
    "classes.drake.max_speed": [17, 23],
    "classes.drake.displacement": [12_000, 15_000],
    "classes.drake.armour.belt": [1, 12],
    "classes.drake.year": [1890, 1912],
    f"{MAIN}.gun.rate": [1, 3],
    f"{MAIN}.gun.max_range": [9_000, 15_000],
    f"{MAIN}.mounts.0.guns": [1, 3],
    f"{MAIN}.rounds_per_gun": [2, 100],
    f"{FLAGSHIP}.position.0": [9_000, 12_000],
    f"{FLAGSHIP}.heading": [170, {"uniform": [180, 200]}],
    f"{FLAGSHIP}.orders.1.at": [5, "18:54"],
    f"{FLAGSHIP}.orders.1.preferred_range": [3_000, 8_000],
    f"{FLAGSHIP}.orders.3.when.enemy_beyond": [5_000, 20_000],
    f"{FLAGSHIP}.ammunition": [0.1, 1],
    f"{FLAGSHIP}.guns_out.main": [0, 3],
    f"{FLAGSHIP}.skill": ["green", "crack"],
    "sides.german.accuracy": [0.2, 2],
    "sides.german.squadrons.armoured.spacing": [400, 2_000],
    "sides.british.units.glasgow.count": [1, 3],
    "sides.british.units.glasgow.class": ["bristol", "minotaur"],
    "sides.british.units.canopus.present": [False, True],
    "weather.visibility": [8_000, 15_000],
    "weather.sea_state": [2, 7],
    "weather.cloud": [0, 1],
    "weather.changes.0.at": [10, 40],
    "place.lat": [-20, -45],
    "postponed": [-120, 30],
    "year": [1900, 1914],
    "duration": [20, 90],
    "victory.margin": [1, 100],
    "rules.constants.laying_mils": [1, 5],
    "rules.constants.cloud_hides_sky": [0.1, 0.9],
    "rules.fire": ["table", "ballistic"],
    "rules.move": [1, 2],
}
CASES = [
    *(pytest.param("coronel", {}, path, values, id=path) for path, values in CORONEL_KEYS.items()),
    pytest.param(DUEL, {}, "sides.red.accuracy", [0.5, 1.5], id="table fire"),
    pytest.param("ark-royal-strike", {}, "classes.swordfish.max_speed", [110, 160], id="aircraft"),
    pytest.param(POOLED, {}, "classes.cruiser.values.number", [1, 3], id="dice pool"),
    pytest.param(SHOOT, {"plugins": [RANGING]}, GAIN, [0, 0.3], id="plugin's key"),
    pytest.param(
        SHOOT, {"plugins": [RANGING, MINEFIELD], "set": MINED}, "rules.constants.mine_chance", [0.1, 0.9], id="its own"
    ),
]
MEDDLING = """
def lay_out(draft):
    for ship in draft.ships:
        assert not ship.unit.guns_out, "an earlier point's change has reached this one"
        ship.unit.guns_out["main"] = 1
"""
BAD_VALUES = {
    "classes.drake.max_speed": (23, [-1, 10, 99, "fast", math.nan]),
    f"{MAIN}.gun.calibre": (9.2, [0, 40]),
    f"{MAIN}.mounts.0.guns": (1, [True, 1.5]),
    f"{FLAGSHIP}.orders.1.at": (15, [-5, "25:00", lambda: 0]),
    f"{FLAGSHIP}.target": ("british.monmouth", ["british.nobody", "german.leipzig"]),
    f"{FLAGSHIP}.present": (True, [1]),
    f"{FLAGSHIP}.orders": ([], [[{"at": 1, "speed": 5}] * 1001]),
    "sides.british.units.glasgow.count": (2, [-1, 10**6]),
    "sides.german.squadrons.light.follows": ("armoured", ["light"]),
    "sources.sea.covers": (["weather.cloud"], [["weather.clod"], [f"{FLAGSHIP}.sped"]]),
    "weather.sea_state": (6, [10, 2.5]),
    "rules.constants.laying_mils": (2, [0]),
    "duration": (60, [0, 10**9]),
}


def laid_out(point, scenario):
    """As text, which tells -0.0 from 0.0. A refusal gives its message."""
    try:
        loaded = point.applied_to(scenario)
    except InputError as error:
        return str(error)
    layout = lay_out(loaded)
    arrays = {
        name: repr(array.tolist()) if array.size < 500 else values_in(array) for name, array in layout.arrays.items()
    }
    return loaded.model_dump(warnings=False), arrays, layout.steps, layout.metrics, layout.legend.tables


def values_in(array):
    """Without the padding between fields, which may hold anything."""
    return [values_in(array[name]) for name in array.dtype.names] if array.dtype.names else array.tobytes()


def assert_as_if_afresh(scenario, settings):
    memo = Memo()
    for point in (Point(0, set=own) for own in settings):
        with memo.in_use():
            in_a_study = laid_out(point, scenario)
        assert in_a_study == laid_out(point, scenario), point.set


def figures_in(node, path=()):
    if isinstance(node, dict | list | tuple):
        for key, item in node.items() if isinstance(node, dict) else enumerate(node):
            yield from figures_in(item, (*path, str(key)))
    elif type(node) in (int, float, bool):
        yield ".".join(path), node


def nudges_of(scenario):
    for path, figure in figures_in(scenario.model_dump(exclude={"history", "variants"}, warnings=False)):
        yield {path: not figure if type(figure) is bool else figure + 1 if type(figure) is int else figure * 0.9 or 0.5}


@pytest.mark.parametrize(("source", "options", "path", "values"), CASES)
def test_each_kind_of_key_gives_the_digest_of_loading_afresh(source, options, path, values):
    scenario, (first, second) = sim.load(source, **options), values
    found = sim.sweep(scenario, {path: [first, second, first]}, 20, seed=1)
    afresh = [Point(0, set={path: value}).applied_to(scenario) for value in values]
    one, other = (sim.run(own, 20, seed=1).digest for own in afresh)
    assert one != other
    assert [point.digest for point in found.points] == [one, other, one]


def test_keys_that_change_in_any_order_and_number_are_laid_out_as_if_afresh():
    draws = random.Random(1)
    picks = (draws.sample([*CORONEL_KEYS], draws.randint(1, 4)) for _ in range(40))
    assert_as_if_afresh(sim.load("coronel"), ({key: draws.choice(CORONEL_KEYS[key]) for key in keys} for keys in picks))


@pytest.mark.parametrize("name", sorted(bundled("scenario").keys() - {"jutland"}))
def test_any_figure_of_a_bundled_battle_is_laid_out_or_refused_as_if_afresh(name):
    scenario = sim.load(name)
    assert_as_if_afresh(scenario, random.Random(1).sample([*nudges_of(scenario)], 5))


def test_a_zero_keeps_its_sign():
    paths = ["classes.drake.points", "classes.drake.armour.deck", "weather.cloud", f"{FLAGSHIP}.accuracy"]
    assert_as_if_afresh(sim.load("coronel"), [dict.fromkeys(paths, zero) for zero in (0.0, -0.0, 0.0)])


def test_two_squadrons_with_the_same_signal_each_get_it():
    orders = {f"sides.german.units.{guide}.orders": [{"at": 5, "turn": 20}] for guide in ("scharnhorst", "leipzig")}
    assert_as_if_afresh(sim.load("coronel"), [orders])


@pytest.mark.parametrize("path", BAD_VALUES)
def test_a_bad_value_after_a_good_one_is_refused_in_the_same_words(path):
    scenario, (good, bad) = sim.load("coronel"), BAD_VALUES[path]
    points = [Point(number, set={path: value}) for number, value in enumerate([good, *bad, good])]
    with Runner("sweep", scenario, {}, 1, {}) as runner:
        fought = [
            chunk.point.number for chunk in runner.fight([(own, range(1)) for own in points], 0, past_failures=True)
        ]
    assert fought == [0, len(bad) + 1]
    assert [failure.error for failure in runner.failures] == [laid_out(point, scenario) for point in points[1:-1]]


def test_a_point_shares_with_the_last_the_large_parts_that_its_key_cannot_touch():
    points = [Point(speed, set={"classes.drake.max_speed": speed}) for speed in (20, 21)]
    with Runner("sweep", sim.load("coronel"), {}, 1, {}) as runner:
        one, other = (chunk.layout.arrays for chunk in runner.fight([(point, range(1)) for point in points], 2))
    shared = {name for name in one if one[name] is other[name]}
    assert shared >= {"constants", "batteries", "mounts", "range_rows", "weather_changes", "float_terms"}
    assert "units" not in shared


@pytest.mark.parametrize("name", sorted(bundled("scenario").keys() - {"jutland"}))
def test_nothing_that_a_study_remembers_is_changed_afterwards(name):
    kept = []

    class Watchful(Memo):
        def keep(self, key, value):
            if not callable(key):  # The note of what a function reads is meant to grow.
                kept.append((value, repr(value)))
            return super().keep(key, value)

    scenario = sim.load(name)
    with Watchful().in_use():
        lay_out(Point(0, set={"title": "again"}).applied_to(scenario))
    assert kept
    assert [before[:200] for value, before in kept if repr(value) != before] == []


def test_a_plugin_that_changes_what_it_is_handed_cannot_reach_the_next_point(tmp_path):
    meddling = tmp_path / "meddling.py"
    meddling.write_text(MEDDLING)
    scenario = sim.load(DUEL, plugins=[meddling])
    assert not sim.sweep(scenario, {"duration": [10, 11]}, 2, seed=1).failures


def test_a_search_sets_a_point_up_once_and_holds_only_the_last_few():
    points = [Point(number, set={"duration": number + 1}) for number in range(SETUPS_KEPT + 1)]
    with Runner("advise", sim.load(DUEL), {}, 1, {}) as runner:
        jobs = [(point, range(1)) for point in (*points, points[1], points[0])]
        layouts = [chunk.layout for chunk in runner.fight(jobs, len(jobs))]
    assert (layouts[-2] is layouts[1], layouts[-1] is layouts[0]) == (True, False)


def test_a_battle_that_is_done_with_is_freed_at_once():
    battle = weakref.ref(lay_out(sim.load(DUEL)).new_battle())
    assert battle() is None
