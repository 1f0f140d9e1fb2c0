"""What a dotted key means, read from the marks on the schema's fields."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin

from pydantic import BaseModel

from sim.families.constants import Constant
from sim.scenario.wording.titles import Titles, title_from
from sim.values.fields import Place
from sim.values.meanings import Measured, Said
from sim.values.spreads import SHAPES
from sim.words import spaced

PLAIN_UNITS = ("ratio", "share", "power", "year", "sea state")


class Meaning(NamedTuple):
    """`unit` is that of a bare number. `owners` hold the key, the nearest first, each with its preposition."""

    subject: str
    owners: tuple[str, ...] = ()
    unit: str = ""
    choices: Mapping[str, str] = {}
    ends: tuple[str, ...] = ()  # the names of its two figures, if it is a pair

    @property
    def words(self) -> str:
        words = " ".join((self.subject, *self.owners))
        # After a long subject, "of" would seem to belong to its last word.
        is_clause = self.subject.count(" ") > 2
        return words.replace(f"{self.subject} of ", f"{self.subject} for ", is_clause)


class Shape(NamedTuple):
    """A field's type without its wrappings."""

    said: Said
    unit: str
    kind: Any


def meaning_of(titles: Titles, path: Sequence[str]) -> Meaning:
    """A path that leaves the schema, as through a `base`, is worded by its own keys from there on."""
    if tuple(path[:2]) == ("rules", "constants") and len(path) == 3:
        constants = titles.scenario.rules._declared_constants()
        if path[2] in constants:
            return _constant(path[2], constants[path[2]])
    if len(path) == 5 and tuple(path[::2]) == ("sides", "units", "count"):
        return _count(titles, path[1], path[3])
    shape, subject, owners, frame, words = Shape(Said(), "", type(titles.scenario)), "", list[str](), "{}", ""
    for depth, key in enumerate(path):
        origin, items = get_origin(shape.kind), get_args(shape.kind)
        if key in (fields := fields_of(shape.kind)):
            shape = fields[key]
            words = shape.said.words or spaced(key)
            if "{}" in words:
                subject, frame = frame.format(_alone(words, key)), frame.format(words)
            else:
                subject = frame.format(words)
        elif origin is dict or (origin is tuple and key.isdecimal() and not shape.said.ends):
            shape, item = shape_of(items[-1] if origin is dict else items[0]), _item(titles, path[: depth + 1], words)
            item = frame.format(spaced(key) if "{}" in words else item)
            if fields_of(shape.kind):
                subject, frame = item, "{}"
                owners.append(f"{'for' if origin is tuple or path[0] == 'victory' else 'of'} {item}")
            else:
                subject = item
        elif origin is tuple and key in ("0", "1"):
            subject, shape = f"{subject} ({shape.said.ends[int(key)]})", shape_of(items[0])
        elif origin is tuple and key in (fields := fields_of(Place)):
            subject, shape = f"{subject} ({fields[key].said.words})", fields[key]
        elif depth and path[depth - 1] in SHAPES and key.isdecimal():
            subject = f"{subject} ({''.join(SHAPES[path[depth - 1]][int(key) :][:1])})"
        elif key not in SHAPES:
            subject = " ".join(filter(None, (subject * (not fields_of(shape.kind)), spaced(key))))
            shape = Shape(Said(), "", None)
    # A path that ends at an item is about that item, which is then no owner.
    owners = [owner for owner in owners if owner.partition(" ")[2] != subject]
    return Meaning(
        subject, tuple(reversed(_nearest_force(path, owners))), shape.unit, shape.said.choices, shape.said.ends
    )


def _nearest_force(path: Sequence[str], owners: list[str]) -> list[str]:
    """A ship or a squadron is known without her side."""
    return owners[1:] if path[0] == "sides" and len(path) > 3 and path[2] in ("units", "squadrons") else owners


def _alone(words: str, key: str) -> str:
    """A table's words when no key within it is named."""
    return words.format("").strip() if words.startswith("{} ") and spaced(key) in words else spaced(key)


def _item(titles: Titles, path: Sequence[str], noun: str) -> str:
    match path:
        case ["sides", side] | ["victory", "terms", side]:
            return titles.side(side) if path[0] == "sides" else f"a win by {titles.side(side)}"
        case ["sides", side, "units", name]:
            return titles.unit((side, name))
        case ["sides", side, "squadrons", name]:
            return titles.squadron(side, name)
        case ["classes", name]:
            built = titles.built(name)
            return f"the {titles.unit_class(name)}{'' if built and built.title else ' class'}"
        case ["classes", name, "batteries", battery]:
            return f"the {titles.batteries(titles.built(name), [battery])}"
        case [*_, place] if place.isdecimal():
            return f"{noun} {int(place) + 1}"
    return f"{noun} {title_from(path[-1])}"


def _count(titles: Titles, side: str, name: str) -> Meaning:
    if name in titles.scenario.flights.get(side, ()):
        return Meaning("number of aircraft", (f"in {titles.unit((side, name))}",))
    return Meaning("size", (f"of {titles.group((side, name))}",))


def _constant(name: str, constant: Constant) -> Meaning:
    pieces = constant.means.removeprefix("the ").split("`")
    words = "".join(f"the {spaced(piece)}" if place % 2 else piece for place, piece in enumerate(pieces))
    return Meaning(f"{spaced(name)} in the model ({words})", unit=constant.unit * (constant.unit not in PLAIN_UNITS))


@cache
def fields_of(kind: Any) -> dict[str, Shape]:
    if not (isinstance(kind, type) and issubclass(kind, BaseModel)):
        return {}
    return {own.alias or name: shape_of(own.annotation, *own.metadata) for name, own in kind.model_fields.items()}


def shape_of(annotation: Any, *marks: object) -> Shape:
    *inner, kind = _unwrapped(annotation)
    saids = [mark for mark in (*inner, *marks) if isinstance(mark, Said)]
    words, ends = (next(filter(None, (getattr(own, part) for own in saids)), "") for part in ("words", "ends"))
    said = Said(words, tuple(ends), {name: text for own in saids for name, text in own.choices.items()})
    unit = next((mark.unit for mark in (*inner, *marks) if isinstance(mark, Measured)), "")
    is_figures = get_origin(kind) is tuple and not fields_of(get_args(kind)[0])
    return Shape(said, unit or (shape_of(get_args(kind)[0]).unit if is_figures else ""), kind)


def _unwrapped(annotation: Any) -> Iterator[Any]:
    """Its marks, and last the type itself. A union goes by its first member, as a figure or its spread does."""
    if get_origin(annotation) is Annotated:
        kind, *marks = get_args(annotation)
        yield from marks
        yield from _unwrapped(kind)
    elif get_origin(annotation) in (Union, UnionType):
        yield from _unwrapped(next(own for own in get_args(annotation) if own is not NoneType))
    else:
        yield annotation
