"""Pictures: from files, from arrays, and as parts of other pictures."""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tickwright.assets import aseprite_file
from tickwright.assets.image_file import decode_image
from tickwright.assets.loader import Loader, register
from tickwright.core.rect import RectLike
from tickwright.core.sealed import Sealed, put
from tickwright.core.vec2 import Vec2
from tickwright.frame.resources import MAX_TEXTURE_SIDE, Texture

MAX_IMAGE_SIDE = MAX_TEXTURE_SIDE
MAX_GRID_CELLS = 65_536
NO_TRIM = (0.0, 0.0, 1.0, 1.0)


class Image(Sealed):
    """A picture that game code cannot change. Get one from `assets.load` or `Image.from_array`.

    Parts cut with `region` and `grid` share their pixels with the whole, and are drawn together with it.
    """

    __slots__ = ("__weakref__", "_offset", "_own", "_source", "_whole", "height", "width")

    width: int
    height: int

    def __init__(self, texture: Texture) -> None:
        if not isinstance(texture, Texture):
            raise TypeError("an Image comes from game.assets.load(path) or Image.from_array(pixels)")
        put(self, "width", texture.width)
        put(self, "height", texture.height)
        self._own: Texture | None = texture
        self._whole: Image | None = None
        self._source = (0, 0, texture.width, texture.height)
        # Where the stored pixels lie in the picture: not at its corner, if its empty edges were trimmed.
        self._offset = (0, 0)

    @classmethod
    def from_array(cls, pixels: ArrayLike, *, smooth: bool | None = None) -> Image:
        """Copy whole numbers from 0 to 255, shaped (height, width) for grey, or with 3 or 4 channels.

        `smooth` chooses the filter for this image; None follows the `textureFilter` setting.
        """
        given = np.asarray(pixels)
        if given.ndim == 2:
            given = np.broadcast_to(given[..., None], (*given.shape, 3))
        if given.ndim != 3 or given.shape[2] not in (3, 4):
            raise ValueError(f"pixels are shaped (height, width), or with 3 or 4 channels, not {given.shape}")
        if not all(0 < side <= MAX_IMAGE_SIDE for side in given.shape[:2]):
            raise ValueError(f"an image is 1 to {MAX_IMAGE_SIDE} pixels on each side, not {given.shape[:2]}")
        if given.dtype.kind not in "iu" or given.min() < 0 or given.max() > 255:
            raise ValueError("pixels are whole numbers from 0 to 255; convert others with .astype('uint8')")
        rgba = np.full((*given.shape[:2], 4), 255, np.uint8)
        rgba[..., : given.shape[2]] = given
        return cls(Texture(rgba, None if smooth is None else not smooth))

    @property
    def size(self) -> Vec2:
        """The width and the height, in pixels."""
        return Vec2(self.width, self.height)

    @property
    def pixels(self) -> NDArray[np.uint8]:
        """The picture as a read-only (height, width, 4) array of RGBA bytes, with straight alpha."""
        x, y, width, height = self._source
        stored = self._texture.pixels[y : y + height, x : x + width]
        if stored.shape[:2] == (self.height, self.width):
            return stored
        left, top = self._offset
        padded = np.zeros((self.height, self.width, 4), np.uint8)
        padded[top : top + stored.shape[0], left : left + stored.shape[1]] = stored
        padded.flags.writeable = False
        return padded

    def region(self, rect: RectLike) -> Image:
        """Return the part (x, y, width, height), in whole pixels. It must lie inside the picture."""
        x, y, width, height = rect
        if not (x >= 0 and y >= 0 and 0 < width <= self.width - x and 0 < height <= self.height - y):
            raise ValueError(f"{tuple(rect)} does not lie inside the {self.width}x{self.height} image")
        if any(number != int(number) for number in rect):
            raise ValueError(f"a region is given in whole pixels, not {tuple(rect)}")
        return self._untrimmed(
            (self._offset[0] - int(x), self._offset[1] - int(y)), (int(width), int(height))
        )

    def grid(self, size: tuple[int, int], *, margin: int = 0, spacing: int = 0) -> list[Image]:
        """Cut cells of one size, row by row. `margin` lies around them all and `spacing` between them."""
        width, height = size
        if min(width, height) < 1 or min(margin, spacing) < 0:
            raise ValueError("a cell is at least 1x1 pixels, and margin and spacing are not negative")
        lefts = range(margin, self.width - width + 1, width + spacing)
        tops = range(margin, self.height - height + 1, height + spacing)
        if not 0 < len(lefts) * len(tops) <= MAX_GRID_CELLS:
            raise ValueError(
                f"a {self.width}x{self.height} image holds {len(lefts) * len(tops):,} cells of "
                f"{width}x{height}; a grid has 1 to {MAX_GRID_CELLS:,}"
            )
        return [self.region((x, y, width, height)) for y in tops for x in lefts]

    def __repr__(self) -> str:
        return f"<Image {self.width}x{self.height}>"

    @property
    def _texture(self) -> Texture:
        texture = (self._whole or self)._own
        assert texture is not None
        return texture

    def _untrimmed(self, offset: tuple[int, int], size: tuple[int, int]) -> Image:
        """Return an image of `size` that has this one's pixels at `offset`, cut off at its edges."""
        x, y, width, height = self._source
        left, top = max(offset[0], 0), max(offset[1], 0)
        right, bottom = min(offset[0] + width, size[0]), min(offset[1] + height, size[1])
        part = Image.__new__(Image)
        put(part, "width", size[0])
        put(part, "height", size[1])
        part._own, part._whole = None, self._whole or self
        if left < right and top < bottom:
            part._source = (x + left - offset[0], y + top - offset[1], right - left, bottom - top)
            part._offset = (left, top)
        else:
            part._source, part._offset = (0, 0, 0, 0), (0, 0)
        return part

    @classmethod
    def _stacked(cls, layers: list[Image]) -> Image:
        """Return pictures laid over each other, the first lowest."""
        canvas = np.zeros((layers[0].height, layers[0].width, 4), np.uint8)
        for layer in layers:
            over = layer.pixels[: layers[0].height, : layers[0].width].astype(np.uint32)
            under = canvas[: layer.height, : layer.width]
            own, through = over[..., 3:] * 255, under[..., 3:] * (255 - over[..., 3:])
            alpha = own + through
            colors = over[..., :3] * own + under[..., :3] * through
            under[..., :3] = (colors + alpha // 2) // np.maximum(alpha, 1)
            under[..., 3:] = (alpha + 127) // 255
        return cls(Texture(canvas))

    def _refresh(self, fresh: Image) -> None:
        for name in ("width", "height", "_own", "_whole", "_source", "_offset"):
            put(self, name, getattr(fresh, name))


texture_of: Callable[[Image], Texture] = attrgetter("_texture")
"""The texture that holds an image's pixels."""


def source_of(image: Image) -> tuple[int, int, int, int]:
    """Return the texels to draw. An empty image gets one, drawn at no size, because none would mean all."""
    return image._source if image._source[2] else (0, 0, 1, 1)


def trim_of(image: Image) -> tuple[float, float, float, float]:
    """Return the part of an image that has stored pixels: x, y, width and height as shares of the whole."""
    (left, top), (_, _, width, height) = image._offset, image._source
    return left / image.width, top / image.height, width / image.width, height / image.height


def trimmed_axis(size: float, pivot: float, start: float, share: float, flip: bool) -> tuple[float, float]:
    """Return the size and pivot, on one axis, that put stored pixels where the whole image has them."""
    if not share:
        return 0.0, 0.0
    return size * share, (pivot - (1.0 - start - share if flip else start)) / share


register(
    Loader(
        Image,
        "an image",
        (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".webp", ".tga", *aseprite_file.EXTENSIONS),
        lambda source: Image(Texture(decode_image(source.read_bytes(), source.name, source.level))),
        refresh=Image._refresh,
    )
)
