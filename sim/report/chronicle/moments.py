"""Which lines of the story are key moments, and of what kind."""

from collections.abc import Hashable

from sim.core.events import Entry
from sim.report.replays.legs import key_of
from sim.scenario.wording.titles import UnitKey

FEW_UNITS = 24  # In a battle of no more, every unit matters.
MAJOR_SHARE = 0.25  # of the life of the largest
LULLS_IN_A_BATTLE, LEAST_LULL_STEPS = 10, 20

_TURNING_KEYS = {"heading_deg", "turn_deg", "turn_away_deg"}
_TURNING_DECISIONS = ("turns_together", "conforms", "keeps_company", "keeps_clear", "comes_on")
_CRIPPLINGS = ("crippled", "wrecked", "aground", "routs", "spins")


class Moments:
    """It must be shown the story in order, since a sighting or a salvo is a moment only if it follows a lull."""

    def __init__(self, lives: dict[UnitKey, float], last_step: int) -> None:
        """`lives` has the full life of each unit that is not a flight."""
        self._lives, self._most = lives, max(lives.values(), default=1.0)
        self._lull = max(last_step / LULLS_IN_A_BATTLE, LEAST_LULL_STEPS)
        self._last: dict[Hashable, int] = {}

    def weight(self, unit: UnitKey) -> float:
        """From 0 to 1. Where marks would crowd, the weightier is drawn."""
        return self._lives.get(unit, 0.0) / self._most

    def is_major(self, unit: UnitKey) -> bool:
        return len(self._lives) <= FEW_UNITS or self.weight(unit) >= MAJOR_SHARE

    def follows_lull(self, step: int, *what: Hashable) -> bool:
        last, self._last[what] = self._last.get(what), step
        return last is None or step - last > self._lull

    def mark_of(self, event: Entry, company: list[UnitKey]) -> str | None:
        """For any event but a ticket, which befalls all of `company` alike."""
        name = event["event"]
        if name == "end":
            return "end"
        if name in ("sighting", "sights"):
            return "sighting" if self.follows_lull(event["step"], "sighting", event["side"]) else None
        if name == "lost":
            return None if event["cause"] == "aboard" else "loss"
        if name == "attacks":
            return "strike" if self.follows_lull(event["step"], "attack", key_of(event)) else None
        if name == "takes_off" and event["mission"] == "strike":
            return "strike" if self.follows_lull(event["step"], "launch", event["side"]) else None
        if not any(map(self.is_major, company)):
            return None
        return "crippled" if name in _CRIPPLINGS else "turn" if _is_turn(event) else None


def _is_turn(event: Entry) -> bool:
    if event["event"] == "order":
        return bool(event["step"] and _TURNING_KEYS & event.keys())
    if event["event"] == "doctrine":
        # That a cripple breaks off is no second moment.
        return bool(event["step"]) and event["doctrine"] != "hold" and event["reason"] != "being crippled"
    return event["event"] == "decides" and event["decision"] in _TURNING_DECISIONS
