"""The battle in a reader's words, as the umpire saw it or as one side did."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from itertools import groupby
from typing import NamedTuple

from sim.core.events import Entry
from sim.report.chronicle.fire import fire_in_words, target_of, volleys
from sim.report.chronicle.knowledge import Knowledge
from sim.report.chronicle.moments import Moments
from sim.report.chronicle.orders import why_given
from sim.report.replays.legs import key_of
from sim.report.replays.narrative import Teller
from sim.scenario.wording.titles import UnitKey
from sim.words import capital, counted, listed

# What can be seen of an enemy. His orders, his thoughts and the state of his engines cannot.
_OUTWARD = {"lost", "wrecked", "crippled", "evades", "combs", "leaves_line", "aground", "anchors"}
_OUTWARD |= {"collides", "falls_back", "routs", "rallies", "spins", "recovers"}
_OF_EVERY_EVENT = ("time_s", "clock", "step", "event", "side", "unit")
_GREAT_SHARE = 0.75  # of the life of the largest in a company
_STRIKING_WEAPONS = ("torpedo", "bombs", "air_torpedoes")


class Line(NamedTuple):
    step: int
    text: str
    units: list[UnitKey]  # that it concerns; the first is its subject
    mark: str | None = None  # if it is a key moment
    is_fate: bool = False  # it tells of its subject's loss


class Story:
    """With no `knowledge` it is the umpire's, who sees all."""

    def __init__(self, teller: Teller, moments: Moments, knowledge: Knowledge | None) -> None:
        self._teller, self._moments, self._knowledge = teller, moments, knowledge
        self._has_fired: set[UnitKey] = set()
        self._obeyed: dict[Hashable, list[Entry]] = defaultdict(list)
        self._hits_taken = Counter[UnitKey]()
        self._known_firers: dict[UnitKey, set[str]] = defaultdict(set)  # of the hits on each

    def lines(self, events: list[Entry], obeyed: list[Entry], sides: list[Knowledge]) -> list[Line]:
        """`obeyed` has the chronicle's notes of orders, which say who was bound by each, and why it was given.

        The whole battle's story has the reports that each of the `sides` got.
        """
        for note in obeyed:
            self._obeyed[note["step"], note["side"], repr(note["details"])].append(note)
        told = [*self._reports(self._knowledge), *self._raids(self._knowledge)] if self._knowledge else []
        told += [] if self._knowledge else [line for side in sides for line in self._reports(side)]
        for _, of_step in groupby(events, key=lambda event: event["step"]):
            for are_tickets, run in groupby(of_step, key=lambda event: event["event"] == "ticket"):
                told += (self._fire if are_tickets else self._news)([*run])
        return sorted((line._replace(text=capital(line.text)) for line in told), key=lambda line: line.step)

    def _witnesses(self, unit: UnitKey, step: int) -> bool:
        return not self._knowledge or self._knowledge.witnesses(unit, step)

    def _is_privy_to(self, unit: UnitKey) -> bool:
        return not self._knowledge or unit[0] == self._knowledge.side

    def _reports(self, knowledge: Knowledge) -> Iterator[Line]:
        """The first news of each enemy, unless he was in sight by then."""
        firsts = {key_of(report): report["step"] for report in reversed(knowledge.reports)}
        fresh, to_whom = defaultdict(list), "" if self._knowledge else f"to {self._teller.side(knowledge.side)} "
        for unit, step in sorted(firsts.items(), key=lambda pair: (pair[1], -self._moments.weight(pair[0]))):
            if step < next(iter(knowledge.sight.get(unit, ())), step + 1):
                fresh[step].append(unit)
        for step, units in fresh.items():
            names = listed([self._teller.titles[unit] for unit in units], 4)
            mark = "sighting" if self._moments.follows_lull(step, "report", knowledge.side) else None
            yield Line(step, f"a report {to_whom}gives the position of {names}", units, mark)

    def _raids(self, knowledge: Knowledge) -> Iterator[Line]:
        """The log has no event for the finding of a flight."""
        found = defaultdict(list)
        for unit, turns in knowledge.sight.items():
            for step in turns[::2] if self._teller.kinds[unit] == "flight" else ():
                if self._moments.follows_lull(step, "found", unit):
                    found[step].append(unit)
        for step, units in sorted(found.items()):
            names = listed([self._teller.titles[unit] for unit in units], 4)
            mark = "sighting" if self._moments.follows_lull(step, "raid") else None
            yield Line(step, f"enemy aircraft are detected: {names}", units, mark)

    def _news(self, events: list[Entry]) -> Iterator[Line]:
        alike: dict[Hashable, list[Entry]] = defaultdict(list)
        for place, event in enumerate(events):
            if event["event"] != "commit" and self._hears_of(event):
                alike[_likeness(event) or place].append(event)
        wrecked = {key_of(event) for event in events if event["event"] == "wrecked"}
        for first, *others in alike.values():
            notes = self._notes_of(first)
            company = [*dict.fromkeys(key_of(event) for event in (first, *others, *notes) if "unit" in event)]
            if first["event"] != "sighting":
                company = self._by_precedence(company)
            text = self._sentence(first if first["event"] == "sighting" else first | {"company": company})
            if first["event"] == "sighting" and others:
                text += f"; {len(others)} more {'comes' if len(others) == 1 else 'come'} in sight"
            orders = [note["order"] for note in notes]
            if orders and orders[0].when and all(order == orders[0] for order in orders):
                text += f", because {why_given(orders[0], self._teller)}"
            targets = [target_of(event) for event in (first, *others) if "target" in event]
            units = [*dict.fromkeys([*company, *targets, *self._credited(first)])]
            is_overtaken = first["event"] == "crippled" and key_of(first) in wrecked
            mark = None if is_overtaken else self._moments.mark_of(first, company)
            yield Line(first["step"], text, units, mark, first["event"] == "lost")

    def _notes_of(self, event: Entry) -> list[Entry]:
        details = {key: value for key, value in event.items() if key not in _OF_EVERY_EVENT}
        return self._obeyed.get((event["step"], event["side"], repr(details)), []) if event["event"] == "order" else []

    def _by_precedence(self, company: list[UnitKey]) -> list[UnitKey]:
        """The great ships are named first, and in their order of sailing."""
        rosters, weight = self._teller.scenario.rosters, self._moments.weight
        great = _GREAT_SHARE * max(map(weight, company), default=0)

        def precedence(unit: UnitKey) -> tuple[bool, int]:
            ship = rosters[unit[0]].get(unit[1])
            return weight(unit) < great, ship.station if ship else 0

        return sorted(company, key=precedence)

    def _hears_of(self, event: Entry) -> bool:
        if "unit" not in event:
            return not (self._knowledge and event["event"] == "note")
        is_seen = event["event"] in _OUTWARD and self._witnesses(key_of(event), event["step"])
        return is_seen or self._is_privy_to(key_of(event))

    def _sentence(self, event: Entry) -> str:
        teller = self._teller
        if event["event"] == "lost":
            return self._loss(event)
        if event["event"] in ("crippled", "wrecked") and not self._is_privy_to(key_of(event)):
            return teller.does(event, f"is seen to be {'crippled' if event['event'] == 'crippled' else 'a wreck'}")
        return teller.sentence(event).removeprefix("barrier: ")

    def _loss(self, event: Entry) -> str:
        unit, teller, credited = key_of(event), self._teller, self._credited(event)
        is_sunk_unexplained = teller.kind(event) == "ship" and not (self._is_privy_to(unit) or event["blew_up"])
        if is_sunk_unexplained:
            text = teller.does(event, "is seen to sink")
        else:
            text = teller.sentence(event | {"by": None}).removeprefix("barrier: ")
        if event["by"]:
            text += f", last struck by {teller.titles[credited[0]] if credited else 'an unseen enemy'}"
        hits = self._hits_taken[unit] * (self._is_privy_to(unit) and teller.kind(event) != "flight")
        return f"{text}, after {counted(hits, 'hit')} in all" if hits else text

    def _credited(self, event: Entry) -> list[UnitKey]:
        """Whoever last struck a unit that is lost, if that is known."""
        if event["event"] != "lost" or not event["by"]:
            return []
        side, _, name = event["by"].partition(".")
        is_known = self._is_privy_to((side, name)) or event["by"] in self._known_firers[key_of(event)]
        return [(side, name)] if is_known else []

    def _fire(self, tickets: list[Entry]) -> Iterator[Line]:
        for volley in volleys(tickets):
            step, firer, target, weapon = volley["step"], key_of(volley), target_of(volley), volley["weapon"]
            self._hits_taken[target] += volley["hits"]
            # Nobody can tell whose torpedo it was, or see one leave its tube.
            is_stealthy = weapon in ("torpedo", "tubes") and not self._is_privy_to(firer)
            is_firer_known = self._witnesses(firer, step) and not is_stealthy
            if volley["hits"] and is_firer_known:
                self._known_firers[target].add(".".join(firer))
            if not (self._is_privy_to(firer) if weapon == "tubes" else self._witnesses(target, step)):
                continue
            units = [firer, target] if is_firer_known else [target]
            if weapon == "guns" and is_firer_known:
                yield from self._opening_fire(volley)
            if volley["hits"] or weapon in (*_STRIKING_WEAPONS, "tubes", "attack"):
                text = fire_in_words(volley, self._teller, is_firer_known, self._is_privy_to(target))
                yield Line(step, text, units, "strike" if self._is_strike(volley) else None)

    def _opening_fire(self, volley: Entry) -> Iterator[Line]:
        firer, target, teller = key_of(volley), target_of(volley), self._teller
        follows_lull = self._moments.follows_lull(volley["step"], "fire", volley["side"])
        if follows_lull or firer not in self._has_fired:
            deed = f"opens fire on {teller.whom(volley)}"
            deed += f" at {teller.distance(volley['range_yd'])}" * teller.scenario.rules.map
            deed = f"closes with {teller.whom(volley)}" if teller.is_melee(volley) else deed
            mark = "fire" if follows_lull else None
            yield Line(
                volley["fired" if "fired" in volley else "step"], teller.does(volley, deed), [firer, target], mark
            )
        self._has_fired.add(firer)

    def _is_strike(self, volley: Entry) -> bool:
        if volley["weapon"] == "tubes":
            return self._moments.follows_lull(volley["step"], "tubes", volley["side"])
        # A side that is attacked from the air has had no word of it before, so a miss is a moment too.
        is_sudden = volley["weapon"] != "torpedo" and not self._is_privy_to(key_of(volley))
        is_telling = volley["weapon"] in _STRIKING_WEAPONS and (volley["hits"] > 0 or is_sudden)
        what = volley["weapon"], target_of(volley), volley["hits"] > 0
        return is_telling and self._moments.follows_lull(volley["step"], *what)


def _likeness(event: Entry) -> str | None:
    """Events that are alike share a line, as when a signal goes to every ship of a squadron."""
    if event["event"] == "sighting":
        return f"sighting by {event['side']}"
    return repr(event | {"unit": None}) if event["event"] in ("order", "doctrine") else None
