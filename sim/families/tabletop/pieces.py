"""Lays out the table-top parts of a ruleset, and each unit as a piece."""

import math
from itertools import accumulate
from typing import Any

import numpy as np

from sim.families.draft import GRADES_BELOW_REGULAR, Draft, Fields
from sim.families.table_fire.keys import Band
from sim.families.table_fire.layout import each_band
from sim.families.tabletop.keys import Critical, Modifier, parse_dice
from sim.families.tabletop.records import Condition, Law
from sim.scenario.schema.classes import UnitClass
from sim.scenario.schema.forces import Unit
from sim.scenario.schema.roster import compass_vector

POINTS = {"open": 0, "squares": 8, "hexes": 6}


class Table:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.rules = draft, draft.scenario.rules
        classes = draft.scenario.classes
        self.armours = sorted({classes[ship.unit.class_name].tags for ship in draft.ships.values()})
        totals = list(parse_dice(self.rules.combat.roll).chances())
        self._least, self._most = totals[0], totals[-1]
        self.odds = [self.rules.combat.chance(needs) for needs in range(self._least - 1, self._most + 2)]
        self._first_nerves: dict[int, int] = {}
        self.pieces = [self._piece(ship.unit, built, fields) for fields, ship, built in draft.each_ship()]

    def parts(self) -> dict[str, Any]:
        """A band's damage goes by the first of the target's tags that it names."""
        bands = [(band, scale) for _, band, scale in each_band(self.draft)] if self.rules.fire == "table" else []
        return {
            "pieces": self.pieces,
            "pacing": self._pacing(),
            "compass": self._compass(),
            "combat": self._combat(),
            "modifiers": [_modifier(modifier) for modifier in self.rules.combat.modifiers],
            "criticals": self._criticals(),
            "morale": self._morale(),
            "odds": self.odds,
            "dice_bands": [_dice_band(band, row * len(self.armours)) for row, (band, _) in enumerate(bands)],
            "band_damage": [
                scale * next((band.against[tag] for tag in tags if tag in band.against), band.damage)
                for band, scale in bands
                for tags in self.armours
            ],
        }

    def _piece(self, unit: Unit, built: UnitClass, fields: Fields) -> Fields:
        grade = -GRADES_BELOW_REGULAR[unit.skill]
        reaches = [battery.bands[-1].to for battery in built.batteries.values() if battery.melee and battery.bands]
        return {
            "fuel": math.inf if built.fuel is None else built.fuel,
            "contact_yd": max(reaches, default=0.0),
            "hardiness": {
                "armour": self.armours.index(built.tags),
                "armour_class": built.armour_class,
                "unsaved": 1.0 if built.save is None else 1 - self.rules.combat.save.chance(built.save),
                "sound_speed_kn": fields["max_speed_kn"],
                "most_kn": fields["max_speed_kn"],
            },
            "nerve": {
                "grade": grade,
                "command_points": built.command_points,
                "first_odds": self._first_nerve(
                    self.rules.morale.needs if built.morale is None else built.morale, grade
                ),
                "disorder": min(unit.disorder, self.rules.morale.most_disorder),
            },
        }

    def _first_nerve(self, needs: int, grade: int) -> int:
        """Each point of disorder makes the test one harder, and each grade of skill one easier."""
        morale = self.rules.morale
        harder = 1 if morale.succeeds == "at-least" else -1
        needs -= harder * grade
        if needs not in self._first_nerves:
            self._first_nerves[needs] = len(self.odds)
            self.odds += [morale.chance(needs + harder * disorder) for disorder in range(morale.most_disorder + 1)]
        return self._first_nerves[needs]

    def _pacing(self) -> Fields:
        momentum, ground = self.rules.momentum, self.rules.ground
        collisions = ground.collisions
        return momentum.model_dump(
            include={"faster", "slower", "least", "stumbles_on", "first_fraction", "fraction"}
        ) | {
            "law": Law[momentum.law.upper()],
            "reverses": momentum.reverses and momentum.law == "steps",
            "step_yd": self.rules.step_yd,
            "step_kn": self.rules.step_kn,
            "stops_from": math.inf if momentum.stops_from is None else momentum.stops_from,
            "charge_dice": momentum.charge or math.inf,
            "cell_yd": ground.cell,
            "turns": ground.turns,
            "whim": ground.whim,
            "spin_recovery": self.rules.combat.spin_recovery,
            "collision_yd": collisions.within
            or (self.draft.constants.collision_yd if ground.grid == "open" else ground.cell / 2),
            "collision_chance": collisions.chance,
            "collision_damage": collisions.damage,
        }

    def _compass(self) -> list[Fields]:
        ground, wind_from, points = self.rules.ground, self.draft.scenario.weather.wind_from or 0, []
        for degrees in np.linspace(0, 360, POINTS[ground.grid], endpoint=False):
            east, north = compass_vector(degrees)
            steps = (round(east), round(north)) if ground.grid == "squares" else (east, north)
            off_the_wind = abs((degrees - wind_from + 180) % 360 - 180)
            share = ground.sail[round(off_the_wind / 45)] if ground.sail else 1.0
            step = {"step_east_yd": ground.cell * steps[0], "step_north_yd": ground.cell * steps[1]}
            cost = ground.diagonal if ground.grid == "squares" and all(steps) else 1.0
            # Along a row of squares, which is the same however the map is turned. Hexes have no such way.
            precedence = float(not all(steps)) if ground.grid == "squares" else north
            points.append(
                {"east": east, "north": north, "cost": cost, "share_of_pace": share, "precedence": precedence} | step
            )
        return points

    def _combat(self) -> Fields:
        combat, criticals = self.rules.combat, self.rules.combat.criticals
        is_on_roll = criticals is not None and criticals.on is not None
        return {
            "least": self._least,
            "most": self._most,
            "wants_low": combat.succeeds == "at-most",
            "critical_roll": combat.chance(criticals.on or 0) if criticals and is_on_roll else 0.0,
            "critical_share": criticals.chance if criticals else 0.0,
            "slowing": combat.slowing,
            "removed_at": combat.removed_at,
        }

    def _criticals(self) -> list[Fields]:
        if (criticals := self.rules.combat.criticals) is None:
            return []
        chances = parse_dice(criticals.roll).chances()
        up_to = dict(zip(chances, accumulate(chances.values()), strict=True))
        return [self._critical(row) | {"up_to": up_to.get(row.to, row.to > max(chances))} for row in criticals.table]

    def _critical(self, row: Critical) -> Fields:
        most_kn = math.inf if row.most_pace is None else row.most_pace * self.rules.step_kn
        return row.model_dump(include={"damage", "mounts", "speed_kept", "disorder"}) | {
            "most_kn": most_kn,
            "spins": row.spin,
        }

    def _morale(self) -> Fields:
        morale = self.rules.morale
        return morale.model_dump(include={"routs_at", "most_disorder", "cost_to_rally"}) | {
            "retreat_yd": morale.retreat,
            "contagion_yd": morale.contagion,
            "command_yd": morale.command_range,
            "rout_ticks": self.draft.ticks(morale.rout_moves * self.rules.move),
        }


def _modifier(modifier: Modifier) -> Fields:
    return {
        "condition": Condition[modifier.when.upper().replace("-", "_")],
        "threshold": modifier.range or modifier.speed or modifier.share,
        "is_negated": modifier.unless,
        "is_for_melee": modifier.applies_to == "melee",
        "adds": modifier.add,
        "times": modifier.times,
    }


def _dice_band(band: Band, first_damage: int) -> Fields:
    is_rolled = band.needs is not None
    return {"is_rolled": is_rolled, "needs": band.needs or 0, "disorder": band.disorder, "first_damage": first_damage}
