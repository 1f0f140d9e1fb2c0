"""Turns a spot on the chart into a position, written in the way that the old one was."""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from sim.app.reading import Reading, at
from sim.app.toml_text import Change
from sim.report.phrases.typed import unit_typed
from sim.scenario.schema.roster import compass_vector
from sim.scenario.schema.scenario import Scenario
from sim.study.measures import distance_measure
from sim.values.errors import InputError, KeyPath
from sim.values.projection import from_chart
from sim.values.quantities import direction, measure
from sim.values.spreads import figure_or_spread, nominal

Spot = tuple[float, float]


def place(reading: Reading, path: KeyPath, to: Spot) -> Iterator[Change]:
    old, sketch = at(reading.table, path), reading.sketch
    if sketch and sketch.place and isinstance(old, dict):
        lat, lon = from_chart(sketch.place.lat, sketch.place.lon, *to)
        yield Change(path, {"lat": round(lat, 5), "lon": round(lon, 5)})
    elif sketch and isinstance(old, list) and len(old) == 2:
        yield Change(path, [_moved(own, yards, sketch) for own, yards in zip(old, to, strict=True)])
    else:
        yield Change(path, [*map(tidy, to)])


def place_from(reading: Reading, path: KeyPath, origin: Spot, distance: str, bearing: str) -> Iterator[Change]:
    """As a history gives it: so far from another ship, on such a bearing. On a grid, a bare distance is in cells."""
    try:
        yards, (east, north) = _yards(distance, reading.sketch), compass_vector(direction(bearing))
    except ValueError as error:
        raise InputError(f"The range and bearing cannot be used: {error}") from None
    return place(reading, path, (origin[0] + yards * east, origin[1] + yards * north))


def draw(reading: Reading, path: KeyPath, through: list[Spot]) -> Iterator[Change]:
    """A route or an outline."""
    yield Change(path, [[*map(tidy, spot)] for spot in through])


def tidy(yards: float) -> float:
    """To the yard, or to a hundredth of one on a table-top."""
    return round(yards) if abs(yards) >= 100 or round(yards, 2) % 1 == 0 else round(yards, 2)


def _yards(distance: str, scenario: Scenario | None) -> float:
    if scenario:
        cell = distance_measure(scenario.rules)
        with suppress(ValueError):
            return cell.size * measure(distance.strip().removesuffix(cell.many).removesuffix(cell.one).strip())
    return measure(distance, "yd")


def _moved(old: Any, yards: float, scenario: Scenario) -> Any:
    """A distribution keeps its shape and its width."""
    with suppress(ValueError):
        shift = yards - nominal(figure_or_spread(old, "yd"))
        if not isinstance(old, dict):
            return old if abs(shift) < 0.005 else _like(old, yards, scenario)
        ((shape, figures),) = old.items()
        moved = [_like(own, measure(own, "yd") + shift, scenario) for own in figures]
        return {shape: [moved[0], figures[1]] if shape == "normal" else moved}
    return tidy(yards)


def _like(old: object, yards: float, scenario: Scenario) -> Any:
    if not isinstance(old, str):
        return tidy(yards)
    unit = unit_typed([old], "yd", scenario)
    places = max(math.ceil(math.log10(unit.size)), 0)
    figure = f"{unit.converted(tidy(yards)):.{places + 2 * (abs(yards) < 100)}f}"
    return f"{figure.rstrip('0').rstrip('.') if '.' in figure else figure} {unit.name}"
