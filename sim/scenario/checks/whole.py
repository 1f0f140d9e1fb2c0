"""Faults that show only when one part of a scenario is read against another."""

from collections.abc import Mapping
from typing import Any

from sim.families.sight.keys import ALMANAC
from sim.scenario.checks.dice import check_class_can_attack, check_dice
from sim.scenario.checks.land import check_land
from sim.scenario.checks.orders import check_enemy, check_orders, check_zone, names_ships, own_ships
from sim.scenario.checks.pairing import check_pairing
from sim.scenario.checks.particulars import check_particulars
from sim.scenario.checks.sizes import check_totals
from sim.scenario.metrics import NO_WINNER, measurable, outcome_names, terms_of
from sim.scenario.reading.files import Table, catalogue
from sim.scenario.schema.classes import UnitClass
from sim.scenario.schema.forces import Side, Unit
from sim.scenario.schema.ruleset import Ruleset
from sim.scenario.schema.scenario import OUTCOME, Scenario
from sim.values.errors import BadKeyError, KeyPath, unknown
from sim.values.fields import Model, Source
from sim.values.memo import remembered


def check_scenario(scenario: Scenario) -> None:
    """Raise `BadKeyError` at the first fault."""
    if len(scenario.sides) < 2:
        raise BadKeyError(("sides",), "a battle needs at least two sides")
    check_totals(scenario)
    for name, unit_class in scenario.classes.items():
        _check_class(name, unit_class)
    for name in dict.fromkeys(unit.class_name for side in scenario.sides.values() for unit in side.units.values()):
        check_class_can_play(name, scenario.classes[name], scenario.rules)
    for name, side in scenario.sides.items():
        _check_side(name, side, scenario)
    if scenario.rules.ground.sail and scenario.weather.wind_from is None:
        raise BadKeyError(("weather", "wind_from"), "is missing, and these rules move ships by the wind; add it")
    _check_light(scenario)
    _check_ticket_order(scenario)
    _check_terms(scenario)
    check_land(scenario)
    check_dice(scenario)
    if scenario.history:
        _check_history(scenario)
    if scenario.sources:
        _check_sources(scenario)


@remembered
def check_class_can_play(name: str, unit_class: UnitClass, rules: Ruleset) -> None:
    check_class_is_whole(name, unit_class, rules)
    check_class_can_attack(name, unit_class, rules)
    check_pairing(name, unit_class, rules)


def check_class_is_whole(name: str, unit_class: UnitClass, rules: Ruleset) -> None:
    if rules.map and unit_class.kind != "airfield" and unit_class.max_speed is None and unit_class.max_pace is None:
        raise BadKeyError(("classes", name, "max_speed"), "is missing; add it")
    if (
        unit_class.kind in ("ship", "troops")
        and unit_class.life is None
        and None in (unit_class.type, unit_class.displacement)
    ):
        raise BadKeyError(("classes", name, "life"), "is missing; give it, or `type` and `displacement` to derive it")


def check_starting_speed(unit: Unit, scenario: Scenario, within: KeyPath) -> None:
    rules = scenario.rules
    most = rules.speed_kn(scenario.classes[unit.class_name].max_speed, scenario.classes[unit.class_name].max_pace)
    if (speed := rules.speed_kn(unit.speed, unit.pace)) > most and rules.map:
        problem = f"{speed:g} kn is more than `classes.{unit.class_name}.max_speed`, {most:g} kn; lower it"
        raise BadKeyError((*within, "speed" if unit.pace is None else "pace"), problem)


@remembered
def _check_class(name: str, unit_class: UnitClass) -> None:
    check_particulars(name, unit_class)
    _check_covers(unit_class.sources, _as_table(unit_class), ("classes", name))
    for battery_name, battery in unit_class.batteries.items():
        if gun := battery.gun:
            _check_covers(gun.sources, _as_table(gun), ("classes", name, "batteries", battery_name, "gun"))


def _check_sources(scenario: Scenario) -> None:
    # A variant or `--rules` may have dropped a class, the record or a rule, and its source is no fault.
    apart = {
        "classes": dict.fromkeys(catalogue()["classes"]) | _as_tables(scenario.classes),
        "sides": _as_tables(scenario.sides),
        "history": None,
        "rules": None,
    }
    _check_covers(scenario.sources, scenario.model_dump(exclude={*apart}) | apart, ())


def _as_tables(models: Mapping[str, Model]) -> Table:
    return {name: _as_table(model) for name, model in models.items()}


@remembered
def _as_table(model: Model) -> Table:
    return model.model_dump()


def _check_covers(sources: Mapping[str, Source], table: Table, within: KeyPath) -> None:
    for name, source in sources.items():
        for place, covered in enumerate(source.covers):
            node: Any = table
            for key in covered.split("."):
                if isinstance(node, dict) and key not in node and key != "base":
                    raise BadKeyError((*within, "sources", name, "covers", place), unknown("key", key, node))
                node = node.get(key) if isinstance(node, dict) else None


def _check_side(name: str, side: Side, scenario: Scenario) -> None:
    if name.casefold() in NO_WINNER:
        raise BadKeyError(("sides", name), f"{name!r} names an outcome, so no side may take it; rename the side")
    units = [*(ship.unit for ship in scenario.rosters[name].values()), *scenario.flights[name].values()]
    if not any(unit.present for unit in units):
        raise BadKeyError(("sides", name, "units"), "the side has no unit present; add one")
    for unit_name, unit in side.units.items():
        check_starting_speed(unit, scenario, ("sides", name, "units", unit_name))
        _check_guns_out(unit, scenario.classes[unit.class_name], ("sides", name, "units", unit_name, "guns_out"))
    check_orders(scenario, name)


def _check_guns_out(unit: Unit, built: UnitClass, within: KeyPath) -> None:
    for name, guns in unit.guns_out.items():
        if name not in built.batteries:
            raise BadKeyError((*within, name), unknown(f"battery of {unit.class_name!r}:", name, built.batteries))
        if guns > (mounted := built.batteries[name].gun_count):
            raise BadKeyError((*within, name), f"{guns} is more than the {mounted} that she mounts; lower it")


def _check_terms(scenario: Scenario) -> None:
    victory = scenario.victory
    if victory.escape_range and victory.escape_after is None:
        raise BadKeyError(("victory", "escape_range"), "needs `victory.escape_after`, without which nobody escapes")
    for side, terms in victory.terms.items():
        path = ("victory", "terms", side)
        if side not in scenario.sides:
            raise BadKeyError(path, unknown("side", side, scenario.sides))
        for place, name in enumerate(terms.sinks):
            check_enemy(scenario, side, name, (*path, "sinks", place))
        if terms.reaches:
            check_zone(scenario, terms.reaches.zone, (*path, "reaches", "zone"))
            for place, name in enumerate(terms.reaches.units):
                if not names_ships(scenario, side, name.removeprefix(f"{side}.")):
                    own = [f"{side}.{ship}" for ship in own_ships(scenario, side)]
                    raise BadKeyError((*path, "reaches", "units", place), unknown("ship of this side:", name, own))
        for place, name in enumerate(terms.escapes):
            if not names_ships(scenario, side, name):
                raise BadKeyError((*path, "escapes", place), unknown("unit", name, own_ships(scenario, side)))
            if victory.escape_after is None:
                raise BadKeyError((*path, "escapes"), "needs `victory.escape_after`, without which nobody escapes")


def _check_light(scenario: Scenario) -> None:
    weather = scenario.weather
    lights: dict[KeyPath, str | None] = {("changes", place): own.light for place, own in enumerate(weather.changes)}
    for path, light in (lights | {(): weather.light}).items():
        if light == ALMANAC and not (scenario.place and scenario.start):
            raise BadKeyError(("weather", *path, "light"), "goes by the almanac, which needs `place` and `start`")


def _check_ticket_order(scenario: Scenario) -> None:
    order = scenario.rules.ticket_order
    if isinstance(order, str):
        return
    for place, side in enumerate(order):
        if side not in scenario.sides:
            raise BadKeyError(("rules", "ticket_order", place), unknown("side", side, scenario.sides))
    if sorted(order) != sorted(scenario.sides):
        raise BadKeyError(("rules", "ticket_order"), f"must list each side once: {', '.join(scenario.sides)}")


def _check_history(scenario: Scenario) -> None:
    metrics = set(measurable(scenario, with_absent=True))
    for metric, observation in scenario.history.items():
        if metric == OUTCOME:
            outcomes = outcome_names(scenario)
            if observation.value not in outcomes:
                raise BadKeyError(("history", metric, "value"), unknown("outcome", observation.value, outcomes))
            continue
        for term in set(terms_of(metric)) - metrics:
            raise BadKeyError(("history", metric), unknown("metric", term, metrics))
        if isinstance(observation.value, str):
            raise BadKeyError(("history", metric, "value"), "must be a number, or [low, high], with no quotes")
