"""Teaches Numba the battle as one plugin sees it: its own parts, and the few built-in ones that are promised.

It is the same pointer under another type. So the built-in steps are not compiled again, and a plugin's names for its
parts can clash with no others.
"""

import hashlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from numba import extending, types
from numba.core import errors
from numba.core.typing import templates

from sim.core import native
from sim.core.parts import Part
from sim.values.errors import unknown

if TYPE_CHECKING:
    from sim.families.table_fire.records import Battle

CONSTANTS, PROVISION = "constants_with_plugins", "provision_for_plugins"
# Each attribute that every plugin has, and its part.
SHARED = {name: name for name in ("units", "tickets", "progress", "rules", PROVISION)} | {"constants": CONSTANTS}
# By the name of each type, and then of each attribute: the part's name, its slot and its type.
_ATTRIBUTES: dict[str, dict[str, tuple[str, int, Any]]] = {}


class PluginBattleType(native.BattleType):
    """Its name stands for all that compiled code assumes of the parts."""


extending.register_model(PluginBattleType)(
    lambda manager, kind: extending.models.PrimitiveModel(manager, kind, native.WORD.as_pointer())
)


def battle_type_of(parts: Mapping[str, Part], own: Mapping[str, str]) -> PluginBattleType:
    """`own` gives the name among `parts` of each that the plugin declares."""
    named, slots = {**SHARED, **own}, [*parts]
    shape = [(key, name, slots.index(name), parts[name].dtype, parts[name].is_rows) for key, name in named.items()]
    kind = PluginBattleType(f"Battle_{hashlib.sha256(repr(shape).encode()).hexdigest()[:16]}")
    _ATTRIBUTES[kind.name] = {
        key: (name, slot, native.type_of_part(dtype, is_rows)) for key, name, slot, dtype, is_rows in shape
    }
    return kind


@templates.infer_getattr
class _Attributes(templates.AttributeTemplate):  # type: ignore[misc]
    key = PluginBattleType

    def generic_resolve(self, kind: PluginBattleType, name: str) -> Any:
        attributes = _ATTRIBUTES[kind.name]
        if name not in attributes:
            raise errors.TypingError(unknown("part", name, attributes.keys() - {PROVISION}))
        return attributes[name][2]


@extending.lower_getattr_generic(PluginBattleType)  # type: ignore[untyped-decorator]
def _read(context: Any, builder: Any, kind: types.Type, directory: Any, name: str) -> Any:
    return native.read_part(context, builder, directory, *_ATTRIBUTES[kind.name][name][1:])


class View:
    """A battle as Python hands it to a plugin's rule."""

    def __init__(self, battle: Any, kind: PluginBattleType) -> None:
        self._battle, self._address, self._numba_type_ = battle, battle._address, kind

    def __getattr__(self, name: str) -> Any:
        """Only rules that run as plain Python come here."""
        part, *_ = _ATTRIBUTES[self._numba_type_.name].get(name, [name])
        return getattr(self._battle, part)


def whole(battle: Any) -> "Battle":
    """The same battle, for a built-in rule. The body here serves Python, and the two lines below compiled code."""
    return battle._battle  # type: ignore[no-any-return]


extending.type_callable(whole)(lambda _: lambda battle: native.BATTLE if isinstance(battle, PluginBattleType) else None)
extending.lower_builtin(whole, PluginBattleType)(lambda context, builder, signature, arguments: arguments[0])
