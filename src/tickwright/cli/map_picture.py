"""A picture of a whole map, framed as Tiled's own rasteriser frames it."""

from __future__ import annotations

import contextlib
import math
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tickwright.core.errors import AssetError, TickwrightError
from tickwright.core.rect import Rect
from tickwright.files.picture_files import PictureOutput
from tickwright.folder.game_folder import SETTINGS_FILE
from tickwright.frame.packet import CameraView, Item, Packet, ScenePacket
from tickwright.frame.viewport import Viewport
from tickwright.game.game import Game
from tickwright.game.runtime import runtime_of
from tickwright.maps.load import draw_without_parallax, layer_offsets
from tickwright.maps.tile_map import TileMap
from tickwright.renderers import create_renderer

MAX_PIXELS = 16_384 * 16_384
PIECE = 2048


def save_picture(map_file: Path, output: Path, background: bool) -> tuple[int, int]:
    """Save a map as a PNG file, and return its size."""
    if output.suffix.lower() != ".png":
        raise TickwrightError(f"{output}: a screenshot is a PNG file, so its name must end in .png")
    file = PictureOutput(output, game_folder=_game_folder_of(map_file), make_folder=True)
    with Game() as game:
        level = game.scene.load_map(map_file, spawn=False)
        if not background:
            level.background = None
        picture = Image.fromarray(draw_map(level))
        file.save(picture, in_use=runtime_of(game).assets.files())
    return picture.size


def _game_folder_of(map_file: Path) -> Path | None:
    return next((folder for folder in map_file.resolve().parents if (folder / SETTINGS_FILE).exists()), None)


def draw_map(level: TileMap, renderer_name: str = "cpu") -> NDArray[np.uint8]:
    """Return a map as RGBA bytes, a pixel for each of its own, with no parallax."""
    left, top, width, height = map(int, extent_of(level))
    if width * height > MAX_PIXELS:
        raise AssetError(
            f"{level.path}: at {width:,}x{height:,} it is over the limit of {MAX_PIXELS:,} pixels"
        )
    picture = np.zeros((height, width, 4), np.uint8)
    with contextlib.closing(create_renderer(renderer_name)) as renderer:
        for y in range(0, height, PIECE):
            for x in range(0, width, PIECE):
                area = Rect(left + x, top + y, min(PIECE, width - x), min(PIECE, height - y))
                items: list[Item] = []
                draw_without_parallax(level, items, area)
                scene = ScenePacket([CameraView(*area.center)], [*items])
                packet = Packet(Viewport.of(None, *area.size), [scene], clear_color=(0, 0, 0, 0))
                picture[y : y + PIECE, x : x + PIECE] = renderer.render(packet)
    return picture


def extent_of(level: TileMap) -> Rect:
    """Return the map's bounds in whole pixels, grown by as far as a Tiled map's layers are offset."""
    if level.level is not None:
        return level.bounds
    xs, ys = zip((0.0, 0.0), *layer_offsets(level), strict=True)
    x, y, width, height = map(int, level.bounds)
    left, top = math.floor(min(xs)), math.floor(min(ys))
    right, bottom = math.ceil(max(xs)), math.ceil(max(ys))
    return Rect(x + left, y + top, max(1, width + right - left), max(1, height + bottom - top))
