"""Sensors: what a rule looks at."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from tickwright.core.vec2 import Vec2, VecLike
from tickwright.gui.signals import Signals, widget_on
from tickwright.input.input import action_of
from tickwright.input.keys import Button, Key, MouseButton
from tickwright.input.layout import US_PLACES
from tickwright.logic.brick import Sensor
from tickwright.logic.expression import COMPARISONS
from tickwright.logic.picking import is_under_pointer
from tickwright.logic.wiring import Probe, Wiring
from tickwright.world.entity import row_of, world_of

__all__ = [
    "Action",
    "Always",
    "Collision",
    "Delay",
    "Keyboard",
    "Message",
    "Mouse",
    "Near",
    "Property",
    "Random",
    "Ray",
    "Sensor",
    "Widget",
]

_DIRECTIONS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_PUSHED = 0.35  # under the 0.707 that each half of a diagonal has
_FARTHEST = 1e9


def _button(wiring: Wiring, probe: Probe, control: Button | str) -> bool:
    input = wiring.runner.input
    if input.was_pressed(control):
        probe.events = [None]
        return True
    probe.is_left_over = True
    return input.is_down(control)


@dataclass(frozen=True)
class Always(Sensor):
    """Always on: its rule fires once on becoming live, and with `pulse` on every tick."""

    def sense(self, wiring: Wiring, probe: Probe) -> bool:
        return True


@dataclass(frozen=True)
class Delay(Sensor):
    """Turns on in the rule's `ticks`th tick, for `duration` ticks (0: for good).

    With `repeat` it does so every `ticks` ticks, and a `duration` of 0 is one tick.
    """

    ticks: int = 60
    duration: int = 0
    repeat: bool = False

    def check(self) -> None:
        if self.ticks < 1 or self.duration < 0:
            raise ValueError("a delay's ticks are 1 or more, and its duration is 0 or more")

    def sense(self, wiring: Wiring, probe: Probe) -> bool:
        since = wiring.age + 1 - self.ticks
        if since < 0:
            return False
        if not self.repeat:
            return not self.duration or since < self.duration
        if since % self.ticks == 0:
            probe.events = [None]
        return since % self.ticks < max(self.duration, 1)


@dataclass(frozen=True)
class Keyboard(Sensor):
    """On while a key is held. With no key, on in each tick in which any key is pressed.

    With `by_place` it is the key that lies where a US keyboard has `key`, whatever is printed on it.
    """

    key: Key | str | None = None
    by_place: bool = False

    def sense(self, wiring: Wiring, probe: Probe) -> bool:
        if self.by_place and self.key in US_PLACES:
            return _button(wiring, probe, US_PLACES[Key(self.key)])
        if self.key is not None:
            return _button(wiring, probe, self.key)
        if any(isinstance(button, Key) for button in wiring.runner.input.pressed):
            probe.events = [None]
        return bool(probe.events)


@dataclass(frozen=True)
class Action(Sensor):
    """On while an input action is held. For an axis, left and up are negative."""

    action: str
    direction: Literal["any", "left", "right", "up", "down"] = "any"

    def sense(self, wiring: Wiring, probe: Probe) -> bool:
        if self.direction == "any":
            return _button(wiring, probe, self.action)
        input, (x, y) = wiring.runner.input, _DIRECTIONS[self.direction]
        probe.is_left_over = not input.was_pressed(self.action)
        if action_of(input, self.action).kind == "vector":
            return input.vector(self.action).dot((x, y)) > _PUSHED
        return input.axis(self.action) * (x + y) > _PUSHED


@dataclass(frozen=True)
class Mouse(Sensor):
    """On while a button is held, or in a tick in which the wheel turns or the pointer moves.

    With `over`, only while the pointer is on the entity's collider, or on its sprite if it has none.
    """

    event: Literal["left", "right", "middle", "wheel_up", "wheel_down", "move", "hover"] = "left"
    over: bool = False

    def sense(self, wiring: Wiring, probe: Probe) -> bool:
        input = wiring.runner.input
        if self.event == "hover":
            return is_under_pointer(wiring.entity)
        if self.event in ("left", "right", "middle"):
            sensed = _button(wiring, probe, MouseButton[self.event.upper()])
        else:
            if self.event == "move":
                sensed = probe.memory not in (None, input.pointer_window)
                probe.memory = input.pointer_window
            else:
                sensed = input.wheel.y > 0 if self.event == "wheel_up" else input.wheel.y < 0
            probe.events = [None] * sensed
        if self.over and sensed:
            # A press counts where it was made: dragging onto the entity is no click.
            if self.event in ("left", "right", "middle"):
                probe.memory = bool(probe.events or probe.memory) and is_under_pointer(wiring.entity)
                return bool(probe.memory)
            return is_under_pointer(wiring.entity)
        return sensed


@dataclass(frozen=True)
class Collision(Sensor):
    """On while its colliders touch an entity that has this `name` and this `property`, where given.

    It sends a pulse for each entity that it begins to touch, and that entity is the rule's "@other".
    """

    name: str = ""
    property: str = ""

    def sense(self, wiring: Wiring, probe: Probe) -> bool:
        runner = wiring.runner
        touched = [e for e in runner.touching(wiring.entity) if runner.matches(e, self.name, self.property)]
        before = frozenset(probe.memory or ())
        probe.events = [entity for entity in touched if entity.id not in before]
        probe.memory = tuple([entity.id for entity in touched])
        probe.other = touched[0] if touched else None
        return bool(touched)


@dataclass(frozen=True)
class Near(Sensor):
    """On while another entity with this `name` and this `property` is within `distance` pixels.

    Once on, it stays on up to `reset_distance`, so that it does not flicker at the edge.
    """

    distance: float = 100.0
    name: str = ""
    property: str = ""
    reset_distance: float = 0.0

    def check(self) -> None:
        if not (0 <= self.distance <= _FARTHEST and 0 <= self.reset_distance <= _FARTHEST):
            raise ValueError(f"a distance is from 0 to {_FARTHEST:g}")

    def sense(self, wiring: Wiring, probe: Probe) -> bool:
        reach = max(self.distance, self.reset_distance) if probe.memory else self.distance
        probe.other = wiring.runner.near(wiring.entity, reach, self.name, self.property)
        probe.memory = probe.other is not None
        return probe.other is not None


@dataclass(frozen=True)
class Ray(Sensor):
    """On while the first solid thing along `direction`, within `distance`, has this `name` and `property`.

    With `local` the ray turns with the entity. With `x_ray` it passes through what does not match.
    """

    direction: VecLike = (1.0, 0.0)
    distance: float = 100.0
    name: str = ""
    property: str = ""
    local: bool = True
    x_ray: bool = False

    def check(self) -> None:
        if not Vec2(*self.direction).length or not 0 < self.distance <= _FARTHEST:
            raise ValueError(
                f"a ray needs a direction other than [0, 0] and a distance above 0, up to {_FARTHEST:g}"
            )

    def sense(self, wiring: Wiring, probe: Probe) -> bool:
        entity, runner = wiring.entity, wiring.runner
        start, rotation, _ = world_of(entity).poses.of_row(row_of(entity), interpolated=False)
        end = start + Vec2(*self.direction).normalized().rotated(rotation * self.local) * self.distance
        hits = runner.scene.physics.raycast_all(start, end, ignore=entity)
        seen = (hit.entity for hit in (hits if self.x_ray else hits[:1]))
        probe.other = next((other for other in seen if runner.matches(other, self.name, self.property)), None)
        return probe.other is not None


@dataclass(frozen=True)
class Property(Sensor):
    """On while a property passes a test, or with "changed" in each tick in which it differs from the last.

    "score" is the entity's own property, and "game.score" that of the entity named "game".
    """

    property: str
    test: Literal["==", "!=", "<", "<=", ">", ">=", "changed"] = "=="
    value: bool | int | float | str = True

    def sense(self, wiring: Wiring, probe: Probe) -> bool:
        owner, _, name = self.property.rpartition(".")
        value = wiring.value(owner, name)
        if self.test != "changed":
            if isinstance(value, str) != isinstance(self.value, str):
                raise TypeError(
                    f"{self.property} is {value!r:.40}, and only one of it and {self.value!r} is text"
                )
            return bool(COMPARISONS[self.test](value, self.value))
        changed = probe.memory is not None and probe.memory != value
        probe.memory = value
        probe.events = [None] * changed
        return changed


@dataclass(frozen=True)
class Message(Sensor):
    """Sends a pulse for each message with this subject ("": any), in the tick after it was sent.

    The sender is the rule's "@other".
    """

    subject: str = ""

    def sense(self, wiring: Wiring, probe: Probe) -> bool:
        probe.events = wiring.runner.mail.senders(self.subject, wiring.entity.name)
        return bool(probe.events)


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


@dataclass(frozen=True)
class Random(Sensor):
    """Draws once every `skipped_ticks` + 1 ticks, and with this `chance` is on for that tick."""

    chance: float = 0.5

    def check(self) -> None:
        if not 0 <= self.chance <= 1:
            raise ValueError(f"a chance is from 0 to 1, not {self.chance:g}")

    def sense(self, wiring: Wiring, probe: Probe) -> bool:
        if wiring.age % (wiring.skipped_ticks(self) + 1) or wiring.runner.random.random() >= self.chance:
            return False
        probe.events = [None]
        return True
