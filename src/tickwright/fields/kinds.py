"""The kinds of value in configuration files. Each reads what people write and describes itself.

`read` returns the value in its one proper form, or raises `ValueError`. `allowed` is the phrase for
messages and `schema` the JSON Schema of the proper form.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from tickwright.core.color import Color
from tickwright.core.errors import ConfigError, suggest
from tickwright.core.faults import logger
from tickwright.files.jsonfile import is_comment_key
from tickwright.files.paths import lone_backslash

_HEX_COLOR = re.compile(r"#(?:[0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})")
_CONTROL = re.compile(r"[\x00-\x1f]")
_MAX_WARNINGS = 20


def fold(name: str) -> str:
    """Return a name without what does not matter: letter case and width, spaces, "-" and "_"."""
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFKC", name)).lower()


def show(value: object) -> str:
    """Return a value as a short piece of a message, spelled as in JSON."""
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, int) and value.bit_length() > 200:
        return "a huge number"
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


class Kind(Protocol):
    """What a value may be."""

    @property
    def allowed(self) -> str: ...

    @property
    def schema(self) -> dict[str, Any]: ...

    def read(self, value: Any) -> Any: ...


@dataclass(frozen=True)
class Number:
    """A number within bounds. Whole numbers come back as `int`."""

    minimum: float
    maximum: float
    whole: bool = False
    or_zero: bool = False

    @property
    def allowed(self) -> str:
        kind = "a whole number" if self.whole else "a number"
        return f"{'0, or ' if self.or_zero else ''}{kind} from {self.minimum:g} to {self.maximum:g}"

    @property
    def schema(self) -> dict[str, Any]:
        bounds = {"minimum": self.minimum, "maximum": self.maximum}
        kind = {"type": "integer" if self.whole else "number"}
        return kind | ({"anyOf": [{"const": 0}, bounds]} if self.or_zero else bounds)

    def read(self, value: Any) -> float:
        if isinstance(value, bool):
            raise ValueError
        number = float(value)
        if not (self.minimum <= number <= self.maximum or (self.or_zero and number == 0)):
            raise ValueError
        if self.whole and not number.is_integer():
            raise ValueError
        return int(number) if number.is_integer() else number


@dataclass(frozen=True)
class Flag:
    """True or false."""

    allowed = "true or false"

    @property
    def schema(self) -> dict[str, Any]:
        return {"type": "boolean"}

    def read(self, value: Any) -> bool:
        word = fold(value) if isinstance(value, str) else value
        if word in (True, "true", "yes", "on", "1"):
            return True
        if word in (False, "false", "no", "off", "0"):
            return False
        raise ValueError


@dataclass(frozen=True)
class Choice:
    """One of a few words, some of which have other names."""

    words: tuple[str, ...]
    aliases: Mapping[str, str] = field(default_factory=dict)

    @property
    def allowed(self) -> str:
        return "one of " + ", ".join(f'"{word}"' for word in self.words)

    @property
    def schema(self) -> dict[str, Any]:
        return {"enum": [*self.words, *self.aliases]}

    def read(self, value: Any) -> str:
        if isinstance(value, str):
            for name in (*self.words, *self.aliases):
                if fold(name) == fold(value):
                    return self.aliases.get(name, name)
        raise ValueError


@dataclass(frozen=True)
class Text:
    """One line of text, which may be empty. A number is taken as its digits."""

    max_length: int = 256

    @property
    def allowed(self) -> str:
        return f"one line of text, of up to {self.max_length} characters"

    @property
    def schema(self) -> dict[str, Any]:
        return {"type": "string", "maxLength": self.max_length}

    def read(self, value: Any) -> str:
        text = str(value) if type(value) is int else value
        if not isinstance(text, str) or len(text) > self.max_length or _CONTROL.search(text):
            raise ValueError
        return text.strip()


@dataclass(frozen=True)
class Reference:
    """A path in the game folder or the name of something in its code. Backslashes become slashes."""

    allowed: str
    pattern: str = ".+"

    @property
    def schema(self) -> dict[str, Any]:
        return {"type": "string", "pattern": f"^{self.pattern}$"}

    def read(self, value: Any) -> str:
        text = Text(1024).read(value.as_posix() if hasattr(value, "as_posix") else value).replace("\\", "/")
        if isinstance(value, int) or not re.fullmatch(self.pattern, text):
            raise ValueError
        return text


@dataclass(frozen=True)
class Colour:
    """A colour, kept as "#rrggbb" text."""

    allowed = 'a colour such as "#1e90ff", "navy" or [30, 144, 255], whose numbers run from 0 to 255'

    @property
    def schema(self) -> dict[str, Any]:
        channels = {"type": "integer", "minimum": 0, "maximum": 255}
        return {"type": ["string", "array"], "items": channels, "minItems": 3, "maxItems": 4}

    def read(self, value: Any) -> str:
        if isinstance(value, str):
            value = Text(64).read(value)
            for text in (value, "#" + value):
                if _HEX_COLOR.fullmatch(text):
                    return str(text)
        return Color.parse(value).hex


@dataclass(frozen=True)
class ListOf:
    """A list, kept as a tuple. A single item needs no brackets."""

    item: Kind
    max_length: int

    @property
    def allowed(self) -> str:
        return f"a list of up to {self.max_length} items, each {self.item.allowed}"

    @property
    def schema(self) -> dict[str, Any]:
        return {"type": "array", "items": self.item.schema, "maxItems": self.max_length}

    def read(self, value: Any) -> tuple[Any, ...]:
        items = value if isinstance(value, list | tuple) else [value]
        if len(items) > self.max_length:
            raise ValueError
        return tuple(self.item.read(item) for item in items)


@dataclass(frozen=True)
class OrNone:
    """A value of some kind, or null for one that is left unset."""

    kind: Kind

    @property
    def allowed(self) -> str:
        return self.kind.allowed

    @property
    def schema(self) -> dict[str, Any]:
        return {"anyOf": [self.kind.schema, {"type": "null"}]}

    def read(self, value: Any) -> Any:
        return None if value is None else self.kind.read(value)


def read_value(kind: Kind, value: Any, where: str) -> Any:
    """Read a value, or raise `ConfigError` that says `where` it is and what is allowed."""
    try:
        return kind.read(value)
    except ConfigError:
        raise
    except (ValueError, TypeError, OverflowError):
        hint = ""
        if isinstance(kind, Choice) and isinstance(value, str):
            hint = suggest(value[:60], kind.words)
        elif isinstance(kind, Reference) and isinstance(value, str):
            hint = lone_backslash(value)
        raise ConfigError(f"{where} is {show(value)}, but must be {kind.allowed}.{hint}") from None


def read_object(data: Any, keys: Iterable[str], where: str) -> dict[str, tuple[str, Any]]:
    """Match an object's keys to the known `keys`, however they are spelled.

    Returns, by known key, the spelling that was used and the value. Unknown keys are logged as warnings.
    """
    if not isinstance(data, Mapping):
        raise ConfigError(f"{where} must be an object, {{...}}, but is {show(data)}.")
    known = {fold(key): key for key in keys}
    found: dict[str, tuple[str, Any]] = {}
    unknown = []
    for written, value in data.items():
        key = known.get(fold(str(written)))
        if key is None:
            if not is_comment_key(str(written)):
                unknown.append(str(written)[:60])
        elif key in found and found[key][1] != value:
            raise ConfigError(f"{where} has both {found[key][0]!r} and {written!r}. Keep only one.")
        else:
            found[key] = (written, value)
    for written in unknown[:_MAX_WARNINGS]:
        hint = suggest(written, known.values()) or f" The keys are {', '.join(known.values())}."
        logger.warning("%s has an unknown key, %r, which is ignored.%s", where, written, hint)
    if len(unknown) > _MAX_WARNINGS:
        logger.warning("%s has %d more unknown keys.", where, len(unknown) - _MAX_WARNINGS)
    return found
