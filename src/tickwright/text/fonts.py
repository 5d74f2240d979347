"""Font files as HarfBuzz reads them, and the choice of one for a weight, a slant and a character."""

from __future__ import annotations

import re
import struct
import unicodedata
import weakref
from collections.abc import Callable, Iterator
from functools import cache, cached_property, lru_cache
from importlib import resources

import uharfbuzz as hb
from uniseg.derived import default_ignorable_code_point
from uniseg.emoji import emoji_presentation

from tickwright.frame.resources import FontData
from tickwright.text.markup import PICTURE
from tickwright.text.pixel_grid import pixel_size

REGULAR, SEMIBOLD = 400, 600

_BUILT_IN = {100: "Thin", 300: "Light", 400: "", 500: "Medium", 700: "Bold", 900: "Black"}
# Subsetters drop the typographic family's name, and the name that is left may end with the weight.
_WEIGHT_NAME = re.compile(r" ((extra|ultra|semi|demi) ?)?(thin|light|medium|bold|black|heavy)$", re.I)
_SHAPE_TABLES = {"glyf", "CFF ", "CFF2", "CBDT", "sbix"}
_MADE_BOLD = 0.03  # of an em, added to the strokes of a font that has no bold
_MADE_SLANT = 0.2
_LATIN = frozenset(map(chr, (*range(0x20, 0x7F), *range(0xC0, 0x250))))
_NOT_DRAWN = ("Cc", "Cs", "Zl", "Zp")
_AS_EMOJI, _AS_TEXT = "\ufe0f", "\ufe0e"


class Face:
    """One font file."""

    def __init__(self, data: bytes) -> None:
        self.hb = face = hb.Face(data)
        font = hb.Font(face)
        self.characters = frozenset(map(chr, face.unicodes))
        self.family = face.get_name(hb.OTNameIdPredefined.TYPOGRAPHIC_FAMILY) or _WEIGHT_NAME.sub(
            "", face.get_name(hb.OTNameIdPredefined.FONT_FAMILY) or ""
        )
        self.axes = {axis.tag: (axis.min_value, axis.max_value) for axis in face.axis_infos}
        self.weight = font.get_style_value(hb.StyleTag.WEIGHT)
        self.is_italic = bool(font.get_style_value(hb.StyleTag.ITALIC))
        self.has_color = face.has_color_layers or face.has_color_paint or face.has_color_png
        self._variants: dict[tuple[int, bool], Variant] = {}

    @cached_property
    def pixel(self) -> float:
        """The side of one square of a pixel font, in ems. It is 0 for any other font."""
        return 0.0 if self.has_color else pixel_size(hb.Font(self.hb)) / self.hb.upem

    def has(self, character: str) -> bool:
        """Tell whether the font can show a character, which may be several code points."""
        known = self.characters
        return any(
            all(letter in known or _needs_no_glyph(letter, known) for letter in form)
            for form in _spellings(character)
        )

    def variant(self, weight: int, italic: bool) -> Variant:
        """Return the font as near to a weight and a slant as it can be."""
        if "wght" not in self.axes:
            weight = max(SEMIBOLD if weight >= SEMIBOLD else 0, round(self.weight))
        key = weight, italic
        return self._variants.get(key) or self._variants.setdefault(key, Variant(self, weight, italic))

    def distance(self, weight: int, italic: bool) -> float:
        """Return how badly the file suits a weight and a slant."""
        low, high = self.axes.get("wght", (self.weight, self.weight))
        return max(low - weight, weight - high, 0) + 1000 * (self.is_italic != italic)


class Variant:
    """A font at one weight and slant. What its file lacks of those is imitated. Lengths are in ems."""

    def __init__(self, face: Face, weight: int, italic: bool) -> None:
        self.face = face
        self.hb = font = hb.Font(face.hb)
        self.unit: float = 1 / face.hb.upem
        axes: dict[str, float] = {"wght": weight}
        if italic and "ital" in face.axes:
            axes["ital"] = 1
        elif italic and "slnt" in face.axes:
            axes["slnt"] = face.axes["slnt"][0]
        elif italic and not (face.is_italic or face.has_color):
            font.synthetic_slant = _MADE_SLANT
        font.set_variations(axes)
        extents = font.get_font_extents("ltr")
        self.ascent: float = extents.ascender * self.unit
        self.descent: float = -extents.descender * self.unit
        heaviest = face.axes["wght"][1] if "wght" in face.axes else face.weight
        if weight >= SEMIBOLD > heaviest and not face.has_color:
            font.synthetic_bold = (face.pixel or _MADE_BOLD, 0.0 if face.pixel else _MADE_BOLD / 2, False)


class Fallbacks:
    """A text's fonts at one weight and slant, in the order in which they are tried. The built-in one is last.

    Files of one family stand together, with the one that suits best in front.
    """

    def __init__(self, faces: tuple[Face, ...], weight: int, italic: bool) -> None:
        families = [face.family or face for face in faces]
        ordered = sorted(
            faces, key=lambda face: (families.index(face.family or face), face.distance(weight, italic))
        )
        self._variants = [face.variant(weight, italic) for face in (*ordered, built_in(weight, italic))]
        self._chosen: dict[str, Variant | None] = {}
        self.first = self._variants[0]
        self.plain = frozenset() if self.first.face.has_color else _LATIN & self.first.face.characters
        """Characters that are sure to come from the first font, in one script, from left to right."""

    def find(self, character: str) -> Variant | None:
        """Return the font that shows a character, or None if none has it."""
        if character not in self._chosen:
            able = [variant for variant in self._variants if variant.face.has(character)]
            if _AS_TEXT in character:
                able.sort(key=lambda variant: variant.face.has_color)
            elif _AS_EMOJI in character or emoji_presentation(character[0]):
                able.sort(key=lambda variant: not variant.face.has_color)
            elif character.isascii():  # An emoji font has digits and a space, which are only parts of emoji.
                able.sort(key=lambda variant: variant.face.has_color and "A" not in variant.face.characters)
            self._chosen[character] = able[0] if able else None
        return self._chosen[character]

    def lacking(self, text: str) -> list[str]:
        """Return the code points of a text that would show as an empty box, each once."""
        return [
            letter
            for letter in dict.fromkeys(unicodedata.normalize("NFC", text))
            if letter != PICTURE and unicodedata.category(letter) not in _NOT_DRAWN and not self.find(letter)
        ]


@lru_cache(maxsize=64)
def fallbacks(faces: tuple[Face, ...], weight: int, italic: bool) -> Fallbacks:
    """Return the fonts to try, with the choices that were made before."""
    return Fallbacks(faces, weight, italic)


def load_font(data: bytes) -> FontData:
    """Make a font from the bytes of a TTF or OTF file. Raise ValueError, with the cause, if they are none."""
    font = FontData(data)
    if cause := _damage(data) or ("" if face_of(font).characters else "it has no Unicode characters"):
        raise ValueError(f"it is not a usable TTF or OTF font ({cause})")
    return font


_faces: weakref.WeakKeyDictionary[FontData, Face] = weakref.WeakKeyDictionary()

on_release: list[Callable[[], None]] = [fallbacks.cache_clear]
"""These empty the caches that hold faces when a font is released, as one can be tens of megabytes."""


def face_of(font: FontData) -> Face:
    """Return the opened form of a font."""
    if (face := _faces.get(font)) is None:
        face = _faces[font] = Face(font.data)
        weakref.finalize(font, _forget)
    return face


def _forget() -> None:
    for clear in on_release:
        clear()


def built_in(weight: int = REGULAR, italic: bool = False) -> Face:
    """Return the nearest face of the built-in font, Roboto, which covers Latin, Greek and Cyrillic."""
    nearest = min(_BUILT_IN, key=lambda own: (abs(own - weight), -own if weight > REGULAR else own))
    return _roboto(_BUILT_IN[nearest] + "Italic" * italic or "Regular")


@cache
def _roboto(name: str) -> Face:
    return Face(resources.files("font_roboto").joinpath("files", f"Roboto-{name}.ttf").read_bytes())


def _spellings(character: str) -> Iterator[str]:
    """HarfBuzz joins a letter and its accents, or parts them, to suit the font."""
    yield character
    yield unicodedata.normalize("NFC", character)
    yield unicodedata.normalize("NFD", character)


def _needs_no_glyph(letter: str, known: frozenset[str]) -> bool:
    """Invisible characters need none, and HarfBuzz makes the other spaces from the plain one."""
    return default_ignorable_code_point(letter) or (unicodedata.category(letter) == "Zs" and " " in known)


def _damage(data: bytes) -> str:
    """Return what is wrong with a font file, or "". HarfBuzz would take it, and draw nothing."""
    if data[:4] in (b"wOFF", b"wOF2"):
        return "it is a WOFF font for the web; use the font's TTF or OTF file"
    if data[:4] not in (b"\0\1\0\0", b"OTTO", b"true", b"ttcf"):
        return "it does not begin as one" if data else "it is empty"
    try:
        start = struct.unpack_from(">I", data, 12)[0] if data[:4] == b"ttcf" else 0
        count = struct.unpack_from(">H", data, start + 4)[0]
        tables = [struct.unpack_from(">4s4xII", data, start + 12 + 16 * number) for number in range(count)]
    except struct.error:
        return f"it is cut short at byte {len(data):,}, in its list of tables"
    names = {tag.decode("latin-1"): offset + length for tag, offset, length in tables}
    for name, end in names.items():
        if end > len(data):
            return f"it is cut short at byte {len(data):,}, and its table {name!r} ends at {end:,}"
    for name in ("cmap", "head", "hhea", "hmtx", "maxp"):
        if name not in names:
            return f"its table {name!r} is missing"
    return "" if _SHAPE_TABLES & names.keys() else "it has no outlines"
