"""The types that a field in a file can have: how each is read, written and described."""

from __future__ import annotations

import enum
import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from tickwright.core.color import Color
from tickwright.core.errors import ConfigError, suggest
from tickwright.core.rect import Rect
from tickwright.core.vec2 import Vec2
from tickwright.fields.frozen import thaw
from tickwright.fields.kinds import Colour, Flag, fold, show

MAX_TEXT = 100_000
MAX_ITEMS = 100_000

Kind = Literal[
    "number", "integer", "flag", "text", "path", "choice", "vector", "rect", "color",
    "entity", "list", "tuple", "mapping", "union", "rule", "any", "unsupported",
]  # fmt: skip

_ALLOWED = {
    "number": "a finite number",
    "integer": "a whole number",
    "flag": "true or false",
    "text": f"text of up to {MAX_TEXT:,} characters",
    "path": 'a path from the game folder, such as "art/hero.png"',
    "vector": "two numbers, [x, y]",
    "rect": "four numbers, [x, y, width, height]",
    "color": Colour.allowed,
    "entity": 'an entity of this file, {"entity": "its id"}',
    "list": f"a list of up to {MAX_ITEMS:,} items",
    "mapping": "an object, {...}",
    "rule": "a rule, {...}",
    "any": "JSON data",
    "unsupported": "set in code: a file cannot hold its type",
}


@dataclass(frozen=True)
class Reference:
    """An entity of the same file, by id, until it has been spawned."""

    id: str


@dataclass(frozen=True)
class ValueType:
    """What a field may hold. An inspector picks its editor by `kind`."""

    kind: Kind
    optional: bool = False
    """It may also be null."""
    choices: tuple[Any, ...] = ()
    """For "choice", the values as a file has them."""
    options: tuple[ValueType, ...] = ()
    """A "union"'s alternatives, a "tuple"'s items, or the one item type of a "list" or "mapping"."""
    make: Callable[..., Any] | None = None
    """Turns what was read into what the code takes: an enum, or the kind of list."""
    asset: str = ""
    """For "path", the kind of file that the class has declared."""

    @property
    def allowed(self) -> str:
        """The phrase for messages."""
        if self.kind == "choice":
            shown = ", ".join(map(show, self.choices[:12]))
            return f"one of {shown}{'...' if len(self.choices) > 12 else ''}"
        if self.kind == "union":
            return ", or ".join(option.allowed for option in self.options)
        return f"a list of {len(self.options)} items" if self.kind == "tuple" else _ALLOWED[self.kind]

    def changed(self, kinds: tuple[Kind, ...], **changes: Any) -> ValueType:
        """Return a copy with changes to whatever in it, at any depth, is of one of some kinds."""
        if self.kind in kinds:
            return replace(self, **changes)
        return replace(self, options=tuple(option.changed(kinds, **changes) for option in self.options))

    def read(self, value: Any, where: str, warnings: list[str] | None = None) -> Any:
        """Return a file's value as the code takes it, or raise `ConfigError` that says what is allowed."""
        if value is None and (self.optional or self.kind == "any"):
            return None
        try:
            return self._read(value, where, [] if warnings is None else warnings)
        except ConfigError:
            raise
        except (ValueError, TypeError, KeyError, OverflowError):
            words = [choice for choice in self.choices if isinstance(choice, str)]
            hint = suggest(value[:60], words) if isinstance(value, str) else ""
            raise ConfigError(f"{where} is {show(thaw(value))}, but must be {self.allowed}.{hint}") from None

    def _read(self, value: Any, where: str, warnings: list[str]) -> Any:
        match self.kind:
            case "number":
                return _number(value)
            case "integer":
                if type(value) is not int and not _number(value).is_integer():
                    raise ValueError
                return value if type(value) is int else int(float(value))
            case "flag":
                return Flag().read(value)
            case "text" | "path":
                text = str(value) if type(value) in (int, float) and self.kind == "text" else value
                if not isinstance(text, str) or len(text) > MAX_TEXT:
                    raise ValueError
                return text.strip().replace("\\", "/") if self.kind == "path" else text
            case "choice":
                return self._choice(value)
            case "vector":
                return Vec2(*_numbers(value, ("x", "y")))
            case "rect":
                return Rect(*_numbers(value, ("x", "y", "width", "height")))
            case "color":
                return Color.parse(Colour().read(value))
            case "entity":
                if not isinstance(value, dict) or list(value) != ["entity"]:
                    raise ValueError
                return Reference(TEXT._read(value["entity"], where, warnings))
            case "list" | "tuple":
                return self._items(value, where, warnings)
            case "mapping":
                if not isinstance(value, Mapping):
                    raise ValueError
                return {key: self.options[0].read(item, f"{where}.{key}") for key, item in value.items()}
            case "union":
                return self._either(value, where)
            case "rule":
                assert self.make is not None
                return self.make(value, where, warnings)
            case "any":
                return thaw(value)
        raise ValueError

    def _choice(self, value: Any) -> Any:
        if self.make is not None and hasattr(self.make, "parse") and isinstance(value, str | int):
            try:
                return self.make.parse(str(value))  # keys have aliases
            except ConfigError:
                raise ValueError from None
        same = [choice for choice in self.choices if choice == value]
        same = same or [choice for choice in self.choices if fold(str(choice)) == fold(str(value))]
        if not same:
            raise ValueError
        return self.make[same[0]] if isinstance(self.make, enum.EnumType) else same[0]

    def _items(self, value: Any, where: str, warnings: list[str]) -> Any:
        if not isinstance(value, list | tuple):
            if self.kind == "tuple" or value is None:
                raise ValueError
            value = [value]
        if len(value) > MAX_ITEMS:
            raise ValueError
        types = self.options if self.kind == "tuple" else self.options * len(value)
        items = [
            kind.read(item, f"{where}[{at}]", warnings)
            for at, (kind, item) in enumerate(zip(types, value, strict=True))
        ]
        return (self.make or tuple)(items)

    def _either(self, value: Any, where: str) -> Any:
        """Take the alternative that the value already is, and only then one that it can be turned into."""
        exact = {bool: "flag", int: "integer", float: "number", str: "text"}.get(type(value), "")
        ranks = {exact: 0, "number": 1} if exact == "integer" else {exact: 0}
        for option in sorted(self.options, key=lambda option: ranks.get(option.kind, 2)):
            try:
                return option.read(value, where)
            except ConfigError:
                continue
        raise ValueError

    @property
    def schema(self) -> dict[str, Any]:
        """The JSON Schema of the proper form. Rules refer to "#/$defs/rule"."""
        inner = [option.schema for option in self.options]
        schema: dict[str, Any]
        match self.kind:
            case "number" | "integer":
                schema = {"type": self.kind}
            case "flag":
                schema = {"type": "boolean"}
            case "text" | "path":
                schema = {"type": "string"}
            case "choice":
                schema = {"enum": list(self.choices)}
                if hasattr(self.make, "parse"):
                    schema = {"anyOf": [schema, {"type": "string"}]}
            case "vector" | "rect":
                size = 2 if self.kind == "vector" else 4
                schema = {"type": "array", "items": {"type": "number"}, "minItems": size, "maxItems": size}
            case "color":
                schema = Colour().schema
            case "entity":
                schema = {
                    "type": "object",
                    "properties": {"entity": {"type": "string"}},
                    "required": ["entity"],
                }
            case "list":
                schema = {"type": "array", "items": inner[0]}
            case "tuple":
                schema = {
                    "type": "array",
                    "prefixItems": inner,
                    "minItems": len(inner),
                    "maxItems": len(inner),
                }
            case "mapping":
                schema = {"type": "object", "additionalProperties": inner[0]}
            case "union":
                schema = {"anyOf": inner}
            case "rule":
                schema = {"$ref": "#/$defs/rule"}
            case _:
                schema = {}
        return {"anyOf": [schema, {"type": "null"}]} if self.optional else schema


NUMBER, INTEGER, FLAG = ValueType("number"), ValueType("integer"), ValueType("flag")
TEXT, PATH, ANY = ValueType("text"), ValueType("path"), ValueType("any")
VECTOR, RECT, COLOR = ValueType("vector"), ValueType("rect"), ValueType("color")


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
    if isinstance(value, Reference):
        return {"entity": value.id}
    if isinstance(value, os.PathLike):
        return os.fsdecode(value).replace("\\", "/")
    if isinstance(value, Mapping):
        return {str(key): to_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_data(item) for item in value]
    if hasattr(value, "_to_data"):
        return value._to_data()
    raise TypeError(f"{value!r} cannot be written in a file")


def _number(value: Any) -> float:
    number = float(value)
    if isinstance(value, bool) or not math.isfinite(number):
        raise ValueError
    return number


def _numbers(value: Any, names: tuple[str, ...]) -> list[float]:
    if isinstance(value, Mapping) and len(value) == len(names):
        by_name = {fold(key): item for key, item in value.items()}
        value = [by_name[name] for name in names]
    if not isinstance(value, list | tuple) or len(value) != len(names):
        raise ValueError
    return [_number(item) for item in value]
