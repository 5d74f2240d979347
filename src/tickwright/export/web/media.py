"""A game's images and sounds, in forms for which a browser needs no decoder of ours."""

import io
import re
import wave
from contextlib import suppress
from pathlib import PurePosixPath

import numpy as np
from PIL import Image as Pillow

from tickwright.assets import aseprite_file
from tickwright.assets.image import Image
from tickwright.assets.image_file import decode_image
from tickwright.assets.loader import loader_of
from tickwright.audio.sound import EXTENSIONS, decode_whole, read_sound
from tickwright.browser import plain_png
from tickwright.core.errors import AssetError
from tickwright.export.web.packs import Files
from tickwright.files.textfile import decode
from tickwright.maps.prepared.loaders import MAP_EXTENSIONS, TILESET_EXTENSIONS

_LOWEST_RATE = 8000
"""Some browsers decode nothing slower."""
_IMAGE_IN_MAP = re.compile(
    r"""<image\b[^>]*(?<!/)>\s*<data\b | \b(source|image)["']?\s*[=:]\s*["']data: | "imagedata"\s*:""",
    re.VERBOSE,
)
_PIXELS = re.compile(rb"""[."']pixels\b""")
_BITMAP_TABLES = (b"CBDT", b"sbix")


def _with_suffix(files: Files, *suffixes: str) -> Files:
    return {
        path: content for path, content in files.items() if PurePosixPath(path).suffix.lower() in suffixes
    }


def _images(files: Files) -> Files:
    """Aseprite's own files are not among them: those are sheets too, and the engine reads them itself."""
    return _with_suffix(files, *{*loader_of(Image).extensions} - {*aseprite_file.EXTENSIONS})


def plain_images(files: Files) -> Files:
    """Return each image as a plain PNG, under its own name. One that is damaged is left as it is."""
    converted = {}
    for path, content in _images(files).items():
        with suppress(AssetError):
            converted[path] = plain_png.encode(decode_image(content, path))
    return converted


def exact_photographs(files: Files) -> Files:
    """Return each JPEG as a PNG in which Pillow finds the same pixels and EXIF data, under its own name.

    JPEG leaves room to its decoders, and that of a browser's Pillow is not the desktop's.
    """
    converted = {}
    for path, content in _images(files).items():
        with (
            suppress(OSError, ValueError, SyntaxError, Pillow.DecompressionBombError),
            Pillow.open(io.BytesIO(content), formats=["JPEG"]) as picture,
        ):
            exif = b""
            with suppress(Exception):  # damaged EXIF data does not cost the picture
                exif = picture.getexif().tobytes()
            picture.convert("L" if picture.mode == "L" else "RGB").save(
                file := io.BytesIO(), "PNG", exif=exif
            )
            converted[path] = file.getvalue()
    return converted


def reads_pixels(files: Files) -> bool:
    """Tell whether this code may ask an image for its pixels, so that its rules may depend on them."""
    return any(map(_PIXELS.search, _with_suffix(files, ".py").values()))


def holders_of_pictures(files: Files) -> list[str]:
    """Return the maps and the fonts that have pictures inside them, which cannot be converted."""
    fonts = _with_suffix(files, ".ttf", ".otf")
    found = [path for path, font in fonts.items() if any(table in font[:1024] for table in _BITMAP_TABLES)]
    for path, content in _with_suffix(files, *MAP_EXTENSIONS, *TILESET_EXTENSIONS, ".tx").items():
        with suppress(AssetError):
            if _IMAGE_IN_MAP.search(decode(content, path, error=AssetError).text):
                found.append(path)
    return found


def playable_sounds(files: Files) -> tuple[Files, dict[str, tuple[int, int]]]:
    """Return the sounds that had to be converted, and the sample rate and the frames of every sound.

    Browsers know few of WAV's encodings, and not all of them know FLAC in an OGG file.
    """
    converted, lengths = {}, {}
    for path, content in _with_suffix(files, *EXTENSIONS).items():
        with suppress(AssetError):
            sound = read_sound(content, path)
            lengths[path] = sound.sample_rate, round(sound.duration * sound.sample_rate)
            is_wav = content[:1] in b"Rr"
            if is_wav or b"\x7fFLAC" in content[:64] or sound.sample_rate < _LOWEST_RATE:
                converted[path] = _plain_wav(decode_whole(sound), sound.sample_rate)
    return converted, lengths


def _plain_wav(frames: bytes, rate: int) -> bytes:
    pairs = np.frombuffer(frames, np.float32).reshape(-1, 2)
    samples = np.rint(pairs * 32768).clip(-32768, 32767).astype("<i2")
    if (samples[:, 0] == samples[:, 1]).all():
        samples = samples[:, :1]
    times = -(-_LOWEST_RATE // rate)
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((samples.shape[1], 2, rate * times, 0, "NONE", ""))
        writer.writeframes(samples.repeat(times, axis=0).tobytes())
    return file.getvalue()
