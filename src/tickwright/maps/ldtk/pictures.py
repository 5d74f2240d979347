"""The pictures that LDtk makes from a part of an image: for entities, backgrounds and tilesets."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tickwright.assets.image import MAX_IMAGE_SIDE, Image
from tickwright.maps.tiled.model import CellRect


@dataclass(frozen=True, slots=True)
class Cut:
    """Takes a region of an image, or all of it, and lays it on a canvas of `size` pixels.

    Without `borders` it lies there once, placed by `pivot`. With them (top, right, bottom, left) these stay
    at the edges, and what is between them is repeated.
    """

    region: CellRect | None
    size: tuple[int, int]
    pivot: tuple[float, float] = (0.0, 0.0)
    borders: tuple[int, ...] | None = None

    def __call__(self, image: Image) -> Image:
        if self.region is not None:
            x, y, width, height = self.region  # LDtk lets a tile reach past the image's edge
            if x + width <= image.width and y + height <= image.height:
                image = image.region(self.region)
            elif x < image.width and y < image.height:
                part = image.region((x, y, min(width, image.width - x), min(height, image.height - y)))
                image = Cut(None, (width, height))(part)
            else:
                raise ValueError(f"{self.region} lies outside the {image.width}x{image.height} image")
        if self.size == (image.width, image.height):
            return image
        if max(self.size) > MAX_IMAGE_SIDE:
            raise ValueError(
                f"a picture of {self.size[0]}x{self.size[1]} is over {MAX_IMAGE_SIDE} pixels a side"
            )
        columns, rows = self._sources(0, image.width), self._sources(1, image.height)
        return Image.from_array(np.pad(image.pixels, ((0, 1), (0, 1), (0, 0)))[rows[:, None], columns])

    def _sources(self, axis: int, length: int) -> NDArray[np.int64]:
        """Return the source of each pixel of the canvas along an axis. `length` stands for none."""
        size = self.size[axis]
        places = np.arange(size, dtype=np.int64) - round((size - length) * self.pivot[axis])
        if self.borders is None:
            return np.where((places >= 0) & (places < length), places, length)
        start, end = (self.borders[3], self.borders[1]) if axis == 0 else (self.borders[0], self.borders[2])
        middle = start + (places - start) % max(1, length - start - end)
        ends = np.where(places >= size - end, places - size + length, middle) if end else middle
        return np.clip(np.where(places < start, places, ends) if start else ends, 0, length - 1)
