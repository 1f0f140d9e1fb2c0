"""The keys of dice, rolls, results tables and attacks."""

import keyword
import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, StrictBool, model_validator

from sim.values import limits
from sim.values.errors import BadKeyError, KeyPath, shown
from sim.values.faces import faces_in, first_overlap
from sim.values.fields import Model, Name, NotNegative, Number, Positive, Text, Whole, one_of
from sim.values.formulas import Figure, Formula
from sim.values.meanings import Said
from sim.words import counted

Attacker = Literal["unit", "side"]
EFFECTS = ("damage", "sinks", "drives_off", "disables", "disorder", "own_damage")
NO_RESULT = "nothing"
_NEEDS = [("rerolls", "reroll"), ("explosions", "explodes"), ("column", "columns"), ("columns", "column")]
_NEEDS += [("shift", "columns"), *((key, "rows") for key in ("columns", "gives", "results"))]
_ODDS = re.compile(
    r"(?:under |less than |< ?)?(-?\d+(?:\.\d+)?)(?: ?(?:[:/-]|to) ?(\d+(?:\.\d+)?))?(?: ?\+| (?:and|or) \w+)?"
)


def _check_word(name: str) -> str:
    if keyword.iskeyword(name):
        raise ValueError(f"{shown(name)} is a word that formulas keep for themselves; choose another name")
    if not name.isidentifier():
        raise ValueError(f"{shown(name)} cannot stand in a formula; use letters, digits and _")
    return name


def _as_list(value: object) -> object:
    return value if isinstance(value, list | tuple | dict) else [value]


def _as_cell(cell: object) -> object:
    """A rulebook prints a dash for no result."""
    return [NO_RESULT] if cell in ("-", "\N{EN DASH}", "\N{EM DASH}") else _as_list(cell)


def _counted_faces(faces: object) -> object:
    """A list of faces, as a count of each."""
    names = [str(face).casefold() for face in faces] if isinstance(faces, list | tuple) else None
    return faces if names is None else {name: names.count(name) for name in names}


def _face_list(faces: object) -> str:
    text = ", ".join(map(str, faces)) if isinstance(faces, list | tuple) else str(faces)
    return faces_in(text) and text


def least_in(heading: float | str) -> Fraction:
    """The least figure that reaches a column: 1.5 for "3:2"."""
    odds = _ODDS.fullmatch(" ".join(str(heading).casefold().split()))
    if not odds or not Fraction(odds[2] or 1):
        raise ValueError(f"cannot read {shown(heading)} as a column's least figure, such as 3 or '3:2'")
    return Fraction(odds[1]) / Fraction(odds[2] or 1)


Word = Annotated[str, AfterValidator(_check_word)]
FaceList = Annotated[str, PlainValidator(_face_list)]
Scores = Annotated[dict[FaceList, Formula], Field(max_length=limits.FACES), Said("score on {}")]
Values = Annotated[dict[Word, Figure], Field(max_length=limits.VALUES), Said("{}")]
Kinds = Annotated[tuple[Name, ...], BeforeValidator(_as_list), Field(max_length=limits.VALUES)]
Cell = Annotated[tuple[Formula, ...], BeforeValidator(_as_cell)]
Die = Annotated[
    dict[Annotated[str, AfterValidator(str.casefold)], Annotated[Whole, Field(ge=1, le=limits.FACES)]],
    BeforeValidator(_counted_faces),
    Field(min_length=1, max_length=limits.FACES),
    Said("faces showing {}"),
]


class Casualty(Model):
    """A place in an order of casualties. `of` is a class, a tag, a unit or a rule such as "cheapest"."""

    of: Annotated[Name, Said("units")]
    down_to: Annotated[Whole, NotNegative, Said("life left to them")] = 0


Casualties = Annotated[
    tuple[Annotated[Casualty, BeforeValidator(lambda own: {"of": own} if isinstance(own, str) else own)], ...],
    BeforeValidator(_as_list),
    Field(max_length=limits.VALUES),
]


class Roll(Model):
    """A pool of like dice. Its name stands for its total score in later rolls and in the attack's effects."""

    dice: Annotated[Formula, Said("number of dice")] = 1
    die: Text = "d6"
    faces: Annotated[Formula, Said("faces of each die")] | None = None
    add: Annotated[Formula, Said("addition to each die")] = 0
    at_least: Annotated[Formula, Said("least roll that succeeds")] | None = None
    at_most: Annotated[Formula, Said("highest roll that succeeds")] | None = None
    scores: Scores = Field(default_factory=dict)
    also: Annotated[dict[Word, Scores], Field(max_length=limits.COUNTS), Said("count of {}")] = Field(
        default_factory=dict
    )
    reroll: Annotated[FaceList, Said("faces rolled again")] | None = None
    rerolls: Annotated[Formula, Said("most dice rolled again")] | None = None
    explodes: Annotated[FaceList, Said("faces that add a die")] | None = None
    explosions: Annotated[Formula, Said("most dice that one die adds")] | None = None

    # With `rows`, the total is looked up in a results table.
    rows: Annotated[
        dict[FaceList, Annotated[tuple[Cell, ...], BeforeValidator(_as_list)]],
        Field(max_length=limits.FACES),
        Said("row for {}"),
    ] = Field(default_factory=dict)
    column: Annotated[Formula, Said("figure that picks the column")] | None = None
    columns: Annotated[tuple[Text, ...], Field(max_length=limits.FACES), Said("column")] = ()
    shift: Annotated[Formula, Said("shift of columns")] = 0
    gives: Annotated[tuple[Word, ...], BeforeValidator(_as_list), Field(max_length=limits.VALUES), Said("result")] = ()
    results: Annotated[dict[Word, Cell], Field(max_length=limits.FACES), Said("meaning of {}")] = Field(
        default_factory=dict
    )

    @property
    def is_summed(self) -> bool:
        return self.at_least is None and self.at_most is None and not self.scores

    def names_given(self, own_name: str) -> tuple[str, ...]:
        return (*(self.gives or (own_name,)), *self.also)

    def cell(self, row: str, column: int) -> tuple[float | str, ...]:
        written = self.rows[row][column]
        if written == (NO_RESULT,):
            return (0,) * max(len(self.gives), 1)
        return self.results.get(str(written[0]), written) if len(written) == 1 else written

    def formulas(self) -> Iterator[tuple[KeyPath, float | str]]:
        for key in ("dice", "faces", "add", "at_least", "at_most", "rerolls", "explosions", "column", "shift"):
            if (formula := getattr(self, key)) is not None:
                yield (key,), formula
        yield from ((("scores", faces), score) for faces, score in self.scores.items())
        yield from ((("also", name, faces), own) for name, scores in self.also.items() for faces, own in scores.items())
        for row, cells in self.rows.items():
            yield from ((("rows", row, place), own) for place in range(len(cells)) for own in self.cell(row, place))

    @model_validator(mode="after")
    def _check_pool(self) -> Self:
        for key, needed in _NEEDS:
            if key in self.model_fields_set and getattr(self, needed) in (None, (), {}):
                raise BadKeyError((key,), f"needs `{needed}`; add that, or remove this")
        for one, other in (("at_least", "at_most"), ("die", "faces")):
            if {one, other} <= self.model_fields_set:
                raise BadKeyError((other,), f"cannot go with `{one}`; keep one")
        tables: dict[KeyPath, Any] = {("scores",): self.scores, ("rows",): self.rows}
        for path, table in (tables | {("also", name): own for name, own in self.also.items()}).items():
            if overlap := first_overlap(table):
                raise BadKeyError(
                    (*path, overlap[1]), f"overlaps {shown(overlap[0])}; give each face or total one entry"
                )
        return self

    @model_validator(mode="after")
    def _check_table(self) -> Self:
        leasts = []
        for place, heading in enumerate(self.columns):
            try:
                leasts.append(least_in(heading))
            except ValueError as error:
                raise BadKeyError(("columns", place), str(error)) from None
        for place, (left, right) in enumerate(pairwise(leasts), start=1):
            # A first column such as "under 1:1" has the figure of the second.
            if right < left or (right == left and (place > 1 or self.columns[0][0].isdecimal())):
                raise BadKeyError(("columns", place), f"must exceed the {self.columns[place - 1]} before it")
        for row, cells in self.rows.items():
            if len(cells) != max(len(self.columns), 1):
                columns = counted(max(len(self.columns), 1), "column")
                problem = f"has {counted(len(cells), 'cell')}, and the table has {columns}"
                raise BadKeyError(("rows", row), f"{problem}; put a cell of several figures in its own [brackets]")
            for place in range(len(cells)):
                if (figures := len(self.cell(row, place))) != max(len(self.gives), 1):
                    problem = f"has {counted(figures, 'figure')}, and `gives` names {max(len(self.gives), 1)}"
                    raise BadKeyError(
                        ("rows", row, place), f"{problem}; write a cell as [2, 0], or name it in `results`"
                    )
        return self


class Attack(Model):
    """What a battery does in a round: its rolls, and the effects that follow from their scores."""

    title: Text = ""
    rolls: Annotated[dict[Word, Roll], Field(max_length=limits.ROLLS), Said("roll")] = Field(default_factory=dict)
    when: Annotated[Formula, Said("condition for attacking")] = True
    by: Annotated[Attacker, one_of(Attacker), Said("maker of the roll")] = "unit"
    initiative: Formula = 0
    first_strike: Formula = False
    pooled: Annotated[StrictBool, Said("pooling of hits")] = False
    targets: Annotated[Casualties, Said("choice of target")] = ()
    can_hit: Annotated[Kinds, Said("kind that it can hit")] = ()
    cannot_hit: Annotated[Kinds, Said("kind that is immune")] = ()

    damage: Formula | None = None
    sinks: Annotated[Formula, Said("condition for sinking outright")] = False
    drives_off: Annotated[Formula, Said("condition for driving off")] = False
    disables: Annotated[Formula, Said("mounts disabled")] = 0
    disorder: Annotated[Formula, Said("disorder caused")] = 0
    own_damage: Annotated[Formula, Said("damage to the attacker")] = 0

    @property
    def has_hits(self) -> bool:
        return any("hits" in roll.names_given(name) for name, roll in self.rolls.items())

    @property
    def effects(self) -> dict[str, float | str]:
        """With no `damage` stated, each of the `hits` does 1."""
        stated = {key: getattr(self, key) for key in EFFECTS}
        return stated | ({"damage": "hits" if self.has_hits else 0} if self.damage is None else {})

    @model_validator(mode="after")
    def _check_effect(self) -> Self:
        if not any(self.effects.values()) and self.damage is None:
            raise BadKeyError(("damage",), "is missing; give it or another effect, or call one of the `rolls` 'hits'")
        for key in ("sinks", "drives_off", "disables", "disorder"):
            if self.pooled and getattr(self, key):
                raise BadKeyError((key,), "needs one target, and `pooled` hits have none; remove one of the two")
        return self


class DamageState(Model):
    at_damage: Annotated[Whole, Positive, Said("damage that brings it")]
    values: Values


class Ruleset(Model):
    dice: Annotated[dict[Name, Die], Field(max_length=limits.VALUES), Said("die")] = Field(default_factory=dict)
    attacks: Annotated[dict[Name, Attack], Field(max_length=limits.ATTACKS), Said("attack")] = Field(
        default_factory=dict
    )
    values: Annotated[Values, Said("usual {}")] = Field(default_factory=dict)
    casualties: Annotated[Casualties, Said("casualty")] = ()

    @model_validator(mode="before")
    @classmethod
    def _fire_by_table(cls, table: object) -> object:
        return table | {"fire": "table"} if isinstance(table, dict) and table.get("attacks") else table


class UnitClass(Model):
    values: Values = Field(default_factory=dict)
    states: Annotated[tuple[DamageState, ...], Field(max_length=limits.VALUES), Said("damage state")] = ()
    absorbs: Annotated[Number, NotNegative, Said("damage stopped in a move")] = 0.0


class Side(Model):
    values: Values = Field(default_factory=dict)
    casualties: Annotated[Casualties, Said("casualty")] = ()


class Unit(Model):
    values: Values = Field(default_factory=dict)
