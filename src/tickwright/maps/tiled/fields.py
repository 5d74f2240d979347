"""Checked reading of one element of a Tiled document."""

from __future__ import annotations

import os
import re
import unicodedata
from pathlib import Path
from urllib.parse import unquote

from tickwright.core.color import Color
from tickwright.core.errors import AssetError
from tickwright.core.vec2 import Vec2
from tickwright.fields.foreign import ObjectReader
from tickwright.files.paths import locate, lone_backslash

_HEX = re.compile(r"#?([0-9a-fA-F]{2})?([0-9a-fA-F]{6})")


class Element(ObjectReader):
    """The keys of an element, which hold text in XML and typed values in JSON."""

    __slots__ = ()
    file: Path

    def child(self, values: object, where: str) -> Element:
        """Wrap an element that lies inside this one."""
        return Element(values, self.file, f"{self.where}, {where}" if self.where else where)

    def name(self, key: str, default: str | None = "") -> str:
        """Read text that code will compare with its own, with accents composed as keyboards type them."""
        return unicodedata.normalize("NFC", self.text(key, default))

    def point(self, x: str, y: str, default: float = 0.0) -> Vec2:
        return Vec2(self.number(x, default), self.number(y, default))

    def color(self, key: str) -> Color | None:
        text = self.text(key).strip()
        try:
            return parse_color(text) if text else None
        except ValueError:
            raise self.refusal(key, "a colour, #rrggbb or #aarrggbb") from None

    def path(self, key: str) -> Path:
        """Read the path of a file, which is relative to the file that holds this element."""
        text = self.text(key, None).replace("\\", "/")
        if text.startswith("file:///"):
            text = unquote(text.removeprefix("file:///" if os.name == "nt" else "file://"))
        try:
            return locate(self.file.parent, text)
        except AssetError:
            raise self.refusal(key, "the path of a file", lone_backslash(text)) from None


def parse_color(text: str) -> Color:
    """Read "#aarrggbb", with the alpha first as Tiled has it, "#rrggbb" or a name, or raise `ValueError`."""
    match = _HEX.fullmatch(text)
    if match is None:
        return Color.parse(text)
    return Color(*bytes.fromhex(match[2] + (match[1] or "ff")))
