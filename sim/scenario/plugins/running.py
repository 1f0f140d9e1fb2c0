"""Runs a plugin's file. Only a path that the user gives, as `--plugin` or `plugins=`, ever leads here."""

import ast
import sys
import threading
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from sim.scenario.plugins.declarations import constants_in, metrics_in, settle_annotations, tables_in
from sim.scenario.plugins.plugin import Code, Plugin, Plugins
from sim.scenario.plugins.source import PluginFiles, Source, sources_at

SURFACE = "sim.plugin"
_GENERATORS = ("random", "secrets", "numpy.random")
_RUN: dict[Source, Plugin] = {}
_RUNNING = threading.RLock()  # A worker's threads may all meet a plugin at once.


def plugins_at(files: PluginFiles) -> Plugins:
    """The files are read at each call, so that an edit counts."""
    return tuple(map(plugin_from, sources_at(files)))


def plugin_from(source: Source) -> Plugin:
    with _RUNNING:
        if source not in _RUN:
            code = Code(source, _module_from(source))
            settle_annotations(code)
            declared = tables_in(code), metrics_in(code), constants_in(code)
            _RUN[source] = Plugin(source.name, source.digest, *declared, code, (plugin_from, (source,)))
        return _RUN[source]


def _module_from(source: Source) -> ModuleType:
    try:
        compiled = compile(source.text, source.path, "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError) as error:
        problem = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
        raise source.fault(getattr(error, "lineno", None), problem) from None
    _check_imports(source)
    _check_dice(source)
    # Pydantic, pickle and Numba's cache all look a module up by its name.
    module = sys.modules[source.module_name] = ModuleType(source.module_name)
    module.__file__ = source.path
    with source.blaming():
        exec(compiled, vars(module))
    if not callable(getattr(module, "lay_out", None)):
        problem = "has no function `lay_out(draft)`, which every plugin needs"
        raise source.fault(None, f"{problem}; see docs/guides/plugins.md")
    return module


def _check_imports(source: Source) -> None:
    """What internals declare would outlast the plugin. A file beside it would be in no digest, and on no worker."""
    for node in ast.walk(ast.parse(source.text)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            within = f"{'.' * node.level}{node.module or ''}." if isinstance(node, ast.ImportFrom) else ""
            for name in (within + alias.name for alias in node.names):
                root = name.partition(".")[0]
                if root == "sim" and name != SURFACE and within != f"{SURFACE}.":
                    raise source.fault(node.lineno, f"imports {name}; of Weathergage, import only from {SURFACE}")
                if root != "sim" and _is_users_own(root, source):
                    raise source.fault(node.lineno, f"imports {name}; a plugin is one file, so copy that code into it")


def _check_dice(source: Source) -> None:
    """Numba compiles other generators without a word, and then no seed gives the same battle twice."""
    nodes = [*ast.walk(ast.parse(source.text))]
    imports = [own for node in nodes if isinstance(node, ast.Import) for own in node.names]
    names = {own.asname: own.name for own in imports if own.asname}
    used = [(own.lineno, own.name) for own in imports]
    for node in nodes:
        if isinstance(node, ast.ImportFrom):
            used += [(node.lineno, f"{node.module}.{own.name}") for own in node.names]
        elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            module = names.get(node.value.id, node.value.id)
            used += [(node.lineno, f"{module}.{node.attr}")] * (module == "numpy")
    for line, name in sorted(used):
        for generator in (own for own in _GENERATORS if f"{name}.".startswith(f"{own}.")):
            problem = f"uses {generator}, whose rolls no seed can repeat; roll with `dice_of` and `roll` or `die`"
            raise source.fault(line, problem)


def _is_users_own(module: str, source: Source) -> bool:
    if module in sys.stdlib_module_names:
        return False
    if not module or Path(source.path).with_name(f"{module}.py").exists():
        return True
    spec = getattr(sys.modules[module], "__spec__", None) if module in sys.modules else find_spec(module)
    places = [spec.origin or "", *(spec.submodule_search_locations or ())] if spec else []
    return bool(places) and not any("-packages" in place for place in places)
