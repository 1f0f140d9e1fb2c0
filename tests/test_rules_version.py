"""Results change only with the rules version, and never with the processor."""

import ast
import json

import numpy as np
import pytest
from numpy._core._multiarray_umath import __cpu_dispatch__

import sim
from sim.study.statistics.price_fit import fit_prices
from sim.version import RULES_VERSION
from tests.digests import BUNDLED, digests_of, pinned
from tests.support import DUEL, ROOT, python

# The libraries choose the code of these by the processor.
VARYING = {"exp", "expm1", "log", "log1p", "log2", "log10", "pow", "power", "cbrt", "hypot", "dist", "interp", "dot"}
VARYING |= {f"{prefix}{name}" for prefix in ("", "a", "arc") for name in ("sin", "cos", "tan", "tan2")}


def test_the_digests_are_pinned_to_this_version():
    assert pinned()["rules_version"] == RULES_VERSION, "pin them: python -m tests.digests"


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_scenario_gives_its_pinned_results(name):
    assert digests_of(name) == pinned()["digests"][name], "raise RULES_VERSION, then: python -m tests.digests"


def on_an_old_processor(code):
    done = python(
        "-c",
        code,
        NPY_DISABLE_CPU_FEATURES=" ".join(__cpu_dispatch__),
        GLIBC_TUNABLES="glibc.cpu.hwcaps=-AVX2,-FMA,-FMA4,-AVX512F",
        OPENBLAS_CORETYPE="Nehalem",
    )
    return json.loads(done.stdout)


@pytest.mark.slow
def test_a_processor_without_vector_or_fused_instructions_gives_the_same_digests():
    names = ["coronel", "denmark-strait", "force-z", "dawn-patrol"]
    found = on_an_old_processor(f"import json, tests.digests as d; print(json.dumps([*map(d.digests_of, {names})]))")
    assert found == [pinned()["digests"][name] for name in names]


@pytest.mark.slow
def test_such_a_processor_fits_the_same_prices():
    bigger = {"classes.big": {"base": "gunboat", "life": 2}}
    asked = {"scenario": str(DUEL), "classes": ["gunboat", "big"], "matches": 50, "runs": 10, "seed": 1, "set": bigger}
    found = on_an_old_processor(f"import json, sim; print(json.dumps(sim.price(**{asked}).to_dict()))")
    assert found == sim.price(**asked).to_dict()


def fitted_prices():
    fleets = np.random.default_rng(1).integers(1, 5, (100, 2, 3))
    ours, theirs = (fleets * [1, 2, 3]).sum(axis=-1).T
    return fit_prices(fleets, np.round(ours**3 / (ours**3 + theirs**3), 1), 10).prices.tolist()


@pytest.mark.slow
def test_such_a_processor_moves_a_fit_by_far_less_than_its_last_reported_digit():
    found = on_an_old_processor("from tests.test_rules_version import fitted_prices; print(fitted_prices())")
    assert found == pytest.approx(fitted_prices(), rel=1e-13, abs=0)


def test_nothing_that_lays_out_or_fights_a_battle_uses_arithmetic_that_varies():
    found, folders = [], [ROOT / "sim" / name for name in ("core", "families", "engine")]
    assert all(folder.is_dir() for folder in folders)
    for path in (path for folder in folders for path in folder.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") in ("math", "np"):
                found += [(path.name, node.attr)] * (node.attr in VARYING)
            elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow):
                # Numba multiplies out a whole power, and powers of two are exact.
                base, power = ast.unparse(node.left), ast.unparse(node.right)
                is_exact = power in ("2", "4", "count", "self.dice") or base in ("2", "2.0")
                found += [(path.name, ast.unparse(node))] * (not is_exact)
    assert not found
