"""Keys, metrics and values, as a reader meets them."""

import re

import pytest

import sim
from sim.families.constants import declared_constants
from sim.report.phrases import digits
from sim.report.phrases.wording import Wording
from sim.report.scenarios.inputs import inputs_of
from sim.scenario.metrics import measurable
from sim.scenario.reading.files import bundled
from tests.support import armed, one_on_one, scenario, side, unit

RAW_KEY = re.compile(r"[a-z]_[a-z]|[a-z]{2}\.[a-z]{2}|[{}]")


@pytest.fixture(scope="module")
def coronel():
    return Wording(sim.load("coronel"))


@pytest.mark.parametrize(
    ("metric", "words"),
    [
        (
            "german.scharnhorst.main.rounds + german.scharnhorst.intermediate.rounds",
            "Rounds fired by Scharnhorst's 21 cm guns",
        ),
        ("german.scharnhorst.main.hits", "Hits scored by Scharnhorst's main 21 cm guns"),
        (
            "german.scharnhorst.secondary.hits + german.gneisenau.secondary.hits",
            "Hits scored by the 15 cm guns of Scharnhorst and Gneisenau",
        ),
        ("german.leipzig.rounds + german.dresden.rounds", "Rounds fired by Leipzig and Dresden"),
        ("british.good-hope.afloat_s", "Good Hope's time afloat"),
        ("british.good-hope.hits_taken", "Hits taken by Good Hope"),
        ("british.good-hope.lost", "Loss of Good Hope"),
        ("british.good-hope.lost + british.monmouth.lost", "Ships lost among Good Hope and Monmouth"),
        ("british.lost", "Ships lost by Cradock's squadron"),
        (
            "british.hits + british.torpedo_hits",
            "Hits scored by Cradock's squadron plus torpedo hits scored by Cradock's squadron",
        ),
        ("duration_s", "Length of the battle"),
        ("german", "Win for Spee's squadron"),
    ],
)
def test_a_metric_is_worded_and_keeps_its_key(coronel, metric, words):
    assert (coronel.label(metric), coronel.label(metric).key) == (words, metric)


@pytest.mark.parametrize(
    ("path", "words", "unit"),
    [
        ("weather.visibility", "visibility", "yd"),
        ("weather.visibility.uniform.1", "visibility (high)", "yd"),
        ("classes.drake.armour.belt", "belt armour of the Drake class", "in"),
        ("classes.drake.batteries.main.gun.shell", "shell weight of the 9.2-inch guns of the Drake class", "lb"),
        ("sides.british.preferred_range", "preferred range of Cradock's squadron", "yd"),
        ("sides.german.units.nuernberg.position.1", "starting position (north) of Nürnberg", "yd"),
        ("sides.german.units.scharnhorst.orders.1.at", "time for order 2 of Scharnhorst", "min"),
        ("victory.terms.german.sunk_share", "share of the enemy to destroy for a win by Spee's squadron", ""),
        ("rules.momentum.gain", "speed gained in a tick", "kn"),
    ],
)
def test_a_key_has_words_and_a_unit(coronel, path, words, unit):
    assert (coronel.path(path), coronel.meaning(path).unit) == (words, unit)


@pytest.mark.parametrize("name", bundled("scenario"))
def test_nothing_of_a_bundled_battle_reads_as_a_key_and_no_two_metrics_read_alike(name):
    wording = Wording(battle := sim.load(name))
    metrics = [*map(wording.metric, measurable(battle, with_absent=True))]
    assert len({*metrics}) == len(metrics)
    rows = [row for _, grid in inputs_of(battle) for row in grid.rows if not row[0].key.endswith(".file")]
    assert not [*filter(RAW_KEY.search, [*metrics, *(cell for row in rows for cell in row[:2])])]


@pytest.mark.parametrize("name", [name for name in bundled("scenario") if sim.load(name).history])
def test_every_unit_of_a_real_battle_has_a_title(name):
    assert not [unit for (_, unit), title in sim.load(name).titles.items() if title == unit]


def test_every_constant_has_words(coronel):
    words = [coronel.path(f"rules.constants.{name}") for name in declared_constants()]
    assert not [own for own in words if re.search("[_`]", own)]


def test_units_of_one_title_are_told_apart():
    twins = {name: unit("gunboat", east, title="Twin") for name, east in (("a", 0), ("b", 500))}
    sides = {"blue": side(**twins, van=unit("gunboat", 900)), "red": side(van=unit("gunboat", 2000))}
    wording = Wording(battle := scenario(classes={"gunboat": armed()}, sides=sides))
    assert [*map(wording.unit, battle.titles)] == ["Twin (1)", "Twin (2)", "Van (Blue)", "Van (Red)"]


def test_troops_are_neither_ships_nor_afloat():
    wording = Wording(sim.load("brigade-attack"))
    assert wording.metric("crown.lost") == "units lost by Crown"
    assert wording.metric("crown.grenadiers.afloat_s") == "Grenadiers' time in action"


@pytest.mark.parametrize(
    ("path", "typed", "held", "read"),
    [
        ("weather.visibility", "11 km", 12_000 / 0.9144, "12 km"),
        ("weather.visibility", "6 nautical miles", 1852 * 7.5 / 0.9144, "7.5 nm"),
        ("weather.visibility", 9000, 12_500.0, "12,500 yd"),
        ("weather.cloud", "30%", 0.45, "45%"),
        ("weather.cloud", 0.3, 0.45, "0.45"),
        ("weather.wind_from", "SSE", 140.0, "140°"),
        ("duration", "2 h", 90.0, "1.5 h"),
        ("duration", "100 moves", 60.0, "120 moves"),
        ("duration", "20:00", 56.0, "19:30"),
    ],
)
def test_a_value_is_given_back_in_the_unit_that_was_typed(coronel, path, typed, held, read):
    assert coronel.unit_of(path, typed).write(held) == read


def test_an_input_reads_as_it_was_typed(weathergage):
    battle = one_on_one(armed(max_speed="40 km/h"), armed(), **{"weather.visibility": "11 km"})
    values = {row[0].key: row[1] for _, grid in inputs_of(battle) for row in grid.rows}
    assert (values["weather.visibility"], values["classes.first.max_speed"]) == ("11 km", "40 km/h")
    assert "visibility 11 km" in weathergage("show", "coronel", "--set", "weather.visibility=11 km").out
    assert re.search(r"Belt armour +150 mm", weathergage("show", "scharnhorst-1907").out)


@pytest.mark.parametrize(
    ("share", "runs", "read"),
    [
        (0.6234, 100, "62%"),
        (0.6234, 1000, "62%"),
        (0.6234, 100_000, "62.3%"),
        (0.0001, 10_000, "0.01%"),
        (1, 50, "100%"),
    ],
)
def test_a_chance_has_the_digits_that_its_runs_support(share, runs, read):
    assert digits.share_of(share, runs) == read


def test_a_small_chance_is_never_none_and_a_large_one_never_certain():
    assert [digits.percent(share, 2) for share in (0.004, 0.005, 0.996)] == ["<1%", "<1%", ">99%"]


@pytest.mark.parametrize(
    ("seconds", "margin", "read"),
    [
        (4320, 0, "1 h 12 min"),
        (4337, 90, "1 h 12 min"),
        (4337, 2, "1 h 12 min 17 s"),
        (450, 0, "7 min 30 s"),
        (0, 0, "0 min"),
    ],
)
def test_a_time_reads_as_one(seconds, margin, read):
    assert digits.duration(seconds, digits.place_of(-margin, margin)) == read


def test_a_mean_stops_at_its_first_doubtful_digit():
    assert [digits.number(423.456, digits.place_of(-margin, margin)) for margin in (30, 3, 0.03)] == [
        "420",
        "423",
        "423.46",
    ]
