"""Checked reading of one object of a sprite sheet's JSON."""

from __future__ import annotations

from typing import Any

from tickwright.assets.image import MAX_IMAGE_SIDE
from tickwright.assets.loader import Source
from tickwright.fields.foreign import ObjectReader
from tickwright.files.spelling import fold

MAX_FRAMES = 16_384


class _AnySpelling(dict[str, Any]):
    def get(self, key: str, default: Any = None) -> Any:
        return super().get(fold(key), default)


class SheetObject(ObjectReader):
    """Its keys may be in any letter case, and "" counts as no value."""

    def __init__(self, source: Source, data: Any, where: str) -> None:
        super().__init__(data, source.name, where)
        self.source = source
        self.values = _AnySpelling((fold(key), value) for key, value in data.items() if value != "")

    def object(self, key: str) -> SheetObject:
        return SheetObject(self.source, self._given(key, None), f"{key!r} of {self.where}")

    def objects(self, key: str, each: str) -> list[SheetObject]:
        items = self.items(key, MAX_FRAMES) if self.get(key) else []
        return [SheetObject(self.source, item, f"{each} {index}") for index, item in enumerate(items)]

    def point(self, low: int = 0) -> tuple[int, int]:
        return self.integer("x", None, low, MAX_IMAGE_SIDE), self.integer("y", None, low, MAX_IMAGE_SIDE)

    def size(self) -> tuple[int, int]:
        return self.integer("w", None, 1, MAX_IMAGE_SIDE), self.integer("h", None, 1, MAX_IMAGE_SIDE)
