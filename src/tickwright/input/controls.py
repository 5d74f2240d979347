"""The questions that can be asked of all devices together, or of one gamepad."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Mapping
from typing import NoReturn

from tickwright.core.errors import ConfigError, suggest
from tickwright.core.sealed import Sealed
from tickwright.core.vec2 import Vec2
from tickwright.fields.kinds import show
from tickwright.input.binding import Binding, parse_key
from tickwright.input.events import Family
from tickwright.input.held import Held, is_pushed
from tickwright.input.keys import Button, GamepadAxis, GamepadButton, Key, MouseButton, Place
from tickwright.input.presses import Presses, Switch
from tickwright.input.profile import Action
from tickwright.input.reads import Reads
from tickwright.input.rumble import Motors, Rumble

_BUTTONS: tuple[Button, ...] = (*Key, *Place, *MouseButton, *GamepadButton)
_AXES = {axis: Action("axis", (Binding.gamepad_axis(axis),)) for axis in GamepadAxis}


class Controls(Sealed):
    """Buttons and actions as a set of devices drives them. Answers are constant during a frame."""

    def __init__(self, presses: Presses, actions: Mapping[str, Action]) -> None:
        self._presses = presses
        self._actions = actions
        self._held = Held()
        self._reads = Reads(presses, actions)
        self._switches: dict[Button | str, Switch] = {button: Switch() for button in _BUTTONS}
        self._axes: dict[str | GamepadAxis, float] = dict.fromkeys(_AXES, 0.0)
        self._vectors: dict[str, Vec2] = {}
        self._driven_by: dict[Button | GamepadAxis, dict[str, None]] = {}
        self._index(actions)

    def is_down(self, control: Button | str) -> bool:
        """Tell whether a key, button or action is held. A stick holds an action from half way out."""
        switch = self._switches.get(control) or self._refuse(control)
        self._reads.controls.add(control)
        self._reads.polled.add(control)
        return switch.down

    def was_pressed(self, control: Button | str) -> bool:
        """Tell whether a key, button or action has just gone down.

        Outside fixed steps that is true for one frame. Inside them it is true in exactly one step, the
        first after the press, or at the next run of a script that skips ticks. A press made while the game
        is paused never reaches a step.
        """
        switch = self._switches.get(control) or self._refuse(control)
        self._reads.controls.add(control)
        now = self._presses
        if now.in_step:
            return switch.pressed_step > self._reads.last_seen_step()
        return switch.pressed_frame == now.frame

    def was_released(self, control: Button | str) -> bool:
        """Tell whether a key, button or action has just gone up, by the same rules as `was_pressed`."""
        switch = self._switches.get(control) or self._refuse(control)
        self._reads.controls.add(control)
        now = self._presses
        if now.in_step:
            return switch.released_step > self._reads.last_seen_step()
        return switch.released_frame == now.frame

    def axis(self, name: str | GamepadAxis) -> float:
        """Return an axis action's value, from -1 to 1, or a button action's, from 0 to 1."""
        try:
            value = self._axes[name]
        except KeyError:
            raise self._not_of_kind(name, "axis") from None
        self._reads.polled.add(name)
        return value

    def vector(self, name: str) -> Vec2:
        """Return a vector action's value. Up is -y, and no direction is longer than 1."""
        try:
            value = self._vectors[name]
        except KeyError:
            raise self._not_of_kind(name, "vector") from None
        self._reads.polled.add(name)
        return value

    def _refuse(self, control: object) -> NoReturn:
        raise self._unknown(control)

    def _unknown(self, name: object) -> ConfigError:
        if not isinstance(name, str):
            return ConfigError(f"{show(name)} is not a key, a button or the name of an action.")
        hint = suggest(name, self._actions)
        with contextlib.suppress(ConfigError):
            hint += f" For the key, write tw.{parse_key(name)!r}."
        hint = hint or " Actions come from config/input.json or from input.define()."
        return ConfigError(f"There is no action {name!r}.{hint}")

    def _not_of_kind(self, name: object, asked: str) -> ConfigError:
        if not isinstance(name, str):
            return ConfigError(f"{asked}() takes the name of an action, not {show(name)}.")
        if name not in self._actions:
            return self._unknown(name)
        kind = self._actions[name].kind
        method = "is_down" if kind == "button" else kind
        return ConfigError(f"The action {name!r} is of the kind {kind!r}: use {method}(), not {asked}().")

    def _index(self, changed: Iterable[str]) -> None:
        """Make room for new actions, and note which controls drive which."""
        for name in changed:
            self._switches.setdefault(name, Switch())
            if self._actions[name].kind == "vector":
                self._axes.pop(name, None)
                self._vectors.setdefault(name, Vec2())
            else:
                self._vectors.pop(name, None)
                self._axes.setdefault(name, 0.0)
            for names in self._driven_by.values():
                names.pop(name, None)
            for binding in self._actions[name].bindings:
                for control in (*binding.controls, *binding.modifiers):
                    self._driven_by.setdefault(control, {})[name] = None
                    self._reads.controls.add(control)

    def _update(self, changed: Iterable[Button | GamepadAxis]) -> None:
        """Bring controls that have changed together, and the actions that they drive, up to date."""
        names: dict[str, None] = {}
        for control in changed:
            if isinstance(control, GamepadAxis):
                self._axes[control] = self._held.read(_AXES[control])[0]
            elif self._switches[control].down != self._held.is_down(control):
                self._presses.flip(self._switches[control])
            names.update(self._driven_by.get(control, ()))
        for name in names:
            self._update_action(name)

    def _update_action(self, name: str, *, may_press: bool = True) -> None:
        action, switch = self._actions[name], self._switches[name]
        value = Vec2(*self._held.read(action))
        if action.kind == "vector":
            self._vectors[name] = value
        else:
            self._axes[name] = value.x
        down = is_pushed(value.length, switch.down)
        if down and not may_press:
            switch.down = True
        elif down != switch.down:
            self._presses.flip(switch)

    def _release_pad(self, pad: int) -> None:
        self._update(self._held.pads.pop(pad, ()))


class Gamepad(Controls):
    """One player's gamepad: the questions of `Input`, answered from this pad alone.

    It stands for a number, so it can be kept while pads come and go. Unplugged, it holds nothing.
    """

    def __init__(self, number: int, presses: Presses, actions: Mapping[str, Action], rumble: Rumble) -> None:
        super().__init__(presses, actions)
        self._number = number
        self._rumble = rumble
        self._name = ""
        self._family: Family = "xbox"
        self._connected = False

    @property
    def number(self) -> int:
        """Which pad this is, from 0. A pad that is plugged in takes the lowest free number."""
        return self._number

    @property
    def name(self) -> str:
        """What the device calls itself, or "" when none is connected."""
        return self._name

    @property
    def family(self) -> Family:
        """Whose names its buttons carry: "playstation", "nintendo", or for all others "xbox"."""
        return self._family

    @property
    def is_connected(self) -> bool:
        """Whether a pad has this number now."""
        return self._connected

    def rumble(self, strength: float | Motors = 1.0, duration: float = 0.2) -> None:
        """Shake it for some real seconds. `strength` is from 0 to 1, or (heavy, light) for its two motors."""
        self._rumble.start(self._number if self._connected else None, strength, duration)

    def stop_rumble(self) -> None:
        """Make it still."""
        self._rumble.stop(self._number)

    def __repr__(self) -> str:
        return f"<Gamepad {self._number}: {repr(self._name) if self._connected else 'not connected'}>"
