"""The cells of a tile layer: decoding them, and cutting them into chunks.

Long data is decoded a piece at a time, so that a pool thread never keeps the game thread waiting.
"""

from __future__ import annotations

import binascii
import re
import zlib
from array import array
from collections.abc import Iterator

import numpy as np

from tickwright.fields.foreign import brief
from tickwright.maps.tiled.fields import Element
from tickwright.maps.tiled.model import CHUNK, Cells, ChunkKey

_PIECE = 64 * 1024
_BLANKS = str.maketrans("", "", " \t\r\n")
_SEPARATORS = str.maketrans(",\t\r\n", "    ")
_NOT_DIGITS = re.compile(r"[^0-9 ]")
_BOUNDARY = re.compile(r"[,\s]")


class Csv:
    """Cells written as numbers with commas between them: a stretch of a longer text."""

    __slots__ = ("end", "start", "text")

    def __init__(self, text: str, start: int, end: int) -> None:
        self.text, self.start, self.end = text, start, end

    def pieces(self) -> Iterator[str]:
        """Give the text in short pieces that end between numbers."""
        start = self.start
        while start < self.end:
            boundary = _BOUNDARY.search(self.text, min(start + _PIECE, self.end), self.end)
            stop = boundary.start() if boundary else self.end
            yield self.text[start:stop]
            start = stop


def decode_cells(layer: Element, holder: Element, width: int, height: int) -> Cells:
    """Return the (height, width) cells under the "data" of `holder`, which is `layer` or a chunk of it."""
    count = width * height
    data = holder.values.get("data")
    encoding = layer.choice("encoding", ("csv", "base64"))
    if data is None:
        raise holder.error("it has no tile data")
    if isinstance(data, array):
        cells = np.array(data, np.uint32)
    elif isinstance(data, Csv):
        cells = _from_text(holder, data, count)
    elif isinstance(data, list):
        cells = _from_list(holder, data)
    elif not isinstance(data, str):
        raise holder.error(f"its tile data is {brief(data)}, but must be a list of tiles or base64 text")
    elif encoding == "csv":
        cells = _from_text(holder, Csv(data, 0, len(data)), count)
    else:
        compression = layer.choice("compression", ("none", "zlib", "gzip", "zstd"))
        raw = _decompress(holder, from_base64(holder, data), compression, count * 4)
        if len(raw) > count * 4:
            raise _surplus(holder, count)
        if len(raw) % 4:
            raise holder.error(f"its tile data is damaged: {len(raw):,} bytes is no whole number of cells")
        cells = np.frombuffer(raw, "<u4").astype(np.uint32, copy=False)
    if len(cells) != count:
        raise holder.error(f"it has {len(cells):,} cells, but {width}x{height} needs {count:,}")
    return cells.reshape(height, width)


def paste(chunks: dict[ChunkKey, Cells], cells: Cells, x: int, y: int) -> None:
    """Copy a block of cells, whose top left is cell (x, y), into the chunks that it has tiles in."""
    height, width = cells.shape
    for row in range(y // CHUNK, (y + height - 1) // CHUNK + 1):
        top = max(y, row * CHUNK)
        band = cells[top - y : (row + 1) * CHUNK - y]
        for column in range(x // CHUNK, (x + width - 1) // CHUNK + 1):
            left = max(x, column * CHUNK)
            part = band[:, left - x : (column + 1) * CHUNK - x]
            if part.any():
                if (column, row) not in chunks:
                    chunks[column, row] = np.zeros((CHUNK, CHUNK), np.uint32)
                chunks[column, row][top % CHUNK :, left % CHUNK :][: len(part), : part.shape[1]] = part


def from_base64(holder: Element, text: str) -> bytearray:
    """Decode base64 text, which may be broken into lines and may lack its padding."""
    raw, rest = bytearray(), ""
    try:
        for start in range(0, len(text), _PIECE):
            piece = rest + text[start : start + _PIECE].translate(_BLANKS)
            whole = len(piece) - len(piece) % 4
            raw += binascii.a2b_base64(piece[:whole], strict_mode=True)
            rest = piece[whole:]
        raw += binascii.a2b_base64(rest + "=" * (-len(rest) % 4), strict_mode=True)
    except ValueError as error:
        raise holder.error(f"its data is not valid base64 ({str(error).lower()})") from None
    return raw


def _from_text(holder: Element, csv: Csv, count: int) -> Cells:
    cells, filled = np.empty(count, np.uint32), 0
    for piece in csv.pieces():
        spaced = piece.translate(_SEPARATORS)
        if ",," in piece.translate(_BLANKS):
            raise holder.error("its tile data has two commas with no tile between them")
        if _NOT_DIGITS.search(spaced):
            part = _from_list(holder, [word.strip('"') for word in spaced.split()])
        elif spaced.isspace():
            continue
        else:
            wide = np.fromstring(spaced, np.int64, sep=" ")  # what is too large becomes the largest
            part = wide.astype(np.uint32) if wide.max() < 2**32 else _from_list(holder, spaced.split())
        if filled + len(part) > count:
            raise _surplus(holder, count)
        cells[filled : filled + len(part)] = part
        filled += len(part)
    return cells[:filled]


def _from_list(holder: Element, values: list[object] | list[str]) -> Cells:
    cell = holder.child({}, "tile data")
    numbers = array("I")
    for value in values:
        cell.values["a cell"] = value
        numbers.append(cell.integer("a cell", None))
    return np.array(numbers, np.uint32)


def _decompress(holder: Element, raw: bytearray, compression: str, size: int) -> bytes | bytearray:
    """Unpack at most one byte more than `size`, whatever the data claims."""
    if compression == "none":
        return raw
    if compression == "zstd":
        import zstandard

        try:
            with zstandard.ZstdDecompressor().stream_reader(raw, read_across_frames=True) as stream:
                return stream.read(size + 1)
        except zstandard.ZstdError as error:
            raise holder.error(f"its zstd data is damaged ({error})") from None
    unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32)  # takes the header of either format
    try:
        unpacked = unpacker.decompress(raw, size + 1)
    except zlib.error as error:
        raise holder.error(f"its {compression} data is damaged ({error})") from None
    if not unpacker.eof and len(unpacked) <= size:
        raise holder.error(f"its {compression} data is cut short")
    return unpacked


def _surplus(holder: Element, count: int) -> Exception:
    return holder.error(f"its tile data holds more than the {count:,} cells that its size allows")
