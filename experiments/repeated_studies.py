"""Repeats studies whose truth is known, and counts misses and false alarms: python experiments/repeated_studies.py"""

import re
import sys
from statistics import fmean

import numpy as np
from rich.text import Text

import sim
from sim.report.results import report_on
from sim.study.statistics.games import Game

HIT = "classes.gunboat.batteries.main.bands.0.hit"
DUEL = sim.load("tests/cases/duel.toml")
# With no draws, a duel of equals is even at any hit chance, though the hit chance stirs every battle.
EVEN_DUEL = sim.load(DUEL, set={"rules.commit": "ticket"})


def gunboat(hit):
    battery = {"mounts": 1, "bands": [{"to": 4000, "hit": hit, "damage": 1}]}
    return {"life": 1, "max_speed": 12, "batteries": {"main": battery}}


def says(result, pattern):
    return any(re.search(pattern, piece.plain) for piece in report_on(result) if isinstance(piece, Text))


def coverage(studies, truth):
    """Each study is a table of intervals. A miss counts only if its interval is not marked as unsure."""
    held = np.array([[own[n].low - 1e-9 <= truth[n] <= own[n].high + 1e-9 for n in truth] for own in studies])
    marked = np.array([[own[name].unsure for name in truth] for own in studies])
    fair = (held | marked).mean(axis=0)
    return (
        f"worst figure {fair.min():.1%} ({[*truth][fair.argmin()]}), or {held.mean(axis=0).min():.1%} ignoring marks; "
        f"{marked.mean():.0%} marked"
    )


def run():
    truth = {name: own.mean for name, own in sim.run("coronel", 100_000, seed=10**6).metrics.items()}
    studies = [sim.run("coronel", 200, seed=seed).metrics for seed in range(300)]
    for name in ("british.points", "german.dresden.hits_taken"):
        yield f"{name}: {coverage(studies, {name: truth[name]})}"
    yield coverage(studies, truth)


def compare():
    def differences(runs, seed):
        return (
            sim.compare("coronel", runs, changes={"sides.british.skill": "crack"}, seed=seed).variants["with"].metrics
        )

    truth = {name: own.diff for name, own in differences(40_000, 10**6).items()}
    yield coverage([differences(200, seed) for seed in range(200)], truth)
    idle = sim.load(
        EVEN_DUEL, set={f"variants.v{n}": {"classes": {"gunboat": gunboat(0.4 + n / 25)}} for n in range(12)}
    )
    found = [sim.compare(idle, 400, variant=[f"v{n}" for n in range(12)], seed=seed) for seed in range(200)]
    yield f"any verdict, of 12 idle what-ifs: {fmean(says(own, 'rises by|falls by') for own in found):.1%}"


def sweep():
    idle = ["classes.gunboat.max_speed=1..30:10", "weather.sea_state=0..9"]
    found = [sim.sweep(DUEL, idle, 100, dice="independent", seed=seed) for seed in range(100)]
    yield f"the favourite changes: {fmean(says(own, 'favourite changes') for own in found):.1%}"
    yield f"the range is not put down to chance: {fmean(not says(own, 'may be chance') for own in found):.1%}"


def balance():
    """One shot a side, so red is lost as often as a shot hits. The target is met in only 4 battles of the 400."""
    aim = {"measure": "red.bravo.hits_taken", "target": 0.01, "runs": 400, "set": {"duration": "1 move"}}
    found = [sim.balance(DUEL, f"{HIT}=0..0.2", seed=seed, **aim) for seed in range(200)]
    held = [own.value is not None and own.low <= 0.01 <= own.high for own in found]
    yield f"held {fmean(held):.1%}; {fmean(own.unsure for own in found):.0%} marked"


def sensitivity():
    idle = [f"{HIT}=0.1..0.9", "classes.gunboat.life=1..3", "weather.sea_state=0..9"]
    found = [sim.sensitivity(EVEN_DUEL, idle, samples=32, runs=20, seed=seed) for seed in range(100)]
    yield f"a factor is said to matter: {fmean(says(own, 'matters? most') for own in found):.1%}"


def tactics():
    """Tables of 15 plans a side, all alike, each pair on dice of its own: the worst case for picking a best."""
    random = np.random.default_rng(1)
    games = [Game(p, p * (1 - p), 500, 0, 1) for p in random.binomial(500, 0.5, (200, 15, 15)) / 500]
    yield f"a side is favoured: {fmean(own.assured() > 0.5 or own.reversed().assured() > -0.5 for own in games):.1%}"
    yield f"a plan is never worth taking: {fmean(any(map(own.is_dominated, range(15))) for own in games):.1%}"


def price():
    classes = {f"classes.like{n}": gunboat(0.3) | {"life": 3} for n in range(6)}
    like = sim.load(DUEL, set=classes)
    names = [path.removeprefix("classes.") for path in classes]
    found = [sim.price(like, names, ships=4, matches=150, runs=10, seed=seed) for seed in range(60)]
    yield f"held {fmean(at.low <= 100 <= at.high for own in found for at in own.classes.values()):.1%}"
    yield f"like classes are told apart: {fmean(says(own, 'Fair prices run') for own in found):.1%}"
    yield f"their prices fail their test: {fmean(own.fairness.verdict == 'unfair' for own in found):.1%}"


def unknowns():
    """A duel lasts 30 s / (2h - h^2), which is very skewed over these hit chances."""
    low, high = 0.02, 0.9
    hits = np.linspace(low, high, 100_001)
    truth = {"duration_s": np.mean(30 / (2 * hits - hits**2)), "blue.lost": np.mean(1 / (2 - hits))}
    guess = {"variant": [], "unknowns": {HIT: f"{low}..{high}"}, "worlds": 30}
    yield coverage([sim.compare(DUEL, 50, seed=seed, **guess).doubt.baseline.metrics for seed in range(200)], truth)


for study in (run, compare, sweep, balance, sensitivity, tactics, price, unknowns):
    if study.__name__ in sys.argv[1:] or not sys.argv[1:]:
        for line in study():
            print(f"{study.__name__}: {line}", flush=True)
