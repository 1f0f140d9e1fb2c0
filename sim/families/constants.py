"""The model's constants. Each family declares its own in a `constants.toml`, with a unit, a source and a meaning."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from sim.families import FAMILIES
from sim.maths import interpolated


class Constant(NamedTuple):
    family: str
    unit: str
    source: str
    means: str
    value: float | None = None  # A fitted one has its value in sim/data/constants.toml.
    least: float | None = None  # These two narrow its range, where the rules cannot work with all of it.
    most: float | None = None


@cache
def declared_constants() -> dict[str, Constant]:
    declared: dict[str, Constant] = {}
    for family in FAMILIES:
        file = files("sim.families") / family / "constants.toml"
        for name, entry in tomllib.loads(file.read_text("utf-8") if file.is_file() else "").items():
            assert name not in declared, f"the constant {name!r} is declared twice"
            declared[name] = Constant(family, **entry)
    return declared


class ConstantValues(dict[str, float]):
    """The constants of one battle, which can be read as attributes too."""

    def __init__(self, values: Mapping[str, float]) -> None:
        super().__init__(values)
        vars(self).update(values)

    def __getattr__(self, name: str) -> float:
        raise AttributeError(f"no family declares the constant {name!r}")

    def in_year(self, prefix: str, year: float) -> float:
        """Between the constants that are named for years, such as `flak_worth_1939` and `flak_worth_1942`."""
        return interpolated(year, {named: self[f"{prefix}_{named}"] for named in _years_of(prefix)})


@cache
def _years_of(prefix: str) -> list[int]:
    endings = (name.removeprefix(f"{prefix}_") for name in declared_constants())
    return sorted(int(ending) for ending in endings if ending.isdigit())
