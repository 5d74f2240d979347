"""An image is what a viewer shows: turned by its EXIF data, and with its colour key at every depth."""

import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

UPRIGHT = np.array([[0, 50, 100], [150, 200, 250]], np.uint8).repeat(16, axis=0).repeat(16, axis=1)
STORED = {
    1: UPRIGHT,
    2: UPRIGHT[:, ::-1],
    3: UPRIGHT[::-1, ::-1],
    4: UPRIGHT[::-1],
    5: UPRIGHT.T,
    6: np.rot90(UPRIGHT),
    7: UPRIGHT[::-1, ::-1].T,
    8: np.rot90(UPRIGHT, -1),
}


def exif_of(orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    return exif.tobytes()


@pytest.mark.parametrize("orientation", STORED)
@pytest.mark.parametrize("kind", ["png", "jpg", "webp"])
def test_exif_turns_an_image(game, kind, orientation):
    Image.fromarray(STORED[orientation]).save(f"a.{kind}", exif=exif_of(orientation), lossless=True)
    assert game.assets.load(f"a.{kind}").pixels[..., 0] == pytest.approx(UPRIGHT.astype(int), abs=2)


def test_a_jpeg_with_a_second_picture_as_phones_save_it_is_turned(game):
    picture = Image.fromarray(STORED[6])
    picture.save("a.jpg", "MPO", exif=exif_of(6), save_all=True, append_images=[picture])
    assert game.assets.load("a.jpg").pixels[..., 0] == pytest.approx(UPRIGHT.astype(int), abs=2)


def write_png(samples, depth, key=None, exif=None):
    """Write samples of (height, width, 1 or 3) as a grey or an RGB PNG."""
    bits = (samples[..., None] >> np.arange(depth)[::-1] & 1).reshape(len(samples), -1)
    rows = np.pad(np.packbits(bits.astype(np.uint8), axis=1), ((0, 0), (1, 0)))
    height, width, channels = samples.shape
    chunks = {
        b"IHDR": struct.pack(">IIBB3x", width, height, depth, channels - 1),
        b"tRNS": None if key is None else np.array(key, ">u2").tobytes(),
        b"eXIf": exif,
        b"IDAT": zlib.compress(rows.tobytes()),
        b"IEND": b"",
    }
    Path("a.png").write_bytes(
        b"\x89PNG\r\n\x1a\n"
        + b"".join(
            struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))
            for name, body in chunks.items()
            if body is not None
        )
    )
    return "a.png"


@pytest.mark.parametrize(
    ("depth", "key"),
    [(depth, key) for depth in (1, 2, 4) for key in (None, *range(2**depth))]
    + [(8, 0), (8, 7), (16, None), (16, 0), (16, 7), (16, 0x8001), (16, 0xFFFF)],
)
def test_a_grey_pngs_colour_key_is_transparent(game, depth, key):
    top = 2**depth - 1
    values = np.unique(np.clip([*range(16), 0x700, 0x8000, 0x8001, top], 0, top))
    pixels = game.assets.load(write_png(values.reshape(1, -1, 1), depth, key)).pixels[0]
    assert pixels[:, 3].tolist() == [0 if value == key else 255 for value in values]
    assert pixels[:, :3] == pytest.approx((values * 255 / top)[:, None].repeat(3, axis=1), abs=1)


@pytest.mark.parametrize("key", [None, 0, 1, 2, 3, 4])
@pytest.mark.parametrize("orientation", [1, 6])
def test_a_deep_colour_key_is_matched_in_all_its_bits(game, key, orientation):
    colors = [(0xFFFF, 0, 0xFFFF), (0xFFFE, 0, 0xFFFF), (1, 2, 3), (0x100, 0x200, 0x300), (0, 0, 0)]
    exif = exif_of(orientation).removeprefix(b"Exif\0\0")
    image = game.assets.load(write_png(np.array([colors]), 16, None if key is None else colors[key], exif))
    assert image.size == ((5, 1) if orientation == 1 else (1, 5))
    assert image.pixels.reshape(5, 4).tolist() == [
        [*(part >> 8 for part in color), 0 if index == key else 255] for index, color in enumerate(colors)
    ]


@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
@pytest.mark.parametrize("exif", [b"", b"rubbish", b"MM\0*\xff\xff\xff\xff"])
def test_damaged_exif_data_does_not_cost_the_picture(game, exif):
    assert game.assets.load(write_png(np.zeros((1, 2, 1), int), 8, exif=exif)).size == (2, 1)
