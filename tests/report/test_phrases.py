"""Figures agree with their nouns, names fit their sentences, and an answer is on what was asked."""

import re

import pytest

import sim
from sim.report.pages.outline import outline_of
from sim.report.phrases.wording import Wording
from sim.report.results import report_on
from sim.report.topics.changes import Change
from sim.study.statistics.differences import Difference
from tests.support import CASES, DUEL, armed, printed, scenario, side, unit

HIT = "classes.gunboat.batteries.main.bands.0.hit"


@pytest.mark.parametrize(
    ("ends", "size", "interval"),
    [
        ((0.01, -0.01, 0.03), "+1 point", "-1 to +3 points"),
        ((-0.01, -0.03, 0.01), "-1 point", "-3 to +1 points"),
        ((0.03, 0.01, 0.05), "+3 points", "+1 to +5 points"),
    ],
)
def test_one_percentage_point_is_singular_whatever_its_sign(ends, size, interval):
    change = Change(Wording(sim.load(DUEL)), "blue", 0.5, 0.02, Difference(*ends), is_clear=False)
    assert (change.size, change.interval) == (size, interval)


def test_one_of_any_constants_unit_is_singular():
    wording = Wording(sim.load(DUEL))
    ones = {wording.value(f"rules.constants.{name}", 1) for name in wording.scenario.rules._declared_constants()}
    assert "1 hit" in ones
    assert [own for own in ones if re.match(r"1 \w+s\b", own)] == []


def test_an_untitled_side_that_is_named_by_an_adjective_gets_a_noun():
    sides = {name: side(a=unit("boat", 1000 * place)) for place, name in enumerate(("german", "blue", "british"))}
    sides["british"]["title"] = "Cradock's squadron"
    wording = Wording(scenario(classes={"boat": armed()}, sides=sides))
    assert [*map(wording.side, sides)] == ["the German side", "Blue", "Cradock's squadron"]
    assert (wording.outcome("german"), wording.side_label("german")) == ("a win for the German side", "German")


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({}, "size of the Bravo group"),
        ({"count": 2}, "size of the Bravo group"),
        ({"count": 2, "title": "Beatty's destroyer"}, "size of Beatty's destroyer group"),
    ],
)
def test_a_count_of_ships_is_the_size_of_their_group(keys, words):
    battle = sim.load(DUEL, set={f"sides.red.units.bravo.{key}": value for key, value in keys.items()})
    assert Wording(battle).path("sides.red.units.bravo.count") == words


def test_a_flights_count_is_of_aircraft():
    wording = Wording(sim.load(CASES.parent / "format_1" / "convoy.toml"))
    assert wording.path("sides.blue.units.strike.count") == "number of aircraft in Strike"


def test_the_values_either_side_of_a_step_are_told_apart():
    """Each hit takes 1, so a life of just over 4 needs a fifth."""
    sturdy = {"classes.sturdy": {"base": "gunboat"}, "sides.blue.units.ship.class": "sturdy"}
    found = sim.balance(
        CASES / "turning-point.toml", "classes.sturdy.life=1.3..7", "blue", 0.52, runs=400, seed=1, set=sturdy
    )
    below, above = map(float, re.findall(r"^([\d.]+) gives", printed(found), re.MULTILINE))
    assert below <= 4 < above < 4.001


@pytest.mark.parametrize(
    ("measure", "subject"),
    [(None, "a win for Red"), ("blue", "a win for Blue"), ("undecided", "no decision")],
)
def test_a_comparisons_answer_is_on_the_measure_if_one_is_given(measure, subject):
    """Blue's better gun turns Red's wins into draws as well as into losses. No battle is ever undecided."""
    found = sim.compare(DUEL, 400, changes={HIT: 0.3, "sides.blue.accuracy": 3}, measure=measure, seed=1)
    assert f", the chance of {subject} " in outline_of(report_on(found)).answer
