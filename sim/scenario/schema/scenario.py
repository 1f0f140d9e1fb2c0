"""A whole scenario, with every overlay and inheritance resolved."""

from collections.abc import Callable
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, TypeVar

from pydantic import BeforeValidator, Field, PrivateAttr, StrictBool

from sim.scenario.plugins.plugin import Plugins
from sim.scenario.reading.overlays import Layer
from sim.scenario.schema.classes import UnitClass
from sim.scenario.schema.family_keys import ScenarioKeys
from sim.scenario.schema.flights import flights_of
from sim.scenario.schema.forces import Side, Unit
from sim.scenario.schema.roster import Ship, on_parade, roster_of
from sim.scenario.schema.ruleset import Ruleset
from sim.values import limits
from sim.values.clock import clock_at, moment
from sim.values.errors import BadKeyError
from sim.values.fields import (
    FORMAT,
    Format,
    Frame,
    GameTime,
    Grade,
    Minutes,
    Model,
    Name,
    Place,
    Positive,
    Source,
    Text,
    Year,
)
from sim.values.meanings import Said
from sim.values.quantities import measure

if TYPE_CHECKING:
    from sim.scenario.coasts.shapes import Coast

Made = TypeVar("Made")

OUTCOME = "outcome"


def _recorded(value: object) -> tuple[float, float] | str:
    if isinstance(value, str):
        return value
    ends = [measure(end) for end in (value if isinstance(value, list | tuple) else [value, value])]
    if len(ends) != 2 or not 0 <= ends[0] <= ends[1]:
        raise ValueError("must be a number, or [low, high], and not negative")
    return ends[0], ends[1]


class Observation(Model):
    """What really happened: a metric's range or, for the outcome, its name."""

    value: Annotated[tuple[float, float] | str, BeforeValidator(_recorded)]
    source: Text
    grade: Grade
    lucky: StrictBool = False


class PlaceAndTime(Model):
    """Where and when the battle is. It is read first, since positions and times are read against it."""

    place: Annotated[Place, Said("{} of the battle")] | None = None
    # Kept as text, so that it is the same after a journey through JSON.
    start: (
        Annotated[str, BeforeValidator(lambda value: moment(value).isoformat()), Said("start of the battle")] | None
    ) = None
    # Unlike a later `start`, this takes the scenario's clock times along.
    postponed: Annotated[
        Minutes, Field(ge=-limits.POSTPONED_MINUTES, le=limits.POSTPONED_MINUTES), Said("postponement of the battle")
    ] = 0.0

    @property
    def begins(self) -> datetime | None:
        """The date and time of the first tick."""
        return clock_at(moment(self.start), 60 * self.postponed) if self.start else None

    def frame(self, move_minutes: float) -> Frame:
        return Frame(move_minutes, self.place, self.start)


class _ScenarioBasics(Model):
    format: Format = FORMAT
    title: Text = ""
    year: Year | None = None
    duration: Annotated[GameTime, Positive, Field(le=limits.DURATION_MINUTES), Said("time limit")]
    rules: Annotated[Ruleset, Said("{}")]
    classes: Annotated[dict[Name, UnitClass], Said("class")]
    sides: Annotated[dict[Name, Side], Said("side")]


class Scenario(ScenarioKeys, PlaceAndTime, _ScenarioBasics):
    """A checked, frozen scenario, as `sim.load` returns it. Numbers are in each key's documented unit."""

    variants: dict[Name, dict[str, Any]] = Field(default_factory=dict)
    history: dict[str, Observation] = Field(default_factory=dict)
    sources: dict[Name, Source] = Field(default_factory=dict)
    # In a file, those that it needs. Once it is loaded, those that it has, each as NAME@DIGEST.
    plugins: Annotated[tuple[Text, ...], Said("plugin")] | None = None

    _plugins: ClassVar[Plugins] = ()  # Each set of them has its own subclass.
    # What it was resolved from, so that `load` can amend it further.
    _layers: tuple[Layer, ...] = PrivateAttr(default=())

    @cached_property
    def rosters(self) -> dict[str, dict[str, Ship]]:
        """Each side's single ships and airfields, present or not."""
        return self._by_side(
            lambda name, side: roster_of(
                side if self.rules.map else on_parade(side, sorted(self.sides).index(name)), self._flown()
            )
        )

    @cached_property
    def flights(self) -> dict[str, dict[str, Unit]]:
        """Each side's flights, present or not."""
        rosters = self.rosters
        return self._by_side(lambda name, side: flights_of(name, side, self.classes, self._flown(), rosters[name]))

    @cached_property
    def titles(self) -> dict[tuple[str, str], str]:
        """What people call each unit, by side and name."""
        titles: dict[tuple[str, str], str] = {}
        for side in self.sides:
            titles |= {(side, name): ship.title for name, ship in self.rosters[side].items()}
            titles |= {(side, name): flight.title or name for name, flight in self.flights[side].items()}
        return titles

    @property
    def coast(self) -> "Coast | None":
        """All its land that is present, if any is."""
        lands = tuple((name, land) for name, land in sorted(self.land.items()) if land.present)
        if not lands:
            return None
        from sim.scenario.coasts.shapes import coast_of

        return coast_of(lands, self.place)

    def _flown(self) -> frozenset[str]:
        """The classes that fly in flights. Under table fire an aircraft is a single piece, like a ship."""
        return frozenset(
            name for name, built in self.classes.items() if built.kind == "aircraft" and self.rules.fire == "ballistic"
        )

    def _by_side(self, make: Callable[[str, Side], Made]) -> dict[str, Made]:
        made = {}
        for name, side in self.sides.items():
            try:
                made[name] = make(name, side)
            except BadKeyError as error:
                raise BadKeyError(("sides", name, *error.path), error.problem) from None
        return made

    def with_rules(self, **changes: object) -> "Scenario":
        """A quick copy, for changes that need no checking. It cannot be amended further by `load`."""
        return self.model_copy(update={"rules": self.rules.model_copy(update=changes)})

    def __repr__(self) -> str:
        return f"<Scenario {self.title!r}: {' v '.join(self.sides)}>"

    __str__ = __repr__
