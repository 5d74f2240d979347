"""Opening the images that a map or a tileset names."""

from __future__ import annotations

import numpy as np

from tickwright.assets.files import display_name
from tickwright.assets.image import Image
from tickwright.assets.image_file import decode_image
from tickwright.assets.loader import Source
from tickwright.frame.resources import Texture
from tickwright.maps.tiled.limits import MAX_IMAGE_BYTES
from tickwright.maps.tiled.model import ImageData


class Images:
    """Opens the images of one file, within a limit for all of them together."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._opened: dict[ImageData, Image] = {}
        self._bytes = 0

    def open(self, data: ImageData) -> Image:
        if data not in self._opened:
            image = self._read(data)
            self._bytes += 4 * image.width * image.height
            if self._bytes > MAX_IMAGE_BYTES:
                raise self._source.error(
                    f"its images take more than {MAX_IMAGE_BYTES // 2**20:,} MiB decoded"
                )
            if data.transparent is not None:
                pixels = image.pixels.copy()
                whole = pixels.view(np.uint32)
                whole[whole == np.array((*data.transparent[:3], 255), np.uint8).view(np.uint32)] = 0
                image = Image(Texture(pixels))
            self._opened[data] = image
        return self._opened[data]

    def _read(self, data: ImageData) -> Image:
        if data.color is not None:
            return Image.from_array([[data.color]])
        name = display_name(self._source.folder, data.path)
        if data.embedded is not None:
            return Image(Texture(decode_image(data.embedded, f"an image inside {name}")))
        image = self._source.load(data.path, Image)
        try:
            return image if data.cut is None else data.cut(image)
        except ValueError as error:
            raise self._source.error(f"in {name}, {error}") from None
