"""One rule for setting an engine object's attribute: it takes effect, or it is an error that says why."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar

from tickwright.core.errors import suggest

put = object.__setattr__
"""`put(target, name, value)` goes past the rule: for a read-only attribute, or for a write in a hot path."""

_OTHER_WORDS = {
    "alpha": ("opacity",),
    "anchor": ("pivot",),
    "angle": ("rotation", "entity.rotation"),
    "elasticity": ("bounce",),
    "font_size": ("size",),
    "height": ("size",),
    "origin": ("pivot",),
    "position": ("entity.position",),
    "restitution": ("bounce",),
    "rotation": ("entity.rotation",),
    "scale": ("entity.scale",),
    "texture": ("image",),
    "tint": ("color",),
    "width": ("size",),
    "x": ("entity.x", "position"),
    "y": ("entity.y", "position"),
    "z_index": ("layer",),
}
"""What other engines call things, which no likeness of spelling would find."""


class Sealed:
    """Makes it an `AttributeError` to set a name that the engine does not read. Games' subclasses stay open.

    These can be set: private names, properties and other descriptors that have a setter, and the plain
    attributes that `_settable` lists. Any other plain attribute needs an annotation or a slot in its class.
    It is given its value once, and is read-only from then on; the engine changes it with `put`.
    """

    __slots__ = ()

    _settable: ClassVar[tuple[str, ...]] = ()
    """The plain attributes that games may set. Those of the base classes count too."""
    _setters: ClassVar[dict[str, Callable[[Any, Any], None] | None]]
    """The names that have passed the rule for this class, each with its descriptor's setter if it has one."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls._setters = {}

    if not TYPE_CHECKING:  # a type checker that saw this method would accept every name

        def __setattr__(self, name, value):
            setter = self._setters.get(name)
            if setter:
                setter(self, value)
                return
            if name not in self._setters:
                _admit(self, name)
            put(self, name, value)


def refusal(cls: type, name: str) -> str | None:
    """Return the error message for setting `name` on an instance of a class, or None if it can be set."""
    if Sealed not in cls.__mro__ or _is_open(cls, name):
        return None
    if callable(getattr(cls, name, None)):
        return f"{cls.__name__}.{name} is a method: call it, as in {name}(...). It cannot be replaced."
    if name in _public_names(cls):
        return f"{cls.__name__}.{name} is read-only."
    settable = [other for other in _public_names(cls) if _can_set(cls, other)]
    hint = _hint(cls, name, settable) or _hint(cls, name, _public_names(cls))
    advice = hint or " Keep your own values in a script, a component or a service."
    return f"{cls.__name__} has no attribute {name!r} to set.{advice}"


def _admit(target: Sealed, name: str) -> None:
    cls: Any = type(target)
    if _is_open(cls, name):
        cls._setters[name] = _setter(cls, name) if _is_the_engines(cls) else None
    elif name not in _plain_names(cls) or hasattr(target, name):
        raise AttributeError(refusal(cls, name))


def _setter(cls: type, name: str) -> Any:
    """Return what `put` would call in the end. Calling it directly wins back the time that the rule takes."""
    member = inspect.getattr_static(cls, name, None)
    return member.fset if isinstance(member, property) else getattr(member, "__set__", None)


def _is_open(cls: type, name: str) -> bool:
    return not _is_the_engines(cls) or name.startswith("_") or _can_set(cls, name)


def _is_the_engines(cls: type) -> bool:
    return cls.__module__.startswith("tickwright.")


@cache
def _can_set(cls: type, name: str) -> bool:
    if any(name in vars(base).get("_settable", ()) for base in cls.__mro__):
        return True
    member = inspect.getattr_static(cls, name, None)
    if isinstance(member, property):
        return member.fset is not None
    return hasattr(type(member), "__set__") and not inspect.ismemberdescriptor(member)


@cache
def _plain_names(cls: type) -> frozenset[str]:
    names: set[str] = set()
    for base in filter(_is_the_engines, cls.__mro__):
        names.update(
            inspect.get_annotations(base), *(vars(base).get(key, ()) for key in ("__slots__", "_settable"))
        )
    return frozenset(names)


def _public_names(cls: type) -> list[str]:
    return sorted(name for name in {*dir(cls), *_plain_names(cls)} if not name.startswith("_"))


def _hint(cls: type, name: str, known: list[str]) -> str:
    for meant in _OTHER_WORDS.get(name, ()):
        if meant in known or (meant.startswith("entity.") and hasattr(cls, "entity")):
            return f" Did you mean {meant!r}?"
    words = set(name.split("_"))  # by spelling alone, `linear_velocity` is nearest to `angular_velocity`
    akin = [other for other in known if set(other.split("_")) <= words or words <= set(other.split("_"))]
    return suggest(name, akin) or suggest(name, known)
