"""What a battle measures. A metric's name, its words and the field that it reads are declared together."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

LEVELS = ("battle", "side", "ship", "flight", "battery")
TOTAL = "total"  # of the side's ships and flights
NONE = "none"  # a column that is always 0


@dataclass(frozen=True)
class Metric:
    """Each level that has it names a field, as "PART.FIELD": the row is that side's, ship's, flight's or battery's.

    A part that the battle has no use for gives 0. `applies` says which scenarios have the metric at all.

    A reader meets it as "`words` by Good Hope". `phrases` say it otherwise, with `{who}` or `{whose}`, for "one" piece,
    for a kind of class or a "flight", or under "" for the rest. A name that ends in `_s` is a time.
    """

    name: str
    words: str
    battle: str | None = None
    side: str | None = None
    ship: str | None = None
    flight: str | None = None
    battery: str | None = None
    applies: Callable[[Any], bool] = lambda scenario: True
    phrases: Mapping[str, str] = field(default_factory=dict, hash=False)
    is_amount: bool = False  # of a plugin's: it reads a float, and so is no count, and may be negative


METRICS = (
    Metric("duration_s", "length of the battle", battle="progress.duration_s"),
    Metric(
        "lost",
        "lost",
        side="sides.ships_lost",
        ship="units.fortune.lost",
        flight="flights.fortune.lost",
        phrases={"": "{units} lost by {who}", "one": "loss of {who}"},
    ),
    Metric("aircraft_lost", "aircraft lost", side="sides.aircraft_lost"),
    Metric("points", "points scored", side="sides.points"),
    Metric(
        "life",
        "life left",
        ship="units.life",
        flight="flights.aircraft",
        phrases={"": "life left to {who}", "flight": "aircraft left to {who}"},
    ),
    Metric(
        "afloat_s",
        "time afloat",
        ship="units.fortune.afloat_s",
        flight="flights.fortune.afloat_s",
        phrases={"": "{whose} time in action", "ship": "{whose} time afloat"},
    ),
)
