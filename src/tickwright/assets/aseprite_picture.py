"""Putting the visible layers of an Aseprite file together, a frame at a time."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tickwright.assets.aseprite_file import Cel, Document, Frame, Layer
from tickwright.assets.blending import Pixels, blend_onto
from tickwright.core.errors import AssetError
from tickwright.frame.resources import MAX_TEXTURE_SIDE

MAX_PIXELS = 4 * MAX_TEXTURE_SIDE * MAX_TEXTURE_SIDE
"""Of all the frames and the cels that are drawn for one asset."""


def flatten(document: Document, count: int) -> list[Pixels]:
    """Return the first frames of a file as RGBA bytes, or raise `AssetError`."""
    painter = _Painter(document)
    try:
        painter.spend(count * document.width * document.height)
        return [painter.paint(document.layers, frame) for frame in document.frames[:count]]
    except (ValueError, zlib.error) as error:
        raise AssetError(f"{document.name}: is damaged: {error}") from None


class _Painter:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._room = MAX_PIXELS

    def spend(self, pixels: int) -> None:
        self._room -= pixels
        if self._room < 0:
            limit = f"the limit is {MAX_PIXELS:,} pixels in its frames and their layers together"
            raise AssetError(f"{self._document.name}: is too large: {limit}")

    def paint(self, layers: list[Layer], frame: Frame) -> Pixels:
        document = self._document
        canvas = np.zeros((document.height, document.width, 4), np.uint8)

        def height(layer: Layer) -> tuple[int, int]:
            z_index = frame.cels[layer.index].z_index if layer.index in frame.cels else 0
            return layer.index + z_index, z_index

        self.spend(1024 * len(layers))  # even an empty layer takes time
        for layer in sorted(self._shown(layers), key=height):
            if layer.children:
                self.spend(document.width * document.height)
                blend_onto(
                    canvas, self.paint(layer.children, frame), (0, 0), layer.opacity / 255, layer.blend
                )
            elif (cel := frame.cels.get(layer.index)) is not None and all(cel.size):
                opacity = layer.opacity * cel.opacity / 255 / 255
                blend_onto(canvas, self._pixels(cel, layer, frame), (cel.x, cel.y), opacity, layer.blend)
        return canvas

    def _shown(self, layers: list[Layer]) -> Iterator[Layer]:
        """Yield the visible layers. A group stands for its layers, unless the file blends groups whole."""
        for layer in layers:
            if layer.is_shown and layer.children and not self._document.blends_groups:
                self.spend(1024 * len(layer.children))
                yield from self._shown(layer.children)
            elif layer.is_shown:
                yield layer

    def _pixels(self, cel: Cel, layer: Layer, frame: Frame) -> Pixels:
        if cel.tile_bits is not None:
            samples = self._tiles(cel, cel.tile_bits, layer)
        else:
            samples = self._unpack(cel.data, cel.is_packed, *cel.size, self._document.depth)
        if self._document.depth != 8:
            return samples if self._document.depth == 32 else samples[..., (0, 0, 0, 1)]
        palette = frame.palette.copy()
        if not layer.is_background:
            palette[self._document.clear_index] = 0
        return palette.take(samples[..., 0], axis=0)

    def _unpack(self, data: memoryview, is_packed: bool, width: int, height: int, bits: int) -> NDArray[Any]:
        self.spend(width * height)
        length = width * height * bits // 8
        raw = zlib.decompressobj().decompress(data, length or 1) if is_packed else data[:length]
        if len(raw) != length:
            raise ValueError("the pixels of a cel are cut short")
        return np.frombuffer(raw, np.uint8).reshape(height, width, bits // 8)

    def _tiles(self, cel: Cel, tile_bits: tuple[int, ...], layer: Layer) -> NDArray[Any]:
        """Return the samples of a tilemap's cel."""
        document, (bits, id_mask, flip_x, flip_y, diagonal) = self._document, tile_bits
        if (tileset := document.tilesets.get(layer.tileset)) is None or bits not in (8, 16, 32):
            raise ValueError("the tileset of a tilemap layer is not in the file")
        (width, height), (columns, rows) = tileset.size, cel.size
        self.spend(columns * width * rows * height)
        tiles = self._unpack(tileset.data, True, width, height * tileset.length, document.depth)
        tiles = tiles.reshape(tileset.length, height, width, document.depth // 8)
        cells = (
            self._unpack(cel.data, True, columns, rows, bits).view(f"<u{bits // 8}")[..., 0].astype(np.uint32)
        )
        ids, blank = cells & id_mask, document.clear_index if document.depth == 8 else 0
        placed = np.full((rows, columns, *tiles.shape[1:]), blank, np.uint8)
        placed[ids < len(tiles)] = tiles[ids[ids < len(tiles)]]
        if width == height:
            placed[cells & diagonal > 0] = placed[cells & diagonal > 0].swapaxes(1, 2)
        for mask, axis in ((flip_x, 2), (flip_y, 1)):
            placed[cells & mask > 0] = np.flip(placed[cells & mask > 0], axis)
        return placed.swapaxes(1, 2).reshape(rows * height, columns * width, tiles.shape[3])
