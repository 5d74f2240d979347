"""The component that plays a sprite sheet's animations."""

from __future__ import annotations

import math
import os
from collections.abc import Awaitable, Generator
from typing import Any

from tickwright.assets.sheet import SpriteSheet, animation_named, frame_at
from tickwright.assets.store import SceneAssets
from tickwright.core.errors import Cancelled
from tickwright.core.sealed import Sealed
from tickwright.fields.checks import to_number
from tickwright.graphics.animations import Animations, directed
from tickwright.graphics.sprite import Sprite
from tickwright.routines.waits import wait_until
from tickwright.state.kept import Kept, Saved
from tickwright.world.component import ObjectComponent, entity_of
from tickwright.world.entity import Entity, live_row, world_of


class _Run:
    """One playing of an animation. `passes` is None until it is over, and then how many it made."""

    __slots__ = ("is_cancelled", "passes")

    def __init__(self) -> None:
        self.passes: int | None = None
        self.is_cancelled = False


class _PassEnd:
    """The end of the pass that was under way. It costs nothing unless it is awaited."""

    __slots__ = ("_animator", "_number", "_run")

    def __init__(self, animator: Animator, run: _Run, number: int) -> None:
        self._animator, self._run, self._number = animator, run, number

    def __await__(self) -> Generator[Any, None, bool]:
        yield from wait_until(lambda: self._is_reached() or self._run.passes is not None).__await__()
        if self._run.is_cancelled and not self._is_reached():
            raise Cancelled
        return self._is_reached()

    def _is_reached(self) -> bool:
        passes = self._run.passes
        return (self._animator._passes() if passes is None else passes) >= self._number


class Animator(ObjectComponent, Sealed, icon="sheet", assets={"sheet": "sheet"}):
    """Shows a sheet's frames on the entity's `Sprite`, and adds a sprite if there is none.

    `sheet` is the path of an Aseprite export or a `SpriteSheet`. `animation` plays from the start; without
    one, the sheet's first frame is shown. Animations run on game time, and stop with their scene.
    """

    declared_state = (
        Kept("sheet", "_given", str | SpriteSheet),
        Kept("animation", "_name", str | None),
        Kept("loop", "_loop"),
        Kept("speed", "_speed", float),
        Kept("is backward", "_is_backward", bool),
    )

    _is_one_per_entity = True

    def __init__(
        self,
        sheet: str | SpriteSheet,
        animation: str | None = None,
        *,
        loop: bool | None = None,
        speed: float = 1.0,
    ) -> None:
        self._given = _to_sheet(sheet)
        self._name, self._loop, self._speed = animation or None, loop, to_number(speed, "Animator.speed")
        self._is_backward = self._speed < 0
        self._run = _Run()

    @property
    def sheet(self) -> str | SpriteSheet:
        """The sheet as it was given. A new one goes on with the animation of the same name, if it has one."""
        return self._given

    @sheet.setter
    def sheet(self, sheet: str | SpriteSheet) -> None:
        sheet = _to_sheet(sheet)
        if self._attached_to is not None and sheet != self._given:
            self._place()
            world_of(self.entity).resource(SceneAssets).sheet(sheet)
            self._given = sheet
            self._reloaded()
        self._given = sheet

    @property
    def animation(self) -> str | None:
        """The name of what was last played, or None. Setting it plays with the same `loop`, or stops."""
        return self._name

    @animation.setter
    def animation(self, name: str | None) -> None:
        if name:
            self.play(name, loop=self._loop)
        else:
            self.stop()

    @property
    def loop(self) -> bool | None:
        """Whether the animation repeats. None leaves it to the sheet: yes, unless its tag has a count."""
        return self._loop

    @loop.setter
    def loop(self, loop: bool | None) -> None:
        self._loop = loop
        if self._attached_to is not None and self._name is not None:
            loops = animation_named(self._sheet(), self._name).loop if loop is None else bool(loop)
            animations, row = self._place()
            animations.loops.view[row] = loops

    @property
    def speed(self) -> float:
        """How many times as fast as the sheet says. 0 holds the picture, and below 0 it plays backwards."""
        return self._speed

    @speed.setter
    def speed(self, speed: float) -> None:
        self._speed = to_number(speed, "Animator.speed")
        turns_round = self._speed != 0 and (self._speed < 0) != self._is_backward
        self._is_backward ^= turns_round
        if self._attached_to is not None:
            animations, row = self._place()
            if not animations.speeds.view[row]:
                animations.layout = -1
            animations.speeds.view[row] = abs(self._speed)
            if turns_round and self.is_playing:
                self._turn_round()

    @property
    def frame(self) -> int:
        """The index in the sheet of the picture shown. Setting it stops the animation and shows that one."""
        animations, row = self._place()
        return int(animations.indices.view[row])

    @frame.setter
    def frame(self, index: int) -> None:
        frame_at(self._sheet(), index)
        self.stop()
        self._show(index)

    @property
    def is_playing(self) -> bool:
        """False before the first animation, after `stop`, and when one that does not loop has ended."""
        if self._attached_to is None:
            return False
        animations, row = self._place()
        return bool(animations.dues.view[row] != math.inf)

    def play(self, name: str, *, loop: bool | None = None, restart: bool = False) -> Awaitable[bool]:
        """Play an animation. If it is playing already it goes on, unless `restart` is given.

        Awaiting the result waits for the end of the present pass, whether or not it loops. That gives
        True, or False if something else was played first, and raises `Cancelled` if the entity ends.
        """
        if self._attached_to is None:
            self._name, self._loop = name, loop
            return _PassEnd(self, self._run, 1)
        animations, row = self._place()
        if restart or name != self._name or animations.dues.view[row] == math.inf:
            animation_named(self._sheet(), name)
            self._end_run()
            self._name, self._loop = name, loop
            self._start()
        elif loop != self._loop:
            self.loop = loop
        return _PassEnd(self, self._run, animations.passes.view[row] + 1)

    def stop(self) -> None:
        """Stop, and keep the picture that is shown."""
        if self._attached_to is not None:
            self._end_run()
        self._name = None

    def _on_attached(self, entity: Entity) -> None:
        sheet = self._sheet()
        first = 0 if self._name is None else directed(sheet, self._name, self._is_backward).frames[0]
        animations, row = self._place()
        sprite = entity.get(Sprite) if entity.has(Sprite) else entity.add(Sprite())
        if entity_of(sprite) is None:  # It comes later in this spawn, and will write its own picture.
            sprite.image, sprite.region = sheet.frames[first], None
            animations.store.sized_column().view[row] = sprite._style.size is not None
        animations.members[self] = None
        self.speed = self._speed
        self._start()

    def _keep_values(self, entity: Entity) -> None:
        animations, row = self._place()
        animations.store.show_frame(row, None)

    def _on_detached(self, entity: Entity) -> None:
        self._run.is_cancelled = True
        self._end_run()
        animations, row = self._place()
        animations.speeds.view[row] = 0.0
        del animations.members[self]

    def _renew(self, _saved: Saved) -> None:
        self._run = _Run()

    def _twin_for_batch(self) -> Animator:
        twin = super()._twin_for_batch()
        twin._run = _Run()
        return twin

    def _place(self) -> tuple[Animations, int]:
        """Return the scene's animations, advanced to this frame, and its row in their columns."""
        entity = self.entity
        row, animations = live_row(entity), world_of(entity).subsystem(Animations)
        animations.catch_up()
        return animations, row

    def _sheet(self) -> SpriteSheet:
        return world_of(self.entity).resource(SceneAssets).sheet(self._given)

    def _passes(self) -> int:
        if self._attached_to is None:
            return 0
        animations, row = self._place()
        return int(animations.passes.view[row])

    def _end_run(self) -> None:
        animations, row = self._place()
        self._run.passes, self._run = animations.passes.view[row], _Run()
        animations.dues.view[row] = math.inf

    def _start(self) -> None:
        animations, row = self._place()
        animations.times.view[row], animations.passes.view[row] = 0.0, 0
        if self._name is None:
            self._show(0)
            return
        sheet = self._sheet()
        animation = directed(sheet, self._name, self._is_backward)
        animations.clips.view[row] = animations.table.clip(sheet, self._name, self._is_backward)
        animations.dues.view[row] = animation.durations[0]
        animations.loops.view[row] = animation.loop if self._loop is None else bool(self._loop)
        self._show(animation.frames[0])

    def _turn_round(self) -> None:
        """Go on from the same moment in the other direction, or from the other end if it has not begun."""
        animations, row = self._place()
        if animations.times.view[row] == 0 and animations.passes.view[row] == 0:
            self._start()
        else:
            self._find_clip()
            animations.times.view[row] = (
                animations.table.clips["length"][animations.clips.view[row]] - animations.times.view[row]
            )

    def _find_clip(self) -> None:
        """Look the animation up again, and have the next frame choose the picture."""
        animations, row = self._place()
        assert self._name is not None
        animations.clips.view[row] = animations.table.clip(self._sheet(), self._name, self._is_backward)
        animations.dues.view[row] = 0.0

    def _show(self, index: int) -> None:
        animations, row = self._place()
        animations.indices.view[row] = index
        animations.store.show_frame(row, self._sheet().frames[index])

    def _reloaded(self) -> None:
        """Go on from the same time in a sheet that has changed."""
        (animations, row), sheet = self._place(), self._sheet()
        if self._name not in sheet.animations:
            self.stop()
        elif self._name is not None and animations.dues.view[row] != math.inf:
            self._find_clip()
        self._show(min(animations.indices.view[row], len(sheet) - 1))


def _to_sheet(sheet: Any) -> str | SpriteSheet:
    if isinstance(sheet, str | SpriteSheet):
        return sheet
    if isinstance(sheet, os.PathLike):
        return str(os.fspath(sheet))
    raise TypeError(f"Animator.sheet is the path of a sheet's JSON or a tw.SpriteSheet, not {sheet!r:.60}")
