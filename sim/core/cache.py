"""Where compiled rules are kept: in a folder for just these sources and options, or nowhere.

Numba's own key misses a change to a called function in another file, and ignores bounds checking.
"""

import hashlib
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import numba
import platformdirs
from numba.core import caching

KEPT_UNUSED_DAYS = 30
_PACKAGE = Path(__file__).parents[1]
_SOURCES = (
    "maths.py",
    "core/*.py",
    "families/**/*.py",
    "families/*/constants.toml",
    "engine/compiled.py",
    "engine/lineages.py",
    "engine/results.py",
    "scenario/dice/profiles.py",
)
_KEY_DIGITS = 16


class Cache:
    def __init__(self, options: object) -> None:
        key = hashlib.sha256(repr((options, numba.config.BOUNDSCHECK, numba.__version__)).encode())
        for source in sorted(source for pattern in _SOURCES for source in _PACKAGE.glob(pattern)):
            key.update(source.read_bytes())
        chosen = os.environ.get("NUMBA_CACHE_DIR")
        root = Path(chosen, "weathergage") if chosen else platformdirs.user_cache_path("weathergage", appauthor=False)
        self.folder = root / key.hexdigest()[:_KEY_DIGITS]
        self.promise = "and is kept for later"
        with suppress(OSError):
            os.utime(self.folder)  # to show that it is in use

    def keep(self, compiled: Any, within: str) -> None:
        """Left to itself, Numba would fall back on `__pycache__`, and serve stale rules from there."""
        config = numba.config
        users = config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES
        config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = str(self.folder / within), f"{__name__}.{Locator.__name__}"
        try:
            compiled.enable_caching()
        except RuntimeError:
            self.promise = f"every time, since {self.folder.parent} cannot be written; set NUMBA_CACHE_DIR to keep it"
        finally:
            config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = users

    def lacks(self, step: Any) -> bool:
        """Whether a step is yet to be compiled, and will then be kept here for any process to use."""
        if getattr(step, "overloads", True) or not step.stats.cache_path:
            return False
        return not any(Path(step.stats.cache_path).glob(f"*.{step.__name__}-*.nbi"))

    def remove_old_ones(self) -> None:
        """Another installation may share the parent folder, so only those long unused go."""
        with suppress(OSError):
            for folder in self.folder.parent.glob("[0-9a-f]" * _KEY_DIGITS):
                if time.time() - folder.stat().st_mtime > KEPT_UNUSED_DAYS * 86_400:
                    shutil.rmtree(folder, ignore_errors=True)


class Locator(caching.UserProvidedCacheLocator):  # type: ignore[misc]
    """Numba's own goes by the file's place and date, and a worker lacks a plugin's. The folder's name stands for it."""

    def __init__(self, function: Any, file: str) -> None:
        super().__init__(function, file)
        self._cache_path = numba.config.CACHE_DIR

    def get_source_stamp(self) -> None:
        return None

    @classmethod
    def from_function(cls, function: Any, file: str) -> Self | None:
        locator = cls(function, file)
        try:
            locator.ensure_cache_path()
        except OSError:
            return None
        return locator
