"""The kinds of value that keys hold, and the table that every part of the schema extends."""

import unicodedata
from collections.abc import Mapping
from functools import cache, lru_cache, partial
from typing import Annotated, Any, Literal, NamedTuple, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictBool,
    ValidationInfo,
    model_validator,
)

from sim.maths import hypot
from sim.values import limits
from sim.values.clock import check_not_four_figures, is_clock_time, minutes_after, moment
from sim.values.errors import BadKeyError, shown, unknown
from sim.values.meanings import Measured, Said
from sim.values.projection import to_chart
from sim.values.quantities import direction, latitude, longitude, measure, share, split_quantity

FORMAT = 1


class Model(BaseModel):
    """A frozen table that refuses keys it does not know."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, serialize_by_alias=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, table: object) -> object:
        if isinstance(table, dict):
            known = _keys_of(cls)
            for key in table:
                if key not in known:
                    raise BadKeyError((key,), unknown("key", key, known))
        return table


@cache
def _keys_of(model: type[Model]) -> dict[str, None]:
    return dict.fromkeys(field.alias or name for name, field in model.__pydantic_fields__.items())


class Place(Model):
    """Degrees north and east."""

    lat: Annotated[float, BeforeValidator(latitude), Measured("deg"), Said("latitude")]
    lon: Annotated[float, BeforeValidator(longitude), Measured("deg"), Said("longitude")]


class Frame(NamedTuple):
    """What times and positions are read against."""

    move_minutes: float = 0.0
    place: Place | None = None
    start: str | None = None  # as text, since one moment by two clocks would compare equal


def in_unit(unit: str) -> BeforeValidator:
    return BeforeValidator(partial(measure, unit=unit))


def one_of(choices: Any, aliases: Mapping[str, str] | None = None) -> BeforeValidator:
    """Accept any member of a `Literal`, whatever its letter case, and with spaces for hyphens."""

    def choose(value: object) -> str:
        word = "-".join(str(value).casefold().replace("_", " ").split())
        word = (aliases or {}).get(word, word)
        for choice in get_args(choices):
            if choice.casefold() == word:
                return str(choice)
        raise ValueError(unknown("choice", value, get_args(choices)))

    return BeforeValidator(choose)


@lru_cache(maxsize=4096)
def _check_name(name: str) -> str:
    # Marks count as letters: many scripts write their vowels with them.
    if not name or not all(letter in "-_" or unicodedata.category(letter)[0] in "LMN" for letter in name):
        raise ValueError(f"the name {shown(name)} may hold only letters, digits, - and _; put other text in `title`")
    return name


def _check_text(text: str) -> str:
    if any(unicodedata.category(letter) == "Cc" and letter not in "\n\t" for letter in text):
        raise ValueError("must not hold control characters")
    return " ".join(text.split())


def _check_format(version: int) -> int:
    if version != FORMAT:
        raise ValueError(f"this release reads format {FORMAT}, not {version}")
    return version


def minutes_or_moves(value: object, info: ValidationInfo) -> float:
    move_minutes = (info.context or Frame()).move_minutes
    if isinstance(value, str) and move_minutes:
        number, unit = split_quantity(value, "min")
        if unit in ("move", "moves"):
            return measure(str(number.numerator)) / number.denominator * move_minutes
    return measure(value, "min")


def minutes_from_start(value: object, info: ValidationInfo) -> float:
    start = (info.context or Frame()).start
    if is_clock_time(value):
        return minutes_after(moment(start) if start else None, value)
    if start:
        check_not_four_figures(value)
    return minutes_or_moves(value, info)


def on_the_chart(position: object, info: ValidationInfo) -> object:
    """`{ lat, lon }` as yards east and north. Anything else is left as it is."""
    if not isinstance(position, dict) or "".join(map(str, position)).isdecimal():
        return position
    given, centre = Place.model_validate(position), (info.context or Frame()).place
    if centre is None:
        raise ValueError("is a latitude and longitude, which needs `place = { lat, lon }` at the top of the file")
    east_yd, north_yd = to_chart(centre.lat, centre.lon, given.lat, given.lon)
    if (range_nm := hypot(east_yd, north_yd) / measure("1 nm", "yd")) > limits.NAUTICAL_MILES_FROM_PLACE:
        problem = f"is {range_nm:,.0f} nm from `place`, past the limit of {limits.NAUTICAL_MILES_FROM_PLACE:,}"
        raise ValueError(f"{problem}; south and west are negative")
    return east_yd, north_yd


Positive = Field(gt=0)
NotNegative = Field(ge=0)

Name = Annotated[str, AfterValidator(_check_name)]
Text = Annotated[str, AfterValidator(_check_text)]
Number = Annotated[float, in_unit("")]
Whole = Annotated[int, in_unit("")]
Share = Annotated[float, BeforeValidator(share), Field(ge=0, le=1)]
Format = Annotated[Whole, AfterValidator(_check_format)]
Year = Annotated[Whole, Field(ge=1, le=3000)]
Small = Annotated[Whole, Field(ge=-1000, le=1000)]
Count = Annotated[Whole, Field(ge=0, le=1000)]
# It says how a table is put together, and is no part of the result.
Afresh = Annotated[StrictBool, Field(exclude=True)]

Yards = Annotated[float, in_unit("yd"), Measured("yd")]
ON_THE_CHART = Said(ends=("east", "north"))
Position = Annotated[tuple[Yards, Yards], BeforeValidator(on_the_chart), ON_THE_CHART]
Feet = Annotated[float, in_unit("ft"), Measured("ft")]
Inches = Annotated[float, in_unit("in"), Measured("in")]
Knots = Annotated[float, in_unit("kn"), Measured("kn")]
FeetPerSecond = Annotated[float, in_unit("ft/s"), Measured("ft/s")]
FeetPerMinute = Annotated[float, in_unit("ft/min"), Measured("ft/min")]
Pounds = Annotated[float, in_unit("lb"), Measured("lb")]
Tons = Annotated[float, in_unit("tons"), Measured("tons")]
RoundsPerMinute = Annotated[float, in_unit("rpm"), Measured("rpm")]
Angle = Annotated[float, in_unit("deg"), Measured("deg"), Field(ge=-360, le=360)]
Degrees = Annotated[float, BeforeValidator(direction), Measured("deg"), Field(ge=-360, le=360)]  # from north
Minutes = Annotated[float, in_unit("min"), Measured("min")]
GameSpan = Annotated[float, BeforeValidator(minutes_or_moves), Measured("min"), NotNegative]
GameTime = Annotated[float, BeforeValidator(minutes_from_start), Measured("min"), NotNegative]

_Grade = Literal["A", "B", "C"]
Grade = Annotated[_Grade, one_of(_Grade)]


class Source(Model):
    """Where the figures under some keys were read."""

    covers: tuple[Text, ...] = ()
    source: Text
    grade: Grade
