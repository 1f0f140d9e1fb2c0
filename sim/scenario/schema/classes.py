"""A class of unit, given by game numbers (life and bands), by reference-book particulars, or by both."""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from sim.families.air.keys import AircraftType, Airframe
from sim.scenario.schema.family_keys import UnitClassKeys
from sim.values.errors import BadKeyError
from sim.values.fields import (
    Afresh,
    Knots,
    Model,
    Name,
    NotNegative,
    Number,
    Positive,
    Source,
    Text,
    Year,
    one_of,
)
from sim.values.meanings import Said
from sim.values.memo import remembered

Kind = Literal["ship", "aircraft", "airfield", "troops"]
ShipType = Literal[
    "battleship",
    "battlecruiser",
    "armoured-cruiser",
    "heavy-cruiser",
    "light-cruiser",
    "destroyer",
    "carrier",
    "merchant",
]
UnitType = Literal[ShipType, AircraftType]
_TYPE_ALIASES = {
    "protected-cruiser": "light-cruiser",
    "torpedo-boat": "destroyer",
    "armored-cruiser": "armoured-cruiser",
    "battle-cruiser": "battlecruiser",
    "dreadnought": "battleship",
    "pre-dreadnought": "battleship",
    "aircraft-carrier": "carrier",
}

# Ours, as shares of an aircraft's best speed.
USUAL_STALL, USUAL_CRUISE = 0.3, 0.62
SHARED_KEYS = {"title", "kind", "points", "max_speed", "momentum", "type", "year", "radar", "sources"}
SHARED_KEYS |= {"life", "batteries", "max_pace", "tags", "armour_class", "save", "morale", "fuel", "afresh"}
SHARED_KEYS |= {"values", "states", "absorbs"}


class _UnitClassBasics(Model):
    title: Text = ""
    afresh: Afresh = False
    kind: Annotated[Kind, one_of(Kind)] = "ship"
    points: Annotated[Number, NotNegative, Said("cost in points")] = 0.0
    max_speed: Annotated[Knots, NotNegative, Said("top speed")] | None = None
    life: Annotated[Number, Positive] | None = None
    type: Annotated[UnitType, one_of(UnitType, _TYPE_ALIASES)] | None = None
    year: Year | None = None


class UnitClass(UnitClassKeys, _UnitClassBasics):
    """Every key is optional here, since a class that others extend need not be whole."""

    sources: dict[Name, Source] = Field(default_factory=dict)

    @property
    def has_deck(self) -> bool:
        return self.type == "carrier" or self.kind == "airfield"

    @property
    def flying_speeds_kn(self) -> tuple[float, float]:
        """An aircraft's stalling and cruising speeds."""
        stall_kn = self.stall_speed or USUAL_STALL * (self.max_speed or 0)
        return stall_kn, self.cruise_speed or max(USUAL_CRUISE * (self.max_speed or 0), stall_kn)

    @model_validator(mode="after")
    @remembered  # Pydantic asks again of each scenario that holds the class.
    def _check_kind(self) -> Self:
        is_aircraft = self.kind == "aircraft"
        built_in = self.model_fields_set & UnitClass.model_fields.keys()  # A plugin's keys suit any kind.
        foreign = [key for key in built_in - SHARED_KEYS if (key in Airframe.model_fields) != is_aircraft]
        if self.type and (self.type in get_args(AircraftType)) != is_aircraft:
            foreign.append("type")
        if foreign:
            mend = "remove it" if is_aircraft else 'remove it, or set `kind = "aircraft"`'
            raise BadKeyError((min(foreign),), f"does not suit a class of kind {self.kind!r}; {mend}")
        return self
