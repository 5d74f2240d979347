"""A map as an asset: all the work of loading it that needs no scene, and so can be done on the pool."""

from __future__ import annotations

import copy
import importlib
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tickwright.assets.image import Image
from tickwright.core.errors import AssetError
from tickwright.core.rect import Rect
from tickwright.maps.prepared.blocks import SceneryBlock, TileBlock, tiles_of
from tickwright.maps.prepared.grid import make_grid
from tickwright.maps.prepared.objects import PreparedObject, prepare_objects
from tickwright.maps.prepared.options import layer_options
from tickwright.maps.prepared.palette import Palette
from tickwright.maps.prepared.skewed_blocks import SkewedBlocks
from tickwright.maps.prepared.solids import Band, TileSolids
from tickwright.maps.prepared.stacks import Stacks
from tickwright.maps.tiled.limits import MAX_PIXEL
from tickwright.maps.tiled.model import (
    CHUNK,
    CellRect,
    Cells,
    ChunkKey,
    ImageData,
    LayerData,
    MapData,
    ObjectId,
)
from tickwright.maps.tiled.properties import all_values

PREBUILT_QUADS = 2**20
"""Meshes are made in advance for this many tiles, and for the rest when they come into view."""
_TILED_CHUNK = 16


class Overhang:
    """How far the pictures of a layer's tiles stick out of their cells, on each side."""

    def __init__(self, palette: Palette) -> None:
        self._palette = palette
        self.left = self.top = self.right = self.bottom = 0.0

    def include(self, cell: int) -> None:
        """Allow for one more tile."""
        grid = self._palette.grid
        for frame in self._palette.frames(cell):
            center, size, _, rotation = self._palette.place(frame)
            x, y = (size.length / 2,) * 2 if rotation else size / 2
            self.left, self.right = max(self.left, x - center.x), max(self.right, center.x + x - grid.width)
            self.top, self.bottom = max(self.top, y - center.y), max(self.bottom, center.y + y - grid.height)

    def include_stacks(self, stacks: NDArray[Any]) -> None:
        """Allow for tiles that lie off the grid."""
        for cell in np.unique(stacks[2]).tolist():
            self.include(int(cell))
        if reach := float(np.abs(stacks[3:5]).max(initial=0)):
            self.left, self.right = self.left + reach, self.right + reach
            self.top, self.bottom = self.top + reach, self.bottom + reach

    @property
    def interleaves(self) -> bool:
        """Whether drawing one whole chunk after another could put a tile over one that belongs in front."""
        return self._palette.grid.is_staggered or self.left > 0 or self.right > 0


class PreparedLayer:
    """One layer with its meshes, merged collision and placed objects. Scenes share it and never change it."""

    def __init__(self, whole: MapData, data: LayerData, palette: Palette) -> None:
        self._whole, self.palette = whole, palette
        self.data = data
        self.options = layer_options(data)
        self.image: Image | None = None
        self.overhang = Overhang(palette)
        self.solids = TileSolids(palette, self.options)
        self.blocks: dict[ChunkKey, TileBlock] = {}
        self.skewed: SkewedBlocks | None = None
        self.bands: dict[int, Band] = {}
        self.objects: tuple[PreparedObject, ...] = prepare_objects(whole, data, palette, self.options)
        self.referred = [
            value for each in self.objects for value in all_values(each.properties) if type(value) is ObjectId
        ]
        """The ids of the objects that this layer's objects refer to."""
        self.used: dict[int, None] = {}
        for key, cells in data.chunks.items():
            for cell in np.unique(cells).tolist():
                if cell and cell not in self.used:
                    self._add_used(cell, key, cells)
        self.stacks = None if data.stacks is None else Stacks(data)
        if data.stacks is not None:
            self.overhang.include_stacks(data.stacks)
        if any(map(self.solids.of_cell, self.used)):
            self.bands = self.solids.merge(data.chunks)
        self._scenery = [each for each in self.objects if each.data.cell and each.data.visible]
        self._scenery_block: SceneryBlock | None = None
        if self._scenery and self.options.get("scenery"):
            self._scenery_block = SceneryBlock(palette, self._scenery)

    def drawn_chunks(self, chunks: Mapping[ChunkKey, Cells]) -> Collection[ChunkKey]:
        """Return the chunks that may show something, given the layer's cells."""
        return chunks if self.stacks is None else dict.fromkeys((*self.stacks.by_chunk, *chunks))

    def block(self, keys: list[ChunkKey], chunks: Mapping[ChunkKey, Cells], centered: bool) -> TileBlock:
        """Return one mesh for some chunks."""
        if self.stacks is not None:
            return TileBlock(self.palette, self.stacks.tiles_in(keys, chunks), centered)
        return TileBlock(self.palette, tiles_of({key: chunks[key] for key in keys}), centered)

    def scenery_of(self, tiles: list[PreparedObject]) -> SceneryBlock | None:
        """Return the mesh for some of the layer's visible tile objects."""
        if self._scenery_block is not None and len(tiles) == len(self._scenery):
            return self._scenery_block
        return SceneryBlock(self.palette, tiles) if tiles else None

    def made_solid(self, only: Collection[int] | None = None) -> PreparedLayer:
        """Return the layer as if it had the property `solid`. With `only`, other cells have no shapes."""
        twin = copy.copy(self)
        twin.options = self.options | {"solid": True}
        twin.solids = TileSolids(self.palette, twin.options, only)
        twin.objects = prepare_objects(self._whole, self.data, self.palette, twin.options)
        twin.bands = twin.solids.merge(self.data.chunks)
        return twin

    def _add_used(self, cell: int, key: ChunkKey, cells: Cells) -> None:
        try:
            self.overhang.include(cell)
        except LookupError as error:
            y, x = np.argwhere(cells == cell)[0]
            raise LookupError(f"cell ({key[0] * CHUNK + x}, {key[1] * CHUNK + y}): {error}") from None
        self.solids.of_cell(cell)
        self.used[cell] = None


class PreparedMap:
    """A map in memory, ready for a scene."""

    def __init__(self, name: str, data: MapData, open_image: Callable[[ImageData], Image]) -> None:
        self.name, self.data = name, data
        self.grid = make_grid(data)
        self.palette = Palette(data, self.grid, open_image)
        self.layers = tuple(self._prepare(layer, open_image) for layer in data.layers)
        self.cells = self._extent()
        self.bounds = (
            self.grid.bounds(self.cells) if data.level is None else Rect(0, 0, *data.level.bounds.size)
        )
        if max(map(abs, self.bounds)) > 2 * MAX_PIXEL:
            raise AssetError(f"{name}: it reaches more than {MAX_PIXEL:,.0f} pixels from its origin")
        self._prebuild()
        if any(layer.bands or any(each.solids for each in layer.objects) for layer in self.layers):
            importlib.import_module("tickwright.physics.simulation")  # slow enough to delay a frame

    def __repr__(self) -> str:
        return f"<map {self.name!r}, for scene.load_map>"

    def _prepare(self, data: LayerData, open_image: Callable[[ImageData], Image]) -> PreparedLayer:
        own = data.own_map
        palette = self.palette if own is None else Palette(own, make_grid(own), open_image)
        try:
            layer = PreparedLayer(self.data, data, palette)
        except LookupError as error:
            raise AssetError(f"{self.name}: layer {data.name!r}, {error}") from None
        layer.image = open_image(data.image) if data.image else None
        return layer

    def _prebuild(self) -> None:
        room = PREBUILT_QUADS
        for layer in self.layers:
            centered = layer.options.get("ysort", False)
            if layer.data.visible and (centered or not layer.overhang.interleaves):
                for key in layer.drawn_chunks(layer.data.chunks):
                    if room <= 0:
                        return
                    layer.blocks[key] = layer.block([key], layer.data.chunks, centered)
                    room -= layer.blocks[key].count
            elif layer.data.visible and layer.stacks is None:
                skewed = SkewedBlocks(layer.palette, layer.overhang.left + layer.overhang.right)
                count = sum(int(np.count_nonzero(cells)) for cells in layer.data.chunks.values())
                if skewed.is_compact and count <= room:
                    skewed.build(layer.data.chunks)
                    layer.skewed, room = skewed, room - count

    def _extent(self) -> CellRect:
        """Return the cells that the map covers: if it is infinite, Tiled's 16x16 blocks that have tiles."""
        if not self.data.infinite:
            return (0, 0, *self.data.size)
        blocks = [block for layer in self.data.layers for block in _filled_blocks(layer.chunks.items())]
        if not blocks:
            return 0, 0, 1, 1
        xs, ys = zip(*blocks, strict=True)
        return min(xs), min(ys), max(xs) - min(xs) + _TILED_CHUNK, max(ys) - min(ys) + _TILED_CHUNK


def _filled_blocks(chunks: Iterable[tuple[ChunkKey, Cells]]) -> Iterable[tuple[int, int]]:
    side = CHUNK // _TILED_CHUNK
    for (column, row), cells in chunks:
        for y, x in np.argwhere(cells.reshape(side, _TILED_CHUNK, side, _TILED_CHUNK).any((1, 3))).tolist():
            yield column * CHUNK + x * _TILED_CHUNK, row * CHUNK + y * _TILED_CHUNK
