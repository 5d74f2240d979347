"""Gamepads, through SDL's game controller layer, which gives every model the same buttons."""

from __future__ import annotations

import contextlib
import ctypes.util
import itertools
import os
import sys
import warnings
from collections.abc import Mapping
from typing import Any, ClassVar

from tickwright.core.faults import logger
from tickwright.input.binding import MAX_GAMEPADS
from tickwright.input.events import (
    Family,
    GamepadAxisMoved,
    GamepadButtonChanged,
    GamepadConnected,
    GamepadDisconnected,
    InputEvent,
)
from tickwright.input.keys import GamepadAxis, GamepadButton
from tickwright.input.rumble import Motors

RUMBLE_MILLISECONDS = 250
"""How long a motor runs unless it is told again. So a game that hangs, or that a tool holds, goes still."""

# Both enums are in SDL's order. SDL has no trigger buttons: `Input` derives those from the axes.
_AXES = tuple(GamepadAxis)
_BUTTONS = tuple(GamepadButton)[:-2]
_STICKS = _AXES[:4]


def _import_bundled_sdl() -> None:
    """Import PySDL2 without its search for the system's SDL, which it makes even when it has its own.

    On Linux that search runs the C compiler several times, and Ctrl+C then leaves the compiler's files.
    """
    search = ctypes.util.find_library
    ctypes.util.find_library = lambda name: None if name.startswith("SDL2") else search(name)
    try:
        import sdl2  # noqa: F401
    finally:
        ctypes.util.find_library = search
        if "sdl2.dll" in sys.modules:  # it has kept the function, for SDL's other libraries
            vars(sys.modules["sdl2.dll"])["find_library"] = search


def start_sdl() -> Any:
    """Start SDL's gamepad support, and nothing else of SDL. Returns the module."""
    # SDL would otherwise take Ctrl+C for itself.
    os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # it announces which binaries it uses
        with contextlib.suppress(ImportError):  # the next import then searches the system
            _import_bundled_sdl()
        import sdl2
    sdl2.SDL_SetHint(b"SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", b"1")  # the window is Qt's, not SDL's
    sdl2.SDL_SetHint(b"SDL_GAMECONTROLLER_USE_BUTTON_LABELS", b"0")  # A is the lowest button on every pad
    if sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_GAMECONTROLLER) != 0:
        raise OSError(sdl2.SDL_GetError().decode(errors="replace"))
    return sdl2


class Gamepads:
    """Turns the machine's gamepads into input events. Make, poll and close it on the UI thread.

    Pads that are already plugged in are announced by the first `poll`. Where SDL cannot start there are
    simply no gamepads.
    """

    # SDL has one event queue in a process, and each window needs all of it.
    _listening: ClassVar[list[Gamepads]] = []

    def __init__(self) -> None:
        self._pads: dict[int, tuple[int, Any]] = {}  # SDL's id: our number, SDL's handle
        self._events: list[InputEvent] = []
        self._shaking: set[int] = set()
        self._unmapped: set[str] = set()
        self._sdl: Any = None
        try:
            self._sdl = start_sdl()
        except Exception as error:
            logger.info("There are no gamepads, as SDL cannot start: %s", error)
            return
        self._event = self._sdl.SDL_Event()
        self._listening.append(self)
        self._connect_new()

    def poll(self) -> list[InputEvent]:
        """Return what has happened since the last call, in order. Never waits."""
        if self._sdl is None:
            return []
        while self._sdl.SDL_PollEvent(self._event):
            for listener in self._listening:
                listener._handle(self._event)
        events, self._events = self._events, []
        return events

    def rumble(self, motors: Mapping[int, Motors]) -> None:
        """Run these pads' motors for a moment, and stop the others'. A pad that has none ignores it."""
        for pad, handle in self._pads.values():
            if pad in motors or pad in self._shaking:
                heavy, light = (round(speed * 0xFFFF) for speed in motors.get(pad, (0, 0)))
                self._sdl.SDL_GameControllerRumble(handle, heavy, light, RUMBLE_MILLISECONDS)
        self._shaking = set(motors)

    def close(self) -> None:
        """Let go of the devices. Closing twice does nothing."""
        self.rumble({})
        sdl, self._sdl = self._sdl, None
        if sdl is not None:
            self._listening.remove(self)
            while self._pads:
                sdl.SDL_GameControllerClose(self._pads.popitem()[1][1])
            sdl.SDL_QuitSubSystem(sdl.SDL_INIT_GAMECONTROLLER)

    def _handle(self, event: Any) -> None:
        sdl, kind = self._sdl, event.type
        if kind == sdl.SDL_CONTROLLERAXISMOTION and event.caxis.which in self._pads:
            self._move(self._pads[event.caxis.which][0], _AXES[event.caxis.axis], event.caxis.value)
        elif kind in (sdl.SDL_CONTROLLERBUTTONDOWN, sdl.SDL_CONTROLLERBUTTONUP):
            with contextlib.suppress(LookupError):  # a paddle or a touchpad, or a pad that is gone
                pad, button = self._pads[event.cbutton.which][0], _BUTTONS[event.cbutton.button]
                self._events.append(GamepadButtonChanged(pad, button, bool(event.cbutton.state)))
        elif kind in (sdl.SDL_JOYDEVICEADDED, sdl.SDL_CONTROLLERDEVICEADDED):
            self._connect_new()
        elif kind == sdl.SDL_CONTROLLERDEVICEREMOVED and event.cdevice.which in self._pads:
            pad, handle = self._pads.pop(event.cdevice.which)
            sdl.SDL_GameControllerClose(handle)
            self._events.append(GamepadDisconnected(pad))

    def _move(self, pad: int, axis: GamepadAxis, raw: int) -> None:
        """Report an axis. Of a stick's run of moves only the last counts; a trigger's may hold a press."""
        moved = GamepadAxisMoved(pad, axis, round(max(raw / 32767, -1.0), 3))
        if axis in _STICKS:
            for index in range(len(self._events) - 1, -1, -1):
                earlier = self._events[index]
                if not isinstance(earlier, GamepadAxisMoved):
                    break
                if (earlier.pad, earlier.axis) == (pad, axis):
                    self._events[index] = moved
                    return
        self._events.append(moved)

    def _connect_new(self) -> None:
        sdl = self._sdl
        for index in range(sdl.SDL_NumJoysticks()):
            identity = sdl.SDL_JoystickGetDeviceInstanceID(index)
            if identity in self._pads or len(self._pads) == MAX_GAMEPADS:
                continue
            if not sdl.SDL_IsGameController(index):
                self._explain_unmapped(index)
            elif handle := sdl.SDL_GameControllerOpen(index):
                taken = [pad for pad, _ in self._pads.values()]
                pad = next(number for number in itertools.count() if number not in taken)
                self._pads[identity] = (pad, handle)
                name = sdl.SDL_GameControllerName(handle) or b""
                self._events.append(
                    GamepadConnected(pad, name.decode(errors="replace"), self._family(handle))
                )

    def _family(self, handle: Any) -> Family:
        sdl = self._sdl
        kind = sdl.SDL_GameControllerGetType(handle)
        if kind in (sdl.SDL_CONTROLLER_TYPE_PS3, sdl.SDL_CONTROLLER_TYPE_PS4, sdl.SDL_CONTROLLER_TYPE_PS5):
            return "playstation"
        switch = (
            sdl.SDL_CONTROLLER_TYPE_NINTENDO_SWITCH_PRO,
            sdl.SDL_CONTROLLER_TYPE_NINTENDO_SWITCH_JOYCON_PAIR,
        )
        return "nintendo" if kind in switch else "xbox"

    def _explain_unmapped(self, index: int) -> None:
        """Say how to make a device work, once for each model."""
        guid = bytes(self._sdl.SDL_JoystickGetDeviceGUID(index).data).hex()
        if guid not in self._unmapped:
            self._unmapped.add(guid)
            logger.warning(
                "The gamepad %r is ignored, because SDL has no mapping for it. To add one, find its line "
                "(its GUID is %s) at https://github.com/mdqinc/SDL_GameControllerDB, or make one with a tool "
                "listed there. Put that line in the environment variable SDL_GAMECONTROLLERCONFIG, and start "
                "the game again.",
                (self._sdl.SDL_JoystickNameForIndex(index) or b"").decode(errors="replace"),
                guid,
            )
