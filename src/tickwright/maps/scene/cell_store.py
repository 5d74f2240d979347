"""The cells of one tile layer in a scene: those of its file, and the game's changes to them."""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Mapping

import numpy as np

from tickwright.maps.tiled.model import CHUNK, CellRect, Cells, ChunkKey

NO_CELLS: Cells = np.zeros((CHUNK, CHUNK), np.uint32)
NO_CELLS.flags.writeable = False

_Part = tuple[slice, slice]


class CellStore:
    """Chunks that have tiles. One that is read-only is shared, and is copied when it is first written."""

    def __init__(self, original: Mapping[ChunkKey, Cells]) -> None:
        self.original = original
        self.chunks = dict(original)
        self.touched: dict[ChunkKey, int | None] = {}
        """The chunks that have been written, each with its digest if that is known."""

    def get(self, x: int, y: int) -> int:
        return int(self.chunks.get((x // CHUNK, y // CHUNK), NO_CELLS).item(y % CHUNK, x % CHUNK))

    def read(self, block: CellRect) -> Cells:
        """Return a copy of a block of cells."""
        cells = np.zeros((block[3], block[2]), np.uint32)
        for key, in_chunk, in_block in _parts_of(block):
            if key in self.chunks:
                cells[in_block] = self.chunks[key][in_chunk]
        return cells

    def put(self, x: int, y: int, value: int) -> list[tuple[ChunkKey, set[int], set[int]]]:
        """Write one cell, and return what `write` would."""
        key, before = (x // CHUNK, y // CHUNK), self.get(x, y)
        if before == value:
            return []
        self._store(key, (y % CHUNK, x % CHUNK), value, not value)
        return [(key, {before}, {value})]

    def write(self, x: int, y: int, cells: Cells) -> list[tuple[ChunkKey, set[int], set[int]]]:
        """Write a block. Return each chunk that changed, with the values that left it and those that came."""
        changes = []
        for key, in_chunk, in_block in _parts_of((x, y, cells.shape[1], cells.shape[0])):
            old, new = self.chunks.get(key, NO_CELLS)[in_chunk], cells[in_block]
            differs = old != new
            if differs.any():
                gone, come = set(old[differs].tolist()), set(new[differs].tolist())
                self._store(key, in_chunk, new, 0 in come)
                changes.append((key, gone, come))
        return changes

    def changed(self) -> dict[ChunkKey, Cells]:
        """Return the chunks that are not as the file has them. These arrays will never change."""
        chunks = {key: self.chunks.get(key, NO_CELLS) for key, _ in self.digests()}
        for cells in chunks.values():
            cells.flags.writeable = False
        return chunks

    def digests(self) -> Iterator[tuple[ChunkKey, int | None]]:
        """Yield a digest of each chunk that is not as the file has it."""
        for key in sorted(self.touched):
            if self.touched[key] is None:
                cells = self.chunks.get(key, NO_CELLS)
                if np.array_equal(cells, self.original.get(key, NO_CELLS)):
                    del self.touched[key]
                    continue
                self.touched[key] = zlib.crc32(cells.astype("<u4").tobytes())
            yield key, self.touched[key]

    def _store(self, key: ChunkKey, where: _Part | tuple[int, int], new: Cells | int, empties: bool) -> None:
        cells = self.chunks.get(key, NO_CELLS)
        if not cells.flags.writeable:
            cells = self.chunks[key] = cells.copy()
        cells[where] = new
        if empties and not cells.any():
            del self.chunks[key]
        self.touched[key] = None


def _parts_of(block: CellRect) -> Iterator[tuple[ChunkKey, _Part, _Part]]:
    """Yield each chunk that a block reaches, and where they overlap in the chunk and in the block."""
    x, y, columns, rows = block
    spans = _spans(x, columns)
    for row, chunk_rows, block_rows in _spans(y, rows):
        for column, chunk_columns, block_columns in spans:
            yield (column, row), (chunk_rows, chunk_columns), (block_rows, block_columns)


def _spans(start: int, length: int) -> list[tuple[int, slice, slice]]:
    spans = []
    for number in range(start // CHUNK, (start + length - 1) // CHUNK + 1):
        edge = number * CHUNK
        low, high = max(start, edge), min(start + length, edge + CHUNK)
        spans.append((number, slice(low - edge, high - edge), slice(low - start, high - start)))
    return spans
