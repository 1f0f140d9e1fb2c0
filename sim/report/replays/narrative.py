"""A replay told as a log that people can read. Each event's words are with its family."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from sim.core.events import Entry, Event
from sim.core.tickets import weapon_of
from sim.engine.layout import known_in
from sim.report.phrases.digits import clock
from sim.report.phrases.forces import kinds_in
from sim.report.replays.legs import key_of
from sim.scenario.schema.scenario import Scenario
from sim.scenario.wording.titles import Titles
from sim.study.measures import distance_measure, speed_measure
from sim.study.replays.replay import Replay
from sim.words import counted, followed, listed, spaced

MOST_NAMED = 3
_PLURAL_VERBS = {"is": "are", "has": "have", "misses": "miss", "rallies": "rally", "goes": "go"}


def narrate(replay: Replay, brief: bool = False) -> Iterator[str]:
    """A line for each hit, void ticket and commit. A ship's misses share one line, which `brief` leaves out."""
    teller = Teller(replay)
    yield followed(replay.scenario.title or "Untitled", ": ", f"run {replay.run}, seed {replay.seed}")
    for time_s, events in groupby(replay.events, key=lambda event: event["time_s"]):
        for place, line in enumerate(teller.lines(list(events), brief)):
            yield f"{'' if place else _moment(time_s, replay.scenario):>8}  {line}"


def _moment(time_s: float, scenario: Scenario) -> str:
    return clock(time_s, scenario.begins) if scenario.rules.map else f"round {round(time_s / 60 / scenario.rules.move)}"


class Teller(Titles):
    """Puts events into words. One with a `company` is told of all those units at once."""

    def __init__(self, replay: Replay) -> None:
        super().__init__(replay.scenario)
        self.titles = {key: self.unit(key) for key in replay.scenario.titles}
        self.kinds = kinds_in(replay.scenario)
        # A ship is one, whatever her name. Dragoons and bombers are many.
        self.plurals = {
            unit
            for unit, title in self.titles.items()
            if self.kinds[unit] in ("troops", "flight") and _is_plural(title)
        }
        self.distances, self.speeds = distance_measure(replay.scenario.rules), speed_measure(replay.scenario.rules)
        self.known = known_in(replay.scenario)
        self._events = {event.name: event for event in Event.all(self.known)}

    def lines(self, events: list[Entry], brief: bool) -> Iterator[str]:
        for are_tickets, run in groupby(events, key=lambda event: event["event"] == "ticket"):
            if are_tickets:
                yield from self._queue(list(run), brief)
            else:
                yield from map(self.sentence, run)

    def _queue(self, tickets: list[Entry], brief: bool) -> Iterator[str]:
        misses = defaultdict(list)
        for ticket in tickets:
            if ticket["hits"] or ticket["void"] or not weapon_of(ticket, self).sprays:
                yield self.sentence(ticket)
            elif not brief:
                misses[self.does(ticket, "misses"), self.whom(ticket)].append(ticket)
        for (firer_misses, target), missed in misses.items():
            numbers = ", ".join(str(ticket["ticket"]) for ticket in missed)
            rounds = sum(ticket["rounds"] for ticket in missed)
            label = "ticket" if len(missed) == 1 else "tickets"
            yield f"{label} {numbers}: {firer_misses} {target} at {self.distance(missed[0]['range_yd'])}" + (
                f" with {counted(rounds, 'round')}" if rounds else ""
            )

    def sentence(self, entry: Entry) -> str:
        return self._events[entry["event"]].told(entry, self)

    def battery(self, event: Entry) -> str:
        return spaced(event["battery"])

    def is_melee(self, ticket: Entry) -> bool:
        built = self.class_of(key_of(ticket))
        batteries = built.batteries.items() if built else ()
        return any(
            own.melee for name, own in batteries if name == ticket["battery"] or own.attack == ticket.get("attack", "")
        )

    def distance(self, yards: float) -> str:
        return self.distances.words(yards)

    def speed(self, knots: float) -> str:
        return self.speeds.words(abs(knots)) + " astern" * (knots < 0)

    def kind(self, event: Entry) -> str:
        return self.kinds[key_of(event)]

    def does(self, event: Entry, deed: str) -> str:
        """The unit as the subject of `deed`, which opens with a verb in the singular."""
        verb, space, rest = deed.partition(" ")
        if key_of(event) in self.plurals or len(event.get("company", ())) > 1:
            verb = _PLURAL_VERBS.get(verb, verb.removesuffix("s"))
        return f"{self.who(event)} {verb}{space}{rest}"

    def whose(self, event: Entry) -> str:
        who = self.who(event)
        return f"{who}'" if key_of(event) in self.plurals and who.endswith("s") else f"{who}'s"

    def who(self, event: Entry) -> str:
        if "company" in event:
            return listed([self.titles[unit] for unit in event["company"]], MOST_NAMED)
        return self.titles[event["side"], event["unit"]]

    def whom(self, event: Entry) -> str:
        return self.titles[event["target_side"], event["target"]]


def _is_plural(title: str) -> bool:
    return title.endswith("s") and not title.endswith(("ss", "us", "is"))
