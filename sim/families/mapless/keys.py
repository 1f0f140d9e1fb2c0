"""The key that takes the map away."""

from typing import Annotated

from pydantic import StrictBool

from sim.values.fields import Model
from sim.values.meanings import Said


class Ruleset(Model):
    map: Annotated[StrictBool, Said("use of a map")] = True
