"""What one side knew of its enemies: when it had each in sight, and the reports that it held."""

from bisect import bisect_right

from sim.report.chronicle.steps import Steps, by_unit, changes
from sim.scenario.schema.scenario import Scenario
from sim.scenario.wording.titles import UnitKey


class Knowledge:
    def __init__(self, scenario: Scenario, steps: Steps, side: str) -> None:
        self.side, viewer = side, sorted(scenario.sides).index(side)
        self.reports = [row for row in steps.notes("reports") if row["viewer"] == viewer]
        # For each enemy, the steps at which he comes in sight and goes out of it, by turns.
        self.sight: dict[UnitKey, list[int]] = {}
        for unit, rows in by_unit([row for row in steps.notes("views") if row["viewer"] == viewer]).items():
            turns = changes([{"step": -1, "is": False}, *({"step": r["step"], "is": r["is_in_sight"]} for r in rows)])
            self.sight[unit] = [turn["step"] for turn in turns[1:]]

    def witnesses(self, unit: UnitKey, step: int) -> bool:
        """Whether it saw what befell her in this step, which may be what took her from sight."""
        turns = self.sight.get(unit, [])
        return unit[0] == self.side or any(bisect_right(turns, each) % 2 for each in (step, step - 1))
