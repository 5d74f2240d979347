"""The control with which a player chooses a key or a button."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from tickwright.core.rect import Rect
from tickwright.fields.checks import to_positive, to_whole
from tickwright.gui.control import Setting
from tickwright.gui.fields import as_given, field, one_of, to_callback, to_text
from tickwright.input.binding import Binding
from tickwright.input.input import action_of
from tickwright.input.keys import Button
from tickwright.input.slots import DEVICES, Device, Direction, check_slot, device_of
from tickwright.state.declaration import State
from tickwright.state.kept import Saved

if TYPE_CHECKING:
    from tickwright.gui.painter import Painter


class Rebind(Setting, icon="M3 7h18v10H3zM7 11h.1M11 11h.1M15 11h.1M8 14h8"):
    """Shows a binding of an action. When pressed, it puts the next key or button in that binding's place.

    Any key counts, Enter and Escape too, so the way out is to wait. It then calls `on_change(binding)`.
    """

    declared_state = (State("is_listening", "_is_listening", clock="frames", kept=False),)
    translated_fields = ("label", "prompt")

    action: str = field("", to_text)
    direction: Direction | None = field(None, one_of(Direction))
    """The part to change of an axis or a vector."""
    device: Device | None = field(None, one_of(Device))
    """Listens only to the keyboard and the mouse, or only to gamepads. Unset, to both."""
    index: int = field(0, partial(to_whole, low=0))
    """Which of the action's bindings on that device it is."""
    label: str = field("", to_text)
    prompt: str = field("Press now", to_text)
    """Shows while it listens."""
    timeout: float = field(5.0, to_positive, "paint")
    """The seconds for which it listens."""
    on_change: Callable[[Binding], object] | None = field(None, to_callback, "paint")

    _names: str = field("", to_text)
    _is_listening: bool = field(False, as_given, "paint")
    _seconds_left = 0.0

    def __init__(
        self,
        action: str = "",
        direction: Direction | None = None,
        on_change: Callable[[Binding], object] | None = None,
        **options: Any,
    ) -> None:
        super().__init__(action=action, direction=direction, on_change=on_change, **options)
        self._assign(self._field("_names"), self._read_names)

    def _renew(self, saved: Saved) -> None:
        super()._renew(saved)
        self._assign(self._field("_names"), self._read_names)

    @property
    def is_listening(self) -> bool:
        """Whether it is waiting for a key or a button."""
        return self._is_listening

    def _read_names(self) -> str:
        input, devices = self._home.router.input, (self.device,) if self.device else DEVICES
        check_slot(self.action, action_of(input, self.action), self.direction, self.device, self.index)
        names = (input.prompt(self.action, self.direction, device=each, index=self.index) for each in devices)
        return "  /  ".join(filter(None, names))

    def _press(self) -> None:
        self._is_listening, self._seconds_left = True, self.timeout
        self._home.router.listener = self
        self._home.animate(self)
        self._home.play(self, "press_sound")

    def _stop_listening(self) -> None:
        self._is_listening = False
        if self._home.router.listener is self:
            self._home.router.listener = None

    def _advance(self, seconds: float) -> bool:
        before, self._seconds_left = self._seconds_left, self._seconds_left - seconds
        if self._seconds_left <= 0 or not self._is_usable():
            self._stop_listening()
        elif math.ceil(before) != math.ceil(self._seconds_left):
            self._home.repaint(self)
        return self._is_listening

    def _hear(self, control: Button) -> None:
        """Take a press. One on the other device means that the player has given up."""
        self._stop_listening()
        if self.device in (None, device_of(control)):
            self._home.guarded(self, "action", self._rebind, control)

    def _rebind(self, control: Button) -> None:
        input = self._home.router.input
        binding = input.rebind_one(self.action, control, self.direction, index=self.index)
        self._home.signal(self, "change", binding)

    def _part_width(self) -> float:
        listening = self._block(f"{self.prompt}  0").width + self._style.ems(1.2)
        return max(self._block(self._names).width, listening)

    def _paint_part(self, painter: Painter, rect: Rect) -> None:
        style = self._style
        if self._is_listening:
            painter.box(self._well(rect), style.accent, style.radius * 0.6)
            text, color = f"{self.prompt}  {math.ceil(self._seconds_left)}", style.on_accent
        else:
            text, color = self._names or "\N{EM DASH}", style.accent.lerp(style.text, 0.35)
        before = 0.5 if self._is_listening or not self.label else 1 - style.theme.right_to_left
        block = self._block(text)
        with painter.clipped(rect if block.width > rect.width else None):
            painter.text(block, rect, color, before)
