"""Sensors of what the player does."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from tickwright.gui.signals import Signals, widget_on
from tickwright.input.directions import is_held
from tickwright.input.keys import Button, Key, MouseButton
from tickwright.input.layout import US_PLACES
from tickwright.logic.brick import Sensor
from tickwright.logic.picking import is_under_pointer
from tickwright.logic.wiring import Probe, Wiring
from tickwright.world.entity import world_of


def _is_down(wiring: Wiring, probe: Probe, control: Button | str) -> bool:
    input = wiring.runner.input
    if input.was_pressed(control):
        probe.events = [None]
        return True
    probe.is_left_over = True
    return input.is_down(control)


@dataclass(frozen=True)
class Keyboard(Sensor):
    """On while a key is held. With no key, on in each tick in which any key is pressed.

    With `by_place` it is the key that lies where a US keyboard has `key`, whatever is printed on it.
    """

    key: Key | str | None = None
    by_place: bool = False

    def _button(self) -> tuple[Button | str, str] | None:
        if self.by_place and self.key in US_PLACES:
            return US_PLACES[Key(self.key)], "any"
        return None if self.key is None else (self.key, "any")

    def sense(self, wiring: Wiring, probe: Probe) -> bool:
        if button := self._button():
            return _is_down(wiring, probe, button[0])
        if any(isinstance(button, Key) for button in wiring.runner.input.pressed):
            probe.events = [None]
        return bool(probe.events)


@dataclass(frozen=True)
class Action(Sensor):
    """On while an input action is held. For an axis, left and up are negative."""

    action: str
    direction: Literal["any", "left", "right", "up", "down"] = "any"

    def _button(self) -> tuple[str, str]:
        return self.action, self.direction

    def sense(self, wiring: Wiring, probe: Probe) -> bool:
        if self.direction == "any":
            return _is_down(wiring, probe, self.action)
        probe.is_left_over = not wiring.runner.input.was_pressed(self.action)
        return is_held(wiring.runner.input, self.action, self.direction)


@dataclass(frozen=True)
class Mouse(Sensor):
    """On while a button is held, or in a tick in which the wheel turns or the pointer moves.

    With `over`, only while the pointer is on the entity's collider, or on its sprite if it has none.
    """

    event: Literal["left", "right", "middle", "wheel_up", "wheel_down", "move", "hover"] = "left"
    over: bool = False

    def _button(self) -> tuple[Button, str] | None:
        return (MouseButton[self.event.upper()], "any") if self.event in ("left", "right", "middle") else None

    def sense(self, wiring: Wiring, probe: Probe) -> bool:
        input = wiring.runner.input
        if self.event == "hover":
            return is_under_pointer(wiring.entity)
        if button := self._button():
            sensed = _is_down(wiring, probe, button[0])
        else:
            if self.event == "move":
                sensed = probe.memory not in (None, input.pointer_window)
                probe.memory = input.pointer_window
            else:
                sensed = input.wheel.y > 0 if self.event == "wheel_up" else input.wheel.y < 0
            probe.events = [None] * sensed
        if self.over and sensed:
            # A press counts where it was made: dragging onto the entity is no click.
            if button:
                probe.memory = bool(probe.events or probe.memory) and is_under_pointer(wiring.entity)
                return bool(probe.memory)
            return is_under_pointer(wiring.entity)
        return sensed


@dataclass(frozen=True)
class Widget(Sensor, needs="Widget"):
    """Sends a pulse when the player works a widget, or with "focus" is on while that has the focus.

    The widget is its own entity's, or that of an entity named `target`, which is the rule's "@other".
    """

    event: Literal["click", "change", "submit", "back", "focus"] = "click"
    target: str = ""

    def sense(self, wiring: Wiring, probe: Probe) -> bool:
        entities = wiring.targets(self.target)
        if self.event == "focus":
            probe.other = next((each for each in entities if widget_on(each).has_focus), None)
            return probe.other is not None
        signals = world_of(wiring.entity).subsystem(Signals)
        probe.events = [each for each in entities for _ in range(signals.count(widget_on(each), self.event))]
        return bool(probe.events)
