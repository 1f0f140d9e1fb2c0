"""A replay told as a log that people can read. Each event's words are with its family."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby

from sim.core.events import Entry, Event
from sim.core.tickets import weapon_of
from sim.report.forces import kinds_in
from sim.report.legs import key_of
from sim.report.terminal import clock
from sim.study.replays.replay import Replay
from sim.words import counted

SINGULARS = {"squares": "square", "hexes": "hex", "dice": "die", "steps": "step"}
_PLURAL_VERBS = {"is": "are", "has": "have", "misses": "miss", "rallies": "rally"}


def narrate(replay: Replay, brief: bool = False) -> Iterator[str]:
    """A line for each hit, void ticket and commit. A ship's misses share one line, which `brief` leaves out."""
    teller = Teller(replay)
    yield f"{replay.scenario.title or 'Untitled'}: run {replay.run}, seed {replay.seed}"
    for time_s, events in groupby(replay.events, key=lambda event: event["time_s"]):
        for place, line in enumerate(teller.lines(list(events), brief)):
            yield f"{'' if place else clock(time_s, replay.scenario.begins):>8}  {line}"


class Teller:
    """Puts events into words."""

    def __init__(self, replay: Replay) -> None:
        self.titles = dict(replay.scenario.titles)
        self.kinds = kinds_in(replay.scenario)
        # A ship is one, whatever her name. Dragoons and bombers are many.
        self.plurals = {
            unit
            for unit, title in self.titles.items()
            if self.kinds[unit] in ("troops", "flight") and _is_plural(title)
        }
        self.scenario, self._events = replay.scenario, {event.name: event for event in Event.all()}
        uses = Counter(self.titles.values())
        for (side, name), title in self.titles.items():
            if uses[title] > 1:
                self.titles[side, name] = f"{title} ({side}.{name})"

    def lines(self, events: list[Entry], brief: bool) -> Iterator[str]:
        for are_tickets, run in groupby(events, key=lambda event: event["event"] == "ticket"):
            if are_tickets:
                yield from self._queue(list(run), brief)
            else:
                yield from map(self._sentence, run)

    def _queue(self, tickets: list[Entry], brief: bool) -> Iterator[str]:
        misses = defaultdict(list)
        for ticket in tickets:
            if ticket["hits"] or ticket["void"] or not weapon_of(ticket).sprays:
                yield self._sentence(ticket)
            elif not brief:
                misses[self.does(ticket, "misses"), self.whom(ticket)].append(ticket)
        for (firer_misses, target), missed in misses.items():
            numbers = ", ".join(str(ticket["ticket"]) for ticket in missed)
            rounds = sum(ticket["rounds"] for ticket in missed)
            label = "ticket" if len(missed) == 1 else "tickets"
            yield f"{label} {numbers}: {firer_misses} {target} at {self.distance(missed[0]['range_yd'])}" + (
                f" with {counted(rounds, 'round')}" if rounds else ""
            )

    def _sentence(self, entry: Entry) -> str:
        return self._events[entry["event"]].told(entry, self)

    def side(self, name: str) -> str:
        return self.scenario.sides[name].title or name

    def squadron(self, side: str, name: str) -> str:
        return self.scenario.sides[side].squadrons[name].title or name

    def battery(self, event: Entry) -> str:
        return str(event["battery"])

    def distance(self, yards: float) -> str:
        """On a grid, in its own cells."""
        ground = self.scenario.rules.ground
        if ground.grid == "open":
            return f"{yards:,.0f} yd"
        return _so_many(yards / ground.cell, ground.grid)

    def speed(self, knots: float) -> str:
        """As the rules count it: in knots, or in paces."""
        rules = self.scenario.rules
        if rules.momentum.law == "dice":
            return _so_many(knots / rules.step_kn, "dice")
        if rules.momentum.law == "steps":
            paces = "steps" if rules.ground.grid == "open" else rules.ground.grid
            return f"{_so_many(knots / rules.step_kn, paces)} a move"
        return f"{round(knots, 1):g} kn"

    def kind(self, event: Entry) -> str:
        return self.kinds[key_of(event)]

    def does(self, event: Entry, deed: str) -> str:
        """The unit as the subject of `deed`, which opens with a verb in the singular."""
        verb, space, rest = deed.partition(" ")
        if key_of(event) in self.plurals:
            verb = _PLURAL_VERBS.get(verb, verb.removesuffix("s"))
        return f"{self.who(event)} {verb}{space}{rest}"

    def whose(self, event: Entry) -> str:
        who = self.who(event)
        return f"{who}'" if key_of(event) in self.plurals and who.endswith("s") else f"{who}'s"

    def who(self, event: Entry) -> str:
        return self.titles[event["side"], event["unit"]]

    def whom(self, event: Entry) -> str:
        return self.titles[event["target_side"], event["target"]]


def _so_many(number: float, plural: str) -> str:
    rounded = round(number, 1)
    return f"{rounded:,g} {SINGULARS[plural] if rounded == 1 else plural}"


def _is_plural(title: str) -> bool:
    return title.endswith("s") and not title.endswith(("ss", "us", "is"))
