"""The plugins that a folder was fought with. It has their digests and their words, and never their code."""

from pathlib import Path

from sim.scenario.plugins.needs import how_to_give
from sim.scenario.plugins.plugin import Plugins
from sim.scenario.plugins.running import plugin_from
from sim.scenario.plugins.source import PluginFiles, sources_at
from sim.scenario.plugins.stand_ins import plugins_described
from sim.scenario.reading.files import Table
from sim.values.errors import InputError


def plugins_for(folder: Path, manifest: Table, files: PluginFiles, at_hand: Plugins = ()) -> Plugins:
    """Each of the folder's, from among the files or else as a stand-in. Any other file is refused, and is not run."""
    sources, stamps = sources_at(files), [plugin.stamp for plugin in plugins_described(manifest)]
    for source in sources:
        if source.stamp not in stamps:
            mend = "give the file as it was, under that name, or leave it out" if stamps else "leave it out"
            had = ", ".join(stamps) or "no plugin"
            raise InputError(f"{folder}: was fought with {had}, and the file that is given is {source.stamp}; {mend}")
    return plugins_described(manifest, (*at_hand, *map(plugin_from, sources)))


def check_plugins(folder: Path, plugins: Plugins) -> None:
    """Refuse to fight for a folder unless all its plugins are at hand."""
    if why := why_unplugged(plugins):
        raise InputError(f"{folder}: was fought {why}")


def why_unplugged(plugins: Plugins) -> str | None:
    """It ends the sentence "It was fought ...", if any of them is only a stand-in."""
    for plugin in plugins:
        if not plugin.code:
            return f"with the plugin {plugin.stamp}; if you have that version and trust it, {how_to_give(plugin.name)}"
    return None
