"""Sprite sheets: frames, their names and the animations made of them."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tickwright.assets.image import Image
from tickwright.core.errors import AssetError, suggest
from tickwright.core.sealed import Sealed

MIN_FRAME_SECONDS = 0.001


@dataclass(frozen=True)
class Animation:
    """Frames of a sheet, by index, in the order in which they are shown, and the seconds that each lasts."""

    frames: tuple[int, ...]
    durations: tuple[float, ...]
    loop: bool = True

    def __post_init__(self) -> None:
        if not self.frames or len(self.frames) != len(self.durations):
            raise ValueError("an animation needs at least one frame, and one duration for each frame")
        if not all(MIN_FRAME_SECONDS <= seconds < math.inf for seconds in self.durations):
            raise ValueError(f"a frame lasts at least {MIN_FRAME_SECONDS} seconds, not {self.durations}")

    @property
    def duration(self) -> float:
        """The seconds that one pass takes."""
        return math.fsum(self.durations)


class SpriteSheet(Sealed):
    """Frames and named animations: an Aseprite export from `assets.load`, or a grid from `from_grid`.

    `sheet[3]` is a frame by index, and `sheet["coin"]` a frame or a slice by name.
    """

    _settable = ("animations", "frames", "regions")

    def __init__(
        self,
        frames: Sequence[Image],
        animations: Mapping[str, Animation] | None = None,
        regions: Mapping[str, Image] | None = None,
    ) -> None:
        self.frames = tuple(frames)
        self.animations = dict(animations or {})
        self.regions = dict(regions or {})
        self._name = "the sheet"
        if not self.frames:
            raise ValueError("a sheet needs at least one frame")
        for name, animation in self.animations.items():
            for index in animation.frames:
                if not 0 <= index < len(self.frames):
                    raise ValueError(f"{name!r} uses frame {index}; there are 0 to {len(self.frames) - 1}")

    @classmethod
    def from_grid(
        cls,
        image: Image,
        size: tuple[int, int],
        animations: Mapping[str, Sequence[int] | Animation] | None = None,
        *,
        fps: float = 10.0,
        margin: int = 0,
        spacing: int = 0,
    ) -> SpriteSheet:
        """Cut an image into frames of one size, row by row. Without `animations`, all are "default"."""
        if not 0 < fps <= 1 / MIN_FRAME_SECONDS:
            raise ValueError(f"fps must be above 0 and at most {1 / MIN_FRAME_SECONDS:g}, not {fps!r}")
        frames = image.grid(size, margin=margin, spacing=spacing)
        made = {
            name: given if isinstance(given, Animation) else Animation(tuple(given), (1 / fps,) * len(given))
            for name, given in (animations or {"default": range(len(frames))}).items()
        }
        return cls(frames, made)

    def __len__(self) -> int:
        return len(self.frames)

    def __getitem__(self, key: int | str) -> Image:
        if not isinstance(key, str):
            return self.frames[key]
        if key not in self.regions:
            raise KeyError(f"{self._name} has no frame or slice {key!r}.{suggest(key, self.regions)}")
        return self.regions[key]

    def __repr__(self) -> str:
        return f"<SpriteSheet of {len(self.frames)} frames: {', '.join(self.animations)}>"

    def _refresh(self, fresh: SpriteSheet) -> None:
        """Take over a sheet that was read again. Frames that sprites hold show their new content."""
        kept = {id(new): old for old, new in zip(self.frames, fresh.frames, strict=False)}
        for name, new in fresh.regions.items():
            if name in self.regions and new not in fresh.frames and self.regions[name] not in self.frames:
                kept[id(new)] = self.regions[name]
        for new in (*fresh.frames, *fresh.regions.values()):
            if id(new) in kept:
                kept[id(new)]._refresh(new)
        self.frames = tuple(kept.get(id(new), new) for new in fresh.frames)
        self.regions = {name: kept.get(id(new), new) for name, new in fresh.regions.items()}
        self.animations = fresh.animations


def animation_named(sheet: SpriteSheet, name: str) -> Animation:
    if name not in sheet.animations:
        hint = suggest(str(name), sheet.animations) or f" It has: {', '.join(sheet.animations) or 'none'}."
        raise ValueError(f"{sheet._name} has no animation {name!r}.{hint}")
    return sheet.animations[name]


def frame_at(sheet: SpriteSheet, index: int) -> Image:
    if not 0 <= index < len(sheet):
        raise IndexError(f"{sheet._name} has frames 0 to {len(sheet) - 1}, not {index}")
    return sheet.frames[index]


def frame_named(sheet: SpriteSheet, part: str) -> Image:
    """Return the frame or slice that a path names after its "#". With no name, that is the first frame."""
    try:
        if part in sheet.regions or not (part or "0").isdecimal():
            return sheet[part]
        return frame_at(sheet, int(part or 0))
    except LookupError as error:
        raise AssetError(error.args[0]) from None
