"""Typefaces from TTF and OTF files."""

from __future__ import annotations

from tickwright.assets.loader import Loader, Source, register
from tickwright.core.sealed import Sealed
from tickwright.frame.resources import FontData
from tickwright.text.fonts import load_font

MAX_FONT_BYTES = 64 * 2**20


class Font(Sealed):
    """A typeface, at every size. Get one from `assets.load`; whatever takes a font also takes its path."""

    def __init__(self, data: FontData) -> None:
        if not isinstance(data, FontData):
            raise TypeError("a Font comes from game.assets.load(path)")
        self._data = data

    def _refresh(self, fresh: Font) -> None:
        self._data = fresh._data


def font_data(font: Font) -> FontData:
    return font._data


def _read(source: Source) -> Font:
    try:
        return Font(load_font(source.read_bytes()))
    except ValueError as error:
        raise source.error(str(error)) from None


register(Loader(Font, "a font", (".ttf", ".otf"), _read, refresh=Font._refresh, max_bytes=MAX_FONT_BYTES))
