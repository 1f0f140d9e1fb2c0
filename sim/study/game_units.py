"""The units in which a ruleset counts distance and speed."""

from typing import NamedTuple

from sim.core.geometry import YARDS_PER_KNOT_SECOND
from sim.scenario.schema.ruleset import Ruleset

_SINGULARS = {"squares": "square", "hexes": "hex", "steps": "step"}


class GameUnit(NamedTuple):
    size: float  # in yards, or in knots
    one: str
    many: str
    decimals: int = 1

    def words(self, amount: float) -> str:
        number = round(amount / self.size, self.decimals) + 0.0  # which makes a plain zero of -0.0
        return f"{number:,.12g} {self.one if number == 1 else self.many}"


def distance_unit(rules: Ruleset) -> GameUnit:
    grid = rules.ground.grid
    return GameUnit(1, "yd", "yd", 0) if grid == "open" else GameUnit(rules.ground.cell, _SINGULARS[grid], grid)


def speed_unit(rules: Ruleset) -> GameUnit:
    if rules.momentum.law == "dice":
        return GameUnit(rules.step_kn, "die a move", "dice a move")
    if rules.momentum.law == "steps":
        paces = "steps" if rules.ground.grid == "open" else rules.ground.grid
        return GameUnit(rules.step_kn, f"{_SINGULARS[paces]} a move", f"{paces} a move")
    if rules.kinds == ("troops",):
        return GameUnit(1 / (YARDS_PER_KNOT_SECOND * rules.move * 60), "yd a move", "yd a move", 0)
    return GameUnit(1, "kn", "kn")
