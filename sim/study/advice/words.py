"""A plan's steps in words."""

from collections.abc import Callable
from typing import Any

from sim.scenario.reading.files import Table
from sim.scenario.schema.scenario import Scenario
from sim.scenario.wording.conditions import conditions_in_words
from sim.scenario.wording.titles import Titles
from sim.study.advice.choices import Choice
from sim.study.measures import distance_measure, speed_measure
from sim.words import capital, counted, listed

_DOCTRINES = {"engage": "engage", "hold": "hold course", "withdraw": "withdraw"}
_TARGETINGS = {"nearest": "fire on the nearest", "spread": "spread the fire", "best": "fire where it does most good"}
_SWITCHES = {
    "waits_for_escort": ("send strikes without waiting for their escorts", "hold strikes until their escorts can go"),
    "rearms": ("strike with the loads that are on", "change bombs for torpedoes before striking at ships"),
    "recovers_first": ("launch strikes before landing aircraft", "land aircraft before launching strikes"),
    "splits": ("attack from one side", "attack with torpedoes from both bows"),
    "smoke": ("cease making smoke", "make smoke"),
}


class Phrasing(Titles):
    def __init__(self, scenario: Scenario) -> None:
        super().__init__(scenario)
        self._distance, self._speed = distance_measure(scenario.rules).words, speed_measure(scenario.rules).words

    def step(self, choice: Choice, keys: Table) -> str:
        """As in "Hood: when an enemy is within 12,000 yd, steer 270°"."""
        deeds = self._deeds(keys) if keys else "set aside the present orders"
        return f"{capital(choice.force.title)}: {', '.join(filter(None, (self._occasion(keys), deeds)))}"

    def when(self, conditions: Table) -> str:
        """The `when` of any order, with each figure in its key's documented unit."""
        return f"when {listed(conditions_in_words(conditions, self, self._distance, are_met=False))}"

    def _occasion(self, keys: Table) -> str:
        if "when" in keys:
            return self.when(keys["when"])
        return f"after {self._time(keys['at'])}" if keys.get("at") else ""

    def _deeds(self, keys: Table) -> str:
        wordings: dict[str, Callable[[Any], str]] = {
            "doctrine": _DOCTRINES.__getitem__,
            "preferred_range": self._range,
            "targeting": _TARGETINGS.__getitem__,
            "target": lambda name: f"attack {self.named(name)} first" if name else "drop the named targets",
            "break_off": _break_off,
            "casualties": lambda order: f"take losses first from the {self._casualty(order[0])}",
            "heading": "steer {:03.0f}°".format,
            "route": lambda route: f"make for the position {route[0][0]:,} yd east, {route[0][1]:,} yd north",
            "turn_away": turn_away,
            "speed": self._pace,
            "pace": lambda pace: self._pace(self.scenario.rules.speed_kn(None, pace)),
            "turns": lambda turns: f"turn {turns.replace('-', ' ')}",
            "formation": lambda formation: f"form {formation.replace('-', ' ')}",
            "torpedoes": lambda _: "attack with torpedoes",
            "altitude": "fly at {:,} ft".format,
        }
        wordings |= {key: words.__getitem__ for key, words in _SWITCHES.items()}
        return listed([wordings[key](value) for key, value in keys.items() if key not in ("at", "when")])

    def _range(self, yards: float | None) -> str:
        if yards is None:
            return "leave the range to the built-in commander"
        return f"fight at {self._distance(yards) if yards else 'close quarters'}"

    def _pace(self, knots: float) -> str:
        return f"go at {self._speed(knots)}" if knots else "stop"

    def _time(self, minutes: float) -> str:
        rules = self.scenario.rules
        if rules.map and minutes == round(minutes):
            return f"{minutes:,.0f} min"
        return counted(round(minutes / rules.move), "move" if rules.map else "round")

    def _casualty(self, name: str) -> str:
        return f"class {self.unit_class(name)}" if name in self.scenario.classes else f"{name} units"


def turn_away(degrees: float) -> str:
    return f"turn {abs(degrees):g}° {'towards' if degrees < 0 else 'away from'} the enemy"


def _break_off(share: float) -> str:
    return "never break off for losses" if share == 1 else f"break off when the side has lost {share:.0%} of its life"
