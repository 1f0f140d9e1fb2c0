"""Arithmetic as a rulebook gives it, such as "6 - computers + target.shields". It is read, and never run as code."""

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping, Set
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Annotated, Any, NamedTuple

from pydantic import PlainValidator

from sim.values import limits
from sim.values.errors import shown, unknown
from sim.values.quantities import measure

Exact = int | Fraction
Scope = Mapping[str, Exact]
Reckoning = Callable[[Scope], Exact]

_SIGNS = str.maketrans(
    {
        "\N{MULTIPLICATION SIGN}": "*",
        "÷": "/",
        "\N{MINUS SIGN}": "-",
        "\N{EN DASH}": "-",
        "≥": ">=",
        "≤": "<=",
        "≠": "!=",
    }
)
_A_DIE = re.compile(r"(?<![\w.])\d*[dD]\d+\b")
_ENDLESS = int(limits.MAGNITUDE)


def _divided(top: Exact, bottom: Exact) -> Exact:
    """Odds against nothing are as great as can be."""
    return Fraction(top, 1) / bottom if bottom else _ENDLESS * ((top > 0) - (top < 0))


_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: _divided,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
    ast.And: lambda left, right: bool(left and right),
    ast.Or: lambda left, right: bool(left or right),
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
_OF_ONE: dict[str, Callable[..., Any]] = {
    "round_up": math.ceil,
    "round_down": math.floor,
    "nearest": lambda figure: math.floor(figure + Fraction(1, 2)),
    "abs": abs,
}
_OF_SEVERAL: dict[str, Callable[..., Any]] = {"min": min, "max": max}


class Reckoner(NamedTuple):
    """A formula that has been read. What is true counts as 1, and what is false as 0."""

    names: frozenset[str]
    value: Reckoning
    tree: ast.expr | None = None

    def parts_without(self, names: Set[str]) -> list["Reckoner"]:
        """Its greatest parts that read none of these names, but do read some."""
        if self.names.isdisjoint(names):
            return [self] * bool(self.names)
        inner = self.tree.args if isinstance(self.tree, ast.Call) else [*ast.iter_child_nodes(self.tree or ast.Pass())]
        is_name = isinstance(self.tree, ast.Name | ast.Attribute)
        parts = (reckoner(ast.unparse(own)) for own in inner if isinstance(own, ast.expr) and not is_name)
        return [part for own in parts for part in own.parts_without(names)]


def exact(number: float) -> Exact:
    """As it was typed, so that a third of 0.3 rounds down to a tenth."""
    return int(number) if number == int(number) else Fraction(str(number))


@lru_cache(maxsize=4096, typed=True)
def reckoner(formula: float | str) -> Reckoner:
    """Raises `ValueError`."""
    if not isinstance(formula, str):
        number = exact(formula)
        return Reckoner(frozenset(), lambda scope: number)
    if len(formula) > limits.FORMULA_LETTERS:
        raise ValueError(f"is longer than the limit of {limits.FORMULA_LETTERS} letters; move a part into a roll")
    if die := _A_DIE.search(formula):
        raise ValueError(
            f"{die[0]!r} is a die, which a formula cannot throw; give it a name under `rolls`, and use that"
        )
    names: set[str] = set()
    try:
        tree = ast.parse(re.sub(r"(?<![<>=!])=(?!=)", "==", " ".join(formula.translate(_SIGNS).split())), mode="eval")
    except (SyntaxError, MemoryError, RecursionError):
        raise ValueError(f"cannot read {shown(formula)} as a formula, such as 'attack - target.armour'") from None
    value = _read(tree.body, names)
    return Reckoner(frozenset(names), lambda scope: min(max(value(scope), -_ENDLESS), _ENDLESS), tree.body)


def _read(node: ast.expr, names: set[str]) -> Reckoning:
    match node:
        case ast.Constant(int() | float() as number):
            return reckoner(measure(number * 1)).value
        case ast.Name("true" | "false" as word):
            return reckoner(word == "true").value
        case ast.Name() | ast.Attribute(ast.Name()):
            names.add(name := ast.unparse(node))
            return operator.itemgetter(name)
        case ast.IfExp(test, body, otherwise):
            holds, then, else_ = (_read(own, names) for own in (test, body, otherwise))
            return lambda scope: then(scope) if holds(scope) else else_(scope)
        case ast.UnaryOp(sign, operand) if type(sign) in _OPERATORS:
            return _applied(_OPERATORS[type(sign)], _read(operand, names))
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            return _joined(_OPERATORS[type(sign)], [left, right], names)
        case ast.BoolOp(sign, operands):
            return _joined(_OPERATORS[type(sign)], operands, names)
        case ast.Compare(left, [sign], [right]) if type(sign) in _OPERATORS:
            return _joined(_OPERATORS[type(sign)], [left, right], names)
        case ast.Call(ast.Name(name), [operand], []) if name in _OF_ONE:
            return _applied(_OF_ONE[name], _read(operand, names))
        case ast.Call(ast.Name(name), [_, _, *_] as operands, []) if name in _OF_SEVERAL:
            return _joined(_OF_SEVERAL[name], operands, names)
        case ast.Call(ast.Name(name)) if name not in _OF_ONE | _OF_SEVERAL:
            raise ValueError(f"{unknown('function', name, _OF_ONE | _OF_SEVERAL)}")
    raise ValueError(
        f"cannot work out {shown(ast.unparse(node))}; use + - * /, one comparison at a time, and, or, not, if"
    )


def _applied(function: Callable[..., Any], operand: Reckoning) -> Reckoning:
    return lambda scope: function(operand(scope))


def _joined(function: Callable[..., Any], operands: list[ast.expr], names: set[str]) -> Reckoning:
    def pair(left: Reckoning, right: Reckoning) -> Reckoning:
        return lambda scope: function(left(scope), right(scope))

    return reduce(pair, (_read(own, names) for own in operands))


def _figure(value: object) -> float:
    """A whole number stays one, so that a study steps through it as one."""
    if isinstance(value, bool):
        return value
    number = measure(value)
    return int(number) if isinstance(value, int) or (isinstance(value, str) and value.strip().isdecimal()) else number


def _formula(value: object) -> float | str:
    if not isinstance(value, str):
        return _figure(value)
    reckoner(value)
    return value


Figure = Annotated[bool | int | float, PlainValidator(_figure)]
Formula = Annotated[bool | int | float | str, PlainValidator(_formula)]
