"""Faults in a ruleset's attacks, and in the classes that are to make them."""

import math
from contextlib import suppress

from sim.families.pools.keys import Attack, Roll
from sim.scenario.dice.casualties import RULES
from sim.scenario.dice.charts import Charts
from sim.scenario.dice.mechanisms import mechanism_of
from sim.scenario.dice.profiles import as_word, kinds_in
from sim.scenario.dice.rolls import FAILURES, SUCCESSES, Thrower
from sim.scenario.dice.sources import BUILT_IN, OF_THE_SHOT, value_names
from sim.scenario.schema.classes import UnitClass
from sim.scenario.schema.ruleset import Ruleset
from sim.scenario.schema.scenario import Scenario
from sim.values import limits
from sim.values.errors import BadKeyError, KeyPath, shown, unknown
from sim.values.faces import faces_in
from sim.values.formulas import Exact, reckoner


def check_attacks(rules: Ruleset, within: KeyPath) -> None:
    """What can be told with no classes at hand."""
    if not (rules.map or rules.attacks):
        raise BadKeyError((*within, "map"), "is false, and bands need ranges; say how units fight in `attacks`")
    if not rules.attacks:
        return
    if rules.combat.criticals:
        raise BadKeyError(
            (*within, "combat", "criticals"), "cannot go with `attacks`; give the attack a roll with `rows`"
        )
    for place, modifier in enumerate(rules.combat.modifiers):
        if modifier.times != 1:
            raise BadKeyError((*within, "combat", "modifiers", place, "times"), "cannot go with `attacks`; use `add`")
    for name, attack in rules.attacks.items():
        try:
            _check_attack(attack, rules)
        except BadKeyError as error:
            raise BadKeyError((*within, "attacks", name, *error.path), error.problem) from None


def check_class_can_attack(name: str, built: UnitClass, rules: Ruleset) -> None:
    if rules.attacks and built.life is None:
        raise BadKeyError(("classes", name, "life"), "is missing, and a game of `attacks` needs it; add it")
    if rules.attacks and (built.life or 0) > limits.POINTS_OF_LIFE:
        raise BadKeyError(("classes", name, "life"), f"is past the limit of {limits.POINTS_OF_LIFE:,} for `attacks`")
    for battery_name, battery in built.batteries.items():
        within = ("classes", name, "batteries", battery_name)
        if battery.attack is None and any(band.hit is None and band.needs is None for band in battery.bands):
            raise BadKeyError(
                (*within, "bands"), "has only `values`, which need `rules.attacks`; give `hit` or `needs`"
            )
        if rules.attacks and battery.attack not in rules.attacks:
            raise BadKeyError((*within, "attack"), unknown("attack", battery.attack, rules.attacks))
        if battery.attack is not None and not rules.attacks:
            raise BadKeyError((*within, "attack"), "needs `rules.attacks`, and these rules have none")
        if rules.attacks and rules.map and not (battery.bands or battery.gun):
            raise BadKeyError((*within, "bands"), "is missing; give its ranges, or set `rules.map = false`")


def check_dice(scenario: Scenario) -> None:
    rules = scenario.rules
    if not rules.attacks:
        return
    values, kinds = value_names(scenario), kinds_in(scenario)
    for name, attack in rules.attacks.items():
        within = ("rules", "attacks", name)
        for roll_name, roll in attack.rolls.items():
            for taken in sorted({*roll.names_given(roll_name)} & values):
                raise BadKeyError(
                    (*within, "rolls", roll_name), f"gives {taken!r}, which is also in `values`; rename one"
                )
    for name in sorted(values & {*BUILT_IN}):
        raise BadKeyError(
            ("rules", "attacks"), f"{name!r} has a meaning of its own in a formula; rename it in `values`"
        )
    for name, side in scenario.sides.items():
        for place, own in enumerate(side.casualties):
            if as_word(own.of) not in (known := sorted({*kinds, *RULES})):
                raise BadKeyError(("sides", name, "casualties", place), unknown("class, tag or unit", own.of, known))
    entries = [len(side.units) for side in scenario.sides.values()]
    if (pairs := sum(entries) ** 2 - sum(own**2 for own in entries)) > limits.PAIRS_OF_ENTRIES:
        problem = f"{pairs:,} pairs of enemies is past the limit of {limits.PAIRS_OF_ENTRIES:,} for `attacks`"
        raise BadKeyError(("sides",), f"{problem}; give like units one entry, with a `count`")
    turns = Charts(scenario).turns
    if 2 * len(turns) * sum(phase in ("fire", "melee") for phase in rules.sequence) > limits.TURNS_IN_MOVE:
        raise BadKeyError(
            ("rules", "attacks"), f"has {len(turns):,} different initiatives, which is too many; use fewer"
        )


def _check_attack(attack: Attack, rules: Ruleset) -> None:
    mechanism, given = mechanism_of(attack, rules.dice), {*BUILT_IN}
    for thrower in mechanism.throwers:
        try:
            _check_roll(thrower)
            for name in thrower.roll.names_given(thrower.name):
                if name in given:
                    raise BadKeyError((), f"gives {name!r}, which already has a meaning; rename it")
                given.add(name)
        except BadKeyError as error:
            raise BadKeyError(("rolls", thrower.name, *error.path), error.problem) from None
    for key in ("when", "initiative", "first_strike"):
        for name in sorted(reckoner(getattr(attack, key)).names):
            is_aimed = name.startswith("target.") or name in OF_THE_SHOT
            if name.partition(".")[0] in mechanism.givers or (is_aimed and key != "when"):
                raise BadKeyError((key,), f"is settled before {name!r} is known; leave that out")


def _check_roll(thrower: Thrower) -> None:
    roll = thrower.roll
    if thrower.places and roll.rerolls is not None:
        raise BadKeyError(
            ("rerolls",), f"cannot go with `{thrower.name}.{thrower.places[0]}`; roll them all again, or none"
        )
    _check_rows(roll)
    if roll.faces is not None:
        return
    die = thrower.die({})
    if (has_symbols := any(isinstance(face, str) for face in die)) and not roll.scores:
        raise BadKeyError(("scores",), "is missing, and the die has symbols; say what each scores")
    named: dict[KeyPath, str] = {("scores", own): own for own in roll.scores}
    named |= {("also", name, own): own for name, scores in roll.also.items() for own in scores}
    named |= {(key,): own for key in ("reroll", "explodes") if (own := getattr(roll, key))}
    if roll.reroll in (FAILURES, SUCCESSES):
        del named["reroll",]
    for path, text in named.items():
        faces, is_modified = (
            faces_in(text),
            roll.add and path[0] in ("scores", "also") and not faces_in(text).is_natural,
        )
        is_on_die = any(map(faces.holds, die)) and faces.symbols <= die.keys()
        if not (is_on_die or (is_modified and not faces.symbols)):
            shown_faces = ", ".join(map(str, die)) if len(die) <= 12 or has_symbols else f"{min(die)} to {max(die)}"
            raise BadKeyError(path, f"{shown(text)} is no face of the die, which has {shown_faces}")
    if roll.explodes and roll.explosions is None and all(map(faces_in(roll.explodes).holds, die)):
        raise BadKeyError(
            ("explodes",), "every face explodes, so it never ends; name fewer faces, or give `explosions`"
        )
    if roll.rows and roll.is_summed and not roll.explodes:
        with suppress(KeyError):  # The number of dice may depend on the battle.
            _check_covers(roll, *(reckoner(roll.dice).value({}) * int(end(die)) for end in (min, max)))


def _check_rows(roll: Roll) -> None:
    for row in roll.rows:
        if faces_in(row).symbols or faces_in(row).is_natural:
            raise BadKeyError(("rows", row), "must be totals, such as '7', '2-4' or '10+'")
    reached = None
    for low, high, row in sorted((*span, own) for own in roll.rows for span in faces_in(own).spans):
        if reached is not None and low > reached + 1:
            raise BadKeyError(("rows", row), f"leaves a gap: no row has {reached + 1:g}")
        reached = high


def _check_covers(roll: Roll, least: Exact, most: Exact) -> None:
    """With a modifier that depends on the battle, the unmodified totals."""
    added = 0.0 if reckoner(roll.add).names else float(reckoner(roll.add).value({}) * reckoner(roll.dice).value({}))
    for total in (math.floor(least + added), math.floor(most + added)):
        if not any(faces_in(row).holds(total) for row in roll.rows):
            raise BadKeyError(("rows",), f"leaves a gap: no row has {total}, which the dice can throw")
