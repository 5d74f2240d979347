"""What is physically held at this moment, and what that makes an action read."""

import math

from tickwright.input.binding import Binding
from tickwright.input.keys import MODIFIER_SIDES, Button, GamepadAxis, GamepadButton, Key, MouseButton
from tickwright.input.profile import Action

TRIGGERS = {
    GamepadAxis.LEFT_TRIGGER: GamepadButton.LEFT_TRIGGER,
    GamepadAxis.RIGHT_TRIGGER: GamepadButton.RIGHT_TRIGGER,
}


def is_pushed(amount: float, was_pushed: bool) -> bool:
    """Read an analogue value as a button. It lets go lower than it engages, so noise never presses twice."""
    return amount >= (0.4 if was_pushed else 0.5)


def _clamp(value: float) -> float:
    return max(-1.0, min(1.0, value))


class Held:
    """The raw state of a set of devices: all of them for `Input`, one for a `Gamepad`."""

    def __init__(self) -> None:
        self.keys: dict[Key | MouseButton, None] = {}
        self.pads: dict[int, dict[GamepadButton | GamepadAxis, float]] = {}

    def is_down(self, button: Button | GamepadAxis, pad: int | None = None) -> bool:
        """Tell whether a button is held. A gamepad's counts on any pad, unless `pad` names one."""
        if isinstance(button, GamepadButton | GamepadAxis):
            return any(values.get(button) for values in self._pads(pad))
        if isinstance(button, Key) and button in MODIFIER_SIDES:
            return any(key in self.keys for key in (button, *MODIFIER_SIDES[button]))
        return button in self.keys

    def read(self, action: Action) -> tuple[float, float]:
        """Return an action's value: x alone for a button or an axis, and never longer than 1."""
        values = [self._read(binding) for binding in action.bindings]
        if action.kind == "button":
            # One direction of a stick is a button of its own: the other is the inverted binding.
            amounts = (
                x if binding.type == "gamepadAxis" else math.hypot(x, y)
                for binding, (x, y) in zip(action.bindings, values, strict=True)
            )
            return _clamp(max([0.0, *amounts])), 0.0
        x, y = _clamp(sum((x for x, _ in values), 0.0)), _clamp(sum((y for _, y in values), 0.0))
        length = max(math.hypot(x, y), 1.0)
        return x / length, y / length

    def _pads(self, pad: int | None) -> list[dict[GamepadButton | GamepadAxis, float]]:
        return [values for number, values in self.pads.items() if pad in (None, number)]

    def _read(self, binding: Binding) -> tuple[float, float]:
        if binding.type in ("gamepadAxis", "gamepadStick"):
            return self._read_analogue(binding)
        held = [float(self.is_down(control, binding.pad)) for control in binding.controls]
        if binding.type == "axis":
            return held[1] - held[0], 0.0
        if binding.type == "vector":
            return held[3] - held[2], held[1] - held[0]
        return (held[0] if all(map(self.is_down, binding.modifiers)) else 0.0), 0.0

    def _read_analogue(self, binding: Binding) -> tuple[float, float]:
        """Read the pad that is pushed furthest."""
        axes = [control for control in binding.controls if isinstance(control, GamepadAxis)]
        pushes = [[values.get(axis, 0.0) for axis in axes] for values in self._pads(binding.pad)]
        push = max(pushes, key=lambda push: math.hypot(*push), default=[0.0])
        length = math.hypot(*push)
        if length <= binding.dead_zone:
            return 0.0, 0.0
        amount = (min(length, 1.0) - binding.dead_zone) / (1 - binding.dead_zone)
        value = [part / length * amount for part in push]
        if binding.invert:
            value[-1] = -value[-1]
        return value[0], value[1] if len(value) > 1 else 0.0
