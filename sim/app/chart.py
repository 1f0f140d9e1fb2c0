"""What the chart draws of a battle before it begins. Whatever can be dragged carries the path of its key."""

from collections.abc import Iterator

from sim.app.reading import STAND_IN
from sim.families.batteries.game_numbers import bands_of
from sim.report.phrases.forces import in_colour_order, kinds_in
from sim.report.replays.player_data import ground_of
from sim.scenario.reading.files import Table
from sim.scenario.schema.classes import UnitClass
from sim.scenario.schema.roster import Ship
from sim.scenario.schema.scenario import Scenario
from sim.scenario.wording.titles import Titles, title_from
from sim.study.measures import distance_measure
from sim.values.spreads import nominal


def chart_of(scenario: Scenario) -> Table:
    return {
        "ground": ground_of(scenario),
        "distance": distance_measure(scenario.rules)._asdict(),
        "sight_yd": scenario.weather.visibility_yd,
        "longitude": scenario.place.lon if scenario.place else None,
        "pieces": [*_pieces(scenario)],
        "shapes": [*_routes(scenario), *_areas(scenario)],
    }


def _pieces(scenario: Scenario) -> Iterator[Table]:
    titles, kinds = Titles(scenario), kinds_in(scenario)
    reaches = {name: _reach_yd(built, scenario) for name, built in scenario.classes.items()}
    for place, side in enumerate(in_colour_order(scenario.sides)):
        aloft = {name: Ship(own, "", name, entry=name) for name, own in scenario.flights[side].items() if own.position}
        for name, ship in (scenario.rosters[side] | aloft).items():
            if ship.unit.present and name != STAND_IN:
                yield {
                    "name": titles.unit((side, name)),
                    "kind": kinds[side, name],
                    "side": place,
                    "path": ["sides", side, "units", ship.entry],
                    "guide": ["sides", side, "units", ship.anchor],
                    **dict(zip("xy", ship.position_yd, strict=True)),
                    "offset": ship.offset_yd,
                    "heading": nominal(ship.unit.heading),
                    "reach_yd": reaches[ship.unit.class_name],
                }


def _reach_yd(built: UnitClass, scenario: Scenario) -> float:
    def reach(name: str) -> float:
        battery = built.batteries[name]
        if battery.gun and scenario.rules.fire == "ballistic":
            return battery.gun.max_range
        return max((band.to for band in bands_of(battery, scenario.rules.all_constants)), default=0)

    return max(map(reach, built.batteries), default=0)


def _routes(scenario: Scenario) -> Iterator[Table]:
    for side_name, side in scenario.sides.items():
        for name, unit in side.units.items():
            owner = ["sides", side_name, "units", name]
            routes = [([], unit.route), *((["orders", place], own.route) for place, own in enumerate(unit.orders))]
            for within, route in routes if unit.present else ():
                if route:
                    path = [*owner, *within, "route"]
                    yield {"kind": "route", "owner": owner, "path": path, "points": route, "is_later": bool(within)}


def _areas(scenario: Scenario) -> Iterator[Table]:
    for name, land in scenario.land.items():
        if land.outline and land.present:
            yield _area("land", title_from(name), ["land", name], land)
    for name, zone in scenario.zones.items():
        yield _area("zone", title_from(name), ["zones", name], zone)
    for place, squall in enumerate(scenario.weather.squalls):
        yield _area("squall", "Squall", ["weather", "squalls", place], squall)


def _area(kind: str, name: str, owner: list[str | int], area: object) -> Table:
    keys = vars(area)
    about = {"kind": kind, "name": name, "owner": owner}
    if keys.get("outline"):
        return about | {"path": [*owner, "outline"], "points": keys["outline"]}
    return about | {"path": [*owner, "centre"], "points": [keys["centre"]], "radius_yd": keys["radius"]}
