import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support.art import write_image

import tickwright as tw


@pytest.mark.parametrize("extension", ["png", "PNG", "jpg", "bmp", "gif", "webp", "tga"])
def test_each_format_gives_rgba(game, extension):
    Image.new("RGB", (8, 4), (200, 100, 50)).save(f"a.{extension}")
    pixels = game.assets.load(f"a.{extension}").pixels
    assert pixels.shape == (4, 8, 4)
    assert np.abs(pixels.astype(int) - (200, 100, 50, 255)).max() <= 3


def test_palettes_deep_grey_and_camera_rotation(game):
    indexed = Image.new("P", (2, 1))
    indexed.putpalette([9, 9, 9, 0, 255, 0])
    indexed.putpixel((1, 0), 1)
    indexed.save("p.png", transparency=0)
    assert game.assets.load("p.png").pixels.tolist() == [[[9, 9, 9, 0], [0, 255, 0, 255]]]
    Image.fromarray(np.full((1, 1), 0x8000, np.uint16)).save("g.png")
    assert game.assets.load("g.png").pixels.tolist() == [[[128, 128, 128, 255]]]
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (8, 4)).save("photo.jpg", exif=exif)
    assert game.assets.load("photo.jpg").size == (4, 8)


def test_a_file_cut_anywhere_loads_or_is_named(game):
    noise = np.random.default_rng(0).integers(0, 255, (6, 6, 4), np.uint8)
    Image.fromarray(noise).save("whole.png")
    data, refused = Path("whole.png").read_bytes(), 0
    for length in range(0, len(data), 5):
        Path(f"{length}.png").write_bytes(data[:length])
        try:
            assert (game.assets.load(f"{length}.png").pixels == noise).all()
        except tw.AssetError as error:
            assert str(error).startswith(f"{length}.png: is ")
            refused += 1
    assert refused > len(data) // 5 - 8


@pytest.mark.parametrize("side", [8193, 60000])
def test_a_small_file_that_would_decode_to_too_much_is_refused(game, side):
    data = bytearray(Path(write_image("a.png")).read_bytes())
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    Path("a.png").write_bytes(data)
    with pytest.raises(tw.AssetError, match=f"a.png: is too large: {side}x{side}.*8192"):
        game.assets.load("a.png")


def test_a_file_that_is_too_large_is_refused_unread(game):
    with open("a.png", "wb") as file:
        file.truncate(257 * 2**20)
    with pytest.raises(tw.AssetError, match="limit is 256 MiB"):
        game.assets.load("a.png")


def test_from_array_copies_and_cannot_be_changed():
    grey = np.array([[0, 128]], np.uint8)
    image = tw.Image.from_array(grey)
    grey[:] = 7
    assert image.pixels.tolist() == [[[0, 0, 0, 255], [128, 128, 128, 255]]]
    with pytest.raises(ValueError, match="read-only"):
        image.pixels[0, 0] = 1


@pytest.mark.parametrize("pixels", [[1, 2], [[0.5]], [[256]], [[-1]], np.zeros((0, 3), int), [[[1, 2]]]])
def test_from_array_refuses_what_is_no_picture(pixels):
    with pytest.raises(ValueError, match="pixels"):
        tw.Image.from_array(pixels)


def test_regions_nest_and_stay_inside():
    image = tw.Image.from_array(np.arange(36).reshape(6, 6))
    assert image.region((1, 2, 4, 4)).region((1, 1, 2, 1)).pixels[..., 0].tolist() == [[20, 21]]
    for rect in [(5, 0, 2, 1), (-1, 0, 1, 1), (0, 0, 0, 1), (0.5, 0, 1, 1), (float("nan"), 0, 1, 1)]:
        with pytest.raises(ValueError, match=r"inside|whole"):
            image.region(rect)


def test_a_grid_skips_margin_and_spacing():
    image = tw.Image.from_array(np.arange(49).reshape(7, 7))
    assert [cell.pixels[0, 0, 0] for cell in image.grid((2, 2), margin=1, spacing=1)] == [8, 11, 29, 32]
    with pytest.raises(ValueError, match="holds 0 cells"):
        image.grid((8, 8))
