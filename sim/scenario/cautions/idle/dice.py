"""Keys that do nothing in a game of attacks, or that only such a game reads."""

from sim.families.pools.keys import Attack
from sim.scenario.cautions.prospects import Prospects
from sim.scenario.dice.mechanisms import mechanism_of
from sim.scenario.schema.ruleset import Ruleset
from sim.values.errors import KeyPath
from sim.values.formulas import reckoner

NO_MAP = "in a game with no map"
BY_ATTACKS = "in a game of `rules.attacks`, whose formulas decide what a shot does"
_OF_THE_MAP = {"position", "heading", "speed", "max_speed", "preferred_range", "open_fire_at", "targeting", "route"}
_OF_THE_MAP |= {"visibility", "tactical_diameter", "pace", "max_pace"}


def why_idle_without_attacks(path: KeyPath) -> str | None:
    match path:
        case ("rules", "dice" | "values" | "casualties", *_) | ("sides", _, "values" | "casualties", *_):
            return "without `rules.attacks`"
        case ("classes", _, "values" | "states" | "absorbs", *_) | ("sides", _, "units", _, "values", *_):
            return "without `rules.attacks`"
    return None


def why_idle_by_attacks(battle: Prospects, path: KeyPath) -> str | None:
    rules = battle.rules
    match path:
        case (*_, "values", str(name)) if name not in _names_read(rules):
            return f"when no formula of `rules.attacks` reads {name!r}"
        case ("rules", "dice", str(name), *_) if all(
            roll.die != name for own in rules.attacks.values() for roll in own.rolls.values()
        ):
            return f"when no roll has `die = {name!r}`"
        case ("rules", "combat", "modifiers", *_) if "modifier" not in _names_read(rules):
            return "when no formula of `rules.attacks` reads 'modifier'"
        case (
            "classes",
            _,
            "batteries",
            _,
            "bands",
            _,
            "hit" | "needs" | "damage" | "against" | "disable" | "disorder",
            *_,
        ):
            return BY_ATTACKS
        case ("classes", _, "armour_class" | "save") | ("sides", _, "accuracy") | ("sides", _, _, _, "accuracy"):
            return BY_ATTACKS
        case ("sides", _, "target") | ("sides", _, _, _, "target") if not rules.map and all(
            own.pooled for own in rules.attacks.values()
        ):
            return "when all hits are `pooled`, and the enemy chooses his casualties"
        case ("classes" | "sides", _, key, *_) | ("weather", key, *_) if key in _OF_THE_MAP and not rules.map:
            return NO_MAP
        case ("sides", _, "units", _, key, *_) if key in _OF_THE_MAP and not rules.map:
            return NO_MAP
    return None


def _names_read(rules: Ruleset) -> set[str]:
    """Without the `target.`, `own.` or `enemy.` before them."""
    return {name.rpartition(".")[2] for attack in rules.attacks.values() for name in _read_by(attack, rules)}


def _read_by(attack: Attack, rules: Ruleset) -> set[str]:
    timing = (name for own in (attack.when, attack.initiative, attack.first_strike) for name in reckoner(own).names)
    return {*timing, *mechanism_of(attack, rules.dice).inputs}
