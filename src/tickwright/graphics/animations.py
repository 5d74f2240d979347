"""The state of a scene's animators, as columns."""

from __future__ import annotations

from dataclasses import replace
from itertools import accumulate
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from tickwright.assets.image import NO_TRIM, Image, source_of, texture_of, trim_of
from tickwright.assets.sheet import Animation, SpriteSheet, animation_named
from tickwright.assets.store import SceneAssets
from tickwright.graphics.sprite_store import SpriteStore
from tickwright.graphics.style import PICTURE, RECORD, SIZE_AT
from tickwright.state.kept import Kept, Saved, Stage, restores
from tickwright.world.subsystem import Subsystem

if TYPE_CHECKING:
    from tickwright.graphics.animator import Animator

NEARLY = 1e-6
"""A frame that ends within this many seconds has ended."""

_STEP = np.dtype(
    [("end", "f8"), ("index", "i4"), ("source", f"V{SIZE_AT}"), ("size", "V8"), ("trim", "f4", 4)]
)
_LOOK = np.dtype([("source", _STEP["source"]), ("size", "V8"), ("rest", f"V{RECORD.size - PICTURE.size}")])
"""A look's texture with its source, and its size, as plain bytes, which NumPy copies sooner."""
_CLIP = np.dtype([("start", "f8"), ("length", "f8"), ("first", "i8"), ("last", "i8")])


def directed(sheet: SpriteSheet, name: str, is_backward: bool) -> Animation:
    """Return an animation in the order in which it is shown."""
    animation = animation_named(sheet, name)
    if is_backward:
        return replace(animation, frames=animation.frames[::-1], durations=animation.durations[::-1])
    return animation


def _picture(image: Image) -> tuple[Any, ...]:
    packed = PICTURE.pack(texture_of(image).id, *source_of(image), *image.size)
    return packed[:SIZE_AT], packed[SIZE_AT:], trim_of(image)


class ClipTable:
    """Every animation that a scene has played. They lie on one time line, so one search serves them all."""

    def __init__(self, store: SpriteStore) -> None:
        self.clips: NDArray[Any] = np.zeros(0, _CLIP)
        self.steps: NDArray[Any] = np.zeros(0, _STEP)
        self.images: NDArray[Any] = np.zeros(0, object)
        self.marks: NDArray[np.float64] = np.zeros(0)
        """When each step ends on the time line."""
        self._store = store
        self._by_sheet: WeakKeyDictionary[SpriteSheet, dict[tuple[str, bool], int]] = WeakKeyDictionary()
        self._by_content: dict[tuple[object, ...], int] = {}

    def clip(self, sheet: SpriteSheet, name: str, is_backward: bool) -> int:
        """Return the number of an animation, or of its reverse. Sheets that were cut alike share it."""
        known = self._by_sheet.setdefault(sheet, {})
        if (name, is_backward) not in known:
            animation = directed(sheet, name, is_backward)
            images = [sheet.frames[index] for index in animation.frames]
            pictures = [_picture(image) for image in images]
            content = (animation, *pictures)
            if content not in self._by_content:
                self._by_content[content] = len(self.clips)
                self._append(animation, images, pictures)
            known[name, is_backward] = self._by_content[content]
        return known[name, is_backward]

    def _append(self, animation: Animation, images: list[Image], pictures: list[Any]) -> None:
        for image in images:
            self._store.keep(texture_of(image))
        if any(picture[2] != NO_TRIM for picture in pictures):
            self._store.trim_column()
        ends, first = list(accumulate(animation.durations)), len(self.steps)
        start = np.ceil(self.marks[-1]) + 1 if first else 0.0
        steps = [(end, i, *picture) for end, i, picture in zip(ends, animation.frames, pictures, strict=True)]
        self.clips = np.append(self.clips, np.array([(start, ends[-1], first, first + len(ends) - 1)], _CLIP))
        self.steps = np.append(self.steps, np.array(steps, _STEP))
        self.images = np.append(self.images, np.array(images, object))
        self.marks = np.append(self.marks, start + np.array(ends))


class Animations(Subsystem):
    """Adds each frame's seconds to every animator's time, and changes the pictures that are over."""

    declared_state = (Kept("animators", "_animators", tuple[object, ...]),)

    def on_open(self) -> None:
        world = self._world
        self.store = world.subsystem(SpriteStore)
        self.table = ClipTable(self.store)
        self.members: dict[Animator, None] = {}
        self.times = world.column("animation time", np.float64)
        self.dues = world.column("animation due", np.float64, (), np.inf)
        """The time at which the picture shown is over. Infinite while nothing plays."""
        self.speeds = world.column("animation speed", np.float64)
        """Never negative: what plays backwards has a reversed clip."""
        self.clips = world.column("animation clip", np.int32, kept=False)
        self.indices = world.column("animation frame", np.int32)
        self.passes = world.column("animation passes", np.int64)
        self.loops = world.column("animation loops", np.bool_)
        self._frame = self._world.clock.time.frame_count
        self._rows: NDArray[np.intp] = np.zeros(0, np.intp)
        self.layout = -1
        self._world.resource(SceneAssets).on_reload.append(self._reloaded)

    def on_animate(self) -> None:
        self.catch_up()

    def catch_up(self) -> None:
        """Advance to this frame, once. An animator that is used before the Animate step calls it early."""
        clock = self._world.clock
        if self._frame == clock.time.frame_count:
            return
        self._frame, seconds = clock.time.frame_count, clock.frame_delta
        if not (seconds and self.members) or self.scene.is_suspended:
            return
        if self.layout != self._world.layout:
            self.layout, self._rows = self._world.layout, self.speeds.array[: self._world.used].nonzero()[0]
        rows = self._rows
        passed = self.speeds.array[rows] * seconds
        if self._world.times.is_scaled:
            passed *= self._world.times.scales_of(rows)
        times = self.times.array[rows] = self.times.array[rows] + passed
        if len(over := rows[times + NEARLY >= self.dues.array[rows]]):
            self._next_pictures(over)

    def on_resume(self) -> None:
        self._frame = self._world.clock.time.frame_count

    def on_close(self) -> None:
        self.table = ClipTable(self.store)

    def _next_pictures(self, rows: NDArray[np.intp]) -> None:
        table, store = self.table, self.store
        clips, times = table.clips.take(self.clips.array[rows]), self.times.array[rows]
        ended = rows[:0]
        if np.count_nonzero(laps := (times + NEARLY) // clips["length"]):
            ends = (laps > 0) & ~self.loops.array[rows]
            self.passes.array[rows] += np.where(ends, 1, laps).astype(np.int64)
            times = self.times.array[rows] = times - laps * clips["length"]
            times[ends], ended = np.inf, rows[ends]
        found = np.minimum(table.marks.searchsorted(clips["start"] + times + NEARLY, "right"), clips["last"])
        steps = table.steps.take(found)
        self.dues.array[rows], self.dues.array[ended] = steps["end"], np.inf
        self.indices.array[rows] = steps["index"]

        looks = np.frombuffer(store.looks.raw, _LOOK)
        looks["source"][rows] = steps["source"]
        natural = ~store.sized_column().array[rows]
        looks["size"][rows[natural]] = steps["size"][natural]
        store.frame_column().array[rows] = table.images.take(found)
        if store.trims:
            store.trims.array[rows] = steps["trim"]
        store.is_stale = True

    def _reloaded(self, _asset: object) -> None:
        self.catch_up()
        self.table = ClipTable(self.store)
        for animator in self.members:
            animator._reloaded()

    @property
    def _animators(self) -> tuple[Animator, ...]:
        return tuple(self.members)

    @restores(Stage.RESUME)
    def _resume(self, saved: Saved) -> None:
        self.members = dict.fromkeys(saved["_animators"])
        for animator in self.members:
            animator._reloaded()
