"""A file's `plugins` key, which says what it needs and loads nothing."""

import re
from collections.abc import Iterable

from sim.scenario.plugins.plugin import Plugins
from sim.scenario.plugins.source import DIGEST_DIGITS, NAME
from sim.scenario.reading.overlays import Layer
from sim.values.errors import InputError, shown

_NEED = re.compile(rf"(?P<name>{NAME}?)(?:\.py)?(?:@(?P<digest>[0-9a-f]{{6,{DIGEST_DIGITS}}}))?")


def check_needs(layers: Iterable[Layer], plugins: Plugins) -> None:
    """A file needs what its bases need, whatever it lists itself."""
    for layer in layers:
        rules = layer.table.get("rules")
        for table in (layer.table, rules if isinstance(rules, dict) else {}):
            if "plugins" in table and (problem := _unmet(table["plugins"], plugins)):
                raise InputError(f"{layer.origin}: plugins: {problem}")


def how_to_give(name: str) -> str:
    return f'pass --plugin {name}.py, or plugins=["{name}.py"] in Python'


def _unmet(needs: object, plugins: Plugins) -> str | None:
    if not isinstance(needs, list | tuple):
        return f'must be a list of names, as in ["rams"], not {shown(needs)}'
    digests = {plugin.name: plugin.digest for plugin in plugins}
    for need in needs:
        if not (isinstance(need, str) and (found := _NEED.fullmatch(need))):
            return f"{shown(need)} must be a NAME or NAME@DIGEST, with no folder; only --plugin says where a file is"
        name, digest = found["name"], found["digest"] or ""
        if name not in digests:
            return f"needs the plugin {name!r}, and no file runs code by itself; if you trust it, {how_to_give(name)}"
        if not digests[name].startswith(digest):
            return f"needs {need}, and {name}.py has the digest {digests[name]}; give that version, or change this key"
    return None
