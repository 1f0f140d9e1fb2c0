"""What a plan may tell each force, in round figures that suit the scenario and its rules."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Literal

from sim.families.batteries.game_numbers import reach_of
from sim.scenario.reading.files import Table
from sim.scenario.schema.classes import UnitClass
from sim.scenario.schema.scenario import Scenario
from sim.study.advice.forces import Force, classes_in, table_of, voices_in, weight_of
from sim.study.statistics.intervals import to_digits

Ladder = tuple[Table, ...]  # settings of one kind, each much like the next
Dial = tuple[Ladder, ...]

LATER_ORDERS = 2
MOST_TARGETS = 4
DEGREES_APART = {"open": 15, "squares": 45, "hexes": 60}
SHARES_OF_REACH = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.97)
SHARES_OF_SPEED = (0, 0.25, 0.5, 0.65, 0.8, 0.9, 1)
SHARES_OF_TIME = (0.01, 0.02, 0.035, 0.05, 0.07, 0.1, 0.14, 0.2, 0.3, 0.45, 0.65)
SHARES_OF_LIFE = (0.95, 0.85, 0.7, 0.5, 0.3)
SHARES_LOST = (0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1)
TURNS_AWAY = (-90, -45, 45, 90, 135, 180)
STRIKE_ALTITUDES_FT = (1000, 5000, 10_000, 15_000, 20_000)


@dataclass(frozen=True)
class Choice:
    """A thing that a plan may tell a force, or leave unsaid. The keys that it gives are one setting from each dial.

    They are keys of conduct, or of an order that is added to her own. To start `afresh` is to drop those.
    """

    force: Force
    kind: Literal["afresh", "conduct", "order"]
    dials: tuple[Dial, ...] = ()


def choices_for(scenario: Scenario, side: str, force: Force) -> list[Choice]:
    menu = _Menu(scenario, side, force)
    has_orders = force.kind == "surface" and any(scenario.sides[side].units[entry].orders for entry in force.entries)
    choices = [Choice(force, "afresh")] * has_orders
    choices += [Choice(force, "conduct", (dial,)) for dial in map(_dial, menu.conducts()) if dial]
    if force.leaders:
        choices += [Choice(force, "order", (_dial([[{"at": 0}]]), _dial(own))) for own in menu.openings()]
        choices += [Choice(force, "order", (_dial(menu.occasions()), _dial(menu.deeds())))] * LATER_ORDERS
    return choices


def _dial(ladders: Iterable[Sequence[Table]]) -> Dial:
    return tuple(tuple(ladder) for ladder in ladders if ladder)


def _each(key: str, values: Iterable[Any], **others: Any) -> list[Table]:
    return [others | {key: value} for value in values]


def _plain(number: float) -> float:
    """As a person would write it in a file."""
    return round(number) if number == round(number) else to_digits(number)


class _Menu:
    def __init__(self, scenario: Scenario, side: str, force: Force) -> None:
        self.scenario, self.rules, self.side, self.force = scenario, scenario.rules, side, force
        self.own = classes_in(scenario, side, force.entries)
        self.others = [other for other in sorted(scenario.sides) if other != side]
        self.enemies = [built for other in self.others for built in classes_in(scenario, other)]

    def conducts(self) -> Iterator[list[list[Table]]]:
        if self.force.kind == "decks":
            for key in ("waits_for_escort", "rearms", "recovers_first"):
                yield [[{key: not getattr(self.scenario.sides[self.side], key)}]]
        elif self.force.kind == "strikes":
            yield [self._targets(), self._unset("target")]
            yield [_each("altitude", STRIKE_ALTITUDES_FT)]
            yield [_each("splits", [True] * self._has_torpedo_strike())]
        else:
            yield [_each("doctrine", ("engage", "hold", "withdraw") if self.rules.map else ("withdraw",))]
            yield [_each("preferred_range", self._ranges()), self._unset("preferred_range")]
            yield [self._targets(), self._targetings()]
            yield [_each("break_off", SHARES_LOST)]
            if self.rules.attacks and self.force.holders == ((),):
                yield self._casualties()

    def openings(self) -> Iterator[list[list[Table]]]:
        if self.rules.map:
            yield [self._headings(), self._routes()]
            yield [self._speeds()]
            if self._is_all_in_line():
                yield [_each("turns", ("together", "in-succession")), [{"formation": "line-abreast"}]]

    def occasions(self) -> Iterator[list[Table]]:
        moves = sorted({max(round(share * self.scenario.duration / self.rules.move), 1) for share in SHARES_OF_TIME})
        yield _each("at", (_plain(move * self.rules.move) for move in moves))
        yield _each("when", _each("life_below", SHARES_OF_LIFE))
        fates = ("lost", "crippled") if self.rules.fire == "ballistic" else ("lost",)
        yield _each("when", ({fate: own["target"]} for own in self._targets() for fate in fates))
        if self.rules.map:
            reach_yd = max(self._reach_yd(self.own), self._reach_yd(self.enemies))
            ranges = [*filter(None, self._rounded(1.2 * share * reach_yd for share in SHARES_OF_REACH))]
            yield _each("when", _each("enemy_within", ranges))
            yield _each("when", _each("enemy_beyond", ranges))

    def deeds(self) -> Iterator[list[Table]]:
        yield [{"doctrine": "withdraw"}]
        yield self._targets()
        if self.rules.map:
            yield [{"doctrine": "engage"}]
            yield _each("preferred_range", self._ranges(), doctrine="engage")
            yield self._headings()
            yield _each("turn_away", TURNS_AWAY)
            yield self._speeds()
            yield _each("torpedoes", ["fire"] * any(map(_has_torpedoes, self.own)))
            yield _each("smoke", [True] * (self.rules.fire == "ballistic"))

    def _headings(self) -> list[Table]:
        return _each("heading", range(0, 360, DEGREES_APART[self.rules.ground.grid]))

    def _routes(self) -> list[Table]:
        """To the middle of each zone that the terms of victory name."""
        names = sorted({terms.reaches.zone for terms in self.scenario.victory.terms.values() if terms.reaches})
        zones = (self.scenario.zones[name] for name in names)
        middles = (zone.centre or map(fmean, zip(*zone.outline or (), strict=True)) for zone in zones)
        return _each("route", ([[*map(round, middle)]] for middle in middles))

    def _speeds(self) -> list[Table]:
        best_kn = max(built.max_speed or 0 for built in self.own)
        if self.rules.momentum.law in ("steps", "dice"):
            best = max(built.max_pace or round((built.max_speed or 0) / self.rules.step_kn) for built in self.own)
            return _each("pace", sorted({round(share * best) for share in SHARES_OF_SPEED}))
        return _each("speed", sorted({_plain(float(f"{share * best_kn:.2g}")) for share in SHARES_OF_SPEED}))

    def _ranges(self) -> list[float]:
        """Shares of her reach and of what can be seen, and the middle of any belt in which only her guns tell."""
        if not (self.rules.map and (reach_yd := self._reach_yd(self.own))):
            return []
        limits = {reach_yd, min(reach_yd, self.scenario.weather.visibility_yd)}
        ranges = [share * limit for limit in limits for share in SHARES_OF_REACH]
        his_yd = self._reach_yd(self.enemies)
        has_melee = any(battery.melee for built in self.own for battery in built.batteries.values())
        return self._rounded([*ranges, *[(his_yd + reach_yd) / 2] * (his_yd < reach_yd), *[0] * has_melee])

    def _reach_yd(self, classes: Iterable[UnitClass]) -> float:
        return max((reach_of(own, self.rules) for built in classes for own in built.batteries.values()), default=0.0)

    def _rounded(self, ranges_yd: Iterable[float]) -> list[float]:
        cell_yd = 0 if self.rules.ground.grid == "open" else self.rules.ground.cell
        rounded = (cell_yd * round(own / cell_yd) if cell_yd else float(f"{own:.2g}") for own in ranges_yd)
        return sorted({*map(_plain, rounded)})

    def _targets(self) -> list[Table]:
        """The heaviest enemies, if there is a choice of them."""
        weights = {
            f"{other}.{entry}": weight
            for other in self.others
            for entry in sorted(self.scenario.sides[other].units)
            if (weight := weight_of(self.scenario, other, (entry,)))
        }
        heaviest = sorted(weights, key=lambda name: -weights[name])[:MOST_TARGETS]
        return _each("target", heaviest if self.enemies[1:] else ())

    def _targetings(self) -> list[Table]:
        """A named target would come first, so it is dropped where it can be."""
        rules = ("nearest", "spread", "best") if self.rules.map and self.enemies[1:] else ()
        return _each("targeting", rules, **next(iter(self._unset("target")), {}))

    def _unset(self, key: str) -> list[Table]:
        """A file cannot say "none" against the side's own word, so that must be the force's to take back too."""
        voices = voices_in(self.scenario, self.side, self.force, key)
        stated = [own for own in ((), *voices) if getattr(table_of(self.scenario, self.side, own), key) is not None]
        return [{key: None}] if stated and {*stated} <= {*voices} else []

    def _casualties(self) -> list[list[Table]]:
        units = self.scenario.sides[self.side].units
        names = sorted({units[entry].class_name for entry in self.force.entries})
        rules = _each("casualties", ([rule] for rule in ("cheapest", "dearest", "weakest", "strongest")))
        return [rules, _each("casualties", ([name, "cheapest"] for name in names))] if names[1:] else []

    def _has_torpedo_strike(self) -> bool:
        flights = (self.scenario.flights[self.side][entry] for entry in self.force.entries)
        return any(flight.load == "torpedo" and not flight.splits for flight in flights)

    def _is_all_in_line(self) -> bool:
        heads = {squadron.line[0] for squadron in self.scenario.sides[self.side].squadrons.values()}
        return len(self.own) > 1 and {*self.force.leaders} <= heads


def _has_torpedoes(built: UnitClass) -> bool:
    return bool(built.torpedoes and built.torpedoes.tubes) or any(own.torpedo for own in built.batteries.values())
