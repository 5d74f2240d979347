"""Draws the manual's picture of the autotile layouts, and the sheets that its examples use."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from tickwright.maps.autotile.layouts import CORNERS, LAYOUTS, SIDES

DOCS = Path(__file__).parent.parent / "docs"
INSIDE, RIM, FLOOR, PAPER = (104, 132, 188), (190, 210, 245), (44, 48, 62), (24, 26, 33)
_BITS = np.array([[128, 1, 2], [64, 0, 4], [32, 16, 8]])
_ROWS = (
    ("sides16", "godot16", "binary16", "corners16"),
    ("godot47", "tilesetter47"),
    ("gamemaker47", "blob47"),
)


def tile(mask: int, has_sides: bool, side: int) -> NDArray[np.uint8]:
    """Draw the tile that joins its neighbours where a bit mask says. -1 is plain floor."""
    places = np.arange(side)
    parts = (
        (places >= side // 4).astype(int) + (places >= side - side // 4)
        if has_sides
        else places // (side // 2) * 2
    )
    bits = _BITS[parts[:, None], parts]
    filled = ((bits & mask > 0) | (bits == 0)) & (mask >= 0)
    padded = np.pad(filled, 1, "edge")
    is_inner = padded[:-2, 1:-1] & padded[2:, 1:-1] & padded[1:-1, :-2] & padded[1:-1, 2:]
    return np.array((FLOOR, RIM, INSIDE), np.uint8)[filled.astype(int) + (filled & is_inner)]


def sheet(layout: Sequence[Sequence[int]], side: int) -> Image.Image:
    has_sides = any(mask > 0 and mask & SIDES for row in layout for mask in row)
    return Image.fromarray(
        np.vstack([np.hstack([tile(mask, has_sides, side) for mask in row]) for row in layout])
    )


def overview(side: int = 32) -> Image.Image:
    picture, font = Image.new("RGB", (25 * side, 20 * side + 8), PAPER), ImageFont.load_default(16)
    pen, top = ImageDraw.Draw(picture), side
    for names in _ROWS:
        left = side // 2
        for name in names:
            picture.paste(sheet(LAYOUTS[name], side), (left, top))
            pen.text((left, top - 22), name, "white", font)
            for y, x in np.ndindex(np.shape(LAYOUTS[name])):
                box = left + x * side, top + y * side, left + (x + 1) * side, top + (y + 1) * side
                pen.rectangle(box, PAPER if LAYOUTS[name][y][x] < 0 else None, PAPER)
            left += (len(LAYOUTS[name][0]) + 1) * side
        top += max(len(LAYOUTS[name]) for name in names) * side + side + 8
    return picture


def terrain_set() -> str:
    """Return a Tiled tileset for the sheet of corners, with a terrain set of sand and water."""
    tiles = ""
    for number, mask in enumerate(mask for row in LAYOUTS["corners16"] for mask in row):
        sides = ",".join(str((CORNERS >> bit & 1) + (mask >> bit & 1)) for bit in range(8))
        tiles += f'   <wangtile tileid="{number}" wangid="{sides}"/>\n'
    return (
        '<tileset name="shore" tilewidth="16" tileheight="16">\n <image source="shore.png"/>\n <wangsets>\n'
        '  <wangset name="Shore" type="corner">\n   <wangcolor name="Sand"/>\n   <wangcolor name="Water"/>\n'
        f"{tiles}  </wangset>\n </wangsets>\n</tileset>\n"
    )


if __name__ == "__main__":
    overview().save(DOCS / "images/autotile-layouts.png", optimize=True)
    sheet(LAYOUTS["godot47"], 16).save(DOCS / "sample/art/walls.png", optimize=True)
    sheet(LAYOUTS["corners16"], 16).save(DOCS / "sample/maps/shore.png", optimize=True)
    (DOCS / "sample/maps/shore.tsx").write_text(terrain_set(), "utf-8")
