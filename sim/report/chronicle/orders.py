"""What each unit is about and why, from the duties that the chronicle noted and the orders that she obeyed."""

from sim.core.events import Entry
from sim.families.air.records import Mission, Task
from sim.families.appraisal.events import decision_in_words
from sim.families.chronicle.records import Duty
from sim.families.command.order_keys import order_in_words
from sim.report.chronicle.steps import Steps, changes
from sim.report.replays.narrative import Teller
from sim.scenario.schema.forces import Order
from sim.scenario.wording.conditions import conditions_in_words
from sim.scenario.wording.titles import UnitKey
from sim.words import capital, listed

_COURSE_KEYS = {"heading_deg", "turn_deg", "turn_away_deg", "route"}
_FORCED = {
    Duty.WRECK: ("None", "She is out of the fight"),
    Duty.AGROUND: ("None", "She is aground"),
    Duty.JAMMED: ("None that she can obey", "Her helm is jammed"),
    Duty.ROUTING: ("Flee", "Morale has broken"),
}
_BY_DOCTRINE = {
    Duty.HOLDING: "Hold course and speed",
    Duty.WITHDRAWING: "Withdraw",
    Duty.RALLYING: "Ride to steady the troops",
    Duty.HUNTING: "Hunt for an enemy who has gone from sight",
    Duty.SEEKING: "Seek battle, having no enemy in sight",
}
_EVASIONS = {"combs": "A torpedo's track has been seen", "evades": "She is under air attack"}
_MISSIONS = {
    Mission.SEARCH: "Search for the enemy",
    Mission.STRIKE: "Strike the enemy",
    Mission.ESCORT: "Escort {leader}",
    Mission.PATROL: "Patrol over {leader}",
    Mission.SWEEP: "Sweep for enemy aircraft",
    Mission.RETURN: "Return to base",
}
_TASKS = {
    Task.CASTING_ABOUT: "It found nothing where it was sent, and is casting about",
    Task.ATTACKING: "It has found its target, and is attacking",
}


class Orders:
    """One unit's. It remembers the last of each kind of cause as it goes through her battle."""

    def __init__(self, unit: UnitKey, teller: Teller, steps: Steps) -> None:
        self._unit, self._teller, self._steps = unit, teller, steps
        ship = teller.scenario.rosters[unit[0]].get(unit[1])
        self._following = "The scenario stations her squadron there"
        self._course: tuple[Entry, str] | None = None  # the keys that give it, and their grounds
        self._speed: Entry = {}
        self._doctrine = "The standing doctrine that the scenario gives"
        self._range = "The scenario sets this range" if ship and ship.unit.preferred_range is not None else ""
        self._decision: Entry | None = None
        self._evasion = self._last_order = ""
        self._pick: tuple[UnitKey | None, str] = None, ""
        self._obeyed_at = -1

    def rows(self, duties: list[Entry], obeyed: list[Entry], events: list[Entry]) -> list[Entry]:
        """A row for each change. Its `leader` and `target` are units."""
        rows: list[Entry] = []
        duty: Entry | None = None
        for row in sorted([*obeyed, *events, *duties], key=lambda row: row["step"]):
            if "event" in row:
                self._hear(row)
            elif "details" in row:
                self._obey(row)
            else:
                duty = row
            if duty:
                order, reason = self._of_flight(duty) if "mission" in duty else self._of_ship(duty)
                # It is no news if it is the very order that she is carrying out.
                last_order = "" if self._last_order.endswith(f". {reason}") else self._last_order
                rows.append(
                    {"step": row["step"], "order": order, "reason": reason, "last_order": last_order}
                    | {"leader": duty["leader"], "keeps_station": duty.get("duty") == Duty.IN_LINE}
                    | {"target": duty["target"], "pick": self._pick[1] * (self._pick[0] == duty["target"])}
                )
        return changes(rows)

    def _obey(self, note: Entry) -> None:
        order, when = note["order"], self._steps.when(note["step"])
        grounds = f"The scenario's {'signal' if note['is_signal'] else 'order'}, given {when}"
        if order.when:
            grounds += f" because {why_given(order, self._teller)}"
        self._obeyed_at = note["step"]
        self._take(note | note["details"], grounds, order.doctrine)

    def _take(self, order: Entry, grounds: str, doctrine: str | None = None) -> None:
        words = capital(", ".join(filter(None, (doctrine, order_in_words(order, self._teller)))))
        self._last_order = f"{words}. {grounds}"
        if doctrine:
            self._doctrine, self._speed = grounds, {}
        if course := {key: order[key] for key in _COURSE_KEYS & order.keys()}:
            self._course = course, grounds
        if "follows" in order:
            self._following = grounds
        if "speed_kn" in order:
            self._speed = {"speed_kn": order["speed_kn"]}
        if "preferred_range_yd" in order:
            self._range, self._decision = grounds, None

    def _hear(self, event: Entry) -> None:
        """An order of which there is no note in the scenario's book is an umpire's."""
        name, when, is_in_book = event["event"], self._steps.when(event["step"]), self._obeyed_at == event["step"]
        if name == "order" and not is_in_book:
            self._take(event, f"The umpire's order, given {when}")
        elif name == "doctrine" and event["reason"] != "as ordered":
            self._doctrine = f"The built-in commander broke off {when}, {event['reason']}"
        elif name == "doctrine" and not is_in_book:
            self._doctrine = f"The umpire's order, given {when}"
        elif name == "decides":
            self._decision = event
        elif name == "target":
            self._pick = (event["target_side"], event["target"]), event["reason"]
        elif name in _EVASIONS:
            self._evasion = _EVASIONS[name]

    def _of_ship(self, note: Entry) -> tuple[str, str]:
        duty, leader = note["duty"], self._teller.titles.get(note["leader"], "")
        if duty in _FORCED:
            return _FORCED[duty]
        if duty == Duty.EVADING:
            return "Turn hard", self._evasion
        if duty == Duty.IN_LINE:
            return f"Keep station on {leader}", f"{leader} leads {self._squadron_of(self._unit)}"
        if duty == Duty.ASTERN_OF_SQUADRON:
            ahead = self._squadron_of(note["leader"], f"{leader}'s line") if leader else "the next squadron"
            return f"Lead {self._squadron_of(self._unit)}, astern of {ahead}", self._following
        if duty == Duty.SCREENING:
            return f"Screen {leader}", "She is an escort, and has not left her station to attack"
        if duty in (Duty.ROUTE, Duty.COURSE) and self._course:
            return capital(order_in_words(self._course[0] | self._speed, self._teller)), self._course[1]
        if duty == Duty.ROUTE:
            return "Follow a route", "The route that the scenario gives"
        if duty == Duty.COURSE:
            return "Hold the ordered course", "It was signalled to the squadron"
        return self._engaging(note) if duty == Duty.ENGAGING else (_BY_DOCTRINE[duty], self._doctrine)

    def _squadron_of(self, unit: UnitKey, if_untitled: str = "the line") -> str:
        scenario, (side, name) = self._teller.scenario, unit
        return scenario.sides[side].squadrons[scenario.rosters[side][name].squadron or ""].title or if_untitled

    def _engaging(self, note: Entry) -> tuple[str, str]:
        teller, decision = self._teller, self._decision
        if decision:
            decided = teller.does(decision, decision_in_words(decision, teller))
            when = self._steps.when(decision["step"])
            return "Engage the enemy", f"The built-in commander's decision {when}: {decided}"
        if self._range:
            at = teller.distance(note["range_yd"]) if note["range_yd"] else "close quarters"
            return f"Engage the enemy at {at}", self._range
        return "Engage the enemy", self._doctrine

    def _of_flight(self, note: Entry) -> tuple[str, str]:
        if note["task"] == Task.HOMING:
            return _MISSIONS[Mission.RETURN], "Its sortie is over"
        order = _MISSIONS[note["mission"]].format(leader=self._teller.titles.get(note["leader"], "its station"))
        return order, _TASKS.get(note["task"], "The mission that the scenario gives")


def why_given(order: Order, teller: Teller) -> str:
    """Its conditions, as they finish the sentence "It was given because ..."."""

    when = order.when.model_dump(exclude_none=True) if order.when else {}
    conditions = conditions_in_words(when, teller, teller.distance, are_met=True)
    return listed(["its time had come"] * bool(order.at) + conditions) + ", after a delay" * bool(order.delay)
