"""When a ship was put out of the fight, which may be long before she sank."""

from sim.core.metrics import Metric

METRICS = (
    Metric(
        "fighting_s",
        "time in the fight",
        ship="units.fortune.fighting_s",
        applies=lambda scenario: scenario.rules.fire == "ballistic",
        phrases={"": "{whose} time in the fight"},
    ),
)
