"""A plugin's file as text: its name, its digest, and the line to blame for a mistake. Reading it runs nothing."""

import ast
import hashlib
import os
import re
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from sim.scenario.reading.files import composed, read_text
from sim.values.errors import InputError, PluginError, shown, unknown

PluginFiles = Iterable[str | os.PathLike[str]] | str | os.PathLike[str] | None

DIGEST_DIGITS = 16
MODULE_PREFIX = "weathergage_plugin_"
LONGEST_PROBLEM = 300
_NOT_OFFERED = r"cannot import name ('\w+') from 'sim.plugin'|module 'sim.plugin' has no attribute (.*)"
NAME = r"\w[\w-]*"


@dataclass(frozen=True)
class Source:
    name: str
    text: str = field(repr=False)  # with plain newlines, whichever the file has
    path: str = field(compare=False)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()[:DIGEST_DIGITS]

    @property
    def stamp(self) -> str:
        return f"{self.name}@{self.digest}"

    @property
    def module_name(self) -> str:
        """Each edit is a module of its own, so that what was loaded before it goes on working."""
        return MODULE_PREFIX + hashlib.sha256(self.stamp.encode()).hexdigest()[:DIGEST_DIGITS]

    def fault(self, line: int | None, problem: str) -> PluginError:
        problem = problem if len(problem) <= LONGEST_PROBLEM else f"{problem[:LONGEST_PROBLEM]}..."
        return PluginError(f"{self.name}.py{f', line {line}' if line else ''}: {problem}")

    def line_of(self, *names: str) -> int | None:
        """Where the last of the names is declared, as a class, a variable or a string, from where the others are."""
        tree, line = ast.parse(self.text), 0
        for name in names:
            lines = (getattr(node, "lineno", 0) for node in ast.walk(tree) if _declares(node, name))
            line = min((own for own in lines if own >= line), default=line)
        return line or None

    @contextmanager
    def blaming(self, *names: str) -> Iterator[None]:
        """Lay an exception at the line of the plugin that it came through or, given `names`, where they are."""
        try:
            yield
        except PluginError:
            raise
        except (Exception, SystemExit) as error:
            frames = traceback.walk_tb(error.__traceback__)
            lines = [line for frame, line in frames if frame.f_globals.get("__name__") == self.module_name]
            if not (lines or names):
                raise
            raise self.fault(lines[-1] if lines else self.line_of(*names), in_words(error)) from error


def each_file(files: PluginFiles) -> list[str | os.PathLike[str]]:
    """As a list, so that a lone path will do, and a generator can be read twice."""
    if isinstance(files, str | os.PathLike) or not isinstance(files, Iterable | None):
        return [files]
    return [*(files or ())]


def sources_at(files: PluginFiles) -> list[Source]:
    """In order of name, so that the order in which they are given cannot matter."""
    sources: dict[str, Source] = {}
    for source in map(_source_at, each_file(files)):
        if (other := sources.setdefault(source.name, source)) != source:
            raise PluginError(f"{source.path}: has the name of the plugin {other.path}; rename one")
    return [sources[name] for name in sorted(sources)]


def _source_at(file: object) -> Source:
    if not isinstance(file, str | os.PathLike):
        raise PluginError(f"plugins: must be a list of the paths of Python files, not of {shown(file)}")
    path = Path(os.path.expanduser(file))  # noqa: PTH111  Path's own methods raise on an odd name
    if not os.path.isfile(path):  # noqa: PTH113
        raise PluginError(f"{path}: there is no such plugin; give the path of its Python file")
    if path.suffix.lower() != ".py" or not re.fullmatch(NAME, composed(path.stem)):
        raise PluginError(f"{path}: a plugin's file is called NAME.py, with only letters, digits, - and _ in NAME")
    return Source(composed(path.stem), read_text(path), str(path.absolute()))


def _declares(node: ast.AST, name: str) -> bool:
    match node:
        case ast.ClassDef(name=own) | ast.FunctionDef(name=own) | ast.Name(id=own, ctx=ast.Store()):
            return own == name
    return isinstance(node, ast.Constant) and node.value == name


def in_words(error: BaseException) -> str:
    """What a plugin has raised, in one line."""
    text = str(error).strip().partition("\n")[0]
    if found := re.match(_NOT_OFFERED, text):
        return f"sim.plugin has no {found[1] or found[2]}; see docs/reference/plugin-api.md for what it has"
    if isinstance(error, AttributeError) and error.name and (keys := getattr(type(error.obj), "model_fields", None)):
        return unknown("key", error.name, keys)
    is_ours = isinstance(error, InputError) or type(error).__module__.startswith("sim.")
    return text if is_ours else f"{type(error).__name__}: {text}".removesuffix(": ")
