"""Aseprite's own file as a sprite sheet: its frames, tags and slices."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from tickwright.assets.aseprite import DIRECTIONS, MAX_SHOWN_FRAMES, in_playing_order
from tickwright.assets.aseprite_file import Document
from tickwright.assets.aseprite_picture import flatten
from tickwright.assets.image import Image
from tickwright.assets.loader import Source
from tickwright.assets.sheet import Animation, SpriteSheet
from tickwright.frame.resources import Texture


def is_animated(path: Path) -> bool:
    """Tell from its header whether a file has several frames."""
    with suppress(OSError), path.open("rb") as file:
        return int.from_bytes(file.read(8)[6:], "little") > 1
    return False


def read_aseprite_sheet(source: Source) -> SpriteSheet:
    document = Document(source.read_bytes(), source.name, source.level)
    count = len(document.frames)
    if sum(len(tag.frames) * (tag.repeat or 2) for tag in document.tags) > MAX_SHOWN_FRAMES:
        raise source.error(f"its tags, with repeats, show more than {MAX_SHOWN_FRAMES:,} frames")
    orders: dict[str, tuple[list[int], bool]] = {}
    for name, numbers, direction, repeat in document.tags:
        if shown := [number for number in numbers if number < count]:
            way = DIRECTIONS[direction if direction < len(DIRECTIONS) else 0]
            orders.setdefault(name, (in_playing_order(way, shown, repeat), not repeat))
    animations = {
        name: Animation(tuple(order), tuple(document.frames[n].milliseconds / 1000 for n in order), loop)
        for name, (order, loop) in (orders or {"default": (list(range(count)), True)}).items()
    }
    frames = [Image(Texture(pixels)) for pixels in flatten(document, count)]
    regions = {}
    for name, (number, bounds) in document.slices.items():
        with suppress(ValueError, IndexError):  # a slice may leave the canvas, as a hit box does
            regions[name] = frames[number].region(bounds)
    sheet = SpriteSheet(frames, animations, regions)
    sheet._name = source.name
    return sheet
