"""Turns the page that Numba writes about a rule into one line."""

import ast
import re
import sys
import traceback
from collections.abc import Iterator
from inspect import signature
from pathlib import Path
from typing import Any

from numba import types

from sim.core.jit import as_python
from sim.scenario.plugins.plugin import Code
from sim.scenario.plugins.running import SURFACE
from sim.scenario.plugins.source import in_words
from sim.values.errors import PluginError, unknown

_COLOURS = re.compile(r"\x1b\[[\d;]*m")
_RECORD = re.compile(r"Record\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)")
_FRAMING = ("Failed in ", "Internal error at", "During: ")
_PLAIN_NAMES = {
    r"Battle_[0-9a-f]{16}": "battle",
    r"Literal\[(\w+)\]\([^()]*\)": r"\1",
    r"\b(float|int)64\b": r"\1",
    r"\buint64\b": "dice",
    r"\bunicode_type\b": "str",
    r"Event\(\d+\)": "event",
}


def complaint_of(error: Exception, code: Code, first_line: int) -> PluginError:
    """`first_line` is that of the rule, for a fault that has no other."""
    page = _COLOURS.sub("", "\n".join([str(error), *getattr(error, "__notes__", ())]))
    if found := re.search(r"NameError: name '(\w+)' is not defined", page):
        nodes = ast.walk(ast.parse(code.source.text))
        line = min((own.lineno for own in nodes if isinstance(own, ast.Name) and own.id == found[1]), default=None)
        return code.source.fault(line, f"`{found[1]}` is not defined")
    # The innermost fault comes first in the page. An error that is not Numba's own has no page, but has its stack.
    file = re.escape(Path(code.source.path).name)
    lines = [int(line) for line in re.findall(rf'(?<![\w-]){file}(?:", line | \()(\d+)', page)]
    places = (getattr(own, "loc", None) for own in _at_work(error))
    lines += [place.line for place in places if place and getattr(place, "filename", None) == code.source.path]
    problem = _misnamed(error, page) or _miscalled(page, code, file) or _unsupported(page)
    return code.source.fault([*lines, first_line][0], problem)


def _at_work(error: Exception) -> Iterator[Any]:
    """The compiler's objects whose methods were running, the innermost first."""
    return (frame.f_locals.get("self") for frame, _ in [*traceback.walk_tb(error.__traceback__)][::-1])


def _misnamed(error: Exception, page: str) -> str | None:
    if isinstance(error, KeyError) and isinstance(record := next(_at_work(error)), types.Record):
        return unknown("field", error.args[0], record.fields)
    if isinstance(error, AttributeError):
        return in_words(error)
    if found := re.search(r"Untyped global name '(\w+)'.*<class '([\w.]+)'>", page):
        mend = "put `@rule` above it" if found[2] == "function" else "a rule reads numbers, tuples and NumPy's arrays"
        return f"`{found[1]}` cannot be used in a rule; {mend}"
    return None


def _miscalled(page: str, code: Code, file: str) -> str | None:
    """A call with too few values, or a fault within one of our own functions, is the caller's."""
    if found := re.search(r"the event '.*|`emit` takes .*", page):
        return found[0]
    is_within_ours = (first := re.search(r'File "(.*?)", line', page)) and not re.search(f"{file}$", first[1])
    call = re.search(rf"<function (\w+) at .*\nDuring: typing of call at .*{file} ", page)
    functions = vars(sys.modules[SURFACE]) | vars(code.module)
    if call and call[1] in functions and (is_within_ours or "Cannot bind" in page):
        takes = ", ".join(signature(as_python(functions[call[1]])).parameters)
        return f"`{call[1]}` takes ({takes}), and is given something else"
    return None


def _unsupported(page: str) -> str:
    if re.search("NRT required|Only accept returning of array", page):
        return "a rule cannot make a list, an array or text; keep what it needs in a part of the battle"
    if found := re.search(r"No implementation of function .*?>>> ([^\n]*)", page, re.DOTALL):
        return f"a rule cannot do {_plainly(found[1])}"
    lines = (line.strip() for line in page.splitlines())
    return _plainly(next((line for line in lines if line and not line.startswith(_FRAMING)), "cannot be compiled"))


def _plainly(text: str) -> str:
    text = _RECORD.sub("record", text)
    for pattern, name in _PLAIN_NAMES.items():
        text = re.sub(pattern, name, text)
    return text
