"""Meshes for layers whose tiles overlap sideways, cut so that they can be drawn one after another."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from tickwright.core.rect import Rect
from tickwright.maps.prepared.blocks import TileBlock, tiles_of
from tickwright.maps.prepared.palette import Palette
from tickwright.maps.tiled.model import CHUNK, Cells, ChunkKey

_MOST_LEAN = 4


class SkewedBlocks:
    """A layer cut into bands of rows, and each band into parallelograms.

    A tile must be drawn after the tiles of the row before that it overlaps, and an upright cut would break
    that order. Each row's cut is therefore moved back by as far as a tile reaches sideways (`_lean`), so that
    all that a tile covers is in its own block or in an earlier one.
    """

    def __init__(self, palette: Palette, overhang: float) -> None:
        """`overhang` is how far tiles stick out of their cells, left and right together."""
        self._palette = palette
        grid = palette.grid
        self._across, self._down = grid.lattice
        self._lean = math.ceil((grid.width + overhang) / abs(self._across)) - 1 if all(grid.lattice) else -1
        self._width = CHUNK if grid.is_rectangular else 2 * CHUNK
        self._height = CHUNK if self._lean <= 2 else CHUNK // 2
        self._bands: dict[int, dict[int, TileBlock]] = {}

    @property
    def is_compact(self) -> bool:
        """False for tiles so wide that the blocks would lie mostly outside any view."""
        return 0 <= self._lean <= _MOST_LEAN

    def build(self, chunks: Mapping[ChunkKey, Cells]) -> None:
        """Make every mesh, in steps short enough to run beside a game."""
        parts: dict[tuple[int, int], list[NDArray[np.int64]]] = {}
        for key, cells in chunks.items():
            tiles = tiles_of({key: cells})
            left, top = self._palette.grid.corner(tiles[0], tiles[1])
            rows = (top // self._down).astype(np.int64)
            places = ((left // self._across).astype(np.int64) + self._lean * rows) // self._width
            bands = rows // self._height
            for band in np.unique(bands).tolist():
                for place in np.unique(places[bands == band]).tolist():
                    parts.setdefault((band, place), []).append(tiles[:, (bands == band) & (places == place)])
        for band, place in sorted(parts):
            tiles = np.concatenate(parts.pop((band, place)), axis=1)
            self._bands.setdefault(band, {})[place] = TileBlock(self._palette, tiles, centered=False)

    def touching(self, area: Rect) -> list[TileBlock]:
        """Return, in drawing order, the blocks whose cells may lie in an area."""
        if not math.isfinite(area.right + area.bottom):
            return []
        grid, height = self._palette.grid, self._height
        left, right = sorted((int((area.x - grid.width) // self._across), int(area.right // self._across)))
        top, bottom = sorted((int((area.y - grid.height) // self._down), int(area.bottom // self._down)))
        found: list[TileBlock] = []
        for band in _keys_between(self._bands, top // height, bottom // height):
            first = (left + self._lean * max(top, band * height)) // self._width
            last = (right + self._lean * min(bottom, band * height + height - 1)) // self._width
            blocks = self._bands[band]
            found += map(blocks.__getitem__, _keys_between(blocks, first, last))
        return found


def _keys_between(ascending: Mapping[int, object], first: int, last: int) -> Iterable[int]:
    if last - first > len(ascending):
        return [key for key in ascending if first <= key <= last]
    return filter(ascending.__contains__, range(first, last + 1))
