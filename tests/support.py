"""Short ways to write a scenario and to read a result."""

import math
import os
import subprocess
import sys
from pathlib import Path

from rich.console import Console

import sim
from sim.report.results import report_on

ROOT = Path(__file__).parents[1]
CASES = Path(__file__).parent / "cases"
DUEL = CASES / "duel.toml"
YARDS_IN_NAUTICAL_MILE = 1852 / 0.9144


def scenario(**tables):
    """A table-fire scenario of an hour, unless `tables` says otherwise."""
    return sim.load(CASES / "blank.toml", set={"duration": 60, "rules.fire": "table"} | tables)


def ship(life=1, max_speed=12, **keys):
    return {"life": life, "max_speed": max_speed, **keys}


def armed(hit=1.0, damage=1, to=4000, mounts=1, disable=0, rounds_per_gun=None, **keys):
    battery = {"mounts": mounts, "bands": [{"to": to, "hit": hit, "damage": damage, "disable": disable}]}
    if rounds_per_gun is not None:
        battery["rounds_per_gun"] = rounds_per_gun
    return ship(batteries={"main": battery}, **keys)


def unit(class_name, east=0, north=0, **keys):
    return {"class": class_name, "position": [east, north], **keys}


def side(doctrine="hold", **units):
    return {"doctrine": doctrine, "units": units}


def one_on_one(blue, red, apart=2000, blue_keys=None, red_keys=None, **tables):
    """`blue.a` at the origin and `red.b` due east, of the classes given, both heading north."""
    sides = {"blue": side(a=unit("first", **blue_keys or {})), "red": side(b=unit("second", apart, **red_keys or {}))}
    return scenario(classes={"first": blue, "second": red}, sides=sides, **tables)


def track_of(replay, name, column):
    return [row[column] for row in replay.track if row["unit"] == name]


def events_of(replay, kind):
    return [event for event in replay.events if event["event"] == kind]


def margin_of(estimate):
    """Half the width of its 95% interval."""
    return (estimate.high - estimate.low) / 2


def assert_share(measured, exact, trials):
    """Within four standard errors, and so exactly right if the true share is 0 or 1."""
    assert abs(measured - exact) <= 4 * math.sqrt(exact * (1 - exact) / trials) + 1e-12, (measured, exact)


def assert_odds(batch, **exact):
    for outcome, odds in batch.outcomes.items():
        assert_share(odds.p, exact.get(outcome, 0), batch.runs)


def assert_a_halved_move_changes_a_tenth_at_most(source, runs, metrics):
    """Beyond the 95% margin of the difference, which matters only for the rarest figures."""
    usual, fine = (sim.run(source, runs, seed=1, set={"rules.tick": own, "rules.move": own}) for own in (0.5, 0.25))
    assert metrics
    for metric in metrics:
        before, after = usual.metrics[metric], fine.metrics[metric]
        noise = math.hypot(margin_of(before), margin_of(after))
        assert abs(after.mean - before.mean) <= 0.1 * before.mean + noise, (metric, before, after)


def python(*arguments, cwd=ROOT, **environment):
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | environment,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )


TWELVE_INCH = {"calibre": 12, "shell": 850, "muzzle_velocity": 2725, "max_range": 18_000, "rate": 1.5}
NO_LUCK = {"form_spread": 1e-9, "pace_spread": 1e-9, "magazine_risk": 1e-9}


def warship(gun=TWELVE_INCH, mounts=8, **keys):
    """A dreadnought of 1910, by her particulars."""
    hull = {"type": "battleship", "year": 1910, "displacement": 20_000, "length": 540, "beam": 84, "max_speed": 21}
    return hull | {"batteries": {"main": {"gun": gun, "mounts": mounts}} if mounts else {}} | keys


def shoot(firer=None, target=None, apart=10_000, constants=None, **tables):
    """`blue.a` fires by ballistics for 20 minutes at `red.b`, who is unarmed and cannot sink, unless told otherwise."""
    rules = {"fire": "ballistic", "constants": NO_LUCK | (constants or {})}
    target = warship(mounts=0, life=1e6) if target is None else target
    return one_on_one(firer or warship(), target, apart, **{"rules": rules, "year": 1914, "duration": 20} | tables)


def mean_of(battle, metric, runs=1000):
    return sim.run(battle, runs, seed=1).metrics[metric].mean


def printed(result):
    console = Console(width=1000)
    with console.capture() as capture:
        console.print(*report_on(result), sep="\n")
    return capture.get()
