"""Reading the values in a sprite sheet's JSON, with errors that name their place."""

from __future__ import annotations

import math
import re
from typing import Any

from tickwright.assets.image import MAX_IMAGE_SIDE
from tickwright.assets.loader import Source

MAX_FRAMES = 16_384


def plain(name: str) -> str:
    """Return a key or a word without its letter case and separators."""
    return re.sub(r"[\s_-]", "", name).lower()


class SheetObject:
    """One JSON object, whose keys may be in any letter case, and which knows its place for messages."""

    def __init__(self, source: Source, data: Any, place: str) -> None:
        if not isinstance(data, dict):
            raise source.error(f"{place} must be an object, not {data!r:.40}")
        self.source, self.place = source, place
        self._values = {plain(key): value for key, value in data.items()}

    def get(self, key: str) -> Any:
        return self._values.get(plain(key))

    def object(self, key: str) -> SheetObject:
        if self.get(key) is None:
            raise self.source.error(f"{self.place} has no {key!r}")
        return SheetObject(self.source, self.get(key), f"{key!r} of {self.place}")

    def objects(self, key: str, each: str) -> list[SheetObject]:
        items = self.get(key) or []
        if not isinstance(items, list) or len(items) > MAX_FRAMES:
            raise self.source.error(f"{key!r} of {self.place} must be a list of at most {MAX_FRAMES:,}")
        return [SheetObject(self.source, item, f"{each} {index}") for index, item in enumerate(items)]

    def number(self, key: str, low: float, high: float, default: float | None = None) -> float:
        given = self.get(key)
        if given is None or given == "":
            if default is None:
                raise self.source.error(f"{self.place} has no {key!r}")
            return default
        try:
            value = math.nan if isinstance(given, bool) else float(given)
        except (TypeError, ValueError, OverflowError):
            value = math.nan
        if not low <= value <= high:
            raise self.source.error(
                f"{key!r} of {self.place} must be a number from {low:,} to {high:,}, not {given!r:.40}"
            )
        return value

    def whole(self, key: str, low: int, high: int, default: int | None = None) -> int:
        value = self.number(key, low, high, default)
        if value != int(value):
            raise self.source.error(f"{key!r} of {self.place} must be a whole number, not {value}")
        return int(value)

    def flag(self, key: str) -> bool:
        text = str(self.get(key)).strip().lower()
        if text not in ("true", "1", "false", "0", "none"):
            raise self.source.error(f"{key!r} of {self.place} must be true or false")
        return text in ("true", "1")

    def text(self, key: str, default: str | None = None) -> str:
        given = self.get(key)
        if given is None or given == "":
            given = default
        if isinstance(given, bool) or not isinstance(given, str | int):
            raise self.source.error(f"{self.place} needs {key!r}, as text")
        return str(given)

    def point(self, low: int = 0) -> tuple[int, int]:
        return self.whole("x", low, MAX_IMAGE_SIDE), self.whole("y", low, MAX_IMAGE_SIDE)

    def size(self) -> tuple[int, int]:
        return self.whole("w", 1, MAX_IMAGE_SIDE), self.whole("h", 1, MAX_IMAGE_SIDE)
