"""The kinds of value that files hold. Each reads what people write, and describes itself."""

from __future__ import annotations

import enum
import math
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import singledispatch
from typing import Any, TypeAlias

from tickwright.core.color import Color
from tickwright.core.errors import ConfigError, suggest
from tickwright.core.rect import Rect
from tickwright.core.vec2 import Vec2
from tickwright.fields.frozen import thaw
from tickwright.fields.where import QUIETLY, Where
from tickwright.files.paths import lone_backslash
from tickwright.files.spelling import fold

MAX_TEXT = 100_000
MAX_ITEMS = 100_000

Schema: TypeAlias = dict[str, Any]

_HEX_COLOR = re.compile(r"#(?:[0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})")
_CONTROL = re.compile(r"[\x00-\x1f]")


def show(value: object) -> str:
    """Return a value as a short piece of a message, spelled as in JSON."""
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, int) and value.bit_length() > 200:
        return "a huge number"
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def as_number(value: Any) -> float:
    """Return a number that may be written as text, or NaN for anything else."""
    try:
        return math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


@dataclass(frozen=True)
class Kind:
    """What a value may be. The base itself stands for a type that no file can hold."""

    optional: bool = field(default=False, kw_only=True)
    """It may also be null."""

    @property
    def allowed(self) -> str:
        """The phrase for messages."""
        return "set in code: a file cannot hold its type"

    @property
    def schema(self) -> Schema:
        """The JSON Schema of the proper form. `read` accepts more."""
        return {"anyOf": [self._schema(), {"type": "null"}]} if self.optional else self._schema()

    def read(self, value: Any, where: Where | str) -> Any:
        """Return a value as the code takes it, or raise `ConfigError` that says what is allowed."""
        if value is None and self.optional:
            return None
        where = Where(subject=where) if isinstance(where, str) else where
        try:
            return self._convert(value, where)
        except ConfigError:
            raise
        except (ValueError, TypeError, KeyError, OverflowError):
            raise where.error(self.refusal(value)) from None

    def accepts(self, value: Any) -> bool:
        try:
            self.read(value, QUIETLY)
        except ConfigError:
            return False
        return True

    def refusal(self, value: Any) -> str:
        """Return what a message says after the name of a value that does not fit."""
        hint = self._hint(value) if isinstance(value, str) else ""
        return f" is {show(thaw(value))}, but must be {self.allowed}.{hint}"

    def _convert(self, value: Any, where: Where) -> Any:
        """Return the proper form, or raise `ValueError`."""
        raise ValueError

    def _hint(self, text: str) -> str:
        return ""

    def _schema(self) -> Schema:
        return {}


@dataclass(frozen=True)
class Anything(Kind):
    allowed = "JSON data"

    def _convert(self, value: Any, where: Where) -> Any:
        return thaw(value)


@dataclass(frozen=True)
class Number(Kind):
    """A finite number within bounds. A whole one comes back as `int`, unless `as_float`."""

    minimum: float = -math.inf
    maximum: float = math.inf
    whole: bool = False
    or_zero: bool = False
    as_float: bool = False

    @property
    def allowed(self) -> str:
        if self.minimum == -math.inf:
            return "a whole number" if self.whole else "a finite number"
        low, high = (f"{end:{',' * (abs(end) > 99_999)}.16g}" for end in (self.minimum, self.maximum))
        return f"{'0, or ' * self.or_zero}a {'whole ' * self.whole}number from {low} to {high}"

    def _convert(self, value: Any, where: Where) -> float:
        if self.whole and type(value) is int and self.minimum <= value <= self.maximum:
            return value
        number = as_number(value)
        is_inside = self.minimum <= number <= self.maximum or (self.or_zero and number == 0)
        if not is_inside or math.isinf(number) or (self.whole and not number.is_integer()):
            raise ValueError
        return number if self.as_float or not number.is_integer() else int(number)

    def _schema(self) -> Schema:
        bounds = {"minimum": self.minimum, "maximum": self.maximum} if self.minimum > -math.inf else {}
        kind = {"type": "integer" if self.whole else "number"}
        return kind | ({"anyOf": [{"const": 0}, bounds]} if self.or_zero else bounds)


@dataclass(frozen=True)
class Flag(Kind):
    allowed = "true or false"

    def _convert(self, value: Any, where: Where) -> bool:
        word = fold(value) if isinstance(value, str) else value
        if word not in (True, False, "true", "yes", "on", "1", "false", "no", "off", "0"):
            raise ValueError
        return word in (True, "true", "yes", "on", "1")

    def _schema(self) -> Schema:
        return {"type": "boolean"}


@dataclass(frozen=True)
class Choice(Kind):
    """One of a few values, some of which have other names. With `members`, they name an enum's."""

    choices: tuple[Any, ...]
    aliases: Mapping[str, Any] = field(default_factory=dict, hash=False)
    members: type[enum.Enum] | None = None

    @property
    def allowed(self) -> str:
        return f"one of {', '.join(map(show, self.choices[:12]))}{'...' * (len(self.choices) > 12)}"

    @property
    def parse(self) -> Callable[[str], Any] | None:
        """The enum's own reader of names, if it has one. Keys have, for their many aliases."""
        return getattr(self.members, "parse", None)

    def _convert(self, value: Any, where: Where) -> Any:
        if self.parse and isinstance(value, str | int):
            try:
                return self.parse(str(value))
            except ConfigError:
                raise ValueError from None
        names = (*self.choices, *self.aliases)
        same = [name for name in names if name == value]
        name, *_ = same or [name for name in names if fold(str(name)) == fold(str(value))]
        choice = name if name in self.choices else self.aliases[name]
        return self.members[choice] if self.members else choice

    def _hint(self, text: str) -> str:
        return suggest(text[:60], [choice for choice in self.choices if isinstance(choice, str)])

    def _schema(self) -> Schema:
        listed = {"enum": [*self.choices, *self.aliases]}
        return {"anyOf": [listed, {"type": "string"}]} if self.parse else listed


@dataclass(frozen=True)
class Text(Kind):
    """Text, which may be empty. A number is taken as its digits. `one_line` drops the space around it."""

    max_length: int = MAX_TEXT
    one_line: bool = False

    @property
    def allowed(self) -> str:
        return f"{'one line of ' * self.one_line}text of up to {self.max_length:,} characters"

    def _convert(self, value: Any, where: Where) -> str:
        text = str(value) if type(value) is int or (type(value) is float and not self.one_line) else value
        if (
            not isinstance(text, str)
            or len(text) > self.max_length
            or (self.one_line and _CONTROL.search(text))
        ):
            raise ValueError
        return text.strip() if self.one_line else text

    def _schema(self) -> Schema:
        return {"type": "string"} | ({"maxLength": self.max_length} if self.one_line else {})


@dataclass(frozen=True)
class FilePath(Kind):
    """A path in the game folder, or "". `asset` is the kind of file that a class has declared for it."""

    asset: str = ""

    allowed = 'a path from the game folder, such as "art/hero.png"'

    def _convert(self, value: Any, where: Where) -> str:
        if not isinstance(value, str) or len(value) > MAX_TEXT:
            raise ValueError
        return value.strip().replace("\\", "/")

    def _schema(self) -> Schema:
        return {"type": "string"}


@dataclass(frozen=True)
class Reference(Kind):
    """A path or the name of something in the game's code, which `pattern` matches and `wanted` describes."""

    wanted: str
    pattern: str = ".+"

    @property
    def allowed(self) -> str:
        return self.wanted

    def _convert(self, value: Any, where: Where) -> str:
        text = PATH._convert(value.as_posix() if hasattr(value, "as_posix") else value, where)
        if len(text) > 1024 or _CONTROL.search(str(value)) or not re.fullmatch(self.pattern, text):
            raise ValueError
        return text

    def _hint(self, text: str) -> str:
        return lone_backslash(text)

    def _schema(self) -> Schema:
        return {"type": "string", "pattern": f"^{self.pattern}$"}


@dataclass(frozen=True)
class Colour(Kind):
    """A `Color`, or with `as_text` its "#rrggbb", which stays as it was written."""

    as_text: bool = False

    allowed = 'a colour such as "#1e90ff", "navy" or [30, 144, 255], whose numbers run from 0 to 255'

    def _convert(self, value: Any, where: Where) -> Color | str:
        if isinstance(value, str):
            value = Text(64, one_line=True)._convert(value, where)
            if _HEX_COLOR.fullmatch(digits := "#" + value.removeprefix("#")):
                return digits if self.as_text else Color.parse(digits)
        return Color.parse(value).hex if self.as_text else Color.parse(value)

    def _schema(self) -> Schema:
        channels = {"type": "integer", "minimum": 0, "maximum": 255}
        return {"type": ["string", "array"], "items": channels, "minItems": 3, "maxItems": 4}


@dataclass(frozen=True)
class Vector(Kind):
    """A `Vec2`, or with `is_rect` a `Rect`. It may be written as an object, as in {"x": 1, "y": 2}."""

    is_rect: bool = False

    @property
    def allowed(self) -> str:
        return "four numbers, [x, y, width, height]" if self.is_rect else "two numbers, [x, y]"

    def _convert(self, value: Any, where: Where) -> Any:
        names = ("x", "y", "width", "height") if self.is_rect else ("x", "y")
        if not isinstance(value, list | tuple):
            if not isinstance(value, Mapping) or len(value) != len(names):
                raise ValueError
            by_name = {fold(key): item for key, item in value.items()}
            value = [by_name[name] for name in names]
        if len(value) != len(names) or not all(map(math.isfinite, numbers := [*map(as_number, value)])):
            raise ValueError
        return (Rect if self.is_rect else Vec2)(*numbers)

    def _schema(self) -> Schema:
        size = 4 if self.is_rect else 2
        return {"type": "array", "items": {"type": "number"}, "minItems": size, "maxItems": size}


@dataclass(frozen=True)
class EntityId:
    """An entity of the same file, until it has been spawned."""

    id: str


@dataclass(frozen=True)
class EntityLink(Kind):
    allowed = 'an entity of this file, {"entity": "its id"}'

    def _convert(self, value: Any, where: Where) -> EntityId:
        if not isinstance(value, dict) or list(value) != ["entity"]:
            raise ValueError
        return EntityId(TEXT._convert(value["entity"], where))

    def _schema(self) -> Schema:
        return {"type": "object", "properties": {"entity": {"type": "string"}}, "required": ["entity"]}


NUMBER, INTEGER, FLAG, COLOR = Number(as_float=True), Number(whole=True), Flag(), Colour()
TEXT, PATH, ANY = Text(), FilePath(), Anything(optional=True)
VECTOR, RECT = Vector(), Vector(is_rect=True)


@singledispatch
def to_data(value: Any) -> Any:
    """Return a field's value as a file has it. Raises `TypeError` for what a file cannot hold."""
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, Color):
        return value.hex
    if isinstance(value, float):
        return float(value)
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, EntityId):
        return {"entity": value.id}
    if isinstance(value, os.PathLike):
        return os.fsdecode(value).replace("\\", "/")
    if isinstance(value, Mapping):
        return {str(key): to_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_data(item) for item in value]
    raise TypeError(f"{value!r} cannot be written in a file")
