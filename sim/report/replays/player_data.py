"""What the player's script is told of a battle. Times are in steps, and units and sides go by their place in a list."""

from collections import defaultdict
from typing import Any

from sim.core.events import Entry
from sim.report.chronicle.fire import target_of
from sim.report.chronicle.harms import harms_of_flight, harms_of_ship
from sim.report.chronicle.knowledge import Knowledge
from sim.report.chronicle.moments import Moments
from sim.report.chronicle.orders import Orders
from sim.report.chronicle.steps import Steps, by_unit, changes
from sim.report.chronicle.story import Line, Story
from sim.report.phrases.forces import in_colour_order, kinds_in
from sim.report.replays.legs import key_of, legs_of
from sim.report.replays.narrative import Teller
from sim.report.topics.turning_points import OddsLine
from sim.scenario.schema.scenario import Scenario
from sim.scenario.wording.titles import UnitKey
from sim.study.replays.replay import Replay

_STATUS_AFTER = {
    "arrives": "in action",
    "takes_off": "in action",
    "lands": "aboard",
    "leaves": "left",
    "escapes": "escaped",
    "lost": "lost",
}
_AT_THE_BARRIER = ("commit", "crippled", "wrecked", "lost")
_PHASES = {"melee": "close combat", "status": "change of status"}
_TRACK_COLUMNS = ("x_yd", "y_yd", "heading_deg", "speed_kn", "altitude_ft")


def battle_data(replay: Replay, line: OddsLine | None = None) -> dict[str, Any]:
    packer, scenario = _Packer(replay), replay.scenario
    begins, rules, steps, teller = scenario.begins, scenario.rules, packer.steps, packer.teller
    phases = [_PHASES.get(own.phase, own.phase) + f" ({own.title})" * bool(own.title) for own in steps.phases]
    game = {"phases": phases, "steps": steps.of_game, "turn": steps.turn}
    runs = defaultdict(list)
    for row in steps.notes("torpedoes"):
        runs[row["torpedo"]].append(row)
    return {
        "tick_s": steps.tick_s,
        "last_step": steps.last,
        "game": game if steps.of_game else None,
        "clock_s": begins and 3600 * begins.hour + 60 * begins.minute + begins.second,
        "stale_s": rules.all_constants.report_stale_s,
        "distance": teller.distances._asdict(),
        "speed": teller.speeds._asdict(),
        "ground": ground_of(scenario),
        "sides": [teller.side(name) for name in packer.sides],
        "units": [packer.unit(key) for key in packer.places],
        "torpedoes": [{"unit": packer.places[key_of(run[0])], "leg": _columns(run)} for run in runs.values()],
        "tickets": [packer.ticket(event) for event in steps.events if event["event"] == "ticket"],
        "commits": [packer.commit(event) for event in steps.events if event["event"] in _AT_THE_BARRIER],
        "story": sorted([*packer.story(None), *packer.turning_points(line)], key=_end_last),
        "odds": line and packer.odds(line),
        "views": [packer.view(side) for side in packer.sides],
    }


def ground_of(scenario: Scenario) -> dict[str, Any]:
    """What a chart draws under the pieces."""
    return {
        "grid": scenario.rules.ground.grid,
        "cell_yd": scenario.rules.ground.cell,
        "shores": [ring.round(1).tolist() for ring in scenario.coast.rings] if scenario.coast else [],
        "is_mapped": scenario.rules.map,
        "is_land": "troops" in kinds_in(scenario).values(),
    }


class _Packer:
    def __init__(self, replay: Replay) -> None:
        self.scenario, self.teller, self.steps = replay.scenario, Teller(replay), Steps(replay)
        self.sides = in_colour_order(self.scenario.sides)
        self.knowledge = {side: Knowledge(self.scenario, self.steps, side) for side in self.sides}
        self.places = {key: place for place, key in enumerate(self.scenario.titles)}
        self.notes = {name: by_unit(self.steps.notes(name)) for name in ("lives", "duties", "orders", "harms")}
        self.events = by_unit([event for event in self.steps.events if event["event"] != "ticket"])
        self.hits_on: dict[UnitKey, list[Entry]] = defaultdict(list)
        for event in self.steps.events:
            if event["event"] == "ticket" and self.steps.of_game:
                event["fired"] = self.steps.firing(event["step"], self.teller.is_melee(event))
            if event["event"] == "ticket" and event["hits"]:
                self.hits_on[target_of(event)].append(event)
        self.legs = self._legs_of_pieces() if self.steps.of_game else {}
        for key, legs in legs_of(replay).items():
            if key not in self.legs:
                self.legs[key] = [[*map(self.steps.of_tick, leg)] for leg in legs]

    def unit(self, key: UnitKey) -> Entry:
        side, name = key
        flight, events = self.scenario.flights[side].get(name), self.events[key]
        entry = flight or self.scenario.rosters[side][name].unit
        lives = [{"step": row["step"], "life": row["life"]} for row in self.notes["lives"][key]]
        orders = Orders(key, self.teller, self.steps).rows(self.notes["duties"][key], self.notes["orders"][key], events)
        return {
            "title": self.teller.titles[key],
            "side": self.sides.index(side),
            "class": self.teller.unit_class(entry.class_name),
            "kind": self.teller.kinds[key],
            "legs": [*map(_columns, self.legs.get(key, []))],
            "full_life": max((row["life"] for row in lives), default=0),
            "lives": changes(lives),
            "statuses": self._statuses(key, entry.present, is_aboard=bool(flight and flight.position is None)),
            "plights": [
                {"step": event["step"], "plight": event["event"]}
                for event in events
                if event["event"] in ("crippled", "wrecked")
            ],
            "orders": [row | {role: self.places.get(row[role]) for role in ("leader", "target")} for row in orders],
            "harms": harms_of_flight(events)
            if flight
            else harms_of_ship(self.notes["harms"][key], events, self.hits_on[key], self.teller),
        }

    def ticket(self, event: Entry) -> Entry:
        kind = "launch" if event["weapon"] == "tubes" else "hit" if event["hits"] else "miss"
        packed = {"kind": "void" if event["void"] else kind, "weapon": event["weapon"], "hits": event["hits"]}
        packed |= {"fired": event["fired"]} if "fired" in event else {}
        return self.commit(event) | packed | {"target": self.places[target_of(event)]}

    def commit(self, event: Entry) -> Entry:
        text = self.teller.sentence(event).removeprefix("barrier: ")
        return {"step": event["step"], "text": text, "unit": self.places[key_of(event)]}

    def story(self, knowledge: Knowledge | None) -> list[Entry]:
        lives = {
            key: rows[0]["life"]
            for key, rows in self.notes["lives"].items()
            if rows and self.teller.kinds[key] not in ("flight", "airfield")
        }
        moments = Moments(lives, self.steps.last)
        lines = Story(self.teller, moments, knowledge).lines(
            self.steps.events, self.steps.notes("orders"), [*self.knowledge.values()]
        )
        return [self._line(line, moments) for line in lines]

    def turning_points(self, line: OddsLine | None) -> list[Entry]:
        told = (
            {"step": self._step_after(time_s), "text": text} for time_s, text in (line.turning_points if line else ())
        )
        return [own | {"units": [], "mark": "swing", "weight": 1} for own in told]

    def odds(self, line: OddsLine) -> Entry:
        chances = [[round(own.outcomes[side].p, 3) for own in line.moments] for side in self.sides]
        return {"steps": [self._step_after(own.at_s) for own in line.moments], "sides": chances}

    def _step_after(self, time_s: float) -> int:
        """The last of those at that time."""
        tick, game = round(time_s / self.steps.tick_s), self.steps.of_game
        if not game:
            return tick
        ended = [place for place, step in enumerate(game) if step.move * self.scenario.rules.ticks_per_move <= tick]
        return ended[-1]

    def view(self, side: str) -> Entry:
        knowledge = self.knowledge[side]
        return {
            "story": self.story(knowledge),
            "sight": {self.places[key]: turns for key, turns in knowledge.sight.items()},
            "reports": {
                self.places[key]: [
                    {
                        "step": row["step"],
                        "seen_tick": row["seen_tick"],
                        "x": round(row["x_yd"]),
                        "y": round(row["y_yd"]),
                    }
                    for row in rows
                ]
                for key, rows in by_unit(knowledge.reports).items()
            },
        }

    def _line(self, line: Line, moments: Moments) -> Entry:
        packed = {"step": line.step, "text": line.text, "units": [self.places[unit] for unit in line.units]}
        if line.mark:
            packed |= {"mark": line.mark, "weight": round(max(map(moments.weight, line.units[:1]), default=1), 2)}
        return packed | ({"is_fate": True} if line.is_fate else {})

    def _statuses(self, key: UnitKey, is_listed: bool, is_aboard: bool) -> list[Entry]:
        changed = [event for event in self.events[key] if event["event"] in _STATUS_AFTER]
        legs = self.legs.get(key)
        if not (is_listed or legs):  # An umpire may have brought her on.
            return [{"step": 0, "status": "absent"}]
        opening = "in action" if legs and legs[0][0]["step"] == 0 else "aboard" if is_aboard else "awaited"
        later = ({"step": event["step"], "status": _STATUS_AFTER[event["event"]]} for event in changed)
        return [{"step": 0, "status": opening}, *later]

    def _legs_of_pieces(self) -> dict[UnitKey, list[list[Entry]]]:
        """A piece stands still but in the phases that move it. Its speed is its pace, where the rules count paces."""
        rules, legs = self.scenario.rules, {}
        for key, stands in by_unit(self.steps.notes("stands")).items():
            leg: list[Entry] = []
            for stand in {row["step"]: row for row in stands}.values():
                if leg and leg[-1]["step"] < stand["step"] - 1:
                    leg.append(leg[-1] | {"step": stand["step"] - 1})
                is_paced = rules.momentum.law in ("steps", "dice")
                leg.append(stand | ({"speed_kn": stand["pace"] * rules.step_kn} if is_paced else {}))
            legs[key] = [leg]
        return legs


def _end_last(line: Entry) -> tuple[int, bool]:
    return line["step"], line.get("mark") == "end"


def _columns(rows: list[Entry]) -> Entry:
    columns = {name: [round(row[name], 1) for row in rows] for name in _TRACK_COLUMNS if name in rows[0]}
    return {"steps": [row["step"] for row in rows], **columns}
