"""Which device the player has in their hands."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator

from tickwright.core.math import dist
from tickwright.input import events
from tickwright.input.binding import MAX_GAMEPADS
from tickwright.input.held import is_pushed
from tickwright.input.keys import GamepadAxis
from tickwright.input.reads import Reads

POINTER_SLACK = 24
"""How far the pointer may stray, in logical pixels, before it counts as used. Desks get bumped."""


class LastDevice:
    """Sees all input before the widgets do, since what they take never reaches `Input`."""

    def __init__(self, reads: Reads) -> None:
        self.pad: int | None = None
        """The number of the gamepad that was used last, or None for the keyboard and the mouse."""
        self._reads = reads
        self._has_focus = True
        self._pushed: set[tuple[int, GamepadAxis]] = set()
        self._pointer_rest: tuple[float, float] | None = None

    def follow(self, arrived: Iterable[events.InputEvent]) -> Iterator[events.InputEvent]:
        """Yield a frame's events, noting each one first."""
        self._reads.taking_over.clear()
        for event in arrived:
            self._note(event)
            yield event

    def _note(self, event: events.InputEvent) -> None:
        match event:
            case events.PointerMoved(x, y) if math.isfinite(x + y):
                rest = self._pointer_rest
                if self.pad is None or rest is None:
                    self._pointer_rest = x, y
                elif self._has_focus and dist(rest, (x, y)) > POINTER_SLACK:
                    self.pad, self._pointer_rest = None, (x, y)
            case events.KeyChanged(_, True) | events.TextTyped() if self.pad is not None:
                self.pad = None
                self._reads.taking_over.append(event)
            case events.MouseButtonChanged(_, True) | events.WheelTurned() | events.KeyboardUsed():
                self.pad = None
            case events.GamepadButtonChanged(pad, _, True):
                self._use(pad)
            case events.GamepadAxisMoved(pad, axis, value):
                # Only the push itself counts, so that a stick which drifts or is stuck takes nothing over.
                was_pushed = (pad, axis) in self._pushed
                if not is_pushed(abs(value), was_pushed):
                    self._pushed.discard((pad, axis))
                elif not was_pushed:
                    self._pushed.add((pad, axis))
                    self._use(pad)
            case events.GamepadDisconnected(pad):
                self._pushed = {each for each in self._pushed if each[0] != pad}
                if pad == self.pad:
                    self.pad = None
            case events.FocusChanged(focused):
                self._has_focus = focused

    def _use(self, pad: int) -> None:
        if self._has_focus and 0 <= pad < MAX_GAMEPADS:
            self.pad = pad
