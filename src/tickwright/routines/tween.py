"""An attribute that moves to a value over time."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any

import numpy as np

from tickwright.core.color import Color
from tickwright.core.faults import GAME_ERRORS, call_site
from tickwright.core.vec2 import Vec2
from tickwright.routines.owner import Owner
from tickwright.routines.routine import Routine
from tickwright.routines.scope import SCALED, UNSCALED
from tickwright.routines.task import Task
from tickwright.time.units import MICROSECOND
from tickwright.world.component import Component
from tickwright.world.entity import Entity
from tickwright.world.world import World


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


class Tween(Task[None]):
    """Progress is worked out from the time at which it began, so the frame rate does not bend it."""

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
        self._has_attribute = False
        scheduler = owner.scheduler
        self._label = f"{type(target).__name__}.{attribute}"
        if not callable(easing):
            raise TypeError(f"easing is a function such as tw.easing.cubic_out, not {easing!r}")
        self._value_at, self._end = _path(getattr(target, attribute), to, self._label)
        self._target: object = target
        self._attribute = attribute
        self._duration = duration
        self._easing = easing
        self._site = call_site()
        self._clock = UNSCALED if unscaled else SCALED
        self._began = scheduler.now(owner.scope, self._clock)
        self._elapsed = 0
        self._maker = scheduler.current
        stored = target._stored_fields.get(attribute) if isinstance(target, Component) else None
        self._is_whole = stored is not None and stored.kind == "int"
        entity = target._attached_to if isinstance(target, Component) else target
        self._entity = entity if isinstance(entity, Entity) else None
        self._is_part = isinstance(target, Component) and self._entity is not None
        scene = getattr(target, "_scene", target)  # a camera's, or the scene itself
        world = getattr(scene, "_world", None) if self._entity is None else None
        self._world = world if isinstance(world, World) else None
        if self._entity is not None:
            self._entity._live_row()
            self._entity._more().watchers[self] = self.cancel
        owner.hold(self)
        scheduler.new_tweens.append(self)
        self._key, self._tween_of = (id(target), attribute), scheduler.tween_of
        if not self.done():
            if (earlier := self._tween_of.get(self._key)) is not None:
                earlier._has_attribute = False  # it runs out its time, so that whoever awaits it goes on
            self._tween_of[self._key] = self
            self._has_attribute = True

    def _advance(self) -> None:
        owner = self._owner
        if owner is None or owner.scope.is_frozen:
            return
        target: Any = self._target
        if (self._is_part and target._attached_to is not self._entity) or (
            self._world and self._world.is_closed
        ):
            self.cancel()  # its component was removed, or its scene was
            return
        elapsed = owner.scheduler.now(owner.scope, self._clock) - self._began
        try:
            if elapsed + MICROSECOND >= self._duration:
                if self._has_attribute:
                    setattr(self._target, self._attribute, self._end)
                self._finish(None)
            elif elapsed != self._elapsed and self._has_attribute:
                self._elapsed = elapsed
                value: Any = self._value_at(self._easing(elapsed / self._duration))
                setattr(self._target, self._attribute, round(value) if self._is_whole else value)
        except GAME_ERRORS as error:
            if not self._fail(error):
                owner.scheduler.faults.report(error, f"The tween of {self._label} by {owner}", self._site)

    def _abandoned_by(self, routine: Routine[Any]) -> None:
        if routine is self._maker:
            self.cancel()

    def _release(self) -> None:
        if self._has_attribute:
            del self._tween_of[self._key]
        if self._entity is not None:
            self._entity._more().watchers.pop(self, None)
        self._target = self._maker = self._entity = self._world = None
