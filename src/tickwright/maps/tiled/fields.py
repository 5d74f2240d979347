"""Typed, checked reading of one element of a document."""

from __future__ import annotations

import math
import os
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from tickwright.core.color import Color
from tickwright.core.errors import AssetError, suggest
from tickwright.core.vec2 import Vec2
from tickwright.files.paths import locate, lone_backslash
from tickwright.maps.tiled.limits import MAX_PIXEL

_HEX = re.compile(r"#?([0-9a-fA-F]{2})?([0-9a-fA-F]{6})")
_FLAGS = {"1": True, "true": True, "0": False, "false": False, "": False}


class Element:
    """The keys of an element, which hold text in XML and typed values in JSON.

    A missing or null key gives the default, or fails where there is none. Errors name the file, the
    element and the key.
    """

    __slots__ = ("file", "values", "where")

    def __init__(self, values: object, file: Path, where: str) -> None:
        self.file = file
        self.where = where
        if not isinstance(values, dict):
            raise self.error(f"expected an object with keys, not {brief(values)}")
        self.values: dict[str, Any] = values

    def __contains__(self, key: str) -> bool:
        return self.values.get(key) is not None

    def error(self, cause: str) -> AssetError:
        """Return the error to raise about this element."""
        return AssetError(f"{self.file}: {self.where}: {cause}" if self.where else f"{self.file}: {cause}")

    def child(self, values: object, where: str) -> Element:
        """Wrap an element that lies inside this one."""
        return Element(values, self.file, f"{self.where}, {where}" if self.where else where)

    def items(self, key: str, limit: int | None = None) -> list[Any]:
        """Read a list."""
        value = self._get(key, [])
        if not isinstance(value, list):
            raise self._refusal(key, "a list")
        if limit is not None and len(value) > limit:
            raise self.error(f"it has {len(value):,} {key}, and the limit is {limit:,}")
        return value

    def text(self, key: str, default: str | None = "") -> str:
        """Read text."""
        value = self._get(key, default)
        if isinstance(value, dict | list):
            raise self._refusal(key, "text")
        return str(value)

    def name(self, key: str, default: str | None = "") -> str:
        """Read text that code will compare with its own, with accents composed as keyboards type them."""
        return unicodedata.normalize("NFC", self.text(key, default))

    def choice(self, key: str, allowed: Sequence[str]) -> str:
        """Read one of some words. The first is the default."""
        value = self.text(key).strip().lower() or allowed[0]
        if value not in allowed:
            raise self._refusal(key, "one of " + ", ".join(allowed), suggest(value, allowed))
        return value

    def number(
        self, key: str, default: float | None = 0.0, low: float = -MAX_PIXEL, high: float = MAX_PIXEL
    ) -> float:
        """Read a finite number within bounds."""
        number = _to_float(self._get(key, default))
        if not (math.isfinite(number) and low <= number <= high):
            bounds = f" from {low:,.0f} to {high:,.0f}" if math.isfinite(number) else ""
            raise self._refusal(key, "a number" + bounds)
        return number

    def integer(self, key: str, default: int | None = 0, low: int = 0, high: int = 2**32 - 1) -> int:
        """Read a whole number within bounds."""
        number = _to_float(self._get(key, default))
        if not (low <= number <= high and number.is_integer()):
            raise self._refusal(key, f"a whole number from {low:,} to {high:,}")
        return int(number)

    def point(self, x: str, y: str, default: float = 0.0) -> Vec2:
        """Read two numbers."""
        return Vec2(self.number(x, default), self.number(y, default))

    def flag(self, key: str, default: bool = False) -> bool:
        """Read true or false."""
        value = self._get(key, default)
        flag = bool(value) if value in (0, 1) else _FLAGS.get(str(value).strip().lower())
        if flag is None:
            raise self._refusal(key, "true or false")
        return flag

    def color(self, key: str) -> Color | None:
        """Read a colour, which Tiled writes with its alpha first."""
        text = self.text(key).strip()
        try:
            return parse_color(text) if text else None
        except ValueError:
            raise self._refusal(key, "a colour, #rrggbb or #aarrggbb") from None

    def path(self, key: str) -> Path:
        """Read the path of a file, which is relative to the file that holds this element."""
        text = self.text(key, None).replace("\\", "/")
        if text.startswith("file:///"):
            text = unquote(text.removeprefix("file:///" if os.name == "nt" else "file://"))
        try:
            return locate(self.file.parent, text)
        except AssetError:
            raise self._refusal(key, "the path of a file", lone_backslash(text)) from None

    def _get(self, key: str, default: object) -> Any:
        value = self.values.get(key)
        if value is None and default is None:
            raise self.error(f"{key!r} is missing")
        return default if value is None else value

    def _refusal(self, key: str, wanted: str, hint: str = "") -> AssetError:
        return self.error(f"{key!r} is {brief(self.values.get(key))}, but must be {wanted}.{hint}")


def parse_color(text: str) -> Color:
    """Read "#aarrggbb", "#rrggbb" or a colour's name, or raise `ValueError`."""
    match = _HEX.fullmatch(text)
    if match is None:
        return Color.parse(text)
    return Color(*bytes.fromhex(match[2] + (match[1] or "ff")))


def brief(value: object) -> str:
    """Show a value in a message without letting it fill the screen."""
    if isinstance(value, dict | list):
        return "a list" if isinstance(value, list) else "an object"
    text = repr(value)
    return text if len(text) <= 40 else text[:37] + "..."


def _to_float(value: Any) -> float:
    try:
        return math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan
