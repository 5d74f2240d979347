"""The state of keyboard, mouse and gamepads during one frame."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from tickwright.core.vec2 import Vec2, VecLike
from tickwright.fields.checks import to_fraction
from tickwright.input import events
from tickwright.input.action_map import ActionMap
from tickwright.input.binding import (
    MAX_GAMEPADS,
    PAD,
    Binding,
    BindingLike,
    parse_button,
    read_binding,
)
from tickwright.input.bursts import Bursts
from tickwright.input.controls import Controls, Gamepad
from tickwright.input.held import TRIGGERS, is_pushed
from tickwright.input.keys import Button, GamepadAxis, GamepadButton, Key, Place
from tickwright.input.last_device import LastDevice
from tickwright.input.layout import Layout, place_of
from tickwright.input.presses import Presses
from tickwright.input.profile import Action, ActionKind, InputProfile, make_action
from tickwright.input.prompts import Prompts
from tickwright.input.reads import Reads
from tickwright.input.rumble import Motors, Rumble
from tickwright.input.slots import DEVICES, Device, Direction, check_slot, control_at, slots_of, with_control


class Input(Controls):
    """Keyboard, mouse and all gamepads, as `game.input` or `self.input`. It is constant during a frame.

    An unknown action raises `ConfigError`, which suggests the nearest name.
    """

    def __init__(
        self,
        profile: InputProfile,
        to_screen: Callable[[Vec2], VecLike],
        to_world: Callable[[Vec2], VecLike],
        translate: Callable[[str], str] = str,
    ) -> None:
        self._map = ActionMap(profile, self._on_bound)
        super().__init__(Presses(), self._map.bound)
        self._translate = translate
        self._to_screen = to_screen
        self._to_world = to_world
        self._pointer = Vec2()
        self._focused = True
        self._pads: dict[int, Gamepad] = {}
        self._last = LastDevice(self._reads)
        self._rumble = Rumble()
        self._rebound: dict[str, None] = {}
        self._layout: Layout = {}
        self._bursts = Bursts(self._presses, self._reads)

    @property
    def pointer_window(self) -> Vec2:
        """The pointer in the window, in logical pixels from its top left corner."""
        return self._pointer

    @property
    def pointer_screen(self) -> Vec2:
        """The pointer in screen space: the view's units, in which a HUD is drawn."""
        return Vec2(*self._to_screen(self._pointer))

    @property
    def pointer_world(self) -> Vec2:
        """The pointer in the world, seen through the camera of `game.scene` that is under it."""
        return Vec2(*self._to_world(self._pointer))

    @property
    def wheel(self) -> Vec2:
        """How many notches the wheel has just turned: y is positive away from the player.

        Like a press, a turn shows in one frame and in one fixed step.
        """
        return self._bursts.read_wheel()

    @property
    def text(self) -> str:
        """The characters that were just typed. Like a press, each shows in one frame and one fixed step."""
        return self._bursts.read_text()

    @property
    def pressed(self) -> tuple[Button, ...]:
        """The keys and buttons that were just pressed, in order: for "press any key", and for rebinding."""
        return tuple(names[0] for names in self._bursts.read_presses())

    @property
    def pressed_by_place(self) -> tuple[Button, ...]:
        """Like `pressed`, with a `Place` for each key that has one: for rebinding movement."""
        return tuple(
            names[-1] if isinstance(names[-1], Place) else names[0] for names in self._bursts.read_presses()
        )

    @property
    def has_focus(self) -> bool:
        """Whether the window is in front."""
        return self._focused

    @property
    def gamepads(self) -> tuple[Gamepad, ...]:
        """The gamepads that are connected, by number."""
        return tuple(pad for _, pad in sorted(self._pads.items()) if pad.is_connected)

    def gamepad(self, number: int = 0) -> Gamepad:
        """Return one player's gamepad, from 0 to 15, whether or not it is connected."""
        if number not in self._pads:
            number = PAD.read(number, "The gamepad's number")
            self._pads.setdefault(number, Gamepad(number, self._presses, self._actions, self._rumble))
        return self._pads[number]

    @property
    def last_device(self) -> Device:
        """What the player used last, in a menu too: "gamepad", or "keyboard", which includes the mouse."""
        return "keyboard" if self._last.pad is None else "gamepad"

    @property
    def last_gamepad(self) -> Gamepad | None:
        """The gamepad that is in use while `last_device` is "gamepad", and otherwise None."""
        return None if self._last.pad is None else self.gamepad(self._last.pad)

    def rumble(self, strength: float | Motors = 1.0, duration: float = 0.2) -> None:
        """Shake the gamepad that is in use, as `Gamepad.rumble` does. One that lies idle stays still."""
        self._rumble.start(self._last.pad, strength, duration)

    def stop_rumble(self) -> None:
        """Make all gamepads still."""
        self._rumble.stop()

    @property
    def rumble_scale(self) -> float:
        """Multiplies every rumble, from 0 to 1. It is for the player's settings."""
        return self._rumble.scale

    @rumble_scale.setter
    def rumble_scale(self, scale: float) -> None:
        self._rumble.scale = to_fraction(scale, "rumble_scale")

    @property
    def actions(self) -> tuple[str, ...]:
        """The names of all actions."""
        return tuple(self._actions)

    def define(self, name: str, *bindings: BindingLike, kind: ActionKind | None = None) -> None:
        """Make an action, or replace one, as `input.json` would. `kind` follows from the bindings.

        It never undoes a player's rebinding, unless the action's kind changes.
        """
        self._map.define(name, make_action(name, kind, bindings))

    def bindings(self, name: str) -> tuple[Binding, ...]:
        """Return what drives an action now."""
        return self._action(name).bindings

    def label(self, binding: BindingLike) -> str:
        """Return a binding, or one key or button, as the player knows it: `Place.W` is "Z" on AZERTY.

        The layout arrives as input does, so ask where you draw, not while the scene is built.
        """
        if isinstance(binding, Key | Place):
            return self._prompts().of_control(binding)
        return self._prompts().of_binding(read_binding(binding, "label()"))

    def prompt(
        self, name: str, direction: Direction | None = None, *, device: Device | None = None, index: int = 0
    ) -> str:
        """Return what to tell a player to press for an action, or for one direction of it: "Left Shift".

        It is the first of the action's bindings on a `device`, or a later one by `index`, or "" for none.
        With no `device`, the bindings on `last_device` come first.
        """
        action = self._action(name)
        devices = [device] if device else sorted(DEVICES, key=lambda each: each != self.last_device)
        slots = [slot for each in devices for slot in slots_of(action, direction, each)][index:]
        if slots and direction is None:
            return self._prompts().of_binding(action.bindings[slots[0].binding])
        return self._prompts().of_control(control_at(action, slots[0])) if slots else ""

    def rebind_one(
        self, name: str, control: Button | str, direction: Direction | None = None, *, index: int = 0
    ) -> Binding:
        """Put a key or a button in the place of one binding of an action, or of one direction of it.

        That is the action's first binding on the same device, or a later one by `index`; a button action
        with none gains one. All others stay. Returns the new binding.
        """
        action, button = self._action(name), parse_button(control)
        check_slot(name, action, direction, None, index)
        place = place_of(button, self._layout) if isinstance(button, Key) else None
        changed, binding = with_control(action, button, place, direction, index)
        self.rebind(name, *changed.bindings)
        return binding

    def rebind(self, name: str, *bindings: BindingLike) -> None:
        """Replace all of an action's bindings, from the next frame on.

        A key that is already held does not press its new action, so the key that a player has just chosen
        does not also fire it.
        """
        self._map.bind({name: make_action(name, self._action(name).kind, bindings)})

    def reset_bindings(self) -> None:
        """Undo all rebinding."""
        self._map.reset()

    def export_bindings(self) -> dict[str, Any]:
        """Return what the player has changed, as plain data for `game.storage`."""
        return self._map.export_changes()

    def import_bindings(self, data: Mapping[str, Any]) -> None:
        """Rebind from what `export_bindings` gave. Bad data raises `ConfigError` and changes nothing.

        What the player left alone follows the game's present defaults, and so does an action whose kind has
        changed. A change to an action that the game does not have waits for `define`.
        """
        self._map.import_changes(data)

    def _prompts(self) -> Prompts:
        pad = self.last_gamepad or next(iter(self.gamepads), None)
        return Prompts(self._layout, pad.family if pad else "xbox", self._translate)

    def _action(self, name: str) -> Action:
        if name not in self._actions:
            raise self._unknown(name)
        return self._actions[name]

    def _on_bound(self, names: Iterable[str]) -> None:
        self._rebound.update(dict.fromkeys(names))
        for controls in (self, *self._pads.values()):
            controls._index(names)

    def _begin_frame(self, arrived: Iterable[events.InputEvent], stopped: bool) -> None:
        """Apply a frame's events. `stopped`: the game is paused, and this frame runs no step."""
        now = self._presses
        now.frame += 1
        now.in_step = False
        if stopped != now.stopped:
            now.set_stopped(stopped)
            if stopped:
                self._rumble.stop()
        if self._rebound:
            for controls in (self, *self._pads.values()):
                for name in self._rebound:
                    controls._update_action(name, may_press=False)
            self._rebound.clear()
        for event in arrived:
            self._apply(event)

    def _apply(self, event: events.InputEvent) -> None:
        match event:
            case events.PointerMoved(x, y) if math.isfinite(x + y):
                self._pointer = Vec2(x, y)
            case events.KeyChanged(_, down):
                self._set_key(event.names, down)
            case events.MouseButtonChanged(button, down):
                self._set_key((button,), down)
            case events.GamepadAxisMoved(pad, axis, value) if math.isfinite(value):
                self._set_pad(pad, axis, max(-1.0, min(1.0, value)))
            case events.GamepadButtonChanged(pad, button, down):
                self._set_pad(pad, button, float(down))
            case events.WheelTurned(x, y) if math.isfinite(x + y):
                self._bursts.of_this_frame().wheel += (x, y)
            case events.TextTyped(text):
                self._bursts.of_this_frame().text += text
            case events.LayoutChanged(labels):
                self._layout = labels
            case events.GamepadConnected(pad, name, family) if 0 <= pad < MAX_GAMEPADS:
                gamepad = self.gamepad(pad)
                gamepad._connected, gamepad._name, gamepad._family = True, name, family
            case events.GamepadDisconnected(pad) if pad in self._pads:
                gamepad = self._pads[pad]
                gamepad._connected, gamepad._name, gamepad._family = False, "", "xbox"
                self._rumble.stop(pad)
                gamepad._release_pad(pad)
                self._release_pad(pad)
            case events.FocusChanged(focused):
                self._focused = self._rumble.has_focus = focused
                if not focused:
                    self._rumble.stop()
                    self._release_all()

    def _set_key(self, names: tuple[Button, ...], down: bool) -> None:
        held = self._held.keys
        if down == (names in held):
            return
        if down:
            held[names] = set()
            self._bursts.of_this_frame().buttons.append(names)
            self._update([*names, *self._held.match(names, self._map.chords())])
        else:
            del held[names]
            self._update(names)

    def _set_pad(self, pad: int, control: GamepadButton | GamepadAxis, value: float) -> None:
        # A gamepad reports to every program, whichever has the focus.
        if not (self._focused and 0 <= pad < MAX_GAMEPADS):
            return
        gamepad = self.gamepad(pad)
        gamepad._connected = True
        values = gamepad._held.pads[pad] = self._held.pads.setdefault(pad, {})
        changes = {control: value}
        if isinstance(control, GamepadAxis) and (trigger := TRIGGERS.get(control)):
            changes[trigger] = float(is_pushed(value, bool(values.get(trigger))))
        for changed, amount in changes.items():
            if isinstance(changed, GamepadButton) and amount and not values.get(changed):
                self._bursts.of_this_frame().buttons.append((changed,))
        values.update(changes)
        gamepad._update(changes)
        self._update(changes)

    def _release_all(self) -> None:
        """Let go of everything at once: one by one, two opposed keys would press their axis on the way."""
        held = self._held
        released = [control for group in (*held.keys, *held.pads.values()) for control in group]
        held.keys.clear()
        held.pads.clear()
        self._update(released)
        for number, gamepad in self._pads.items():
            gamepad._release_pad(number)


def reads_of(input: Input) -> Reads:
    """Return what game code has read of the keyboard. It is for hosts, and no part of what games see."""
    return input._reads


def last_device_of(input: Input) -> LastDevice:
    """Return what the loop shows each event to, before the widgets can take it."""
    return input._last


def rumble_of(input: Input) -> Rumble:
    """Return how the gamepads are meant to shake, which the loop advances and a host passes on."""
    return input._rumble


def presses_of(input: Input) -> Presses:
    """Return the count of frames and steps, which the loop advances."""
    return input._presses


apply_events = Input._begin_frame
action_of = Input._action
"""Return an action as it is bound now, or raise `ConfigError` with the nearest name."""
unknown_control = Input._unknown
