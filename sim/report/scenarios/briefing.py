"""What a reader must know of a battle: where and when it is, who fights it, and what counts as a win."""

from collections.abc import Iterator

from sim.families.sight.almanac import heavens_at, passages
from sim.families.victory.keys import Terms
from sim.report.phrases.wording import Wording
from sim.scenario.schema.scenario import Scenario
from sim.scenario.wording.titles import title_from
from sim.values.clock import clock_at
from sim.words import figure, listed

MOST_SHIPS_NAMED = 10


def place_and_time(scenario: Scenario) -> str:
    """When and where it begins, and what the sun and the moon do. It is empty for a battle with no `start`."""
    place, begins = scenario.place, scenario.begins
    if not begins:
        return ""
    when = f"Begins at {begins:%H:%M} ({begins.tzname()}) on {begins.day} {begins:%B %Y}"
    if not place:
        return f"{when}."
    where = f"{abs(place.lat):.2f}°{'NS'[place.lat < 0]} {abs(place.lon):.2f}°{'EW'[place.lon < 0]}"
    _, sun, moon = heavens_at(place, begins, 0)
    sky = [f"The sun is {abs(sun.height_deg):.0f}° {'below' if sun.height_deg < 0 else 'above'} the horizon"]
    sky += [f"the moon is {'up' if moon.showing_deg > 0 else 'down'}, and {moon.lit_share:.0%} full"]
    for minutes, passage in passages(place, begins, min(scenario.duration, 24 * 60)):
        sky.append(f"{passage.name.lower()} is at {clock_at(begins, 60 * minutes + 30):%H:%M}")
    return f"{when}, at {where}. {'; '.join(sky)}."


def order_of_battle(scenario: Scenario) -> Iterator[str]:
    """A sentence for each side, so that a reader knows whose each ship is."""
    wording = Wording(scenario)
    for side, roster in scenario.rosters.items():
        ships = [wording.unit((side, name)) for name, ship in roster.items() if ship.unit.present]
        aircraft = sum(flight.count or 0 for flight in scenario.flights[side].values() if flight.present)
        forces = [listed(ships, MOST_SHIPS_NAMED), f"{aircraft:,} aircraft" * bool(aircraft)]
        name = f" ({title_from(side)})" * (title_from(side) not in wording.side_label(side))
        yield f"{wording.side_label(side)}{name}: {', with '.join(filter(None, forces)) or 'nobody'}."


def terms_of_victory(scenario: Scenario) -> str:
    """What a win, a draw and an undecided battle mean in this scenario."""
    wording, victory = Wording(scenario), scenario.victory
    sentences = ["A side wins if no enemy is left."]
    for side, terms in victory.terms.items():
        if ways := [*_ways_to_win(wording, side, terms)]:
            sentences.append(f"It is also a win for {wording.side(side)} to {listed(ways, last='or')}.")
    parting = "contact is lost" if scenario.rules.map else "a side leaves"
    ending = f"At the time limit, {wording.time_limit}, or if {parting},"
    if victory.at_time_limit != "points":
        return " ".join([*sentences, f"{ending} the battle is undecided."])
    draw = f"a lead of under {figure(victory.margin)}" if victory.margin else "a tie"
    return " ".join([*sentences, f"{ending} it is judged on points for the enemy's losses, and {draw} is a draw."])


def _ways_to_win(wording: Wording, side: str, terms: Terms) -> Iterator[str]:
    def named(key: str, units: tuple[str, ...]) -> str:
        return wording.value(f'victory.terms."{side}".{key}', units)

    shares = {
        "destroy {} of the enemy": terms.sunk_share,
        "destroy or cripple {} of the enemy": terms.crippled_share,
        "take {} of the enemy's life": terms.damaged_share,
    }
    yield from (form.format(f"{100 * share:g}%") for form, share in shares.items() if share)
    if terms.sinks:
        yield f"destroy {named('sinks', terms.sinks)}"
    if terms.escapes:
        yield f"bring {named('escapes', terms.escapes)} away"
    if terms.reaches:
        yield f"bring {named('reaches.units', terms.reaches.units)} to the zone {title_from(terms.reaches.zone)}"
