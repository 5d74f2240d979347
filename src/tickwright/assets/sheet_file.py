"""Reading the JSON that Aseprite and TexturePacker export with a sheet, in its hash and its array form."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from pathlib import Path

import numpy as np

from tickwright.assets.aseprite import Timeline, read_timeline
from tickwright.assets.aseprite_file import EXTENSIONS
from tickwright.assets.aseprite_sheet import is_animated, read_aseprite_sheet
from tickwright.assets.files import check_file
from tickwright.assets.image import MAX_IMAGE_SIDE, Image
from tickwright.assets.loader import Loader, Source, register
from tickwright.assets.sheet import Animation, SpriteSheet
from tickwright.assets.sheet_fields import MAX_FRAMES, SheetObject
from tickwright.core.errors import AssetError, suggest
from tickwright.files.paths import locate
from tickwright.files.spelling import fold, is_comment_key

MAX_SHEET_BYTES = 16 * 2**20
MAX_COPIED_PIXELS = 2 * MAX_IMAGE_SIDE * MAX_IMAGE_SIDE
"""How much a sheet's rotated frames and split layers may cover, since their pixels are copied."""
DEFAULT_MILLISECONDS = 100


def image_path(sheet: Path, written: str) -> str:
    """Return the path, from a sheet's folder, of the image that it names as `written`.

    Aseprite often writes a path of the artist's machine, so the image is also sought beside the sheet.
    """
    written = written.strip().replace("\\", "/") or f"{sheet.stem}.png"
    beside = written.rpartition("/")[2]
    is_absolute = re.match(r"/|[A-Za-z]:", written)
    for candidate in (beside, written) if is_absolute else (written, beside):
        with suppress(AssetError):
            if os.path.isfile(locate(sheet.parent, candidate)):
                return candidate
    return beside if is_absolute and beside else written


def _is_sheet(source: Source) -> bool:
    if source.path.suffix.lower() in EXTENSIONS:
        return is_animated(source.path)
    data = source.read_json()
    return isinstance(data, dict) and any(fold(key) in ("frames", "textures") for key in data)


def _read(source: Source) -> SpriteSheet:
    if source.path.suffix.lower() in EXTENSIONS:
        return read_aseprite_sheet(source)
    check_file(source.folder, source.path, MAX_SHEET_BYTES)
    if source.path.suffix.lower() != ".json" or not _is_sheet(source):
        raise source.error("is not a sprite sheet: that is JSON with 'frames', as Aseprite exports it")
    root = SheetObject(source, source.read_json(), "the sheet")
    meta = SheetObject(source, root.get("meta") or {}, "'meta'")
    listed = _listed_frames(root, meta)
    names = [name for name, _, _ in listed]
    timeline = read_timeline(names, meta)
    copier = _Copier(source)
    cels = [_cel(fields, image, copier) for _, fields, image in listed]
    frames = copier.stacked([[cels[index] for index in stack] for stack in timeline.stacks])
    milliseconds = [fields.number("duration", DEFAULT_MILLISECONDS, 1, 3_600_000) for _, fields, _ in listed]
    seconds = [milliseconds[stack[0]] / 1000 for stack in timeline.stacks]

    regions = dict(zip(names, cels, strict=True))
    for fields in meta.objects("slices", "slice"):
        if (region := _slice(fields, frames, timeline)) is not None:
            regions[fields.text("name", None)] = region
    orders = timeline.animations or _listed_animations(root, names, timeline)
    animations = {
        name: Animation(tuple(order), tuple(seconds[index] for index in order), loop)
        for name, (order, loop) in (orders or {"default": (list(range(len(frames))), True)}).items()
    }
    sheet = SpriteSheet(frames, animations, regions)
    sheet._name = source.name
    return sheet


def _listed_frames(root: SheetObject, meta: SheetObject) -> list[tuple[str, SheetObject, Image]]:
    """Return each frame's name, fields and image. Phaser 3's form has one entry of "textures" an image."""
    is_paged = root.get("frames") is None and root.get("textures")
    pages = [(page, page) for page in root.objects("textures", "texture")] if is_paged else [(root, meta)]
    listed: list[tuple[str, SheetObject, Image]] = []
    for page, about in pages:
        frames = page.get("frames")
        if not isinstance(frames, dict | list) or not 0 < len(frames) <= MAX_FRAMES - len(listed):
            raise root.source.error(f"'frames' must be a list or an object of 1 to {MAX_FRAMES:,} frames")
        if isinstance(frames, list):
            numbered = enumerate(page.objects("frames", "frame"), len(listed))
            named = [(fields.text("filename", str(index)), fields) for index, fields in numbered]
        else:
            names = _in_order([name for name in frames if _is_data(name, frames[name], dict)])
            named = [(name, SheetObject(root.source, frames[name], f"frame {name!r}")) for name in names]
        image = root.source.load(image_path(root.source.path, about.text("image")), Image)
        listed += [(name, fields, image) for name, fields in named]
    if not listed:
        raise root.source.error("it has no frames")
    return listed


def _is_data(key: str, value: object, kind: type) -> bool:
    """Tell an entry from a note for people. An entry's name may look like a note's, as "#1" does."""
    return isinstance(value, kind) or not is_comment_key(key)


def _in_order(names: list[str]) -> list[str]:
    """Undo a tool's sorting of keys: names that differ only in a number go by that number."""
    parts = [re.fullmatch(r"(.*?)(\d{1,9})(\D*)", name) if len(name) < 500 else None for name in names]
    numbered = [part for part in parts if part]
    if len(numbered) == len(names) and len({(part[1], part[3]) for part in numbered}) == 1:
        return [part[0] for part in sorted(numbered, key=lambda part: int(part[2]))]
    return names


class _Copier:
    """Makes the frames that cannot share the image's pixels, within `MAX_COPIED_PIXELS`."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._room = MAX_COPIED_PIXELS

    def turned_back(self, frame: Image) -> Image:
        self._spend(frame.width * frame.height)
        return Image.from_array(np.rot90(frame.pixels))

    def stacked(self, stacks: list[list[Image]]) -> list[Image]:
        """Put the layers of each frame together."""
        for layers in stacks:
            if len(layers) > 1:
                canvas = layers[0].width * layers[0].height
                self._spend(canvas + sum(layer._source[2] * layer._source[3] for layer in layers))
        return [Image._stacked(layers) if len(layers) > 1 else layers[0] for layers in stacks]

    def _spend(self, pixels: int) -> None:
        self._room -= pixels
        if self._room < 0:
            raise self._source.error(
                f"its rotated frames and split layers cover more than {MAX_COPIED_PIXELS:,} pixels, the limit"
            )


def _cel(fields: SheetObject, image: Image, copier: _Copier) -> Image:
    """Return the picture of one entry of "frames", as it was before it was trimmed, padded and turned."""
    box = fields.object("frame")
    (x, y), (width, height) = box.point(), box.size()
    content = None if fields.get("spriteSourceSize") is None else fields.object("spriteSourceSize")
    if content is not None:
        # Inner Padding shows only in that the frame is larger than its content, by as much on every side.
        extra = width - content.integer("w", width, 0, MAX_IMAGE_SIDE)
        if 0 < extra == height - content.integer("h", height, 0, MAX_IMAGE_SIDE) and extra % 2 == 0:
            x, y, width, height = x + extra // 2, y + extra // 2, width - extra, height - extra
    turned = fields.flag("rotated")
    try:
        frame = image.region((x, y, height, width) if turned else (x, y, width, height))
    except ValueError as error:
        raise fields.source.error(f"{fields.where}: {error}") from None
    if turned:
        frame = copier.turned_back(frame)
    if content is None or fields.get("sourceSize") is None:
        return frame
    offset, size = content.point(-MAX_IMAGE_SIDE), fields.object("sourceSize").size()
    is_grid_cell = size == (width, height) and (offset[0] >= width or offset[1] >= height)
    return frame if is_grid_cell else frame._untrimmed(offset, size)  # Split Grid gives the cell's place


def _slice(fields: SheetObject, frames: list[Image], timeline: Timeline) -> Image | None:
    """Return what a slice's first key covers. A slice that leaves the canvas, as a hit box may, has none."""
    for key in fields.objects("keys", f"{fields.where}, key")[:1]:
        bounds = key.object("bounds")
        index = timeline.first_from(key.integer("frame", 0, 0, 2**31))
        x, y, width, height = (bounds.integer(name, None, -(2**31), 2**31) for name in "xywh")
        with suppress(ValueError):
            return None if index is None else frames[index].region((x, y, width, height))
    return None


def _listed_animations(
    root: SheetObject, names: list[str], timeline: Timeline
) -> dict[str, tuple[list[int], bool]]:
    """Read TexturePacker's "animations", each a list of the names of its frames."""
    written = root.get("animations") or {}
    if not isinstance(written, dict):
        raise root.source.error("'animations' must be an object that gives each a list of frames' names")
    indices = {names[cel]: index for index, stack in enumerate(timeline.stacks) for cel in stack}
    animations = {}
    for name, shown in written.items():
        if not _is_data(name, shown, list):
            continue
        if not isinstance(shown, list) or not shown:
            raise root.source.error(f"the animation {name!r} must be a list of frames' names")
        for frame in map(str, shown):
            if frame not in indices:
                hint = suggest(frame[:60], names[:1000])
                raise root.source.error(
                    f"the animation {name!r} shows {frame[:60]!r}, which is no frame.{hint}"
                )
        animations[name] = ([indices[str(frame)] for frame in shown], True)
    return animations


register(
    Loader(SpriteSheet, "a sprite sheet", (".json", *EXTENSIONS), _read, _is_sheet, SpriteSheet._refresh)
)
