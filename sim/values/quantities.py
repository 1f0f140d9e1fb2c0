"""Numbers with units, as people type them and books print them: "11.4 km", "6in", "23 knots (43 km/h; 26 mph)"."""

import re
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import Any

from sim.values import limits, units
from sim.values.compass import compass_degrees
from sim.values.errors import shown
from sim.values.notation import Figure, is_remark, read_figure, tidied

# "1,852" and "12.000" are thousands in some countries and decimals in others. Each mark is read the English way,
# except with the units where that reading is the less likely one.
_THREE_PLACES = re.compile(r"(?P<whole>\D?[1-9]\d{0,2})(?P<mark>[.,])(?P<places>\d{3})")
_DOUBTFUL_UNITS = {
    ",": ("km", "kyd", "mi", "nm", "cables", "hm", "cm", "in", "kn", "mph", "km/h", "h", "days"),
    ".": ("m", "yd", "ft", "t", "tons", "short_tons"),
}
_KINDS_OF_UNIT = ("long", "short", "metric", "imperial", "us", "nautical", "sea", "statute")  # as in "tons (metric)"
_PERCENT = ("%", "percent", "per cent")
_COORDINATE = re.compile(
    r"""(?P<degrees>\d+(?:\.\d+)?)(?:\ ?deg)?
        (?:[ -](?P<minutes>\d+(?:\.\d+)?)'?)? (?:(?:\ |(?<='))(?P<seconds>\d+(?:\.\d+)?)"?)?
        \ ?(?P<hemisphere>[nsew])""",
    re.VERBOSE,
)
_YEAR = re.compile(r"1[89]\d\d")
# Ours. A gun that is called 15 cm, or 6 in, has a bore of 149 mm.
_NOMINAL_SLACK = Fraction(25, 1000)


def measure(value: Any, unit: str = "") -> float:
    """A quantity in `unit`. A bare number is in that unit already; with no `unit`, only a bare number will do."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        raise ValueError(f"must be a number{f' or a quantity such as {example(unit)}' if unit else ''}")
    return _measure_text(value, unit) if isinstance(value, str) else _bounded(value, value)


@lru_cache(maxsize=4096)
def _measure_text(text: str, unit: str) -> float:
    return _bounded(_read(text, unit), text)


def _bounded(number: Fraction | float, value: object) -> float:
    if not -limits.MAGNITUDE <= number <= limits.MAGNITUDE:
        raise ValueError(f"must be a finite number, at most {limits.MAGNITUDE:g} in size, not {shown(value)}")
    return float(number)


def direction(value: object) -> float:
    """Degrees clockwise from north, from a quantity or a point of the compass."""
    if isinstance(value, str):
        if (degrees := compass_degrees(value)) is not None:
            return float(degrees)
        if not any(map(str.isnumeric, value)):
            raise ValueError(f"{shown(value)} is no number of degrees, nor a point of the compass such as 'SSE'")
    return measure(value, "deg")


def latitude(value: object) -> float:
    return _coordinate(value, "latitude", "ns", 90)


def longitude(value: object) -> float:
    """Charts of the Pacific may count on past 180."""
    return _coordinate(value, "longitude", "ew", 360)


def _coordinate(value: object, kind: str, hemispheres: str, most: int) -> float:
    """Signed degrees, or as a chart has them: "9° 08' S"."""
    if isinstance(value, str) and (parts := _COORDINATE.fullmatch(tidied(value[:100]))):
        if parts["hemisphere"] not in hemispheres:
            raise ValueError(f"{shown(value)} is no {kind}, which is {' or '.join(hemispheres.upper())}")
        minutes, seconds = float(parts["minutes"] or 0), float(parts["seconds"] or 0)
        if max(minutes, seconds) >= 60:
            raise ValueError(f"{shown(value)} has 60 or more minutes or seconds")
        degrees = float(parts["degrees"]) + minutes / 60 + seconds / 3600
        degrees *= 1 if parts["hemisphere"] == hemispheres[0] else -1
    else:
        degrees = measure(value, "deg")
    if abs(degrees) > most:
        raise ValueError(f"a {kind} is from -{most} to {most} degrees, not {degrees:g}")
    return degrees


def share(value: object) -> float:
    """A plain number, or a percentage."""
    if isinstance(value, str) and (unit := read_figure(value).unit) in _PERCENT:
        return float(Fraction(str(measure(value, unit))) / 100)  # so that "7%" has the bits of 0.07
    return measure(value)


@lru_cache(maxsize=4096)
def split_quantity(text: str, unit: str = "") -> tuple[Fraction, str]:
    """The number in a quantity and its unit, which may be empty. The key's own `unit` is as for `read_figure`."""
    if (degrees := compass_degrees(text)) is not None:
        return degrees, "deg"
    figure = read_figure(text, unit)
    return figure.number, _unit_of(figure, text)


def example(unit: str) -> str:
    return f"'12 {unit}'"


def _read(text: str, unit: str) -> Fraction:
    figure = read_figure(text, unit)
    given = _unit_of(figure, text) or unit
    if given and not unit:
        raise ValueError(f"must be a plain number, not {shown(text)}")
    others = _conversions(figure, unit, text)
    if given in units.MILES and others and units.kind(unit) == units.kind("nm"):
        given = next((mile for mile in ("mi", "nm") if _agree(figure._replace(unit=mile), others[0])), given)
    number = figure.number * units.factor(given, unit)
    figure = figure._replace(unit=given)
    at_odds = [other for other in others if not _agree(figure, other)]
    # A comma marks thousands if a conversion bears it out.
    if unit and (at_odds or not others or "," not in figure.digits):
        _refuse_two_readings(figure, text)
    if at_odds:
        other, ratio = at_odds[0], units.factor(given, at_odds[0].unit)
        is_telling = ratio != 1 and abs(figure.number) <= limits.MAGNITUDE
        how = f", as the first is {float(figure.number * ratio):,.6g} {other.unit}" if is_telling else ""
        raise ValueError(f"the figures in {shown(text)} disagree{how}; check their units, and choose one figure")
    return number


def _unit_of(figure: Figure, text: str) -> str:
    """An aside may give the unit, or say which kind of ton or mile is meant."""
    unit = figure.unit
    for aside in figure.asides:
        if aside in _KINDS_OF_UNIT and unit:
            unit = f"{aside} {unit}"
        elif units.symbol(aside) and not unit:
            unit = aside
        elif len(aside) > 1 and units.symbol(aside) not in (None, units.symbol(unit)):  # one letter marks a note
            raise ValueError(f"{shown(text)} has two units for one number; remove one")
    return unit


def _conversions(figure: Figure, unit: str, text: str) -> list[Figure]:
    """The asides that give the same quantity again. The rest are remarks, such as "(at 15 deg)" or "(1914)"."""
    found = []
    for aside in figure.asides:
        other = None
        with suppress(ValueError):
            other = read_figure(aside)
        if other and not other.unit and not (figure.unit and _YEAR.fullmatch(other.digits)):
            raise ValueError(f"{shown(text)} gives more than one number; choose one figure")
        if other and units.kind(unit) and units.kind(other.unit) == units.kind(unit):
            found.append(other)
        elif not (figure.unit or is_remark(aside) or units.symbol(aside) or (len(aside) == 1 and aside.isalpha())):
            # Beside a bare number, it may be what gives the number its meaning.
            raise ValueError(f"cannot tell what {shown(aside)} does to the number in {shown(text)}; remove it")
    return found


def _agree(figure: Figure, other: Figure) -> bool:
    """Whether `other` could be `figure` converted, and rounded to no fewer than two digits."""
    ratio = units.factor(figure.unit, other.unit)
    if ratio == 1:
        return figure.number == other.number
    whole, _, places = re.sub("[, ]", "", other.digits).partition(".")
    zeros = max(0, min(len(whole) - len(whole.rstrip("0")), len(whole) - 2))
    last_place = Fraction(10) ** (-len(places) if places else zeros)
    return abs(figure.number * ratio - other.number) <= max(last_place / 2, abs(other.number) * _NOMINAL_SLACK)


def _refuse_two_readings(figure: Figure, text: str) -> None:
    match = _THREE_PLACES.fullmatch(figure.digits)
    if match and units.symbol(figure.unit) in _DOUBTFUL_UNITS[match["mark"]]:
        whole, mark, places = match.groups()
        # A fourth place keeps the decimal that is offered from being refused in its turn.
        decimal = f"{whole}.{places}".rstrip("0").rstrip(".") + ("0" if mark == "." and places[-1] != "0" else "")
        readings = f"'{decimal} {figure.unit}' or '{whole}{places} {figure.unit}'"
        raise ValueError(f"{shown(text)} could mean {readings}; write the one that you mean")
