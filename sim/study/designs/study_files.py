"""Lets every question take a study file in place of a scenario."""

import inspect
import os
from collections.abc import Callable, Iterator, Mapping, MappingView
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from itertools import islice
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import sim
from sim.scenario.cautions import giving as cautions
from sim.scenario.loading import ScenarioSource, load, with_plugins
from sim.scenario.plugins.needs import check_needs
from sim.scenario.plugins.plugin import Plugins
from sim.scenario.plugins.running import plugins_at
from sim.scenario.plugins.source import PluginFiles
from sim.scenario.reading.files import Table, bundled, folded, locate, read_toml
from sim.scenario.reading.inheritance import rulesets_read_once
from sim.scenario.reading.overlays import Layer
from sim.scenario.reading.resolving import from_layers
from sim.study.designs.factors import MOST_POINTS
from sim.study.store.manifest import folder_at, seed_in
from sim.values.errors import InputError, PluginError, shown, unknown
from sim.values.fields import FORMAT

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")

QUESTIONS = (
    "run",
    "branch",
    "compare",
    "sweep",
    "balance",
    "price",
    "sensitivity",
    "tactics",
    "infer",
    "advise",
    "builds",
)
RESOURCES = ("workers", "engine", "out", "cluster", "shard", "progress", "plugins")
_HEADINGS = ("format", "title", "question", "plugins")

# How the question in hand was asked, for its manifest.
arguments_given: ContextVar[Table | None] = ContextVar("arguments_given", default=None)


def reads_study_files(question: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    """Decorate a question's public function. Arguments override the file's keys, and None means "not given"."""
    signature = inspect.signature(question)
    own = {name: entry for name, entry in signature.parameters.items() if entry.kind is not entry.VAR_KEYWORD}

    @wraps(question)
    def asked(*args: Any, **keywords: Any) -> Answer:
        for name in keywords.keys() - {*own, *RESOURCES}:
            raise TypeError(f"{question.__name__}(): {unknown('argument', name, [*own, *RESOURCES])}")
        given = {**signature.bind_partial(*args).arguments, **keywords}
        given = {name: _unboxed(value) for name, value in given.items() if value is not None}
        # Taken before any file is read, so that only the caller can name code to run.
        plugins, path = plugins_at(given.pop("plugins", ())), study_file(given.get("scenario"))
        with _blaming(path), rulesets_read_once(), cautions.gathered(is_umpired=bool(given.get("processes"))):
            if path:
                filed = _arguments_in(path, question.__name__, [*own], plugins)
                if isinstance(filed.get("set"), Mapping):
                    given["set"] = {**filed["set"], **given.get("set", {})}
                given = filed | given | {"scenario": filed["scenario"]}
            for name, entry in own.items():
                if entry.default is entry.empty and name not in given:
                    raise InputError(f"{name}: is missing; {question.__name__} needs it")
            given["scenario"] = with_plugins(given["scenario"], plugins)
            if "seed" not in given and "out" in given:
                given["seed"] = seed_in(given["out"])
            token = arguments_given.set({name: given[name] for name in own if name in given and name != "scenario"})
            try:
                return question(**given)  # type: ignore[call-arg]
            finally:
                arguments_given.reset(token)

    return asked


def as_asked(arguments: Mapping[str, Any], inputs: Mapping[str, Any]) -> Table:
    """A study's arguments, with a design's rows and a posterior's draws in place of files that may have gone."""
    return {**arguments, **{key: inputs[key] for key in ("design", "posterior") if key in inputs}}


def _unboxed(value: Any) -> Any:
    """One of NumPy's numbers as Python's own, and a generator, a set or a view as a list, which can be read twice."""
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)  # A set's own order differs from one process to the next.
    if isinstance(value, Iterator | MappingView):
        return [*islice(value, MOST_POINTS + 1)]  # type: ignore[arg-type]
    return value.item() if getattr(value, "shape", None) == () else value


def ask(question: str, scenario: ScenarioSource, **arguments: Any) -> Any:
    """Call a question's public function by its name."""
    return getattr(sim, question_in({"question": question}))(scenario, **arguments)


def check_study(path: Path, plugins: PluginFiles = ()) -> tuple[str, int]:
    """A study file's question, and the most battles it expects. All that would refuse it is tried, and none fought."""

    class SoundError(Exception):
        """The study has come as far as its first battle."""

    def stop(done: int, battles: int) -> None:
        raise SoundError(battles)

    with _blaming(path):
        question = question_in(read_toml(path))
    try:
        ask(question, path, progress=stop, plugins=plugins)
    except SoundError as sound:
        return question, sound.args[0]
    return question, 0


def study_file(source: object) -> Path | None:
    """The path, if `source` is a study file: one that names a `scenario`, or has `factors` or a `question`."""
    if not isinstance(source, str | os.PathLike) or folded(str(source)) in bundled("scenario"):
        return None
    path = locate("scenario", source)
    return path if read_toml(path).keys() & {"scenario", "factors", "question"} else None


def question_in(table: Table) -> str:
    question = folded(str(table.get("question", "sweep")))
    if question not in QUESTIONS:
        raise InputError(f"question: {unknown('question', question, QUESTIONS)}")
    return question


@contextmanager
def _blaming(path: Path | None) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if path is None or str(path) in str(error) or isinstance(error, PluginError):
            raise
        raise InputError(f"{path}: {error}") from None


def _arguments_in(path: Path, question: str, names: list[str], plugins: Plugins) -> Table:
    table = read_toml(path)
    check_needs([Layer(str(path), table)], plugins)
    if table.get("format", FORMAT) not in (FORMAT, str(FORMAT)):
        raise InputError(f"format: this release reads format {FORMAT}, not {shown(table['format'])}")
    # A file that does not say may serve any question that its keys fit.
    if "question" in table and question_in(table) != question:
        raise InputError(f"question: is {table['question']!r}; run it with `weathergage {question_in(table)}`")
    keys = [*_HEADINGS, *(name for name in names if name != "processes")]
    for key in table:
        if key not in keys:
            raise InputError(f"{key}: {unknown('key', key, keys)}")
    if not isinstance(table.get("scenario"), str):
        raise InputError("scenario: must be the name or path of a scenario, in quotes")
    for key, kinds, wanted in (("set", dict, "a table"), ("rules", str, "text"), ("variant", str | list, "a name")):
        if key in table and not isinstance(table[key], kinds):
            raise InputError(f"{key}: must be {wanted}, not {shown(table[key])}")
    scenario = load(with_plugins(locate("scenario", table["scenario"], path.parent), plugins))
    titled = Layer(str(path), {"title": table["title"]} if "title" in table else {})
    arguments = {key: value for key, value in table.items() if key not in _HEADINGS}
    return _anchored(arguments, path.parent) | {"scenario": from_layers([*scenario._layers, titled], plugins)}


def _anchored(arguments: Table, folder: Path) -> Table:
    """A path in a study file starts from that file's folder."""

    def ruleset(name: object) -> object:
        is_file = isinstance(name, str) and folded(name) not in bundled("ruleset")
        return str(locate("ruleset", str(name), folder)) if is_file else name

    if "rules" in arguments:
        arguments["rules"] = ruleset(arguments["rules"])
    if isinstance(arguments.get("design"), str) and Path(arguments["design"]).suffix:
        arguments["design"] = folder / arguments["design"]
    if isinstance(arguments.get("posterior"), str):
        arguments["posterior"] = folder / folder_at(arguments["posterior"])
    factors = arguments.get("factors")
    for name, entry in factors.items() if isinstance(factors, dict) else ():
        if isinstance(entry, dict):
            key = "values" if entry.get("path", name) in ("rules", "rules.base") else "rules"
            if isinstance(entry.get(key), list):
                entry[key] = [*map(ruleset, entry[key])]
    return arguments
