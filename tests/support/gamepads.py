"""Gamepads that exist only in this process's SDL, which treats them as real ones."""

import ctypes

import pytest

from tickwright.devices.gamepads import start_sdl

_PLUGGED = []  # SDL calls a pad's functions for as long as it runs


class VirtualPad:
    def __init__(self, sdl, vendor=0, product=0):
        self.sdl = sdl
        self.motors = (0, 0)
        kind = sdl.SDL_JOYSTICK_TYPE_GAMECONTROLLER
        self.model = sdl.SDL_VirtualJoystickDesc(sdl.SDL_VIRTUAL_JOYSTICK_DESC_VERSION, kind, 6, 15, 0)
        self.model.vendor_id, self.model.product_id = vendor, product
        self.model.Rumble = type(self.model.Rumble)(self._rumble)
        _PLUGGED.append(self)
        self.stick = sdl.SDL_JoystickOpen(sdl.SDL_JoystickAttachVirtualEx(ctypes.byref(self.model)))
        self.identity = sdl.SDL_JoystickInstanceID(self.stick)

    def button(self, name, down):
        number = getattr(self.sdl, f"SDL_CONTROLLER_BUTTON_{name}")
        self.sdl.SDL_JoystickSetVirtualButton(self.stick, number, down)
        self.sdl.SDL_JoystickUpdate()

    def axis(self, name, value):
        self.sdl.SDL_JoystickSetVirtualAxis(
            self.stick, getattr(self.sdl, f"SDL_CONTROLLER_AXIS_{name}"), value
        )
        self.sdl.SDL_JoystickUpdate()

    def unplug(self):
        identities = map(self.sdl.SDL_JoystickGetDeviceInstanceID, range(self.sdl.SDL_NumJoysticks()))
        self.sdl.SDL_JoystickDetachVirtual(list(identities).index(self.identity))

    def _rumble(self, _data, heavy, light):
        self.motors = heavy, light
        return 0


@pytest.fixture
def sdl():
    sdl = start_sdl()
    real = sdl.SDL_NumJoysticks()
    if not real:
        yield sdl
    sdl.SDL_QuitSubSystem(sdl.SDL_INIT_GAMECONTROLLER)
    if real:
        pytest.skip("a real gamepad is plugged in")
