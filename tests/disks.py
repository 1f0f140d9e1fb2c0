"""Ways to watch a disk, and to fill one."""

import sys
from contextlib import contextmanager
from unittest.mock import patch

import pytest


def everything_in(folder):
    """Each file's bytes, and each folder."""
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@contextmanager
def room_for(size):
    """No file can grow past so many bytes. Writing fails part of the way through, as on a full disk."""
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        # Python would keep the stump of a module's bytecode, and fail on it at every later import.
        with patch.object(sys, "dont_write_bytecode", True):
            yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
