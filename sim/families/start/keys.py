"""The keys of a late arrival."""

from typing import Annotated

from sim.values.fields import Model
from sim.values.meanings import Said
from sim.values.spreads import UncertainGameTime


class Unit(Model):
    arrives: Annotated[UncertainGameTime, Said("time of arrival")] = 0.0
