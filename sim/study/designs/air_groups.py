"""Makes flights of so many aircraft of each class, and gives each a mission and somewhere to start."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle

from sim.scenario.reading.files import Table
from sim.scenario.schema.classes import UnitClass
from sim.scenario.schema.forces import Unit
from sim.study.designs.formations import Formation
from sim.values.spreads import nominal

LARGEST_FLIGHT = 12  # ours


def add_flights(formation: Formation, aircraft: Mapping[str, int], decks: Sequence[str], has_ships: bool) -> None:
    """They share out the side's `decks`. With none, or if the scenario's own do, they start in the air."""
    classes, leader = formation.classes, _leader_in_the_air(formation)
    has_strike = any(_mission_of(classes[name]) == "strike" for name in aircraft)
    duties = ["patrol"] * has_ships + ["escort"] * has_strike or ["sweep"]
    fighters_duties, homes = cycle(duties), cycle(decks)
    for name, number in aircraft.items():
        usual = _mission_of(classes[name])
        for size in _flight_sizes(number, 1 if usual else len(duties)):
            mission = usual or next(fighters_duties)
            start = {} if decks and not leader else _in_the_air(formation, leader, mission)
            formation.add(name, count=size, mission=mission, **start, **({"home": next(homes)} if decks else {}))


def _mission_of(built: UnitClass) -> str | None:
    """None for a fighter, whose duty depends on what there is to guard."""
    if built.type == "fighter" and not all(gun.flexible for gun in built.guns):
        return None
    return "strike" if built.type != "scout" and built.loads.model_fields_set else "search"


def _flight_sizes(aircraft: int, fewest_flights: int) -> Iterator[int]:
    flights = min(max(math.ceil(aircraft / LARGEST_FLIGHT), fewest_flights), aircraft)
    return ((aircraft + flight) // flights for flight in range(flights))


def _leader_in_the_air(formation: Formation) -> Unit | None:
    """The side's first flight, if all that it sends against the enemy are on their way at the start."""
    flights = formation.scenario.flights[formation.side].values()
    sent = [flight for flight in flights if flight.present and flight.mission in ("strike", "sweep")]
    return sent[0] if sent and all(flight.position for flight in sent) else None


def _in_the_air(formation: Formation, leader: Unit | None, mission: str) -> Table:
    start = formation.start
    if leader is None or leader.position is None or mission == "patrol":
        return {"position": [*start.position_yd], "heading": start.enemy_bearing_deg, "fuel": 1}
    # A height or a radius suits only the mission that it was given for.
    like = leader.model_dump(include={"altitude", "radius", "sorties", "fuel"}, exclude_none=True)
    place = {"position": [*map(nominal, leader.position)], "heading": nominal(leader.heading)}
    return place | (like if mission == leader.mission == "sweep" else {})
