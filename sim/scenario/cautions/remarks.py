"""What is worth a warning in a scenario as a whole, though each of its keys has an effect."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from difflib import get_close_matches

from sim.scenario.cautions.prospects import Prospects
from sim.scenario.dice.casualties import RULES, standing_of
from sim.scenario.dice.charts import Charts
from sim.scenario.dice.profiles import as_word, kinds_in
from sim.scenario.reading.files import catalogue
from sim.scenario.reading.inheritance import resolved_classes
from sim.scenario.reading.namesakes import classes_in, guns_unawares, is_whole, starts_afresh, unawares
from sim.scenario.schema.scenario import Scenario
from sim.values.errors import KeyPath, dotted


def slips(scenario: Scenario) -> Iterator[str]:
    """Rules and classes serve many scenarios, so a side or tag that this one lacks is no fault unless it is a slip."""
    yield from _slips_among(scenario.rules.first, scenario.sides, ("rules", "first"))
    if scenario.rules.attacks:
        yield from _slips_in_attacks(scenario)
    tags = {tag for built in scenario.classes.values() for tag in built.tags}
    for name, built in scenario.classes.items():
        for battery_name, battery in built.batteries.items():
            for place, band in enumerate(battery.bands):
                path = ("classes", name, "batteries", battery_name, "bands", place, "against")
                yield from _slips_among(band.against, tags, path)


def _slips_in_attacks(scenario: Scenario) -> Iterator[str]:
    rules, kinds = scenario.rules, kinds_in(scenario)
    yield from _slips_among([as_word(own.of) for own in rules.casualties], {*kinds, *RULES}, ("rules", "casualties"))
    for name, attack in rules.attacks.items():
        within = ("rules", "attacks", name)
        yield from _slips_among([as_word(own.of) for own in attack.targets], {*kinds, *RULES}, (*within, "targets"))
        for key in ("can_hit", "cannot_hit"):
            yield from _slips_among([*map(as_word, getattr(attack, key))], kinds, (*within, key))
    throws = defaultdict(set)
    for (firer, battery, band, target), plan in Charts(scenario).plans.items():
        name = str(firer.built.batteries[battery].attack)
        if rules.attacks[name].pooled and any(plan.leave.cases) and standing_of(target, 1, rules.attacks[name]):
            throws[name, firer, battery, band].add(plan.throws)
    for name in sorted({name for (name, *_), own in throws.items() if len(own) > 1}):
        yield (
            f"`rules.attacks.{name}` is `pooled`, and its dice depend on the target; they are rolled against the first "
            "casualty, and hits may spill over to an enemy whom they would not have hurt"
        )


def _slips_among(named: Collection[str], known: Collection[str], path: KeyPath) -> Iterator[str]:
    for name in named:
        if name not in known and (meant := get_close_matches(name, {*known} - {*named}, 1, cutoff=0.75)):
            yield f"`{dotted(path)}` names {name!r}, which this scenario lacks; did you mean {meant[0]!r}?"


def inheritances(battle: Prospects) -> Iterator[str]:
    """What the classes that take part, and their guns, inherit though they are written as if whole."""
    own, layers = battle.own_classes, battle.scenario._layers
    for name in classes_in([layer for layer in layers if not layer.is_bundled]):
        if not (is_whole(own[name]) or "batteries" in own[name]) or name not in battle.heirs:
            continue
        if taken := unawares(name, layers):
            yield taken
        elif not any("gun" in battery for battery in own[name].get("batteries", {}).values()):
            continue
        elif name in catalogue()["classes"] and not starts_afresh(name, own):
            yield from guns_unawares(name, own[name], resolved_classes({}, [name])[name])
        elif base := own[name].get("base"):
            yield from guns_unawares(name, own[name], resolved_classes(own, [base])[base])
