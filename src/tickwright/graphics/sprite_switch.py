"""The flags of a sprite's look, as attributes."""

from __future__ import annotations

import struct
from typing import TYPE_CHECKING, Any, Self, overload

from msgspec.structs import replace

from tickwright.graphics.style import FLAGS_AT, RECORD

if TYPE_CHECKING:
    from tickwright.graphics.sprite import Sprite

_STRIDE = RECORD.size
_WHOLE = struct.Struct("<i")


class Switch:
    """One bit of a sprite's flags, as a boolean attribute."""

    def __init__(self, flag: int, *, inverted: bool = False) -> None:
        self._flag, self._inverted = flag, inverted

    @overload
    def __get__(self, sprite: None, kind: type) -> Self: ...
    @overload
    def __get__(self, sprite: Sprite, kind: type) -> bool: ...
    def __get__(self, sprite: Sprite | None, kind: type) -> Any:
        if sprite is None:
            return self
        if sprite._attached_to is None:
            return bool(sprite._style.flags & self._flag) != self._inverted
        store, row = sprite._place()
        if self._flag in store.switches:
            return store.switches[self._flag].view[row]
        flags = _WHOLE.unpack_from(store.looks.raw, row * _STRIDE + FLAGS_AT)[0]
        return bool(flags & self._flag) != self._inverted

    def __set__(self, sprite: Sprite, value: bool) -> None:
        bit = self._flag if bool(value) != self._inverted else 0
        if sprite._attached_to is None:
            sprite._style = replace(sprite._style, flags=sprite._style.flags & ~self._flag | bit)
            return
        store, row = sprite._place()
        if self._flag in store.switches:
            store.switches[self._flag].view[row] = bool(value)
        raw, at = store.looks.raw, row * _STRIDE + FLAGS_AT
        flags = _WHOLE.unpack_from(raw, at)[0]
        if flags & self._flag != bit:
            _WHOLE.pack_into(raw, at, flags ^ self._flag)
            store.is_stale = True
