"""PNG files that zlib and NumPy can decode alone. An export turns every image into one, to do without Pillow.

They are RGBA with 8 bits a sample, in one chunk, and all of their rows have the same simple filter.
"""

import struct
import zlib
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tickwright.assets.aseprite_file import EXTENSIONS, Document
from tickwright.assets.aseprite_picture import flatten
from tickwright.assets.image import Image
from tickwright.assets.loader import Source, loader_of, register
from tickwright.frame.resources import Texture

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_RGBA = bytes([8, 6, 0, 0, 0])
_AXES = {0: None, 1: 1, 2: 0}
"""By PNG's number for a filter, the axis along which each pixel is stored as a difference."""


def encode(pixels: NDArray[np.uint8]) -> bytes:
    """Return a file of RGBA pixels, with the filter that makes it smallest."""
    height, width, _ = pixels.shape

    def filtered(number: int) -> bytes:
        axis = _AXES[number]
        rows = pixels if axis is None else np.diff(pixels, axis=axis, prepend=np.uint8(0))
        return np.insert(rows.reshape(height, -1), 0, number, axis=1).tobytes()

    best = min(map(filtered, _AXES), key=lambda rows: len(zlib.compress(rows, 1)))
    chunks = [b"IHDR" + struct.pack(">II", width, height) + _RGBA, b"IDAT" + zlib.compress(best), b"IEND"]
    framed = (
        struct.pack(">I", len(each) - 4) + each + struct.pack(">I", zlib.crc32(each)) for each in chunks
    )
    return b"".join([_SIGNATURE, *framed])


def decode(data: bytes) -> NDArray[np.uint8]:
    """Return the pixels of what `encode` made. Anything else raises `ValueError`."""
    try:
        width, height, form, size, kind = struct.unpack_from(">II5s4xI4s", data, 16)
        rows = np.frombuffer(zlib.decompress(data[41 : 41 + size]), np.uint8).reshape(height, 1 + 4 * width)
        axis = _AXES[rows[0, 0]]
    except (struct.error, zlib.error, LookupError) as error:
        raise ValueError(error) from None
    if (form, kind) != (_RGBA, b"IDAT") or (rows[:, 0] != rows[0, 0]).any():
        raise ValueError("it is another kind of PNG")
    pixels = rows[:, 1:].reshape(height, width, 4)
    return pixels if axis is None else pixels.cumsum(axis, np.uint8)


def use_for_images() -> None:
    """Have every game read its images with `decode`."""
    register(replace(loader_of(Image), read=_read))


def _read(source: Source) -> Image:
    if source.path.suffix.lower() in EXTENSIONS:
        return Image(Texture(flatten(Document(source.read_bytes(), source.name, source.level), 1)[0]))
    try:
        return Image(Texture(decode(source.read_bytes())))
    except ValueError:
        raise source.error(
            "was not an image when the game was exported, so a browser cannot show it"
        ) from None
