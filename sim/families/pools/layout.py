"""Lays out a game's attacks: their charts, the orders of casualties, and a volley for each initiative."""

import math
from collections.abc import Callable
from itertools import accumulate
from typing import Any

from sim.families.draft import Draft, Fields
from sim.families.pools.events import Told
from sim.families.pools.firing import make_attacks, roll_attack
from sim.families.pools.keys import Attack
from sim.families.pools.landing import land_attack, renew_cover
from sim.families.pools.records import IMMUNE
from sim.families.sight.layout import lay_out_blocks
from sim.families.table_fire.rules import fire_by_table, land_by_table
from sim.families.tabletop.combat import fire_with_dice, land_with_dice
from sim.families.tabletop.records import TablePhase
from sim.scenario.dice.casualties import standing_of
from sim.scenario.dice.charts import Chart, Charts
from sim.scenario.dice.mechanisms import Throw
from sim.scenario.dice.profiles import Gauge, Profile
from sim.scenario.dice.volleys import Played, phases_played

_NO_CHART = {"first_gauge": 0, "end_gauge": 0, "first_case": 0}


def lay_out(draft: Draft) -> None:
    rules = draft.scenario.rules
    if not rules.attacks:
        return
    tables = _Tables(draft)
    draft.add(
        **tables.parts,
        game={"has_map": rules.map, "profiles": len(tables.profiles), "weakens": rules.degrade == "proportional"},
    )
    _lay_out_volleys(draft, phases_played(draft.scenario, tables.charts))
    draft.legend.tables |= {"arms": tables.arms_told, "attack_outcomes": tables.outcomes_told}
    draft.drop(fire=fire_by_table, land=land_by_table)
    draft.drop(fire=fire_with_dice, land=land_with_dice)
    draft.use(fire=make_attacks, score=roll_attack, land=land_attack)
    draft.tickets_in_fire_phase += len(tables.arms_told)
    # The index is drawn up for the orders phase, and a later volley looks for enemies again.
    lay_out_blocks(draft, math.inf)
    if any(built.absorbs for _, _, built in draft.each_ship()):
        draft.use(open_move=renew_cover)


def _lay_out_volleys(draft: Draft, played: list[Played]) -> None:
    kinds, ticks = draft.parts["table_phases"], draft.parts["rules"]["ticks_per_move_phase"]
    draft.sequence = [own.phase for own in played]
    moves_gone = accumulate(own.phase == "move" for own in played)
    draft.add(
        table_phases=[TablePhase.PLAIN if own.phase == "damage" else kinds[own.place] for own in played],
        rounds=[
            {"own_phase": own.place, "volley": own.volley, "ticks_gone": ticks * moves}
            for own, moves in zip(played, moves_gone, strict=True)
        ],
    )


class _Tables:
    """Charts, gauges and throws that are alike are laid out once."""

    def __init__(self, draft: Draft) -> None:
        self.charts = Charts(draft.scenario)
        self.profiles, attacks = self.charts.profiles, sorted(draft.scenario.rules.attacks.items())
        self.turns = self.charts.turns
        names = (
            "attacks",
            "attack_plans",
            "gauges",
            "cases",
            "throws",
            "attack_outcomes",
            "weights",
            "standings",
            "arms",
            "rollers",
        )
        self.parts: dict[str, list[Any]] = {name: [] for name in names}
        self.arms_told: list[tuple[str, bool]] = []
        self.outcomes_told: list[Told] = []
        self._charts: dict[Chart, Fields] = {}
        self._throws: dict[int, int] = {}  # by identity, since a throw is slow to hash
        self._weights: dict[str, int] = {}
        self._add_standings(None)
        self.parts["attacks"] = [self._attack(attack) for _, attack in attacks]
        first_lives = [0, *accumulate(len(own.lives) for own in self.profiles)]
        places = {(own.side, own.entry): place for place, own in enumerate(self.profiles)}
        arms = [self._arms(own, [name for name, _ in attacks]) for own in self.profiles]
        for (side, _), ship in draft.ships.items():
            place = places[side, ship.entry]
            built = self.profiles[place].built
            self.parts["rollers"].append({"profile": place, "first_life": first_lives[place], "absorbs": built.absorbs})
            self.parts["arms"] += arms[place]
        self.arms_told = [(attacks[arm["attack"]][0], attacks[arm["attack"]][1].pooled) for arm in self.parts["arms"]]

    def _attack(self, attack: Attack) -> Fields:
        ways = {"is_by_side": attack.by == "side", "is_pooled": attack.pooled, "has_own_targets": bool(attack.targets)}
        return ways | {"first_standing": self._add_standings(attack)}

    def _add_standings(self, attack: Attack | None) -> int:
        standings = [standing_of(own, life, attack) for own in self.profiles for life in own.lives]
        ranks = {standing: rank for rank, standing in enumerate(sorted({*filter(None, standings)}))}
        rows = [{"rank": ranks[own] if own else IMMUNE, "is_random": bool(own and own.is_random)} for own in standings]
        return self._add("standings", rows)

    def _arms(self, firer: Profile, attacks: list[str]) -> list[Fields]:
        arms = []
        for name, battery in sorted(firer.built.batteries.items()):
            plans = [
                self.charts.plans.get((firer, name, band, target))
                for band in range(len(battery.bands) or 1)
                for target in self.profiles
            ]
            rows = [
                {"leave": self._chart(own.leave, int), "throws": self._chart(own.throws, self._throw)}
                if own
                else {"leave": _NO_CHART, "throws": _NO_CHART}
                for own in plans
            ]
            turns = self._chart(next(filter(None, plans)).turns, self.turns.index)
            arms.append(
                {
                    "attack": attacks.index(str(battery.attack)),
                    "first_plan": self._add("attack_plans", rows),
                    "turns": turns,
                }
            )
        return arms

    def _chart(self, chart: Chart, number_of: Callable[[Any], int]) -> Fields:
        if chart not in self._charts:
            first_gauge = self._add("gauges", [*map(self._gauge, chart.gauges)])
            first_case = self._add("cases", [*map(number_of, chart.cases)])
            self._charts[chart] = {
                "first_gauge": first_gauge,
                "end_gauge": first_gauge + len(chart.gauges),
                "first_case": first_case,
            }
        return self._charts[chart]

    def _gauge(self, gauge: Gauge) -> Fields:
        if gauge.of and gauge.of not in self._weights:
            weights = (self.charts.sources.weights(gauge.of, own) for own in self.profiles)
            self._weights[gauge.of] = self._add("weights", [int(weight) for own in weights for weight in own])
        return {
            "reading": gauge.reading,
            "least": gauge.least,
            "most": gauge.most,
            "first_weight": self._weights.get(gauge.of, 0),
        }

    def _throw(self, throw: Throw) -> int:
        if id(throw) not in self._throws:
            outcomes = throw.outcomes
            rows = [
                own.effects._asdict() | {"own_damage": -own.effects.spared, "up_to": up_to}
                for own, up_to in zip(outcomes, accumulate(own.chance for own in outcomes), strict=True)
            ]
            first = self._add("attack_outcomes", [{key: row[key] for key in row if key != "spared"} for row in rows])
            self.outcomes_told += [Told(throw.rolled_for, own) for own in outcomes]
            finishing = [own for own in outcomes if own.effects.finishes]
            means = {
                "mean_damage": sum(own.chance * own.effects.damage for own in outcomes if not own.effects.finishes),
                "finishes": sum(own.chance for own in finishing),
                "upsets": sum(own.chance * (own.effects.disables + own.effects.disorder) for own in outcomes),
            }
            self._throws[id(throw)] = self._add(
                "throws", [{"first_outcome": first, "end_outcome": first + len(rows)} | means]
            )
        return self._throws[id(throw)]

    def _add(self, part: str, rows: list[Any]) -> int:
        """Gives the place of the first."""
        self.parts[part] += rows
        return len(self.parts[part]) - len(rows)
