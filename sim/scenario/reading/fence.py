"""Keeps a process that serves files from reading any outside its own folders."""

import os
from pathlib import Path

from sim.values.errors import InputError, shown

_folders: list[Path] = []


def confine_to(*folders: Path) -> None:
    """For the rest of this process, in all its threads."""
    _folders[:] = (folder.resolve() for folder in folders)


def check_within(path: Path) -> None:
    """Links are followed. Call it before looking for the file, so that no message tells what lies outside."""
    if _folders and ("\0" in str(path) or not any(map(Path(os.path.realpath(path)).is_relative_to, _folders))):
        problem = "is outside the folder where the chart room was started; move it in, or start from a folder above"
        raise InputError(f"{shown(str(path))} {problem}")
