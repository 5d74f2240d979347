"""Reading the JSON that Aseprite exports with a sheet, in its hash and its array form."""

from __future__ import annotations

import math
import os
import re
from typing import Any

import numpy as np

from tickwright.assets.image import MAX_IMAGE_SIDE, Image
from tickwright.assets.loader import Loader, Source, register
from tickwright.assets.sheet import Animation, SpriteSheet
from tickwright.core.errors import suggest
from tickwright.core.paths import locate

MAX_SHEET_BYTES = 16 * 2**20
MAX_FRAMES = 16_384
MAX_SHOWN_FRAMES = 1_000_000
DEFAULT_MILLISECONDS = 100
_DIRECTIONS = ("forward", "reverse", "pingpong", "pingpong_reverse")


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).lower()


class _Fields:
    """One JSON object, whose keys may be in any letter case, and which knows its place for messages."""

    def __init__(self, source: Source, data: Any, place: str) -> None:
        if not isinstance(data, dict):
            raise source.error(f"{place} must be an object, not {data!r:.40}")
        self.source, self.place = source, place
        self._values = {_plain(key): value for key, value in data.items()}

    def get(self, key: str) -> Any:
        return self._values.get(_plain(key))

    def object(self, key: str) -> _Fields:
        if self.get(key) is None:
            raise self.source.error(f"{self.place} has no {key!r}")
        return _Fields(self.source, self.get(key), f"{key!r} of {self.place}")

    def objects(self, key: str, each: str) -> list[_Fields]:
        items = self.get(key) or []
        if not isinstance(items, list) or len(items) > MAX_FRAMES:
            raise self.source.error(f"{key!r} of {self.place} must be a list of at most {MAX_FRAMES:,}")
        return [_Fields(self.source, item, f"{each} {index}") for index, item in enumerate(items)]

    def number(self, key: str, low: float, high: float, default: float | None = None) -> float:
        given = self.get(key)
        if given is None or given == "":
            if default is None:
                raise self.source.error(f"{self.place} has no {key!r}")
            return default
        try:
            value = math.nan if isinstance(given, bool) else float(given)
        except (TypeError, ValueError, OverflowError):
            value = math.nan
        if not low <= value <= high:
            raise self.source.error(
                f"{key!r} of {self.place} must be a number from {low:,} to {high:,}, not {given!r:.40}"
            )
        return value

    def whole(self, key: str, low: int, high: int, default: int | None = None) -> int:
        value = self.number(key, low, high, default)
        if value != int(value):
            raise self.source.error(f"{key!r} of {self.place} must be a whole number, not {value}")
        return int(value)

    def flag(self, key: str) -> bool:
        text = str(self.get(key)).strip().lower()
        if text not in ("true", "1", "false", "0", "none"):
            raise self.source.error(f"{key!r} of {self.place} must be true or false")
        return text in ("true", "1")

    def text(self, key: str, default: str | None = None) -> str:
        given = self.get(key)
        if given is None or given == "":
            given = default
        if isinstance(given, bool) or not isinstance(given, str | int):
            raise self.source.error(f"{self.place} needs {key!r}, as text")
        return str(given)

    def point(self, low: int = 0) -> tuple[int, int]:
        return self.whole("x", low, MAX_IMAGE_SIDE), self.whole("y", low, MAX_IMAGE_SIDE)

    def size(self) -> tuple[int, int]:
        return self.whole("w", 1, MAX_IMAGE_SIDE), self.whole("h", 1, MAX_IMAGE_SIDE)


def _is_sheet(source: Source) -> bool:
    data = source.read_json()
    return isinstance(data, dict) and any(_plain(key) == "frames" for key in data)


def _read(source: Source) -> SpriteSheet:
    if source.path.suffix.lower() != ".json" or not _is_sheet(source):
        raise source.error("is not a sprite sheet: that is JSON with 'frames', as Aseprite exports it")
    root = _Fields(source, source.read_json(), "the sheet")
    meta = _Fields(source, root.get("meta") or {}, "'meta'")
    named = _named_frames(root)
    image = source.load(_image_path(meta), Image)
    frames = [_frame(fields, image) for _, fields in named]
    seconds = [fields.number("duration", 1, 3_600_000, DEFAULT_MILLISECONDS) / 1000 for _, fields in named]
    regions = {name: frame for (name, _), frame in zip(named, frames, strict=True)}
    for fields in meta.objects("slices", "slice"):
        if (region := _slice(fields, frames)) is not None:
            regions[fields.text("name")] = region
    sheet = SpriteSheet(frames, _animations(meta, seconds), regions)
    sheet._name = source.name
    return sheet


def _named_frames(root: _Fields) -> list[tuple[str, _Fields]]:
    frames = root.get("frames")
    if not isinstance(frames, dict | list) or not 0 < len(frames) <= MAX_FRAMES:
        raise root.source.error(f"'frames' must be a list or an object of 1 to {MAX_FRAMES:,} frames")
    if isinstance(frames, list):
        listed = root.objects("frames", "frame")
        return [(fields.text("filename", str(index)), fields) for index, fields in enumerate(listed)]
    return [(name, _Fields(root.source, frames[name], f"frame {name!r}")) for name in _in_order(list(frames))]


def _in_order(names: list[str]) -> list[str]:
    """Undo a tool's sorting of keys: names that differ only in a number go by that number."""
    parts = [re.fullmatch(r"(.*?)(\d{1,9})(\D*)", name) if len(name) < 500 else None for name in names]
    numbered = [part for part in parts if part]
    if len(numbered) == len(names) and len({(part[1], part[3]) for part in numbered}) == 1:
        return [part[0] for part in sorted(numbered, key=lambda part: int(part[2]))]
    return names


def _image_path(meta: _Fields) -> str:
    """Aseprite often writes a path of the artist's machine, so the image is also sought beside the sheet."""
    sheet = meta.source.path
    written = meta.text("image", sheet.stem + ".png").strip().replace("\\", "/")
    beside = written.rpartition("/")[2]
    is_absolute = re.match(r"/|[A-Za-z]:", written)
    for candidate in (beside, written) if is_absolute else (written, beside):
        if candidate and os.path.isfile(locate(sheet.parent, candidate)):
            return candidate
    return beside if is_absolute and beside else written


def _frame(fields: _Fields, image: Image) -> Image:
    box = fields.object("frame")
    (x, y), (width, height) = box.point(), box.size()
    turned = fields.flag("rotated")
    try:
        frame = image.region((x, y, height, width) if turned else (x, y, width, height))
    except ValueError as error:
        raise fields.source.error(f"{fields.place}: {error}") from None
    if turned:
        frame = Image.from_array(np.rot90(frame.pixels))
    if fields.get("spriteSourceSize") is None or fields.get("sourceSize") is None:
        return frame
    offset = fields.object("spriteSourceSize").point(-MAX_IMAGE_SIDE)
    return frame._untrimmed(offset, fields.object("sourceSize").size())


def _slice(fields: _Fields, frames: list[Image]) -> Image | None:
    """Return what a slice's first key covers. A slice that leaves the canvas, as a hit box may, has none."""
    for key in fields.objects("keys", f"{fields.place}, key")[:1]:
        bounds = key.object("bounds")
        index = key.whole("frame", 0, 2**31, 0)
        x, y, width, height = (bounds.whole(name, -(2**31), 2**31) for name in "xywh")
        try:
            return frames[index].region((x, y, width, height))
        except (ValueError, IndexError):
            return None
    return None


def _animations(meta: _Fields, seconds: list[float]) -> dict[str, Animation]:
    animations: dict[str, Animation] = {}
    room = MAX_SHOWN_FRAMES
    for tag in meta.objects("frameTags", "tag"):
        name = tag.text("name")
        tag.place = f"tag {name!r}"
        first = tag.whole("from", 0, len(seconds) - 1)
        last = tag.whole("to", first, len(seconds) - 1)
        repeat = tag.whole("repeat", 0, 65_535, 0)
        room -= (last - first + 1) * (repeat or 2)
        if room < 0:
            raise tag.source.error(f"its tags, with repeats, show more than {MAX_SHOWN_FRAMES:,} frames")
        order = _order(tag, list(range(first, last + 1)), repeat)
        animation = Animation(tuple(order), tuple(seconds[index] for index in order), loop=not repeat)
        animations.setdefault(name, animation)
    return animations or {"default": Animation(tuple(range(len(seconds))), tuple(seconds))}


def _order(tag: _Fields, frames: list[int], repeat: int) -> list[int]:
    """Return one cycle of a tag, or all of its passes. As in Aseprite, each way of a ping-pong is a pass."""
    written = tag.text("direction", "forward")
    direction = _plain(written)
    if direction not in map(_plain, _DIRECTIONS):
        raise tag.source.error(
            f"{tag.place} has the direction {written!r}, not one of {', '.join(_DIRECTIONS)}."
            + suggest(written, _DIRECTIONS)
        )
    if direction.endswith("reverse"):
        frames.reverse()
    if not direction.startswith("pingpong") or len(frames) == 1:
        return frames * max(repeat, 1)
    if not repeat:
        return frames + frames[-2:0:-1]
    order = frames[:1]
    for _ in range(repeat):
        order += frames[1:]
        frames.reverse()
    return order


register(
    Loader(SpriteSheet, "a sprite sheet", (".json",), _read, _is_sheet, SpriteSheet._refresh, MAX_SHEET_BYTES)
)
