"""The cells of a layer as chunks that never change, so that the steps of the history share most of them."""

from __future__ import annotations

import base64
import gzip
import zlib
from collections.abc import Iterator, Mapping

import numpy as np

from tickwright.editor.tiles.tree import Block, Node
from tickwright.maps.scene.cell_store import NO_CELLS, CellStore
from tickwright.maps.tiled.model import CHUNK, CellRect, Cells, ChunkKey

Chunks = Mapping[ChunkKey, Cells]
_TILED_CHUNK = 16


def read(chunks: Chunks, block: CellRect) -> Cells:
    return CellStore(chunks).read(block)


def written(chunks: Chunks, x: int, y: int, cells: Cells) -> Chunks:
    """Return the chunks with a block written, or the same object if that changes nothing."""
    store = CellStore(chunks)
    if not store.write(x, y, cells):
        return chunks
    store.changed()  # which makes the new ones read-only
    return store.chunks


def differences(old: Chunks, new: Chunks) -> Iterator[tuple[ChunkKey, Cells]]:
    """Yield each chunk of `new` that is another in `old`."""
    if old is not new:
        yield from ((key, cells) for key, cells in new.items() if old.get(key) is not cells)
        yield from ((key, NO_CELLS) for key in old if key not in new)


def cropped(chunks: Chunks, columns: int, rows: int) -> Chunks:
    """Return what lies in a map of a size."""
    kept = {}
    for (column, row), cells in chunks.items():
        width, height = columns - column * CHUNK, rows - row * CHUNK
        if min(column, row) >= 0 and min(width, height) > 0:
            if min(width, height) < CHUNK:
                part = cells[:height, :width]
                cells = np.pad(part, [(0, CHUNK - size) for size in part.shape])
                cells.flags.writeable = False
            if cells.any():
                kept[column, row] = cells
    return kept


def count(chunks: Chunks) -> int:
    return sum(int(np.count_nonzero(cells)) for cells in chunks.values())


def packed(cells: Cells, compression: str = "zlib") -> str:
    """Return cells as base64 text."""
    data = cells.astype("<u4").tobytes()
    if compression == "zstd":
        import zstandard

        data = zstandard.compress(data)
    elif compression == "gzip":
        data = gzip.compress(data, 6, mtime=0)
    elif compression == "zlib":
        data = zlib.compress(data)
    return base64.b64encode(data).decode()


def unpacked(text: str) -> Cells:
    """Return the chunk that `packed` was given."""
    return np.frombuffer(zlib.decompress(base64.b64decode(text)), "<u4").reshape(CHUNK, CHUNK)


def store_in(layer: Node, chunks: Chunks, size: tuple[int, int] | None) -> None:
    """Give a layer its cells, in its own encoding. An infinite map has no size."""
    storage = layer.storage()
    encoding, compression = (str(storage.get(key)).strip().lower() for key in ("encoding", "compression"))
    if size is None:
        parts = sorted(_small_chunks(chunks), key=lambda part: (part[1], part[0]))
    else:
        columns, rows = max(size[0], layer.whole("width")), max(size[1], layer.whole("height"))
        layer.set(width=columns, height=rows)
        parts = [(0, 0, read(chunks, (0, 0, columns, rows)))]
    layer.set(**{axis: 0 for axis in "xy" if layer.whole(axis)})  # the cells have been moved by that
    blocks = [
        Block(
            {"x": x, "y": y, "width": cells.shape[1], "height": cells.shape[0]},
            packed(cells, compression) if encoding == "base64" else cells.tolist(),
        )
        for x, y, cells in parts
    ]
    layer.put_cells(blocks, size is None)


def _small_chunks(chunks: Chunks) -> Iterator[tuple[int, int, Cells]]:
    for (column, row), cells in chunks.items():
        for y in range(0, CHUNK, _TILED_CHUNK):
            for x in range(0, CHUNK, _TILED_CHUNK):
                if (part := cells[y : y + _TILED_CHUNK, x : x + _TILED_CHUNK]).any():
                    yield column * CHUNK + x, row * CHUNK + y, part
