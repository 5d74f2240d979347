"""An attribute that moves to a value over time."""

from __future__ import annotations

import bisect
from collections.abc import Callable, Sequence
from numbers import Real
from operator import attrgetter
from typing import Annotated, Any

import numpy as np

from tickwright.core.color import Color
from tickwright.core.faults import GAME_ERRORS, call_site
from tickwright.core.vec2 import Vec2
from tickwright.routines.owner import Owner
from tickwright.routines.routine import Routine
from tickwright.routines.task import OwnedTask
from tickwright.routines.timeline import SCALED, UNSCALED, Timeline
from tickwright.state.declaration import is_engine_class
from tickwright.state.holds import Count
from tickwright.state.kept import Kept, Saved, Stage, kept_as, restores
from tickwright.time.units import MICROSECOND
from tickwright.world.component import Component, entity_of, stored_fields_of
from tickwright.world.entity import Entity, live_row, watchers_of, world_of
from tickwright.world.world import home_of

_AXES = {"position": ("x", "y"), "world_position": ("x", "y")}
"""The attributes of an entity that are made of others."""
_HALVINGS = 16


def _path(start: Any, to: Any, label: str) -> tuple[Callable[[float], object], object]:
    """Return the value as a function of progress, and the exact value at the end."""
    if isinstance(start, Color | str) or isinstance(to, Color | str):
        first, last = Color.parse(start), Color.parse(to)
        return lambda t: first.lerp(last, t), last if isinstance(start, Color) else to
    if isinstance(start, Real) and isinstance(to, Real):
        origin, way = float(start), float(to) - float(start)
        return lambda t: origin + way * t, to
    if isinstance(start, Sequence | np.ndarray):
        ends = [to] * len(start) if isinstance(to, Real) else list(to)
        if len(ends) == len(start):
            pairs = [(float(a), float(b) - float(a)) for a, b in zip(start, ends, strict=True)]
            make: Any = Vec2._make if len(pairs) == 2 else getattr(start, "_make", tuple)
            return lambda t: make([a + way * t for a, way in pairs]), make(ends)
    raise TypeError(f"{label} cannot be tweened from {start!r} to {to!r}: use numbers, vectors or colours")


@kept_as("tween")
class Tween(OwnedTask[None]):
    """Progress is worked out from the time at which it began, so it does not depend on the frame rate."""

    declared_state = (
        Kept("attribute", "_label", str, clock="frames"),
        Kept("entity", "_entity", Entity | None, clock="frames"),
        Kept("to", "_end", clock="frames"),
        Kept("began", "_began", int, clock="frames"),
        Kept("duration", "_duration", int, clock="frames"),
        Kept("easing", "_easing", Callable[..., object], clock="frames"),
        Kept("unscaled", "_clock", Annotated[int, (SCALED, UNSCALED)], clock="frames"),
        Kept("target", "_target"),
        Kept("name", "_attribute", str),
        Kept("from", "_start"),
        Kept("elapsed", "_elapsed", int),
        Kept("order", "_order", Count),
        Kept("paced by", "_paced_by", Entity | None),
        Kept("axes held", "_held", list[str]),
    )

    def __init__(
        self,
        owner: Owner,
        target: object,
        attribute: str,
        to: object,
        duration: int,
        easing: Callable[[float], float],
        unscaled: bool,
    ) -> None:
        super().__init__()
        self._held: list[str] = []
        scheduler = owner.scheduler
        self._label = f"{type(target).__name__}.{attribute}"
        if not callable(easing):
            raise TypeError(f"easing is a function such as tw.easing.cubic_out, not {easing!r}")
        start = getattr(target, attribute)
        self._value_at, self._end = _path(start, to, self._label)
        self._start = tuple(start) if isinstance(start, list | np.ndarray) else start
        self._target: object = target
        self._attribute = attribute
        self._duration = duration
        self._easing = easing
        self._site = call_site()
        self._clock = UNSCALED if unscaled else SCALED
        self._timeline = owner.timeline
        self._order = next(scheduler.orders)
        self._maker = scheduler.current
        self._elapsed = 0
        self._learn_target()
        self._paced_by = owner.entity or self._target_in(owner.timeline)
        self._began = scheduler.start_time(owner.timeline, self._clock, self._paced_by, self._maker)
        owner.hold(self)
        scheduler.new_tweens.append(self)
        self._tween_of = scheduler.tween_of
        for axis in self._axes if not self.done() else ():
            if (earlier := self._tween_of.get((id(target), axis))) is not None:
                earlier._held.remove(axis)  # it runs out its time, so that whoever awaits it goes on
            self._tween_of[id(target), axis] = self
            self._held.append(axis)

    def __str__(self) -> str:
        return f"a tween of {self._label}"

    def _learn_target(self) -> None:
        target, attribute = self._target, self._attribute
        self._axes = _AXES.get(attribute, (attribute,)) if isinstance(target, Entity) else (attribute,)
        stored = stored_fields_of(type(target)).get(attribute) if isinstance(target, Component) else None
        self._is_whole = stored is not None and stored.kind == "int"
        entity = entity_of(target) if isinstance(target, Component) else target
        self._entity = entity if isinstance(entity, Entity) else None
        self._is_part = isinstance(target, Component) and self._entity is not None
        self._world = home_of(target)
        if self._entity is not None:
            live_row(self._entity)
            watchers_of(self._entity)[self] = self.cancel

    def _target_in(self, timeline: Timeline) -> Entity | None:
        """Return its entity, by whose time it goes when that entity's scene or a system has started it."""
        entity, local = self._entity, timeline.local
        if entity is None or world_of(entity).times is not local or self._attribute == "time_scale":
            return None
        world_of(entity).times.follow(entity)
        return entity

    def _advance(self) -> bool:
        """Bring it to the frame's time, and tell whether it needs the next frame too."""
        owner = self._owner
        if owner is None or owner.timeline.is_frozen:
            return not self.done()
        if self._has_lost_target():
            self.cancel()
            return False
        scheduler = owner.scheduler
        elapsed = scheduler.now(owner.timeline, self._clock, self._paced_by) - self._began
        if elapsed + MICROSECOND >= self._duration:
            self._show(self._duration)
            if self._duration:
                scheduler.note_late(self, self._clock, elapsed - self._duration)
            self._finish(None)
        elif not self._held:
            scheduler.idle_tweens[self._clock].push(self._began + self._duration, self)
            return False
        elif elapsed != self._elapsed:
            self._show(elapsed)
        return not self.done()

    def _catch_up(self) -> None:
        """Apply the progress that was due before it was made, so that a chain of tweens does not stutter."""
        if self._owner is not None and not self._has_lost_target():
            elapsed = self._owner.scheduler.now(self._timeline, self._clock, self._paced_by) - self._began
            if 0 < elapsed < self._duration:
                self._show(elapsed)

    def _has_lost_target(self) -> bool:
        """Tell whether its component was removed, or its scene was."""
        target: Any = self._target
        is_removed = self._is_part and entity_of(target) is not self._entity
        return is_removed or (self._world is not None and self._world.is_closed)

    def _show(self, elapsed: int) -> None:
        owner, self._elapsed = self._owner, elapsed
        try:
            if elapsed == self._duration:
                self._set(self._end)
            else:
                self._move_to(self._easing(elapsed / self._duration))
        except GAME_ERRORS as error:
            if not self._fail(error) and owner is not None:
                owner.scheduler.faults.report(error, f"The tween of {self._label} by {owner}", self._site)

    def _move_to(self, progress: float) -> None:
        """Set the value. If the attribute refuses an overshoot, find the farthest value that it accepts."""
        try:
            self._set(self._value_at(progress))
        except ValueError:
            if not (progress < 0 or progress > 1):
                raise
            taken, refused = float(progress > 1), progress
            self._set(self._end if taken else self._value_at(0))
            for _ in range(_HALVINGS):
                middle = (taken + refused) / 2
                try:
                    self._set(self._value_at(middle))
                    taken = middle
                except ValueError:
                    refused = middle

    def _set(self, value: Any) -> None:
        if len(self._held) == len(self._axes):
            setattr(self._target, self._attribute, round(value) if self._is_whole else value)
        elif self._held:
            parts = zip(self._axes, value, getattr(self._target, self._attribute), strict=True)
            mixed = [new if axis in self._held else present for axis, new, present in parts]
            setattr(self._target, self._attribute, Vec2(*mixed))

    def _abandoned_by(self, routine: Routine[Any]) -> None:
        if routine is self._maker:
            self.cancel()

    def _release(self) -> None:
        while self._held:
            del self._tween_of[id(self._target), self._held.pop()]
        if self._entity is not None:
            watchers_of(self._entity).pop(self, None)
        self._target = self._maker = self._entity = self._world = None

    @restores(Stage.LAST)
    def _resume(self, _saved: Saved) -> None:
        self._site, self._maker = getattr(self, "_site", ""), None
        if self.done():
            return
        owner, target, name = self._owner, self._target, self._attribute
        is_hidden = name.endswith("__") or (name.startswith("_") and is_engine_class(type(target)))
        if not isinstance(owner, Owner) or self not in owner.held or is_hidden or isinstance(target, type):
            raise ValueError(f"a tween lacks its owner, or cannot set {name[:60]!r}")
        scheduler, entity = owner.scheduler, self._entity
        self._timeline, self._tween_of = owner.timeline, scheduler.tween_of
        self._value_at = _path(self._start, self._end, self._label)[0]
        self._learn_target()
        held, self._held = self._held, []
        if target is None or self._entity is not entity:  # it has lost its target, and was about to notice
            self.cancel()
            return
        for axis in held:
            if axis not in self._axes or self._tween_of.setdefault((id(target), axis), self) is not self:
                raise ValueError(f"two tweens move {self._label}")
            self._held += [axis] * (axis not in self._held)
        scheduler.come_after(self._order)
        bisect.insort(scheduler.new_tweens, self, key=attrgetter("_order"))
