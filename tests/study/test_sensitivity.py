import json
import math

import numpy as np
import pytest

import sim
from sim.study.statistics.sobol import saltelli_design, sobol_indices
from tests.support import DUEL, armed, one_on_one

# Ishigami's function, with a = 7 and b = 0.1: the variances due to x1, to x2, and to x1 with x3.
V1, V2, V13 = (1 + 0.1 * math.pi**4 / 5) ** 2 / 2, 49 / 8, 0.01 * math.pi**8 * (1 / 18 - 1 / 50)
ISHIGAMI = np.array([V1, V2, 0, V1 + V13, V2, V13]) / (V1 + V2 + V13)
HIT = "classes.{}.batteries.main.bands.0.hit"


def ishigami(samples, noise, seed):
    x1, x2, x3 = np.moveaxis(math.pi * (2 * saltelli_design(3, samples, seed) - 1), -1, 0)
    exact = np.sin(x1) * (1 + 0.1 * x3**4) + 7 * np.sin(x2) ** 2
    return sobol_indices(exact[..., None] + np.random.default_rng(seed).normal(0, noise, (*exact.shape, 2)), seed)


@pytest.mark.parametrize(("noise", "tolerance"), [(0, 0.02), (3.7, 0.05)])
def test_indices_match_ishigami_even_under_noise_as_large_as_the_signal(noise, tolerance):
    found = ishigami(8192, noise, seed=1)
    assert [index.share for index in (*found.first, *found.total)] == pytest.approx(ISHIGAMI, abs=tolerance)
    assert found.variance == pytest.approx(V1 + V2 + V13, rel=tolerance)


def test_intervals_cover_at_their_stated_rate():
    covered = [
        index.low <= exact <= index.high
        for found in (ishigami(128, 2, seed) for seed in range(40))
        for index, exact in zip((*found.first, *found.total), ISHIGAMI, strict=True)
    ]
    assert np.mean(covered) >= 0.93


def test_a_duel_has_the_indices_of_its_closed_form():
    shares = (np.arange(400) + 0.5) / 400
    blue, red = np.meshgrid(0.1 + 0.8 * shares, 0.2 + 0.3 * shares, indexing="ij")
    wins = blue * (1 - red) / (1 - (1 - blue) * (1 - red))
    alone = {"blue": wins.mean(axis=1).var() / wins.var(), "red": wins.mean(axis=0).var() / wins.var()}
    factors = {
        "idle": {"path": "classes.first.max_speed", "values": [10, 20]},
        "red": {"path": HIT.format("second"), "low": 0.2, "high": 0.5},
        "blue": {"path": HIT.format("first"), "low": 0.1, "high": 0.9},
    }
    found = sim.sensitivity(one_on_one(armed(), armed()), factors, samples=128, runs=200, seed=1)

    assert list(found.factors) == ["blue", "red", "idle"]
    for name, other in (("blue", "red"), ("red", "blue")):
        assert found.factors[name].first.share == pytest.approx(alone[name], abs=0.08)
        assert found.factors[name].total.share == pytest.approx(1 - alone[other], abs=0.08)
    assert found.factors["idle"].total.high == 0
    assert found.factor_variance == pytest.approx(wins.var(), rel=0.1)
    assert found.dice_variance == pytest.approx((wins * (1 - wins)).mean(), rel=0.03)


def test_dice_alone_are_no_effect():
    found = sim.sensitivity(DUEL, ["classes.gunboat.max_speed=10..20"], samples=16, seed=1)
    assert "No effect stands clear" in found.warnings[0]
    assert found.factors["classes.gunboat.max_speed"].total.low == 0


def test_a_study_file_explains_a_metric_and_warns_of_a_small_budget(weathergage, tmp_path):
    study = tmp_path / "study.toml"
    study.write_text(
        f"question = 'sensitivity'\nscenario = '{DUEL}'\nmeasure = 'duration_s'\nseed = 1\n"
        "factors.life = { path = 'classes.gunboat.life', low = 1, high = 9 }"
    )
    found = json.loads(weathergage("sensitivity", study, "--samples", 16, "--json").out)
    assert found["factors"]["life"]["total"]["share"] > 0.6
    assert "Too few battles" in found["warnings"][0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({"samples": 100}, "power of two"), ({"runs": 1}, "runs"), ({"measure": "blue.hist"}, "blue.hits")],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(sim.InputError, match=message):
        sim.sensitivity(DUEL, ["classes.gunboat.life=1..3"], **arguments)
