"""Tiles turned into the static chunks of quads that renderers draw."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tickwright.assets.image import source_of, texture_of
from tickwright.core.vec2 import Vec2
from tickwright.frame.looks import LOOK, copy_looks
from tickwright.frame.resources import Chunk
from tickwright.maps.prepared.objects import PreparedObject
from tickwright.maps.prepared.palette import Palette, TilePlacement
from tickwright.maps.tiled.model import CHUNK, Cells, ChunkKey

_MAX_MESHES = 16


class Block:
    """Quads that are drawn together, from `origin`. It has a mesh for each state of its animations."""

    def __init__(self, palette: Palette, origin: Vec2, cells: Sequence[int]) -> None:
        self.origin = origin
        self.cycles = tuple(dict.fromkeys(filter(None, (palette.kind(cell).cycle for cell in cells))))
        self._palette = palette
        self._cells = cells
        self._meshes: dict[tuple[int, ...], Chunk] = {}

    def mesh(self, milliseconds: float) -> Chunk:
        """Return the quads as they show at a time."""
        state = tuple([cycle.at(milliseconds)[0] for cycle in self.cycles]) if self.cycles else ()
        if state not in self._meshes:
            if len(self._meshes) == _MAX_MESHES:
                del self._meshes[next(iter(self._meshes))]
            self._meshes[state] = self._build(
                [self._palette.shown(cell, milliseconds) for cell in self._cells]
            )
        return self._meshes[state]

    def _build(self, shown: list[int]) -> Chunk:
        raise NotImplementedError

    def _look(self, cell: int, placement: TilePlacement, pivot: Vec2, alpha: int = 255) -> tuple[Any, ...]:
        image = self._palette.kind(cell).image
        tint = (255, 255, 255, alpha)
        return texture_of(image).id, source_of(image), placement.size, pivot, tint, 0, placement.flags

    def _textures(self, shown: Iterable[int]) -> Iterable[Any]:
        return dict.fromkeys(texture_of(self._palette.kind(cell).image) for cell in shown)


def tiles_of(chunks: Mapping[ChunkKey, Cells]) -> NDArray[np.int64]:
    """Return the cells of some chunks that are not empty, as three rows: x, y and the cell."""
    keys, stack = np.array(list(chunks), np.int64) * CHUNK, np.stack(list(chunks.values()))
    which, y, x = stack.nonzero()
    return np.array((x + keys[which, 0], y + keys[which, 1], stack[which, y, x]), np.int64)


class TileBlock(Block):
    """Some tiles, as `tiles_of` gives them, in the map's drawing order, or as `LayerData.stacks` has them.

    With `centered`, each quad's position is the middle of its cell, which is what sorting by y goes by.
    """

    def __init__(self, palette: Palette, tiles: NDArray[Any], centered: bool) -> None:
        grid, (x, y, values), is_stacked = (
            palette.grid,
            tiles[:3].astype(np.int64, copy=False),
            len(tiles) > 3,
        )
        first = (tiles[:2, 0] // CHUNK * CHUNK).tolist() if len(values) else (0, 0)
        order = slice(None) if is_stacked else grid.draw_order(x, y)
        cells, self._uses = np.unique(values[order], return_inverse=True)
        super().__init__(palette, Vec2(*grid.corner(*first)), cells.tolist())
        self._corners = (np.column_stack(grid.corner(x[order], y[order])) - self.origin).astype(np.float32)
        self._alphas = tiles[5] if is_stacked else None
        if is_stacked:
            self._corners += tiles[3:5].T
        self._centered = centered
        self.count = len(values)
        self.mesh(0.0)
        if not self.cycles:
            del self._corners, self._uses, self._alphas

    def _build(self, shown: list[int]) -> Chunk:
        grid = self._palette.grid
        looks, anchors, rotations = [], [], []
        for cell in shown:
            placement = self._palette.place(cell)
            corner = placement.center - placement.size / 2
            anchor = Vec2(grid.width, grid.height) / 2 if self._centered else corner
            if placement.rotation:
                anchor = placement.center
            pivot = Vec2((anchor.x - corner.x) / placement.size.x, (anchor.y - corner.y) / placement.size.y)
            looks.append(self._look(cell, placement, pivot))
            anchors.append(anchor)
            rotations.append(placement.rotation)
        quads = copy_looks(np.array(looks, LOOK), self._uses)
        if self._alphas is not None:
            quads = quads.copy()
            quads["tint"][:, 3] = self._alphas
        return Chunk(
            self._corners + np.array(anchors, np.float32).reshape(-1, 2).take(self._uses, axis=0),
            quads,
            self._textures(shown),
            np.take(rotations, self._uses) if any(rotations) else None,
        )


class SceneryBlock(Block):
    """Tile objects that are only drawn, and so have no entities."""

    def __init__(self, palette: Palette, objects: Sequence[PreparedObject]) -> None:
        super().__init__(palette, objects[0].position, [each.data.cell for each in objects])
        self._objects = objects
        self.mesh(0.0)

    def _build(self, shown: list[int]) -> Chunk:
        looks = np.zeros(len(shown), LOOK)
        positions, rotations = np.zeros((len(shown), 2), np.float32), np.zeros(len(shown), np.float32)
        for row, (cell, each) in enumerate(zip(shown, self._objects, strict=True)):
            placement = self._palette.fit(cell, each.size)
            looks[row] = self._look(cell, placement, Vec2(*each.pivot), round(255 * each.data.opacity))
            positions[row], rotations[row] = each.position - self.origin, each.data.rotation
        return Chunk(positions, looks, self._textures(shown), rotations)
