"""Whether a class can be played under a ruleset."""

from sim.scenario.schema.classes import UnitClass
from sim.scenario.schema.ruleset import Ruleset
from sim.values.errors import BadKeyError

_PLURALS = {"ship": "ships", "aircraft": "aircraft", "airfield": "airfields", "troops": "troops"}


def check_pairing(name: str, built: UnitClass, rules: Ruleset) -> None:
    """Raise `BadKeyError` with the reason if it cannot."""
    if built.kind not in rules.kinds:
        plays = " and ".join(_PLURALS[kind] for kind in rules.kinds)
        raise BadKeyError(
            ("rules",), f"{rules.title!r} plays {plays}, and {name!r} is of kind {built.kind!r}; choose other rules"
        )
    if rules.ground.sail and built.type:
        raise BadKeyError(
            ("rules",), f"{rules.title!r} moves ships by the wind, and {name!r} is a steamer; choose other rules"
        )
    if built.max_pace is not None and rules.momentum.law not in ("steps", "dice"):
        raise BadKeyError(
            ("classes", name, "max_pace"), f"means nothing under the {rules.momentum.law!r} law; give `max_speed`"
        )
    if built.fuel is not None and rules.momentum.law == "rate":
        raise BadKeyError(("classes", name, "fuel"), "is counted in paces, and the 'rate' law has none; remove it")
    if rules.fire == "ballistic":
        _check_ballistic(name, built, rules)
    else:
        _check_table(name, built, rules)


def _check_ballistic(name: str, built: UnitClass, rules: Ruleset) -> None:
    problem = 'is missing, and ballistic fire needs it; add it, or set `rules.fire = "table"`'
    if built.kind == "troops":
        raise BadKeyError(("rules", "fire"), f'{name!r} is troops, which need `fire = "table"`')
    if built.kind == "aircraft" and (rules.movement != "simultaneous" or rules.long_move):
        raise BadKeyError(("rules",), f"{name!r} flies in flights, which need simultaneous movement and no long moves")
    for key in {"ship": ["displacement"], "aircraft": ["type", "max_speed"]}.get(built.kind, []):
        if getattr(built, key) is None:
            raise BadKeyError(("classes", name, key), problem)
    for battery_name, battery in built.batteries.items():
        if battery.gun is None:
            raise BadKeyError(("classes", name, "batteries", battery_name, "gun"), problem)


def _check_table(name: str, built: UnitClass, rules: Ruleset) -> None:
    if built.kind == "airfield" or (built.kind == "aircraft" and built.life is None):
        problem = f"table fire has no flights or airfields, and {name!r} needs them; an aircraft needs a `life` here"
        raise BadKeyError(("rules", "fire"), problem)
    if built.kind == "troops" and rules.map and rules.momentum.law in ("rate", "signal"):
        raise BadKeyError(("rules", "momentum", "law"), f"{name!r} is troops, which move by 'free', 'steps' or 'dice'")
    for battery_name, battery in built.batteries.items():
        if battery.melee and "melee" not in rules.sequence:
            raise BadKeyError(
                ("classes", name, "batteries", battery_name, "melee"), "needs a 'melee' phase in `rules.sequence`"
            )
