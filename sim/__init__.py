"""Weathergage: naval and air combat, fought many times over.

Only the names in `__init__.pyi` are public. They load on first use, so that `weathergage --help` need not wait for
Numba.
"""

import pkgutil

import lazy_loader

from sim.markup import MAKERS as _MAKERS

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

_MAKERS["notebook"] = lambda result: pkgutil.resolve_name("sim.report.pages.notebook:notebook_markup")(result)
_MAKERS["player"] = lambda replay: pkgutil.resolve_name("sim.report.replays.player:player_page")(replay)
