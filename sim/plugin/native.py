"""Teaches Numba a battle that has plugins' parts after the built-in ones.

It is the same pointer under another type. So the built-in steps are not compiled again, and know of no plugin.
"""

import hashlib
from collections.abc import Mapping
from typing import Any

from numba import extending, types
from numba.core import errors
from numba.core.typing import templates

from sim.core import native
from sim.core.parts import Callback, Hook, Part
from sim.values.errors import unknown

CONSTANTS = "constants_with_plugins"  # the part that a plugin's rules read as `constants`
_PROMISED = ("units", "tickets", "progress", "rules", "constants")
# By the name of each type: the slot and the type of each attribute, and those that a message may suggest.
_ATTRIBUTES: dict[str, dict[str, tuple[int, Any]]] = {}
_SUGGESTED: dict[str, list[str]] = {}


class PluginBattleType(native.BattleType):
    """Its name stands for all that compiled code assumes of the parts."""


extending.register_model(PluginBattleType)(
    lambda manager, kind: extending.models.PrimitiveModel(manager, kind, native.WORD.as_pointer())
)


def battle_type_of(parts: Mapping[str, Part], own: list[str]) -> PluginBattleType:
    """`own` names the parts that the plugins declare."""
    arrays = [
        (name, slot, part) for slot, (name, part) in enumerate(parts.items()) if part.kind not in (Hook, Callback)
    ]
    shape = repr([(name, slot, part.dtype, part.is_rows) for name, slot, part in arrays])
    kind = PluginBattleType(f"Battle_{hashlib.sha256(shape.encode()).hexdigest()[:16]}")
    attributes = {name: (slot, native.type_of_part(part.dtype, part.is_rows)) for name, slot, part in arrays}
    _ATTRIBUTES[kind.name] = attributes | {"constants": attributes[CONSTANTS]}
    _SUGGESTED[kind.name] = [*_PROMISED, *own]
    return kind


@templates.infer_getattr
class _Attributes(templates.AttributeTemplate):  # type: ignore[misc]
    key = PluginBattleType

    def generic_resolve(self, kind: PluginBattleType, name: str) -> Any:
        if name not in _ATTRIBUTES[kind.name]:
            raise errors.TypingError(f"{unknown('part', name, _SUGGESTED[kind.name])}")
        return _ATTRIBUTES[kind.name][name][1]


@extending.lower_getattr_generic(PluginBattleType)  # type: ignore[untyped-decorator]
def _read(context: Any, builder: Any, kind: types.Type, directory: Any, name: str) -> Any:
    return native.read_part(context, builder, directory, *_ATTRIBUTES[kind.name][name])


class View:
    """A battle as Python hands it to a plugin's rule."""

    def __init__(self, battle: Any, kind: PluginBattleType) -> None:
        self._battle, self._address, self._numba_type_ = battle, battle._address, kind

    def __getattr__(self, name: str) -> Any:
        """Only rules that run as plain Python come here."""
        return getattr(self._battle, CONSTANTS if name == "constants" else name)
