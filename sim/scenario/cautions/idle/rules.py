"""Keys of a ruleset that do nothing: by the ruleset's own other keys, or in one battle."""

from sim.families.constants import declared_constants
from sim.scenario.cautions.idle.reasons import BALLISTIC_ONLY, HOLDS_ON, NO_NEEDS, no_phase, why_disorder_idle
from sim.scenario.cautions.prospects import Prospects
from sim.scenario.reading.kept import retired_constants
from sim.scenario.schema.ruleset import Ruleset
from sim.values.errors import KeyPath

_PACES = ("step", "step_speed", "faster", "slower", "least", "stops_from")
_KEYS_OF_LAW = {
    "rate": ("gain", "loss", "backing", "turn_loss", "turn_speed"),
    "signal": ("first_fraction", "fraction"),
    "steps": (*_PACES, "reverses"),
    "dice": (*_PACES, "charge", "stumbles_on"),
}
_PHASE_OF_MORALE_KEY = {"retreat": "rout", "cost_to_rally": "command"} | dict.fromkeys(
    ("roll", "succeeds", "needs", "routs_at", "contagion", "rout_moves"), "morale"
)
_BALLISTIC = ("hulls", "torpedoes", "gunnery", "air", "illumination", "smoke")


def why_rule_idle(rules: Ruleset, path: KeyPath) -> str | None:
    """Whatever the scenario."""
    ground, combat = rules.ground, rules.combat
    match path:
        case ("constants", str(name)) if name in retired_constants():
            return f"now that the model no longer uses it: {retired_constants()[name]}"
        case ("constants", str(name)) if rules.fire == "table" and declared_constants()[name].family in _BALLISTIC:
            return BALLISTIC_ONLY
        case ("momentum", "stumbles_on") if rules.momentum.law == "dice" and not rules.momentum.charge:
            return "without a `momentum.charge`"
        case ("momentum", str(key)):
            return why_law_ignores(rules, key)
        case ("ground", "turns" | "whim") if ground.grid == "open":
            return "without a `ground.grid` of squares or hexes"
        case ("ground", "cell") if ground.grid == "open" and rules.momentum.step:
            return "without a `ground.grid` of squares or hexes"
        case ("ground", "diagonal") if ground.grid != "squares":
            return "without a `ground.grid` of squares"
        case ("ground", "collisions", "damage" | "within") if not ground.collisions.chance:
            return "without a `ground.collisions.chance`"
        case ("first",) if rules.first and rules.movement != "alternate" and rules.ticket_order != "initiative":
            return 'without `movement = "alternate"` or `ticket_order = "initiative"`'
        case ("morale", str(key)) if key in _PHASE_OF_MORALE_KEY and _PHASE_OF_MORALE_KEY[key] not in rules.sequence:
            return no_phase(_PHASE_OF_MORALE_KEY[key])
        case ("couriers", *_) if "command" not in rules.sequence:
            return no_phase("command")
        case ("couriers", str(key)) if key != "present" and not rules.has_couriers:
            return "while `couriers.present` is false"
        case ("combat", "modifiers", int(place), *_) if combat.modifiers[place].applies_to not in rules.sequence:
            return no_phase(combat.modifiers[place].applies_to)
        case ("combat", "spin_recovery") if not (combat.criticals and any(row.spin for row in combat.criticals.table)):
            return "with no critical hit that gives `spin`"
        case ("degrade",) if combat.strength_steps and rules.degrade == "none":
            return "beside `combat.strength_steps`, by which fire weakens anyway"
        case ("long_move",) if 0 < rules.long_move < 2 * rules.move:
            return "without room for two moves"
        case ("long_move",) if rules.long_move and ground.collisions.chance:
            return "where units may collide"
    return None


def why_law_ignores(rules: Ruleset, key: str) -> str | None:
    laws = [law for law, keys in _KEYS_OF_LAW.items() if key in keys]
    if not laws or rules.momentum.law in laws:
        return None
    return f"without a `rules.momentum.law` of {' or '.join(map(repr, laws))}"


def why_rule_unused(battle: Prospects, path: KeyPath) -> str | None:
    """For want of anything in this battle to act on."""
    combat, classes = battle.rules.combat, battle.classes.values()
    is_rolled = any(band.needs is not None for band in battle.bands)
    orders = (order for member in battle.members for order in member.orders)
    match path:
        case ("momentum", _) if battle.scenario.coast:
            return None  # Land may make any ship turn, or back her engines.
        case ("momentum", "astern_speed") if all(battle.rules.speed_kn(own.speed, own.pace) >= 0 for own in orders):
            return "with no order to go astern"
        case ("momentum", str(key)) if key in _KEYS_OF_LAW["rate"] and battle.is_strict:
            return HOLDS_ON if all(map(battle.holds_on, battle.members)) else None
        case ("ground", "cell") if battle.rules.ground.grid == "open" and why_law_ignores(battle.rules, "step"):
            paces = (*(member.unit.pace for member in battle.members), *(order.pace for order in orders))
            return None if any(paces) else "without a `ground.grid` of squares or hexes"
        case ("combat", "roll" | "succeeds") if not is_rolled and not combat.criticals:
            return NO_NEEDS
        case ("combat", "save", _) if all(built.save is None for built in classes):
            return "with no class that has a `save`"
        case ("combat", "modifiers", int(place), *_) if not battle.can_be_met(combat.modifiers[place]):
            return f"when its condition, {combat.modifiers[place].when!r}, is never met"
        case ("combat", "modifiers", int(), "add") if not is_rolled:
            return NO_NEEDS
        case ("morale", "command_range" | "cost_to_rally") if not any(built.command_points for built in classes):
            return "with no class that has `command_points`"
        case ("couriers", str(key)) if key != "cost" and not _has_sender(battle):
            return "with no class that has the `command_points` to send an order"
        case ("couriers", "cost") if not any(built.command_points for built in classes):
            return "with no class that has `command_points`"
        case ("ticket_order",) if battle.is_strict and _all_land_alike(battle):
            return 'under `commit = "barrier"`, where all hits land together, and none of them disables a mount'
        case ("morale", "most_disorder"):
            return why_disorder_idle(battle)
    return None


def _has_sender(battle: Prospects) -> bool:
    cost = battle.rules.couriers.cost if battle.rules.couriers else 0
    return any(built.command_points >= max(cost, 1) for built in battle.classes.values())


def _all_land_alike(battle: Prospects) -> bool:
    """With a third side, the order would settle who has the credit."""
    rules = battle.rules
    is_plain = battle.is_table and rules.commit == "barrier" and rules.movement != "alternate"
    has_effects = rules.combat.criticals or any(band.disable for band in battle.bands)
    has_fighter = any(member.unit.abilities for member in battle.members)
    return is_plain and len(battle.scenario.sides) == 2 and not has_effects and not has_fighter
