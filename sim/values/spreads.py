"""Figures that are not known exactly, and are drawn afresh from a distribution."""

import math
from collections.abc import Callable
from functools import partial
from typing import Annotated

from pydantic import BeforeValidator, ValidationInfo

from sim.values.clock import is_clock_time
from sim.values.errors import BadKeyError, unknown
from sim.values.fields import ON_THE_CHART, Model, minutes_from_start, minutes_or_moves, on_the_chart
from sim.values.meanings import Measured
from sim.values.quantities import direction, measure

# The distributions that may stand for a figure, and what each is given.
SHAPES = {"uniform": ("low", "high"), "normal": ("mean", "deviation"), "triangular": ("low", "mode", "high")}


class Spread(Model):
    """Exactly one of these is given."""

    uniform: tuple[float, float] | None = None
    normal: tuple[float, float] | None = None
    triangular: tuple[float, float, float] | None = None

    @property
    def middle(self) -> float:
        """The figure that stands for it where only one will do: the mean, or a triangle's mode."""
        if self.uniform:
            return sum(self.uniform) / 2
        return self.normal[0] if self.normal else (self.triangular or (0, 0, 0))[1]


def nominal(figure: float | Spread) -> float:
    return figure.middle if isinstance(figure, Spread) else figure


def figure_or_spread(
    value: object, unit: str, least: float = -math.inf, read: Callable[[object], float] | None = None
) -> float | Spread:
    read = read or (direction if unit == "deg" else partial(measure, unit=unit))
    if not isinstance(value, dict):
        return _at_least(read(value), least)
    if len(value) != 1:
        raise ValueError(f"a distribution has just one key, of {', '.join(SHAPES)}")
    ((shape, given),) = value.items()
    if shape not in SHAPES:
        raise BadKeyError((shape,), unknown("distribution", shape, SHAPES))
    if not isinstance(given, list | tuple) or len(given) != len(SHAPES[shape]):
        raise BadKeyError((shape,), f"must be [{', '.join(SHAPES[shape])}]")
    figures = [read(figure) for figure in given]
    if shape == "normal" and figures[1] < 0:
        raise BadKeyError((shape,), "its deviation is negative")
    if shape != "normal" and figures != sorted(figures):
        across_north = "; across north, start below 0, as in [-45, 45]" if unit == "deg" else ""
        raise BadKeyError((shape,), f"must run from low to high{across_north}")
    _at_least(figures[0], least)
    return Spread.model_validate({shape: figures})


def _at_least(figure: float, least: float) -> float:
    if figure < least:
        raise ValueError(f"must be at least {least:g}, not {figure:g}")
    return figure


def _game_span_or_spread(value: object, info: ValidationInfo) -> float | Spread:
    return figure_or_spread(value, "min", 0, partial(minutes_or_moves, info=info))


def _game_time_or_spread(value: object, info: ValidationInfo) -> float | Spread:
    normal = value.get("normal") if isinstance(value, dict) else None
    if isinstance(normal, list | tuple) and any(map(is_clock_time, normal[1:])):
        raise BadKeyError(("normal",), "its deviation is a length of time, such as '5 min', and no clock time")
    return figure_or_spread(value, "min", 0, partial(minutes_from_start, info=info))


UncertainGameSpan = Annotated[float | Spread, BeforeValidator(_game_span_or_spread), Measured("min")]
UncertainGameTime = Annotated[float | Spread, BeforeValidator(_game_time_or_spread), Measured("min")]
UncertainYards = Annotated[float | Spread, BeforeValidator(partial(figure_or_spread, unit="yd")), Measured("yd")]
UncertainRange = Annotated[
    float | Spread, BeforeValidator(partial(figure_or_spread, unit="yd", least=0)), Measured("yd")
]
UncertainDegrees = Annotated[
    float | Spread, BeforeValidator(partial(figure_or_spread, unit="deg", least=-360)), Measured("deg")
]
UncertainPosition = Annotated[tuple[UncertainYards, UncertainYards], BeforeValidator(on_the_chart), ON_THE_CHART]
