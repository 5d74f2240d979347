"""The tiles of an LDtk layer, which may lie on each other, off the grid, or be partly transparent."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tickwright.maps.prepared.blocks import tiles_of
from tickwright.maps.tiled.model import CHUNK, Cells, ChunkKey, LayerData

_NO_CELLS: Cells = np.zeros((CHUNK, CHUNK), np.uint32)


class Stacks:
    """A cell shows what the file has stacked there until the game changes it, and then its own tile."""

    def __init__(self, data: LayerData) -> None:
        assert data.stacks is not None
        self._original = data.chunks
        self._count = data.stacks.shape[1]
        tiles = np.vstack((data.stacks, np.arange(self._count)))
        keys, owners, counts = np.unique(
            tiles[:2].T // CHUNK, axis=0, return_inverse=True, return_counts=True
        )
        parts = np.split(tiles[:, np.argsort(owners.ravel(), kind="stable")], counts.cumsum()[:-1], axis=1)
        self.by_chunk: dict[ChunkKey, NDArray[Any]] = {
            (int(x), int(y)): part for (x, y), part in zip(keys.tolist(), parts, strict=False)
        }

    def tiles_in(self, keys: list[ChunkKey], chunks: Mapping[ChunkKey, Cells]) -> NDArray[np.float64]:
        """Return what some chunks show, in the rows of `LayerData.stacks` and in drawing order."""
        parts = [np.zeros((7, 0))]
        for key in keys:
            now = chunks.get(key, _NO_CELLS)
            is_changed = now != self._original.get(key, _NO_CELLS)
            if (stacked := self.by_chunk.get(key)) is not None:
                x, y = stacked[:2].astype(np.int64) % CHUNK
                parts.append(stacked[:, ~is_changed[y, x]])
            own = tiles_of({key: now * is_changed})
            parts.append(np.vstack((own, np.repeat([[0], [0], [255], [self._count]], own.shape[1], axis=1))))
        tiles = np.hstack(parts)
        return tiles[:6, np.argsort(tiles[6], kind="stable")]
