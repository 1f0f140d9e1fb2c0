import re
from dataclasses import replace

import pytest

import sim
from sim.families.hulls.records import Effect
from sim.families.victory.events import ENDINGS
from sim.families.victory.records import Ending
from sim.report.replays.narrative import narrate
from tests.support import armed, events_of, one_on_one, printed, scenario, ship, side, unit

BLUE_FIRST = {"rules.commit": "ticket", "rules.ticket_order": ["blue", "red"], "rules.momentum.law": "free"}


def told(battle):
    return "\n".join(narrate(sim.replay(battle, seed=1)))


def test_a_side_is_never_the_subject_of_a_verb():
    sides = {"hunters": side(a=unit("gunboat")), "raider": side(b=unit("gunboat", 2000))}
    battle = scenario(classes={"gunboat": armed(hit=0.5)}, sides=sides)
    life = {"classes.gunboat.life": [1, 2]}
    results = [
        sim.run(battle, 10, seed=1),
        sim.compare(scenario(classes={"gunboat": armed()}, sides=sides, variants={"long": {"duration": 90}}), seed=1),
        sim.sweep(battle, life, 10, seed=1),
        sim.sensitivity(battle, life, samples=16, runs=2, seed=1),
        sim.tactics(battle, runs=2, seed=1),
        sim.tactics(battle, measure="hunters", runs=2, seed=1),
    ]
    for text in map(printed, results):
        assert "for Hunters" in text
        assert not re.search(r"Hunters (wins|scores|gets)", text)


@pytest.mark.parametrize(
    ("kind", "title", "void", "lost"),
    [
        ("ship", "Achilles", "Achilles's main mount 1 is void: ship sunk", "Achilles is lost"),
        ("troops", "Dragoons", "Dragoons' main mount 1 is void: unit destroyed", "Dragoons are lost"),
        ("troops", "Marcus", "Marcus's main mount 1 is void: unit destroyed", "Marcus is lost"),
        ("aircraft", "Camel", "Camel's main mount 1 is void: shot down", "Camel is lost"),
    ],
)
def test_the_log_suits_the_kind_and_number_of_a_unit(kind, title, void, lost):
    text = told(one_on_one(armed(), armed(kind=kind, max_speed=40), red_keys={"title": title}, **BLUE_FIRST))
    assert void in text
    assert lost in text
    assert "It ends in a win for Blue" in text


@pytest.mark.parametrize("effect", Effect)
def test_every_effect_of_a_hit_has_words(effect):
    replay = sim.replay(one_on_one(armed(), ship()), seed=1)
    ticket = events_of(replay, "ticket")[0] | {"effects": [effect.name.lower()]}
    assert re.search(r"round \(.+\)$", [*narrate(replace(replay, events=[ticket]))][-1])


def test_every_ending_has_words():
    assert {*ENDINGS} == {ending.name.lower() for ending in Ending if ending != Ending.NOT_YET}


def test_a_jump_is_told_as_one_with_its_ends_apart():
    """Blue outlasts red's three hits with any life over 3."""
    battle = one_on_one(armed(), armed(life=3))
    text = printed(sim.balance(battle, "classes.first.life=1.5..7", measure="blue", target=0.5, runs=10, seed=1))
    below, above = (float(value) for value in re.findall(r"^([\d.]+) puts", text, re.MULTILINE))
    assert below <= 3 < above
    assert "jumps over the target" in text


def test_a_comparison_counts_the_losses_that_can_happen():
    text = printed(sim.compare("scouts-over-the-lines", runs=4, seed=1))
    assert "Aircraft lost by the Allied side" in text
    assert "Ships lost" not in text


def test_battles_of_one_length_have_no_range():
    assert "At least 9 battles in 10 last 1 h." in printed(sim.run(one_on_one(ship(), ship()), 10, seed=1))
