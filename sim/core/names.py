"""Things that a family declares once, by name, and that compiled rules know by a number."""

import hashlib
from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np

from sim.core.records import DeclarationError

Known = Mapping[int, Any]  # by number, all that the families and one scenario's plugins declare


def name_key(*names: object) -> np.uint64:
    """The same 64 bits for the same names, in any process."""
    return np.uint64(int.from_bytes(hashlib.blake2b("/".join(map(str, names)).encode(), digest_size=8).digest()))


class Declared(int):
    """Its number comes from its name, so no list gives it out. It is small enough for a float to hold exactly."""

    by_number: ClassVar[dict[int, Any]] = {}
    is_built_in: ClassVar[bool] = True  # A plugin's are known only to the scenarios that are loaded with it.
    name: str

    def __new__(cls, name: str, *_: Any, **__: Any) -> Self:
        return cls._declare(name, name)

    @classmethod
    def _declare(cls, name: str, identity: object) -> Self:
        declared = super().__new__(cls, int(name_key(cls.__name__, identity)) >> 16)
        if cls.is_built_in and Declared.by_number.setdefault(declared, declared) is not declared:
            raise DeclarationError(f"the {cls.__name__} {name!r} is declared twice")
        declared.name = name
        return declared

    @classmethod
    def all(cls, known: Known = by_number) -> list[Self]:
        return [declared for declared in known.values() if isinstance(declared, cls)]
