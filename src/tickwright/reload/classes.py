"""Gives classes a new body in place, so that their objects, subclasses and subscribers stay theirs."""

from __future__ import annotations

import enum
from collections.abc import Callable
from functools import partial
from types import GetSetDescriptorType, MemberDescriptorType
from typing import Any

from tickwright.reload.functions import FunctionPatcher, contents, functions_in, is_alike

_FIXED = frozenset({"__dict__", "__weakref__", "__slots__", "_abc_impl"})
_ENUM_TABLES = ("_member_map_", "_value2member_map_")


class ClassPatcher:
    """Patches classes, and notes in `undo` how to take each change back."""

    def __init__(self, undo: list[Callable[[], object]], functions: FunctionPatcher) -> None:
        self.before: dict[type, dict[str, Any]] = {}
        """Each patched class, and the attributes that it had."""
        self.replaced: dict[type, type] = {}
        """Classes whose objects are laid out in another way now, and the classes that took their names."""
        self._undo = undo
        self._functions = functions

    def merge(self, old: type, new: type, is_kept: Callable[[str], bool]) -> type:
        """Make `old` what `new` is, and return the class to use from now on.

        `is_kept` says of a plain attribute whether the value that it has now is to stay.
        """
        if type(new).__module__ == "Shiboken":  # Qt fixes a class's signals for good, so overlays are remade
            return new
        if _shape(old) != _shape(new) or not self._rebase(old, new.__bases__):
            self.replaced[old] = new
            return new
        before = self.before[old] = dict(vars(old))
        self._undo.append(lambda: _become(old, before))
        members = self._members(old, new) if isinstance(new, enum.EnumType) else {}
        body = {name: value for name, value in before.items() if _is_data(name, value) and is_kept(name)}
        for name, value in vars(new).items():
            if id(value) in members:
                body[name] = members[id(value)]
            elif members and name in _ENUM_TABLES:
                body[name] = {key: members[id(m)] for key, m in value.items() if id(m) in members}
            elif name not in body or not _is_data(name, value):
                for cell in (cell for f in functions_in(value) for cell in f.__closure__ or ()):
                    if contents(cell) is new:
                        cell.cell_contents = old
                body[name] = self._functions.merge(before.get(name), value)
                if type(value) is new:
                    object.__setattr__(value, "__class__", old)
        _become(old, body)
        return old

    def has_new_data(self, cls: type) -> bool:
        """Tell whether a patch has changed one of a class's constants or defaults."""
        before = self.before.get(cls)
        if before is None:
            return False
        names = [name for name in (*before, *vars(cls)) if not name.startswith("_")]
        pairs = [(before.get(name), vars(cls).get(name)) for name in names]
        pairs.append((before.get("_field_defaults"), vars(cls).get("_field_defaults")))
        return any(_is_data("", new) and not is_alike(old, new) for old, new in pairs)

    def _rebase(self, cls: type, bases: tuple[type, ...]) -> bool:
        before = cls.__bases__
        if before != bases:
            try:
                cls.__bases__ = bases
            except TypeError:
                return False
            self._undo.append(lambda: setattr(cls, "__bases__", before))
        return True

    def _members(self, old: Any, new: Any) -> dict[int, Any]:
        """Return, by the id of each member of a new enum, the member that stands for it in the old."""
        members: dict[int, Any] = {}
        for member in new.__members__.values():
            kept = old.__members__.get(member.name)
            is_its_value = new._member_type_ is not object
            if kept is None or kept.name != member.name or (is_its_value and kept.value != member.value):
                kept = member
                kept.__class__ = old
            elif id(member) not in members:
                self._undo.append(partial(vars(kept).update, dict(vars(kept))))
                vars(kept).update(vars(member))
            vars(kept)["__objclass__"] = old
            members[id(member)] = kept
        return members


def _is_data(name: str, value: object) -> bool:
    return not name.endswith("__") and not hasattr(type(value), "__get__")


def _shape(cls: type) -> tuple[object, ...]:
    """Return what cannot change about a class while it has objects."""
    slots = sorted(name for name, value in vars(cls).items() if isinstance(value, MemberDescriptorType))
    fields = getattr(cls, "_fields", None) if issubclass(cls, tuple) else None
    storage = [getattr(cls, name, None) for name in ("_in_columns", "_sets_entity", "__struct_defaults__")]
    return type(cls), cls.__basicsize__, slots, fields, repr(storage)


def _become(cls: type, body: dict[str, Any]) -> None:
    """Give a class these attributes and no others, apart from those that lay out its objects."""
    is_enum = isinstance(cls, enum.EnumType)  # whose own setattr guards its members
    put: Callable[[type, str, Any], None] = type.__setattr__ if is_enum else setattr
    remove: Callable[[type, str], None] = type.__delattr__ if is_enum else delattr
    for name in (*vars(cls), *body):
        value = vars(cls).get(name)
        if name in _FIXED or isinstance(value, MemberDescriptorType | GetSetDescriptorType):
            continue
        if name not in body:
            remove(cls, name)
        elif name not in vars(cls) or value is not body[name]:
            put(cls, name, body[name])
