import json
import math

import numpy as np
import pytest

import sim
from sim.study.designs.fleets import Market
from sim.study.statistics.price_fit import fit_prices
from tests.support import DUEL, armed, scenario, side, unit


def lanchester(**guns_and_life):
    """Everyone is in reach of everyone, and fire slackens with damage, as the square law assumes."""
    classes = {name: armed(0.3, to=30_000, mounts=guns, life=life) for name, (guns, life) in guns_and_life.items()}
    first = next(iter(classes))
    sides = {"blue": side(a=unit(first)), "red": side(b=unit(first, 10_000))}
    return scenario(classes=classes, sides=sides, duration=600, rules={"fire": "table", "degrade": "proportional"})


def market(*prices, ships=8, unarmed=0):
    """The last classes are the `unarmed`."""
    return Market(np.array(prices), ships, np.ones(len(prices), int), np.arange(len(prices)) < len(prices) - unarmed)


def test_prices_follow_the_square_law():
    """A fleet's strength is its guns times its life, so a ship is worth the square root of her own."""
    classes = {"small": (2, 20), "middling": (4, 40), "large": (6, 60)}
    found = sim.price(lanchester(**classes), list(classes), matches=200, runs=10, seed=1)
    worth = np.array([math.sqrt(guns * life) for guns, life in classes.values()])

    assert [at.points for at in found.classes.values()] == pytest.approx(100 * worth / worth.mean(), rel=0.03)
    assert found.held_out.error < 1.5 * found.held_out.dice_error < found.held_out.error_by_count
    assert (found.fairness.verdict, found.fairness.cycle, found.warnings) == ("fair", [], [])


def test_twice_the_guns_are_worth_root_two():
    classes = {"plain": (2, 30), "heavy": (4, 30)}
    plain, heavy = sim.price(lanchester(**classes), list(classes), matches=150, runs=10, seed=1).classes.values()
    assert heavy.points / plain.points == pytest.approx(math.sqrt(2), rel=0.05)


def test_intervals_cover_at_their_stated_rate():
    random, prices, covered = np.random.default_rng(1), np.array([0.5, 1.0, 1.5]), []
    fleets = market(*prices).matches_to_fit(random, 600, 0.3)
    for _ in range(100):
        matches = fleets[random.choice(len(fleets), 150)]
        first, second = (matches @ prices).T
        fit = fit_prices(matches, random.binomial(20, first**5 / (first**5 + second**5)) / 20, 20)
        covered.append(abs(fit.prices - prices) <= fit.margins)
    assert 0.92 <= np.mean(covered) <= 0.985


def test_fleets_that_never_meet_get_no_confident_price():
    apart = {"sides.red.units.b.position": [90_000, 0], "duration": 1}
    found = sim.price(lanchester(one=(1, 1), two=(2, 2)), ["one", "two"], matches=50, runs=2, seed=1, set=apart)
    assert [(at.low, at.high) for at in found.classes.values()] == [(0, 200)] * 2
    assert "mean nothing" in found.warnings[0]
    assert found.fairness.verdict == "unsure"


def test_equal_cost_buys_as_many_boats_as_the_prices_say():
    boats_and_battleships = market(1.0, 40.0)
    duels = [*boats_and_battleships.even_duels(np.random.default_rng(1), 10)]
    assert len(duels) == 10
    assert [boats / battleships for boats, battleships in np.sum(duels, axis=1)] == pytest.approx([40] * 10, rel=0.021)


def test_mixed_fleets_are_unlike_mixed_and_of_equal_cost():
    prices, random = market(1.0, 2.7, 6.1, 23.0), np.random.default_rng(1)
    for first, second in (prices.even_mixture(random) for _ in range(30)):
        assert first @ prices.prices == pytest.approx(second @ prices.prices, rel=0.021)
        assert min(map(np.count_nonzero, (first, second))) > 1
        assert (first != second).any()


def test_an_unarmed_class_never_sails_alone_and_a_worthless_one_is_kept_within_bounds():
    matches = market(1.0, 0.001, 1.0, unarmed=1).matches_to_fit(np.random.default_rng(1), 200, 0.3)
    assert matches[..., :2].sum(axis=-1).min() > 0
    assert matches.max(axis=(0, 1))[1:].tolist() == [16 * 8, 8 // 4]


def test_a_study_resumes_to_the_same_findings_on_any_number_of_workers(tmp_path):
    asked = {"scenario": lanchester(one=(1, 3), two=(2, 6)), "matches": 50, "runs": 2, "seed": 1}

    def stop_in_the_test(done, _):
        if done > 80:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sim.price(**asked, out=tmp_path, workers=1, progress=stop_in_the_test)
    resumed, stored = sim.price(**asked, out=tmp_path, workers=2), sim.open(tmp_path)
    assert resumed.to_dict() == sim.price(**asked, workers=1).to_dict()
    assert (stored.result.fairness, len(stored.runs)) == (resumed.fairness, resumed.battles)


def test_the_command_prices_catalogue_classes_and_keeps_their_total(weathergage):
    flags = ["--class", "monmouth", "--class", "bremen", "--matches", 50, "--runs", 4, "--set", "rules.fire=table"]
    found = json.loads(weathergage("price", "coronel", *flags, "--seed", 1, "--json").out)
    armoured, light = found["classes"].values()
    assert armoured["low"] > light["high"]
    assert armoured["points"] + light["points"] == pytest.approx(armoured["current"] + light["current"], rel=1e-3)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "at least two"),
        ({"classes": ["gunboat", "monmuth"]}, "did you mean 'monmouth'"),
        ({"classes": ["gunboat", "monmouth"], "measure": "blue.alpha.life"}, "about a unit"),
        ({"classes": ["gunboat", "monmouth"], "matches": 10}, "matches"),
        ({"classes": ["gunboat", "field"], "set": {"classes.field": {"kind": "airfield"}}}, "is an airfield"),
        ({"classes": ["gunboat", "sbd"]}, "needs a `life`"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(sim.InputError, match=message):
        sim.price(DUEL, **arguments)
