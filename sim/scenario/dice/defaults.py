"""What a dice game may leave unsaid."""

from typing import Any

from sim.scenario.reading.files import Table
from sim.scenario.schema.ruleset import Ruleset

USUAL_ROUNDS = 100


def with_usual_parts(table: Table, rules: Ruleset) -> Table:
    """A class that lists no batteries has one for each attack. With no map, a battle needs no time limit."""
    if not rules.attacks:
        return table
    classes = {name: _armed(built, rules) for name, built in table["classes"].items()}
    return ({} if rules.map else {"duration": f"{USUAL_ROUNDS} moves"}) | table | {"classes": classes}


def _armed(built: Table, rules: Ruleset) -> Table:
    batteries = built.get("batteries", {name: {} for name in rules.attacks if not rules.map})
    if not isinstance(batteries, dict):
        return built
    return built | {"batteries": {name: _battery(name, own, rules) for name, own in batteries.items()}}


def _battery(name: str, battery: Any, rules: Ruleset) -> Any:
    """It makes the attack of its own name, or the only one."""
    if not isinstance(battery, dict):
        return battery
    attack = next(iter(rules.attacks)) if len(rules.attacks) == 1 else name
    if isinstance(bands := battery.get("bands"), list):
        battery = battery | {"bands": [{"values": {}} | own if isinstance(own, dict) else own for own in bands]}
    return {"attack": attack, "mounts": 1} | battery
