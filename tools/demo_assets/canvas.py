"""Small tools for making pixel art."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw

from tools.demo_assets.palette import INK

Picture = Image.Image
Mask = NDArray[np.bool_]
Tags = Mapping[str, tuple[Sequence[Picture], int]]
"""Animations by name: their frames, and the milliseconds of each."""

_BAYER = (np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]]) + 0.5) / 16


def blank(width: int, height: int) -> tuple[Picture, ImageDraw.ImageDraw]:
    picture = Image.new("RGBA", (width, height))
    return picture, ImageDraw.Draw(picture)


def rgba(*colors: str) -> NDArray[np.uint8]:
    return np.array([ImageColor.getcolor(color, "RGBA") for color in colors], np.uint8)


def mix(first: str, second: str, share: float) -> str:
    a, b = rgba(first, second).astype(float)
    return "#" + bytes(np.rint(a + (b - a) * share).astype(np.uint8)[:3]).hex()


def from_text(rows: str, colors: Mapping[str, str]) -> Picture:
    """Make a picture with a pixel for each character. A dot is clear."""
    lines = rows.split()
    picture, draw = blank(max(map(len, lines)), len(lines))
    for y, line in enumerate(lines):
        for x, character in enumerate(line):
            if character != ".":
                draw.point((x, y), colors[character])
    return picture


def threshold(height: int, width: int) -> NDArray[np.float64]:
    """Return an ordered dither pattern, between 0 and 1."""
    return np.tile(_BAYER, (height // 4 + 1, width // 4 + 1))[:height, :width]


def shaded(tones: NDArray[np.floating] | NDArray[np.integer], ramp: Sequence[str], mask: Mask) -> Picture:
    """Colour a mask with the ramp's entries at the given tones."""
    pixels = rgba(*ramp)[np.clip(tones, 0, len(ramp) - 1).astype(int)]
    pixels[~mask] = 0
    return Image.fromarray(pixels)


def grown(mask: Mask, corners: bool = False) -> Mask:
    """Add a pixel all round a mask."""
    wide = np.pad(mask, 1)
    across = wide[:, :-2] | wide[:, 1:-1] | wide[:, 2:]
    upright = across if corners else wide[:, 1:-1]
    return across[1:-1] | upright[:-2] | upright[2:]


def outlined(picture: Picture, color: str = INK) -> Picture:
    pixels = np.array(picture)
    solid = pixels[..., 3] > 0
    pixels[grown(solid) & ~solid] = rgba(color)[0]
    return Image.fromarray(pixels)


def halo(size: int, color: str, strength: float, rings: int = 0) -> Picture:
    """Make a round glow, smooth or in `rings`."""
    y, x = np.mgrid[:size, :size] - (size - 1) / 2
    near = np.clip(1 - np.hypot(x, y) / (size / 2), 0, 1)
    pixels = np.tile(rgba(color), (size, size, 1))
    pixels[..., 3] = (np.ceil(near * rings) / rings if rings else near) ** 2.2 * strength * 255
    return Image.fromarray(pixels)


def grid(pictures: Sequence[Picture], columns: int) -> Picture:
    width, height = pictures[0].size
    whole, _ = blank(width * columns, height * -(-len(pictures) // columns))
    for index, picture in enumerate(pictures):
        whole.paste(picture, (index % columns * width, index // columns * height))
    return whole


def save(picture: Picture, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.save(path, optimize=True)


def save_sheet(tags: Tags, path: Path) -> None:
    """Write a PNG, and the JSON that Aseprite would export with it."""
    timed = [(picture, duration) for pictures, duration in tags.values() for picture in pictures]
    width, height = timed[0][0].size
    whole = {"x": 0, "y": 0, "w": width, "h": height}
    frames = [
        {
            "filename": f"{path.stem} {index}",
            "frame": whole | {"x": index * width},
            "rotated": False,
            "trimmed": False,
            "spriteSourceSize": whole,
            "sourceSize": {"w": width, "h": height},
            "duration": duration,
        }
        for index, (_, duration) in enumerate(timed)
    ]
    ranges, first = [], 0
    for name, (pictures, _) in tags.items():
        ranges.append({"name": name, "from": first, "to": first + len(pictures) - 1, "direction": "forward"})
        first += len(pictures)
    meta = {
        "image": f"{path.stem}.png",
        "format": "RGBA8888",
        "size": {"w": width * len(timed), "h": height},
        "scale": "1",
        "frameTags": ranges,
    }
    save(grid([picture for picture, _ in timed], len(timed)), path.with_suffix(".png"))
    lines = ",\n".join(f"  {json.dumps(frame)}" for frame in frames)
    path.write_text(f'{{"frames": [\n{lines}\n],\n"meta": {json.dumps(meta, indent=2)}}}\n', newline="\n")
