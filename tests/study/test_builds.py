"""`builds`, on games whose equilibrium can be worked out on paper."""

import json
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from builds_search import CLASSES, GAME, best_payoff, exact_payoff

import sim
from sim.study.designs.shop import Shop
from tests.support import CASES, ROOT, armed, assert_share, printed, scenario, ship, side, unit

THREE_WAYS = CASES / "three-ways.toml"
POOLED = ROOT / "experiments" / "games" / "pooled-hits.toml"
PRICED = {"classes.destroyer.points": 2, "classes.cruiser.points": 3}
QUICK = {"runs": 60, "seed": 1}


def game(classes, moves=20, **tables):
    first = next(iter(classes))
    sides = {"blue": side(a=unit(first)), "red": side(b=unit(first, 2000))}
    return scenario(classes=classes, sides=sides, duration=f"{moves} moves", **tables)


def hunter(name, hit, spares, points=10):
    built = armed(hit, to=9000, tags=[name], points=points)
    built["batteries"]["main"]["bands"][0]["against"] = dict.fromkeys(spares, 0)
    return built


def shares(found):
    return {"+".join(f"{count} {name}" for name, count in own.ships.items()): own.share for own in found.fleets}


def verdicts(found):
    return {name: (own.buyers, own.clear) for name, own in found.classes.items()}


def test_classes_that_each_sink_the_next_are_each_bought_by_a_third(weathergage):
    classes = ["--class", "ram", "--class", "raider", "--class", "monitor"]
    done = weathergage("builds", THREE_WAYS, "--budget", 10, *classes, "--json", "--seed", 1)
    fleets = json.loads(done.out)["fleets"]
    assert sorted((own["ships"] for own in fleets), key=str) == [{"monitor": 1}, {"raider": 1}, {"ram": 1}]
    assert [(own["share"], own["payoff"]) for own in fleets] == [pytest.approx((1 / 3, 0.5))] * 3


def test_in_an_uneven_ring_each_share_follows_the_margin_between_the_other_two():
    """In one salvo a hunter's margin over her prey is half her chance to hit."""
    ring = {"a": hunter("a", 1, ["c"]), "b": hunter("b", 0.6, ["a"]), "c": hunter("c", 0.4, ["b"])}
    found = sim.builds(game(ring, moves=1), 10, seed=1)
    assert shares(found) == pytest.approx({"1 a": 0.3, "1 b": 0.2, "1 c": 0.5}, abs=0.02)
    assert found.settled
    assert [own.payoff for own in found.fleets] == pytest.approx([0.5] * 3, abs=0.02)


def test_a_class_that_loses_to_all_is_named_and_leaves_the_rest_as_they_were():
    found = sim.builds(THREE_WAYS, 10, set={"classes.hulk": ship(points=10)}, **QUICK)
    assert shares(found) == pytest.approx(dict.fromkeys(["1 ram", "1 raider", "1 monitor"], 1 / 3))
    assert verdicts(found)["hulk"] == ("nobody", True)
    assert (found.classes["hulk"].contrary.ships, found.classes["hulk"].contrary.payoff) == ({"hulk": 1}, 0)
    assert "Nobody buys Hulk." in printed(found)


def test_a_class_that_beats_all_must_be_bought():
    found = sim.builds(game({"good": armed(0.6, points=5), "poor": armed(0.1, points=5)}), 10, runs=400, seed=1)
    assert shares(found) == {"2 good": 1}
    assert verdicts(found) == {"good": ("everybody", True), "poor": ("nobody", True)}
    assert "One fleet is best: 2 \N{MULTIPLICATION SIGN} Good. Everybody must buy Good." in printed(found)


@pytest.mark.slow
def test_of_two_like_classes_neither_is_said_to_be_needed_or_useless():
    twins = game({"one": armed(0.3, points=1), "other": armed(0.3, points=1)})
    found = [sim.builds(twins, 1, runs=20, seed=seed) for seed in range(20)]
    assert sum(any(own.clear for own in each.classes.values()) for each in found) <= 1


def test_the_better_side_of_the_table_favours_no_fleet():
    """Whoever is blue fires first and never misses."""
    first_shot = {"rules.commit": "ticket", "rules.ticket_order": ["blue", "red"]}
    found = sim.builds(game({"one": armed(points=1), "other": armed(points=1)}), 1, set=first_shot, **QUICK)
    assert [own.payoff for own in (*found.fleets, *found.rivals)] == [0.5, 0.5]


def test_a_mixed_fleet_is_grown_that_no_fleet_beats_by_the_exact_odds():
    found = sim.builds(GAME, 36, [*CLASSES], runs=150, seed=1)
    assert found.fleets_possible is None
    assert max(exact_payoff({name: 36 // points}, found) for name, (points, _) in CLASSES.items()) < 0.49
    assert best_payoff(found) < 0.52
    for rival in found.rivals:
        assert_share(rival.payoff, exact_payoff(rival.ships, found), found.runs)


def test_points_decide_a_battle_if_the_scenario_says_so():
    """One salvo sinks a skiff or takes half of a brig, which leaves the brig the lesser share of her life."""
    classes = {"brig": armed(life=2, points=3), "skiff": armed(damage=0.4, points=1)}
    on_life = sim.builds(game(classes, moves=1), 3, **QUICK)
    on_points = sim.builds(game(classes, moves=1), 3, set={"victory.at_time_limit": "points"}, **QUICK)
    assert (shares(on_life), shares(on_points)) == ({"3 skiff": 1}, {"1 brig": 1})


def test_a_class_dearer_than_the_budget_is_not_bought_and_one_fleet_is_no_choice(caplog):
    found = sim.builds(POOLED, 2, set=PRICED, **QUICK)
    assert (shares(found), verdicts(found)["cruiser"]) == ({"1 destroyer": 1}, ("nobody", True))
    assert all(words in printed(found) for words in ("only one fleet", "Cruiser costs more than the budget"))
    assert not caplog.text


def test_it_keeps_within_its_battles_and_says_so_if_they_were_too_few():
    calls = []
    found = sim.builds(GAME, 28, [*CLASSES], battles=1000, seed=1, progress=lambda *call: calls.append(call))
    assert calls[-1][0] == found.battles <= 1000
    assert sum(own.share for own in found.fleets) == pytest.approx(1)
    assert not found.settled
    assert all(words in printed(found) for words in ("The search did not settle", "Raise `--battles`"))


def test_the_answer_is_the_same_on_more_workers_in_another_order_and_after_a_stop(tmp_path):
    def stop(done, expected):
        if done > whole.battles / 2:
            raise KeyboardInterrupt

    whole = sim.builds(POOLED, 7, ["destroyer", "cruiser"], set=PRICED, workers=1, **QUICK)
    with pytest.raises(KeyboardInterrupt):
        sim.builds(POOLED, 7, set=PRICED, out=tmp_path, progress=stop, **QUICK)
    assert 0 < len(sim.open(tmp_path).runs) < whole.battles
    resumed = sim.builds(POOLED, 7, ["cruiser", "destroyer"], set=PRICED, out=tmp_path, workers=3, **QUICK)
    assert resumed.to_dict() == whole.to_dict() == sim.open(tmp_path).result.to_dict()
    assert len(sim.open(tmp_path).runs) == whole.battles


def test_a_study_file_is_stored_and_reproduced(weathergage, tmp_path):
    study = tmp_path / "study.toml"
    study.write_text(f"question = 'builds'\nscenario = '{THREE_WAYS}'\nbudget = 10\nruns = 20\n", encoding="utf-8")
    assert weathergage("check", study).code == 0
    assert weathergage("builds", study, "--out", tmp_path / "kept").code == 0
    assert "reproduced exactly" in weathergage("reproduce", tmp_path / "kept").out
    assert "other inputs" in weathergage("builds", study, "--budget", 20, "--out", tmp_path / "kept").err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "budget: is missing"),
        (["--budget", 9.5], "budget: 9.5 buys nothing, since the cheapest class, ram, costs 10"),
        (["--budget", -10], "buys nothing"),
        (["--budget", "nan"], "budget: must be a number"),
        (["--budget", "1e9"], "limit of 1,000 units"),
        (["--budget", 10, "--set", "classes.ram.points=0"], "classes.ram.points: the class has no points"),
        (["--budget", 10, "--class", "rams"], "did you mean 'ram'"),
        (["--budget", 10, "--battles", 10], "battles: must be a whole number from 1000"),
    ],
)
def test_bad_input_gets_one_message(weathergage, tmp_path, flags, message):
    done = weathergage("builds", THREE_WAYS, *flags, "--out", tmp_path / "kept")
    assert (done.code, done.out, done.err.count("\n"), [*tmp_path.iterdir()]) == (2, "", 1, [])
    assert message in done.err


@pytest.mark.parametrize("prices", [(7, 5, 3, 2), (4, 4, 4), (Fraction(31, 10), Fraction(17, 10)), (17,)])
def test_the_fleets_on_offer_are_those_with_no_room_for_more_of_what_they_have(prices):
    shop, random = Shop(prices, 17), np.random.default_rng(1)
    full = {
        fleet
        for fleet in product(range(11), repeat=len(prices))
        if any(fleet) and 0 <= 17 - shop.cost(fleet) < min(p for p, count in zip(prices, fleet, strict=True) if count)
    }
    assert sorted(shop.every_fleet(len(full))) == sorted(full)
    assert shop.every_fleet(len(full) - 1) is None
    walk = [shop.all_of(0)]
    for _ in range(3000):
        walk.append(shop.near(walk[-1], random))
    assert {*walk} == full


def test_three_tenths_buy_three_of_a_tenth():
    found = sim.builds(POOLED, 0.3, ["destroyer"], set={"classes.destroyer.points": 0.1}, **QUICK)
    assert shares(found) == {"3 destroyer": 1}


def test_a_search_that_did_not_settle_calls_no_class_needed():
    """The three classes are alike but for their places in the ring, so none is needed more than another."""
    found = sim.builds(CASES / "three-ways.toml", 100, battles=1000, seed=1)
    assert not found.settled
    assert not any(own.clear for own in found.classes.values())
    assert "must buy" not in printed(found)
