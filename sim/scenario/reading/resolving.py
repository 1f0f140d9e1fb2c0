"""From a stack of layers to a checked `Scenario`, with each fault laid at the door of its file."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from sim.families.sight.keys import ALMANAC
from sim.scenario.checks.dice import check_attacks
from sim.scenario.checks.sizes import check_lengths
from sim.scenario.checks.whole import check_class_is_whole, check_scenario
from sim.scenario.dice.defaults import with_usual_parts
from sim.scenario.plugins.needs import check_needs
from sim.scenario.plugins.plugin import Plugins
from sim.scenario.plugins.schema import schema_of
from sim.scenario.reading.building import with_parts_built
from sim.scenario.reading.files import Table, bundled, catalogue
from sim.scenario.reading.inheritance import resolved_classes, ruleset_layers, table_at, unknown_class
from sim.scenario.reading.namesakes import explaining_namesakes
from sim.scenario.reading.overlays import Layer, blame, flattened, keys_held, merged
from sim.scenario.reading.validation import validated
from sim.scenario.schema.ruleset import Ruleset
from sim.scenario.schema.scenario import PlaceAndTime, Scenario
from sim.scenario.sheets.layers import SHEETS
from sim.values.errors import BadKeyError, InputError, KeyPath, nearest, unknown
from sim.values.fields import Frame
from sim.values.memo import remembered, remembered_by_content

# Tables whose entries the user names, with those names left out of the path.
NAMED_TABLES = {("classes",), ("classes", "batteries"), ("sides",), ("sides", "squadrons"), ("sides", "units")}


def from_layers(layers: Sequence[Layer], plugins: Plugins = ()) -> Scenario:
    with ExitStack() as stack:
        for code in filter(None, (plugin.code for plugin in plugins)):
            stack.enter_context(code.source.blaming())  # for a validator of its own
        return _resolved(layers, plugins)


def _resolved(layers: Sequence[Layer], plugins: Plugins) -> Scenario:
    table, schema = flattened(layers), schema_of(plugins)
    with blaming(layers):
        for key in table.keys() & {"base", SHEETS}:
            raise BadKeyError((key,), "can stand only at the top of a file; put it there, or run that scenario")
        for key in sorted(table.keys() & {"question", "scenario"}):
            raise BadKeyError((key,), "belongs in a study file, and a scenario is wanted here; name the one it studies")
        under = ruleset_layers(table)
    check_needs([*under, *layers], plugins)
    if plugins:
        table["plugins"] = [plugin.stamp for plugin in plugins]
    with blaming([*under, *layers]):
        overrides = {key: value for key, value in table_at(table, ("rules",)).items() if key != "base"}
        rules = _rules_of(schema.ruleset, merged(flattened(under)["rules"], overrides))
    with blaming(layers):
        check_lengths(table)  # and again once classes have inherited
        own_classes = table_at(table, ("classes",))
        used = _used_classes(table, catalogue()["classes"] | own_classes)
        classes = resolved_classes(own_classes, [*used, *own_classes])
        if "fire" not in overrides and not any(_has_particulars(classes[name]) for name in used):
            rules = _firing_by_table(rules)
        table = with_usual_parts(table | {"rules": rules, "classes": classes}, rules)
        check_lengths(table)
        frame = _frame_of({key: table[key] for key in PlaceAndTime.model_fields if key in table}, rules.move)
        table = with_usual_light(table)
        with explaining_namesakes(layers), _suggesting_names(layers, table):
            scenario = validated(schema.scenario, with_parts_built(table, frame, schema), frame=frame)
            _refuse_stray_classes(own_classes, used, scenario)
            check_scenario(scenario)
    scenario._layers = tuple(layers)
    return scenario


@remembered_by_content
def _rules_of(model: type[Ruleset], table: Table) -> Ruleset:
    rules = validated(model, table, ("rules",))
    check_attacks(rules, ("rules",))
    return rules


@remembered
def _firing_by_table(rules: Ruleset) -> Ruleset:
    return rules.model_copy(update={"fire": "table"})


@remembered_by_content
def _frame_of(place_and_time: Table, move_minutes: float) -> Frame:
    return validated(PlaceAndTime, place_and_time).frame(move_minutes)


def with_usual_light(table: Table) -> Table:
    """Given a place and a start, the light goes by the almanac unless it is stated."""
    return merged({"weather": {"light": ALMANAC}}, table) if table.get("place") and table.get("start") else table


def variant_layer(layers: Sequence[Layer], name: str, origin: str) -> Layer:
    with blaming(layers):
        variants = table_at(flattened(layers), ("variants",))
        if name not in variants:
            raise InputError(f"{origin}: --variant: {unknown('variant', name, variants)}")
        table = table_at(variants, (name,), within=("variants",))
    path = ("variants", name)
    is_bundled = all(layer.is_bundled for layer in layers if keys_held(layer.table, path) == len(path))
    return Layer(f"{blame(layers, path)}, variant {name}", table, is_bundled=is_bundled, variant=name)


@contextmanager
def _suggesting_names(layers: Sequence[Layer], table: Table) -> Iterator[None]:
    """An amendment under a misspelt name makes a new entry, and shows as a key that the entry lacks."""
    try:
        yield
    except BadKeyError as error:
        for path in (error.path[:2], error.path[:4]):
            is_entry = len(path) % 2 == 0 and path[::2] in NAMED_TABLES - {("classes",)}
            if is_entry and error.problem.startswith(("is missing", "needs")):
                older = [
                    name for name in table_at(table, path[:-1]) if _age(layers, (*path[:-1], name)) > _age(layers, path)
                ]
                if near := nearest(path[-1], older):
                    hint = f"{path[-1]!r} is new here; did you mean {near!r}?"
                    raise BadKeyError(error.path, f"{error.problem} ({hint})") from None
        raise


def _age(layers: Sequence[Layer], path: KeyPath) -> int:
    """How many layers lie over the first that has `path`. The catalogue, and a class's base, lie under them all."""
    tables = [catalogue(), *(layer.table for layer in layers)]
    return len(layers) - next((place for place, table in enumerate(tables) if keys_held(table, path) == len(path)), 0)


def _has_particulars(unit_class: Table) -> bool:
    """Without any, ballistic fire has nothing to work on, and the game numbers are plainly what is meant."""
    batteries = unit_class.get("batteries")
    guns = [isinstance(b, dict) and "gun" in b for b in batteries.values()] if isinstance(batteries, dict) else []
    return "displacement" in unit_class or any(guns) or ("life" not in unit_class and "kind" in unit_class)


def _used_classes(table: Table, known: Table) -> list[str]:
    used = []
    for side in table_at(table, ("sides",)):
        for unit in table_at(table, ("sides", side, "units")):
            path: KeyPath = ("sides", side, "units", unit)
            if (name := table_at(table, path).get("class")) is not None:
                if not isinstance(name, str) or name not in known:
                    raise BadKeyError((*path, "class"), unknown_class(name, known))
                used.append(name)
    return used


def _refuse_stray_classes(own: Table, used: list[str], scenario: Scenario) -> None:
    """A part of a class that nothing uses or extends is most likely a misspelt amendment."""
    for name in sorted(own.keys() - {*used, *(table.get("base") for table in own.values())}):
        try:
            check_class_is_whole(name, scenario.classes[name], scenario.rules)
        except BadKeyError:
            problem = unknown_class(name, (catalogue()["classes"] | own).keys() - {name})
            raise BadKeyError(("classes", name), f"is not a whole class, and amends an {problem}") from None


@contextmanager
def blaming(layers: Sequence[Layer]) -> Iterator[None]:
    """Add the file's name to a fault at a key."""
    try:
        yield
    except BadKeyError as error:
        # A bundled ruleset is sound by itself, so the fault lies with whatever changed it.
        suspects = [layer for layer in layers if layer.origin not in bundled("ruleset")]
        raise error.blamed_on(blame(suspects or layers, error.path)) from None
