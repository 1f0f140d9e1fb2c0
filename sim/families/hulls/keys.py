"""The keys of a hull and her armour."""

from typing import Annotated, Literal

from sim.values.fields import Feet, Inches, Model, NotNegative, Positive, Tons, one_of
from sim.values.meanings import Said

Plate = Literal["compound", "harvey", "krupp", "modern"]
FlashProtection = Literal["poor", "fair", "good"]


class Armour(Model):
    belt: Annotated[Inches, NotNegative] = 0.0
    deck: Annotated[Inches, NotNegative] = 0.0
    turret: Annotated[Inches, NotNegative] = 0.0
    plate: Annotated[Plate, one_of(Plate), Said("type of")] | None = None


class UnitClass(Model):
    displacement: Annotated[Tons, Positive] | None = None
    length: Annotated[Feet, Positive] | None = None
    beam: Annotated[Feet, Positive] | None = None
    armour: Annotated[Armour, Said("{} armour")] = Armour()
    flash_protection: Annotated[FlashProtection, one_of(FlashProtection)] = "fair"
