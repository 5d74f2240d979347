"""What is physically held at this moment, and what that makes an action read."""

from collections.abc import Mapping
from typing import TypeAlias

from tickwright.core.math import hypot, total
from tickwright.input.binding import Binding
from tickwright.input.keys import EITHER_SIDE, Button, GamepadAxis, GamepadButton, Key
from tickwright.input.profile import Action

Chord: TypeAlias = tuple[Key, ...]
"""The modifiers of a binding."""

TRIGGERS = {
    GamepadAxis.LEFT_TRIGGER: GamepadButton.LEFT_TRIGGER,
    GamepadAxis.RIGHT_TRIGGER: GamepadButton.RIGHT_TRIGGER,
}


def is_pushed(amount: float, was_pushed: bool) -> bool:
    """Read an analogue value as a button. It lets go lower than it engages, so noise never presses twice."""
    return amount >= (0.4 if was_pushed else 0.5)


def _length(push: list[float]) -> float:
    return hypot(*push) if len(push) == 2 else abs(push[0])


def _clamp(value: float) -> float:
    return max(-1.0, min(1.0, value))


def _demands(chord: Chord) -> set[Key]:
    return {*chord, *(EITHER_SIDE.get(key, key) for key in chord)}


class Held:
    """The raw state of a set of devices: all of them for `Input`, one for a `Gamepad`."""

    def __init__(self) -> None:
        self.keys: dict[tuple[Button, ...], set[Chord]] = {}
        """Each held key or mouse button, by all its names, with its chords that lost to a closer one."""
        self.pads: dict[int, dict[GamepadButton | GamepadAxis, float]] = {}

    def is_down(self, button: Button | GamepadAxis, pad: int | None = None) -> bool:
        """Tell whether a button is held. A gamepad's counts on any pad, unless `pad` names one."""
        if isinstance(button, GamepadButton | GamepadAxis):
            return any(values.get(button) for values in self._pads(pad))
        return any(button in names for names in self.keys)

    def match(self, pressed: tuple[Button, ...], chords: Mapping[object, set[Chord]]) -> list[Button]:
        """After a press, turn off each chord that a longer one on its key beats. Return the keys affected.

        A chord stays off until its key is let go, so that lifting Shift first does not fire Ctrl+Z. A binding
        without modifiers can lose only as its own key goes down, so that Shift never ends a walk.
        """
        affected: list[Button] = []
        for names, lost in self.keys.items():
            met = [c for name in names for c in chords.get(name, ()) if all(map(self.is_down, c))]
            rivals = met if names == pressed else filter(None, met)
            if beaten := {c for c in rivals if any(_demands(c) < _demands(other) for other in met)}:
                lost |= beaten
                affected += names
        return affected

    def read(self, action: Action) -> tuple[float, float]:
        """Return an action's value: x alone for a button or an axis, and never longer than 1."""
        values = [self._read(binding) for binding in action.bindings]
        if action.kind == "button":
            # One direction of a stick is a button of its own: the other is the inverted binding.
            amounts = (
                x if binding.type == "gamepadAxis" else hypot(x, y)
                for binding, (x, y) in zip(action.bindings, values, strict=True)
            )
            return _clamp(max([0.0, *amounts])), 0.0
        x, y = _clamp(total(x for x, _ in values)), _clamp(total(y for _, y in values))
        length = max(hypot(x, y), 1.0)
        return x / length, y / length

    def _pads(self, pad: int | None) -> list[dict[GamepadButton | GamepadAxis, float]]:
        return [values for number, values in self.pads.items() if pad in (None, number)]

    def _read(self, binding: Binding) -> tuple[float, float]:
        if binding.type in ("gamepadAxis", "gamepadStick"):
            return self._read_analogue(binding)
        if binding.type in ("key", "mouse"):
            key, chord = binding.controls[0], binding.modifiers
            is_held = any(key in names and chord not in lost for names, lost in self.keys.items())
            return float(is_held and all(map(self.is_down, chord))), 0.0
        held = [float(self.is_down(control, binding.pad)) for control in binding.controls]
        if binding.type == "axis":
            return held[1] - held[0], 0.0
        if binding.type == "vector":
            return held[3] - held[2], held[1] - held[0]
        return held[0], 0.0

    def _read_analogue(self, binding: Binding) -> tuple[float, float]:
        """Read the pad that is pushed furthest."""
        axes = [control for control in binding.controls if isinstance(control, GamepadAxis)]
        pushes = [[values.get(axis, 0.0) for axis in axes] for values in self._pads(binding.pad)]
        push = max(pushes, key=_length, default=[0.0])
        length = _length(push)
        if length <= binding.dead_zone:
            return 0.0, 0.0
        amount = (min(length, 1.0) - binding.dead_zone) / (1 - binding.dead_zone)
        value = [part / length * amount for part in push]
        if binding.invert:
            value[-1] = -value[-1]
        return value[0], value[1] if len(value) > 1 else 0.0
