"""Decoding an image file to the pixels that a viewer shows."""

from __future__ import annotations

import io
import struct
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tickwright.assets.aseprite_file import EXTENSIONS, Document
from tickwright.assets.aseprite_picture import flatten
from tickwright.core.errors import AssetError
from tickwright.frame.resources import MAX_TEXTURE_SIDE

if TYPE_CHECKING:
    from PIL.ImageFile import ImageFile

_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "WEBP", "TGA")
_PNG_DEPTH_AT = 24
_LFS = b"version https://git-lfs"


def decode_image(data: bytes, name: str, part: str = "") -> NDArray[np.uint8]:
    """Return the picture in a file as RGBA bytes. Its size is checked before any pixel is decoded."""
    from PIL import Image as Pillow
    from PIL import UnidentifiedImageError

    if (part or name.lower().endswith(EXTENSIONS)) and not data.startswith(_LFS):
        return flatten(Document(data, name, part), 1)[0]
    limit = f"the limit is {MAX_TEXTURE_SIDE} pixels on each side"
    try:
        # Pillow would warn of a huge PNG before giving its size.
        if data.startswith(b"\x89PNG") and data[12:16] == b"IHDR":
            width, height = struct.unpack_from(">II", data, 16)
            if max(width, height) > MAX_TEXTURE_SIDE:
                raise AssetError(f"{name}: is too large: {width}x{height}, and {limit}")
        with Pillow.open(io.BytesIO(data), formats=_FORMATS) as picture:
            if max(picture.size) > MAX_TEXTURE_SIDE:
                raise AssetError(f"{name}: is too large: {picture.width}x{picture.height}, and {limit}")
            _load_upright(picture)
            has_no_alpha = picture.mode not in ("P", "LA", "RGBA")
            if picture.format == "PNG" and has_no_alpha and data[_PNG_DEPTH_AT] != 8:
                return _from_other_depth(picture, data)
            return np.asarray(picture.convert("RGBA"))
    except Pillow.DecompressionBombError:
        raise AssetError(f"{name}: is too large: {limit}") from None
    except UnidentifiedImageError:
        if data.startswith(_LFS):
            raise AssetError(f"{name}: is a Git LFS pointer, not the image; run 'git lfs pull'") from None
        cause = f"is damaged, or is not one of {', '.join(_FORMATS)}" if data else "is empty"
        raise AssetError(f"{name}: {cause}") from None
    except (OSError, ValueError, SyntaxError, EOFError, struct.error) as error:
        raise AssetError(f"{name}: is damaged: {error}") from None


def _load_upright(picture: ImageFile) -> None:
    """Decode a picture, and turn it as its EXIF data says. Damaged EXIF data does not cost the picture."""
    from PIL import ImageOps

    picture.load()
    with suppress(Exception):
        ImageOps.exif_transpose(picture, in_place=True)


def _from_other_depth(picture: ImageFile, data: bytes) -> NDArray[np.uint8]:
    """Convert a grey or RGB PNG whose samples are not of 8 bits.

    Pillow would clip 16-bit grey to white, and compare the colour key with samples that it has scaled.
    """
    from PIL import Image as Pillow

    depth, key = data[_PNG_DEPTH_AT], picture.info.get("transparency")
    if picture.mode == "RGB":
        shown = np.asarray(picture)
        samples = shown.astype(np.uint16) << 8
        if key is not None:  # Pillow keeps only the high byte, so the low one is read as if it were that
            with Pillow.open(io.BytesIO(data), formats=["PNG"]) as low:
                low.tile = [tile._replace(args="RGB;16L") for tile in low.tile]
                _load_upright(low)
                samples |= np.asarray(low)
    elif depth == 16:
        samples = np.asarray(picture)[..., None]
        shown = samples >> 8
    else:
        shown = np.asarray(picture.convert("L"))[..., None]
        samples = shown >> (8 - depth)
    rgba = np.full((*shown.shape[:2], 4), 255, np.uint8)
    rgba[..., :3] = shown
    if key is not None:
        rgba[(samples == np.bitwise_and(key, 2**depth - 1)).all(axis=2), 3] = 0
    return rgba
