"""Scenarios, rulesets and classes, described for `show`."""

from collections.abc import Iterator
from typing import Any

from sim.families.batteries.game_numbers import bands_of, life_of
from sim.families.gunnery.keys import Gun
from sim.families.sight.keys import ALMANAC
from sim.report.phrases.digits import percent
from sim.report.phrases.wording import Wording
from sim.report.pieces import Piece, Words, heading, table
from sim.report.scenarios.briefing import place_and_time
from sim.report.scenarios.chances import chances_report
from sim.report.scenarios.inputs import change_words
from sim.report.scenarios.key_rows import settings_of
from sim.scenario.plugins.plugin import Plugins
from sim.scenario.plugins.schema import schema_of
from sim.scenario.reading.files import Table
from sim.scenario.reading.inheritance import ruleset_file
from sim.scenario.reading.overlays import Layer
from sim.scenario.reading.provenance import AS_FOUGHT, changes_in
from sim.scenario.schema.classes import UnitClass
from sim.scenario.schema.constants import constants_with
from sim.scenario.schema.forces import Unit
from sim.scenario.schema.ruleset import Ruleset
from sim.scenario.schema.scenario import Scenario
from sim.values.spreads import nominal
from sim.words import capital, figure, followed


def describe_scenario(scenario: Scenario) -> Iterator[Piece]:
    """It gives names beside titles, since it is where a user looks up what to `--set`."""
    wording = Wording(scenario)
    title = scenario.title or "Untitled"
    yield heading(followed(title, ", ", str(scenario.year)) if scenario.year else title)
    limit = wording.time_limit
    rules = "its own attacks" if scenario.rules.attacks else f"{scenario.rules.title}; {scenario.rules.fire} fire"
    yield Words(f"Time limit {limit}. Rules: {rules}.")
    if scenario.plugins:
        yield Words(f"Plugins: {', '.join(scenario.plugins)}.")
    if not scenario.rules.map:
        yield from _mapless_forces(wording)
    else:
        yield from _setting_and_forces(wording)
    if scenario.rules.attacks:
        yield from chances_report(wording)
    if changes := {key: words for key, words in changes_in(scenario).items() if words != AS_FOUGHT}:
        changed = ([capital(wording.path(key)), key, change_words(words, wording)] for key, words in changes.items())
        yield table(["Input", "Key", "Change"], changed, text_columns=3)
    if scenario.variants:
        yield table(
            ["Variant", "What if"], ([name, wording.variant(name)] for name in scenario.variants), text_columns=2
        )


def _mapless_forces(wording: Wording) -> Iterator[Piece]:
    for name, side in wording.scenario.sides.items():
        yield heading(f"{name}: {side.title}" if side.title else name)
        rows = (
            [
                capital(wording.unit((name, entry))),
                entry + " (absent)" * (not unit.present),
                unit.class_name,
                str(1 if unit.count is None else unit.count),
            ]
            for entry, unit in side.units.items()
        )
        yield table(["Unit", "Name", "Class", "Number"], rows, text_columns=3)


def _setting_and_forces(wording: Wording) -> Iterator[Piece]:
    scenario, weather = wording.scenario, wording.scenario.weather
    if scenario.begins:
        yield Words(place_and_time(scenario))
    typed, is_almanac = wording.typed("weather.visibility"), weather.light == ALMANAC
    usual = "as it allows" if is_almanac else wording.value("weather.visibility", weather.visibility_yd)
    visibility = usual if typed is None else wording.value("weather.visibility", typed)
    light = "by the almanac" if is_almanac else weather.light
    yield Words(f"Light {light}, visibility {visibility}, sea state {weather.sea_state}.")
    if lands := [f"{name} ({land.points:,} points)" for name, land in scenario.land.items() if land.present]:
        yield Words(f"Land: {', '.join(lands)}.")
    for name, side in scenario.sides.items():
        yield heading(f"{name}: {side.title}" if side.title else name)
        rows = (
            [
                wording.unit((name, unit_name)),
                unit_name if ship.unit.present else f"{unit_name} (absent)",
                ship.unit.class_name,
                ship.unit.doctrine,
                *(f"{round(number):,}" for number in (*ship.position_yd, nominal(ship.unit.heading))),
                f"{ship.unit.speed:g}",
            ]
            for unit_name, ship in scenario.rosters[name].items()
        )
        if scenario.rosters[name]:
            yield table(
                ["Unit", "Name", "Class", "Doctrine", "East yd", "North yd", "Heading", "Knots"], rows, text_columns=4
            )
        if scenario.flights[name]:
            headings = ["Flight", "Name", "Class", "Mission", "Load", "Home", "Starts", "Aircraft"]
            yield table(
                headings,
                (
                    [wording.unit((name, own)), *_flight_row(own, flight)]
                    for own, flight in scenario.flights[name].items()
                ),
                text_columns=7,
            )


def _flight_row(name: str, flight: Unit) -> list[str]:
    start = "absent" if not flight.present else "in the air" if flight.position else flight.deck
    cells = (name, flight.class_name, flight.mission, flight.load, flight.home, start, flight.count)
    return [str(cell or "") for cell in cells]


def describe_ruleset(name: str, ruleset: Ruleset, plugins: Plugins = ()) -> Iterator[Piece]:
    yield heading(ruleset.title)
    yield _settings(ruleset, "rules.", {"rules": {"base": ruleset_file(name)}}, plugins, rules=ruleset)


def describe_class(name: str, unit_class: UnitClass) -> Iterator[Piece]:
    yield heading(unit_class.title or name)
    yield _settings(unit_class, f"classes.{name}.", {}, classes={name: unit_class})
    if unit_class.kind == "ship":
        yield heading(f"Under table fire: life {figure(life_of(unit_class))}")
        bands = (
            [
                battery_name,
                f"{band.to:,.0f}",
                f"needs {band.needs}" if band.hit is None else percent(band.hit),
                figure(band.damage),
            ]
            for battery_name, battery in unit_class.batteries.items()
            for band in bands_of(battery, constants_with({}))
        )
        yield table(["Battery", "To yd", "Hit", "Damage"], bands)
    parts: list[UnitClass | Gun] = [unit_class]
    parts += [battery.gun for battery in unit_class.batteries.values() if battery.gun]
    sources = [(part.title or name, source) for part in parts for source in part.sources.values()]
    rows = ([f"{title}: {', '.join(source.covers)}", source.grade, source.source] for title, source in sources)
    yield table(["Figures", "Grade", "Source"], rows, text_columns=3)


def _settings(model: Ruleset | UnitClass, prefix: str, written: Table, plugins: Plugins = (), **parts: Any) -> Piece:
    """A class or a ruleset is worded as the only part of a scenario, whose file is `written`."""
    scenario = schema_of(plugins).scenario.model_construct(sides={}, classes={}).model_copy(update=parts)
    scenario._layers = (Layer("", written),)
    settings = settings_of(Wording(scenario), model, prefix)
    rows = ([label, value, label.key.removeprefix(prefix * isinstance(model, UnitClass))] for label, value in settings)
    return table(["Input", "Value", "Key"], rows, text_columns=3)
