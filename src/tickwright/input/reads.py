"""What game code has read of the keyboard.

A recording leaves the rest out, and the window turns its input method on only for a game that is typed into.
Game code sees nothing of this.
"""

import math
from collections.abc import Mapping

from tickwright.input.events import InputEvent, KeyChanged, TextTyped
from tickwright.input.keys import Button, GamepadAxis, Place
from tickwright.input.layout import US_PLACES
from tickwright.input.presses import Presses
from tickwright.input.profile import Action

_LOOK_SECONDS = 0.1
_TEXT_SECONDS = 1.0


class Reads:
    """The questions that were put to one set of devices."""

    def __init__(self, presses: Presses, actions: Mapping[str, Action]) -> None:
        self.controls: set[Button | GamepadAxis | str] = set()
        """All that was ever asked for or bound."""
        self.polled: set[Button | GamepadAxis | str] = set()
        """What was lately asked for as held, as a game does to steer."""
        self.text_frames: set[int] = set()
        self.pressed_frames: set[int] = set()
        self.taken: set[tuple[int, InputEvent]] = set()
        """The presses and texts on which a widget acted, each after its frame."""
        self.taking_over: list[InputEvent] = []
        """The keys and texts of the last frame with which the keyboard took over from a gamepad."""
        self.span = 1
        """The most fixed steps that one question has looked back over."""
        self.wants_text = False
        """Whether `text` was lately read, be it empty."""
        self.presses = presses
        self._actions = actions
        self._looked_at = self._text_read_at = -math.inf
        self._is_typing = False

    @property
    def count(self) -> int:
        """Grows whenever `covers` may have become true for an earlier event."""
        return len(self.controls) + len(self.text_frames) + len(self.pressed_frames) + self.span

    def last_seen_step(self) -> int:
        """Return the last step before those that a question in this step looks back over."""
        now = self.presses
        if now.span > self.span:
            self.span = now.span
        return now.step - now.span

    def covers(self, event: InputEvent, frame: int) -> bool:
        """Tell whether an event that arrived in a frame can have shown in an answer so far."""
        if isinstance(event, TextTyped | KeyChanged) and (frame, event) in self.taken:
            return True
        if isinstance(event, TextTyped):
            return type(event) is TextTyped and frame in self.text_frames
        if isinstance(event, KeyChanged):
            is_listed = event.down and frame in self.pressed_frames
            return is_listed or not self.controls.isdisjoint(event.names)
        return True

    def is_typing(self, now: float) -> bool:
        """Tell whether the game reads text and does not steer by keys that an input method would swallow.

        Call it after each frame, with a time in seconds.
        """
        if now - self._looked_at >= _LOOK_SECONDS:
            self._looked_at = now
            if self.wants_text:
                self._text_read_at = now
            reads_text = now - self._text_read_at < _TEXT_SECONDS
            self._is_typing = reads_text and not any(map(self._types, self.polled))
            self.wants_text = False
            self.polled.clear()
        return self._is_typing

    def _types(self, control: Button | GamepadAxis | str) -> bool:
        if isinstance(control, str):
            plain = (binding for binding in self._actions[control].bindings if not binding.modifiers)
            return any(self._types(part) for binding in plain for part in binding.controls)
        return isinstance(control, Place) or control in US_PLACES
