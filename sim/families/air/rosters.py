"""Lists of the flights that are aloft, detected, or of one deck, so that a rule need not look through them all.

Each holds indices of flights, in order. One may have left the air since it was listed, so a rule still tests that.
"""

from sim.core.jit import aside, step
from sim.core.state import Status
from sim.families.air.records import Battle


@step
def list_flights_aloft(battle: Battle, _: int) -> None:
    """With those that are awaited. It is done at each muster, and one follows any take-off before the move begins."""
    rows = 0
    for index in range(len(battle.flights)):
        status = battle.flights[index].status
        if status == Status.ACTIVE or status == Status.AWAITED:
            battle.aloft[rows] = index
            rows += 1
    battle.sky.flights_aloft = rows


@aside
def list_flights_detected(battle: Battle) -> None:
    """After anything that may have given one away."""
    rows = 0
    for row in range(battle.sky.flights_aloft):
        flight = battle.flights[battle.aloft[row]]
        if flight.status == Status.ACTIVE and flight.posted.is_detected:
            battle.detected[rows] = battle.aloft[row]
            rows += 1
    battle.sky.flights_detected = rows


@step
def list_air_groups(battle: Battle, _: int) -> None:
    """At the start, and whenever a flight changes its home."""
    rows = 0
    for deck in battle.decks:
        deck.first_flight = rows
        for index in range(len(battle.flights)):
            if battle.flights[index].briefing.home == deck.unit:
                battle.air_groups[rows] = index
                rows += 1
        deck.end_flight = rows
