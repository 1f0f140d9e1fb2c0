"""A ruleset's own values for the model's constants."""

import math
from collections.abc import Mapping
from functools import cache

from sim.families.constants import Constant, ConstantValues, declared_constants
from sim.scenario.reading.files import calibration
from sim.scenario.reading.kept import retired_constants
from sim.values.errors import BadKeyError, unknown
from sim.values.quantities import measure, share

# A constant in any other unit is a plain number.
_QUANTITIES = ("yd", "ft", "in", "kn", "ft/s", "ft/min", "s", "min", "h", "lb", "tons", "deg")
_WIDEST_FACTOR = 100  # by which a stated constant may be above or below its usual value


def constants_with(own: Mapping[str, float], added: Mapping[str, Constant] = {}) -> ConstantValues:
    """`added` are those that plugins declare."""
    retired = retired_constants()
    usual = _stated() | calibration()["fitted"] | {name: constant.value for name, constant in added.items()}
    return ConstantValues(usual | {name: own[name] for name in own if name in added or name not in retired})


def read_constants(table: object, *, added: Mapping[str, Constant] = {}) -> object:
    if not isinstance(table, dict):
        return table
    declared, read = {**declared_constants(), **added}, {}
    for name, given in table.items():
        if name not in declared and name not in retired_constants():
            raise BadKeyError((name,), unknown("constant", name, declared))
        try:
            read[name] = _read(given, declared[name].unit if name in declared else "")
            if name in declared:
                _check_range(read[name], *workable_range(name, added))
        except ValueError as error:
            raise BadKeyError((name,), str(error)) from None
    return read


def workable_range(name: str, added: Mapping[str, Constant] = {}) -> tuple[float, float]:
    """The values with which the rules can work. A fitted constant may be as near 0 as its user likes."""
    constant = added.get(name) or declared_constants()[name]
    if constant.unit == "share":
        least, most = 0.0, 1.0
    elif constant.value is None:
        least, most = 0.0, math.inf
    else:
        least, most = constant.value / _WIDEST_FACTOR, constant.value * _WIDEST_FACTOR
    return constant.least or least, constant.most or most


def _check_range(value: float, least: float, most: float) -> None:
    if value < least and not math.isclose(value, least):
        raise ValueError(f"must be at least {least:g}, not {value:g}")
    if value > most and not math.isclose(value, most):
        raise ValueError(f"must be at most {most:g}, not {value:g}")


def _read(given: object, unit: str) -> float:
    value = share(given) if unit == "share" else measure(given, unit if unit in _QUANTITIES else "")
    if unit == "share" and not 0 <= value <= 1:
        raise ValueError(f"must be a share, from 0 to 1, not {value:g}")
    if unit != "share" and value <= 0:
        raise ValueError(f"must be greater than 0, not {value:g}")
    return value


@cache
def _stated() -> dict[str, float]:
    return {name: float(each.value) for name, each in declared_constants().items() if each.value is not None}
