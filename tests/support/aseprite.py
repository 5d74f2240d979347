"""Writes Aseprite's own files for tests."""

import struct
import zlib

import numpy as np


def chunk(kind, data):
    return struct.pack("<IH", len(data) + 6, kind) + data


def text(value):
    return struct.pack("<H", len(value.encode())) + value.encode()


def layer(flags=1, kind=0, level=0, blend=0, opacity=255, name="Layer"):
    head = struct.pack("<3H4xHB3x", flags, kind, level, blend, opacity)
    return chunk(0x2004, head + text(name) + b"\0\0\0\0" * (kind == 2))


def _cel(index, at, opacity, kind, z, body):
    return chunk(0x2005, struct.pack("<H2hBHh5x", index, *at, opacity, kind, z) + body)


def cel(index, pixels, at=(0, 0), opacity=255, z=0, raw=False):
    pixels = np.array(pixels, np.uint8)
    data = pixels.tobytes() if raw else zlib.compress(pixels.tobytes())
    return _cel(index, at, opacity, 0 if raw else 2, z, struct.pack("<2H", *pixels.shape[1::-1]) + data)


def linked(index, frame, at=(0, 0)):
    return _cel(index, at, 255, 1, 0, struct.pack("<H", frame))


def tilemap(index, cells):
    cells = np.array(cells, "<u4")
    head = struct.pack("<3H4I10x", *cells.shape[::-1], 32, 2**29 - 1, 2**31, 2**30, 2**29)
    return _cel(index, (0, 0), 255, 3, 0, head + zlib.compress(cells.tobytes()))


def tileset(tiles):
    tiles = np.array(tiles, np.uint8)
    data = zlib.compress(tiles.tobytes())
    head = struct.pack("<3I2H16x", 0, 6, len(tiles), tiles.shape[2], tiles.shape[1])
    return chunk(0x2023, head + text("") + struct.pack("<I", len(data)) + data)


def palette(*colors):
    entries = b"".join(struct.pack("<H4B", 1, *color) + text("name") for color in colors)
    return chunk(0x2019, struct.pack("<3I8x", len(colors), 0, len(colors) - 1) + entries)


def old_palette(*colors):
    return chunk(
        0x0004, struct.pack("<H2B", 1, 0, len(colors)) + bytes(n for each in colors for n in each[:3])
    )


def tags(*entries):
    """Each is (name, first, last, direction, repeat)."""
    body = b"".join(struct.pack("<2HBH10x", *numbers) + text(name) for name, *numbers in entries)
    return chunk(0x2018, struct.pack("<H8x", len(entries)) + body)


def region(name, frame, *bounds):
    return chunk(0x2022, struct.pack("<I8x", 1) + text(name) + struct.pack("<I2i2I", frame, *bounds))


def write(path, size, *frames, depth=32, flags=1, clear=0):
    """Write frames that are lists of chunks. The first lasts 100 ms, and each other 50 ms longer."""
    body = b""
    for number, chunks in enumerate(frames):
        data = b"".join(chunks)
        body += struct.pack("<I3H2xI", len(data) + 16, 0xF1FA, len(chunks), 100 + 50 * number, 0) + data
    head = struct.pack("<I5HIH8xB99x", len(body) + 128, 0xA5E0, len(frames), *size, depth, flags, 100, clear)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(head + body)
    return path
