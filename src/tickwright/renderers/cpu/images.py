"""Textures as Qt images, cut, flipped, tinted and scaled beforehand, so that drawing one is a plain copy.

Qt is fastest with premultiplied ARGB words. Every image here holds RGBA bytes under that name: red and blue
change places throughout, which blending cannot tell, and nothing is ever converted.
"""

from __future__ import annotations

import itertools
import weakref
from collections import deque
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
from PySide6.QtCore import QRect
from PySide6.QtGui import QColor, QImage, QPainter

from tickwright.frame.looks import FLIP_X, FLIP_Y, NEAREST, TRANSPOSE
from tickwright.frame.resources import Texture
from tickwright.renderers.cache import Cache
from tickwright.renderers.quads import runs
from tickwright.renderers.renderer import Pixels, premultiply

WHITE = 0xFFFFFFFF
_WIDE = 128  # A narrower picture hides too little to look for its opaque rows.
FLIPS = FLIP_X | FLIP_Y | TRANSPOSE
_TEXEL_BIAS = 1 / 256  # as in the GPU's shader: a pixel on the line between two texels takes the second

Key: TypeAlias = tuple[float, ...]


class Picture(NamedTuple):
    """An image, and the array that is its memory. `opaque_rows` is a range of rows known to be opaque."""

    image: QImage
    pixels: Pixels
    opaque_rows: tuple[int, int] = (0, 0)


class Look(NamedTuple):
    """Some texels, and what is done to them. With an `across` of 0 they keep their size."""

    x: int
    y: int
    width: int
    height: int
    across: int
    down: int
    flags: int
    tint: int
    flash: int


def picture_of(pixels: Pixels, opaque: bool = False) -> Picture:
    """Wrap an array of premultiplied RGBA bytes."""
    pixels = np.ascontiguousarray(pixels)
    height, width = pixels.shape[:2]
    form = QImage.Format.Format_RGB32 if opaque else QImage.Format.Format_ARGB32_Premultiplied
    return Picture(QImage(pixels.data, width, height, width * 4, form), pixels, (0, height * opaque))


def blank(width: int, height: int) -> Picture:
    """Return a picture whose pixels are not set yet. It is aligned, which Qt draws on fastest."""
    memory = np.empty(width * height * 4 + 64, np.uint8)
    start = -memory.__array_interface__["data"][0] % 64
    return picture_of(memory[start : start - 64].reshape(height, width, 4))


def stretched(picture: Picture, width: int, height: int) -> Picture:
    """Return a picture at another size, with the linear filter."""
    result = picture_of(np.empty((height, width, 4), np.uint8), not picture.image.hasAlphaChannel())
    with QPainter(result.image) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(QRect(0, 0, width, height), picture.image)
    return result


class Images:
    """The prepared pictures of textures and chunks, within a budget."""

    def __init__(self) -> None:
        self.cache: Cache[Key, Picture] = Cache(192 << 20)
        self._owners: weakref.WeakKeyDictionary[object, int] = weakref.WeakKeyDictionary()
        self._watches: dict[int, weakref.ref[object]] = {}
        self._numbers = itertools.count()
        self._dead: deque[int] = deque()

    def collect(self) -> None:
        """Free the pictures of resources that have died."""
        if dead := {self._dead.popleft() for _ in range(len(self._dead))}:
            self.cache.drop(lambda key: key[0] in dead)
            for number in dead:
                del self._watches[number]

    def remembered(self, owner: object, key: Key, make: Callable[[], Picture]) -> Picture:
        """Return the picture kept for an owner under a key, making it if there is none."""
        key = (self._number(owner), *key)
        if (picture := self.cache.get(key)) is not None:
            return picture
        picture = make()
        if picture.pixels.shape[1] >= _WIDE and picture.image.hasAlphaChannel():
            picture = picture._replace(opaque_rows=_opaque_rows(picture.pixels))
        return self.cache.put(key, picture, picture.pixels.nbytes)

    def get_all(self, textures: list[Texture], looks: list[list[int]]) -> list[Picture]:
        """Return parts of textures as they are drawn. Each look is an index of `textures`, and a `Look`."""
        numbers, kept = list(map(self._number, textures)), self.cache.get
        return [
            kept((numbers[index], *look)) or self._get(textures[index], Look(*look)) for index, *look in looks
        ]

    def _get(self, texture: Texture, look: Look) -> Picture:
        return self.remembered(texture, look, lambda: self._make(texture, look))

    def _make(self, texture: Texture, look: Look) -> Picture:
        if look.flash:
            return _flashed(self._get(texture, look._replace(flash=0)), look.flash)
        if look.tint != WHITE:
            return _tinted(self._get(texture, look._replace(tint=WHITE)), look.tint)
        own = (look.height, look.width) if look.flags & TRANSPOSE else (look.width, look.height)
        if (look.across, look.down) in (own, (0, 0)):
            return _cut(texture, look[:4], look.flags)
        plain = self._get(texture, look._replace(across=0, down=0, flags=look.flags & FLIPS))
        if look.flags & NEAREST:
            return _blocks(plain, look.across, look.down, look.flags)
        return stretched(plain, look.across, look.down)

    def _number(self, owner: object) -> int:
        number = self._owners.get(owner)
        if number is None:
            number, dead = next(self._numbers), self._dead
            self._owners[owner] = number
            self._watches[number] = weakref.ref(owner, lambda _: dead.append(number))
        return number


def _opaque_rows(pixels: Pixels) -> tuple[int, int]:
    is_opaque = pixels.view(np.uint32).min(axis=(1, 2)) >> 24 == 255
    stretches = [(first, stop) for first, stop in runs(is_opaque.view(np.uint8)) if is_opaque[first]]
    return max(stretches, key=lambda rows: rows[1] - rows[0], default=(0, 0))


def _cut(texture: Texture, source: Key, flips: int) -> Picture:
    x, y, width, height = map(int, source)
    pixels = texture.pixels[y : y + height, x : x + width]
    if flips & TRANSPOSE:
        pixels = pixels.transpose(1, 0, 2)
    pixels = pixels[:: -1 if flips & FLIP_Y else 1, :: -1 if flips & FLIP_X else 1]
    return picture_of(np.array(premultiply(pixels), order="C"), pixels[..., 3].min() == 255)


def _tinted(picture: Picture, tint: int) -> Picture:
    red, green, blue, alpha = tint.to_bytes(4, "little")
    factors = [round(channel * alpha * 256 / 255**2) for channel in (red, green, blue, 255)]
    height, width = picture.pixels.shape[:2]
    # Whole rows at a time: NumPy is slow along an axis of four.
    wide = picture.pixels.reshape(height, -1) * np.array(factors * width, np.uint16)
    wide += 128
    wide >>= 8
    opaque = alpha == 255 and not picture.image.hasAlphaChannel()
    return picture_of(wide.astype(np.uint8).reshape(height, width, 4), opaque)


def _flashed(picture: Picture, flash: int) -> Picture:
    result = picture_of(picture.pixels.copy())
    with QPainter(result.image) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
        painter.fillRect(result.image.rect(), QColor.fromRgba(flash))
    result.pixels[..., 3] = picture.pixels[..., 3]  # Qt's rounding may have moved it
    return picture_of(result.pixels, not picture.image.hasAlphaChannel())


def _blocks(picture: Picture, width: int, height: int, flips: int) -> Picture:
    words = picture.pixels.view(np.uint32)
    for axis, length, flipped in ((1, width, flips & FLIP_X), (0, height, flips & FLIP_Y)):
        bias = -_TEXEL_BIAS if flipped else _TEXEL_BIAS
        texels = (np.arange(length) + 0.5) * (words.shape[axis] / length) + bias
        words = words.take(texels.astype(np.intp), axis=axis, mode="clip")
    return picture_of(words.view(np.uint8), not picture.image.hasAlphaChannel())
