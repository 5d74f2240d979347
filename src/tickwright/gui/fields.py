"""The fields of widgets and themes. Each is checked when it is set, and says what that makes out of date."""

from __future__ import annotations

import copy
import math
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Literal, Protocol, TypeAlias, get_args

from tickwright.fields.checks import LIMIT, to_amount, to_choice, to_whole
from tickwright.fields.kinds import Schema, Text
from tickwright.fields.where import Where
from tickwright.translation.translator import Translated

Check: TypeAlias = Callable[[Any, str], Any]
Effect: TypeAlias = Literal["paint", "layout", "placement", "presence", "style"]
"""What a change calls for. "placement" lays out the parent as well, and "presence" may move the focus too."""

_LENGTH = re.compile(r"\s*(\d+\.?\d*|\.\d+)\s*(em|%|)\s*")


@dataclass(frozen=True)
class _LengthKind(Text):
    """A length in a file."""

    allowed = 'a number, or text such as "12em" or "50%"'

    def _convert(self, value: Any, where: Where) -> Any:
        return to_size(value, "")

    def _schema(self) -> Schema:
        return {"anyOf": [{"type": "number"}, {"type": "string", "pattern": f"^{_LENGTH.pattern}$"}]}


Length: TypeAlias = Annotated[float | str, _LengthKind()]
"""The view's units, or text such as "12em" (font sizes) or "50%" (of the screen)."""
Anchor: TypeAlias = Literal[
    "top_left", "top", "top_right", "left", "center", "right", "bottom_left", "bottom", "bottom_right", "fill"
]
Alignment: TypeAlias = Literal["start", "center", "end", "stretch"]


class Holder(Protocol):
    """A widget or a theme."""

    def _assign(self, field: Field, value: object) -> None: ...

    def _changed(self, field: Field) -> None: ...


class Field:
    """An attribute that has its default until it is set. A widget's `can_follow` a function."""

    def __init__(self, default: object, check: Check, effect: Effect, can_follow: bool) -> None:
        self.default = default
        self.check = check
        self.effect = effect
        self.can_follow = can_follow

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, holder: Holder | None, owner: type | None = None) -> Any:
        value = self.default if holder is None else holder.__dict__.get(self.name, self.default)
        return value.again() if type(value) is Translated and self.check is to_text else value

    def __set__(self, holder: Holder, value: object) -> None:
        holder._assign(self, value)

    def store(self, holder: Holder, value: object) -> None:
        """Check a value and keep it, unless the holder refuses it, as it does a picture that is missing."""
        values, name = holder.__dict__, self.name
        old = values.get(name, self.default)
        if value is old or (type(value) is type(old) is str and value == old):
            return
        values[name] = new = self.check(value, f"{type(holder).__name__}.{name}")
        if type(new) is not type(old) or new != old:
            try:
                holder._changed(self)
            except Exception:
                values[name] = old
                raise


def field(default: object, check: Check, effect: Effect = "layout") -> Any:
    """Declare a field in a class body. None passes any check if it is the default."""
    can_follow = check is not to_callback
    return Field(default, partial(_or_none, check) if default is None else check, effect, can_follow)


def keep_inherited_fields(cls: type) -> None:
    """Turn a subclass's plain assignments to inherited fields into fields with those defaults."""
    for name, value in tuple(vars(cls).items()):
        inherited = next((vars(base)[name] for base in cls.__mro__[1:] if name in vars(base)), None)
        if isinstance(inherited, Field) and not isinstance(value, Field):
            own = copy.copy(inherited)
            own.default = inherited.check(value, f"{cls.__name__}.{name}")
            setattr(cls, name, own)


def _or_none(check: Check, value: object, name: str) -> object:
    return None if value is None else check(value, name)


def one_of(words: Any) -> Check:
    """Return the check for a `Literal` of words."""
    return partial(to_choice, choices=get_args(words))


def as_given(value: object, name: str) -> object:
    return value


def to_text(value: object, name: str) -> str:
    """Return a text to show. One from `game.translate` is read in the language that the game has then."""
    return value if isinstance(value, str) else str(value)


def to_name(value: object, name: str) -> str:
    return str(value)


def to_count(value: Any, name: str) -> int:
    return to_whole(value, name, 1)


def to_path(value: object, name: str) -> str:
    if not isinstance(value, str | os.PathLike):
        raise TypeError(f"{name} is the path of a file, not {value!r:.60}")
    return str(os.fspath(value))


def to_callback(value: object, name: str) -> object:
    if not callable(value):
        raise TypeError(f"{name} is a function, not {value!r:.60}. Pass it without calling it.")
    return value


def to_size(value: object, name: str) -> Length:
    if not isinstance(value, str):
        return to_amount(value, name)
    if not (found := _LENGTH.fullmatch(value[:40])) or float(found[1]) > LIMIT:
        raise ValueError(f'{name} is a number, or text such as "12em" or "50%", not {value[:60]!r}')
    return found[1] + found[2] if found[2] else float(found[1])


def in_units(length: Length, em: float, whole: float) -> float:
    """Return a length that `to_size` has checked. `whole` is what 100% comes to."""
    if not isinstance(length, str):
        return length
    exact = float(length[:-2]) * em if length.endswith("em") else float(length[:-1]) * whole / 100
    return math.floor(exact + 0.5)
