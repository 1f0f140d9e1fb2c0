"""Why a key can have no effect on a battle. Each reason ends the sentence "`KEY` does nothing ...", or is None.

A reason is given only where it is certain. tests/scenario/test_idle.py fights each, to see that no result changes.
"""

from sim.scenario.cautions.idle.classes import why_class_idle
from sim.scenario.cautions.idle.constants import why_constant_idle
from sim.scenario.cautions.idle.dice import why_idle_by_attacks, why_idle_without_attacks
from sim.scenario.cautions.idle.forces import why_side_idle
from sim.scenario.cautions.idle.rules import why_rule_idle, why_rule_unused
from sim.scenario.cautions.idle.setting import why_victory_idle, why_weather_idle
from sim.scenario.cautions.prospects import Prospects
from sim.values.errors import KeyPath


def why_idle(battle: Prospects, path: KeyPath) -> str | None:
    """Raises `LookupError` if the reason would turn on an entry that the scenario lacks."""
    if battle.rules.attacks:  # The other reasons take fire to go by bands or by ballistics.
        return why_idle_by_attacks(battle, path)
    if reason := why_idle_without_attacks(path):
        return reason
    match path:
        case ("rules", "constants", str(name)):
            return why_rule_idle(battle.rules, path[1:]) or why_constant_idle(battle, name)
        case ("rules", *_):
            return why_rule_idle(battle.rules, path[1:]) or why_rule_unused(battle, path[1:])
        case ("classes", str(name), *_):
            return why_class_idle(battle, name, path[2:])
        case ("sides", str(side), *_):
            return why_side_idle(battle, side, path[2:])
        case ("weather", *_):
            return why_weather_idle(battle, path[1:])
        case ("victory", *_):
            return why_victory_idle(battle, path[1:])
        case ("postponed",) if not battle.scenario.start:
            return "without a `start`"
        case ("land", str(name), key, *_) if key != "present" and battle.is_strict:
            return None if battle.scenario.land[name].present else f"while `land.{name}.present` is false"
        case ("year",) if battle.is_table and battle.is_strict:
            return "under table fire, which goes by each class's own year"
    return None
